//! The stepwise stage: every move in every state, by an exact key, and ever longer holds and waits.
//!
//! The most novel states come first, so the key is refined only as the rougher ones run dry. Only
//! this stage can prove a goal impossible in a game that isn't wired.

mod queue;

use playproof_core::belief::Belief;
use playproof_core::episode::Checkpoint;
use playproof_core::goal::{Allowance, Choice};
use playproof_search::claim::{Gap, Gaps};
use playproof_search::graph::{Numbering, most_held};
use playproof_search::key::{Detail, Keys, cube, digest, fields, of_grid};
use playproof_search::moves::{self, Hold, Move};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::survey::Scene;
use crate::tasks::{Pace, Taken};
use queue::{Entry, Queue, Rank};

/// How many states may wait for their single steps. A sixteenth as many may wait for each hold.
const MOST_WAITING: usize = 20_000;
/// The shortest hold, and how much longer each next one is.
const SHORTEST_HOLD: u64 = 8;
const GROWTH: u64 = 4;
/// Only waits are longer than this, unless the game can't save: there each move after a wait would
/// replay it.
const LONGEST_PRESS: u64 = 2048;
/// Random walks try what no hold does, such as a combination: how long each is, and how many start
/// from each state that is new.
const WALK: u64 = 256;
const WALKS: usize = 16;
/// How much finer than the world's unit a position is told apart, short of exactly.
const FINE_CELL: f64 = 0.25;

/// What is being played.
#[derive(Clone)]
struct Trial {
    from: Checkpoint,
    hold: Hold,
    length: u64,
    /// In a random walk, what each step's move is drawn from.
    drawn_from: Vec<Move>,
    /// The queue that pays for it.
    queue: usize,
    /// A hold may have changed what the game doesn't show, so known states are searched again after
    /// it. This names that second search.
    revisit: Option<u64>,
}

/// A state's keys, from rough to fine.
struct Classes {
    /// All but the position.
    situation: u64,
    coarse: u64,
    fine: u64,
}

/// Hash tables here are only looked up, so their order reaches no decision.
#[derive(Clone)]
pub struct Stepwise {
    keys: Keys,
    states: Numbering,
    revisited: FxHashSet<u64>,
    /// How many states of each class were met.
    counts: FxHashMap<u64, u64>,
    least_shortfall: f64,
    /// Single steps, each length of hold, and random walks.
    queues: Vec<Queue>,
    trial: Option<Trial>,
    /// The queue and the revisit that the checkpoint asked for belongs to, and whether it is new.
    saving: Option<(usize, Option<u64>, bool)>,
    longest_wait: u64,
    gaps: Gaps,
    /// The work of the whole search when it last looked.
    cost: u64,
}

impl Stepwise {
    pub fn new(scene: &Scene<'_>) -> Self {
        let budget = scene.allowance.budget;
        // Each length of hold gets this many steps, so a larger budget waits longer.
        let share = (budget / 32).max((budget / 2).min(20_000));
        let lengths = std::iter::successors(Some(SHORTEST_HOLD), |it| it.checked_mul(GROWTH));
        let holds = lengths.take_while(|it| *it <= share).map(|it| Queue::new(it, share));
        let may_hide = !scene.branch.description().shows_all_state;
        let walks = may_hide.then(|| Queue::of_walks(WALK, share));
        let mut stage = Self {
            keys: Keys::default(),
            states: Numbering::default(),
            revisited: FxHashSet::default(),
            counts: FxHashMap::default(),
            least_shortfall: f64::INFINITY,
            queues: [Queue::new(1, u64::MAX)].into_iter().chain(holds).chain(walks).collect(),
            trial: None,
            saving: None,
            longest_wait: 1,
            gaps: scene.survey.condition.gaps(scene.branch.description()),
            cost: 0,
        };
        if scene.branch.description().wired && !stage.gaps(scene).may_depend_on_time() {
            stage.queues.truncate(1);
        }
        stage.start_from(&scene.survey.root, scene);
        stage
    }

    /// Adds a state that another stage has come to.
    pub fn start_from(&mut self, checkpoint: &Checkpoint, scene: &Scene<'_>) {
        let key = self.key(checkpoint.belief(), scene);
        if self.states.meet(key).1 {
            self.enqueue(checkpoint, scene);
        }
    }

    pub fn states(&self) -> usize {
        self.states.count()
    }

