//! Sending messages to the system, and disturbing its own.

use std::sync::Arc;

use playproof_core::expr::Expr;
use playproof_core::finding::Site;
use playproof_core::goal;
use playproof_input::{nearest, suggestion};
use playproof_mas::Json;
use playproof_mas::content::{TYPE_KEY, json_of};
use playproof_mas::generate::conversations::{Brief, converse};
use playproof_mas::interaction::meant_act;
use playproof_mas::post::{Faults, LONGEST_DELAY, Order};
use playproof_protocol::{AgentMessage, Text, Value};

use super::super::Compiler;
use super::super::meaning::Ty;
use super::super::runtime::{Operand, Recipe, recipe, with_values};
use super::super::scope::Scope;
use super::hearing::{LATEST, of_message};
use crate::syntax::ast::{Call, Name, Term, TermKind};
use crate::syntax::system::Clauses;
use crate::{Result, error_at};

/// Content with holes, each of which is the place of an operand.
enum Template {
    Fixed(Json),
    Value(usize),
    /// An operand that is JSON text.
    Parsed(usize),
    List(Vec<Template>),
    Object(Vec<(Text, Template)>),
}

impl Template {
    fn filled(&self, values: &[Value]) -> Json {
        match self {
            Self::Fixed(json) => json.clone(),
            Self::Value(place) => json_of(&values[*place]),
            Self::Parsed(place) => {
                let value = &values[*place];
                value.as_str().and_then(|text| text.parse().ok()).unwrap_or_else(|| json_of(value))
            }
            Self::List(items) => items.iter().map(|item| item.filled(values)).collect(),
            Self::Object(fields) => {
                fields.iter().map(|(key, it)| (key.as_str(), it.filled(values))).collect()
            }
        }
    }
}

/// The call's options, which must all be `known`.
pub(super) fn options<'a>(
    call: &'a Call,
    known: &[&str],
) -> Result<impl Fn(&str) -> Option<&'a Term> + use<'a>> {
    if let Some(term) = call.args.first() {
        return Err(error_at(&term.site, "expected `name = value`"));
    }
    match call.options.iter().find(|(key, _)| !known.contains(&key.text.as_str())) {
        Some((key, _)) => {
            Err(error_at(&key.site, format!("`{}` has no option `{}`", call.name.text, key.text))
                .help(suggestion(&key.text, known.iter().copied())))
        }
        None => Ok(|name: &str| {
            call.options.iter().find(|(key, _)| key.text == name).map(|(_, term)| term)
        }),
    }
}

/// The terms of `one_of(a, b)`, or else the term itself.
pub(super) fn alternatives(term: &Term) -> &[Term] {
    match &term.kind {
        TermKind::Call(call)
            if call.name.text == "one_of" && call.options.is_empty() && !call.args.is_empty() =>
        {
            &call.args
        }
        _ => std::slice::from_ref(term),
    }
}

