//! Playing with a headset and two controllers, in any engine that declares `xr`.
//!
//! The engine moves the head and the hands toward their targets, as fast and as far as a person can.
//! The goals here only pick targets and buttons (`rig`), and judge what the world then did.

mod aiming;
mod carrying;
mod rig;
mod tour;
mod travel;

pub use aiming::{facing, look_at, point_at, select};
pub use carrying::{grab, place};
pub(crate) use tour::tour;
pub use tour::{Interaction, interactions};
pub(crate) use travel::{reach, reach_point};
