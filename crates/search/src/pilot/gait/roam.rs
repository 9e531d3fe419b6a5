//! Playing as someone would who doesn't know what the screen is: a few seconds as in a menu, a few
//! as in an action game, and now and then none at all.

use std::collections::VecDeque;

use playproof_core::random::Random;
use playproof_protocol::Command;

use super::{Press, Scene, Tap, Tapped};
use crate::pilot::dice::Dice;
use crate::pilot::inputs::{Chord, Input};
use crate::pilot::names;

#[derive(Clone, Debug, Default)]
pub struct Roam {
    queue: VecDeque<Press>,
    tap: Tap,
    /// For how many more frames it taps.
    tapping: u64,
    pick: Option<Pick>,
}

/// An item of a menu: the key that leads to it, and how often that is pressed.
type Pick = (&'static str, usize);

impl Roam {
    /// The items that a menu may have, the likeliest first.
    pub fn pick(place: usize) -> Option<Pick> {
        let presses = |key, counts: std::ops::Range<usize>| counts.map(move |it| (key, it));
        presses("down", 0..6).chain(presses("right", 1..5)).chain(presses("up", 1..3)).nth(place)
    }

    pub fn beginning_with(pick: Option<Pick>) -> Self {
        Self { pick, ..Self::default() }
    }

    pub fn next(&mut self, scene: &Scene<'_>, tapped: &mut Tapped, random: &mut Random) -> Press {
        if let Some((name, presses)) = self.pick.take() {
            let keys = scene.inputs.each().filter(|(_, it)| names::is_arrow(&it.name, name));
            let moving = keys.map(|(bit, _)| bit).next().unwrap_or(0);
            self.hold(0, random.below(12) as u64);
            self.confirm((moving, presses), scene, random);
        }
        if self.queue.is_empty() && self.tapping == 0 {
            let clicks = f64::from(scene.insight.screen.is_some());
            let menus = if scene.is_live { 0.3 } else { 1.0 };
            match random.weighted([(0, menus), (1, menus), (2, 1.0), (3, 0.6 * clicks), (4, 0.04)])
            {
                Some(0) => self.tapping = scene.motion.frames(0.5).max(12),
                Some(1) => self.pick_from_a_list(scene, random),
                Some(2) => (0..4).for_each(|_| self.mash(scene, random)),
                Some(3) => (0..3).for_each(|_| self.click(scene, random)),
                _ => self.hold(0, scene.motion.frames(random.between(0.5, 3.0))),
            }
        }
        self.queue.pop_front().unwrap_or_else(|| {
            self.tapping = self.tapping.saturating_sub(1);
            self.tap.next(scene, tapped, random)
        })
    }

    fn hold(&mut self, chord: Chord, frames: u64) {
        self.queue.extend(std::iter::repeat_n(Press::Chord(chord), frames as usize));
    }

    fn pick_from_a_list(&mut self, scene: &Scene<'_>, random: &mut Random) {
        let moving = key(scene, random, 1.0, |it| match it.name.as_str() {
            "down" => 8.0,
            "up" | "right" => 3.0,
            name => {
                f64::from(names::direction(name, true).length() > 0.0 && !names::confirms(name))
            }
        });
        self.confirm((moving, random.below(7)), scene, random);
    }

    fn confirm(
        &mut self,
        (moving, presses): (Chord, usize),
        scene: &Scene<'_>,
        random: &mut Random,
    ) {
        // To lead away is what this key is for.
        let confirming = key(scene, random, 0.3, |it| match it.name.as_str() {
            "return" => 20.0,
            name if names::confirms(name) => 6.0,
            "left" | "right" => 1.0,
            name => 0.03 + f64::from(names::operates(name)),
        });
        for chord in std::iter::repeat_n(moving, presses).chain([confirming]) {
            self.hold(chord, 1);
            self.hold(0, 2);
        }
        self.hold(0, 8);
    }

    fn mash(&mut self, scene: &Scene<'_>, random: &mut Random) {
        let count = if scene.inputs.has_chords { random.one_of(&[1, 1, 2, 2, 3]) } else { 1 };
        let weight = |it: &Input| it.safety().max(0.1) * (1.0 + 2.0 * it.push().length());
        let chord = (0..count).fold(0, |chord, _| chord | key(scene, random, 1.5, weight));
        self.hold(chord, scene.motion.frames(random.between(0.15, 0.9).powi(2)));
    }

    fn click(&mut self, scene: &Scene<'_>, random: &mut Random) {
        let size = scene.insight.screen.unwrap_or_default();
        let is_on_screen = |at: &[f64; 2]| (0..2).all(|it| (0.0..size[it]).contains(&at[it]));
        let spot = (scene.thing)(random).filter(|at| is_on_screen(at) && random.chance(0.6));
        let [x, y] = spot.unwrap_or_else(|| size.map(|side| (side - 1.0) * random.fraction()));
        let action = if random.chance(0.75) { "click" } else { "point" };
        let command = Command::new(action).arg(x.floor()).arg(y.floor());
        let is_allowed = scene.game.check_command(&command).is_ok();
        self.queue.push_back(Press::Other(is_allowed.then_some(command)));
        let is_button = |it: &Input| f64::from(it.name.starts_with("mouse_"));
        let button = if action == "point" { key(scene, random, 1.0, is_button) } else { 0 };
        self.hold(button, 1 + random.below(5) as u64);
    }
}

/// One by its weight, and the less likely the more often it has led away from here.
fn key(
    scene: &Scene<'_>,
    random: &mut Random,
    wariness: f64,
    weight: impl Fn(&Input) -> f64,
) -> Chord {
    let weighed = scene
        .inputs
        .each()
        .map(|(bit, it)| (bit, weight(it) * scene.welcome(bit, it).powf(wariness)));
    random.weighted(weighed).unwrap_or(0)
}
