//! Playing a recording's steps through an episode, on the real game or on none.

use std::collections::BTreeSet;

use playproof_core::episode::{self, Observer, Outcome, Part, Plan, Step};
use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_core::goal::wait;
use playproof_input::Diagnostic;
use playproof_lang::{Compiler, Script};
use playproof_protocol::{Command, Description, Fault, Frame, Game, GameError, supervision};
use playproof_recording::{Recording, Steps};

use super::compare::{Comparison, Difference};
use crate::Result;

/// What may differ from the recording.
#[derive(Clone, Debug, Default)]
pub struct Tolerance {
    /// These fields, at any step.
    pub fields: BTreeSet<String>,
    /// Anything but where the agents are, and whether their commands are taken.
    pub all_but_the_route: bool,
    /// Anything, from this step on.
    pub from_step: Option<u64>,
}

/// A plan that checks the properties of `script` on `game`. It has no goals yet.
pub fn checks(script: &Script, game: &Description) -> Result<Plan> {
    let mut compiler = Compiler::for_game(script, game);
    let properties = compiler.properties()?;
    let (trackers, wants_truth) = (compiler.trackers(), compiler.wants_truth());
    Ok(Plan { properties, trackers, wants_truth, ..Plan::new(Vec::new()) })
}

/// Like [`checks`], with the default check of exploring that `failure` is about, if it is about one.
pub fn checks_for(failure: &Finding, script: &Script, game: &Description) -> Result<Plan> {
    Ok(Plan { inspector: playproof_explore::inspector_for(failure), ..checks(script, game)? })
}

/// `checks`, with the recording's agents standing by for `steps` steps.
fn standing_by(recording: &Recording, checks: &Plan, steps: u64) -> Plan {
    let part = |agent: &usize| Part { agent: *agent, role: None, goal: wait(steps) };
    Plan {
        parts: recording.header.agents.iter().map(part).collect(),
        budget: u64::MAX,
        wants_truth: checks.wants_truth || recording.header.has_truth,
        ..checks.clone()
    }
}

/// What ends an episode whose recording can't be followed. It is never shown.
fn stop() -> GameError {
    GameError::new(Fault::Protocol, "the recording can't be followed")
}

/// Judges `checks` on the recorded frames, whose last is `last_step`. No game is started.
pub fn offline(
    recording: &Recording,
    last_step: u64,
    checks: &Plan,
    with_errors: bool,
) -> Result<Outcome> {
    observed(recording, last_step, checks, with_errors, &mut |_: &Step<'_>| {})
}

/// Like [`offline`], with something that follows the steps.
pub fn observed(
    recording: &Recording,
    last_step: u64,
    checks: &Plan,
    with_errors: bool,
    observer: &mut dyn Observer,
) -> Result<Outcome> {
    let description = &recording.header.setup.description;
    let (steps, refused_at) = (recording.steps()?, step_of_refusal(recording));
    let mut game = Recorded { description, steps, with_errors, refused_at, error: None };
    let plan = standing_by(recording, checks, last_step);
    let outcome = episode::play(&mut game, &plan, recording.header.seed, observer);
    game.error.map_or(Ok(outcome), Err)
}

struct Recorded<'a> {
    description: &'a Description,
    steps: Steps<'a>,
    with_errors: bool,
    refused_at: Option<u64>,
    error: Option<Diagnostic>,
}

impl Game for Recorded<'_> {
    fn describe(&self) -> &Description {
        self.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> std::result::Result<(), GameError> {
        self.step(&[], frame)
    }

    fn step(
        &mut self,
        _: &[Option<Command>],
        frame: &mut Frame,
    ) -> std::result::Result<(), GameError> {
        let step = self.steps.advance().map_err(|error| self.error = Some(error));
        frame.clone_from(&step.ok().flatten().ok_or_else(stop)?.frame);
        frame.errors.retain(|_| self.with_errors);
        frame.refused.retain(|_| self.with_errors && self.refused_at == Some(frame.step));
        Ok(())
    }
}

