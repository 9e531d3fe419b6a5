//! What play with no script takes from a file and from the command line.

use std::sync::Arc;

use playproof_core::check::Probe;
use playproof_core::goal::Goal;
use playproof_input::Source;

use super::Compiler;
use super::meaning::Ty;
use super::plans::agent_named;
use super::scope::Scope;
use crate::Result;
use crate::syntax::ast::Name;
use playproof_core::finding::Site;

impl Compiler<'_> {
    /// The file's set-up alone, if it has any.
    pub fn setup(&mut self) -> Result<Option<Goal>> {
        let statements: Vec<_> = self.script.prelude.iter().collect();
        self.size = 0;
        let recipe = self.statements(&statements, &Scope::default())?;
        Ok((!statements.is_empty()).then(|| recipe(&Arc::default())))
    }

    /// An expression that steers an agent, and so may not read truth.
    pub fn guide(&mut self, source: &Arc<Source>, is_condition: bool) -> Result<Probe> {
        self.is_deciding = true;
        let probe = self.whole_text(source, if is_condition { Ty::Bool } else { Ty::Any });
        self.is_deciding = false;
        probe
    }

    /// The place in the description of the agent whose id is the whole of `source`.
    pub fn agent(&self, source: &Arc<Source>) -> Result<usize> {
        let site = Site { span: 0..source.text.len(), source: Arc::clone(source) };
        let id = Name { text: site.text().into(), site };
        self.game.map_or(Ok(0), |game| agent_named(game, &id))
    }
}
