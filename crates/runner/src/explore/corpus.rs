//! The folder in which exploring keeps its routes from one build to the next, a file for each seed.
//! Machines that explore one seed together each have a stream of it, with a file of its own.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_explore::{Corpus, Exploration, Routes, is_same_fault};
use playproof_input::Diagnostic;
use serde_json::{Value, json};

use super::Part;
use super::corpus_file::{Failed, File, read};
use super::reached::{Reached, digests};
use crate::Result;
use crate::output::unwritable;

/// A corpus as it was before any seed began, so that no seed depends on how far another has got.
pub(super) struct Folder<'a> {
    path: &'a Path,
    sources: &'a [PathBuf],
    part: Part,
    /// With their names, those that reached the most first.
    files: Vec<(String, File)>,
}

/// What a seed has made of the corpus.
pub(super) struct Renewed {
    pub account: Value,
    file: File,
    is_whole: bool,
}

fn name_for(seed: u64, part: Part) -> String {
    match part {
        Part::Stream(number) => format!("corpus-seed{seed}-stream{number}.json"),
        Part::Whole | Part::Join => format!("corpus-seed{seed}.json"),
    }
}

impl<'a> Folder<'a> {
    /// Reads every seed's file. `sources` are the folders of the game's code.
    pub fn open(path: &'a Path, sources: &'a [PathBuf], part: Part) -> Result<Self> {
        if path.is_file() {
            return Err(Diagnostic::error("--corpus takes a folder, not a file").in_path(path));
        }
        let entries = fs::create_dir_all(path).and_then(|()| fs::read_dir(path));
        let mut names = Vec::new();
        for entry in entries.map_err(|error| unwritable(path, error))? {
            let name = entry.map_err(|error| unwritable(path, error))?.file_name();
            names.push(name.to_string_lossy().into_owned());
        }
        names.retain(|name| name.starts_with("corpus-") && name.ends_with(".json"));
        names.sort();
        let files = names.into_iter().map(|name| read(&path.join(&name)).map(|it| (name, it)));
        let mut files: Vec<(String, File)> = files.collect::<Result<_>>()?;
        files.sort_by_key(|(_, file)| {
            Reverse(file.reached.values().map(|it| it.lines.len()).sum::<usize>())
        });
        Ok(Self { path, sources, part, files })
    }

    /// The file that a seed goes on from: its own, or else the best.
    fn last(&self, seed: u64) -> Option<&(String, File)> {
        let own = name_for(seed, Part::Whole);
        self.files.iter().find(|(name, _)| *name == own).or(self.files.first())
    }

    fn streams(&self, seed: u64) -> impl Iterator<Item = &(String, File)> {
        let start = format!("corpus-seed{seed}-stream");
        self.files.iter().filter(move |(name, _)| name.starts_with(&start))
    }

    /// The routes that a seed must replay: those of its file, and one to each find of its streams.
    pub fn own(&self, seed: u64) -> Routes {
        let streams: Vec<Routes> = self.streams(seed).map(|(_, file)| file.routes()).collect();
        let last = self.last(seed).filter(|(last, _)| self.streams(seed).all(|it| it.0 != *last));
        let last = last.map(|(_, it)| Routes { segments: it.segments.clone(), finds: Vec::new() });
        match (last, streams.is_empty()) {
            (last, true) => last.unwrap_or_default(),
            (last, false) => Routes::joined(last.iter().chain([&Routes::distilled(&streams)])),
        }
    }

    pub fn corpus<'c>(&'c self, seed: u64, own: &'c Routes) -> Corpus<'c> {
        let is_all = self.part == Part::Join;
        let last = self.last(seed).map(|(name, _)| name);
        let others =
            self.files.iter().filter(|(it, _)| Some(it) != last && !it.contains("-stream"));
        let others = others.filter(|_| !is_all).map(|(_, it)| &it.segments[..]);
        Corpus { own: &own.segments, others: others.collect(), is_all }
    }

