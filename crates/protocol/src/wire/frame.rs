//! A frame's JSON form.

use serde::{Deserialize, Serialize};

use super::AgentMessageForm;
use super::controls::InsightForm;
use super::description::twin;
use super::scalar::{At, Named, is_default, whole};
use crate::{Command, Direction, Text, Value};

/// The state of play after a reset or a step, with everything given by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Frame"))]
#[serde(default, deny_unknown_fields, expecting = "a frame")]
pub struct FrameForm {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) changes: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) time: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) over: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) won: bool,
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub(super) fields: Named<Value>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub(super) agents: Named<ObservationForm>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) events: Vec<EventForm>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) truth: Option<Vec<EntityForm>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) errors: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) refused: Vec<RefusalForm>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) messages: Vec<AgentMessageForm>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub(super) unread: Named<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) insight: Option<Box<InsightForm>>,
}

/// What one agent perceives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Observation"))]
#[serde(default, deny_unknown_fields, expecting = "an observation")]
pub(super) struct ObservationForm {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<At>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub fields: Named<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entities: Vec<EntityForm>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub destroyed: Vec<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub new_map: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tiles: Vec<TileForm>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub polygons: Vec<Vec<At>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<LinkForm>,
}

/// One entity. Only a change to one in sight may leave out `kind`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Entity"))]
#[serde(deny_unknown_fields, expecting = "an entity")]
pub(super) struct EntityForm {
    pub id: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<At>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<At>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub fields: Named<Value>,
}

/// The ground in one grid cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Tile"))]
#[serde(deny_unknown_fields, expecting = "a tile")]
pub(super) struct TileForm {
    pub at: At,
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocked: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub solid: bool,
    #[serde(default, deserialize_with = "whole", skip_serializing_if = "Option::is_none")]
    pub cost: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub closed: Vec<SideForm>,
}

twin!(SideForm, "Side", Direction:
    East, South, West, North, SouthEast, SouthWest, NorthWest, NorthEast);

/// A one-way connection that plain walking doesn't give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Link"))]
#[serde(deny_unknown_fields, expecting = "a link")]
pub(super) struct LinkForm {
    pub from: At,
    pub to: At,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<Command>,
}

/// A command that the game turned down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Refusal"))]
#[serde(deny_unknown_fields, expecting = "a refusal, as an object with `agent` and `why`")]
pub(super) struct RefusalForm {
    pub agent: Text,
    pub why: String,
}

/// Something that happened during a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Event"))]
#[serde(deny_unknown_fields, expecting = "an event, as an object with a `name`")]
pub(super) struct EventForm {
    pub name: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<Text>,
}
