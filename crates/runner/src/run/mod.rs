//! Playing suites: every test with every seed, in parallel, with results in a fixed order.

pub mod decisions;
pub mod episode;
pub mod observers;
pub mod trace;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

use playproof_core::finding::{Reason, Site};
use playproof_protocol::{Fault, Game, GameError, Text};

use crate::output::Stems;
use crate::recordings::capture::{Archive, Policy};
use crate::results::TestResult;
use crate::shard::{Finished, Shard, Standing};
use crate::suite::{Compiled, Suite};
use crate::tally::Tally;
use crate::{Result, parallel};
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
}

/// Follows a run as it goes.
pub trait Listener {
    /// One more episode has ended.
    fn episode(&mut self) {}
    /// All results of one test or property are in.
    fn group(&mut self, _results: &[TestResult]) {}
}

/// The tests that a run will play.
pub struct Run<'a> {
    suites: &'a [Suite],
    options: &'a Options,
    tests: Vec<Selected<'a>>,
    /// For each suite whose game started.
    archives: Vec<Option<Archive>>,
    shard: Option<Shard>,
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
}

/// The game that a thread used last, and its suite.
type Warm = Option<(usize, Box<dyn Game>)>;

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
                    tests.push(Selected { suite, place, name, site, seeds, stem });
                }
            }
        }
        let archives = suites.iter().map(|it| it.archive(&options.out, options.record)).collect();
        Self { suites, options, tests, archives, shard: None }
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
        self.tests.iter().map(|test| test.seeds.end() - test.seeds.start() + 1).sum()
    }

    /// Plays them all.
    pub fn play(&self, listener: &mut dyn Listener) -> Result<Vec<TestResult>> {
        self.shard.map_or(Ok(()), |shard| shard.begin(&self.options.out))?;
        let (mut results, standings) = self.play_episodes(listener)?;
        if let Some(shard) = self.shard {
            let sources = self.suites.iter().flat_map(|suite| suite.script.sources.iter().cloned());
            let finished = Finished {
                fingerprint: self.fingerprint(),
                episodes: self.episodes_of_all_shards(),
                sources: sources.collect(),
                results: &results,
                standings: &standings,
            };
            return shard.write(&self.options.out, &finished).map(|()| results);
        }
        for result in standings.into_iter().filter_map(|standing| standing.tally.result()) {
            listener.group(std::slice::from_ref(&result));
            results.push(result);
        }
        Ok(results)
    }

    fn play_episodes(
        &self,
        listener: &mut dyn Listener,
    ) -> Result<(Vec<TestResult>, Vec<Standing>)> {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let all =
            self.tests.iter().flat_map(|test| test.seeds.clone().map(move |seed| (test, seed)));
        let jobs = (0..).zip(all).filter(|(episode, _)| shard.has(*episode));
        let threads = self.options.threads.min(self.episodes().try_into().unwrap_or(usize::MAX));
        let work = |warm: &mut Warm, (episode, (test, seed))| {
            (episode, test, seed, self.play_one(warm, test, seed))
        };
        let mut standings = BTreeMap::new();
        let (mut results, mut group_start) = (Vec::new(), 0);
        let stopped = parallel::in_order(threads, jobs, work, |(episode, test, seed, played)| {
            let played = match played {
                Ok(played) => played,
                Err(error) => return ControlFlow::Break(error),
            };
            for (property, it) in self.suites[test.suite].properties().iter().enumerate() {
                let place = (test.suite, property);
                let fresh = || Standing { place, episode, tally: Tally::new(it.clone()) };
                standings
                    .entry(place)
                    .or_insert_with(fresh)
                    .add(episode, played.properties.get(property));
            }
            results.push(played.result);
            listener.episode();
            if shard.is_last(test.seeds.end() - seed) {
                listener.group(&results[std::mem::replace(&mut group_start, results.len())..]);
            }
            ControlFlow::Continue(())
        });
        stopped.break_value().map_or(Ok((results, standings.into_values().collect())), Err)
    }

    /// A hash of all that decides the results. It leaves out where the files are.
    fn fingerprint(&self) -> String {
        let mut hash = hmac_sha256::Hash::new();
        let mut add = |text: &str| hash.update(format!("{}:{text}", text.len()));
        add(env!("CARGO_PKG_VERSION"));
        for Suite { script, game, launcher, .. } in self.suites {
            let files = launcher.files();
            let sources = script.sources.iter().chain(files.iter().map(|(_, source)| source));
            sources.for_each(|source| add(&source.text));
            let settings =
                game.settings.iter().filter(|it| files.iter().all(|(key, _)| *key != it.key));
            let settings: BTreeMap<_, _> = settings.map(|it| (&it.key, &it.value)).collect();
            settings.iter().for_each(|(key, value)| add(&format!("{key}={value}")));
        }
        self.tests.iter().for_each(|it| add(&format!("{} {} {:?}", it.suite, it.place, it.seeds)));
        hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    fn play_one(&self, warm: &mut Warm, selected: &Selected<'_>, seed: u64) -> Result<Played> {
        let episode = Episode { name: selected.name, site: Some(selected.site), seed };
        let (compiled, mut game) = match self.start(warm.take(), selected.suite) {
            Ok(started) => started,
            Err(error) => return Ok(episode.unstarted(error)),
        };
        let test = &compiled.tests[selected.place];
        let trace = (!compiled.traced.is_empty()).then(|| {
            let path =
                self.options.out.join("traces").join(format!("{}-seed{seed}.csv", selected.stem));
            (path, &compiled.traced[..])
        });
        let keep = Keep {
            trace,
            decisions: self.options.decisions,
            recording: self.archives[selected.suite].as_ref().map(|it| (it, &*selected.stem)),
            is_empty: test.is_empty,
            ..Keep::default()
        };
        let played = episode.play(&mut *game, &test.plan, keep)?;
        use Reason::{Crash, Hang, NoStart, Protocol};
        let is_broken = matches!(played.result.reason(), Some(Crash | Hang | NoStart | Protocol));
        *warm = (compiled.description.reusable && !is_broken).then_some((selected.suite, game));
        Ok(played)
    }

    fn start(
        &self,
        warm: Warm,
        suite: usize,
    ) -> std::result::Result<(&Compiled, Box<dyn Game>), GameError> {
        let compiled = self.suites[suite].compiled.as_ref().map_err(GameError::clone)?;
        if let Some((_, game)) = warm.filter(|(warm_suite, _)| *warm_suite == suite) {
            return Ok((compiled, game));
        }
        let game = self.suites[suite].launcher.launch()?;
        if *game.describe() != compiled.description {
            return Err(GameError::new(
                Fault::Protocol,
                "the game describes itself differently each time it starts",
            ));
        }
        Ok((compiled, game))
    }
}
