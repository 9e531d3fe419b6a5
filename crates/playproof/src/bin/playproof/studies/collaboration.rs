//! `playproof collaboration`.

use std::path::{Path, PathBuf};

use playproof_core::finding::{Finding, Reason};
use playproof_input::{Diagnostic, printable};
use playproof_recording::{Recording, is_recording};
use playproof_runner::Result;
use playproof_runner::measures::Measured;
use playproof_runner::results::{Status, TestResult};
use playproof_studies::collaboration::{
    Behaviour, Collaboration, Learner, MEASURES, SCORE, SIDES, Scoring, Training, class,
};
use playproof_studies::levels::Entry;
use playproof_studies::statistics::brief;
use serde_json::json;

use super::levels::{Finished, LevelArgs};
use super::ranking::{self, Series};
use super::{Columns, texts, within};
use crate::reporting::Reporting;

const STALEMATE: &str =
    "the unwanted behaviour never finishes, so its play is judged only until it repeats";

#[derive(clap::Args)]
pub struct Args {
    /// What the players must reach: an id, a kind, `field=value`, or `win`. Repeatable [default:
    /// green buttons in `lab`, food in `forage`, otherwise `win`]
    #[arg(long, value_name = "WHAT")]
    target: Vec<String>,
    /// The wanted behaviour: `team` or `solo`, with rewards as in `team:target=100,action=-1,hurt=-20`.
    /// Or a recording of it, and then repeatable
    #[arg(long, value_name = "BEHAVIOUR", default_value = "team")]
    wanted: Vec<String>,
    /// The unwanted behaviour, likewise
    #[arg(long, value_name = "BEHAVIOUR", default_value = "solo")]
    unwanted: Vec<String>,
    /// Say which behaviour this play of the level is closer to. Repeatable
    #[arg(long, value_name = "RECORDING")]
    classify: Vec<PathBuf>,
    /// Fail unless each such play is in this class
    #[arg(long, value_name = "CLASS", value_parser = SIDES, requires = "classify")]
    expect: Option<String>,
    /// How policies are learnt
    #[arg(long, value_name = "METHOD", default_value = "dyna-q", value_parser = ["dyna-q", "q"])]
    learner: String,
    /// How many episodes they train for
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = crate::values::parse_count::<u64>)]
    episodes: u64,
    /// What a reward is worth a step earlier
    #[arg(long, value_name = "FACTOR", default_value_t = 0.99, value_parser = within(0.1..=0.9999))]
    discount: f64,
    #[command(flatten)]
    levels: LevelArgs,
    #[command(flatten)]
    reporting: Reporting,
}

fn behaviour(flag: &str, given: &[String]) -> Result<Behaviour> {
    let is_file = |text: &String| {
        is_recording(Path::new(text))
            || Path::new(text).is_file() && !matches!(text.as_str(), "team" | "solo")
    };
    let refusal = |why: String| Diagnostic::error(format!("--{flag}: {why}"));
    match given {
        _ if given.iter().all(is_file) => given
            .iter()
            .map(|it| Recording::open(it.as_ref()))
            .collect::<Result<_>>()
            .map(Behaviour::Shown),
        [rewards] => rewards.parse().map(Behaviour::Rewarded).map_err(refusal),
        _ => Err(refusal("give one set of rewards, or only recordings".into())),
    }
}

impl Args {
    fn scoring(&self, game: &str) -> Result<Scoring> {
        let targets = match (&self.target[..], game) {
            ([], "lab") => texts(["colour=#00FF00"]),
            ([], "forage") => texts(["food"]),
            ([only], _) if only == "win" => Vec::new(),
            (given, _) => given.to_vec(),
        };
        let learner = if self.learner == "q" { Learner::Q } else { Learner::DynaQ };
        Ok(Scoring {
            behaviours: [behaviour(SIDES[0], &self.wanted)?, behaviour(SIDES[1], &self.unwanted)?],
            targets,
            plays: self.classify.iter().map(|path| Recording::open(path)).collect::<Result<_>>()?,
            training: Training { learner, episodes: self.episodes, discount: self.discount as f32 },
            resolution: self.levels.resolution(),
        })
    }

