//! Following which part of the game an exploring try is in.

use playproof_core::belief::Belief;
use playproof_protocol::Insight;

use super::Rollout;
use super::insight::Stretch;
use crate::pilot::knowledge::Knowledge;
use crate::pilot::style::Style;

/// A part is worth staying in while its claim is at least this share of the best.
const TOLERANCE: f64 = 0.5;
const SECONDS_BETWEEN_MOMENTS: f64 = 2.0;

impl Rollout {
    /// Tells whether this moment should be kept for its part.
    pub(super) fn follow_part(
        &mut self,
        (insight, belief): (&Insight, &Belief),
        (stretch, new_lines): (&Stretch, usize),
        knowledge: &mut Knowledge,
    ) -> bool {
        let parts = &mut knowledge.parts;
        let place = parts.find(insight, belief, self.part);
        let last = self.part.replace(place);
        // A try that has fallen back into a menu is about to be given up, and does it no service.
        parts.all[place].spend(if self.lingered == 0 { stretch.frames } else { 0 }, new_lines);
        parts.all[place].is_live |= knowledge.archive.worlds[self.world].history.is_live
            && self.motion.velocity.length() > 0.0;
        self.frames_in_first_part +=
            if self.part == self.first_part && self.lingered == 0 { stretch.frames } else { 0 };
        self.finds += (new_lines as f64).ln_1p();
        let best = parts.best().map_or(0.0, |it| parts.all[it].claim());
        // To begin a level over again is no way to get far in it.
        let is_astray = self.is_picking && self.finds == 0.0 && !parts.all[place].is_bare();
        let is_dull = parts.all[place].claim() < best * TOLERANCE || belief.over();
        if let Some(last) = last.filter(|it| is_dull && (*it != place || belief.over())) {
            let keys = self.hands.pressed_since(self.frames.saturating_sub(stretch.frames + 2));
            for (bit, _) in knowledge.inputs.each().filter(|(bit, _)| keys & bit != 0) {
                *parts.all[last].exits.entry(bit).or_default() += 1;
            }
        }
        if last != self.part {
            if let Some((last, entered_at)) = last.zip(self.entered_at) {
                parts.all[last].count_stay(self.frames - entered_at);
            }
            self.entered_at = last.map(|_| self.frames);
        }
        self.lingered = if (is_dull || is_astray) && new_lines == 0 {
            self.lingered + stretch.frames
        } else {
            0
        };
        self.has_lingered =
            self.style == Style::Roam && self.lingered > parts.all[place].patience(self.patience);
        parts.all[place].desertions += u64::from(self.has_lingered);
        let is_due = self.frames >= self.kept_at + self.motion.frames(SECONDS_BETWEEN_MOMENTS);
        let is_kept = new_lines > 0
            || parts.all[place].is_bare()
            || (is_due && !is_dull && self.style == Style::Roam);
        self.kept_at = if is_kept { self.frames } else { self.kept_at };
        is_kept
    }
}
