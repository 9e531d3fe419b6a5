//! The commands that a description allows.

use playproof_core::belief::{Belief, Known, all_known};
use playproof_core::random::Random;
use playproof_protocol::{
    Action, Command, Description, Diagonals, Direction, Movement, Param, Type, Value,
};

/// The most commands of one action that are listed in full.
const MOST_LISTED: usize = 256;
/// What is tried for text that the game doesn't limit.
const TEXTS: [&str; 8] = ["", "a", "0", "-1", "yes", "Player One", " ", "Zoë 出口"];

/// The moves in each direction: those that a grid allows, or eight at full speed.
pub fn strides(game: &Description) -> Vec<Command> {
    let (action, count) = match &game.movement {
        Movement::Grid { action, diagonals: Diagonals::Never } => (action, 4),
        movement => match movement.action() {
            Some(action) => (action, 8),
            None => return Vec::new(),
        },
    };
    let stride = |direction: &Direction| {
        let ((dx, dz), command) = (direction.offset(), Command::new(action.clone()));
        if matches!(game.movement, Movement::Grid { .. }) {
            return command.arg(dx).arg(dz);
        }
        let scale = if dx * dz == 0 { 1.0 } else { 0.7 };
        command.arg(f64::from(dx) * scale).arg(f64::from(dz) * scale)
    };
    let all = Direction::ALL[..count].iter().map(stride);
    all.filter(|command| game.check_command(command).is_ok()).collect()
}

/// The push that `command` gives, if it is the game's way of moving.
pub fn push_of(game: &Description, command: Option<&Command>) -> Option<(f64, f64)> {
    let command = command.filter(|it| Some(&it.action) == game.movement.action())?;
    Some((command.args.first()?.as_f64()?, command.args.get(1)?.as_f64()?))
}

/// The actions that aren't the game's way of moving.
pub fn deeds(game: &Description) -> impl Iterator<Item = &Action> {
    game.actions.iter().filter(|action| Some(&action.name) != game.movement.action())
}

/// Every command of `action`, unless there are too many. An entity is any of `entities`.
pub fn listed(action: &Action, entities: &[Value]) -> Option<Vec<Command>> {
    let mut commands = vec![Command::new(action.name.clone())];
    for param in &action.params {
        let values = match (param.ty, param.range) {
            _ if !param.choices.is_empty() => param.choices.clone(),
            (Type::Bool, _) => vec![false.into(), true.into()],
            (Type::Entity, _) => entities.to_vec(),
            (Type::Int, Some((least, most))) if most - least < MOST_LISTED as f64 => {
                (least.ceil() as i128..=most.floor() as i128).map(Value::Int).collect()
            }
            _ => return None,
        };
        if commands.len() * values.len() > MOST_LISTED {
            return None;
        }
        let extend = |command: &Command| {
            values.iter().map(|value| command.clone().arg(value.clone())).collect::<Vec<_>>()
        };
        commands = commands.iter().flat_map(extend).collect();
    }
    Some(commands)
}

/// One of `items`, if there are any.
pub fn pick<'a, T>(items: &'a [T], random: &mut Random) -> Option<&'a T> {
    items.get(random.below(items.len()))
}

/// `action` with random valid arguments, unless it needs an entity and none is known.
pub fn random_command(action: &Action, belief: &Belief, random: &mut Random) -> Option<Command> {
    let mut command = Command::new(action.name.clone());
    for param in &action.params {
        let value = argument(action, param, belief, random)?;
        param.check(&value).ok()?;
        command.args.push(value);
    }
    Some(command)
}

fn argument(action: &Action, param: &Param, belief: &Belief, random: &mut Random) -> Option<Value> {
    if !param.choices.is_empty() {
        return pick(&param.choices, random).cloned();
    }
    Some(match param.ty {
        Type::Bool => (random.below(2) == 1).into(),
        Type::Entity => target(action, belief, random)?.id().clone().into(),
        Type::Text => text(belief, random),
        whole_or_not => number(whole_or_not == Type::Int, param.range, random),
    })
}

/// Mostly one within reach. An action that operates some kinds is sent only to those.
fn target<'a>(action: &Action, belief: &'a Belief, random: &mut Random) -> Option<&'a Known> {
    let fits = |known: &&Known| is_aimed_at(action, belief, known);
    let mut choices: Vec<&Known> = belief.in_sight().filter(fits).collect();
    if random.below(4) > 0 && choices.iter().any(|known| belief.is_near(known)) {
        choices.retain(|known| belief.is_near(known));
    } else if choices.is_empty() || random.below(4) == 0 {
        choices = belief.entities().filter(fits).collect();
    }
    pick(&choices, random).copied()
}

/// Whether `action` is meant for `known`, as far as the description says.
pub fn is_aimed_at(action: &Action, belief: &Belief, known: &Known) -> bool {
    let kinds = &belief.description().kinds;
    let operates =
        |kind: &playproof_protocol::Kind| kind.operated_by.as_ref() == Some(&action.name);
    operates(&kinds[known.kind().0]) || !kinds.iter().any(operates)
}

/// The ids that `action` can be sent for: those within reach if it operates things, and else any.
pub fn targets(action: &Action, belief: &Belief) -> Vec<Value> {
    let kinds = &belief.description().kinds;
    let operates = kinds.iter().any(|kind| kind.operated_by.as_ref() == Some(&action.name));
    let is_near =
        |known: &Known| belief.is_near(known) || belief.description().movement == Movement::None;
    let fits = |known: &&Known| !operates || (is_near(known) && is_aimed_at(action, belief, known));
    all_known(belief).iter().filter(fits).map(|known| known.id().clone().into()).collect()
}

/// A stock text, or one that the game shows.
fn text(belief: &Belief, random: &mut Random) -> Value {
    let fields = belief.me().fields().iter().chain(belief.game().fields());
    let fields = fields.chain(belief.in_sight().flat_map(|known| known.state().fields()));
    let ids = belief.in_sight().map(|known| known.id().as_str());
    let shown: Vec<&str> = fields.filter_map(Value::as_str).chain(ids).collect();
    let texts = if shown.is_empty() || random.below(2) == 0 { &TEXTS[..] } else { &shown };
    pick(texts, random).copied().into()
}

/// Faults gather at the ends of a range and at zero, so those come up more often. An open end is
/// taken to be near, and now and then far.
fn number(is_whole: bool, range: Option<(f64, f64)>, random: &mut Random) -> Value {
    let span = [3.0, 10.0, 10.0, 100.0, 1000.0][random.below(5)];
    let (least, most) = match range.unwrap_or((f64::NEG_INFINITY, f64::INFINITY)) {
        (least, most) if least.is_finite() && most.is_finite() => (least, most),
        (least, _) if least.is_finite() => (least, least + span),
        (_, most) if most.is_finite() => (most - span, most),
        _ if random.below(2) == 0 => (0.0, span),
        _ => (-span, span),
    };
    let (least, most) = if is_whole { (least.ceil(), most.floor()) } else { (least, most) };
    let share = random.fraction();
    let number = match random.below(16) {
        0 => least,
        1 => most,
        2 => 0.0,
        _ => least * (1.0 - share) + (most + f64::from(is_whole)) * share,
    };
    let number = number.max(least).min(most);
    if is_whole { Value::Int(number.floor() as i128) } else { number.into() }
}
