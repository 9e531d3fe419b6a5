use std::sync::Arc;

use playproof_protocol::{Field, Kind, KindId, Point, Text, Value, When};

use super::slot::{FromValue, Owner, Slot};

/// A position and field values at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub(crate) owner: Owner,
    pub(crate) position: Point,
    pub(crate) fields: Vec<Value>,
}

impl State {
    pub(super) fn empty(owner: Owner) -> Self {
        Self { owner, position: Point::default(), fields: Vec::new() }
    }

    /// The position.
    pub fn position(&self) -> Point {
        self.position
    }

    /// A field's value. It is `None` if the value is missing or the slot is for something else.
    pub fn get<T: FromValue>(&self, slot: Slot<T>) -> Option<T> {
        (slot.owner == self.owner).then(|| T::from_value(self.fields.get(slot.index)?))?
    }

    /// Every field's value, in the order of declaration.
    pub fn fields(&self) -> &[Value] {
        &self.fields
    }
}

/// A state, and what it was before it last changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct History {
    pub now: State,
    before: State,
    has_before: bool,
    pub changed_at: Option<u64>,
}

impl History {
    pub fn new(owner: Owner) -> Self {
        let (now, before) = (State::empty(owner), State::empty(owner));
        Self { now, before, has_before: false, changed_at: None }
    }

    pub fn before(&self) -> Option<&State> {
        self.has_before.then_some(&self.before)
    }

    #[inline]
    pub fn differs(&self, position: Point, fields: &[Value]) -> bool {
        self.now.position != position
            || !are_same(&self.now.fields, fields)
            || self.changed_at.is_none()
    }

    /// Takes a new state, or says how it breaks the declaration.
    pub fn change(
        &mut self,
        step: u64,
        position: Point,
        fields: &[Value],
        declared: &[Field],
    ) -> Result<(), String> {
        if ![position.x, position.y, position.z].iter().all(|axis| axis.is_finite()) {
            return Err(format!("is at {position}, which is no position"));
        }
        if fields.len() != declared.len() {
            return Err(format!(
                "has {} fields, but {} are declared",
                fields.len(),
                declared.len()
            ));
        }
        let mut pairs = declared.iter().zip(fields);
        if let Some((field, value)) = pairs.find(|(field, value)| !field.ty.admits(value)) {
            return Err(format!(
                "has `{}` = {value}, but it is declared as {}",
                field.name, field.ty
            ));
        }
        // A second look within one step must not push out the state from before that step.
        if self.changed_at.is_some_and(|at| at != step) {
            std::mem::swap(&mut self.now, &mut self.before);
            self.has_before = true;
        }
        self.now.position = position;
        fields.clone_into(&mut self.now.fields);
        self.changed_at = Some(step);
        Ok(())
    }
}

/// `old == new`. The derived comparison is too large to be inlined, and this runs for every field
/// in sight at every step.
#[inline(always)]
pub fn are_same(old: &[Value], new: &[Value]) -> bool {
    let is_same = |pair| match pair {
        (&Value::Bool(old), &Value::Bool(new)) => old == new,
        (&Value::Int(old), &Value::Int(new)) => old == new,
        (&Value::Float(old), &Value::Float(new)) => old == new,
        (old, new) => old == new,
    };
    old.len() == new.len() && old.iter().zip(new).all(is_same)
}

/// An agent's last knowledge of one entity.
#[derive(Clone, Debug, PartialEq)]
pub struct Known {
    pub(crate) id: Text,
    pub(crate) kind: KindId,
    /// The kinds that its own extends, if there are any.
    pub(crate) wider_kinds: Option<Arc<[KindId]>>,
    /// Copies of a belief share it until it changes.
    pub(crate) history: Arc<History>,
    pub(crate) first_seen: u64,
    pub(crate) last_seen: u64,
    pub(crate) seen_from: Point,
    pub(crate) size: Point,
    pub(crate) in_sight: bool,
    pub(crate) destroyed: bool,
    /// Whether expressions must take its state and position as missing.
    pub(crate) is_doubted: bool,
}

impl Known {
    /// Its id.
    pub fn id(&self) -> &Text {
        &self.id
    }

    /// Its kind.
    pub fn kind(&self) -> KindId {
        self.kind
    }

    /// Whether it is of this kind, or of one that extends it.
    pub fn is_a(&self, kind: KindId) -> bool {
        self.kind == kind || self.wider_kinds.as_ref().is_some_and(|it| it.contains(&kind))
    }

    /// Where it was last seen.
    pub fn position(&self) -> Point {
        self.history.now.position
    }

    /// The width, height and depth of its box, in a game with controls. Elsewhere it is zero.
    pub fn size(&self) -> Point {
        self.size
    }

    /// A field's last known value. It is `None` if that is missing or the slot is for another kind.
    pub fn get<T: FromValue>(&self, slot: Slot<T>) -> Option<T> {
        self.history.now.get(slot)
    }

    /// Its last known state.
    pub fn state(&self) -> &State {
        &self.history.now
    }

    /// Its state before the last change that the agent saw, if it saw one.
    pub fn previous(&self) -> Option<&State> {
        self.history.before()
    }

    /// The step at which it was first seen.
    pub fn first_seen(&self) -> u64 {
        self.first_seen
    }

    /// The last step at which it was in sight.
    pub fn last_seen(&self) -> u64 {
        self.last_seen
    }

    /// The step at which it was first seen in its present state.
    pub fn changed_at(&self) -> u64 {
        self.history.changed_at.unwrap_or(self.first_seen)
    }

    /// Where the agent stood when it last saw it.
    pub fn seen_from(&self) -> Point {
        self.seen_from
    }

    /// Whether it is in sight now.
    pub fn in_sight(&self) -> bool {
        self.in_sight
    }

    /// Whether the agent knows that it no longer exists.
    pub fn destroyed(&self) -> bool {
        self.destroyed
    }
}

/// Whether `when` holds of `known`, which is of `kind`.
pub fn holds(when: &When, kind: &Kind, known: &Known) -> bool {
    holds_of_fields(when, kind, &known.state().fields)
}

pub(crate) fn holds_of_fields(when: &When, kind: &Kind, fields: &[Value]) -> bool {
    let is_true = |name: &Text| {
        let index = kind.fields.iter().position(|field| field.name == *name);
        index.and_then(|index| fields.get(index)) == Some(&Value::Bool(true))
    };
    match when {
        When::Always => true,
        When::If(name) => is_true(name),
        When::Unless(name) => !is_true(name),
        _ => false,
    }
}

/// Whether an entity of this kind is reached by standing next to it.
pub(crate) fn can_block(kind: &Kind) -> bool {
    kind.blocks != When::Never
}
