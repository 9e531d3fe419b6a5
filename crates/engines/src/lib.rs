//! Games that have never heard of Playproof. For each engine the binary carries a shim, which runs
//! such a game unchanged and speaks the protocol for it.
//!
//! Internal to Playproof: use the `playproof` crate.

pub mod godot;
pub mod pygame;
mod scratch;
pub mod web;

use playproof_remote::Exec;
pub use scratch::{Files, Scratch};

/// How to start a game, for as long as this is kept.
pub struct Launch {
    /// The program that speaks the protocol.
    pub exec: Exec,
    /// The folder that holds the shim.
    pub scratch: Scratch,
}

/// The [`Files`] of these names, from a folder of this crate.
///
/// A shim that lives elsewhere in the repository is linked into the crate, where packaging finds it.
macro_rules! embed {
    ($folder:literal: $($name:literal),+ $(,)?) => {
        &[$(($name, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $name)))),+]
    };
}
use embed;
