//! Whether agents keep to their protocols, and to a decent number of messages.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use playproof_core::expr::{Context, Model};
use playproof_protocol::{Frame, Text};

use super::{Judgement, Oracle};
use crate::interaction::dialogues::{Conventions, Dialogues, Patience, Wait, choices};

/// Judges that each message of the protocol at place `protocol` is one that it allows.
pub fn order(conventions: Arc<Conventions>, protocol: usize) -> Box<dyn Model> {
    let dialogues = Dialogues::new(conventions, Patience::Endless);
    Conduct { dialogues, protocol, is_about_time: false }.model()
}

/// Judges that each answer in it comes in time.
pub fn answers(conventions: Arc<Conventions>, protocol: usize) -> Box<dyn Model> {
    let dialogues = Dialogues::new(conventions, Patience::Of(protocol));
    Conduct { dialogues, protocol, is_about_time: true }.model()
}

#[derive(Clone)]
struct Conduct {
    dialogues: Dialogues,
    protocol: usize,
    is_about_time: bool,
}

impl Oracle for Conduct {
    fn judge(&mut self, frame: &Frame, _: &Context<'_>) -> Judgement {
        let mut judgement = Judgement::Nothing;
        for message in &frame.messages {
            let heard =
                self.dialogues.hear(message, frame.step).filter(|(it, _)| *it == self.protocol);
            if let Some((_, breach)) = heard
                && !message.fate.is_injected
                && !matches!(judgement, Judgement::Broken(_))
            {
                judgement = breach.filter(|_| !self.is_about_time).into();
            }
        }
        self.dialogues.end_step(frame.step);
        match self.dialogues.overdue(frame.step).into_iter().next() {
            Some(Wait { conversation, waiter, debtor, role, state, since, .. }) => {
                Judgement::Broken(format!(
                    "{debtor} has owed {waiter} {} in {conversation} since step {since}, and the limit is {} steps",
                    choices(state, role).unwrap_or_default(),
                    state.within
                ))
            }
            None => judgement,
        }
    }
}

/// Judges that no agent sends more than `most` messages in any `steps` steps.
pub fn flood(most: usize, steps: u64) -> Box<dyn Model> {
    Flood { most, steps, recent: VecDeque::new(), counts: BTreeMap::new() }.model()
}

#[derive(Clone)]
struct Flood {
    most: usize,
    steps: u64,
    recent: VecDeque<(u64, Text)>,
    counts: BTreeMap<Text, usize>,
}

impl Oracle for Flood {
    fn judge(&mut self, frame: &Frame, _: &Context<'_>) -> Judgement {
        let Self { most, steps, recent, counts } = self;
        while let Some((_, sender)) = recent.pop_front_if(|(step, _)| frame.step - *step >= *steps)
        {
            counts.entry(sender).and_modify(|count| *count -= 1);
        }
        for message in frame.messages.iter().filter(|it| !it.fate.is_injected) {
            let (sender, count) =
                (&message.sender, counts.entry(message.sender.clone()).or_default());
            recent.push_back((frame.step, sender.clone()));
            *count += 1;
            if count > most {
                return Judgement::Broken(format!(
                    "{sender} sent more than {most} messages in {steps} step(s)"
                ));
            }
        }
        Judgement::Fine
    }
}
