//! The condition that a search is for.

mod foresight;
mod outline;
mod subjects;

use std::cell::Cell;
use std::sync::Arc;

use playproof_core::belief::{Belief, without_stale};
use playproof_core::expr::{Bindings, Comparison, Context, Custom, Expr, Live};
use playproof_protocol::{Description, Text, Value};
use playproof_search::claim::Gaps;

pub(crate) use foresight::{Outlook, Sight};
pub(crate) use outline::Outline;
pub(crate) use subjects::Subjects;

/// A condition on what an agent believes.
#[derive(Clone, Debug)]
pub struct Condition {
    pub(crate) text: Text,
    expr: Expr,
    bindings: Arc<Bindings>,
}

impl Condition {
    /// The condition `expr`, which messages call `text`.
    pub fn new(text: Text, expr: Expr, bindings: Arc<Bindings>) -> Self {
        Self { text, expr, bindings }
    }

    /// A condition in Rust. The search can't see what it reads, so it goes up to every entity.
    pub fn custom(text: Text, holds: impl Fn(&Belief) -> bool + Send + Sync + 'static) -> Self {
        let custom = Custom(Arc::new(move |belief| holds(belief).into()));
        Self::new(text, Live::Custom(custom).into(), Arc::default())
    }

    /// What it reads that no key of a state of `game` holds.
    pub(crate) fn gaps(&self, game: &Description) -> Gaps {
        Gaps::of_condition(&self.expr, game)
    }

    /// Whether it holds of all that the agent believes, however old.
    pub(crate) fn is_believed(&self, belief: &Belief) -> bool {
        self.expr.value(&Context::of_decision(belief, &self.bindings)) == Value::Bool(true)
    }

    /// Whether it is believed, and still holds without what was last seen before step `since`.
    pub(crate) fn holds(&self, belief: &Belief, since: u64) -> bool {
        self.is_believed(belief)
            && without_stale(belief, since).is_none_or(|fresh| {
                let (stale, context) =
                    (Cell::new(None), Context::of_decision(&fresh, &self.bindings));
                self.expr.value(&Context { stale: Some(&stale), ..context }) == Value::Bool(true)
            })
    }

    /// How far it is from holding: the sum of the gaps in the comparisons that fail.
    pub(crate) fn shortfall(&self, belief: &Belief) -> f64 {
        shortfall(&self.expr, true, &Context::of_decision(belief, &self.bindings))
    }
}

fn shortfall(expr: &Expr, wanted: bool, context: &Context<'_>) -> f64 {
    match expr {
        _ if expr.value(context) == Value::Bool(wanted) => 0.0,
        Expr::Not(inner) => shortfall(inner, !wanted, context),
        Expr::And(terms) | Expr::Or(terms) => {
            let gaps = terms.iter().map(|term| shortfall(term, wanted, context));
            let needs_all = matches!(expr, Expr::And(_)) == wanted;
            if needs_all { gaps.sum() } else { gaps.fold(f64::MAX, f64::min) }
        }
        Expr::Compare(comparison, pair)
            if (*comparison == Comparison::NotEqual) != wanted
                || !matches!(comparison, Comparison::Equal | Comparison::NotEqual) =>
        {
            let [a, b] = [0, 1].map(|side| pair[side].value(context).as_f64());
            1.0 + a.zip(b).map_or(0.0, |(a, b)| (a - b).abs().min(1e300))
        }
        _ => 1.0,
    }
}
