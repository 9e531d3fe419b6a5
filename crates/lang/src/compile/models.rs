//! `affect.FIELD` and `load.FIELD`. A model is compiled when it is first read, so one that isn't
//! used costs nothing.

use std::any::Any;
use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::expr::{Aggregate, Custom, Expr, Live, Model, Tracked, Tracker};
use playproof_experience::affect::{self, Affect, Amount, Cause, DIMENSIONS, Rule};
use playproof_experience::load::{self, Grab, Load, Reading, Span};
use playproof_experience::{MeanWhere, Trigger, noticing};
use playproof_input::{Source, suggestion};
use playproof_protocol::Text;

use super::Compiler;
use super::functions::arity;
use super::meaning::{Meaning, Ty};
use super::scope::Scope;
use crate::script::distinct;
use crate::syntax::ast::{
    AffectCause, AffectLine, Call, Grabbing, Item, LoadLine, Name, Term, TermKind,
};
use crate::syntax::parse_file;
use crate::{Result, error_at};

/// The rules of Fernandes, Lopes and Prada, "Agents for Automatic User Experience Testing".
const DEFAULT_AFFECT: &str = "affect {
  when opened(): pleasure + 1
  when game.won and not prev(game.won): pleasure + 1
  when found(): arousal + 1
  idle 10s: pleasure - 0.4, arousal - 0.4
}";

