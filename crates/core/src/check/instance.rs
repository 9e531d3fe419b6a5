//! One monitor of a property: over the whole trace, or over one entity's life.

use playproof_input::nearest;
use playproof_monitor::{Monitor, Truth};
use playproof_protocol::Text;

use super::explain::{Evidence, Stretch, explain, untriggered};
use super::shadow::Shadow;
use super::{Moment, Property, is_misspelt};
use crate::expr::{Context, Expr};
use crate::finding::{Attempt, Reason};

#[derive(Clone)]
pub(super) struct Instance {
    monitor: Monitor<Evidence>,
    shadow: Option<Box<Shadow>>,
    stretch: Stretch,
    unmet: Vec<Unmet>,
}

/// A precondition that hasn't held yet.
#[derive(Clone)]
struct Unmet {
    place: usize,
    /// The nearest to its id of the first `ids_tried` ids that the agent saw.
    likely_id: Option<Text>,
    ids_tried: usize,
    /// Whether its id may be absent, and is no near miss of one that was seen.
    is_excused: bool,
}

impl Instance {
    pub fn new(
        property: &Property,
        monitor: Monitor<Evidence>,
        first_step: u64,
        entity: Option<Text>,
    ) -> Self {
        let stretch = Stretch { entity, first_step, last_line: None };
        let unmet = |place: usize| {
            let id = property.preconditions[place].id.as_ref();
            let is_excused = id.is_some_and(|it| it.is_optional);
            Unmet { place, likely_id: None, ids_tried: 0, is_excused }
        };
        let unmet = (0..property.preconditions.len()).map(unmet).collect();
        Self { monitor, shadow: None, stretch, unmet }
    }

    /// Takes in one step, with `room` for the atoms and the actual atoms. `has_lost_sight` says whether
    /// any entity has ever been out of sight. Says whether failure is certain.
    #[inline]
    pub fn step(
        &mut self,
        property: &Property,
        (room, has_lost_sight): (&mut [Truth], bool),
        moment: Moment,
        context: &Context<'_>,
    ) -> bool {
        if !self.unmet.is_empty() {
            self.unmet.retain_mut(|unmet| unmet.remains(property, context));
        }
        if !self.is_decided() {
            let (atoms, actual) = room.split_at_mut(property.atoms.len());
            evaluate(&property.atoms, atoms, context);
            if !actual.is_empty()
                && (has_lost_sight || self.shadow.is_some() || !self.unmet.is_empty())
            {
                self.step_shadow(property, atoms, actual, moment, context);
            }
            self.monitor.step(moment.nanos, atoms, || Evidence::of(property, moment, context));
            self.stretch.last_line = moment.line;
        }
        self.monitor.violated()
    }

    /// Whether steps can be left out while it reads the `atoms` that it has just read.
    pub fn may_rest(&self, atoms: &[Truth]) -> bool {
        self.unmet.is_empty() && (self.is_decided() || !atoms.contains(&Truth::Unknown))
    }

    /// Leaves out the steps since its last and before this one.
    pub fn skip_to(&mut self, step: u64) {
        let own = step - self.stretch.first_step;
        self.monitor.skip_to(own);
        self.shadow.iter_mut().for_each(|shadow| shadow.skip_to(own));
    }

    fn step_shadow(
        &mut self,
        property: &Property,
        believed: &[Truth],
        actual: &mut [Truth],
        moment: Moment,
        context: &Context<'_>,
    ) {
        evaluate(&property.actual_atoms, actual, context);
        if self.shadow.is_none() && believed != actual {
            self.shadow = Some(Shadow::new(self.monitor.clone(), believed.len()).into());
        }
        if let Some(shadow) = &mut self.shadow {
            shadow.step(property, (believed, actual), moment, context);
        }
    }

    #[inline]
    fn is_decided(&self) -> bool {
        self.monitor.settled()
            && (self.monitor.violated() || self.shadow.as_ref().is_none_or(|it| it.is_settled()))
    }

    pub fn is_settled(&self) -> bool {
        self.is_decided() && (self.unmet.is_empty() || self.monitor.violated())
    }

    pub fn finish(self, property: &Property) -> Attempt {
        let result = explain(property, self.monitor.finish(), self.stretch);
        if result.as_ref().is_err_and(|finding| finding.reason != Reason::NoTrigger) {
            return result;
        }
        let objection = self.shadow.and_then(|it| it.objection(property, result.is_ok()));
        match (objection, self.unmet.iter().find(|it| !it.is_excused)) {
            (Some(objection), None) => Err(objection),
            (Some(objection), _) if objection.reason == Reason::Stale => Err(objection),
            (_, Some(Unmet { place, likely_id, .. })) => {
                let hint = likely_id.as_ref().map(|id| format!("; did you mean `{id}`?"));
                let complaint = &property.preconditions[*place].complaint;
                Err(untriggered(property, &format!("{complaint}{}", hint.unwrap_or_default())))
            }
            (None, None) => result,
        }
    }
}

impl Unmet {
    fn remains(&mut self, property: &Property, context: &Context<'_>) -> bool {
        let precondition = &property.preconditions[self.place];
        if let Some((named, belief)) = precondition.id.as_ref().zip(context.world.belief)
            && self.ids_tried < belief.known.len()
        {
            let new = belief.known[self.ids_tried..].iter().map(|known| known.id.as_str());
            let likely = nearest(&named.id, self.likely_id.as_deref().into_iter().chain(new));
            (self.likely_id, self.ids_tried) = (likely.map(Text::from), belief.known.len());
            self.is_excused =
                named.is_optional && !(self.likely_id.is_some() && is_misspelt(belief, &named.id));
        }
        precondition.holds.truth(context) != Truth::True
    }
}

#[inline]
fn evaluate(atoms: &[Expr], truths: &mut [Truth], context: &Context<'_>) {
    for (truth, atom) in truths.iter_mut().zip(atoms) {
        *truth = atom.truth(context);
    }
}
