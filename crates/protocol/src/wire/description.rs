//! A description's JSON form.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::controls::ControlsForm;
use super::messaging::MessagingForm;
use super::scalar::{Named, is_default, typed};
use crate::{
    Action, Description, Diagonals, Field, Hazard, Kind, Movement, Param, Parameter, Player, Text,
    Type, Value, When,
};

/// Everything a game declares about itself.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Description"))]
#[serde(deny_unknown_fields, expecting = "a description")]
pub(super) struct DescriptionForm {
    name: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    version: Text,
    agents: Vec<Text>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    agent_fields: Named<TypeForm>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    game_fields: Named<TypeForm>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    kinds: Named<KindForm>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    actions: Named<Vec<ParamForm>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    events: Vec<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    parameters: Vec<ParamForm>,
    #[serde(skip_serializing_if = "Option::is_none")]
    movement: Option<MovementForm>,
    reach: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    truth: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    saves: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    screenshots: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    real_time: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    reusable: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    ends: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    wired: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    shows_all_state: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    most_snapshots: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    controls: Option<ControlsForm>,
    #[serde(default, skip_serializing_if = "is_default")]
    body: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    skips: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    messaging: Option<MessagingForm>,
    #[serde(default, skip_serializing_if = "is_default")]
    configurable: bool,
}

/// Declares the JSON twin of an enum, so that the public one can change shape and the wire can't.
macro_rules! twin {
    ($form:ident, $title:literal, $public:ident: $($variant:ident),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = $title))]
        #[serde(rename_all = "snake_case")]
        pub(super) enum $form { $($variant),+ }

        impl From<$public> for $form {
            fn from(public: $public) -> Self {
                match public { $($public::$variant => Self::$variant),+ }
            }
        }

        impl From<$form> for $public {
            fn from(form: $form) -> Self {
                match form { $($form::$variant => Self::$variant),+ }
            }
        }
    };
}
pub(super) use twin;

twin!(TypeForm, "Type", Type: Bool, Int, Float, Text, Entity, Any);
twin!(DiagonalsForm, "Diagonals", Diagonals: Never, NoCornerCutting, Always);

/// An argument of an action, or a parameter of the game. Only a parameter has a default.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Param"))]
#[serde(deny_unknown_fields, expecting = "an object with a `name` and a `type`")]
struct ParamForm {
    name: Text,
    #[serde(rename = "type")]
    ty: TypeForm,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    choices: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<(Option<f64>, Option<f64>)>,
    #[serde(default, skip_serializing_if = "Value::is_missing")]
    default: Value,
}

/// A kind of entity.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Kind"))]
#[serde(deny_unknown_fields, expecting = "a kind")]
struct KindForm {
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    fields: Named<TypeForm>,
    #[serde(skip_serializing_if = "Option::is_none")]
    operated_by: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blocks: Option<WhenForm>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ends_game: Option<WhenForm>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hazard: Option<HazardForm>,
    #[serde(default, skip_serializing_if = "is_default")]
    moves: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    has_position: Option<WhenForm>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    extends: Vec<Text>,
}

/// A condition on one entity.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "When"))]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected true, false, an object with `if`, or one with `unless`")]
enum WhenForm {
    Fixed(bool),
    If { r#if: Text },
    Unless { unless: Text },
}

/// How much agents should keep away from an entity.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Hazard"))]
#[serde(deny_unknown_fields, expecting = "an object with a `cost`")]
struct HazardForm {
    cost: f64,
    #[serde(default)]
    radius: f64,
}

/// How agents get about.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Movement"))]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[serde(expecting = "an object with a `type`")]
enum MovementForm {
    Grid {
        action: Text,
        diagonals: Option<DiagonalsForm>,
    },
    Mesh {
        action: Text,
        speed: f64,
        radius: f64,
        #[serde(default)]
        shrunk: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        sight: Option<f64>,
    },
    Free {
        action: Text,
        speed: f64,
        radius: f64,
        sight: f64,
    },
}

impl Serialize for Description {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let action = |action: &Action| {
            let params = action.params.iter().map(|param| write_param(param, &Value::Missing));
            (action.name.clone(), params.collect())
        };
        let parameters = self.parameters.iter().map(|it| write_param(&it.param, &it.default));
        let form = DescriptionForm {
            name: self.name.clone(),
            version: self.version.clone(),
            agents: self.agents.iter().map(|agent| agent.id.clone()).collect(),
            agent_fields: write_fields(&self.agent_fields),
            game_fields: write_fields(&self.game_fields),
            kinds: self.kinds.iter().map(write_kind).collect(),
            actions: self.actions.iter().map(action).collect(),
            events: self.events.clone(),
            parameters: parameters.collect(),
            movement: write_movement(self.movement.clone()),
            // JSON has no infinity, and the greatest number reaches as far.
            reach: Some(self.reach.min(f64::MAX)),
            truth: self.reveals_truth,
            saves: self.saves,
            screenshots: self.screenshots,
            real_time: self.real_time,
            reusable: self.reusable,
            ends: self.ends,
            wired: self.wired,
            shows_all_state: self.shows_all_state,
            most_snapshots: self.most_snapshots,
            controls: self.controls.map(Into::into),
            body: self.body_comes_and_goes,
            skips: self.skips,
            messaging: self.messaging.clone().map(Into::into),
            configurable: self.configurable,
        };
        form.serialize(serializer)
    }
}

