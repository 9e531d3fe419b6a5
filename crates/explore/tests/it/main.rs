//! Exploring small games whose faults are known.

mod arena;
mod claims;
mod families;
mod menu;
mod softlocks;
mod vault;

use std::sync::Arc;

use playproof_core::episode::Plan;
use playproof_core::goal::success;
use playproof_explore::softlock::Search;
use playproof_explore::{Budget, Crew, Exploration, Stage, Strategy, Watched, check_name};
use playproof_input::Source;
use playproof_lang::{Compiler, Script};
use playproof_protocol::Game;
use playproof_search::pilot::Staffing;

/// What the command line would say.
#[derive(Default)]
struct Flags<'a> {
    budget: u64,
    properties: &'a str,
    hint: Option<&'a str>,
    goal: Option<&'a str>,
    seed: u64,
}

fn explore(game: &(impl Game + Clone + Sync + 'static), flags: Flags<'_>) -> Exploration {
    let description = &Arc::new(game.describe().clone());
    let script = Script::of_sources([Source::new("t.play", flags.properties)], "".into()).unwrap();
    let mut compiler = Compiler::for_game(&script, description);
    let mut guide = |text| compiler.guide(&Source::new("flag", text), false).unwrap();
    let (hints, goal) = (Vec::from_iter(flags.hint.map(&mut guide)), flags.goal.map(guide));
    let properties = compiler.properties().unwrap();
    let stage = Stage {
        launch: &|| Ok(Box::new(game.clone())),
        description,
        plan: &Plan { properties, trackers: compiler.trackers(), ..Plan::solo(0, success()) },
        seed: flags.seed,
        opening: &[],
        watched: Watched::new(description, |_| true),
        goal: goal.as_ref(),
    };
    let search = Search { budget: 24_000, shorten: &|_, _| None };
    let budget = Budget { steps: flags.budget, deadline: None, may_end_early: false };
    let crew = Crew { staffing: Staffing::ALONE, stream: 0, launch: &|_| (stage.launch)() };
    playproof_explore::explore((stage, crew), Strategy::Novelty(&hints), budget, None, search, None)
        .unwrap()
}

/// The checks that didn't pass, in the order of their names.
fn failed(found: &Exploration) -> Vec<String> {
    let names = found.failures.iter().map(|it| check_name(&it.finding).unwrap().to_string());
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}
