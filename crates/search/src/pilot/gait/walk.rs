//! Letting the game lead the player along its own navigation mesh, for as long as that gets it on.

use playproof_protocol::Command;

use super::{Press, Scene};
use crate::pilot::vector::{Vector, is_flat};

pub const WALK_ACTION: &str = "walk_to";
/// It is stuck if it gets less than a grain further in the first time. The second ends any chase.
const SECONDS_A_GRAIN: f64 = 0.5;
const MOST_SECONDS: f64 = 60.0;

#[derive(Clone, Debug, Default)]
pub struct Walk {
    frames: u64,
    /// Where the player was when it had last got on, and in which frame.
    mark: Option<(Vector, u64)>,
}

impl Walk {
    /// Seen from the side, a mesh is for what flies.
    pub fn may_fit(scene: &Scene<'_>) -> bool {
        let is_side_view = is_flat(scene.game) && scene.physics.has_gravity;
        scene.target.is_some() && !is_side_view && scene.game.action(WALK_ACTION).is_some()
    }

    /// The next command, unless the player is there or stuck.
    pub fn next(&mut self, scene: &Scene<'_>) -> Option<Press> {
        let (motion, grain) = (scene.motion, scene.physics.grain());
        let (at, target) = motion.at.zip(scene.target)?;
        self.frames += 1;
        self.mark = self.mark.filter(|(mark, _)| (at - *mark).length() < grain);
        let (_, since) = *self.mark.get_or_insert((at, self.frames));
        let goes_on = self.frames - since < motion.frames(SECONDS_A_GRAIN)
            && self.frames < motion.frames(MOST_SECONDS)
            && (target - at).length() > grain / 4.0;
        let to = (target - motion.scroll).in_game(scene.game);
        goes_on.then(|| Press::Other(Some(Command::new(WALK_ACTION).arg(to.x).arg(to.y).arg(to.z))))
    }
}
