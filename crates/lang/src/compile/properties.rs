//! Whole properties.

use std::sync::Arc;

use playproof_core::check::{Property, Watch};
use playproof_core::expr::Expr;
use playproof_monitor::Bounds;

use super::Compiler;
use super::logic::Logic;
use super::scope::Scope;
use crate::syntax::ast::{self, Prefix};
use crate::{Result, error_at};

impl Compiler<'_> {
    pub(super) fn compile_property(&mut self, property: &ast::Property) -> Result<Arc<Property>> {
        let site = property.formula.site.clone();
        (self.size, self.is_deciding) = (0, false);
        self.probes.clear();
        let (per_entity, scope) = match &property.each {
            Some((name, entities)) => {
                let (variable, kind, scope) = self.each(name, entities, &Scope::default())?;
                (Some((variable, kind)), scope)
            }
            None => (None, Scope::default()),
        };
        let mut preconditions = Vec::new();
        let (logic, is_sometimes) = match self.logic(&property.formula, &scope)? {
            Logic::Sometimes(_, operand) => {
                (Logic::Prefix(Prefix::Eventually, Bounds::NONE, operand), true)
            }
            logic => (await_aggregates(logic, false, &mut preconditions), false),
        };
        let mut atoms = Vec::new();
        let formula = logic.into_formula(&mut atoms)?;
        if !formula.has_future() {
            return Err(error_at(
                &site,
                "this has no future operator, so it would look at the first step only",
            )
            .help(format!("to check every step, write `always ({})`", site.text())));
        }
        let property = Arc::new(Property {
            name: property.name.text.clone(),
            probes: std::mem::take(&mut self.probes),
            site,
            formula,
            atoms,
            preconditions,
            per_entity,
            is_sometimes,
        });
        Watch::new(Arc::clone(&property))
            .map_err(|limit| error_at(&property.site, limit.to_string()))?;
        Ok(property)
    }
}

/// `always mean(x where c) < 1` has nothing to check until `c` first holds. So under `always`, such
/// a condition is met until then, and the property checks nothing if that never happens.
fn await_aggregates(logic: Logic, is_under_always: bool, preconditions: &mut Vec<Expr>) -> Logic {
    let mut inner =
        |logic, is_under_always| await_aggregates(logic, is_under_always, preconditions);
    match logic {
        Logic::And(terms) => {
            Logic::And(terms.into_iter().map(|it| inner(it, is_under_always)).collect())
        }
        Logic::Prefix(Prefix::Always, bounds, body) => {
            Logic::Prefix(Prefix::Always, bounds, inner(*body, true).into())
        }
        Logic::Implies(trigger, response) if is_under_always => {
            let trigger = match started(&trigger) {
                Some(started) => Logic::And(vec![Logic::Atom(started, Vec::new()), *trigger]),
                None => *trigger,
            };
            Logic::Implies(trigger.into(), inner(*response, true).into())
        }
        logic => match started(&logic).filter(|_| is_under_always) {
            Some(started) => {
                preconditions.push(started.clone());
                Logic::Or(vec![Logic::Atom(Expr::Not(started.into()), Vec::new()), logic])
            }
            None => logic,
        },
    }
}

/// That all the restricted aggregates in a condition on one step have started, if there are any.
fn started(logic: &Logic) -> Option<Expr> {
    let mut all = Vec::new();
    logic.contains(&mut |it| {
        if let Logic::Atom(_, late_starters) = it {
            all.extend(late_starters.iter().map(|place| Expr::Started(*place)));
        }
        false
    });
    (!all.is_empty() && !logic.is_temporal()).then_some(Expr::And(all))
}
