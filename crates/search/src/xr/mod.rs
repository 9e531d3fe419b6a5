//! Playing with a headset and two controllers, in any engine that declares `xr`.
//!
//! The engine moves the head and the hands toward their targets, as fast and as far as a person can.
//! The goals here only pick targets and buttons (`rig`), and judge what the world then did. How one
//! fails (`miss`) is what the default checks of `explore` go by.

mod aiming;
mod carrying;
mod effects;
mod falling;
mod gestures;
mod gripping;
mod habits;
mod holding;
mod interaction;
mod locomotion;
mod miss;
mod rig;
mod route;
mod things;
mod tour;
mod travel;

pub use aiming::{facing, look_at, point_at, select};
pub use carrying::{drop, place};
pub use falling::opening;
pub use gripping::grab;
pub use habits::{Habits, Memory};
pub use interaction::{Interaction, Offer, Warrant};
pub use miss::{CHECKS, Cause, Miss, as_check};
pub use rig::scene;
pub use tour::Tour;
pub(crate) use tour::tour;
pub(crate) use travel::{reach, reach_point};
