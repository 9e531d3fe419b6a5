//! Which stairs to take: a route across levels and branches to somewhere new.

use std::collections::{BTreeSet, VecDeque};

use playproof::Command;
use playproof::game::Cell;

use super::search;
use crate::agent::notes::Notes;
use crate::agent::notes::chart::{Chart, MINES, SOKOBAN, Stairs, branch_and_level};

/// The last level of the Mines is the eighth or the ninth.
const MINES_END: i32 = 8;
/// After so long a search in vain, even a far branch soon looks better.
const TURNS_OF_HOPE: i64 = 500;

pub fn take_stairs(notes: &Notes) -> Option<Command> {
    let (_, cell) = destinations(notes).into_iter().min().filter(|_| !notes.chart.is_sealed)?;
    let is_down = notes.chart.stairs.get(&cell?)?.is_down;
    let must_wait = is_down && notes.hero.is(&["Lev"]);
    notes.go_and(
        cell?,
        if must_wait { search(10) } else { Command::new(if is_down { "down" } else { "up" }) },
    )
}

/// How unattractive each place with something new is, with the stairs of this level that lead
/// toward it. No stairs means staying to look for some.
fn destinations(notes: &Notes) -> Vec<(i64, Option<Cell>)> {
    let here = notes.hero.cell.y;
    let (mut found, mut seen) = (Vec::new(), BTreeSet::from([here]));
    let mut open = VecDeque::from([(here, &notes.chart, 0, None)]);
    while let Some((layer, chart, hops, first)) = open.pop_front() {
        let is_usable = |(cell, stairs): &(&Cell, &Stairs)| {
            if layer == here { notes.paths().cost(**cell).is_some() } else { !stairs.is_cut_off }
        };
        let cost = chart.depth + 2 * hops;
        let mut has_way_down = false;
        for (cell, stairs) in chart.stairs.iter().filter(is_usable) {
            has_way_down |= stairs.is_down;
            let first = first.or(Some(*cell));
            match known_end(notes, layer, chart, stairs) {
                Some((next, chart)) if seen.insert(next) => {
                    open.push_back((next, chart, hops + 1, first))
                }
                Some(_) => {}
                None => found.extend(reluctance(layer, chart, stairs).map(|it| (cost + it, first))),
            }
        }
        let (branch, level) = branch_and_level(layer);
        if !has_way_down && branch != SOKOBAN && !(branch == MINES && level >= MINES_END) {
            let despair = (chart.fruitless_turns - TURNS_OF_HOPE).max(0) / 20;
            found.push((cost + chart.turns_spent / 150 + despair, first));
        }
    }
    found
}

/// The level at the other end, if the agent has been there. A fall skips stairs, but the only
/// stairs of a level lead to the next of its branch.
fn known_end<'a>(
    notes: &'a Notes,
    layer: i32,
    chart: &Chart,
    stairs: &Stairs,
) -> Option<(i32, &'a Chart)> {
    let next = if stairs.is_down { layer - 1 } else { layer + 1 };
    let end = stairs.leads_to.or((chart.count_stairs(stairs.is_down) == 1).then_some(next))?;
    let chart = if end == notes.hero.cell.y { &notes.chart } else { notes.charts.get(&end)? };
    Some((end, chart))
}

/// What stairs to an unseen level add to the cost, if they are to be taken at all.
fn reluctance(layer: i32, chart: &Chart, stairs: &Stairs) -> Option<i64> {
    match branch_and_level(layer) {
        (SOKOBAN, _) => None,
        _ if chart.count_stairs(stairs.is_down) > 1 => Some(-8),
        _ if stairs.is_down => Some(0),
        _ => (chart.depth > 1).then_some(10),
    }
}
