//! Testing systems whose agents are the thing under test.
//!
//! Internal to Playproof: use the `playproof` crate. Everything here is a part that the ordinary
//! episode plays: the [`post`] office is a game, [`oracles`] feed properties, and mocks and
//! generated conversations are goals. So recordings, replay and shrinking need to know none of it.

pub mod content;
pub mod generate;
pub mod goals;
pub mod interaction;
pub mod listening;
pub mod ontology;
pub mod oracles;
pub mod post;
pub mod statistics;

use playproof_core::finding::Site;
use playproof_input::Diagnostic;
pub use serde_json::Value as Json;

type Result<T> = std::result::Result<T, Diagnostic>;

fn error_at(site: &Site, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(&site.source, site.span.clone())
}

/// A name, and where it is written.
#[derive(Clone, Debug)]
pub struct Name {
    /// The name.
    pub text: playproof_protocol::Text,
    /// Its place.
    pub site: Site,
}
