//! `explore`: playing one file's game with no script, seed by seed, with results in a fixed order.

mod account;
mod brief;
mod corpus;
mod corpus_file;
mod endings;
mod journal;
mod mishaps;
mod opening;
mod reached;
mod softlock;
mod unfinished;
mod witness;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use playproof_core::episode::Outcome;
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::Attempt;
use playproof_core::interrupt;
use playproof_explore::softlock::Search;
use playproof_explore::{
    Budget, Crew, Stage, Strategy, XR_CHECKS, check_name, default_checks, explore, takes_corpus,
};
use playproof_input::Diagnostic;
use playproof_protocol::{Fault, Game, GameError, Text};
use playproof_search::pilot::{MOST_WORKERS, Staffing};

use crate::console::Digest;
use crate::journal::{BuildHints, Entry};
use crate::recordings::capture::{Archive, Policy};
use crate::results::TestResult;
use crate::run::Listener;
use crate::run::episode::Episode;
use crate::shard::Shard;
use crate::suite::Suite;
use crate::tally::Standings;
use crate::{Result, parallel};
pub use account::Coverages;
use brief::Brief;
use softlock::NO_SOFTLOCK;

/// The name of a seed's result when no check has one of its own.
static NAME: Text = Text::new_static("explore");

/// Whether `finding` is about a check that no test file can hold.
pub fn is_own_check(finding: &Finding) -> bool {
    let is_of_xr = XR_CHECKS.iter().any(|it| finding.check.as_deref() == Some(it));
    is_of_xr
        || finding.reason == Reason::Softlock
        || playproof_explore::inspector_for(finding).is_some()
}

/// A run's part in exploring a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// It does it all.
    Whole,
    /// It searches with this random stream, as others do with theirs.
    Stream(u16),
    /// It only replays what those found, and reports on that.
    Join,
}

/// What the command line says about exploring.
#[derive(Clone, Debug)]
pub struct Options {
    /// The seeds.
    pub seeds: RangeInclusive<u64>,
    /// The steps for each seed, if they are limited.
    pub budget: Option<u64>,
    /// Whether a small game may be left sooner, since the user asked for no budget.
    pub may_end_early: bool,
    /// The time for all seeds together, if it is limited.
    pub time: Option<Duration>,
    /// The folder of routes to begin with and to renew.
    pub corpus: Option<PathBuf>,
    /// Whether other runs explore the same seeds, through that folder.
    pub part: Part,
    /// The folders that the game's code may be in.
    pub sources: Vec<PathBuf>,
    /// The id of the agent that plays, unless it is the game's first.
    pub agent: Option<String>,
    /// Expressions of which more is progress.
    pub progress: Vec<String>,
    /// Whether to play at random instead, for comparison.
    pub is_random: bool,
    /// A condition that should always stay within reach.
    pub goal: Option<String>,
    /// The steps for each seed's search for a state from which it doesn't.
    pub goal_budget: u64,
    /// Text that a check's name must contain.
    pub filter: Option<String>,
    /// Texts that it must not.
    pub skipped: Vec<String>,
    /// The part of the seeds to play.
    pub shard: Option<Shard>,
    /// How long each failure may be shrunk for.
    pub shrink_time: Duration,
    /// How many cores to use.
    pub threads: usize,
    /// How many copies of the game each seed may have, if the user says.
    pub workers: Option<usize>,
    /// What is known of the game's build.
    pub build: BuildHints,
    /// The output folder.
    pub out: PathBuf,
}

/// A file that is ready to explore.
pub struct Expedition<'a> {
    suite: &'a Suite,
    options: &'a Options,
    /// Unless the game wouldn't describe itself.
    brief: std::result::Result<Brief, GameError>,
    archive: Option<Archive>,
    corpus: Option<corpus::Folder<'a>>,
    announcer: Option<Arc<unfinished::Announcer>>,
}

/// One seed's results, of which there is at least one, its judgement of each property, and whether
/// it was interrupted.
struct Harvest(Vec<TestResult>, Vec<Attempt>, bool);

impl From<TestResult> for Harvest {
    fn from(result: TestResult) -> Self {
        Self(vec![result], Vec::new(), false)
    }
}

impl Options {
    /// Whether the check with this name is on.
    fn checks(&self, name: &str) -> bool {
        self.filter.as_ref().is_none_or(|filter| name.contains(filter))
            && !self.skipped.iter().any(|text| name.contains(text))
    }
}

impl Brief {
    /// The names of the checks that are on.
    fn checks(&self) -> Vec<&str> {
        let properties = self.plan.properties.iter().map(|property| property.name.as_str());
        let softlock = self.goal.as_ref().map(|_| NO_SOFTLOCK.as_str());
        let defaults =
            default_checks(self.watched).into_iter().chain(self.xr_checks.iter().copied());
        defaults.chain(properties).chain(softlock).collect()
    }
}

