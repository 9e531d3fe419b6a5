//! Whole properties.

use std::mem::take;
use std::sync::Arc;

use playproof_core::check::{Precondition, Property, Watch};
use playproof_core::expr::{Expr, Live};
use playproof_core::finding::Site;
use playproof_core::goal::NamedId;
use playproof_input::nearest;
use playproof_monitor::{Bounds, Formula};
use playproof_protocol::Text;

use super::Compiler;
use super::logic::Logic;
use super::runtime::condition;
use super::scope::Scope;
use super::vacuity::Range;
use super::waiting::{await_aggregates, late_comparisons};
use crate::syntax::ast::{self, Infix, Name, Prefix, Term, TermKind};
use crate::{Result, error_at, limits};

/// A formula as the monitor takes it.
struct Lowered {
    formula: Formula,
    atoms: Vec<Expr>,
    is_sometimes: bool,
    /// Whether it could be met before any entity that it ranges over is seen.
    may_be_met_early: bool,
}

impl Compiler<'_> {
    pub(super) fn compile_property(&mut self, property: &ast::Property) -> Result<Arc<Property>> {
        let site = property.formula.site.clone();
        self.is_deciding = false;
        self.probes.clear();
        self.tracking.ids.clear();
        self.tracking.may_be_absent.clear();
        self.tracking.ignored.clear();
        self.tracking.preconditions.clear();
        self.size = 0;
        let (per_entity, scope) = match &property.each {
            Some((name, entities)) => {
                let (variable, kind, scope) = self.each(name, entities, &Scope::default())?;
                (Some((variable, kind)), scope)
            }
            None => (None, Scope::default()),
        };
        let term = self.without_possibility(&property.formula);
        let (awaited, remembered) = (self.cast.awaited.len(), self.tracking.remembered);
        let Lowered { formula, atoms, is_sometimes, may_be_met_early } =
            self.lower(term, &scope)?;
        // A property may hold though it reads a missing value.
        self.doubt_ids(0);
        let (probes, mut preconditions) = (take(&mut self.probes), self.named_ids());
        preconditions.extend(self.unsent(&self.cast.awaited[awaited..]));
        preconditions.append(&mut self.tracking.preconditions);
        let is_remembered = self.tracking.remembered > remembered;
        self.gains_by_truth |= is_remembered;
        let mut actual_atoms = Vec::new();
        if is_remembered || may_be_met_early {
            (self.size, self.tracking.reads_actual) = (0, true);
            let actual = self.unprobed(|this| this.lower(term, &scope));
            self.tracking.reads_actual = false;
            actual_atoms = actual?.atoms;
        }
        let property = Arc::new(Property {
            name: property.name.text.clone(),
            probes,
            site,
            formula,
            atoms,
            actual_atoms,
            preconditions,
            per_entity,
            is_sometimes,
        });
        Watch::new(Arc::clone(&property))
            .map_err(|limit| error_at(&property.site, limit.to_string()))?;
        Ok(property)
    }

    /// Against a model, the formula inside `always_possible(...)`.
    fn without_possibility<'t>(&mut self, term: &'t Term) -> &'t Term {
        let Some(possibility) = &mut self.possibility else { return term };
        let inner = match &term.kind {
            TermKind::Call(it) if it.name.text == "always_possible" && it.options.is_empty() => {
                it.args.first().filter(|_| it.args.len() == 1)
            }
            _ => None,
        };
        *possibility = inner.is_some();
        inner.unwrap_or(term)
    }

    fn lower(&mut self, term: &Term, scope: &Scope) -> Result<Lowered> {
        let site = &term.site;
        let (mut logic, is_sometimes) = match self.logic(term, scope)? {
            Logic::Sometimes(_, operand) => {
                (Logic::Prefix(Prefix::Eventually, Bounds::NONE, operand), true)
            }
            logic => (logic, false),
        };
        for range in self.ranges_of_formula(&logic) {
            let (holds, complaint) = (is_seen(&range), range.complaint());
            self.tracking.preconditions.push(Precondition { holds, complaint, id: None });
        }
        self.need_triggers_in_all(&mut logic);
        let may_be_met_early = self.await_entities(&mut logic);
        if !is_sometimes {
            if late_comparisons(&logic) > limits::LATE_COMPARISONS {
                let limit = limits::LATE_COMPARISONS;
                let message = format!("this passes the limit of {limit} comparisons with `where`");
                return Err(error_at(site, message));
            }
            if !self.script.is_recorded {
                logic = with_first_step_triggers(logic, site)?;
            }
            let awaited;
            (logic, awaited) = await_aggregates(logic);
            let complaint = "no step met the condition of its aggregate";
            let precondition =
                |holds| Precondition { holds, complaint: complaint.into(), id: None };
            self.tracking.preconditions.extend(awaited.into_iter().map(precondition));
        }
        let mut atoms = Vec::new();
        let formula = logic.into_formula(&mut atoms)?;
        if !formula.has_future() {
            return Err(error_at(
                site,
                "this has no future operator, so it would look at the first step only",
            )
            .help(format!("to check every step, write `always ({})`", site.text())));
        }
        Ok(Lowered { formula, atoms, is_sometimes, may_be_met_early })
    }

    /// `eventually all(...)` holds at once if nothing is in sight at the start. Among the actual
    /// atoms, it has to hold once something has been seen. Says whether the formula has such a part.
    fn await_entities(&self, logic: &mut Logic) -> bool {
        let mut has_any = false;
        logic.each_conjunct(&mut |conjunct| {
            let (Logic::Prefix(Prefix::Eventually, _, goal)
            | Logic::Infix(Infix::Until | Infix::WeakUntil, _, _, goal)) = conjunct
            else {
                return;
            };
            let ranges = self.ranges_of_formula(goal);
            if !ranges.is_empty() {
                let seen = ranges.iter().filter(|_| self.tracking.reads_actual).map(is_seen);
                let seen = Logic::Atom(Expr::And(seen.collect()), Vec::new());
                (**goal, has_any) = (Logic::And(vec![(**goal).clone(), seen]), true);
            }
        });
        has_any
    }

    /// That the game has each id in which a slip would go unnoticed.
    fn named_ids(&mut self) -> Vec<Precondition> {
        let has_truth = self.game.is_some_and(|game| game.reveals_truth);
        let ids = take(&mut self.tracking.ids);
        let precondition = |mut named: NamedId| {
            named.is_optional &= !has_truth || self.tracking.ignored.contains(&named.id);
            Some(Precondition {
                holds: named.exists.clone()?,
                complaint: format!("`{}` was never seen", named.id),
                id: Some(named),
            })
        };
        ids.into_iter().filter_map(precondition).collect()
    }

    /// A topic that none of the file's tests sends may still be sent by Rust code, or in another
    /// file that imports the property.
    fn unsent(&self, topics: &[Name]) -> Vec<Precondition> {
        let sent = if topics.is_empty() { Vec::new() } else { self.topics_sent() };
        let precondition = |Name { text: topic, .. }: &Name| {
            let likely = nearest(topic, sent.iter().map(Text::as_str));
            let hint = likely.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
            let complaint = format!("nothing sends `{topic}`{hint}");
            Precondition { holds: Live::Received(topic.clone()).into(), complaint, id: None }
        };
        topics.iter().filter(|it| !sent.contains(&it.text)).map(precondition).collect()
    }
}

