//! The built-in goals that move an agent. They work from the description and observations alone.
//!
//! The goals decide where to go and when to give up. A `Navigator` for the game's kind of movement
//! decides how, from the `Terrain` in the agent's belief.

mod aim;
mod areas;
mod entity;
mod errand;
mod explore;
mod failure;
mod fixed;
mod grid;
mod layout;
mod navigator;
mod open;
mod point;
mod terrain;

use playproof_protocol::{Point, Text, Value};

use crate::goal::{Goal, by_skill};
pub use aim::Aim;
pub use areas::{Access, Area, Layout, is_gate};
use entity::{Purpose, Seek};
pub use errand::{Errand, Stride, danger};
pub use terrain::{known_grid, known_mesh};

/// Explores until the entity is found, then walks onto it, or next to it if its kind can block.
/// It operates nothing.
pub fn reach(id: impl Into<Text>) -> Goal {
    seek("reach", Purpose::Reach, id.into())
}

/// Explores until the point is found, then walks there, or next to it if something solid or a door
/// is there.
pub fn reach_point(point: impl Into<Point>) -> Goal {
    let point = point.into();
    by_skill(point::Approach::new(point)).named(format!("reach{point}"))
}

/// Reaches the entity, then operates it once.
pub fn interact(id: impl Into<Text>) -> Goal {
    seek("interact", Purpose::Interact, id.into())
}

/// Moves until the entity is in sight.
pub fn look(id: impl Into<Text>) -> Goal {
    seek("look", Purpose::Look, id.into())
}

/// Sees everything that can be reached without operating anything.
pub fn explore() -> Goal {
    by_skill(explore::Explore::default()).named("explore()")
}

fn seek(verb: &str, purpose: Purpose, id: Text) -> Goal {
    let name = format!("{verb}({})", Value::Text(id.clone()));
    by_skill(Seek::new(purpose, id)).named(name)
}
