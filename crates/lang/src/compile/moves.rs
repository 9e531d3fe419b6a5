//! Statements that do something: goals, the game's own actions, and messages.

use std::sync::Arc;

use playproof_core::expr::Expr;
use playproof_core::goal::{self, Goal};
use playproof_core::message::{Outgoing, Recipient};
use playproof_input::suggestion;
use playproof_protocol::{Command, Point, Text, Type, Value};
use playproof_search::{pilot, xr};

use super::Compiler;
use super::checks::as_check;
use super::functions::{arity, only_options};
use super::meaning::Ty;
use super::runtime::{Operand, Recipe, extended, label, recipe, with_values};
use super::scope::{Local, Scope};
use crate::syntax::STATEMENT_WORDS;
use crate::syntax::ast::{Addressee, Call, Name, Term};
use crate::{Result, error_at};

pub const BUILT_IN_GOALS: [&str; 4] = ["reach", "interact", "look", "explore"];

/// Goals for a headset. A file's own goal may have one of these names, and then comes first.
const XR_GOALS: [&str; 6] = ["look_at", "point_at", "select", "grab", "place", "drop"];

type Builder = fn(&[Value]) -> Goal;

fn id_in(values: &[Value]) -> Text {
    values[0].as_str().map_or_else(|| values[0].to_string().into(), Text::from)
}

fn point_in(values: &[Value]) -> Point {
    let [x, y, z] = [0, 1, 2].map(|axis| values[axis].as_f64().unwrap_or(f64::NAN));
    Point::new(x, y, z)
}

