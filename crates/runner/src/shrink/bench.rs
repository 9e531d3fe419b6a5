//! Trying candidates on the game.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use playproof_core::episode::{self, Part, Plan};
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Goal, seq};
use playproof_protocol::supervision::{AFTER_PLAY, Reuse, SharedFault, output_tail, set_reuse};
use playproof_protocol::{Description, Game, GameError, Point};
use playproof_recording::Commands;

use super::identity::{fingerprint, is_same};
use super::log::add;
use super::{Case, Judge, Line, Log, Rate};
use crate::recordings::sending::send;

/// The most plays that one candidate gets on a game that isn't deterministic.
const MOST_ATTEMPTS: u32 = 24;
/// Goals may take this many steps more than three times the commands they stand for, to explore.
const EXPLORING_STEPS: u64 = 5000;

pub struct Bench<'a> {
    pub case: Case<'a>,
    pub description: Description,
    /// The failure to reproduce.
    pub wanted: Option<&'a Finding>,
    /// The fingerprint that it has on today's game, if that is always the same.
    pub fingerprint: Option<Vec<String>>,
    /// The commands that a play must end with.
    pub last_commands: &'a [Commands],
    pub plays: u64,
    /// What tells, in place of its finding, whether a play shows that failure.
    pub judge: Option<Judge<'a>>,
    /// How many more steps may be played.
    pub steps_left: u64,
    /// A game that is ready for a reset.
    warm: Option<Box<dyn Game>>,
    /// How many of how many plays must fail for a candidate to count.
    proof: Rate,
    rejected: HashSet<u64>,
    deadline: Option<Instant>,
}

impl<'a> Bench<'a> {
    pub fn new(case: Case<'a>, time_limit: Duration) -> Result<Self, GameError> {
        let game = case.launcher.launch()?;
        Ok(Self {
            case,
            description: game.describe().clone(),
            wanted: None,
            fingerprint: None,
            last_commands: &[],
            plays: 0,
            judge: None,
            steps_left: u64::MAX,
            warm: Some(game),
            proof: Rate { hits: 1, plays: 1 },
            rejected: HashSet::new(),
            deadline: Instant::now().checked_add(time_limit),
        })
    }

    /// Gives at least this much more time.
    pub fn allow(&mut self, time: Duration) {
        self.deadline = self.deadline.zip(Instant::now().checked_add(time)).map(|(a, b)| a.max(b));
    }

    pub fn is_out_of_time(&self) -> bool {
        self.steps_left == 0
            || playproof_core::interrupt::is_requested()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// If the failure doesn't always come, one hit may be luck, and shrinking would drift toward
    /// commands that hardly ever fail. So it takes three, in twice the plays that this rate needs.
    pub fn expect_rate(&mut self, Rate { hits, plays }: Rate) {
        if (1..plays).contains(&hits) {
            self.proof = Rate { hits: 3, plays: (6 * plays).div_ceil(hits).min(MOST_ATTEMPTS) };
        }
    }

    pub fn is_wanted(&self, log: &Log) -> bool {
        let found = log.finding.as_deref().zip(self.wanted);
        found.is_some_and(|(found, wanted)| is_same(found, wanted))
            && self.fingerprint.as_ref().is_none_or(|it| *it == log.fingerprint)
            && log.commands.ends_with(self.last_commands)
    }

    pub fn send(&mut self, commands: &[Commands]) -> Log {
        let shared: Arc<[Commands]> = commands.into();
        self.play(|agent| send(Arc::clone(&shared), agent), commands.len() as u64)
    }

    /// Plays statements that stand for `steps` steps.
    pub fn follow(&mut self, lines: &[Line], steps: usize) -> Log {
        let own =
            |agent| seq(lines.iter().filter(|it| it.agent == agent).map(|it| it.statement.goal()));
        self.play(own, 3 * steps as u64 + EXPLORING_STEPS)
    }

    fn play(&mut self, goal_of: impl Fn(usize) -> Goal, steps: u64) -> Log {
        let Case { launcher, plan, seed } = self.case;
        let part = |part: &Part| Part {
            goal: seq([goal_of(part.agent), part.goal.clone()]),
            ..part.clone()
        };
        let plan = Plan {
            parts: plan.parts.iter().map(part).collect(),
            budget: steps + 1,
            ..plan.clone()
        };
        let mut log = Log::default();
        self.plays += 1;
        let mut game = match self.warm.take().map_or_else(|| launcher.launch(), Ok) {
            Ok(game) => game,
            Err(error) => return Log { finding: Some(Finding::of_game(error)), ..log },
        };
        // Only a fault in how the game ends is worth a process for each play.
        if self.wanted.is_none_or(|wanted| !wanted.message.contains(AFTER_PLAY)) {
            set_reuse(&mut *game, Reuse::AcrossEpisodes, &SharedFault::default());
        }
        log.finding = episode::play(&mut *game, &plan, seed, &mut log).finding;
        if let Some(finding) = &log.finding {
            let has_crashed = finding.reason == Reason::Crash;
            let output = if has_crashed { output_tail(&mut *game) } else { String::new() };
            log.fingerprint = fingerprint(finding, &output);
        }
        use Reason::{Crash, Hang, NoStart, Protocol};
        let reason = log.finding.as_ref().map(|finding| finding.reason);
        let is_broken = matches!(reason, Some(Crash | Hang | NoStart | Protocol));
        self.steps_left = self.steps_left.saturating_sub(log.commands.len() as u64);
        if let Some(judge) = self.judge {
            log.finding = self.wanted.filter(|_| judge(&log, &mut *game)).cloned().map(Box::new);
        }
        self.warm = (self.description.reusable && !is_broken).then_some(game);
        log
    }

    /// The play of these commands, if they lead to the failure. It ends where the failure comes.
    pub fn try_commands(&mut self, commands: &[Commands]) -> Option<Log> {
        let mut hasher = DefaultHasher::new();
        for command in commands.iter().flatten() {
            command.as_ref().map(|command| &command.action).hash(&mut hasher);
            command.iter().for_each(|command| add(&mut hasher, Point::default(), &command.args));
        }
        let key = hasher.finish();
        if self.rejected.contains(&key) {
            return None;
        }
        let log = self.prove(|bench| bench.send(commands));
        self.rejected.extend(log.is_none().then_some(key));
        log
    }

    /// The play of these statements, if they lead to the failure.
    pub fn try_lines(&mut self, lines: &[Line], steps: usize) -> Option<Log> {
        self.prove(|bench| bench.follow(lines, steps))
    }

    fn prove(&mut self, play: impl Fn(&mut Self) -> Log) -> Option<Log> {
        let Rate { mut hits, mut plays } = self.proof;
        while hits <= plays && !self.is_out_of_time() {
            let log = play(self);
            (hits, plays) = (hits - u32::from(self.is_wanted(&log)), plays - 1);
            if hits == 0 {
                return Some(log);
            }
        }
        None
    }
}
