//! The pilot as a skill: a stored route first, then a search, and an honest account if that fails.

use std::sync::{Arc, Mutex};

use playproof_core::belief::{Belief, all_known};
use playproof_core::episode::{Checkpoint, DEFAULT_SEARCH_BUDGET};
use playproof_core::finding::Finding;
use playproof_core::goal::{Choice, Notes, Skill, Turn};
use playproof_core::threads::locked;
use playproof_input::suggestion;
use playproof_protocol::{Point, Text};

use super::objective::{Fit, Objective};
use super::route::{Learnt, Leg, Playback, Route};
use super::scouts::Scouts;
use super::search::{Order, Pilot, Worker};
use super::vector::is_flat;
use crate::branch;
use crate::claim::{Claim, Gap, Gaps};
use crate::moves::Move;
use crate::turnstile::Seat;

/// With no budget given, it stops after this many frames with nothing new, or as many as it took to
/// get that far if those are more.
const PATIENCE: u64 = 80_000;
/// The same, where the goal is only to see what there is.
const PATIENCE_TO_SEE: u64 = 10_000;
/// The share of the budget that is kept for going to a moment that barely meets the goal.
const RESERVE: u64 = 20;

#[derive(Clone)]
pub struct Seek {
    goal: Text,
    objective: Objective,
    phase: Phase,
    start: Option<Checkpoint>,
    scouts: Option<(Arc<Scouts>, branch::Route)>,
}

#[derive(Clone)]
enum Phase {
    Unbegun,
    /// The rest of a stored route, and the whole of it.
    Recalling(Playback, Vec<Leg>, f64),
    Searching(Arc<Mutex<Search>>),
    /// Play has gone back to where the search began.
    Ended(Option<Box<Finding>>),
}

struct Search {
    seat: Seat<Pilot>,
    worker: Worker<Checkpoint>,
    /// Those who may join it, and the way to where it began.
    scouts: Option<(Arc<Scouts>, branch::Route)>,
}

/// A search may also end by a broken property, or by a limit on its goal.
impl Drop for Search {
    fn drop(&mut self) {
        self.seat.gather();
    }
}

pub fn step(next: Move, wants_insight: bool, turn: &mut Turn<'_>) -> Choice {
    turn.lasting.wants_insight = wants_insight;
    Choice::Act(next.as_ref().map_or("wait".into(), |it| it.action.clone()), next)
}

fn note(turn: &mut Turn<'_>, change: impl FnOnce(&mut Learnt)) {
    let mut learnt: Learnt = turn.lasting.notes.get().cloned().unwrap_or_default();
    change(&mut learnt);
    turn.lasting.notes = Notes::new(learnt);
}

impl Seek {
    pub fn new(goal: Text, objective: Objective) -> Self {
        Self { goal, objective, phase: Phase::Unbegun, start: None, scouts: None }
    }

    fn search(&mut self, guide: Vec<Leg>, belief: &Belief) {
        let mut pilot = Pilot::new(self.objective.clone(), belief.description()).guided_by(guide);
        let (worker, scouts) = (Worker::new(&mut pilot), self.scouts.take());
        let seat = Seat::first(pilot, scouts.as_ref().map_or(1, |(it, _)| it.staffing.at_once));
        self.phase = Phase::Searching(Arc::new(Mutex::new(Search { seat, worker, scouts })));
    }

    fn go_on(&mut self, search: &mut Search, turn: &mut Turn<'_>) -> Choice {
        let Search { seat, worker, scouts } = search;
        let mut pilot = seat.enter();
        let ((effort, last_news), allowance) = (pilot.effort(), turn.lasting.allowance);
        let played = allowance.cost.played + scouts.as_ref().map_or(0, |(it, _)| it.steps());
        let is_seeing = matches!(self.objective, Objective::Novelty(_));
        let patience = if is_seeing { PATIENCE_TO_SEE } else { PATIENCE.max(last_news) };
        let is_stale = effort - last_news > patience
            && (is_seeing || allowance.budget == DEFAULT_SEARCH_BUDGET);
        let is_short = !is_seeing && played + allowance.budget / RESERVE >= allowance.budget;
        let is_out = !is_seeing && played + 1 >= allowance.budget;
        if is_stale || is_out {
            drop(pilot);
            pilot = seat.gather();
        }
        let has_errand = (is_stale || is_short) && (pilot.settle() || worker.has_errand(&pilot));
        if let Some(start) = worker.start().filter(|_| (is_stale || is_out) && !has_errand) {
            let extent = pilot.extent(turn.belief.description());
            note(turn, |learnt| learnt.extent = (!is_seeing).then_some(extent));
            self.phase = Phase::Ended((!is_seeing).then(|| self.failure(&pilot, turn.belief)));
            return Choice::Restore(start.clone());
        }
        if let Some((scouts, opening)) = scouts {
            scouts.reinforce(&mut pilot, opening);
        }
        let order = worker.next(&mut pilot, turn.belief, turn.random);
        pilot.leave(worker.time_for(&order, turn.belief.description()));
        match order {
            Order::Step(next, wants_insight) => step(next, wants_insight, turn),
            Order::Save => Choice::Save,
            Order::Restore(checkpoint) => Choice::Restore(checkpoint),
            Order::Done => {
                let pilot = seat.gather();
                // Another worker's last step may have failed the test.
                let legs = (!pilot.has_lead()).then(|| pilot.legs());
                drop(pilot);
                match legs {
                    Some(legs) => self.succeed(legs, turn),
                    None => self.go_on(search, turn),
                }
            }
        }
    }

