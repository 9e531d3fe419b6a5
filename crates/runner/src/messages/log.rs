//! A message log, as the messages that are sent at each step.

use std::collections::{BTreeMap, BTreeSet};

use playproof_input::{Diagnostic, suggestion};
use playproof_mas::Json;
use playproof_mas::interaction::a2a;
use playproof_protocol::wire::Rounded;
use playproof_protocol::{AgentMessage, Text};
use playproof_traces::{Lines, Options, TimeColumn, TimeUse, Times};

use super::rows::{CONVERSATION, KEYS, Row, Rows, TIME};
use crate::Result;

/// Far below the largest number, so that deadlines can be added to it.
const LAST_STEP: u64 = 1 << 62;

/// How to read a log.
pub struct Layout {
    /// Keys whose columns have other names, each with that name.
    pub mapped: Vec<(String, String)>,
    /// How many nanoseconds a step lasts, in a log that has times and no steps.
    pub step_length: i64,
    /// How to read a table.
    pub options: Options,
}

/// What numbers a log's steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    Steps,
    Times,
    Rows,
}

/// One row of a log.
pub(super) struct Entry {
    pub line: u64,
    pub step: u64,
    /// None if the row only tells that time has passed.
    pub messages: Vec<AgentMessage>,
}

pub(super) struct Log<'a> {
    name: String,
    rows: Rows,
    layout: &'a Layout,
    /// The performatives of the protocols.
    acts: &'a BTreeSet<Text>,
    pub pace: Option<Pace>,
    times: Option<Times>,
    origin: Option<i128>,
    last_step: Option<u64>,
    /// Each agent's name in lower case, with its first spelling and that one's line.
    agents: BTreeMap<String, (Text, u64)>,
}

impl<'a> Log<'a> {
    pub fn new(lines: Lines, layout: &'a Layout, acts: &'a BTreeSet<Text>) -> Result<Self> {
        let name = lines.name().to_owned();
        let rows = Rows::new(lines, &layout.mapped, &layout.options)?;
        Ok(Self {
            name,
            rows,
            layout,
            acts,
            pace: None,
            times: None,
            origin: None,
            last_step: None,
            agents: BTreeMap::new(),
        })
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        let Some((line, row)) = self.rows.next_row()? else {
            return self.finish().map(|()| None).map_err(|it| it.in_file(&self.name));
        };
        self.entry(line, row).map(Some).map_err(|it| it.in_file(&self.name).at_line(line))
    }

    /// Whether it has messages, and no column that puts them in conversations.
    pub fn lacks_conversations(&self) -> bool {
        self.rows.found[0].is_some() && self.rows.found[CONVERSATION].is_none()
    }

    fn finish(&self) -> Result<()> {
        let time = if let TimeColumn::Named(name) = &self.layout.options.time {
            Some(("time", name))
        } else {
            None
        };
        let mut named =
            self.layout.mapped.iter().map(|(key, column)| (key.as_str(), column)).chain(time);
        match named.find(|(key, _)| self.last_step.is_some() && !self.has(key)) {
            Some((_, column)) => Err(self.absent(column)),
            None => self.times.as_ref().map_or(Ok(()), Times::finish),
        }
    }

    fn has(&self, key: &str) -> bool {
        KEYS.iter().zip(&self.rows.found).any(|(it, found)| *it == key && found.is_some())
    }

    fn absent(&self, column: &str) -> Diagnostic {
        Diagnostic::error(format!("the log has no column `{column}`"))
            .help(suggestion(column, self.rows.columns.iter().map(String::as_str)))
    }

    fn needed(&self, key: &str, value: &Json) -> Result<Text> {
        let mapped = self.layout.mapped.iter().find(|it| it.0 == key);
        match name(key, value)? {
            text if !text.is_empty() => Ok(text),
            _ if self.has(key) => Err(Diagnostic::error(format!("this message has no {key}"))),
            _ => Err(self
                .absent(mapped.map_or(key, |it| it.1.as_str()))
                .help(format!("name the column that has it with `--column {key}=COLUMN`"))),
        }
    }

    fn entry(&mut self, line: u64, row: Row) -> Result<Entry> {
        let [
            sender,
            receiver,
            performative,
            conversation,
            protocol,
            content,
            step,
            time,
            injected,
            dropped,
        ] = row;
        let step = self.step(&step, &time, line)?;
        let (content, is_injected) = (parsed(content)?, flag("injected", &injected)?);
        let is_only_time = [&sender, &receiver, &performative, &conversation, &content]
            .iter()
            .all(|it| it.is_null());
        let mut messages = match a2a::reports(&content).filter(|_| performative.is_null()) {
            Some(reports) => reports,
            None if is_only_time && self.pace != Some(Pace::Rows) && self.is_about_messages() => {
                Vec::new()
            }
            None => {
                let (sender, act) =
                    (self.needed("sender", &sender)?, self.needed("performative", &performative)?);
                let mut message = AgentMessage::new(sender, "", self.act(act)).saying(content);
                message.conversation = name("conversation", &conversation)?;
                message.protocol = name("protocol", &protocol)?;
                let receivers =
                    receiver.as_array().map_or(std::slice::from_ref(&receiver), Vec::as_slice);
                let mut messages = vec![message; receivers.len()];
                for (message, receiver) in messages.iter_mut().zip(receivers) {
                    message.receiver = self.needed("receiver", receiver)?;
                }
                messages
            }
        };
        let arrival = (!flag("dropped", &dropped)?).then_some(step + u64::from(!is_injected));
        for message in &mut messages {
            self.check_spelling(&message.sender, line)?;
            self.check_spelling(&message.receiver, line)?;
            message.fate.is_injected = is_injected;
            message.fate.arrivals.extend(arrival);
        }
        Ok(Entry { line, step, messages })
    }

