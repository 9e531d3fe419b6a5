//! Tests of `solve`.

mod generated;
mod harness;
mod puzzle;
