//! Fitting a persona's weights to recorded play, by the method of simulated moments.

mod habits;
mod kinds;
mod traces;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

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
use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::statistics::Sample;
use crate::{Progress, Result};
use habits::{Habits, Lens, evened};
pub use traces::Reading;

/// Weights are tried in tenths.
const TENTHS: u8 = 10;
const MOST_ROUNDS: usize = 6;
/// A weight is plausible while the misfit is within this of the best: about two standard errors.
const PLAUSIBLE: f64 = 4.0;
/// How often the true persona's fit isn't called poor, if the habits are independent.
const SURE: f64 = 0.999;
/// A habit sets a kind apart if its mean is this many standard deviations from all players'.
const TELLING: f64 = 0.5;
/// No habit is taken to vary less than this, or one that never does would decide everything.
const LEAST_VARIANCE: f64 = 1e-4;

type Tenths = [u8; 5];
type Profile = Vec<Sample>;

/// The habits of recorded play.
pub struct Plays {
    plays: Vec<Play>,
    lens: Lens,
    /// What was odd, guessed or left out.
    pub warnings: Vec<Diagnostic>,
}

struct Play {
    player: String,
    habits: Vec<f64>,
}

/// Players who play alike.
pub struct Kind {
    /// Their names.
    pub players: Vec<String>,
    /// How many plays they have.
    pub plays: usize,
    /// The habits that set them apart, in standard deviations from all players' mean, largest first.
    pub marks: Vec<(String, f64)>,
    /// Their persona.
    pub fit: Fit,
}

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
    /// Whether that is too much for chance, so that no persona plays like them.
    pub is_poor: bool,
}

fn persona(tenths: Tenths) -> Persona {
    Persona::of(tenths.map(|it| f64::from(it) / f64::from(TENTHS)))
}

fn add(profile: &mut Profile, habits: impl IntoIterator<Item = f64>) {
    for (place, habit) in habits.into_iter().enumerate() {
        profile.resize(profile.len().max(place + 1), Sample::default());
        profile[place].add(habit);
    }
}

fn profile_of<H: IntoIterator<Item = f64>>(plays: impl IntoIterator<Item = H>) -> Profile {
    let mut profile = Profile::new();
    plays.into_iter().for_each(|habits| add(&mut profile, habits));
    profile
}

impl Fitting<'_> {
    /// Groups the players into `count` kinds, or as many as show, and fits each.
    pub fn fit(
        &self,
        Plays { plays, lens, .. }: &Plays,
        count: Option<usize>,
        progress: Progress<'_>,
    ) -> Result<Vec<Kind>> {
        let mut players = BTreeMap::<_, Vec<_>>::new();
        plays.iter().for_each(|it| players.entry(&it.player).or_default().push(&it.habits));
        let players = Vec::from_iter(players);
        let mean = |own: &[&Vec<f64>]| -> Vec<f64> {
            profile_of(own.iter().map(|it| it.to_vec())).into_iter().map(Sample::mean).collect()
        };
        let means: Vec<_> = players.iter().map(|it| mean(&it.1)).collect();
        let (everyone, mut tried) = (profile_of(means.clone()), BTreeMap::new());
        let mut simulate = |tenths: Tenths| -> Result<Profile> {
            if !tried.contains_key(&tenths) {
                progress(format_args!("{} personas tried", tried.len()));
                tried.insert(tenths, self.simulated(tenths, lens)?);
            }
            Ok(tried[&tenths].clone())
        };
        let kind = |members: Vec<usize>| {
            let plays = members.iter().flat_map(|it| &players[*it].1);
            let profile = profile_of(plays.map(|it| evened(it)));
            let own = profile_of(members.iter().map(|it| means[*it].clone()));
            let score = |(own, all): (&Sample, &Sample)| {
                (own.mean() - all.mean()) / all.variance().unwrap_or(0.0).max(LEAST_VARIANCE).sqrt()
            };
            let names = lens.names(self.game).into_iter().map(String::from);
            let marks = names.zip(own.iter().zip(&everyone).map(score));
            let mut marks: Vec<_> = marks.filter(|it| it.1.abs() >= TELLING).collect();
            marks.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            Ok(Kind {
                players: members.iter().map(|it| players[*it].0.clone()).collect(),
                plays: profile[0].count as usize,
                marks,
                fit: Self::nearest(&profile, &mut simulate)?,
            })
        };
        kinds::group(&means, &lens.grains(&means), count).into_iter().map(kind).collect()
    }

    /// Searches one weight at a time, from the middle of the scale, until none improves.
    fn nearest(
        recorded: &Profile,
        simulate: &mut dyn FnMut(Tenths) -> Result<Profile>,
    ) -> Result<Fit> {
        let mut best = [TENTHS / 2; 5];
        let middle = simulate(best)?;
        let scales: Vec<_> = recorded.iter().zip(&middle).map(|(a, b)| scale(*a, *b)).collect();
        let mut misfit = |tenths: Tenths| -> Result<f64> {
            let gaps =
                simulate(tenths)?.into_iter().zip(recorded).map(|(a, b)| a.mean() - b.mean());
            Ok(gaps.zip(&scales).map(|(gap, scale)| gap * gap / scale).sum())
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
        let (misfit, by_chance) = (misfit(best)?, ChiSquared::new(recorded.len() as f64));
        let is_poor = by_chance.is_ok_and(|it| it.cdf(misfit) > SURE);
        Ok(Fit { persona: persona(best), ranges, misfit, is_poor })
    }

    /// The habits in recordings, each of which is taken for another player's.
    pub fn recorded(&self, files: &[PathBuf]) -> Result<Plays> {
        let (mut plays, lens) = (Vec::new(), Lens { sees_entities: true, fields: Vec::new() });
        for file in files {
            let recording = &Recording::open(file)?;
            let game = &recording.header.setup.description.name;
            if *game != self.game.name {
                return Err(recording
                    .error(format!("it is a play of `{game}`, not of `{}`", self.game.name)));
            }
            let last = recording.last_step()?.filter(|last| *last > 0);
            let last = last.ok_or_else(|| recording.error("no step was played in it"))?;
            let mut habits = Habits::new(&lens);
            playback::observed(recording, last, &Plan::new(Vec::new()), false, &mut habits)?;
            plays.push(Play { player: file.display().to_string(), habits: habits.finish() });
        }
        Ok(Plays { plays, lens, warnings: Vec::new() })
    }

    fn simulated(&self, tenths: Tenths, lens: &Lens) -> Result<Profile> {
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
                (warm.insert(game.map_err(|error| error.message)?), Habits::new(lens));
            // A crash is no result here, so how the game ends needn't be judged.
            set_reuse(&mut **game, Reuse::AcrossEpisodes, &Default::default());
            match episode::play(&mut **game, &plan, seed, &mut habits).finding {
                Some(finding) if finding.reason.verdict() == Verdict::Error => Err(finding.message),
                _ => Ok(habits.finish()),
            }
        };
        let mut profile = Profile::default();
        let stopped =
            parallel::in_order(self.threads, self.seeds.clone(), play, |played| match played {
                Ok(habits) => {
                    add(&mut profile, evened(&habits));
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
