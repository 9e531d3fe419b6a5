//! A game and its players, which is stepped by numbered moves.

use std::sync::Arc;

use playproof_core::driver::{Bookmark, Driver};
use playproof_core::finding::{Finding, Reason};
use playproof_protocol::{Command, Description, Fault, Frame, Game, GameError, Text};

use super::states::States;
use super::{Failure, Learnt, Moves, Resolution};

pub struct Environment<'a> {
    pub driver: Driver<'a>,
    pub description: Arc<Description>,
    /// One or two agents, by their places in the description.
    pub players: Vec<usize>,
    pub moves: Moves,
    pub frame: Frame,
    pub commands: Vec<Option<Command>>,
    states: States,
}

impl<'a> Environment<'a> {
    /// Resets the game.
    pub fn new(
        game: &'a mut dyn Game,
        players: Vec<usize>,
        seed: u64,
        resolution: &Resolution,
    ) -> Learnt<Self> {
        let description = Arc::new(game.describe().clone());
        description.validate().map_err(|why| GameError::new(Fault::Protocol, why))?;
        resolution.check(&description)?;
        let mut env = Self {
            moves: Moves::of(&description)?,
            frame: Frame::new(&description, description.reveals_truth),
            commands: vec![None; description.agents.len()],
            states: States::new(&description, resolution, Vec::new()),
            driver: Driver::lent(game, Arc::clone(&description), seed),
            description,
            players,
        };
        env.reset().map(|()| env)
    }

    /// Tells states apart at this resolution from now on, and without these entities.
    pub fn read_states(&mut self, resolution: &Resolution, apart: Vec<Text>) {
        self.states = States::new(&self.description, resolution, apart);
    }

    pub fn views(&self, reached: u64) -> [u64; 2] {
        self.states.views(&self.frame, &self.players, reached)
    }

    pub fn reset(&mut self) -> Learnt<()> {
        self.driver.reset(&mut self.frame)?;
        self.check_frame()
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
        self.send()
    }

    /// Sends [`commands`](Self::commands).
    pub fn send(&mut self) -> Learnt<()> {
        self.driver.step(&self.commands, &mut self.frame)?;
        self.check_frame()
    }

    /// Goes back to where the game gave `frame`. The next thing to do is to [`send`](Self::send).
    pub fn go_back(&mut self, bookmark: &Bookmark, frame: &Frame) -> Learnt<()> {
        self.frame.step = frame.step;
        Ok(self.driver.go_back(bookmark, frame)?)
    }

    fn check_frame(&self) -> Learnt<()> {
        match self.frame.errors.first() {
            Some(error) => Err(Failure::Game(Finding::new(
                Reason::Violated,
                format!("the engine reported an error: {error}"),
            ))),
            None => Ok(()),
        }
    }
}