impl Compiler<'_> {
    /// The names in `term`, if it reads a model. In a trace, an undeclared one is just columns.
    pub(super) fn model_path(&self, term: &Term, scope: &Scope) -> Option<Vec<Name>> {
        match &term.kind {
            TermKind::Field(base, field) => {
                self.model_path(base, scope).map(|path| [path, vec![field.clone()]].concat())
            }
            TermKind::Name(name) => {
                let is_declared = match name.as_str() {
                    "affect" => self.script.affect.is_some(),
                    "load" => self.script.load.is_some(),
                    _ => return None,
                };
                let is_taken = scope.get(name).is_some()
                    || self.script.lets.contains_key(name)
                    || self.customs.contains_key(name);
                (!is_taken && (is_declared || self.game.is_some()))
                    .then(|| vec![Name { text: name.clone(), site: term.site.clone() }])
            }
            _ => None,
        }
    }

    pub(super) fn model_value(
        &mut self,
        term: &Term,
        path: &[Name],
        scope: &Scope,
    ) -> Result<Meaning> {
        let place = self.model(&path[0])?;
        let Tracked::Model(model) = &self.trackers[place].what else {
            unreachable!("a model's place")
        };
        let model: &dyn Any = &**model;
        let (reading, part, culprits) = match (model.downcast_ref(), model.downcast_ref::<Load>()) {
            (Some(affect), _) => (None, Some(dimension(affect, term, &path[1..])?), None),
            (_, Some(load)) => {
                let reading = load_reading(load, term, &path[1..])?;
                let span = if let Reading::Load(span) = reading { span } else { Span::Task };
                (Some(reading), load.part(reading), load.part(Reading::Culprits(span)))
            }
            _ => (None, None, None),
        };
        let value =
            self.model_part(place, part.ok_or_else(|| error_at(&term.site, "this has no value"))?);
        if reading == Some(Reading::Load(Span::Task)) {
            self.late_starters.push(self.trackers.len() - 1);
        }
        let meaning = self.read(term, scope, value, Ty::Number);
        if let Some(culprits) = culprits {
            let culprits = self.model_part(place, culprits);
            self.reads(format!("events behind {}", self.spelling(term, scope)), None, &culprits);
        }
        Ok(meaning)
    }

    /// `mean(of)`, if `of` is a dimension of affect. The model weighs it by time.
    pub(super) fn affect_mean(
        &mut self,
        term: &Term,
        of: &Term,
        scope: &Scope,
    ) -> Result<Option<Meaning>> {
        let value = if let TermKind::Where(value, _) = &of.kind { value } else { of };
        let Some(path) = self.model_path(value, scope).filter(|it| it.len() > 1) else {
            return Ok(None);
        };
        let place = self.model(&path[0])?;
        let Tracked::Model(model) = &self.trackers[place].what else { return Ok(None) };
        let Some(affect) = (&**model as &dyn Any).downcast_ref() else { return Ok(None) };
        let dimension = dimension(affect, value, &path[1..])?;
        let mean = match of.kind {
            TermKind::Where(..) => self.affect_mean_where(term, of, scope, (place, dimension))?,
            _ => self.model_part(place, affect::FIRST_MEAN + dimension),
        };
        Ok(Some(self.read(term, scope, mean, Ty::Number)))
    }

    /// The mean by steps tells when this one has started, and stands in where it is one for each
    /// entity, or is first read after play has begun.
    fn affect_mean_where(
        &mut self,
        term: &Term,
        of: &Term,
        scope: &Scope,
        (model, dimension): (usize, usize),
    ) -> Result<Expr> {
        let by_steps =
            self.unprobed(|it| it.aggregate_by_steps(Aggregate::Mean, term, of, scope))?;
        let condition = match self.trackers.last() {
            Some(Tracker { what: Tracked::Aggregate(.., condition), per_entity: None })
                if !self.tracking.has_begun =>
            {
                condition.clone()
            }
            _ => return Ok(self.as_value(by_steps, &term.site, Ty::Number)?.0),
        };
        let parts = MeanWhere::parts(dimension).map(|part| self.model_part(model, part));
        let what = Tracked::Model(Box::new(MeanWhere::new(parts, condition)));
        self.trackers.push(Tracker { what, per_entity: None });
        Ok(self.model_part(self.trackers.len() - 1, 0))
    }

    fn model_part(&mut self, place: usize, part: usize) -> Expr {
        self.trackers.push(Tracker { what: Tracked::Part(place, part), per_entity: None });
        Expr::Tracked(self.trackers.len() - 1)
    }

    /// Whether anything compiled so far follows a model of the player.
    pub fn has_models(&self) -> bool {
        !self.models.is_empty()
    }

    pub(super) fn declared_models(&mut self) -> Result<()> {
        let script = self.script;
        let names =
            script.affect.iter().map(|it| &it.name).chain(script.load.iter().map(|it| &it.name));
        names.into_iter().try_for_each(|name| self.model(name).map(drop))
    }

    /// The place of the tracker for the model called `name`.
    fn model(&mut self, name: &Name) -> Result<usize> {
        let script = self.script;
        if let Some(model) =
            self.models.iter().find(|it| std::ptr::eq(it.0, script) && it.1 == name.text)
        {
            return Ok(model.2);
        }
        // Agents may act on a model, and a player feels only what they perceive: no truth.
        let (was_deciding, late) =
            (std::mem::replace(&mut self.is_deciding, true), self.late_starters.len());
        let model = self.expand(name, |this| this.unprobed(|this| this.fresh_model(name)))?;
        self.is_deciding = was_deciding;
        self.late_starters.truncate(late);
        self.trackers.push(Tracker { what: Tracked::Model(model), per_entity: None });
        self.models.push((script, name.text.clone(), self.trackers.len() - 1));
        Ok(self.trackers.len() - 1)
    }

    fn fresh_model(&mut self, name: &Name) -> Result<Box<dyn Model>> {
        match (name.text.as_str(), &self.script.affect, &self.script.load) {
            ("affect", None, _) => {
                Ok(Box::new(Affect::new(self.affect_rules(&[AffectLine::Defaults])?)))
            }
            ("affect", Some(block), _) if block.lines.is_empty() => {
                Err(error_at(&block.name.site, "this block has no rules")
                    .help("the usual ones are `defaults`"))
            }
            ("affect", Some(block), _) => {
                Ok(Box::new(Affect::new(self.affect_rules(&block.lines)?)))
            }
            (.., Some(block)) => Ok(Box::new(self.load(&block.name, &block.lines)?)),
            _ => Err(error_at(&name.site, "this file doesn't say which events hold attention")
                .help("add a block such as `load { press: when happened(\"pressed\") for 1s }`")),
        }
    }

    fn affect_rules(&mut self, lines: &[AffectLine]) -> Result<Vec<Rule>> {
        let mut rules = Vec::new();
        for line in lines {
            let AffectLine::Rule(cause, changes) = line else {
                if let [Item::Affect(block)] =
                    &parse_file(&Source::new("the default rules", DEFAULT_AFFECT))?[..]
                {
                    rules.extend(self.affect_rules(&block.lines)?);
                }
                continue;
            };
            let cause = match cause {
                AffectCause::When(term, length) => Cause::When(self.trigger(term)?, *length),
                AffectCause::EachSecond(Some(term)) => Cause::While(self.trigger(term)?),
                AffectCause::EachSecond(None) => {
                    Cause::While(Trigger { text: "true".into(), expr: Expr::Constant(true.into()) })
                }
                AffectCause::Every(period) => Cause::Every(*period),
                AffectCause::Idle(period) => Cause::Idle(*period),
            };
            for (name, amount) in changes {
                let change = self.amount(amount, &cause)?;
                rules.push(Rule {
                    cause: cause.clone(),
                    dimension: dimension_named(name)?,
                    change,
                });
            }
        }
        Ok(rules)
    }

    fn amount(&mut self, term: &Term, cause: &Cause) -> Result<Amount> {
        let sizes = affect::RESOLUTION.recip()..=2.0 * affect::LIMIT;
        match (self.number(term, &Scope::default())?, cause) {
            (Expr::Constant(value), _) => {
                let fixed = value.as_f64().filter(|it| *it == 0.0 || sizes.contains(&it.abs()));
                fixed.map(Amount::Fixed).ok_or_else(|| {
                    error_at(&term.site, "an amount is from 0.000001 to 10, the width of the scale")
                })
            }
            (_, Cause::Every(_) | Cause::Idle(_)) => {
                Err(error_at(&term.site, "this must be a number that is known before play")
                    .help("`when` and `for each second` rules may compute their amounts"))
            }
            (expr, _) => Ok(Amount::Computed(Trigger { text: term.site.text().into(), expr })),
        }
    }

    fn load(&mut self, block: &Name, lines: &[LoadLine]) -> Result<Load> {
        let (mut kinds, mut names, mut window) = (Vec::new(), Vec::new(), None);
        for line in lines {
            match line {
                LoadLine::Window(site, _) if window.is_some() => {
                    return Err(error_at(site, "`window` is given twice"));
                }
                LoadLine::Window(_, length) => window = Some(*length),
                LoadLine::Event(name, _) if load::NAMED.iter().any(|it| name.text == it.0) => {
                    let message =
                        format!("`load.{}` is built in: give the event another name", name.text);
                    return Err(error_at(&name.site, message));
                }
                LoadLine::Event(name, grabbing) => {
                    let grab = match grabbing {
                        Grabbing::While(term) => Grab::While(self.trigger(term)?),
                        Grabbing::For(term, length) => Grab::For(self.trigger(term)?, *length),
                        Grabbing::Between(a, b) => {
                            Grab::Between(self.trigger(a)?, self.trigger(b)?)
                        }
                    };
                    names.push(name);
                    kinds.push((name.text.clone(), grab));
                }
            }
        }
        distinct("the event", names.into_iter())?;
        if !(1..=load::MOST_KINDS).contains(&kinds.len()) {
            let message = format!("this block needs 1 to {} kinds of event", load::MOST_KINDS);
            return Err(error_at(&block.site, message));
        }
        Ok(Load::new(kinds, window.unwrap_or(load::DEFAULT_WINDOW)))
    }

    fn trigger(&mut self, term: &Term) -> Result<Trigger> {
        match self.value(term, &Scope::default(), Ty::Any)? {
            (expr, Ty::Bool | Ty::Number | Ty::Any) => {
                Ok(Trigger { text: term.site.text().into(), expr })
            }
            (_, ty) => Err(error_at(
                &term.site,
                format!("expected a condition or a count, but this is {ty}"),
            )
            .help("for one of the game's events, write `happened(\"name\")`")),
        }
    }

    /// `found()`, `found(kind)` and `opened()`.
    pub(super) fn noticed(&mut self, term: &Term, call: &Call, scope: &Scope) -> Result<Meaning> {
        let is_find = call.name.text == "found";
        arity(&call.name, &call.args, if is_find { &[0, 1] } else { &[0] })?;
        let kind = call.args.first().map(|kind| self.kind(kind, scope)).transpose()?;
        let count = move |belief: &Belief| {
            if is_find { noticing::found(belief, kind) } else { noticing::opened(belief) }.into()
        };
        Ok(self.read(term, scope, Live::Custom(Custom(Arc::new(count))).into(), Ty::Number))
    }
}

