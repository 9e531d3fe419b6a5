//! Operators and names.

use playproof_core::belief::kind_named;
use playproof_core::expr::{
    Comparison, Context, EntityPart, Expr, Live, Memory, Quantifier, World,
};
use playproof_core::finding::Site;
use playproof_input::suggestion;
use playproof_protocol::{Text, Value};

use super::Compiler;
use super::logic::Logic;
use super::meaning::{Meaning, Ty};
use super::scope::{Local, Scope};
use crate::syntax::ast::{Name, Prefix, Term, TermKind};
use crate::{Result, error_at, limits};

impl Compiler<'_> {
    /// What `term` stands for. `want` is only a hint, for reading a trace's columns.
    pub(super) fn meaning(&mut self, term: &Term, scope: &Scope, want: Ty) -> Result<Meaning> {
        self.deeper(&term.site, |this| match &term.kind {
            TermKind::Literal(value) => Ok(constant(value.clone())),
            TermKind::Name(text) => {
                this.named(&Name { text: text.clone(), site: term.site.clone() }, scope, want)
            }
            TermKind::Field(base, field) => match this.model_path(term, scope) {
                Some(path) => this.model_value(term, &path, scope),
                None => this.field(term, base, field, scope),
            },
            TermKind::Call(call) => this.call(term, call, scope, want),
            TermKind::Group(inner) => this.meaning(inner, scope, want),
            TermKind::Negate(number) => {
                let number = this.number(number, scope)?;
                let is_fixed = matches!(number, Expr::Constant(_));
                Ok(folded(Expr::Negate(number.into()), is_fixed))
            }
            TermKind::Arithmetic(operation, a, b) => {
                let pair = [this.number(a, scope)?, this.number(b, scope)?];
                let is_fixed = matches!(pair, [Expr::Constant(_), Expr::Constant(_)]);
                Ok(folded(
                    Expr::Arithmetic(this.on_times(*operation, &pair), pair.into()),
                    is_fixed,
                ))
            }
            TermKind::Compare(comparison, a, b) => this.compare(*comparison, a, b, scope),
            _ => this.connective(term, scope).map(Meaning::Logic),
        })
    }

    pub(super) fn logic(&mut self, term: &Term, scope: &Scope) -> Result<Logic> {
        match self.meaning(term, scope, Ty::Bool)? {
            Meaning::Logic(logic) => Ok(logic),
            meaning => Ok(Logic::Atom(self.as_value(meaning, &term.site, Ty::Bool)?.0, Vec::new())),
        }
    }

    fn connective(&mut self, term: &Term, scope: &Scope) -> Result<Logic> {
        let mut boxed = |term| self.logic(term, scope).map(Box::new);
        let misplaced =
            |what: &str| Err(error_at(&term.site, format!("{what} can't be used here")));
        Ok(match &term.kind {
            TermKind::Not(a) => Logic::Not(boxed(a)?),
            TermKind::And(terms) => Logic::And(self.logics(terms, scope)?),
            TermKind::Or(terms) => Logic::Or(self.logics(terms, scope)?),
            TermKind::Implies(a, b) => Logic::Implies(boxed(a)?, boxed(b)?),
            TermKind::Prefix(Prefix::Sometimes, _, a) => {
                Logic::Sometimes(term.site.clone(), boxed(a)?)
            }
            TermKind::Prefix(prefix, bounds, a) => Logic::Prefix(*prefix, *bounds, boxed(a)?),
            TermKind::Infix(infix, bounds, a, b) => {
                Logic::Infix(*infix, *bounds, boxed(a)?, boxed(b)?)
            }
            TermKind::Where(..) => return misplaced("`where`, which restricts an aggregate,"),
            TermKind::Each(..) => {
                return misplaced("`in`, which goes with `any`, `all`, `count` and `nearest`,");
            }
            _ => return misplaced("a range"),
        })
    }

    pub(super) fn logics(&mut self, terms: &[Term], scope: &Scope) -> Result<Vec<Logic>> {
        terms.iter().map(|term| self.logic(term, scope)).collect()
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        a: &Term,
        b: &Term,
        scope: &Scope,
    ) -> Result<Meaning> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let settle = |ty| if ty == Ty::Any && !is_equality { Ty::Number } else { ty };
        let late_starters = self.late_starters.len();
        // The side whose type is plain goes first, and tells how to read a column on the other.
        let is_swapped = matches!(b.kind, TermKind::Literal(_));
        let (first, second) = if is_swapped { (b, a) } else { (a, b) };
        let one = self.meaning(first, scope, settle(Ty::Any))?;
        let (one, other) = if matches!(one, Meaning::Path(_)) {
            let probes = self.probes.len();
            let other = self.meaning(second, scope, settle(Ty::Any))?;
            let probed = self.probes.len() - probes;
            let one = self.as_value(one, &first.site, settle(other.ty()))?;
            self.probes[probes..].rotate_left(probed);
            (one, other)
        } else {
            let one = self.as_value(one, &first.site, Ty::Any)?;
            let other = self.meaning(second, scope, settle(one.1))?;
            (one, other)
        };
        if !other.ty().fits(one.1) || (!is_equality && one.1 == Ty::Bool) {
            let (left, right) = if is_swapped { (other.ty(), one.1) } else { (one.1, other.ty()) };
            let site = Site { span: a.site.span.start..b.site.span.end, ..a.site.clone() };
            let how = if is_equality { "compare" } else { "order" };
            return Err(error_at(
                &site,
                format!("can't {how} these: one is {left}, the other {right}"),
            ));
        }
        let (other, other_ty) = self.as_value(other, &second.site, settle(one.1))?;
        let has_id = [one.1, other_ty].iter().any(|ty| matches!(ty, Ty::Entity(_)));
        let pair = if is_swapped { [other, one.0] } else { [one.0, other] };
        if is_equality {
            self.check_message_text(a, (&pair[1], &b.site), scope)?;
            self.check_message_text(b, (&pair[0], &a.site), scope)?;
            if has_id && !self.is_deciding && !self.script.is_recorded {
                self.doubts_id(&pair[0], &a.site);
                self.doubts_id(&pair[1], &b.site);
            }
            self.check_compared_name(&pair[0], &pair[1], &b.site)?;
            self.check_compared_name(&pair[1], &pair[0], &a.site)?;
        }
        let late_starters = self.late_starters[late_starters..].to_vec();
        Ok(Meaning::Logic(Logic::Atom(Expr::Compare(comparison, pair.into()), late_starters)))
    }

    /// Checks the text that an entity's kind, or the id of one that was found, is compared with.
    fn check_compared_name(&mut self, value: &Expr, text: &Expr, site: &Site) -> Result<()> {
        let (Expr::Live(live), Expr::Constant(Value::Text(name)), Some(game)) =
            (value, text, self.game)
        else {
            return Ok(());
        };
        match &**live {
            _ if self.script.is_recorded => {}
            Live::Entity(_, EntityPart::Kind) | Live::Truth(_, EntityPart::Kind) => {
                kind_named(game, name).map_err(|it| it.at(&site.source, site.span.clone()))?;
            }
            Live::Each(Quantifier::Nearest, ..) => self.needs_id(text, site),
            other => self.check_agent_id(other, name, site)?,
        }
        Ok(())
    }

    fn named(&mut self, name: &Name, scope: &Scope, want: Ty) -> Result<Meaning> {
        match scope.get(&name.text) {
            Some(Local::Constant(value)) => return Ok(constant(value.clone())),
            Some(&Local::Variable(variable)) => {
                self.uses.push(variable);
                self.reads_unknown(&name.site);
                if !matches!(self.variables[variable], Ty::Entity(_)) {
                    self.reads(name.text.clone(), Some(&name.site), &Expr::Variable(variable));
                }
                return Ok(Meaning::Value(Expr::Variable(variable), self.variables[variable]));
            }
            Some(Local::Argument(term, scope, expanding)) => {
                let inner = self.expanding.split_off(*expanding);
                let meaning = self.meaning(term, scope, want);
                self.expanding.extend(inner);
                return meaning;
            }
            None => {}
        }
        if self.script.lets.contains_key(&name.text) {
            return self.defined(name, &[], scope, want);
        }
        if let Some(custom) = self.customs.get(&name.text) {
            let expr = Live::Custom(custom.clone()).into();
            self.reads(name.text.clone(), Some(&name.site), &expr);
            return Ok(Meaning::Value(expr, Ty::Any));
        }
        match (self.game, name.text.as_str()) {
            (None, column) => Ok(Meaning::Path(column.to_owned())),
            (Some(_), "me") => Ok(Meaning::Me),
            (Some(_), "game") => Ok(Meaning::Game),
            (Some(_), model @ ("affect" | "load")) => {
                Err(error_at(&name.site, format!("name one of its values: `{model}.FIELD`")))
            }
            (Some(_), own)
                if self.is_checking_unused() && self.script.machine_variables.contains(own) =>
            {
                Ok(self.unknown(&name.site))
            }
            (Some(game), unknown) => {
                let fields: Vec<_> =
                    game.agent_fields.iter().map(|it| format!("me.{}", it.name)).collect();
                let defined = self.script.lets.keys().chain(self.customs.keys()).map(Text::as_str);
                let names =
                    scope.names().chain(defined).chain(["me", "game", "affect", "true", "false"]);
                let error = error_at(&name.site, format!("there is nothing called `{unknown}`"))
                    .help(suggestion(unknown, names.chain(fields.iter().map(String::as_str))));
                Err(match want {
                    Ty::Entity(_) | Ty::Text => {
                        error.help(format!("text goes in quotes: \"{unknown}\""))
                    }
                    _ => error,
                })
            }
        }
    }

    /// Writes out a file's `let`, so that naming a subformula can't change its meaning.
    pub(super) fn defined(
        &mut self,
        name: &Name,
        args: &[Term],
        scope: &Scope,
        want: Ty,
    ) -> Result<Meaning> {
        let definition = &self.script.lets[&name.text];
        super::functions::arity(name, args, &[definition.params.len()])?;
        let mut inner = Scope::default();
        for (param, arg) in definition.params.iter().zip(args) {
            if !mentions(&definition.body, &param.text) {
                self.check_ignored(arg, scope)?;
            }
            inner = inner.with(
                &param.text,
                Local::Argument(arg.clone(), scope.clone(), self.expanding.len()),
            );
        }
        self.expand(name, |this| this.meaning(&definition.body, &inner, want))
    }

    /// The name of the column that holds `term` in a trace, and its name in reports.
    pub(super) fn spelling(&self, term: &Term, scope: &Scope) -> String {
        self.spell(term, scope, &mut limits::NESTING.clone())
    }

    fn spell(&self, term: &Term, scope: &Scope, fuel: &mut usize) -> String {
        *fuel = fuel.saturating_sub(1);
        match &term.kind {
            _ if *fuel == 0 => term.site.text().to_owned(),
            TermKind::Literal(value) => value.to_string(),
            TermKind::Name(name) => match (scope.get(name), self.script.lets.get(name)) {
                (Some(Local::Constant(value)), _) => value.to_string(),
                (Some(Local::Argument(term, scope, _)), _) => self.spell(term, scope, fuel),
                (None, Some(definition)) => self.spell(&definition.body, &Scope::default(), fuel),
                _ => name.to_string(),
            },
            TermKind::Field(base, field) => {
                format!("{}.{}", self.spell(base, scope, fuel), field.text)
            }
            TermKind::Call(call) if call.options.is_empty() => {
                let args: Vec<_> =
                    call.args.iter().map(|arg| self.spell(arg, scope, fuel)).collect();
                format!("{}({})", call.name.text, args.join(", "))
            }
            TermKind::Where(a, b) => {
                format!("{} where {}", self.spell(a, scope, fuel), self.spell(b, scope, fuel))
            }
            _ => term.site.text().split_whitespace().collect::<Vec<_>>().join(" "),
        }
    }
}

