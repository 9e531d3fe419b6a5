//! How a `game` line becomes a game, without this crate knowing any.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use playproof_input::{Diagnostic, Source};
use playproof_lang::{GameLine, Setting, error_at};
use playproof_protocol::{Description, Fault, Game, GameError, Text, Value};

use crate::Result;

/// Starts one game with fixed parameters, as often as needed and on any thread.
pub trait Launcher: Send + Sync {
    /// Starts it.
    fn launch(&self) -> std::result::Result<Box<dyn Game>, GameError>;

    /// How many copies of it one search gets, if the user asks for `wanted` or else for nothing.
    fn workers(&self, _wanted: Option<usize>, _usual: usize) -> usize {
        1
    }

    /// What is odd about its parameters or files.
    fn warnings(&self) -> &[Diagnostic] {
        &[]
    }

    /// The files that it was made from, each with the parameter that names it, for recordings.
    fn files(&self) -> Vec<(Text, Arc<Source>)> {
        Vec::new()
    }

    /// The time limits that flags set, in seconds. A replay needs them to see the same hang.
    fn timeouts(&self) -> BTreeMap<String, f64> {
        BTreeMap::new()
    }
}

/// The games that `game` lines can name.
pub trait Catalog: Send + Sync {
    /// A copy, for opening the game with other settings during a run.
    fn shared(&self) -> Arc<dyn Catalog>;

    /// The line that [`open`](Self::open) takes in place of `line`.
    fn resolve(&self, line: GameLine) -> Result<GameLine> {
        Ok(line)
    }

    /// Checks the line and loads what it names. Its paths are relative to `folder`.
    fn open(&self, line: &GameLine, folder: &Path) -> Result<Arc<dyn Launcher>>;
}

/// A game that was started again, if what was compiled for `before` still fits it.
pub fn same_as_before(
    game: Box<dyn Game>,
    before: &Description,
) -> std::result::Result<Box<dyn Game>, GameError> {
    let cause = "the game describes itself differently each time it starts, if only in the order of \
                 its keys";
    if game.describe() == before { Ok(game) } else { Err(GameError::new(Fault::Protocol, cause)) }
}

/// A `--set KEY=VALUE`. The value is a number or a flag if it looks like one and isn't in quotes.
pub fn parse_setting(text: &str) -> std::result::Result<Setting, String> {
    let (key, value) = text
        .split_once('=')
        .filter(|(key, _)| !key.trim().is_empty())
        .ok_or("expected KEY=VALUE")?;
    let quoted = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
    let value = quoted
        .map(Value::from)
        .or_else(|| value.parse::<bool>().ok().map(Value::from))
        .or_else(|| value.parse().ok().map(Value::Int))
        .or_else(|| value.parse::<f64>().ok().filter(|real| real.is_finite()).map(Value::from))
        .unwrap_or_else(|| value.into());
    Ok(Setting { key: key.trim().into(), value, site: None })
}

/// `line` with `overrides` in place of its own settings of the same keys.
pub fn overridden(line: &GameLine, overrides: &[Setting]) -> GameLine {
    let mut line = line.clone();
    for setting in overrides {
        line.settings.retain(|own| own.key != setting.key);
        line.settings.push(setting.clone());
    }
    line
}

/// An error about a setting, wherever it was given.
pub fn setting_error(setting: &Setting, message: impl Into<String>) -> Diagnostic {
    match &setting.site {
        Some(site) => error_at(site, message),
        None => Diagnostic::error(format!("--set {}: {}", setting.key, message.into())),
    }
}
