//! Searching the predicted states for the cheapest want.
//!
//! A state is the flags' values and the area in which the last switch was operated. Walking is left
//! out of it: one flood finds all that can be reached before the next switch.
//!
//! Once hazards are known to kill, a state also has the entities that were touched to restore the
//! agent, and a flood stops where it would die.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use playproof_core::navigate::{Access, Aim};
use rustc_hash::FxHashMap;

use super::board::{Board, Want};
use super::endurance::{Endurance, Wear};
use crate::bits::{Bits, tag};

/// What operating a switch costs, against 1 for entering an area.
const OPERATING: u32 = 3;
/// Past this many states, the cheapest-first order gives way to one that favours new regions.
const MOST_IN_ORDER: usize = 3000;
const UNREACHED: Cost = Cost { danger: u32::MAX, effort: u32::MAX };

/// Any danger weighs more than any effort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub danger: u32,
    pub effort: u32,
}

impl Cost {
    fn plus(self, danger: u32, effort: u32) -> Self {
        Self {
            danger: self.danger.saturating_add(danger),
            effort: self.effort.saturating_add(effort),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Deed {
    /// Operate this switch.
    Operate(usize),
    /// Touch this entity, to be restored.
    Touch(usize),
}

/// Where a plan starts from.
pub struct Outset<'a> {
    pub area: usize,
    pub parity: &'a Bits,
    /// If the plan must be survived: what that takes, and what the agent has been through.
    pub ordeal: Option<(&'a Endurance, &'a Wear)>,
}

pub struct Plan {
    /// What to do on the way, each with where from.
    pub deeds: Vec<(Deed, Aim)>,
    pub want: Want,
    pub aim: Option<Aim>,
    pub cost: Cost,
    /// The cost of each area that can be reached after the last switch.
    pub reach: Vec<Option<Cost>>,
    /// Whether the walk after the last switch passes a hazard.
    pub ends_in_danger: bool,
}

pub enum Planned {
    Plan(Plan),
    /// No state has a want.
    Exhausted,
    TooLarge,
}

#[derive(Clone)]
struct State {
    parity: Bits,
    values: Bits,
    key: u128,
    /// The entities that the plan has touched.
    touched: Bits,
    origin: Origin,
}

/// How a state is reached: from which, by which of the deeds in which area, at what cost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Origin {
    cost: Cost,
    parent: Option<u32>,
    area: u32,
    slot: u32,
}

struct Found {
    state: usize,
    want: Want,
    aim: Option<Aim>,
    cost: Cost,
    ends_in_danger: bool,
}

struct Planner<'a> {
    board: &'a Board<'a>,
    ordeal: Option<(&'a Endurance, &'a Wear)>,
    /// For each area, the entities that may restore the agent.
    cures: Vec<Vec<(usize, Aim)>>,
    most_in_order: usize,
    states: Vec<State>,
    queue: BinaryHeap<Reverse<(u32, Origin)>>,
    /// For each key, the areas that a state has reached at no further danger.
    closed: FxHashMap<u128, Bits>,
    /// The least danger with which a state of each key has reached a switch past a hazard.
    braved: FxHashMap<(u128, u32), u32>,
    /// How many states have had each set of areas within reach.
    regions: FxHashMap<u128, u32>,
    may_hold: FxHashMap<u128, bool>,
    costs: Vec<Cost>,
    reached: Vec<usize>,
    pending: VecDeque<usize>,
    best: Option<Found>,
}

/// The cheapest plan among at most `limit` states.
pub fn plan(
    board: &Board<'_>,
    Outset { area, parity, ordeal }: Outset<'_>,
    limit: usize,
) -> Planned {
    let flags = board.knowledge.flags.iter().enumerate();
    let values: Bits = flags.filter(|(_, flag)| flag.guess.dot(parity)).map(|it| it.0).collect();
    if !super::relaxed::may_find_a_want(board, area, parity, &values) {
        return Planned::Exhausted;
    }
    let mut planner = Planner {
        board,
        ordeal,
        cures: board.cures(ordeal),
        braved: FxHashMap::default(),
        most_in_order: board.afford(MOST_IN_ORDER),
        states: Vec::new(),
        queue: BinaryHeap::new(),
        closed: FxHashMap::default(),
        regions: FxHashMap::default(),
        may_hold: FxHashMap::default(),
        costs: vec![UNREACHED; board.areas.len()],
        reached: Vec::new(),
        pending: VecDeque::new(),
        best: None,
    };
    let cost = Cost { danger: ordeal.map_or(0, |it| it.1.danger), effort: 0 };
    let origin = Origin { cost, parent: None, area: area as u32, slot: 0 };
    planner.expand(State {
        parity: parity.clone(),
        values,
        key: 0,
        touched: Bits::default(),
        origin,
    });
    while let Some(Reverse((_, origin))) = planner.queue.pop() {
        let is_in_order = planner.states.len() < planner.most_in_order.min(limit);
        if planner.best.as_ref().is_some_and(|best| !is_in_order || best.cost <= origin.cost) {
            break;
        }
        if planner.states.len() >= limit {
            return Planned::TooLarge;
        }
        if let Some(state) = planner.successor(origin) {
            planner.expand(state);
        }
    }
    match planner.best.take() {
        Some(found) => Planned::Plan(planner.retrace(found)),
        None => Planned::Exhausted,
    }
}