/// Whether `name` stands anywhere in `term` as a value.
fn mentions(term: &Term, name: &str) -> bool {
    use TermKind as T;
    let has = |inner: &Term| mentions(inner, name);
    match &term.kind {
        T::Literal(_) => false,
        T::Name(own) => own.as_str() == name,
        T::Call(call) => call.args.iter().chain(call.options.iter().map(|it| &it.1)).any(has),
        T::And(terms) | T::Or(terms) => terms.iter().any(has),
        T::Field(a, _) | T::Group(a) | T::Negate(a) | T::Not(a) | T::Prefix(.., a) => has(a),
        T::Arithmetic(_, a, b)
        | T::Compare(_, a, b)
        | T::Implies(a, b)
        | T::Infix(.., a, b)
        | T::Where(a, b)
        | T::Each(_, a, b)
        | T::Range(a, b) => has(a) || has(b),
    }
}

pub(super) fn constant(value: Value) -> Meaning {
    let ty = Ty::of(&value);
    Meaning::Value(Expr::Constant(value), ty)
}

/// Works out a number now if it can't change, so that it can serve where a constant is needed.
fn folded(number: Expr, is_fixed: bool) -> Meaning {
    let fold =
        |it: Expr| Expr::Constant(it.value(&Context::new(World::default(), &Memory::default())));
    Meaning::Value(if is_fixed { fold(number) } else { number }, Ty::Number)
}
