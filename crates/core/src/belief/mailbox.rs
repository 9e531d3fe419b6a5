//! The messages that the agents of a multi-agent system have sent one another.

use std::collections::VecDeque;
use std::sync::Arc;

use playproof_protocol::{AgentMessage, Value};

/// How many of the latest messages are kept. No step may hold more.
pub const KEPT_MESSAGES: usize = 10_000;

/// The latest messages, each with a number of its own. A variable names a message by that number.
#[derive(Clone, Debug, Default)]
pub struct Mailbox {
    letters: VecDeque<Letter>,
    /// The number of the oldest that is kept.
    first: usize,
    /// The number of the first of this step.
    newest: usize,
}

#[derive(Clone, Debug)]
struct Letter {
    message: Arc<AgentMessage>,
    /// How many of its arrivals each kind of reader has taken.
    taken: [u8; 2],
}

/// Who takes a message. Each kind gets every arrival once.
#[derive(Clone, Copy, Debug)]
pub enum Reader {
    /// A statement that waits for it.
    Test,
    /// A mock that answers it.
    Mock,
}

impl Mailbox {
    #[inline]
    pub(super) fn observe(&mut self, messages: &[AgentMessage]) {
        self.newest = self.end();
        for message in messages {
            if self.letters.len() == KEPT_MESSAGES {
                self.letters.pop_front();
                self.first += 1;
            }
            self.letters.push_back(Letter { message: Arc::new(message.clone()), taken: [0; 2] });
        }
    }

    /// The number that the next message will get.
    pub fn end(&self) -> usize {
        self.first + self.letters.len()
    }

    /// The kept messages from the one numbered `start` on, in the order sent.
    pub fn since(&self, start: usize) -> impl Iterator<Item = (usize, &AgentMessage)> {
        let start = start.clamp(self.first, self.end());
        (start..).zip(self.letters.range(start - self.first..).map(|letter| &*letter.message))
    }

    /// The messages that were sent in this step.
    pub fn of_this_step(&self) -> impl Iterator<Item = (usize, &AgentMessage)> {
        self.since(self.newest)
    }

    /// The message with this number, unless it is too old.
    pub fn get(&self, number: &Value) -> Option<&AgentMessage> {
        let place = usize::try_from(number.as_i64()?).ok()?.checked_sub(self.first)?;
        self.letters.get(place).map(|letter| &*letter.message)
    }

    /// The number of the first to arrive, by step `by`, of those that `wanted` accepts and `reader`
    /// hasn't taken.
    pub fn next_for(
        &self,
        reader: Reader,
        by: u64,
        wanted: impl Fn(usize, &AgentMessage) -> bool,
    ) -> Option<usize> {
        let waiting = (self.first..).zip(&self.letters).filter_map(|(number, letter)| {
            let fate = &letter.message.fate;
            let arrival = *fate.arrivals.get(usize::from(letter.taken[reader as usize]))?;
            let is_due = arrival <= by && wanted(number, &letter.message);
            is_due.then_some((arrival, fate.is_reordered, number))
        });
        waiting.min().map(|(.., number)| number)
    }

    /// Notes that `reader` has taken one arrival of a message.
    pub fn take(&mut self, reader: Reader, number: usize) {
        let letter = number.checked_sub(self.first).and_then(|place| self.letters.get_mut(place));
        letter.into_iter().for_each(|letter| letter.taken[reader as usize] += 1);
    }
}
