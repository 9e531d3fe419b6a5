//! A streaming monitor for three-valued metric temporal logic on finite traces.

mod formula;
mod judgement;
mod monitor;
mod truth;

pub use formula::{Bounds, Formula};
pub use judgement::{Judgement, Verdict, Witness};
pub use monitor::{Monitor, TooLarge};
pub use truth::Truth;
