//! The measures of some levels as a table, which properties can read like a trace.

use playproof_runner::measures::Measured;
use playproof_runner::output::spreadsheet_text;

/// What was measured of one level with one seed.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Entry<'a> {
    pub level: &'a str,
    pub seed: u64,
    pub measured: Measured,
}

/// CSV with a row for each entry. A measure that one lacks is an empty cell.
pub fn table(entries: &[Entry<'_>], measures: &[&str]) -> Vec<u8> {
    // Writing to memory can't fail.
    let mut writer = csv::Writer::from_writer(Vec::new());
    _ = writer.write_record(["level", "seed"].iter().chain(measures));
    for Entry { level, seed, measured } in entries {
        let values = measures
            .iter()
            .map(|name| measured.values.get(*name).map(f64::to_string).unwrap_or_default());
        _ = writer
            .write_record([spreadsheet_text(level), seed.to_string()].into_iter().chain(values));
    }
    writer.into_inner().unwrap_or_default()
}
