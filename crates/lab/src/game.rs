use std::fmt;
use std::sync::Arc;

use playproof_protocol::{Command, Description, Fault, Frame, Game, GameError, Snapshot};

use crate::Level;
use crate::description::{DEFAULT_SIGHT, describe};
use crate::observe::Observer;
use crate::players::Turn;
use crate::sight::Sight;
use crate::state::State;

/// A headless, turn-based model of Lab Recruits.
///
/// ```
/// use playproof_lab::{Lab, Level};
/// use playproof_protocol::{Command, Frame, Game};
///
/// let level = Level::from_text("corridor", "f:a^me,f:g^Finish")?;
/// let mut lab = Lab::new(level);
/// let mut frame = Frame::new(lab.describe(), false);
/// lab.reset(1, &mut frame)?;
/// frame.begin(1);
/// lab.step(&[Some(Command::new("move").arg(1).arg(0))], &mut frame)?;
/// assert!(frame.won);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Lab {
    level: Level,
    description: Description,
    start: State,
    state: State,
    observer: Observer,
    acting: Vec<usize>,
}

struct Saved {
    level: Level,
    state: State,
}

impl Lab {
    /// A game of this level, in which players see 10 units far.
    pub fn new(level: Level) -> Self {
        let start = State::new(&level.0);
        Self {
            description: describe(&level.0.things),
            state: start.clone(),
            start,
            observer: Observer::new(Sight::new(DEFAULT_SIGHT)),
            acting: Vec::new(),
            level,
        }
    }

    /// Sets how far players see. They always see the cells next to them.
    pub fn with_sight(mut self, units: f64) -> Self {
        self.observer = Observer::new(Sight::new(units));
        self
    }
}

impl Game for Lab {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.state = self.start.clone();
        self.state.seed(seed);
        self.observer.forget();
        let mut turn =
            Turn { world: &self.level.0, state: &mut self.state, events: &mut frame.events };
        (0..turn.state.players.len()).for_each(|player| turn.touch_all_underfoot(player));
        self.observer.fill(&self.level.0, &mut self.state, frame);
        Ok(())
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        self.state.now += 1;
        let mut turn =
            Turn { world: &self.level.0, state: &mut self.state, events: &mut frame.events };
        for (player, command) in (0..turn.state.players.len()).zip(commands) {
            if let Some(command) = command {
                turn.obey(player, command);
            }
        }
        turn.move_creatures(&mut self.acting);
        self.observer.fill(&self.level.0, &mut self.state, frame);
        Ok(())
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new(Saved { level: self.level.clone(), state: self.state.clone() }))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        let saved: &Saved = snapshot.get()?;
        if !Arc::ptr_eq(&saved.level.0, &self.level.0) {
            return Err(GameError::new(Fault::Protocol, "the snapshot is from another level"));
        }
        self.state = saved.state.clone();
        self.observer.forget();
        Ok(())
    }
}

impl fmt::Debug for Lab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lab").field("level", &self.level).finish_non_exhaustive()
    }
}