    /// Takes in a seed's `findings`. A stream keeps them for the join. A join gives those of the
    /// streams that didn't come again, and then has no more use for their files.
    pub fn conclude(
        &self,
        seed: u64,
        Renewed { mut file, is_whole, account }: Renewed,
        findings: Vec<&Finding>,
    ) -> Result<Vec<Finding>> {
        // What a property is owed in one stream may have come in another.
        let is_final =
            |it: &&Finding| it.reason.verdict() >= Verdict::Fail && it.reason != Reason::Unfinished;
        let findings: Vec<&Finding> = findings.into_iter().filter(is_final).collect();
        let mut earlier: Vec<Finding> = Vec::new();
        for failed in self.streams(seed).flat_map(|(_, file)| &file.failures) {
            let (failed, mut known) = (failed.finding(), earlier.iter());
            let is_same = |it: &Finding| is_same_fault(it, &failed);
            if !known.any(is_same) && !findings.iter().copied().any(is_same) {
                earlier.push(*failed);
            }
        }
        match self.part {
            Part::Whole => {}
            Part::Stream(_) => {
                let all = earlier.iter().chain(findings);
                file.failures = all.map(Failed::of).collect();
                file.write(&self.path.join(name_for(seed, self.part)))?;
            }
            Part::Join => {
                let done = self.streams(seed).filter(|_| is_whole && account["error"].is_null());
                done.for_each(|(name, _)| _ = fs::remove_file(self.path.join(name)));
                return Ok(earlier);
            }
        }
        Ok(Vec::new())
    }

    /// Stores what a seed found, and tells how that compares with the last build.
    pub fn renew(
        &self,
        (seed, own): (u64, &Routes),
        found: &mut Exploration,
        is_cut_short: bool,
    ) -> Option<Renewed> {
        let (renewal, last) = (found.corpus.take()?, self.last(seed));
        let code = &found.coverage.code;
        let mut reached: BTreeMap<String, Reached> = BTreeMap::new();
        for file in code.files().filter(|file| file.run > 0) {
            let lines = code.lines_run(file.path).collect();
            let digests = digests(file.path, self.sources);
            reached.insert(file.path.to_string(), Reached { lines, digests });
        }
        let is_whole = renewal.replayed_at.is_some() && !is_cut_short;
        let (mut lost, mut uncompared) = (BTreeMap::new(), Vec::new());
        for (path, before) in last.iter().flat_map(|(_, file)| &file.reached) {
            let now = reached.entry(path.clone()).or_insert_with(|| Reached {
                digests: digests(path, self.sources),
                ..Reached::default()
            });
            let mut lines = before.moved_to(&now.digests);
            lines.retain(|line| !now.lines.contains(line) && code.could_run(path, *line));
            if before.digests.is_empty() || now.digests.is_empty() {
                uncompared.push(path);
            } else if !is_whole {
                now.lines.extend(lines);
            } else if !lines.is_empty() {
                lost.insert(path, lines);
            }
        }
        reached.retain(|_, file| !file.lines.is_empty());
        // A broken build must not cost the routes that the mended one will need.
        let is_sound = is_whole && lost.is_empty() && found.failures.is_empty();
        let routes = if is_sound { renewal.routes } else { Routes::joined([own, &renewal.routes]) };
        let file = File::new(routes, reached, matches!(self.part, Part::Stream(_)));
        let steps: u64 = file.segments.iter().flat_map(|it| &it.moves).map(|it| it.steps).sum();
        let written = file.write(&self.path.join(name_for(seed, self.part)));
        let account = json!({
            "from": last.map(|(name, _)| name),
            "streams": self.streams(seed).count(),
            "replayed_at": renewal.replayed_at,
            "covered_at": renewal.covered_at,
            "lost": is_whole.then_some(lost),
            "uncompared": uncompared,
            "kept_steps": written.is_ok().then_some(steps),
            "error": written.err().map(|error| error.message().to_string()),
        });
        Some(Renewed { account, file, is_whole })
    }
}
