//! Keeping account of a test's checks, so that it can't pass without making them.

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::check::Precondition;
use playproof_core::expr::Expr;
use playproof_core::finding::{Finding, Reason, Site};
use playproof_core::goal::{self, Checks, NamedId};
use playproof_protocol::Text;

use super::Compiler;
use super::runtime::{Operand, Recipe, recipe};
use super::vacuity::Range;
use crate::Result;

/// What the statements and properties compiled so far have shown.
#[derive(Clone, Default)]
pub(super) struct Tracking {
    /// The ids that the statement or property being compiled names.
    pub ids: Vec<NamedId>,
    /// The ids that have stood in `known(...)`.
    pub may_be_absent: Vec<Text>,
    /// The texts that were passed to a `let` that ignores them, and so may be no ids at all.
    pub ignored: Vec<Text>,
    /// Each `all` over an implication, with the condition that its left side holds of something.
    pub triggers: Vec<(Expr, Expr)>,
    /// The topics that have stood in `message(...)`.
    pub topics: Vec<Text>,
    /// The checks that it may leave unmade.
    pub due: Vec<Arc<Finding>>,
    /// What the property being compiled needs in order to check anything.
    pub preconditions: Vec<Precondition>,
    /// The tracker that follows whether the game has had an id.
    pub existence: BTreeMap<Text, usize>,
    /// The trackers that read no local name, by their spelling.
    pub followed: BTreeMap<String, usize>,
    /// Whether play has begun, so that only those have seen the earlier steps.
    pub has_begun: bool,
    pub assertions: usize,
    pub succeeds: usize,
    /// Whether a failure here would be caught by `first_of` or `repeat`.
    pub is_caught: bool,
    /// How often an entity's state or position has been read as last seen, and how often its state.
    pub remembered: usize,
    pub remembered_states: usize,
    /// Whether such reads are compiled to give what is really so.
    pub reads_actual: bool,
}

/// What a test ends with if the check at `site` is never made.
pub(super) fn unmade(site: &Site, why: &str) -> Arc<Finding> {
    let message = format!("`{}` checked nothing: {why}", site.text());
    let mut finding = Finding::new(Reason::NothingChecked, message);
    finding.site = Some(site.clone());
    finding.into()
}

/// A goal that the game could fail, and so a check in itself.
pub(super) fn as_check(inner: Recipe) -> Recipe {
    recipe(move |bound| goal::noted(|checks, _| checks.checked(), inner(bound)))
}

/// `inner`, which checks nothing unless each of these kinds has been seen when it starts.
pub(super) fn over_ranges(site: &Site, ranges: &[Range], inner: Recipe) -> Recipe {
    ranges.iter().fold(inner, |inner, range| {
        let (kind, check) = (range.kind, unmade(site, &range.complaint()));
        recipe(move |bound| {
            let check = Arc::clone(&check);
            let note = move |checks: &mut Checks, belief: &Belief| {
                checks.came_up(&check, belief.has_seen(kind));
            };
            goal::noted(note, inner(bound))
        })
    })
}

/// The assertion that a condition is `wanted`, as it may be just because nothing of a kind was seen.
pub(super) fn asserting(
    site: &Site,
    condition: &Arc<Operand>,
    wanted: bool,
    assertion: Recipe,
) -> Recipe {
    let (alls, others): (Vec<_>, Vec<_>) =
        condition.ranges[usize::from(wanted)].iter().cloned().partition(|it| it.is_all);
    let assertion = over_ranges(site, &alls, assertion);
    let Some(range) = others.first().filter(|_| !condition.asks_more(wanted)) else {
        return on_local_names(site, Arc::clone(condition), assertion);
    };
    let (kind, check) = (range.kind, unmade(site, &range.complaint()));
    recipe(move |bound| {
        let check = Arc::clone(&check);
        let note = move |checks: &mut Checks, belief: &Belief| {
            if !belief.has_seen(kind) {
                checks.absence(&check);
            }
        };
        goal::noted(note, assertion(bound))
    })
}

/// The same where local names hold all that the condition reads.
fn on_local_names(site: &Site, condition: Arc<Operand>, assertion: Recipe) -> Recipe {
    let site = site.clone();
    recipe(move |bound| match condition.inherited_absence(bound) {
        // An implication has its trigger judged instead.
        Some(why) if condition.trigger.is_none() => {
            let check = unmade(&site, &why);
            goal::noted(move |checks, _| checks.absence(&check), assertion(bound))
        }
        _ => assertion(bound),
    })
}

/// The goal that `pursue` makes of a condition. To be met by `all` of nothing is no achievement.
pub(super) fn until_met(
    condition: Arc<Operand>,
    pursue: impl FnOnce(Arc<Operand>) -> Recipe,
) -> Recipe {
    let ranges: Vec<_> = condition.ranges[1].iter().filter(|it| it.is_all).cloned().collect();
    let judged = over_ranges(&condition.site, &ranges, recipe(|_| goal::success()));
    let pursued = as_check(pursue(condition));
    if ranges.is_empty() {
        return pursued;
    }
    recipe(move |bound| goal::seq([pursued(bound), judged(bound)]))
}

impl Compiler<'_> {
    /// Compiles one statement, which on starting notes the ids that it names and the checks it owes.
    pub(super) fn accounted(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Result<Recipe>,
    ) -> Result<Recipe> {
        use std::mem::{replace, take};
        let outer = (take(&mut self.tracking.ids), take(&mut self.tracking.due));
        let inner = compile(self);
        let (ids, due) =
            (replace(&mut self.tracking.ids, outer.0), replace(&mut self.tracking.due, outer.1));
        if ids.is_empty() && due.is_empty() {
            return inner;
        }
        let ids: Vec<_> = ids.into_iter().map(Arc::new).collect();
        let (inner, shared) = (inner?, Arc::new((ids, due)));
        Ok(recipe(move |bound| {
            let shared = Arc::clone(&shared);
            goal::noted(
                move |checks, belief| {
                    shared.0.iter().for_each(|id| checks.names(id, belief));
                    shared.1.iter().for_each(|check| checks.came_up(check, false));
                },
                inner(bound),
            )
        }))
    }

    /// Compiles a block that a `succeed` in it ends.
    pub(super) fn ended_by_succeed(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Result<Recipe>,
    ) -> Result<Recipe> {
        let before = self.tracking.succeeds;
        let inner = compile(self)?;
        Ok(match self.tracking.succeeds == before {
            true => inner,
            false => recipe(move |bound| goal::scope(inner(bound))),
        })
    }

    /// Compiles statements whose failure is caught.
    pub(super) fn caught<T>(&mut self, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.tracking.is_caught, true);
        let compiled = compile(self);
        self.tracking.is_caught = outer;
        compiled
    }
}
