//! Playing suites: every test with every seed, in parallel, with results in a fixed order.

mod batch;
mod collector;
pub mod decisions;
pub mod episode;
pub(crate) mod fingerprint;
pub mod observers;
pub mod trace;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use playproof_core::finding::Site;
use playproof_lang::Test;
use playproof_protocol::supervision::{linger, set_reuse};
use playproof_protocol::{Game, GameError, Text};
use playproof_search::pilot::Staffing;

use crate::experiment::{self, Attendance, Stage};
use crate::games::{Launcher, same_as_before};
use crate::journal::{Build, BuildHints, Journal};
use crate::measures::{Detail, MOST_PICTURED};
use crate::models::{self, Priors};
use crate::output::{Stems, claim_stem};
use crate::recordings::capture::{Archive, Policy};
use crate::recordings::paths::{portable, relative};
use crate::results::TestResult;
use crate::sample::Concluded;
use crate::shard::Shard;
use crate::suite::{Compiled, Suite};
use crate::{Result, parallel};
use batch::{Batch, Warm};
use collector::Collector;
use episode::{Episode, Keep, Played};

/// What the command line says about a run.
#[derive(Clone, Debug)]
pub struct Options {
    /// The seeds of every test, in place of their own.
    pub seeds: Option<RangeInclusive<u64>>,
    /// Text that a test's name must contain.
    pub filter: Option<String>,
    /// How many episodes to play at once.
    pub threads: usize,
    /// The output folder.
    pub out: PathBuf,
    /// Whether to log decisions.
    pub decisions: bool,
    /// Which episodes leave a recording.
    pub record: Policy,
    /// Whether to go on with an interrupted run in the output folder.
    pub resume: bool,
}

/// Follows a run as it goes.
pub trait Listener: Send {
    /// One more episode has ended.
    fn episode(&mut self) {}
    /// All results of one test or property are in, and this is their account.
    fn group(&mut self, _account: &dyn Display) {}
    /// These properties haven't passed in this shard, and others may yet make them.
    fn left_to_merge(&mut self, _properties: &[TestResult]) {}
    /// Something that is no result.
    fn remark(&mut self, _remark: &dyn Display) {}
}

/// The tests that a run will play.
pub struct Run<'a> {
    suites: &'a [Suite],
    options: &'a Options,
    tests: Vec<Selected<'a>>,
    /// For each suite whose game started.
    archives: Vec<Option<Archive>>,
    shard: Option<Shard>,
    priors: Priors,
    /// How many copies of the game a long search may have, if the user says.
    workers: Option<usize>,
    /// Unless the run is only a step of another command, which is never resumed or merged.
    build: Option<BuildHints>,
}

struct Selected<'a> {
    suite: usize,
    /// Its place in the suite.
    place: usize,
    name: &'a Text,
    site: &'a Site,
    seeds: RangeInclusive<u64>,
    /// What its files are called. It doesn't depend on which tests are selected.
    stem: String,
    claimed_stem: OnceLock<String>,
}

impl Selected<'_> {
    /// What its traces, models and routes are called. A namesake may have taken its own stem.
    fn stem_in(&self, out: &Path) -> &str {
        self.claimed_stem.get_or_init(|| {
            let file = portable(&relative(self.site.source.name.as_ref(), out));
            claim_stem(out, &self.stem, &format!("{file}\n{}\n", self.name))
        })
    }

    fn episodes(&self) -> u64 {
        self.seeds.end() - self.seeds.start() + 1
    }
}

/// An episode's place in the whole run, its test and its seed.
type Job<'a> = (u64, (&'a Selected<'a>, u64));

