//! Conditions that hold of a kind of entity just because none of it has been seen.

use playproof_core::expr::{Expr, Live, Quantifier};
use playproof_monitor::Truth;
use playproof_protocol::{KindId, Text, Value};

use super::Compiler;
use super::logic::Logic;

/// A kind that a condition ranges over.
#[derive(Clone)]
pub(super) struct Range {
    pub kind: KindId,
    pub name: Text,
    /// Whether it is written with `all`, as opposed to `any` or `count`.
    pub is_all: bool,
}

impl Range {
    pub fn complaint(&self) -> String {
        format!("no `{}` was ever seen", self.name)
    }
}

#[derive(Default)]
struct Found {
    ranges: Vec<(KindId, bool)>,
    /// The kinds of which it asks whether there are any, and so allows for none.
    counted: Vec<KindId>,
}

impl Found {
    fn in_expr(&mut self, expr: &Expr, wanted: bool) {
        match expr {
            Expr::Not(inner) => self.in_expr(inner, !wanted),
            Expr::And(terms) | Expr::Or(terms) => {
                terms.iter().for_each(|term| self.in_expr(term, wanted));
            }
            Expr::Known(inner) => self.quantifier(inner, false),
            Expr::Compare(comparison, pair) => {
                for (own, other) in [(0, 1), (1, 0)] {
                    let Expr::Constant(constant) = &pair[other] else { continue };
                    let Some((quantifier, ..)) = quantified(&pair[own]) else { continue };
                    let mut sides = [constant.clone(), constant.clone()];
                    sides[own] = over_nothing(quantifier);
                    let truth = comparison.apply(&sides[0], &sides[1]);
                    self.quantifier(&pair[own], truth == Truth::from(wanted));
                }
            }
            _ => {
                // A count of 0 goes with false.
                let holds = quantified(expr).is_some_and(|it| match it.0 {
                    Quantifier::Count => !wanted,
                    other => over_nothing(other) == wanted.into(),
                });
                self.quantifier(expr, holds);
                if let Some((.., condition)) = quantified(expr) {
                    self.in_expr(condition, wanted);
                }
            }
        }
    }

    fn quantifier(&mut self, expr: &Expr, holds_of_nothing: bool) {
        match quantified(expr) {
            Some((_, kind, Expr::Constant(Value::Bool(true)))) => self.counted.push(kind),
            Some((quantifier, kind, _)) if holds_of_nothing => {
                self.ranges.push((kind, quantifier == Quantifier::All));
            }
            _ => {}
        }
    }

    fn in_logic(&mut self, logic: &Logic, wanted: bool) {
        match logic {
            Logic::Atom(expr, _) => self.in_expr(expr, wanted),
            Logic::Not(inner) => self.in_logic(inner, !wanted),
            Logic::And(terms) | Logic::Or(terms) => {
                terms.iter().for_each(|term| self.in_logic(term, wanted));
            }
            // The monitor tells whether the left side ever held.
            Logic::Implies(_, inner) | Logic::Prefix(_, _, inner) | Logic::Sometimes(_, inner) => {
                self.in_logic(inner, wanted);
            }
            Logic::Infix(_, _, a, b) => [a, b].iter().for_each(|it| self.in_logic(it, wanted)),
        }
    }
}

fn quantified(expr: &Expr) -> Option<(Quantifier, KindId, &Expr)> {
    let Expr::Live(live) = expr else { return None };
    let Live::Each(quantifier, _, kind, condition) = &**live else { return None };
    Some((*quantifier, *kind, condition))
}

fn over_nothing(quantifier: Quantifier) -> Value {
    match quantifier {
        Quantifier::All => true.into(),
        Quantifier::Any => false.into(),
        Quantifier::Count => 0.into(),
        Quantifier::Nearest => Value::Missing,
    }
}

impl Compiler<'_> {
    /// The kinds whose absence alone helps `expr` to be `wanted`.
    pub(super) fn ranges_of(&self, expr: &Expr, wanted: bool) -> Vec<Range> {
        self.ranges(|found| found.in_expr(expr, wanted))
    }

    /// The kinds whose absence alone helps `logic` to hold.
    pub(super) fn ranges_of_formula(&self, logic: &Logic) -> Vec<Range> {
        self.ranges(|found| found.in_logic(logic, true))
    }

    pub(super) fn range(&self, kind: KindId, is_all: bool) -> Range {
        let name = self.game.map(|game| game.kinds[kind.0].name.clone()).unwrap_or_default();
        Range { kind, name, is_all }
    }

    fn ranges(&self, search: impl FnOnce(&mut Found)) -> Vec<Range> {
        let mut found = Found::default();
        search(&mut found);
        let ranges = found.ranges.into_iter().filter(|(kind, _)| !found.counted.contains(kind));
        ranges.map(|(kind, is_all)| self.range(kind, is_all)).collect()
    }
}
