//! Tests of the navigation crate.

mod grid;
mod mesh;
