//! Tactics: guarded actions, and rules for choosing among them.

use std::fmt;
use std::sync::Arc;

use playproof_protocol::{Command, Text, Value};

use crate::belief::Belief;
use crate::goal::{Combine, Goal};
use crate::message::Recipient;
use crate::random::Random;

/// What an action does. Only a command or a wait takes a game step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Effect {
    /// Send a command to the game.
    Command(Command),
    /// Let a step pass.
    Wait,
    /// Achieve this goal, then go on with the current one. If it fails, so does the current one.
    Before(Goal),
    /// Achieve this goal once the current one is achieved.
    After(Goal),
    /// Send a message with a topic and a value.
    Send(Recipient, Text, Value),
    /// Give up the current goal.
    Abort,
}

impl From<Command> for Effect {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<Goal> for Effect {
    fn from(goal: Goal) -> Self {
        Self::Before(goal)
    }
}

/// A way to choose one action at each step. It is immutable and cheap to clone.
///
/// The choice starts from the top at every step, so a half-done sequence never hides an action of
/// higher priority. An action that takes no step is chosen at most once a step.
#[derive(Clone)]
pub struct Tactic {
    node: Arc<Node>,
    /// The number of nodes from here down, each of which has one mark in a [`Cursor`].
    size: usize,
}

type Guard = Box<dyn Fn(&Belief) -> bool + Send + Sync>;
type GuardedAction = Box<dyn Fn(&Belief) -> Option<Effect> + Send + Sync>;

enum Node {
    Action(Text, GuardedAction),
    Guarded(Text, Guard, Tactic),
    Once(Tactic),
    FirstOf(Vec<Tactic>),
    AnyOf(Vec<Tactic>),
    Sequence(Vec<Tactic>),
}

/// An action that is always enabled.
pub fn act<E: Into<Effect>>(
    name: impl Into<Text>,
    action: impl Fn(&Belief) -> E + Send + Sync + 'static,
) -> Tactic {
    Tactic::new(Node::Action(name.into(), Box::new(move |belief| Some(action(belief).into()))))
}

/// An action that is enabled when `find` finds something, which is handed to `action`.
pub fn act_on<T, E: Into<Effect>>(
    name: impl Into<Text>,
    find: impl Fn(&Belief) -> Option<T> + Send + Sync + 'static,
    action: impl Fn(&Belief, T) -> E + Send + Sync + 'static,
) -> Tactic {
    let guarded = move |belief: &Belief| find(belief).map(|found| action(belief, found).into());
    Tactic::new(Node::Action(name.into(), Box::new(guarded)))
}

/// The action that gives up the current goal, which is then `unreachable`.
pub fn abort() -> Tactic {
    act("abort", |_| Effect::Abort)
}

/// One of the enabled tactics, chosen by the agent's seeded random stream.
pub fn any_of(tactics: impl IntoIterator<Item = Tactic>) -> Tactic {
    Tactic::new(Node::AnyOf(tactics.into_iter().collect()))
}

impl Combine for Tactic {
    fn seq(parts: Vec<Self>) -> Self {
        Self::new(Node::Sequence(parts))
    }

    fn first_of(parts: Vec<Self>) -> Self {
        Self::new(Node::FirstOf(parts))
    }
}

impl Tactic {
    fn new(node: Node) -> Self {
        let below = match &node {
            Node::Action(..) => 0,
            Node::Guarded(_, _, inner) | Node::Once(inner) => inner.size,
            Node::FirstOf(parts) | Node::AnyOf(parts) | Node::Sequence(parts) => {
                parts.iter().map(|part| part.size).sum()
            }
        };
        Self { node: Arc::new(node), size: below + 1 }
    }

    /// Enables this tactic only while `guard` holds. A `stalled` verdict calls the guard `name`.
    pub fn when(
        self,
        name: impl Into<Text>,
        guard: impl Fn(&Belief) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self::new(Node::Guarded(name.into(), Box::new(guard), self))
    }

    /// Enables this tactic only until it has run to its end once within the current goal.
    pub fn once(self) -> Self {
        Self::new(Node::Once(self))
    }

