//! Turning what exploring found into results, each with a short recording.

use playproof_core::episode::Plan;
use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_core::interrupt;
use playproof_explore::{Failure, Move, Stage, check_name, is_same_fault, script, witness_plan};
use playproof_protocol::{Description, Game, Text};
use playproof_recording::Commands;

use super::{Expedition, NAME};
use crate::Result;
use crate::output::Stems;
use crate::recordings::spelling;
use crate::results::TestResult;
use crate::run::episode::Keep;
use crate::shrink::{Case, Judge, Log, shorten};

/// A witness of up to this many runs of one move is spelt out in the terminal.
const MOST_SHOWN: usize = 16;
/// How many steps one witness may be shrunk for. Where these end it, the clock plays no part.
const SHRINKING_STEPS: u64 = 1_000_000;

impl Expedition<'_> {
    pub(super) fn witnesses(
        &self,
        stage: &Stage<'_>,
        failures: Vec<Failure>,
    ) -> Result<Vec<TestResult>> {
        let (mut stems, mut results) = (Stems::default(), Vec::new());
        for Failure { finding, moves, count } in failures {
            let name = check_name(&finding).unwrap_or_else(|| NAME.clone());
            let stem = stems.unique(&format!("explore {name}"));
            let plan = witness_plan(stage.plan, &finding);
            let (mut result, moves) = self.witness(stage, (&name, &stem), &plan, finding, moves)?;
            if let Some(finding) = &result.finding {
                result.site = finding.site.clone().or(result.site.take());
            }
            if count > 1 {
                result.notes.push(format!("it happened {count} times"));
            }
            result.details_mut().occurrences = Some(count);
            spell_out(&mut result, &moves, stage.description);
            results.push(result);
        }
        Ok(results)
    }

    /// Records the shortest moves found that lead to `finding`.
    fn witness(
        &self,
        stage: &Stage<'_>,
        label: (&Text, &str),
        plan: &Plan,
        finding: Box<Finding>,
        moves: Vec<Move>,
    ) -> Result<(TestResult, Vec<Move>)> {
        // A shorter play is owed things that it would have got, so only what is final is shrunk.
        let is_final =
            finding.reason.verdict() == Verdict::Fail && finding.reason != Reason::Unfinished;
        let is_alike = |log: &Log, _: &mut dyn Game| {
            log.finding.as_ref().is_some_and(|again| is_same_fault(again, &finding))
        };
        let shrunk = is_final.then(|| self.shorten(stage, plan, &finding, &moves, &is_alike));
        for moves in shrunk.into_iter().flatten().chain([moves.clone()]) {
            let mut plan = plan.clone();
            plan.parts[0].goal = script(&moves);
            let result = self.record(label, &plan, stage.seed)?;
            if result.finding.as_ref().is_some_and(|again| is_same_fault(again, &finding)) {
                return Ok((result, moves));
            }
        }
        Ok((self.unrepeated(label.0, stage.seed, finding), moves))
    }

    /// The result for a finding that its moves didn't lead to again.
    pub(super) fn unrepeated(&self, name: &Text, seed: u64, finding: Box<Finding>) -> TestResult {
        let mut result = self.unrecorded(name, seed, finding);
        if result.verdict() != Verdict::Error {
            result.notes.push(
                "the same moves didn't lead to this again, so there is no recording; `playproof \
                 doctor` tells whether the game repeats itself"
                    .into(),
            );
        }
        result
    }

    pub(super) fn shorten(
        &self,
        stage: &Stage<'_>,
        plan: &Plan,
        finding: &Finding,
        moves: &[Move],
        judge: Judge<'_>,
    ) -> Option<Vec<Move>> {
        let time = Some(self.options.shrink_time)
            .filter(|time| !time.is_zero() && !interrupt::is_requested())?;
        let for_all_agents = |next: &Move| {
            let mut commands = vec![None; stage.description.agents.len()];
            commands[stage.agent()].clone_from(next);
            commands
        };
        let commands: Vec<Commands> = moves.iter().map(for_all_agents).collect();
        let case = Case { launcher: &*self.suite.launcher, plan, seed: stage.seed };
        let shorter = shorten(case, &commands, (finding, judge), (SHRINKING_STEPS, time))?;
        Some(moves_of(&shorter, stage.agent()))
    }

    pub(super) fn record(
        &self,
        (name, stem): (&Text, &str),
        plan: &Plan,
        seed: u64,
    ) -> Result<TestResult> {
        let recording = self.archive.as_ref().map(|archive| (archive, stem));
        let keep = Keep { recording, ..Keep::default() };
        Ok(match self.launch() {
            Ok(mut game) => self.episode(name, seed).play(&mut *game, plan, keep)?.result,
            Err(error) => self.unrecorded(name, seed, Finding::of_game(error)),
        })
    }
}

/// The commands of the agent at place `agent`.
pub fn moves_of(commands: &[Commands], agent: usize) -> Vec<Move> {
    commands.iter().map(|step| step[agent].clone()).collect()
}

/// Adds the moves to the result, as the statements of a test.
pub fn spell_out(result: &mut TestResult, moves: &[Move], game: &Description) {
    let moves = spelling::without_releases(moves, game);
    let statement = |run: &[Move]| match (run[0].as_ref().map(spelling::command), run.len()) {
        (None, count) => format!("wait {count}"),
        (Some(command), 1) => format!("do {command}"),
        (Some(command), count) => format!("repeat {count} {{ do {command} }}"),
    };
    let statements: Vec<String> = moves.chunk_by(|a, b| a == b).map(statement).collect();
    if (1..=MOST_SHOWN).contains(&statements.len()) {
        result.notes.push(format!("the way there: {}", statements.join("; ")));
    }
    result.details_mut().witness = Some(statements);
}
