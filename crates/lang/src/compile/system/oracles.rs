//! Oracles, as properties that the ordinary monitor watches.

use std::sync::Arc;

use playproof_core::check::{CAUSE, Precondition, Probe, Property};
use playproof_core::expr::{Comparison, Expr, Model, Tracked, Tracker};
use playproof_core::finding::Site;
use playproof_input::suggestion;
use playproof_mas::oracles;
use playproof_monitor::{Bounds, Formula};
use playproof_protocol::Text;

use super::super::Compiler;
use super::super::meaning::Ty;
use super::super::runtime::condition;
use super::super::scope::Scope;
use super::saying::options;
use crate::syntax::ast::{Call, Name};
use crate::system::Oracle;
use crate::{Result, error_at};

/// What an oracle is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Concern {
    Meaning,
    Order,
    Answers,
    Deadlock,
    Flood,
}

/// An oracle that needs nothing but messages, before its first step.
#[derive(Clone, Debug)]
pub struct LogOracle {
    /// Its property's name.
    pub name: Text,
    /// Where it is written.
    pub site: Site,
    /// What it is about.
    pub concern: Concern,
    /// What judges.
    pub model: Box<dyn Model>,
    /// What has yet to hold at some step, for a pass to mean anything.
    pub unmet: Vec<Precondition>,
}

