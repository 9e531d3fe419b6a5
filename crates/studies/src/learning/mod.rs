//! What a learner knows of a game: its moves, its states, and where each move leads.

mod dice;
mod graph;
mod moves;
mod sketch;
mod states;
mod table;

pub(crate) use dice::Dice;
pub use graph::DEFAULT_MOST_STATES;
pub(crate) use graph::{End, Graph, Scorer};
pub(crate) use moves::Moves;
pub(crate) use states::Mix;
pub use states::{DEFAULT_CELL, Resolution};
pub(crate) use table::Table;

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

impl From<playproof_protocol::GameError> for Failure {
    fn from(error: playproof_protocol::GameError) -> Self {
        Self::Game(playproof_core::finding::Finding::of_game(error))
    }
}

/// The result of learning.
pub type Learnt<T> = Result<T, Failure>;
