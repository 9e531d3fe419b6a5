//! Seeing a level, and then leaving it for the next.

use playproof::{Command, Tactic, first_of};

use super::{hidden, route, rule, search};
use crate::agent::notes::Notes;
use crate::agent::notes::chart::{SOKOBAN, branch_and_level};

/// How long the agent stays on a level whose way on it knows.
const TURNS_PER_LEVEL: i64 = 350;
/// It doesn't solve Sokoban's puzzles, and only looks in.
const TURNS_IN_SOKOBAN: i64 = 40;

pub fn uncover() -> Tactic {
    let unless_lingered = |decide: fn(&Notes) -> Option<Command>| {
        move |notes: &Notes| (!notes.has_lingered()).then(|| decide(notes))?
    };
    first_of([
        rule("search a dead end", unless_lingered(search_dead_end)),
        rule("explore", unless_lingered(explore)),
    ])
}

pub fn move_on() -> Tactic {
    first_of([
        rule("take the stairs", route::take_stairs),
        rule("explore for a way on", explore),
        rule("look under things for stairs", look_under_things),
        rule("search for a hidden passage", hidden::search_for_passage),
        rule("wait for a way to clear", |_| Some(search(5))),
    ])
}

impl Notes {
    pub(super) fn has_lingered(&self) -> bool {
        let is_sokoban = branch_and_level(self.hero.cell.y).0 == SOKOBAN;
        self.chart.turns_spent > if is_sokoban { TURNS_IN_SOKOBAN } else { TURNS_PER_LEVEL }
    }
}

/// Ranks by path cost: straight-line distance makes the agent swing between two frontiers.
fn explore(notes: &Notes) -> Option<Command> {
    let frontier = notes.paths().reached.iter().find(|cell| notes.chart.is_frontier(**cell))?;
    notes.toward(*frontier)
}

fn search_dead_end(notes: &Notes) -> Option<Command> {
    let (chart, here) = (&notes.chart, notes.hero.cell);
    let is_new = chart.around(here).any(|it| !it.ground.is_walkable() && it.searched < 12);
    (is_new && chart.is_dead_end(here) && !notes.is_in_caves()).then(|| search(6))
}

fn look_under_things(notes: &Notes) -> Option<Command> {
    let piles = notes.sights.piles.iter().filter(|_| !notes.is_dithering()).map(|(cell, ..)| *cell);
    let unvisited = piles.filter(|cell| !notes.chart.spot(*cell).is_visited);
    notes.toward(notes.paths().nearest(unvisited, 300)?)
}
