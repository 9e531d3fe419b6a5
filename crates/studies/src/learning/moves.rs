//! The finite set of things that a learner can do in a step.

use playproof_input::Diagnostic;
use playproof_protocol::{Action, Command, Description, Frame, Text, Type, Value};
use playproof_search::moves::{commands, strides};

use crate::Result;

const MOST_MOVES: usize = 64;
/// A range with more whole numbers than this is tried at its ends and its middle only.
const MOST_WHOLE_NUMBERS: usize = 9;

#[derive(Clone, Debug)]
enum Move {
    Wait,
    Send(Command),
    /// This action, on the nearest entity in reach.
    Operate(Text),
}

/// A player's moves. The first is to wait.
#[derive(Clone, Debug)]
pub struct Moves(Vec<Move>);

fn moves_of(action: &Action, game: &Description) -> Vec<Move> {
    let commands = match &action.params[..] {
        _ if game.movement.action() == Some(&action.name) => strides(game),
        [only] if only.ty == Type::Entity => return vec![Move::Operate(action.name.clone())],
        _ => commands(action, &[], MOST_WHOLE_NUMBERS).items,
    };
    commands.into_iter().map(Move::Send).collect()
}

impl Moves {
    pub fn of(game: &Description) -> Result<Self> {
        let moves = game.actions.iter().flat_map(|action| moves_of(action, game));
        let moves: Vec<_> = [Move::Wait].into_iter().chain(moves).take(MOST_MOVES + 1).collect();
        match moves.len() {
            1 => Err(Diagnostic::error("the game has no action that a learner can try")
                .help("give each argument a range or a list of choices")),
            ..=MOST_MOVES => Ok(Self(moves)),
            _ => Err(Diagnostic::error(format!(
                "the game's actions are too many to learn: over {MOST_MOVES} moves"
            ))),
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// What `agent` sends for a move at this frame. With nothing to operate, it waits.
    pub fn command(
        &self,
        choice: usize,
        game: &Description,
        frame: &Frame,
        agent: usize,
    ) -> Option<Command> {
        match &self.0[choice] {
            Move::Wait => None,
            Move::Send(command) => Some(command.clone()),
            Move::Operate(action) => {
                let seen = &frame.observations[agent];
                let operates =
                    |kind: &playproof_protocol::Kind| kind.operated_by.as_ref() == Some(action);
                let takes_any = !game.kinds.iter().any(operates);
                let near = (frame.truth.as_ref().unwrap_or(&seen.entities).iter())
                    .filter(|it| takes_any || game.kinds.get(it.kind.0).is_some_and(operates))
                    .map(|entity| (seen.position.distance(entity.position), entity.id))
                    .filter(|(distance, id)| {
                        *distance <= game.reach && **id != game.agents[agent].id
                    });
                let (_, id) = near.min_by(|a, b| a.0.total_cmp(&b.0))?;
                Some(Command::new(action.clone()).arg(id.clone()))
            }
        }
    }

    /// The move that a recorded command stands for.
    pub fn recognise(&self, command: Option<&Command>) -> Option<usize> {
        let is_same = |(a, b): (&Value, &Value)| {
            a == b || a.as_f64().is_some_and(|it| Some(it) == b.as_f64())
        };
        self.0.iter().position(|own| match (own, command) {
            (Move::Wait, None) => true,
            (Move::Send(own), Some(sent)) => {
                own.action == sent.action && own.args.iter().zip(&sent.args).all(is_same)
            }
            (Move::Operate(action), Some(sent)) => *action == sent.action,
            _ => false,
        })
    }
}
