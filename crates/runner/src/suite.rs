//! Finding test files and getting them ready to play. All bad input shows up here, before any play.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playproof_core::check::{Probe, Property};
use playproof_input::Diagnostic;
use playproof_lang::{Compiler, GameLine, Script, Setting, Test, error_at};
use playproof_protocol::{Description, Fault, GameError};
use walkdir::{DirEntry, WalkDir};

use crate::Result;
use crate::games::{Catalog, Launcher, overridden};
use crate::recordings::capture::{Archive, Policy};
use crate::recordings::start;
use crate::run::trace;

/// One test file with its game.
pub struct Suite {
    /// The parsed file.
    pub script: Script,
    /// Its `game` line, with `--set` and `--game` applied.
    pub game: GameLine,
    /// What starts that game.
    pub launcher: Arc<dyn Launcher>,
    /// What opens it with other settings.
    pub catalog: Arc<dyn Catalog>,
    /// Its tests, or why the game wouldn't describe itself.
    pub compiled: std::result::Result<Compiled, GameError>,
}

/// A file's tests, checked against its game.
pub struct Compiled {
    /// The description that they were checked against.
    pub description: Description,
    /// The tests, in the file's order.
    pub tests: Vec<Test>,
    /// The columns of the trace, if one is wanted.
    pub traced: Vec<Probe>,
}

impl Suite {
    /// Opens the script's game and compiles against it. A script with no game gives none.
    pub fn prepare(
        script: Script,
        catalog: &dyn Catalog,
        overrides: &[Setting],
        traced: &[String],
    ) -> Result<Option<Self>> {
        let Some(game) = script.game.as_ref().map(|line| overridden(line, overrides)) else {
            return match script.tests().next() {
                Some((_, site, _)) => Err(error_at(site, "this test has no game to play")
                    .help("start the file with a line such as `game lab(level = \"office.csv\")`")),
                None => Ok(None),
            };
        };
        let game = catalog.resolve(game)?;
        let launcher = catalog.open(&game, &script.folder)?;
        let compiled = match describe(&*launcher) {
            Ok(description) => {
                let mut compiler = Compiler::for_game(&script, &description);
                let traced = trace::columns(traced, &script, &description, &mut compiler)?;
                let mut tests = compiler.tests()?;
                compiler.check_unused()?;
                for test in &mut tests {
                    start::apply(test, &description, &script.folder)?;
                }
                Ok(Compiled { tests, traced, description })
            }
            Err(error) => Err(error),
        };
        Ok(Some(Self { script, game, launcher, catalog: catalog.shared(), compiled }))
    }

    /// Where its episodes are recorded, if its game started.
    pub fn archive(&self, folder: &Path, policy: Policy) -> Option<Archive> {
        let description = &self.compiled.as_ref().ok()?.description;
        Some(Archive::of_script(
            &self.script,
            &self.game,
            &*self.launcher,
            description,
            folder,
            policy,
        ))
    }

    /// The properties that each of its tests checks.
    pub fn properties(&self) -> &[Arc<Property>] {
        let first = self.compiled.as_ref().ok().and_then(|compiled| compiled.tests.first());
        first.map_or(&[], |test| &test.plan.properties)
    }
}

fn describe(launcher: &dyn Launcher) -> std::result::Result<Description, GameError> {
    let description = launcher.launch()?.describe().clone();
    description.validate().map_err(|why| GameError::new(Fault::Protocol, why))?;
    Ok(description)
}

/// The files among `paths`, and those with the extension in the folders among them, each once.
///
/// Folders are searched in name order. Hidden ones and `skipped` are left out.
pub fn find_files(paths: &[PathBuf], extension: &str, skipped: &Path) -> Result<Vec<PathBuf>> {
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let skipped = identity(skipped);
    let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
    let is_named =
        |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
    let is_wanted = |path: &Path| {
        !is_hidden(path) && if path.is_dir() { identity(path) != skipped } else { is_named(path) }
    };
    for root in paths {
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let is_entered = |entry: &DirEntry| {
            (entry.depth() == 0 || is_wanted(entry.path())) && seen.insert(identity(entry.path()))
        };
        for entry in walk.filter_entry(is_entered) {
            let error = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => {
                    files.push(entry.into_path());
                    continue;
                }
                Err(error) => error,
            };
            // A link that leads in a circle has no cause, and hides no file.
            let (path, Some(cause)) = (error.path().unwrap_or(root), error.io_error()) else {
                continue;
            };
            if error.depth() == 0 || is_wanted(path) {
                return Err(Diagnostic::error(format!("can't read it: {cause}")).in_path(path));
            }
        }
    }
    Ok(files)
}
