//! Exploring by the parts of a game: long tries in whichever part has had least of its share.
//! They take turns with the short tries toward new places, by which of the two finds more code.

use playproof_core::random::Random;
use playproof_protocol::Description;

use super::{Pilot, cost_of_return};
use crate::pilot::aims::Aim;
use crate::pilot::dice::Dice;
use crate::pilot::gait::{Gait, Roam};
use crate::pilot::objective::Objective;
use crate::pilot::rollout::Rollout;
use crate::pilot::style::Style;

/// The least and the most of the effort that it gets.
const SHARES: [f64; 2] = [0.35, 0.88];
/// The effort over which finds are forgotten.
const MEMORY: f64 = 4_000.0;

/// A try that finds more than this has come to a new screen.
const WORTHWHILE: f64 = 2.0;

/// The recent effort and finds of the short tries, and of roaming.
#[derive(Clone, Default)]
pub(super) struct Turns {
    effort: [f64; 2],
    finds: [f64; 2],
}

impl Turns {
    fn is_for_roaming(&self, has_code: bool, has_jumps: bool) -> bool {
        // In a game of jumps, new code is mostly in new places, which take skill to get to.
        let hopes = [if has_jumps { 1.5 } else { 0.15 }, 1.0];
        let [short, long] =
            [0, 1].map(|it| (self.finds[it] + hopes[it]) / (self.effort[it] + 300.0));
        let share = (long / (long + short)).clamp(SHARES[0], SHARES[1]);
        let share = if has_code { share } else { share / 3.0 };
        self.effort[1] <= share * (self.effort[0] + self.effort[1])
    }
}

impl Pilot {
    /// Its next try, if that is due.
    pub(super) fn roam(&mut self, game: &Description, random: &mut Random) -> Option<Rollout> {
        let knowledge = &mut self.knowledge;
        let is_due = self.turns.is_for_roaming(knowledge.has_code(), knowledge.leaping.is_ready())
            || (knowledge.has_code() && !knowledge.archive.has_play());
        if !matches!(knowledge.objective, Objective::Novelty(_)) || !is_due {
            return None;
        }
        let part = knowledge.parts.best()?;
        let own = &mut knowledge.parts.all[part];
        let pick =
            Roam::pick(own.picks).filter(|_| random.chance(if own.is_live { 0.15 } else { 0.75 }));
        own.picks += usize::from(pick.is_some());
        let start =
            if pick.is_some() { own.entrance() } else { own.moment(&knowledge.archive, random) }?;
        let node = &mut knowledge.archive.nodes[start];
        node.tries += f64::from(pick.is_none());
        let patience = node.motion.frames(1.0).max(cost_of_return(node, game)).max(40);
        let length = patience * 10;
        let mut rollout = Rollout::new(start, Aim::Anywhere, Style::Roam, knowledge);
        (rollout.length, rollout.patience, rollout.part) = (Some(length), patience, Some(part));
        (rollout.first_part, rollout.is_picking) = (Some(part), pick.is_some());
        rollout.gait = Some(Gait::Roam(Box::new(Roam::beginning_with(pick))));
        Some(rollout)
    }

    /// Credits the kind of try that has just ended with what it found.
    pub(super) fn take_turn(&mut self, rollout: &Rollout) {
        let (is_roaming, turns) = (rollout.style == Style::Roam, &mut self.turns);
        let effort = (rollout.outlay + rollout.frames) as f64;
        let kept = (-effort / MEMORY).exp();
        turns.effort.iter_mut().chain(&mut turns.finds).for_each(|it| *it *= kept);
        turns.effort[usize::from(is_roaming)] += effort;
        // A new screen runs many lines at once, and is no better a sign than a few of them.
        turns.finds[usize::from(is_roaming)] += rollout.finds + 0.02 * rollout.new_places as f64;
        let Some(part) = rollout.first_part.map(|it| &mut self.knowledge.parts.all[it]) else {
            return;
        };
        if rollout.finds > WORTHWHILE && rollout.part != rollout.first_part {
            part.reward();
        } else {
            // A fade would otherwise never use its share up, since it is soon left.
            part.spend((effort as u64).saturating_sub(rollout.frames_in_first_part).min(200), 0);
        }
    }
}
