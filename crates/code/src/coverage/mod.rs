//! Code coverage: of each run, of each folder of runs, and merged.

pub mod lcov;
mod summary;
mod versions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glob::Pattern;
use playproof_input::{Diagnostic, printable};
use playproof_traces::Lines;
use rustc_hash::FxHashMap;

use crate::Result;
use lcov::Item;
pub use summary::{Coverage, Share};
use versions::Version;

/// Which source files count.
#[derive(Default)]
pub struct Selection {
    /// If there are any, a file must match one.
    pub only: Vec<Pattern>,
    /// A file must match none.
    pub exclude: Vec<Pattern>,
}

impl Selection {
    fn has(&self, source: &str) -> bool {
        let matches = |pattern| is_match(pattern, source);
        (self.only.is_empty() || self.only.iter().any(matches)) && !self.exclude.iter().any(matches)
    }
}

/// Paths differ from machine to machine at their start, so a pattern may match any tail of one.
fn is_match(pattern: &Pattern, source: &str) -> bool {
    let mut tails = source.match_indices('/').map(|(at, _)| &source[at + 1..]).chain([source]);
    tails.any(|tail| pattern.matches(tail))
}

/// One source file over all runs.
#[derive(Default)]
struct File {
    places: FxHashMap<Item, usize>,
    marks: Vec<Mark>,
    /// The lines that each run reached, by the run's place.
    lines_by_run: BTreeMap<usize, usize>,
    version: Version,
    /// The first LCOV file that lists it.
    first_in: Option<PathBuf>,
}

/// Who reached one item. Runs come group by group, so the last of each is enough to count it once.
struct Mark {
    item: Item,
    runs: usize,
    last_run: Option<usize>,
    last_group: Option<usize>,
}

/// How many lines, functions and branches.
#[derive(Clone, Copy, Default)]
struct Reached([usize; 3]);

impl Reached {
    fn add(&mut self, item: &Item) {
        self.0[match item {
            Item::Line(_) => 0,
            Item::Function(_) => 1,
            Item::Branch(_) => 2,
        }] += 1;
    }
}

struct Run {
    name: String,
    group: usize,
    reached: Reached,
}

#[derive(Default)]
struct Gathered {
    files: BTreeMap<String, File>,
    runs: Vec<Run>,
    groups: Vec<(String, Reached)>,
}

/// Whether a file in a folder is taken for LCOV: by its name, or by its first line.
pub fn is_lcov(path: &Path) -> bool {
    let name = path.to_string_lossy();
    match &*playproof_traces::extension(&name) {
        "info" | "lcov" => true,
        // A copy of an earlier run.
        "bak" | "old" | "orig" => false,
        _ => !name.ends_with('~') && starts_as_lcov(path),
    }
}

fn starts_as_lcov(path: &Path) -> bool {
    let starts_so = |mut lines: Lines| {
        lines.advance().is_ok_and(|has_line| has_line)
            && lines.text().is_ok_and(|it| it.starts_with("TN:") || it.starts_with("SF:"))
    };
    path.is_file() && Lines::open(path, None).is_ok_and(starts_so)
}

/// Reads LCOV files. Each named test in each file is a run, and each folder a group of runs.
pub fn measure(files: &[PathBuf], selection: &Selection) -> Result<Coverage> {
    let mut folders: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    for file in files {
        folders.entry(file.parent().unwrap_or(file)).or_default().push(file);
    }
    let mut gathered = Gathered::default();
    for (folder, files) in folders {
        let name = Some(folder.display().to_string()).filter(|name| !name.is_empty());
        gathered.groups.push((name.unwrap_or(".".into()), Reached::default()));
        files.into_iter().try_for_each(|file| gathered.read(file, selection))?;
    }
    let coverage = Coverage::of(&gathered);
    let is_idle = |pattern: &&Pattern| !gathered.files.keys().any(|it| is_match(pattern, it));
    let cause = match selection.only.iter().find(is_idle) {
        _ if coverage.merged.lines.of == 0 => "no line of source is selected".to_owned(),
        Some(pattern) => format!("--only {pattern} selects no source file"),
        None => return Ok(coverage),
    };
    Err(Diagnostic::error(cause)
        .help("--only and --exclude match the paths on the `SF:` lines, or any tail of them"))
}

fn mismatch(source: &str, [first, path]: [&Path; 2], why: &str) -> Diagnostic {
    let other =
        if first == path { "another of its records".into() } else { first.to_string_lossy() };
    let (source, other) = (printable(source), printable(&other));
    Diagnostic::error(format!("this measures another `{source}` than {other} does: {why}"))
        .in_path(path)
        .help("runs add up only if they come from one build; delete the older files")
}

impl Gathered {
    fn read(&mut self, path: &Path, selection: &Selection) -> Result<()> {
        // A test's records may be spread over the file.
        let mut tests: BTreeMap<String, Vec<(String, Vec<usize>)>> = BTreeMap::new();
        let mut versions: BTreeMap<(String, String), Version> = BTreeMap::new();
        let mut clash = None;
        lcov::read(&mut Lines::open(path, None)?, |record| {
            let sources = tests.entry(record.test.clone()).or_default();
            if selection.has(&record.source) {
                let key = (record.source.clone(), record.test.clone());
                if let Err(why) = versions.entry(key).or_default().add(&record) {
                    clash.get_or_insert_with(|| mismatch(&record.source, [path, path], &why));
                }
                let file = self.files.entry(record.source.clone()).or_default();
                let places = record.items.into_iter().map(|(item, hit)| (file.place(item), hit));
                sources.push((record.source, places.filter(|it| it.1).map(|it| it.0).collect()));
            }
        })?;
        clash.map_or(Ok(()), Err)?;
        for ((source, _), version) in versions {
            let file = self.files.entry(source.clone()).or_default();
            let first = file.first_in.get_or_insert_with(|| path.into());
            file.version
                .join(version, &source)
                .map_err(|why| mismatch(&source, [first, path], &why))?;
        }
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        for (test, sources) in tests {
            let name = if test.is_empty() {
                file_name.to_string()
            } else {
                format!("{file_name}: {test}")
            };
            self.add_run(name, &sources);
        }
        Ok(())
    }

    fn add_run(&mut self, name: String, sources: &[(String, Vec<usize>)]) {
        let (run, group) = (self.runs.len(), self.groups.len() - 1);
        let mut reached = Reached::default();
        for (source, places) in sources {
            let Some(file) = self.files.get_mut(source) else { continue };
            let lines_before = reached.0[0];
            for place in places {
                let mark = &mut file.marks[*place];
                if mark.last_run.replace(run) != Some(run) {
                    mark.runs += 1;
                    reached.add(&mark.item);
                }
                if mark.last_group.replace(group) != Some(group) {
                    self.groups[group].1.add(&mark.item);
                }
            }
            *file.lines_by_run.entry(run).or_default() += reached.0[0] - lines_before;
        }
        self.runs.push(Run { name, group, reached });
    }
}

impl File {
    fn place(&mut self, item: Item) -> usize {
        *self.places.entry(item).or_insert_with_key(|item| {
            self.marks.push(Mark { item: item.clone(), runs: 0, last_run: None, last_group: None });
            self.marks.len() - 1
        })
    }
}