impl Compiler<'_> {
    pub(super) fn goal_call(&mut self, call: &Call, scope: &Scope) -> Result<Recipe> {
        if let Some(recipe) = self.system_call(call, scope) {
            return recipe;
        }
        only_options(call, &[])?;
        let name = call.name.text.as_str();
        let id = Ty::Entity(None);
        let (allowed, want, build): (&[usize], _, Builder) = match name {
            "reach" if call.args.len() == 3 => {
                (&[3], Ty::Number, |it| pilot::reach_point(point_in(it)))
            }
            "reach" => (&[1, 3], id, |it| pilot::reach(id_in(it))),
            "interact" => (&[1], id, |it| pilot::interact(id_in(it))),
            "look" => (&[1], id, |it| pilot::look(id_in(it))),
            "explore" => (&[0], id, |_| pilot::explore()),
            _ if !self.is_xr() || self.script.goals.contains_key(name) => {
                return self.own_goal(call, scope);
            }
            "look_at" => (&[1], id, |it| xr::look_at(id_in(it))),
            "point_at" => (&[1], id, |it| xr::point_at(id_in(it))),
            "select" => (&[1], id, |it| xr::select(id_in(it))),
            "grab" => (&[1], id, |it| xr::grab(id_in(it))),
            "drop" => (&[1], id, |it| xr::drop(id_in(it))),
            "place" => (&[2], id, |it| xr::place(id_in(it), id_in(&it[1..]))),
            _ => return self.own_goal(call, scope),
        };
        arity(&call.name, &call.args, allowed)?;
        let operands = call.args.iter().map(|arg| Ok(self.operand(arg, scope, want)?.0));
        let operands: Vec<_> = operands.collect::<Result<_>>()?;
        if let ([id], true) = (&operands[..], self.tracking.is_caught) {
            self.doubts_id(&id.expr, &id.site);
        }
        let goal = with_values(operands, move |values, _| build(&values));
        Ok(as_check(self.in_character(goal)))
    }

    pub(super) fn is_xr(&self) -> bool {
        self.game.is_some_and(|game| game.is_xr())
    }

    /// A built-in goal as the test's persona pursues it.
    pub(super) fn in_character(&self, goal: Recipe) -> Recipe {
        match self.persona {
            Some(persona) => Arc::new(move |bound| persona.pursue(goal(bound))),
            None => goal,
        }
    }

    /// Arguments are taken by value when the goal starts.
    fn own_goal(&mut self, call: &Call, scope: &Scope) -> Result<Recipe> {
        let name = call.name.text.clone();
        let Some(definition) = self.script.goals.get(&name) else {
            let error = error_at(&call.name.site, format!("there is no goal `{name}`"));
            let goals = self.script.goals.keys().map(Text::as_str).chain(BUILT_IN_GOALS);
            let goals = goals.chain(XR_GOALS.into_iter().filter(|_| self.is_xr()));
            return Err(match self.game.and_then(|game| game.action(&name)) {
                Some(_) => error
                    .help(format!("for the game's own action, write `do {}`", call.site.text())),
                None if XR_GOALS.contains(&name.as_str()) => {
                    error.help(format!("it needs a headset: {}", super::ADD_A_HEADSET))
                }
                None if playproof_input::nearest(&name, STATEMENT_WORDS).is_some() => {
                    error.help(suggestion(&name, goals.chain(STATEMENT_WORDS)))
                }
                None => error.help(suggestion(&name, goals)),
            });
        };
        arity(&call.name, &call.args, &[definition.params.len()])?;
        let (mut inner, mut operands, mut variables) = (Scope::default(), Vec::new(), Vec::new());
        for (param, arg) in definition.params.iter().zip(&call.args) {
            let (operand, ty) = self.operand(arg, scope, Ty::Any)?;
            let variable = self.new_variable(ty);
            inner = match &operand.expr {
                Expr::Constant(value) => inner.with(&param.text, Local::Constant(value.clone())),
                _ => inner.with(&param.text, Local::Variable(variable)),
            };
            operands.push(operand);
            variables.push(variable);
        }
        let body = |this: &mut Self| this.ended_by_succeed(|it| it.block(&definition.body, &inner));
        let shared = Arc::new((name, operands, variables, self.expand(&call.name, body)?));
        Ok(recipe(move |bound| {
            let (shared, bound) = (Arc::clone(&shared), Arc::clone(bound));
            goal::try_choose(move |belief| {
                let (name, operands, variables, body) = &*shared;
                let (mut values, mut bindings) = (Vec::new(), Vec::new());
                for (operand, variable) in operands.iter().zip(variables) {
                    let value = operand.needed(belief, &bound)?;
                    bindings.extend(operand.bindings(*variable, value.clone(), belief, &bound));
                    values.push(value);
                }
                Ok(body(&extended(&bound, bindings)).named(label(name, &values)))
            })
        }))
    }

    /// `do ACTION(args)`.
    pub(super) fn command(&mut self, call: &Call, scope: &Scope) -> Result<Recipe> {
        let (name, operands) = self.action(call, scope)?;
        let has_controls = self.game.is_some_and(|game| game.controls.is_some());
        let send = if has_controls { goal::perform } else { goal::command };
        Ok(with_values(operands, move |values, _| {
            let label = format!("do {}", label(&name, &values));
            send(values.into_iter().fold(Command::new(name.clone()), Command::arg)).named(label)
        }))
    }

    pub(super) fn action(
        &mut self,
        call: &Call,
        scope: &Scope,
    ) -> Result<(Text, Vec<Arc<Operand>>)> {
        only_options(call, &[])?;
        let actions = self.game.map_or(&[][..], |game| &game.actions);
        let Name { text: name, site } = &call.name;
        let Some(action) = actions.iter().find(|action| action.name == *name) else {
            let error = error_at(site, format!("the game has no action `{name}`"));
            return Err(match name.as_str() {
                "wait" => error.help("to let a step pass, write `wait`"),
                _ => {
                    error.help(suggestion(name, actions.iter().map(|action| action.name.as_str())))
                }
            });
        };
        let params: Vec<_> = action.params.iter().map(|param| param.name.as_str()).collect();
        arity(&call.name, &call.args, &[params.len()])
            .map_err(|error| error.help(format!("it is `{name}({})`", params.join(", "))))?;
        let mut operands = Vec::new();
        for (param, arg) in action.params.iter().zip(&call.args) {
            let (operand, _) = self.operand(arg, scope, param.ty.into())?;
            if let Expr::Constant(value) = &operand.expr {
                param.check(value).map_err(|why| error_at(&arg.site, why))?;
            }
            if param.ty == Type::Entity {
                self.needs_id(&operand.expr, &arg.site);
            }
            operands.push(operand);
        }
        Ok((name.clone(), operands))
    }

    pub(super) fn send(
        &mut self,
        topic: &Name,
        value: Option<&Term>,
        to: &Addressee,
        scope: &Scope,
    ) -> Result<Recipe> {
        let to = match to {
            // Who can be addressed depends on the test that calls it.
            _ if self.is_checking_unused() => Recipient::All,
            Addressee::Agent(id) => Recipient::Agent(self.cast.agent(id)?),
            Addressee::Role(role) => Recipient::Role(self.cast.role(role)?),
            Addressee::All => Recipient::All,
        };
        let topic = topic.text.clone();
        self.cast.sent.push(topic.clone());
        let Some(value) = value else {
            return Ok(recipe(move |_| goal::send(to.clone(), topic.clone(), true)));
        };
        let shared = Arc::new((to, topic, self.operand(value, scope, Ty::Any)?.0));
        Ok(recipe(move |bound| {
            let (shared, bound) = (Arc::clone(&shared), Arc::clone(bound));
            goal::try_choose(move |belief| {
                let (to, topic, operand) = &*shared;
                let staleness = operand.staleness(belief, &bound).filter(|_| !operand.is_id);
                Ok(goal::send_message(Outgoing {
                    to: to.clone(),
                    topic: topic.clone(),
                    value: operand.needed(belief, &bound)?,
                    staleness: staleness.map(Text::from),
                }))
            })
        }))
    }
}
