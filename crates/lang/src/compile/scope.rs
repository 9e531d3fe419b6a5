use std::rc::Rc;

use playproof_core::expr::Variable;
use playproof_protocol::{Text, Value};

use crate::syntax::ast::Term;

/// The local names that are in force: parameters, `let`s in a block, and entities being tried.
#[derive(Clone, Default)]
pub struct Scope(Option<Rc<(Text, Local, Scope)>>);

pub enum Local {
    /// A definition's argument, which is written out where it is used. With it go the scope and the
    /// number of definitions being written out at the call.
    Argument(Term, Scope, usize),
    Constant(Value),
    Variable(Variable),
}

impl Scope {
    pub fn with(&self, name: &Text, local: Local) -> Self {
        Self(Some(Rc::new((name.clone(), local, self.clone()))))
    }

    fn entries(&self) -> impl Iterator<Item = &(Text, Local, Scope)> {
        std::iter::successors(self.0.as_deref(), |entry| entry.2.0.as_deref())
    }

    pub fn get(&self, name: &str) -> Option<&Local> {
        self.entries().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries().map(|entry| entry.0.as_str())
    }
}
