//! The guided stage: learn what flips what, and walk only where a plan says there is something to
//! gain or to learn.

mod board;
mod endurance;
mod itinerary;
mod knowledge;
mod learnt;
mod ledger;
mod planner;
mod rehearsal;
mod relaxed;
mod wiring;

use playproof_core::goal::Choice;
use playproof_core::navigate::Layout;

use crate::bits::Bits;
use crate::model::Model;
use crate::survey::{Scene, Survey};
use crate::tasks::{Next, Pace, Purpose, Taken, Task, Tasks};
use board::{Board, Want};
use endurance::{Endurance, Wear};
use itinerary::Cue;
use knowledge::Knowledge;
use ledger::Ledger;
use planner::{Outset, Plan, Planned, plan};
use rehearsal::Rehearsal;

/// How many predicted states one plan may search: for any want, and for a short cut to the goal or
/// to new ground on guesses alone.
const MOST_STATES: usize = 600_000;
const SHORT_CUT: usize = 2_000;
/// How often a switch is tried again after a refusal, and the steps between tries.
const MOST_REFUSALS: u32 = 8;
const PAUSE: u32 = 3;

/// Why the guided stage has nothing left to do.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// No predicted state meets the condition, and every prediction that mattered is certain if the
    /// game is wired.
    Exhausted,
    /// There are too many predicted states to search.
    TooLarge,
    /// The game doesn't behave as the stage can predict, or the condition can't be predicted.
    Baffled,
}

/// A condition such as a score may need all to be done on one branch, and only then the ending.
#[derive(Clone, Copy, PartialEq)]
enum Round {
    Learning,
    Gathering,
    Finishing,
}

#[derive(Clone)]
pub struct Guided {
    knowledge: Knowledge,
    ledger: Ledger,
    tasks: Tasks<Cue>,
    rehearsal: Rehearsal,
    round: Round,
    operating: Option<usize>,
    refusals: u32,
    is_ending: bool,
    /// Whether something was operated behind the search's back.
    is_disturbed: bool,
    /// Whether a short cut may have appeared since the last search for one.
    has_news: bool,
    endurance: Endurance,
    /// The wear at the checkpoint from which an ending is tried.
    wear_when_saved: Wear,
}

impl Guided {
    pub fn new(prior: Option<Model>, survey: &Survey) -> Self {
        let mut tasks = Tasks::new();
        tasks.replace([Task::Cue(Cue::Rewound)]);
        Self {
            rehearsal: prior.as_ref().map(|it| Rehearsal::of(it, survey)).unwrap_or_default(),
            knowledge: Knowledge::new(prior),
            ledger: Ledger::default(),
            tasks,
            round: Round::Learning,
            operating: None,
            refusals: 0,
            is_ending: false,
            is_disturbed: false,
            has_news: true,
            endurance: Endurance::default(),
            wear_when_saved: Wear::default(),
        }
    }

    /// The entities that have been operated, by their places.
    pub fn operated(&self) -> impl Iterator<Item = usize> {
        self.ledger.ever.operated.iter().map(|switch| self.knowledge.switches[switch].entity)
    }

    /// Whether hazards that kill have narrowed the search.
    pub fn fears_death(&self) -> bool {
        self.endurance.is_limited()
    }

    pub fn decide(&mut self, scene: &mut Scene<'_>, pace: &mut Pace) -> Result<Choice, Ending> {
        if let Some(taken) = pace.unnoticed.take() {
            self.notice(scene, taken);
        }
        let is_going_back = matches!(self.tasks.queue.front(), Some(Task::Restore(_)));
        if scene.branch.over() && !is_going_back {
            self.leave_dead_end(scene);
        }
        loop {
            match self.tasks.next(scene, pace) {
                Next::Choose(choice) => return Ok(choice),
                Next::Cue(cue) => self.take_cue(cue, scene, pace),
                Next::Blocked(_) => {
                    self.rehearsal.abandon();
                    self.tasks.replace([]);
                }
                Next::Empty => self.replan(scene)?,
            }
        }
    }

    /// Takes in the last step, and drops the plan if it rested on something that is false.
    fn notice(&mut self, scene: &mut Scene<'_>, taken: Taken) {
        let known = self.knowledge.flags_of.len();
        self.knowledge.enrol(scene);
        if let Some(switch) = self.operating.take() {
            self.judge_operation(scene, switch);
        }
        let mut is_surprised = false;
        if taken == Taken::ByInterrupt {
            for switch in 0..self.knowledge.switches.len() {
                let is_new = self.knowledge.switches[switch].entity >= known;
                let has_changed = self.knowledge.refresh(scene, switch);
                self.is_disturbed |= is_new || has_changed;
                if has_changed {
                    self.knowledge.flip(switch);
                    is_surprised = true;
                }
            }
        }
        is_surprised |= self.knowledge.look(scene);
        if taken != Taken::Idly {
            self.knowledge.predict(scene);
        }
        if self.endurance.notice(scene, taken != Taken::ByInterrupt) {
            self.ledger.forgive();
            is_surprised = true;
        }
        let subjects = &scene.survey.subjects;
        let mut newcomers = known..scene.recalled.known().len();
        let is_exploring = matches!(self.tasks.queue.front(), Some(Task::Go(_, Purpose::Explore)));
        let is_sought = |it: usize| {
            subjects.names(&scene.recalled.known()[it])
                || scene.is_ending(it)
                || self.rehearsal.seeks(scene.id(it))
        };
        if is_surprised || (is_exploring && newcomers.any(is_sought)) {
            self.has_news = true;
            self.is_ending = false;
            self.tasks.replace([]);
        }
    }

