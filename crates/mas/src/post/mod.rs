//! The post office: a game around the system under test, which carries its agents' messages.
//!
//! All that a tester does to messages is a command to it, and all its randomness comes from the
//! seed. So an exchange is recorded, replayed and shrunk as any other play is.

mod faults;
mod order;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::DerefMut;

use playproof_core::belief::KEPT_MESSAGES;
use playproof_core::check::is_typo;
use playproof_protocol::supervision::{Reuse, SharedFault, Supervisor};
use playproof_protocol::{
    AgentMessage, Command, Description, Fate, Frame, Game, GameError, Settings, Snapshot, Text,
};

use crate::content::weight;
use faults::Network;
pub use faults::{Faults, LONGEST_DELAY};
pub use order::Order;

/// Past any of these, the system is flooding, and the episode fails.
const MOST_PER_STEP: usize = KEPT_MESSAGES;
const MOST_UNDER_WAY: usize = 100_000;
const MOST_PER_EPISODE: usize = 2_000_000;
const HEAVIEST_CONTENT: usize = 64 << 10;
/// How many messages of a flood stay in the trace.
const SHOWN_OF_FLOOD: usize = 50;

/// `game`, behind a post office if it has messages.
pub fn connect(game: Box<dyn Game>) -> Box<dyn Game> {
    if needs_office(game.describe()) { Box::new(PostOffice::new(game)) } else { game }
}

/// Whether the game has messages, and nothing carries them yet.
pub fn needs_office(game: &Description) -> bool {
    game.messaging.is_some() && game.action(order::INJECT).is_none()
}

/// A multi-agent system, with the [`Order`]s as further actions.
pub struct PostOffice<G> {
    system: G,
    description: Description,
    state: State,
    /// The commands that are the system's own.
    commands: Vec<Option<Command>>,
}

#[derive(Clone)]
struct State {
    network: Network,
    mocked: BTreeSet<Text>,
    /// By the step of arrival, whether they may be overtaken, and the order of sending.
    under_way: BTreeMap<(u64, bool, usize), AgentMessage>,
    sent: usize,
}

impl State {
    fn new(seed: u64) -> Self {
        Self { network: Network::new(seed), mocked: [].into(), under_way: [].into(), sent: 0 }
    }

    fn queue(&mut self, message: &AgentMessage) {
        for arrival in &message.fate.arrivals {
            self.sent += 1;
            if !message.fate.is_for_mock {
                let key = (*arrival, message.fate.is_reordered, self.sent);
                self.under_way.insert(key, message.clone());
            }
        }
    }

    /// A `mock` or `disturb` that just misses an agent's name would otherwise do nothing, unnoticed.
    fn near_miss(&self, frame: &Frame) -> Option<String> {
        let named = self.mocked.iter().chain(&self.network.faults.only[..2]);
        let mut pairs = named.filter(|it| !it.is_empty()).flat_map(|name| {
            frame.messages.iter().flat_map(move |it| [(name, &it.sender), (name, &it.receiver)])
        });
        let exists = |id: &str| frame.observations.iter().any(|it| it.entities.get(id).is_some());
        let (name, agent) = pairs.find(|(name, agent)| {
            let before_host = agent.split('@').next().unwrap_or(agent);
            let is_alike = [agent, before_host].iter().any(|it| it.eq_ignore_ascii_case(name));
            name != agent && (is_alike || (is_typo(name, agent) && exists(agent) && !exists(name)))
        })?;
        Some(format!("the test mocks or disturbs `{name}`, but the agent is called `{agent}`"))
    }

    fn flood(&self, messages: &[AgentMessage]) -> Option<String> {
        if let Some(heavy) = messages.iter().find(|it| weight(&it.content) > HEAVIEST_CONTENT) {
            let (sender, limit) = (&heavy.sender, HEAVIEST_CONTENT >> 10);
            return Some(format!("{sender} floods: a message passes the limit of {limit} KiB"));
        }
        let limits = [
            (messages.len(), MOST_PER_STEP, "in one step"),
            (self.under_way.len(), MOST_UNDER_WAY, "under way"),
            (self.sent, MOST_PER_EPISODE, "in one episode"),
        ];
        let (_, limit, span) = limits.into_iter().find(|(count, limit, _)| count >= limit)?;
        let sender = crate::oracles::busiest(messages.iter().map(|it| &it.sender))?.0;
        Some(format!("{sender} floods: messages reach the limit of {limit} {span}"))
    }
}

