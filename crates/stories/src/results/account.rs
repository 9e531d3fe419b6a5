//! Why a scenario didn't pass, in words.

use playproof_core::finding::{Finding, Reading, Reason};
use playproof_input::suggestion;
use playproof_lang::Wanted;
use playproof_monitor::Duty;
use playproof_protocol::Text;

use crate::judge::{Failure, Instance, Judged, Outcome};
use crate::spec::test::typed;
use crate::spec::{Criterion, Suite, When};

const MOST_NAMED: usize = 5;

/// The finding, and the log's number for the step that it is about.
pub(super) fn finding(
    suite: &Suite,
    criterion: &Criterion,
    outcome: &Outcome,
    judged: &Judged,
    log: &str,
) -> (Option<Box<Finding>>, Option<i64>) {
    let Some(reason) = outcome.reason() else { return (None, None) };
    let (mut message, place, about) = match (outcome.failures.first(), outcome.blocked.first()) {
        (Some(failure), _) => {
            let about = (&failure.instance, criterion.thens[failure.then].1);
            (
                failed(criterion, outcome, failure, judged, log),
                criterion.then_place(failure.then),
                Some(about),
            )
        }
        (None, Some(blocked)) => {
            let note = blocked_note(criterion, outcome).unwrap_or_default();
            let about = (&blocked.first, criterion.givens[blocked.given]);
            (
                format!("the `When` fired, but never with every `Given` met: {note}"),
                blocked.given,
                Some(about),
            )
        }
        (None, None) => (untriggered(criterion, judged), criterion.givens.len(), None),
    };
    if let Some(example) = criterion.example_text() {
        message = format!("with {example}, {message}");
    }
    let mut finding = Finding::new(reason, message);
    finding.check = Some(criterion.step_text(place).into());
    finding.site = Some(criterion.step_site(place));
    let Some((instance, atom)) = about else { return (Some(finding), None) };
    let values = suite.atoms[atom].slots.iter().zip(&instance.values);
    let reading = |(slot, text): (&usize, &Text)| Reading {
        name: suite.slots[*slot].name.clone(),
        site: None,
        value: typed(text, Wanted::Any),
    };
    finding.readings = values.map(reading).collect();
    (finding.agent, finding.line) = (Some(instance.agent.clone()), Some(instance.line));
    let Some(failure) = outcome.failures.first() else { return (Some(finding), None) };
    finding.step = instance.step.try_into().ok();
    if reason == Reason::Violated && failure.decided_step != instance.step {
        finding.decided_at = failure.decided_step.try_into().ok();
    }
    (Some(finding), Some(instance.step))
}

fn failed(
    criterion: &Criterion,
    outcome: &Outcome,
    failure: &Failure,
    judged: &Judged,
    log: &str,
) -> String {
    let Failure { instance, decided_step, decided_line, .. } = failure;
    let there = format!("at step {decided_step} ({log}:{decided_line})");
    let what = match (criterion.thens[failure.then].0, failure.reason) {
        _ if failure.between.is_some() => failure.between.iter().map(|it| &*it.1).collect(),
        (_, Reason::Unfinished) => "the log ended before the `Then` held".to_owned(),
        (Duty::Never, _) => format!("what must never hold did {there}"),
        (Duty::Always, _) => format!("what must always hold didn't {there}"),
        (Duty::Within(steps), _) => {
            format!("the `Then` didn't hold within {}", counted(steps, "step"))
        }
        _ => "the `Then` didn't hold in that step".to_owned(),
    };
    let Instance { step, line, .. } = instance;
    let mut message =
        format!("{} was triggered at step {step} ({log}:{line}), and {what}", who(instance));
    if outcome.failures.len() > 1 {
        let (all, agents) = (outcome.failures.len(), judged.agents);
        let violated = outcome.failures.iter().filter(|it| it.reason == Reason::Violated).count();
        let named = named(outcome.failures.iter().map(|it| it.instance.agent.to_string()));
        let unfinished = all - violated;
        let kinds = format!("{violated} violated, {unfinished} unfinished");
        message = format!("{all} of {agents} agents fail ({kinds}): {named}\n{message}");
    }
    message
}

/// A line about the instances that a `Given` blocked, if there are any.
pub fn blocked_note(criterion: &Criterion, outcome: &Outcome) -> Option<String> {
    outcome.blocked.first()?;
    let blockers = outcome.blocked_by.iter().enumerate().filter(|(_, count)| **count > 0);
    let blockers: Vec<_> = blockers
        .map(|(given, count)| {
            format!("`{}` blocked {}", criterion.step_text(given), counted(*count, "instance"))
        })
        .collect();
    let agents = outcome
        .blocked
        .iter()
        .map(|it| format!("agent {} at step {}", it.first.agent, it.first.step));
    Some(format!("{} ({})", blockers.join(", "), named(agents)))
}

fn untriggered(criterion: &Criterion, judged: &Judged) -> String {
    if let Some(id) = &criterion.only {
        return format!("the `When` never fired for an agent `{id}`");
    }
    match &criterion.when {
        When::Sees(percept) => {
            let hint = suggestion(percept, judged.census.percepts.names());
            format!("no agent saw the percept `{percept}`: {hint}")
        }
        When::Believes(_) => "the `When` turned true for no agent".to_owned(),
    }
}

fn who(Instance { agent, kind, .. }: &Instance) -> String {
    if kind.is_empty() { format!("agent {agent}") } else { format!("agent {agent} ({kind})") }
}

fn named(all: impl ExactSizeIterator<Item = String>) -> String {
    let more = all.len().saturating_sub(MOST_NAMED);
    let first = all.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{first} and {more} more") } else { first }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
