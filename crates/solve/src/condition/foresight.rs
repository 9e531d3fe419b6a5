//! Whether a condition may hold in a state that has only been predicted.
//!
//! Each expression is given the set of values that it may take, so "no" is certain and "maybe" has
//! to be played.

use playproof_core::belief::Recollection;
use playproof_core::expr::{EntityPart, Expr, GamePart, Live, Quantifier, Variable};
use playproof_protocol::{KindId, Value};

use super::Condition;

/// A larger set of values counts as any value.
const MOST_VALUES: usize = 256;

/// What a look at a true-or-false field would show.
#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    /// There is nowhere to look from.
    Hidden,
    Is(bool),
    Anything,
}

/// What a plan knows of a predicted state, about entities given by their places.
pub trait Outlook {
    fn field(&self, entity: usize, field: usize) -> Sight;
    fn can_get_near(&self, entity: usize) -> bool;
    fn can_win(&self) -> bool;
}

/// The values that an expression may take, or `None` for any.
type Values = Option<Vec<Value>>;

impl Condition {
    pub(crate) fn may_hold(&self, recalled: &Recollection, outlook: &dyn Outlook) -> bool {
        let mut foresight = Foresight { recalled, outlook, scope: self.bindings.to_vec() };
        may_be(&foresight.values(&self.expr), true)
    }
}

fn may_be(values: &Values, truth: bool) -> bool {
    values.as_ref().is_none_or(|values| values.contains(&Value::Bool(truth)))
}

fn truths(may_be_true: bool, may_be_false: bool) -> Values {
    let truths = [may_be_true.then_some(true.into()), may_be_false.then_some(false.into())];
    Some(truths.into_iter().flatten().chain([Value::Missing]).collect())
}

struct Foresight<'a> {
    recalled: &'a Recollection,
    outlook: &'a dyn Outlook,
    scope: Vec<(Variable, Value)>,
}

impl Foresight<'_> {
    fn values(&mut self, expr: &Expr) -> Values {
        match expr {
            Expr::Constant(value) => Some(vec![value.clone()]),
            Expr::Variable(it) => {
                Some(vec![self.scope.iter().rfind(|(bound, _)| bound == it)?.1.clone()])
            }
            Expr::Live(live) => self.live(live),
            Expr::Not(inner) => {
                let values = self.values(inner);
                truths(may_be(&values, false), may_be(&values, true))
            }
            Expr::And(terms) | Expr::Or(terms) => {
                let terms: Vec<Values> = terms.iter().map(|term| self.values(term)).collect();
                let all = |truth| terms.iter().all(|term| may_be(term, truth));
                let any = |truth| terms.iter().any(|term| may_be(term, truth));
                match expr {
                    Expr::And(_) => truths(all(true), any(false)),
                    _ => truths(any(true), all(false)),
                }
            }
            Expr::Compare(comparison, pair) => {
                let results = self.combine(pair, |a, b| {
                    let truth = comparison.apply(a, b);
                    [true, false].into_iter().find(|it| truth == (*it).into()).into()
                });
                truths(may_be(&results, true), may_be(&results, false))
            }
            Expr::Arithmetic(operation, pair) => self.combine(pair, |a, b| operation.apply(a, b)),
            Expr::Known(inner) => {
                let values = self.values(inner)?;
                truths(values.iter().any(|value| !value.is_missing()), true)
            }
            _ => None,
        }
    }

    fn combine(&mut self, pair: &[Expr; 2], apply: impl Fn(&Value, &Value) -> Value) -> Values {
        let (left, right) = (self.values(&pair[0])?, self.values(&pair[1])?);
        let results = left.iter().flat_map(|a| right.iter().map(|b| apply(a, b)));
        (left.len() * right.len() <= MOST_VALUES).then(|| results.collect())
    }

    fn live(&mut self, live: &Live) -> Values {
        let id = match live {
            Live::Game(GamePart::Won) => return truths(self.outlook.can_win(), true),
            Live::Each(quantifier, variable, kind, condition) => {
                return self.each(*quantifier, *variable, *kind, condition);
            }
            Live::Entity(id, _) | Live::Near(id) | Live::Distance(id) => self.values(id)?,
            _ => return None,
        };
        let [Value::Text(id)] = &id[..] else { return None };
        let Some(entity) = self.recalled.place_of(id) else { return Some(vec![Value::Missing]) };
        let kind = self.recalled.known()[entity].kind();
        match live {
            _ if self.recalled.belief.description().kinds[kind.0].moves => None,
            Live::Near(_) => truths(self.outlook.can_get_near(entity), true),
            Live::Entity(_, EntityPart::Field(places)) => {
                match places.get(kind.0)?.map_or(Sight::Hidden, |it| self.outlook.field(entity, it))
                {
                    Sight::Hidden => truths(false, false),
                    Sight::Is(value) => truths(value, !value),
                    Sight::Anything => None,
                }
            }
            _ => None,
        }
    }

    /// A branch may know only some of the entities that the search has seen.
    fn each(
        &mut self,
        quantifier: Quantifier,
        variable: Variable,
        kind: KindId,
        condition: &Expr,
    ) -> Values {
        let mut results = Vec::new();
        for known in self.recalled.known().iter().filter(|known| known.is_a(kind)) {
            self.scope.push((variable, known.id().clone().into()));
            results.push(self.values(condition));
            self.scope.pop();
        }
        let count = |truth| results.iter().filter(|result| may_be(result, truth)).count();
        match quantifier {
            Quantifier::Any => truths(count(true) > 0, true),
            Quantifier::All => truths(count(true) == results.len(), count(false) > 0),
            Quantifier::Count => Some((0..=count(true)).map(Value::from).collect()),
            Quantifier::Nearest => None,
        }
    }
}
