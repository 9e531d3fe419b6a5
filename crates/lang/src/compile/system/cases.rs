//! The structure of a test case: its precondition, its postcondition, its tear-down, and its gaps.

use std::sync::Arc;

use playproof_core::episode::Plan;
use playproof_core::finding::{Finding, Reason, Site};
use playproof_core::goal::{self, Attempt, Choice, Goal, Skill, Turn, by_skill};

use super::super::Compiler;
use super::super::runtime::{Recipe, recipe};
use super::super::scope::Scope;
use crate::Result;
use crate::syntax::ast::{Block, Statement, StatementKind, Term};
use crate::syntax::system::SystemStatement;

/// Puts a test's tear-downs first, so that they cover all of it wherever they are written.
pub fn hoist_teardowns(statements: &mut [&Statement]) {
    statements.sort_by_key(|it| !is_teardown(it));
}

pub fn is_teardown(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::System(SystemStatement::Teardown(_)))
}

impl Compiler<'_> {
    /// Whether a test of such statements alone would do nothing, like a skeleton with its gaps cut out.
    pub(in crate::compile) fn says_nothing(&self, statement: &Statement) -> bool {
        match &statement.kind {
            StatementKind::Setup(block)
            | StatementKind::Block(block)
            | StatementKind::System(SystemStatement::Teardown(block)) => {
                block.iter().all(|it| self.says_nothing(it))
            }
            _ => self.is_clause(statement),
        }
    }

    pub(super) fn precondition(
        &mut self,
        site: &Site,
        condition: &Term,
        scope: &Scope,
    ) -> Result<Recipe> {
        let (condition, site) = (self.test_of(condition, scope)?, site.clone());
        Ok(recipe(move |bound| {
            let (condition, site, bound) =
                (Arc::clone(&condition), site.clone(), Arc::clone(bound));
            goal::try_choose(move |belief| {
                if condition.decides(belief, &bound)? {
                    return Ok(goal::success());
                }
                let message = format!(
                    "at step {}, `{}` is false, so the case doesn't apply",
                    belief.step(),
                    site.text()
                );
                let mut finding = Finding::new(Reason::GivenNotMet, message);
                finding.site = Some(condition.site.clone());
                Err(finding)
            })
        }))
    }

    pub(super) fn postcondition(
        &mut self,
        statement: &Statement,
        condition: &Term,
        rest: &[&Statement],
        scope: &Scope,
    ) -> Result<Recipe> {
        let (check, rest) =
            (self.assertion(statement, condition, scope)?, self.statements(rest, scope)?);
        Ok(recipe(move |bound| goal::followed_by(rest(bound), check(bound))))
    }

    pub(super) fn teardown(
        &mut self,
        block: &Block,
        rest: &[&Statement],
        scope: &Scope,
    ) -> Result<Recipe> {
        let last = self.ended_by_succeed(|this| this.block(block, scope))?;
        let rest = self.statements(rest, scope)?;
        Ok(recipe(move |bound| {
            by_skill(Finally {
                goals: vec![last(bound).named("teardown"), rest(bound)],
                failure: None,
            })
        }))
    }

    pub(super) fn todo(&mut self, site: &Site, task: &str) -> Recipe {
        self.noted.todo.get_or_insert_with(|| (task.into(), site.clone()));
        recipe(|_| goal::success())
    }

    /// Makes a test with a `todo` anywhere in it inconclusive, whether or not play would get there.
    pub(in crate::compile) fn stop_if_unwritten(&self, plan: &mut Plan) -> bool {
        let Some((task, site)) = &self.noted.todo else { return false };
        let mut finding =
            Finding::new(Reason::EmptyTrace, format!("this test is not written yet: {task}"));
        finding.site = Some(site.clone());
        let stop = goal::try_choose(move |_| Err(finding.clone()));
        plan.parts.iter_mut().for_each(|part| part.goal = stop.clone());
        true
    }
}

/// Achieves its goals from the last to the first, even after one has failed.
#[derive(Clone)]
struct Finally {
    goals: Vec<Goal>,
    failure: Option<Box<Finding>>,
}

impl Skill for Finally {
    fn is_done(&mut self, _: &playproof_core::belief::Belief) -> bool {
        self.goals.is_empty() && self.failure.is_none()
    }

    fn decide(&mut self, _: &mut Turn<'_>) -> Choice {
        let ending = |failure: Option<_>| failure.map_or(Choice::Done, Choice::Failed);
        self.goals.pop().map_or_else(|| ending(self.failure.take()), Choice::Before)
    }

    fn is_teardown(&self) -> bool {
        true
    }

    fn resume(&mut self, result: Attempt) -> Attempt {
        self.failure = self.failure.take().or(result.err());
        Ok(())
    }
}
