//! Turning one seed of a test into runs, and their outcomes into one result.
//!
//! Most tests are one run. A statistical or generated test draws many from the seed, and its result
//! is that of the run that speaks for them, with the figures added. It holds all that a merge needs.

pub mod coverage;
mod rate;
mod search;
mod stage;
mod watch;

use std::fs;

use playproof_core::check::gravest;
use playproof_core::episode::Observer;
use playproof_core::goal::{Attempt, Notes};
use playproof_core::random::Random;
use playproof_lang::{Experiment, Setting, Test};
use playproof_mas::generate::cases::{Case, Cases};
use playproof_protocol::Game;
use serde_json::Value as Json;

use crate::Result;
use crate::recordings::capture::Archive;
use crate::run::episode::{Episode, Played};
pub use stage::{Stage, Unstaged};
use watch::Watch;

/// The random streams of a seed that give the runs' seeds, and their cases.
const SEED_STREAM: u64 = 1 << 32;
const CASE_STREAM: u64 = SEED_STREAM + 1;

/// One run to play.
pub struct Attendance<'a> {
    /// The test's name, and the run's own seed.
    pub episode: Episode<'a>,
    /// What its files are called, before that seed.
    pub stem: &'a str,
    /// The test, compiled for the game as it is set.
    pub test: &'a Test,
    /// The choices that evolution has made for its conversations, as notes for its plan.
    pub tape: Option<Notes>,
    /// Where it may be recorded.
    pub archive: Option<&'a Archive>,
    /// What else follows it.
    pub observer: Option<&'a mut dyn Observer>,
}

