//! `report.html`: one offline file with every result, and a viewer for what was played.
//!
//! Internal to Playproof: use the `playproof` crate. The page is in `page/`; this crate gathers the
//! data for it, within a size that a browser opens quickly.

mod page;
mod server;
mod timeline;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use playproof_core::finding::Verdict;
use playproof_runner::Result;
use playproof_runner::earlier::{is_report, set_aside};
use playproof_runner::json::Section;
use playproof_runner::output::replace_file;
use playproof_runner::results::{Excused, Record, TestResult};
use playproof_runner::sample::{Counts, Results};
use serde_json::{Value, json};

pub use page::about_of;
pub use server::{Answer, Server};
pub use timeline::Traces;

/// The bytes that results and timelines may take. With the page itself they stay under 20 MB.
const RESULT_BYTES: usize = 7_000_000;
const TIMELINE_BYTES: usize = 11_000_000;
/// How many of a story's failing or blocked agents are listed.
const MOST_AGENTS: usize = 300;
/// How many learnt models are drawn, and the bytes that the file of one may have.
const MOST_MODELS: usize = 100;
const MODEL_BYTES: u64 = 500_000;
/// How many recordings and traces one report shows.
pub const MOST_TIMELINES: usize = 24;

/// What goes into a report.
pub struct Report<'a> {
    /// The results, in the order of the run.
    pub results: &'a [TestResult],
    /// The counts of those that a long run left out of them.
    pub left_out: Counts,
    /// How to read the subjects that are traces, if any are.
    pub traces: Option<&'a Traces>,
    /// Whether the results only stand for files to look at, and have no verdicts.
    pub is_unjudged: bool,
    /// What belongs to no one result.
    pub sections: &'a [Section],
}

impl Report<'_> {
    /// Writes the report into `folder`, and gives its path. Someone else's `report.html` stays,
    /// and an earlier one of ours is set aside.
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        let taken =
            || playproof_runner::output::unwritable(folder, "every name for the report is taken");
        let path = path_in(folder).ok_or_else(taken)?;
        let html = self.html();
        set_aside(folder, kept_in(folder))?;
        replace_file(&path, |file| file.write_all(html.as_bytes()))?;
        Ok(path)
    }

    /// The whole page.
    pub fn html(&self) -> String {
        let excused = Excused::new(self.results);
        let mut order: Vec<&TestResult> = self.results.iter().collect();
        order
            .sort_by_key(|result| std::cmp::Reverse((result.verdict(), !excused.contains(result))));
        let mut timelines = self.timelines(&order);
        let (mut rows, mut bytes, mut models) = (Vec::new(), 0, 0);
        for (place, result) in order.iter().enumerate() {
            // Accounts repeat themselves, so they give way first, and leave room for every verdict.
            let is_in_full = bytes < RESULT_BYTES / 3;
            let learnt = (is_in_full && models < MOST_MODELS).then(|| learnt_by(result)).flatten();
            models += usize::from(learnt.is_some());
            let row = row(result, is_in_full, timelines.places.remove(&place), learnt);
            bytes += row.len();
            if bytes > RESULT_BYTES {
                break;
            }
            rows.push(row);
        }
        let count =
            |verdict| self.left_out.of(verdict) + Results::from(self.results).count(verdict);
        let verdicts = [Verdict::Error, Verdict::Fail, Verdict::Inconclusive, Verdict::Pass];
        let counts: BTreeMap<_, _> = verdicts.map(|it| (it.as_str(), count(it))).into();
        let mut about = json!({"version": env!("CARGO_PKG_VERSION"), "counts": counts, "unjudged": self.is_unjudged});
        self.sections.iter().for_each(|(key, value)| about[*key] = value.clone());
        page::assemble(&about, &rows, &timelines.texts)
    }

    /// Each different failure gets its timeline before any gets a second.
    fn timelines(&self, order: &[&TestResult]) -> Timelines {
        let mut seen = BTreeMap::new();
        let mut candidates: Vec<_> = (order.iter().enumerate())
            .filter_map(|(place, result)| {
                Some((place, *result, timeline::Origin::of(result, self.traces)?))
            })
            .map(|(place, result, origin)| {
                let check = result.finding.as_ref().map(|it| (it.reason, it.check.clone()));
                let repeats: &mut usize = seen.entry((result.identity(), check)).or_default();
                *repeats += 1;
                ((result.finding.is_none(), *repeats), place, origin)
            })
            .collect();
        candidates.sort_by_key(|(rank, ..)| *rank);
        let (mut timelines, mut left, mut unread) =
            (Timelines::default(), TIMELINE_BYTES, timeline::READ_BYTES);
        let mut built = BTreeMap::new();
        for (_, place, origin) in candidates {
            let is_new = !built.contains_key(&origin);
            if is_new
                && (timelines.texts.len() == MOST_TIMELINES
                    || !(self.is_unjudged || origin.fits(&mut unread)))
            {
                continue;
            }
            let index = *built.entry(origin).or_insert_with_key(|origin| {
                let text = page::json_text(&origin.timeline(self.traces, left * 3 / 4));
                left = left.saturating_sub(text.len());
                timelines.texts.push(text);
                timelines.texts.len() - 1
            });
            timelines.places.insert(place, index);
        }
        timelines
    }
}

