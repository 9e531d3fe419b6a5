//! What monsters do. Those of a maze without a living player stand still.

use playproof_protocol::{Cell, Direction};

use crate::flaw::Flaw;
use crate::game::Turn;
use crate::players::steps_between;
use crate::state::Player;
use crate::things::Sort;

const MONSTER_ATTACK: u32 = 1;
/// How many steps away a monster notices an enraged player.
const SCENT: i32 = 8;

impl Turn<'_> {
    pub fn move_monsters(&mut self) {
        for y in 0..=self.state.cleansed as i32 {
            if self.players_in(y).next().is_none() {
                continue;
            }
            for index in 0..self.state.things(y).len() {
                let thing = self.state.things(y)[index];
                if thing.sort == Sort::Monster && thing.is_present {
                    self.move_monster(index, thing.cell);
                }
            }
        }
    }

    fn players_in(&self, y: i32) -> impl Iterator<Item = (usize, &Player)> {
        self.state.players.iter().enumerate().filter(move |(_, it)| it.is_alive && it.cell.y == y)
    }

    fn move_monster(&mut self, index: usize, at: Cell) {
        let reaches = |cell: Cell| {
            let is_diagonal = (cell.x - at.x).abs() == 1 && (cell.z - at.z).abs() == 1;
            steps_between(at, cell) == 1 || (self.has(Flaw::MonstersHitDiagonally) && is_diagonal)
        };
        let victim = self.players_in(at.y).find(|(_, player)| reaches(player.cell));
        if let Some((victim, _)) = victim {
            return self.wound(victim, MONSTER_ATTACK, &self.world.ids(at.y)[index]);
        }
        let sides = [0, 1, 2, 3].map(|side| at.toward(Direction::ALL[side]));
        let enraged = self.players_in(at.y).filter(|(_, it)| it.rage > 0).map(|(_, it)| it.cell);
        let prey = enraged.min_by_key(|cell| steps_between(at, *cell));
        let step = match prey.filter(|prey| steps_between(at, *prey) <= SCENT) {
            Some(prey) => {
                let is_closer = |cell| steps_between(cell, prey) < steps_between(at, prey);
                sides.into_iter().find(|cell| is_closer(*cell) && self.is_free(*cell))
            }
            None => Some(sides[self.state.dice.below(4)]).filter(|cell| self.is_free(*cell)),
        };
        if let Some(cell) = step {
            self.state.thing_mut(at.y, index).cell = cell;
        }
    }

    fn is_free(&self, cell: Cell) -> bool {
        let maze = &self.world.options.maze;
        !maze.is_wall(cell)
            && cell != maze.entrance(cell.y).landing
            && cell != maze.far_end(cell.y).landing
            && self.state.thing_at(cell).is_none()
            && self.state.player_at(cell).is_none()
    }
}
