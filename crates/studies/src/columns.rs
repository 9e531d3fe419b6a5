//! What columns a trace has.

use std::collections::BTreeSet;
use std::path::Path;

use playproof_traces::{Encoding, Fields, Lines, Options, USUAL_TIME_NAMES, extension};

use crate::Result;

/// `keys` are names by which to tell a table's header from a title above it.
pub fn names_in(
    path: &Path,
    keys: &[&str],
    options: &Options,
    encoding: Option<Encoding>,
) -> Result<BTreeSet<String>> {
    let keys = keys.iter().copied().chain(USUAL_TIME_NAMES).map(String::from);
    let keys: Vec<_> = keys.chain(options.by.clone()).collect();
    let mut fields = Fields::new(Lines::open(path, encoding)?, &keys, options)?;
    let is_table = matches!(&*extension(&path.to_string_lossy()), "csv" | "tsv");
    let mut names = BTreeSet::new();
    while let Some((_, row)) = fields.next_row()? {
        names.extend(row.into_iter().map(|(name, _)| name.to_owned()));
        if is_table {
            break;
        }
    }
    Ok(names)
}
