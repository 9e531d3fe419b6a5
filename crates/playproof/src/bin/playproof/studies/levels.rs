//! The levels that a learner is set to, and the flags that say how it sees them.

use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playproof_core::finding::Finding;
use playproof_input::Diagnostic;
use playproof_lang::{GameLine, Script, Setting};
use playproof_protocol::Game;
use playproof_runner::games::{Catalog, Launcher, overridden, parse_setting};
use playproof_runner::{Result, parallel};
use playproof_studies::Progress;
use playproof_studies::learning::{DEFAULT_CELL, DEFAULT_MOST_STATES, Failure, Learnt, Resolution};

use super::{Ticker, within};
use crate::games::{Games, no_game, parse_game};
use crate::reporting::{Reporting, warn};
use crate::values::parse_seeds;

/// How the names of the levels' measures start.
const MEASURED: [&str; 2] = ["difficulty.", "collaboration."];

#[derive(clap::Args)]
pub struct LevelArgs {
    /// The game: a .play file whose `game` line names it, or a name such as `lab` or `platform`
    #[arg(value_name = "FILE|GAME", id = "source")]
    game: String,
    /// Level files, each in turn the game's `level`
    #[arg(value_name = "LEVEL")]
    levels: Vec<PathBuf>,
    /// Make the levels by giving one of the game's parameters each of these values
    #[arg(long, value_name = "KEY=A,B,...", conflicts_with = "levels")]
    vary: Option<String>,
    /// Measure with each of these seeds, both ends included
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, default_value = "1")]
    pub seeds: RangeInclusive<u64>,
    /// A property of the levels in their order, which reads their measures. Repeatable
    #[arg(short = 'e', long = "formula", value_name = "FORMULA", allow_hyphen_values = true)]
    pub formulas: Vec<String>,
    /// Leave this field out of the state, such as a timer. Repeatable
    #[arg(long, value_name = "FIELD", help_heading = "States")]
    ignore: Vec<String>,
    /// Round places and other real numbers to multiples of this
    #[arg(long, value_name = "SIZE", default_value_t = DEFAULT_CELL, value_parser = within(1e-6..=1e6), help_heading = "States")]
    cell: f64,
    /// Give up on a level with more states than this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MOST_STATES, help_heading = "States")]
    states: usize,
    #[command(flatten)]
    games: Games,
}

pub struct Level {
    pub name: String,
    launcher: Arc<dyn Launcher>,
}

/// What a study made of one level with one seed, or how the game broke down.
pub struct Finished<'a, T> {
    pub level: &'a str,
    pub seed: u64,
    pub outcome: std::result::Result<T, Box<Finding>>,
}

impl LevelArgs {
    pub fn resolution(&self) -> Resolution {
        Resolution { cell: self.cell, ignored: self.ignore.clone(), most_states: self.states }
    }

