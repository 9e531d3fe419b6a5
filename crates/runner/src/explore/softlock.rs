//! Turning the search for softlocks into a result.

use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Choice, Skill, Turn, by_skill, seq};
use playproof_explore::softlock::{Conclusion, Evidence, Judge, Report};
use playproof_explore::{Move, Stage, script, witness_plan};
use playproof_protocol::{Game, Text};
use serde_json::{Value, json};

use super::Expedition;
use super::witness::{moves_of, spell_out};
use crate::Result;
use crate::results::TestResult;
use crate::shrink::Log;

/// The name of the check.
pub static NO_SOFTLOCK: Text = Text::new_static("no softlock");

/// Ends an episode with what was found out about the state that it has come to.
#[derive(Clone)]
struct Conclude(Box<Finding>);

impl Skill for Conclude {
    fn decide(&mut self, _: &mut Turn<'_>) -> Choice {
        Choice::Failed(self.0.clone())
    }
}

impl Expedition<'_> {
    /// Fewer moves that `judge` accepts too.
    pub(super) fn shorten_lock(
        &self,
        stage: &Stage<'_>,
        moves: &[Move],
        judge: Judge<'_>,
    ) -> Option<Vec<Move>> {
        let finding = Finding::new(Reason::Softlock, "");
        let is_locked = |log: &Log, game: &mut dyn Game| {
            log.finding.is_none() && judge(&moves_of(&log.commands, stage.agent()), game)
        };
        self.shorten(stage, &witness_plan(stage.plan, &finding), &finding, moves, &is_locked)
    }

    /// The check's result, unless it passed.
    pub(super) fn softlock(
        &self,
        stage: &Stage<'_>,
        goal: &str,
        conclusion: &Conclusion,
    ) -> Result<Option<TestResult>> {
        let (mut finding, witness) = match conclusion {
            Conclusion::NoneAtAll(_) | Conclusion::NoneFound { .. } => return Ok(None),
            Conclusion::Undecided(finding) => (finding.clone(), None),
            Conclusion::Softlock(moves, evidence) => {
                let (step, label) = (moves.len(), label(evidence));
                let message = match evidence.is_proof() {
                    true => format!("from step {step} on, `{goal}` can no longer be met\n{label}"),
                    false => format!("from step {step} on, no way to `{goal}` was found\n{label}"),
                };
                (Finding::new(Reason::Softlock, message), Some((moves, evidence)))
            }
        };
        finding.check = Some(NO_SOFTLOCK.clone());
        let Some((moves, evidence)) = witness else {
            return Ok(Some(self.unrecorded(&NO_SOFTLOCK, stage.seed, finding)));
        };
        let mut plan = witness_plan(stage.plan, &finding);
        plan.parts[0].goal = seq([script(moves), by_skill(Conclude(finding.clone()))]);
        let mut result = self.record((&NO_SOFTLOCK, "explore-no-softlock"), &plan, stage.seed)?;
        if result.reason() != Some(Reason::Softlock) {
            result = self.unrepeated(&NO_SOFTLOCK, stage.seed, finding);
        }
        result.details_mut().proven = Some(evidence.is_proof());
        spell_out(&mut result, moves, stage.description);
        Ok(Some(result))
    }
}

fn label(evidence: &Evidence) -> String {
    match evidence {
        Evidence::Enumeration { states, gaps } => {
            let states = match states {
                1 => "that state, and none leads out of it".into(),
                _ => format!("each of the {states} states that can follow"),
            };
            match gaps.is_empty() {
                true => format!("proven: every move was played in {states}"),
                false => format!("no proof, though every move was played in {states}\n{gaps}"),
            }
        }
        Evidence::Solve => "proven: `solve` found that no state that can follow meets it".into(),
        Evidence::Budget { steps, needed } => format!(
            "limited by budget: searches of up to {steps} steps failed from there, and one of \
             {needed} met it from the start"
        ),
    }
}

/// How far the search got, for the JSON form.
pub fn extent(goal: &str, Report { conclusion, steps }: &Report) -> Value {
    let mut extent = json!({"condition": goal, "steps": steps});
    let (cleared, left, set_aside, is_proven) = match *conclusion {
        Conclusion::NoneAtAll(states) => (states, 0, 0, true),
        Conclusion::NoneFound { cleared, left, set_aside } => (cleared, left, set_aside, false),
        _ => return extent,
    };
    (extent["cleared"], extent["left"]) = (cleared.into(), left.into());
    (extent["set_aside"], extent["proven"]) = (set_aside.into(), is_proven.into());
    extent
}
