//! `playproof derive`.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use playproof_input::{Diagnostic, Source, printable};
use playproof_lang::{GOALS_EXTENSION, GoalFile, Script};
use playproof_mas::goals::update::{Changes, marked, update};
use playproof_mas::goals::{LEVELS, derive};
use playproof_protocol::Value;
use playproof_runner::Result;
use playproof_runner::output::replace_file;
use playproof_runner::recordings::paths::{portable, relative};
use playproof_runner::results::Status;
use playproof_runner::suite::find_files;

use crate::reporting::warn;

pub const EXIT_STATUS: &str = "\
Exit status:
  0  the suites are up to date
  1  with --check, one is behind the model
  2  bad usage or input";

#[derive(clap::Args)]
pub struct Args {
    /// A goal model, or a folder that holds one .goals file
    #[arg(value_name = "MODEL", default_value = ".")]
    model: PathBuf,
    /// The folder of the suites [default: the model's]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write nothing, and fail if the suites are behind the model
    #[arg(long)]
    check: bool,
}

pub fn execute(args: &Args) -> Result<Status> {
    let path = match &find_files(
        std::slice::from_ref(&args.model),
        GOALS_EXTENSION,
        Path::new("playproof-out"),
    )?[..]
    {
        [only] => only.clone(),
        all => {
            let message =
                format!("there are {} `.{GOALS_EXTENSION}` files here; name one", all.len());
            return Err(Diagnostic::error(message).in_path(&args.model));
        }
    };
    let (file, home) = (GoalFile::read(&path)?, path.parent().unwrap_or(Path::new("")));
    let folder = args.out.as_deref().unwrap_or(home);
    let skeletons = derive::skeletons(&file.model);
    let mut taken = BTreeSet::new();
    let mut suites = Vec::new();
    for level in LEVELS {
        let suite = folder.join(format!("{level}.play"));
        let text = read(&suite, &path, &mut taken)?;
        suites.push((suite, text));
    }
    let mut is_behind = false;
    for (level, (suite, old)) in suites.iter().enumerate() {
        let wanted: Vec<_> = skeletons.iter().filter(|it| it.level == level).collect();
        if old.is_none() && wanted.iter().all(|it| taken.contains(&it.name)) {
            continue;
        }
        let start = old.clone().unwrap_or_else(|| head(&file, &path, folder, LEVELS[level]));
        let (new, changes) = update(&start, &wanted, &taken);
        is_behind |= new != start || !changes.outdated.is_empty();
        if new != start && !args.check {
            replace(suite, &new)?;
        }
        tell(suite, &changes);
    }
    if file.game.is_none() && is_behind {
        warn("The model has no `game` line, so give each new suite one.");
    }
    Ok(if is_behind && args.check { Status::Failed } else { Status::Passed })
}

/// A suite's text as it is on disk, if it exists. Its cases are added to `taken`.
fn read(suite: &Path, model: &Path, taken: &mut BTreeSet<String>) -> Result<Option<String>> {
    let refuse = |why: String| Diagnostic::error(why).in_path(suite);
    if suite.symlink_metadata().is_err() {
        return Ok(None);
    }
    // Only the text is parsed: a suite that names a goal which is gone must still be updated.
    let names = Script::case_names(&Source::read(suite, 4 << 20)?)?;
    let text = fs::read_to_string(suite)
        .map_err(|why| refuse(format!("can't update it: {why}")).help("save it as UTF-8"))?;
    let model = model.file_name().unwrap_or_default().to_string_lossy();
    if !text.contains(&*model) && marked(&text).next().is_none() {
        return Err(refuse(format!("this file is not a suite of `{model}`"))
            .help("move it, or give `--out` another folder"));
    }
    taken.extend(marked(&text).map(String::from).chain(names.iter().map(ToString::to_string)));
    Ok(Some(text))
}

/// How a new suite in `folder` starts.
fn head(file: &GoalFile, model: &Path, folder: &Path, level: &str) -> String {
    let home = model.parent().unwrap_or(Path::new(""));
    let way = |path: &Path| Value::from(portable(&relative(path, folder)));
    let mut text = format!(
        "# The {level} level. Replace each `todo`; `playproof derive` keeps what you write.\n"
    );
    if let Some((line, written)) = &file.game {
        let mut settings: Vec<_> =
            line.settings.iter().map(|it| (it.key.clone(), it.value.clone())).collect();
        let is_program = matches!(line.name.as_str(), "exec" | "pygame" | "godot" | "web");
        let key = if is_program { "folder" } else { "level" };
        let own = settings.extract_if(.., |(own, _)| own == key).last();
        let own =
            own.as_ref().and_then(|(_, value)| value.as_str()).or((key == "folder").then_some(""));
        let game = match own.filter(|_| relative(home, folder) != Path::new("")) {
            None => written.clone(),
            Some(own) => {
                settings.push((key.into(), way(&home.join(own))));
                let args = line.args.iter().map(|(value, _)| value.clone()).collect();
                let spec = playproof_recording::GameSpec {
                    name: line.name.clone(),
                    args,
                    settings,
                    ..Default::default()
                };
                playproof_runner::recordings::spelling::game(&spec)
            }
        };
        text += &format!("game {game}\n");
    }
    text += &format!("goals {}\n", way(model));
    text.extend(
        file.imports.iter().map(|import| format!("import {}\n", way(&home.join(import.as_str())))),
    );
    text
}

/// A full disk or a kill must not cost the user's tests, so the new text is complete before it is in place.
fn replace(suite: &Path, text: &str) -> Result<()> {
    let suite = suite.canonicalize().unwrap_or_else(|_| suite.into());
    replace_file(&suite, |file| file.write_all(text.as_bytes()))
}

fn tell(suite: &Path, Changes { added, refreshed, removed, kept, orphans, outdated }: &Changes) {
    let counts = [
        (added, "added"),
        (refreshed, "refreshed"),
        (removed, "removed"),
        (kept, "edited and kept"),
    ];
    let counts: Vec<_> = counts
        .iter()
        .filter(|(count, _)| **count > 0)
        .map(|(count, word)| format!("{count} {word}"))
        .collect();
    let account = if counts.is_empty() { "up to date".into() } else { counts.join(", ") };
    _ = writeln!(std::io::stdout(), "{}: {account}", printable(&suite.to_string_lossy()));
    for (name, sum) in outdated {
        let cause = format!("the model has changed since \"{name}\" was edited");
        let help =
            format!("bring the test up to date, and put {sum} in the `# derived` line above it");
        warn(Diagnostic::warning(cause).in_path(suite).help(help));
    }
    for name in orphans {
        let warning =
            Diagnostic::warning(format!("the model no longer calls for \"{name}\"")).in_path(suite);
        warn(warning.help("remove the test, or the `# derived` line above it"));
    }
}
