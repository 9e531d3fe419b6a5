//! Recording episodes as they are played.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playproof_core::episode::Plan;
use playproof_core::finding::Reason;
use playproof_lang::{GameLine, Script};
use playproof_protocol::supervision::output_tail;
use playproof_protocol::{Description, Game, Text};
use playproof_recording::{
    EXTENSION, Ending, GameFile, GameSpec, Header, Key, Place, Recorder, Setup, TextFile,
};

use super::paths::{absolute, portable, relative, shell_word};
use crate::games::Launcher;
use crate::results::TestResult;

/// Which episodes leave a recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Policy {
    /// Those that don't pass.
    #[default]
    Failures,
    /// Every one.
    All,
    /// Nothing is recorded.
    None,
}

/// Where the episodes of one game and one set of checks are recorded.
#[derive(Clone, Debug)]
pub struct Archive {
    /// What they share.
    pub setup: Arc<Setup>,
    /// The output folder.
    pub folder: PathBuf,
    /// Which of them are kept.
    pub policy: Policy,
}

/// One episode's recording, before it is known whether it will be kept.
pub struct Capture<'a> {
    /// What must observe the episode.
    pub recorder: Recorder,
    archive: &'a Archive,
}

impl Archive {
    /// The archive in `folder` for the game that `line` of `script` opened.
    pub fn of_script(
        script: &Script,
        line: &GameLine,
        launcher: &dyn Launcher,
        description: &Description,
        folder: &Path,
        policy: Policy,
    ) -> Self {
        let path = |path: PathBuf| PathBuf::from(portable(&path));
        let setup = Setup {
            game: Some(game_spec(line, launcher, &script.folder)),
            place: Some(Place {
                absolute: path(absolute(&script.folder)),
                from_recording: path(relative(&script.folder, folder)),
                from_working_folder: path(relative(&script.folder, Path::new("."))),
            }),
            sources: script.sources.iter().map(|source| TextFile::from(&**source)).collect(),
            ..Setup::new(description.clone())
        };
        Self { setup: Arc::new(setup), folder: folder.into(), policy }
    }

    /// Starts recording the test `name`, to the file `STEM-seedN.rec`.
    pub fn capture(&self, stem: &str, name: &Text, seed: u64, plan: &Plan) -> Option<Capture<'_>> {
        if self.policy == Policy::None {
            return None;
        }
        let header = self.header(name, seed, plan);
        let path = self.folder.join(format!("{stem}-seed{seed}.{EXTENSION}"));
        let needs_seal = self.setup.game.as_ref().is_some_and(needs_consent);
        let key: fn() -> _ = if needs_seal { Key::of_user } else { || None };
        Some(Capture { recorder: Recorder::new(header, path, key), archive: self })
    }

    pub(crate) fn header(&self, name: &Text, seed: u64, plan: &Plan) -> Header {
        Header {
            setup: Arc::clone(&self.setup),
            name: name.clone(),
            seed,
            agents: plan.parts.iter().map(|part| part.agent).collect(),
            has_truth: plan.wants_truth,
        }
    }

    /// Whether an episode with this result leaves a recording.
    pub(crate) fn wants(&self, result: &TestResult) -> bool {
        self.policy == Policy::All || (self.policy == Policy::Failures && is_failure(result))
    }
}

fn is_failure(result: &TestResult) -> bool {
    !matches!(result.reason(), None | Some(Reason::NoTrigger | Reason::NoStart))
}

/// Whether opening the game starts a program or makes a connection.
pub fn needs_consent(game: &GameSpec) -> bool {
    !matches!(game.name.as_str(), "lab" | "dungeon" | "platform" | "forage")
}

/// The game that `line` opened, with the paths of its files relative to `folder`.
pub fn game_spec(line: &GameLine, launcher: &dyn Launcher, folder: &Path) -> GameSpec {
    let mut game = GameSpec {
        name: line.name.clone(),
        args: line.args.iter().map(|(value, _)| value.clone()).collect(),
        settings: line.settings.iter().map(|it| (it.key.clone(), it.value.clone())).collect(),
        files: Vec::new(),
        timeouts: launcher.timeouts(),
    };
    for (key, source) in launcher.files() {
        let name = portable(&relative(source.name.as_ref(), folder));
        let settings = game.settings.iter_mut().filter(|(own, _)| *own == key);
        settings.for_each(|(_, value)| *value = name.as_str().into());
        game.files.push(GameFile { key, file: TextFile { name, text: source.text.clone() } });
    }
    game
}

impl Capture<'_> {
    /// Keeps the recording if the policy wants it, and says so in `result`. A recording that can't
    /// be written never costs a verdict.
    pub fn finish(self, game: &mut dyn Game, result: &mut TestResult) {
        let (reason, is_failure) = (result.reason(), is_failure(result));
        if !self.archive.wants(result) {
            return;
        }
        let is_alive = !matches!(reason, Some(Reason::Crash | Reason::Hang | Reason::Protocol));
        let screenshot = (is_failure && is_alive && game.describe().screenshots)
            .then(|| catch_unwind(AssertUnwindSafe(|| game.screenshot())).ok()?.ok()?);
        let written = self.recorder.keep(Ending {
            finding: result.finding.clone(),
            steps: result.steps.unwrap_or(0),
            screenshot: screenshot.flatten(),
            output: output_tail(game),
            ..Ending::default()
        });
        if let Some(error) = written.error {
            let loss = if written.path.is_some() { "is cut short" } else { "couldn't be written" };
            result.notes.push(format!("the recording {loss}: {error}"));
        }
        result.replay =
            written.path.as_ref().zip(self.archive.setup.game.as_ref()).map(|(path, game)| {
                let is_unsealed = needs_consent(game) && Key::of_user().is_none();
                let consent = if is_unsealed { " --trust" } else { "" };
                format!("playproof replay {}{consent}", shell_word(path))
            });
        result.recording = written.path;
    }
}
