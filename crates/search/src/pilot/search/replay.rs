//! Playing an earlier exploration's routes first, so that the archive is filled from them.

use playproof_core::belief::Belief;
use playproof_protocol::Description;
use serde::{Deserialize, Serialize};

use super::Pilot;
use super::worker::{Order, Phase, Worker};
use crate::moves::Hold;
use crate::pilot::aims::Aim;
use crate::pilot::gait::Gait;
use crate::pilot::rollout::Rollout;
use crate::pilot::route::Playback;
use crate::pilot::style::Style;

/// A part of a tree of routes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Segment {
    /// The place of the earlier segment that it goes on from, unless it begins at the start.
    pub after: Option<usize>,
    /// Its inputs.
    pub moves: Vec<Hold>,
}

#[derive(Clone, Default)]
pub(super) struct Replay {
    segments: Vec<Segment>,
    /// The node at the end of each that has been begun, if play can go on from there.
    ends: Vec<Option<usize>>,
    /// Whether the last of those is still being played.
    pub is_playing: bool,
}

impl Replay {
    pub fn is_on(&self) -> bool {
        !self.segments.is_empty()
    }

    /// Gives up the last segment, and so all that go on from it.
    pub fn abandon(&mut self) {
        self.is_playing = false;
        if let Some(end) = self.ends.last_mut() {
            *end = None;
        }
    }
}

impl<C: Clone> Worker<C> {
    /// The same, playing these segments in order before it searches.
    pub fn replaying(mut self, segments: Vec<Segment>) -> Self {
        self.replay.segments = segments;
        self
    }

    /// Whether it has any of them left.
    pub fn is_replaying(&self) -> bool {
        self.replay.is_on()
    }

    /// How many of them it is done with.
    pub fn replayed(&self) -> usize {
        self.replay.ends.len() - usize::from(self.replay.is_playing)
    }

    /// Leaves out those that it hasn't begun.
    pub fn cut_replay_short(&mut self) {
        self.replay.segments.truncate(self.replay.ends.len());
    }

    pub(super) fn begin_segment(
        &mut self,
        pilot: &mut Pilot,
        game: &Description,
    ) -> Option<Order<C>> {
        let Replay { segments, ends, is_playing } = &mut self.replay;
        *is_playing = false;
        let Some(Segment { after, moves }) = segments.get(ends.len()) else {
            segments.clear();
            // A replay doesn't teach what each input does, so the search begins as a new one would.
            (pilot.effort, pilot.returning) = (0, 0);
            (pilot.last_gain, pilot.last_discovery) = (0, 0);
            return None;
        };
        let is_there = after.is_some_and(|after| after + 1 == ends.len());
        let start = after.map_or(Some(0), |after| ends.get(after).copied().flatten());
        ends.push(None);
        let start = start?;
        let way: Playback = moves.iter().cloned().collect();
        let mut rollout = Rollout::new(start, Aim::Anywhere, Style::Follow, &mut pilot.knowledge);
        (rollout.length, *is_playing) = (Some(way.steps()), true);
        rollout.gait = Some(Gait::Follow(way));
        if is_there {
            self.phase = Phase::Act(Box::new(rollout));
            return None;
        }
        Some(self.set_out(pilot, start, Some(Box::new(rollout)), game))
    }

    pub(super) fn end_segment(
        &mut self,
        pilot: &mut Pilot,
        rollout: &mut Rollout,
        belief: &Belief,
    ) -> Option<Order<C>> {
        self.replay.is_playing = false;
        if belief.over() {
            return None;
        }
        let (tip, place) = (rollout.mark(belief, &mut pilot.knowledge), self.replay.ends.len() - 1);
        self.replay.ends[place] = Some(tip);
        let is_fork = self.replay.segments.iter().skip(place + 2).any(|it| it.after == Some(place));
        is_fork.then(|| self.save(pilot, tip))
    }
}
