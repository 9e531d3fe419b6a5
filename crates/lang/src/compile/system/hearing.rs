//! Reading the system's messages: in expressions, with `expect`, and as a mock.

use std::sync::Arc;

use playproof_core::belief::mailbox;
use playproof_core::check::Precondition;
use playproof_core::expr::{Computed, Context, Expr, Live, Variable};
use playproof_core::finding::Site;
use playproof_core::goal::{self, first_of, seq};
use playproof_input::suggestion;
use playproof_mas::content::value_at;
use playproof_mas::listening::{self, DEFAULT_WAIT, Filter, Response};
use playproof_mas::post::Order;
use playproof_protocol::{AgentMessage, Text, Value};

use super::super::Compiler;
use super::super::meaning::{Meaning, Ty};
use super::super::runtime::{self, Recipe, extended, recipe};
use super::super::scope::{Local, Scope};
use crate::syntax::ast::{Name, Statement, StatementKind, Term, TermKind};
use crate::syntax::system::{Pattern, SystemStatement};
use crate::system::check_key;
use crate::{Result, error_at};

/// The name of the message that the innermost `expect` or `on` has taken.
pub const LATEST: &str = "it";

type Part = fn(&AgentMessage) -> Value;

const PARTS: [(&str, Part, Ty); 7] = [
    ("sender", |it| it.sender.clone().into(), Ty::Text),
    ("receiver", |it| it.receiver.clone().into(), Ty::Text),
    ("performative", |it| it.performative.clone().into(), Ty::Text),
    ("conversation", |it| it.conversation.clone().into(), Ty::Text),
    ("protocol", |it| it.protocol.clone().into(), Ty::Text),
    ("injected", |it| it.fate.is_injected.into(), Ty::Bool),
    ("dropped", |it| it.fate.arrivals.is_empty().into(), Ty::Bool),
];

