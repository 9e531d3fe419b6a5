use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use playproof_monitor::Truth;
use playproof_protocol::{Frame, Text, Value};

use super::{Arithmetic, Bindings, Expr, Memory, Variable};
use crate::belief::Belief;

/// What there is to read at one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct World<'a> {
    /// A trace's row.
    pub row: &'a [Value],
    /// That row's time and line, where the trace has them.
    pub row_stamp: (Option<i64>, Option<u64>),
    /// The acting agent's belief.
    pub belief: Option<&'a Belief>,
    /// The whole frame, with truth. Checks get it; decisions don't.
    pub frame: Option<&'a Frame>,
}

/// Everything that an expression is evaluated against.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// This step.
    pub world: World<'a>,
    /// What is kept of earlier steps.
    pub memory: &'a Memory,
    /// The variables in scope.
    pub bindings: &'a Bindings,
    /// If given, it receives the place of an entity that was read while out of sight.
    pub stale: Option<&'a Cell<Option<usize>>>,
    /// If given, it receives the first id that was read and that the agent has never seen.
    pub unseen: Option<&'a OnceCell<Text>>,
}

impl<'a> Context<'a> {
    /// The context with no variables.
    pub fn new(world: World<'a>, memory: &'a Memory) -> Self {
        Self { world, memory, bindings: &[], stale: None, unseen: None }
    }

    /// The context of a decision, which sees the belief alone.
    pub fn of_decision(belief: &'a Belief, bindings: &'a Bindings) -> Self {
        let world = World { belief: Some(belief), ..World::default() };
        Self { bindings, ..Self::new(world, &belief.memory) }
    }

    /// The context of a check during play.
    pub fn of_check(belief: &'a Belief, frame: &'a Frame) -> Self {
        let world = World { belief: Some(belief), frame: Some(frame), ..World::default() };
        Self::new(world, &belief.memory)
    }

    pub(super) fn variable(&self, variable: Variable) -> &'a Value {
        let binding = self.bindings.iter().rev().find(|(bound, _)| *bound == variable);
        binding.map_or(&Value::Missing, |(_, value)| value)
    }
}

impl Expr {
    /// The expression's value.
    pub fn value(&self, context: &Context<'_>) -> Value {
        match self {
            Self::Constant(_) | Self::Column(_) | Self::Variable(_) => {
                self.operand(context).into_owned()
            }
            Self::Live(live) => live.value(context),
            Self::Negate(x) => Arithmetic::Subtract.apply(&Value::Int(0), &x.operand(context)),
            Self::Absolute(x) => {
                let x = x.operand(context);
                Arithmetic::Greatest.apply(&x, &Arithmetic::Subtract.apply(&Value::Int(0), &x))
            }
            Self::Arithmetic(operation, pair) => {
                operation.apply(&pair[0].operand(context), &pair[1].operand(context))
            }
            Self::Tracked(place) => context.memory.value(*place, context),
            _ => value_of(self.truth(context)),
        }
    }

    /// The truth of a condition, by Kleene's logic.
    pub fn truth(&self, context: &Context<'_>) -> Truth {
        match self {
            Self::Compare(comparison, pair) => {
                comparison.apply(&pair[0].operand(context), &pair[1].operand(context))
            }
            Self::Not(x) => !x.truth(context),
            Self::And(terms) => all(terms.iter().map(|term| term.truth(context))),
            Self::Or(terms) => !all(terms.iter().map(|term| !term.truth(context))),
            Self::Known(x) => (!x.operand(context).is_missing()).into(),
            Self::Started(place) => context.memory.has_started(*place, context).into(),
            Self::Inside(area, position) => {
                point(position, context).map(|point| area.contains(point)).into()
            }
            _ => self.operand(context).as_bool().into(),
        }
    }

    /// The value, without a copy where it is already stored.
    #[inline]
    pub(super) fn operand<'a>(&'a self, context: &Context<'a>) -> Cow<'a, Value> {
        match self {
            Self::Constant(value) => Cow::Borrowed(value),
            Self::Column(place) => {
                Cow::Borrowed(context.world.row.get(*place).unwrap_or(&Value::Missing))
            }
            Self::Variable(variable) => Cow::Borrowed(context.variable(*variable)),
            _ => Cow::Owned(self.value(context)),
        }
    }
}

/// Kleene's `and`, which stops at the first false.
#[inline]
pub(super) fn all(terms: impl Iterator<Item = Truth>) -> Truth {
    let mut result = Truth::True;
    for term in terms {
        result = result & term;
        if result == Truth::False {
            break;
        }
    }
    result
}

pub(super) fn value_of(truth: Truth) -> Value {
    match truth {
        Truth::Unknown => Value::Missing,
        known => Value::Bool(known == Truth::True),
    }
}

pub(super) fn point([x, y, z]: &[Expr; 3], context: &Context<'_>) -> Option<[f64; 3]> {
    let axis = |axis: &Expr| axis.operand(context).as_f64();
    Some([axis(x)?, axis(y)?, axis(z)?])
}
