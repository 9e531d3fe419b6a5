//! Random play that is written down, so that it can be played again.

use playproof_core::finding::{Finding, Reason};
use playproof_core::random::Random;
use playproof_protocol::supervision::{self, output_tail};
use playproof_protocol::{
    Command, Description, Diagonals, Direction, Frame, Game, GameError, Movement, Observation,
    Param, Type, Value,
};

use super::Checked;
use crate::quote;

pub type Commands = Vec<Option<Command>>;

/// One episode. `commands[n]` leads from `frames[n]` to `frames[n + 1]`.
pub struct Run {
    pub seed: u64,
    pub commands: Vec<Commands>,
    pub frames: Vec<Frame>,
}

impl Run {
    pub fn record(game: &mut dyn Game, seed: u64, steps: usize) -> Checked<Self> {
        let mut random = Random::new(seed, 0);
        let mut run = Self { seed, commands: Vec::new(), frames: vec![reset(game, seed)?] };
        while let Some(last) = run.frames.last().filter(|it| !it.over && run.commands.len() < steps)
        {
            let commands = choose(game.describe(), last, &mut random);
            run.frames.push(step(game, seed, last.step + 1, &commands)?);
            run.commands.push(commands);
        }
        finish(game, &run)?;
        Ok(run)
    }
}

/// Closes the game that has played `run`, and judges how it ends.
pub fn finish(game: &mut dyn Game, run: &Run) -> Checked<()> {
    supervision::finish(game).map_err(|error| {
        broke_down(game, Finding::of_game(error), run.seed, run.commands.len() as u64, "at the end")
    })
}

pub fn reset(game: &mut dyn Game, seed: u64) -> Checked<Frame> {
    let mut frame = Frame::new(game.describe(), game.describe().reveals_truth);
    match checked(game.reset(seed, &mut frame), &frame) {
        Err(error) => Err(broke_down(game, error, seed, 0, "at the reset")),
        Ok(()) if frame.over => {
            let message = format!("seed {seed}: the first frame says that the game is `over`");
            Err(Finding::new(Reason::GameOver, message))
        }
        Ok(()) => Ok(frame),
    }
}

pub fn step(game: &mut dyn Game, seed: u64, step: u64, commands: &Commands) -> Checked<Frame> {
    let mut frame = Frame::new(game.describe(), game.describe().reveals_truth);
    frame.begin(step);
    checked(game.step(commands, &mut frame), &frame).map_err(|error| {
        let shown = |it: &Option<Command>| it.as_ref().map_or("wait".into(), Command::to_string);
        let commands: Vec<String> = commands.iter().map(shown).collect();
        broke_down(game, error, seed, step, &format!("after {}", commands.join(" and ")))
    })?;
    Ok(frame)
}

fn checked(result: Result<(), GameError>, frame: &Frame) -> Checked<()> {
    result.map_err(Finding::of_game)?;
    let logged = |error| Finding::new(Reason::Violated, format!("the engine reported: {error}"));
    frame.errors.first().map(logged).map_or(Ok(()), Err)
}

pub fn broke_down(
    game: &mut dyn Game,
    mut finding: Box<Finding>,
    seed: u64,
    step: u64,
    when: &str,
) -> Box<Finding> {
    let message = format!("seed {seed}, step {step}, {}: {}", quote::line(when), finding.message);
    (finding.message, finding.step) = (quote::with_output(message, &output_tail(game)), Some(step));
    finding
}

/// A command for each agent. Half are moves, so that play gets away from the start.
pub fn choose(game: &Description, frame: &Frame, random: &mut Random) -> Commands {
    let command = |observation: &Observation| {
        let moves = game.movement.action().filter(|_| random.below(2) == 0);
        let any = game.actions.get(random.below(game.actions.len() + 1));
        let action = moves.map_or(any, |name| game.action(name))?;
        let mut command = Command::new(action.name.clone());
        command.args = if Some(&action.name) == game.movement.action() {
            heading(&game.movement, random).into()
        } else {
            let args = action.params.iter().map(|param| argument(param, observation, random));
            args.collect::<Option<_>>()?
        };
        game.check_command(&command).is_ok().then_some(command)
    };
    frame.observations.iter().map(command).collect()
}

fn heading(movement: &Movement, random: &mut Random) -> [Value; 2] {
    let is_diagonal =
        matches!(movement, Movement::Grid { diagonals, .. } if *diagonals != Diagonals::Never);
    let (dx, dz) = Direction::ALL[random.below(if is_diagonal { 8 } else { 4 })].offset();
    [dx.into(), dz.into()]
}

fn argument(param: &Param, observation: &Observation, random: &mut Random) -> Option<Value> {
    if !param.choices.is_empty() {
        return Some(param.choices[random.below(param.choices.len())].clone());
    }
    let (least, greatest) = param.range.unwrap_or((0.0, 3.0));
    let least = if least.is_finite() { least } else { greatest.min(1.0) - 2.0 };
    let width = if greatest.is_finite() { greatest - least } else { 2.0 };
    Some(match param.ty {
        Type::Bool => (random.below(2) == 0).into(),
        Type::Int => ((least + random.fraction() * (width + 1.0)).floor() as i64).into(),
        Type::Float => (least + random.fraction() * width).into(),
        Type::Entity => {
            let entities = &observation.entities;
            entities.iter().nth(random.below(entities.len().max(1)))?.id.clone().into()
        }
        // Any text might be a name that the game has to know, and its refusal would be no fault.
        _ => return None,
    })
}
