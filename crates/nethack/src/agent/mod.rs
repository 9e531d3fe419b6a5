//! The agent. It sees the game only through its belief, and the [`Notes`] that it takes from it.

mod notes;
pub mod random;
mod tactics;

pub use notes::{Fields, Notes};
use playproof::{Belief, Goal, achieve, first_of};
use tactics::{breakout, equip, experiment, explore, fight, recover};

/// Plays until the hero dies or `turns` have passed. An agent that gets nowhere is `stalled`.
pub fn play(turns: i64) -> Goal {
    let is_done = move |belief: &Belief| {
        belief.over() || Notes::of(belief).is_some_and(|it| it.hero.turn >= turns)
    };
    let tactic = first_of([
        recover::escape_death(),
        fight::defend(),
        recover::eat(),
        equip::shop(),
        recover::rest(),
        fight::hunt(),
        equip::dress(),
        equip::collect(),
        experiment::try_things(),
        breakout::break_out(),
        explore::uncover(),
        explore::move_on(),
    ]);
    let is_getting_on = |belief: &Belief| Notes::of(belief).is_some_and(Notes::is_getting_on);
    achieve("play NetHack", is_done, tactic.when("new ground was seen lately", is_getting_on))
}
