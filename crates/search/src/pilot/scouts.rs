//! The workers that join a test's search. Each plays an episode of its own under the test's
//! properties. What one finds counts once the test's own game has been played there, so that it is in
//! the recording.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use playproof_core::episode::{self, Checkpoint, Observer, Plan, Step};
use playproof_core::finding::{Finding, Verdict};
use playproof_core::goal::{Choice, Notes, Skill, Turn, by_skill, seq};
use playproof_core::random::Random;
use playproof_core::threads::{STACK_BYTES, locked};
use playproof_protocol::{Game, GameError};
use rustc_hash::FxHashMap;

use super::crew::Staffing;
use super::search::{Order, Pilot, TIME_TO_START, Worker};
use super::seek::step;
use crate::branch::Route;
use crate::moves::script;
use crate::turnstile::{self, Seat};

type Launch = Box<dyn Fn() -> Result<Box<dyn Game>, GameError> + Send + Sync>;

/// What one episode's searches need to start further workers, and what those did.
pub struct Scouts {
    launch: Launch,
    plan: Plan,
    seed: u64,
    pub(super) staffing: Staffing,
    /// The branch that the episode is on.
    branch: Mutex<Route>,
    threads: Mutex<Vec<JoinHandle<()>>>,
    steps: AtomicU64,
    failure: Mutex<Option<Box<Finding>>>,
}

impl Scouts {
    /// For an episode of `plan`, which has one part. `launch` starts its game.
    pub fn new(launch: Launch, plan: &Plan, seed: u64, staffing: Staffing) -> Arc<Self> {
        let limits = Plan { budget: u64::MAX, notes: Notes::default(), ..plan.clone() };
        let (branch, threads, steps, failure) = Default::default();
        Arc::new(Self { launch, plan: limits, seed, staffing, branch, threads, steps, failure })
    }

    /// What must follow the episode, so that they can be sent the same way.
    pub fn observer(&self) -> impl Observer {
        Follower { scouts: self, saved: FxHashMap::default() }
    }

    /// The steps that they have searched.
    pub fn steps(&self) -> u64 {
        self.steps.load(Ordering::Relaxed)
    }

    /// Waits until their games have ended, and gives the first failure that any met.
    pub fn finish(&self) -> Option<Box<Finding>> {
        for thread in std::mem::take(&mut *locked(&self.threads)) {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        locked(&self.failure).take()
    }

    pub(super) fn branch(&self) -> Route {
        locked(&self.branch).clone()
    }

    /// Starts one more for a search that began at the end of `opening`, if one is due.
    pub(super) fn reinforce(
        self: &Arc<Self>,
        turn: &mut turnstile::Turn<'_, Pilot>,
        opening: &Route,
    ) {
        if turn.is_closed() || !self.staffing.is_short(turn.seated(), turn) {
            return;
        }
        let (worker, seat) = (Worker::new(turn), turn.add_seat());
        let random = Random::new(self.seed, u64::MAX - seat.number() as u64);
        let post = Post { seat, worker, random, is_dismissed: false };
        let (scouts, opening) = (Arc::clone(self), opening.clone());
        let thread = thread::Builder::new().stack_size(STACK_BYTES);
        let thread = thread.spawn(move || scouts.work(post, &opening));
        locked(&self.threads).push(thread.expect("a thread can be started"));
    }

    fn work(self: Arc<Self>, post: Post, opening: &Route) {
        let opening = opening.moves();
        post.seat.enter().leave(TIME_TO_START + opening.len() as u64);
        let (post, mut plan) = (Arc::new(Mutex::new(post)), self.plan.clone());
        let scout = Scout { post: Arc::clone(&post), scouts: Arc::clone(&self) };
        plan.parts[0].goal = seq([script(&opening), by_skill(scout)]);
        let mut game = (self.launch)().ok();
        let play = |game: &mut Box<dyn Game>| {
            episode::play(&mut **game, &plan, self.seed, &mut |_: &Step<'_>| {}).finding
        };
        let finding = game.as_mut().and_then(play);
        let Post { seat, worker, is_dismissed, .. } = &mut *locked(&post);
        let mut pilot = seat.enter();
        // Up to its first checkpoint, it only did what the test's own game has done without harm.
        let has_failed = worker.has_begun() && !*is_dismissed;
        let failure = finding.filter(|it| has_failed && it.reason.verdict() >= Verdict::Fail);
        worker.retire(&mut pilot, failure.is_some());
        let mut first = locked(&self.failure);
        *first = first.take().or(failure);
    }
}

struct Post {
    seat: Seat<Pilot>,
    worker: Worker<Checkpoint>,
    random: Random,
    is_dismissed: bool,
}

#[derive(Clone)]
struct Scout {
    post: Arc<Mutex<Post>>,
    scouts: Arc<Scouts>,
}

impl Skill for Scout {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        let Post { seat, worker, random, is_dismissed } = &mut *locked(&self.post);
        let mut pilot = seat.enter();
        let order = match pilot.is_closed() {
            true => Order::Done,
            false => worker.next(&mut pilot, turn.belief, random),
        };
        self.scouts.steps.fetch_add(matches!(order, Order::Step(..)).into(), Ordering::Relaxed);
        pilot.leave(worker.time_for(&order, turn.belief.description()));
        match order {
            Order::Step(next, wants_insight) => step(next, wants_insight, turn),
            Order::Save => Choice::Save,
            Order::Restore(checkpoint) => Choice::Restore(checkpoint),
            Order::Done => {
                *is_dismissed = true;
                Choice::Done
            }
        }
    }

    fn saved(&mut self, checkpoint: Checkpoint) {
        locked(&self.post).worker.saved(checkpoint);
    }
}

struct Follower<'a> {
    scouts: &'a Scouts,
    saved: FxHashMap<u64, Route>,
}

impl Observer for Follower<'_> {
    fn step(&mut self, Step { frame, commands, agents }: &Step<'_>) {
        if frame.step > 0 {
            // A command that was turned down did nothing, and would fail a script.
            let last = commands[agents[0].place()].clone().filter(|_| frame.refused.is_empty());
            locked(&self.scouts.branch).push(last);
        }
    }

    fn saved(&mut self, id: u64) {
        self.saved.insert(id, self.scouts.branch());
    }

    fn restored(&mut self, id: u64) {
        locked(&self.scouts.branch).clone_from(&self.saved[&id]);
    }

    fn forgotten(&mut self, id: u64) {
        self.saved.remove(&id);
    }
}