/// Sends the recorded commands to `game` under `checks`, unless it differs by more than `tolerance`.
pub fn live(
    recording: &Recording,
    game: &mut dyn Game,
    checks: &Plan,
    tolerance: Tolerance,
) -> Result<std::result::Result<Outcome, Difference>> {
    let header = &recording.header;
    let mut comparison =
        Comparison::new(&header.setup.description, game.describe(), header.agents[0]);
    (comparison.ignored, comparison.only_positions) =
        (tolerance.fields, tolerance.all_but_the_route);
    if let Err(why) = game.describe().validate() {
        return Ok(Ok(Outcome::unplayed(Finding::new(Reason::Protocol, why))));
    }
    if let Some(difference) = comparison.agents() {
        return Ok(Err(difference));
    }
    let unanswered = recording.ending.as_ref().and_then(|ending| ending.unanswered.as_deref());
    let steps = recording.last_step()?.unwrap_or(0) + u64::from(unanswered.is_some());
    let mut plan = standing_by(recording, checks, steps);
    plan.wants_truth &= game.describe().reveals_truth;
    if recording.finding().is_some_and(|it| it.message.contains(supervision::AFTER_PLAY)) {
        supervision::linger(game, supervision::LONGEST_LINGER);
    }
    let mut game = Followed {
        game,
        steps: recording.steps()?,
        unanswered,
        comparison,
        free_from: tolerance.from_step.unwrap_or(u64::MAX),
        was_ended: recording.finding().is_none_or(|it| {
            matches!(it.reason, Reason::Crash | Reason::Hang)
                || it.reason.verdict() != Verdict::Fail
        }),
        refused_at: step_of_refusal(recording),
        stopped: Ok(None),
    };
    let outcome = episode::play(&mut game, &plan, header.seed, &mut |_: &Step<'_>| {});
    Ok(game.stopped?.map_or(Ok(outcome), Err))
}

/// The real game, which gets the recorded commands in place of the episode's.
struct Followed<'a> {
    game: &'a mut dyn Game,
    steps: Steps<'a>,
    unanswered: Option<&'a [Option<Command>]>,
    comparison: Comparison,
    free_from: u64,
    /// An episode that had failed already was not judged on how the game ended.
    was_ended: bool,
    refused_at: Option<u64>,
    stopped: Result<Option<Difference>>,
}

impl Followed<'_> {
    /// Resets the game if there is a seed, and steps it if there is none.
    fn follow(
        &mut self,
        seed: Option<u64>,
        frame: &mut Frame,
    ) -> std::result::Result<(), GameError> {
        let recorded = self.steps.advance().map_err(|error| {
            self.stopped = Err(error);
            stop()
        })?;
        let commands = recorded.map(|step| &step.commands[..]).or(self.unanswered).unwrap_or(&[]);
        let refused = commands.iter().flatten().find_map(|command| {
            let why = self.game.describe().check_command(command).err()?;
            let (field, now) = (format!("do {command}"), format!("refused ({why})"));
            Some(Difference { step: frame.step, field, recorded: "sent".into(), now })
        });
        match seed {
            _ if refused.is_some() => {}
            Some(seed) => self.game.reset(seed, frame)?,
            None => self.game.step(commands, frame)?,
        }
        let recorded = recorded.filter(|_| frame.step < self.free_from);
        let newly_refused = || {
            let was = &recorded?.frame;
            let is_new = was.refused.is_empty() && was.errors.is_empty();
            let now = format!("refused ({})", frame.refused.first().filter(|_| is_new)?.why);
            Some(Difference {
                step: frame.step,
                field: "a command".into(),
                recorded: "taken".into(),
                now,
            })
        };
        let refused = refused.or_else(newly_refused);
        match refused.or_else(|| self.comparison.step(&recorded?.frame, frame)) {
            None => {
                frame.refused.retain(|_| self.refused_at == Some(frame.step));
                Ok(())
            }
            difference => {
                self.stopped = Ok(difference);
                Err(stop())
            }
        }
    }
}

impl Game for Followed<'_> {
    fn describe(&self) -> &Description {
        self.game.describe()
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> std::result::Result<(), GameError> {
        self.follow(Some(seed), frame)
    }

    fn step(
        &mut self,
        _: &[Option<Command>],
        frame: &mut Frame,
    ) -> std::result::Result<(), GameError> {
        self.follow(None, frame)
    }

    fn end(&mut self) -> std::result::Result<(), GameError> {
        if self.was_ended { supervision::finish(self.game) } else { Ok(()) }
    }
}

/// Only a refusal that failed the test stops a playback. Earlier ones were a search's guesses.
pub(super) fn step_of_refusal(recording: &Recording) -> Option<u64> {
    recording.finding().filter(|it| it.check.as_deref() == Some(episode::ENGINE_CHECK))?.step
}
