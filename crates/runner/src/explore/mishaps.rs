//! Results for the default checks of XR, each with the shortest play that breaks it.

use playproof_explore::{Mishap, Stage, witness_plan};

use super::{Expedition, NAME};
use crate::Result;
use crate::output::Stems;
use crate::results::TestResult;

const MOST_SHOWN: usize = 16;

impl Expedition<'_> {
    pub(super) fn mishaps(&self, stage: &Stage<'_>, all: Vec<Mishap>) -> Result<Vec<TestResult>> {
        let (mut stems, mut results) = (Stems::default(), Vec::new());
        'next: for Mishap { finding, ways } in all {
            let name = finding.check.clone().unwrap_or_else(|| NAME.clone());
            if !self.options.checks(&name) {
                continue;
            }
            let stem = stems.unique(&format!("explore {name}"));
            for (goal, statements) in ways {
                let mut plan = witness_plan(stage.plan, &finding);
                plan.parts[0].goal = goal;
                let mut result = self.record((&name, &stem), &plan, stage.seed)?;
                if result.finding.as_ref().is_some_and(|again| again.check == finding.check) {
                    if statements.len() <= MOST_SHOWN {
                        result.notes.push(format!("the way there: {}", statements.join("; ")));
                    }
                    result.details_mut().witness = Some(statements);
                    results.push(result);
                    continue 'next;
                }
            }
            results.push(self.unrepeated(&name, stage.seed, finding));
        }
        Ok(results)
    }
}
