//! Waiting for restricted aggregates, which have no value until their condition first holds.
//!
//! Under `always`, a comparison with one is met until then. So that this can't pass unchecked, the
//! property gains a trigger for each: that it has a value at a step at which it is needed.

use playproof_core::expr::Expr;

use super::logic::Logic;
use crate::syntax::ast::Prefix;

/// The property with its waiting written out, and the conditions that it waits for.
pub fn await_aggregates(mut logic: Logic) -> (Logic, Vec<Expr>) {
    let mut awaited = Vec::new();
    let triggers = wait(&mut logic, true, false, &mut awaited).into_iter().map(Logic::into_trigger);
    (Logic::And([logic].into_iter().chain(triggers).collect()), awaited)
}

/// How many comparisons in it read a restricted aggregate.
pub fn late_comparisons(logic: &Logic) -> usize {
    let mut count = 0;
    logic.contains(&mut |it| {
        count += usize::from(matches!(it, Logic::Atom(_, late) if !late.is_empty()));
        false
    });
    count
}

fn atom(expr: Expr) -> Logic {
    Logic::Atom(expr, Vec::new())
}

/// Rewrites the comparisons that wait, and gives for each a formula that says it was checked.
fn wait(
    logic: &mut Logic,
    positive: bool,
    under_always: bool,
    awaited: &mut Vec<Expr>,
) -> Vec<Logic> {
    match logic {
        Logic::Atom(comparison, late) if under_always && !late.is_empty() => {
            let started = Expr::And(late.iter().map(|place| Expr::Started(*place)).collect());
            *comparison = if positive {
                Expr::Or(vec![Expr::Not(started.clone().into()), comparison.clone()])
            } else {
                Expr::And(vec![started.clone(), comparison.clone()])
            };
            awaited.push(started.clone());
            vec![atom(started)]
        }
        Logic::Not(operand) => wait(operand, !positive, under_always, awaited),
        Logic::And(terms) | Logic::Or(terms) => {
            terms.iter_mut().flat_map(|term| wait(term, positive, under_always, awaited)).collect()
        }
        Logic::Implies(guard, consequence) => {
            let mut checks = wait(guard, !positive, under_always, awaited);
            let guarded = wait(consequence, positive, under_always, awaited).into_iter();
            checks.extend(guarded.map(|check| Logic::And(vec![(**guard).clone(), check])));
            checks
        }
        Logic::Prefix(Prefix::Always, bounds, body) if positive => {
            let checks = wait(body, positive, true, awaited).into_iter();
            checks.map(|check| Logic::Prefix(Prefix::Eventually, *bounds, check.into())).collect()
        }
        _ => Vec::new(),
    }
}
