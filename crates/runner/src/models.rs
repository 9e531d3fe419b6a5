//! The models that searches start from, and those that they leave in the output folder.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use playproof_core::episode::Plan;
use playproof_core::goal::Notes;
use playproof_input::{Diagnostic, Source};
use playproof_lang::Test;
use playproof_solve::model::Model;

use crate::Result;
use crate::output::write_file;
use crate::recordings::paths::absolute;
use crate::results::TestResult;
use crate::suite::find_files;

/// How many of a test's seeds leave a model, from its first on.
const MOST_SEEDS: u64 = 100;
const MOST_CORRECTIONS: usize = 12;

/// The models that a run starts from.
#[derive(Default)]
pub struct Priors {
    for_all: Option<Notes>,
    by_file_name: BTreeMap<String, Notes>,
    /// The folders that they were read from.
    folders: BTreeSet<PathBuf>,
}

impl Priors {
    /// Reads one model for all episodes, or a folder of those that an earlier run left.
    pub fn read(path: &Path) -> Result<Self> {
        let read = |path: &Path| Model::read(path).map(Notes::new);
        let folder_of = |file: &Path| absolute(file).parent().map(Path::to_owned);
        if !path.is_dir() {
            let folders = folder_of(path).into_iter().collect();
            return Ok(Self { for_all: Some(read(path)?), folders, ..Self::default() });
        }
        let mut priors = Self::default();
        for file in find_files(&[path.to_owned()], "json", Path::new(""))? {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            if name.contains("-seed") {
                priors.by_file_name.insert(name.into(), read(&file)?);
                priors.folders.extend(folder_of(&file));
            }
        }
        if priors.by_file_name.is_empty() {
            return Err(Diagnostic::error("no run has left a model in this folder")
                .in_path(path)
                .help("name a model's file, or the `models` folder of an earlier run"));
        }
        Ok(priors)
    }

    /// What tells these from another run's, if there are any.
    pub(crate) fn identity(&self, out: &Path) -> Option<String> {
        // The run writes over these as it plays, so its next shard or its resumption finds others.
        if self.folders.contains(&absolute(&out.join("models"))) {
            return Some("an earlier run's models".into());
        }
        let content = |notes: &Notes| notes.get().map(Model::to_json).unwrap_or_default();
        let named = self.by_file_name.iter().map(|(name, it)| format!("{name}\n{}", content(it)));
        self.for_all.iter().map(content).chain(named).reduce(|all, next| all + &next)
    }

    /// The plan of one episode, with the model of the first of `stems` that has one.
    pub fn plan<'a>(&self, test: &'a Test, stems: [&str; 2], seed: u64) -> Cow<'a, Plan> {
        let named = |stem| self.by_file_name.get(&file_name(stem, seed));
        match self.for_all.as_ref().or_else(|| stems.into_iter().find_map(named)) {
            Some(notes) => Cow::Owned(Plan { notes: notes.clone(), ..test.plan.clone() }),
            None => Cow::Borrowed(&test.plan),
        }
    }
}

fn file_name(stem: &str, seed: u64) -> String {
    format!("{stem}-seed{seed}.json")
}

/// Where an episode leaves its model, if it is among those that do.
pub fn path_for(out: &Path, stem: &str, seed: u64, seeds: &RangeInclusive<u64>) -> Option<PathBuf> {
    (seed - seeds.start() < MOST_SEEDS).then(|| out.join("models").join(file_name(stem, seed)))
}

/// Writes the model as JSON, and tells the result of it. A failure doesn't change the verdict.
pub fn keep(model: &Model, earlier: Option<&Model>, path: &Path, result: &mut TestResult) {
    if let Err(error) = save(model, earlier, path, result) {
        result.notes.push(format!("the learnt model wasn't kept: {}", error.message()));
    }
}

/// Writes the model as JSON, and tells the result of it and of what it corrects.
pub fn save(
    model: &Model,
    earlier: Option<&Model>,
    path: &Path,
    result: &mut TestResult,
) -> Result<()> {
    let mut corrections = earlier.map(|it| model.corrections(it)).unwrap_or_default();
    if corrections.len() > MOST_CORRECTIONS {
        let more = corrections.split_off(MOST_CORRECTIONS).len();
        corrections.push(format!("and {more} more"));
    }
    if !corrections.is_empty() {
        let doubt = if model.complete { "" } else { ", as far as can be told" };
        result.notes.push(format!("the model was repaired{doubt}: {}", corrections.join(", ")));
    }
    write_file(path, |file| file.write_all(model.to_json().as_bytes()))?;
    result.details_mut().model = Some(path.to_string_lossy().into());
    Ok(())
}

/// The model that a result names, if it is still there and has no more bytes than this.
pub fn of_result(result: &TestResult, most_bytes: u64) -> Option<Model> {
    let path = Path::new(result.details().model.as_ref()?);
    Model::parse(&*Source::read(Some(path).filter(|it| it.is_file())?, most_bytes).ok()?).ok()
}
