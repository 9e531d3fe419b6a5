//! Tests of `solve`.

mod generated;
mod harness;
mod hazards;
mod model;
mod puzzle;
