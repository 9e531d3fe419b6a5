use std::sync::Arc;

use playproof_monitor::{Monitor, TooLarge, Truth};
use playproof_protocol::{Text, Value};

use super::Property;
use super::explain::{Evidence, explain, untriggered};
use crate::belief::Belief;
use crate::expr::Context;
use crate::finding::{Finding, Reason};
use crate::goal::Attempt;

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
    instances: Vec<Instance>,
    atoms: Vec<Truth>,
    steps: u64,
    is_violated: bool,
}

#[derive(Clone)]
struct Instance {
    monitor: Monitor<Evidence>,
    entity: Option<Text>,
    first_step: u64,
    is_meaningful: bool,
}

impl Watch {
    /// Starts watching, unless the formula is past the monitor's limits.
    pub fn new(property: Arc<Property>) -> Result<Self, TooLarge> {
        let fresh = Monitor::new(&property.formula)?;
        let atoms = vec![Truth::Unknown; property.atoms.len()];
        let mut watch =
            Self { property, fresh, instances: Vec::new(), atoms, steps: 0, is_violated: false };
        if watch.property.per_entity.is_none() {
            watch.add_instance(None);
        }
        Ok(watch)
    }

    /// The property watched.
    pub fn property(&self) -> &Arc<Property> {
        &self.property
    }

    /// Takes in one step. The context's memory must have been advanced to it.
    #[inline]
    pub fn step(&mut self, moment: Moment, context: &Context<'_>) {
        match (self.property.per_entity, context.world.belief) {
            (None, _) => self.step_instance(0, moment, context),
            (Some(_), Some(belief)) => self.step_entities(belief, moment, context),
            (Some(_), None) => {}
        }
        self.steps += 1;
    }

    /// An entity's trace runs from the step it is first seen to the step it is seen destroyed.
    fn step_entities(&mut self, belief: &Belief, moment: Moment, context: &Context<'_>) {
        let Some((variable, kind)) = self.property.per_entity else { return };
        for (instance, &place) in belief.by_kind[kind.0].iter().enumerate() {
            let known = &belief.known[place];
            if instance == self.instances.len() {
                self.add_instance(Some(known.id.clone()));
            }
            if !known.destroyed {
                let bindings = [(variable, Value::Text(known.id.clone()))];
                self.step_instance(instance, moment, &Context { bindings: &bindings, ..*context });
            }
        }
    }

    fn add_instance(&mut self, entity: Option<Text>) {
        let (monitor, is_meaningful) = (self.fresh.clone(), self.property.preconditions.is_empty());
        self.instances.push(Instance { monitor, entity, first_step: self.steps, is_meaningful });
    }

    #[inline]
    fn step_instance(&mut self, instance: usize, moment: Moment, context: &Context<'_>) {
        let (property, instance) = (&*self.property, &mut self.instances[instance]);
        if !instance.is_meaningful {
            let mut conditions = property.preconditions.iter();
            instance.is_meaningful = conditions.all(|it| it.truth(context) == Truth::True);
        }
        if instance.monitor.settled() {
            return;
        }
        for (truth, atom) in self.atoms.iter_mut().zip(&property.atoms) {
            *truth = atom.truth(context);
        }
        instance
            .monitor
            .step(moment.nanos, &self.atoms, || Evidence::of(property, moment, context));
        self.is_violated |= instance.monitor.violated();
    }

    /// Whether failure is certain, whatever follows.
    pub fn is_violated(&self) -> bool {
        self.is_violated
    }

    /// The judgement, now that the trace has ended.
    pub fn finish(self) -> Attempt {
        let property = &self.property;
        let results = self.instances.into_iter().map(|instance| {
            explain(property, instance.monitor.finish(), instance.first_step, instance.entity)?;
            if instance.is_meaningful {
                return Ok(());
            }
            Err(untriggered(property, "no step met the condition of its aggregate"))
        });
        let none = || Err(untriggered(property, "no entity of its kind was ever seen"));
        results.reduce(gravest).unwrap_or_else(none)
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