impl Compiler<'_> {
    /// Refuses a system whose messages don't pass through the tester.
    pub(super) fn carrying(&self, site: &Site) -> Result<()> {
        match self.messaging(site)?.delivers {
            true => Err(error_at(
                site,
                "this system delivers its own messages, so they can only be watched",
            )),
            false => Ok(()),
        }
    }

    pub(super) fn declared(&self, name: &Name) -> Result<()> {
        let messaging = self.messaging(&name.site)?;
        if messaging.admits(&name.text) {
            return Ok(());
        }
        Err(error_at(&name.site, format!("the system has no participant `{}`", name.text))
            .help(suggestion(&name.text, messaging.participants.iter().map(Text::as_str))))
    }

    pub(super) fn spelt_act(&self, name: &Name) -> Result<()> {
        let Some(act) = meant_act(&name.text, &self.script.system.conventions.protocols) else {
            return Ok(());
        };
        Err(error_at(&name.site, format!("no message is likely to say `{}`", name.text))
            .help(format!("did you mean `{act}`? If not, give it a move in a `protocol`")))
    }

    /// A misspelt protocol would leave the conversation unjudged.
    fn protocol_name(&mut self, term: &Term, scope: &Scope) -> Result<Arc<Operand>> {
        let (operand, _) = self.operand(term, scope, Ty::Text)?;
        let Expr::Constant(Value::Text(name)) = &operand.expr else { return Ok(operand) };
        let known = || self.script.system.conventions.protocols.iter().map(|it| it.name().as_str());
        let is_slip =
            |near: &&str| near.len().abs_diff(name.len()) <= 1 && known().all(|it| it != name);
        match nearest(name, known()).filter(is_slip) {
            Some(near) => {
                Err(error_at(&term.site, format!("there is no `protocol \"{name}\"` here"))
                    .help(format!("did you mean `{near}`? If not, declare it too")))
            }
            None => Ok(operand),
        }
    }

    pub(super) fn participant(&mut self, term: &Term, scope: &Scope) -> Result<Arc<Operand>> {
        let (operand, _) = self.operand(term, scope, Ty::Text)?;
        if let Expr::Constant(Value::Text(text)) = &operand.expr {
            self.declared(&Name { text: text.clone(), site: term.site.clone() })?;
        }
        Ok(operand)
    }

    /// A whole number from `least` to `greatest` that is known before play.
    pub(super) fn count_in(
        &mut self,
        term: &Term,
        scope: &Scope,
        least: u64,
        greatest: u64,
    ) -> Result<u64> {
        let count = self
            .count(term, scope)
            .map(|it| Some(it).filter(|it| (least..=greatest).contains(it)))?;
        count.ok_or_else(|| {
            error_at(&term.site, format!("expected a whole number from {least} to {greatest}"))
        })
    }

    fn template(
        &mut self,
        term: &Term,
        scope: &Scope,
        operands: &mut Vec<Arc<Operand>>,
    ) -> Result<Template> {
        let call = match &term.kind {
            TermKind::Call(call) if !self.script.lets.contains_key(&call.name.text) => Some(call),
            _ => None,
        };
        let (hole, term): (fn(usize) -> Template, _) =
            match call.map(|it| (it, it.name.text.as_str(), &it.args[..])) {
                Some((call, "list", items)) if call.options.is_empty() => {
                    return items
                        .iter()
                        .map(|it| self.template(it, scope, operands))
                        .collect::<Result<_>>()
                        .map(Template::List);
                }
                Some((call, concept, args)) if concept.starts_with(char::is_uppercase) => {
                    if let Some(term) = args.first() {
                        return Err(error_at(&term.site, "expected `field = value`"));
                    }
                    let mut fields = vec![(TYPE_KEY.into(), Template::Fixed(concept.into()))];
                    for (key, value) in &call.options {
                        fields.push((key.text.clone(), self.template(value, scope, operands)?));
                    }
                    return Ok(Template::Object(fields));
                }
                Some((_, "json", [text])) => (Template::Parsed, text),
                _ => (Template::Value, term),
            };
        let (operand, _) = self.operand(term, scope, Ty::Any)?;
        if let (Template::Parsed(_), Expr::Constant(Value::Text(text))) = (hole(0), &operand.expr) {
            return text
                .parse()
                .map(Template::Fixed)
                .map_err(|why| error_at(&term.site, format!("this is not JSON: {why}")));
        }
        operands.push(operand);
        Ok(hole(operands.len() - 1))
    }

    pub(super) fn say(
        &mut self,
        site: &Site,
        is_reply: bool,
        performative: &Text,
        content: Option<&Term>,
        clauses: &Clauses,
        scope: &Scope,
    ) -> Result<Recipe> {
        self.messaging(site)?;
        let operand = |expr| Arc::new(Operand::plain(expr, site.clone()));
        // The sender, the receiver, the conversation and the protocol, and then what the content needs.
        let mut operands = Vec::new();
        if is_reply {
            let heard = self.message_named(LATEST, scope).ok_or_else(|| {
                error_at(site, "`reply` goes after an `expect`, or in a mock's `on`")
            })?;
            let parts: [fn(&AgentMessage) -> &Text; 4] =
                [|it| &it.receiver, |it| &it.sender, |it| &it.conversation, |it| &it.protocol];
            operands.extend(
                parts.map(|part| operand(of_message(heard, move |it| part(it).clone().into()))),
            );
        }
        for word in ["from", "to", "in", "by"].into_iter().filter(|_| !is_reply) {
            operands.push(match (clauses.get(word), word) {
                (Some(term), "from" | "to") => self.participant(term, scope)?,
                (Some(term), "by") => self.protocol_name(term, scope)?,
                (Some(term), _) => self.operand(term, scope, Ty::Text)?.0,
                (None, _) => operand(Expr::Constant("".into())),
            });
        }
        let content = content.map_or(Ok(Template::Fixed(Json::Null)), |it| {
            self.template(it, scope, &mut operands)
        })?;
        let after =
            clauses.get("after").map_or(Ok(0), |it| self.count_in(it, scope, 0, LONGEST_DELAY))?;
        let (performative, is_new) =
            (performative.clone(), !is_reply && clauses.get("in").is_none());
        Ok(with_values(operands, move |values, _| {
            let text = |place: usize| {
                values[place].as_str().map_or_else(|| values[place].to_string().into(), Text::from)
            };
            let mut message = AgentMessage::new(text(0), text(1), performative.clone())
                .saying(content.filled(&values));
            (message.conversation, message.protocol) = (text(2), text(3));
            goal::choose(move |belief| {
                let mut message = message.clone();
                if is_new {
                    message.conversation = format!("t{}", belief.step() + 1).into();
                }
                let order = Order::Inject(message, after);
                let label = order.to_string();
                goal::command(order.command()).named(label)
            })
        }))
    }

    pub(super) fn disturb(&mut self, call: &Call, scope: &Scope) -> Result<Recipe> {
        self.carrying(&call.site)?;
        let (option, mut faults) = (
            options(call, &[&Faults::KINDS[..], &Faults::LIMITS, &["longest"]].concat())?,
            Faults::default(),
        );
        for (term, chance) in Faults::KINDS
            .into_iter()
            .zip(&mut faults.chances)
            .filter_map(|(it, to)| Some((option(it)?, to)))
        {
            let given =
                self.fixed(term, scope, Ty::Number)?.as_f64().filter(|it| (0.0..=1.0).contains(it));
            *chance = given.ok_or_else(|| error_at(&term.site, "expected a chance from 0 to 1"))?;
        }
        for (word, only) in Faults::LIMITS.into_iter().zip(&mut faults.only) {
            let Some(name) = option(word).map(|term| self.fixed_text(term, scope)).transpose()?
            else {
                continue;
            };
            if word == "performative" { self.spelt_act(&name) } else { self.declared(&name) }?;
            *only = name.text;
        }
        faults.longest = option("longest")
            .map_or(Ok(faults.longest), |it| self.count_in(it, scope, 1, LONGEST_DELAY))?;
        let goal = goal::command(Order::Disturb(faults).command()).named(call.site.text());
        Ok(recipe(move |_| goal.clone()))
    }

    pub(super) fn generate(&mut self, call: &Call, scope: &Scope) -> Result<Recipe> {
        self.messaging(&call.site)?;
        let option = options(call, &["from", "to", "by", "protocol", "content", "conversations"])?;
        let mut names = |word| -> Result<Vec<Name>> {
            option(word)
                .map_or(&[][..], alternatives)
                .iter()
                .map(|term| self.fixed_text(term, scope))
                .collect()
        };
        let (senders, receivers, methods, protocols, concepts) =
            (names("from")?, names("to")?, names("by")?, names("protocol")?, names("content")?);
        let ([sender], [_, ..]) = (&senders[..], &receivers[..]) else {
            return Err(error_at(&call.site, "`generate` needs one `from`, and `to`"));
        };
        senders.iter().chain(&receivers).try_for_each(|name| self.declared(name))?;
        let is_random = match &methods[..] {
            [only] if only.text == "random" => true,
            [other, ..] if methods.len() > 1 || other.text != "ontology" => {
                return Err(error_at(&other.site, "`by` is \"ontology\" or \"random\"")
                    .help("to evolve messages, write \"random\" here and give the test an aim"));
            }
            _ => false,
        };
        let conventions = Arc::clone(&self.script.system.conventions);
        let known = || conventions.protocols.iter().map(|it| it.name().as_str());
        if let Some(name) = protocols.iter().find(|name| known().all(|it| it != name.text)) {
            return Err(error_at(
                &name.site,
                format!("there is no `protocol \"{}\"` here", name.text),
            )
            .help(suggestion(&name.text, known())));
        }
        if let Some(ontology) = &conventions.ontology {
            concepts.iter().try_for_each(|name| ontology.named(name).map(drop))?;
        }
        let conversations =
            option("conversations").map(|it| self.count_in(it, scope, 1, 1_000_000)).transpose()?;
        let [receivers, protocols, concepts] =
            [receivers, protocols, concepts].map(|all| all.into_iter().map(|it| it.text).collect());
        let (sender, earlier) = (sender.text.clone(), self.noted.conversations);
        let brief = Brief {
            is_random,
            sender,
            receivers,
            protocols,
            concepts,
            conversations: conversations.map(|it| it as usize),
            earlier,
        };
        let (goal, count) =
            converse(conventions, brief).map_err(|why| error_at(&call.site, why))?;
        self.noted.conversations += count;
        let goal = goal.named("generate");
        Ok(recipe(move |_| goal.clone()))
    }
}
