//! Reading a test's aim, and noting which parts of the goal model play has exercised.

use std::hash::{DefaultHasher, Hash};

use playproof_core::episode::{Observer, Step};
use playproof_core::expr::Context;
use playproof_lang::{Element, Experiment};
use playproof_mas::goals::coverage::Covers;
use playproof_protocol::Value;

/// What the runs so far have shown.
#[derive(Clone)]
pub struct Watch {
    covers: Option<Covers>,
    /// The aim at the last step of the last run.
    pub aim: Option<f64>,
    /// All that happened in the last run, hashed, while it matters whether runs differ.
    pub course: Option<DefaultHasher>,
}

pub struct Watching<'a> {
    watch: &'a mut Watch,
    experiment: &'a Experiment,
    /// The first value of each sign in this run.
    firsts: Vec<Value>,
}

impl Watch {
    pub fn new(experiment: &Experiment) -> Self {
        Self {
            covers: experiment.covers.clone(),
            aim: None,
            course: experiment.claim.map(|_| DefaultHasher::new()),
        }
    }

    /// The observer of one more run, if there is anything to observe.
    pub fn over<'a>(&'a mut self, experiment: &'a Experiment) -> Option<Watching<'a>> {
        self.aim = None;
        let firsts = vec![Value::Missing; experiment.signs.len()];
        self.course.iter_mut().for_each(|course| *course = DefaultHasher::new());
        (experiment.objective.is_some() || !firsts.is_empty() || self.course.is_some())
            .then_some(Watching { watch: self, experiment, firsts })
    }

    pub fn covers(&self) -> Option<serde_json::Value> {
        serde_json::to_value(self.covers.as_ref()?).ok()
    }
}

impl Observer for Watching<'_> {
    fn step(&mut self, step: &Step<'_>) {
        if let Some(course) = &mut self.watch.course {
            format!("{:?}", (step.frame, step.commands)).hash(course);
        }
        let Some(agent) = step.agents.first() else { return };
        let context = Context::of_check(agent.belief(), step.frame);
        self.watch.aim = self
            .experiment
            .objective
            .as_ref()
            .and_then(|it| it.probe.expr.value(&context).as_f64());
        let Some(Covers { plans, events, beliefs, .. }) = &mut self.watch.covers else { return };
        for ((element, sign), first) in self.experiment.signs.iter().zip(&mut self.firsts) {
            let seen = match element {
                Element::Plan => &mut *plans,
                Element::Event => &mut *events,
                Element::Belief => &mut *beliefs,
            };
            if seen.contains(&sign.name) {
                continue;
            }
            // A belief is exercised when it is revised.
            match (element, sign.expr.value(&context)) {
                (_, Value::Missing) => {}
                (Element::Belief, value) if first.is_missing() || *first == value => *first = value,
                (Element::Belief, _) | (_, Value::Bool(true)) => _ = seen.insert(sign.name.clone()),
                _ => {}
            }
        }
    }
}
