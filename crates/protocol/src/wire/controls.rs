//! The JSON form of what games with controls add.

use serde::{Deserialize, Serialize};

use super::scalar::{Named, is_default};
use crate::{Command, Controls, Insight, Text, Value, View};

/// Says that the game is played by its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Controls"))]
#[serde(deny_unknown_fields, expecting = "an object with a `view`")]
pub(super) struct ControlsForm {
    view: ViewForm,
    #[serde(default)]
    wins: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    xr: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "View"))]
enum ViewForm {
    #[serde(rename = "2d")]
    Flat,
    #[serde(rename = "3d")]
    Spatial,
}

impl From<Controls> for ControlsForm {
    fn from(Controls { view, wins, xr }: Controls) -> Self {
        Self { view: if view == View::Flat { ViewForm::Flat } else { ViewForm::Spatial }, wins, xr }
    }
}

impl From<ControlsForm> for Controls {
    fn from(ControlsForm { view, wins, xr }: ControlsForm) -> Self {
        Self { view: if view == ViewForm::Flat { View::Flat } else { View::Spatial }, wins, xr }
    }
}

/// What a game tells a search about itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Insight"))]
#[serde(default, deny_unknown_fields, expecting = "insight, as an object")]
pub(super) struct InsightForm {
    keys: Vec<Text>,
    buttons: Vec<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    screen: Option<[f64; 2]>,
    spots: Vec<[f64; 2]>,
    #[serde(skip_serializing_if = "is_default")]
    text: bool,
    values: Named<Value>,
    code: Named<Vec<u32>>,
    lines: Named<Vec<u32>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    running: Vec<u32>,
}

impl From<Insight> for InsightForm {
    fn from(insight: Insight) -> Self {
        let Insight { keys, buttons, screen, spots, takes_text, values, code, lines, running } =
            insight;
        let (values, code, lines) = (Named(values), Named(code), Named(lines));
        Self { keys, buttons, screen, spots, text: takes_text, values, code, lines, running }
    }
}

impl From<InsightForm> for Insight {
    fn from(form: InsightForm) -> Self {
        let InsightForm { keys, buttons, screen, spots, text, values, code, lines, running } = form;
        let (values, code, lines) = (values.0, code.0, lines.0);
        Self { keys, buttons, screen, spots, takes_text: text, values, code, lines, running }
    }
}

/// Steps with the same commands, which are played without being observed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Skipped {
    /// The command of each agent that doesn't wait.
    pub commands: Named<Command>,
    /// How many steps.
    pub repeat: usize,
}
