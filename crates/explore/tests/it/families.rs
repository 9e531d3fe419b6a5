//! Generated games with timers, counters, hidden state and momentum, and a brute-force search of
//! their whole state that shares no code with Playproof's.

use std::collections::{HashMap, HashSet};

use playproof_core::random::Random;
use playproof_protocol::{
    Action, Command, Description, Frame, Game, GameError, Point, Snapshot, Type, Value,
};

const ACTIONS: [&str; 4] = ["wait", "left", "right", "press"];

/// What stands between the start of a track and its end.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// The gate is open from one step until another.
    Timer { opens: u32, shuts: u32 },
    /// Input is ignored for so many steps.
    FadeIn(u32),
    /// The gate is open after so many presses at the start, or exactly so many. The count stops at `most`.
    Counter { needed: u32, most: u32, is_exact: bool },
    /// A press shuts the gate for so many steps, or for good.
    Cooldown(Option<u32>),
    /// The gate opens after these actions in a row, at two bits each.
    Combination { code: u32, length: u32 },
    /// The runner has momentum, a press jumps, and there is a pit so many quarter cells wide.
    Pit { width: i32, airtime: u32 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    /// In quarter cells.
    x: i32,
    speed: i32,
    /// The timer, the count or whatever else the rule keeps.
    memory: u32,
    has_fallen: bool,
}

#[derive(Clone, Debug)]
pub struct Track {
    description: Description,
    pub rule: Rule,
    gate: i32,
    end: i32,
    /// Whether a field shows the state's `memory`.
    is_shown: bool,
    state: State,
}

impl Track {
    pub fn generate(seed: u64) -> Self {
        let random = &mut Random::new(seed, 0);
        let mut below = |count: usize| random.below(count) as u32;
        let span = [5, 40, 300, 900][below(4) as usize] + below(20);
        let rule = match seed % 6 {
            0 => Rule::Timer { opens: span, shuts: span + [0, 1, 10, 200][below(4) as usize] },
            1 => Rule::FadeIn(span),
            2 => Rule::Counter {
                needed: 1 + below(40),
                most: 1 + below(60),
                is_exact: below(2) == 0,
            },
            3 => Rule::Cooldown((below(3) > 0).then_some(span)),
            4 => Rule::Combination { code: below(256), length: 2 + below(3) },
            _ => Rule::Pit { width: 1 + below(16) as i32, airtime: 2 + below(4) },
        };
        let gate = 4 * (1 + below(3) as i32);
        let end = gate + if let Rule::Pit { width, .. } = rule { width + 4 } else { 4 };
        let is_shown = below(2) == 0;
        let mut game = Description::new("track");
        game.add_agent("runner");
        game.add_agent_field("speed", Type::Float);
        game.add_game_field("memory", Type::Int);
        game.actions = ACTIONS[1..].iter().map(|name| Action::new(*name)).collect();
        (game.saves, game.reusable) = (below(4) > 0, true);
        game.shows_all_state = is_shown && below(4) > 0;
        Self { description: game, rule, gate, end, is_shown, state: State::default() }
    }

    fn is_won(&self, state: State) -> bool {
        state.x >= self.end
    }

    fn is_over(&self, state: State) -> bool {
        self.is_won(state) || state.has_fallen
    }

    fn after(&self, mut state: State, action: usize) -> State {
        let (push, is_press) = ([0, -1, 1, 0][action], action == 3);
        let memory = state.memory;
        let (memory, is_open, is_heard) = match self.rule {
            Rule::Timer { opens, shuts } => {
                ((memory + 1).min(shuts), (opens..shuts).contains(&memory), true)
            }
            Rule::FadeIn(steps) => ((memory + 1).min(steps), true, memory == steps),
            Rule::Counter { needed, most, is_exact } => {
                let count = (memory + u32::from(is_press && state.x == 0)).min(most);
                (count, count == needed || (count > needed && !is_exact), true)
            }
            Rule::Cooldown(steps) if is_press && memory == 0 => (steps.unwrap_or(1), false, true),
            Rule::Cooldown(steps) => {
                (memory.saturating_sub(u32::from(steps.is_some())), memory == 0, true)
            }
            Rule::Combination { code, length } => {
                let mask = (1 << (2 * length)) - 1;
                let is_open = memory == code & mask;
                (if is_open { memory } else { (memory << 2 | action as u32) & mask }, is_open, true)
            }
            Rule::Pit { width, airtime } => {
                if memory == 0 {
                    state.speed = (state.speed + push).clamp(-3, 3);
                }
                state.memory =
                    if is_press && memory == 0 { airtime } else { memory.saturating_sub(1) };
                state.x = (state.x + state.speed).max(0);
                let is_over_pit = (self.gate..self.gate + width).contains(&state.x);
                state.has_fallen = is_over_pit && state.memory == 0;
                return state;
            }
        };
        let to = (state.x + 4 * push).max(0);
        let x = if is_heard && (is_open || to != self.gate) { to } else { state.x };
        State { x, memory, ..state }
    }

    pub fn state_after(&self, moves: &[Option<Command>]) -> State {
        moves.iter().fold(State::default(), |state, next| self.after(state, number_of(next)))
    }

    /// Every state that can follow `start`, with those that each leads to.
    fn states_from(&self, start: State) -> HashMap<State, Vec<State>> {
        let (mut found, mut stack) = (HashMap::new(), vec![start]);
        while let Some(state) = stack.pop() {
            found.entry(state).or_insert_with(|| {
                let actions = if self.is_over(state) { 0 } else { ACTIONS.len() };
                let next: Vec<_> = (0..actions).map(|action| self.after(state, action)).collect();
                stack.extend(&next);
                next
            });
        }
        found
    }

    pub fn can_be_won_from(&self, start: State) -> bool {
        self.states_from(start).keys().any(|state| self.is_won(*state))
    }

    /// Whether play can come to a state where it goes on for ever, and can't be won.
    pub fn has_softlock(&self) -> bool {
        let all = self.states_from(State::default());
        let mut sources: HashMap<State, Vec<State>> = HashMap::new();
        for (state, next) in &all {
            next.iter().for_each(|to| sources.entry(*to).or_default().push(*state));
        }
        let mut hopeless: HashSet<State> = all.keys().copied().collect();
        let mut stack: Vec<State> = all.keys().copied().filter(|it| self.is_won(*it)).collect();
        while let Some(state) = stack.pop() {
            if hopeless.remove(&state) {
                stack.extend(sources.get(&state).into_iter().flatten());
            }
        }
        loop {
            let before = hopeless.clone();
            hopeless.retain(|state| all[state].iter().any(|next| before.contains(next)));
            if hopeless.len() == before.len() {
                return !hopeless.is_empty();
            }
        }
    }

    fn show(&self, frame: &mut Frame) -> Result<(), GameError> {
        let state = self.state;
        (frame.won, frame.over) = (self.is_won(state), self.is_over(state));
        frame.fields.push(if self.is_shown { state.memory.into() } else { Value::Int(0) });
        frame.observations[0].position = Point::new(f64::from(state.x) / 4.0, 0.0, 0.0);
        frame.observations[0].fields.push((f64::from(state.speed) / 4.0).into());
        Ok(())
    }
}

fn number_of(command: &Option<Command>) -> usize {
    command.as_ref().map_or(0, |it| ACTIONS.iter().position(|name| it.action == *name).unwrap())
}

impl Game for Track {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.state = State::default();
        self.show(frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        self.state = self.after(self.state, number_of(&commands[0]));
        self.show(frame)
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new(self.state))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        self.state = *snapshot.get()?;
        Ok(())
    }
}
