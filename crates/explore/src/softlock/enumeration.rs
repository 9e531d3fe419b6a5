//! Playing every move in every state, which is what a proof takes.
//!
//! It walks to the nearest untried move along the moves it knows, and goes back only to its start.
//! So it needs no saving, and keeps checking that a state always answers a move alike.

use playproof_core::driver::START_COST;
use playproof_core::random::Random;
use playproof_protocol::{Movement, Value};
use playproof_search::claim::{Gap, Gaps};
use playproof_search::graph::{ENDED, Edge, EdgeId, Graph, MET, ROOT};
use playproof_search::key::{Detail, Ground, Keys, digest, field_names, fields};
use playproof_search::moves::available;
use rustc_hash::FxHashMap;

use crate::Move;
use crate::play::{CheckedPlay, Mark, Stage};
use crate::verdicts::Verdicts;

/// How many waits show which fields are clocks.
const CLOCK_TICKS: usize = 3;
/// Random walks test a finished graph: how long each is, and how many steps they take at least.
const AUDIT_WALK: usize = 600;
const LEAST_AUDIT: usize = 1800;
/// How many processes they may start.
const AUDIT_STARTS: u64 = 20;

/// What was found.
#[derive(Default)]
pub struct Count {
    pub steps: u64,
    pub states: usize,
    /// Whether nothing was left untried, and the game always answered alike.
    pub is_complete: bool,
    /// What keeps it from being a proof, even if it is complete.
    pub gaps: Gaps,
    /// The states, and what gave their keys.
    pub graph: Graph,
    pub keys: Keys,
    /// The shortest moves found to the goal, from where it began.
    pub to_goal: Option<Vec<Move>>,
    /// The shortest moves found to a state that is locked, from where it began.
    pub to_lock: Option<Vec<Move>>,
}

impl Count {
    /// Whether every move was played in every state that was told apart.
    pub fn has_played_all(&self) -> bool {
        self.is_complete && !self.gaps.iter().any(|gap| matches!(gap, Gap::UnlistedArguments(_)))
    }
}

/// Why it ends early.
enum Halt {
    OutOfSteps,
    /// Something that the game doesn't show matters, so observations don't tell its states apart.
    HiddenState,
}

type Walked<T = ()> = Result<T, Halt>;

struct Enumeration<'a, 'b> {
    play: CheckedPlay<'a>,
    verdicts: &'b mut Verdicts,
    budget: u64,
    start: (Mark, Ground),
    keys: Keys,
    /// For each field that is a clock, how far it advances in a step.
    clocks: Vec<Option<f64>>,
    graph: Graph,
    here: usize,
    choices: Vec<Move>,
    choice_numbers: FxHashMap<u64, usize>,
    gaps: Gaps,
}

/// Counts the states after the stage's opening. Checks that fail on the way go to `verdicts`.
pub fn take(stage: Stage<'_>, budget: u64, verdicts: &mut Verdicts) -> Count {
    // Free movement has no end of moves or of places.
    let is_countable = matches!(stage.description.movement, Movement::None | Movement::Grid { .. });
    let Some(mut play) = CheckedPlay::new(stage).ok().filter(|_| is_countable) else {
        return Count::default();
    };
    let mut keys = Keys::default();
    play.restart(|play, _| keys.observe(play.seen()));
    let Some(mark) = play.mark() else { return Count { steps: play.effort(), ..Count::default() } };
    let mut enumeration = Enumeration {
        budget: play.effort().saturating_add(budget),
        play,
        verdicts,
        start: (mark, keys.ground.clone()),
        keys,
        clocks: Vec::new(),
        graph: Graph::default(),
        here: ROOT,
        choices: Vec::new(),
        choice_numbers: FxHashMap::default(),
        gaps: Gaps::default(),
    };
    let ending = enumeration
        .find_clocks()
        .and_then(|()| enumeration.fill())
        .and_then(|()| enumeration.audit());
    enumeration.count(ending)
}

impl Enumeration<'_, '_> {
    fn count(self, ending: Walked) -> Count {
        let Self { play, graph, choices, clocks, mut gaps, keys, .. } = self;
        let mut count =
            Count { steps: play.effort(), states: graph.states(), keys, ..Count::default() };
        if count.states == 0 {
            return count;
        }
        let command = |(state, place): EdgeId| choices[graph.edges[state][place].choice].clone();
        let spell =
            |(way, _): (Vec<EdgeId>, usize)| way.into_iter().map(command).collect::<Vec<Move>>();
        count.to_goal = graph.way(ROOT, |state| state == MET).map(spell);
        if matches!(ending, Err(Halt::HiddenState)) {
            return count;
        }
        let locked = graph.locked();
        let to_lock = graph.way(ROOT, |state| locked[state]).map(spell);
        let names = field_names(play.stage.description).zip(&clocks);
        names.filter(|it| it.1.is_some()).for_each(|(name, _)| gaps.add(Gap::IgnoredField(name)));
        if let Some(goal) = play.stage.goal {
            gaps.merge(&Gaps::of_condition(&goal.expr, play.stage.description));
        }
        Count { is_complete: ending.is_ok(), gaps, to_lock, graph, ..count }
    }

    /// A field that advances by the same amount at every step tells the time, and not the state.
    fn find_clocks(&mut self) -> Walked {
        let mut ticks: Vec<Vec<Option<f64>>> = Vec::new();
        while ticks.len() < CLOCK_TICKS && self.play.can_step() {
            ticks.push(self.play(None)?);
        }
        let steady = |(place, first): (usize, &Option<f64>)| {
            first.filter(|by| *by != 0.0 && ticks.iter().all(|it| is_tick(it[place], *by)))
        };
        self.clocks = ticks.first().into_iter().flatten().enumerate().map(steady).collect();
        self.keys.ignored = self.clocks.iter().map(Option::is_some).collect();
        self.start_over()
    }