    /// Taken for two agents, `Boss` and `boss` would each have half of a conversation.
    fn check_spelling(&mut self, agent: &Text, line: u64) -> Result<()> {
        let (first, first_line) =
            &*self.agents.entry(agent.to_lowercase()).or_insert_with(|| (agent.clone(), line));
        if first == agent {
            return Ok(());
        }
        Err(Diagnostic::error(format!(
            "the agent `{agent}` differs only in letter case from `{first}` on line {first_line}"
        ))
        .help("give each agent one spelling, and two agents names that differ in more than case"))
    }

    /// A log whose columns all have other names must not be taken for one in which nothing is said.
    fn is_about_messages(&self) -> bool {
        self.has("sender")
            || self.rows.columns.len() == 1
            || self.rows.columns.iter().any(|it| it == "jsonrpc")
    }

    /// Platforms write `accept-proposal` as `ACCEPT_PROPOSAL` too.
    fn act(&self, written: Text) -> Text {
        let plain = || written.to_lowercase().replace('_', "-");
        let meant = self.acts.get(&written).or_else(|| self.acts.get(&Text::from(plain())));
        meant.cloned().unwrap_or(written)
    }

    fn step(&mut self, step: &Json, time: &Json, line: u64) -> Result<u64> {
        let first = match (step, time) {
            (Json::Null, Json::Null) => Pace::Rows,
            (Json::Null, _) => Pace::Times,
            _ => Pace::Steps,
        };
        let now = match *self.pace.get_or_insert(first) {
            Pace::Rows if first != Pace::Rows => {
                return Err(Diagnostic::error(
                    "this row has a step or a time, and the first has none",
                ));
            }
            Pace::Rows => self.last_step.map_or(0, |last| last + 1),
            Pace::Steps => {
                let text = name("step", step)?;
                let decimal =
                    || text.parse::<f64>().ok().filter(|it| *it >= 0.0 && it.fract() == 0.0);
                let whole = text.parse::<u64>().ok().or_else(|| decimal().map(|it| it as u64));
                whole.filter(|it| *it < LAST_STEP).ok_or_else(|| {
                    Diagnostic::error(format!(
                        "the step is {step}, and must be a whole number from 0"
                    ))
                })?
            }
            Pace::Times => {
                let column = self.rows.found[TIME].as_deref().unwrap_or_default();
                let times = self.times.get_or_insert_with(|| {
                    Times::new(column, self.layout.options.time_unit, TimeUse::Lengths)
                });
                let nanos = times.read(&name("time", time)?, line)?;
                let nanos = nanos.ok_or_else(|| Diagnostic::error(format!("{time} is no time")))?;
                let steps = (nanos - *self.origin.get_or_insert(nanos))
                    .div_euclid(self.layout.step_length.into());
                u64::try_from(steps).map_err(|_| backwards())?.min(LAST_STEP)
            }
        };
        if self.last_step.replace(now).is_some_and(|last| now < last) {
            Err(backwards())
        } else {
            Ok(now)
        }
    }
}

fn backwards() -> Diagnostic {
    Diagnostic::error("this row is earlier than the one before it")
        .help("a log holds one run, in the order of sending: sort it, or split it")
}

fn name(key: &str, value: &Json) -> Result<Text> {
    match value {
        Json::Null => Ok(Text::default()),
        Json::String(text) => Ok(text.trim().into()),
        Json::Number(number) => Ok(number.to_string().into()),
        _ => Err(Diagnostic::error(format!("the {key} must be text or a number"))),
    }
}

fn flag(key: &str, value: &Json) -> Result<bool> {
    if let Json::Bool(flag) = value {
        return Ok(*flag);
    }
    match name(key, value)?.to_lowercase().as_str() {
        "" | "0" | "false" => Ok(false),
        "1" | "true" => Ok(true),
        _ => Err(Diagnostic::error(format!("`{key}` is {value}, and must be true or false"))),
    }
}

/// A table's cell, and on many platforms a message's body, holds its JSON as text.
fn parsed(content: Json) -> Result<Json> {
    match content.as_str().map(str::trim) {
        Some(text) if text.starts_with('{') => {
            let json: Json = serde_json::from_str(text).map_err(|error| {
                Diagnostic::error(format!("the content starts as JSON does, but is none: {error}"))
            })?;
            match Rounded::all_in(text.as_bytes()).first() {
                Some(number) => Err(Diagnostic::error(number.complaint())),
                None => Ok(json),
            }
        }
        _ => Ok(content),
    }
}
