//! The inputs that a game has, and what play has shown each to do.

use playproof_protocol::{Command, Description, Insight, KEYS_ACTION, Text};

use super::names;
use super::vector::{Vector, is_flat};
use crate::moves::{self, Move};

/// Some inputs at once, as one bit for each.
pub type Chord = u128;

const MOST_INPUTS: usize = Chord::BITS as usize;

#[derive(Clone, Debug)]
pub struct Input {
    pub name: Text,
    /// What gives it, unless it is a key.
    command: Option<Command>,
    /// The direction that its name suggests.
    guess: Vector,
    /// The directions in which it has moved the player, added up.
    pushes: Vector,
    /// How often it was tried alone on a player that can move, and how often to no effect.
    pub trials: u32,
    misses: u32,
    presses: u32,
    /// How often play ended, froze or began again just after it.
    harms: u32,
    /// How often the game failed just after it.
    pub crashes: u32,
    seems_harmful: bool,
    /// Turning the view turns what the other inputs do, which then has to be learnt again.
    turns_view: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub all: Vec<Input>,
    /// Whether several can be given at once.
    pub has_chords: bool,
}

impl Input {
    fn new(name: Text, command: Option<Command>, game: &Description) -> Self {
        let is_key = command.is_none();
        let guess = if is_key { names::direction(&name, is_flat(game)) } else { Vector::ZERO };
        let (seems_harmful, pushes) = (is_key && names::interrupts(&name), Vector::ZERO);
        let (trials, misses, presses, harms) = (0, 0, 0, 0);
        let turns_view = is_key && !is_flat(game) && names::turns_view(&name);
        Self {
            name,
            command,
            guess,
            pushes,
            trials,
            misses,
            presses,
            harms,
            crashes: 0,
            seems_harmful,
            turns_view,
        }
    }

    /// The way that it moves the player, the longer the surer. It is zero if it doesn't seem to.
    pub fn push(&self) -> Vector {
        // A miss counts for little, since a wall may have been in the way.
        let hits = f64::from(self.trials - self.misses);
        let evidence =
            1.0 + hits + 0.3 * f64::from(self.misses) / (1.0 + self.pushes.length()).powi(2);
        let push = (self.guess * 0.6 + self.pushes) * evidence.recip();
        if push.length() < 0.3 { Vector::ZERO } else { push }
    }

    /// From 0 to 1: how safe it is to press on the way to something.
    pub fn safety(&self) -> f64 {
        let suspicion = if self.seems_harmful { 1.2 } else { 0.0 };
        let risk = (f64::from(self.harms) + suspicion) / (f64::from(self.presses) + 2.0);
        let most = if self.turns_view { 0.11 } else { 1.0 };
        (1.0 - risk.min(1.0)).powi(5).clamp(0.01, most) * 0.1_f64.powi(self.crashes.min(2) as i32)
    }
}

impl Inputs {
    /// The game's actions, unless it has keys. Those come with [`extend`](Self::extend).
    pub fn new(game: &Description) -> Self {
        if game.action(KEYS_ACTION).is_some() {
            return Self { all: Vec::new(), has_chords: true };
        }
        let listed = game.actions.iter().flat_map(|it| moves::commands(it, &[], MOST_INPUTS).items);
        let input = |command: Command| Input::new(command.to_string().into(), Some(command), game);
        Self { all: listed.take(MOST_INPUTS).map(input).collect(), has_chords: false }
    }

    pub fn extend(&mut self, insight: &Insight, game: &Description) {
        for key in insight.keys.iter().filter(|_| self.has_chords) {
            if self.all.len() < MOST_INPUTS && self.all.iter().all(|it| it.name != *key) {
                self.all.push(Input::new(key.clone(), None, game));
            }
        }
    }

    pub fn each(&self) -> impl Iterator<Item = (Chord, &Input)> + Clone {
        self.all.iter().enumerate().map(|(place, input)| (1 << place, input))
    }

    fn of_mut(&mut self, chord: Chord) -> impl Iterator<Item = &mut Input> {
        let all = self.all.iter_mut().enumerate();
        all.filter(move |(place, _)| chord & (1 << place) != 0).map(|(_, input)| input)
    }

    pub fn command(&self, chord: Chord) -> Move {
        let mut given = self.each().filter(|(bit, _)| chord & bit != 0).map(|(_, input)| input);
        if !self.has_chords {
            return given.next()?.command.clone();
        }
        let names: Vec<&str> = given.map(|input| input.name.as_str()).collect();
        (!names.is_empty()).then(|| Command::new(KEYS_ACTION).arg(names.join(" ")))
    }

    /// Those that move the player, with their directions. Under gravity, that is along the ground.
    pub fn steering(&self, has_gravity: bool) -> impl Iterator<Item = (Chord, Vector)> + Clone {
        let along = move |push: Vector| if has_gravity { push.level() } else { push };
        let pushes = self.each().map(move |(bit, input)| (bit, along(input.push())));
        pushes.filter(|(_, push)| push.length() >= 0.3)
    }

    /// Those that lift the player, with how sure that is.
    pub fn lifting(&self) -> impl Iterator<Item = (Chord, f64)> {
        self.each().map(|(bit, input)| (bit, input.push().y)).filter(|(_, rise)| *rise > 0.25)
    }

    /// Those that do neither.
    pub fn others(&self, has_gravity: bool) -> impl Iterator<Item = (Chord, &Input)> {
        let steering = self.steering(has_gravity).map(|(bit, _)| bit);
        let moving = steering.chain(self.lifting().map(|(bit, _)| bit)).fold(0, |all, it| all | it);
        self.each().filter(move |(bit, _)| moving & bit == 0)
    }

    /// Those, and under gravity the keys for up and down that have never moved the player.
    pub fn operating(&self, has_gravity: bool) -> impl Iterator<Item = (Chord, &Input)> {
        let others = self.others(has_gravity).fold(0, |all, (bit, _)| all | bit);
        self.each().filter(move |(bit, it)| {
            let is_idle = has_gravity && it.trials == it.misses && names::climbs(&it.name);
            others & bit != 0 || is_idle
        })
    }

    /// Takes in how the player moved under one input alone.
    pub fn learn(&mut self, chord: Chord, effect: Vector) {
        for input in self.of_mut(chord) {
            if effect == Vector::ZERO && input.misses >= 8 {
                continue;
            }
            input.trials += 1;
            input.misses += u32::from(effect == Vector::ZERO);
            input.pushes = input.pushes + effect.unit();
            // Forgetting lets a direction turn with the camera.
            if input.trials - input.misses >= 12 {
                (input.trials, input.misses) = (input.trials / 2, input.misses / 2);
                input.pushes = input.pushes * 0.5;
            }
        }
    }

    /// Whether one of these usually stops play.
    pub fn are_harmful(&self, chord: Chord) -> bool {
        self.each().any(|(bit, input)| chord & bit != 0 && input.safety() < 0.1)
    }

    pub fn count_press(&mut self, chord: Chord) {
        self.of_mut(chord).for_each(|input| input.presses += 1);
    }

    pub fn count_crash(&mut self, chord: Chord) {
        self.of_mut(chord).for_each(|input| input.crashes += 1);
    }

    pub fn blame(&mut self, chord: Chord) {
        self.of_mut(chord).for_each(|input| input.harms += 1);
    }
}
