use std::sync::Arc;

use playproof_monitor::{Monitor, TooLarge, Truth};
use playproof_protocol::Value;

use super::Property;
use super::explain::{Evidence, untriggered};
use super::instance::Instance;
use crate::belief::{Belief, Known};
use crate::expr::{Awake, Context};
use crate::finding::{Attempt, Finding, Reason};

/// Where in play or in a trace a step is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    /// Its time. Properties without time bounds ignore it.
    pub nanos: i64,
    /// Its line, in a trace.
    pub line: Option<u64>,
}

/// One property being watched over one episode or trace.
#[derive(Clone)]
pub struct Watch {
    property: Arc<Property>,
    /// The monitor that each entity's instance starts from.
    fresh: Monitor<Evidence>,
    /// One, or one for each entity of the kind in the order first seen, absent while it is destroyed.
    instances: Vec<Option<Instance>>,
    /// Those that need this step, if the property lets any rest.
    awake: Option<Awake>,
    /// The result that speaks for the entities destroyed so far.
    ended: Option<Attempt>,
    atoms: Vec<Truth>,
    steps: u64,
    is_violated: bool,
    /// Whether an entity has been out of sight, for a property to which that can matter.
    has_lost_sight: bool,
}

impl Watch {
    /// Starts watching, unless the formula is past the monitor's limits.
    pub fn new(property: Arc<Property>) -> Result<Self, TooLarge> {
        let fresh = Monitor::new(&property.formula)?;
        let atoms = vec![Truth::Unknown; property.atoms.len() + property.actual_atoms.len()];
        let instances = match property.per_entity {
            None => vec![Some(Instance::new(&property, fresh.clone(), 0, None))],
            Some(_) => Vec::new(),
        };
        Ok(Self {
            property,
            fresh,
            instances,
            awake: None,
            ended: None,
            atoms,
            steps: 0,
            is_violated: false,
            has_lost_sight: false,
        })
    }

    /// The property watched.
    pub fn property(&self) -> &Arc<Property> {
        &self.property
    }

    /// Takes in one step. The context's memory must have been advanced to it.
    #[inline]
    pub fn step(&mut self, moment: Moment, context: &Context<'_>) {
        if !self.property.actual_atoms.is_empty() && !self.has_lost_sight {
            let mut entities = context.world.belief.into_iter().flat_map(Belief::entities);
            self.has_lost_sight = entities.any(|known| !known.in_sight);
        }
        if let (None, [Some(only)]) = (self.property.per_entity, &mut self.instances[..]) {
            self.is_violated =
                only.step(&self.property, (&mut self.atoms, self.has_lost_sight), moment, context);
        } else if let Some(belief) = context.world.belief {
            self.step_entities(belief, moment, context);
        }
        self.steps += 1;
    }

    fn step_entities(&mut self, belief: &Belief, moment: Moment, context: &Context<'_>) {
        let Some((variable, kind)) = self.property.per_entity else { return };
        let places = &belief.by_kind[kind.0];
        self.instances.resize_with(places.len(), || None);
        if self.steps == 0 && self.property.formula.ignores_repeats() && moment.line.is_none() {
            let is_own = |place| context.memory.rests_with(place, variable);
            let mut atoms = self.property.atoms.iter().chain(&self.property.actual_atoms);
            self.awake = atoms.all(|it| it.reads_only(variable, &is_own)).then(Awake::default);
        }
        let mut awake = self.awake.take();
        let mut step =
            |slot: usize| self.step_entity((slot, &belief.known[places[slot]]), moment, context);
        match &mut awake {
            Some(awake) => {
                awake.read_each((belief, context.world), context.memory.lag(), |place| {
                    places.binary_search(&place).is_ok_and(&mut step)
                })
            }
            None => (0..places.len()).for_each(|slot| _ = step(slot)),
        }
        self.awake = awake;
    }

    /// An entity's trace runs from the step it is first seen to the step it is seen destroyed.
    /// If its id comes back, that starts another. Says whether it needs every step.
    #[inline]
    fn step_entity(
        &mut self,
        (slot, known): (usize, &Known),
        moment: Moment,
        context: &Context<'_>,
    ) -> bool {
        let (property, slot) = (&*self.property, &mut self.instances[slot]);
        let Some((variable, _)) = property.per_entity else { return false };
        if known.destroyed && slot.is_none() {
            return false;
        }
        let instance = slot.get_or_insert_with(|| {
            Instance::new(property, self.fresh.clone(), self.steps, Some(known.id.clone()))
        });
        instance.skip_to(self.steps);
        let while_alive = known.destroyed.then(|| instance.clone().finish(property));
        let bindings = [(variable, Value::Text(known.id.clone()))];
        let context = Context { bindings: &bindings, ..*context };
        self.is_violated |=
            instance.step(property, (&mut self.atoms, self.has_lost_sight), moment, &context);
        let may_rest = instance.may_rest(&self.atoms[..property.atoms.len()]);
        if let Some(while_alive) = while_alive
            && let Some(instance) = slot.take()
        {
            let result = of_whole_life(while_alive, instance.finish(property));
            self.ended = self.ended.take().into_iter().chain([result]).reduce(gravest);
        }
        !may_rest
    }

    /// Whether failure is certain, whatever follows.
    pub fn is_violated(&self) -> bool {
        self.is_violated
    }

    /// Whether no further step can change the judgement.
    pub fn is_settled(&self) -> bool {
        self.property.per_entity.is_none()
            && self.instances.iter().flatten().all(Instance::is_settled)
    }

    /// The judgement, now that the trace has ended.
    pub fn finish(self) -> Attempt {
        let property = &self.property;
        let results = self.instances.into_iter().flatten().map(|mut instance| {
            instance.skip_to(self.steps);
            instance.finish(property)
        });
        let none = || Err(untriggered(property, "no entity of its kind was ever seen"));
        self.ended.into_iter().chain(results).reduce(gravest).unwrap_or_else(none)
    }
}

/// A destroyed entity has no fields, and that alone shouldn't put `always m.health >= 0` in doubt.
fn of_whole_life(while_alive: Attempt, with_last_step: Attempt) -> Attempt {
    let reason = |result: &Attempt| result.as_ref().err().map(|finding| finding.reason);
    match (reason(&while_alive), reason(&with_last_step)) {
        (None | Some(Reason::NoTrigger), Some(Reason::MissingValue)) => while_alive,
        _ => with_last_step,
    }
}

/// The result that speaks for two instances of one property. Being triggered once is enough, and of
/// two like findings the earlier is reported.
pub fn gravest(a: Attempt, b: Attempt) -> Attempt {
    let weight = |result: &Attempt| match result.as_ref().map_err(Box::as_ref) {
        Err(Finding { reason: Reason::NoTrigger, .. }) => (0, None),
        Ok(()) => (1, None),
        Err(Finding { reason, step, .. }) => {
            let rank = match reason {
                Reason::Violated => 4,
                Reason::Unfinished => 3,
                _ => 2,
            };
            (rank, step.map(std::cmp::Reverse))
        }
    };
    if weight(&b) > weight(&a) { b } else { a }
}
