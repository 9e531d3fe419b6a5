//! Exploring a game with controls: the pilot picks the moves, and the harness checks them.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::check::Probe;
use playproof_core::driver::Unread;
use playproof_core::expr::{Context, Expr};
use playproof_core::finding::{Finding, Reason};
use playproof_core::random::Random;
use playproof_protocol::{Command, Description, Insight, KEYS_ACTION, Movement};
use playproof_search::moves::{Hold, all_commands};
use playproof_search::pilot::{Condition, Objective, Pilot, Reading};

use crate::Move;
use crate::corpus::{Schedule, each_move};
use crate::explorer::Strategy;
use crate::harness::Harness;
use crate::play::Mark;
use crate::suspects::Suspects;
use crate::workers::{Crew, Flown, fly};

/// How many branches are played again with no input, to see whether the inputs did anything.
const COMPARED: usize = 8;
/// The longest that the baseline holds its keys.
const LONGEST_HOLD: usize = 30;

/// Whether this game is explored by its inputs.
pub fn is_piloted(game: &Description) -> bool {
    game.controls.is_some() && game.movement == Movement::None
}

/// The user's measures of progress.
struct Hints(Vec<Expr>);

impl Condition for Hints {
    fn holds(&self, _: &Belief) -> bool {
        false
    }

    fn shortfall(&self, belief: &Belief) -> f64 {
        let values = self.0.iter().map(|hint| hint.value(&Context::of_decision(belief, &[])));
        -values.filter_map(|it| it.as_f64().or(it.as_bool().map(f64::from))).sum::<f64>()
    }
}

/// What the pilot's play came to.
#[derive(Default)]
pub struct Summary {
    /// How many moments it told apart.
    pub states: usize,
    /// The finding that no input did anything, if none did.
    pub doubt: Option<Box<Finding>>,
    /// The steps spent when the seed's own routes had all been replayed.
    pub replayed_at: Option<u64>,
    pub furthest: Vec<Hold>,
    /// What each of the further workers couldn't read.
    pub unread: Vec<Unread>,
}

/// Plays the `schedule`, and then searches until `harness` is finished.
pub fn run(
    harness: &mut Harness<'_>,
    strategy: Strategy<'_>,
    (schedule, crew): (Schedule, Crew<'_>),
    suspects: &mut Suspects,
) -> Summary {
    let stage = harness.play.stage;
    harness.restart(|_, _| {});
    let Strategy::Novelty(hints) = strategy else {
        play_at_random(harness, &mut Random::new(stage.seed, stage.agent() as u64 + 1));
        return Summary::default();
    };
    let Some(start) = harness.mark() else {
        harness.end_branch();
        return Summary::default();
    };
    let hints = Hints(hints.iter().map(|hint: &Probe| hint.expr.clone()).collect());
    let pilot = Pilot::new(Objective::Novelty(Some(Arc::new(hints))), stage.description);
    let Flown { pilot, replayed_at, unread } = fly(harness, pilot, (schedule, crew), suspects);
    let can_compare = harness.can_go_back() && !harness.ledger.verdicts.has_had_enough();
    let is_deaf =
        can_compare && !pilot.sample(COMPARED).iter().any(|moves| matters(harness, &start, moves));
    harness.end_branch();
    let message = "no input changed anything that the game shows, so only its idling was checked";
    let doubt = is_deaf.then(|| Finding::new(Reason::NoResponse, message));
    Summary { states: pilot.states(), doubt, replayed_at, furthest: pilot.furthest(), unread }
}

fn step(harness: &mut Harness<'_>, next: Move, wants_insight: bool) {
    harness.play.now.session.ask_for_insight(wants_insight);
    harness.step(next);
}

fn go_back(harness: &mut Harness<'_>, mark: &Mark) {
    harness.end_branch();
    if harness.can_go_back() { harness.return_to(mark) } else { harness.restart(|_, _| {}) }
}

/// Whether these moves end on anything that as many steps with no input don't.
fn matters(harness: &mut Harness<'_>, start: &Mark, moves: &[Hold]) -> bool {
    let given: Vec<&Move> = each_move(moves).collect();
    let mut ending = |is_idle: bool, wants_picture: bool| {
        go_back(harness, start);
        for (place, next) in given.iter().enumerate() {
            if harness.play.can_step() {
                step(harness, Move::clone(next).filter(|_| !is_idle), place + 1 == given.len());
            }
        }
        (Reading::of(harness.play.belief()), wants_picture.then(|| harness.play.screenshot()))
    };
    // A picture may take a replay, so it is the last resort.
    let mut differ = |wants_picture| ending(false, wants_picture) != ending(true, wants_picture);
    given.iter().any(|next| next.is_some()) && (differ(false) || differ(true))
}

/// The baseline: random inputs, each held for a while, and a new start whenever the game ends.
fn play_at_random(harness: &mut Harness<'_>, random: &mut Random) {
    let mut insight = Arc::<Insight>::default();
    while !harness.is_finished() {
        if !harness.play.can_step() {
            harness.end_branch();
            harness.restart(|_, _| {});
        }
        let next = random_input(harness.play.stage.description, &insight, random);
        for left in (0..=random.below(LONGEST_HOLD)).rev() {
            if harness.may_step() {
                step(harness, next.clone(), left == 0);
            }
        }
        insight = harness.play.belief().insight().cloned().unwrap_or(insight);
    }
    harness.end_branch();
}

fn random_input(game: &Description, insight: &Insight, random: &mut Random) -> Move {
    if game.action(KEYS_ACTION).is_none() {
        let all = game.actions.iter().filter_map(|action| all_commands(action, &[]));
        let all: Vec<Command> = all.flatten().collect();
        return all.get(random.below(all.len())).cloned();
    }
    if let Some(size) =
        insight.screen.filter(|_| game.action("click").is_some() && random.below(5) == 0)
    {
        let [x, y] = size.map(|side| (side * random.fraction()).floor());
        return Some(Command::new("click").arg(x).arg(y));
    }
    let mut keys: Vec<&str> = insight.keys.iter().map(|key| key.as_str()).collect();
    random.shuffle(&mut keys);
    keys.truncate(random.below(3));
    (!keys.is_empty()).then(|| Command::new(KEYS_ACTION).arg(keys.join(" ")))
}