    /// What keeps the play so far from being a proof.
    pub fn gaps(&self, scene: &Scene<'_>) -> Gaps {
        let mut gaps = Gaps::of_game(&scene.recalled.belief);
        gaps.merge(&self.gaps);
        if self.queues[0].waiting() > 0 {
            gaps.add(Gap::UntriedStates(self.queues[0].waiting()));
        }
        if gaps.may_depend_on_time() {
            gaps.add(Gap::LongerWaits(self.longest_wait));
        }
        gaps
    }

    /// The next choice, or none once there is nothing left that is worth trying. Each trial begins
    /// by going back.
    pub fn decide(&mut self, scene: &mut Scene<'_>, pace: &mut Pace) -> Option<Choice> {
        if let Some((queue, revisit, is_new)) = self.saving.take()
            && let Some(checkpoint) = pace.saved.take()
        {
            if is_new {
                self.enqueue(&checkpoint, scene);
            }
            if revisit.is_some() {
                self.enqueue_revisit(queue, revisit, &checkpoint, scene);
            }
        }
        if let Some(taken) = pace.unnoticed.take() {
            if taken == Taken::ByInterrupt {
                self.gaps.add(Gap::Interrupted);
            }
            if self.take_in_step(scene) {
                return Some(Choice::Save);
            }
        }
        if let Some(trial) = self.trial.as_mut().filter(|it| !it.drawn_from.is_empty()) {
            trial.hold.command =
                trial.drawn_from[scene.random.below(trial.drawn_from.len())].clone();
        }
        if let Some(trial) = &mut self.trial
            && let Some(step) = trial.hold.next_choice()
        {
            return Some(pace.take(Taken::Acting, step));
        }
        let from = self.begin_trial(scene)?;
        pace.label = "try each move".into();
        Some(pace.restore(from))
    }

    /// Leaves out of its accounts the work that another stage has done since it last decided.
    pub fn resume(&mut self, allowance: Allowance) {
        self.cost = allowance.cost.total();
    }

    fn begin_trial(&mut self, scene: &Scene<'_>) -> Option<Checkpoint> {
        // Some steps are left for what the test does if the search fails.
        let left = scene.allowance.left().saturating_sub(scene.allowance.budget / 16);
        let cost = scene.allowance.cost.total();
        let spent = cost - std::mem::replace(&mut self.cost, cost);
        if let Some(trial) = self.trial.take() {
            self.queues[trial.queue].spent += spent;
        }
        // With every state played and none hidden, holding a move can show nothing new.
        if self.queues[0].waiting() == 0 && !self.gaps(scene).may_depend_on_time() {
            return None;
        }
        // Single steps and random walks each get as much work as four lengths of hold.
        let turn = |(place, queue): (usize, &Queue)| {
            Some((
                queue.spent_after_next(left)? / if place == 0 || queue.is_of_walks { 4 } else { 1 },
                place,
            ))
        };
        let (_, queue) = self.queues.iter().enumerate().filter_map(turn).min()?;
        let (Entry { from, length, revisit, .. }, command) = self.queues[queue].pop()?;
        let is_walk = self.queues[queue].is_of_walks;
        let drawn_from =
            if is_walk { moves::available(from.belief(), &mut self.gaps) } else { Vec::new() };
        let revisit = revisit.or_else(|| {
            let may_hide = length > 1 && !is_walk && !scene.branch.description().shows_all_state;
            let name = command.as_ref().map(|it| (&it.action, Detail::Exact.of_all(&it.args)));
            may_hide.then(|| digest((self.classes(from.belief()).situation, name, length)))
        });
        let hold = Hold { command, steps: length };
        self.trial = Some(Trial { from: from.clone(), hold, length, drawn_from, queue, revisit });
        Some(from)
    }

    /// Tells whether the state is one to go on from later.
    fn take_in_step(&mut self, scene: &mut Scene<'_>) -> bool {
        let Some(trial) = &mut self.trial else { return false };
        let (queue, played) = (trial.queue, trial.length - trial.hold.steps);
        let is_wait = trial.hold.command.is_none() && trial.drawn_from.is_empty();
        let is_done = trial.hold.steps == 0;
        if is_wait {
            self.longest_wait = self.longest_wait.max(played);
        }
        if scene.branch.over() {
            scene.survey.dead_ends += 1;
            trial.hold.steps = 0;
            // A time limit may have cut the wait short, so wait again for most of that time.
            if is_wait
                && trial.length == self.queues[queue].length
                && played > trial.length / GROWTH
            {
                let (from, moves) = (trial.from.clone(), vec![None]);
                let entry =
                    Entry { from, moves, length: played - played.div_ceil(8), revisit: None };
                if entry.length > 1 {
                    self.queues[queue].push(Rank::default(), entry, MOST_WAITING / 16);
                }
            }
            return false;
        }
        let revisit = trial.revisit.filter(|_| is_done);
        if !is_done || revisit.is_some() {
            let classes = self.classes(scene.branch);
            if !is_done && self.counts.contains_key(&classes.coarse) {
                return false;
            }
            let revisit =
                revisit.filter(|name| self.revisited.insert(digest((name, classes.fine))));
            return self.keep(queue, revisit, scene);
        }
        self.keep(queue, None, scene)
    }

