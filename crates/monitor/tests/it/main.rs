//! The monitor against the definitions of its operators.

mod agreement;
mod build;
mod laws;
mod limits;
mod memory;
mod naive;
mod obligations;
mod random;
mod verdicts;
