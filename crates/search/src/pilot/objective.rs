//! What the pilot is after, and how near a moment is to that.

use std::sync::Arc;

use playproof_core::belief::{Belief, Known};
use playproof_protocol::{Point, Text};

/// Something to make true.
pub trait Condition: Send + Sync {
    /// Whether it holds.
    fn holds(&self, belief: &Belief) -> bool;

    /// How far it is from holding, on any scale.
    fn shortfall(&self, belief: &Belief) -> f64;
}

/// What a search is for.
#[derive(Clone)]
pub enum Objective {
    /// Making this true.
    Condition(Arc<dyn Condition>),
    /// Getting to an entity.
    Touch(Text),
    /// Having it in sight.
    See(Text),
    /// Getting to a place.
    Point(Point),
    /// Whatever is new, and perhaps lessening the shortfall of this too.
    Novelty(Option<Arc<dyn Condition>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    None,
    /// The boxes touch, which is all that a solid allows, but the game may not count that as a touch.
    Touching,
    Met,
}

impl Objective {
    pub(super) fn id(&self) -> Option<&Text> {
        match self {
            Self::Touch(id) | Self::See(id) => Some(id),
            _ => None,
        }
    }

    fn entity<'a>(&self, belief: &'a Belief) -> Option<&'a Known> {
        belief.entity(self.id()?)
    }

    pub(super) fn place(&self, belief: &Belief) -> Option<Point> {
        match self {
            Self::Point(point) => Some(*point),
            _ => self.entity(belief).filter(|known| known.in_sight()).map(Known::position),
        }
    }

    pub(super) fn shortfall(&self, belief: &Belief) -> f64 {
        match self {
            Self::Condition(condition) | Self::Novelty(Some(condition)) => {
                condition.shortfall(belief)
            }
            Self::Touch(_) => {
                let there = self.entity(belief).filter(|known| known.in_sight());
                there
                    .and_then(|known| belief.gap_to(known.position(), known.size()))
                    .unwrap_or(f64::MAX)
            }
            Self::Point(point) => belief.gap_to(*point, Point::default()).unwrap_or(f64::MAX),
            Self::See(_) | Self::Novelty(None) => 0.0,
        }
    }

    /// `was_close` says that the last frame was within one frame's travel of the target. A thing that
    /// goes as it is touched, or ends the level, is never seen to overlap.
    pub(super) fn fit(&self, belief: &Belief, was_close: bool) -> Fit {
        let met = |is_met: bool| if is_met { Fit::Met } else { Fit::None };
        match (self, self.entity(belief)) {
            (Self::Condition(condition), _) => met(condition.holds(belief)),
            (Self::See(_), known) => met(known.is_some_and(Known::in_sight)),
            (Self::Point(_), _) => met(self.shortfall(belief) <= belief.description().reach),
            (Self::Touch(_), Some(known)) if was_close && (known.destroyed() || belief.won()) => {
                Fit::Met
            }
            (Self::Touch(_), Some(known)) if known.in_sight() && belief.is_near(known) => {
                let [at, own, size, body] =
                    [known.position(), belief.position(), known.size(), belief.body_size()];
                let is_inside = |axis: fn(Point) -> f64, share: f64| {
                    (axis(at) - axis(own)).abs()
                        <= axis(size).max(axis(body)) * share + belief.description().reach
                };
                let is_deep = is_inside(|it| it.x, 0.2)
                    && is_inside(|it| it.y, 0.5)
                    && is_inside(|it| it.z, 0.2);
                // Round shapes need this much of their boxes to overlap.
                let overlaps = |axis: fn(Point) -> f64| {
                    let (size, body) = (axis(size), axis(body));
                    (axis(at) - axis(own)).abs() <= size.midpoint(body) - 0.3 * size.min(body)
                };
                let is_entered = overlaps(|it| it.x) && overlaps(|it| it.y) && overlaps(|it| it.z);
                match () {
                    () if belief.won() => Fit::Met,
                    () if !is_entered && can_be_entered(known, belief) => Fit::None,
                    () if is_deep => Fit::Met,
                    () => Fit::Touching,
                }
            }
            _ => Fit::None,
        }
    }
}

/// Whether the game says that it isn't solid. To brush past such a thing is not to touch it.
fn can_be_entered(known: &Known, belief: &Belief) -> bool {
    let declared = &belief.description().kinds[known.kind().0].fields;
    let mut fields = declared.iter().zip(known.state().fields());
    fields.any(|(field, value)| field.name == "solid" && value.as_bool() == Some(false))
}