impl<'a> Expedition<'a> {
    /// Checks the options against the file and its game.
    pub fn new(suite: &'a Suite, options: &'a Options) -> Result<Self> {
        let brief = match &suite.compiled {
            Ok(compiled) => Ok(Brief::compile(&suite.script, &compiled.description, options)?),
            Err(error) => Err(error.clone()),
        };
        let archive = suite.archive(&options.out, Policy::Failures);
        let takes_none = brief.as_ref().is_ok_and(|it| !takes_corpus(&it.description));
        if options.corpus.is_some() && takes_none {
            return Err(Diagnostic::error(
                "--corpus is for a game that has only inputs, such as a pygame, Godot or web game without XR",
            ));
        }
        let corpus = options
            .corpus
            .as_ref()
            .map(|it| corpus::Folder::open(it, &options.sources, options.part));
        let corpus = corpus.transpose()?;
        Ok(Self { suite, options, brief, archive, corpus, announcer: None })
    }

    fn seeds_of_all_shards(&self) -> u64 {
        let is_asked_for = |name: &&str| self.options.checks(name) || self.options.checks(&NAME);
        match &self.brief {
            Ok(brief) if !brief.checks().iter().any(is_asked_for) => 0,
            _ => self.options.seeds.end() - self.options.seeds.start() + 1,
        }
    }

    /// How many seeds it will play. There are none if the filter leaves no check.
    pub fn seeds(&self) -> u64 {
        self.options.shard.unwrap_or(Shard::WHOLE).share(self.seeds_of_all_shards())
    }

