//! Finding a short way to a failure, and putting it in goals.
//!
//! [`shrink`] works on any commands and any checks. [`write::Draft`] makes a test file of its result.

mod bench;
mod commands;
mod goals;
mod held;
mod identity;
mod log;
mod routes;
mod statement;
pub mod world;
pub mod write;

use std::time::Duration;

use playproof_core::episode::Plan;
use playproof_core::finding::{Finding, Reason};
use playproof_monitor::Formula;
use playproof_protocol::{Game, GameError};
use playproof_recording::Commands;

use crate::games::Launcher;
use bench::Bench;
pub use goals::in_goals;
pub(crate) use identity::is_same;
pub use log::Log;
pub use statement::{Line, Statement};

/// How often commands are played to see whether the game always does the same.
const FIRST_PLAYS: u32 = 3;
/// How often they are played to measure a rate.
const RATE_PLAYS: u32 = 20;

/// A game, and what is checked on it.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// What starts the game.
    pub launcher: &'a dyn Launcher,
    /// The checks and the agents that play. Each agent's goal is what it does after the commands:
    /// `success()` for a property or a crash, or the assertion that failed.
    pub plan: &'a Plan,
    /// The seed.
    pub seed: u64,
}

/// How to shrink.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// When to settle for the shortest so far.
    pub time_limit: Duration,
    /// Whether to put the result in goals where they fail the same check.
    pub in_goals: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { time_limit: Duration::from_secs(120), in_goals: true }
    }
}

/// A short way to the same failure.
#[derive(Clone, Debug)]
pub struct Shrunk {
    /// The commands of each step.
    pub commands: Vec<Commands>,
    /// The statements of a test that fails in the same way. Goals may take more steps than
    /// `commands`, since an agent has to find what they name.
    pub lines: Vec<Line>,
    /// How often those statements failed so.
    pub rate: Rate,
    /// Whether the game did the same every time that it got the same commands.
    pub is_deterministic: bool,
    /// How many episodes were played.
    pub plays: u64,
    /// Whether the time limit ended the search.
    pub ran_out_of_time: bool,
}

/// How often something reproduced a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    /// The plays that did.
    pub hits: u32,
    /// All plays.
    pub plays: u32,
}

/// Why nothing was shrunk.
#[derive(Clone, Debug)]
pub enum Unshrunk {
    /// The game didn't start.
    NoGame(GameError),
    /// The commands never led to the failure, in this many plays.
    NotReproduced(u32),
}

/// Tells whether a play shows a failure. It may play on the game that it is lent.
pub type Judge<'a> = &'a dyn Fn(&Log, &mut dyn Game) -> bool;

/// The fewest commands found that `judge` takes for `failure`, within `steps` and `time`.
///
/// It is for callers that play the answer again to confirm it. So it writes no statements, and
/// measures no rate.
pub fn shorten(
    case: Case<'_>,
    commands: &[Commands],
    (failure, judge): (&Finding, Judge<'_>),
    (steps, time): (u64, Duration),
) -> Option<Vec<Commands>> {
    let mut bench = Bench::new(case, time).ok()?;
    (bench.wanted, bench.judge, bench.steps_left) = (Some(failure), Some(judge), steps);
    let first = bench.try_commands(commands)?;
    Some(commands::shorten(&mut bench, first).commands)
}

/// Whether a correct game would fail the same check if less were played. An assertion or an
/// `eventually` speaks of what the test did, and a game that is over may be so by right.
pub fn depends_on_all_play(failure: &Finding, plan: &Plan) -> bool {
    let broken = plan.properties.iter().find(|it| Some(&it.name) == failure.check.as_ref());
    matches!(failure.reason, Reason::Unfinished | Reason::GameOver)
        || broken.map_or_else(
            || failure.check.as_deref().is_some_and(write::is_assertion),
            |property| !holds_at_each_step(&property.formula),
        )
}

fn holds_at_each_step(formula: &Formula) -> bool {
    match formula {
        Formula::And(p, q) => holds_at_each_step(p) && holds_at_each_step(q),
        Formula::Not(p) => matches!(**p, Formula::Eventually(..)),
        other => matches!(other, Formula::Always(..)),
    }
}

/// The last commands, without which a correct game might fail too. Between a trigger and its
/// deadline, they may be what brings the response about.
fn essential_ending<'a>(
    commands: &'a [Commands],
    failure: &Finding,
    plan: &Plan,
) -> &'a [Commands] {
    match failure.step.zip(failure.decided_at) {
        _ if depends_on_all_play(failure, plan) => commands,
        Some((trigger, _)) => commands.get(trigger as usize..).unwrap_or_default(),
        None => &[],
    }
}

/// Shortens `commands`, which lead from a reset to `failure`, keeping that very failure.
pub fn shrink(
    case: Case<'_>,
    commands: &[Commands],
    failure: &Finding,
    options: Options,
) -> Result<Shrunk, Unshrunk> {
    let mut bench = Bench::new(case, options.time_limit).map_err(Unshrunk::NoGame)?;
    (bench.wanted, bench.last_commands) =
        (Some(failure), essential_ending(commands, failure, case.plan));
    // Each hang costs a whole time limit.
    let plays =
        |usual: u32| if failure.reason == Reason::Hang { usual.div_ceil(10) } else { usual };
    let mut logs: Vec<Log> = (0..plays(FIRST_PLAYS)).map(|_| bench.send(commands)).collect();
    let is_alike = |log: &Log| bench.is_wanted(log) && log.states().eq(logs[0].states());
    let is_steady = logs.iter().all(is_alike);
    if !is_steady {
        logs.extend((plays(FIRST_PLAYS)..plays(RATE_PLAYS)).map(|_| bench.send(commands)));
    }
    let all = logs.len() as u32;
    logs.retain(|log| bench.is_wanted(log));
    bench.expect_rate(Rate { hits: logs.len() as u32, plays: all });
    if let Some((first, rest)) = logs.split_first()
        && rest.iter().all(|log| log.fingerprint == first.fingerprint)
    {
        bench.fingerprint = Some(first.fingerprint.clone());
    }
    let first = logs.into_iter().next().ok_or(Unshrunk::NotReproduced(all))?;

    let is_whole = bench.last_commands.len() == commands.len();
    let best = if is_whole { first } else { commands::shorten(&mut bench, first) };
    let ran_out_of_time = bench.is_out_of_time();
    bench.allow(options.time_limit / 2);
    let lines = match options.in_goals {
        true => goals::shortest(&mut bench, &best),
        false => goals::literally(&bench, &best),
    };
    let hit = |_: &u32| {
        let log = bench.follow(&lines, best.commands.len());
        bench.is_wanted(&log)
    };
    let rate =
        Rate { hits: (0..plays(RATE_PLAYS)).filter(hit).count() as u32, plays: plays(RATE_PLAYS) };
    let is_deterministic = is_steady && rate.hits == rate.plays;
    Ok(Shrunk {
        commands: best.commands,
        lines,
        rate,
        is_deterministic,
        plays: bench.plays,
        ran_out_of_time,
    })
}
