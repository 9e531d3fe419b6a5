//! Goals that wait for a message of the system under test, and act on it.

use std::sync::Arc;

use playproof_core::belief::{Belief, Reader, mailbox, mailbox_mut};
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Choice, Goal, Skill, Turn, by_skill};
use playproof_core::tactic::{Effect, Tactic, act_on};
use playproof_protocol::{AgentMessage, Text};

/// Whether the message with this number is the one wanted.
pub type Filter = Arc<dyn Fn(&Belief, usize, &AgentMessage) -> bool + Send + Sync>;
/// What to do about the message with this number.
pub type Response = Arc<dyn Fn(usize) -> Goal + Send + Sync>;

/// How many steps `expect` waits, unless a test says otherwise.
pub const DEFAULT_WAIT: u64 = 100;

/// The tester decides on the coming step, so like any agent it has what arrives in that step.
fn next(belief: &Belief, reader: Reader, wanted: &Filter) -> Option<usize> {
    let is_wanted = |number, message: &AgentMessage| wanted(belief, number, message);
    mailbox(belief).next_for(reader, belief.step() + 1, is_wanted)
}

/// Waits for a message that no earlier `expect` has taken, and goes on with `then`. `timeout` is
/// the failure if none comes in `steps` steps.
pub fn expect(wanted: Filter, steps: u64, timeout: Box<Finding>, then: Response) -> Goal {
    let state = Listening::Until { last: None, steps, timeout };
    by_skill(Listener { reader: Reader::Test, wanted, then, state })
}

/// The failure of an `expect` that has waited in vain.
pub fn silence(steps: u64) -> Box<Finding> {
    Finding::new(Reason::Budget, format!("no such message came in {steps} steps"))
}

/// A mock's rule: enabled while a wanted message waits for it.
pub fn on(name: Text, wanted: Filter, then: Response) -> Tactic {
    let state = Listening::Ready;
    let goal = by_skill(Listener { reader: Reader::Mock, wanted: wanted.clone(), then, state });
    let find = move |belief: &Belief| next(belief, Reader::Mock, &wanted);
    act_on(name, find, move |_, _| Effect::Before(goal.clone()))
}

#[derive(Clone)]
struct Listener {
    reader: Reader,
    wanted: Filter,
    then: Response,
    state: Listening,
}

#[derive(Clone)]
enum Listening {
    Until { last: Option<u64>, steps: u64, timeout: Box<Finding> },
    Ready,
    Heard,
}

impl Skill for Listener {
    fn is_done(&mut self, _: &Belief) -> bool {
        matches!(self.state, Listening::Heard)
    }

    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        if let Some(number) = next(turn.belief, self.reader, &self.wanted) {
            mailbox_mut(turn.belief).take(self.reader, number);
            self.state = Listening::Heard;
            return Choice::Before((self.then)(number));
        }
        let (now, Listening::Until { last, steps, timeout }) =
            (turn.belief.step(), &mut self.state)
        else {
            return Choice::Done;
        };
        match now < *last.get_or_insert(now.saturating_add(*steps)) {
            true => Choice::Act("wait".into(), None),
            false => Choice::Failed(timeout.clone()),
        }
    }
}