#[derive(Default)]
struct Timelines {
    texts: Vec<String>,
    /// The timeline of each result that has one, by the result's place.
    places: BTreeMap<usize, usize>,
}

fn learnt_by(result: &TestResult) -> Option<Value> {
    serde_json::to_value(playproof_runner::models::of_result(result, MODEL_BYTES)?).ok()
}

fn row(
    result: &TestResult,
    is_in_full: bool,
    timeline: Option<usize>,
    learnt: Option<Value>,
) -> String {
    let record = Record::from(result).with_first_agents(MOST_AGENTS);
    let mut row = serde_json::to_value(record).unwrap_or_default();
    if let Value::Object(fields) = &mut row {
        if let (true, Some(finding)) = (is_in_full || timeline.is_some(), &result.finding) {
            fields.insert("account".into(), finding.to_string().into());
        } else if !is_in_full && timeline.is_none() {
            const KEPT: [&str; 7] =
                ["name", "subject", "verdict", "reason", "step", "message", "recording"];
            fields.retain(|key, value| KEPT.contains(&key.as_str()) && !value.is_null());
        }
        fields.extend(learnt.map(|model| ("learnt".to_owned(), model)));
        let pictures = result.details().pictures.as_ref().filter(|_| is_in_full);
        fields.extend(pictures.map(|pictures| ("pictures".to_owned(), pictures.clone().into())));
        fields.extend(timeline.map(|index| ("timeline".to_owned(), index.into())));
        fields
            .extend(result.replay.as_deref().map(|command| ("replay".to_owned(), command.into())));
    }
    shorten(&mut row, if is_in_full { 20_000 } else { 200 });
    page::json_text(&row)
}

/// Cuts every text in `value` to about `longest` bytes.
fn shorten(value: &mut Value, longest: usize) {
    match value {
        Value::String(text) if text.len() > longest => {
            text.truncate(text.floor_char_boundary(longest));
            text.push('…');
        }
        Value::Array(items) => {
            items.truncate(longest);
            items.iter_mut().for_each(|item| shorten(item, longest));
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| shorten(field, longest)),
        _ => {}
    }
}

/// The report that [`Report::write`] left in `folder`.
pub fn kept_in(folder: &Path) -> Option<PathBuf> {
    path_in(folder).filter(|path| path.is_file())
}

fn path_in(folder: &Path) -> Option<PathBuf> {
    let numbered = (2..100).map(|number| format!("report-{number}.html"));
    let names = ["report.html".to_owned()].into_iter().chain(numbered);
    names
        .map(|name| folder.join(name))
        .find(|path| path.symlink_metadata().is_err() || is_report(path))
}