    fn succeed(&self, legs: Vec<Leg>, turn: &mut Turn<'_>) -> Choice {
        note(turn, |learnt| learnt.found.push(Route { goal: self.goal.clone(), legs }));
        Choice::Done
    }

    fn begin(&mut self, turn: &mut Turn<'_>) -> Choice {
        if self.objective.fit(turn.belief, false) == Fit::Met {
            return self.succeed(Vec::new(), turn);
        }
        // A step in a game that is over fails as that.
        if turn.belief.over() {
            return step(None, false, turn);
        }
        let learnt = turn.lasting.notes.get::<Learnt>();
        let scouts = learnt.and_then(|it| it.scouts.get::<Arc<Scouts>>());
        self.scouts = scouts.map(|it| (Arc::clone(it), it.branch()));
        let stored = learnt.and_then(|it| it.recall(&self.goal));
        let game = turn.belief.description();
        let fits = |route: &&Route| {
            let commands =
                route.legs.iter().flat_map(|leg| &leg.moves).flat_map(|hold| &hold.command);
            commands.into_iter().all(|command| game.check_command(command).is_ok())
        };
        match stored.filter(fits) {
            Some(Route { legs, .. }) => {
                self.phase = Phase::Recalling(Playback::of_legs(legs), legs.clone(), f64::MAX);
                Choice::Save
            }
            None => {
                self.search(Vec::new(), turn.belief);
                self.decide(turn)
            }
        }
    }

    fn failure(&self, pilot: &Pilot, belief: &Belief) -> Box<Finding> {
        let (game, knowledge) = (belief.description(), pilot.knowledge());
        let mut gaps = Gaps::default();
        [Gap::OtherTimings, Gap::RoughKey].into_iter().for_each(|gap| gaps.add(gap));
        let mut account = format!("in {} frames of play", pilot.effort().0);
        let spelt = |at: Point| match is_flat(game) {
            true => format!("({:.0}, {:.0})", at.x, at.y),
            false => format!("({:.1}, {:.1}, {:.1})", at.x, at.y, at.z),
        };
        let extent = pilot.extent(game);
        match (extent.nearest, extent.target) {
            (Some(nearest), Some(target)) => {
                account += &format!(
                    "\nthe player came nearest at {}, and the goal is at {}",
                    spelt(nearest),
                    spelt(target)
                );
            }
            (Some(furthest), None) => {
                account += &format!("\nthe furthest that the player got is {}", spelt(furthest))
            }
            (None, _) => {
                account += "\nno body was seen to follow the inputs; `watch player = ...` names one"
            }
        }
        if let Some(id) = self.objective.id().filter(|_| extent.target.is_none()) {
            let here = all_known(belief).iter().map(|known| known.id().as_str());
            let seen = here.chain(knowledge.seen.iter().map(Text::as_str));
            account += &format!("\n`{id}` was never seen; {}", suggestion(id, seen));
        }
        let inputs: Vec<&str> =
            knowledge.inputs.all.iter().map(|input| input.name.as_str()).collect();
        if !inputs.is_empty() {
            account += &format!("\ninputs tried: {}", inputs.join(", "));
        }
        Claim::with(gaps).finding(&self.goal, &account)
    }
}

impl Skill for Seek {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        match &mut self.phase {
            Phase::Unbegun => self.begin(turn),
            Phase::Recalling(way, legs, shortfall) => {
                let belief = &*turn.belief;
                let last = std::mem::replace(shortfall, self.objective.shortfall(belief));
                let travel = belief
                    .previous_me()
                    .map_or(0.0, |it| it.position().distance(belief.position()));
                let was_close =
                    last <= belief.description().reach + (travel * 1.5).min(belief.body_size().y);
                let next = way.next().filter(|_| !belief.over());
                // The route ends where the search found that the player lives on, so it is played out.
                let is_due = next.is_none() || matches!(self.objective, Objective::Condition(_));
                if is_due && self.objective.fit(belief, was_close) > Fit::None {
                    let legs = std::mem::take(legs);
                    return self.succeed(legs, turn);
                }
                if let Some(next) = next {
                    return step(next, false, turn);
                }
                let guide = std::mem::take(legs);
                self.search(guide, belief);
                self.start.take().map_or_else(|| self.decide(turn), Choice::Restore)
            }
            Phase::Searching(search) => {
                let search = Arc::clone(search);
                self.go_on(&mut locked(&search), turn)
            }
            Phase::Ended(finding) => finding.take().map_or(Choice::Done, Choice::Failed),
        }
    }

    fn saved(&mut self, checkpoint: Checkpoint) {
        match &mut self.phase {
            Phase::Searching(search) => locked(search).worker.saved(checkpoint),
            _ => self.start = Some(checkpoint),
        }
    }
}
