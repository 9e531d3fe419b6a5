//! Trying generated cases until one fails, the runs are spent, or evolution stops improving.

use std::collections::BTreeSet;

use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_lang::Setting;
use playproof_mas::generate::cases::{Case, Cases, Generator};
use serde_json::json;

use super::{Run, Runs};
use crate::Result;
use crate::run::episode::Played;

#[derive(Default)]
struct Search {
    /// The first run of the fittest case, or of the first that passed.
    best: Option<Run>,
    fitness: Option<f64>,
    /// The first run that was inconclusive.
    doubt: Option<Run>,
    /// The places of the mutants that some case has killed.
    killed: BTreeSet<usize>,
    refusal: String,
    refused: u64,
}

enum Trial {
    /// With its fitness, if it has one.
    Passed(Option<f64>),
    Failed(Box<Run>),
}

/// Plays cases, and gives the result of the first failure, or else of the fittest.
pub fn search(runs: &mut Runs<'_, '_>, mut cases: Cases<'_>) -> Result<Played> {
    let (experiment, mut search) = (runs.experiment, Search::default());
    // Evolution compares cases, so it gives them all the same luck.
    let is_evolving = matches!(experiment.generator, Some(Generator::Evolutionary { .. }));
    let (mut seeds, mut failure, mut stopped) = (Vec::new(), None, "runs");
    while runs.count + experiment.repeats <= experiment.runs {
        let Some(case) = cases.next() else {
            stopped = "no_improvement";
            break;
        };
        if seeds.is_empty() || !is_evolving {
            seeds = (0..experiment.repeats).map(|_| runs.draw_seed()).collect();
        }
        match search.try_case(runs, &case, &seeds)? {
            Trial::Passed(fitness) => cases.judge(case, fitness),
            Trial::Failed(run) => (failure, stopped) = (Some(*run), "failure"),
        }
        if failure.is_none()
            && !experiment.mutants.is_empty()
            && search.killed.len() == experiment.mutants.len()
        {
            stopped = "all_killed";
        }
        if stopped != "runs" {
            break;
        }
    }
    let generator = experiment.generator.map_or("", Generator::name);
    let mut figures = json!({"generator": generator, "runs": runs.count, "generations": cases.generations(), "refused": search.refused, "stopped": stopped});
    // A case whose precondition is false says nothing against the others.
    let is_moot = |run: &mut Run| {
        search.best.is_some() && run.played.result.reason() == Some(Reason::GivenNotMet)
    };
    search.doubt.take_if(is_moot).into_iter().for_each(Run::discard);
    let mut candidates = [failure, search.doubt, search.best].into_iter().flatten();
    let Some(run) = candidates.next() else { return Ok(runs.refused(&search.refusal)) };
    candidates.for_each(Run::discard);
    figures["run"] = run.json();
    let (label, mut played) = (run.label(), run.played);
    let spent = format!("{} runs of {generator} generation", runs.count);
    played.result.notes.push(
        match (&played.result.finding, &experiment.objective, search.fitness) {
            (Some(_), ..) => format!("{generator} generation found this in {label}"),
            (None, Some(aim), Some(fitness)) => {
                let (word, value) =
                    if aim.is_maximized { ("highest", fitness) } else { ("lowest", 0.0 - fitness) };
                figures["best"] = value.into();
                format!("in {spent}, `{}` was {word} at {value} in {label}", aim.probe.name)
            }
            _ if experiment.mutants.is_empty() => format!("{spent} passed"),
            _ => {
                let named = |is_killed| -> Vec<_> {
                    let own = experiment
                        .mutants
                        .iter()
                        .enumerate()
                        .filter(|(place, _)| search.killed.contains(place) == is_killed);
                    own.map(|(_, it)| format!("{} = {}", it.key, it.value)).collect()
                };
                let (killed, survived) = (named(true), named(false));
                let rest = if survived.is_empty() {
                    String::new()
                } else {
                    format!("; not {}", survived.join(", "))
                };
                let note = format!(
                    "{spent} killed {} of {} mutants{rest}. The best was {label}",
                    killed.len(),
                    experiment.mutants.len()
                );
                (figures["killed"], figures["survived"], figures["best"]) =
                    (killed.into(), survived.into(), search.fitness.into());
                note
            }
        },
    );
    if !experiment.mutants.is_empty() && search.killed.is_empty() {
        let message = "no case failed on any mutant, so nothing shows that this test can fail";
        played.result.finding.get_or_insert_with(|| Finding::new(Reason::NoTrigger, message));
    }
    if search.refused > 0 {
        played.result.notes.push(format!(
            "the game refused {} cases, such as: {}",
            search.refused, search.refusal
        ));
    }
    played.result.details_mut().search = Some(figures);
    Ok(played)
}