fn computed(compute: impl Fn(&Context<'_>) -> Option<Value> + Send + Sync + 'static) -> Expr {
    Live::Computed(Computed(Arc::new(move |context| compute(context).unwrap_or_default()))).into()
}

/// What `read` makes of the message that a variable names.
pub fn of_message(
    variable: Variable,
    read: impl Fn(&AgentMessage) -> Value + Send + Sync + 'static,
) -> Expr {
    computed(move |context| {
        mailbox(context.world.belief?).get(&Expr::Variable(variable).value(context)).map(&read)
    })
}

/// The term at the start of `a.b.c`, and the names after it.
fn chain(term: &Term) -> (&Term, Vec<&Name>) {
    let TermKind::Field(base, name) = &term.kind else { return (term, Vec::new()) };
    let (root, mut names) = chain(base);
    names.push(name);
    (root, names)
}

impl Compiler<'_> {
    pub(super) fn message_named(&self, name: &str, scope: &Scope) -> Option<Variable> {
        match scope.get(name)? {
            Local::Variable(variable) => {
                Some(*variable).filter(|it| self.variables[*it] == Ty::Message)
            }
            Local::Argument(term, scope, _) => {
                let TermKind::Name(name) = &term.kind else { return None };
                self.message_named(name, scope)
            }
            Local::Constant(_) => None,
        }
    }

    /// `m.sender` or `m.content.x`, if `m` is a message.
    pub(in crate::compile) fn message_field(
        &mut self,
        term: &Term,
        scope: &Scope,
    ) -> Result<Option<Meaning>> {
        let (root, names) = chain(term);
        let TermKind::Name(root) = &root.kind else { return Ok(None) };
        let Some((variable, (first, path))) =
            self.message_named(root, scope).zip(names.split_first())
        else {
            return Ok(None);
        };
        self.uses.push(variable);
        let (expr, ty) = match (PARTS.iter().find(|it| it.0 == first.text), path) {
            (Some((_, part, ty)), []) => (of_message(variable, *part), *ty),
            (Some(_), _) => return Err(error_at(&first.site, "this has no fields")),
            (None, _) if first.text == "content" => {
                if let Some(ontology) = &self.script.system.conventions.ontology {
                    path.iter().try_for_each(|key| check_key(ontology, key))?;
                }
                let path: Vec<Text> = path.iter().map(|key| key.text.clone()).collect();
                (of_message(variable, move |it| value_at(&it.content, &path)), Ty::Any)
            }
            (None, _) => {
                return Err(error_at(
                    &first.site,
                    format!("a message has no field `{}`", first.text),
                )
                .help(suggestion(
                    &first.text,
                    PARTS.map(|it| it.0).into_iter().chain(["content"]),
                )));
            }
        };
        Ok(Some(self.read(term, scope, expr, ty)))
    }

    /// Refuses `m.sender == "NAME"` and the like if no message can have that text.
    pub(in crate::compile) fn check_message_text(
        &self,
        field: &Term,
        (other, site): (&Expr, &Site),
        scope: &Scope,
    ) -> Result<()> {
        let (root, names) = chain(field);
        let (TermKind::Name(root), [part], Expr::Constant(Value::Text(text))) =
            (&root.kind, &names[..], other)
        else {
            return Ok(());
        };
        let name = Name { text: text.clone(), site: site.clone() };
        match self.message_named(root, scope).map(|_| part.text.as_str()) {
            _ if text.is_empty() => Ok(()),
            Some("sender" | "receiver") => self.declared(&name),
            Some("performative") => self.spelt_act(&name),
            _ => Ok(()),
        }
    }

    /// `any`, `all` or `count` over this step's messages, if `over` is those.
    pub(in crate::compile) fn over_messages(
        &mut self,
        term: &Term,
        word: &str,
        over: &Term,
        scope: &Scope,
    ) -> Result<Option<Meaning>> {
        let (each, list) = match &over.kind {
            TermKind::Each(name, list, condition) => (Some((name, condition)), list),
            _ => (None, over),
        };
        let is_a_kind = self.game.is_some_and(|game| game.kind_id("messages").is_some());
        if self.undefined_name(list, scope).is_none_or(|name| name != "messages") || is_a_kind {
            return Ok(None);
        }
        self.messaging(&list.site)?;
        let variable = self.new_variable(Ty::Message);
        let (condition, trigger) = match (each, word) {
            (_, "nearest") | (None, "all") => {
                return Err(error_at(
                    &term.site,
                    "expected `any`, `all` or `count` with `m in messages: CONDITION`",
                ));
            }
            (Some((name, condition)), _) => {
                let scope = scope.with(&name.text, Local::Variable(variable));
                self.quantified_condition(condition, &scope)?
            }
            (None, _) => (Expr::Constant(true.into()), None),
        };
        if word == "all" {
            let holds =
                runtime::condition(|it| it.world.frame.is_some_and(|it| !it.messages.is_empty()));
            let complaint = "no message was ever sent".into();
            self.tracking.preconditions.push(Precondition { holds, complaint, id: None });
        }
        // Whether the condition holds of each message, with the message's number.
        let of_each = move |condition: &Expr,
                            context: &Context<'_>|
              -> Option<Vec<(usize, Option<bool>)>> {
            let mut bindings = [context.bindings, &[(variable, Value::Missing)]].concat();
            let truths = mailbox(context.world.belief?).of_this_step().map(|(number, _)| {
                bindings[context.bindings.len()].1 = number.into();
                (number, condition.value(&Context { bindings: &bindings, ..*context }).as_bool())
            });
            Some(truths.collect())
        };
        let each = Arc::new(move |context: &Context<'_>| of_each(&condition, context));
        let (decisive, is_count, truths) = (word != "all", word == "count", Arc::clone(&each));
        let expr = computed(move |context| {
            let truths = truths(context)?;
            let count = |truth| truths.iter().filter(|it| it.1 == truth).count();
            match (count(Some(decisive)), count(None)) {
                (1.., _) if !is_count => Some(decisive.into()),
                (hits, 0) => Some(if is_count { hits.into() } else { (!decisive).into() }),
                _ => None,
            }
        });
        if let Some(trigger) = trigger.filter(|_| word == "all") {
            let fires = runtime::condition(move |context| {
                of_each(&trigger, context).into_iter().flatten().any(|it| it.1 == Some(true))
            });
            self.tracking.triggers.push((expr.clone(), fires));
        }
        let meaning = self.read(term, scope, expr, if is_count { Ty::Number } else { Ty::Bool });
        let witness = computed(move |context| {
            let (number, _) = each(context)?.into_iter().find(|it| it.1 == Some(decisive))?;
            Some(mailbox(context.world.belief?).get(&number.into())?.to_string().into())
        });
        self.reads(if decisive { "first match" } else { "first exception" }, None, &witness);
        Ok(Some(meaning))
    }

    /// The filter of a pattern, and the response that `compile` makes with the message in scope.
    fn listener(
        &mut self,
        pattern: &Pattern,
        receivers: Vec<Text>,
        scope: &Scope,
        compile: impl FnOnce(&mut Self, &Scope) -> Result<Recipe>,
    ) -> Result<Recipe<(Filter, Response)>> {
        let mut wanted = Vec::new();
        for (word, part) in [("from", PARTS[0].1), ("to", PARTS[1].1), ("in", PARTS[3].1)] {
            if let Some(term) = pattern.clauses.get(word) {
                let value = if word == "in" {
                    self.operand(term, scope, Ty::Text)?.0
                } else {
                    self.participant(term, scope)?
                };
                wanted.push((part, value));
            }
        }
        let variable = self.new_variable(Ty::Message);
        let names =
            [LATEST.into()].into_iter().chain(pattern.name.iter().map(|it| it.text.clone()));
        let scope =
            names.fold(scope.clone(), |scope, name| scope.with(&name, Local::Variable(variable)));
        let condition =
            pattern.clauses.get("where").map(|it| self.test_of(it, &scope)).transpose()?;
        let (body, shared) = (
            compile(self, &scope)?,
            Arc::new((pattern.performatives.clone(), receivers, wanted, condition)),
        );
        Ok(recipe(move |bound| {
            let (shared, body, own, bound) =
                (Arc::clone(&shared), Arc::clone(&body), Arc::clone(bound), Arc::clone(bound));
            let filter: Filter = Arc::new(move |belief, number, message| {
                let (performatives, receivers, wanted, condition) = &*shared;
                // What the test itself has sent can't meet its expectations.
                !message.fate.is_injected
                    && performatives.contains(&message.performative)
                    && (receivers.is_empty() || receivers.contains(&message.receiver))
                    && wanted.iter().all(|(part, it)| {
                        part(message) == it.expr.value(&Context::of_decision(belief, &own))
                    })
                    && condition.as_ref().is_none_or(|it| {
                        it.holds(belief, &extended(&own, [(variable, number.into())]))
                    })
            });
            let response: Response =
                Arc::new(move |number| body(&extended(&bound, [(variable, number.into())])));
            (filter, response)
        }))
    }

    pub(super) fn expect(
        &mut self,
        site: &Site,
        pattern: &Pattern,
        rest: &[&Statement],
        scope: &Scope,
    ) -> Result<Recipe> {
        self.messaging(site)?;
        let steps =
            pattern.clauses.get("within").map_or(Ok(DEFAULT_WAIT), |it| self.count(it, scope))?;
        let listener =
            self.listener(pattern, Vec::new(), scope, |this, scope| this.statements(rest, scope))?;
        let mut timeout = listening::silence(steps);
        timeout.site = Some(site.clone());
        Ok(recipe(move |bound| {
            let (filter, response) = listener(bound);
            listening::expect(filter, steps, timeout.clone(), response)
        }))
    }

    /// Mocks that are written one after another take over in the same step.
    pub(super) fn mocks(
        &mut self,
        first: &Statement,
        rest: &[&Statement],
        scope: &Scope,
    ) -> Result<Recipe> {
        let (mut all, mut rules, mut taken) = (Vec::new(), Vec::new(), 0);
        for statement in [first].iter().chain(rest) {
            let StatementKind::System(SystemStatement::Mock(agents, own)) = &statement.kind else {
                break;
            };
            self.carrying(&statement.site)?;
            let agents: Vec<_> = agents
                .iter()
                .map(|name| self.declared(name).map(|()| name.text.clone()))
                .collect::<Result<_>>()?;
            for (pattern, block) in own {
                let listener = self.listener(pattern, agents.clone(), scope, |this, scope| {
                    this.block(block, scope)
                })?;
                rules.push((
                    Text::from(format!("{}: on {}", statement.site.text(), pattern.site.text())),
                    listener,
                ));
            }
            all.extend(agents);
            taken += 1;
        }
        let (order, rest) = (
            goal::command(Order::Mock(all).command()).named("mock"),
            self.statements(&rest[taken - 1..], scope)?,
        );
        Ok(recipe(move |bound| {
            let rules = rules.iter().map(|(name, listener)| {
                let (filter, response) = listener(bound);
                listening::on(name.clone(), filter, response)
            });
            seq([order.clone(), rest(bound).interrupted_by(first_of(rules))])
        }))
    }
}
