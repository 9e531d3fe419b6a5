//! The goal whose decisions a person takes.

use playproof_core::belief::{Belief, Known};
use playproof_core::goal::{Choice, Skill, Turn};
use playproof_protocol::{Command, Diagonals, Movement};

use super::keys::{self, KeyCommand};
use super::screen::Screen;
use crate::games::parse_game;

#[derive(Clone)]
pub struct Player(pub Screen);

impl Skill for Player {
    fn is_done(&mut self, belief: &Belief) -> bool {
        belief.over()
    }

    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        loop {
            let command = match keys::next() {
                KeyCommand::Stop => return Choice::Done,
                KeyCommand::Wait => return Choice::Act("wait".into(), None),
                KeyCommand::Move(dx, dz) => movement(turn.belief, dx, dz),
                KeyCommand::Operate(place) => operation(turn.belief, place),
                KeyCommand::Type(text) => typed(turn.belief, &text),
                KeyCommand::Nothing => Err(String::new()),
            };
            match command.and_then(|it| turn.belief.description().check_command(&it).map(|()| it)) {
                Ok(command) => return Choice::Act(command.action.clone(), Some(command)),
                Err(why) => self.0.draw(turn.belief, &why),
            }
        }
    }
}

/// The things in reach that can be operated, nearest first.
pub fn operable(belief: &Belief) -> Vec<&Known> {
    let can_be_operated =
        |it: &Known| belief.description().kinds[it.kind().0].operated_by.is_some();
    let mut near: Vec<_> =
        belief.in_sight().filter(|it| belief.is_near(it) && can_be_operated(it)).collect();
    near.sort_by(|a, b| belief.distance_to(a).total_cmp(&belief.distance_to(b)));
    near
}

fn movement(belief: &Belief, dx: i32, dz: i32) -> Result<Command, String> {
    match &belief.description().movement {
        Movement::Grid { action, diagonals } if dx * dz == 0 || *diagonals != Diagonals::Never => {
            Ok(Command::new(action.clone()).arg(dx).arg(dz))
        }
        _ => Err("this game has no diagonal moves".into()),
    }
}

fn operation(belief: &Belief, place: usize) -> Result<Command, String> {
    let command = operable(belief).get(place).and_then(|thing| {
        let action = belief.description().kinds[thing.kind().0].operated_by.clone()?;
        Some(Command::new(action).arg(thing.id().clone()))
    });
    command.ok_or_else(|| "there is no such thing to operate within reach".into())
}

/// A command has the form of a `game` line: a name, and values in brackets.
fn typed(belief: &Belief, text: &str) -> Result<Command, String> {
    let game = belief.description();
    match parse_game(text)
        .ok()
        .filter(|call| call.settings.is_empty() && game.action(&call.name).is_some())
    {
        Some(call) => {
            Ok(call.args.into_iter().fold(Command::new(call.name), |it, (arg, _)| it.arg(arg)))
        }
        None => {
            let forms = game.actions.iter().map(|action| {
                let params: Vec<_> = action.params.iter().map(|it| it.name.as_str()).collect();
                format!("{}({})", action.name, params.join(", "))
            });
            Err(format!("the commands are {}", forms.collect::<Vec<_>>().join(", ")))
        }
    }
}
