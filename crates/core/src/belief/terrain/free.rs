use playproof_nav::free::Trail;
use playproof_nav::mesh::Settings;
use playproof_protocol::{Observation, Point, Text};

use super::scene::{Scene, news};
use crate::belief::Belief;

/// What an agent has found out by walking, in a game that exports no map.
#[derive(Clone, Debug)]
pub(crate) struct FreeChart {
    pub(crate) scene: Scene,
    pub(crate) trail: Trail,
    /// The last step at which something that routes avoid changed.
    pub(crate) changed_at: u64,
    has_begun: bool,
}

impl FreeChart {
    pub fn new(action: &Text, speed: f64, settings: Settings) -> Self {
        let trail = Trail::new(settings, speed, Point::default());
        Self { scene: Scene::new(action, speed, settings), trail, changed_at: 0, has_begun: false }
    }

    pub(crate) fn of(belief: &Belief) -> &Self {
        belief.terrain.free().expect("a no-map navigator is made only for a game with no map")
    }

    pub(crate) fn trail_of(belief: &mut Belief) -> &mut Trail {
        &mut belief
            .terrain
            .free_mut()
            .expect("a no-map navigator is made only for a game with no map")
            .trail
    }

    pub fn adopt(&mut self, other: Self) {
        self.trail = other.trail;
    }

    pub fn observe(&mut self, belief: &Belief, seen: &Observation) -> Result<(), String> {
        // The lattice starts where the agent does, since that is known to be a place to stand.
        if !std::mem::replace(&mut self.has_begun, true) || seen.new_map {
            self.trail = Trail::new(self.scene.settings, self.scene.speed, seen.position);
        }
        if self.scene.observe(belief, seen)? || news(belief) != (false, false) {
            self.changed_at = belief.step();
        }
        Ok(())
    }
}
