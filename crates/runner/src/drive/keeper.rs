//! Writing a driven episode's recordings, each beside the `.play` file that it holds.

use std::fmt::Write;
use std::sync::Arc;

use playproof_core::episode::Plan;
use playproof_core::finding::Finding;
use playproof_lang::{GameLine, Script};
use playproof_protocol::{Description, Game};
use playproof_recording::{HeldSteps, Recorder, TextFile};

use super::Options;
use super::transcript::Transcript;
use super::wire::Start;
use crate::games::Launcher;
use crate::output::Stems;
use crate::recordings::capture::Archive;
use crate::recordings::paths::absolute;
use crate::results::TestResult;
use crate::run::episode::Episode;
use crate::shrink::write;

/// The test's file, its `game` line, and what that opened.
type Opened<'a> = (&'a Script, &'a GameLine, &'a dyn Launcher);

pub struct Keeper<'a> {
    /// What the test's files are called.
    pub stem: String,
    start: &'a Start,
    episode: Episode<'a>,
    opened: Opened<'a>,
    plan: &'a Plan,
    archive: Archive,
    steps: HeldSteps,
}

impl<'a> Keeper<'a> {
    /// The keeper, and what must observe the episode.
    pub fn new(
        options: &Options<'_>,
        (start, episode): (&'a Start, Episode<'a>),
        opened @ (script, line, launcher): Opened<'a>,
        game: &Description,
        plan: &'a Plan,
    ) -> (Self, Recorder) {
        let archive = Archive::of_script(script, line, launcher, game, options.out, options.record);
        let (recorder, steps) = Recorder::holding(archive.header(episode.name, start.seed, plan));
        (
            Self { stem: stem_of(&start.name), start, episode, opened, plan, archive, steps },
            recorder,
        )
    }

    /// The result that the episode would have if it ended with `finding`.
    pub fn result(&self, finding: Box<Finding>, steps: u64) -> TestResult {
        let Episode { name, seed, .. } = self.episode;
        let result = TestResult::new(name.clone(), None, format!("seed {seed}"), Some(finding));
        TestResult { steps: Some(steps), ..result }
    }

    /// Records play so far, if the policy wants it. Each setback's `number` has files of its own.
    pub fn keep(
        &self,
        transcript: &Transcript,
        number: usize,
        game: &mut dyn Game,
        result: &mut TestResult,
    ) {
        if !self.archive.wants(result) {
            return;
        }
        let (Episode { name, seed, .. }, (script, line, launcher)) = (self.episode, self.opened);
        let stem = match number {
            0 => self.stem.clone(),
            _ => format!("{}-{}", self.stem, number + 1),
        };
        let path = absolute(&self.archive.folder).join(format!("{stem}-seed{seed}.play"));
        let text = format!(
            "{}drive` from the statements that a test sent.\ngame {}\n{}",
            write::MARK,
            write::game_from(&path, line, launcher, &script.folder),
            transcript.file(self.start, Some(number))
        );
        if let Err(error) = write::save(&path, &text) {
            result.notes.push(format!("the statements weren't kept: {}", error.message()));
        }
        let mut archive = self.archive.clone();
        Arc::make_mut(&mut archive.setup).sources[0] =
            TextFile { name: path.display().to_string(), text };
        if let Some(mut capture) = archive.capture(&stem, name, seed, self.plan) {
            self.steps.copy_to(&mut capture.recorder);
            capture.finish(game, result);
        }
    }
}

/// Each test has a process of its own, so a hash of the whole name keeps their files apart.
fn stem_of(name: &str) -> String {
    let mut stem = Stems::default().unique(name.rsplit("::").next().unwrap_or(name)) + "-";
    for byte in &hmac_sha256::Hash::hash(name.as_bytes())[..4] {
        _ = write!(stem, "{byte:02x}");
    }
    stem
}
