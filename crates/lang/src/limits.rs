//! Limits on test files, far above real use. `docs/reference/limits.md` lists them.

/// The size of one file.
pub const FILE_BYTES: u64 = 4 << 20;
/// Brackets, blocks and prefixes inside one another.
pub const NESTING: usize = 100;
/// The depth of an expression or a goal once chains, definitions and goals are written out.
pub const EXPANDED_DEPTH: usize = 400;
/// The terms and statements of one test or property once definitions and goals are written out.
pub const EXPANDED_SIZE: usize = 200_000;
/// The files that one file may import, directly or not.
pub const IMPORTS: usize = 1000;
/// The seeds of one test.
pub const SEEDS: u64 = 10_000_000;
/// The comparisons with a restricted aggregate in one property.
pub const LATE_COMPARISONS: usize = 64;