    fn choose(
        &self,
        marks: &mut [u64],
        belief: &Belief,
        random: &mut Random,
    ) -> Option<Chosen<'_>> {
        let (mark, below) = marks.split_first_mut()?;
        match &*self.node {
            Node::Action(_, _) if *mark == belief.step() + 1 => None,
            Node::Action(name, action) => {
                let effect = action(belief)?;
                if !matches!(effect, Effect::Command(_) | Effect::Wait) {
                    *mark = belief.step() + 1;
                }
                Some(Chosen { name, effect, is_last: true })
            }
            Node::Guarded(_, guard, inner) => {
                guard(belief).then(|| inner.choose(below, belief, random))?
            }
            Node::Once(_) if *mark == 1 => None,
            Node::Once(inner) => {
                inner.choose(below, belief, random).inspect(|chosen| *mark = chosen.is_last.into())
            }
            Node::FirstOf(parts) => {
                placed(parts).find_map(|(at, part)| part.choose(&mut below[at..], belief, random))
            }
            Node::AnyOf(parts) => {
                let mut parts: Vec<_> = placed(parts).collect();
                random.shuffle(&mut parts);
                parts.iter().find_map(|(at, part)| part.choose(&mut below[*at..], belief, random))
            }
            Node::Sequence(parts) => {
                let (at, part) = placed(parts).nth(*mark as usize)?;
                let chosen = part.choose(&mut below[at..], belief, random)?;
                *mark = (*mark + u64::from(chosen.is_last)) % parts.len() as u64;
                Some(Chosen { is_last: chosen.is_last && *mark == 0, ..chosen })
            }
        }
    }

    fn list_guards_off(&self, marks: &[u64], belief: &Belief, off: &mut Vec<Text>) {
        let (mark, below) = (marks[0], &marks[1..]);
        let mut visit =
            |(at, part): (usize, &Tactic)| part.list_guards_off(&below[at..], belief, off);
        match &*self.node {
            Node::Action(name, _) => off.push(name.clone()),
            Node::Guarded(name, guard, _) if !guard(belief) => off.push(name.clone()),
            Node::Guarded(_, _, inner) | Node::Once(inner) => visit((0, inner)),
            Node::FirstOf(parts) | Node::AnyOf(parts) => placed(parts).for_each(visit),
            Node::Sequence(parts) => placed(parts).skip(mark as usize).take(1).for_each(visit),
        }
    }
}

/// Each part with the offset of its marks.
fn placed(parts: &[Tactic]) -> impl Iterator<Item = (usize, &Tactic)> {
    parts.iter().scan(0, |next, part| Some((std::mem::replace(next, *next + part.size), part)))
}

impl fmt::Debug for Tactic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.node {
            Node::Action(name, _) => name.fmt(f),
            Node::Guarded(name, _, inner) => write!(f, "{inner:?}.when({name:?})"),
            Node::Once(inner) => write!(f, "{inner:?}.once()"),
            Node::FirstOf(parts) => write!(f, "first_of({parts:?})"),
            Node::AnyOf(parts) => write!(f, "any_of({parts:?})"),
            Node::Sequence(parts) => write!(f, "seq({parts:?})"),
        }
    }
}

/// The action that a tactic chose.
pub(crate) struct Chosen<'a> {
    pub name: &'a Text,
    pub effect: Effect,
    /// Whether it ends the sequences that it is in.
    is_last: bool,
}

/// A tactic in use, with how far its sequences have got.
#[derive(Clone, Debug)]
pub(crate) struct Cursor {
    tactic: Tactic,
    marks: Vec<u64>,
}

impl Cursor {
    pub fn new(tactic: &Tactic) -> Self {
        Self { marks: vec![0; tactic.size], tactic: tactic.clone() }
    }

    pub fn choose(&mut self, belief: &Belief, random: &mut Random) -> Option<Chosen<'_>> {
        self.tactic.choose(&mut self.marks, belief, random)
    }

    /// Why nothing could be chosen.
    pub fn guards_off(&self, belief: &Belief) -> Vec<Text> {
        let mut off = Vec::new();
        self.tactic.list_guards_off(&self.marks, belief, &mut off);
        off
    }
}
