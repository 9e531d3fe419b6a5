//! Tests of `solve`.

mod generated;
mod harness;
mod model;
mod puzzle;
