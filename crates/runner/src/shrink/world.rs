//! Making the world of a generated test smaller, while the test itself still fails.

use std::time::{Duration, Instant};

use playproof_core::episode;
use playproof_core::finding::Finding;
use playproof_lang::{GameLine, Setting};
use playproof_protocol::Value;

use super::identity::is_same;
use super::{Log, Rate, Shrunk};
use crate::experiment::Stage;
use crate::run::episode::Episode;

/// The simplest settings found with which the test fails in the same way.
pub struct World {
    /// The `game` line that has them.
    pub line: GameLine,
    /// Each setting that is simpler now, with the value that it had.
    pub changes: Vec<(Setting, Value)>,
    /// The failing play.
    pub log: Log,
    /// How many episodes were played.
    pub plays: u64,
    /// How often the test failed so when it was played again in this world.
    rate: Rate,
}

impl World {
    /// The result of shrinking, for a test that keeps its own statements.
    pub fn as_shrunk(&self) -> Shrunk {
        Shrunk {
            commands: self.log.commands.clone(),
            lines: Vec::new(),
            rate: self.rate,
            is_deterministic: self.rate.hits == self.rate.plays,
            plays: self.plays,
            ran_out_of_time: false,
        }
    }
}

/// Moves each parameter that the stage's test varies toward the start of its range, as far as
/// `failure` stays. There is no world if the test doesn't fail so to begin with.
pub fn smallest(
    stage: &mut Stage<'_>,
    seed: u64,
    failure: &Finding,
    time_limit: Duration,
) -> Option<World> {
    let (test, line, started, mut plays) = (stage.test, stage.line(), Instant::now(), 0);
    // Statements that another program sent were each a source of their own.
    let is_in_file = (failure.site.as_ref())
        .is_some_and(|site| stage.script.sources.iter().any(|it| it.text == site.source.text));
    let mut fails = |settings: &[Setting]| {
        let mut log = Log::default();
        plays += 1;
        stage.set(settings).ok()?;
        let played = stage.with_game(|game, test| {
            let outcome = episode::play(game, &test.plan, seed, &mut log);
            Ok(Episode { name: &test.name, site: None, seed }.ended(outcome))
        });
        log.finding = played.ok()?.result.finding;
        let place = |it: &Finding| it.site.as_ref().map(|site| site.span.start);
        log.finding
            .as_deref()
            .is_some_and(|it| is_same(it, failure) && (!is_in_file || place(it) == place(failure)))
            .then_some(log)
    };
    let varied = test
        .experiment
        .varied
        .iter()
        .filter_map(|it| Some((it, line.settings.iter().find(|own| own.key == it.key)?)));
    let (domains, first): (Vec<_>, Vec<_>) =
        varied.map(|(it, setting)| (&it.domain, setting.clone())).unzip();
    let (mut best, mut log) = (first.clone(), fails(&[])?);
    let (longest, mut is_stuck) = (log.commands.len(), false);
    while !std::mem::replace(&mut is_stuck, true) {
        for (place, domain) in domains.iter().enumerate() {
            let mut simpler = domain
                .simpler_than(&best[place].value)
                .into_iter()
                .take_while(|_| started.elapsed() < time_limit);
            let found = simpler.find_map(|value| {
                let mut settings = best.clone();
                settings[place].value = value;
                let is_no_longer = |own: &Log| own.commands.len() <= longest;
                fails(&settings).filter(is_no_longer).map(|log| (settings, log))
            });
            if let Some(found) = found {
                ((best, log), is_stuck) = (found, false);
            }
        }
    }
    let again = super::FIRST_PLAYS;
    let rate =
        Rate { hits: (0..again).filter(|_| fails(&best).is_some()).count() as u32, plays: again };
    let line = crate::games::overridden(&line, &best);
    let changes = best.into_iter().zip(first).filter(|(now, was)| now.value != was.value);
    Some(World {
        line,
        changes: changes.map(|(now, was)| (now, was.value)).collect(),
        log,
        plays,
        rate,
    })
}
