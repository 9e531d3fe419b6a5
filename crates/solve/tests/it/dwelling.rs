//! Games whose state is more than they show.

use playproof_protocol::{Action, Command, Description, Frame, Game, GameError, Type};

use crate::harness::{outcome_of, plan_of, verdict};

/// A game of one button, which `wins` judges by the step and the presses so far.
struct Button {
    description: Description,
    wins: fn(u64, &[u64]) -> bool,
    pressed_at: Vec<u64>,
}

impl Game for Button {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.pressed_at.clear();
        self.step(&[None], frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        self.pressed_at.extend(commands[0].is_some().then_some(frame.step));
        frame.won = (self.wins)(frame.step, &self.pressed_at);
        frame.observations[0].fields.push(frame.step.into());
        Ok(())
    }
}

fn solved(wins: fn(u64, &[u64]) -> bool) -> &'static str {
    let mut description = Description::new("button");
    description.add_agent("p");
    description.add_agent_field("gold", Type::Int);
    description.add_action(Action::new("press"));
    let mut game = Button { description, wins, pressed_at: Vec::new() };
    let plan = plan_of(&game, "test \"it\" (budget = 200000) { solve game.won }");
    verdict(&outcome_of(&mut game, &plan))
}

#[test]
fn a_count_a_delay_and_an_income_are_no_proof_of_unreachable() {
    assert_eq!(solved(|_, presses| presses.len() == 3), "pass");
    assert_eq!(solved(|step, presses| presses.first().is_some_and(|at| step == at + 40)), "pass");
    assert_eq!(solved(|_, presses| presses.last().is_some_and(|gold| *gold >= 60)), "pass");
    assert_eq!(solved(|_, _| false), "no_way_found");
}

#[test]
fn a_search_holds_and_waits_longer_before_it_gives_up() {
    assert_eq!(solved(|_, presses| presses.len() == 30), "pass");
    assert_eq!(solved(|step, _| step >= 300), "pass");
    assert_eq!(solved(|step, presses| step >= 5000 && presses == [step]), "pass");
}