    fn keep(&mut self, queue: usize, revisit: Option<u64>, scene: &Scene<'_>) -> bool {
        let key = self.key(scene.branch, scene);
        let is_new = self.states.meet(key).1;
        self.saving = (is_new || revisit.is_some()).then_some((queue, revisit, is_new));
        self.saving.is_some()
    }

    fn enqueue(&mut self, checkpoint: &Checkpoint, scene: &Scene<'_>) {
        let belief = checkpoint.belief();
        let Classes { situation, coarse, fine } = self.classes(belief);
        let [in_situation, in_coarse, in_fine] = [situation, coarse, fine].map(|class| {
            let count = self.counts.entry(class).or_default();
            std::mem::replace(count, *count + 1)
        });
        let shortfall = scene.survey.condition.shortfall(belief);
        let is_record = shortfall < self.least_shortfall;
        self.least_shortfall = self.least_shortfall.min(shortfall);
        let familiarity = if is_record { 0 } else { in_coarse + 8 * in_fine };
        // Going back by replay is cheapest from where play is, so there the deepest comes first.
        let depth = if belief.description().saves { belief.step() } else { !belief.step() };
        let moves = moves::available(belief, &mut self.gaps);
        let entry = |moves: &[Move], length| Entry {
            from: checkpoint.clone(),
            moves: moves.to_vec(),
            length,
            revisit: None,
        };
        let most = most_held(belief, MOST_WAITING);
        // A shortfall isn't negative, so its bits are in the same order as it is.
        if !self.queues[0].push((familiarity, shortfall.to_bits(), depth), entry(&moves, 1), most) {
            self.gaps.add(Gap::TooManyStates(most));
        }
        // The start comes first, and then the situations that took longest to bring about.
        let earliness = if self.states.count() == 1 { 0 } else { !belief.step() };
        for queue in self.queues[1..].iter_mut().filter(|_| in_coarse == 0) {
            let length = queue.length;
            if queue.is_of_walks {
                let walks = entry(&vec![None; WALKS], length);
                queue.push((in_situation, 0, earliness), walks, most / 16);
                continue;
            }
            let mut push = |order: u64, moves: &[Move]| {
                queue.push(
                    (1 + 2 * in_situation + order, 0, earliness),
                    entry(moves, length),
                    most / 16,
                )
            };
            if length <= LONGEST_PRESS || in_situation == 0 {
                push(0, &moves[..1]);
            }
            if length <= LONGEST_PRESS || (in_situation == 0 && !belief.description().saves) {
                push(1, &moves[1..]);
            }
        }
    }

    fn enqueue_revisit(
        &mut self,
        queue: usize,
        revisit: Option<u64>,
        checkpoint: &Checkpoint,
        scene: &Scene<'_>,
    ) {
        let (mut moves, step) =
            (moves::available(scene.branch, &mut self.gaps), scene.branch.step());
        let saves = scene.branch.description().saves;
        moves.retain(|next| saves || next.is_some());
        let entry = Entry { from: checkpoint.clone(), moves, length: 1, revisit };
        let most = most_held(scene.branch, MOST_WAITING) / 16;
        self.queues[queue].push((0, 0, if saves { step } else { !step }), entry, most);
    }

    fn key(&mut self, belief: &Belief, scene: &Scene<'_>) -> u64 {
        let is_reshaped = scene.recalled.reshapings() > 0 && !belief.description().shows_all_state;
        digest((self.keys.of(belief), is_reshaped.then(|| of_grid(belief))))
    }

    fn classes(&mut self, belief: &Belief) -> Classes {
        let (world, at) = (self.keys.of_fixtures(belief), belief.position());
        let situation = digest((world, Detail::Coarse.of_all(fields(belief))));
        Classes {
            situation,
            coarse: digest((situation, cube(at, 1.0))),
            fine: digest((world, Detail::Fine.of_all(fields(belief)), cube(at, FINE_CELL), 0)),
        }
    }
}
