//! Paths and frontiers. This crate knows geometry, and nothing of games or agents.

pub mod free;
pub mod grid;
pub mod mesh;
