//! Giving one input at a time, the least tried first.

use std::collections::VecDeque;

use playproof_core::random::Random;
use playproof_protocol::Command;
use rustc_hash::FxHashMap;

use super::{Press, Scene};
use crate::key::digest;
use crate::pilot::dice::Dice;
use crate::pilot::names;

/// What is typed where a game takes text. Only exploring goes past the first two.
const TEXTS: [&str; 7] =
    ["Ada", "1", "0", "-1", " ", "Zoë 出口", "wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww"];

/// How often each input has been given in each situation, on all branches.
pub type Tapped = FxHashMap<u64, u32>;

#[derive(Clone, Debug, Default)]
pub struct Tap {
    queue: VecDeque<Press>,
    last: Option<Press>,
    /// For how many more frames it waits for the player to come to rest.
    settling: u64,
    /// How many more times it gives the last input, which has led to something new.
    repeats: u32,
}

impl Tap {
    /// Says that the last input led to something new, as the key that turns a dialogue's pages does.
    pub fn reward(&mut self) {
        self.repeats = 2;
    }

    pub fn next(&mut self, scene: &Scene<'_>, tapped: &mut Tapped, random: &mut Random) -> Press {
        if self.queue.is_empty() {
            if self.settling > 0 && scene.motion.velocity.length() > scene.physics.tremor() {
                self.settling -= 1;
                return Press::Chord(0);
            }
            self.choose(scene, tapped, random);
        }
        self.queue.pop_front().unwrap_or(Press::Chord(0))
    }

    fn choose(&mut self, scene: &Scene<'_>, tapped: &mut Tapped, random: &mut Random) {
        let key = |press: &Press| match press {
            Press::Chord(chord) => digest((scene.situation, chord)),
            Press::Other(it) => digest((scene.situation, it.as_ref().map(Command::to_string))),
        };
        let offered = options(scene, random).into_iter().map(|(press, weight)| {
            let tries = f64::from(tapped.get(&key(&press)).copied().unwrap_or(0));
            (press, weight / (1.0 + tries).powi(2))
        });
        let offered: Vec<_> = offered.collect();
        // Lists and grids take the same key several times over.
        let eagerness = if self.repeats > 0 { 0.75 } else { 0.15 };
        self.repeats = self.repeats.saturating_sub(1);
        let again = self.last.take().filter(|_| random.chance(eagerness));
        let press = again.or_else(|| random.weighted(offered)).unwrap_or(Press::Chord(0));
        *tapped.entry(key(&press)).or_default() += 1;

        let is_untried = |(bit, input): (_, &crate::pilot::inputs::Input)| {
            press == Press::Chord(bit) && input.trials < 2
        };
        let is_trial = scene.is_live && scene.inputs.each().any(is_untried);
        // Whether the player has come to life shows only under a key that should move it.
        let steers = |(bit, _)| press == Press::Chord(bit);
        let moves =
            !scene.is_live && scene.motion.at.is_some() && scene.inputs.steering(true).any(steers);
        let frames = |seconds| scene.motion.frames(seconds) as usize;
        let held = match press {
            Press::Other(_) => 1,
            Press::Chord(_) if is_trial || moves || random.chance(0.3) => frames(0.2),
            Press::Chord(_) => frames(0.035),
        };
        let pause = if random.chance(0.06) { random.between(0.3, 1.5) } else { 0.04 };
        self.queue.resize(held, press.clone());
        self.queue.resize(held + frames(pause).max(2), Press::Chord(0));
        self.settling = if is_trial || random.chance(0.4) { scene.motion.frames(0.9) } else { 0 };
        self.last = Some(press);
    }
}

/// Each input that could be given now, and how likely it is to lead on.
fn options(scene: &Scene<'_>, random: &mut Random) -> Vec<(Press, f64)> {
    let is_live = scene.is_live;
    let heading = scene.target.zip(scene.motion.at).map(|(target, at)| (target - at).unit());
    let caution = |safety: f64| if scene.is_exploring { safety.max(0.3) } else { safety };
    let keys = scene.inputs.each().map(|(bit, input)| {
        let push = input.push();
        let is_apt = if is_live {
            names::operates(&input.name) || (scene.is_by_landmark && names::climbs(&input.name))
        } else {
            names::confirms(&input.name)
        };
        let weight = match () {
            () if scene.must_not_operate && push.length() == 0.0 => 0.0,
            () if scene.motion.at.is_some() && input.trials == 0 => {
                4.0 + 12.0 * push.length() + 8.0 * f64::from(is_apt)
            }
            () => {
                1.0 + 3.0 * f64::from(is_apt)
                    + 6.0 * heading.map_or(0.0, |it| it.dot(push).max(0.0))
            }
        };
        (Press::Chord(bit), weight * caution(input.safety()) * scene.welcome(bit, input))
    });
    let mut options: Vec<_> = keys.collect();
    let mut offer = |command: Command, weight: f64| {
        if scene.game.check_command(&command).is_ok() {
            options.push((Press::Other(Some(command)), weight));
        }
    };
    for label in &scene.insight.buttons {
        let weight = if names::confirms(label) { 8.0 } else { 2.0 };
        let safety = if names::interrupts(label) { 0.02 } else { 1.0 };
        offer(Command::new("press").arg(label.clone()), weight * caution(safety));
    }
    let at = |action: &str, [x, y]: [f64; 2]| Command::new(action).arg(x.round()).arg(y.round());
    let spots = &scene.insight.spots;
    let share = (6.0 / spots.len() as f64).min(1.5);
    spots.iter().for_each(|spot| offer(at("click", *spot), share));
    if let Some(size) = scene.insight.screen {
        let spot = size.map(|side| ((side - 1.0) * random.fraction()).floor());
        offer(at("click", spot), if is_live { 0.3 } else { 1.0 });
        offer(at("point", spot), 0.15);
    }
    if scene.insight.takes_text {
        let texts = if scene.is_exploring { &TEXTS[..] } else { &TEXTS[..2] };
        texts.iter().for_each(|text| offer(Command::new("type").arg(*text), 0.5));
    }
    options
}
