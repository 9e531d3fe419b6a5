//! Tests of `solve`.

mod dwelling;
mod generated;
mod harness;
mod hazards;
mod model;
mod puzzle;
