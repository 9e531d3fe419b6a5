//! How large a level may be. `docs/reference/limits.md` lists the same figures.

pub(super) const MOST_BYTES: u64 = 16 << 20;
pub(super) const MOST_LINES: usize = 500_000;
/// Of columns, and of rows in a layer.
pub(super) const LONGEST_SIDE: usize = 4096;
pub(super) const MOST_LAYERS: usize = 256;
/// Columns times rows times layers.
pub(super) const MOST_CELLS: usize = 16_000_000;
pub(super) const MOST_ENTITIES: usize = 500_000;
pub(super) const MOST_AGENTS: usize = 256;
pub(super) const MOST_LINKS: usize = 1_000_000;
pub(super) const MOST_WARNINGS: usize = 50;
