use std::path::{Path, PathBuf};

use playproof_input::suggestion;
use playproof_protocol::{Description, Game, GameError};
use playproof_recording::{GameSpec, Place};
use playproof_remote::{Exec, Options, RemoteGame, Target};
use playproof_runner::recordings::paths::{absolute, portable, relative};

use crate::{InputError, Text, Value};

/// A game that is a program of its own and speaks the protocol, as `game exec(...)` names one.
///
/// It runs in the working folder, as a supervised child: a crash or a hang is a verdict, and no
/// process outlives the test.
#[derive(Clone, Debug)]
#[must_use = "a program does nothing until it is started"]
pub struct Program {
    exec: Exec,
    options: Options,
}

impl Program {
    /// The program at this path, or with this name on `PATH`.
    pub fn new(program: impl Into<String>) -> Self {
        let (program, args, folder) = (program.into(), Vec::new(), PathBuf::new());
        Self {
            exec: Exec { program, args, folder, listen: None, env: Vec::new() },
            options: Options::default(),
        }
    }

    /// Adds an argument. No shell sees it.
    pub fn arg(mut self, arg: impl Into<String>) -> Self {
        self.exec.args.push(arg.into());
        self
    }

    /// Sets one of the game's parameters.
    pub fn set(mut self, key: impl Into<Text>, value: impl Into<Value>) -> Self {
        self.options.settings.insert(key.into(), value.into());
        self
    }

    /// Starts it. Dropping the game ends it.
    pub fn start(&self) -> Result<Box<dyn Game>, GameError> {
        let game = RemoteGame::open(Target::Exec(self.exec.clone()), self.options.clone())?;
        Ok(playproof_mas::post::connect(Box::new(game)))
    }

    pub(crate) fn check_settings(&self, game: &Description) -> Result<(), InputError> {
        self.options.settings.iter().try_for_each(|(key, value)| check_setting(game, key, value))
    }

    /// A game may refuse to start over a bad setting, and still describe itself without any.
    pub(crate) fn check_settings_apart(&self) -> Result<(), InputError> {
        let bare = Self { exec: self.exec.clone(), options: Options::default() };
        match (!self.options.settings.is_empty()).then(|| bare.start()) {
            Some(Ok(game)) => self.check_settings(game.describe()),
            _ => Ok(()),
        }
    }

    /// What `playproof replay` needs to start it again from a recording in `folder`.
    pub(crate) fn as_recorded(&self, folder: &Path) -> (GameSpec, Place) {
        let words = std::iter::once(&self.exec.program).chain(&self.exec.args);
        let game = GameSpec {
            name: "exec".into(),
            args: words.map(|word| word.as_str().into()).collect(),
            settings: self.options.settings.clone().into_iter().collect(),
            ..GameSpec::default()
        };
        let (here, path) = (Path::new("."), |path: PathBuf| PathBuf::from(portable(&path)));
        let place = Place {
            absolute: path(absolute(here)),
            from_recording: path(relative(here, folder)),
            from_working_folder: path(relative(here, here)),
        };
        (game, place)
    }
}

fn check_setting(game: &Description, key: &str, value: &Value) -> Result<(), InputError> {
    let Some(parameter) = game.parameter(key) else {
        let declared = game.parameters.iter().map(|it| it.param.name.as_str());
        let message = format!("the game `{}` declares no parameter `{key}`", game.name);
        return Err(InputError::error(message).help(suggestion(key, declared)));
    };
    parameter.param.check(value).map_err(InputError::error)
}
