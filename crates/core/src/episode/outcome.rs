use super::agent::Agent;
use super::plan::Plan;
use crate::check::{Property, gravest, name_unseen};
use crate::driver::Cost;
use crate::expr::Context;
use crate::finding::{Finding, Reason, Verdict};
use crate::goal::{Accounts, Attempt, Notes};

/// How one episode ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// Why it didn't pass, if it didn't.
    pub finding: Option<Box<Finding>>,
    /// The steps taken, on all branches.
    pub steps: u64,
    /// Those, and what going back cost in steps.
    pub effort: u64,
    /// The judgement of each of the plan's properties, for what is decided across episodes:
    /// `sometimes`, and triggers that never fire.
    pub properties: Vec<Attempt>,
    /// What the first agent that searched has learnt.
    pub notes: Notes,
}

impl Outcome {
    /// The outcome of an episode that never began.
    pub fn unplayed(finding: Box<Finding>) -> Self {
        let (properties, notes) = Default::default();
        Self { finding: Some(finding), steps: 0, effort: 0, properties, notes }
    }

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        self.finding.as_ref().map_or(Verdict::Pass, |finding| finding.reason.verdict())
    }

    /// Weighs what stopped play, the properties, and the first inconclusive assertion.
    pub(super) fn weigh(
        plan: &Plan,
        agents: Vec<Agent>,
        stop: Option<Box<Finding>>,
        doubt: Option<Box<Finding>>,
        cost: Cost,
    ) -> Self {
        let mut notes = agents.iter().map(|agent| &agent.lasting.notes);
        let notes = notes.find(|notes| **notes != plan.notes).cloned().unwrap_or_default();
        let accounts =
            Accounts(agents.iter().map(|it| (&it.lasting.checks, it.belief())).collect());
        let unchecked = accounts.doubt(cost.played, !plan.properties.is_empty());
        let [stop, doubt] = [stop, doubt].map(|it| it.map(|it| accounts.with_hint(it)));
        let doubt = agents.iter().find_map(model_fault).or(doubt);
        let mut properties: Vec<Attempt> = Vec::new();
        for mut agent in agents {
            for (place, watch) in std::mem::take(&mut agent.watches).into_iter().enumerate() {
                let Property { is_sometimes, ref probes, .. } = *plan.properties[place];
                let result = watch.finish().map_err(|mut finding| match finding.reason {
                    Reason::Violated => agent.blame(finding),
                    Reason::NoTrigger => finding,
                    _ => {
                        name_unseen(
                            &mut finding,
                            probes,
                            &Context::of_decision(agent.belief(), &[]),
                        );
                        agent.sign(finding)
                    }
                });
                match properties.get_mut(place) {
                    None => properties.push(result),
                    Some(merged) if is_sometimes => *merged = result.or(merged.clone()),
                    Some(merged) => *merged = gravest(merged.clone(), result),
                }
            }
        }
        let own = properties.iter().zip(&plan.properties).filter(|(_, it)| !it.is_sometimes);
        let worst = own.map(|(result, _)| result.clone()).fold(Ok(()), gravest).err();
        // Play that was cut short is the cause of whatever the properties are still owed.
        let findings = match stop {
            Some(stop) => [Some(stop), worst.filter(|it| it.reason == Reason::Violated), doubt],
            None => [doubt, worst, unchecked],
        };
        let first_gravest =
            findings.into_iter().flatten().rev().max_by_key(|it| it.reason.verdict());
        Self { finding: first_gravest, steps: cost.played, effort: cost.total(), properties, notes }
    }
}

/// Why one of the agent's models ends without values.
fn model_fault(agent: &Agent) -> Option<Box<Finding>> {
    let fault = agent.belief().memory.models().find_map(|model| model.fault())?;
    let mut finding = Finding::new(Reason::MissingValue, fault.message);
    finding.step = Some(fault.step);
    Some(agent.sign(finding))
}
