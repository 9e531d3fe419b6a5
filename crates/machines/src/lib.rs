//! Model-based testing. A [`Machine`] is written in a `.play` file or made of a learnt model. Its
//! [`Graph`] holds every configuration, from which come covering tours and witnesses of properties.
//!
//! Internal to Playproof: use the `playproof` crate. `docs/how-to/model-based-testing.md` is the
//! manual.

mod cover;
mod dot;
mod graph;
mod learnt;
mod machine;
mod names;
mod statements;
mod temporal;
mod written;

pub use cover::{Cover, Criterion};
pub use graph::{Graph, Path};
pub use machine::Machine;
pub use temporal::{Checked, Checker};

type Result<T> = std::result::Result<T, playproof_input::Diagnostic>;

/// It keeps the order of insertion, so hash order reaches no decision.
type Numbered<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
