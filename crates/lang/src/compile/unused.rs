//! Checking the names in goals and `let`s that nothing uses.
//!
//! Each is compiled with parameters that could be anything. An error that points at such a parameter
//! is no error, since a caller could mend it.

use std::sync::Arc;

use playproof_core::expr::Expr;
use playproof_core::finding::Site;
use playproof_input::Diagnostic;

use super::meaning::{Meaning, Ty};
use super::scope::{Local, Scope};
use super::{Column, Compiler};
use crate::syntax::ast::Name;
use crate::{Result, Script};

impl Compiler<'_> {
    /// Checks the definitions that nothing compiled so far has used.
    pub fn check_unused(&self) -> Result<()> {
        let mut this = Self { unknowns: Some(Vec::new()), ..self.clone() };
        for goal in self.script.goals.values() {
            this.check_definition(&goal.name, &goal.params, |this, scope| {
                this.block(&goal.body, scope).map(drop)
            })?;
        }
        this.check_unused_lets()
    }

    /// Checks the `let`s of `script` that nothing uses, and gives the columns that they would read.
    pub fn columns_of_unused_lets(&self, script: &Script) -> Result<Vec<Column>> {
        let mut this = Compiler { script, unknowns: Some(Vec::new()), ..self.clone() };
        this.check_unused_lets()?;
        Ok(this.columns.split_off(self.columns.len()))
    }

    fn check_unused_lets(&mut self) -> Result<()> {
        self.script.lets.values().try_for_each(|it| {
            self.check_definition(&it.name, &it.params, |this, scope| {
                this.is_deciding = false;
                this.meaning(&it.body, scope, Ty::Any).map(drop)
            })
        })
    }

    fn check_definition(
        &mut self,
        name: &Name,
        params: &[Name],
        compile: impl FnOnce(&mut Self, &Scope) -> Result<()>,
    ) -> Result<()> {
        if self.used.contains(&name.text) || self.script.is_recorded {
            return Ok(());
        }
        (self.size, self.unknowns) = (0, Some(Vec::new()));
        let scope = params.iter().fold(Scope::default(), |scope, param| {
            scope.with(&param.text, Local::Variable(self.new_variable(Ty::Any)))
        });
        let checked = self.expand(name, |this| compile(this, &scope));
        checked.or_else(|error| if self.is_excused(&error) { Ok(()) } else { Err(error) })
    }

    pub(super) fn is_checking_unused(&self) -> bool {
        self.unknowns.is_some()
    }

    /// Notes that what is read at `site` depends on a caller.
    pub(super) fn reads_unknown(&mut self, site: &Site) {
        self.unknowns.iter_mut().for_each(|sites| sites.push(site.clone()));
    }

    /// A value that depends on a caller.
    pub(super) fn unknown(&mut self, site: &Site) -> Meaning {
        self.reads_unknown(site);
        Meaning::Value(Expr::Variable(self.new_variable(Ty::Any)), Ty::Any)
    }

    pub(super) fn is_excused(&self, error: &Diagnostic) -> bool {
        let Some((source, span)) = error.place() else { return false };
        let is_within =
            |it: &Site| Arc::ptr_eq(&it.source, source) && span.contains(&it.span.start);
        self.unknowns.iter().flatten().any(is_within)
    }
}