    /// The result for one recorded play.
    fn classed(&self, path: &Path, seed: u64, similarity: [f64; 2]) -> TestResult {
        let (class, [wanted, unwanted]) = (class(similarity), similarity.map(brief));
        let numbers = format!(
            "its similarity is {wanted} to the wanted behaviour and {unwanted} to the unwanted"
        );
        let account = class.map_or(format!("the play is in neither class: {numbers}"), |it| {
            format!("the play is {it}: {numbers}")
        });
        let finding = self.expect.as_ref().filter(|it| class != Some(it.as_str()));
        let finding = finding.map(|_| {
            Finding::new(class.map_or(Reason::MissingValue, |_| Reason::Violated), &account)
        });
        let mut result = TestResult::new(
            format!("class of {}", path.display()).into(),
            None,
            format!("seed {seed}"),
            finding,
        );
        result.notes.extend(result.finding.is_none().then_some(account));
        result.details_mut().class = Some(class.into());
        let values = SIDES
            .iter()
            .zip(similarity)
            .map(|(side, it)| (format!("collaboration.play_to_{side}"), it));
        Measured::mean_of([values.collect()]).attach(&mut result);
        result
    }
}

pub fn execute(args: &Args) -> Result<Status> {
    args.reporting.forget_last_run();
    let Args { levels: options, reporting, .. } = args;
    let (script, line) = options.script()?;
    let (scoring, rules) =
        (args.scoring(&line.name)?, ranking::rules(&options.formulas, &MEASURES)?);
    let levels = options.open(&script, &line, reporting)?;
    if levels.len() > 1
        && (!scoring.plays.is_empty()
            || scoring.behaviours.iter().any(|it| matches!(it, Behaviour::Shown(_))))
    {
        return Err(Diagnostic::error(
            "a recording is a play of one level, so give only that level",
        ));
    }
    let mut series =
        Series { command: "collaboration", persona: None, entries: Vec::new(), broken: Vec::new() };
    let (mut tables, mut classed) = (Vec::new(), Vec::new());
    for Finished { level, seed, outcome } in
        options.each(&levels, reporting, |game, seed, progress| {
            scoring.measure(game, seed, progress)
        })?
    {
        match outcome {
            Ok(Collaboration { table, finishes, plays, measured }) => {
                if seed == *options.seeds.start() {
                    let row = |side: usize| {
                        [format!("{} policy", SIDES[side])]
                            .into_iter()
                            .chain(table[side].map(brief))
                            .collect()
                    };
                    let rows = vec![texts([level, "wanted play", "unwanted play"]), row(0), row(1)];
                    reporting.say(format!("Similarity, with seed {seed}\n{}\n", Columns(rows)));
                }
                tables.push((table, finishes[1]));
                classed.extend(
                    args.classify.iter().zip(plays).map(|(path, it)| args.classed(path, seed, it)),
                );
                series.entries.push(Entry { level, seed, measured });
            }
            Err(finding) => series.broken.push((level, seed, finding)),
        }
    }
    let order = series.rank(SCORE, &[SCORE, MEASURES[3], MEASURES[4], MEASURES[5]], reporting);
    let mut results = series.results(SCORE);
    for (result, (table, finishes)) in results.iter_mut().zip(tables) {
        let row = |[wanted, unwanted]: [f64; 2]| json!({"wanted_play": wanted, "unwanted_play": unwanted});
        result.details_mut().similarity =
            Some(json!({"wanted_policy": row(table[0]), "unwanted_policy": row(table[1])}));
        if !finishes {
            reporting.say(format!(
                "note: {} ({}): {STALEMATE}\n",
                printable(&result.name),
                result.subject
            ));
            result.notes.push(STALEMATE.into());
        }
    }
    classed.sort_by(|a, b| a.name.cmp(&b.name));
    results.extend(classed.into_iter().chain(series.judge(&rules, &MEASURES)?));
    ranking::show(&results[series.entries.len()..], reporting);
    series.keep(&MEASURES, &reporting.out);
    reporting.finish_in_full(&results, None, &[("collaboration", json!({"ranking": order}))])
}
