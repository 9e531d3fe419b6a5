//! Reading users' text files, and telling users what is wrong with them.
//!
//! Internal to Playproof: use the `playproof` crate.

mod diagnostic;
mod source;
mod suggest;
mod terminal;

pub use diagnostic::{Diagnostic, Label};
pub use source::{Source, Span, composed, decode};
pub use suggest::{nearest, suggestion};
pub use terminal::printable;
