//! Monsters and walkers. Their timers are step numbers, so an idle one needs no attention.

use std::ops::Range;
use std::sync::Arc;

use playproof_protocol::Cell;

use crate::players::Turn;
use crate::route;
use crate::terrain::{SIDES, squared_distance};
use crate::things::Sort;

const CHASE_RANGE: i32 = 4;
/// A monster that no button woke won't take a longer way round to a player near it.
const LONGEST_CHASE: u32 = 12;
const HIT_DAMAGE: u32 = 10;
/// These four are in steps.
const REST: u64 = 4;
const LONG_REST: u64 = 20;
const MONSTER_STRIDE: Range<u64> = 3..6;
const WALKER_STRIDE: Range<u64> = 1..4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Creature {
    pub cell: Cell,
    moves_at: u64,
    hits_at: u64,
    hits: u32,
    /// The place in its patrol of the waypoint that a walker is heading for.
    leg: usize,
    route: Option<Arc<[Cell]>>,
    walked: usize,
    /// `State::door_moves` when it last found no way. Only a door can change that.
    stuck_at: Option<u64>,
}

impl Creature {
    pub fn at(cell: Cell) -> Self {
        Self { cell, ..Self::default() }
    }

    fn follow(&mut self, route: Option<&[Cell]>) {
        (self.route, self.walked) = (route.map(Arc::from), 0);
    }

    fn next_cell(&self) -> Option<Cell> {
        self.route.as_ref()?.get(self.walked).copied()
    }
}

impl Turn<'_> {
    pub fn wake(&mut self, monster: usize) {
        if let Ok(creature) = self.world.things.creatures.binary_search(&monster)
            && let Err(place) = self.state.restless.binary_search(&creature)
        {
            Arc::make_mut(&mut self.state.restless).insert(place, creature);
        }
    }

    /// Lets each creature act that has a reason to. `acting` is scratch space.
    pub fn move_creatures(&mut self, acting: &mut Vec<usize>) {
        let (things, state) = (&self.world.things, &*self.state);
        if things.creatures.is_empty() || state.is_over() {
            return;
        }
        acting.clear();
        acting.extend(state.restless.iter());
        for player in state.players.iter().filter(|player| player.is_alive()) {
            acting.extend(state.crowd.near(self.world, player.cell, CHASE_RANGE).filter(|it| {
                things.all[things.creatures[*it]].sort == Sort::Monster
                    && is_in_chase_range(state.crowd.get(*it).cell, player.cell)
            }));
        }
        acting.sort_unstable();
        acting.dedup();
        for index in acting.iter().copied() {
            let changed = match things.all[things.creatures[index]].sort {
                Sort::Monster => self.hunt(index),
                _ => self.patrol(index),
            };
            if let Some(creature) = changed {
                self.state.crowd.set(self.world, index, creature);
            }
        }
    }

    /// A monster's turn. Gives its new state, if that changed.
    fn hunt(&mut self, index: usize) -> Option<Creature> {
        let (now, monster) = (self.state.now, self.state.crowd.get(index));
        if now < monster.hits_at {
            return None;
        }
        if let Some(victim) = self.victim(monster.cell) {
            let hits = (monster.hits + 1) % 3;
            let hits_at = now + 1 + if hits == 0 { LONG_REST } else { REST };
            let rested = Creature { hits, hits_at, ..Creature::at(monster.cell) };
            self.hurt(victim, HIT_DAMAGE, self.world.things.creatures[index]);
            return Some(rested);
        }
        if now < monster.moves_at {
            return None;
        }
        let mut monster = monster.clone();
        let is_woken = self.state.restless.binary_search(&index).is_ok();
        if !is_woken || !self.can_go_on(&monster) {
            self.plan_chase(&mut monster, is_woken);
        }
        Some(self.advance(monster, MONSTER_STRIDE))
    }

    /// A living player in this cell, or one move from it.
    fn victim(&self, cell: Cell) -> Option<usize> {
        let is_next =
            |other| SIDES.iter().any(|side| self.world.terrain.exit(cell, *side) == Some(other));
        let mut players = self.state.players.iter();
        players
            .position(|player| player.is_alive() && (player.cell == cell || is_next(player.cell)))
    }

    fn plan_chase(&self, monster: &mut Creature, is_woken: bool) {
        let (state, from) = (&*self.state, monster.cell);
        if monster.stuck_at == Some(state.door_moves) {
            return;
        }
        let living = state.players.iter().filter(|player| player.is_alive()).map(|it| it.cell);
        let mut prey: Vec<Cell> =
            living.filter(|to| is_woken || is_in_chase_range(from, *to)).collect();
        prey.sort_by_key(|to| squared_distance(from, *to));
        let longest = if is_woken { u32::MAX } else { LONGEST_CHASE };
        let route =
            prey.into_iter().find_map(|to| route::find(self.world, state, from, to, longest));
        monster.stuck_at = (is_woken && route.is_none()).then_some(state.door_moves);
        // The prey moves on, so only the start of a route is worth keeping.
        monster.follow(route.as_ref().map(|route| &route[..route.len().div_ceil(4)]));
    }

    /// A walker's turn. Gives its new state, if that changed.
    fn patrol(&mut self, index: usize) -> Option<Creature> {
        let (things, state) = (&self.world.things, &*self.state);
        let walker = state.crowd.get(index);
        if state.now < walker.moves_at || walker.stuck_at == Some(state.door_moves) {
            return None;
        }
        let mut walker = walker.clone();
        if !self.can_go_on(&walker) {
            let stops = &things.all[things.creatures[index]].targets;
            // Waypoints that are underfoot or shut off are passed over.
            let found = (walker.leg..stops.len()).chain(0..walker.leg).find_map(|leg| {
                let to = things.all[stops[leg]].cell;
                let route = route::find(self.world, state, walker.cell, to, u32::MAX)?;
                (!route.is_empty()).then_some((leg, route))
            });
            walker.follow(found.as_ref().map(|(_, route)| route.as_slice()));
            match found {
                Some((leg, _)) => walker.leg = leg,
                None => walker.stuck_at = Some(state.door_moves),
            }
        }
        Some(self.advance(walker, WALKER_STRIDE))
    }

    fn can_go_on(&self, creature: &Creature) -> bool {
        creature.next_cell().is_some_and(|next| !self.state.is_blocked(self.world, next))
    }

    fn advance(&mut self, mut creature: Creature, stride: Range<u64>) -> Creature {
        if let Some(next) = creature.next_cell() {
            creature.cell = next;
            creature.walked += 1;
        }
        creature.moves_at = self.state.now + self.state.roll(stride);
        creature
    }
}

fn is_in_chase_range(monster: Cell, player: Cell) -> bool {
    squared_distance(monster, player) <= CHASE_RANGE * CHASE_RANGE
}
