//! Which entities are worth reading at a step. One that is out of sight, and that the game has
//! marked as still, reads as it did before, so a large level costs no more than what is in view.

use playproof_protocol::{Entities, Still};

use super::{Aggregate, Expr, Live, Tracked, Tracker, Variable, World};
use crate::belief::Belief;

/// The entities that one reader of each entity has yet to read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Awake {
    /// In the order first seen.
    places: Vec<usize>,
    /// For each entity, at how many more steps it is read.
    steps_left: Vec<usize>,
    still: Option<Still>,
}

impl Awake {
    /// Calls `read` with the place of each that may read differently from the step before. It says
    /// whether to keep that one awake. A change takes up to `lag` steps to pass through `prev`.
    pub fn read_each(
        &mut self,
        (belief, world): (&Belief, World<'_>),
        lag: usize,
        mut read: impl FnMut(usize) -> bool,
    ) {
        let truth = world.frame.and_then(|frame| frame.truth.as_ref());
        let still = truth.and_then(Entities::still);
        let are_all_new = still != self.still.as_ref();
        let first_new = if are_all_new { 0 } else { self.steps_left.len() };
        if are_all_new {
            self.still = still.cloned();
        }
        self.steps_left.resize(belief.known.len(), 0);
        let (before, stirred) = (self.places.len(), belief.visible.iter().chain(&belief.changed));
        // One in sight changes once more, as it goes out of sight.
        let steps = lag + 2;
        for place in stirred.copied().chain(first_new..belief.known.len()) {
            if std::mem::replace(&mut self.steps_left[place], steps) == 0 {
                self.places.push(place);
            }
        }
        if self.places.len() > before {
            self.places.sort();
        }
        self.places.retain(|&place| {
            let left = &mut self.steps_left[place];
            let may_stir = || {
                truth.is_some() && still.and_then(|it| it.get(&belief.known[place].id)).is_none()
            };
            if read(place) || (*left == 1 && may_stir()) {
                *left = steps;
            }
            *left -= 1;
            *left > 0
        });
    }
}

impl Expr {
    /// Whether it reads only the entity that `variable` names. `is_own` tells that of a tracker.
    pub(crate) fn reads_only(&self, variable: Variable, is_own: &dyn Fn(usize) -> bool) -> bool {
        let operands = match self {
            Self::Constant(_) | Self::Variable(_) => return true,
            Self::Column(_) => return false,
            Self::Tracked(place) | Self::Started(place) => return is_own(*place),
            Self::Live(live) => {
                let live = if let Live::Actual(live) = &**live { live } else { live };
                let (Live::Entity(id, _) | Live::Truth(id, _)) = &**live else { return false };
                return matches!(id, Self::Variable(own) if *own == variable);
            }
            Self::Negate(x) | Self::Absolute(x) | Self::Not(x) | Self::Known(x) => {
                std::slice::from_ref(&**x)
            }
            Self::Arithmetic(_, pair) | Self::Compare(_, pair) => &pair[..],
            Self::And(terms) | Self::Or(terms) => terms,
            Self::Inside(_, position) => &position[..],
        };
        operands.iter().all(|operand| operand.reads_only(variable, is_own))
    }
}

impl Tracker {
    /// Whether it comes to rest, for each entity, soon after that entity does.
    pub(super) fn rests(&self, is_own: impl Fn(usize, Variable) -> bool) -> bool {
        let Some((variable, _)) = self.per_entity else { return false };
        let is_own = |expr: &Expr| expr.reads_only(variable, &|place| is_own(place, variable));
        match &self.what {
            Tracked::Previous(of) => is_own(of),
            Tracked::Aggregate(Aggregate::Min | Aggregate::Max, of, condition) => {
                is_own(of) && is_own(condition)
            }
            _ => false,
        }
    }
}
