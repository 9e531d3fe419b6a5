//! Messages between the agents of a multi-agent system.

use std::fmt;

use crate::Text;

/// What a multi-agent system declares about its agents' messages.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Messaging {
    /// Everyone who may send or get a message, running or not. If it is empty, any name will do.
    pub participants: Vec<Text>,
    /// Whether the system delivers its agents' messages by itself, and only reports them. If not,
    /// a message arrives only when it is handed to [`Game::deliver`](crate::Game::deliver).
    pub delivers: bool,
}

impl Messaging {
    /// Messages among these participants, which the tester carries.
    pub fn among(participants: impl IntoIterator<Item = impl Into<Text>>) -> Self {
        Self { participants: participants.into_iter().map(Into::into).collect(), delivers: false }
    }

    /// Whether `name` may send or get a message.
    pub fn admits(&self, name: &str) -> bool {
        self.participants.is_empty() || self.participants.iter().any(|it| it == name)
    }
}

/// A message from one agent of the system under test to another.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AgentMessage {
    /// Who sends it.
    pub sender: Text,
    /// Who it is for. A broadcast is one message for each receiver.
    pub receiver: Text,
    /// What kind of act it is, such as `request` or `inform`.
    pub performative: Text,
    /// The conversation that it is part of, or nothing.
    pub conversation: Text,
    /// The interaction protocol of that conversation, or nothing.
    pub protocol: Text,
    /// What it says. An object names its concept under `type`.
    pub content: serde_json::Value,
    #[doc(hidden)]
    pub fate: Fate,
}

/// What the tester did with a message. Games neither set nor read it.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fate {
    /// Whether the tester sent it.
    pub is_injected: bool,
    /// Whether the tester stands in for its receiver.
    pub is_for_mock: bool,
    /// Whether later messages may overtake it.
    pub is_reordered: bool,
    /// The steps at which it arrives: none if it is dropped, and two if it is duplicated.
    pub arrivals: Vec<u64>,
}

impl AgentMessage {
    /// A message with no content, in no conversation.
    pub fn new(
        sender: impl Into<Text>,
        receiver: impl Into<Text>,
        performative: impl Into<Text>,
    ) -> Self {
        let (sender, receiver, performative) =
            (sender.into(), receiver.into(), performative.into());
        Self { sender, receiver, performative, ..Self::default() }
    }

    /// A message back to the sender, in the same conversation.
    pub fn reply(&self, performative: impl Into<Text>) -> Self {
        Self {
            conversation: self.conversation.clone(),
            protocol: self.protocol.clone(),
            ..Self::new(self.receiver.clone(), self.sender.clone(), performative)
        }
    }

    /// The same message, with this content.
    pub fn saying(self, content: serde_json::Value) -> Self {
        Self { content, ..self }
    }
}

/// `robot1 -> boss: propose {"cost":3} in job-1`.
impl fmt::Display for AgentMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST_CONTENT: usize = 200;
        write!(f, "{} -> {}: {}", self.sender, self.receiver, self.performative)?;
        if !self.content.is_null() {
            let content = self.content.to_string();
            let shown = &content[..content.floor_char_boundary(LONGEST_CONTENT)];
            write!(f, " {shown}{}", if shown.len() < content.len() { "…" } else { "" })?;
        }
        if self.conversation.is_empty() { Ok(()) } else { write!(f, " in {}", self.conversation) }
    }
}
