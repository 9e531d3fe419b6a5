//! Every field of each row as text, for a caller that doesn't know the names beforehand.

use std::ops::Range;

use playproof_input::{Diagnostic, composed, suggestion};

use crate::cell::{Cells, is_missing};
use crate::csv::Table;
use crate::decimal::Marks;
use crate::json::Walk;
use crate::record::{Cell, Form, Names, Record, Span};
use crate::{Lines, Options, files};

/// A row's line, and its fields' names and values.
pub type FieldRow<'a> = (u64, Vec<(&'a str, &'a str)>);

/// Reads a table or JSON Lines. A missing value reads `null`, a decimal comma becomes a point,
/// and accents are [`composed`].
pub struct Fields {
    lines: Lines,
    format: Format,
    texts: Texts,
}

enum Format {
    Empty,
    Table(Box<Table>, Record),
    Objects(Walk),
}

/// The current row.
struct Texts {
    cells: Cells,
    all: String,
    places: Vec<[Range<usize>; 2]>,
}

impl Fields {
    /// A table's header is its first line with any of `keys`, which skips titles above it.
    pub fn new(mut lines: Lines, keys: &[String], options: &Options) -> Result<Self, Diagnostic> {
        let format = sniff(&mut lines, keys, options).map_err(|error| lines.locate(error))?;
        let (separator, is_own) = match &format {
            Format::Table(table, _) => (Some(table.separator()), table.agent_column.is_some()),
            _ => (None, false),
        };
        let cells = Cells::new(Marks::new(options.decimal, separator), false, is_own);
        Ok(Self { lines, format, texts: Texts { cells, all: String::new(), places: Vec::new() } })
    }

    /// The next row.
    pub fn next_row(&mut self) -> Result<Option<FieldRow<'_>>, Diagnostic> {
        self.texts.all.clear();
        self.texts.places.clear();
        let line = self.read().map_err(|error| self.lines.locate(error))?;
        let text = |range: &Range<usize>| &self.texts.all[range.clone()];
        let fields = self.texts.places.iter().map(|[name, value]| (text(name), text(value)));
        Ok(line.map(|line| (line, fields.collect())))
    }

    fn read(&mut self) -> Result<Option<u64>, Diagnostic> {
        let Self { lines, texts, .. } = self;
        match &mut self.format {
            Format::Empty => Ok(None),
            Format::Table(table, record) => {
                if !table.next(lines, record)? {
                    return texts.cells.marks.finish().map(|()| None);
                }
                for (name, bytes) in table.names.iter().zip(table.cells(lines, record)) {
                    texts.push(name, Cell { bytes, form: Form::Plain }, record.line)?;
                }
                Ok(Some(record.line))
            }
            Format::Objects(walk) => {
                while lines.advance()? {
                    if lines.bytes().trim_ascii().is_empty() {
                        continue;
                    }
                    walk.line(lines.bytes(), &Names::default())?;
                    for (name, span) in walk.leaves() {
                        let name = String::from_utf8_lossy(name);
                        texts.push(&name, span.of(lines.bytes()), lines.number())?;
                    }
                    return Ok(Some(lines.number()));
                }
                Ok(None)
            }
        }
    }
}

impl Texts {
    fn push(&mut self, name: &str, cell: Cell, line: u64) -> Result<(), Diagnostic> {
        if name.is_empty() {
            return Ok(());
        }
        let text = self.cells.text(cell)?;
        let may_be_decimal = text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '−')
            && text.contains([',', '.', '−'])
            && !cell.bytes.starts_with(b"'");
        let text = match cell.form {
            Form::Plain if !text.is_empty() && is_missing(&text) => "null".into(),
            Form::Plain if may_be_decimal => match self.cells.marks.plain(&text, line) {
                // `3,4` among decimal points is text. An error with a line is about an earlier guess.
                Err(error) if error.line().is_none() => text.as_ref().into(),
                plain => plain?,
            },
            _ => text.as_ref().into(),
        };
        self.places.push([name, &composed(&text)].map(|text| {
            self.all.push_str(text);
            self.all.len() - text.len()..self.all.len()
        }));
        Ok(())
    }
}

fn sniff(lines: &mut Lines, keys: &[String], options: &Options) -> Result<Format, Diagnostic> {
    while lines.advance()? {
        let Some(&first) = lines.bytes().trim_ascii().first() else { continue };
        lines.put_back();
        if first == b'{' || matches!(&*files::extension(lines.name()), "jsonl" | "ndjson") {
            return Ok(Format::Objects(Walk::default()));
        }
        let mut names = Names::default();
        names.needs_any = true;
        let slots: Vec<_> = keys.iter().map(|key| names.optional(key)).collect();
        let record = Record { spans: vec![Span::default(); names.all.len()], ..Record::default() };
        let Some(table) = Table::open(lines, &names, &slots, options)? else { break };
        if let Some(key) = keys.first().filter(|_| !slots.iter().any(|slot| table.has(*slot))) {
            return Err(Diagnostic::error(format!("the table has no column `{key}`"))
                .at_line(1)
                .help(suggestion(key, table.names.iter().map(String::as_str)))
                .help("name the column that tells agents apart with `--by COLUMN`"));
        }
        return Ok(Format::Table(Box::new(table), record));
    }
    Ok(Format::Empty)
}
