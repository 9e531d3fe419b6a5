//! Deciding when an objective is met well enough to stop.

use playproof_core::belief::Belief;

use super::Pilot;
use crate::pilot::objective::{Fit, Objective};
use crate::pilot::rollout::Rollout;

/// For how much more effort it looks for a better way to meet a goal that is barely met.
const GRACE: u64 = 2_500;

/// A moment that meets the objective, kept until it is known that the player lives through it.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub node: usize,
    pub fit: Fit,
    pub is_safe: bool,
    /// The step at which that is taken to be so, while its branch is being played.
    pub safe_at: Option<u64>,
    /// Who plays that branch.
    worker: usize,
    first_found: u64,
}

impl Candidate {
    pub fn is_ideal(self) -> bool {
        self.fit == Fit::Met && self.is_safe
    }

    /// Whether this worker is finding out if the player lives through it.
    pub fn awaits(self, worker: usize) -> bool {
        self.safe_at.is_some() && self.worker == worker
    }

    pub fn ends_search(self, effort: u64) -> bool {
        self.is_ideal() || effort > self.first_found + GRACE
    }
}

impl Pilot {
    /// Weighs a frame as the end of the search, and tells whether it is the end.
    pub(super) fn consider(
        &mut self,
        fit: Fit,
        (rollout, worker): (&mut Rollout, usize),
        belief: &Belief,
    ) -> bool {
        let physics = &self.knowledge.physics;
        let is_on_foot =
            physics.is_stable(&rollout.motion) && !(physics.walks() && rollout.may_be_paused());
        // Meeting a goal in the air over a pit would leave the next goal no way on.
        let is_safe =
            belief.won() || (!belief.over() && (rollout.motion.at.is_none() || is_on_foot));
        let is_better = |old: Candidate| {
            (fit, is_safe) > (old.fit, old.is_safe)
                || (fit == old.fit && !old.is_safe && old.safe_at.is_none())
        };
        if fit > Fit::None && self.candidate.is_none_or(is_better) {
            let node = rollout.mark(belief, &mut self.knowledge);
            let safe_at = (!is_safe).then(|| belief.step() + rollout.motion.frames(2.0));
            let first_found = self.candidate.map_or(self.effort, |old| old.first_found);
            self.candidate = Some(Candidate { node, fit, is_safe, safe_at, worker, first_found });
            let wants_an_end =
                belief.over() && matches!(self.knowledge.objective, Objective::Condition(_));
            return fit == Fit::Met && (is_safe || wants_an_end);
        }
        if let Some(candidate) =
            self.candidate.as_mut().filter(|it| it.worker == worker && !rollout.has_died)
            && let Some(safe_at) = candidate.safe_at
            && !rollout.has_teleported()
            && (is_safe || belief.step() >= safe_at)
        {
            (candidate.is_safe, candidate.safe_at) = (true, None);
        }
        false
    }
}
