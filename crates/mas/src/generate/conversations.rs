//! The goal that holds generated conversations with the system, as their initiator.

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::belief::{Belief, mailbox};
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Choice, Goal, Skill, Turn, by_skill};
use playproof_protocol::{AgentMessage, Text};

use super::content::{Case, Maker, cases};
use super::{Draws, GENES_PER_CONVERSATION, Tape};
use crate::Json;
use crate::interaction::dialogues::Conventions;
use crate::interaction::{Move, Protocol, Role};
use crate::ontology::{Concept, Ontology};
use crate::post::Order;

/// How many conversations the random generator holds, unless a test says otherwise.
const USUAL_CONVERSATIONS: usize = 20;
/// A protocol may have loops, so a conversation is left after this many of the tester's messages.
const MOST_TURNS: usize = 50;

/// What a test asks for.
#[derive(Clone, Debug)]
pub struct Brief {
    /// Whether content is drawn at random, rather than going through the ontology's cases.
    pub is_random: bool,
    /// Who the tester speaks as.
    pub sender: Text,
    /// Who it may speak to.
    pub receivers: Vec<Text>,
    /// The protocols that it may use. With none, it may use all.
    pub protocols: Vec<Text>,
    /// The concepts that it may open with. With none, those of the protocol.
    pub concepts: Vec<Text>,
    /// How many conversations to hold. Without a number, the ontology's cases are each used once.
    pub conversations: Option<usize>,
    /// How many conversations the test's earlier statements hold.
    pub earlier: usize,
}

/// A way to start a conversation: the protocol's place, its move, and the concept to say.
type Opening = (usize, Move, Text);

struct Script {
    conventions: Arc<Conventions>,
    brief: Brief,
    /// For each protocol, its openings.
    openings: Vec<Vec<Opening>>,
    /// Every case of every opening.
    cases: Vec<(Opening, Case)>,
    conversations: usize,
}

/// The goal, and how many conversations it holds; or why there is nothing to say.
pub fn converse(conventions: Arc<Conventions>, brief: Brief) -> Result<(Goal, usize), String> {
    let ontology =
        conventions.ontology.as_ref().ok_or("there is no `ontology` to take content from")?;
    let is_allowed = |allowed: &[Text], name: &Text| allowed.is_empty() || allowed.contains(name);
    let mut openings: Vec<Vec<Opening>> = Vec::new();
    for (place, protocol) in conventions.protocols.iter().enumerate() {
        let own = protocol.states[0].usual().flat_map(|first| {
            let concepts = carried(ontology, protocol, first).unwrap_or_else(|| {
                ontology
                    .concepts()
                    .filter(|it| it.is_action || !brief.concepts.is_empty())
                    .collect()
            });
            let concepts =
                concepts.into_iter().filter(|it| is_allowed(&brief.concepts, &it.name.text));
            concepts.map(move |concept| (place, first.clone(), concept.name.text.clone()))
        });
        let own: Vec<_> = own.filter(|_| is_allowed(&brief.protocols, protocol.name())).collect();
        openings.extend((!own.is_empty()).then_some(own));
    }
    if openings.is_empty() {
        return Err("no `protocol` here opens with such content: name it with `content`, or mark concepts as actions".into());
    }
    let of_opening = |opening: &Opening| {
        let own = ontology.concept(&opening.2).into_iter().flat_map(|it| cases(ontology, it));
        own.map(|case| (opening.clone(), case)).collect::<Vec<_>>()
    };
    let cases: Vec<_> = openings.iter().flatten().flat_map(of_opening).collect();
    let usual = if brief.is_random { USUAL_CONVERSATIONS } else { cases.len() };
    let conversations = brief.conversations.unwrap_or(usual);
    let mut maker = Maker::default();
    maker.prefers_instances = !brief.is_random;
    let (uses, later_uses) = (vec![0; cases.len()], BTreeMap::new());
    let script = Arc::new(Script { conventions, brief, openings, cases, conversations });
    let talker = Talker { script, maker, uses, later_uses, begun: 0, drawn: 0, current: None };
    Ok((by_skill(talker), conversations))
}

/// The concepts that the protocol prescribes for a move, with those that descend from them.
fn carried<'a>(
    ontology: &'a Ontology,
    protocol: &Protocol,
    said: &Move,
) -> Option<Vec<&'a Concept>> {
    let wanted = protocol.concepts(&said.performative)?;
    Some(ontology.concepts().filter(|it| wanted.iter().any(|name| it.is_a(&name.text))).collect())
}

#[derive(Clone)]
struct Talker {
    script: Arc<Script>,
    maker: Maker,
    /// How often each of the script's cases has been used.
    uses: Vec<u32>,
    /// The same for the moves of each later state, by protocol and state.
    later_uses: BTreeMap<(usize, usize), Vec<u32>>,
    begun: usize,
    /// How much of this conversation's stretch of the tape is used.
    drawn: usize,
    current: Option<Conversation>,
}

#[derive(Clone)]
struct Conversation {
    first: AgentMessage,
    protocol: usize,
    state: usize,
    /// The number of the first message that hasn't been looked at.
    unread: usize,
    /// The step at which the last message arrived.
    since: u64,
    turns: usize,
    kept: BTreeMap<Text, Json>,
}

