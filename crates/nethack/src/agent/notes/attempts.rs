//! What the agent has tried, so that it tries nothing for ever.

use std::collections::BTreeMap;

use playproof::Command;
use playproof::game::Cell;

use super::item::Item;

/// A fast hero acts twice in some turns, so only a third try in one turn shows that it took no time.
const MOST_IN_ONE_TURN: usize = 3;

#[derive(Clone, Default)]
pub struct Attempts {
    ever: BTreeMap<String, u32>,
    by_place: BTreeMap<(Cell, String), u32>,
    this_turn: Vec<Command>,
}

/// The command, with an item's kind in place of its letter.
fn gist(command: &Command, pack: &[Item]) -> String {
    let text = command.args.first().and_then(|it| it.as_str()).unwrap_or_default();
    let item =
        |letter: &str| pack.iter().find(|it| letter.len() == 1 && letter.starts_with(it.letter));
    let parts = text.split('|').map(|part| item(part).map_or(part, Item::kind));
    parts.fold(command.action.to_string(), |gist, part| gist + "|" + part)
}

impl Attempts {
    /// Notes a command that was sent from `cell` with `pack`.
    pub fn add(&mut self, command: &Command, cell: Cell, pack: &[Item], took_time: bool) {
        if took_time {
            self.this_turn.clear();
        } else {
            self.this_turn.push(command.clone());
        }
        if command.action != "move" && command.action != "search" {
            let gist = gist(command, pack);
            *self.by_place.entry((cell, gist.clone())).or_default() += 1;
            *self.ever.entry(gist).or_default() += 1;
        }
    }

    pub fn ever(&self, command: &Command, pack: &[Item]) -> u32 {
        self.ever.get(&gist(command, pack)).copied().unwrap_or(0)
    }

    pub fn at(&self, cell: Cell, command: &Command, pack: &[Item]) -> u32 {
        self.by_place.get(&(cell, gist(command, pack))).copied().unwrap_or(0)
    }

    pub fn is_futile(&self, command: &Command) -> bool {
        self.this_turn.iter().filter(|it| *it == command).count() >= MOST_IN_ONE_TURN
    }

    pub fn count_this_turn(&self) -> usize {
        self.this_turn.len()
    }
}
