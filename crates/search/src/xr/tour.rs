//! Everything that can be selected, grabbed or put somewhere, and trying each in turn.

use std::fmt;
use std::sync::Arc;

use playproof_core::belief::{Belief, Known};
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Attempt, Choice, Goal, Skill, Turn, by_skill, seq};
use playproof_protocol::{Text, Value};

use super::rig::{HANDS, button, entity_field, failure, or_else};
use super::{grab, place, select};
use crate::pilot::Condition;

/// Where a game doesn't say what is interactive, things up to these sizes are tried.
const LARGEST_GRABBED: f64 = 0.6;
const LARGEST_SELECTED: f64 = 2.0;
const MOST_GUESSED: usize = 40;
/// How often `solve` tries everything, since one interaction may enable another.
const ROUNDS: usize = 3;

/// One thing that a player can do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Interaction {
    Select(Text),
    Grab(Text),
    Place(Text, Text),
}

impl fmt::Display for Interaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |id: &Text| Value::Text(id.clone());
        match self {
            Self::Select(id) => write!(f, "select({})", quoted(id)),
            Self::Grab(id) => write!(f, "grab({})", quoted(id)),
            Self::Place(id, target) => write!(f, "place({}, {})", quoted(id), quoted(target)),
        }
    }
}

impl Interaction {
    /// Does it, and leaves both hands empty.
    pub fn goal(&self) -> Goal {
        let open = || seq(HANDS.map(|hand| button(hand, "squeeze", false)));
        let goal = match self.clone() {
            Self::Select(id) => return select(id),
            Self::Grab(id) => grab(id),
            Self::Place(id, target) => place(id, target),
        };
        seq([or_else(goal, move |why| seq([open(), failure(why)])), open()])
    }
}

/// What there is to try now, each with whether the game marks it as possible. `grabbed` are the
/// things that have followed a hand.
pub fn interactions(belief: &Belief, grabbed: &[Text]) -> Vec<(Interaction, bool)> {
    let is =
        |known: &Known, name, value| entity_field(belief, known, name) == Some(&Value::Bool(value));
    let things =
        || belief.in_sight().filter(|it| !is(it, "visible", false) && !is(it, "worn", true));
    let candidates = |mark: &'static str, largest: f64| -> Vec<(Text, bool)> {
        let marked: Vec<_> =
            things().filter(|it| is(it, mark, true)).map(|it| (it.id().clone(), true)).collect();
        let fits =
            |it: &&Known| (1e-3..=largest).contains(&it.size().x.max(it.size().y).max(it.size().z));
        let guesses = things().filter(|it| !is(it, mark, true)).filter(fits).take(MOST_GUESSED);
        marked.into_iter().chain(guesses.map(|it| (it.id().clone(), false))).collect()
    };
    let selects = candidates("selectable", LARGEST_SELECTED).into_iter();
    let grabs = candidates("grabbable", LARGEST_GRABBED).into_iter();
    let mut targets = candidates("receives", LARGEST_SELECTED);
    let has_marked = targets.iter().any(|it| it.1);
    targets.retain(|(id, is_marked)| *is_marked || !(has_marked || grabbed.contains(id)));
    let places = grabbed.iter().flat_map(|id| {
        let others = targets.iter().filter(move |(target, _)| target != id);
        others
            .map(|(target, is_marked)| (Interaction::Place(id.clone(), target.clone()), *is_marked))
    });
    let selects = selects.map(|(id, is_marked)| (Interaction::Select(id), is_marked));
    selects
        .chain(grabs.map(|(id, is_marked)| (Interaction::Grab(id), is_marked)))
        .chain(places)
        .collect()
}

/// Tries each interaction once or, given a condition, round after round until that holds.
pub fn tour(condition: Option<(Text, Arc<dyn Condition>)>) -> Goal {
    by_skill(Tour { condition, tried: Vec::new(), grabbed: Vec::new(), round: 1 })
}

#[derive(Clone)]
struct Tour {
    condition: Option<(Text, Arc<dyn Condition>)>,
    tried: Vec<Interaction>,
    grabbed: Vec<Text>,
    round: usize,
}

impl Skill for Tour {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        loop {
            if self.condition.as_ref().is_some_and(|(_, it)| it.holds(turn.belief)) {
                return Choice::Done;
            }
            let mut all = interactions(turn.belief, &self.grabbed).into_iter().map(|it| it.0);
            if let Some(next) = all.find(|it| !self.tried.contains(it)) {
                let goal = next.goal();
                self.tried.push(next);
                return Choice::Before(goal);
            }
            let Some((text, _)) = &self.condition else { return Choice::Done };
            if self.round == ROUNDS {
                let account = format!(
                    "`{text}` found no way in {ROUNDS} rounds of all {} interactions; other orders were not tried",
                    self.tried.len()
                );
                return Choice::Failed(Finding::new(Reason::NoWayFound, account));
            }
            self.round += 1;
            self.tried.clear();
        }
    }

    fn resume(&mut self, result: Attempt) -> Attempt {
        match (result, self.tried.last()) {
            (Ok(()), Some(Interaction::Grab(id))) if !self.grabbed.contains(id) => {
                self.grabbed.push(id.clone());
            }
            (Err(finding), _) if finding.reason != Reason::NoWayFound => return Err(finding),
            _ => {}
        }
        Ok(())
    }
}
