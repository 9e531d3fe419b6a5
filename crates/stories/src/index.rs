//! A log sorted by agent, so that any agent at any step can be shown without reading the rest.
//!
//! Records go to a nameless temporary file in blocks, each of one agent. That works for every kind
//! of log, compressed ones too, and no state is ever expanded.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use playproof_input::{Diagnostic, suggestion};
use playproof_protocol::Text;
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use crate::Result;
use crate::inspect::{Inspector, Target};
use crate::log::{self, Event, Options, Record, Sink};

/// A block is written once it has this many bytes.
const BLOCK: usize = 1500;
/// The records of the timeline on either side of a step.
const REACH: usize = 250;

/// One indexed log.
pub struct Index {
    subject: String,
    file: Mutex<File>,
    agents: Agents,
}

#[derive(Default)]
struct Agents {
    places: FxHashMap<Text, usize>,
    all: Vec<Agent>,
}

#[derive(Default)]
struct Agent {
    id: Text,
    /// Each block's offset and length.
    blocks: Vec<(u64, usize)>,
    /// The records after the last block.
    tail: Vec<u8>,
}

struct Indexer {
    file: BufWriter<File>,
    length: u64,
    agents: Agents,
}

impl Sink for Indexer {
    fn record(&mut self, record: &Record) -> Result<ControlFlow<()>> {
        let Agents { places, all } = &mut self.agents;
        let place = places.get(record.agent).copied().unwrap_or_else(|| {
            places.insert(record.agent.into(), all.len());
            all.push(Agent { id: record.agent.into(), ..Agent::default() });
            all.len() - 1
        });
        let agent = &mut all[place];
        encode(record, &mut agent.tail);
        if agent.tail.len() >= BLOCK {
            self.file.write_all(&agent.tail).map_err(failed)?;
            agent.blocks.push((self.length, agent.tail.len()));
            self.length += agent.tail.len() as u64;
            agent.tail.clear();
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Index {
    /// Reads the whole log once.
    pub fn of(path: &Path, options: &Options) -> Result<Self> {
        let file = BufWriter::with_capacity(1 << 18, tempfile::tempfile().map_err(failed)?);
        let mut indexer = Indexer { file, length: 0, agents: Agents::default() };
        log::read(path, options, &mut indexer)?;
        let file = indexer.file.into_inner().map_err(|error| failed(error.into_error()))?;
        Ok(Self {
            subject: path.to_string_lossy().into(),
            file: file.into(),
            agents: indexer.agents,
        })
    }

    /// What the page needs to offer this log.
    pub fn to_json(&self) -> Json {
        let first = self.agents.all.first().map(|agent| agent.id.as_str());
        json!({"subject": self.subject, "agents": self.agents.all.len(), "first_agent": first})
    }

    /// An agent at a step, as [`Inspector::to_json`] gives it, or else why not.
    pub fn view(&self, id: &str, target: Target) -> std::result::Result<Json, String> {
        const MOST_SUGGESTED: usize = 1000;
        let Some(agent) = self.agents.places.get(id).map(|place| &self.agents.all[*place]) else {
            let ids = self.agents.all.iter().take(MOST_SUGGESTED).map(|agent| agent.id.as_str());
            return Err(format!("This log has no agent `{id}`: {}", suggestion(id, ids)));
        };
        let (mut inspector, mut block) = (Inspector::new(target, REACH), Vec::new());
        for &(offset, length) in &agent.blocks {
            block.resize(length, 0);
            let mut file = playproof_runner::parallel::locked(&self.file);
            let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut block));
            drop(file);
            read.map_err(|error| failed(error).message().to_owned())?;
            replay(&block, id, &mut inspector);
            if inspector.is_done() {
                return Ok(inspector.to_json());
            }
        }
        replay(&agent.tail, id, &mut inspector);
        Ok(inspector.to_json())
    }
}

fn failed(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("can't use the index's temporary file: {error}"))
        .help("it takes about as much room as the log; TMPDIR says where it goes")
}

fn encode(record: &Record, out: &mut Vec<u8>) {
    fn number(mut number: u64, out: &mut Vec<u8>) {
        while number >= 0x80 {
            out.push(number as u8 | 0x80);
            number >>= 7;
        }
        out.push(number as u8);
    }
    fn texts(texts: &[&str], out: &mut Vec<u8>) {
        for text in texts {
            number(text.len() as u64, out);
            out.extend_from_slice(text.as_bytes());
        }
    }
    number(record.line, out);
    number(record.step.cast_unsigned(), out);
    texts(&[record.time, record.kind, record.text], out);
    // Most records have just the event that their text says, which needn't be kept twice.
    if log::event(record.text).as_slice() == record.events {
        return number(0, out);
    }
    number(1 + record.events.len() as u64, out);
    for event in record.events {
        let (tag, names) = match *event {
            Event::Saw(percept) => (0, [percept, ""]),
            Event::Believes(name, value) => (1, [name, value]),
            Event::Will(goal, plan) => (2, [goal, plan]),
            Event::Thinks(goal, plan, applicable) => (3 + u64::from(applicable), [goal, plan]),
        };
        number(tag, out);
        texts(&names, out);
    }
}

/// Shows the inspector each record of a block.
fn replay(block: &[u8], agent: &str, inspector: &mut Inspector) {
    let mut bytes = Bytes(block);
    while !bytes.0.is_empty() {
        let (line, step) = (bytes.number(), bytes.number().cast_signed());
        let [time, kind, text] = [(); 3].map(|()| bytes.text());
        let events: Vec<_> = match bytes.number() {
            0 => log::event(text).into_iter().collect(),
            count => (1..count).map(|_| bytes.event()).collect(),
        };
        inspector.take(&Record {
            line,
            step,
            time,
            kind,
            agent,
            text,
            events: &events,
            ..Record::default()
        });
    }
}

/// What is left of a block that [`encode`] wrote.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn number(&mut self) -> u64 {
        let length = self.0.iter().position(|byte| *byte < 0x80).map_or(self.0.len(), |at| at + 1);
        let bytes = self.0.split_off(..length).unwrap_or_default();
        bytes.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f))
    }

    fn text(&mut self) -> &'a str {
        let length = self.number() as usize;
        str::from_utf8(self.0.split_off(..length).unwrap_or_default()).unwrap_or_default()
    }

    fn event(&mut self) -> Event<'a> {
        match (self.number(), self.text(), self.text()) {
            (0, percept, _) => Event::Saw(percept),
            (1, name, value) => Event::Believes(name, value),
            (2, goal, plan) => Event::Will(goal, plan),
            (tag, goal, plan) => Event::Thinks(goal, plan, tag == 4),
        }
    }
}
