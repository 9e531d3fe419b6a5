//! What a player's command does.

use playproof_protocol::{Cell, Command, Event, Fault, GameError, Text, Value};

use crate::description::{DRINK_HEAL, DRINK_RAGE, INTERACT, MOVE, event};
use crate::flaw::Flaw;
use crate::game::Turn;
use crate::maze::Maze;
use crate::things::{ONWARD_SHRINE, Sort};

const HEALING: u32 = 5;
const RAGE_TURNS: u32 = 10;
const KILL_SCORE: u32 = 100;
const SHRINE_SCORE: u32 = 100;
const WIN_SCORE: u32 = 1000;

/// The steps between two cells of one maze, if nothing is in the way.
pub(crate) fn steps_between(a: Cell, b: Cell) -> i32 {
    (a.x - b.x).abs() + (a.z - b.z).abs()
}

/// Where the cleansed shrine `index` of maze `y` leads.
pub(crate) fn landing_beyond(maze: &Maze, y: i32, index: usize) -> Cell {
    if index == ONWARD_SHRINE { maze.entrance(y + 1) } else { maze.far_end(y - 1) }.landing
}

impl Turn<'_> {
    /// One living player's turn.
    pub fn play(&mut self, player: usize, command: Option<&Command>) -> Result<(), GameError> {
        match command.map(|command| (command.action.as_str(), &command.args[..])) {
            Some((DRINK_HEAL, _)) => self.drink_heal(player),
            // The turn of drinking doesn't count against the new rage.
            Some((DRINK_RAGE, _)) if self.drink_rage(player) => return Ok(()),
            Some((MOVE, [dx, dz])) => {
                let Cell { x, y, z } = self.state.players[player].cell;
                let offset = |by: &Value| by.as_i64().unwrap_or(0).signum() as i32;
                self.move_into(player, Cell::new(x + offset(dx), y, z + offset(dz)))?;
            }
            Some((INTERACT, [Value::Text(id)])) => {
                if let Some(cell) = self.whereabouts(self.state.players[player].cell.y, id) {
                    self.move_into(player, cell)?;
                }
            }
            _ => {}
        }
        let calms_down = !self.has(Flaw::RageOutlastsItsTime);
        let me = &mut self.state.players[player];
        me.rage = me.rage.saturating_sub(1);
        if me.rage == 0 && calms_down {
            me.attack = me.build.attack;
        }
        Ok(())
    }

    fn whereabouts(&self, y: i32, id: &Text) -> Option<Cell> {
        let mut things = self.world.ids(y).iter().zip(self.state.things(y));
        things.find(|(its, thing)| *its == id && thing.is_present).map(|(_, thing)| thing.cell)
    }

    fn drink_heal(&mut self, player: usize) {
        let is_capped = !self.has(Flaw::HealingPassesTheMaximum);
        let me = &mut self.state.players[player];
        if me.take(Sort::HealPotion).is_some() {
            me.health =
                (me.health + HEALING).min(if is_capped { me.build.health } else { u32::MAX });
            self.tell(player, event::HEALED, None);
        } else if self.has(Flaw::DrinkingNothingLogsAnError) {
            self.frame.errors.push("null reference: the bag has no heal potion".into());
        }
    }

    fn drink_rage(&mut self, player: usize) -> bool {
        let me = &mut self.state.players[player];
        let has_drunk = me.take(Sort::RagePotion).is_some();
        if has_drunk {
            (me.rage, me.attack) = (RAGE_TURNS, 2 * me.build.attack);
            self.tell(player, event::ENRAGED, None);
        }
        has_drunk
    }

    fn move_into(&mut self, player: usize, to: Cell) -> Result<(), GameError> {
        let from = self.state.players[player].cell;
        if steps_between(from, to) != 1 || self.is_barred(from, to) {
            return Ok(());
        }
        if let Some(other) = self.state.player_at(to) {
            let me = &self.state.players[player];
            let (attacker, attack) = (me.build.id.into(), me.attack);
            self.tell(player, event::HIT, Some(&self.state.players[other].build.id.into()));
            self.wound(other, attack, &attacker);
        } else if let Some(index) = self.state.thing_at(to) {
            match self.state.things(to.y)[index] {
                thing if thing.sort == Sort::Monster => self.attack(player, to.y, index),
                thing if thing.sort != Sort::Shrine => self.pick_up(player, to.y, index),
                shrine if shrine.is_holy => self.travel(player, to.y, index),
                _ => self.pray(player, to.y)?,
            }
        } else {
            self.state.players[player].cell = to;
        }
        Ok(())
    }

    fn is_barred(&self, from: Cell, to: Cell) -> bool {
        let maze = &self.world.options.maze;
        let is_hollow = self.has(Flaw::HollowWall)
            && (to.x, to.y, Some(&to.z)) == (maze.size / 2, 0, maze.dividers.first());
        let is_open = self.has(Flaw::DeepOuterWallIsOpen) && to.y > 0 && to.x == maze.size - 1;
        let is_stuck = self.has(Flaw::StickyCorner) && from == Cell::new(maze.size - 2, 0, 1);
        is_stuck || (maze.is_wall(to) && !is_hollow && !is_open)
    }

    pub fn wound(&mut self, player: usize, damage: u32, attacker: &Text) {
        let is_mortal = !self.has(Flaw::LastBlowIsSurvived);
        self.tell(player, event::HURT, Some(attacker));
        let me = &mut self.state.players[player];
        let was_spent = me.health == 0;
        me.health = me.health.saturating_sub(damage);
        if me.health == 0 && (is_mortal || was_spent) {
            me.is_alive = false;
            self.tell(player, event::DIED, Some(attacker));
        }
    }

    fn attack(&mut self, player: usize, y: i32, index: usize) {
        let (id, attack) = (&self.world.ids(y)[index], self.state.players[player].attack);
        self.tell(player, event::HIT, Some(id));
        let monster = self.state.thing_mut(y, index);
        monster.health = monster.health.saturating_sub(attack);
        if monster.health == 0 {
            monster.is_present = false;
            self.tell(player, event::KILLED, Some(id));
            let unpaid = self.has(Flaw::FourthKillPaysNothing).then_some(4);
            let me = &mut self.state.players[player];
            me.kills += 1;
            if me.kills.is_power_of_two() && Some(me.kills) != unpaid {
                me.score += KILL_SCORE;
            }
        }
    }

    fn pick_up(&mut self, player: usize, y: i32, index: usize) {
        let item = self.state.things(y)[index];
        let is_scroll = item.sort == Sort::Scroll;
        let is_squeezed_in = self.has(Flaw::FullBagTakesPotions) && !is_scroll;
        let vanishes = self.has(Flaw::RefusedScrollVanishes) && is_scroll;
        let me = &mut self.state.players[player];
        let fits = me.bag.len() < me.build.bag_size || is_squeezed_in;
        if fits {
            me.bag.push(item);
        }
        self.state.thing_mut(y, index).is_present = !fits && !vanishes;
        let outcome = if fits { event::PICKED_UP } else { event::BAG_FULL };
        self.tell(player, outcome, Some(&self.world.ids(y)[index]));
    }

    fn pray(&mut self, player: usize, y: i32) -> Result<(), GameError> {
        let id = &self.world.ids(y)[ONWARD_SHRINE];
        let Some(scroll) = self.state.players[player].take(Sort::Scroll) else {
            let crash = GameError::new(Fault::Crash, "the game crashed: no scroll at index 0");
            return if self.has(Flaw::EmptyHandedPrayerCrashes) { Err(crash) } else { Ok(()) };
        };
        self.tell(player, event::OFFERED, Some(id));
        if scroll.is_holy || (self.has(Flaw::AnyScrollCleansesDeepShrines) && y > 0) {
            self.state.thing_mut(y, ONWARD_SHRINE).is_holy = true;
            self.state.cleansed += 1;
            self.state.players[player].score += SHRINE_SCORE;
            self.tell(player, event::CLEANSED, Some(id));
        }
        if self.state.is_won() {
            self.state.players[player].score += WIN_SCORE;
            self.frame.events.push(Event::new(event::WON));
        }
        Ok(())
    }

    fn travel(&mut self, player: usize, y: i32, index: usize) {
        let landing = landing_beyond(&self.world.options.maze, y, index);
        if self.state.player_at(landing).is_none() {
            let is_robbed = self.has(Flaw::GoingBackLosesScore) && landing.y < y;
            let me = &mut self.state.players[player];
            (me.cell, me.score) = (landing, if is_robbed { 0 } else { me.score });
            self.tell(player, event::TRAVELLED, Some(&self.world.ids(y)[index]));
        }
    }
}
