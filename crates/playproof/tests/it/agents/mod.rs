//! The Rust API, on a game small enough to work out by hand.

mod beliefs;
mod goals;
mod notebooks;
mod programs;
mod tactics;
mod teams;

use playproof::game::{Action, Description, Frame, Game, GameError, Param, Point, Type};
use playproof::{Belief, Command, Goal, Reason, Results, Tactic, Test, act, command};

/// Three agents, each with a count that `add(n)` raises. `show` fills in the rest of each frame.
pub struct Counter {
    description: Description,
    counts: [i64; 3],
    show: fn(&mut Frame),
    /// Every number added, by any agent.
    pub added: Vec<i64>,
}

impl Counter {
    pub fn new() -> Self {
        Self::showing(|_| {})
    }

    pub fn showing(show: fn(&mut Frame)) -> Self {
        let mut description = Description::new("counter");
        ["ann", "bob", "cy"].into_iter().for_each(|id| description.add_agent(id));
        description.add_agent_field("count", Type::Int);
        description.add_kind(playproof::game::Kind::new("coin").field("worth", Type::Int));
        description.add_action(Action::new("add").param(Param::new("n", Type::Int)));
        Self { description, counts: [0; 3], show, added: Vec::new() }
    }

    fn fill(&self, frame: &mut Frame) -> Result<(), GameError> {
        for (observation, count) in frame.observations.iter_mut().zip(self.counts) {
            observation.fields.push(count.into());
            observation.position = Point::default();
        }
        (self.show)(frame);
        Ok(())
    }
}

impl Game for Counter {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        (self.counts, self.added) = ([0; 3], Vec::new());
        self.fill(frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        for (count, command) in self.counts.iter_mut().zip(commands) {
            let number = command.as_ref().and_then(|command| command.args[0].as_i64());
            self.added.extend(number);
            *count += number.unwrap_or(0);
        }
        self.fill(frame)
    }
}

pub fn count(belief: &Belief) -> i64 {
    belief.me().fields()[0].as_i64().unwrap()
}

pub fn add(number: i64) -> Goal {
    command(Command::new("add").arg(number))
}

pub fn adding(number: i64) -> Tactic {
    act(format!("add {number}"), move |_| Command::new("add").arg(number))
}

/// Plays `goal`, and gives the reason for its verdict and the numbers that it added.
pub fn play(goal: Goal) -> (Option<Reason>, Vec<i64>) {
    let mut game = Counter::new();
    let results = Test::new("t").goal(goal).run(&mut game).unwrap();
    (reason(&results), game.added)
}

pub fn reason(results: &Results) -> Option<Reason> {
    results.iter().next().unwrap().reason()
}

pub fn message(results: &Results) -> &str {
    results.iter().next().unwrap().message().unwrap()
}
