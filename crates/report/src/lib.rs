//! `report.html`: one offline file with every result, and a viewer for what was played.
//!
//! Internal to Playproof: use the `playproof` crate. The page is in `page/`; this crate gathers the
//! data for it, within a size that a browser opens quickly.

mod film;
mod page;
mod server;
mod source;
mod timeline;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use playproof_core::finding::Verdict;
use playproof_runner::Result;
use playproof_runner::earlier::{is_report, set_aside};
use playproof_runner::json::Section;
use playproof_runner::output::replace_file;
use playproof_runner::recordings::paths::shell_word;
use playproof_runner::results::{Excused, Record, TestResult};
use playproof_runner::sample::{Counts, Results};
use serde_json::{Value, json};

pub use film::Opener;
pub use page::about_of;
pub use server::{Answer, Server};
pub use timeline::{Traces, sequence_picture};

/// The bytes that results, timelines with their films, and source may take. With the page itself
/// they stay under 20 MB.
const RESULT_BYTES: usize = 7_000_000;
const TIMELINE_BYTES: usize = 11_000_000;
const SOURCE_BYTES: usize = 1_200_000;
/// How many recordings are filmed. Each takes up to a third of the timelines' bytes that are left.
const MOST_FILMS: usize = 4;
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
    /// What it may take from the game.
    pub game: &'a GameAccess<'a>,
}

/// A report's ways to the game itself.
#[derive(Default)]
pub struct GameAccess<'a> {
    /// What starts it again, to film a failure.
    pub open: Option<Box<Opener<'a>>>,
    /// The folders that its source may be read from, the likeliest first.
    pub folders: Vec<PathBuf>,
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
        let source = source::texts(self.results, &self.game.folders, SOURCE_BYTES);
        page::assemble(&about, &source, &rows, &timelines.texts)
    }

    /// Each different failure gets its timeline before any gets a second, and only its first is filmed.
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
        let (mut built, mut films) = (BTreeMap::new(), 0);
        for ((_, repeats), place, origin) in candidates {
            let is_new = !built.contains_key(&origin);
            if is_new
                && (timelines.texts.len() == MOST_TIMELINES
                    || !(self.is_unjudged || origin.fits(&mut unread)))
            {
                timelines.places.insert(place, Shown::By(origin.path().into()));
                continue;
            }
            let index = *built.entry(origin).or_insert_with_key(|origin| {
                let is_first_failure = repeats == 1 && order[place].verdict() == Verdict::Fail;
                let is_filmed = films < MOST_FILMS && (is_first_failure || self.is_unjudged);
                let film = is_filmed.then(|| self.film(origin, left / 3)).flatten();
                let room = if film.is_some() { left / 2 } else { left * 3 / 4 };
                let mut timeline = origin.timeline(self.traces, room);
                if let Some(film) = film {
                    timeline["film"] = film;
                    films += 1;
                }
                let text = page::json_text(&timeline);
                left = left.saturating_sub(text.len());
                timelines.texts.push(text);
                timelines.texts.len() - 1
            });
            timelines.places.insert(place, Shown::Here(index));
        }
        timelines
    }

    fn film(&self, origin: &timeline::Origin, bytes: usize) -> Option<Value> {
        let timeline::Origin::Recording(path, _) = origin else { return None };
        film::of(path, self.game.open.as_deref()?, bytes)
    }
}

#[derive(Default)]
struct Timelines {
    texts: Vec<String>,
    /// For each result that has a recording or a trace, by the result's place.
    places: BTreeMap<usize, Shown>,
}

/// Where a result's steps can be watched.
enum Shown {
    /// In this report's timeline of that number.
    Here(usize),
    /// In a report of this file.
    By(PathBuf),
}

fn learnt_by(result: &TestResult) -> Option<Value> {
    serde_json::to_value(playproof_runner::models::of_result(result, MODEL_BYTES)?).ok()
}

fn row(
    result: &TestResult,
    is_in_full: bool,
    shown: Option<Shown>,
    learnt: Option<Value>,
) -> String {
    let (timeline, command) = match shown {
        Some(Shown::Here(index)) => (Some(index), None),
        Some(Shown::By(path)) => (None, Some(format!("playproof report {}", shell_word(&path)))),
        None => (None, None),
    };
    let record = Record::from(result).with_first_agents(MOST_AGENTS);
    let mut row = serde_json::to_value(record).unwrap_or_default();
    if let Value::Object(fields) = &mut row {
        if let (true, Some(finding)) = (is_in_full || timeline.is_some(), &result.finding) {
            fields.insert("account".into(), finding.to_string().into());
        } else if !is_in_full && timeline.is_none() {
            const KEPT: [&str; 7] =
                ["name", "subject", "verdict", "reason", "step", "message", "file"];
            fields.retain(|key, value| KEPT.contains(&key.as_str()) && !value.is_null());
        }
        fields.extend(learnt.map(|model| ("learnt".to_owned(), model)));
        let pictures = result.details().pictures.as_ref().filter(|_| is_in_full);
        fields.extend(pictures.map(|pictures| ("pictures".to_owned(), pictures.clone().into())));
        fields.extend(timeline.map(|index| ("timeline".to_owned(), index.into())));
    }
    shorten(&mut row, if is_in_full { 20_000 } else { 200 });
    // A command that is cut short is of no use.
    for (key, command) in [("replay", result.replay.clone()), ("show", command)] {
        command.into_iter().for_each(|command| row[key] = command.into());
    }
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
