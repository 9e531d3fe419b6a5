//! What players do, and what it does to them.

use playproof_protocol::{Cell, Command, Event, Point, Value};

use crate::description::{INTERACT, MOVE, REACH, event};
use crate::level::World;
use crate::state::{FULL_HEALTH, State};
use crate::terrain::SIDES;
use crate::things::Sort;

const FIRE_DAMAGE: u32 = 5;
const TOUCH_POINTS: u32 = 1;
const TURN_ON_POINTS: u32 = 10;
const FLAG_POINTS: u32 = 100;
const FINISH_POINTS: u32 = 500;

/// One step in the making.
pub(crate) struct Turn<'a> {
    pub world: &'a World,
    pub state: &'a mut State,
    pub events: &'a mut Vec<Event>,
}

impl Turn<'_> {
    pub fn obey(&mut self, player: usize, command: &Command) {
        if self.state.won || !self.state.players[player].is_alive() {
            return;
        }
        match (command.action.as_str(), command.args.as_slice()) {
            (MOVE, [dx, dz]) => self.walk(player, dx, dz),
            (INTERACT, [Value::Text(id)]) => self.interact(player, id),
            _ => {}
        }
    }

    fn walk(&mut self, player: usize, dx: &Value, dz: &Value) {
        let World { terrain, things, .. } = self.world;
        let small = |value: &Value| i32::try_from(value.as_i64()?).ok();
        let offset = small(dx).zip(small(dz));
        let side = SIDES.into_iter().find(|side| Some(side.offset()) == offset);
        let next = side.and_then(|side| terrain.exit(self.state.players[player].cell, side));
        let Some(next) = next.filter(|next| !self.state.is_blocked(self.world, *next)) else {
            return;
        };
        self.state.players[player].cell = next;
        let mut here = things.at(next, terrain).iter();
        if let Some(fire) = here.find(|thing| things.all[**thing].sort == Sort::Fire) {
            self.hurt(player, FIRE_DAMAGE, *fire);
        }
        if self.state.players[player].is_alive() {
            self.touch_all_underfoot(player);
        }
    }

    pub fn touch_all_underfoot(&mut self, player: usize) {
        let World { terrain, things, .. } = self.world;
        for thing in things.at(self.state.players[player].cell, terrain) {
            match things.all[*thing].sort {
                Sort::Button => self.touch(player, *thing, TOUCH_POINTS),
                Sort::Flag => self.touch_flag(player, *thing),
                _ => {}
            }
        }
    }

    fn touch(&mut self, player: usize, thing: usize, points: u32) {
        if self.state.players[player].touched.insert(thing) {
            self.score(player, thing, points);
        }
    }

    fn touch_flag(&mut self, player: usize, flag: usize) {
        let is_finish = self.world.things.all[flag].is_finish;
        self.touch(player, flag, if is_finish { FINISH_POINTS } else { FLAG_POINTS });
        if self.state.switched.insert(flag) && self.state.players[player].health < FULL_HEALTH {
            self.state.players[player].health = FULL_HEALTH;
            self.tell(event::HEALED, player, flag);
        }
        if is_finish {
            self.state.won = true;
            self.tell(event::WON, player, flag);
        }
    }

    fn interact(&mut self, player: usize, id: &str) {
        let things = &self.world.things;
        let Some(index) = things.find(id) else { return };
        let (button, here) = (&things.all[index], Point::from(self.state.players[player].cell));
        if button.sort != Sort::Button
            || here.distance(button.cell.into()) > REACH
            || button.targets.iter().any(|target| self.would_shut_on_someone(*target))
        {
            return;
        }
        self.state.switched.flip(index);
        self.tell(event::PRESSED, player, index);
        self.touch(player, index, TOUCH_POINTS);
        if self.state.switched.contains(index) && self.state.players[player].turned_on.insert(index)
        {
            self.score(player, index, TURN_ON_POINTS);
        }
        for target in &button.targets {
            match things.all[*target].sort {
                Sort::Door => self.flip_door(player, *target),
                Sort::Monster => self.wake(*target),
                _ => {}
            }
        }
    }

    fn would_shut_on_someone(&self, target: usize) -> bool {
        let thing = &self.world.things.all[target];
        thing.sort == Sort::Door
            && self.state.switched.contains(target)
            && self.is_occupied(thing.cell)
    }

    fn is_occupied(&self, cell: Cell) -> bool {
        let State { players, crowd, .. } = &*self.state;
        players.iter().any(|player| player.is_alive() && player.cell == cell)
            || crowd.near(self.world, cell, 0).any(|creature| crowd.get(creature).cell == cell)
    }

    fn flip_door(&mut self, player: usize, door: usize) {
        self.state.switched.flip(door);
        self.state.door_moves += 1;
        let is_open = self.state.switched.contains(door);
        self.tell(if is_open { event::DOOR_OPENED } else { event::DOOR_CLOSED }, player, door);
    }

    fn score(&mut self, player: usize, thing: usize, points: u32) {
        self.state.players[player].score += points;
        self.tell(event::SCORED, player, thing);
    }

    pub fn hurt(&mut self, player: usize, damage: u32, cause: usize) {
        let health = &mut self.state.players[player].health;
        *health = health.saturating_sub(damage);
        self.tell(event::HURT, player, cause);
        if !self.state.players[player].is_alive() {
            self.tell(event::DIED, player, cause);
        }
    }

    fn tell(&mut self, name: &str, player: usize, thing: usize) {
        self.events.push(Event::new(name).to(player).with(self.world.things.all[thing].id.clone()));
    }
}
