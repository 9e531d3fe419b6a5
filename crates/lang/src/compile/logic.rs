//! Conditions and formulas, before they are split into a monitor's formula and its atoms.

use playproof_core::expr::Expr;
use playproof_core::finding::Site;
use playproof_monitor::{Bounds, Formula};

use crate::syntax::ast::{Infix, Prefix};
use crate::{Result, error_at};

#[derive(Clone)]
pub enum Logic {
    /// A condition on one step, with the aggregates in it that may not have started.
    Atom(Expr, Vec<usize>),
    Not(Box<Logic>),
    And(Vec<Logic>),
    Or(Vec<Logic>),
    Implies(Box<Logic>, Box<Logic>),
    Prefix(Prefix, Bounds, Box<Logic>),
    Infix(Infix, Bounds, Box<Logic>, Box<Logic>),
    Sometimes(Site, Box<Logic>),
}

impl Logic {
    /// Whether `test` holds of this or of anything in it.
    pub fn contains(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Atom(..) => false,
                Self::Not(a) | Self::Prefix(_, _, a) | Self::Sometimes(_, a) => a.contains(test),
                Self::And(terms) | Self::Or(terms) => terms.iter().any(|term| term.contains(test)),
                Self::Implies(a, b) | Self::Infix(_, _, a, b) => {
                    a.contains(test) || b.contains(test)
                }
            }
    }

    pub fn is_temporal(&self) -> bool {
        self.contains(&mut |it| {
            matches!(it, Self::Prefix(..) | Self::Infix(..) | Self::Sometimes(..))
        })
    }

    pub fn has_future(&self) -> bool {
        use Prefix::{Historically, Once, Previously};
        self.contains(&mut |it| match it {
            Self::Prefix(prefix, ..) => !matches!(prefix, Historically | Once | Previously),
            Self::Infix(infix, ..) => *infix != Infix::Since,
            _ => matches!(it, Self::Sometimes(..)),
        })
    }

    /// Shows `visit` each conjunct at the top.
    pub fn each_conjunct(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match self {
            Self::And(terms) => terms.iter_mut().for_each(|term| term.each_conjunct(visit)),
            conjunct => visit(conjunct),
        }
    }

    /// A formula that always holds, and is `no_trigger` unless this one holds at the first step.
    pub fn into_trigger(self) -> Self {
        let truth = Self::Atom(Expr::Constant(true.into()), Vec::new());
        let body = Self::Implies(self.into(), truth.into());
        Self::Prefix(Prefix::Always, Bounds::Steps { from: 0, to: Some(0) }, body.into())
    }

    /// The alternatives at the top, however they are bracketed.
    pub fn disjuncts(&self) -> Vec<&Self> {
        match self {
            Self::Or(terms) => terms.iter().flat_map(Self::disjuncts).collect(),
            only => vec![only],
        }
    }

    /// The condition on one step, unless there is a temporal operator in it.
    pub fn into_expr(self) -> Option<Expr> {
        let all = |terms: Vec<Self>| terms.into_iter().map(Self::into_expr).collect::<Option<_>>();
        Some(match self {
            Self::Atom(expr, _) => expr,
            Self::Not(a) => Expr::Not(a.into_expr()?.into()),
            Self::And(terms) => Expr::And(all(terms)?),
            Self::Or(terms) => Expr::Or(all(terms)?),
            Self::Implies(a, b) => Expr::Or(vec![Expr::Not(a.into_expr()?.into()), b.into_expr()?]),
            _ => return None,
        })
    }

    /// The monitor's formula, with the conditions in it added to `atoms`.
    pub fn into_formula(self, atoms: &mut Vec<Expr>) -> Result<Formula> {
        // The monitor must see each `implies`, to tell whether its trigger ever held.
        if !self.is_temporal() && !self.contains(&mut |it| matches!(it, Self::Implies(..))) {
            atoms.extend(self.into_expr());
            return Ok(Formula::Atom(atoms.len() - 1));
        }
        let mut inner = |logic: Box<Self>| logic.into_formula(atoms).map(Box::new);
        Ok(match self {
            Self::Not(a) => Formula::Not(inner(a)?),
            Self::Implies(a, b) => Formula::Implies(inner(a)?, inner(b)?),
            Self::Prefix(prefix, bounds, a) => prefixed(prefix, bounds, inner(a)?),
            Self::Infix(infix, bounds, a, b) => joined(infix, bounds, inner(a)?, inner(b)?),
            Self::And(terms) => balanced(terms, Formula::And, atoms)?,
            Self::Or(terms) => balanced(terms, Formula::Or, atoms)?,
            Self::Sometimes(site, _) => {
                return Err(error_at(&site, "`sometimes` must be the whole of a property")
                    .help("within one seed or trace, use `eventually`"));
            }
            Self::Atom(expr, _) => {
                atoms.push(expr);
                Formula::Atom(atoms.len() - 1)
            }
        })
    }
}

fn prefixed(prefix: Prefix, bounds: Bounds, operand: Box<Formula>) -> Formula {
    match prefix {
        Prefix::Always => Formula::Always(bounds, operand),
        Prefix::Eventually | Prefix::Sometimes => Formula::Eventually(bounds, operand),
        Prefix::Next => Formula::Next(operand),
        Prefix::WeakNext => Formula::WeakNext(operand),
        Prefix::Historically => Formula::Historically(bounds, operand),
        Prefix::Once => Formula::Once(bounds, operand),
        Prefix::Previously => Formula::Previously(operand),
    }
}

fn joined(infix: Infix, bounds: Bounds, a: Box<Formula>, b: Box<Formula>) -> Formula {
    match infix {
        Infix::Until => Formula::Until(bounds, a, b),
        Infix::Since => Formula::Since(bounds, a, b),
        Infix::WeakUntil => Formula::WeakUntil(a, b),
        Infix::Release => Formula::Release(a, b),
        Infix::StrongRelease => Formula::StrongRelease(a, b),
    }
}

/// Halving keeps a long chain shallow.
fn balanced(
    mut terms: Vec<Logic>,
    join: fn(Box<Formula>, Box<Formula>) -> Formula,
    atoms: &mut Vec<Expr>,
) -> Result<Formula> {
    if terms.len() == 1 {
        return terms.remove(0).into_formula(atoms);
    }
    let right = terms.split_off(terms.len() / 2);
    Ok(join(balanced(terms, join, atoms)?.into(), balanced(right, join, atoms)?.into()))
}
