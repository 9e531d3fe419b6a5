//! Expressions that depend on earlier steps: `prev` and aggregates.

use playproof_core::expr::{Aggregate, Expr, Tracked, Tracker};

use super::Compiler;
use super::meaning::{Meaning, Ty};
use super::scope::Scope;
use crate::syntax::ast::{Term, TermKind};
use crate::{Result, error_at};

impl Compiler<'_> {
    pub(super) fn previous(
        &mut self,
        term: &Term,
        of: &Term,
        scope: &Scope,
        want: Ty,
    ) -> Result<Meaning> {
        self.track(term, scope, |this| {
            let meaning = this.meaning(of, scope, want)?;
            let want = if matches!(meaning, Meaning::Path(_)) { want } else { Ty::Any };
            let (value, ty) = this.as_value(meaning, &of.site, want)?;
            Ok((Tracked::Previous(value), ty))
        })
    }

    pub(super) fn aggregate(
        &mut self,
        aggregate: Aggregate,
        term: &Term,
        of: &Term,
        scope: &Scope,
    ) -> Result<Meaning> {
        if aggregate == Aggregate::Mean
            && let Some(mean) = self.affect_mean(term, of, scope)?
        {
            return Ok(mean);
        }
        self.aggregate_by_steps(aggregate, term, of, scope)
    }

    pub(super) fn aggregate_by_steps(
        &mut self,
        aggregate: Aggregate,
        term: &Term,
        of: &Term,
        scope: &Scope,
    ) -> Result<Meaning> {
        let meaning = self.track(term, scope, |this| {
            let (value, condition) = match &of.kind {
                TermKind::Where(value, condition) => {
                    (this.number(value, scope)?, this.value(condition, scope, Ty::Bool)?.0)
                }
                _ => (this.number(of, scope)?, Expr::Constant(true.into())),
            };
            Ok((Tracked::Aggregate(aggregate, value, condition), Ty::Number))
        })?;
        if matches!(of.kind, TermKind::Where(..)) && aggregate != Aggregate::Sum {
            self.late_starters.push(self.trackers.len() - 1);
        }
        Ok(meaning)
    }

    /// Follows what `compile` gives from the first step on, for each entity if it reads one.
    pub(super) fn track(
        &mut self,
        term: &Term,
        scope: &Scope,
        compile: impl FnOnce(&mut Self) -> Result<(Tracked, Ty)>,
    ) -> Result<Meaning> {
        let (first_use, first_own) = (self.uses.len(), self.variables.len());
        let (what, ty) = self.unprobed(compile)?;
        let mut free = self.uses[first_use..].iter().filter(|variable| **variable < first_own);
        let per_entity = match free.next().map(|&variable| (variable, self.variables[variable])) {
            None => None,
            Some(_) if self.is_checking_unused() => None,
            Some((variable, Ty::Entity(kind))) if free.all(|other| *other == variable) => {
                Some((variable, kind))
            }
            Some(_) => {
                return Err(error_at(&term.site, "this reads a name that had no value at earlier steps")
                    .help("`prev` and aggregates may read constants and one entity's name, but no other local names"));
            }
        };
        if scope.names().next().is_none() && !self.tracking.reads_actual {
            let (spelling, next) = (self.spelling(term, scope), self.trackers.len());
            let place = *self.tracking.followed.entry(spelling).or_insert(next);
            if self.tracking.has_begun && place != next {
                return Ok(self.read(term, scope, Expr::Tracked(place), ty));
            }
        }
        self.trackers.push(Tracker { what, per_entity });
        Ok(self.read(term, scope, Expr::Tracked(self.trackers.len() - 1), ty))
    }
}
