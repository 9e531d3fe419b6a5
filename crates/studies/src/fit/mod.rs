//! Fitting a persona's weights to recorded play, by the method of simulated moments.

mod habits;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};

use playproof_core::episode::{self, Plan};
use playproof_core::finding::Verdict;
use playproof_experience::persona::Persona;
use playproof_input::Diagnostic;
use playproof_lang::{Compiler, Script};
use playproof_protocol::supervision::{Reuse, set_reuse};
use playproof_protocol::{Description, Game};
use playproof_recording::Recording;
use playproof_runner::games::Launcher;
use playproof_runner::parallel;
use playproof_runner::recordings::playback;

use crate::statistics::Sample;
use crate::{Progress, Result};
use habits::{HABITS, Habits};

/// Weights are tried in tenths.
const TENTHS: u8 = 10;
const MOST_ROUNDS: usize = 6;
/// A weight is plausible while the misfit is within this of the best: about two standard errors.
const PLAUSIBLE: f64 = 4.0;
/// The misfit that the true persona stays under 999 times in 1000, if the habits are independent.
pub const POOR_FIT: f64 = 29.6;
/// No habit is taken to vary less than this, or one that never does would decide everything.
const LEAST_VARIANCE: f64 = 1e-4;

type Tenths = [u8; 5];
type Profile = [Sample; HABITS];

/// The test that stands for what the recorded players were trying to do.
pub struct Fitting<'a> {
    /// Its file.
    pub script: &'a Script,
    /// Its place there.
    pub test: usize,
    /// Its game.
    pub launcher: &'a dyn Launcher,
    /// That game's description.
    pub game: &'a Description,
    /// The seeds that each candidate plays.
    pub seeds: RangeInclusive<u64>,
    /// How many to play at once.
    pub threads: usize,
}

/// The persona that plays most like the recordings.
#[derive(Clone, Debug)]
pub struct Fit {
    /// Its weights.
    pub persona: Persona,
    /// For each, the least and the greatest that fit about as well with the others held.
    pub ranges: [[f64; 2]; 5],
    /// The sum over habits of the squared difference, in standard errors.
    pub misfit: f64,
}

fn persona(tenths: Tenths) -> Persona {
    Persona::of(tenths.map(|it| f64::from(it) / f64::from(TENTHS)))
}

fn add(profile: &mut Profile, habits: Habits) {
    profile.iter_mut().zip(habits.finish()).for_each(|(sample, habit)| sample.add(habit));
}

impl Fitting<'_> {
    /// Searches one weight at a time, from the middle of the scale, until none improves.
    pub fn fit(&self, recordings: &[Recording], progress: Progress<'_>) -> Result<Fit> {
        let recorded = self.recorded(recordings)?;
        let mut best = [TENTHS / 2; 5];
        let middle = self.simulated(best)?;
        let scales: Vec<_> = recorded.iter().zip(&middle).map(|(a, b)| scale(*a, *b)).collect();
        let mut tried = BTreeMap::new();
        let mut misfit = |tenths: Tenths| -> Result<f64> {
            if let Some(misfit) = tried.get(&tenths) {
                return Ok(*misfit);
            }
            progress(format_args!("{} personas tried", tried.len()));
            let gaps = self
                .simulated(tenths)?
                .into_iter()
                .zip(&recorded)
                .map(|(a, b)| a.mean() - b.mean());
            Ok(*tried
                .entry(tenths)
                .or_insert(gaps.zip(&scales).map(|(gap, scale)| gap * gap / scale).sum()))
        };
        let (mut ranges, usual) = ([[0.0; 2]; 5], Persona::EXPERT.weights());
        for _ in 0..MOST_ROUNDS {
            let before = best;
            for weight in 0..best.len() {
                let mut line = Vec::new();
                for tenth in 0..=TENTHS {
                    best[weight] = tenth;
                    line.push((misfit(best)?, tenth, persona(best).weights()[weight]));
                }
                // A weight that makes no difference keeps its usual value.
                let key = |it: &(f64, u8, f64)| (it.0, (it.2 - usual[weight]).abs());
                line.sort_by(|a, b| {
                    key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal)
                });
                best[weight] = line[0].1;
                let plausible = line.iter().filter(|it| it.0 <= line[0].0 + PLAUSIBLE);
                ranges[weight] =
                    plausible.fold([1.0, 0.0], |[low, high], it| [it.2.min(low), it.2.max(high)]);
            }
            if best == before {
                break;
            }
        }
        Ok(Fit { persona: persona(best), ranges, misfit: misfit(best)? })
    }

    fn recorded(&self, recordings: &[Recording]) -> Result<Profile> {
        let mut profile = Profile::default();
        for recording in recordings {
            let game = &recording.header.setup.description.name;
            if *game != self.game.name {
                return Err(recording
                    .error(format!("it is a play of `{game}`, not of `{}`", self.game.name)));
            }
            let last = recording.last_step()?.filter(|last| *last > 0);
            let last = last.ok_or_else(|| recording.error("no step was played in it"))?;
            let mut habits = Habits::default();
            playback::observed(recording, last, &Plan::new(Vec::new()), false, &mut habits)?;
            add(&mut profile, habits);
        }
        Ok(profile)
    }

    fn simulated(&self, tenths: Tenths) -> Result<Profile> {
        let mut compiler = Compiler::for_game(self.script, self.game);
        compiler.play_as(persona(tenths));
        // A broken property would cut play short, which it didn't for the recorded players.
        let plan = Plan { properties: Vec::new(), ..compiler.tests()?.swap_remove(self.test).plan };
        let play = |warm: &mut Option<Box<dyn Game>>, seed| {
            let game = warm
                .take()
                .filter(|_| self.game.reusable)
                .map_or_else(|| self.launcher.launch(), Ok);
            let (game, mut habits) =
                (warm.insert(game.map_err(|error| error.message)?), Habits::default());
            // A crash is no result here, so how the game ends needn't be judged.
            set_reuse(&mut **game, Reuse::AcrossEpisodes, &Default::default());
            match episode::play(&mut **game, &plan, seed, &mut habits).finding {
                Some(finding) if finding.reason.verdict() == Verdict::Error => Err(finding.message),
                _ => Ok(habits),
            }
        };
        let mut profile = Profile::default();
        let stopped =
            parallel::in_order(self.threads, self.seeds.clone(), play, |played| match played {
                Ok(habits) => {
                    add(&mut profile, habits);
                    ControlFlow::Continue(())
                }
                Err(why) => {
                    ControlFlow::Break(Diagnostic::error(format!("the game broke down: {why}")))
                }
            });
        stopped.break_value().map_or(Ok(profile), Err)
    }
}

/// The variance of the difference between two means of one habit.
fn scale(recorded: Sample, simulated: Sample) -> f64 {
    let freedom = |it: Sample| (it.count - 1) as f64;
    let squares = |it: Sample| it.variance().unwrap_or(0.0) * freedom(it);
    let pooled = (squares(recorded) + squares(simulated))
        / (freedom(recorded) + freedom(simulated)).max(1.0);
    pooled.max(LEAST_VARIANCE) * (1.0 / recorded.count as f64 + 1.0 / simulated.count as f64)
}
