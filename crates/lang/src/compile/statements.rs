//! Blocks and control flow.

use std::sync::Arc;

use playproof_core::expr::{Context, Expr};
use playproof_core::goal::{self, Goal, first_of, seq};
use playproof_protocol::{Text, Value};
use playproof_solve::{Wish, solve};

use super::Compiler;
use super::meaning::Ty;
use super::runtime::{Bound, Operand, Recipe, extended, recipe};
use super::scope::{Local, Scope};
use crate::syntax::ast::{Block, Name, Statement, StatementKind as S, Term};
use crate::{Result, error_at};

fn all_of(recipes: Vec<Recipe>, combine: fn(Vec<Goal>) -> Goal) -> Recipe {
    recipe(move |bound| combine(recipes.iter().map(|part| part(bound)).collect()))
}

fn wrapped(inner: Recipe, wrap: impl Fn(Goal) -> Goal + Send + Sync + 'static) -> Recipe {
    recipe(move |bound| wrap(inner(bound)))
}

fn fixed(goal: Goal) -> Recipe {
    recipe(move |_| goal.clone())
}

impl Compiler<'_> {
    pub(super) fn block(&mut self, block: &Block, scope: &Scope) -> Result<Recipe> {
        self.statements(&block.iter().collect::<Vec<_>>(), scope)
    }

    /// A `let` or an `interrupt` covers the statements after it.
    pub(super) fn statements(
        &mut self,
        statements: &[&Statement],
        scope: &Scope,
    ) -> Result<Recipe> {
        let mut parts = Vec::new();
        for (place, statement) in statements.iter().enumerate() {
            let rest = &statements[place + 1..];
            let covering = self.deeper(&statement.site, |this| match &statement.kind {
                S::Let(name, value) => this.bind(name, value, rest, scope).map(Some),
                S::System(own) if own.covers_the_rest() => {
                    this.system_statement(statement, own, rest, scope).map(Some)
                }
                S::Interrupt(guard, block) => {
                    let tactic = this.interrupt(statement, guard, block, scope)?;
                    let rest = this.statements(rest, scope)?;
                    Ok(Some(recipe(move |bound| rest(bound).interrupted_by(tactic(bound)))))
                }
                _ => this.statement(statement, scope).map(|part| parts.push(part)).map(|()| None),
            })?;
            if let Some(covering) = covering {
                parts.push(covering);
                break;
            }
        }
        Ok(all_of(parts, seq))
    }

    /// `let` takes the value that its expression has at that moment, even a missing one.
    fn bind(
        &mut self,
        name: &Name,
        value: &Term,
        rest: &[&Statement],
        scope: &Scope,
    ) -> Result<Recipe> {
        let (value, ty) = self.operand(value, scope, Ty::Any)?;
        if let Expr::Constant(constant) = &value.expr {
            return self
                .statements(rest, &scope.with(&name.text, Local::Constant(constant.clone())));
        }
        let variable = self.new_variable(ty);
        let rest = self.statements(rest, &scope.with(&name.text, Local::Variable(variable)))?;
        Ok(recipe(move |bound| {
            let (value, rest, bound) = (Arc::clone(&value), Arc::clone(&rest), Arc::clone(bound));
            goal::choose(move |belief| {
                let value = value.expr.value(&Context::of_decision(belief, &bound));
                rest(&extended(&bound, [(variable, value)]))
            })
        }))
    }

    /// An expression that an agent acts on.
    pub(super) fn operand(
        &mut self,
        term: &Term,
        scope: &Scope,
        want: Ty,
    ) -> Result<(Arc<Operand>, Ty)> {
        self.is_deciding = true;
        self.probes.clear();
        let (expr, ty) = match want {
            Ty::Entity(_) => self.id(term, scope).map(|(id, kind)| (id, Ty::Entity(kind)))?,
            _ => self.value(term, scope, want)?,
        };
        let probes = std::mem::take(&mut self.probes);
        Ok((Arc::new(Operand { expr, site: term.site.clone(), probes }), ty))
    }

    pub(super) fn test_of(&mut self, term: &Term, scope: &Scope) -> Result<Arc<Operand>> {
        Ok(self.operand(term, scope, Ty::Bool)?.0)
    }

    pub(super) fn count(&mut self, term: &Term, scope: &Scope) -> Result<u64> {
        let count = self.fixed(term, scope, Ty::Number)?.as_i64().and_then(|it| it.try_into().ok());
        count.ok_or_else(|| error_at(&term.site, "expected a whole number that is not negative"))
    }

    pub(super) fn statement(&mut self, statement: &Statement, scope: &Scope) -> Result<Recipe> {
        let site = statement.site.clone();
        let inner = self.unlabelled(statement, scope)?;
        // Calls are named by their values, and checks and plain control flow not at all.
        let name: Text = match statement.kind {
            S::Wait(_)
            | S::WaitUntil(_)
            | S::Setup(_)
            | S::Achieve(..)
            | S::Solve(_)
            | S::While(..) => site.text().into(),
            _ => Text::default(),
        };
        Ok(wrapped(inner, move |goal| goal::written_at(site.clone(), name.clone(), goal)))
    }

    fn unlabelled(&mut self, statement: &Statement, scope: &Scope) -> Result<Recipe> {
        let misplaced = |why: &str| Err(error_at(&statement.site, why));
        Ok(match &statement.kind {
            S::Call(call) => self.goal_call(call, scope)?,
            S::Do(call) => self.command(call, scope)?,
            S::Wait(steps) => {
                fixed(goal::wait(steps.as_ref().map_or(Ok(1), |it| self.count(it, scope))?))
            }
            S::WaitUntil(condition) => {
                let condition = self.test_of(condition, scope)?;
                recipe(move |bound| {
                    let (condition, bound) = (Arc::clone(&condition), Arc::clone(bound));
                    goal::wait_until("", move |belief| condition.holds(belief, &bound))
                })
            }
            S::Assert(condition) => self.assertion(statement, condition, scope)?,
            S::Solve(condition) => {
                let condition = self.test_of(condition, scope)?;
                self.in_character(recipe(move |bound| {
                    let text = condition.site.text().into();
                    solve(Wish::new(text, condition.expr.clone(), Arc::clone(bound)))
                }))
            }
            S::Succeed => fixed(goal::success()),
            S::Fail(message) => {
                fixed(goal::fail(message.as_deref().unwrap_or("the test reached `fail`")))
            }
            S::Block(block) | S::Setup(block) => self.block(block, scope)?,
            S::FirstOf(block) if block.is_empty() => {
                return misplaced("`first_of` has no alternatives");
            }
            S::FirstOf(block) => {
                let alternative =
                    |it: &Statement| self.deeper(&it.site, |this| this.statement(it, scope));
                all_of(block.iter().map(alternative).collect::<Result<_>>()?, first_of)
            }
            S::Repeat(None, block) => wrapped(self.block(block, scope)?, goal::repeat),
            S::Repeat(Some(count), block) => {
                let count = self.count(count, scope)?;
                wrapped(self.block(block, scope)?, move |goal| goal.times(count))
            }
            S::Within(steps, block) => {
                let steps = self.count(steps, scope)?;
                wrapped(self.block(block, scope)?, move |goal| goal.within(steps))
            }
            S::If(branches, otherwise) => self.branches(branches, otherwise, scope)?,
            S::While(condition, block) => {
                let (condition, body) =
                    (self.test_of(condition, scope)?, self.block(block, scope)?);
                recipe(move |bound| {
                    let (condition, body, bound) =
                        (Arc::clone(&condition), body(bound), Arc::clone(bound));
                    goal::try_while(move |belief| condition.decides(belief, &bound), body)
                })
            }
            S::For(name, entities, block) => self.for_each(name, entities, block, scope)?,
            S::Achieve(done, rules) => self.achieve(done, rules, scope)?,
            S::Send(topic, value, to) => self.send(topic, value.as_ref(), to, scope)?,
            S::Let(..) | S::Interrupt(..) => {
                return misplaced(
                    "this covers the statements after it, so put it in a `{ }` block with them",
                );
            }
            S::System(own) => self.system_statement(statement, own, &[], scope)?,
            S::Agent(..) => return misplaced("an `agent` block goes directly in a test"),
        })
    }

    pub(super) fn assertion(
        &mut self,
        statement: &Statement,
        condition: &Term,
        scope: &Scope,
    ) -> Result<Recipe> {
        self.is_deciding = false;
        self.probes.clear();
        let (expr, _) = self.value(condition, scope, Ty::Bool)?;
        let probes = std::mem::take(&mut self.probes);
        let check = Arc::new(Operand { expr, site: condition.site.clone(), probes });
        let name = Text::from(statement.site.text());
        Ok(recipe(move |bound| {
            let (check, name, bound) = (Arc::clone(&check), name.clone(), Arc::clone(bound));
            goal::assertion(move |belief, frame| check.assert(&name, belief, frame, &bound))
        }))
    }

    fn branches(
        &mut self,
        branches: &[(Term, Block)],
        otherwise: &Block,
        scope: &Scope,
    ) -> Result<Recipe> {
        let branch = |(condition, block): &(Term, Block)| {
            Ok((self.test_of(condition, scope)?, self.block(block, scope)?))
        };
        let branches: Arc<[_]> = branches.iter().map(branch).collect::<Result<_>>()?;
        let otherwise = self.block(otherwise, scope)?;
        Ok(recipe(move |bound| {
            let (branches, otherwise, bound) =
                (Arc::clone(&branches), Arc::clone(&otherwise), Arc::clone(bound));
            goal::try_choose(move |belief| {
                for (condition, block) in branches.iter() {
                    if condition.decides(belief, &bound)? {
                        return Ok(block(&bound));
                    }
                }
                Ok(otherwise(&bound))
            })
        }))
    }

    /// The entities are those known when the loop starts, in the order they were first seen.
    fn for_each(
        &mut self,
        name: &Name,
        entities: &Term,
        block: &Block,
        scope: &Scope,
    ) -> Result<Recipe> {
        let (variable, kind, scope) = self.each(name, entities, scope)?;
        let body = self.block(block, &scope)?;
        Ok(recipe(move |bound: &Bound| {
            let (body, bound) = (Arc::clone(&body), Arc::clone(bound));
            goal::choose(move |belief| {
                let ids = belief.of_kind(kind).map(|known| Value::from(known.id().clone()));
                seq(ids.map(|id| body(&extended(&bound, [(variable, id)]))))
            })
        }))
    }
}
