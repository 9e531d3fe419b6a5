//! Reading a game's state: the agent's belief, and for checks the whole frame.

use playproof_monitor::Truth;
use playproof_protocol::{KindId, Point, Value};

use super::eval::{all, value_of};
use super::{Context, EntityPart, Expr, GamePart, Live, Part, Quantifier, Variable};
use crate::belief::{Belief, Known, holds, holds_of_fields, is_present};

impl Live {
    pub(super) fn value(&self, context: &Context<'_>) -> Value {
        context.world.belief.and_then(|belief| self.read(belief, context)).unwrap_or_default()
    }

    /// The id of the entity whose state or position it reads, as the agent last saw them.
    pub fn remembered_entity(&self) -> Option<&Expr> {
        use EntityPart::{Axis, Destroyed, Field};
        match self {
            Self::Entity(id, Axis(_) | Destroyed | Field(_)) => Some(id),
            Self::Near(id) | Self::Distance(id) => Some(id),
            _ => None,
        }
    }

    fn read_actual(&self, belief: &Belief, context: &Context<'_>) -> Option<Value> {
        let place = belief.place_of(self.remembered_entity()?.operand(context).as_str()?)?;
        let known = &belief.known[place];
        let may_change = belief.description.kinds[known.kind.0].moves
            || matches!(self, Self::Entity(_, EntityPart::Destroyed | EntityPart::Field(_)));
        if known.in_sight || known.destroyed || !may_change {
            return self.read(belief, context);
        }
        let Some(truth) = &context.world.frame?.truth else {
            // What comes within reach comes into sight.
            return self
                .read(belief, context)
                .filter(|it| matches!(self, Self::Near(_)) && *it == Value::Bool(false));
        };
        let distance = |at: Point| belief.position().distance(at);
        match (self, belief.in_truth(place, truth)) {
            (Self::Entity(_, EntityPart::Destroyed), real) => Some(real.is_none().into()),
            (_, None) => self.read(belief, context),
            (Self::Entity(_, part), Some(it)) => {
                part.of_state(belief, it.kind, it.position, it.fields)
            }
            (Self::Near(_), Some(it)) => {
                Some((distance(it.position) <= belief.description.reach).into())
            }
            (_, Some(it)) => Some(distance(it.position).into()),
        }
    }

    fn read(&self, belief: &Belief, context: &Context<'_>) -> Option<Value> {
        let place_of = |id: &Expr| {
            let id = id.operand(context);
            let (id, place) = id.as_str().map(|id| (id, belief.place_of(id)))?;
            if let (None, Some(unseen)) = (place, context.unseen) {
                unseen.get_or_init(|| id.into());
            }
            place
        };
        Some(match self {
            Self::Me(part) => {
                part.of(belief, belief.agent, belief.position(), belief.me().fields())?
            }
            Self::Agent(agent, part) => {
                let seen = context.world.frame?.observations.get(*agent)?;
                part.of(belief, *agent, seen.position, &seen.fields)?
            }
            Self::Game(GamePart::Over) => belief.over().into(),
            Self::Game(GamePart::Won) => belief.won().into(),
            Self::Game(GamePart::Step) => belief.step().into(),
            Self::Game(GamePart::Time) => belief.time().into(),
            Self::Game(GamePart::Field(place)) => belief.game().fields().get(*place)?.clone(),
            Self::Entity(id, part) => part.as_believed(belief, place_of(id)?, context)?,
            Self::Truth(id, part) => {
                let value = part.in_truth(belief, id.operand(context).as_str()?, context);
                value.or_else(|| place_of(id).and(None))?
            }
            Self::Actual(live) => live.read_actual(belief, context)?,
            Self::Near(id) => belief.is_near(located(belief, place_of(id)?, context)?).into(),
            Self::Distance(id) => {
                let known = located(belief, place_of(id)?, context)?;
                (!known.destroyed && belief.has_body()).then(|| belief.distance_to(known))?.into()
            }
            Self::Happened(name, id) => {
                let mut events = belief.events().iter().filter(|event| event.name == *name);
                match id.as_ref().map(|id| id.value(context)) {
                    None => events.next().is_some().into(),
                    Some(Value::Text(id)) => {
                        events.any(|event| event.entity.as_ref() == Some(&id)).into()
                    }
                    Some(_) => return None,
                }
            }
            Self::Message(topic) => belief.message(topic)?.value.clone(),
            Self::Received(topic) => belief.message(topic).is_some().into(),
            Self::Each(quantifier, variable, kind, condition) => {
                quantifier.over(belief, *variable, *kind, condition, context)
            }
            Self::Computed(computed) => (computed.0)(context),
            Self::Custom(custom) => (custom.0)(belief),
        })
    }
}

