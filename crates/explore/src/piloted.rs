//! Exploring a game with controls: the pilot picks the moves, and the harness checks them.

use std::rc::Rc;
use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::check::Probe;
use playproof_core::expr::{Context, Expr};
use playproof_core::finding::{Finding, Reason};
use playproof_core::random::Random;
use playproof_protocol::{Command, Description, Insight, KEYS_ACTION, Movement};
use playproof_search::key::{cube, digest};
use playproof_search::moves::{Hold, all_commands};
use playproof_search::pilot::{Condition, Objective, Order, Pilot, Reading};

use crate::Move;
use crate::corpus::{Schedule, each_move};
use crate::explorer::Strategy;
use crate::harness::Harness;
use crate::play::Mark;
use crate::suspects::Suspects;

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
}

/// Plays the `schedule`, and then searches until `harness` is finished.
pub fn run(
    harness: &mut Harness<'_>,
    strategy: Strategy<'_>,
    schedule: Schedule,
    suspects: &mut Suspects,
) -> Summary {
    let stage = harness.play.stage;
    let mut random = Random::new(stage.seed, stage.agent() as u64 + 1);
    harness.restart(|_, _| {});
    let Strategy::Novelty(hints) = strategy else {
        play_at_random(harness, &mut random);
        return Summary::default();
    };
    let Some(start) = harness.mark() else {
        harness.end_branch();
        return Summary::default();
    };
    let hints = Hints(hints.iter().map(|hint: &Probe| hint.expr.clone()).collect());
    let mut pilot =
        Pilot::<Rc<Mark>>::new(Objective::Novelty(Some(Arc::new(hints))), stage.description)
            .replaying(schedule.segments);
    let mut replayed_at = None;
    while !harness.is_finished() {
        match pilot.next(harness.play.belief(), &mut random) {
            Order::Step(next, wants_insight) => step(harness, next, wants_insight),
            Order::Save => {
                suspect(harness, suspects);
                match harness.mark() {
                    Some(mark) => pilot.saved(Rc::new(mark)),
                    None => pilot.abandon(stage.description),
                }
            }
            Order::Restore(mark) => go_back(harness, &mark),
            Order::Done => break,
        }
        if harness.play.now.is_wrecked {
            pilot.abandon(stage.description);
        }
        if pilot.replayed() >= schedule.own {
            replayed_at.get_or_insert(harness.play.spent());
            if harness.play.spent() >= schedule.limit {
                pilot.cut_replay_short();
            }
        }
    }
    let can_compare = harness.can_go_back() && !harness.verdicts.has_had_enough();
    let is_deaf =
        can_compare && !pilot.sample(COMPARED).iter().any(|moves| matters(harness, &start, moves));
    harness.end_branch();
    let message = "no input changed anything that the game shows, so only its idling was checked";
    let doubt = is_deaf.then(|| Finding::new(Reason::NoResponse, message));
    Summary { states: pilot.states(), doubt, replayed_at, furthest: pilot.furthest() }
}

fn step(harness: &mut Harness<'_>, next: Move, wants_insight: bool) {
    harness.play.now.session.ask_for_insight(wants_insight);
    harness.step(next);
}

fn go_back(harness: &mut Harness<'_>, mark: &Mark) {
    harness.end_branch();
    if harness.can_go_back() { harness.return_to(mark) } else { harness.restart(|_, _| {}) }
}

/// Keeps this moment for the search for softlocks.
fn suspect(harness: &Harness<'_>, suspects: &mut Suspects) {
    let (play, belief) = (&harness.play, harness.play.belief());
    suspects.is_thinned |= play.now.has_met_goal;
    if play.stage.goal.is_some() && !play.now.has_met_goal && play.can_step() {
        let place = digest(cube(belief.position(), (belief.body_size().x * 4.0).max(1.0)));
        let traits = [digest(belief.entities().count()), place, 0];
        suspects.offer(digest(traits), traits, &play.now.route, belief.step());
    }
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
