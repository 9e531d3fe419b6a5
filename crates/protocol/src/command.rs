use std::collections::BTreeMap;
use std::fmt;

use crate::{Text, Type, Value};

/// Something that a game lets an agent do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// The name that `do` uses.
    pub name: Text,
    /// Its arguments, in order.
    pub params: Vec<Param>,
}

impl Action {
    /// Declares an action without arguments.
    pub fn new(name: impl Into<Text>) -> Self {
        Self { name: name.into(), params: Vec::new() }
    }

    /// Adds an argument.
    pub fn param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }
}

/// One argument of an action.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Param {
    /// Its name, for messages.
    pub name: Text,
    /// What it holds.
    pub ty: Type,
    /// The only values it takes, if there are few.
    pub choices: Vec<Value>,
    /// The least and the greatest number it takes.
    pub range: Option<(f64, f64)>,
}

impl Param {
    /// Declares an argument that takes any value of its type.
    pub fn new(name: impl Into<Text>, ty: Type) -> Self {
        Self { name: name.into(), ty, choices: Vec::new(), range: None }
    }

    /// Limits it to these values.
    pub fn one_of(mut self, choices: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        self.choices = choices.into_iter().map(Into::into).collect();
        self
    }

    /// Limits it to `least..=greatest`.
    pub fn within(mut self, least: f64, greatest: f64) -> Self {
        self.range = Some((least, greatest));
        self
    }

    /// Says why `value` doesn't fit, if it doesn't.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        let name = &self.name;
        if value.is_missing() || !self.ty.admits(value) {
            return Err(format!("`{name}` takes {}, not {value}", self.ty));
        }
        let is_value = |choice: &Value| {
            choice == value || (choice.as_f64().is_some() && choice.as_f64() == value.as_f64())
        };
        if !self.choices.is_empty() && !self.choices.iter().any(is_value) {
            let choices: Vec<String> = self.choices.iter().map(Value::to_string).collect();
            return Err(format!("`{name}` takes one of {}, not {value}", choices.join(", ")));
        }
        match (self.range, value.as_f64()) {
            (Some((least, greatest)), Some(number)) if number < least || number > greatest => {
                Err(format!("`{name}` takes {least} to {greatest}, not {value}"))
            }
            _ => Ok(()),
        }
    }
}

/// Something that a `game` line or `--set` may set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, and the values it takes.
    pub param: Param,
    /// Its value when it is not set.
    pub default: Value,
}

/// The parameters that were set, by name.
pub type Settings = BTreeMap<Text, Value>;

/// What one agent does in one step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// The name of a declared [`Action`].
    pub action: Text,
    /// One value for each of its arguments.
    pub args: Vec<Value>,
}

impl Command {
    /// A command without arguments.
    pub fn new(action: impl Into<Text>) -> Self {
        Self { action: action.into(), args: Vec::new() }
    }

    /// Adds an argument.
    pub fn arg(mut self, value: impl Into<Value>) -> Self {
        self.args.push(value.into());
        self
    }
}

/// Shows the command as a `.play` file would write it after `do`.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.action)?;
        for (index, arg) in self.args.iter().enumerate() {
            write!(f, "{}{arg}", if index == 0 { "" } else { ", " })?;
        }
        f.write_str(")")
    }
}