/// Refuses a description that [`Description::validate`] would.
impl<'de> Deserialize<'de> for Description {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let form = DescriptionForm::deserialize(deserializer)?;
        let action = |(name, params): (Text, Vec<ParamForm>)| Action {
            name,
            params: params.into_iter().map(|param| read_param(param).param).collect(),
        };
        let description = Self {
            version: form.version,
            agents: form.agents.into_iter().map(|id| Player { id }).collect(),
            agent_fields: read_fields(form.agent_fields),
            game_fields: read_fields(form.game_fields),
            kinds: form.kinds.0.into_iter().map(read_kind).collect(),
            actions: form.actions.0.into_iter().map(action).collect(),
            events: form.events,
            parameters: form.parameters.into_iter().map(read_param).collect(),
            movement: form.movement.map_or(Movement::None, read_movement),
            reach: form.reach.unwrap_or(Self::new("").reach),
            reveals_truth: form.truth,
            saves: form.saves,
            screenshots: form.screenshots,
            real_time: form.real_time,
            reusable: form.reusable,
            ends: form.ends,
            wired: form.wired,
            shows_all_state: form.shows_all_state,
            most_snapshots: form.most_snapshots,
            controls: form.controls.map(Into::into),
            body_comes_and_goes: form.body,
            skips: form.skips,
            messaging: form.messaging.map(Into::into),
            configurable: form.configurable,
            name: form.name,
        };
        description.validate().map_err(serde::de::Error::custom)?;
        Ok(description)
    }
}

fn write_fields(fields: &[Field]) -> Named<TypeForm> {
    fields.iter().map(|field| (field.name.clone(), field.ty.into())).collect()
}

fn read_fields(fields: Named<TypeForm>) -> Vec<Field> {
    fields.0.into_iter().map(|(name, ty)| Field::new(name, ty.into())).collect()
}

fn write_param(param: &Param, default: &Value) -> ParamForm {
    ParamForm {
        name: param.name.clone(),
        ty: param.ty.into(),
        choices: param.choices.clone(),
        range: param.range.map(|(least, greatest)| (Some(least), Some(greatest))),
        default: default.clone(),
    }
}

fn read_param(form: ParamForm) -> Parameter {
    let ty = form.ty.into();
    let range = form.range.map(|(least, greatest)| {
        (least.unwrap_or(f64::NEG_INFINITY), greatest.unwrap_or(f64::INFINITY))
    });
    let choices = form.choices.into_iter().map(|choice| typed(choice, ty)).collect();
    Parameter {
        param: Param { name: form.name, ty, choices, range },
        default: typed(form.default, ty),
    }
}

fn write_kind(kind: &Kind) -> (Text, KindForm) {
    let when = |when: &When| match when.clone() {
        When::Never => None,
        When::Always => Some(WhenForm::Fixed(true)),
        When::If(name) => Some(WhenForm::If { r#if: name }),
        When::Unless(name) => Some(WhenForm::Unless { unless: name }),
    };
    let hazard = |Hazard { cost, radius }| HazardForm { cost: f64::min(cost, f64::MAX), radius };
    let form = KindForm {
        fields: write_fields(&kind.fields),
        operated_by: kind.operated_by.clone(),
        blocks: when(&kind.blocks),
        ends_game: when(&kind.ends_game),
        hazard: kind.hazard.map(hazard),
        moves: kind.moves,
        has_position: (kind.has_position != When::Always)
            .then(|| when(&kind.has_position).unwrap_or(WhenForm::Fixed(false))),
        extends: kind.extends.clone(),
    };
    (kind.name.clone(), form)
}

fn read_kind((name, form): (Text, KindForm)) -> Kind {
    let when = |form| match form {
        None | Some(WhenForm::Fixed(false)) => When::Never,
        Some(WhenForm::Fixed(true)) => When::Always,
        Some(WhenForm::If { r#if }) => When::If(r#if),
        Some(WhenForm::Unless { unless }) => When::Unless(unless),
    };
    Kind {
        name,
        fields: read_fields(form.fields),
        operated_by: form.operated_by,
        blocks: when(form.blocks),
        ends_game: when(form.ends_game),
        hazard: form.hazard.map(|HazardForm { cost, radius }| Hazard { cost, radius }),
        moves: form.moves,
        has_position: when(form.has_position.or(Some(WhenForm::Fixed(true)))),
        extends: form.extends,
    }
}

fn write_movement(movement: Movement) -> Option<MovementForm> {
    Some(match movement {
        Movement::None => return None,
        Movement::Grid { action, diagonals } => {
            MovementForm::Grid { action, diagonals: Some(diagonals.into()) }
        }
        Movement::Mesh { action, speed, radius, shrunk, sight } => {
            MovementForm::Mesh { action, speed, radius, shrunk, sight }
        }
        Movement::Free { action, speed, radius, sight } => {
            MovementForm::Free { action, speed, radius, sight }
        }
    })
}

fn read_movement(form: MovementForm) -> Movement {
    match form {
        MovementForm::Grid { action, diagonals } => {
            Movement::Grid { action, diagonals: diagonals.map_or(Diagonals::Never, Into::into) }
        }
        MovementForm::Mesh { action, speed, radius, shrunk, sight } => {
            Movement::Mesh { action, speed, radius, shrunk, sight }
        }
        MovementForm::Free { action, speed, radius, sight } => {
            Movement::Free { action, speed, radius, sight }
        }
    }
}
