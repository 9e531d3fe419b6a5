//! The game and the model that a `model` command is about.

use std::path::{Path, PathBuf};

use playproof_core::goal::{Notes, seq};
use playproof_input::{Diagnostic, Source, printable};
use playproof_lang::{Column, Script};
use playproof_machines::Machine;
use playproof_protocol::{Description, Value};
use playproof_runner::Result;
use playproof_runner::output::Stems;
use playproof_runner::recordings::capture::Policy;
use playproof_runner::recordings::paths::{portable, relative};
use playproof_runner::results::TestResult;
use playproof_runner::run::episode::{Episode, Keep};
use playproof_runner::run::{Options, Run};
use playproof_runner::shrink::write;
use playproof_runner::suite::Suite;
use playproof_solve::model::Model;

use crate::games::{Games, no_game};
use crate::reporting::warn;

const LEARNING: &str = "learn the model";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The test file with the game, its set-up, and any `machine`
    #[arg(value_name = "FILE")]
    pub file: PathBuf,
    /// A model that was learnt earlier
    #[arg(long, value_name = "PATH")]
    model: Option<PathBuf>,
    /// The seed of the game
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: u64,
    /// The most steps that learning may take [default: 2000000]
    #[arg(long, value_name = "STEPS", value_parser = crate::values::parse_count::<u64>)]
    budget: Option<u64>,
    #[command(flatten)]
    pub games: Games,
}

/// A file's game, which may not have started.
pub struct Subject<'a> {
    pub args: &'a Args,
    pub script: Script,
    /// The file with one empty test in place of its own.
    suite: Suite,
    given: Option<Model>,
}

/// Where a machine comes from.
pub enum Origin {
    Written(Machine),
    Learnt(Model),
}

impl Origin {
    /// Does `work` with the machine, for properties that read these columns.
    pub fn with_machine<T>(&self, read: &[Column], work: impl FnOnce(&Machine) -> T) -> T {
        match self {
            Self::Written(machine) => work(machine),
            Self::Learnt(model) => work(&Machine::learnt(model, read)),
        }
    }
}

impl<'a> Subject<'a> {
    pub fn open(args: &'a Args) -> Result<Self> {
        let script = Script::read(&args.file)?;
        let given = args.model.as_deref().map(Model::read).transpose()?;
        let name = args.file.display().to_string();
        let Some(game) = script.game.clone() else {
            return Err(no_game(&args.file));
        };
        // Read after another source, the file counts as an import, and keeps its tests to itself.
        let own = Source::new(name, &format!("test \"{LEARNING}\" {{}}"));
        let sources = std::iter::once(own).chain(script.sources.iter().cloned());
        let mut empty = Script::of_sources(sources, script.folder.clone())?;
        empty.game = Some(game);
        let suite = Suite::prepare(empty, &args.games, &args.games.set, &[])?;
        let suite = suite.ok_or_else(|| Diagnostic::error("expected a game"))?;
        suite.launcher.warnings().iter().for_each(warn);
        Ok(Self { args, script, suite, given })
    }

    /// The game's description, if it started.
    pub fn description(&self) -> Option<&Description> {
        self.suite.compiled.as_ref().ok().map(|it| &it.description)
    }

    pub fn given(&self) -> Option<&Model> {
        self.given.as_ref()
    }

    /// What the files that are written for it are called.
    pub fn stem(&self) -> String {
        Stems::default().unique(&self.args.file.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// Plays the file's set-up, and learns all that can be learnt from there.
    pub fn learn(&self, out: &Path) -> Result<(TestResult, Option<Model>)> {
        let episode = Episode { name: &LEARNING.into(), site: None, seed: self.args.seed };
        let started = self.suite.compiled.as_ref().map_err(Clone::clone);
        let (compiled, mut game) =
            match started.and_then(|it| Ok((it, self.suite.launcher.launch()?))) {
                Ok(started) => started,
                Err(error) => return Ok((episode.unstarted(error).result, None)),
            };
        let mut plan = compiled.tests[0].plan.clone();
        plan.parts[0].goal = seq([plan.parts[0].goal.clone(), playproof_solve::learn()]);
        plan.notes = self.given.clone().map(Notes::new).unwrap_or_default();
        plan.budget = self.args.budget.unwrap_or(plan.budget);
        plan.budget_grows = self.args.budget.is_none();
        plan.properties.clear();
        let (archive, stem) =
            (self.suite.archive(out, Policy::Failures), self.stem() + "-learning");
        let keep = Keep { recording: archive.as_ref().map(|it| (it, &*stem)), ..Keep::default() };
        let played = episode.play(&mut *game, &plan, keep)?;
        Ok((played.result, played.notes.get().cloned()))
    }

    /// The given model, or else the file's machine, or else a model learnt now. If that fails, it
    /// gives the result that says why.
    pub fn origin(&self, out: &Path) -> Result<std::result::Result<Origin, TestResult>> {
        if let Some(model) = &self.given {
            return Ok(Ok(Origin::Learnt(model.clone())));
        }
        if let Some(machine) = Machine::written_in(&self.script)? {
            return Ok(Ok(Origin::Written(machine)));
        }
        Ok(match self.learn(out)? {
            (result, Some(model)) if result.finding.is_none() => Ok(Origin::Learnt(model)),
            (result, _) => Err(result),
        })
    }

    /// Plays a file that was written for it, as `run` would.
    pub fn play(
        &self,
        path: &Path,
        out: PathBuf,
        threads: usize,
        record: Policy,
    ) -> Result<Vec<TestResult>> {
        let suites =
            Vec::from_iter(Suite::prepare(Script::read(path)?, &self.args.games, &[], &[])?);
        let options = Options {
            seeds: None,
            filter: None,
            threads,
            out,
            decisions: false,
            resume: false,
            record,
        };
        Run::new(&suites, &options).play_quietly()
    }

    /// The text of a file at `path` with these tests, which `command` wrote.
    pub fn file_of(&self, command: &str, path: &Path, tests: &[String]) -> String {
        let Suite { game, launcher, .. } = &self.suite;
        let game = write::game_from(path, game, &**launcher, &self.script.folder);
        let import = portable(&relative(&self.args.file, path.parent().unwrap_or(Path::new(""))));
        let (origin, import) = (printable(&import), Value::from(import.as_str()));
        format!(
            "# Written by `playproof {command}` from {origin}.\ngame {game}\nimport {import}\n\n{}",
            tests.join("\n")
        )
    }
}
