//! Random arguments for a game's actions.

use playproof_core::belief::{Belief, Known};
use playproof_core::random::Random;
use playproof_protocol::{Action, Command, Param, Type, Value};
use playproof_search::moves::is_aimed_at;

/// What is tried for text that the game doesn't limit.
const TEXTS: [&str; 8] = ["", "a", "0", "-1", "yes", "Player One", " ", "Zoë 出口"];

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
