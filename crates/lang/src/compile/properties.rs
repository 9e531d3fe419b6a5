//! Whole properties.

use std::sync::Arc;

use playproof_core::check::{Property, Watch};
use playproof_monitor::Bounds;

use super::Compiler;
use super::logic::Logic;
use super::scope::Scope;
use super::waiting::{await_aggregates, late_comparisons};
use crate::syntax::ast::{self, Prefix};
use crate::{Result, error_at, limits};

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
        let ((logic, preconditions), is_sometimes) = match self.logic(&property.formula, &scope)? {
            Logic::Sometimes(_, operand) => {
                ((Logic::Prefix(Prefix::Eventually, Bounds::NONE, operand), Vec::new()), true)
            }
            logic if late_comparisons(&logic) > limits::LATE_COMPARISONS => {
                let limit = limits::LATE_COMPARISONS;
                let message = format!("this passes the limit of {limit} comparisons with `where`");
                return Err(error_at(&site, message));
            }
            logic => (await_aggregates(logic), false),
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
