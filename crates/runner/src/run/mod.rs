//! Playing suites: every test with every seed, in parallel, with results in a fixed order.

pub mod decisions;
pub mod episode;
pub mod observers;
pub mod trace;

use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

use playproof_core::episode::Outcome;
use playproof_core::finding::{Finding, Reason, Site};
use playproof_protocol::{Fault, Game, GameError, Text};

use crate::output::Stems;
use crate::recordings::capture::{Archive, Policy};
use crate::results::TestResult;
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
                let (stem, seeds) = (stems.unique(name), options.seeds.clone().unwrap_or(seeds));
                if options.filter.as_ref().is_none_or(|filter| name.contains(filter)) {
                    tests.push(Selected { suite, place, name, site, seeds, stem });
                }
            }
        }
        let archives = suites.iter().map(|it| it.archive(&options.out, options.record)).collect();
        Self { suites, options, tests, archives }
    }

    /// How many episodes it has.
    pub fn episodes(&self) -> u64 {
        self.tests.iter().map(|test| test.seeds.end() - test.seeds.start() + 1).sum()
    }

    /// Plays them all.
    pub fn play(&self, listener: &mut dyn Listener) -> Result<Vec<TestResult>> {
        let jobs =
            self.tests.iter().flat_map(|test| test.seeds.clone().map(move |seed| (test, seed)));
        let threads = self.options.threads.min(self.episodes().try_into().unwrap_or(usize::MAX));
        let work = |warm: &mut Warm, (test, seed)| (test, seed, self.play_one(warm, test, seed));
        let mut tallies: Vec<Option<Vec<Tally>>> = vec![None; self.suites.len()];
        let (mut results, mut group_start) = (Vec::new(), 0);
        let stopped = parallel::in_order(threads, jobs, work, |(test, seed, played)| {
            let played = match played {
                Ok(played) => played,
                Err(error) => return ControlFlow::Break(error),
            };
            let fresh =
                || self.suites[test.suite].properties().iter().cloned().map(Tally::new).collect();
            let tallies = tallies[test.suite].get_or_insert_with(fresh);
            tallies.iter_mut().zip(&played.properties).for_each(|(tally, it)| tally.add(it));
            results.push(played.result);
            listener.episode();
            if seed == *test.seeds.end() {
                listener.group(&results[std::mem::replace(&mut group_start, results.len())..]);
            }
            ControlFlow::Continue(())
        });
        stopped.break_value().map_or(Ok(()), Err)?;
        for result in tallies.into_iter().flatten().flatten().filter_map(Tally::result) {
            listener.group(std::slice::from_ref(&result));
            results.push(result);
        }
        Ok(results)
    }

    fn play_one(&self, warm: &mut Warm, selected: &Selected<'_>, seed: u64) -> Result<Played> {
        let episode = Episode { name: selected.name, site: Some(selected.site), seed };
        let (compiled, mut game) = match self.start(warm.take(), selected.suite) {
            Ok(started) => started,
            Err(error) => return Ok(episode.ended(Outcome::unplayed(Finding::of_game(error)))),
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
