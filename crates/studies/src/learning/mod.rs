//! What a learner knows of a game: its moves, its states, and where each move leads.

mod dice;
mod environment;
mod graph;
mod moves;
mod sketch;
mod states;

pub(crate) use dice::Dice;
pub(crate) use environment::Environment;
pub use graph::DEFAULT_MOST_STATES;
pub(crate) use graph::{End, Graph, Scorer};
pub(crate) use moves::Moves;
pub use states::{DEFAULT_CELL, Resolution};

use playproof_input::Diagnostic;

/// Why a level has no measure.
#[derive(Debug)]
pub enum Failure {
    /// It, or what was asked of it, is unfit.
    Input(Diagnostic),
    /// The game broke down.
    Game(Box<playproof_core::finding::Finding>),
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Input(error)
    }
}

impl From<Box<playproof_core::finding::Finding>> for Failure {
    fn from(finding: Box<playproof_core::finding::Finding>) -> Self {
        Self::Game(finding)
    }
}

impl From<playproof_protocol::GameError> for Failure {
    fn from(error: playproof_protocol::GameError) -> Self {
        Self::Game(playproof_core::finding::Finding::of_game(error))
    }
}

/// The result of learning.
pub type Learnt<T> = Result<T, Failure>;
