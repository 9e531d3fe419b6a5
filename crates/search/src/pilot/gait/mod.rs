//! The styles of play. Each gives the inputs for one frame at a time.

mod leap;
mod operating;
mod roam;
mod run;
mod tap;
mod walk;

use std::collections::VecDeque;

use playproof_core::random::Random;
use playproof_protocol::{Description, Insight};

use super::archive::World;
use super::dice::Dice;
use super::hazards::Hazards;
use super::inputs::{Chord, Input, Inputs};
use super::leaping::Outlook;
use super::motion::{Motion, Physics};
use super::parts::Part;
use super::route::Playback;
use super::vector::Vector;
use crate::moves::Move;
pub use leap::Leap;
pub use roam::Roam;
pub use run::Run;
pub use tap::{Tap, Tapped};
pub use walk::{WALK_ACTION, Walk};

/// What a style may go by.
pub struct Scene<'a> {
    pub game: &'a Description,
    pub insight: &'a Insight,
    pub inputs: &'a Inputs,
    pub physics: &'a Physics,
    pub hazards: &'a Hazards,
    pub motion: &'a Motion,
    pub world: &'a World,
    pub outlook: Outlook<'a>,
    /// Stands for the world and the region in it.
    pub situation: u64,
    /// Where the player wants to get to.
    pub target: Option<Vector>,
    /// Whether it is by a landmark that a key might operate, or by one that must be left alone.
    pub is_by_landmark: bool,
    pub must_not_operate: bool,
    pub is_exploring: bool,
    /// Whether the player moves under the inputs just now.
    pub is_live: bool,
    /// The part of the game, while exploring.
    pub part: Option<&'a Part>,
    /// Gives a place on some entity, in the game's own terms.
    pub thing: &'a dyn Fn(&mut Random) -> Option<[f64; 2]>,
}

impl Scene<'_> {
    /// From 0 to 1: how little is known against an input here.
    fn welcome(&self, bit: Chord, input: &Input) -> f64 {
        let exits = self.part.and_then(|it| it.exits.get(&bit)).copied().unwrap_or(0);
        0.05_f64.powi(input.crashes.min(3) as i32) / (1.0 + f64::from(exits) / 2.0)
    }
}

/// The input for one frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Press {
    Chord(Chord),
    Other(Move),
}

#[derive(Clone, Debug)]
pub enum Gait {
    /// Walking and jumping toward something.
    Run(Run),
    /// The same, by jumps that it has made before.
    Leap(Leap),
    /// One input at a time, as in a menu or a puzzle.
    Tap(Tap),
    /// Any inputs, each held for a while.
    Mash(VecDeque<Chord>),
    /// Each of those for a while, and the mouse.
    Roam(Box<Roam>),
    /// The rest of a stored route.
    Follow(Playback),
    /// Along the game's navigation mesh, and then running on from where that ends.
    Walk(Walk),
}

impl Gait {
    /// The next input, unless it has no more.
    pub fn next(
        &mut self,
        scene: &Scene<'_>,
        tapped: &mut Tapped,
        random: &mut Random,
    ) -> Option<Press> {
        match self {
            Self::Run(run) => Some(Press::Chord(run.next(scene, random))),
            Self::Leap(leap) => leap.next(scene, random).map(Press::Chord),
            Self::Tap(tap) => Some(tap.next(scene, tapped, random)),
            Self::Roam(roam) => Some(roam.next(scene, tapped, random)),
            Self::Mash(queue) => {
                if queue.is_empty() {
                    let frames = scene.motion.frames(random.between(0.15, 1.1).powi(2));
                    queue.resize(frames as usize, mash(scene, random));
                }
                queue.pop_front().map(Press::Chord)
            }
            Self::Follow(playback) => playback.next().map(Press::Other),
            Self::Walk(walk) => walk.next(scene).or_else(|| {
                *self = Self::Run(Run::new(None, false, scene, random));
                self.next(scene, tapped, random)
            }),
        }
    }
}

fn mash(scene: &Scene<'_>, random: &mut Random) -> Chord {
    let heading = scene.target.zip(scene.motion.at).map(|(target, at)| (target - at).unit());
    let count = if scene.inputs.has_chords { random.one_of(&[0, 1, 1, 2, 2, 2, 3]) } else { 1 };
    let mut draw = || {
        random.weighted(scene.inputs.each().map(|(bit, input)| {
            let push = input.push();
            let along = heading.map_or(0.0, |heading| heading.dot(push).max(0.0));
            let is_barred = scene.must_not_operate && push == Vector::ZERO;
            (
                bit,
                f64::from(!is_barred) * input.safety() * (1.0 + 2.0 * push.length() + 3.0 * along),
            )
        }))
    };
    (0..count).filter_map(|_| draw()).fold(0, |chord, bit| chord | bit)
}