    fn judge_operation(&mut self, scene: &Scene<'_>, switch: usize) {
        let entity = self.knowledge.switches[switch].entity;
        let has_changed = self.knowledge.refresh(scene, switch);
        let is_refused = scene.branch.description().wired
            && !has_changed
            && scene.recalled.known()[entity].in_sight();
        if !is_refused {
            self.refusals = 0;
            self.knowledge.flip(switch);
            self.ledger.ever.operated.set(switch, true);
            self.ledger.here.operated.set(switch, true);
        } else if scene.here().is_some_and(|area| !scene.survey.layout.areas[area].gates.is_empty())
        {
            self.ledger.not_from_doorways.set(switch, true);
            self.tasks.replace([]);
        } else if self.refusals < MOST_REFUSALS {
            self.refusals += 1;
            let again =
                [Task::Wait(PAUSE), Task::Cue(Cue::Operating(switch)), Task::Operate(entity)];
            again.into_iter().rev().for_each(|task| self.tasks.queue.push_front(task));
        } else {
            self.refusals = 0;
            self.ledger.jammed.set(switch, true);
            self.tasks.replace([]);
        }
    }

    fn leave_dead_end(&mut self, scene: &mut Scene<'_>) {
        scene.survey.dead_ends += 1;
        self.rehearsal.abandon();
        let is_there = |entity: usize| {
            scene.branch.won() || scene.branch.is_near(&scene.recalled.known()[entity])
        };
        match self.tasks.queue.front() {
            Some(&Task::Go(_, Purpose::Reach(it))) if self.is_ending && is_there(it) => {
                self.tasks.skip()
            }
            _ => self
                .tasks
                .replace([Task::Restore(scene.survey.root.clone()), Task::Cue(Cue::Rewound)]),
        }
    }

    fn take_cue(&mut self, cue: Cue, scene: &mut Scene<'_>, pace: &mut Pace) {
        match cue {
            Cue::Rewound => {
                self.knowledge.enrol(scene);
                self.knowledge.rewind(scene);
                self.knowledge.look(scene);
                self.knowledge.predict(scene);
                self.endurance.rewind(scene);
                (self.ledger.here, self.is_ending, self.has_news) =
                    (Default::default(), false, true);
            }
            Cue::Operating(switch) => self.operating = Some(switch),
            Cue::Ending => {
                (self.is_ending, self.wear_when_saved) = (true, self.endurance.wear.clone())
            }
            Cue::Returned => {
                self.endurance.wear.clone_from(&self.wear_when_saved);
                self.endurance.stand(scene);
            }
            Cue::Return => {
                self.is_ending = false;
                pace.saved
                    .take()
                    .into_iter()
                    .for_each(|it| self.tasks.queue.push_front(Task::Restore(it)));
            }
            Cue::Done(Want::Audit(key)) => _ = self.ledger.audited.insert(key),
            Cue::Done(Want::Touch(entity)) => {
                self.ledger.ever.touched.set(entity, true);
                self.ledger.here.touched.set(entity, true);
            }
            Cue::Done(Want::Look(flag)) => self.knowledge.flags[flag].is_met = true,
            Cue::Done(Want::Frontier(_)) => self.has_news = true,
            Cue::Done(Want::Operate(_)) => {}
            Cue::Rehearsed => self.rehearsal.advance(),
        }
    }

    fn replan(&mut self, scene: &mut Scene<'_>) -> Result<(), Ending> {
        let is_erratic = |gate: &usize| {
            self.knowledge
                .latch_of(scene, *gate)
                .is_some_and(|it| self.knowledge.flags[it.0].is_erratic)
        };
        if scene.survey.layout.areas.iter().flat_map(|area| &area.gates).any(is_erratic) {
            return Err(Ending::Baffled);
        }
        self.knowledge.predict(scene);
        if let Some(tasks) = self.rehearsal.tasks(scene, &self.knowledge) {
            self.tasks.replace(tasks);
            return Ok(());
        }
        scene.update_layout();
        let scene = &*scene;
        let here = scene.here().ok_or(Ending::Baffled)?;
        if self.endurance.is_limited() && self.round == Round::Learning {
            return self.endure(scene, here);
        }
        if std::mem::take(&mut self.has_news) && self.round != Round::Gathering {
            let board = Board::new(scene, &self.knowledge, &self.ledger, false);
            // A way through a hazard is worth taking only once the safe wants are used up.
            if let Planned::Plan(plan) = plan(&board, self.outset(here), board.afford(SHORT_CUT))
                && plan.cost.danger == 0
            {
                self.has_news = true;
                self.set_out(scene, &plan, false);
                return Ok(());
            }
        }
        let board = Board::new(scene, &self.knowledge, &self.ledger, true);
        match plan(&board, self.outset(here), MOST_STATES) {
            Planned::Plan(onward) => match self.safer_from_the_start(&board, &onward) {
                Some(afresh) => self.set_out(scene, &afresh, true),
                None => self.set_out(scene, &onward, false),
            },
            Planned::TooLarge => return Err(Ending::TooLarge),
            Planned::Exhausted => return self.next_round(scene),
        }
        Ok(())
    }

