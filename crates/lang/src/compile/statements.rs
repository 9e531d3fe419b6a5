//! Blocks and control flow.

use std::sync::Arc;

use playproof_core::expr::{Context, Expr};
use playproof_core::finding::{Finding, Reason, Site};
use playproof_core::goal::{self, Goal, first_of, seq};
use playproof_protocol::{Text, Value};
use playproof_solve::{Condition, solve};

use super::Compiler;
use super::checks::{as_check, asserting, over_ranges, until_met};
use super::ids::has_alternatives;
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

/// `wait until`. If it `needs_sight`, a stale value ends it in doubt.
fn waiting(condition: &Arc<Operand>, bound: &Bound, needs_sight: bool) -> Goal {
    let (condition, bound) = (Arc::clone(condition), Arc::clone(bound));
    let (awaited, names) = (Arc::clone(&condition), Arc::clone(&bound));
    let wait = goal::wait_until("", move |belief| awaited.holds(belief, &names));
    if !needs_sight {
        return wait;
    }
    let judged = goal::choose(move |belief| match condition.stale_ending(belief, &bound) {
        Some(doubt) => goal::assertion(move |_, _| Err(doubt.clone())),
        None => goal::success(),
    });
    seq([wait, judged])
}

fn fails(block: &Block) -> bool {
    block.iter().any(|it| matches!(it.kind, S::Fail(_)))
}