impl<'a> Run<'a> {
    /// Selects the tests.
    pub fn new(suites: &'a [Suite], options: &'a Options) -> Self {
        let (mut tests, mut stems) = (Vec::new(), Stems::default());
        for (suite, file) in suites.iter().enumerate() {
            for (place, (name, site, seeds)) in file.script.tests().enumerate() {
                // A recording leads to its state from its own seed only.
                let compiled = file.compiled.as_ref().ok().map(|it| &it.tests[place]);
                let recorded = compiled.filter(|it| it.start.is_some()).map(|it| it.seeds.clone());
                let (stem, seeds) =
                    (stems.unique(name), recorded.or(options.seeds.clone()).unwrap_or(seeds));
                if options.filter.as_ref().is_none_or(|filter| name.contains(filter)) {
                    let claimed_stem = OnceLock::new();
                    tests.push(Selected { suite, place, name, site, seeds, stem, claimed_stem });
                }
            }
        }
        let archives = suites.iter().map(|it| it.archive(&options.out, options.record)).collect();
        Self {
            suites,
            options,
            tests,
            archives,
            shard: None,
            priors: Priors::default(),
            workers: None,
            build: None,
        }
    }

    /// Lets its searches start from earlier models.
    pub fn knowing(self, priors: Priors) -> Self {
        Self { priors, ..self }
    }

    /// Lets each long search have this many copies of the game.
    pub fn with_workers(self, workers: Option<usize>) -> Self {
        Self { workers, ..self }
    }

    /// Notes which build of each game it plays, for resuming and merging.
    pub fn of_build(self, hints: BuildHints) -> Self {
        Self { build: Some(hints), ..self }
    }

    /// Plays only one shard's episodes, and leaves what is judged across all of them to a merge.
    pub fn only(self, shard: Option<Shard>) -> Self {
        Self { shard, ..self }
    }

    /// How many episodes it will play.
    pub fn episodes(&self) -> u64 {
        self.shard.unwrap_or(Shard::WHOLE).share(self.episodes_of_all_shards())
    }

    fn episodes_of_all_shards(&self) -> u64 {
        self.tests.iter().map(Selected::episodes).sum()
    }

    /// Plays them all, or those that an interrupted run left.
    pub fn play(&self, listener: &mut dyn Listener) -> Result<Concluded> {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let read = |hints| Build::of(self.suites, hints, &self.options.out, self.shard.is_some());
        let (build, watch) = self.build.as_ref().map(read).transpose()?.unzip();
        let watch = watch.unwrap_or_default();
        let journal = Journal::open(&self.options.out, self.shard, self.sources(), watch)?;
        let mut collector = Collector::new(self, journal, listener);
        let finished = collector.begin(&self.header(build))?;
        let all =
            self.tests.iter().flat_map(|test| test.seeds.clone().map(move |seed| (test, seed)));
        let jobs = (0..).zip(all).filter(|(it, _)| shard.has(*it) && !finished.contains(*it));
        let threads = self.options.threads.min(self.episodes().try_into().unwrap_or(usize::MAX));
        let collector = Mutex::new(collector);
        // Each thread takes jobs for itself, since it has a batch to close after its last.
        let jobs = Mutex::new(Some(jobs));
        let next_job = || parallel::locked(&jobs).as_mut()?.next();
        parallel::in_any_order(threads, 0..threads.max(1), |(): &mut (), _| {
            let played = self.play_all(std::iter::from_fn(next_job), &collector);
            played.inspect_err(|_| *parallel::locked(&jobs) = None)
        })?;
        collector.into_inner().unwrap_or_else(PoisonError::into_inner).conclude()
    }

    /// Plays them all for another command, and gives each way in which each check ended.
    pub fn play_quietly(&self) -> Result<Vec<TestResult>> {
        struct Deaf;
        impl Listener for Deaf {}
        let run = self.play(&mut Deaf)?;
        let sample = run.results().sample.to_vec();
        run.mark_reported();
        Ok(sample)
    }

