//! Guarded rules: the body of `achieve`, and interrupts.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::expr::{Context, Variable};
use playproof_core::goal::{self, first_of, seq};
use playproof_core::tactic::{self, Effect, Tactic, act_on};
use playproof_protocol::{Command, Text};

use super::Compiler;
use super::meaning::Ty;
use super::runtime::{Bound, Operand, Recipe, extended, recipe};
use super::scope::{Local, Scope};
use crate::Result;
use crate::syntax::ast::{Block, Guard, Rule, Statement, StatementKind, Term};

/// The guards around a rule that hand it a value, outermost first.
///
/// Guards have no effects, so each rule simply works these values out again.
#[derive(Clone, Default)]
struct Finds(Vec<(Variable, Arc<Operand>)>);

impl Finds {
    /// The local names with these values added, unless one is missing.
    fn bind(&self, belief: &Belief, bound: &Bound) -> Option<Bound> {
        self.0.iter().try_fold(Arc::clone(bound), |bound, (variable, operand)| {
            let value = operand.expr.value(&Context::of_decision(belief, &bound));
            (!value.is_missing()).then(|| extended(&bound, [(*variable, value)]))
        })
    }

    /// An action that is enabled when `effect` gives one.
    fn action(
        &self,
        name: &str,
        effect: impl Fn(&Belief, &Bound) -> Option<Effect> + Send + Sync + 'static,
    ) -> Recipe<Tactic> {
        let (name, shared) = (Text::from(name), Arc::new((self.clone(), effect)));
        recipe(move |bound| {
            let (shared, bound) = (Arc::clone(&shared), Arc::clone(bound));
            let find = move |belief: &Belief| (shared.1)(belief, &shared.0.bind(belief, &bound)?);
            act_on(name.clone(), find, |_, effect| effect)
        })
    }
}

impl Compiler<'_> {
    pub(super) fn achieve(&mut self, done: &Term, rules: &[Rule], scope: &Scope) -> Result<Recipe> {
        let done = self.test_of(done, scope)?;
        let tactic = self.rules(rules, first_of, scope, &Finds::default())?;
        Ok(recipe(move |bound| {
            let (done, tactic, bound) = (Arc::clone(&done), tactic(bound), Arc::clone(bound));
            goal::achieve("", move |belief| done.holds(belief, &bound), tactic)
        }))
    }

    pub(super) fn interrupt(
        &mut self,
        statement: &Statement,
        guard: &Guard,
        block: &Block,
        scope: &Scope,
    ) -> Result<Recipe<Tactic>> {
        self.guarded(guard, scope, &Finds::default(), |this, scope, finds| {
            let body = this.block(block, scope)?;
            Ok(finds
                .action(statement.site.text(), move |_, bound| Some(Effect::Before(body(bound)))))
        })
    }

    fn guarded(
        &mut self,
        guard: &Guard,
        scope: &Scope,
        finds: &Finds,
        compile: impl FnOnce(&mut Self, &Scope, &Finds) -> Result<Recipe<Tactic>>,
    ) -> Result<Recipe<Tactic>> {
        let want = if guard.finds.is_some() { Ty::Any } else { Ty::Bool };
        let (operand, ty) = self.operand(&guard.term, scope, want)?;
        let (mut scope, mut finds) = (scope.clone(), finds.clone());
        let condition = match &guard.finds {
            Some(name) => {
                let variable = self.new_variable(ty);
                scope = scope.with(&name.text, Local::Variable(variable));
                finds.0.push((variable, operand));
                None
            }
            None => Some(operand),
        };
        let inner = self.deeper(&guard.term.site, |this| compile(this, &scope, &finds))?;
        let name = Text::from(guard.term.site.text());
        Ok(recipe(move |bound| {
            let (finds, condition, outer) = (finds.clone(), condition.clone(), Arc::clone(bound));
            inner(bound).when(name.clone(), move |belief| {
                let holds = |bound| condition.as_ref().is_none_or(|it| it.holds(belief, &bound));
                finds.bind(belief, &outer).is_some_and(holds)
            })
        }))
    }

    fn rules(
        &mut self,
        rules: &[Rule],
        combine: fn(Vec<Tactic>) -> Tactic,
        scope: &Scope,
        finds: &Finds,
    ) -> Result<Recipe<Tactic>> {
        let parts =
            rules.iter().map(|rule| self.rule(rule, scope, finds)).collect::<Result<Vec<_>>>()?;
        Ok(recipe(move |bound| combine(parts.iter().map(|part| part(bound)).collect())))
    }

    fn rule(&mut self, rule: &Rule, scope: &Scope, finds: &Finds) -> Result<Recipe<Tactic>> {
        match rule {
            Rule::When(guard, rules) => self.guarded(guard, scope, finds, |this, scope, finds| {
                this.rules(rules, first_of, scope, finds)
            }),
            Rule::FirstOf(rules) => self.rules(rules, first_of, scope, finds),
            Rule::AnyOf(rules) => self.rules(rules, tactic::any_of, scope, finds),
            Rule::Sequence(rules) => self.rules(rules, seq, scope, finds),
            Rule::Once(rules) => self.rules(rules, |rules| first_of(rules).once(), scope, finds),
            Rule::Abort => Ok(recipe(|_| tactic::abort())),
            Rule::After(statement) => self.adding(statement, Effect::After, scope, finds),
            Rule::Statement(statement) => match &statement.kind {
                StatementKind::Wait(None) => Ok(finds.action("wait", |_, _| Some(Effect::Wait))),
                StatementKind::Do(call) => {
                    let (name, operands) = self.action(call, scope)?;
                    Ok(finds.action(statement.site.text(), move |belief, bound| {
                        let mut values = operands.iter().map(|it| it.needed(belief, bound).ok());
                        let command = values
                            .try_fold(Command::new(name.clone()), |it, arg| Some(it.arg(arg?)));
                        command.map(Effect::Command)
                    }))
                }
                _ => self.adding(statement, Effect::Before, scope, finds),
            },
        }
    }

    /// A rule that adds a statement as a goal.
    fn adding(
        &mut self,
        statement: &Statement,
        add: fn(goal::Goal) -> Effect,
        scope: &Scope,
        finds: &Finds,
    ) -> Result<Recipe<Tactic>> {
        let body = self.deeper(&statement.site, |this| this.statement(statement, scope))?;
        Ok(finds.action("", move |_, bound| Some(add(body(bound)))))
    }
}
