//! The values that the tester reads. One that an assertion couldn't rely on comes as a doubt.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use playproof_core::belief::{Known, kind_named};
use playproof_core::episode::{Pause, Plan, call_game};
use playproof_core::finding::{Attempt, Finding, Reason};
use playproof_input::{Diagnostic, Source};
use playproof_lang::{Piecemeal, Query};
use playproof_protocol::{Description, Field, Text, Value};
use serde_json::{Value as Json, json};

use super::wire::Subject;
use crate::Result;
use crate::recordings::spelling;

const AGENT_PARTS: &[&str] = &["id", "x", "y", "z"];
const GAME_PARTS: &[&str] = &["step", "time", "over", "won"];
const ENTITY_PARTS: &[&str] = &["id", "kind", "x", "y", "z", "in_sight", "last_seen", "destroyed"];

/// What the tester is told when play has begun.
pub fn greeting(game: &Description, plan: &Plan, warnings: &[Diagnostic]) -> Json {
    let agents: Vec<_> = plan.parts.iter().map(|it| game.agents[it.agent].id.as_str()).collect();
    let fields = game.kinds.iter().flat_map(|kind| &kind.fields).map(|it| it.name.as_str());
    let fields: BTreeSet<_> = fields.collect();
    let warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
    json!({"agents": agents, "entity_fields": fields, "warnings": warnings})
}

/// The game's picture as base64, if it offers one.
pub fn screenshot(pause: &mut Pause<'_>) -> Attempt<Json> {
    let Some(game) = pause.game.as_mut().filter(|game| game.describe().screenshots) else {
        return Ok(Json::Null);
    };
    Ok(call_game(|| game.screenshot())?.map(|png| STANDARD.encode(png)).into())
}

/// Evaluates expressions, and compiles each only once.
pub struct Reader<'a> {
    pub compiler: Piecemeal<'a>,
    queries: BTreeMap<String, Query>,
}

impl<'a> Reader<'a> {
    pub fn new(compiler: Piecemeal<'a>) -> Self {
        Self { compiler, queries: BTreeMap::new() }
    }

    pub fn read(&mut self, part: usize, subject: &Subject, pause: &mut Pause<'_>) -> Result<Json> {
        let (belief, step) = (pause.belief(part), pause.frame().step);
        let game = belief.description();
        Ok(match subject {
            Subject::Me => self.state(part, "me", names(AGENT_PARTS, &game.agent_fields), pause),
            Subject::Game => self.state(part, "game", names(GAME_PARTS, &game.game_fields), pause),
            Subject::Value(text) => reading(self.evaluate(part, text, pause)?, step),
            Subject::Entity(id) => match belief.entity(id).map(|known| outline(game, known)) {
                Some((owner, names)) => self.state(part, &owner, names, pause),
                None => {
                    let unseen = format!("entity({})", Value::from(id.as_str()));
                    reading(self.evaluate(part, &format!("{unseen}.id"), pause)?, step)
                }
            },
            Subject::Entities(name) => {
                let kind = kind_named(game, name)?;
                if !belief.has_seen(kind) {
                    let message = format!("at step {step}, no `{name}` was ever seen");
                    return Ok(reading(Err(Finding::new(Reason::NothingChecked, message)), step));
                }
                let outlines = belief.of_kind(kind).map(|known| outline(game, known)).collect();
                json!({"entities": self.states(part, outlines, pause)})
            }
        })
    }

    pub fn view(&mut self, part: usize, pause: &mut Pause<'_>) -> Json {
        let belief = pause.belief(part);
        let game = belief.description();
        let mut outlines = vec![
            ("me".to_owned(), names(AGENT_PARTS, &game.agent_fields)),
            ("game".to_owned(), names(GAME_PARTS, &game.game_fields)),
        ];
        outlines.extend(belief.in_sight().map(|known| outline(game, known)));
        self.states(part, outlines, pause)
    }

    fn states(&mut self, part: usize, outlines: Vec<Outline>, pause: &mut Pause<'_>) -> Json {
        outlines.into_iter().map(|(owner, names)| self.state(part, &owner, names, pause)).collect()
    }

    /// Each field of `owner`, in order.
    fn state(&mut self, part: usize, owner: &str, names: Vec<Text>, pause: &mut Pause<'_>) -> Json {
        let step = pause.frame().step;
        let field = |name: &Text| {
            let value = self.evaluate(part, &format!("{owner}.{}", spelling::name(name)), pause);
            // A field that the game can't give, as `won` with no watch, spoils no other.
            let value = value.unwrap_or_else(|refusal| {
                let words = [&[refusal.message().to_owned()], refusal.hints()].concat();
                Err(Finding::new(Reason::MissingValue, words.join("; ")))
            });
            json!([name.as_str(), reading(value, step)])
        };
        let fields: Vec<_> = names.iter().map(field).collect();
        json!({"owner": owner, "step": step, "fields": fields})
    }

    fn evaluate(
        &mut self,
        part: usize,
        text: &str,
        pause: &mut Pause<'_>,
    ) -> Result<Attempt<Value>> {
        if !self.queries.contains_key(text) {
            let query = self.compiler.query(&Source::new("the expression", text))?;
            self.queries.insert(text.to_owned(), query);
            pause.follow(&self.compiler.trackers());
        }
        Ok(self.queries[text].answer(pause.belief(part), pause.frame()))
    }
}

/// How an owner of fields is written, and their names.
type Outline = (String, Vec<Text>);

fn outline(game: &Description, known: &Known) -> Outline {
    let owner = format!("entity({})", Value::from(known.id().clone()));
    (owner, names(ENTITY_PARTS, &game.kinds[known.kind().0].fields))
}

fn names(built_in: &[&str], declared: &[Field]) -> Vec<Text> {
    let built_in = built_in.iter().map(|name| Text::from(*name));
    built_in.chain(declared.iter().map(|field| field.name.clone())).collect()
}

fn reading(value: Attempt<Value>, step: u64) -> Json {
    match value.map(|value| (crate::json::value(&value), value.as_str().is_some())) {
        Ok((Json::String(number), false)) => json!({"number": number}),
        Ok((value, _)) => json!({"value": value}),
        Err(doubt) => {
            json!({"reason": doubt.reason.as_str(), "message": doubt.message, "step": step})
        }
    }
}
