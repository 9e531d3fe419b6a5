//! A game with the players at it, which is stepped by numbered moves.

use std::panic::{AssertUnwindSafe, catch_unwind};

use playproof_core::finding::{Finding, Reason};
use playproof_protocol::{Command, Description, Fault, Frame, Game, GameError, Snapshot, Text};

use super::states::States;
use super::{Failure, Learnt, Moves, Resolution};

pub struct Table<'a> {
    game: &'a mut dyn Game,
    pub description: Description,
    /// One or two agents, by their places in the description.
    pub players: Vec<usize>,
    pub moves: Moves,
    pub frame: Frame,
    pub commands: Vec<Option<Command>>,
    states: States,
    seed: u64,
}

impl<'a> Table<'a> {
    /// Resets the game.
    pub fn new(
        game: &'a mut dyn Game,
        players: Vec<usize>,
        seed: u64,
        resolution: &Resolution,
    ) -> Learnt<Self> {
        let description = game.describe().clone();
        description.validate().map_err(|why| GameError::new(Fault::Protocol, why))?;
        resolution.check(&description)?;
        let mut table = Self {
            moves: Moves::of(&description)?,
            frame: Frame::new(&description, description.reveals_truth),
            commands: vec![None; description.agents.len()],
            states: States::new(&description, resolution, Vec::new()),
            game,
            description,
            players,
            seed,
        };
        table.reset().map(|()| table)
    }

    /// Tells states apart at this resolution from now on, and without these entities.
    pub fn read_states(&mut self, resolution: &Resolution, apart: Vec<Text>) {
        self.states = States::new(&self.description, resolution, apart);
    }

    pub fn views(&self, reached: u64) -> [u64; 2] {
        self.states.views(&self.frame, &self.players, reached)
    }

    pub fn reset(&mut self) -> Learnt<()> {
        self.frame.begin(0);
        self.call(|it| it.game.reset(it.seed, &mut it.frame))
    }

    /// What a player would send for a move now.
    pub fn command(&self, player: usize, choice: usize) -> Option<Command> {
        self.moves.command(choice, &self.description, &self.frame, self.players[player])
    }

    /// Plays one move of each player.
    pub fn play(&mut self, choices: [usize; 2]) -> Learnt<()> {
        for (player, choice) in choices.into_iter().enumerate().take(self.players.len()) {
            self.commands[self.players[player]] = self.command(player, choice);
        }
        self.send(self.frame.step + 1)
    }

    /// Sends [`commands`](Self::commands) as the step with this number.
    pub fn send(&mut self, step: u64) -> Learnt<()> {
        self.frame.begin(step);
        self.call(|it| it.game.step(&it.commands, &mut it.frame))
    }

    pub fn save(&mut self) -> Learnt<Option<Snapshot>> {
        self.call(|it| it.description.saves.then(|| it.game.save()).transpose())
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Learnt<()> {
        self.call(|it| it.game.restore(snapshot))
    }

    fn call<T>(&mut self, call: impl FnOnce(&mut Self) -> Result<T, GameError>) -> Learnt<T> {
        let panicked = |_| Err(GameError::new(Fault::Crash, "the game panicked"));
        let answer = catch_unwind(AssertUnwindSafe(|| call(self))).unwrap_or_else(panicked)?;
        match self.frame.errors.first() {
            Some(error) => Err(Failure::Game(Finding::new(
                Reason::Violated,
                format!("the engine reported an error: {error}"),
            ))),
            None => Ok(answer),
        }
    }
}
