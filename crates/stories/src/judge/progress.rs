//! One agent's way through one scenario.

use std::sync::Arc;

use playproof_core::finding::Reason;
use playproof_monitor::Verdict;
use playproof_protocol::Text;

use super::{Blocked, Failure, Instance, Judge};

/// Counts an agent's steps by their ordinals, so that none counts twice.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// For each kind of step, the first ordinal that hasn't been counted or passed over.
    triggerable_from: u64,
    event_from: u64,
    triggered_from: u64,
    /// Its entry among the outcome's blocked agents, counted from 1.
    blocked: u32,
    /// Whether every `Given` held at the latest record.
    is_ready: bool,
}

/// How many of the steps from `from` up to and including `ordinal` there are. Moves `from` past them.
fn count_through(from: &mut u64, ordinal: u64) -> u64 {
    (ordinal + 1).saturating_sub(std::mem::replace(from, ordinal + 1))
}

impl Judge<'_> {
    /// Takes a record that changed one of the criterion's conditions or fired its `When`.
    pub(super) fn step_criterion(
        &mut self,
        agent: usize,
        place: usize,
        fired: bool,
        ordinal_before: u64,
    ) {
        let (criterion, outcome) = (&self.suite.criteria[place], &mut self.outcomes[place]);
        if criterion.only.as_ref().is_some_and(|id| *id != self.agents.headers[agent].id) {
            return self.note_between(agent, place, false);
        }
        let (header, progress) =
            (&self.agents.headers[agent], &mut self.agents.progress[agent][place]);
        let (step, line, ordinal) = (header.step, header.line, header.ordinal);
        let unmet = criterion.givens.iter().position(|atom| !self.agents.truths[agent][*atom]);
        match (std::mem::replace(&mut progress.is_ready, unmet.is_none()), unmet) {
            (false, None) => progress.triggerable_from = progress.triggerable_from.max(ordinal),
            (true, Some(_)) => {
                outcome.triggerable_steps +=
                    count_through(&mut progress.triggerable_from, ordinal_before);
            }
            _ => {}
        }
        if fired {
            outcome.event_steps += count_through(&mut progress.event_from, ordinal).min(1);
            if let Some(given) = unmet {
                self.block(agent, place, given);
            } else {
                outcome.triggered += 1;
                outcome.triggered_steps +=
                    count_through(&mut progress.triggered_from, ordinal).min(1);
            }
        }
        let trigger = (fired && unmet.is_none()).then_some(line);
        if !criterion.others.is_empty() {
            self.note_between(agent, place, trigger.is_some());
        }
        for (then, &(duty, atom)) in criterion.thens.iter().enumerate() {
            if criterion.others.contains_key(&then) {
                continue;
            }
            let obligation = &mut self.agents.obligations[agent][criterion.first_duty + then];
            let is_violated =
                obligation.record(duty, step, trigger, self.agents.truths[agent][atom]);
            let quiet_until = &mut self.agents.headers[agent].quiet_until;
            *quiet_until = obligation.quiet_until(duty).min(*quiet_until);
            if is_violated {
                self.fail(agent, place, then, Reason::Violated);
            }
        }
    }

    /// Ends the agent's step, before the step `next` or for good.
    pub(super) fn end_duties(&mut self, agent: usize, next: Option<i64>) {
        let mut quiet_until = i64::MAX;
        for (place, criterion) in self.suite.criteria.iter().enumerate() {
            for (then, &(duty, atom)) in criterion.thens.iter().enumerate() {
                let obligation = &mut self.agents.obligations[agent][criterion.first_duty + then];
                let holds = self.agents.truths[agent][atom];
                let verdict = match next {
                    Some(next) => {
                        obligation.end_step(duty, next, holds).then_some(Verdict::Violated)
                    }
                    None => obligation.finish(duty, self.last_step, holds),
                };
                quiet_until = quiet_until.min(obligation.quiet_until(duty));
                match verdict {
                    Some(Verdict::Violated) => self.fail(agent, place, then, Reason::Violated),
                    Some(_) => self.fail(agent, place, then, Reason::Unfinished),
                    None => {}
                }
            }
        }
        self.agents.headers[agent].quiet_until = quiet_until;
    }

    pub(super) fn end_agent(&mut self, agent: usize) {
        self.end_duties(agent, None);
        let ordinal = self.agents.headers[agent].ordinal;
        for (progress, outcome) in self.agents.progress[agent].iter_mut().zip(&mut self.outcomes) {
            if progress.is_ready {
                outcome.triggerable_steps += count_through(&mut progress.triggerable_from, ordinal);
            }
        }
    }

    fn block(&mut self, agent: usize, place: usize, given: usize) {
        if self.agents.progress[agent][place].blocked == 0 {
            let header = &self.agents.headers[agent];
            let atom = self.suite.criteria[place].givens[given];
            let first = self.instance(agent, (header.step, header.line), atom);
            let blocked = &mut self.outcomes[place].blocked;
            blocked.push(Blocked { first, given, instances: 0 });
            // The limit on memory keeps the agents far fewer.
            self.agents.progress[agent][place].blocked = blocked.len() as u32;
        }
        let outcome = &mut self.outcomes[place];
        outcome.blocked[self.agents.progress[agent][place].blocked as usize - 1].instances += 1;
        outcome.blocked_by[given] += 1;
    }

    #[cold]
    fn fail(&mut self, agent: usize, place: usize, then: usize, reason: Reason) {
        let (criterion, header) = (&self.suite.criteria[place], &self.agents.headers[agent]);
        let trigger = self.agents.obligations[agent][criterion.first_duty + then].trigger();
        let instance = self.instance(agent, trigger, criterion.thens[then].1);
        let (decided_step, decided_line) = (header.step, header.line);
        let failure = Failure { instance, then, reason, decided_step, decided_line, between: None };
        Arc::make_mut(&mut self.outcomes[place].failures).push(failure);
    }

    fn instance(&self, agent: usize, (step, line): (i64, u64), atom: usize) -> Instance {
        let header = &self.agents.headers[agent];
        let slots = self.suite.atoms[atom].slots.iter();
        let values: Box<[Text]> =
            slots.map(|slot| self.agents.values[agent][*slot].clone()).collect();
        Instance { agent: header.id.clone(), kind: header.kind.clone(), step, line, values }
    }
}
