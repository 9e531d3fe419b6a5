//! Turns a second of the winning agent in `examples/dungeon`: game, belief, tactics and paths.
//!
//! `cargo bench --profile dist -p playproof-dungeon --bench win`

use std::path::Path;

use cpu_time::ProcessTime;
use playproof_bench::{Target, ratio};
use playproof_core::episode::{Plan, Step, play};
use playproof_dungeon::Dungeon;
use playproof_lang::{Compiler, Script};
use playproof_protocol::{Game, Settings};

const SEEDS: u64 = 100;
/// Its best, on the same kind of machine but not in this run.
const APLIB: (&str, f64) = ("aplib, run apart", 1440.0);

fn measure(work: &str, dungeon: &mut Dungeon, plan: &Plan, target: Target) {
    let (mut best, mut wins, mut turns) = (0.0_f64, 0, 0);
    for _ in 0..5 {
        (wins, turns) = (0, 0);
        let start = ProcessTime::now();
        for seed in 1..=SEEDS {
            let outcome = play(dungeon, plan, seed, &mut |_: &Step<'_>| {});
            wins += u32::from(outcome.finding.is_none());
            turns += outcome.steps;
        }
        best = best.max(turns as f64 / start.elapsed().as_secs_f64());
    }
    println!("{work}: won {wins} of {SEEDS} seeds in {turns} turns");
    ratio(&format!("winning `dungeon`, {work}"), best, APLIB, "turns/s", target);
}

fn main() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/dungeon/win.play");
    let mut script = Script::read(&path).expect("the example parses");
    let mut dungeon = Dungeon::new(&Settings::new()).expect("the defaults make a game");
    let description = dungeon.describe().clone();
    let plan_of = |script: &Script| {
        let tests = Compiler::for_game(script, &description).tests();
        tests.expect("the example fits the game").remove(0).plan
    };
    let checked = plan_of(&script);
    let work = format!("with {} properties", checked.properties.len());
    measure(&work, &mut dungeon, &checked, Target::None);

    script.sources.retain(|source| !source.name.ends_with("properties.play"));
    let script = Script::of_sources(script.sources, script.folder).expect("the example parses");
    measure("the agent alone", &mut dungeon, &plan_of(&script), Target::AtLeast(35.0));
}
