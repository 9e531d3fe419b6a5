//! Tables: CSV and its relatives.

mod ending;
mod header;
mod plain;
mod split;
mod titles;

use std::collections::HashSet;

use playproof_input::Diagnostic;

use crate::record::{Form, Names, Record, Span};
use crate::{BlankRows, LONGEST_LINE, Lines, Options, Quotes, literal};
use ending::Ending;
use split::Splitter;

pub(crate) struct Table {
    /// The header's cells.
    pub names: Vec<String>,
    /// Which of them is `agent`, if `run` wrote the table.
    pub agent_column: Option<usize>,
    name_set: HashSet<Vec<u8>>,
    /// The header's last line.
    header_text: Vec<u8>,
    splitter: Splitter,
    /// Whether the caller takes every cell, and not only those picked.
    is_read_whole: bool,
    /// The slot that tells groups apart.
    by: Option<usize>,
    /// Each slot that the table has, with its column.
    picks: Vec<(usize, usize)>,
    /// The header's cells, and how many are left without the unnamed ones at its end.
    header_width: usize,
    named_width: usize,
    /// The first row's cells, which every row must have. Until then 0, which no row has.
    width: usize,
    /// Where each cell of a plain line starts, and then where one more would.
    starts: Vec<usize>,
    blank_rows: Option<BlankRows>,
    /// Whether no column is the time or the group, so that a step could be all empty.
    steps_may_be_blank: bool,
    /// Whether that is likely, since every column is read or only changes are written.
    is_blank_likely: bool,
    /// A blank row that could be a step, and the first such that a row followed.
    open_blank: Option<u64>,
    skipped_blank: Option<u64>,
    rules_on_quotes: Option<Quotes>,
}

impl Table {
    /// Reads up to the header. `None` if there are only blank rows.
    pub fn open(
        lines: &mut Lines,
        names: &Names,
        time_slots: &[usize],
        options: &Options,
    ) -> Result<Option<Self>, Diagnostic> {
        let Some(header) = header::find(lines, names, time_slots, options)? else {
            return Ok(None);
        };
        let picks: Vec<(usize, usize)> = (header.names.iter().enumerate())
            .filter_map(|(column, name)| Some((names.slot(name.as_bytes())?, column)))
            .collect();
        let named_width =
            header.names.iter().rposition(|name| !name.is_empty()).map_or(0, |at| at + 1);
        let has_key = options.by.is_some()
            || matches!(options.time, crate::TimeColumn::Named(_))
            || picks.iter().any(|(slot, _)| time_slots.contains(slot));
        let agent_column = literal::agent_column(&header.names);
        let named = header.names.iter().filter(|name| !name.is_empty());
        Ok(Some(Self {
            agent_column,
            name_set: named.map(|name| name.as_bytes().to_vec()).collect(),
            header_text: lines.bytes().to_vec(),
            is_read_whole: names.needs_any,
            by: options.by.as_ref().and_then(|by| names.slot(by.as_bytes())),
            splitter: Splitter::new(header.separator, options.quotes),
            steps_may_be_blank: !has_key,
            is_blank_likely: options.hold || picks.len() == named_width,
            picks,
            header_width: header.names.len(),
            named_width,
            width: 0,
            starts: Vec::new(),
            blank_rows: options.blank_rows,
            open_blank: None,
            skipped_blank: None,
            rules_on_quotes: options.quotes.or(agent_column.map(|_| Quotes::Csv)),
            names: header.names,
        }))
    }

    pub fn separator(&self) -> u8 {
        self.splitter.separator
    }

    pub fn has(&self, slot: usize) -> bool {
        self.picks.iter().any(|pick| pick.0 == slot)
    }

    /// Reads one more column.
    pub fn pick(&mut self, slot: usize, column: usize) {
        self.picks.push((slot, column));
    }

    /// Joined files repeat their header, whose columns may be in another order. `cell` is any cell
    /// of the current row.
    pub fn refuse_second_header(
        &self,
        cell: &[u8],
        lines: &Lines,
        record: &Record,
    ) -> Result<(), Diagnostic> {
        let name = |cell: &[u8]| {
            self.name_set.get(cell.strip_prefix(b"\xef\xbb\xbf").unwrap_or(cell).trim_ascii())
        };
        if name(cell).is_none()
            || self.cells(lines, record).filter_map(name).collect::<HashSet<_>>().len()
                < self.name_set.len().div_ceil(2).max(2)
        {
            return Ok(());
        }
        Err(Diagnostic::error("this is a second header").help("give each table a file of its own"))
    }

    #[inline(always)]
    pub fn next(&mut self, lines: &mut Lines, record: &mut Record) -> Result<bool, Diagnostic> {
        record.rewritten.clear();
        let Some((length, ending)) =
            plain::split(lines.ahead(), self.separator(), &mut self.starts)
        else {
            return self.next_slowly(lines, record);
        };
        lines.take(length, ending);
        record.line = lines.number();
        for &(slot, column) in &self.picks {
            let range = self.starts[column]..self.starts[column + 1] - 1;
            record.spans[slot] = Span::new(range, Form::Plain);
        }
        Ok(true)
    }

