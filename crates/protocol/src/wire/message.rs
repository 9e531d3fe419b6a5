//! Requests and replies.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::controls::InsightForm;
use super::description::twin;
use super::scalar::{Named, is_default, whole};
use super::{AgentMessageForm, FrameForm, Skipped, VERSION};
use crate::{Command, Description, Fault, GameError, Insight, Settings, Text};

/// What a request asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Op {
    Hello,
    Reset,
    Step,
    Save,
    Restore,
    Free,
    Screenshot,
    Configure,
    End,
    Skip,
}

impl Op {
    /// Its name on the wire.
    pub fn name(self) -> &'static str {
        [
            "hello",
            "reset",
            "step",
            "save",
            "restore",
            "free",
            "screenshot",
            "configure",
            "end",
            "skip",
        ][self as usize]
    }
}

/// A line from Playproof to the game. Games ignore keys that they don't know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Request {
    /// What the reply has to repeat.
    pub id: u64,
    /// What is asked.
    pub op: Op,
    /// For `hello`: the newest version that Playproof speaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<u64>,
    /// For `hello` and `configure`: the parameters that were set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameters: Option<Settings>,
    /// For `hello` to a game that listens: the shared secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// For `reset`: where all randomness comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// For `step`: the command of each agent that doesn't wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commands: Option<Named<Command>>,
    /// For `step`: the messages that arrive, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deliver: Vec<AgentMessageForm>,
    /// For `reset` and `step`: whether the frame has to give `truth`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub truth: bool,
    /// For `save` and `restore`: the snapshot's number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<u64>,
    /// For `free`: snapshots that won't be restored again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshots: Option<Vec<u64>>,
    /// For `hello`: the expressions to watch, by name.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub watch: Named<String>,
    /// For `step`: whether the frame should give `insight`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub insight: bool,
    /// For `skip`: what to play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Skipped>,
}

impl Request {
    /// A request with nothing but its id and operation.
    pub fn new(id: u64, op: Op) -> Self {
        Self {
            id,
            op,
            protocol: None,
            parameters: None,
            token: None,
            seed: None,
            commands: None,
            deliver: Vec::new(),
            truth: false,
            snapshot: None,
            snapshots: None,
            watch: Named::default(),
            insight: false,
            steps: Vec::new(),
        }
    }
}

twin!(FaultForm, "Fault", Fault: Start, Protocol, Crash, Hang);

/// A line from the game to Playproof.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a reply")]
pub struct Reply {
    /// The request's id. Only an `error` may leave it out.
    #[serde(deserialize_with = "whole", skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
    /// To `hello`: the version that the game speaks.
    #[serde(deserialize_with = "whole", skip_serializing_if = "Option::is_none")]
    pub protocol: Option<u64>,
    /// To `hello` and `configure`: what the game declares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Box<Description>>,
    /// To `hello`, from a game that connected: the shared secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<Text>,
    /// To `reset` and `step`: the state of play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<FrameForm>,
    /// To `screenshot`: a PNG file in base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    png: Option<String>,
    /// To any request: why the game can't go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// With `error`: how the game broke down. Left out, it is `crash`.
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<FaultForm>,
    /// With `error`: the lines of code that ran up to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    insight: Option<Box<InsightForm>>,
}

impl Reply {
    /// The reply to `hello`.
    pub fn hello(description: &Description) -> Self {
        let description = Some(Box::new(description.clone()));
        Self { protocol: Some(VERSION), description, ..Self::default() }
    }

    /// The reply to `reset` or `step`.
    pub fn frame(frame: FrameForm) -> Self {
        Self { frame: Some(frame), ..Self::default() }
    }

    /// The reply to `screenshot`.
    pub fn screenshot(png: Option<&[u8]>) -> Self {
        Self { png: png.map(|png| STANDARD.encode(png)), ..Self::default() }
    }

    /// The reply of a game that can't go on.
    pub fn failure(error: GameError) -> Self {
        Self { error: Some(error.message), fault: Some(error.fault.into()), ..Self::default() }
    }

    /// The error that it reports, if any.
    pub fn error(&self) -> Option<GameError> {
        let fault = self.fault.map_or(Fault::Crash, Into::into);
        match (&self.error, self.fault) {
            (None, None) => None,
            (message, _) => {
                Some(GameError::new(fault, message.as_deref().unwrap_or("no cause given")))
            }
        }
    }

    /// The insight that came with its error, if any.
    pub fn last_insight(self) -> Option<Insight> {
        self.insight.map(|form| (*form).into())
    }

    /// The picture that it holds, if any.
    pub fn png(&self) -> Result<Option<Vec<u8>>, String> {
        let Some(text) = &self.png else { return Ok(None) };
        match STANDARD.decode(text) {
            Ok(bytes) if bytes.starts_with(b"\x89PNG\r\n\x1a\n") => Ok(Some(bytes)),
            Ok(_) => Err("`png` is not a PNG file".into()),
            Err(why) => Err(format!("`png` is not base64: {why}")),
        }
    }

    /// A key that it holds, but that has no place in a reply to `op`.
    pub fn stray_key(&self, op: Op) -> Option<&'static str> {
        let keys = [
            ("description", self.description.is_some() && !matches!(op, Op::Hello | Op::Configure)),
            ("frame", self.frame.is_some() && !matches!(op, Op::Reset | Op::Step)),
            ("insight", self.insight.is_some() && self.error.is_none()),
            ("png", self.png.is_some() && op != Op::Screenshot),
        ];
        keys.into_iter().find_map(|(key, is_stray)| is_stray.then_some(key))
    }
}