impl Compiler<'_> {
    /// Each oracle with a `chosen` name, for a log of messages.
    pub fn log_oracles(&mut self, chosen: impl Fn(&str) -> bool) -> Result<Vec<LogOracle>> {
        let (system, mut all) = (&self.script.system, Vec::new());
        for (name, oracle) in system.oracles().into_iter().filter(|(name, _)| chosen(&name.text)) {
            let (conventions, unmet) = (Arc::clone(&system.conventions), self.kept_fields(&oracle));
            let (concern, model) = match oracle {
                Oracle::Meaning => (Concern::Meaning, oracles::meaning(conventions)),
                Oracle::Order(place) => (Concern::Order, oracles::order(conventions, place)),
                Oracle::Answers(place) => (Concern::Answers, oracles::answers(conventions, place)),
                Oracle::Forbidden(call)
                    if call.name.text == "livelock"
                        || call.options.iter().any(|(key, _)| key.text == "while") =>
                {
                    return Err(error_at(
                        &call.site,
                        "this reads a game's state, which a message log doesn't have",
                    )
                    .help(
                        "keep it in a file that only tests import, or choose oracles with --filter",
                    ));
                }
                Oracle::Forbidden(call) if call.name.text == "flood" => {
                    (Concern::Flood, self.forbidden(call)?)
                }
                Oracle::Forbidden(call) => (Concern::Deadlock, self.forbidden(call)?),
            };
            all.push(LogOracle { name: name.text, site: name.site, concern, model, unmet });
        }
        Ok(all)
    }

    /// The property of each oracle with a `chosen` name: whenever it judges, it finds nothing.
    pub(in crate::compile) fn oracles(
        &mut self,
        chosen: impl Fn(&str) -> bool,
    ) -> Result<Vec<Arc<Property>>> {
        let oracles =
            self.script.system.oracles().into_iter().filter(|(name, _)| chosen(&name.text));
        // On a game without messages, an ontology may still describe the settings.
        let is_for_settings =
            self.game.is_some_and(|it| it.messaging.is_none()) && self.varies_a_concept();
        let oracles = oracles.filter(|(_, it)| !(is_for_settings && matches!(it, Oracle::Meaning)));
        let property = |(name, oracle): (Name, Oracle<'_>)| {
            let preconditions = self.kept_fields(&oracle);
            let model = self.unprobed(|this| this.judge(&name, oracle))?;
            for what in [Tracked::Model(model), Tracked::Part(self.trackers.len(), 0)] {
                self.trackers.push(Tracker { what, per_entity: None });
            }
            let cause = Expr::Tracked(self.trackers.len() - 1);
            let is_fine =
                Expr::Compare(Comparison::Equal, [cause.clone(), Expr::Constant("".into())].into());
            let body = Formula::Implies(Formula::Atom(0).into(), Formula::Atom(1).into());
            Ok(Arc::new(Property {
                name: name.text,
                site: name.site,
                formula: Formula::Always(Bounds::NONE, body.into()),
                atoms: vec![Expr::Known(cause.clone().into()), is_fine],
                probes: vec![Probe { name: CAUSE.into(), site: None, expr: cause }],
                actual_atoms: Vec::new(),
                preconditions,
                per_entity: None,
                is_sometimes: false,
            }))
        };
        oracles.map(property).collect()
    }

    /// With no ontology to check it against, a field after `same` must turn up in some message.
    fn kept_fields(&self, oracle: &Oracle<'_>) -> Vec<Precondition> {
        let conventions = &self.script.system.conventions;
        let (Oracle::Order(place), None) = (oracle, &conventions.ontology) else {
            return Vec::new();
        };
        let precondition = |field: &Name| {
            let (key, complaint) = (
                field.text.clone(),
                format!("no message had the field `{}` of `same`", field.text),
            );
            let holds = condition(move |context| {
                let mut messages = context.world.frame.iter().flat_map(|frame| &frame.messages);
                messages.any(|message| message.content.get(key.as_str()).is_some())
            });
            Precondition { holds, complaint, id: None }
        };
        conventions.protocols[*place].written.same.iter().map(precondition).collect()
    }

    fn judge(&mut self, name: &Name, oracle: Oracle<'_>) -> Result<Box<dyn Model>> {
        let conventions = Arc::clone(&self.script.system.conventions);
        let judge = match oracle {
            Oracle::Forbidden(call) if self.game.is_some() => return self.forbidden(call),
            Oracle::Meaning | Oracle::Forbidden(_) => oracles::meaning(conventions),
            Oracle::Order(place) => oracles::order(conventions, place),
            Oracle::Answers(place) => oracles::answers(conventions, place),
        };
        self.messaging(&name.site).map(|_| judge)
    }

    fn forbidden(&mut self, call: &Call) -> Result<Box<dyn Model>> {
        let (word, scope) = (call.name.text.as_str(), &Scope::default());
        let (known, usual): (&[_], _) = match word {
            "deadlock" => (&["within", "while"], 10),
            "livelock" => (&["within", "while", "progress"], 50),
            "flood" => (&["within", "messages"], 1),
            other => {
                return Err(error_at(&call.name.site, format!("`{other}` can't be forbidden"))
                    .help(suggestion(other, ["deadlock", "livelock", "flood"])));
            }
        };
        (self.size, self.is_deciding) = (0, false);
        let option = options(call, known)?;
        let needed = |key| {
            option(key).ok_or_else(|| error_at(&call.site, format!("`{word}` needs `{key} = ...`")))
        };
        let within =
            option("within").map_or(Ok(usual), |it| self.count_in(it, scope, 1, 1_000_000))?;
        let has_work =
            option("while").map(|it| self.value(it, scope, Ty::Bool)).transpose()?.map(|it| it.0);
        let conventions = Arc::clone(&self.script.system.conventions);
        Ok(match word {
            "deadlock" if has_work.is_none() && conventions.protocols.is_empty() => {
                return Err(error_at(&call.site, "nothing here says when an agent waits").help(
                    "declare a `protocol`, or say when there is work with `while = CONDITION`",
                ));
            }
            "deadlock" => oracles::deadlock(conventions, within, has_work),
            "livelock" => {
                let term = needed("progress")?;
                let (expr, _) = self.value(term, scope, Ty::Any)?;
                oracles::livelock(
                    Probe { name: term.site.text().into(), site: None, expr },
                    within,
                    has_work,
                )
            }
            _ => {
                self.game.map(|_| self.messaging(&call.site)).transpose()?;
                oracles::flood(
                    self.count_in(needed("messages")?, scope, 1, 1_000_000)? as usize,
                    within,
                )
            }
        })
    }
}