impl Planner<'_> {
    fn is_closed(&self, key: u128, Origin { area, cost, .. }: Origin) -> bool {
        self.closed.get(&key).is_some_and(|areas| areas.has(area as usize))
            || (cost.danger > 0
                && self.braved.get(&(key, area)).is_some_and(|it| *it <= cost.danger))
    }

    fn deed(&self, origin: Origin) -> (Deed, Aim) {
        let (area, slot) = (origin.area as usize, origin.slot as usize);
        let switches = &self.board.squares[area].switches;
        match switches.get(slot) {
            Some(&(switch, aim)) => (Deed::Operate(switch), aim),
            None => {
                let (entity, aim) = self.cures[area][slot - switches.len()];
                (Deed::Touch(entity), aim)
            }
        }
    }

    fn successor(&self, origin: Origin) -> Option<State> {
        let (parent, deed) = (&self.states[origin.parent? as usize], self.deed(origin).0);
        let change = match deed {
            Deed::Operate(switch) => self.board.effects[switch].key,
            Deed::Touch(entity) => tag(entity, u32::MAX as usize),
        };
        let key = Some(parent.key ^ change).filter(|key| !self.is_closed(*key, origin))?;
        let mut state = State { key, origin, ..parent.clone() };
        match deed {
            Deed::Operate(switch) => {
                state.parity.flip(switch + 1);
                state.values.flip_all(&self.board.effects[switch].flips);
            }
            Deed::Touch(entity) => state.touched.flip(entity),
        }
        Some(state)
    }

    fn flood(&mut self, State { values, touched, origin, .. }: &State) {
        let ordeal = self.ordeal.map(|(it, wear)| (it, wear.is_restored || !touched.is_empty()));
        let survives =
            |danger| ordeal.is_none_or(|(it, is_restored)| it.survives(danger, is_restored));
        self.reached.drain(..).for_each(|area| self.costs[area] = UNREACHED);
        self.costs[origin.area as usize] = origin.cost;
        self.reached.push(origin.area as usize);
        self.pending.push_back(origin.area as usize);
        while let Some(from) = self.pending.pop_front() {
            // There is no way past what fills its area without touching it.
            let mut cures = self.cures.get(from).into_iter().flatten();
            if cures.any(|it| !touched.has(it.0)) && self.board.areas[from].spots.len() == 1 {
                continue;
            }
            for &(to, _) in &self.board.areas[from].exits {
                let cost = self.costs[from].plus(self.board.areas[to].danger, 1);
                if cost < self.costs[to]
                    && self.board.squares[to].is_open(values)
                    && survives(cost.danger)
                {
                    if std::mem::replace(&mut self.costs[to], cost) == UNREACHED {
                        self.reached.push(to);
                    }
                    self.pending.push_back(to);
                }
            }
        }
    }

    fn expand(&mut self, state: State) {
        self.flood(&state);
        self.find_wants(&state);
        self.close(&state);
        let rank = self.rank(&state);
        let (board, parent) = (self.board, Some(self.states.len() as u32));
        for &area in &self.reached {
            let square = &board.squares[area];
            // Standing in a doorway is the last resort: the gate mustn't shut on the agent.
            let in_doorway = square.latches.iter().flatten().map(|latch| latch.0);
            let cost = self.costs[area].plus(0, OPERATING + 2 * in_doorway.clone().count() as u32);
            let origin =
                |slot: usize, cost| Origin { cost, parent, area: area as u32, slot: slot as u32 };
            for (slot, &(switch, _)) in square.switches.iter().enumerate() {
                let effect = &board.effects[switch];
                if effect.key != 0
                    && !in_doorway.clone().any(|flag| effect.flips.has(flag))
                    && !self.is_closed(state.key ^ effect.key, origin(slot, cost))
                {
                    self.queue.push(Reverse((rank, origin(slot, cost))));
                }
            }
            for (cure, slot) in
                self.cures.get(area).into_iter().flatten().zip(square.switches.len()..)
            {
                if !state.touched.has(cure.0) {
                    self.queue.push(Reverse((rank + 1, origin(slot, Cost { danger: 0, ..cost }))));
                }
            }
        }
        self.states.push(state);
        if self.states.len() == self.most_in_order && self.ordeal.is_none() {
            let queue = std::mem::take(&mut self.queue).into_iter();
            self.queue = queue
                .map(|Reverse((_, origin))| Reverse((MOST_IN_ORDER.ilog2(), origin)))
                .collect();
        }
    }

    fn close(&mut self, state: &State) {
        let closed = self.closed.entry(state.key).or_default();
        for &area in &self.reached {
            let danger = self.costs[area].danger;
            if danger == state.origin.cost.danger {
                closed.set(area, true);
            } else if !self.board.squares[area].switches.is_empty() {
                let least = self.braved.entry((state.key, area as u32)).or_insert(danger);
                *least = danger.min(*least);
            }
        }
    }

    /// What orders the successors of the state just flooded, before their cost does. In an ordeal
    /// each state must be met first with its least danger, which only a touch lowers.
    fn rank(&mut self, state: &State) -> u32 {
        if self.ordeal.is_some() {
            return state.touched.iter().count() as u32;
        }
        let region = self.reached.iter().fold(0, |key, area| key ^ tag(*area, 0));
        let visits = self.regions.entry(region).or_default();
        *visits += 1;
        if self.states.len() < self.most_in_order { 0 } else { *visits }
    }

    fn find_wants(&mut self, state: &State) {
        let (board, costs, place) = (self.board, &self.costs, self.states.len());
        let mut offer = |want: Want, aim, cost: Cost| {
            let reluctance = match want {
                Want::Audit(_) => 0,
                Want::Frontier(_) => 1,
                Want::Operate(_) => 2,
                Want::Touch(_) | Want::Look(_) => 3,
            };
            let (ends_in_danger, cost) =
                (cost.danger > state.origin.cost.danger, cost.plus(0, reluctance));
            if self.best.as_ref().is_none_or(|best| cost < best.cost) {
                self.best = Some(Found { state: place, want, aim, cost, ends_in_danger });
            }
        };
        let mut certain = Bits::default();
        for &area in &self.reached {
            let square = &board.squares[area];
            square.wants.iter().for_each(|&(want, aim)| offer(want, Some(aim), costs[area]));
            for &(flag, aim) in &square.doubts {
                if !certain.has(flag) {
                    match board.knowledge.flags[flag].residue(&state.parity).is_empty() {
                        true => certain.flip(flag),
                        false => offer(Want::Look(flag), Some(aim), costs[area]),
                    }
                }
            }
        }
        let is_reached = |area: usize| costs[area] != UNREACHED;
        let key = board.audit_key(&state.values, is_reached);
        let may_hold = || {
            !board.ledger.audited.contains(&key)
                && !board.ledger.dropped.contains(&Want::Audit(key))
                && board.may_hold(&state.values, &Bits::default(), &is_reached)
        };
        if *self.may_hold.entry(key).or_insert_with(may_hold) {
            let nearest =
                |(_, ways): &(usize, Vec<Access>)| ways.iter().map(|it| costs[it.area]).min();
            let stops = board
                .named
                .iter()
                .filter_map(nearest)
                .chain(board.endings.iter().map(|it| costs[*it]));
            let danger = stops.filter(|cost| *cost != UNREACHED).map(|cost| cost.danger).max();
            let cost =
                Cost { danger: danger.unwrap_or(state.origin.cost.danger), ..state.origin.cost };
            offer(Want::Audit(key), None, cost);
        }
    }

    fn retrace(mut self, Found { state, want, aim, cost, ends_in_danger }: Found) -> Plan {
        let end = self.states[state].clone();
        self.flood(&end);
        let last = end.origin;
        let before = |origin: &Origin| origin.parent.map(|it| self.states[it as usize].origin);
        let origins = std::iter::successors(Some(last), before).filter(|it| it.parent.is_some());
        let mut deeds: Vec<_> = origins.map(|it| self.deed(it)).collect();
        deeds.reverse();
        let reach = self.costs.iter().map(|cost| (*cost != UNREACHED).then_some(*cost)).collect();
        Plan { deeds, want, aim, cost, reach, ends_in_danger }
    }
}
