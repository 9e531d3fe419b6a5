//! All that differs between systems: a tree of processes, and pipes that can time out.

#[cfg(any(windows, test))]
mod threaded;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::{Tree, has_unread, over_pipes};
#[cfg(windows)]
pub use {threaded::over_pipes, windows::Tree, windows::has_unread};
