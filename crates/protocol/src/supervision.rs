//! What the tester can do to a game in another process, besides playing it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::{Game, GameError, Settings};

/// The words by which an error says that it came after an episode's last frame.
pub const AFTER_PLAY: &str = "after its last answer";

/// The longest that a game is left running to show a late fault.
pub const LONGEST_LINGER: Duration = Duration::from_secs(1);

/// The tester's end of a connection.
pub trait Supervisor {
    /// Becomes the game with these parameters, if that is quicker than starting another, and tells
    /// whether it did.
    fn configure(&mut self, settings: &Settings) -> Result<bool, GameError>;

    /// Says how long one process of the game is used, and where faults go that no call may
    /// return. It tells whether the process will outlive its episodes. If so, the caller must drop
    /// the game and look at `fault` before it trusts their verdicts.
    fn set_reuse(&mut self, reuse: Reuse, fault: &SharedFault) -> bool;

    /// Leaves the game running for this long before it is closed, for what its timers have in store.
    fn linger(&mut self, time: Duration);

    /// Closes the game unless it outlives its episodes, and judges how it went.
    fn finish(&mut self) -> Result<(), GameError>;

    /// The last lines that the game printed, to show with a failure.
    fn output_tail(&mut self) -> String;
}

/// How long one process of a reusable game is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reuse {
    /// From one reset to the next, as if it weren't reusable.
    Never,
    /// For one episode, however often a search resets it.
    #[default]
    WithinEpisode,
    /// Until it breaks down or is dropped.
    AcrossEpisodes,
}

/// The first fault of a process that was reused, which any of its episodes may have caused.
pub type SharedFault = Arc<OnceLock<GameError>>;

/// Ends the episode for good, and judges all that the game does after its last frame.
pub fn finish(game: &mut dyn Game) -> Result<(), GameError> {
    game.end()?;
    game.supervisor().map_or(Ok(()), Supervisor::finish)
}

/// [`Supervisor::set_reuse`], for any game.
pub fn set_reuse(game: &mut dyn Game, reuse: Reuse, fault: &SharedFault) -> bool {
    game.supervisor().is_some_and(|it| it.set_reuse(reuse, fault))
}

/// [`Supervisor::linger`], for any game.
pub fn linger(game: &mut dyn Game, time: Duration) {
    game.supervisor().into_iter().for_each(|it| it.linger(time));
}

/// [`Supervisor::output_tail`], for any game.
pub fn output_tail(game: &mut dyn Game) -> String {
    game.supervisor().map(|it| it.output_tail()).unwrap_or_default()
}
