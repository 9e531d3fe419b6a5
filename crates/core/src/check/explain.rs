//! Turning a monitor's judgement into words and values.

use playproof_monitor::{Judgement, Verdict};
use playproof_protocol::{Text, Value};

use super::{CAUSE, Moment, Property};
use crate::expr::Context;
use crate::finding::{Attempt, Finding, Reading, Reason};

/// What is kept of a step that may have to be reported.
#[derive(Clone, Debug)]
pub(super) struct Evidence {
    line: Option<u64>,
    values: Box<[Value]>,
}

impl Evidence {
    pub fn of(property: &Property, moment: Moment, context: &Context<'_>) -> Self {
        let values = property.probes.iter().map(|probe| probe.expr.value(context)).collect();
        Self { line: moment.line, values }
    }

    fn readings(&self, property: &Property) -> impl Iterator<Item = Reading> {
        property.probes.iter().zip(&self.values).map(|(probe, value)| Reading {
            name: probe.name.clone(),
            site: probe.site.clone(),
            value: value.clone(),
        })
    }
}

/// The part of a trace that one monitor saw.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    pub entity: Option<Text>,
    pub first_step: u64,
    pub last_line: Option<u64>,
}

pub(super) fn explain(
    property: &Property,
    judgement: Judgement<Evidence>,
    Stretch { entity, first_step, last_line }: Stretch,
) -> Attempt {
    let step = judgement.at.as_ref().map(|at| first_step + at.step);
    let decided = judgement.decided.as_ref().map(|decided| first_step + decided.step);
    let decided_at = decided.filter(|decided| Some(*decided) > step);
    let at = step.map_or(String::new(), |step| format!(" at step {step}"));
    let (reason, account) = match (judgement.verdict, decided_at) {
        (Verdict::Pass, _) => return Ok(()),
        (Verdict::NoTrigger, _) => return Err(untriggered(property, "its trigger never held")),
        (Verdict::EmptyTrace, _) => (Reason::EmptyTrace, "had no step to check".to_owned()),
        (Verdict::MissingValue, _) => {
            (Reason::MissingValue, format!("needs a value that is missing{at}"))
        }
        (Verdict::Violated, None) => (Reason::Violated, format!("broke{at}")),
        (Verdict::Violated, Some(later)) => {
            (Reason::Violated, format!("was triggered{at} and broke at step {later}"))
        }
        (Verdict::Unfinished, None) => {
            (Reason::Unfinished, format!("was still unmet at the end{at}"))
        }
        (Verdict::Unfinished, Some(last)) => (
            Reason::Unfinished,
            format!("was triggered{at} and still unmet at the end, at step {last}"),
        ),
    };
    let subject = entity.map_or(String::new(), |id| format!(", for {},", Value::Text(id)));
    let mut finding = about(property, reason, &format!("{subject} {account}"));
    (finding.step, finding.decided_at) = (step, decided_at);
    // Only the last step goes without evidence, as nothing showed that it would be the last.
    let Some(evidence) = judgement.at.and_then(|at| at.evidence) else {
        finding.line = last_line;
        return Err(finding);
    };
    finding.line = evidence.line;
    finding.readings = evidence.readings(property).collect();
    if let Some(cause) = finding.readings.pop_if(|it| it.name == CAUSE && it.site.is_none()) {
        finding.message += &format!(": {}", cause.value.as_str().unwrap_or_default());
    }
    if let (Some(later), Some(then)) = (decided_at, judgement.decided.and_then(|it| it.evidence)) {
        let pairs = then.readings(property).zip(&evidence.values);
        finding.readings.extend(pairs.filter(|(then, at)| then.value != **at).map(|(then, _)| {
            Reading { name: format!("{} at step {later}", then.name).into(), site: None, ..then }
        }));
    }
    Err(finding)
}

pub(super) fn untriggered(property: &Property, why: &str) -> Box<Finding> {
    about(property, Reason::NoTrigger, &format!(" checked nothing: {why}"))
}

pub(super) fn about(property: &Property, reason: Reason, account: &str) -> Box<Finding> {
    let mut finding = Finding::new(reason, format!("property \"{}\"{account}", property.name));
    (finding.check, finding.site) = (Some(property.name.clone()), Some(property.site.clone()));
    finding
}
