//! A [`Game`](playproof_protocol::Game) in another process, which is trusted neither to keep the
//! protocol nor to stay alive.
//!
//! Internal to Playproof: use the `playproof` crate.

mod connection;
pub mod doctor;
mod game;
mod launch;
mod lines;
mod options;
mod output;
mod platform;
mod quote;
pub mod shell;
mod stream;
mod turn;

pub use game::RemoteGame;
pub use options::{Exec, Options, Target};
pub use platform::link;
