//! `playproof model`.

mod check;
mod draw;
mod learn;
mod subject;
mod tests;

use playproof_runner::Result;
use playproof_runner::results::Status;

use crate::EXIT_STATUS;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play a file's game to learn its zones, its blockers and what operates what
    #[command(after_help = EXIT_STATUS)]
    Learn(learn::Args),
    /// Print a learnt model, or a file's machine, in Graphviz's DOT language
    Draw(draw::Args),
    /// Write a suite that covers a model's states, transitions or pairs of transitions
    #[command(after_help = EXIT_STATUS)]
    Tests(tests::Args),
    /// Check properties on a model, and confirm each witness in the game
    #[command(after_help = EXIT_STATUS)]
    Check(check::Args),
}

impl Command {
    pub fn execute(&self) -> Result<Status> {
        match self {
            Self::Learn(args) => learn::execute(args),
            Self::Draw(args) => draw::execute(args),
            Self::Tests(args) => tests::execute(args),
            Self::Check(args) => check::execute(args),
        }
    }
}
