//! Noticing that the player has stopped following the inputs, as in a pause or a dialogue.

use super::Rollout;
use crate::pilot::inputs::Chord;
use crate::pilot::knowledge::Knowledge;
use crate::pilot::style::Style;

#[derive(Clone, Default)]
pub struct Stall {
    /// Whether the player has stood so long under the inputs that single keys are tried instead.
    pub is_on: bool,
    /// The last frame in which it moved, and in how many since it was given an input.
    moved_at: u64,
    ignored: u64,
    /// The keys that were pressed just as it stopped, other than those that move it.
    suspects: Chord,
}

impl Rollout {
    /// Whether the player has stood since an earlier key that may have been a pause.
    pub(super) fn is_held_by_another_key(&self) -> bool {
        self.stall.suspects != 0
    }

    pub fn may_be_paused(&self) -> bool {
        let Stall { is_on, moved_at, .. } = self.stall;
        is_on || (moved_at < self.frames && self.hands.others_since(moved_at) != 0)
    }

    /// A player that took no notice of the inputs and was then put elsewhere was dead all along.
    fn shun_the_dead(&self, knowledge: &mut Knowledge) {
        let (archive, Stall { moved_at, ignored, .. }) = (&mut knowledge.archive, &self.stall);
        if *ignored >= self.motion.frames(0.1) || *moved_at == 0 {
            let stopped = archive.nodes[self.start].step + moved_at;
            let way = archive.lineage(self.tip).take_while(|it| archive.nodes[*it].step >= stopped);
            let is_in_play = |it: &usize| {
                let world = archive.find(&archive.nodes[*it].values, &knowledge.variables);
                world.is_some_and(|world| archive.worlds[world].history.is_live)
            };
            let dead: Vec<usize> = way.filter(is_in_play).collect();
            dead.into_iter().for_each(|it| archive.nodes[it].tries += 25.0);
        }
    }

    pub(super) fn follow_stall(&mut self, is_live: bool, knowledge: &mut Knowledge) {
        if is_live && self.motion.has_teleported && self.frames > self.stall.moved_at + 3 {
            self.shun_the_dead(knowledge);
        }
        if self.motion.velocity.length() > knowledge.physics.tremor() {
            let was_on = std::mem::take(&mut self.stall).is_on;
            self.stall.moved_at = self.frames;
            self.gait = self.gait.take().filter(|_| !was_on);
            return;
        }
        let stall = &mut self.stall;
        stall.ignored += u64::from(self.hands.is_pressing());
        if self.frames == stall.moved_at + 1 && stall.moved_at > 0 {
            stall.suspects = self.hands.others_since(stall.moved_at.saturating_sub(1));
        }
        // A wall may stop the player just as a key is pressed, but a pause key does so every time.
        if is_live && self.frames == stall.moved_at + 3 {
            knowledge.inputs.blame(stall.suspects);
        }
        let is_running = is_live && matches!(self.style, Style::Run | Style::Leap | Style::Mash);
        let is_due = self.motion.at.is_none() || stall.ignored >= self.motion.frames(0.5);
        if !is_running || !is_due || stall.is_on {
            return;
        }
        (stall.is_on, self.gait) = (true, None);
        let archive = &mut knowledge.archive;
        let stopped = archive.nodes[self.start].step + stall.moved_at;
        let since = archive.lineage(self.tip).take_while(|it| archive.nodes[*it].step >= stopped);
        since.collect::<Vec<_>>().into_iter().for_each(|it| archive.nodes[it].tries += 3.0);
    }
}
