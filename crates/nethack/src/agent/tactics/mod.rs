//! The agent's rules, by concern. A rule gives a command if it has something to do.

pub mod breakout;
pub mod equip;
pub mod experiment;
pub mod explore;
pub mod fight;
mod hidden;
pub mod recover;
mod route;
mod walk;

use playproof::game::Cell;
use playproof::{Command, Tactic, act_on};

use super::notes::{Attitude, Item, Monster, Notes, distance};

/// An action that is enabled when `decide` has a command, unless that has just proved futile.
fn rule(
    name: &'static str,
    decide: impl Fn(&Notes) -> Option<Command> + Send + Sync + 'static,
) -> Tactic {
    let find = move |belief: &_| {
        let notes = Notes::of(belief)?;
        decide(notes).filter(|command| !notes.attempts.is_futile(command))
    };
    act_on(name, find, |_, command| command)
}

fn only_if(name: &'static str, guard: fn(&Notes) -> bool, tactic: Tactic) -> Tactic {
    tactic.when(name, move |belief| Notes::of(belief).is_some_and(guard))
}

fn answered(action: &str, answers: impl Into<String>) -> Command {
    Command::new(action).arg(answers.into())
}

fn extended(name_and_answers: impl Into<String>) -> Command {
    answered("command", name_and_answers)
}

/// The action on an item of the pack, with answers to what is asked next.
fn using(action: &str, item: &Item, answers: &str) -> Command {
    answered(action, format!("{}|{answers}", item.letter).trim_end_matches('|'))
}

fn search(turns: i64) -> Command {
    Command::new("search").arg(turns)
}

impl Notes {
    fn foes_within(&self, steps: i32) -> impl Iterator<Item = &Monster> {
        let foes = self.sights.with_attitude(Attitude::Hostile);
        // The mark of an unseen monster stays long after it has left.
        let range = move |foe: &Monster| if foe.name == "unseen" { steps.min(1) } else { steps };
        foes.filter(move |foe| distance(foe.cell, self.hero.cell) <= range(foe))
    }

    fn was_just_hurt(&self) -> bool {
        self.hero.turn - self.hurt_at <= 1
    }

    fn is_calm(&self) -> bool {
        self.foes_within(5).next().is_none() && !self.was_just_hurt()
    }

    fn carried(&self, symbol: char) -> impl Iterator<Item = &Item> {
        self.pack.iter().filter(move |it| it.symbol == symbol && !it.is("(unpaid"))
    }

    /// The command, unless it has been tried that many times.
    fn at_most(&self, times: u32, command: Command) -> Option<Command> {
        (self.attempts.ever(&command, &self.pack) < times).then_some(command)
    }

    /// The command, unless it has been tried that many times from `cell`.
    fn at_most_at(&self, cell: Cell, times: u32, command: Command) -> Option<Command> {
        (self.attempts.at(cell, &command, &self.pack) < times).then_some(command)
    }

    fn at_most_here(&self, times: u32, command: Command) -> Option<Command> {
        self.at_most_at(self.hero.cell, times, command)
    }
}
