//! Paths on layered grids.
