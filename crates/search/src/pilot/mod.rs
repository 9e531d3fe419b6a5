//! Playing a game that has only inputs: menus, held keys and physics.
//!
//! The pilot keeps one moment for each place and state of the world that it has got to (`archive`).
//! It goes back to a promising one (`aims`), and plays on from there (`rollout`) in some style
//! (`gait`) until nothing new comes. As it plays, it learns what the inputs do (`inputs`) and which
//! of the game's variables matter (`variables`). Earlier jumps suggest the next (`leaping`), but
//! whatever it finds has really been played.

mod aims;
mod archive;
mod body;
mod crew;
mod dice;
mod gait;
mod goals;
mod hazards;
mod inputs;
mod knowledge;
mod leaping;
mod motion;
mod names;
mod objective;
mod operate;
mod parts;
mod rollout;
mod route;
mod scouts;
mod search;
mod seek;
mod style;
mod takeoffs;
mod trials;
mod variable;
mod variables;
pub(crate) mod vector;

pub use body::{Body, find_body};
pub use crew::Staffing;
pub use goals::{explore, interact, look, reach, reach_point, solve};
pub use objective::{Condition, Objective};
pub use route::{Extent, Learnt, Route, extend};
pub use scouts::Scouts;
pub use search::{MOST_WORKERS, Order, Pilot, Segment, TIME_TO_START, Worker};
pub use trials::Reading;
