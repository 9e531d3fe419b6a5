use std::sync::Arc;

use playproof_monitor::Truth;
use playproof_protocol::{KindId, Value};

use super::eval::point;
use super::{Arithmetic, Awake, Context, Expr, Lattice, Model, Variable, World};
use crate::belief::Belief;

/// Something that must be followed from the first step on, because it depends on earlier steps.
#[derive(Clone, Debug)]
pub struct Tracker {
    /// What is followed.
    pub what: Tracked,
    /// If it reads an entity variable: that variable and its kind. It is then followed for each
    /// entity, from the step at which the agent first saw it.
    pub per_entity: Option<(Variable, Option<KindId>)>,
}

/// What a [`Tracker`] follows.
#[derive(Clone, Debug)]
pub enum Tracked {
    /// `prev(x)`.
    Previous(Expr),
    /// An aggregate of a value over the steps at which a condition holds. It is missing at a step
    /// at which either is, and later steps leave that one out.
    Aggregate(Aggregate, Expr, Expr),
    /// The share of an area's cells that a position has been in.
    Covered(Arc<Lattice>, Box<[Expr; 3]>),
    /// A model, in its state before the first step.
    Model(Box<dyn Model>),
    /// One of the values of the model at a place. It has started once it isn't missing.
    Part(usize, usize),
}

/// A running aggregate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Aggregate {
    Min,
    Max,
    Mean,
    Sum,
}

/// The state of all trackers for one agent or trace. Its size doesn't grow with the steps.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    trackers: Arc<[Tracker]>,
    /// For each tracker one register, or one for each entity by its place in the belief.
    registers: Vec<Vec<Register>>,
    /// For each tracker that rests when its entity does, the entities that it has yet to follow.
    awake: Vec<Option<Awake>>,
}

#[derive(Clone, Debug, Default)]
struct Register {
    value: Value,
    /// The latest input of `prev`, or an aggregate's total.
    held: Value,
    /// What rounding has dropped from the total so far.
    lost: f64,
    count: usize,
    started: bool,
    visited: Arc<Vec<u64>>,
    model: Option<Box<dyn Model>>,
}

/// One step's input to a tracker.
enum Sample {
    Value(Value),
    Skipped,
    Cell(Option<usize>),
}

impl Memory {
    /// The state before the first step. A tracker may read only those before it.
    pub fn new(trackers: Arc<[Tracker]>) -> Self {
        let mut memory = Self::default();
        memory.follow(trackers);
        memory
    }

    fn follow(&mut self, trackers: Arc<[Tracker]>) {
        self.registers.resize(trackers.len(), Vec::new());
        self.trackers = trackers;
        for place in self.awake.len()..self.trackers.len() {
            let rests = self.trackers[place].rests(|it, variable| self.rests_with(it, variable));
            self.awake.push(rests.then(Awake::default));
        }
    }

    /// Whether the tracker at `place` comes to rest with the entity that `variable` names.
    pub(crate) fn rests_with(&self, place: usize, variable: Variable) -> bool {
        self.awake.get(place).is_some_and(Option::is_some)
            && self.trackers[place].per_entity.is_some_and(|(own, _)| own == variable)
    }

    /// The most steps that those take to follow their entity to rest.
    pub(crate) fn lag(&self) -> usize {
        self.awake.iter().flatten().count()
    }

    /// Whether there is nothing to follow.
    pub fn is_empty(&self) -> bool {
        self.trackers.is_empty()
    }

    /// Takes in one step. Call it once a step, before evaluating anything at that step.
    #[inline]
    pub fn advance(&mut self, world: World<'_>) {
        self.advance_from(0, world);
    }

    /// Follows `trackers`, which begin with its own. The new ones take in this step as their first.
    pub(crate) fn extend(&mut self, trackers: Arc<[Tracker]>, world: World<'_>) {
        let first = self.trackers.len();
        self.follow(trackers);
        self.advance_from(first, world);
    }

    #[inline]
    fn advance_from(&mut self, first: usize, world: World<'_>) {
        for place in first..self.trackers.len() {
            match (self.trackers[place].per_entity, world.belief) {
                (None, _) => self.feed(place, 0, world, &[]),
                (Some(each), Some(belief)) => self.feed_each(place, each, belief, world),
                (Some(_), None) => {}
            }
        }
    }

    fn feed_each(
        &mut self,
        place: usize,
        (variable, kind): (Variable, Option<KindId>),
        belief: &Belief,
        world: World<'_>,
    ) {
        let (lag, mut awake) = (self.lag(), self.awake[place].take());
        let mut feed = |entity: usize| {
            let known = &belief.known[entity];
            if kind.is_none_or(|kind| known.is_a(kind)) {
                self.feed(place, entity, world, &[(variable, known.id.clone().into())]);
            }
            false
        };
        match &mut awake {
            Some(awake) => awake.read_each((belief, world), lag, feed),
            None => (0..belief.known.len()).for_each(|entity| _ = feed(entity)),
        }
        self.awake[place] = awake;
    }

    fn feed(
        &mut self,
        place: usize,
        register: usize,
        world: World<'_>,
        bindings: &super::Bindings,
    ) {
        let tracked = &self.trackers[place].what;
        if let Tracked::Model(fresh) = tracked {
            let begun = self.registers[place].pop().and_then(|register| register.model);
            let mut model = begun.unwrap_or_else(|| fresh.clone());
            model.advance(&Context::new(world, self));
            return self.registers[place]
                .push(Register { model: Some(model), ..Register::default() });
        }
        let sample = tracked.sample(&Context { bindings, ..Context::new(world, self) });
        let registers = &mut self.registers[place];
        if registers.len() <= register {
            registers.resize_with(register + 1, Register::default);
        }
        registers[register].take(tracked, sample);
    }

