//! What to try when searching has found no way on.

use playproof::game::Direction;
use playproof::{Command, Tactic, first_of};

use super::walk::compass;
use super::{only_if, rule, using};
use crate::agent::notes::{Item, Notes};

/// Traps take up the first turns of each round, and searching the rest.
const ROUND: i64 = 300;
const TURNS_FOR_TRAPS: i64 = 100;

pub fn break_out() -> Tactic {
    let leave = first_of([
        rule("dig or teleport away", dig_or_teleport),
        rule("leave by a trap", leave_by_trap),
    ]);
    first_of([
        only_if(
            "the way down is barred",
            |it| it.chart.is_sealed,
            rule("leave by the portal", leave_by_portal),
        ),
        only_if("nothing is new", Notes::is_restless, rule("pelt what holds a boulder", pelt)),
        only_if("no way on was found", Notes::is_stuck, leave),
    ])
}

pub(super) fn dig_or_teleport(notes: &Notes) -> Option<Command> {
    let has_charge = |letter| !notes.empty_wands.contains(&letter);
    let wand = notes.carried('/').find(|it| it.is("digging") && has_charge(it.letter));
    let scroll = notes.carried('?').find(|it| it.is("teleportation"));
    let ways = [wand.map(|it| using("zap", it, "down")), scroll.map(|it| using("read", it, ""))];
    ways.into_iter().flatten().find_map(|command| notes.at_most_here(1, command))
}

fn leave_by_trap(notes: &Notes) -> Option<Command> {
    let leads_away =
        |name: &str| ["trap door", "hole"].contains(&name) || name.contains("teleport");
    let traps = notes.sights.traps.iter().filter(|(_, name)| leads_away(name));
    let traps = traps.map(|(cell, _)| *cell).filter(|_| notes.hero.turn % ROUND < TURNS_FOR_TRAPS);
    notes.toward(notes.paths().nearest(traps, 500)?)
}

fn leave_by_portal(notes: &Notes) -> Option<Command> {
    let portals = notes.sights.traps.iter().filter(|(_, name)| name == "magic portal");
    notes.toward(notes.paths().nearest(portals.map(|(cell, _)| *cell), 1000)?)
}

/// What is thrown flies over a boulder.
fn pelt(notes: &Notes) -> Option<Command> {
    let is_held = |way: &Direction| {
        let boulder = notes.hero.cell.toward(*way);
        notes.sights.boulders.contains(&boulder)
            && notes.sights.monster_at(boulder.toward(*way)).is_some()
    };
    let way = Direction::ALL.into_iter().find(is_held)?;
    let is_loose = |it: &&Item| !it.is_worn() && !it.is_wielded() && it.symbol != '$';
    let thing = notes.spare_thing().or_else(|| notes.pack.iter().find(is_loose))?;
    notes.hero.heard("behind the boulder").then(|| using("throw", thing, compass(way)))
}
