//! The rows of a message log, with their columns under the protocol's names.

use playproof_input::Diagnostic;
use playproof_mas::Json;
use playproof_protocol::wire::Rounded;
use playproof_traces::{Fields, Lines, Options, TimeColumn, USUAL_TIME_NAMES, extension};
use serde_json::Map;

use crate::Result;

/// What a log's columns mean.
pub const KEYS: [&str; 10] = [
    "sender",
    "receiver",
    "performative",
    "conversation",
    "protocol",
    "content",
    "step",
    "time",
    "injected",
    "dropped",
];
pub(super) const CONVERSATION: usize = 3;
pub(super) const TIME: usize = 7;

/// A value for each of [`KEYS`], which is `null` if the row has none.
pub(super) type Row = [Json; KEYS.len()];

enum Format {
    Table(Box<Fields>),
    /// Content is any JSON, so these lines are parsed whole.
    Objects(Box<Lines>),
}

pub(super) struct Rows {
    format: Format,
    /// For each key, the names that its column may have.
    names: [Vec<String>; KEYS.len()],
    /// For each key, the name that its column was found under.
    pub found: [Option<String>; KEYS.len()],
    /// The columns of the first row.
    pub columns: Vec<String>,
}

impl Rows {
    /// `mapped` gives keys their columns.
    pub fn new(mut lines: Lines, mapped: &[(String, String)], options: &Options) -> Result<Self> {
        let names =
            KEYS.map(|key| match (mapped.iter().find(|it| it.0 == key), key, &options.time) {
                (_, "time", TimeColumn::None) => Vec::new(),
                (Some((_, column)), ..) | (_, "time", TimeColumn::Named(column)) => {
                    vec![column.clone()]
                }
                (_, "time", _) => USUAL_TIME_NAMES.map(String::from).into(),
                _ => vec![key.into(), key.to_uppercase(), key[..1].to_uppercase() + &key[1..]],
            });
        let mut is_json = matches!(&*extension(lines.name()), "jsonl" | "ndjson");
        while lines.advance()? {
            if let Some(first) = lines.bytes().trim_ascii().first() {
                is_json |= *first == b'{';
                lines.put_back();
                break;
            }
        }
        let format = match is_json {
            true => Format::Objects(lines.into()),
            false => Format::Table(Fields::new(lines, &names.concat(), options)?.into()),
        };
        Ok(Self { format, names, found: Default::default(), columns: Vec::new() })
    }

    /// The next row, and its line.
    pub fn next_row(&mut self) -> Result<Option<(u64, Row)>> {
        let Some((line, mut fields)) = self.format.next_fields()? else { return Ok(None) };
        if self.columns.is_empty() {
            self.columns = fields.keys().cloned().collect();
        }
        let mut row = Row::default();
        let is_traffic = fields.contains_key("jsonrpc");
        for (key, ((value, names), found)) in
            KEYS.iter().zip(row.iter_mut().zip(&self.names).zip(&mut self.found))
        {
            if let Some((name, taken)) =
                names.iter().find_map(|it| Some((it, take(&mut fields, it)?)))
            {
                found.get_or_insert_with(|| name.clone());
                *value = taken;
            } else if *key == "content" && is_traffic {
                let parts =
                    ["jsonrpc", "result"].into_iter().filter_map(|it| fields.remove_entry(it));
                *value = Json::Object(parts.collect());
            }
        }
        if let Format::Objects(lines) = &self.format {
            let is_read = |number: &&Rounded<'_>| row.iter().any(|value| number.is_in(value));
            if let Some(number) = Rounded::all_in(lines.bytes()).iter().find(is_read) {
                return Err(lines.locate(Diagnostic::error(number.complaint())));
            }
        }
        Ok(Some((line, row)))
    }
}

/// Takes the field `name`, which may be a path such as `meta.thread`.
fn take(fields: &mut Map<String, Json>, name: &str) -> Option<Json> {
    fields.get_mut(name).map(Json::take).or_else(|| {
        let (first, rest) = name.split_once('.')?;
        take(fields.get_mut(first)?.as_object_mut()?, rest)
    })
}

impl Format {
    fn next_fields(&mut self) -> Result<Option<(u64, Map<String, Json>)>> {
        match self {
            Self::Table(table) => Ok(table.next_row()?.map(|(line, cells)| {
                let value =
                    |text: &str| if matches!(text, "" | "null") { Json::Null } else { text.into() };
                (line, cells.into_iter().map(|(name, text)| (name.into(), value(text))).collect())
            })),
            Self::Objects(lines) => {
                while lines.advance()? {
                    if lines.bytes().trim_ascii().is_empty() {
                        continue;
                    }
                    let fields =
                        serde_json::from_str(&lines.composed_text()?).map_err(|error| {
                            let cause =
                                error.to_string().replace(" at line 1 column ", " at column ");
                            lines.locate(Diagnostic::error(format!(
                                "this line is no JSON object: {cause}"
                            )))
                        })?;
                    return Ok(Some((lines.number(), fields)));
                }
                Ok(None)
            }
        }
    }
}