fn is_only_a_check(block: &Block) -> bool {
    fails(block) || (!block.is_empty() && block.iter().all(|it| matches!(it.kind, S::Assert(_))))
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
            if let (S::Succeed, [next, ..], false) =
                (&statement.kind, rest, self.script.is_recorded)
            {
                return Err(error_at(&next.site, "this is never reached: `succeed` ends the goal"));
            }
            let covers_rest = match &statement.kind {
                S::System(own) => own.covers_the_rest(),
                other => matches!(other, S::Let(..) | S::Interrupt(..)),
            };
            let part = self.deeper(&statement.site, |this| match covers_rest {
                true => this.accounted(|this| this.covering(statement, rest, scope)),
                false => this.statement(statement, scope),
            });
            match part {
                Err(error) if self.is_excused(&error) => {}
                part => parts.push(part?),
            }
            if covers_rest {
                break;
            }
        }
        Ok(all_of(parts, seq))
    }

    fn covering(
        &mut self,
        statement: &Statement,
        rest: &[&Statement],
        scope: &Scope,
    ) -> Result<Recipe> {
        match &statement.kind {
            S::Let(name, value) => self.bind(name, value, rest, scope),
            S::System(own) => self.system_statement(statement, own, rest, scope),
            S::Interrupt(guard, block) => {
                let tactic = self.interrupt(statement, guard, block, scope)?;
                let rest = self.statements(rest, scope)?;
                Ok(recipe(move |bound| rest(bound).interrupted_by(tactic(bound))))
            }
            _ => self.statement(statement, scope),
        }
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
                let now = value.expr.value(&Context::of_decision(belief, &bound));
                rest(&extended(&bound, value.bindings(variable, now, belief, &bound)))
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
        self.explained(term, scope, want)
    }

    pub(super) fn explained(
        &mut self,
        term: &Term,
        scope: &Scope,
        want: Ty,
    ) -> Result<(Arc<Operand>, Ty)> {
        self.probes.clear();
        let (first_use, states) = (self.uses.len(), self.tracking.remembered_states);
        let (topics, mut trigger) = (self.tracking.topics.len(), None);
        let (expr, ty) = match want {
            Ty::Entity(_) => self.id(term, scope).map(|(id, kind)| (id, Ty::Entity(kind)))?,
            _ => {
                let meaning = self.meaning(term, scope, want)?;
                // An implication of constants waits for nothing.
                trigger = self.trigger_of_meaning(&meaning).filter(|_| !self.probes.is_empty());
                self.as_value(meaning, &term.site, want)?
            }
        };
        let operand = Operand {
            site: term.site.clone(),
            probes: std::mem::take(&mut self.probes),
            variables: self.uses[first_use..].to_vec(),
            topics: self.tracking.topics.split_off(topics),
            trigger,
            ranges: [false, true].map(|wanted| self.ranges_of(&expr, wanted)),
            reads_state: self.tracking.remembered_states > states,
            is_id: matches!(ty, Ty::Entity(_)),
            expr,
        };
        Ok((Arc::new(operand), ty))
    }

    pub(super) fn test_of(&mut self, term: &Term, scope: &Scope) -> Result<Arc<Operand>> {
        Ok(self.operand(term, scope, Ty::Bool)?.0)
    }

    /// A condition that a test passes on.
    fn judged(&mut self, term: &Term, scope: &Scope) -> Result<Arc<Operand>> {
        let ids = self.tracking.ids.len();
        let (condition, _) = self.explained(term, scope, Ty::Bool)?;
        if has_alternatives(&condition.expr) {
            self.doubt_ids(ids);
        }
        Ok(condition)
    }

    pub(super) fn count(&mut self, term: &Term, scope: &Scope) -> Result<u64> {
        let count = self.fixed(term, scope, Ty::Number)?.as_i64().and_then(|it| it.try_into().ok());
        count.ok_or_else(|| error_at(&term.site, "expected a whole number that is not negative"))
    }

    pub(super) fn statement(&mut self, statement: &Statement, scope: &Scope) -> Result<Recipe> {
        let site = statement.site.clone();
        let inner = self.accounted(|this| this.unlabelled(statement, scope))?;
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
                self.is_deciding = true;
                let condition = self.judged(condition, scope)?;
                let needs_sight = !self.script.is_recorded;
                until_met(condition, |it| recipe(move |bound| waiting(&it, bound, needs_sight)))
            }
            S::Assert(condition) => self.assertion(statement, condition, scope)?,
            S::Solve(condition) => {
                let condition = self.test_of(condition, scope)?;
                until_met(condition, |condition| {
                    self.in_character(recipe(move |bound| {
                        let text = condition.site.text().into();
                        solve(Condition::new(text, condition.expr.clone(), Arc::clone(bound)))
                    }))
                })
            }
            S::Succeed => {
                self.tracking.succeeds += 1;
                fixed(goal::succeed())
            }
            S::Fail(message) => {
                fixed(goal::fail(message.as_deref().unwrap_or("the test reached `fail`")))
            }
            S::Block(block) => self.block(block, scope)?,
            S::Setup(block) => self.ended_by_succeed(|this| this.block(block, scope))?,
            S::FirstOf(block) if block.is_empty() => {
                return misplaced("`first_of` has no alternatives");
            }
            S::FirstOf(block) => {
                let alternative = |it: &Statement| {
                    self.caught(|this| this.deeper(&it.site, |this| this.statement(it, scope)))
                };
                all_of(block.iter().map(alternative).collect::<Result<_>>()?, first_of)
            }
            S::Repeat(None, block) => {
                wrapped(self.caught(|this| this.block(block, scope))?, goal::repeat)
            }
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
            S::For(name, entities, block) => {
                self.for_each(&statement.site, name, entities, block, scope)?
            }
            S::Achieve(done, rules) => self.achieve(done, rules, scope)?,
            S::Send(topic, value, to) => self.send(topic, value.as_ref(), to, scope)?,
            S::Let(..) | S::Interrupt(..) => {
                return misplaced(
                    "this covers the statements after it, so put it in a `{ }` block with them",
                );
            }
            S::System(own) => self.system_statement(statement, own, &[], scope)?,
            S::Agent(_, _, block) => self.agent_block(&statement.site, block, scope)?,
        })
    }

    pub(super) fn assertion(
        &mut self,
        statement: &Statement,
        condition: &Term,
        scope: &Scope,
    ) -> Result<Recipe> {
        self.is_deciding = false;
        self.tracking.assertions += 1;
        let check = self.judged(condition, scope)?;
        let (name, condition) = (Text::from(statement.site.text()), Arc::clone(&check));
        let assertion = recipe(move |bound| {
            let (check, name, bound) = (Arc::clone(&check), name.clone(), Arc::clone(bound));
            goal::assertion(move |belief, frame| check.assert(&name, belief, frame, &bound))
        });
        Ok(asserting(&statement.site, &condition, true, assertion))
    }

    fn branches(
        &mut self,
        branches: &[(Term, Block)],
        otherwise: &Block,
        scope: &Scope,
    ) -> Result<Recipe> {
        let blocks = || branches.iter().map(|(_, block)| block).chain([otherwise]);
        let may_fail = blocks().any(fails);
        let checks: Vec<_> =
            blocks().map(|block| !self.tracking.is_caught && is_only_a_check(block)).collect();
        let branch = |(condition, block): &(Term, Block)| {
            Ok((self.test_of(condition, scope)?, self.block(block, scope)?))
        };
        let branches: Vec<_> = branches.iter().map(branch).collect::<Result<_>>()?;
        let is_ban = may_fail && otherwise.is_empty() && checks == [true, false];
        let banned = is_ban.then(|| Arc::clone(&branches[0].0));
        let shared = Arc::new((branches, self.block(otherwise, scope)?, checks));
        let choice = recipe(move |bound| {
            let (shared, bound) = (Arc::clone(&shared), Arc::clone(bound));
            goal::try_choose(move |belief| {
                let (branches, otherwise, checks) = &*shared;
                let mut taken = 0;
                while taken < branches.len() && !branches[taken].0.decides(belief, &bound)? {
                    taken += 1;
                }
                let goal = branches.get(taken).map_or(otherwise, |it| &it.1)(&bound);
                // To skip a check is an assertion in other words, and as good only when fresh.
                let skips_check = checks.iter().enumerate().any(|(at, is)| *is && at != taken);
                let mut read = branches.iter().take(taken + 1).filter(|_| skips_check);
                let stale = read.find_map(|(it, _)| Some((it, it.staleness(belief, &bound)?)));
                let Some((condition, why)) = stale else { return Ok(goal) };
                let message =
                    format!("at step {}, `{}` {why}", belief.step(), condition.site.text());
                let doubt = goal::assertion(move |_, _| Err(Finding::new(Reason::Stale, &message)));
                Ok(seq([doubt, goal]))
            })
        });
        let choice = if may_fail { as_check(choice) } else { choice };
        Ok(match banned {
            Some(condition) => asserting(&condition.site, &condition, false, choice),
            None => choice,
        })
    }

    /// The entities are those known when the loop starts, in the order they were first seen.
    fn for_each(
        &mut self,
        site: &Site,
        name: &Name,
        entities: &Term,
        block: &Block,
        scope: &Scope,
    ) -> Result<Recipe> {
        let (variable, kind, scope) = self.each(name, entities, scope)?;
        let body = self.block(block, &scope)?;
        let rounds = recipe(move |bound: &Bound| {
            let (body, bound) = (Arc::clone(&body), Arc::clone(bound));
            goal::choose(move |belief| {
                let ids = belief.of_kind(kind).map(|known| Value::from(known.id().clone()));
                seq(ids.map(|id| body(&extended(&bound, [(variable, id)]))))
            })
        });
        Ok(over_ranges(site, &[self.range(kind, true)], rounds))
    }
}
