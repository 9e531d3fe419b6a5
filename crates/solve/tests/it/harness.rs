//! Playing a `.play` test on a game in this process.

use playproof_core::episode::{Outcome, Plan, Step, play};
use playproof_input::Source;
use playproof_lab::{Lab, Level};
use playproof_lang::{Compiler, Script};
use playproof_protocol::Game;

pub fn lab(csv: &str) -> Lab {
    Lab::new(Level::from_text("level.csv", csv).unwrap())
}

/// The plan of the first test in `file`.
pub fn plan_of(game: &dyn Game, file: &str) -> Plan {
    let source = Source::new("test.play", &format!("game any()\n{file}"));
    let script = Script::parse(source, "test.play".as_ref()).unwrap();
    Compiler::for_game(&script, game.describe()).tests().unwrap().remove(0).plan
}

pub fn outcome_of(game: &mut dyn Game, plan: &Plan) -> Outcome {
    play(game, plan, 1, &mut |_: &Step<'_>| {})
}

/// Plays a test with these statements.
pub fn run(game: &mut dyn Game, body: &str) -> Outcome {
    let plan = plan_of(game, &format!("test \"it\" {{\n{body}\n}}"));
    outcome_of(game, &plan)
}

/// `pass`, or the reason.
pub fn verdict(outcome: &Outcome) -> &'static str {
    outcome.finding.as_ref().map_or("pass", |finding| finding.reason.as_str())
}