    /// Explores with each seed.
    pub fn play(&self, listener: &mut dyn Listener) -> Result<Vec<TestResult>> {
        let Options { shard, ref seeds, .. } = *self.options;
        let mut journal = shard.map(|shard| self.begin_journal(shard)).transpose()?;
        let (mut results, mut standings) = (Vec::new(), Standings::default());
        let all = (0..self.seeds_of_all_shards()).zip(seeds.clone());
        let jobs = all.filter(|(episode, _)| shard.is_none_or(|shard| shard.has(*episode)));
        let jobs = jobs.take_while(|_| !interrupt::is_requested());
        let (mut seeds_left, mut is_whole) = (self.seeds(), true);
        let mut take = |episode, Harvest(mut own, judgements, is_cut_short)| {
            seeds_left -= 1;
            if is_cut_short {
                is_whole = false;
                results.append(&mut own);
                return Ok(());
            }
            let properties = self.brief.iter().flat_map(|brief| &brief.plan.properties);
            let challenger = |(place, property)| {
                standings.challenger(((0, place), property), episode, judgements.get(place))
            };
            let challengers: Vec<_> = properties.enumerate().filter_map(challenger).collect();
            challengers.iter().cloned().for_each(|standing| standings.add(standing));
            results.extend(own.iter().cloned());
            listener.episode();
            let entry =
                Entry { episode, result: own.remove(0), others: own, standings: challengers };
            journal.as_mut().map_or(Ok(()), |journal| journal.append(&entry))
        };
        let work = |(): &mut (), (episode, seed)| (episode, self.play_seed(seed));
        let stopped = parallel::in_order(self.seeds_at_once(), jobs, work, |(episode, harvest)| {
            let taken = harvest.and_then(|harvest| take(episode, harvest));
            taken.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        stopped.break_value().map_or(Ok(()), Err)?;
        results.extend((seeds_left > 0).then(|| self.never_begun(seeds_left)));
        if is_whole && seeds_left == 0 {
            results.extend(standings.for_all(shard, listener));
            journal.map(journal::close).transpose()?;
        }
        by_check(&results).iter().for_each(|digest| listener.group(digest));
        Ok(results)
    }

    fn episode<'n>(&'n self, name: &'n Text, seed: u64) -> Episode<'n> {
        Episode { name, site: Some(&self.suite.game.site), seed }
    }

    fn unrecorded(&self, name: &Text, seed: u64, finding: Box<Finding>) -> TestResult {
        self.episode(name, seed).ended(Outcome::unplayed(finding)).result
    }

    fn launch(&self) -> std::result::Result<Box<dyn Game>, GameError> {
        let game = self.suite.launcher.launch()?;
        if self.brief.as_ref().is_ok_and(|brief| *game.describe() != *brief.description) {
            let message = "the game describes itself differently each time it starts";
            return Err(GameError::new(Fault::Protocol, message));
        }
        Ok(game)
    }

    fn workers(&self) -> usize {
        let is_piloted = self.brief.as_ref().is_ok_and(|it| takes_corpus(&it.description));
        let Options { budget, threads, workers, is_random, .. } = *self.options;
        let usual = match budget {
            Some(steps) => Staffing::for_exploring(steps),
            // With no budget of steps, how far a seed gets depends on the machine anyway.
            None => (threads * 4 / 3).clamp(Staffing::USUAL, MOST_WORKERS),
        };
        if is_piloted && !is_random { self.suite.launcher.workers(workers, usual) } else { 1 }
    }

    /// Workers wait for each other, so it takes more of them than cores to keep those busy.
    fn seeds_at_once(&self) -> usize {
        let cores_of_a_seed = (self.workers() * 3 / 4).max(1);
        let all = self.seeds().try_into().unwrap_or(usize::MAX);
        self.options.threads.div_ceil(cores_of_a_seed).min(all).max(1)
    }

    /// The budget of a seed that begins now. Seeds that must wait for each other share the time.
    fn budget(&self) -> Budget {
        let turns = self.seeds().div_ceil(self.seeds_at_once() as u64).max(1);
        let share = self.options.time.map(|time| time / u32::try_from(turns).unwrap_or(u32::MAX));
        let deadline = share.and_then(|share| Instant::now().checked_add(share));
        let Options { budget, may_end_early, .. } = *self.options;
        Budget { steps: budget.unwrap_or(u64::MAX), deadline, may_end_early }
    }

    fn play_seed(&self, seed: u64) -> Result<Harvest> {
        let budget = self.budget();
        let unplayed = |finding| Ok(self.unrecorded(&NAME, seed, finding).into());
        let brief = match &self.brief {
            Ok(brief) => brief,
            Err(error) => return unplayed(Finding::of_game(error.clone())),
        };
        let opening = &match self.opening(brief, seed)? {
            Ok(opening) => opening,
            Err(failed) => return Ok((*failed).into()),
        };
        let Brief { description, plan, hints, watched, goal, .. } = brief;
        let staffing = parallel::staffing(
            (self.workers(), Staffing::AFTER_IN_EXPLORING),
            self.options.threads,
            self.seeds_at_once(),
        );
        let endings: Vec<_> = (0..staffing.workers).map(|_| endings::Endings::default()).collect();
        let launch =
            &|worker: usize| Ok(endings[worker].follow(self.launch()?, plan.parts[0].agent));
        let stream = if let Part::Stream(number) = self.options.part { number } else { 0 };
        let (crew, launch) = (Crew { staffing, stream, launch }, &|| launch(0));
        let (watched, goal) = (*watched, goal.as_ref());
        let stage = Stage { launch, description, plan, seed, opening, watched, goal };
        let strategy =
            if self.options.is_random { Strategy::Random } else { Strategy::Novelty(hints) };
        let search = Search {
            budget: self.options.goal_budget,
            shorten: &|moves, judge| self.shorten_lock(&stage, moves, judge),
        };
        let own = &self.corpus.as_ref().map(|folder| folder.own(seed)).unwrap_or_default();
        let corpus = self.corpus.as_ref().map(|folder| folder.corpus(seed, own));
        let mut found = match explore(
            (stage, crew),
            strategy,
            budget,
            corpus.as_ref(),
            search,
            self.listener(seed),
        ) {
            Ok(found) => found,
            Err(finding) => return unplayed(finding),
        };
        let is_cut_short = interrupt::is_requested();
        let renewal =
            self.corpus.as_ref().and_then(|it| it.renew((seed, own), &mut found, is_cut_short));
        found.softlocks.take_if(|_| is_cut_short);
        found.failures.extend(self.late_failures(&stage, &endings));
        let mut results = self.witnesses(&stage, std::mem::take(&mut found.failures))?;
        results.extend(self.mishaps(&stage, std::mem::take(&mut found.coverage.mishaps))?);
        if let Some((goal, softlocks)) = goal.zip(found.softlocks.as_ref()) {
            results.extend(self.softlock(&stage, &goal.name, &softlocks.conclusion)?);
        }
        let account = renewal.as_ref().map(|it| it.account.clone());
        if let Some((folder, renewal)) = self.corpus.as_ref().zip(renewal) {
            let findings = results.iter().filter_map(|it| it.finding.as_deref()).collect();
            for finding in folder.conclude(seed, renewal, findings)? {
                let name = check_name(&finding).unwrap_or_else(|| NAME.clone());
                results.push(self.unrepeated(&name, seed, Box::new(finding)));
            }
        }
        results.extend(is_cut_short.then(|| self.interrupted(seed, found.steps)));
        if results.is_empty() {
            let message = "exploring took no step, so nothing was checked";
            let is_idle = found.steps <= opening.len() as u64;
            let finding = is_idle.then(|| Finding::new(Reason::EmptyTrace, message));
            let finding = finding.or(found.doubt.take());
            let site = Some(self.suite.game.site.clone());
            results.push(TestResult::new(NAME.clone(), site, format!("seed {seed}"), finding));
        }
        results
            .iter_mut()
            .for_each(|result| account::attach(result, &found, brief, account.as_ref()));
        Ok(Harvest(results, found.properties, is_cut_short))
    }
}

/// The results of each check on all seeds, in the order in which the checks first came up.
fn by_check(results: &[TestResult]) -> Vec<Digest> {
    let (mut places, mut digests) = (BTreeMap::new(), Vec::new());
    for (place, result) in (0..).zip(results) {
        let own = *places.entry(result.identity()).or_insert_with(|| {
            digests.push(Digest::default());
            digests.len() - 1
        });
        digests[own].add(place, result);
    }
    digests
}
