//! The JSON-lines protocol, as `docs/reference/protocol.md` defines it.
//!
//! Games need only [`serve`](crate::serve). [`Description`](crate::Description),
//! [`Command`](crate::Command) and [`Value`](crate::Value) implement serde's traits in their wire
//! form. A [`Frame`](crate::Frame) needs its description, so it goes through a [`FrameEncoder`] and
//! a [`FrameDecoder`].

mod address;
mod controls;
mod decode;
mod description;
mod encode;
mod frame;
mod message;
mod messaging;
mod rounding;
mod scalar;
#[cfg(test)]
mod schema;

pub use crate::serve::listen;
pub use address::{Access, AddressError};
pub use controls::Skipped;
pub use decode::FrameDecoder;
pub use encode::FrameEncoder;
pub use frame::FrameForm;
pub use message::{Op, Reply, Request};
pub use messaging::AgentMessageForm;
pub use rounding::Rounded;
pub use scalar::Named;
pub(crate) use scalar::typed;

/// The version of the protocol that this crate speaks.
pub const VERSION: u64 = 1;

/// The most bytes in one message.
pub const LONGEST_LINE: usize = 32 << 20;

/// The environment variable that holds the address a game should connect to.
pub const CONNECT_VARIABLE: &str = "PLAYPROOF_CONNECT";
/// The environment variable that holds the address a game should listen on.
pub const LISTEN_VARIABLE: &str = "PLAYPROOF_LISTEN";
/// The environment variable that is `1` if Playproof holds the game's standard streams.
pub const STDIO_VARIABLE: &str = "PLAYPROOF_STDIO";
/// The environment variable that names an empty folder, which lasts as long as the game's process.
pub const SCRATCH_VARIABLE: &str = "PLAYPROOF_SCRATCH";
/// The environment variable that holds the secret that both sides share.
pub const TOKEN_VARIABLE: &str = "PLAYPROOF_TOKEN";
/// The environment variable that is `1` if addresses beyond loopback are allowed.
pub const ALLOW_REMOTE_VARIABLE: &str = "PLAYPROOF_ALLOW_REMOTE";
