//! All agents' messages and events in one order, for the sequence diagram.

use std::collections::VecDeque;

use playproof_core::finding::Finding;
use playproof_protocol::{AgentMessage, Description, Frame, Text};
use serde_json::{Value, json};

/// The latest are kept, since a recording ends at its failure.
const MOST_ROWS: usize = 1_500;
const LONGEST_TEXT: usize = 300;

#[derive(Default)]
pub struct Exchange {
    rows: VecDeque<Value>,
    left_out: usize,
}

impl Exchange {
    /// Within a step, the tester's messages come first, then events, and then what agents send.
    pub fn add(&mut self, game: &Description, frame: &Frame, finding: Option<&Finding>) {
        if game.messaging.is_some() {
            self.add_rows(frame, finding, &|place| game.agents.get(place).map(|it| it.id.clone()));
        }
    }

    fn add_rows(
        &mut self,
        frame: &Frame,
        finding: Option<&Finding>,
        id_of: &dyn Fn(usize) -> Option<Text>,
    ) {
        let message = |it: &AgentMessage| {
            json!({
                "step": frame.step, "from": it.sender, "to": it.receiver, "act": it.performative,
                "conversation": it.conversation, "injected": it.fate.is_injected,
                "content": if it.content.is_null() { String::new() } else { it.content.to_string() },
                "arrivals": it.fate.arrivals, "reordered": it.fate.is_reordered,
                "quoted": finding.is_some_and(|finding| quotes(&finding.message, it)),
            })
        };
        let sent = |is_injected| {
            frame.messages.iter().filter(move |it| it.fate.is_injected == is_injected)
        };
        let events = frame.events.iter().map(|event| {
            let agent = event.agent.and_then(id_of);
            json!({"step": frame.step, "event": event.name, "from": event.entity.as_ref().or(agent.as_ref())})
        });
        for row in sent(true).map(message).chain(events).chain(sent(false).map(message)) {
            if self.rows.len() == MOST_ROWS {
                self.rows.pop_front();
                self.left_out += 1;
            }
            self.rows.push_back(row);
        }
    }

    /// The latest rows that fit in about `bytes`, if there are any.
    pub fn finish(mut self, mut bytes: usize) -> Option<Value> {
        let fitted = |row: &mut Value| {
            crate::shorten(row, LONGEST_TEXT);
            bytes.checked_sub(crate::page::json_text(row).len()).map(|left| bytes = left)
        };
        let kept = self.rows.iter_mut().rev().map_while(fitted).count();
        let cut = self.rows.len() - kept;
        (kept > 0)
            .then(|| json!({"rows": self.rows.split_off(cut), "leftOut": self.left_out + cut}))
    }
}

/// The picture of a log's messages that led to a failure, each with its step.
pub fn sequence_picture(
    messages: Vec<(u64, AgentMessage)>,
    finding: Option<&Finding>,
) -> Option<Value> {
    const BYTES: usize = 100_000;
    let (mut exchange, mut frame) = (Exchange::default(), Frame::default());
    for (step, message) in messages {
        (frame.step, frame.messages) = (step, vec![message]);
        exchange.add_rows(&frame, finding, &|_| None);
    }
    Some(json!({"type": "excerpt", "exchange": exchange.finish(BYTES)?, "failure": finding?.step}))
}

/// Whether `account` has the whole of `message`, and not just a longer one that is like it.
fn quotes(account: &str, message: &AgentMessage) -> bool {
    account.contains(&format!(": {message}: "))
}
