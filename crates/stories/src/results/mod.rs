//! Outcomes as results: a verdict, an account for a person, and the data that the report shows.

mod account;
mod cases;

use std::path::Path;
use std::sync::Arc;

use playproof_protocol::Text;
use playproof_recording::is_recording;
use playproof_runner::results::{Details, LazyList, TestResult};
use serde_json::{Value as Json, json};

use crate::Result;
use crate::judge::{Blocked, Failure, Instance, Judged, Outcome};
use crate::log::Options;
use crate::spec::{Criterion, Suite};
pub use account::blocked_note;

impl Suite {
    /// One result for each criterion. The steps that they show are read from the log again.
    pub fn results(
        &self,
        judged: &Judged,
        path: &Path,
        options: &Options,
        most_blocked: usize,
    ) -> Result<Vec<TestResult>> {
        let subject = path.to_string_lossy();
        let recording = is_recording(path).then(|| path.to_owned());
        let cases = cases::of(judged, path, options)?;
        let each = self.criteria.iter().zip(&judged.outcomes).zip(cases);
        let results = each.map(|((criterion, outcome), cases)| {
            let (finding, log_step) = account::finding(self, criterion, outcome, judged, &subject);
            let (name, site) =
                (criterion.scenario.name.as_str().into(), Some(criterion.site.clone()));
            let details =
                Details { cases: Some(cases), ..self.details(criterion, outcome, most_blocked) };
            let result = TestResult::new(name, site, &*subject, finding);
            TestResult {
                steps: Some(judged.steps),
                log_step,
                recording: recording.clone(),
                details: Some(Box::new(details)),
                ..result
            }
        });
        Ok(results.collect())
    }

    fn details(&self, criterion: &Criterion, outcome: &Outcome, most_blocked: usize) -> Details {
        let Criterion { story, scenario, .. } = criterion;
        let (failures, describe) = (Arc::clone(&outcome.failures), self.describer(criterion));
        let blocked = |Blocked { first, given, instances }: &Blocked| {
            let mut object = instance_json(first, &self.names_read(criterion.givens[*given]));
            object["given"] = criterion.step_text(*given).into();
            object["instances"] = (*instances).into();
            object
        };
        let blockers = (outcome.blocked_by.iter().enumerate().filter(|(_, count)| **count > 0))
            .map(|(given, count)| json!({"given": criterion.step_text(given), "instances": count}));
        let example =
            scenario.example.iter().map(|(column, value)| (column.clone(), value.as_str()));
        let written = json!({
            "line": scenario.line,
            "description": scenario.description,
            "rule": scenario.rule,
            "tags": scenario.tags,
            "example": example.collect::<Json>(),
            "steps": (0..scenario.steps.len()).map(|at| criterion.step_text(at)).collect::<Json>(),
        });
        Details {
            triggered: Some(outcome.triggered),
            triggerable_steps: Some(outcome.triggerable_steps),
            event_steps: Some(outcome.event_steps),
            triggered_steps: Some(outcome.triggered_steps),
            feature: Some(json!({"name": story.name, "description": story.description})),
            scenario: Some(written),
            failing_agents: Some(outcome.failures.len()),
            failures: Some(LazyList::new(failures.len(), move |place| describe(&failures[place]))),
            blocked_agents: Some(outcome.blocked.len()),
            blocked_by: Some(blockers.collect()),
            blocked: Some(outcome.blocked.iter().take(most_blocked).map(blocked).collect()),
            ..Details::default()
        }
    }

    /// Gives the JSON form of a criterion's failures, and outlives the suite.
    fn describer(&self, criterion: &Criterion) -> impl Fn(&Failure) -> Json + use<> {
        let thens: Vec<_> = (criterion.thens.iter().enumerate())
            .map(|(then, it)| {
                (criterion.step_text(criterion.then_place(then)), self.names_read(it.1))
            })
            .collect();
        move |Failure { instance, then, reason, decided_step, decided_line, between }: &Failure| {
            let (text, names) = &thens[*then];
            let mut object = instance_json(instance, names);
            object["reason"] = reason.as_str().into();
            object["then"] = text.as_str().into();
            object["decided_step"] = (*decided_step).into();
            object["decided_line"] = (*decided_line).into();
            if let Some((other, why)) = between.as_deref() {
                object["other_agent"] = other.as_deref().into();
                object["why"] = why.as_str().into();
            }
            object
        }
    }

    fn names_read(&self, atom: usize) -> Vec<Text> {
        self.atoms[atom].slots.iter().map(|slot| self.slots[*slot].name.clone()).collect()
    }
}

fn instance_json(Instance { agent, kind, step, line, values }: &Instance, names: &[Text]) -> Json {
    let values = names.iter().map(Text::as_str).zip(values.iter().map(Text::as_str));
    let values = values.collect::<Json>();
    json!({"agent": agent.as_str(), "type": kind.as_str(), "step": step, "line": line, "values": values})
}

impl Judged {
    /// The log's own entry in the results.
    pub fn to_json(&self, path: &Path) -> Json {
        json!({
            "subject": path.to_string_lossy(),
            "bytes": path.metadata().ok().map(|metadata| metadata.len()),
            "records": self.reading.records,
            "skipped_lines": self.reading.skipped,
            "agents": self.agents,
            "steps": self.steps,
            "warnings": self.reading.warnings.iter().map(ToString::to_string).collect::<Json>(),
        })
    }
}