fn dimension_named(name: &Name) -> Result<usize> {
    DIMENSIONS.iter().position(|it| name.text == *it).ok_or_else(|| {
        error_at(&name.site, format!("`affect` has no field `{}`", name.text))
            .help(suggestion(&name.text, DIMENSIONS))
    })
}

fn dimension(affect: &Affect, term: &Term, path: &[Name]) -> Result<usize> {
    let [name] = path else {
        return Err(error_at(&term.site, "a dimension of affect has no fields"));
    };
    let dimension = dimension_named(name)?;
    if !affect.has(dimension) {
        return Err(error_at(
            &name.site,
            format!("no rule moves `{}`, so it would always be 0", name.text),
        )
        .help(format!(
            "add one, as in `affect {{ defaults; when CONDITION: {} + 1 }}`",
            name.text
        )));
    }
    Ok(dimension)
}

fn load_reading(load: &Load, term: &Term, path: &[Name]) -> Result<Reading> {
    let (kinds, first) = (load.ledger().names(), &path[0]);
    let named = load::NAMED.iter().find(|it| first.text == it.0).map(|it| it.1);
    match (named, kinds.iter().position(|it| *it == first.text), &path[1..]) {
        (Some(reading), _, []) => Ok(reading),
        (Some(_), ..) => Err(error_at(&term.site, format!("`load.{}` has no fields", first.text))),
        (_, Some(kind), [field]) if field.text == "attention" => Ok(Reading::Attention(Some(kind))),
        (_, Some(kind), [field]) if field.text == "events" => Ok(Reading::Events(Some(kind))),
        (_, Some(_), _) => Err(error_at(
            &term.site,
            format!("write `load.{0}.attention` or `load.{0}.events`", first.text),
        )),
        _ => {
            let names = load::NAMED.iter().map(|it| it.0).chain(kinds.iter().map(Text::as_str));
            Err(error_at(&first.site, format!("`load` has no field `{}`", first.text))
                .help(suggestion(&first.text, names)))
        }
    }
}
