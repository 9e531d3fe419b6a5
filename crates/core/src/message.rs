//! Messages between the test agents of one episode. The game doesn't see them.

use playproof_protocol::{Text, Value};

/// Who gets a message. The sender never gets its own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recipient {
    /// The agent with this id.
    Agent(Text),
    /// Every agent with this role.
    Role(Text),
    /// Every agent.
    All,
}

/// A message that is yet to be delivered.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Outgoing {
    pub to: Recipient,
    pub topic: Text,
    pub value: Value,
    /// Why the value may be out of date, for the assertions that read it.
    pub staleness: Option<Text>,
}

/// A message as it arrives: one step after it was sent, whatever the order of the agents.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// The sender's id.
    pub from: Text,
    /// What it is about.
    pub topic: Text,
    /// What it says.
    pub value: Value,
    /// The step at which it was sent.
    pub step: u64,
    #[doc(hidden)]
    pub staleness: Option<Text>,
}
