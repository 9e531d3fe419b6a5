//! `playproof difficulty`.

use playproof_input::Diagnostic;
use playproof_runner::Result;
use playproof_runner::measures::Measured;
use playproof_runner::results::{Status, TestResult};
use playproof_studies::difficulty::{FAILURE, MEASURES, Noise, Trial, not_rising};
use playproof_studies::levels::Entry;
use playproof_studies::statistics::{Estimate, brief, kendall_tau};
use serde_json::{Value, json};

use super::levels::{Finished, LevelArgs};
use super::ranking::{self, Series};
use super::within;
use crate::reporting::Reporting;

#[derive(clap::Args)]
pub struct Args {
    /// Check that the levels get harder in the order given
    #[arg(long)]
    rising: bool,
    /// How many noisy plays each level gets
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = crate::values::parse_count::<u64>)]
    plays: u64,
    /// Action noise: the chance at each step of a random move
    #[arg(long, value_name = "CHANCE", default_value_t = Noise::USUAL.slips, value_parser = within(0.0..=0.99))]
    slips: f64,
    /// Timing noise: how late a change of move comes, on average
    #[arg(long, value_name = "STEPS", default_value_t = Noise::USUAL.lag, value_parser = within(0.0..=100.0))]
    lag: f64,
    /// Take the noise from this persona's skill. Repeatable
    #[arg(long, value_name = "NAME", conflicts_with_all = ["slips", "lag"])]
    persona: Vec<String>,
    /// A play that takes more steps is lost [default: ten times the clean play's, and 100]
    #[arg(long, value_name = "STEPS")]
    budget: Option<u64>,
    /// The field of the agent or the game that holds the score [default: score]
    #[arg(long, value_name = "FIELD")]
    score: Option<String>,
    #[command(flatten)]
    levels: LevelArgs,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn execute(args: &Args) -> Result<Status> {
    args.reporting.forget_last_run();
    let Args { levels: options, reporting, .. } = args;
    let (script, line) = options.script()?;
    let persona = |name: &'_ String| Ok(Noise::of(script.persona(name)?));
    let mut noises = args.persona.iter().map(persona).collect::<Result<Vec<_>>>()?;
    noises.extend(noises.is_empty().then_some(Noise { slips: args.slips, lag: args.lag }));
    let (rules, levels) =
        (ranking::rules(&options.formulas, &MEASURES)?, options.open(&script, &line, reporting)?);
    if args.rising && levels.len() < 2 {
        return Err(Diagnostic::error("--rising needs two levels or more"));
    }
    let (mut results, mut order, mut taus) = (Vec::new(), Vec::new(), Vec::new());
    for (place, noise) in noises.into_iter().enumerate() {
        let (score, resolution) = (args.score.clone(), options.resolution());
        let trial = Trial { noise, plays: args.plays, most_steps: args.budget, score, resolution };
        let persona = args.persona.get(place).map(String::as_str);
        let mut series =
            Series { command: "difficulty", persona, entries: Vec::new(), broken: Vec::new() };
        for Finished { level, seed, outcome } in
            options.each(&levels, reporting, |game, seed, progress| {
                trial.measure(game, seed, progress)
            })?
        {
            match outcome {
                Ok(measured) => series.entries.push(Entry { level, seed, measured }),
                Err(finding) => series.broken.push((level, seed, finding)),
            }
        }
        let ranked =
            series.rank(FAILURE, &[MEASURES[0], MEASURES[2], MEASURES[3], MEASURES[4]], reporting);
        order.extend(ranked.as_array().cloned().unwrap_or_default());
        let own = series.results(FAILURE);
        let checks =
            [in_order(&series, args, &mut taus), series.judge(&rules, &MEASURES)?].concat();
        ranking::show(&[&own[series.entries.len()..], &checks].concat(), reporting);
        series.keep(&MEASURES, &reporting.out);
        results.extend(own.into_iter().chain(checks));
    }
    reporting.finish_in_full(
        &results,
        None,
        &[("difficulty", json!({"ranking": order, "kendall_tau": taus}))],
    )
}

/// Says how well each seed's order agrees with the one given, and gives the results of `--rising`.
fn in_order(series: &Series<'_>, args: &Args, taus: &mut Vec<Value>) -> Vec<TestResult> {
    let (mut results, mut shown) = (Vec::new(), Vec::new());
    for entries in series.whole_seeds().filter(|entries| entries.len() > 1) {
        let failure = |it: &Measured| Estimate {
            value: it.values[FAILURE],
            interval: it.intervals.get(FAILURE).copied(),
        };
        let levels: Vec<_> =
            entries.iter().map(|entry| (entry.level, failure(&entry.measured))).collect();
        let (tau, seed) =
            (kendall_tau(&levels.iter().map(|it| it.1.value).collect::<Vec<_>>()), entries[0].seed);
        taus.push(json!({"seed": seed, "persona": series.persona, "value": tau}));
        shown.push(tau.map_or("none".into(), brief));
        if args.rising {
            let mut result = series.result("difficulty rises", seed, not_rising(&levels));
            let values =
                tau.map(|tau| ("difficulty.kendall_tau".to_owned(), tau)).into_iter().collect();
            let pictures =
                results.is_empty().then(|| series.chart(FAILURE)(None)).into_iter().collect();
            Measured { values, pictures, ..Measured::default() }.attach(&mut result);
            results.push(result);
        }
    }
    if !shown.is_empty() {
        args.reporting.say(format!(
            "Kendall's tau against the order given, by seed: {}\n\n",
            shown.join(", ")
        ));
    }
    results
}
