//! The styles of play that a try can have.

use playproof_core::random::Random;

use super::aims::Aim;
use super::dice::Dice;
use super::gait::{Gait, Leap, Run, Scene, Tap};
use super::vector::Vector;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    Run,
    Tap,
    Mash,
    Follow,
    Leap,
    Roam,
}

impl Style {
    pub fn gait(self, aim: &Aim, scene: &Scene<'_>, random: &mut Random) -> Gait {
        let heading = match aim {
            Aim::Direction(way) if way.y == 0.0 || !scene.physics.has_gravity => Some(*way),
            Aim::Onward => {
                Some(scene.motion.velocity.unit()).filter(|way| way.level() != Vector::ZERO)
            }
            _ => None,
        };
        let way = scene.target.zip(scene.motion.at).map(|(target, at)| target - at);
        let grain = scene.physics.grain();
        let is_curious = match way {
            Some(way) => way.y > grain && way.level().length() < way.y + grain * 12.0,
            None => heading.is_none(),
        };
        // The mesh may be the enemies' only, or lead through a trap, so it gets only some tries.
        if self == Self::Run && super::gait::Walk::may_fit(scene) && random.chance(0.5) {
            return Gait::Walk(Default::default());
        }
        match self {
            Self::Run => Gait::Run(Run::new(heading, is_curious, scene, random)),
            Self::Leap => Gait::Leap(Leap::new(aim.direction().or(heading))),
            Self::Roam => Gait::Roam(Box::default()),
            Self::Mash => Gait::Mash(Default::default()),
            Self::Tap | Self::Follow => Gait::Tap(Tap::default()),
        }
    }
}
