//! Guarded rules: the body of `achieve`, and interrupts.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::expr::{Context, Variable};
use playproof_core::goal::{self, first_of, seq};
use playproof_core::tactic::{self, Effect, Tactic, act_on};
use playproof_protocol::{Command, Text};

use super::Compiler;
use super::checks::{unmade, until_met};
use super::meaning::Ty;
use super::runtime::{Bound, Operand, Recipe, extended, recipe};
use super::scope::{Local, Scope};
use crate::Result;
use crate::syntax::ast::{Block, Guard, Rule, Statement, StatementKind, Term, TermKind};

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
            let is_found = !value.is_missing();
            is_found.then(|| extended(&bound, operand.bindings(*variable, value, belief, &bound)))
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

/// Which of an `achieve`'s rules are being compiled.
#[derive(Clone, Copy, PartialEq)]
enum Among {
    /// The `after`s that have a guard, outside any guard so far.
    Afters,
    GuardedAfters,
    Others,
    /// In a `sequence` or an `any_of`, an `after` takes its turn with the rest.
    All,
}

impl Among {
    fn under_guard(self) -> Self {
        if self == Self::Afters { Self::GuardedAfters } else { self }
    }

    fn includes(self, rule: &Rule) -> bool {
        match rule {
            _ if self == Self::All => true,
            Rule::After(_) => self == Self::GuardedAfters,
            Rule::When(_, rules) if !rules.is_empty() => {
                rules.iter().any(|rule| self.under_guard().includes(rule))
            }
            Rule::FirstOf(rules) | Rule::Once(rules) => rules.iter().any(|it| self.includes(it)),
            _ => self == Self::Others,
        }
    }
}

/// An action is not enabled while an argument is missing.
fn is_always_enabled(statement: &Statement) -> bool {
    let StatementKind::Do(call) = &statement.kind else { return true };
    call.args.iter().all(|it| matches!(it.kind, TermKind::Literal(_)))
}

fn unguarded_afters(rules: &[Rule]) -> Vec<&Statement> {
    let each = rules.iter().flat_map(|rule| match rule {
        Rule::After(statement) => vec![statement],
        Rule::FirstOf(rules) | Rule::Once(rules) => unguarded_afters(rules),
        _ => Vec::new(),
    });
    each.collect()
}

impl Compiler<'_> {
    pub(super) fn achieve(&mut self, done: &Term, rules: &[Rule], scope: &Scope) -> Result<Recipe> {
        let done = self.test_of(done, scope)?;
        let (none, mut lasts) = (Finds::default(), Vec::new());
        // An `after` takes no step, so no rule above it may keep it from being followed.
        let afters = self.rules(rules, Among::Afters, first_of, scope, &none)?;
        let others = self.rules(rules, Among::Others, first_of, scope, &none)?;
        for statement in unguarded_afters(rules) {
            lasts.push(self.deeper(&statement.site, |this| this.statement(statement, scope))?);
        }
        let has_afters = rules.iter().any(|rule| Among::Afters.includes(rule));
        let pursued = until_met(done, |done| {
            recipe(move |bound| {
                let tactic = match has_afters {
                    true => first_of([afters(bound), others(bound)]),
                    false => others(bound),
                };
                let (done, bound) = (Arc::clone(&done), Arc::clone(bound));
                goal::achieve("", move |belief| done.holds(belief, &bound), tactic)
            })
        });
        Ok(lasts.into_iter().fold(pursued, |goal, last| {
            recipe(move |bound| goal::followed_by(goal(bound), last(bound)))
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
        let ids = self.tracking.ids.len();
        let (operand, ty) = self.operand(&guard.term, scope, want)?;
        self.doubt_ids_of_guard(ids);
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
        among: Among,
        combine: fn(Vec<Tactic>) -> Tactic,
        scope: &Scope,
        finds: &Finds,
    ) -> Result<Recipe<Tactic>> {
        let (mut parts, mut always_enabled) = (Vec::new(), None::<&Statement>);
        for rule in rules.iter().filter(|rule| among.includes(rule)) {
            let assertions = self.tracking.assertions;
            parts.push(self.rule(rule, among, scope, finds)?);
            if let Some(above) = always_enabled.filter(|_| self.tracking.assertions > assertions) {
                let why = "it is always enabled, so the assertions below it are never reached";
                self.tracking.due.push(unmade(&above.site, why));
            }
            if let (Rule::Statement(statement), Among::Others) = (rule, among) {
                always_enabled =
                    always_enabled.or(is_always_enabled(statement).then_some(statement));
            }
        }
        Ok(recipe(move |bound| combine(parts.iter().map(|part| part(bound)).collect())))
    }

    fn rule(
        &mut self,
        rule: &Rule,
        among: Among,
        scope: &Scope,
        finds: &Finds,
    ) -> Result<Recipe<Tactic>> {
        match rule {
            Rule::When(guard, rules) => self.guarded(guard, scope, finds, |this, scope, finds| {
                this.rules(rules, among.under_guard(), first_of, scope, finds)
            }),
            Rule::FirstOf(rules) => self.rules(rules, among, first_of, scope, finds),
            Rule::AnyOf(rules) => self.rules(rules, Among::All, tactic::any_of, scope, finds),
            Rule::Sequence(rules) => self.rules(rules, Among::All, seq, scope, finds),
            Rule::Once(rules) if matches!(among, Among::Afters | Among::GuardedAfters) => {
                let each_once = |rules: Vec<Tactic>| first_of(rules.into_iter().map(Tactic::once));
                self.rules(rules, among, each_once, scope, finds)
            }
            Rule::Once(rules) => {
                self.rules(rules, among, |rules| first_of(rules).once(), scope, finds)
            }
            Rule::Abort => Ok(recipe(|_| tactic::abort())),
            Rule::After(statement) => {
                self.after(statement, among != Among::All && finds.0.is_empty(), scope, finds)
            }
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
                _ => {
                    let body = self.deeper(&statement.site, |it| it.statement(statement, scope))?;
                    Ok(finds.action("", move |_, bound| Some(Effect::Before(body(bound)))))
                }
            },
        }
    }

    /// An `after` that depends on a guard or on its turn. If it asserts, it has to run.
    fn after(
        &mut self,
        statement: &Statement,
        is_once: bool,
        scope: &Scope,
        finds: &Finds,
    ) -> Result<Recipe<Tactic>> {
        let (site, assertions) = (&statement.site, self.tracking.assertions);
        let body = self.deeper(site, |this| this.statement(statement, scope))?;
        let check = unmade(site, "its `after` rule was never followed");
        self.tracking.due.extend((self.tracking.assertions > assertions).then(|| check.clone()));
        let action = finds.action("after", move |_, bound| {
            let check = Arc::clone(&check);
            Some(Effect::After(goal::noted(move |it, _| it.came_up(&check, true), body(bound))))
        });
        Ok(recipe(move |bound| if is_once { action(bound).once() } else { action(bound) }))
    }
}
