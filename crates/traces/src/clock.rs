//! Finds the time column and reads it.

use playproof_input::Diagnostic;

use crate::cell::{Cells, means_no_value};
use crate::date::{self, Style};
use crate::groups::Group;
use crate::number::{POWERS_OF_TEN, short};
use crate::record::{Cell, Form, Names, Span};
use crate::{Options, TimeColumn, TimeUnit, TimeUse, Times, Want};

/// What the time column is called unless the user names it, best first.
pub const USUAL_NAMES: [&str; 9] =
    ["time", "Time", "TIME", "timestamp", "Timestamp", "TimeStamp", "timeStamp", "TIMESTAMP", "t"];
const OTHER_COLUMN: &str = "if this column isn't the time, pass `--time COLUMN` or `--no-time`";

pub(crate) struct Clock {
    /// The time column, once one is found.
    pub slot: Option<usize>,
    /// Where to look for it until then, best first.
    candidates: Vec<usize>,
    /// Those of them that a formula reads as numbers.
    read_as_numbers: Vec<usize>,
    pub unit: Option<TimeUnit>,
    pub times: Times,
    /// How the times are written, once that is certain.
    style: Option<Style>,
    /// Nanoseconds in one unit, as a power of ten.
    shift: u32,
    has_read: bool,
    needed: bool,
    named: bool,
    hold: bool,
    pub warning: Option<Diagnostic>,
}

impl Clock {
    pub fn new(options: &Options, names: &mut Names, columns: &[(usize, Want)]) -> Self {
        let candidates: Vec<usize> = match &options.time {
            TimeColumn::Named(name) => vec![names.require(name)],
            TimeColumn::None => Vec::new(),
            // `T` may well be a temperature, so it is the time only if something has to be.
            TimeColumn::Usual => (USUAL_NAMES.into_iter().chain(options.needs_time.then_some("T")))
                .map(|name| names.optional(name))
                .collect(),
        };
        let is_number = |slot: &usize| columns.contains(&(*slot, Want::Number));
        Self {
            slot: None,
            read_as_numbers: candidates.iter().copied().filter(is_number).collect(),
            candidates,
            unit: options.time_unit,
            times: Times::new("", None, TimeUse::Order),
            style: None,
            shift: 0,
            has_read: false,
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
                let read = if style == Style::Clock { date::clock } else { date::iso };
                let (nanos, _) = read(cell.bytes).filter(|stamp| stamp.1 == style)?;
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
        if let Some(slot) = self.slot {
            let purpose = match self.read_as_numbers.contains(&slot) {
                true => TimeUse::Numbers,
                false if self.needed => TimeUse::Lengths,
                false => TimeUse::Order,
            };
            self.times = Times::new(&names.all[slot], self.unit, purpose);
        }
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
        let text = cells.text(cell)?;
        let word = text.trim();
        if self.hold && cell.is_empty() && group.time != Group::NO_TIME {
            return Ok(group.time.try_into().ok());
        }
        if means_no_value(word) {
            let error = Diagnostic::error("the time is missing, and a bound in seconds needs it");
            return if self.needed { Err(error) } else { Ok(None) };
        }
        let Some(nanos) = self.times.read(&cells.marks.plain(word, line)?, line)? else {
            return self.unreadable(word, line);
        };
        self.has_read = true;
        if let Some(shift) = self.times.shift() {
            (self.style, self.shift) = (self.times.settled_style(), shift);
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
        let cause = Times::refusal(word);
        if self.needed || self.named || self.has_read {
            return Err(Diagnostic::error(cause).help(OTHER_COLUMN));
        }
        let warning = Diagnostic::warning(format!("{cause}, so the rows' order isn't checked"));
        self.warning = Some(warning.at_line(line).help(OTHER_COLUMN));
        (self.slot, self.candidates) = (None, Vec::new());
        Ok(None)
    }
}
