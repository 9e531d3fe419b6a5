//! Following the way that an earlier model shows, for as long as the level agrees.
//!
//! On a complete model that is the shortest. A partial one may be wrong about any order of switches
//! but the one that its search took, so that order is kept.
//!
//! It only chooses where to go first. What it meets is learnt like anything else, so a wrong model
//! costs steps and can't change a verdict.

use std::collections::{BTreeMap, VecDeque};

use playproof_core::belief::holds;
use playproof_core::navigate::Aim;
use playproof_protocol::Point;
use rustc_hash::FxHashSet;

use super::itinerary::Cue;
use super::knowledge::Knowledge;
use crate::bits::{Bits, tag};
use crate::condition::Outline;
use crate::model::{Fixture, Model, Passage};
use crate::survey::{Scene, Survey};
use crate::tasks::{Purpose, Task};

/// How many states of the model are searched for a way.
const MOST_STATES: usize = 300_000;

#[derive(Clone)]
enum Leg {
    Walk(Point),
    /// Walk toward where this entity was, until it is seen.
    Seek(Fixture),
    Operate(String),
    /// This blocker should be open.
    Expect(String),
}

#[derive(Clone, Default)]
pub struct Rehearsal(VecDeque<Leg>);

fn point([x, y, z]: [f64; 3]) -> Point {
    Point::new(x, y, z)
}

impl Rehearsal {
    /// It is empty if the model shows no way, or is of a search that began at another step.
    pub fn of(model: &Model, survey: &Survey) -> Self {
        let outline =
            survey.condition.outline().filter(|_| model.step == survey.root.belief().step());
        Self(outline.and_then(|it| Chart::of(model).way_to(&it)).unwrap_or_default().into())
    }

    pub fn advance(&mut self) {
        self.0.pop_front();
    }

    pub fn abandon(&mut self) {
        self.0.clear();
    }

    pub fn seeks(&self, id: &str) -> bool {
        matches!(self.0.front(), Some(Leg::Seek(it)) if it.id == id)
    }

    /// The tasks of the next leg, if there is one.
    pub fn tasks(&mut self, scene: &Scene<'_>, knowledge: &Knowledge) -> Option<Vec<Task<Cue>>> {
        let done = || Task::Cue(Cue::Rehearsed);
        let walk = |to| vec![Task::Go(Aim::Toward(to), Purpose::Explore), done()];
        let is_shut =
            |it: usize| holds(&scene.kind(it).blocks, scene.kind(it), &scene.recalled.known()[it]);
        let tasks = match self.0.front()? {
            Leg::Walk(to) => Some(walk(*to)),
            Leg::Seek(it) if scene.recalled.place_of(&it.id).is_none() => Some(walk(point(it.at))),
            Leg::Seek(_) => Some(vec![done()]),
            Leg::Expect(id) => {
                (!scene.recalled.place_of(id).is_some_and(is_shut)).then(|| vec![done()])
            }
            Leg::Operate(id) => {
                let mut switches = knowledge.switches.iter().map(|it| it.entity).enumerate();
                switches.find(|(_, entity)| scene.id(*entity) == id).map(|(switch, entity)| {
                    let go = Task::Go(Aim::Entity(entity), Purpose::Interact(entity));
                    vec![go, done(), Task::Cue(Cue::Operating(switch)), Task::Operate(entity)]
                })
            }
        };
        if tasks.is_none() {
            self.abandon();
        }
        tasks
    }
}

/// A model with its ids turned into places.
struct Chart<'a> {
    model: &'a Model,
    zones: BTreeMap<&'a str, usize>,
    blockers: BTreeMap<&'a str, usize>,
    /// What can be done in each zone.
    moves: Vec<Vec<Move<'a>>>,
}

enum Move<'a> {
    Pass(&'a Passage, usize, Bits),
    Operate(&'a Fixture, Bits),
}

struct State<'a> {
    zone: usize,
    open: Bits,
    /// How many of the model's own operations have been repeated.
    repeated: usize,
    parent: Option<(usize, &'a Move<'a>)>,
}

