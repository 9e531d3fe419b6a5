//! The agent's body, in a game where it comes and goes or has a size.

use std::sync::Arc;

use playproof_protocol::{Description, Insight, PRESENT_FIELD, Point, SIZE_FIELDS, Value};

use super::Belief;

fn field<'a>(game: &Description, fields: &'a [Value], name: &str) -> Option<&'a Value> {
    fields.get(game.agent_fields.iter().position(|field| field.name == name)?)
}

/// Whether an agent with these fields has a body, and so a position.
#[inline]
pub(crate) fn is_present(game: &Description, fields: &[Value]) -> bool {
    !game.body_comes_and_goes || field(game, fields, PRESENT_FIELD) == Some(&Value::Bool(true))
}

impl Belief {
    /// Whether the agent has a body now. In a menu it may not, and its position then means nothing.
    #[inline]
    pub fn has_body(&self) -> bool {
        is_present(&self.description, self.me().fields())
    }

    /// The width, height and depth of the body in a game with controls, or zero where not given.
    pub fn body_size(&self) -> Point {
        let side = |name| field(&self.description, self.me().fields(), name)?.as_f64();
        let [x, y, z] = SIZE_FIELDS.map(|name| side(name).unwrap_or(0.0));
        Point::new(x, y, z)
    }

    /// The gap between the body and a box of this `size` centred on `at`, if there is a body.
    pub fn gap_to(&self, at: Point, size: Point) -> Option<f64> {
        let (own, body) = (self.position(), self.body_size());
        let gap = |axis: fn(Point) -> f64| {
            ((axis(at) - axis(own)).abs() - axis(size).midpoint(axis(body))).max(0.0)
        };
        let gaps = Point::new(gap(|it| it.x), gap(|it| it.y), gap(|it| it.z));
        self.has_body().then(|| gaps.distance(Point::default()))
    }

    /// What the game told a search about itself at this step, if one asked.
    #[doc(hidden)]
    pub fn insight(&self) -> Option<&Arc<Insight>> {
        self.insight.as_ref()
    }
}
