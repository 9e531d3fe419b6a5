//! Saying how much exploring covered.

use std::collections::BTreeSet;
use std::fmt;

use playproof_explore::{Exploration, FileCoverage, Floor, UNTRIED};
use playproof_input::printable;
use playproof_protocol::Text;
use serde_json::{Map, Value, json};

use super::brief::Brief;
use super::softlock::extent;
use crate::results::TestResult;

/// How many ids a list holds, in JSON and in the terminal, and how many seeds get a line there.
const MOST_LISTED: usize = 100;
const MOST_NAMED: usize = 6;
const MOST_SEEDS: usize = 10;

/// Adds to one of a seed's results what is true of the whole seed.
pub fn attach(result: &mut TestResult, found: &Exploration, brief: &Brief, corpus: Option<&Value>) {
    let it = &found.coverage;
    let ids = |ids: &BTreeSet<Text>| {
        ids.iter().take(MOST_LISTED).map(Text::to_string).collect::<Vec<_>>()
    };
    let counts = |all: &[(Text, u64)]| -> Map<_, _> {
        all.iter().map(|(name, count)| (name.to_string(), (*count).into())).collect()
    };
    let floor = |Floor { corner, rows }: &Floor| json!({"corner": [corner.x, corner.y, corner.z], "rows": rows});
    let mut coverage = json!({
        "states": found.states,
        "won": it.has_won,
        "area": {
            "visited": it.cells_visited,
            "seen": it.cells_seen,
            "cell_size": it.cell_size,
            "floors": it.floors.iter().map(floor).collect::<Vec<_>>(),
        },
        "entities": {
            "seen": it.entities_seen,
            "reached": it.entities_seen - it.unreached.len(),
            "operable": it.operable,
            "operated": it.operable - it.unoperated.len(),
            "unreached": ids(&it.unreached),
            "unoperated": ids(&it.unoperated),
        },
        "actions": counts(&it.actions),
        "events": counts(&it.events),
    });
    if let Some((run, all)) = it.code.totals() {
        let file = |FileCoverage { path, run, all, unreached }| {
            let unreached: Vec<_> = unreached.into_iter().map(|it| it.into_inner()).collect();
            json!({"path": path.as_str(), "lines": run, "of": all, "unreached": unreached})
        };
        coverage["code"] = json!({"lines": run, "of": all});
        coverage["files"] = it.code.files().map(file).collect();
    }
    let all: usize = it.interactions.iter().map(|(_, own)| own.len()).sum();
    let all = all + it.unfinished_scenes.len();
    if all > 0 {
        let place =
            |scene: &str| if scene.is_empty() { String::new() } else { format!(" in {scene}") };
        let undone = it.interactions.iter().flat_map(|(scene, own)| {
            own.iter().filter_map(move |(interaction, why)| {
                Some((format!("{interaction}{}", place(scene)), Value::from(why.clone()?)))
            })
        });
        let rest =
            |scene: &String| (format!("whatever else is there{}", place(scene)), UNTRIED.into());
        let undone: Map<_, _> = undone.chain(it.unfinished_scenes.iter().map(rest)).collect();
        coverage["interactions"] = json!({"done": all - undone.len(), "of": all, "undone": undone});
    }
    if let Some(corpus) = corpus {
        coverage["corpus"] = corpus.clone();
    }
    result.steps = Some(found.steps);
    result.notes.extend(found.notes.iter().cloned());
    let details = result.details_mut();
    details.checks = Some(brief.checks().into_iter().map(Into::into).collect());
    details.coverage = Some(coverage);
    let search = brief.goal.as_ref().zip(found.softlocks.as_ref());
    details.goal = search.map(|(goal, softlocks)| extent(&goal.name, softlocks));
}

/// The coverage of each seed, as a person reads it.
pub struct Coverages<'a>(pub &'a [TestResult]);

impl fmt::Display for Coverages<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut seeds: Vec<_> =
            self.0.iter().filter_map(|it| Some((it, it.details().coverage.as_ref()?))).collect();
        seeds.dedup_by_key(|(result, _)| &result.subject);
        for (result, coverage) in seeds.iter().take(MOST_SEEDS) {
            let (subject, steps) = (&result.subject, result.steps.unwrap_or(0));
            let won = if coverage["won"] == true { ", and won" } else { "" };
            writeln!(f, "\nCovered with {subject} in {steps} steps{won}:")?;
            let goal = result.details().goal.as_ref().and_then(goal_line);
            lines(coverage)
                .iter()
                .chain(&goal)
                .try_for_each(|line| writeln!(f, "  {}", printable(line)))?;
        }
        match seeds.len().saturating_sub(MOST_SEEDS) {
            0 => Ok(()),
            more => writeln!(f, "\n--json gives the coverage of the other {more} seeds"),
        }
    }
}

fn goal_line(goal: &Value) -> Option<String> {
    let (condition, cleared) = (goal["condition"].as_str()?, goal["cleared"].as_u64()?);
    let extent = match goal["left"].as_u64()? {
        _ if goal["proven"] == true => format!("proven in all {cleared} states"),
        0 => format!("met from {cleared} sampled states"),
        left => format!("met from {cleared} sampled states; the budget left {left} untried"),
    };
    let set_aside = goal["set_aside"].as_u64().filter(|count| *count > 0);
    let rest = set_aside.map(|count| format!("; in {count} more the game soon ends"));
    Some(format!("goal      no softlock of `{condition}`: {extent}{}", rest.unwrap_or_default()))
}

