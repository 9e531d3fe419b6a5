//! A film of the game's own screen, made by replaying a recording.

mod picture;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use playproof_core::episode::Plan;
use playproof_core::interrupt;
use playproof_protocol::{Command, Description, Fault, Frame, Game, GameError, supervision};
use playproof_recording::Recording;
use playproof_runner::Result;
use playproof_runner::games::Launcher;
use playproof_runner::recordings::playback::{self, Tolerance};
use serde_json::{Value, json};

/// A longer replay would hold up the report.
const MOST_STEPS: u64 = 20_000;
/// An episode of up to so many steps has a picture of each.
const MOST_PICTURES: u64 = 120;
/// So many steps at the end of any episode have one each.
const LAST_STEPS: u64 = 20;
/// How long a slow game may take over the pictures before those, and how long over those.
const PATIENCE: Duration = Duration::from_secs(15);

/// Opens the game that a recording names, or gives nothing if that game is not to be started.
pub type Opener<'a> = dyn Fn(&Recording) -> Result<Option<Arc<dyn Launcher>>> + 'a;

/// A step, and the picture of it as a `data:` address.
type Shot = (u64, String);

/// A game with controls has a screen, even if it was recorded without drawing it.
pub fn is_possible(game: &Description) -> bool {
    (game.screenshots || game.controls.is_some()) && !game.real_time
}

/// The film of a recording in about `bytes` at most, if its game can be filmed. Its `note` says
/// why it is cut short or empty.
pub fn of(path: &Path, open: &Opener, bytes: usize) -> Option<Value> {
    let recording = Recording::open(path).ok()?;
    if !is_possible(&recording.header.setup.description) || interrupt::is_requested() {
        return None;
    }
    let last = recording.last_step().ok()??;
    let (shots, note) = match last {
        ..=MOST_STEPS => match open(&recording).transpose()? {
            Ok(launcher) => shoot(&recording, &*launcher, last),
            Err(error) => (Vec::new(), Some(error.message().to_string())),
        },
        _ => (Vec::new(), Some(format!("the episode has more than {MOST_STEPS} steps"))),
    };
    let mut film = json!({"note": note});
    crate::shorten(&mut film, 2_000);
    film["shots"] = json!(without_repeats(&fitted(shots, bytes)));
    Some(film)
}

/// The pictures for as long as the game does as it did, and why they end early if they do.
fn shoot(recording: &Recording, launcher: &dyn Launcher, last: u64) -> (Vec<Shot>, Option<String>) {
    let game = match launcher.launch() {
        Ok(game) if game.describe().screenshots => game,
        Ok(_) => return (Vec::new(), Some("the game gives no screenshots".into())),
        Err(error) => return (Vec::new(), Some(error.message)),
    };
    let mut camera = Camera { game, step: 0, last, shots: Vec::new(), spent: Default::default() };
    let plan = Plan::new(Vec::new());
    let note = match playback::live(recording, &mut camera, &plan, Tolerance::default()) {
        Ok(Ok(outcome)) => outcome.finding.filter(|_| camera.step < last).map(|it| it.message),
        Ok(Err(difference)) => {
            camera.shots.retain(|(step, _)| *step < difference.step);
            Some(format!("the replay differs from the recording: {difference}"))
        }
        Err(error) => Some(error.message().to_string()),
    };
    // A game that is left to quit tidies up after itself, as its virtual screen does.
    _ = supervision::finish(&mut *camera.game);
    (camera.shots, note)
}

/// A recording ends at its failure, so pictures come closer together towards the end.
fn is_pictured(step: u64, last: u64) -> bool {
    match last - step {
        _ if last <= MOST_PICTURES => true,
        ..LAST_STEPS => true,
        before @ ..260 => before.is_multiple_of(4),
        _ => step.is_multiple_of((last - 260).div_ceil(40).max(4)),
    }
}

/// Drops every other picture, but never the last, until the rest fit.
fn fitted(mut shots: Vec<Shot>, bytes: usize) -> Vec<Shot> {
    let size = |(_, picture): &(u64, Option<&str>)| 16 + picture.map_or(0, str::len);
    while without_repeats(&shots).iter().map(size).sum::<usize>() > bytes {
        if shots.len() == 1 {
            return Vec::new();
        }
        shots = shots.into_iter().rev().step_by(2).rev().collect();
    }
    shots
}

/// A picture that is the same as the one before it is stored as nothing.
fn without_repeats(shots: &[Shot]) -> Vec<(u64, Option<&str>)> {
    let mut before = None;
    let each = shots.iter().map(|(step, picture)| {
        (*step, (before.replace(picture) != Some(picture)).then_some(picture.as_str()))
    });
    each.collect()
}

/// The game, with a picture taken after some of its steps.
struct Camera {
    game: Box<dyn Game>,
    step: u64,
    last: u64,
    shots: Vec<Shot>,
    /// The time that pictures have taken before the last steps, and in them.
    spent: [Duration; 2],
}

type Played = std::result::Result<(), GameError>;

impl Camera {
    fn take_picture(&mut self) -> Played {
        let spent = &mut self.spent[usize::from(self.last - self.step < LAST_STEPS)];
        if self.step == self.last || (is_pictured(self.step, self.last) && *spent < PATIENCE) {
            let start = Instant::now();
            let picture = self.game.screenshot()?.map(|png| picture::address(&png));
            self.shots.extend(picture.map(|picture| (self.step, picture)));
            *spent += start.elapsed();
        }
        Ok(())
    }
}

impl Game for Camera {
    fn describe(&self) -> &Description {
        self.game.describe()
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Played {
        self.game.reset(seed, frame)?;
        self.take_picture()
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Played {
        // The step that crashed or hung has no picture, and a hang would be waited for again.
        if self.step == self.last || interrupt::is_requested() {
            return Err(GameError::new(Fault::Protocol, "filming was stopped"));
        }
        self.game.step(commands, frame)?;
        self.step += 1;
        self.take_picture()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_episode_of_any_length_has_its_start_its_last_steps_and_few_pictures() {
        for last in [0, 120, 121, 259, 260, 261, 420, 421, 999, MOST_STEPS] {
            let steps: Vec<u64> = (0..=last).filter(|step| is_pictured(*step, last)).collect();
            assert!(steps.len() as u64 <= MOST_PICTURES + 1, "{last}");
            assert!(steps[0] < 4, "{last}");
            assert!((last.saturating_sub(19)..=last).all(|step| steps.contains(&step)), "{last}");
        }
    }

    #[test]
    fn a_film_that_is_too_large_keeps_its_last_picture() {
        let shots: Vec<Shot> = (0..10).map(|step| (step, step.to_string().repeat(984))).collect();
        let steps = |bytes| fitted(shots.clone(), bytes).iter().map(|it| it.0).collect::<Vec<_>>();
        assert_eq!(steps(5_000), [1, 3, 5, 7, 9]);
        assert_eq!(steps(1_000), [9]);
        assert!(steps(999).is_empty());
    }
}
