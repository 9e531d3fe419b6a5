//! What the tester can do to a game in another process, besides playing it.

use std::sync::{Arc, OnceLock};

use crate::{Game, GameError, Settings};

/// The words by which an error says that it came after an episode's last frame.
pub const AFTER_PLAY: &str = "after its last answer";

/// The tester's end of a connection.
pub trait Supervisor {
    /// Becomes the game with these parameters, if that is quicker than starting another, and tells
    /// whether it did.
    fn configure(&mut self, settings: &Settings) -> Result<bool, GameError>;

    /// Lets a reusable game outlive its episodes, and tells whether it will. The caller must drop
    /// the game and look at `fault` before it trusts their verdicts.
    fn keep_open(&mut self, fault: &SharedFault) -> bool;

    /// Closes the game unless it is kept open, and judges how it went.
    fn finish(&mut self) -> Result<(), GameError>;

    /// The last lines that the game printed, to show with a failure.
    fn output_tail(&mut self) -> String;
}

/// The first fault of a process that was kept open, which any of its episodes may have caused.
pub type SharedFault = Arc<OnceLock<GameError>>;

/// Ends the episode for good, and judges all that the game does after its last frame.
pub fn finish(game: &mut dyn Game) -> Result<(), GameError> {
    game.end()?;
    game.supervisor().map_or(Ok(()), Supervisor::finish)
}

/// [`Supervisor::keep_open`], for any game.
pub fn keep_open(game: &mut dyn Game, fault: &SharedFault) -> bool {
    game.supervisor().is_some_and(|it| it.keep_open(fault))
}

/// [`Supervisor::output_tail`], for any game.
pub fn output_tail(game: &mut dyn Game) -> String {
    game.supervisor().map(|it| it.output_tail()).unwrap_or_default()
}