/// An entity whose position is about to be read. That goes stale only if it can move.
fn located<'a>(belief: &'a Belief, place: usize, context: &Context<'_>) -> Option<&'a Known> {
    let known = &belief.known[place];
    let kind = &belief.description.kinds[known.kind.0];
    if kind.moves {
        note_if_stale(known, place, context)?;
    }
    holds(&kind.has_position, kind, known).then_some(known)
}

/// It gives nothing if the entity's state mustn't be read.
fn note_if_stale(known: &Known, place: usize, context: &Context<'_>) -> Option<()> {
    if let Some(stale) = context.stale
        && !known.in_sight
        && !known.destroyed
    {
        stale.set(stale.get().or(Some(place)));
    }
    (!known.is_doubted).then_some(())
}

fn axis_of(position: Point, axis: usize) -> Value {
    [position.x, position.y, position.z][axis].into()
}

impl Part {
    fn of(self, belief: &Belief, agent: usize, at: Point, fields: &[Value]) -> Option<Value> {
        match self {
            Self::Id => Some(belief.description.agents.get(agent)?.id.clone().into()),
            Self::Axis(axis) => is_present(&belief.description, fields).then(|| axis_of(at, axis)),
            Self::Field(place) => fields.get(place).cloned(),
        }
    }
}

impl EntityPart {
    fn as_believed(&self, belief: &Belief, place: usize, context: &Context<'_>) -> Option<Value> {
        let known = &belief.known[place];
        if matches!(self, Self::Destroyed | Self::Axis(_) | Self::Field(_)) {
            note_if_stale(known, place, context)?;
        }
        match self {
            Self::Id => Some(known.id.clone().into()),
            Self::InSight => Some(known.in_sight.into()),
            Self::LastSeen => Some(known.last_seen.into()),
            Self::Destroyed => Some(known.destroyed.into()),
            Self::Axis(_) | Self::Field(_) if known.destroyed => None,
            _ => self.of_state(belief, known.kind, known.position(), known.state().fields()),
        }
    }

    fn in_truth(&self, belief: &Belief, id: &str, context: &Context<'_>) -> Option<Value> {
        let truth = context.world.frame?.truth.as_ref()?;
        let real = match belief.place_of(id) {
            Some(place) => belief.in_truth(place, truth),
            None => truth.get(id),
        };
        match (self, real) {
            // An id that nobody ever saw may be a slip, so its absence proves nothing.
            (Self::Destroyed, None) => belief.entity(id).map(|_| true.into()),
            (Self::Destroyed, Some(_)) => Some(false.into()),
            (Self::Id, Some(entity)) => Some(entity.id.clone().into()),
            (_, Some(entity)) => self.of_state(belief, entity.kind, entity.position, entity.fields),
            (_, None) => None,
        }
    }

    fn of_state(
        &self,
        belief: &Belief,
        kind: KindId,
        at: Point,
        fields: &[Value],
    ) -> Option<Value> {
        match self {
            Self::Kind => Some(belief.description.kinds.get(kind.0)?.name.clone().into()),
            Self::Axis(axis) => {
                let kind = belief.description.kinds.get(kind.0)?;
                holds_of_fields(&kind.has_position, kind, fields).then(|| axis_of(at, *axis))
            }
            Self::Field(places) => fields.get((*places.get(kind.0)?)?).cloned(),
            _ => None,
        }
    }
}

impl Quantifier {
    fn over(
        self,
        belief: &Belief,
        variable: Variable,
        kind: KindId,
        condition: &Expr,
        context: &Context<'_>,
    ) -> Value {
        let mut bindings = context.bindings.to_vec();
        let mut results = belief.of_kind(kind).map(|known| {
            bindings.push((variable, known.id.clone().into()));
            let truth = condition.truth(&Context { bindings: &bindings, ..*context });
            bindings.pop();
            (known, truth)
        });
        match self {
            Self::All => value_of(all(results.map(|(_, truth)| truth))),
            Self::Any => value_of(!all(results.map(|(_, truth)| !truth))),
            Self::Count => {
                let add = |count: usize, (_, truth)| {
                    (truth != Truth::Unknown).then(|| count + usize::from(truth == Truth::True))
                };
                results.try_fold(0, add).into()
            }
            Self::Nearest => {
                let matching = results.filter(|(_, truth)| *truth == Truth::True);
                belief.nearest_of(matching.map(|(known, _)| known)).map(|it| it.id.clone()).into()
            }
        }
    }
}
