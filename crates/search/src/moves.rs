//! The moves that a description allows.

use playproof_core::belief::{Belief, Known, all_known};
use playproof_core::goal::Choice;
use playproof_core::goal::{Goal, command, seq, wait};
use playproof_protocol::{
    Action, Command, Description, Diagonals, Direction, Kind, Movement, Param, Type, Value,
};

use crate::claim::{Gap, Gaps};

/// The most commands of one action that are listed.
pub const MOST_LISTED: usize = 256;

/// What one agent does in one step. `None` waits.
pub type Move = Option<Command>;

/// One move, made for some steps in a row.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hold {
    /// What is sent at each step.
    pub command: Move,
    /// How many steps are left.
    pub steps: u64,
}

impl Hold {
    /// Takes one step off it, unless none is left.
    pub fn next_choice(&mut self) -> Option<Choice> {
        self.steps = self.steps.checked_sub(1)?;
        let name = self.command.as_ref().map_or("wait".into(), |it| it.action.clone());
        Some(Choice::Act(name, self.command.clone()))
    }
}

/// Some or all of the things that there are to choose from.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing<T> {
    /// The things.
    pub items: Vec<T>,
    /// Whether there are no others.
    pub is_complete: bool,
}

impl<T> Listing<T> {
    /// The things, if they are all there.
    pub fn complete(self) -> Option<Vec<T>> {
        self.is_complete.then_some(self.items)
    }
}

/// The values of `param`, where an entity is any of `entities`. Real numbers, and more than `most`
/// whole ones, are sampled at the ends and the middle of their range. Free text has no sample.
pub fn values(param: &Param, entities: &[Value], most: usize) -> Listing<Value> {
    let range = param.range.filter(|(low, high)| low.is_finite() && high.is_finite());
    let whole = |number: f64| Value::Int(number as i128);
    let (items, is_complete) = match (param.ty, range) {
        _ if !param.choices.is_empty() => (param.choices.clone(), true),
        (Type::Bool, _) => (vec![false.into(), true.into()], true),
        (Type::Entity, _) => (entities.to_vec(), true),
        (Type::Int, Some((low, high))) if high - low < most as f64 => {
            ((low.ceil() as i128..=high.floor() as i128).map(Value::Int).collect(), true)
        }
        (Type::Int, Some((low, high))) => {
            ([low.ceil(), low.midpoint(high), high.floor()].map(whole).into(), false)
        }
        (Type::Float, Some((low, high))) => {
            ([low, low.midpoint(high), high].map(Value::from).into(), false)
        }
        _ => (Vec::new(), false),
    };
    Listing { items, is_complete }
}

/// The first [`MOST_LISTED`] commands of `action`, with the [`values`] of each argument.
pub fn commands(action: &Action, entities: &[Value], most_values: usize) -> Listing<Command> {
    let mut all = Listing { items: vec![Command::new(action.name.clone())], is_complete: true };
    for param in &action.params {
        let Listing { items: values, is_complete } = values(param, entities, most_values);
        all.is_complete &= is_complete && all.items.len() * values.len() <= MOST_LISTED;
        let extended = (all.items.iter())
            .flat_map(|command| values.iter().map(|value| command.clone().arg(value.clone())));
        all.items = extended.take(MOST_LISTED).collect();
    }
    all
}

/// Every command of `action`, unless there are too many.
pub fn all_commands(action: &Action, entities: &[Value]) -> Option<Vec<Command>> {
    commands(action, entities, MOST_LISTED).complete()
}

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
pub fn other_actions(game: &Description) -> impl Iterator<Item = &Action> {
    game.actions.iter().filter(|action| Some(&action.name) != game.movement.action())
}

fn operates(action: &Action, kind: &Kind) -> bool {
    kind.operated_by.as_ref() == Some(&action.name)
}

/// Whether `action` is what operates some kind of entity.
pub fn is_operation(action: &Action, game: &Description) -> bool {
    game.kinds.iter().any(|kind| operates(action, kind))
}

/// Whether `action` is meant for `known`, as far as the description says.
pub fn is_aimed_at(action: &Action, belief: &Belief, known: &Known) -> bool {
    let game = belief.description();
    operates(action, &game.kinds[known.kind().0]) || !is_operation(action, game)
}

/// The ids that `action` can be sent for: those within reach if it operates things, and else any.
pub fn targets(action: &Action, belief: &Belief) -> Vec<Value> {
    if action.params.iter().all(|param| param.ty != Type::Entity) {
        return Vec::new();
    }
    let game = belief.description();
    let is_operation = is_operation(action, game);
    let is_near = |known: &Known| belief.is_near(known) || game.movement == Movement::None;
    let fits =
        |known: &&Known| !is_operation || (is_near(known) && is_aimed_at(action, belief, known));
    all_known(belief).iter().filter(fits).map(|known| known.id().clone().into()).collect()
}

/// The moves that can be made now, with waiting first. What they leave out is added to `gaps`.
pub fn available(belief: &Belief, gaps: &mut Gaps) -> Vec<Move> {
    let game = belief.description();
    if !matches!(game.movement, Movement::None | Movement::Grid { .. }) {
        gaps.add(Gap::FreeMovement);
    }
    let mut all = strides(game);
    for action in other_actions(game) {
        let listing = commands(action, &targets(action, belief), MOST_LISTED);
        if !listing.is_complete {
            gaps.add(Gap::UnlistedArguments(action.name.clone()));
        }
        all.extend(listing.items.into_iter().filter(|it| game.check_command(it).is_ok()));
    }
    std::iter::once(None).chain(all.into_iter().map(Some)).collect()
}

/// The goal of making `moves`.
pub fn script(moves: &[Move]) -> Goal {
    seq(moves.iter().map(|next| next.clone().map_or_else(|| wait(1), command)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(params: impl IntoIterator<Item = Param>) -> (usize, bool) {
        let action = params.into_iter().fold(Action::new("act"), Action::param);
        let listing = commands(&action, &[], MOST_LISTED);
        (listing.items.len(), listing.is_complete)
    }

    #[test]
    fn a_listing_says_whether_it_left_a_command_out() {
        let whole = |most| Param::new("n", Type::Int).within(1.0, most);
        assert_eq!(listed([]), (1, true));
        assert_eq!(listed([Param::new("on", Type::Bool), whole(3.0)]), (6, true));
        assert_eq!(listed([whole(20.0), whole(20.0)]), (MOST_LISTED, false));
        assert_eq!(listed([whole(1000.0)]), (3, false));
        assert_eq!(listed([Param::new("x", Type::Float).within(0.0, 1.0)]), (3, false));
        assert_eq!(listed([Param::new("name", Type::Text)]), (0, false));
    }

    #[test]
    fn a_hold_lasts_its_steps() {
        let mut hold = Hold { command: None, steps: 3 };
        assert_eq!(std::iter::from_fn(|| hold.next_choice()).count(), 3);
    }
}
