use std::fmt;
use std::sync::Arc;

use playproof_protocol::{
    Command, Description, Event, Fault, Frame, Game, GameError, Settings, Snapshot, Text,
};

use crate::description::describe;
use crate::flaw::Flaw;
use crate::observe::{Shown, fill};
use crate::options::Options;
use crate::state::State;
use crate::things::ids;

/// A turn-based game of mazes, monsters, potions and shrines. The seed furnishes the mazes.
///
/// ```
/// use playproof_dungeon::Dungeon;
/// use playproof_protocol::{Frame, Game, Settings};
///
/// let mut dungeon = Dungeon::new(&Settings::from([("players".into(), 2.into())]))?;
/// let mut frame = Frame::new(dungeon.describe(), false);
/// dungeon.reset(1, &mut frame)?;
/// assert!(frame.observations[0].entities.get("player2").is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Dungeon {
    world: Arc<World>,
    state: State,
    /// One for each player.
    shown: Vec<Shown>,
}

/// All that the parameters fix.
pub(crate) struct World {
    pub options: Options,
    description: Description,
    /// The ids of each maze's things.
    ids: Vec<Vec<Text>>,
}

impl World {
    pub fn ids(&self, y: i32) -> &[Text] {
        &self.ids[y as usize]
    }
}

/// One step in progress.
pub(crate) struct Turn<'a> {
    pub world: &'a World,
    pub state: &'a mut State,
    pub frame: &'a mut Frame,
}

impl Turn<'_> {
    pub fn has(&self, flaw: Flaw) -> bool {
        self.world.options.flaw == flaw
    }

    pub fn tell(&mut self, player: usize, event: &'static str, entity: Option<&Text>) {
        let mut event = Event::new(Text::new_static(event)).to(player);
        event.entity = entity.cloned();
        self.frame.events.push(event);
    }
}

impl Dungeon {
    /// A game with these [`parameters`](crate::parameters) set, or why there can be none.
    pub fn new(settings: &Settings) -> Result<Self, String> {
        let options = Options::new(settings)?;
        let (state, shown) = (State::new(&options, 0), Shown::nothing(&options));
        let ids = (0..options.mazes).map(|maze| ids(&options, maze)).collect();
        let world = Arc::new(World { description: describe(&options), ids, options });
        Ok(Self { world, state, shown })
    }
}

impl Game for Dungeon {
    fn describe(&self) -> &Description {
        &self.world.description
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        let options = &self.world.options;
        (self.state, self.shown) = (State::new(options, seed), Shown::nothing(options));
        fill(&self.world, &self.state, &mut self.shown, frame);
        Ok(())
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let mut turn = Turn { world: &self.world, state: &mut self.state, frame };
        for (player, command) in (0..turn.state.players.len()).zip(commands) {
            if turn.state.players[player].is_alive && !turn.state.is_over() {
                turn.play(player, command.as_ref())?;
            }
        }
        if !turn.state.is_over() {
            turn.move_monsters();
        }
        fill(&self.world, &self.state, &mut self.shown, frame);
        Ok(())
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new(self.clone()))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        let saved =
            Some(snapshot.get::<Self>()?).filter(|it| it.world.options == self.world.options);
        let foreign = || GameError::new(Fault::Protocol, "the snapshot is from another dungeon");
        self.clone_from(saved.ok_or_else(foreign)?);
        Ok(())
    }
}

impl fmt::Debug for Dungeon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Dungeon").field(&self.world.options).finish()
    }
}
