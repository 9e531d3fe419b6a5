//! Calls in expressions.

use playproof_core::belief::kind_named;
use playproof_core::expr::{
    Aggregate, Arithmetic, Comparison, Computed, Context, Expr, Live, Quantifier, Variable,
};
use playproof_input::suggestion;
use playproof_monitor::Bounds;
use playproof_protocol::{Description, KindId, Text, Value};

use super::Compiler;
use super::logic::Logic;
use super::meaning::{Meaning, Ty};
use super::scope::{Local, Scope};
use crate::syntax::PREFIXES;
use crate::syntax::ast::{Call, Name, Prefix, Term, TermKind};
use crate::{Result, error_at, limits};

/// The functions that read a game. Against a trace, each names the column that is spelt like it.
const LIVE: [&str; 16] = [
    "entity", "truth", "agent", "entities", "count", "any", "all", "nearest", "near", "distance",
    "happened", "received", "message", "found", "opened", "facing",
];

const OTHERS: [&str; 17] = [
    "prev",
    "known",
    "abs",
    "contains",
    "min",
    "max",
    "mean",
    "sum",
    "sequence",
    "inside",
    "covered",
    "rect",
    "box",
    "circle",
    "union",
    "intersection",
    "difference",
];

/// Checks that a call has one of the allowed numbers of arguments.
pub(super) fn arity(name: &Name, args: &[Term], allowed: &[usize]) -> Result<()> {
    if allowed.contains(&args.len()) {
        return Ok(());
    }
    let plural = if allowed == [1] { "" } else { "s" };
    let allowed: Vec<_> = allowed.iter().map(usize::to_string).collect();
    let (allowed, given) = (allowed.join(" or "), args.len());
    Err(error_at(
        &name.site,
        format!("`{}` takes {allowed} argument{plural}, not {given}", name.text),
    ))
}

/// Refuses options other than `allowed`.
pub(super) fn only_options(call: &Call, allowed: &[&str]) -> Result<()> {
    match call.options.iter().find(|(key, _)| !allowed.contains(&key.text.as_str())) {
        Some((key, _)) => {
            Err(error_at(&key.site, format!("`{}` has no option `{}`", call.name.text, key.text))
                .help("arguments go in order, without names; compare with `==`"))
        }
        None => Ok(()),
    }
}

fn only_argument(call: &Call) -> Result<&Term> {
    arity(&call.name, &call.args, &[1]).map(|()| &call.args[0])
}