    fn outset(&self, area: usize) -> Outset<'_> {
        Outset { area, parity: &self.knowledge.parity, ordeal: None }
    }

    /// Plans only what the agent may survive: from here if that is easy, or else from the start.
    fn endure(&mut self, scene: &Scene<'_>, here: usize) -> Result<(), Ending> {
        let board = Board::new(scene, &self.knowledge, &self.ledger, true);
        let ordeal = Some((&self.endurance, &self.endurance.wear));
        if let Planned::Plan(onward) =
            plan(&board, Outset { ordeal, ..self.outset(here) }, board.afford(SHORT_CUT))
        {
            self.set_out(scene, &onward, false);
            return Ok(());
        }
        let (area, parity) =
            (start(scene).ok_or(Ending::Baffled)?, &Bits::only(wiring::FIRST_VALUE));
        let ordeal = Some((&self.endurance, &Wear::default()));
        match plan(&board, Outset { area, parity, ordeal }, MOST_STATES) {
            Planned::Plan(afresh) => self.set_out(scene, &afresh, true),
            Planned::TooLarge => return Err(Ending::TooLarge),
            Planned::Exhausted => return self.next_round(scene),
        }
        Ok(())
    }

    /// A plan from where the search began, if it meets less danger than this branch will have.
    fn safer_from_the_start(&self, board: &Board<'_>, onward: &Plan) -> Option<Plan> {
        let exposure = self.endurance.wear.danger;
        if exposure == 0 || onward.cost.danger == 0 || self.round != Round::Learning {
            return None;
        }
        let (area, parity) = (start(board.scene)?, &Bits::only(wiring::FIRST_VALUE));
        match plan(board, Outset { area, parity, ordeal: None }, board.afford(SHORT_CUT * 10)) {
            Planned::Plan(afresh)
                if afresh.cost.danger < onward.cost.danger.saturating_add(exposure) =>
            {
                Some(afresh)
            }
            _ => None,
        }
    }

    fn set_out(&mut self, scene: &Scene<'_>, plan: &Plan, from_the_start: bool) {
        let looks: usize = self.knowledge.flags.iter().map(|flag| flag.rank()).sum();
        let seen =
            scene.recalled.known().len() + Layout::ground_seen(&scene.recalled.belief).unwrap_or(0);
        let is_retry = self.ledger.attempt(plan.want, looks + seen) > 0;
        let board = Board::new(scene, &self.knowledge, &self.ledger, false);
        let back = [Task::Restore(scene.survey.root.clone()), Task::Cue(Cue::Rewound)];
        let back = back.into_iter().filter(|_| from_the_start);
        self.tasks.replace(back.chain(itinerary::tasks(&board, plan, is_retry)));
    }

    fn next_round(&mut self, scene: &Scene<'_>) -> Result<(), Ending> {
        let layout = &scene.survey.layout;
        let has_left_the_start =
            self.ledger.is_clean() && !self.endurance.is_limited() && Self::has_one_way(layout);
        match self.round {
            // Past a one-way link, the states left behind have to be searched from the start.
            Round::Learning
                if has_left_the_start
                    && scene.branch.step() > scene.survey.root.belief().step() =>
            {
                self.tasks
                    .replace([Task::Restore(scene.survey.root.clone()), Task::Cue(Cue::Rewound)]);
            }
            Round::Learning if self.ledger.is_clean() && layout.is_exact && !self.is_disturbed => {
                return Err(Ending::Exhausted);
            }
            Round::Learning if !self.ledger.audited.is_empty() => {
                (self.round, self.ledger.ever) = (Round::Gathering, self.ledger.here.clone());
            }
            Round::Gathering => {
                self.round = Round::Finishing;
                self.ledger.audited.clear();
            }
            _ => return Err(Ending::Baffled),
        }
        Ok(())
    }

    /// Whether some walk can't be undone. Otherwise every state reaches the same states.
    fn has_one_way(layout: &Layout) -> bool {
        let leads_back = |from: usize, to: usize| {
            layout.areas[to].ending.is_some()
                || layout.areas[to].exits.iter().any(|exit| exit.0 == from)
        };
        let mut areas = layout.areas.iter().enumerate();
        areas.any(|(from, area)| area.exits.iter().any(|exit| !leads_back(from, exit.0)))
    }
}

/// The area in which the search began.
fn start(scene: &Scene<'_>) -> Option<usize> {
    scene.survey.layout.locate(&scene.recalled.belief, scene.survey.root.belief().position())
}
