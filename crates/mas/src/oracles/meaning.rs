//! Whether agents say only what the ontology allows, and turn down what it doesn't.

use std::collections::VecDeque;
use std::sync::Arc;

use playproof_core::expr::{Context, Model};
use playproof_protocol::{AgentMessage, Frame};

use super::{Judgement, Oracle};
use crate::interaction::dialogues::Conventions;

/// The answers that invalid content may get.
const REFUSALS: [&str; 4] = ["not-understood", "refuse", "failure", "reject-proposal"];
const MOST_UNANSWERED: usize = 1_000;

/// Judges the content of the system's messages, and its first answer to each invalid one of the
/// tester's.
pub fn meaning(conventions: Arc<Conventions>) -> Box<dyn Model> {
    Meaning { conventions, baits: VecDeque::new() }.model()
}

#[derive(Clone)]
struct Meaning {
    conventions: Arc<Conventions>,
    /// The tester's invalid messages that have had no answer, each with what is wrong with it.
    baits: VecDeque<(AgentMessage, String)>,
}

impl Oracle for Meaning {
    fn judge(&mut self, frame: &Frame, _: &Context<'_>) -> Judgement {
        let Some(ontology) = &self.conventions.ontology else { return Judgement::Nothing };
        let mut judgement = Judgement::Nothing;
        for message in &frame.messages {
            let fault = ontology.check(&message.content).err();
            let is_between = |it: &AgentMessage, [from, to]: [&str; 2]| {
                it.conversation == message.conversation && it.sender == from && it.receiver == to
            };
            if message.fate.is_injected {
                // After a second message, there is no telling which of them an answer is to.
                self.baits.retain(|(it, _)| !is_between(it, [&message.sender, &message.receiver]));
                self.baits.drain(..self.baits.len().saturating_sub(MOST_UNANSWERED));
                let fault = fault.filter(|_| !message.conversation.is_empty());
                self.baits.extend(fault.map(|fault| (message.clone(), fault)));
                continue;
            }
            let is_answered = |(it, _): &(AgentMessage, String)| {
                is_between(it, [&message.receiver, &message.sender])
                    && it.fate.arrivals.iter().all(|arrival| *arrival <= frame.step)
            };
            let bait = self.baits.iter().position(is_answered).and_then(|it| self.baits.remove(it));
            let is_refusal = REFUSALS.contains(&message.performative.as_str());
            judgement = match (bait, fault) {
                // A refusal may quote what it refuses.
                (Some(_), _) if is_refusal => Judgement::Fine,
                (Some((bait, fault)), _) => {
                    let (who, said) = (&message.sender, &message.performative);
                    return Judgement::Broken(format!(
                        "{who} answered `{said}` to {bait}, though {fault}"
                    ));
                }
                (None, Some(fault)) => return Judgement::Broken(format!("{message}: {fault}")),
                (None, None) if message.content.is_null() => judgement,
                (None, None) => Judgement::Fine,
            };
        }
        judgement
    }
}
