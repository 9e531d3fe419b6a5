//! One episode that another program plays, a statement at a time. `docs/how-to/pytest.md` has the
//! messages.

mod director;
mod keeper;
mod transcript;
mod views;
mod wire;

use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::Arc;

use playproof_core::episode::Plan;
use playproof_core::finding::{Attempt, Finding};
use playproof_input::{Diagnostic, Source};
use playproof_lang::{Piecemeal, Script, Setting};
use playproof_protocol::{Fault, Game, GameError, Text};
use serde_json::json;

use crate::games::{Catalog, Launcher, overridden};
use crate::recordings::capture::Policy;
use crate::results::{Record, Status, TestResult};
use crate::run::episode::{Episode, Keep};
use crate::tally::Tally;
use crate::{Result, models, routes};
use director::Remote;
use keeper::Keeper;
use transcript::Transcript;
use wire::{Line, Start};

/// What the command line says.
pub struct Options<'a> {
    /// What opens the game.
    pub catalog: &'a dyn Catalog,
    /// The settings that replace the test's own.
    pub overrides: &'a [Setting],
    /// The output folder.
    pub out: &'a Path,
    /// Which episodes leave a recording.
    pub record: Policy,
}

/// Answers the requests of one episode.
pub fn serve(options: &Options<'_>, input: &mut dyn BufRead, output: &mut dyn Write) -> Status {
    let mut line = Line::new(input, output);
    match play(options, &mut line) {
        Ok(Some(result)) => {
            line.send(&json!({"ended": Record::from(&result)}));
            Status::of(&[result])
        }
        Ok(None) => Status::Inconclusive,
        Err(refusal) => {
            line.refuse(&refusal);
            Status::BadInput
        }
    }
}

/// There is no result if the tester goes away before the end.
fn play(options: &Options<'_>, line: &mut Line<'_>) -> Result<Option<TestResult>> {
    let mut request = String::new();
    if !line.receive(&mut request) {
        return Ok(None);
    }
    let start = Start::parse(&request)?;
    let text = format!("{}\n{}", start.game, Transcript::default().file(&start, None));
    let script = Script::parse(Source::new("the test", &text), &start.folder.join("the test"))?;
    let own_line = script.game.as_ref().ok_or_else(|| Diagnostic::error("no game is named"))?;
    let game_line = options.catalog.resolve(overridden(own_line, options.overrides))?;
    let launcher = options.catalog.open(&game_line, &script.folder)?;
    let name = Text::from(start.name.as_str());
    let episode = Episode { name: &name, site: None, seed: start.seed };
    let mut game = match launch(&*launcher) {
        Ok(game) => game,
        Err(error) => return Ok(Some(episode.unstarted(error).result)),
    };
    let description = game.describe().clone();
    let followed: Vec<_> = start.follow.iter().map(|it| Source::new("follow", it)).collect();
    let (compiler, plan) = Piecemeal::new(&script, &description, &followed, start.truth)?;

    let opened = (&script, &game_line, &*launcher);
    let (keeper, mut recorder) =
        Keeper::new(options, (&start, episode), opened, &description, &plan);
    let keep = Keep {
        observer: Some(&mut recorder),
        model: models::path_for(options.out, &keeper.stem, start.seed, &(start.seed..=start.seed)),
        routes: Some(routes::path_for(options.out, &keeper.stem, start.seed)),
        ..Keep::default()
    };
    let greeting = views::greeting(&description, &plan, launcher.warnings());
    let mut remote = Remote::new(line, compiler, keeper, greeting, plan.parts.len());
    let mut played = episode.play_directed(&mut *game, &plan, keep, Some(&mut remote))?;
    if played.result.finding.is_none() {
        played.result.finding = unmet(&plan, &played.properties);
    }
    Ok(remote.conclude(&mut *game, played.result))
}

fn launch(launcher: &dyn Launcher) -> std::result::Result<Box<dyn Game>, GameError> {
    let game = launcher.launch()?;
    game.describe().validate().map_err(|why| GameError::new(Fault::Protocol, why))?;
    Ok(game)
}

/// With no other seed to wait for, a `sometimes` and a trigger are judged on this one.
fn unmet(plan: &Plan, judgements: &[Attempt]) -> Option<Box<Finding>> {
    let findings = plan.properties.iter().zip(judgements).filter_map(|(property, judgement)| {
        let mut tally = Tally::new(Arc::clone(property));
        tally.add(judgement);
        tally.result()?.finding
    });
    findings.rev().max_by_key(|finding| finding.reason.verdict())
}