impl Conversation {
    fn keep(&mut self, protocol: &Protocol, content: &Json) {
        for key in protocol.written.same.iter().map(|it| &it.text) {
            if let Some(value) = content.get(key.as_str()) {
                self.kept.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
    }

    /// Takes in the system's answers, and tells whether there is more to say or to wait for.
    fn listen(&mut self, protocol: &Protocol, belief: &Belief) -> bool {
        let unread = std::mem::replace(&mut self.unread, mailbox(belief).end());
        for (_, it) in mailbox(belief).since(unread) {
            let AgentMessage { sender, receiver, conversation, .. } = &self.first;
            if (&it.sender, &it.receiver, &it.conversation) == (receiver, sender, conversation)
                && let Some(next) =
                    protocol.states[self.state].after(Role::Participant, &it.performative)
            {
                (self.state, self.since) = (next, belief.step());
                self.keep(protocol, &it.content);
            }
        }
        let state = &protocol.states[self.state];
        !state.is_end
            && self.turns < MOST_TURNS
            && belief.step() <= self.since.saturating_add(state.within)
    }
}

impl Talker {
    /// The first message of a conversation, unless the rules leave no content for its case.
    fn open(
        &mut self,
        ontology: &Ontology,
        belief: &Belief,
        draws: &mut Draws<'_>,
    ) -> Option<AgentMessage> {
        let Script { conventions, brief, openings, cases, .. } = &*self.script;
        let ((place, first, concept), case) = match brief.is_random {
            true => (draws.pick(openings).and_then(|own| draws.pick(own))?, &Case::Valid),
            false => draws.least_used(&mut self.uses).map(|it| (&cases[it].0, &cases[it].1))?,
        };
        let (protocol, receiver) = (&conventions.protocols[*place], draws.pick(&brief.receivers)?);
        let mut message =
            AgentMessage::new(brief.sender.clone(), receiver.clone(), first.performative.clone());
        message.content = self.maker.make(ontology, ontology.concept(concept)?, case, draws)?;
        let since = belief.step() + 1;
        (message.conversation, message.protocol) =
            (format!("g{since}").into(), protocol.name().clone());
        let (unread, kept) = (mailbox(belief).end(), BTreeMap::new());
        let conversation = Conversation {
            first: message.clone(),
            protocol: *place,
            state: first.to,
            unread,
            since,
            turns: 1,
            kept,
        };
        self.current.insert(conversation).keep(protocol, &message.content);
        Some(message)
    }

    /// The tester's next message, if it is its turn.
    fn go_on(
        &mut self,
        ontology: &Ontology,
        belief: &Belief,
        draws: &mut Draws<'_>,
    ) -> Option<AgentMessage> {
        let current = self.current.as_mut()?;
        let protocol = &self.script.conventions.protocols[current.protocol];
        let moves: Vec<_> = protocol.states[current.state]
            .usual()
            .filter(|it| it.role == Role::Initiator)
            .collect();
        let uses = self
            .later_uses
            .entry((current.protocol, current.state))
            .or_insert_with(|| vec![0; moves.len()]);
        let said = if self.script.brief.is_random {
            *draws.pick(&moves)?
        } else {
            moves[draws.least_used(uses)?]
        };
        // Where the protocol names no content, an answer repeats what the conversation is about.
        let mut message = AgentMessage::reply(&current.first.reply(""), said.performative.clone());
        message.content = current.first.content.clone();
        if let Some(concept) =
            carried(ontology, protocol, said).and_then(|all| draws.pick(&all).copied())
        {
            message.content = self.maker.make(ontology, concept, &Case::Valid, draws)?;
            for (key, value) in current.kept.iter().filter(|(key, _)| concept.field(key).is_some())
            {
                message.content[key.as_str()] = value.clone();
            }
        }
        current.keep(protocol, &message.content);
        (current.state, current.since, current.turns) =
            (said.to, belief.step() + 1, current.turns + 1);
        Some(message)
    }
}

impl Skill for Talker {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        let script = Arc::clone(&self.script);
        let Conventions { ontology: Some(ontology), protocols } = &*script.conventions else {
            return Choice::Done;
        };
        let tape = turn.lasting.notes.get::<Tape>().map_or(&[][..], |tape| &tape.0);
        loop {
            self.current.take_if(|it| !it.listen(&protocols[it.protocol], turn.belief));
            let is_new = self.current.is_none();
            if is_new && self.begun == script.conversations {
                return Choice::Done;
            }
            if is_new {
                (self.begun, self.drawn) = (self.begun + 1, 0);
            }
            let own = tape
                .chunks(GENES_PER_CONVERSATION)
                .nth(script.brief.earlier + self.begun - 1)
                .unwrap_or(&[]);
            let mut draws = Draws { tape: &own[self.drawn..], random: turn.random };
            let speak = if is_new { Self::open } else { Self::go_on };
            let message = speak(self, ontology, turn.belief, &mut draws);
            self.drawn = own.len() - draws.tape.len();
            match message {
                Some(message) => {
                    return Choice::Act("tell".into(), Some(Order::Inject(message, 0).command()));
                }
                None if !is_new => return Choice::Act("wait".into(), None),
                None if script.brief.is_random => {
                    let message =
                        "no valid content was found; give the concept an instance in the ontology";
                    return Choice::Failed(Finding::new(Reason::MissingValue, message));
                }
                None => {}
            }
        }
    }
}
