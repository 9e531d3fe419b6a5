//! Rows of typed values, from either format.

use playproof_input::Diagnostic;
use playproof_protocol::Value;

use crate::cell::{self, Cells};
use crate::clock::Clock;
use crate::csv::Table;
use crate::decimal::Marks;
use crate::groups::Groups;
use crate::json::Objects;
use crate::record::{Form, Names, Record, Span};
use crate::{Column, Decimal, Lines, Options, TimeColumn, TimeUnit, Want, files};

/// One step of a trace.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// The line it starts on, counted from 1.
    pub line: u64,
    /// Its time in nanoseconds. Always there under [`Options::needs_time`].
    pub time: Option<i64>,
    /// Its group under [`Options::by`], numbered from 0 as they appear. Otherwise 0.
    pub group: usize,
    /// One value for each column asked for.
    pub values: &'a [Value],
}

enum Format {
    Empty,
    Table(Table),
    Objects(Objects),
}

/// Reads a trace row by row, in constant memory for each group.
///
/// A trace is sound only once [`next_row`](Self::next_row) has returned `None`: a cut-off end, or
/// a field that no line has, shows no sooner.
pub struct Reader {
    lines: Lines,
    format: Format,
    record: Record,
    names: Names,
    columns: Vec<(usize, Want)>,
    by: Option<usize>,
    cells: Cells,
    clock: Clock,
    groups: Groups,
}

impl Reader {
    /// Works out the format, and reads a table's header.
    pub fn new(
        mut lines: Lines,
        columns: &[Column],
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let mut names = Names::default();
        let columns: Vec<_> =
            columns.iter().map(|column| (names.require(&column.name), column.want)).collect();
        let mut by = options.by.as_ref().map(|name| names.require(name));
        let mut clock = Clock::new(options, &mut names, &columns);
        let mut format =
            sniff(&mut lines, &names, &clock, options).map_err(|error| lines.locate(error))?;
        let mut is_own = false;
        let marks = match &mut format {
            Format::Table(table) => {
                clock.keep_candidates(|slot| table.has(slot));
                if let Some(column) = table.agent_column {
                    is_own = true;
                    clock.unit.get_or_insert(TimeUnit::Seconds);
                    if by.is_none() && options.splits_own_traces {
                        table.pick(*by.insert(names.optional("agent")), column);
                    }
                }
                Marks::new(options.decimal, Some(table.separator()))
            }
            _ => Marks::new(Some(Decimal::Point), None),
        };
        let mut groups = Groups::new(columns.len());
        if by.is_none() {
            groups.number("")?;
        }
        let record = Record { spans: vec![Span::default(); names.all.len()], ..Record::default() };
        let cells = Cells::new(marks, options.hold, is_own);
        Ok(Self { lines, format, record, names, columns, by, cells, clock, groups })
    }

