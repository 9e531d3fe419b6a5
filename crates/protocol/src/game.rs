use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::supervision::Supervisor;
use crate::{AgentMessage, Command, Description, Frame};

/// A game under test, in this process or behind a connection.
///
/// The same seed and commands should give the same frames: replay and shrinking rely on it.
pub trait Game {
    /// What the game declares. It doesn't change.
    fn describe(&self) -> &Description;

    /// Starts afresh from `seed`, and fills the first frame.
    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError>;

    /// Plays one step and fills its frame. There is one command for each declared agent, already
    /// checked against the description; `None` waits.
    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError>;

    /// Plays each list of commands for so many steps, with no frames. It makes going back by replay
    /// quicker, and is called only if [`Description::skips`] is set.
    fn skip(&mut self, _steps: &[(&[Option<Command>], usize)]) -> Result<(), GameError> {
        Err(GameError::new(Fault::Protocol, "the game declares that it skips, but has no `skip`"))
    }

    /// Takes the messages that arrive in the next step, in order. It is called before a step at
    /// which any do, and only if [`Description::messaging`] is set.
    fn deliver(&mut self, _messages: Vec<AgentMessage>) -> Result<(), GameError> {
        Err(GameError::new(Fault::Protocol, "the game declares messaging, but has no `deliver`"))
    }

    /// Ends the episode: finishes the work that it began, and gives any error that no frame has
    /// reported. That error fails the episode. Only a reset may follow.
    fn end(&mut self) -> Result<(), GameError> {
        Ok(())
    }

    /// Captures the whole state, including what each agent has been shown. It is called only if
    /// [`Description::saves`] is set.
    fn save(&mut self) -> Result<Snapshot, GameError> {
        Err(GameError::new(Fault::Protocol, "the game declares that it saves, but has no `save`"))
    }

    /// Goes back to a snapshot of this episode. One snapshot may be restored many times.
    fn restore(&mut self, _snapshot: &Snapshot) -> Result<(), GameError> {
        Err(GameError::new(
            Fault::Protocol,
            "the game declares that it saves, but has no `restore`",
        ))
    }

    /// A PNG picture of the game as it is now. It is called only if [`Description::screenshots`]
    /// is set, and must not change the game.
    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, GameError> {
        Ok(None)
    }

    /// The tester's hold on a game in another process. A game has none of its own.
    #[doc(hidden)]
    fn supervisor(&mut self) -> Option<&mut dyn Supervisor> {
        None
    }
}

/// A saved state, which only the game that made it can read.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<dyn Any + Send + Sync>);

impl Snapshot {
    /// Wraps a game's state.
    pub fn new(state: impl Any + Send + Sync) -> Self {
        Self(Arc::new(state))
    }

    /// The state that was wrapped.
    pub fn get<T: Any>(&self) -> Result<&T, GameError> {
        let foreign = || GameError::new(Fault::Protocol, "the snapshot is from another game");
        self.0.downcast_ref().ok_or_else(foreign)
    }
}

/// The way in which a game broke down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It never started. The verdict is `error`.
    Start,
    /// It said something that the protocol or its description forbids. The verdict is `error`.
    Protocol,
    /// It died in play. The verdict is `fail`.
    Crash,
    /// It froze in play. The verdict is `fail`.
    Hang,
}

/// Why a game can't go on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameError {
    /// The way it broke down.
    pub fault: Fault,
    /// The cause, for a person.
    pub message: String,
}

impl GameError {
    /// An error with its cause.
    pub fn new(fault: Fault, message: impl Into<String>) -> Self {
        Self { fault, message: message.into() }
    }
}

impl fmt::Display for GameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for GameError {}
