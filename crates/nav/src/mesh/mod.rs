//! Navigation on convex polygons, in several storeys.
//!
//! A [`Mesh`] cuts the polygons it is given into *patches*, the unit in which ground is seen. For
//! planning it cuts patches into *pieces* along the agent's clearance from walls and obstacles, so
//! that a search treats the agent as a point. A [`Walker`] follows the resulting [`Route`].

mod geometry;
mod ground;
mod map;
mod obstacle;
mod plan;
mod polygon;
mod route;
mod search;
mod settings;
mod sight;
mod smooth;
mod stick;
mod surface;
mod walker;

pub use geometry::{Flat, apart, gap};
pub use map::Mesh;
pub use obstacle::Obstacle;
pub use polygon::BadPolygon;
pub use route::{Route, Waypoint};
pub use settings::Settings;
pub use stick::Stick;
pub use walker::{Stride, Walker};