    /// The next row, as soon as its line has arrived.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Diagnostic> {
        let found = match &mut self.format {
            Format::Table(table) => table.next(&mut self.lines, &mut self.record),
            Format::Objects(objects) => {
                objects.next(&mut self.lines, &self.names, &mut self.record)
            }
            Format::Empty => Ok(false),
        };
        if !found.map_err(|error| self.lines.locate(error))? {
            return self.finish().map(|()| None).map_err(|error| error.in_file(self.lines.name()));
        }
        let line = self.record.line;
        match self.read_values() {
            Ok((group, time)) => {
                Ok(Some(Row { line, time, group, values: &self.groups.all[group].values }))
            }
            Err(error) => {
                let line = error.line().unwrap_or(line);
                Err(self.lines.locate(error.at_line(line)))
            }
        }
    }

    /// The table's columns, or the fields of the JSON lines read so far.
    pub fn names(&self) -> Vec<&str> {
        match &self.format {
            Format::Table(table) => table.names.iter().map(String::as_str).collect(),
            Format::Objects(objects) => objects.present(&self.names),
            Format::Empty => Vec::new(),
        }
    }

    /// The column that splits the trace into groups.
    pub fn by(&self) -> Option<&str> {
        self.by.map(|slot| &*self.names.all[slot])
    }

    /// How many groups there are so far.
    pub fn groups(&self) -> usize {
        self.groups.all.len()
    }

    /// The value of the [`Options::by`] column in a group's rows.
    pub fn group_name(&self, group: usize) -> &str {
        &self.groups.all[group].name
    }

    /// Whether a number such as `1,234` was read in a way that later rows have yet to confirm.
    pub fn is_guessing(&self) -> bool {
        self.cells.marks.in_doubt() || self.clock.times.in_doubt()
    }

    /// Whether every name asked for has shown up. In JSON Lines that may take until the end.
    pub fn has_all_names(&self) -> bool {
        !matches!(&self.format, Format::Objects(objects) if !objects.has_all(&self.names))
    }

    /// What was odd about the trace so far, without making it unusable.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let table = match &self.format {
            Format::Table(table) => table.warning(),
            _ => None,
        };
        let all = [table, self.clock.warning.clone()];
        all.into_iter().flatten().map(|warning| self.lines.locate(warning)).collect()
    }

    #[inline(always)]
    fn read_values(&mut self) -> Result<(usize, Option<i64>), Diagnostic> {
        let number = match self.by {
            Some(slot) => self.read_group(slot).map_err(|error| self.in_column(slot, error))?,
            None => 0,
        };
        let (row, spans) = (self.record.bytes(&self.lines), &self.record.spans[..]);
        let (group, mark) = (&mut self.groups.all[number], self.cells.marks.byte());
        let time = (self.clock.slot)
            .and_then(|slot| self.clock.read_quickly(spans[slot].of(row), mark, group));
        for (&(slot, want), value) in self.columns.iter().zip(&mut group.values) {
            if !cell::read_quickly(spans[slot].of(row), want, mark, value) {
                std::hint::cold_path();
                let cell = spans[slot].of(row);
                if let (Want::Text | Want::Any, Format::Table(table)) = (want, &self.format) {
                    table.refuse_second_header(cell.bytes, &self.lines, &self.record)?;
                }
                let is_time = self.clock.candidates().contains(&slot);
                if let Err(error) = self.cells.update(cell, want, is_time, self.record.line, value)
                {
                    return Err(self.in_column(slot, error));
                }
            }
        }
        let time =
            if time.is_some() || self.clock.is_off() { time } else { self.read_time(number)? };
        if self.cells.marks.wants_evidence(self.record.line) {
            self.show_whole_row()?;
        }
        Ok((number, time))
    }

    #[inline(never)]
    fn read_group(&mut self, slot: usize) -> Result<usize, Diagnostic> {
        let cell = self.record.spans[slot].of(self.record.bytes(&self.lines));
        let name = self.cells.text(cell)?;
        if name.is_empty() || (cell.form != Form::String && matches!(&*name, "null" | "NaN")) {
            return Err(Diagnostic::error("it has no value, so `--by` can't place this row"));
        }
        self.groups.number(&name)
    }

    #[inline(never)]
    fn read_time(&mut self, group: usize) -> Result<Option<i64>, Diagnostic> {
        if self.clock.slot.is_none() {
            self.clock.choose(&self.record.spans, &self.names)?;
        }
        let Some(slot) = self.clock.slot else { return Ok(None) };
        let cell = self.record.spans[slot].of(self.record.bytes(&self.lines));
        self.clock
            .read(cell, self.record.line, &mut self.cells, &mut self.groups.all[group])
            .map_err(|error| self.in_column(slot, error))
    }

    #[cold]
    fn show_whole_row(&mut self) -> Result<(), Diagnostic> {
        let Format::Table(table) = &self.format else { return Ok(()) };
        table
            .cells(&self.lines, &self.record)
            .filter_map(|cell| str::from_utf8(cell).ok())
            .try_for_each(|text| self.cells.marks.observe(text.trim(), self.record.line))
    }

    #[cold]
    fn in_column(&self, slot: usize, error: Diagnostic) -> Diagnostic {
        // An error that has a line is about an earlier row, and maybe another column.
        if error.line().is_some() {
            return error;
        }
        let noun = if matches!(self.format, Format::Table(_)) { "column" } else { "field" };
        let cause = format!("{noun} `{}`: {}", self.names.all[slot], error.message());
        error.hints().iter().fold(Diagnostic::error(cause), Diagnostic::help)
    }

    #[cold]
    fn finish(&self) -> Result<(), Diagnostic> {
        self.clock.times.finish()?;
        match &self.format {
            Format::Objects(objects) => objects.finish(&self.names),
            _ => self.cells.marks.finish(),
        }
    }
}

fn sniff(
    lines: &mut Lines,
    names: &Names,
    clock: &Clock,
    options: &Options,
) -> Result<Format, Diagnostic> {
    while lines.advance()? {
        let start = lines.bytes().trim_ascii();
        let is_json = match start {
            [] => continue,
            [b'[', rest @ ..] => matches!(rest.trim_ascii(), [] | [b'{', ..]),
            _ => start[0] == b'{',
        };
        lines.put_back();
        let says_json = matches!(&*files::extension(lines.name()), "jsonl" | "ndjson");
        if options.header_line.is_none() && (is_json || says_json) {
            return Ok(Format::Objects(Objects::new(names)));
        }
        let usual_time = if options.time == TimeColumn::Usual { clock.candidates() } else { &[] };
        let table = Table::open(lines, names, usual_time, options)?;
        return Ok(table.map_or(Format::Empty, Format::Table));
    }
    Ok(Format::Empty)
}
