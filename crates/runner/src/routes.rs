//! The routes that the pilot leaves in the output folder, to try first in the next run.

use std::io::Write;
use std::path::{Path, PathBuf};

use playproof_input::{Diagnostic, Source};
use playproof_protocol::Point;
use playproof_search::pilot::{Extent, Learnt, Route};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Result;
use crate::output::write_file;
use crate::results::TestResult;

const VERSION: u64 = 1;
const MOST_BYTES: u64 = 16 << 20;
/// How many of a failed search's places a result lists.
const MOST_PLACES: usize = 4_000;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u64,
    routes: Vec<Route>,
}

/// The file of one test and seed.
pub fn path_for(out: &Path, stem: &str, seed: u64) -> PathBuf {
    out.join("routes").join(format!("{stem}-seed{seed}.json"))
}

/// The routes in a file.
pub fn read(path: &Path) -> Result<Vec<Route>> {
    let refusal = |why: String| Diagnostic::error(why).in_path(path);
    let file: File =
        serde_json::from_str(&Source::read(path, MOST_BYTES)?.text).map_err(|error| {
            refusal(error.to_string()).at_line(error.line().try_into().unwrap_or(1))
        })?;
    match file.version {
        VERSION => Ok(file.routes),
        other => {
            Err(refusal(format!("it is of version {other}, and this Playproof reads {VERSION}")))
        }
    }
}

/// The routes in `path`, if that is there. Routes only save time, so a file that can't be read gives
/// a note and no error.
pub fn recall(path: &Path) -> std::result::Result<Vec<Route>, String> {
    let stored = if path.is_file() { read(path) } else { Ok(Vec::new()) };
    stored.map_err(|error| format!("{} is ignored: {}", path.display(), error.message()))
}

/// Stores the routes that an episode found, unless they are there already.
pub fn keep(learnt: &Learnt, path: &Path, result: &mut TestResult) {
    let file = File { version: VERSION, routes: learnt.routes() };
    if file.routes == learnt.stored {
        return;
    }
    let written = write_file(path, |out| {
        serde_json::to_writer(&mut *out, &file)?;
        writeln!(out)
    });
    if let Err(error) = written {
        result.notes.push(format!("the route wasn't kept: {}", error.message()));
    }
}

/// Tells in a result that didn't pass how far its last search got, if that search failed.
pub fn attach_extent(learnt: &Learnt, result: &mut TestResult) {
    let extent = learnt.extent.as_ref().filter(|_| result.finding.is_some());
    let Some(Extent { places, nearest, target }) = extent else { return };
    let short = |at: &Point| [at.x, at.y, at.z].map(|axis| (axis * 100.0).round() / 100.0);
    let places = places.iter().step_by(places.len().div_ceil(MOST_PLACES).max(1));
    result.details_mut().extent = Some(json!({
        "places": places.map(short).collect::<Vec<_>>(),
        "nearest": nearest.as_ref().map(short),
        "target": target.as_ref().map(short),
    }));
}