    /// Every cell of the current row.
    pub fn cells<'a>(
        &'a self,
        lines: &'a Lines,
        record: &'a Record,
    ) -> Box<dyn Iterator<Item = &'a [u8]> + 'a> {
        if record.rewritten.is_empty() {
            Box::new(lines.bytes().split(|byte| *byte == self.separator()))
        } else {
            Box::new(self.splitter.spans.iter().map(|span| span.of(&record.rewritten).bytes))
        }
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        let warning = Diagnostic::warning(match self.named_width {
            1 => "an empty line in a table of one column was skipped",
            _ => "a row of empty cells was skipped, and doesn't count as a step",
        });
        Some(warning.at_line(self.skipped_blank?).help(BLANK_HELP))
    }

    #[inline(never)]
    fn next_slowly(&mut self, lines: &mut Lines, record: &mut Record) -> Result<bool, Diagnostic> {
        let last_row = record.line;
        loop {
            if !lines.advance()? {
                let is_judged = |column| {
                    !self.is_read_whole
                        && self.slot_of(column).is_some_and(|it| Some(it) != self.by)
                };
                let summary = self.ending(lines).refuse_summary(is_judged);
                return summary.map(|()| false).map_err(|error| error.at_line(last_row));
            }
            record.line = lines.number();
            self.split_row(lines, record)?;
            if !self.skips_as_blank(record) {
                break;
            }
        }
        if let Some(line) = self.open_blank.take() {
            if self.named_width > 1 && self.is_blank_likely {
                let cause = "a row of empty cells is ambiguous in a table without a time column";
                return Err(Diagnostic::error(cause).at_line(line).help(BLANK_HELP));
            }
            self.skipped_blank.get_or_insert(line);
        }
        self.check_width(record).map_err(|error| error.at_line(record.line))?;
        if lines.is_unended() && self.splitter.spans.last().is_some_and(|it| it.form == Form::Plain)
        {
            let is_read = |column| self.is_read_whole || self.slot_of(column).is_some();
            self.ending(lines).refuse_cut_cell(is_read)?;
        }
        for &(slot, column) in &self.picks {
            record.spans[slot] = self.splitter.spans[column];
        }
        Ok(true)
    }

    fn slot_of(&self, column: usize) -> Option<usize> {
        self.picks.iter().find(|pick| pick.1 == column).map(|pick| pick.0)
    }

    /// The last rows of a stream that has ended.
    fn ending(&self, lines: &Lines) -> Ending {
        const MOST_ROWS: usize = 50;
        let row = |line: &[u8]| {
            let mut splitter = Splitter::new(self.separator(), self.rules_on_quotes);
            let mut bytes = Vec::new();
            (splitter.feed(line, &mut bytes) == Ok(true)).then_some(())?;
            let text = |span: &Span| String::from_utf8_lossy(span.of(&bytes).bytes).trim().into();
            Some(splitter.spans.iter().map(text).collect::<Vec<String>>())
        };
        let rows = lines.last_lines().take_while(|line| *line != self.header_text).map_while(row);
        let rows = rows.filter(|row| row.iter().any(|cell| !cell.is_empty()));
        Ending(rows.take_while(|row| row.len() >= self.named_width).take(MOST_ROWS).collect())
    }

    fn split_row(&mut self, lines: &mut Lines, record: &mut Record) -> Result<(), Diagnostic> {
        let (first_line, cells) = (record.line, &mut record.rewritten);
        let stray = |cause: &str| {
            Diagnostic::error(cause)
                .at_line(first_line)
                .help("if quotes are ordinary characters in this file, pass `--quotes text`")
        };
        self.splitter.start(cells);
        while !self.splitter.feed(lines.bytes(), cells).map_err(stray)? {
            if cells.len() > LONGEST_LINE || !lines.advance()? {
                return Err(stray("a quote opens on this line and is never closed"));
            }
            if self.rules_on_quotes.is_none() && self.looks_like_a_row(lines.bytes()) {
                let line = lines.number();
                return Err(stray(&format!(
                    "a stray quote here would swallow the row on line {line}"
                ))
                .help("if the cell really spans those lines, pass `--quotes csv`"));
            }
        }
        Ok(())
    }

    fn looks_like_a_row(&self, line: &[u8]) -> bool {
        let cells = || line.split(|byte| *byte == self.separator());
        cells().count() == self.header_width.max(self.width) && cells().any(header::is_number)
    }

    fn skips_as_blank(&mut self, record: &Record) -> bool {
        let spans = &self.splitter.spans;
        if !spans.iter().all(|span| span.of(&record.rewritten).is_empty()) {
            return false;
        }
        let could_be_a_step = spans.len() >= self.named_width;
        match self.blank_rows {
            Some(rule) => rule == BlankRows::Skip || !could_be_a_step,
            // `""` is how writers mark a missing value in a table of one column.
            None if self.header_width == 1 && spans[0].form == Form::Quoted => false,
            None => {
                if could_be_a_step && self.steps_may_be_blank {
                    self.open_blank.get_or_insert(record.line);
                }
                true
            }
        }
    }

    fn check_width(&mut self, record: &Record) -> Result<(), Diagnostic> {
        let spans = &self.splitter.spans;
        let count = spans.len();
        if self.width == 0 {
            self.width = count.max(self.named_width);
        }
        // A separator may end every row and not the header, or the other way round.
        let mut extra = spans.iter().skip(self.header_width);
        let fits = (self.named_width..=self.header_width.max(self.width)).contains(&count)
            && extra.all(|span| span.of(&record.rewritten).is_empty());
        if fits {
            if self.width <= self.header_width {
                self.starts.resize(self.width + 1, 0);
            }
            return Ok(());
        }
        let cells = if count == 1 { "1 cell".to_owned() } else { format!("{count} cells") };
        let (amount, help) = match (count < self.named_width, self.header_width) {
            (true, _) => ("few", "the line may be cut off"),
            (false, 1) => ("many", "if these are decimal commas, pass `--separator ';'`"),
            (false, _) => ("many", "a cell that holds the separator, such as 1,5, needs quotes"),
        };
        let expected = self.named_width;
        let cause = format!("too {amount} cells: the row has {cells}, and the header {expected}");
        Err(Diagnostic::error(cause).help(help))
    }
}

const BLANK_HELP: &str =
    "pass `--blank-rows skip`, or `--blank-rows keep` if it is a step whose values are missing";
