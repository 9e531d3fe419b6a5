//! A second monitor of a property, on what is really so where the agent can't see.
//!
//! It starts as a copy of the first at the step at which their atoms part. It never fails a
//! property; it only withholds a pass.

use std::cell::Cell;

use playproof_monitor::{Monitor, Truth, Verdict};
use playproof_protocol::{Text, Value};

use super::explain::{Evidence, about};
use super::{Moment, Property};
use crate::belief::Known;
use crate::expr::{Context, Expr};
use crate::finding::{Finding, Reason};

#[derive(Clone)]
pub(super) struct Shadow {
    monitor: Monitor<Evidence>,
    /// For each atom whose real value is unknown just now, the believed one. A game that reveals no
    /// truth can still bear it out, by showing the entity again.
    unconfirmed: Vec<Option<Truth>>,
    has_differed: bool,
    /// The entity that was read out of sight, and the step at which it was last seen.
    cause: Option<(Text, u64)>,
}

impl Shadow {
    pub fn new(monitor: Monitor<Evidence>, atoms: usize) -> Self {
        Self { monitor, unconfirmed: vec![None; atoms], has_differed: false, cause: None }
    }

    pub fn is_settled(&self) -> bool {
        self.monitor.settled()
    }

    pub fn skip_to(&mut self, step: u64) {
        self.monitor.skip_to(step);
    }

    pub fn step(
        &mut self,
        property: &Property,
        (believed, actual): (&[Truth], &[Truth]),
        moment: Moment,
        context: &Context<'_>,
    ) {
        let was_violated = self.monitor.violated();
        self.monitor.step(moment.nanos, actual, || Evidence::of(property, moment, context));
        let is_decisive = self.monitor.violated() && !was_violated;
        for (place, (&believed, &actual)) in believed.iter().zip(actual).enumerate() {
            let held = self.unconfirmed[place].take();
            if actual == Truth::Unknown && believed != actual {
                self.unconfirmed[place] = Some(believed);
            } else {
                self.has_differed |= believed != actual || held.is_some_and(|it| it != actual);
            }
            if believed != actual && (self.cause.is_none() || is_decisive) {
                self.cause = hidden(&property.atoms[place], context).or(self.cause.take());
            }
        }
        if !self.is_in_doubt() {
            self.cause = None;
        }
    }

    fn is_in_doubt(&self) -> bool {
        self.has_differed || self.unconfirmed.iter().any(Option::is_some)
    }

    /// Why the property can't pass, given that the agent saw nothing wrong.
    pub fn objection(self, property: &Property, was_triggered: bool) -> Option<Box<Finding>> {
        let is_in_doubt = self.is_in_doubt();
        let is_false = match self.monitor.finish().verdict {
            Verdict::Violated | Verdict::Unfinished => true,
            Verdict::MissingValue if is_in_doubt && was_triggered => false,
            _ => return None,
        };
        let Some((id, seen)) = self.cause else {
            let account = " checked nothing: it held only before any entity of its kind was seen";
            return is_false.then(|| about(property, Reason::NothingChecked, account));
        };
        let id = Value::Text(id);
        let account = match is_false {
            true => format!(
                " holds only of what the agent last saw: {id} changed out of sight after step {seen}; read `truth({id})`, or `look({id})`"
            ),
            false => format!(
                " reads {id}, which was out of sight after step {seen} and may have changed; `look({id})`, or check it only while it is `in_sight`"
            ),
        };
        let mut finding = about(property, Reason::Stale, &account);
        finding.step = Some(seen + 1);
        Some(finding)
    }
}

/// An entity that `atom` reads out of sight: one that has changed, where truth tells.
fn hidden(atom: &Expr, context: &Context<'_>) -> Option<(Text, u64)> {
    let (belief, stale) = (context.world.belief?, Cell::new(None));
    atom.truth(&Context { stale: Some(&stale), ..*context });
    let first = stale.get()?;
    let has_changed = |place: &usize| {
        let known: &Known = &belief.known[*place];
        let truth = context.world.frame.and_then(|frame| frame.truth.as_ref());
        let real = truth.and_then(|truth| belief.in_truth(*place, truth));
        !known.in_sight && real.is_some_and(|it| known.history.differs(it.position, it.fields))
    };
    let alike = belief.by_kind[belief.known[first].kind.0].iter().copied();
    let known = &belief.known[[first].into_iter().chain(alike).find(has_changed).unwrap_or(first)];
    Some((known.id.clone(), known.last_seen))
}
