//! The pilot's workers in an exploration. Each plays its own copy of the game under the checks, and
//! takes turns with the others to tell what it saw and to get its next order.

use std::rc::Rc;
use std::thread::{self, Scope};

use playproof_core::driver::Unread;
use playproof_core::random::Random;
use playproof_core::threads::STACK_BYTES;
use playproof_protocol::{Game, GameError};
use playproof_search::key::{cube, digest};
use playproof_search::pilot::{Order, Pilot, Staffing, TIME_TO_START, Worker};
use playproof_search::turnstile::{Seat, Turn};

use crate::Move;
use crate::corpus::Schedule;
use crate::harness::Harness;
use crate::ledger::Ledger;
use crate::play::{CheckedPlay, Mark, Stage};
use crate::suspects::Suspects;

/// The further copies of the game that exploring may use.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    /// How many.
    pub staffing: Staffing,
    /// Which of the seed's random streams they search with.
    pub stream: u16,
    /// Starts the game for the worker with this number. The stage's own is 0.
    pub launch: &'a (dyn Fn(usize) -> Result<Box<dyn Game>, GameError> + Sync),
}

/// What the workers came to.
pub struct Flown {
    pub pilot: Pilot,
    /// The steps spent when the seed's own routes had all been replayed.
    pub replayed_at: Option<u64>,
    /// What each of the further workers couldn't read.
    pub unread: Vec<Unread>,
}

struct Shared<'s, 'a> {
    flown: &'s mut Flown,
    ledger: &'s mut Ledger<'a>,
    suspects: &'s mut Suspects,
}

/// What a worker has just done.
enum Deed {
    Step(Move),
    Other { has_failed: bool },
}

/// Plays the `schedule` from where `harness` is, and then searches until its budget is spent.
pub fn fly(
    Harness { play, ledger, .. }: &mut Harness<'_>,
    mut pilot: Pilot,
    (mut schedule, crew): (Schedule, Crew<'_>),
    suspects: &mut Suspects,
) -> Flown {
    let worker = Worker::new(&mut pilot).replaying(std::mem::take(&mut schedule.segments));
    let (stage, mut flown) = (play.stage, Flown { pilot, replayed_at: None, unread: Vec::new() });
    let shared = Shared { flown: &mut flown, ledger, suspects };
    thread::scope(|scope| {
        let seat = Seat::first(shared, crew.staffing.at_once);
        work(play, worker, (&seat, crew), |turn, play, worker| {
            let spent = turn.ledger.spent(play);
            if worker.replayed() >= schedule.own {
                turn.flown.replayed_at.get_or_insert(spent);
                if spent >= schedule.limit {
                    worker.cut_replay_short();
                }
            }
            if schedule.is_all {
                return !worker.has_begun() || worker.is_replaying();
            }
            let is_short = crew.staffing.is_short(turn.seated(), &turn.flown.pilot);
            if is_short && !worker.is_replaying() && turn.ledger.can_go_back(play) {
                hire(scope, turn.add_seat(), stage, crew);
            }
            true
        });
        seat.gather();
    });
    flown
}

fn hire<'scope>(
    scope: &'scope Scope<'scope, '_>,
    seat: Seat<Shared<'scope, '_>>,
    stage: Stage<'scope>,
    crew: Crew<'scope>,
) {
    let job = move || {
        let launch = &|| (crew.launch)(seat.number());
        let Ok(mut play) = CheckedPlay::new(Stage { launch, ..stage }) else { return };
        play.worker = seat.number();
        let mut turn = seat.enter();
        let mut worker = Worker::new(&mut turn.flown.pilot);
        turn.leave(TIME_TO_START + stage.opening.len() as u64);
        play.restart(|_, _| {});
        // The first worker has played the same without harm, so this machine has no room for it.
        if play.can_step() {
            play.failures.clear();
            worker = work(&mut play, worker, (&seat, crew), |_, _, _| true);
        }
        let mut turn = seat.enter();
        worker.retire(&mut turn.flown.pilot, false);
        turn.flown.unread.push(play.unread().clone());
        if worker.has_begun() {
            turn.ledger.verdicts.end_branch(&play);
        }
        drop(turn);
        drop(seat);
    };
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job);
    thread.expect("a thread can be started");
}

/// Carries out the orders of `worker`. `oversee` has the first word in each turn, and tells whether to go on.
fn work<'s, 'a>(
    play: &mut CheckedPlay<'_>,
    mut worker: Worker<Rc<Mark>>,
    (seat, crew): (&Seat<Shared<'s, 'a>>, Crew<'_>),
    mut oversee: impl FnMut(
        &mut Turn<'_, Shared<'s, 'a>>,
        &CheckedPlay<'_>,
        &mut Worker<Rc<Mark>>,
    ) -> bool,
) -> Worker<Rc<Mark>> {
    let (stage, mut deed) = (play.stage, Deed::Other { has_failed: false });
    let mut random = Random::new(
        stage.seed,
        stage.agent() as u64 + 1 + ((play.worker as u64) << 32 | u64::from(crew.stream) << 40),
    );
    loop {
        let mut turn = seat.enter();
        let Shared { flown, ledger, .. } = &mut *turn;
        match &deed {
            Deed::Step(last) => _ = ledger.step(play, last),
            Deed::Other { .. } => ledger.verdicts.collect(play),
        }
        ledger.charge(play, 0);
        if play.now.is_wrecked || matches!(deed, Deed::Other { has_failed: true }) {
            worker.abandon(&mut flown.pilot, stage.description);
            if !worker.has_begun() {
                return worker;
            }
        }
        // Workers can only take over each other's moments in a game that repeats itself.
        let can_go_back = ledger.can_go_back(play);
        if ledger.is_spent(play) || (play.worker > 0 && !can_go_back) || turn.is_closed() {
            return worker;
        }
        if !oversee(&mut turn, play, &mut worker) {
            return worker;
        }
        let Shared { flown, ledger, suspects } = &mut *turn;
        let order = worker.next(&mut flown.pilot, play.belief(), &mut random);
        match order {
            Order::Step(..) => ledger.charge(play, 1),
            Order::Save => suspect(play, suspects),
            Order::Restore(_) => ledger.verdicts.end_branch(play),
            Order::Done => return worker,
        }
        let restart = if play.is_down() { TIME_TO_START } else { 0 };
        turn.leave(restart + worker.time_for(&order, stage.description));
        deed = Deed::Other { has_failed: false };
        match order {
            Order::Step(next, wants_insight) => {
                play.now.session.ask_for_insight(wants_insight);
                play.step(next.clone());
                deed = Deed::Step(next);
            }
            Order::Save => match play.mark() {
                Some(mark) => worker.saved(Rc::new(mark)),
                None => deed = Deed::Other { has_failed: true },
            },
            Order::Restore(mark) if can_go_back => play.return_to(&mark),
            Order::Restore(_) | Order::Done => play.restart(|_, _| {}),
        }
    }
}

/// Keeps this moment for the search for softlocks.
fn suspect(play: &CheckedPlay<'_>, suspects: &mut Suspects) {
    let belief = play.belief();
    suspects.is_thinned |= play.now.has_met_goal;
    if play.stage.goal.is_some() && !play.now.has_met_goal && play.can_step() {
        let place = digest(cube(belief.position(), (belief.body_size().x * 4.0).max(1.0)));
        let traits = [digest(belief.entities().count()), place, 0];
        suspects.offer(digest(traits), traits, &play.now.route, belief.step());
    }
}