    /// The file that names the game. If the command line does, it holds nothing else.
    pub fn script(&self) -> Result<(Script, GameLine)> {
        let path = Path::new(&self.game);
        let script = match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("play") => Script::read(path)?,
            _ if path.is_file() => {
                return Err(Diagnostic::error("the game comes before the levels")
                    .in_file(&self.game)
                    .help("put a .play file first, or a game's name such as `lab` or `platform`"));
            }
            _ => {
                let mut script = Script::default();
                script.game = Some(parse_game(&self.game)?);
                script
            }
        };
        let is_of_measures = |text: &String| MEASURED.iter().any(|it| text.contains(it));
        if script.property_texts(|_| true).iter().any(is_of_measures) {
            let help = "give one of the levels' measures with -e, or `check` the CSV file";
            warn(Diagnostic::warning("its properties are not checked").in_path(path).help(help));
        }
        let line = script.game.as_ref().ok_or_else(|| no_game(path))?;
        let line = self.games.resolve(overridden(line, &self.games.set))?;
        Ok((script, line))
    }

    /// Opens every level, so that a slip in the last one costs no training.
    pub fn open(
        &self,
        script: &Script,
        line: &GameLine,
        reporting: &Reporting,
    ) -> Result<Vec<Level>> {
        let mut variants: Vec<(String, Option<Setting>)> = Vec::new();
        for path in self.levels.iter().map(|path| path.to_string_lossy()) {
            variants.push((
                path.to_string(),
                Some(Setting { key: "level".into(), value: (*path).into(), site: None }),
            ));
        }
        if let Some(vary) = &self.vary {
            let refusal = |_| Diagnostic::error("--vary: expected KEY=A,B,...");
            let (key, values) = vary.split_once('=').ok_or(String::new()).map_err(refusal)?;
            for text in values.split(',').map(|value| format!("{key}={}", value.trim())) {
                variants.push((text.clone(), Some(parse_setting(&text).map_err(refusal)?)));
            }
        }
        if variants.is_empty() {
            let own = line
                .settings
                .iter()
                .find(|setting| setting.key == "level")
                .and_then(|it| it.value.as_str());
            variants.push((own.unwrap_or(&self.game).to_owned(), None));
        }
        let names = short_names(&variants.iter().map(|it| it.0.as_str()).collect::<Vec<_>>())?;
        let mut levels = Vec::new();
        for (name, (_, setting)) in names.into_iter().zip(variants) {
            if reporting.filter.as_ref().is_none_or(|filter| name.contains(filter)) {
                let mut line = overridden(line, setting.as_slice());
                // A learner reads `lab` through truth, so working out what is in sight would be wasted.
                if line.name == "lab" {
                    line = overridden(
                        &line,
                        &[Setting { key: "sight".into(), value: 0.into(), site: None }],
                    );
                }
                let games = self.games.without_overrides();
                let launcher = games.open(&line, &script.folder)?;
                launcher.warnings().iter().for_each(warn);
                levels.push(Level { name, launcher });
            }
        }
        Ok(levels)
    }

    /// Calls `measure` on each level with each seed. Every unfit level is named before it stops.
    pub fn each<'a, T: Send>(
        &self,
        levels: &'a [Level],
        reporting: &Reporting,
        measure: impl Fn(&mut dyn Game, u64, Progress<'_>) -> Learnt<T> + Sync,
    ) -> Result<Vec<Finished<'a, T>>> {
        let ticker = Ticker::new();
        let jobs =
            self.seeds.clone().flat_map(|seed| levels.iter().map(move |level| (level, seed)));
        let work = |(): &mut (), (level, seed): (&'a Level, u64)| {
            let label = format!("on {}, seed {seed}", level.name);
            let game = level.launcher.launch().map_err(Failure::from);
            (
                level,
                seed,
                game.and_then(|mut game| {
                    measure(&mut *game, seed, &|state| ticker.tell(&label, state))
                }),
            )
        };
        let (mut finished, mut errors) = (Vec::new(), Vec::new());
        _ = parallel::in_order(reporting.threads(), jobs, work, |(level, seed, outcome)| {
            let is_last = levels.last().is_some_and(|last| std::ptr::eq(last, level));
            match outcome {
                Ok(outcome) => {
                    finished.push(Finished { level: &level.name, seed, outcome: Ok(outcome) })
                }
                Err(Failure::Game(finding)) => {
                    finished.push(Finished { level: &level.name, seed, outcome: Err(finding) })
                }
                Err(Failure::Input(error)) if error.file().is_some() => errors.push(error),
                Err(Failure::Input(error)) => errors.push(error.in_file(&level.name)),
            }
            if is_last && !errors.is_empty() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let last = errors.pop();
        errors.iter().for_each(warn);
        last.map_or(Ok(finished), Err)
    }
}

/// Files' own names where those differ, so that `compare` can match the levels of two checkouts.
fn short_names(names: &[&str]) -> Result<Vec<String>> {
    fn short(name: &str) -> &str {
        name.rsplit(['/', '\\']).next().filter(|_| !name.contains(['=', '('])).unwrap_or(name)
    }
    let name = |name: &&str| match names.iter().filter(|other| short(other) == short(name)).count()
    {
        1 => Ok(short(name).to_owned()),
        _ if names.iter().filter(|other| *other == name).count() == 1 => Ok((*name).to_owned()),
        _ => Err(Diagnostic::error(format!("the level `{name}` is given twice"))),
    };
    names.iter().map(name).collect()
}