    /// Tries every move in every state.
    fn fill(&mut self) -> Walked {
        loop {
            let is_open = |state| self.graph.untried(state).is_some();
            let Some((way, state)) = self.graph.way(self.here, is_open) else {
                if self.graph.way(ROOT, is_open).is_none() {
                    return Ok(());
                }
                self.start_over()?;
                continue;
            };
            if self.follow(&way)?
                && let Some(place) = self.graph.untried(state)
            {
                self.try_out((state, place))?;
            }
        }
    }

    fn try_out(&mut self, turn @ (state, place): EdgeId) -> Walked {
        self.step(turn)?;
        // After a long walk the game may have ended by its time limit, whatever the move was.
        if self.here == ENDED && self.play.belief().over() {
            let way = self.graph.way(ROOT, |it| it == state).map(|it| it.0).unwrap_or_default();
            self.start_over()?;
            if !self.follow(&way)? {
                return Err(Halt::HiddenState);
            }
            self.step(turn)?;
        }
        self.graph.edges[state][place].to = Some(self.here);
        Ok(())
    }

    /// Looks for hidden state, such as a timer, by long random walks on the finished graph.
    fn audit(&mut self) -> Walked {
        let mut random = Random::new(self.play.stage.seed, self.play.stage.agent() as u64 + 1);
        let edges: usize = self.graph.edges.iter().map(Vec::len).sum();
        self.budget = u64::MAX;
        let most_overhead = self.play.overhead() + AUDIT_STARTS * START_COST;
        for step in 0..edges.max(LEAST_AUDIT) {
            if self.play.overhead() > most_overhead {
                break;
            }
            if self.here < ROOT || step % AUDIT_WALK == 0 {
                self.start_over()?;
            }
            // The first walk only waits, which is the first edge of every state.
            let choices = if step < AUDIT_WALK / 2 { 1 } else { self.graph.edges[self.here].len() };
            self.follow(&[(self.here, random.below(choices))])?;
        }
        let is_open = |state| self.graph.untried(state).is_some();
        self.graph.way(ROOT, is_open).map_or(Ok(()), |_| Err(Halt::HiddenState))
    }

    /// Plays moves that were tried before, and tells whether it got to their end.
    fn follow(&mut self, way: &[EdgeId]) -> Walked<bool> {
        for &(state, place) in way {
            self.step((state, place))?;
            if self.graph.edges[state][place].to != Some(self.here) {
                return if self.here == ENDED { Ok(false) } else { Err(Halt::HiddenState) };
            }
        }
        Ok(true)
    }

    fn start_over(&mut self) -> Walked {
        self.play.return_to(&self.start.0);
        self.keys.ground.clone_from(&self.start.1);
        self.verdicts.collect(&mut self.play);
        self.arrive();
        if self.here == ROOT { Ok(()) } else { Err(Halt::HiddenState) }
    }

    fn step(&mut self, (state, place): EdgeId) -> Walked {
        let ticks = self.play(self.choices[self.graph.edges[state][place].choice].clone())?;
        self.arrive();
        // What only looked like a clock, such as hunger before the first meal, is state after all.
        let mut clocks = ticks.into_iter().zip(&self.clocks);
        let keeps_time = clocks.all(|(tick, clock)| clock.is_none_or(|by| is_tick(tick, by)));
        if keeps_time || self.here < ROOT { Ok(()) } else { Err(Halt::HiddenState) }
    }

    /// Plays one step, and tells how far each field advanced.
    fn play(&mut self, next: Move) -> Walked<Vec<Option<f64>>> {
        if self.play.effort() >= self.budget || self.verdicts.has_had_enough() {
            return Err(Halt::OutOfSteps);
        }
        let before: Vec<_> = fields(self.play.belief()).map(Value::as_f64).collect();
        self.play.step(next);
        self.keys.observe(self.play.seen());
        self.verdicts.collect(&mut self.play);
        let pairs = fields(self.play.belief()).zip(before);
        Ok(pairs.map(|(now, before)| Some(now.as_f64()? - before?)).collect())
    }

    /// Finds out which state play is in, and what can be done there.
    fn arrive(&mut self) {
        self.here = match () {
            () if self.play.now.has_met_goal => return self.here = MET,
            () if !self.play.can_step() => return self.here = ENDED,
            () => self.graph.state(self.keys.of(self.play.belief())),
        };
        if self.graph.edges[self.here].is_empty() {
            self.gaps.merge(&Gaps::of_game(self.play.belief()));
        }
        // Another branch may come to this state knowing of more to act on.
        for next in available(self.play.belief(), &mut self.gaps) {
            let key = digest(next.as_ref().map(|it| (&it.action, Detail::Exact.of_all(&it.args))));
            let choice = *self.choice_numbers.entry(key).or_insert_with(|| {
                self.choices.push(next);
                self.choices.len() - 1
            });
            let edges = &mut self.graph.edges[self.here];
            if edges.iter().all(|edge| edge.choice != choice) {
                edges.push(Edge { choice, to: None });
            }
        }
    }
}

fn is_tick(advance: Option<f64>, usual: f64) -> bool {
    advance.is_some_and(|advance| (advance - usual).abs() <= usual.abs() * 1e-6)
}