impl<G: DerefMut<Target: Game>> PostOffice<G> {
    /// The office of `system`.
    pub fn new(system: G) -> Self {
        let description = order::declared_in(system.describe());
        Self { system, description, state: State::new(0), commands: Vec::new() }
    }

    /// Decides what becomes of each message that the system has sent in `frame`.
    fn sort(&mut self, frame: &mut Frame) {
        let (state, next) = (&mut self.state, frame.step + 1);
        if self.description.messaging.as_ref().is_some_and(|it| it.participants.is_empty()) {
            frame.errors.extend(state.near_miss(frame));
        }
        frame.messages.retain(|message| !state.mocked.contains(&message.sender));
        if let Some(flood) = state.flood(&frame.messages) {
            frame.errors.push(flood);
            frame.messages.retain(|message| weight(&message.content) <= HEAVIEST_CONTENT);
            frame.messages.truncate(SHOWN_OF_FLOOD);
        }
        let is_carried = self.description.messaging.as_ref().is_some_and(|it| !it.delivers);
        for message in &mut frame.messages {
            if is_carried {
                message.fate = state.network.fate(message, next);
                message.fate.is_for_mock = state.mocked.contains(&message.receiver);
                state.queue(message);
            } else {
                message.fate = Fate { arrivals: vec![next], ..Fate::default() };
                state.sent += 1;
            }
        }
    }
}

impl<G: DerefMut<Target: Game>> Game for PostOffice<G> {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.state = State::new(seed);
        self.system.reset(seed, frame).map(|()| self.sort(frame))
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let (state, mut injected) = (&mut self.state, Vec::new());
        self.commands.clear();
        for command in commands {
            let order = command.as_ref().and_then(Order::of);
            self.commands.push(command.clone().filter(|_| order.is_none()));
            match order {
                Some(Order::Inject(mut message, after)) => {
                    message.fate = Fate {
                        is_injected: true,
                        is_for_mock: state.mocked.contains(&message.receiver),
                        is_reordered: false,
                        arrivals: vec![frame.step + after],
                    };
                    state.queue(&message);
                    injected.push(message);
                }
                Some(Order::Mock(names)) => state.mocked.extend(names),
                Some(Order::Disturb(faults)) => state.network.faults = faults,
                None => {}
            }
        }
        let later = state.under_way.split_off(&(frame.step + 1, false, 0));
        let arriving = std::mem::replace(&mut state.under_way, later).into_values();
        let arriving: Vec<_> = arriving.collect();
        if !arriving.is_empty() {
            self.system.deliver(arriving)?;
        }
        self.system.step(&self.commands, frame)?;
        self.sort(frame);
        frame.messages.splice(0..0, injected);
        Ok(())
    }

    fn end(&mut self) -> Result<(), GameError> {
        self.system.end()
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new((self.system.save()?, self.state.clone())))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        let (system, state): &(Snapshot, State) = snapshot.get()?;
        self.state = state.clone();
        self.system.restore(system)
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, GameError> {
        self.system.screenshot()
    }

    fn supervisor(&mut self) -> Option<&mut dyn Supervisor> {
        self.system.supervisor()?;
        Some(self)
    }
}

impl<G: DerefMut<Target: Game>> Supervisor for PostOffice<G> {
    fn configure(&mut self, settings: &Settings) -> Result<bool, GameError> {
        let is_done = self.system.supervisor().map_or(Ok(false), |it| it.configure(settings))?;
        self.description = order::declared_in(self.system.describe());
        Ok(is_done)
    }

    fn set_reuse(&mut self, reuse: Reuse, fault: &SharedFault) -> bool {
        self.system.supervisor().is_some_and(|it| it.set_reuse(reuse, fault))
    }

    fn linger(&mut self, time: std::time::Duration) {
        self.system.supervisor().into_iter().for_each(|it| it.linger(time));
    }

    fn finish(&mut self) -> Result<(), GameError> {
        self.system.supervisor().map_or(Ok(()), Supervisor::finish)
    }

    fn output_tail(&mut self) -> String {
        self.system.supervisor().map(|it| it.output_tail()).unwrap_or_default()
    }
}
