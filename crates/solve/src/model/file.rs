//! The JSON form.

use std::collections::BTreeSet;
use std::path::Path;

use playproof_input::{Diagnostic, Source};
use serde::Deserialize;

use super::{Model, VERSION};

/// The largest model file that is read.
const MOST_BYTES: u64 = 16 << 20;

/// Reads the version first, since a later one may have other fields.
fn parse_versioned(source: &Source) -> Result<Model, Diagnostic> {
    #[derive(Deserialize)]
    #[serde(expecting = "a model")]
    struct Head {
        version: u32,
    }
    let refuse = |cause: String, line: usize| {
        Diagnostic::error(cause).in_file(&source.name).at_line(line.max(1) as u64)
    };
    let unreadable = |error: serde_json::Error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&cause[..], |(cause, _)| cause);
        refuse(format!("this is not a model: {cause}"), error.line())
    };
    let Head { version } = serde_json::from_str(&source.text).map_err(unreadable)?;
    if !(1..=VERSION).contains(&version) {
        return Err(refuse(
            format!("the model is of version {version}, but this release reads up to {VERSION}"),
            1,
        ));
    }
    serde_json::from_str(&source.text).map_err(unreadable)
}

impl Model {
    /// Reads a model file.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&*Source::read(path, MOST_BYTES)?)
    }

    /// Reads a model from its JSON.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let model = parse_versioned(source)?;
        model.check_names().map_err(|(name, cause)| {
            let written = serde_json::Value::from(name.as_str()).to_string();
            let line = source.text.rfind(&written).map_or(1, |offset| source.position(offset).0);
            Diagnostic::error(format!("`{name}` {cause}")).in_file(&source.name).at_line(line)
        })?;
        Ok(model)
    }

    /// The model as JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    fn check_names(&self) -> Result<(), (&String, &'static str)> {
        let zones = distinct(self.zones.iter().map(|it| &it.id))?;
        let blockers = distinct(self.blockers.iter().map(|it| &it.id))?;
        distinct(self.switches.iter().map(|it| &it.id))?;
        distinct(self.endings.iter().map(|it| &it.id))?;
        self.switches.iter().try_for_each(|it| distinct(it.flips.iter()).map(drop))?;
        let approaches = || self.endings.iter().flat_map(|it| &it.approaches);
        let ends = self.passages.iter().flat_map(|it| [&it.from, &it.to]);
        let mut named = (ends.chain([&self.start]))
            .chain(self.blockers.iter().flat_map(|it| &it.zones))
            .chain(self.switches.iter().flat_map(|it| &it.stands).map(|it| &it.zone))
            .chain(approaches().map(|it| &it.zone));
        if let Some(zone) = named.find(|zone| !zones.contains(zone)) {
            return Err((zone, "is not among the model's zones"));
        }
        let flipped = self.switches.iter().flat_map(|it| &it.flips);
        let passed = self.passages.iter().flat_map(|it| &it.blockers);
        let mut named = passed.chain(approaches().flat_map(|it| &it.blockers)).chain(flipped);
        named
            .find(|id| !blockers.contains(id))
            .map_or(Ok(()), |id| Err((id, "is not among the model's blockers")))
    }
}

fn distinct<'a>(
    mut ids: impl Iterator<Item = &'a String>,
) -> Result<BTreeSet<&'a String>, (&'a String, &'static str)> {
    let mut seen = BTreeSet::new();
    ids.find(|id| !seen.insert(*id)).map_or(Ok(seen), |id| Err((id, "is listed twice")))
}
