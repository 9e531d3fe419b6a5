//! What must hold for a condition to ask anything: the left side of an `implies`, also in an `all`.

use std::sync::Arc;

use playproof_core::check::Precondition;
use playproof_core::expr::{Expr, Live};

use super::Compiler;
use super::logic::Logic;
use super::meaning::{Meaning, Ty};
use super::scope::Scope;
use crate::Result;
use crate::syntax::ast::{Prefix, Term};

fn is_same_quantifier(a: &Expr, b: &Expr) -> bool {
    let (Expr::Live(a), Expr::Live(b)) = (a, b) else { return false };
    match (&**a, &**b) {
        (Live::Each(_, a, ..), Live::Each(_, b, ..)) => a == b,
        (Live::Computed(a), Live::Computed(b)) => Arc::ptr_eq(&a.0, &b.0),
        _ => false,
    }
}

impl Compiler<'_> {
    /// The condition inside a quantifier, and its trigger.
    pub(super) fn quantified_condition(
        &mut self,
        term: &Term,
        scope: &Scope,
    ) -> Result<(Expr, Option<Expr>)> {
        self.unprobed(|this| {
            let meaning = this.meaning(term, scope, Ty::Bool)?;
            let trigger = this.trigger_of_meaning(&meaning);
            Ok((this.as_value(meaning, &term.site, Ty::Bool)?.0, trigger))
        })
    }

    pub(super) fn trigger_of_meaning(&self, meaning: &Meaning) -> Option<Expr> {
        match meaning {
            Meaning::Logic(logic) => self.trigger_of(logic),
            Meaning::Value(expr, _) => self.trigger_of_all(expr),
            _ => None,
        }
    }

    /// The trigger of a condition on one step.
    fn trigger_of(&self, logic: &Logic) -> Option<Expr> {
        match logic {
            Logic::Atom(expr, _) => self.trigger_of_all(expr),
            Logic::And(terms) => {
                terms.iter().map(|it| self.trigger_of(it)).collect::<Option<_>>().map(Expr::Or)
            }
            Logic::Implies(condition, rest) => {
                let (own, inner) = (condition.clone().into_expr()?, self.trigger_of(rest));
                Some(Expr::And([own].into_iter().chain(inner).collect()))
            }
            _ => None,
        }
    }

    fn trigger_of_all(&self, expr: &Expr) -> Option<Expr> {
        let mut noted = self.tracking.triggers.iter().rev();
        noted.find(|(all, _)| is_same_quantifier(all, expr)).map(|(_, trigger)| trigger.clone())
    }

    /// The monitor can't see an `implies` inside an `all`, so its trigger becomes a precondition.
    pub(super) fn need_triggers_in_all(&mut self, logic: &mut Logic) {
        logic.each_conjunct(&mut |conjunct| {
            let Logic::Prefix(Prefix::Always, _, body) = conjunct else { return };
            let is_hidden = body.contains(&mut |it| match it {
                Logic::Atom(expr, _) => self.trigger_of_all(expr).is_some(),
                _ => false,
            });
            if let Some(holds) = self.trigger_of(body).filter(|_| is_hidden) {
                let complaint = "the left side of its `implies` never held".into();
                self.tracking.preconditions.push(Precondition { holds, complaint, id: None });
            }
        });
    }
}
