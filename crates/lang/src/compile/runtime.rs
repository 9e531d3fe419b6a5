//! What compiled statements do during play.

use std::cell::Cell;
use std::sync::Arc;

use playproof_core::belief::{Belief, known_at, without_stale};
use playproof_core::check::{Probe, name_unseen};
use playproof_core::expr::{Computed, Context, Expr, Live, Variable};
use playproof_core::finding::{Finding, Reason, Site};
use playproof_core::goal::{self, Attempt, Goal};
use playproof_monitor::Truth;
use playproof_protocol::{Frame, Text, Value};

use super::vacuity::Range;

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

/// A condition that Rust code works out.
pub fn condition(holds: impl Fn(&Context<'_>) -> bool + Send + Sync + 'static) -> Expr {
    Live::Computed(Computed(Arc::new(move |context| holds(context).into()))).into()
}

/// Why a value can be unfit for an assertion, though it isn't missing.
#[derive(Clone, Copy)]
enum Doubt {
    Stale,
    Vacuous,
    /// It comes of `any` or `count` over a kind that was never seen.
    Absent,
}

/// The hidden variable that gives the cause, if the value of `variable` has this doubt.
fn doubt_of(variable: Variable, doubt: Doubt) -> Variable {
    Variable::MAX - variable * 3 - doubt as usize
}

/// An expression in a statement, with what it takes to explain it.
pub struct Operand {
    pub expr: Expr,
    pub site: Site,
    pub probes: Vec<Probe>,
    /// The local names that it reads.
    pub variables: Vec<Variable>,
    /// The topics of the messages whose values it reads.
    pub topics: Vec<Text>,
    /// The left side, if it is an implication.
    pub trigger: Option<Expr>,
    /// The kinds whose absence helps it to be false, and those whose absence helps it to be true.
    pub ranges: [Vec<Range>; 2],
    /// Whether it reads more of an entity than where it is.
    pub reads_state: bool,
    /// Whether it is an id, which stays good however the entity was chosen.
    pub is_id: bool,
}

impl Operand {
    /// One that reads no entity, and has nothing to show.
    pub fn plain(expr: Expr, site: Site) -> Self {
        let (probes, variables, topics, trigger, ranges) = Default::default();
        Self {
            expr,
            site,
            probes,
            variables,
            topics,
            trigger,
            ranges,
            reads_state: false,
            is_id: false,
        }
    }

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

    /// What it takes to give `value`, which is this operand's, to `variable`: with the value go the
    /// doubts about it, for the assertions that read it.
    pub fn bindings(
        &self,
        variable: Variable,
        value: Value,
        belief: &Belief,
        bound: &Bound,
    ) -> impl Iterator<Item = (Variable, Value)> + use<> {
        let doubts = if self.is_id && !value.is_missing() {
            [None, None, None]
        } else {
            let unseen = self.vacuity(&value, belief);
            [
                self.staleness(belief, bound),
                unseen.or_else(|| self.inherited(Doubt::Vacuous, bound)),
                self.absence(&value, belief).or_else(|| self.inherited_absence(bound)),
            ]
        };
        let doubts = [Doubt::Stale, Doubt::Vacuous, Doubt::Absent].into_iter().zip(doubts);
        let doubts = doubts.filter_map(move |(doubt, why)| {
            Some((doubt_of(variable, doubt), why?.as_str().into()))
        });
        [(variable, value)].into_iter().chain(doubts)
    }

    /// Whether several things must each be so for it to be `wanted`.
    pub fn asks_more(&self, wanted: bool) -> bool {
        matches!((&self.expr, wanted), (Expr::And(_), true) | (Expr::Or(_), false))
    }

    /// Why `value` says little, if it comes of `any` or `count` over a kind that was never seen.
    fn absence(&self, value: &Value, belief: &Belief) -> Option<String> {
        let truth = value.as_bool().or((value.as_i64() == Some(0)).then_some(false))?;
        let mut ranges = self.ranges[usize::from(truth)].iter();
        let unseen = ranges.find(|it| !it.is_all && !belief.has_seen(it.kind))?;
        (!self.asks_more(truth)).then(|| unseen.complaint())
    }

    /// The same, if it reads nothing but local names that hold such values.
    pub fn inherited_absence(&self, bound: &Bound) -> Option<String> {
        let is_absent = |probe: &Probe| match probe.expr {
            Expr::Variable(variable) => {
                bound.iter().any(|(hidden, _)| *hidden == doubt_of(variable, Doubt::Absent))
            }
            _ => false,
        };
        self.inherited(Doubt::Absent, bound).filter(|_| self.probes.iter().all(is_absent))
    }

    /// The doubt about a wait that it has ended, if it holds only of what was seen earlier.
    pub fn stale_ending(&self, belief: &Belief, bound: &Bound) -> Option<Box<Finding>> {
        // To have been seen is not undone by going out of sight.
        let why =
            self.own_staleness(belief, bound).filter(|_| !matches!(self.expr, Expr::Known(_)))?;
        let fresh = without_stale(belief, belief.step())?;
        (!self.holds(&fresh, bound)).then(|| {
            let message = format!("at step {}, `{}` {why}", belief.step(), self.site.text());
            self.finding(Reason::Stale, message, &Context::of_decision(belief, bound))
        })
    }

    /// Why a decision on it may be out of date.
    pub fn staleness(&self, belief: &Belief, bound: &Bound) -> Option<String> {
        self.own_staleness(belief, bound).or_else(|| self.secondhand_staleness(belief, bound))
    }

    /// The same for what it reads itself. What stands still stays where it was seen.
    fn own_staleness(&self, belief: &Belief, bound: &Bound) -> Option<String> {
        let stale = Cell::new(None);
        self.expr.value(&Context { stale: Some(&stale), ..Context::of_decision(belief, bound) });
        let moves = |place| belief.description().kinds[known_at(belief, place).kind().0].moves;
        let place = stale.get().filter(|place| self.reads_state || moves(*place));
        place.map(|place| out_of_sight(belief, place))
    }

    /// Why a value that it gets from a local name or a message was stale when it was taken.
    fn secondhand_staleness(&self, belief: &Belief, bound: &Bound) -> Option<String> {
        let sent = |topic: &Text| Some(belief.message(topic)?.staleness.as_ref()?.to_string());
        self.inherited(Doubt::Stale, bound).or_else(|| self.topics.iter().find_map(sent))
    }

    /// Whether it holds only because the left side of its `implies` doesn't. Where that is for want
    /// of a kind, the kind is the cause that is reported.
    fn is_untriggered(&self, belief: &Belief, context: &Context<'_>) -> bool {
        self.trigger.as_ref().is_some_and(|it| it.truth(context) == Truth::False)
            && self.ranges[1].iter().all(|it| belief.has_seen(it.kind))
    }

    /// The cause of this doubt about a local name that it reads.
    fn inherited(&self, doubt: Doubt, bound: &Bound) -> Option<String> {
        let is_read = |hidden| self.variables.iter().any(|it| doubt_of(*it, doubt) == hidden);
        Some(bound.iter().find(|(hidden, _)| is_read(*hidden))?.1.as_str()?.to_owned())
    }

    pub fn assert(&self, name: &Text, belief: &Belief, frame: &Frame, bound: &Bound) -> Attempt {
        let context = Context { bindings: bound, ..Context::of_check(belief, frame) };
        let stale = Cell::new(None);
        let truth = self.expr.truth(&Context { stale: Some(&stale), ..context });
        let stale = stale.get().map(|place| out_of_sight(belief, place));
        let stale = stale.or_else(|| self.secondhand_staleness(belief, bound));
        let (reason, account) = match (stale, truth) {
            (Some(account), _) => (Reason::Stale, account),
            (None, Truth::True) => match self.inherited(Doubt::Vacuous, bound) {
                Some(account) => (Reason::NothingChecked, account),
                None if self.is_untriggered(belief, &context) => {
                    (Reason::NoTrigger, "checked nothing: its left side is false".to_owned())
                }
                None => return Ok(()),
            },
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

    /// The value for a check outside the language, which must meet the doubts that `assert` does.
    pub fn checked_value(&self, belief: &Belief, frame: &Frame) -> Attempt<Value> {
        let (context, stale) = (Context::of_check(belief, frame), Cell::new(None));
        let value = self.expr.value(&Context { stale: Some(&stale), ..context });
        let stale = stale.get().map(|place| out_of_sight(belief, place));
        let stale = stale.or_else(|| self.secondhand_staleness(belief, &Bound::default()));
        let (reason, account) = match (stale, self.vacuity(&value, belief)) {
            (Some(account), _) => (Reason::Stale, account),
            _ if value.is_missing() => (Reason::MissingValue, "has no value".to_owned()),
            (None, Some(account)) => (Reason::NothingChecked, account),
            (None, None) => return Ok(value),
        };
        let message = format!("at step {}, `{}` {account}", belief.step(), self.site.text());
        Err(self.finding(reason, message, &context))
    }

    /// Why `value` says nothing, if it comes of `all` over a kind that was never seen.
    fn vacuity(&self, value: &Value, belief: &Belief) -> Option<String> {
        let ranges = &self.ranges[usize::from(value.as_bool()?)];
        let unseen = ranges.iter().find(|it| it.is_all && !belief.has_seen(it.kind))?;
        Some(format!("checked nothing: {}", unseen.complaint()))
    }

    fn finding(&self, reason: Reason, message: String, context: &Context<'_>) -> Box<Finding> {
        let mut finding = Finding::new(reason, message);
        finding.site = Some(self.site.clone());
        finding.readings = self.probes.iter().map(|probe| probe.read(context)).collect();
        name_unseen(&mut finding, &self.probes, context);
        finding
    }
}

fn out_of_sight(belief: &Belief, place: usize) -> String {
    let known = known_at(belief, place);
    let (id, seen) = (Value::from(known.id().clone()), known.last_seen());
    format!("reads {id}, which has been out of sight since step {seen}; `look({id})` first")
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