impl<'a> Chart<'a> {
    fn of(model: &'a Model) -> Self {
        let mut chart = Self {
            model,
            zones: model.zones.iter().map(|it| &*it.id).zip(0..).collect(),
            blockers: model.blockers.iter().map(|it| &*it.id).zip(0..).collect(),
            moves: model.zones.iter().map(|_| Vec::new()).collect(),
        };
        for passage in &model.passages {
            let pass = Move::Pass(passage, chart.zones[&*passage.to], chart.set(&passage.blockers));
            chart.moves[chart.zones[&*passage.from]].push(pass);
        }
        for switch in &model.switches {
            if let Some((zone, fixture)) = chart.find(&switch.id) {
                let operate = Move::Operate(fixture, chart.set(&switch.flips));
                chart.moves[zone].push(operate);
            }
        }
        chart
    }

    fn set(&self, blockers: &[String]) -> Bits {
        blockers.iter().map(|id| self.blockers[&**id]).collect()
    }

    fn find(&self, id: &str) -> Option<(usize, &'a Fixture)> {
        let mut zones = self.model.zones.iter().enumerate();
        zones.find_map(|(place, zone)| Some((place, zone.entities.iter().find(|it| it.id == id)?)))
    }

    /// Where the condition would hold in this state, the last legs.
    fn finish(&self, outline: &Outline, State { zone, open, .. }: &State<'_>) -> Option<Vec<Leg>> {
        let zone = &self.model.zones[*zone];
        for (id, value) in &outline.flags {
            let place = *self.blockers.get(id.as_str())?;
            let blocker = &self.model.blockers[place];
            let is_in_view = outline.flags.len() > 1 || blocker.zones.contains(&zone.id);
            (is_in_view && (open.has(place) == blocker.open_when) == *value).then_some(())?;
        }
        let mut endings = self
            .model
            .endings
            .iter()
            .filter(|ending| {
                let mut own = ending.approaches.iter().filter(|it| it.zone == zone.id);
                own.any(|it| self.set(&it.blockers).iter().all(|blocker| open.has(blocker)))
            })
            .map(|it| Fixture { id: it.id.clone(), at: it.at });
        let near = |id: &_| {
            let own = zone.entities.iter().find(|it| it.id == *id).cloned();
            own.or_else(|| endings.clone().find(|it| it.id == *id))
        };
        let mut sought: Vec<Fixture> = outline.near.iter().map(near).collect::<Option<_>>()?;
        if outline.ends_game {
            sought.push(endings.next()?);
        }
        Some(sought.into_iter().map(Leg::Seek).collect())
    }

    fn way_to(&self, outline: &Outline) -> Option<Vec<Leg>> {
        let open = self.model.blockers.iter().zip(0..).filter(|it| it.0.starts_open).map(|it| it.1);
        let zone = *self.zones.get(&*self.model.start)?;
        let mut states = vec![State { zone, open: open.collect(), repeated: 0, parent: None }];
        let mut seen = FxHashSet::default();
        for place in 0..MOST_STATES {
            let state = states.get(place)?;
            let due = self.model.operated.get(state.repeated);
            if due.is_none()
                && let Some(last) = self.finish(outline, state)
            {
                return Some([legs(&states, place), last].concat());
            }
            let (zone, open, repeated) = (state.zone, state.open.clone(), state.repeated);
            for step in &self.moves[zone] {
                let mut next =
                    State { zone, open: open.clone(), repeated, parent: Some((place, step)) };
                match step {
                    Move::Pass(_, to, needed) if needed.iter().all(|it| open.has(it)) => {
                        next.zone = *to
                    }
                    Move::Operate(switch, flips) if due.is_none_or(|id| *id == switch.id) => {
                        next.open.flip_all(flips);
                        next.repeated += usize::from(due.is_some());
                    }
                    _ => continue,
                }
                let key = next
                    .open
                    .iter()
                    .fold(tag(next.zone, next.repeated + 1), |key, it| key ^ tag(it, 0));
                states.extend((states.len() < MOST_STATES && seen.insert(key)).then_some(next));
            }
        }
        None
    }
}

fn legs(states: &[State<'_>], last: usize) -> Vec<Leg> {
    let back: Vec<_> =
        std::iter::successors(states[last].parent, |it| states[it.0].parent).collect();
    let of_move = |(_, step): (usize, &Move<'_>)| match *step {
        Move::Pass(Passage { blockers, via: [before, after], .. }, ..) => {
            let expected = blockers.iter().cloned().map(Leg::Expect);
            [Leg::Walk(point(*before))]
                .into_iter()
                .chain(expected)
                .chain([Leg::Walk(point(*after))])
                .collect()
        }
        Move::Operate(it, _) => vec![Leg::Seek(it.clone()), Leg::Operate(it.id.clone())],
    };
    back.into_iter().rev().flat_map(of_move).collect()
}