impl Search {
    fn try_case(&mut self, runs: &mut Runs<'_, '_>, case: &Case, seeds: &[u64]) -> Result<Trial> {
        let (experiment, mut first, mut total) = (runs.experiment, None, 0.0);
        for seed in seeds {
            let mut run = match runs.play(case, *seed, None)? {
                Ok(run) => run,
                Err(why) => {
                    (self.refusal, self.refused) = (why, self.refused + 1);
                    return Ok(Trial::Passed(None));
                }
            };
            if let (Some(aim), None) = (&experiment.objective, run.aim) {
                let message = format!("`{}` has no value at the end of the run", aim.probe.name);
                run.played
                    .result
                    .finding
                    .get_or_insert_with(|| Finding::new(Reason::MissingValue, message));
            }
            if run.played.result.verdict() != Verdict::Pass {
                first.into_iter().for_each(Run::discard);
                return Ok(self.setback(run));
            }
            total += run.aim.unwrap_or(0.0);
            if first.is_some() { run.discard() } else { first = Some(run) }
        }
        let sign = if experiment.objective.as_ref().is_some_and(|it| !it.is_maximized) {
            -1.0
        } else {
            1.0
        };
        let mut fitness = sign * total / seeds.len() as f64;
        for (place, mutant) in experiment.mutants.iter().enumerate() {
            match kills(runs, case, seeds, mutant)? {
                Ok(false) => {}
                Ok(true) => {
                    self.killed.insert(place);
                    fitness += 1.0;
                }
                Err(run) => {
                    first.into_iter().for_each(Run::discard);
                    return Ok(Trial::Failed(run));
                }
            }
        }
        if self.fitness.is_none_or(|best| fitness > best) {
            self.fitness = Some(fitness);
            first.take().into_iter().for_each(|run| run.replace_in(&mut self.best));
        }
        first.into_iter().for_each(Run::discard);
        Ok(Trial::Passed(Some(fitness).filter(|it| !it.is_nan())))
    }

    fn setback(&mut self, run: Run) -> Trial {
        let is_weak = |it: &Run| it.played.result.reason() == Some(Reason::GivenNotMet);
        match run.played.result.verdict() {
            Verdict::Fail | Verdict::Error => return Trial::Failed(run.into()),
            _ if self.doubt.as_ref().is_none_or(|it| is_weak(it) && !is_weak(&run)) => {
                run.replace_in(&mut self.doubt)
            }
            _ => run.discard(),
        }
        Trial::Passed(None)
    }
}

/// Whether the case fails on the mutant. One that doesn't start is an error, and no kill.
fn kills(
    runs: &mut Runs<'_, '_>,
    case: &Case,
    seeds: &[u64],
    mutant: &Setting,
) -> Result<std::result::Result<bool, Box<Run>>> {
    for seed in seeds {
        let Ok(run) = runs.play(case, *seed, Some(mutant))? else { continue };
        let verdict = run.played.result.verdict();
        if verdict == Verdict::Error {
            return Ok(Err(run.into()));
        }
        run.discard();
        if verdict == Verdict::Fail {
            return Ok(Ok(true));
        }
    }
    Ok(Ok(false))
}