fn lines(coverage: &Value) -> Vec<String> {
    let (area, entities, mut lines) = (&coverage["area"], &coverage["entities"], Vec::new());
    if area["visited"] != 0 {
        let seen = area["seen"].as_u64().map(|seen| format!(" of the {seen} seen"));
        lines.push(format!("area      {} cells{}", area["visited"], seen.unwrap_or_default()));
    }
    for (done, of, left) in
        [("reached", "seen", "unreached"), ("operated", "operable", "unoperated")]
    {
        let left = entities[left].as_array().into_iter().flatten().filter_map(Value::as_str);
        if entities[of] != 0 {
            let (count, all, left) = (&entities[done], &entities[of], omissions(left.collect()));
            lines.push(format!("entities  {count} {done} of the {all} {of}{left}"));
        }
    }
    for key in ["actions", "events"] {
        let Some(counts) = coverage[key].as_object().filter(|it| !it.is_empty()) else { continue };
        let unused = counts.iter().filter(|(_, count)| **count == 0).map(|(name, _)| name.as_str());
        let unused: Vec<&str> = unused.collect();
        let (used, all) = (counts.len() - unused.len(), counts.len());
        lines.push(format!("{key:9} {used} of {all}{}", omissions(unused)));
    }
    let interactions = &coverage["interactions"];
    if let Some(undone) = interactions["undone"].as_object() {
        lines.push(format!(
            "did       {} of {} interactions",
            interactions["done"], interactions["of"]
        ));
        let reasons = undone.iter().map(|(name, why)| (name, why.as_str().unwrap_or_default()));
        lines
            .extend(reasons.take(MOST_NAMED).map(|(name, why)| format!("not done  {name}: {why}")));
    } else {
        lines.push(format!("states    {}", coverage["states"]));
    }
    lines.extend(code_lines(coverage));
    lines.extend(coverage.get("corpus").into_iter().flat_map(corpus_lines));
    lines
}

/// What was replayed and kept, and the lines that only the last build reached.
fn corpus_lines(corpus: &Value) -> Vec<String> {
    let replayed = match (corpus["from"].as_str(), corpus["replayed_at"].as_u64()) {
        (None, _) => "was empty".into(),
        (_, Some(steps)) if corpus["streams"] != 0 => {
            format!("replayed the finds of {} streams in {steps} steps", corpus["streams"])
        }
        (Some(name), Some(steps)) => format!("replayed {name} in {steps} steps"),
        (Some(name), None) => format!("stopped within {name}, so nothing is compared"),
    };
    let kept = match corpus["error"].as_str() {
        Some(error) => format!("NOT KEPT: {error}"),
        None => format!("kept {} steps of routes", corpus["kept_steps"]),
    };
    let mut lines = vec![format!("corpus    {replayed}; {kept}")];
    let mut lost = Vec::new();
    for (path, numbers) in corpus["lost"].as_object().into_iter().flatten() {
        lost.extend(numbers.as_array().into_iter().flatten().map(|line| format!("{path}:{line}")));
    }
    if !lost.is_empty() {
        let (count, names) = (lost.len(), listed(lost.iter().map(String::as_str).collect()));
        lines.push(format!("lost      {count} of the lines that the last build reached: {names}"));
    }
    let unread = corpus["uncompared"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let unread = listed(unread.collect());
    if !unread.is_empty() {
        lines.push(format!("corpus    no source to compare for {unread}"));
    }
    lines
}

/// The share of the game's lines that ran, and the longest stretches that didn't.
fn code_lines(coverage: &Value) -> Vec<String> {
    let count = |key: &str| coverage["code"][key].as_u64();
    let Some((run, all)) = count("lines").zip(count("of")) else { return Vec::new() };
    let mut stretches: Vec<(u64, u64, &str)> = Vec::new();
    for file in coverage["files"].as_array().into_iter().flatten() {
        let ends = |it: &Value| Some((it[0].as_u64()?, it[1].as_u64()?, file["path"].as_str()?));
        stretches.extend(file["unreached"].as_array().into_iter().flatten().filter_map(ends));
    }
    stretches.sort_by_key(|(first, last, _)| std::cmp::Reverse(last - first));
    let spelt = |(first, last, path): &(u64, u64, &str)| match first == last {
        true => format!("{path}:{first}"),
        false => format!("{path}:{first}-{last}"),
    };
    let spelt: Vec<String> = stretches.iter().map(spelt).collect();
    let left = omissions(spelt.iter().map(String::as_str).collect());
    vec![format!("code      {run} of {all} lines ({}%){left}", run * 100 / all)]
}

fn omissions(names: Vec<&str>) -> String {
    if names.is_empty() { String::new() } else { format!("; not {}", listed(names)) }
}

fn listed(mut names: Vec<&str>) -> String {
    let more = if names.len() > MOST_NAMED { ", ..." } else { "" };
    names.truncate(MOST_NAMED);
    format!("{}{more}", names.join(", "))
}