    /// The models that have had a step.
    pub fn models(&self) -> impl Iterator<Item = &dyn Model> {
        self.registers.iter().filter_map(|registers| registers.first()?.model.as_deref())
    }

    /// The value of the tracker at `place`, if that is a part of a model.
    fn part(&self, place: usize) -> Option<Value> {
        let Tracked::Part(model, part) = self.trackers.get(place)?.what else { return None };
        Some(self.registers[model].first()?.model.as_ref()?.value(part))
    }

    fn register(&self, place: usize, context: &Context<'_>) -> Option<&Register> {
        let register = match self.trackers.get(place)?.per_entity {
            None => 0,
            Some((variable, _)) => {
                context.world.belief?.place_of(context.variable(variable).as_str()?)?
            }
        };
        self.registers[place].get(register)
    }

    pub(super) fn value(&self, place: usize, context: &Context<'_>) -> Value {
        if let Some(value) = self.part(place) {
            return value;
        }
        if context.stale.is_some()
            && let Some(Tracker { what: Tracked::Previous(of), .. }) = self.trackers.get(place)
        {
            // What is out of sight now is no fresher for being read one step back.
            let has_doubts = |belief: &Belief| belief.known.iter().any(|known| known.is_doubted);
            if of.value(context).is_missing() && context.world.belief.is_some_and(has_doubts) {
                return Value::Missing;
            }
        }
        if context.stale.is_some()
            && let Some(Tracker { what: what @ Tracked::Aggregate(..), .. }) =
                self.trackers.get(place)
        {
            // Sampling notes what it reads out of sight.
            what.sample(context);
        }
        self.register(place, context).map_or(Value::Missing, |register| register.value.clone())
    }

    pub(super) fn has_started(&self, place: usize, context: &Context<'_>) -> bool {
        match self.part(place) {
            Some(value) => {
                !value.is_missing()
                    || self.models().any(|it| it.fault().is_some_and(|it| !it.is_damage))
            }
            None => self.register(place, context).is_some_and(|register| register.started),
        }
    }
}

impl Tracked {
    fn sample(&self, context: &Context<'_>) -> Sample {
        match self {
            Self::Previous(of) => Sample::Value(of.value(context)),
            Self::Aggregate(_, of, condition) => match condition.truth(context) {
                Truth::True => Sample::Value(of.value(context)),
                Truth::Unknown => Sample::Value(Value::Missing),
                Truth::False => Sample::Skipped,
            },
            Self::Covered(lattice, position) => point(position, context)
                .map_or(Sample::Value(Value::Missing), |point| {
                    Sample::Cell(lattice.cell_of(point))
                }),
            Self::Model(_) | Self::Part(..) => Sample::Skipped,
        }
    }
}

impl Register {
    fn take(&mut self, tracked: &Tracked, sample: Sample) {
        let is_first = !self.started;
        self.started |= !matches!(sample, Sample::Skipped);
        self.value = match (tracked, sample) {
            (Tracked::Previous(_), Sample::Value(now)) if is_first => {
                self.held = now.clone();
                now
            }
            (Tracked::Previous(_), Sample::Value(now)) => std::mem::replace(&mut self.held, now),
            (Tracked::Aggregate(aggregate, ..), Sample::Value(now)) if !now.is_missing() => {
                self.add(*aggregate, now);
                self.result(*aggregate)
            }
            (Tracked::Aggregate(aggregate, ..), Sample::Skipped) => self.result(*aggregate),
            (Tracked::Covered(lattice, _), Sample::Cell(cell)) => {
                cell.inspect(|cell| self.visit(*cell, lattice.len()));
                lattice.share(self.count).into()
            }
            _ => Value::Missing,
        };
    }

    fn add(&mut self, aggregate: Aggregate, value: Value) {
        self.count += 1;
        self.held = match aggregate {
            _ if self.count == 1 => value,
            Aggregate::Min => Arithmetic::Least.apply(&self.held, &value),
            Aggregate::Max => Arithmetic::Greatest.apply(&self.held, &value),
            Aggregate::Mean | Aggregate::Sum => {
                let total = Arithmetic::Add.apply(&self.held, &value);
                // Neumaier's compensation: without it the mean of many 0.4s comes to exceed 0.4.
                if let (Value::Float(sum), Some(a), Some(b)) =
                    (&total, self.held.as_f64(), value.as_f64())
                    && sum.is_finite()
                {
                    self.lost += if a.abs() >= b.abs() { (a - sum) + b } else { (b - sum) + a };
                }
                total
            }
        };
    }

    fn result(&self, aggregate: Aggregate) -> Value {
        match (aggregate, &self.held) {
            (Aggregate::Sum, _) if self.count == 0 => Value::Int(0),
            (Aggregate::Sum, Value::Float(sum)) => (sum + self.lost).into(),
            (Aggregate::Mean, Value::Float(sum)) if sum.is_finite() => {
                let count = self.count as f64;
                let rough = sum / count;
                (rough + (rough.mul_add(-count, *sum) + self.lost) / count).into()
            }
            (Aggregate::Mean, total) => Arithmetic::Divide.apply(total, &self.count.into()),
            (_, held) => held.clone(),
        }
    }

    fn visit(&mut self, cell: usize, cells: usize) {
        let (word, bit) = (cell / 64, 1 << (cell % 64));
        if self.visited.get(word).is_none_or(|visited| visited & bit == 0) {
            let visited = Arc::make_mut(&mut self.visited);
            visited.resize(cells.div_ceil(64), 0);
            visited[word] |= bit;
            self.count += 1;
        }
    }
}