impl Compiler<'_> {
    pub(super) fn call(
        &mut self,
        term: &Term,
        call: &Call,
        scope: &Scope,
        want: Ty,
    ) -> Result<Meaning> {
        let name = call.name.text.as_str();
        only_options(call, if name == "covered" { &["cell"] } else { &[] })?;
        if self.script.lets.contains_key(name) {
            return self.defined(&call.name, &call.args, scope, want);
        }
        if LIVE.contains(&name) {
            return match self.game {
                Some(game) => self.live_call(game, term, call, scope),
                None => Ok(Meaning::Path(self.spelling(term, scope))),
            };
        }
        match (name, &call.args[..]) {
            ("prev", _) => self.previous(term, only_argument(call)?, scope, want),
            ("known", _) => {
                // Whoever asks this allows for an entity that isn't there.
                let ids = self.tracking.ids.len();
                let (value, _) = self.value(only_argument(call)?, scope, Ty::Any)?;
                let asked = self.tracking.ids.split_off(ids);
                self.tracking.may_be_absent.extend(asked.into_iter().map(|it| it.id));
                Ok(Meaning::Value(Expr::Known(value.into()), Ty::Bool))
            }
            ("abs", _) => {
                let number = self.number(only_argument(call)?, scope)?;
                Ok(Meaning::Value(Expr::Absolute(number.into()), Ty::Number))
            }
            ("contains", args) => {
                arity(&call.name, args, &[2])?;
                let mut text = |term| self.value(term, scope, Ty::Text).map(|(text, _)| text);
                let pair = [text(&args[0])?, text(&args[1])?];
                Ok(Meaning::Value(Expr::Compare(Comparison::Contains, pair.into()), Ty::Bool))
            }
            ("min" | "max", [a, b]) => {
                let pick = if name == "min" { Arithmetic::Least } else { Arithmetic::Greatest };
                let pair = [self.number(a, scope)?, self.number(b, scope)?];
                Ok(Meaning::Value(Expr::Arithmetic(pick, pair.into()), Ty::Number))
            }
            ("min", _) => self.aggregate(Aggregate::Min, term, only_argument(call)?, scope),
            ("max", _) => self.aggregate(Aggregate::Max, term, only_argument(call)?, scope),
            ("mean", _) => self.aggregate(Aggregate::Mean, term, only_argument(call)?, scope),
            ("sum", _) => self.aggregate(Aggregate::Sum, term, only_argument(call)?, scope),
            ("sequence", _) => self.sequence(call, scope).map(Meaning::Logic),
            ("always_possible", _) => Err(error_at(
                &call.name.site,
                "`always_possible` must be the whole of a property for `model check`",
            )),
            ("inside", _) => self.inside(call, scope),
            ("covered", _) => self.covered(term, call, scope),
            _ if OTHERS.contains(&name) => self.area(call, scope).map(Meaning::Area),
            _ => {
                let defined = self.script.lets.keys().map(Text::as_str);
                let names =
                    defined.chain(LIVE).chain(OTHERS).chain(PREFIXES.map(|it| it.0)).chain(["not"]);
                Err(error_at(&call.name.site, format!("there is no function `{name}`"))
                    .help(suggestion(name, names)))
            }
        }
    }

    /// Each term holds at some step, each strictly later than the one before.
    fn sequence(&mut self, call: &Call, scope: &Scope) -> Result<Logic> {
        let prefixed = |prefix, logic| Logic::Prefix(prefix, Bounds::NONE, Box::new(logic));
        let terms = self.logics(&call.args, scope)?.into_iter().rev();
        let nested = terms.take(limits::NESTING + 1).reduce(|later, term| {
            Logic::And(vec![term, prefixed(Prefix::Next, prefixed(Prefix::Eventually, later))])
        });
        let nested = nested.filter(|_| call.args.len() <= limits::NESTING);
        let refusal =
            || error_at(&call.site, format!("`sequence` takes 1 to {} terms", limits::NESTING));
        nested.map(|nested| prefixed(Prefix::Eventually, nested)).ok_or_else(refusal)
    }

    fn live_call(
        &mut self,
        game: &Description,
        term: &Term,
        call: &Call,
        scope: &Scope,
    ) -> Result<Meaning> {
        let name = call.name.text.as_str();
        if matches!(name, "found" | "opened") {
            return self.noticed(term, call, scope);
        }
        arity(&call.name, &call.args, if name == "happened" { &[1, 2] } else { &[1] })?;
        let first = &call.args[0];
        if matches!(name, "truth" | "agent") && self.is_deciding {
            return Err(error_at(&call.site, format!("only checks may read `{name}(...)`"))
                .help("an agent decides from what it has seen: use `entity(...)`, or a message"));
        }
        let (live, ty) = match name {
            "entity" => {
                return self.id_read(first, scope).map(|(id, kind)| Meaning::Entity(id, kind));
            }
            "truth" if !game.reveals_truth => {
                return Err(error_at(&call.site, "this game doesn't reveal truth")
                    .help("use `entity(...)`"));
            }
            "truth" => {
                self.needs_truth = true;
                return self.id_read(first, scope).map(|(id, kind)| Meaning::Truth(id, kind));
            }
            "agent" => {
                let id = self.fixed_text(first, scope)?;
                return super::plans::agent_named(game, &id).map(Meaning::Agent);
            }
            "entities" => return self.kind(first, scope).map(Meaning::Entities),
            "near" => (Live::Near(self.id_read(first, scope)?.0), Ty::Bool),
            "distance" => (Live::Distance(self.id_read(first, scope)?.0), Ty::Number),
            "facing" if !game.is_xr() => {
                return Err(
                    error_at(&call.site, "`facing` needs a headset").help(super::ADD_A_HEADSET)
                );
            }
            "facing" => {
                let (id, _) = self.id_read(first, scope)?;
                let angle = move |context: &Context<'_>| {
                    let (belief, id) = (context.world.belief?, id.value(context));
                    playproof_search::xr::facing(belief, id.as_str()?).map(Value::from)
                };
                let read = move |context: &Context<'_>| angle(context).unwrap_or_default();
                (Live::Computed(Computed(std::sync::Arc::new(read))), Ty::Number)
            }
            "happened" => {
                let event = self.fixed_text(first, scope)?;
                if !game.events.contains(&event.text) {
                    return Err(error_at(
                        &event.site,
                        format!("the game has no event `{}`", event.text),
                    )
                    .help(suggestion(&event.text, game.events.iter().map(Text::as_str))));
                }
                let entity = call.args.get(1).map(|id| self.id(id, scope)).transpose()?;
                entity.iter().for_each(|(id, _)| self.needs_id(id, &call.args[1].site));
                (Live::Happened(event.text, entity.map(|(id, _)| id)), Ty::Bool)
            }
            "received" => (Live::Received(self.awaited_topic(first, scope)?), Ty::Bool),
            "message" => {
                let topic = self.awaited_topic(first, scope)?;
                self.tracking.topics.push(topic.clone());
                (Live::Message(topic), Ty::Any)
            }
            _ => return self.quantified(term, name, first, scope),
        };
        Ok(self.read(term, scope, live.into(), ty))
    }

    fn id_read(&mut self, term: &Term, scope: &Scope) -> Result<(Expr, Option<KindId>)> {
        self.id(term, scope).inspect(|(id, _)| self.reads_id(id, &term.site))
    }

    fn quantified(
        &mut self,
        term: &Term,
        name: &str,
        over: &Term,
        scope: &Scope,
    ) -> Result<Meaning> {
        if let Some(meaning) = self.over_messages(term, name, over, scope)? {
            return Ok(meaning);
        }
        let (variable, kind, (condition, trigger)) = match &over.kind {
            TermKind::Each(entity, entities, condition) => {
                let (variable, kind, scope) = self.each(entity, entities, scope)?;
                (variable, kind, self.quantified_condition(condition, &scope)?)
            }
            _ if name == "all" => {
                return Err(error_at(&over.site, "`all` needs a condition")
                    .help("for example `all(d in entities(\"door\"): d.open)`"));
            }
            _ => (
                self.new_variable(Ty::Any),
                self.kind(over, scope)?,
                (Expr::Constant(true.into()), None),
            ),
        };
        let each =
            |quantifier, condition| Expr::from(Live::Each(quantifier, variable, kind, condition));
        let (quantifier, ty) = match name {
            "any" => (Quantifier::Any, Ty::Bool),
            "all" => (Quantifier::All, Ty::Bool),
            "count" => (Quantifier::Count, Ty::Number),
            _ => (Quantifier::Nearest, Ty::Entity(Some(kind))),
        };
        let meaning = self.read(term, scope, each(quantifier, condition.clone()), ty);
        match quantifier {
            Quantifier::All => {
                let noted = |it| (each(quantifier, condition.clone()), each(Quantifier::Any, it));
                self.tracking.triggers.extend(trigger.map(noted));
                let witness = each(Quantifier::Nearest, Expr::Not(condition.into()));
                self.reads("nearest exception", None, &witness);
            }
            Quantifier::Any => {
                self.reads("nearest match", None, &each(Quantifier::Nearest, condition))
            }
            _ => {}
        }
        Ok(meaning)
    }

    /// Declares `name` as each entity of a kind in turn.
    pub(super) fn each(
        &mut self,
        name: &Name,
        entities: &Term,
        scope: &Scope,
    ) -> Result<(Variable, KindId, Scope)> {
        let kind = self.kind(entities, scope)?;
        let variable = self.new_variable(Ty::Entity(Some(kind)));
        Ok((variable, kind, scope.with(&name.text, Local::Variable(variable))))
    }

    /// The bare name that `term` is, or was passed to a `let` as, if nothing defines that name.
    pub(super) fn undefined_name(&self, term: &Term, scope: &Scope) -> Option<Text> {
        let TermKind::Name(name) = &term.kind else { return None };
        match scope.get(name) {
            Some(Local::Argument(term, scope, _)) => self.undefined_name(term, scope),
            Some(_) => None,
            None if self.script.lets.contains_key(name) || self.customs.contains_key(name) => None,
            None => Some(name.clone()),
        }
    }

    /// A kind, as `entities("door")`, `"door"` or just `door`.
    pub(super) fn kind(&mut self, term: &Term, scope: &Scope) -> Result<KindId> {
        let Some(game) = self.game else {
            return Err(error_at(&term.site, "a table of values has no entities")
                .help("use `--by COLUMN` to check a property for each id in a column"));
        };
        let named = |kind: &str| {
            kind_named(game, kind)
                .map_err(|error| error.at(&term.site.source, term.site.span.clone()))
        };
        if let Some(name) = self.undefined_name(term, scope) {
            return named(&name);
        }
        match self.meaning(term, scope, Ty::Text)? {
            Meaning::Entities(kind) => Ok(kind),
            Meaning::Value(Expr::Constant(Value::Text(kind)), _) => named(&kind),
            _ => {
                Err(error_at(&term.site, "expected a kind of entity, such as `entities(\"door\")`"))
            }
        }
    }

    fn awaited_topic(&mut self, term: &Term, scope: &Scope) -> Result<Text> {
        let topic = self.fixed_text(term, scope)?;
        self.cast.awaited.push(topic.clone());
        Ok(topic.text)
    }

    /// A value that is known before play.
    pub(super) fn fixed(&mut self, term: &Term, scope: &Scope, want: Ty) -> Result<Value> {
        match self.value(term, scope, want)? {
            (Expr::Constant(value), _) if !value.is_missing() => Ok(value),
            _ => {
                Err(error_at(&term.site, format!("this must be {want} that is known before play")))
            }
        }
    }

    pub(super) fn fixed_text(&mut self, term: &Term, scope: &Scope) -> Result<Name> {
        let text = self.fixed(term, scope, Ty::Text)?.as_str().unwrap_or_default().into();
        Ok(Name { text, site: term.site.clone() })
    }
}
