//! All that differs between systems: a tree of processes, pipes that can time out, the shell and links.

#[cfg(any(windows, test))]
mod threaded;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::{Tree, has_unread, link, over_pipes, shell};
#[cfg(windows)]
pub use {
    threaded::over_pipes,
    windows::{Tree, has_unread, link, shell},
};
