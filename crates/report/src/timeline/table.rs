//! The timeline of a CSV or JSON Lines trace.

use std::collections::BTreeSet;
use std::path::Path;

use playproof_runner::Result;
use playproof_traces::{Column, Encoding, Lines, Options, Reader, Want};
use serde_json::{Value, json};

use super::Sampling;
use super::track::{Store, Tracks};

const MOST_COLUMNS: usize = 200;
/// How many JSON lines are read to learn the fields.
const SAMPLED_ROWS: usize = 1000;

/// How traces were read for their checks, so that the report reads them alike.
#[derive(Clone, Debug, Default)]
pub struct Traces {
    /// The reader's options.
    pub options: Options,
    /// The encoding, if the user named one.
    pub encoding: Option<Encoding>,
    /// The columns that the checks read, which are always shown.
    pub columns: Vec<String>,
}

impl Traces {
    fn open(&self, path: &Path, names: &[String], group: Option<&str>) -> Result<Reader> {
        let columns: Vec<_> = names.iter().map(|name| Column::new(name, Want::Any)).collect();
        let options = Options { splits_own_traces: group.is_some(), ..self.options.clone() };
        Reader::new(Lines::open(path, self.encoding)?, &columns, &options)
    }

    fn all_columns(&self, path: &Path) -> Result<Vec<String>> {
        let mut reader = self.open(path, &self.columns, None)?;
        for _ in 0..SAMPLED_ROWS {
            if reader.next_row()?.is_none() {
                break;
            }
        }
        let names = reader.names();
        let is_nest = |name: &str| {
            names.iter().any(|it| it.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')))
        };
        let shown =
            names.iter().take(MOST_COLUMNS).filter(|name| !name.is_empty() && !is_nest(name));
        let mut all: Vec<String> = shown.map(|name| (*name).to_owned()).collect();
        let mut known: BTreeSet<String> = all.iter().cloned().collect();
        all.extend(self.columns.iter().filter(|name| known.insert((*name).clone())).cloned());
        Ok(all)
    }

    pub(super) fn timeline(
        &self,
        path: &Path,
        group: Option<&str>,
        sampling: Sampling,
    ) -> Result<Option<Value>> {
        // A column that no check reads may be too damaged to show.
        let whole =
            self.all_columns(path).and_then(|names| self.read(path, &names, group, sampling));
        if whole.is_err() && !self.columns.is_empty() {
            self.read(path, &self.columns, group, sampling)
        } else {
            whole
        }
    }

    fn read(
        &self,
        path: &Path,
        names: &[String],
        group: Option<&str>,
        sampling: Sampling,
    ) -> Result<Option<Value>> {
        let (mut reader, mut store) = (self.open(path, names, group)?, Store::default());
        let mut tracks = Tracks::new(&mut store, names.iter().map(String::as_str));
        let (mut steps, mut shown) = (0, String::new());
        while let Some(row) = reader.next_row()? {
            let (place, values) = (row.group, sampling.keeps(steps).then(|| row.values.to_vec()));
            if group.map_or(place != 0, |group| {
                reader.by().is_some() && reader.group_name(place) != group
            }) {
                continue;
            }
            if steps == 0 {
                reader.group_name(place).clone_into(&mut shown);
            }
            tracks.set(&mut store, steps, values.into_iter().flatten());
            steps += 1;
            if store.bytes > sampling.bytes {
                return Ok(None);
            }
        }
        let views = json!([{"agent": shown, "own": tracks, "axes": axes(names)}]);
        sampling.finish(store, steps.saturating_sub(1), views, json!({}))
    }
}

/// The columns that hold the position: across, down, and height if there are three (y is up).
fn axes(names: &[String]) -> Option<Vec<&str>> {
    let named = |stem: &str, axis: &str| {
        names
            .iter()
            .map(String::as_str)
            .find(|name| name.eq_ignore_ascii_case(&format!("{stem}{axis}")))
    };
    let mut stems: Vec<&str> =
        names.iter().filter_map(|name| name.strip_suffix(['x', 'X'])).collect();
    // `pos.x` is more likely the position than `velocity.x`.
    stems.sort_by_key(|stem| {
        !(stem.is_empty() || *stem == "me." || stem.to_lowercase().contains("pos"))
    });
    stems.into_iter().find_map(|stem| match ["x", "y", "z"].map(|axis| named(stem, axis)) {
        [Some(x), Some(y), Some(z)] => Some(vec![x, z, y]),
        [Some(x), Some(down), None] | [Some(x), None, Some(down)] => Some(vec![x, down]),
        _ => None,
    })
}