/// Plays one run, and keeps of it what the command line asks for.
pub type Player<'a> = &'a dyn Fn(&mut dyn Game, Attendance<'_>) -> Result<Played>;

/// A run that has been played, or has failed to start.
struct Run {
    played: Played,
    seed: u64,
    /// Its number, from 1.
    number: u64,
    /// The value that each varied parameter had.
    settings: Vec<Setting>,
    /// The test's aim at its last step.
    aim: Option<f64>,
}

struct Runs<'a, 'b> {
    stage: &'a mut Stage<'b>,
    experiment: &'b Experiment,
    episode: Episode<'a>,
    stem: &'a str,
    archive: Option<&'a Archive>,
    player: Player<'a>,
    seeds: Random,
    count: u64,
    properties: Vec<Attempt>,
    watch: Watch,
}

/// Plays the stage's test with the episode's seed.
pub fn play(
    stage: &mut Stage<'_>,
    episode: Episode<'_>,
    stem: &str,
    archive: Option<&Archive>,
    player: Player<'_>,
) -> Result<Played> {
    let experiment = &stage.test.experiment;
    let (seeds, watch) = (Random::new(episode.seed, SEED_STREAM), Watch::new(experiment));
    let mut runs = Runs {
        stage,
        experiment,
        episode,
        stem,
        archive,
        player,
        seeds,
        count: 0,
        properties: Vec::new(),
        watch,
    };
    let cases = experiment.generator.map(|generator| {
        let random = Random::new(episode.seed, CASE_STREAM);
        Cases::new(
            generator,
            &experiment.varied,
            &experiment.starts,
            experiment.conversations,
            random,
        )
    });
    let mut played = match (cases, experiment.claim) {
        (Some(cases), Some(claim)) => rate::judge(&mut runs, cases, claim)?,
        (Some(cases), None) => search::search(&mut runs, cases)?,
        (None, _) => runs
            .play(&Case::default(), episode.seed, None)?
            .map_or_else(|why| runs.refused(&why), |run| run.played),
    };
    played.result.subject = format!("seed {}", episode.seed).into();
    if let Some(covers) = runs.watch.covers() {
        played.result.details_mut().covers = Some(covers);
    }
    Ok(Played { properties: runs.properties, ..played })
}

impl Runs<'_, '_> {
    /// A seed that any JSON reader keeps exact.
    fn draw_seed(&mut self) -> u64 {
        self.seeds.below(u32::MAX as usize) as u64
    }

    /// Plays one case, unless the game refuses its settings. A mutant's run leaves no trace.
    fn play(
        &mut self,
        case: &Case,
        seed: u64,
        mutant: Option<&Setting>,
    ) -> Result<std::result::Result<Run, String>> {
        let (experiment, episode) = (self.experiment, Episode { seed, ..self.episode });
        let varied = experiment.varied.iter().zip(&case.values);
        let varied = varied.map(|(it, value)| Setting {
            key: it.key.clone(),
            value: value.clone(),
            site: episode.site.cloned(),
        });
        let mut settings: Vec<_> =
            varied.map(|it| self.stage.pinned(&it.key).cloned().unwrap_or(it)).collect();
        let own = experiment.settings.iter().filter(|it| self.stage.pinned(&it.key).is_none());
        let all: Vec<_> = own.chain(&settings).chain(mutant).cloned().collect();
        settings.extend(mutant.cloned());
        self.count += u64::from(mutant.is_none());
        let stem = match experiment.generator {
            Some(_) => format!("{}-seed{}-run{}", self.stem, self.episode.seed, self.count),
            None => self.stem.into(),
        };
        let mut watch = self.watch.clone();
        let played = match self.stage.set(&all) {
            Err(Unstaged::Refused(why)) => return Ok(Err(why)),
            Err(Unstaged::Broken(error)) => episode.unstarted(error),
            Ok(()) => {
                let archive = self.archive.filter(|_| mutant.is_none());
                let own = archive.filter(|_| !all.is_empty()).map(|it| self.stage.archive(it));
                let stem = if mutant.is_some() { stem + "-mutant" } else { stem };
                self.stage.with_game(|game, test| {
                    let tape = (!case.tape.0.is_empty()).then(|| Notes::new(case.tape.clone()));
                    let archive = own.as_ref().or(archive);
                    let mut watching = watch.over(&test.experiment);
                    let observer = watching.as_mut().map(|it| it as &mut dyn Observer);
                    (self.player)(
                        game,
                        Attendance { episode, stem: &stem, test, tape, archive, observer },
                    )
                })?
            }
        };
        let aim = watch.aim;
        if mutant.is_none() {
            self.watch = watch;
            self.add(&played.properties);
        }
        Ok(Ok(Run { played, seed, number: self.count, settings, aim }))
    }

    fn add(&mut self, judgements: &[Attempt]) {
        for (place, (new, property)) in
            judgements.iter().zip(&self.stage.test.plan.properties).enumerate()
        {
            match self.properties.get_mut(place) {
                None => self.properties.push(new.clone()),
                Some(all) if property.is_sometimes => *all = all.clone().or(new.clone()),
                Some(all) => *all = gravest(all.clone(), new.clone()),
            }
        }
    }

    fn refused(&self, why: &str) -> Played {
        let message = format!("the game refuses the test's settings: {why}");
        self.episode.unstarted(playproof_protocol::GameError::new(
            playproof_protocol::Fault::Start,
            message,
        ))
    }
}

impl Run {
    /// Removes the files of a run that won't be reported.
    fn discard(self) {
        let result = self.played.result;
        result.recording.iter().chain(&result.trace).for_each(|path| _ = fs::remove_file(path));
    }

    /// Makes this the run that `slot` holds.
    fn replace_in(self, slot: &mut Option<Self>) {
        slot.replace(self).into_iter().for_each(Self::discard);
    }

    /// `run 7, with size = 3`.
    fn label(&self) -> String {
        let settings: Vec<_> =
            self.settings.iter().map(|it| format!("{} = {}", it.key, it.value)).collect();
        let with = if settings.is_empty() { "" } else { ", with " };
        format!("run {}{with}{}", self.number, settings.join(", "))
    }

    fn json(&self) -> Json {
        let settings: Json = self
            .settings
            .iter()
            .map(|it| (it.key.as_str(), crate::json::value(&it.value)))
            .collect();
        serde_json::json!({"number": self.number, "seed": self.seed, "settings": settings})
    }
}