    fn play_all<'s>(
        &'s self,
        jobs: impl Iterator<Item = Job<'s>>,
        collector: &Mutex<Collector<'_>>,
    ) -> Result<()> {
        let play = |warm: &mut Warm, (_, (test, seed)): Job<'s>| self.play_one(warm, test, seed);
        let collect = |certain: Vec<(Job<'s>, Played)>| {
            certain.into_iter().try_for_each(|((episode, (test, _)), played)| {
                parallel::locked(collector).add(episode, test.suite, played)
            })
        };
        let (mut batch, mut suite) = (Batch::new(), None);
        for job @ (_, (test, _)) in jobs {
            if suite.replace(test.suite) != Some(test.suite) {
                collect(batch.close(&play)?)?;
            }
            collect(batch.play(job, &play)?)?;
        }
        collect(batch.close(&play)?)
    }

    fn play_one(&self, warm: &mut Warm, selected: &Selected<'_>, seed: u64) -> Result<Played> {
        let episode = Episode { name: selected.name, site: Some(selected.site), seed };
        let Suite { script, game: line, launcher, catalog, .. } = &self.suites[selected.suite];
        let mut played = match self.start(warm, selected.suite) {
            Ok((compiled, game)) => {
                let test = (script, &compiled.tests[selected.place], &compiled.description);
                let opening = (&**catalog, line, &*script.folder);
                let mut stage = Stage::new(test, opening, Arc::clone(launcher), game);
                stage.reuse = (warm.reuse, warm.fault.clone());
                let archive = self.archives[selected.suite].as_ref();
                let player = |game: &mut dyn Game, run: Attendance<'_>| {
                    self.play_run((compiled, selected, seed), game, run)
                };
                let played =
                    experiment::play(&mut stage, episode, &selected.stem, archive, &player)?;
                warm.game = stage.into_game();
                played
            }
            Err(error) => episode.unstarted(error),
        };
        let first = || self.tests.iter().find(|it| it.suite == selected.suite).map(|it| it.place);
        if seed == *selected.seeds.start() && first() == Some(selected.place) {
            experiment::coverage::add_outline(script, &mut played.result);
        }
        Ok(played)
    }

    fn play_run(
        &self,
        (compiled, selected, seed): (&Compiled, &Selected<'_>, u64),
        game: &mut dyn Game,
        run: Attendance<'_>,
    ) -> Result<Played> {
        let Attendance { episode, stem, test, tape, archive, observer } = run;
        let own_stem = selected.stem_in(&self.options.out);
        let trace = (!compiled.traced.is_empty()).then(|| {
            let stem = stem.replacen(&selected.stem, own_stem, 1);
            let path =
                self.options.out.join("traces").join(format!("{stem}-seed{}.csv", episode.seed));
            (path, &compiled.traced[..])
        });
        let keep = Keep {
            trace,
            decisions: self.options.decisions,
            recording: archive.map(|it| (it, stem)),
            observer: observer.map(|it| it as _),
            model: models::path_for(&self.options.out, own_stem, seed, &selected.seeds),
            routes: Some(crate::routes::path_for(&self.options.out, own_stem, seed)),
            workers: self.workers(selected, test),
            is_empty: test.is_empty,
            detail: Detail {
                fields: test.has_persona,
                pictures: seed - selected.seeds.start() < MOST_PICTURED as u64,
            },
        };
        let mut plan = self.priors.plan(test, [own_stem, &selected.stem], seed);
        if let Some(tape) = tape {
            plan.to_mut().notes = tape;
        }
        episode.play(game, &plan, keep)
    }

    /// The runs of an experiment have settings that the suite's launcher doesn't know.
    fn workers(
        &self,
        selected: &Selected<'_>,
        test: &Test,
    ) -> Option<(Arc<dyn Launcher>, Staffing)> {
        let (launcher, threads) = (&self.suites[selected.suite].launcher, self.options.threads);
        let workers = launcher.workers(self.workers, Staffing::USUAL);
        (workers > 1 && test.experiment.generator.is_none()).then(|| {
            let at_once = threads.min(self.episodes().try_into().unwrap_or(usize::MAX));
            (
                Arc::clone(launcher),
                parallel::staffing((workers, Staffing::AFTER_IN_A_TEST), threads, at_once),
            )
        })
    }

    fn start(
        &self,
        warm: &mut Warm,
        suite: usize,
    ) -> std::result::Result<(&Compiled, Box<dyn Game>), GameError> {
        let compiled = self.suites[suite].compiled.as_ref().map_err(GameError::clone)?;
        if let Some(game) = warm.game.take() {
            return Ok((compiled, game));
        }
        let began = Instant::now();
        let game = self.suites[suite].launcher.launch()?;
        warm.start_time = began.elapsed();
        let mut game = same_as_before(game, &compiled.description)?;
        linger(&mut *game, warm.linger);
        warm.is_kept_open = set_reuse(&mut *game, warm.reuse, &warm.fault);
        Ok((compiled, game))
    }
}
