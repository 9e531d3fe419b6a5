//! What compiled statements do during play.

use std::cell::Cell;
use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::check::{Probe, name_unseen};
use playproof_core::expr::{Context, Expr, Variable};
use playproof_core::finding::{Finding, Reason, Site};
use playproof_core::goal::{self, Attempt, Goal};
use playproof_monitor::Truth;
use playproof_protocol::{Frame, Text, Value};

/// The values of the local names, which are known only during play.
pub type Bound = Arc<[(Variable, Value)]>;

/// Something that is built once the local names have their values.
pub type Recipe<T = Goal> = Arc<dyn Fn(&Bound) -> T + Send + Sync>;

pub fn recipe<T>(build: impl Fn(&Bound) -> T + Send + Sync + 'static) -> Recipe<T> {
    Arc::new(build)
}

pub fn extended(bound: &Bound, more: impl IntoIterator<Item = (Variable, Value)>) -> Bound {
    bound.iter().cloned().chain(more).collect()
}

/// An expression in a statement, with what it takes to explain it.
pub struct Operand {
    pub expr: Expr,
    pub site: Site,
    pub probes: Vec<Probe>,
}

impl Operand {
    pub fn holds(&self, belief: &Belief, bound: &Bound) -> bool {
        self.expr.truth(&Context::of_decision(belief, bound)) == Truth::True
    }

    /// The value. If it is missing the agent can't know what the test wants, which ends the test.
    pub fn needed(&self, belief: &Belief, bound: &Bound) -> Attempt<Value> {
        let context = Context::of_decision(belief, bound);
        match self.expr.value(&context) {
            value if value.is_missing() => {
                let message =
                    format!("`{}` has no value at step {}", self.site.text(), belief.step());
                Err(self.finding(Reason::MissingValue, message, &context))
            }
            value => Ok(value),
        }
    }

    pub fn decides(&self, belief: &Belief, bound: &Bound) -> Attempt<bool> {
        Ok(self.needed(belief, bound)? == Value::Bool(true))
    }

    pub fn assert(&self, name: &Text, belief: &Belief, frame: &Frame, bound: &Bound) -> Attempt {
        let context = Context { bindings: bound, ..Context::of_check(belief, frame) };
        let stale = Cell::new(None);
        let truth = self.expr.truth(&Context { stale: Some(&stale), ..context });
        let (reason, account) = match (
            stale.get().map(|place| playproof_core::belief::known_at(belief, place)),
            truth,
        ) {
            (Some(known), _) => {
                let (id, seen) = (Value::from(known.id().clone()), known.last_seen());
                (
                    Reason::Stale,
                    format!(
                        "reads {id}, which has been out of sight since step {seen}; `look({id})` first"
                    ),
                )
            }
            (None, Truth::True) => return Ok(()),
            (None, Truth::False) => (Reason::Violated, "is false".to_owned()),
            (None, Truth::Unknown) => {
                (Reason::MissingValue, "needs a value that is missing".to_owned())
            }
        };
        let message = format!("at step {}, `{name}` {account}", belief.step());
        let mut finding = self.finding(reason, message, &context);
        finding.check = Some(name.clone());
        Err(finding)
    }

    fn finding(&self, reason: Reason, message: String, context: &Context<'_>) -> Box<Finding> {
        let mut finding = Finding::new(reason, message);
        finding.site = Some(self.site.clone());
        finding.readings = self.probes.iter().map(|probe| probe.read(context)).collect();
        name_unseen(&mut finding, &self.probes, context);
        finding
    }
}

/// The goal that `build` makes of the values that `operands` have when it starts.
pub fn with_values(
    operands: Vec<Arc<Operand>>,
    build: impl Fn(Vec<Value>, &Bound) -> Goal + Send + Sync + 'static,
) -> Recipe {
    let shared = Arc::new((operands, build));
    recipe(move |bound| {
        let (shared, bound) = (Arc::clone(&shared), Arc::clone(bound));
        goal::try_choose(move |belief| {
            let values = shared.0.iter().map(|operand| operand.needed(belief, &bound));
            Ok((shared.1)(values.collect::<Attempt<_>>()?, &bound))
        })
    })
}

/// `name(value, ...)`, for goal paths.
pub fn label(name: &str, values: &[Value]) -> String {
    format!("{name}({})", values.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
}
