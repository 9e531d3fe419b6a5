//! The JSON form of agents' messages.

use serde::{Deserialize, Serialize};

use super::scalar::is_default;
use crate::{AgentMessage, Messaging, Text};

/// What a multi-agent system declares about its agents' messages.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Messaging"))]
#[serde(deny_unknown_fields, expecting = "an object")]
pub(super) struct MessagingForm {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    participants: Vec<Text>,
    #[serde(default, skip_serializing_if = "is_default")]
    delivers: bool,
}

impl From<Messaging> for MessagingForm {
    fn from(Messaging { participants, delivers }: Messaging) -> Self {
        Self { participants, delivers }
    }
}

impl From<MessagingForm> for Messaging {
    fn from(MessagingForm { participants, delivers }: MessagingForm) -> Self {
        Self { participants, delivers }
    }
}

/// A message from one agent of the system under test to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "AgentMessage"))]
#[serde(deny_unknown_fields, expecting = "a message")]
pub struct AgentMessageForm {
    sender: Text,
    receiver: Text,
    performative: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    conversation: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    protocol: Option<Text>,
    #[serde(default, skip_serializing_if = "serde_json::Value::is_null")]
    content: serde_json::Value,
}

impl From<AgentMessage> for AgentMessageForm {
    fn from(message: AgentMessage) -> Self {
        let given = |text: Text| (!text.is_empty()).then_some(text);
        Self {
            sender: message.sender,
            receiver: message.receiver,
            performative: message.performative,
            conversation: given(message.conversation),
            protocol: given(message.protocol),
            content: message.content,
        }
    }
}

impl From<AgentMessageForm> for AgentMessage {
    fn from(form: AgentMessageForm) -> Self {
        Self {
            conversation: form.conversation.unwrap_or_default(),
            protocol: form.protocol.unwrap_or_default(),
            content: form.content,
            ..Self::new(form.sender, form.receiver, form.performative)
        }
    }
}
