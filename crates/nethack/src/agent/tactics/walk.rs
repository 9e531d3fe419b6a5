//! Taking one step along a path, past whatever is in the way.

use playproof::Command;
use playproof::game::{Cell, Direction};

use super::{answered, search, using};
use crate::adapter::COMPASS;
use crate::agent::notes::{Attitude, Monster, Notes};

/// How many actions the agent waits for a way to clear before it leaves it for something else.
const PATIENCE: u32 = 30;

pub fn step(way: Direction) -> Command {
    let (dx, dz) = way.offset();
    Command::new("move").arg(dx).arg(dz)
}

pub fn compass(way: Direction) -> &'static str {
    COMPASS[way as usize]
}

/// The direction in which `to` lies, if it is in a straight line.
pub fn line(from: Cell, to: Cell) -> Option<Direction> {
    let (dx, dz) = (to.x - from.x, to.z - from.z);
    let is_straight = dx == 0 || dz == 0 || dx.abs() == dz.abs();
    Direction::ALL.into_iter().find(|way| is_straight && way.offset() == (dx.signum(), dz.signum()))
}

impl Notes {
    /// The next command on the way to `cell`.
    pub(super) fn toward(&self, cell: Cell) -> Option<Command> {
        let way = self.paths().first_step(cell).filter(|_| cell != self.hero.cell)?;
        let next = self.hero.cell.toward(way);
        if let Some(monster) = self.sights.monster_at(next) {
            return self.get_past(monster, way);
        }
        let is_closed = || self.sights.features_named("closed door").any(|door| door == next);
        if self.chart.spot(next).is_locked && is_closed() {
            return self.force_door(way);
        }
        Some(step(way))
    }

    /// Walks to `cell`, and sends `command` there.
    pub(super) fn go_and(&self, cell: Cell, command: Command) -> Option<Command> {
        if cell == self.hero.cell { Some(command) } else { self.toward(cell) }
    }

    fn get_past(&self, monster: &Monster, way: Direction) -> Option<Command> {
        let paralyses = self.lore.species_named(&monster.name).is_some_and(|it| it.paralyses());
        match monster.attitude {
            Attitude::Tame | Attitude::Hostile => Some(step(way)),
            Attitude::Prickly if !paralyses && self.hero.health() >= 70 => Some(step(way)),
            Attitude::Prickly if paralyses && let Some(thing) = self.spare_thing() => {
                Some(using("throw", thing, compass(way)))
            }
            Attitude::Prickly if self.is_stuck() && self.hero.health() >= 90 => Some(step(way)),
            // Standing still can be what keeps a shopkeeper in the way.
            _ if self.actions_here % 6 == 5 => self.sidestep(),
            _ => (self.actions_here < PATIENCE).then(|| search(1)),
        }
    }

    /// Whether one step that way leads to empty, harmless ground.
    pub(super) fn is_free(&self, way: Direction) -> bool {
        let next = self.hero.cell.toward(way);
        self.paths().cost(next) == Some(1) && self.sights.monster_at(next).is_none()
    }

    fn sidestep(&self) -> Option<Command> {
        let is_free = |way: &Direction| self.is_free(*way);
        let free: Vec<_> = Direction::ALL.into_iter().filter(is_free).collect();
        free.get(self.hero.turn as usize % free.len().max(1)).copied().map(step)
    }

    fn force_door(&self, way: Direction) -> Option<Command> {
        let key = self.carried('(').find(|it| it.is_any(&[" key", "lock pick", "credit card"]));
        let unlock = key.map(|key| using("apply", key, &format!("{}|yes", compass(way))));
        let kick = || self.at_most_here(40, answered("kick", compass(way)));
        unlock.and_then(|unlock| self.at_most_here(3, unlock)).or_else(kick)
    }
}
