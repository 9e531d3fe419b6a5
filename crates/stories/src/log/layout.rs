//! Where the fields of a record stand in a line.

use std::str::FromStr;

use playproof_input::suggestion;
use playproof_traces::first_places;
use regex_lite::Regex;

use super::{Record, details, step_number};
use crate::template::Template;

/// In the order of [`record`]'s fields.
const FIELDS: [&str; 5] = ["step", "time", "type", "agent", "details"];

/// A user's pattern: `{step} {agent}: {details}`, or a regular expression with groups so named.
#[derive(Clone, Debug)]
pub struct Layout {
    text: String,
    form: Form,
    /// Each field's gap or group.
    places: [Option<usize>; 5],
}

#[derive(Clone, Debug)]
enum Form {
    Template(Template),
    Regex(Regex),
}

impl FromStr for Layout {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let form = if text.contains("(?<") || text.contains("(?P<") {
            Form::Regex(Regex::new(text).map_err(|error| error.to_string())?)
        } else {
            Form::Template(Template::for_matching(text)?)
        };
        let names: Vec<&str> = match &form {
            Form::Template(template) => template.names().collect(),
            Form::Regex(regex) => regex.capture_names().map(Option::unwrap_or_default).collect(),
        };
        let names: Vec<_> =
            names.into_iter().map(|it| if it == "id" { "agent" } else { it }).collect();
        if let Some(name) =
            names.iter().find(|it| !FIELDS.contains(it) && !matches!(**it, "" | "_"))
        {
            return Err(format!("a record has no field `{name}`: {}", suggestion(name, FIELDS)));
        }
        match ["step", "agent", "details"].iter().find(|needed| !names.contains(needed)) {
            Some(name) => {
                Err(format!("it lacks `{name}`; write `{{step}} {{agent}}: {{details}}`"))
            }
            None => {
                let places = FIELDS.map(|field| names.iter().position(|name| *name == field));
                Ok(Self { text: text.to_owned(), form, places })
            }
        }
    }
}

impl Layout {
    /// The pattern as it was given.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(super) fn split<'a>(&self, line: &'a str) -> Option<Record<'a>> {
        record(match &self.form {
            Form::Template(template) => {
                let mut values = Vec::with_capacity(FIELDS.len());
                template.split(line, &mut values).then_some(())?;
                self.places.map(|place| place.map_or("", |place| values[place]))
            }
            Form::Regex(regex) => {
                let groups = regex.captures(line)?;
                self.places
                    .map(|place| place.and_then(|it| groups.get(it)).map_or("", |it| it.as_str()))
            }
        })
    }
}

#[inline]
pub(super) fn split<'a>(line: &'a str, layout: Option<&Layout>) -> Option<Record<'a>> {
    match layout {
        None => split_pipes(line),
        Some(layout) => layout.split(line),
    }
}

/// The simulator's own layout. The details may hold more `|`.
#[inline]
pub(super) fn split_pipes(line: &str) -> Option<Record<'_>> {
    let [a, b, c, d] = first_places(*b"|", line.as_bytes())?;
    record([&line[..a], &line[a + 1..b], &line[b + 1..c], &line[c + 1..d], &line[d + 1..]])
}

/// A record without its line and events.
#[inline]
fn record([step, time, kind, agent, details]: [&str; 5]) -> Option<Record<'_>> {
    // Joining files that each have a byte-order mark leaves one at the start of a line.
    let step = step_number(step).or_else(|| step_number(step.strip_prefix('\u{feff}')?))?;
    let (kind, agent, text) = (kind.trim_ascii(), agent.trim_ascii(), details::bare(details));
    (!agent.is_empty()).then(|| Record { step, time, kind, agent, text, ..Record::default() })
}
