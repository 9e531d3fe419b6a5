//! Compiling what tests say about multi-agent systems.

mod cases;
mod experiment;
mod hearing;
mod oracles;
mod saying;

use playproof_core::finding::Site;
use playproof_protocol::Messaging;

use super::Compiler;
use super::checks::as_check;
use super::runtime::Recipe;
use super::scope::Scope;
use crate::syntax::ast::{Call, Statement};
use crate::syntax::system::SystemStatement as S;
use crate::{Result, error_at};
pub(super) use cases::{hoist_teardowns, is_teardown};
pub use experiment::{EXPERIMENT_OPTIONS, Element, Experiment, Objective};
pub use oracles::{Concern, LogOracle};

/// What the statements of the test being compiled have shown.
#[derive(Clone, Default)]
pub(super) struct Noted {
    /// The first thing that is left to do.
    todo: Option<(String, Site)>,
    /// How many conversations are generated.
    conversations: usize,
}

const MISPLACED: &str = "this is about the whole test, so it goes directly in one";

impl<'a> Compiler<'a> {
    /// A statement that may cover those after it, with them.
    pub(super) fn system_statement(
        &mut self,
        statement: &Statement,
        own: &S,
        rest: &[&Statement],
        scope: &Scope,
    ) -> Result<Recipe> {
        let site = &statement.site;
        match own {
            S::Say { is_reply, performative, content, clauses } => {
                self.say(site, *is_reply, performative, content.as_ref(), clauses, scope)
            }
            S::Expect(pattern) => self.expect(site, pattern, rest, scope).map(as_check),
            S::Mock(..) => self.mocks(statement, rest, scope),
            S::Require(condition) => self.precondition(site, condition, scope),
            S::Ensure(condition) => self.postcondition(statement, condition, rest, scope),
            S::Teardown(block) => self.teardown(block, rest, scope),
            S::Todo(task) => Ok(self.todo(site, task)),
            S::Aim(..) | S::Challenge(_) => Err(error_at(site, MISPLACED)),
        }
    }

    /// A call that is built in unless the tester has a goal of that name.
    pub(super) fn system_call(&mut self, call: &Call, scope: &Scope) -> Option<Result<Recipe>> {
        match call.name.text.as_str() {
            name if self.script.goals.contains_key(name) => None,
            "disturb" => Some(self.disturb(call, scope)),
            "generate" => Some(self.generate(call, scope).map(as_check)),
            name if experiment::CLAUSES.contains(&name) => {
                Some(Err(error_at(&call.site, MISPLACED)))
            }
            _ => None,
        }
    }

    /// How the game carries messages, which what is written at `site` needs.
    fn messaging(&self, site: &Site) -> Result<&'a Messaging> {
        self.game.and_then(|game| game.messaging.as_ref()).ok_or_else(|| {
            error_at(site, "this needs agents' messages, but there are none to be had")
                .help("the game must declare `messaging` in its description")
        })
    }
}

impl S {
    /// Whether the statements after it are compiled as a part of it.
    pub(super) fn covers_the_rest(&self) -> bool {
        matches!(self, Self::Expect(_) | Self::Mock(..) | Self::Ensure(_) | Self::Teardown(_))
    }
}
