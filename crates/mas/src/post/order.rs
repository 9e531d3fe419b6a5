//! What a tester asks of the post office: as a command, and as a test file says it.

use std::fmt;

use playproof_protocol::{Action, AgentMessage, Command, Description, Param, Text, Type, Value};

use super::{Faults, LONGEST_DELAY};
use crate::Json;
use crate::content::{TYPE_KEY, concept_of, value_at};

pub const INJECT: &str = "post:inject";
const MOCK: &str = "post:mock";
const DISTURB: &str = "post:disturb";

/// One command to the post office.
#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    /// Send a message, to arrive this many steps late.
    Inject(AgentMessage, u64),
    /// Stand in for these agents from now on.
    Mock(Vec<Text>),
    /// Let messages suffer these faults from now on.
    Disturb(Faults),
}

/// The system's description, with the orders that it can take.
pub fn declared_in(system: &Description) -> Description {
    let mut game = system.clone();
    let Some(messaging) = &system.messaging else { return game };
    let text = |name| Param::new(name, Type::Text);
    let agent = |name| text(name).one_of(messaging.participants.iter().cloned());
    let steps = |name, least| Param::new(name, Type::Int).within(least, LONGEST_DELAY as f64);
    let action = |name, params: Vec<_>| params.into_iter().fold(Action::new(name), Action::param);
    let parts = ["performative", "conversation", "protocol", "content"].map(text);
    let params = [agent("sender"), agent("receiver")].into_iter().chain(parts);
    game.add_action(action(INJECT, params.chain([steps("after", 0.0)]).collect()));
    if !messaging.delivers {
        game.add_action(action(MOCK, vec![text("agents")]));
        let chances = Faults::KINDS.map(|name| Param::new(name, Type::Float).within(0.0, 1.0));
        let params = chances.into_iter().chain([steps("longest", 1.0)]);
        game.add_action(action(DISTURB, params.chain(Faults::LIMITS.map(text)).collect()));
    }
    game
}

impl Order {
    /// The order that `command` is, unless it is one of the system's own.
    pub fn of(command: &Command) -> Option<Self> {
        let text = |place: usize| command.args.get(place)?.as_str().map(Text::from);
        let steps = |place: usize| u64::try_from(command.args.get(place)?.as_i64()?).ok();
        Some(match command.action.as_str() {
            INJECT => {
                let mut message = AgentMessage::new(text(0)?, text(1)?, text(2)?);
                (message.conversation, message.protocol) = (text(3)?, text(4)?);
                let content = text(5)?;
                message.content =
                    serde_json::from_str(&content).unwrap_or_else(|_| content.as_str().into());
                Self::Inject(message, steps(6)?)
            }
            MOCK => Self::Mock(text(0)?.lines().map(Text::from).collect()),
            DISTURB => Self::Disturb(Faults {
                chances: [0, 1, 2, 3]
                    .map(|it| command.args.get(it).and_then(Value::as_f64).unwrap_or(0.0)),
                longest: steps(4)?,
                only: [text(5)?, text(6)?, text(7)?],
            }),
            _ => return None,
        })
    }

    /// Whether `action` is an order, rather than something of the system's own.
    pub fn is_action(action: &str) -> bool {
        [INJECT, MOCK, DISTURB].contains(&action)
    }

    /// The command that gives it.
    pub fn command(self) -> Command {
        match self {
            Self::Inject(it, after) => {
                let texts = [it.sender, it.receiver, it.performative, it.conversation, it.protocol];
                let command = texts.into_iter().fold(Command::new(INJECT), Command::arg);
                command.arg(it.content.to_string()).arg(after)
            }
            Self::Mock(names) => Command::new(MOCK).arg(names.join("\n")),
            Self::Disturb(Faults { chances, longest, only }) => {
                let command = chances.into_iter().fold(Command::new(DISTURB), Command::arg);
                only.into_iter().fold(command.arg(longest), Command::arg)
            }
        }
    }
}

/// The statement that gives the same order.
impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &Text| Value::from(text.clone());
        match self {
            Self::Inject(it, after) => {
                let word = it.performative.replace('-', "_");
                match is_word(&word) && !it.performative.contains('_') {
                    true => write!(f, "tell {word}")?,
                    false => write!(f, "tell {}", quoted(&it.performative))?,
                }
                if !it.content.is_null() {
                    write!(f, " {}", spelt(&it.content, true))?;
                }
                write!(f, " from {} to {}", quoted(&it.sender), quoted(&it.receiver))?;
                write!(f, " in {}", quoted(&it.conversation))?;
                if !it.protocol.is_empty() {
                    write!(f, " by {}", quoted(&it.protocol))?;
                }
                if *after > 0 { write!(f, " after {after}") } else { Ok(()) }
            }
            Self::Mock(names) => {
                let names: Vec<_> = names.iter().map(|name| quoted(name).to_string()).collect();
                write!(f, "mock {}", names.join(", "))
            }
            Self::Disturb(Faults { chances, longest, only }) => {
                let chances = Faults::KINDS.iter().zip(chances).filter(|(_, it)| **it > 0.0);
                let limits = Faults::LIMITS.iter().zip(only).filter(|(_, it)| !it.is_empty());
                let is_usual = *longest == Faults::default().longest;
                let options: Vec<_> = (chances.map(|(name, it)| format!("{name} = {it}")))
                    .chain((!is_usual).then(|| format!("longest = {longest}")))
                    .chain(limits.map(|(name, it)| format!("{name} = {}", quoted(it))))
                    .collect();
                write!(f, "disturb({})", options.join(", "))
            }
        }
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// `Concept(field = value)` where the language can say it so, and else `json("...")`.
fn spelt(content: &Json, is_whole: bool) -> String {
    let concept = concept_of(content)
        .filter(|name| is_word(name) && name.starts_with(|c: char| c.is_ascii_uppercase()));
    match (content, concept) {
        (Json::Object(fields), Some(concept)) if fields.keys().all(|key| is_word(key)) => {
            let own = fields.iter().filter(|(key, _)| *key != TYPE_KEY);
            let own: Vec<_> =
                own.map(|(key, it)| format!("{key} = {}", spelt(it, false))).collect();
            format!("{concept}({})", own.join(", "))
        }
        (Json::Number(number), _) if !is_whole => number.to_string(),
        (Json::Bool(_) | Json::String(_), _) if !is_whole => value_at(content, &[]).to_string(),
        _ => format!("json({})", Value::from(content.to_string())),
    }
}
