//! One monitor of a property: over the whole trace, or over one entity's life.

use playproof_monitor::{Monitor, Truth};
use playproof_protocol::Text;

use super::explain::{Evidence, Stretch, explain, untriggered};
use super::{Moment, Property};
use crate::expr::Context;
use crate::finding::Reason;
use crate::goal::Attempt;

#[derive(Clone)]
pub(super) struct Instance {
    monitor: Monitor<Evidence>,
    stretch: Stretch,
    is_meaningful: bool,
}

impl Instance {
    pub fn new(
        property: &Property,
        monitor: Monitor<Evidence>,
        first_step: u64,
        entity: Option<Text>,
    ) -> Self {
        let stretch = Stretch { entity, first_step, last_line: None };
        Self { monitor, stretch, is_meaningful: property.preconditions.is_empty() }
    }

    /// Takes in one step, with `atoms` as room to work in. Says whether failure is certain.
    #[inline]
    pub fn step(
        &mut self,
        property: &Property,
        atoms: &mut [Truth],
        moment: Moment,
        context: &Context<'_>,
    ) -> bool {
        if !self.is_meaningful {
            let mut conditions = property.preconditions.iter();
            self.is_meaningful = conditions.all(|it| it.truth(context) == Truth::True);
        }
        if !self.monitor.settled() {
            for (truth, atom) in atoms.iter_mut().zip(&property.atoms) {
                *truth = atom.truth(context);
            }
            self.monitor.step(moment.nanos, atoms, || Evidence::of(property, moment, context));
            self.stretch.last_line = moment.line;
        }
        self.monitor.violated()
    }

    pub fn is_settled(&self) -> bool {
        self.monitor.settled() && (self.is_meaningful || self.monitor.violated())
    }

    pub fn finish(self, property: &Property) -> Attempt {
        let judgement = self.monitor.finish();
        let result = explain(property, judgement, self.stretch);
        match &result {
            Err(finding) if finding.reason != Reason::NoTrigger => result,
            _ if self.is_meaningful => result,
            _ => Err(untriggered(property, "no step met the condition of its aggregate")),
        }
    }
}
