//! Taking in episodes as they end, in any order, with an outcome that doesn't depend on it.

use std::time::{Duration, Instant};

use playproof_core::finding::Verdict;
use playproof_input::printable;

use super::episode::Played;
use super::{Listener, Run};
use crate::Result;
use crate::console::{Digest, Group};
use crate::journal::{Entry, Finished, Header, Journal};
use crate::results::TestResult;
use crate::sample::{Concluded, Sampler};
use crate::shard::Shard;
use crate::tally::Standings;

/// How long a run goes on before it tells of a failure whose test still has seeds to play.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Collector<'a> {
    run: &'a Run<'a>,
    journal: Journal,
    gathered: Gathered<'a>,
    began: Instant,
}

struct Gathered<'a> {
    listener: &'a mut dyn Listener,
    tests: Vec<Pending>,
    /// How many tests have had their account given.
    told: usize,
    /// The first failures of tests, each with its test's place, until they are told of.
    news: Vec<(usize, TestResult)>,
    sampler: Sampler,
    standings: Standings,
}

struct Pending {
    /// The place in the whole run after its last episode.
    end: u64,
    /// How many of its episodes are this shard's.
    due: u64,
    digest: Digest,
    has_failed: bool,
}

impl<'a> Collector<'a> {
    pub fn new(run: &'a Run<'a>, journal: Journal, listener: &'a mut dyn Listener) -> Self {
        let shard = run.shard.unwrap_or(Shard::WHOLE);
        let tests = run.tests.iter().scan(0, |end, test| {
            let start = std::mem::replace(end, *end + test.episodes());
            let due = shard.share(*end) - shard.share(start);
            Some(Pending { end: *end, due, digest: Digest::default(), has_failed: false })
        });
        let (sampler, standings) = Default::default();
        let gathered = Gathered {
            listener,
            tests: tests.collect(),
            told: 0,
            news: Vec::new(),
            sampler,
            standings,
        };
        Self { run, journal, gathered, began: Instant::now() }
    }

    /// Starts or resumes the journal, and gives the episodes that need no playing.
    pub fn begin(&mut self, header: &Header) -> Result<Finished> {
        let Self { run, journal, gathered, .. } = self;
        if run.options.resume {
            if let Some(finished) = journal.resume(header, |entry| gathered.add(entry))? {
                let (count, all) = (finished.count(), run.episodes());
                gathered.listener.remark(&format!("Resuming after {count} of {all} episodes."));
                return Ok(finished);
            }
            gathered.listener.remark(&"No run was interrupted here, so this one starts afresh.");
        }
        if let Some(path) = journal.restart(header)? {
            let path = printable(&path.to_string_lossy()).to_string();
            let remark =
                format!("An interrupted run is kept as {path}, and --resume goes on with it.");
            gathered.listener.remark(&remark);
        }
        Ok(Finished::none(run.shard.unwrap_or(Shard::WHOLE)))
    }

    pub fn add(&mut self, episode: u64, suite: usize, played: Played) -> Result<()> {
        let properties = self.run.suites[suite].properties().iter().enumerate();
        let standings = properties.filter_map(|(place, property)| {
            let judgement = played.properties.get(place);
            self.gathered.standings.challenger(((suite, place), property), episode, judgement)
        });
        let entry = Entry {
            episode,
            standings: standings.collect(),
            result: played.result,
            others: Vec::new(),
        };
        self.journal.append(&entry)?;
        self.journal.take_trouble().inspect(|trouble| self.gathered.listener.remark(trouble));
        self.gathered.add(entry);
        if self.began.elapsed() > PATIENCE {
            self.gathered.tell_news();
        }
        Ok(())
    }

    pub fn conclude(mut self) -> Result<Concluded> {
        self.journal.note_written()?;
        let Gathered { listener, sampler, standings, .. } = self.gathered;
        let for_all = standings.for_all(self.run.shard, listener);
        for_all.chunks(1).for_each(|result| listener.group(&Group(result)));
        Ok(sampler.conclude(Box::new(self.journal), for_all))
    }
}

impl Gathered<'_> {
    /// A time limit may end the run before a test has had its account.
    fn tell_news(&mut self) {
        for (_, result) in self.news.drain(..).filter(|(test, _)| *test >= self.told) {
            let cause = result.finding.as_ref().map(|it| it.summary()).unwrap_or_default();
            let line = format!("Found with {}, by \"{}\": {cause}", result.subject, result.name);
            self.listener.remark(&printable(&line));
        }
    }

    fn add(&mut self, Entry { episode, result, standings, .. }: Entry) {
        let test = self.tests.partition_point(|test| test.end <= episode);
        if let Some(pending) = self.tests.get_mut(test) {
            pending.digest.add(episode, &result);
            if result.verdict() >= Verdict::Fail
                && !std::mem::replace(&mut pending.has_failed, true)
            {
                self.news.push((test, result.clone()));
            }
        }
        self.sampler.add(episode, result);
        standings.into_iter().for_each(|standing| self.standings.add(standing));
        self.listener.episode();
        while let Some(test) = self.tests.get_mut(self.told)
            && test.digest.results() == test.due
        {
            self.listener.group(&std::mem::take(&mut test.digest));
            self.told += 1;
        }
    }
}
