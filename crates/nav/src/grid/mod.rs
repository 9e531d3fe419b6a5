//! Paths on layered grids.
//!
//! Anything that implements [`Tiles`] can be searched in place: a game's own map, or the
//! [`KnownMap`] in which an agent keeps what it has seen. [`Search`] finds paths and frontiers cell
//! by cell. [`Router`] finds equally short paths, and crosses whole layers from a cache.
//!
//! ```
//! use playproof_nav::grid::{Search, Tiles};
//! use playproof_protocol::{Cell, Diagonals, Tile};
//!
//! struct Room([&'static str; 2]);
//!
//! impl Tiles for Room {
//!     fn tile(&self, cell: Cell) -> Option<Tile> {
//!         let symbol = self.0.get(cell.z as usize).and_then(|row| row.as_bytes().get(cell.x as usize));
//!         Some(if symbol == Some(&b'.') { Tile::FLOOR } else { Tile::BLOCKED })
//!     }
//!
//!     fn diagonals(&self) -> Diagonals {
//!         Diagonals::Never
//!     }
//! }
//!
//! let room = Room([".#.", "..."]);
//! let path = Search::default().path(&room, Cell::new(0, 0, 0), Cell::new(2, 0, 0)).unwrap();
//! assert_eq!(path.cost.steps(), 4.0);
//! ```

mod cost;
mod estimate;
mod frontier;
mod known;
mod links;
mod moves;
mod nodes;
mod overlay;
mod queue;
mod router;
mod search;
mod tiles;

pub use cost::Cost;
pub use frontier::is_frontier;
pub use known::KnownMap;
pub use links::{GridLink, Links};
pub use moves::moves_from;
pub use overlay::{Obstacles, Overlay};
pub use router::Router;
pub use search::{Area, Path, Search};
pub use tiles::Tiles;
