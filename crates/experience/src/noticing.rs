//! What a player would count as a find or as progress, in any game.

use playproof_core::belief::{Belief, Known, State};
use playproof_core::navigate::is_gate;
use playproof_protocol::{Kind, KindId, Value, When};

/// The entities first seen at this step. What is in sight at the start is no find.
pub fn finds(belief: &Belief) -> impl Iterator<Item = &Known> {
    belief.in_sight().filter(|known| known.first_seen() == belief.step() && belief.step() > 0)
}

/// How many finds are of `kind`, or with none, can be operated or opened.
pub fn found(belief: &Belief, kind: Option<KindId>) -> usize {
    let counts = |known: &&Known| match kind {
        Some(kind) => known.is_a(kind),
        None => kind_of(belief, known).operated_by.is_some() || is_gate(belief, known),
    };
    finds(belief).filter(counts).count()
}

/// How many doors and the like opened at this step: by the event `KIND_opened` if the game declares
/// one, and otherwise as the agent sees them.
pub fn opened(belief: &Belief) -> usize {
    let game = belief.description();
    let announces = |event: &str, kind: &Kind| event.strip_suffix("_opened") == Some(&kind.name);
    let is_opening = |event: &str| {
        game.kinds.iter().any(|kind| kind.blocks != When::Never && announces(event, kind))
    };
    let is_seen_opening = |known: &&Known| {
        let kind = kind_of(belief, known);
        known.changed_at() == belief.step()
            && known.previous().is_some_and(|was| is_open(kind, was) == Some(false))
            && is_open(kind, known.state()) == Some(true)
            && !game.events.iter().any(|event| announces(event, kind))
    };
    belief.events().iter().filter(|event| is_opening(&event.name)).count()
        + belief.in_sight().filter(is_seen_opening).count()
}

fn is_open(kind: &Kind, state: &State) -> Option<bool> {
    let (When::If(name) | When::Unless(name)) = &kind.blocks else { return None };
    let field = kind.fields.iter().position(|field| field.name == *name)?;
    Some((state.fields()[field] == Value::Bool(true)) == matches!(kind.blocks, When::Unless(_)))
}

pub(crate) fn kind_of<'a>(belief: &'a Belief, known: &Known) -> &'a Kind {
    &belief.description().kinds[known.kind().0]
}
