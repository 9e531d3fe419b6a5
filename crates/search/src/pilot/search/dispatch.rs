//! Which try a worker gets. Each has checkpoints of its own, and must play its way to any other
//! moment, so a try that another worker is much nearer to is better left for that one to choose.

use playproof_core::random::Random;
use playproof_protocol::Description;
use rustc_hash::FxHashMap;

use super::Pilot;
use crate::pilot::rollout::Rollout;

/// The most workers of one search.
pub const MOST_WORKERS: usize = u64::BITS as usize;
/// The share of its effort that a worker may spend on catching up with the others.
const FOR_DETOURS: f64 = 0.08;
/// After so many tries that are all too far, it takes the nearest.
const DRAWS: usize = 8;

#[derive(Default)]
pub(super) struct Dispatch {
    /// For each node with a checkpoint, a bit for each worker that has one.
    holders: FxHashMap<usize, u64>,
    /// For each worker, the frames that it may yet spend on detours.
    credits: Vec<f64>,
}

impl Dispatch {
    pub fn enrol(&mut self) -> usize {
        self.credits.push(0.0);
        self.credits.len() - 1
    }

    pub fn workers(&self) -> usize {
        self.credits.len()
    }

    pub fn set_held(&mut self, node: usize, worker: usize, is_held: bool) {
        let holders = self.holders.entry(node).or_default();
        *holders = (*holders & !(1 << worker)) | (u64::from(is_held) << worker);
    }

    pub fn holds(&self, node: usize, worker: usize) -> bool {
        self.holders.get(&node).is_some_and(|holders| holders >> worker & 1 == 1)
    }

    /// Credits a worker with the frames of a try.
    pub fn reward(&mut self, worker: usize, frames: u64) {
        self.credits[worker] += frames as f64 * FOR_DETOURS;
    }
}

impl Pilot {
    /// The next try for this worker.
    pub(super) fn assign(
        &mut self,
        worker: usize,
        game: &Description,
        random: &mut Random,
    ) -> Rollout {
        let mut drawn: Vec<(f64, Rollout)> = Vec::new();
        let credit = self.dispatch.credits[worker].max(0.0);
        while drawn.len() < DRAWS && drawn.last().is_none_or(|(detour, _)| *detour > credit) {
            let rollout = self.choose(game, random);
            drawn.push((self.detour(rollout.start, worker), rollout));
        }
        drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
        drawn.drain(1..).for_each(|(_, rollout)| self.withdraw(&rollout));
        let (detour, rollout) = drawn.remove(0);
        self.dispatch.credits[worker] = (credit - detour).max(0.0);
        rollout
    }

    /// By how many frames the way to `node` is longer for this worker than for the nearest.
    fn detour(&self, node: usize, worker: usize) -> f64 {
        let (archive, dispatch) = (&self.knowledge.archive, &self.dispatch);
        let is_held = |it: &usize| dispatch.holders.get(it).is_some_and(|holders| *holders != 0);
        let nearest = archive.lineage(node).find(is_held).unwrap_or(0);
        let own = archive.lineage(nearest).find(|it| dispatch.holds(*it, worker)).unwrap_or(0);
        (archive.nodes[nearest].step - archive.nodes[own].step) as f64
    }

    /// Takes back a try that won't be played.
    fn withdraw(&mut self, rollout: &Rollout) {
        match rollout.first_part.filter(|_| rollout.is_picking) {
            Some(part) => self.knowledge.parts.all[part].picks -= 1,
            None => self.knowledge.archive.nodes[rollout.start].tries -= 1.0,
        }
    }
}
