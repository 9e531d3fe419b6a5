//! The part of `playproof shrink` that makes a generated world smaller.

use std::time::Duration;

use playproof_core::finding::Finding;
use playproof_lang::{Compiler, Script, Test};
use playproof_protocol::Description;
use playproof_recording::Recording;
use playproof_runner::Result;
use playproof_runner::experiment::Stage;
use playproof_runner::games::Catalog;
use playproof_runner::shrink::world::{World, smallest};

use crate::games::Games;
use crate::recorded::Opened;

/// The recording's test, if it can be played by itself.
pub fn own_test(recording: &Recording, script: &Script) -> Option<Test> {
    let game = &recording.header.setup.description;
    let tests = Compiler::for_game(script, game).tests().ok()?;
    let test = tests.into_iter().find(|test| test.name == recording.header.name)?;
    test.start.is_none().then_some(test)
}

/// Whether a test has settings of its own or is about agents' messages. Such a test may be worth
/// keeping whole: without its statements, its expectations would fail on any system.
pub fn is_special(test: &Test, game: &Description) -> bool {
    game.messaging.is_some()
        || test.experiment.generator.is_some()
        || !test.experiment.settings.is_empty()
}

/// The smallest world in which `test` fails as recorded, unless it no longer does. `opened`
/// becomes that world's game.
pub fn shrink_world(
    (script, name, game): (&Script, &str, &Description),
    (seed, failure): (u64, &Finding),
    (games, opened): (&Games, &mut Opened),
    time_limit: Duration,
) -> Result<Option<World>> {
    let tests = Compiler::for_game(script, game).tests()?;
    let (Some(test), Ok(first)) =
        (tests.iter().find(|it| it.name == name), opened.launcher.launch())
    else {
        return Ok(None);
    };
    let opening = (games as &dyn Catalog, &opened.line, &*opened.folder);
    let world = smallest(
        &mut Stage::new((script, test, game), opening, opened.launcher.clone(), first),
        seed,
        failure,
        time_limit,
    );
    if let Some(world) = world.as_ref().filter(|it| !it.changes.is_empty()) {
        opened.launcher = games.open(&world.line, &opened.folder)?;
        opened.line = world.line.clone();
    }
    Ok(world)
}

/// What became smaller, in words and as JSON.
pub fn account(world: &World) -> Option<(String, serde_json::Value)> {
    let changes =
        world.changes.iter().map(|(now, was)| format!("{} from {was} to {}", now.key, now.value));
    let settings = world
        .changes
        .iter()
        .map(|(now, _)| (now.key.as_str(), playproof_runner::json::value(&now.value)));
    let note =
        format!("the world is smaller: {}", changes.reduce(|all, next| format!("{all}, {next}"))?);
    Some((note, settings.collect()))
}
