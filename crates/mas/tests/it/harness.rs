//! A system that does what a closure says, and a way to play `.play` text on it.

use std::path::PathBuf;

use playproof_core::episode::{self, Step};
use playproof_core::finding::Finding;
use playproof_input::{Diagnostic, Source};
use playproof_lang::{Compiler, Script};
use playproof_mas::post::PostOffice;
use playproof_protocol::{
    AgentMessage, Command, Description, Frame, Game, GameError, Messaging, Type,
};

/// From the step and what arrives in it, to what the agents send.
pub trait Behaviour: FnMut(u64, &[AgentMessage]) -> Vec<AgentMessage> {}
impl<F: FnMut(u64, &[AgentMessage]) -> Vec<AgentMessage>> Behaviour for F {}

/// Its one field, `got`, counts the messages delivered.
struct System<B> {
    description: Description,
    behaviour: B,
    arriving: Vec<AgentMessage>,
    got: Vec<(u64, AgentMessage)>,
}

impl<B: Behaviour> Game for System<B> {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.step(&[], frame)
    }

    fn deliver(&mut self, messages: Vec<AgentMessage>) -> Result<(), GameError> {
        self.arriving = messages;
        Ok(())
    }

    fn step(&mut self, _: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        frame.messages = (self.behaviour)(frame.step, &self.arriving);
        self.got.extend(self.arriving.drain(..).map(|message| (frame.step, message)));
        frame.fields.push(self.got.len().into());
        Ok(())
    }
}

pub struct Played {
    pub finding: Option<Box<Finding>>,
    /// What the system was handed, and when.
    pub got: Vec<(u64, AgentMessage)>,
    /// What the trace holds.
    pub sent: Vec<AgentMessage>,
}

impl Played {
    /// `pass`, or the reason and the message.
    pub fn ending(&self) -> String {
        self.finding
            .as_ref()
            .map_or("pass".into(), |it| format!("{}: {}", it.reason.as_str(), it.message))
    }
}

pub fn script(text: &str, files: &[(&str, &str)]) -> Result<Script, Diagnostic> {
    let files = [("t.play", text)].into_iter().chain(files.iter().copied());
    Script::of_sources(files.map(|(name, text)| Source::new(name, text)), PathBuf::new())
}

pub fn try_play(
    text: &str,
    files: &[(&str, &str)],
    seed: u64,
    behaviour: impl Behaviour,
) -> Result<Played, Diagnostic> {
    let mut description = Description::new("system");
    description.add_agent("tester");
    description.add_game_field("got", Type::Int);
    description.messaging = Some(Messaging::among(["a", "b", "c"]));
    let mut system = System { description, behaviour, arriving: Vec::new(), got: Vec::new() };
    let (mut office, mut sent) = (PostOffice::new(&mut system), Vec::new());
    let test = Compiler::for_game(&script(text, files)?, office.describe()).tests()?.remove(0);
    let mut trace = |step: &Step<'_>| sent.extend(step.frame.messages.iter().cloned());
    let finding = episode::play(&mut office, &test.plan, seed, &mut trace).finding;
    Ok(Played { finding, got: system.got, sent })
}

pub fn play(text: &str, behaviour: impl Behaviour) -> Played {
    try_play(text, &[], 1, behaviour).unwrap()
}

/// `"a b request c1"`, where the conversation is optional.
pub fn message(words: &str) -> AgentMessage {
    let words: Vec<_> = words.split(' ').collect();
    let mut message = AgentMessage::new(words[0], words[1], words[2]);
    message.conversation = words.get(3).copied().unwrap_or("").into();
    message
}

/// Sends these, one a step from step 1 on. An empty one is a step of silence.
pub fn saying(lines: &[&str]) -> impl Behaviour {
    |step: u64, _: &[AgentMessage]| {
        let line = step.checked_sub(1).and_then(|place| lines.get(place as usize));
        line.filter(|it| !it.is_empty()).map(|it| message(it)).into_iter().collect()
    }
}

/// Answers each request with this performative and the same content.
pub fn answering(performative: &str) -> impl Behaviour {
    move |_, arriving: &[AgentMessage]| {
        let requests = arriving.iter().filter(|it| it.performative == "request");
        requests.map(|it| it.reply(performative).saying(it.content.clone())).collect()
    }
}

/// The first line of an error.
pub fn headline(error: Diagnostic) -> String {
    error.to_string().lines().next().unwrap().trim_start_matches("error: ").to_owned()
}
