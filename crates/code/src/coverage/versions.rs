//! Telling whether two runs measured the same source. If not, their line numbers mean different code.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::lcov::Record;

/// A header has code only for the templates and inline functions that a program uses.
const HEADERS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inl", "ipp", "tcc", "inc"];

/// What is known of the text of one source file.
#[derive(Default)]
pub struct Version {
    lines: BTreeSet<u32>,
    /// Whether a total says that these are all its lines of code.
    is_whole: bool,
    checksums: FxHashMap<u32, SmolStr>,
}

impl Version {
    /// Adds a record of the same run. A source has several if it is compiled several times.
    pub fn add(&mut self, record: &Record) -> Result<(), String> {
        self.lines.extend(record.lines());
        self.is_whole |= record.total.is_some();
        self.add_checksums(record.checksums.iter().cloned())
    }

    /// Adds what another run knows of `source`, or says how it differs.
    pub fn join(&mut self, other: Self, source: &str) -> Result<(), String> {
        self.add_checksums(other.checksums)?;
        let is_header = source.rsplit_once('.').is_none_or(|it| HEADERS.contains(&it.1));
        let own = self.lines.difference(&other.lines).next();
        let others = other.lines.difference(&self.lines).next();
        let differing = match (own, others) {
            (Some(a), Some(b)) => Some(a.min(b)),
            _ => own.filter(|_| other.is_whole).or(others.filter(|_| self.is_whole)),
        };
        if let Some(line) = differing.filter(|_| !is_header) {
            return Err(format!("only one of them has code at line {line}"));
        }
        self.is_whole |= other.is_whole;
        self.lines.extend(other.lines);
        Ok(())
    }

    fn add_checksums(
        &mut self,
        all: impl IntoIterator<Item = (u32, SmolStr)>,
    ) -> Result<(), String> {
        let differs = |(line, checksum)| match self.checksums.entry(line) {
            Entry::Occupied(known) => (*known.get() != checksum).then_some(line),
            Entry::Vacant(unknown) => {
                unknown.insert(checksum);
                None
            }
        };
        match all.into_iter().filter_map(differs).min() {
            Some(0) => Err("their `VER:` lines differ".into()),
            Some(line) => Err(format!("the checksums of line {line} differ")),
            None => Ok(()),
        }
    }
}
