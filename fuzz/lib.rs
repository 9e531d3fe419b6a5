//! What the targets share.

mod replies;

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use playproof_core::episode::{self, Plan};
use playproof_input::{Diagnostic, Source, decode};
use playproof_protocol::Game;
use playproof_runner::run::observers::Observers;
use playproof_traces::Lines;
pub use replies::replying;

/// The value, or none once the refusal has been worded, which can go wrong too.
pub fn accepted<T>(result: Result<T, Diagnostic>) -> Option<T> {
    result.map_err(|error| error.to_string()).ok()
}

/// The bytes as a user's text file.
pub fn source(name: &str, bytes: &[u8]) -> Option<Arc<Source>> {
    accepted(decode(bytes)).map(|text| Source::new(name, &text))
}

/// The bytes as a test file, unless it could have the fuzzer open files of its own choosing.
pub fn self_contained(bytes: &[u8]) -> Option<Arc<Source>> {
    let names_files =
        |text: &str| ["import", "ontology", "goals"].iter().any(|it| text.contains(it));
    source("t.play", bytes).filter(|source| !names_files(&source.text))
}

/// The bytes as a user's stream.
pub fn lines(name: &str, bytes: &[u8]) -> Option<Lines> {
    accepted(Lines::new(name, Cursor::new(bytes.to_vec()), None))
}

/// Writes a file in this process's own folder.
pub fn file(name: &str, bytes: &[u8]) -> PathBuf {
    let folder = std::env::temp_dir().join(format!("playproof-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

/// Plays a few steps, since what a parser lets through must also be playable.
pub fn play(game: &mut dyn Game, mut plan: Plan) {
    (plan.budget, plan.budget_grows) = (plan.budget.min(30), false);
    plan.patience = plan.patience.min(30);
    let outcome = episode::play(game, &plan, 1, &mut Observers(Vec::new()));
    _ = outcome.finding.map(|finding| finding.to_string());
}

/// A plan in which the first agent looks around.
pub fn exploring() -> Plan {
    let goal = playproof_core::navigate::explore();
    Plan::new(vec![episode::Part { agent: 0, role: None, goal }])
}
