//! Test a game by playing it: say what to achieve and what must stay true, and an agent works out
//! how.
//!
//! ```
//! use playproof::lab::{Lab, Level};
//! use playproof::{Slot, Test, assert_that, game::Game, interact, look, reach, seq};
//!
//! # fn main() -> Result<(), playproof::InputError> {
//! let mut lab = Lab::new(Level::read("../../examples/levels/office.csv".as_ref())?);
//!
//! // A misspelt kind or field is an error here, before play starts.
//! let open = Slot::<bool>::of_kind(lab.describe(), "door", "open")?;
//! let door_is_open = assert_that("d1 is open", move |belief| {
//!     belief.entity("d1").and_then(|door| door.get(open)) == Some(true)
//! });
//!
//! Test::new("b1 opens the first door")
//!     .goal(seq([interact("b1"), look("d1"), door_is_open, reach("d1")]))
//!     .property("the score never drops", "always me.score >= prev(me.score)")
//!     .seeds(1..=5)
//!     .run(&mut lab)?
//!     .assert_passed();
//! # Ok(())
//! # }
//! ```
//!
//! - A [`Goal`] says what to achieve. [`reach`], [`interact`], [`look`] and [`explore`] work on any
//!   game with a map, and [`seq`], [`first_of`], [`repeat`] and the like combine goals.
//! - A [`Tactic`] says how to achieve a goal of your own ([`achieve`]), or how to react at any time
//!   ([`Goal::interrupted_by`]). It is made of guarded actions: [`act`] and [`act_on`].
//! - Guards and actions read a [`Belief`]: what the agent has seen, and nothing else.
//! - To test your own game, implement [`game::Game`].

mod program;
mod replay;
mod results;
mod test;

pub use playproof_core::belief::{Belief, FromValue, Known, Notebook, Slot, State, kind_named};
pub use playproof_core::finding::{Reason, Verdict};
pub use playproof_core::goal::{
    Combine, Goal, achieve, assert_that, choose, command, fail, first_of, if_else, repeat,
    repeat_while, send, seq, success, wait, wait_until,
};
pub use playproof_core::message::{Message, Recipient};
pub use playproof_core::tactic::{Effect, Tactic, abort, act, act_on, any_of};
pub use playproof_input::Diagnostic as InputError;
pub use playproof_protocol as game;
pub use playproof_protocol::{Command, Point, Text, Value};
pub use playproof_search::pilot::{explore, interact, look, reach, reach_point};
pub use program::Program;
pub use replay::replay;
pub use results::{Results, TestResult};
pub use test::Test;

/// The built-in game of mazes and monsters, with faults to find.
pub mod dungeon {
    pub use playproof_dungeon::Dungeon;
}

/// Finds out, unaided, what to operate to make `condition` true, and does it.
///
/// It tries things out and goes back, so the game must save and restore, or play alike from one
/// seed. The fields of an entity that may have changed out of sight are missing to `condition`.
///
/// ```
/// use playproof::lab::{Lab, Level};
/// use playproof::{Test, solve};
///
/// let mut lab = Lab::new(Level::read("../../examples/levels/office.csv".as_ref())?);
/// let at_the_exit = solve("at the exit", |belief| {
///     belief.entity("exit").is_some_and(|exit| belief.is_near(exit))
/// });
/// Test::new("the exit can be reached").goal(at_the_exit).run(&mut lab)?.assert_passed();
/// # Ok::<(), playproof::InputError>(())
/// ```
pub fn solve(
    name: impl Into<Text>,
    condition: impl Fn(&Belief) -> bool + Send + Sync + 'static,
) -> Goal {
    let name = name.into();
    let label = format!("solve {name}");
    playproof_solve::solve(playproof_solve::Condition::custom(name, condition)).named(label)
}

/// The built-in game that plays Lab Recruits levels.
pub mod lab {
    pub use playproof_lab::{Lab, Level};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/how-to/rust.md")]
struct TheManualsExampleRuns;