fn is_seen(range: &Range) -> Expr {
    let kind = range.kind;
    condition(move |context| context.world.belief.is_some_and(|belief| belief.has_seen(kind)))
}

/// Whether it is `not a or eventually b`, which is `a implies eventually b` in other words.
fn is_spelt_out_implication(logic: &Logic) -> bool {
    let (demands, conditions): (Vec<_>, Vec<_>) =
        logic.disjuncts().into_iter().partition(|it| it.has_future());
    !matches!(demands[..], [] | [Logic::Prefix(Prefix::Always, Bounds::NONE, _)])
        && !conditions.is_empty()
        && conditions.iter().all(|it| matches!(it, Logic::Not(_)))
}

/// Outside `always`, the left side of `implies` is read at the first step only. That is a slip,
/// unless all that follows is one `always`; then the left side is its trigger.
fn with_first_step_triggers(mut logic: Logic, site: &Site) -> Result<Logic> {
    let (mut triggers, mut slip) = (Vec::new(), None);
    logic.each_conjunct(&mut |conjunct| {
        let (mut conditions, mut demand) = (Vec::new(), &*conjunct);
        while let Logic::Implies(condition, rest) = demand
            && !condition.has_future()
        {
            conditions.push((**condition).clone());
            demand = rest;
        }
        match demand {
            _ if is_spelt_out_implication(conjunct) => slip = Some("the `not` beside `or`"),
            _ if conditions.is_empty() || !demand.has_future() => {}
            Logic::Prefix(Prefix::Always, Bounds::NONE, _) => {
                triggers.push(Logic::And(conditions).into_trigger());
            }
            _ => slip = Some("the left side of `implies`"),
        }
    });
    if let Some(part) = slip {
        return Err(error_at(site, format!("{part} would be read at the first step only"))
            .help(format!("to read it at every step, write `always ({})`", site.text()))
            .help("if the first step is what you mean, write `always[0, 0] (...)`"));
    }
    Ok(if triggers.is_empty() { logic } else { Logic::And([vec![logic], triggers].concat()) })
}
