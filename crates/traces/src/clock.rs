//! Finds the time column and reads it.

use playproof_input::Diagnostic;

use crate::cell::{Cells, means_no_value};
use crate::groups::Group;
use crate::number::{POWERS_OF_TEN, short};
use crate::record::{Cell, Form, Names, Span};
use crate::time::{self, Style};
use crate::{Options, TimeColumn, TimeUnit};

const USUAL_NAMES: [&str; 9] =
    ["time", "Time", "TIME", "timestamp", "Timestamp", "TimeStamp", "timeStamp", "TIMESTAMP", "t"];
const OTHER_COLUMN: &str = "if this column isn't the time, pass `--time COLUMN` or `--no-time`";

pub(crate) struct Clock {
    /// The time column, once one is found.
    pub slot: Option<usize>,
    /// Where to look for it until then, best first.
    candidates: Vec<usize>,
    /// Nanoseconds in one unit, as a power of ten.
    shift: u32,
    style: Option<Style>,
    needed: bool,
    named: bool,
    hold: bool,
    pub warning: Option<Diagnostic>,
}

impl Clock {
    pub fn new(options: &Options, names: &mut Names) -> Self {
        let candidates = match &options.time {
            TimeColumn::Named(name) => vec![names.require(name)],
            TimeColumn::None => Vec::new(),
            // `T` may well be a temperature, so it is the time only if something has to be.
            TimeColumn::Usual => (USUAL_NAMES.into_iter().chain(options.needs_time.then_some("T")))
                .map(|name| names.optional(name))
                .collect(),
        };
        let shift = match options.time_unit {
            TimeUnit::Seconds => 9,
            TimeUnit::Millis => 6,
            TimeUnit::Micros => 3,
            TimeUnit::Nanos => 0,
        };
        Self {
            slot: None,
            candidates,
            shift,
            style: None,
            needed: options.needs_time,
            named: matches!(options.time, TimeColumn::Named(_)),
            hold: options.hold,
            warning: None,
        }
    }

    pub fn candidates(&self) -> &[usize] {
        &self.candidates
    }

    /// Whether there is nothing to read or to look for.
    #[inline]
    pub fn is_off(&self) -> bool {
        self.candidates.is_empty() && !self.needed
    }

    /// Stops looking for the time in columns that a table's header lacks.
    pub fn keep_candidates(&mut self, has: impl Fn(usize) -> bool) {
        self.candidates.retain(|slot| has(*slot));
    }

    /// Reads a short number that doesn't run backwards. The rest is for [`Self::read`].
    #[inline(always)]
    pub fn read_quickly(&self, cell: Cell, mark: Option<u8>, group: &mut Group) -> Option<i64> {
        let nanos = match self.style? {
            Style::Number => {
                let short = short(cell.bytes, mark)?;
                let power = POWERS_OF_TEN[self.shift.checked_sub(short.scale)? as usize];
                short.digits.checked_mul(power)?
            }
            style => {
                let (nanos, _) = time::stamp(cell.bytes).filter(|stamp| stamp.1 == style)?;
                nanos.try_into().ok()?
            }
        };
        (i128::from(nanos) >= group.time).then(|| {
            group.time = nanos.into();
            nanos
        })
    }

    /// Picks the time column from a row, if it has one.
    pub fn choose(&mut self, spans: &[Span], names: &Names) -> Result<(), Diagnostic> {
        let mut present = self.candidates.iter().filter(|slot| spans[**slot].form != Form::Absent);
        self.slot = present.next().copied();
        match (self.slot.map(|slot| &names.all[slot]), present.next()) {
            (None, _) if self.needed && self.named => {
                let name = self.candidates.first().map_or("", |slot| &names.all[*slot]);
                Err(Diagnostic::error(format!("the row has no time field `{name}`")))
            }
            (None, _) if self.needed => Err(Diagnostic::error(
                "a bound in seconds needs the time, and there is no `time`, `t` or `timestamp`",
            )
            .help("name the time column with `--time COLUMN`, or give the bounds in steps")),
            (Some(first), Some(second)) if self.needed && first != "time" => {
                let second = &names.all[*second];
                Err(Diagnostic::error(format!("either `{first}` or `{second}` could be the time"))
                    .help(format!("choose with `--time {first}` or `--time {second}`")))
            }
            _ => Ok(()),
        }
    }

    /// Reads any cell of the time column. The error doesn't name the column.
    pub fn read(
        &mut self,
        cell: Cell,
        line: u64,
        cells: &mut Cells,
        group: &mut Group,
    ) -> Result<Option<i64>, Diagnostic> {
        let text = cells.text(cell, line)?;
        let word = text.trim();
        if self.hold && cell.is_empty() && group.time != Group::NO_TIME {
            return Ok(group.time.try_into().ok());
        }
        if means_no_value(word) {
            let error = Diagnostic::error("the time is missing, and a bound in seconds needs it");
            return if self.needed { Err(error) } else { Ok(None) };
        }
        let read = match time::stamp(word.as_bytes()) {
            None => time::scaled(&cells.marks.plain(word, line)?, self.shift)
                .map(|nanos| (nanos, Style::Number)),
            stamp => stamp,
        };
        let Some((nanos, style)) = read else { return self.unreadable(word, line) };
        let first = *self.style.get_or_insert(style);
        if first != style {
            let (now, before) = (style.describe(), first.describe());
            return Err(Diagnostic::error(format!("`{word}` is {now}, after {before}")));
        }
        if nanos < group.time {
            let behind = (group.time.abs_diff(nanos)) as f64 / 1e9;
            return Err(Diagnostic::error(format!(
                "time runs backwards: `{word}` is {behind} s before the time above it"
            ))
            .help("if the rows of several agents or runs are mixed, split them with `--by COLUMN`")
            .help(OTHER_COLUMN));
        }
        group.time = nanos;
        match nanos.try_into() {
            Err(_) if self.needed => {
                Err(Diagnostic::error(format!("`{word}` is more than 292 years from time zero"))
                    .help(
                        "if the column doesn't count seconds, pass `--time-unit ms`, `us` or `ns`",
                    ))
            }
            nanos => Ok(nanos.ok()),
        }
    }

    /// A column that only has the name of a time is let be, unless something needs the time.
    fn unreadable(&mut self, word: &str, line: u64) -> Result<Option<i64>, Diagnostic> {
        let cause = format!("`{word}` is not a time in seconds or ISO 8601");
        if self.needed || self.named || self.style.is_some() {
            return Err(Diagnostic::error(cause).help(OTHER_COLUMN));
        }
        let warning = Diagnostic::warning(format!("{cause}, so the rows' order isn't checked"));
        self.warning = Some(warning.at_line(line).help(OTHER_COLUMN));
        (self.slot, self.candidates) = (None, Vec::new());
        Ok(None)
    }
}
