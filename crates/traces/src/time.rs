//! A column of times as whole nanoseconds. No float is involved, so `0.1 + 0.2` is `0.3`.

use std::ops::Range;

use playproof_input::Diagnostic;

use crate::TimeUnit;
use crate::date::{self, Dates, SECOND, Style};

const MILLISECOND: i128 = SECOND / 1000;
/// What spreadsheets call the days of the years 2000 to 2050.
const DAY_NUMBERS: Range<i128> = 36_526 * SECOND..55_154 * SECOND;

/// What a column's times are read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUse {
    /// Only their order, which is the same whatever they count.
    Order,
    /// The lengths between them.
    Lengths,
    /// A formula reads them as the numbers that they are written as.
    Numbers,
}

/// Reads the times of one column, which must all be written in one way.
pub struct Times {
    unit: Option<TimeUnit>,
    purpose: TimeUse,
    /// Whether the column's name speaks of dates.
    is_dated: bool,
    dates: Dates,
    style: Option<Style>,
    doubt: Option<Doubt>,
}

/// Numbers that may be seconds, or a spreadsheet's dates.
struct Doubt {
    first: (u64, String),
    rows: u32,
    /// Whether there was a time such as `46100.02`, which as a date is no round time of day.
    has_short_fraction: bool,
    /// Whether there was one such as `46100.50694`, as most times of day are.
    has_long_fraction: bool,
}

impl Times {
    /// With no `unit`, numbers count what the column's name ends in, as in `time_ms`, or seconds.
    pub fn new(column: &str, unit: Option<TimeUnit>, purpose: TimeUse) -> Self {
        let name = column.to_lowercase();
        let is_dated = ["stamp", "date", "day"].iter().any(|word| name.contains(word));
        let unit = unit.or_else(|| unit_named_in(column));
        Self { unit, purpose, is_dated, dates: Dates::default(), style: None, doubt: None }
    }

    /// The time in a cell, whose decimal mark is a point. `None` if it holds no time.
    pub fn read(&mut self, word: &str, line: u64) -> Result<Option<i128>, Diagnostic> {
        let may_be_a_date = self.unit.is_none() && self.purpose != TimeUse::Order;
        let is_open = may_be_a_date && matches!(self.style, None | Some(Style::Digits));
        let digits = || is_open.then(|| date::digits(word)).flatten();
        let number = || Some((self.length(word)?, Style::Number));
        let Some((nanos, style)) = digits().or_else(number).or_else(|| self.dates.read(word))
        else {
            return Ok(None);
        };
        if style == Style::Digits && self.purpose == TimeUse::Numbers {
            return Err(Diagnostic::error(format!("`{word}` looks like a date, not seconds"))
                .help("write dates as 2026-05-17, or pass `--time-unit s` if it is a number"));
        }
        if may_be_a_date && self.style.is_none() && style == Style::Number {
            let first = (line, word.to_owned());
            self.doubt =
                Some(Doubt { first, rows: 0, has_short_fraction: false, has_long_fraction: false });
        }
        let first = *self.style.get_or_insert(style);
        if first != style {
            let (now, before) = (style.describe(), first.describe());
            let error = Diagnostic::error(format!("`{word}` is {now}, after {before}"));
            let help =
                (first == Style::Digits).then_some("if all are numbers, pass `--time-unit s`");
            return Err(help.into_iter().fold(error, Diagnostic::help));
        }
        self.weigh(nanos);
        Ok(Some(nanos))
    }

    /// What its numbers count, if the user or the column's name said.
    pub fn unit(&self) -> Option<TimeUnit> {
        self.unit
    }

    /// A plain number of the column's units.
    pub fn length(&self, number: &str) -> Option<i128> {
        match self.shift() {
            Some(shift) => scaled(number, shift),
            // A spreadsheet's fifteen digits hold a date to the millisecond and no better.
            None => {
                let nanos = scaled(number, 11)?.checked_mul(864)?.checked_add(MILLISECOND / 2)?;
                Some(nanos.div_euclid(MILLISECOND) * MILLISECOND)
            }
        }
    }

    /// Fails if the column ended without showing what its numbers count.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        let doubt = self.doubt.as_ref().filter(|it| self.is_dated || !it.suggests_seconds());
        let Some(Doubt { first: (line, word), .. }) = doubt else { return Ok(()) };
        let cause = format!("`{word}` may be seconds, or a date as a spreadsheet counts its days");
        Err(Diagnostic::error(cause)
            .at_line(*line)
            .help("say which: `--time-unit s` or `--time-unit days`"))
    }

    /// Why `word` is no time.
    pub fn refusal(word: &str) -> String {
        if date::has_two_readings(word) {
            format!("`{word}` may start with the day or with the month; write it as 2026-05-17")
        } else {
            format!("`{word}` is not a time in seconds or a date such as 2026-05-17 09:30")
        }
    }

    pub(crate) fn in_doubt(&self) -> bool {
        self.doubt.is_some()
    }

    /// How the times are written, once nothing more is to be learnt from them.
    pub(crate) fn settled_style(&self) -> Option<Style> {
        self.style.filter(|_| self.doubt.is_none())
    }

    /// The nanoseconds in one unit, if they are a power of ten.
    pub(crate) fn shift(&self) -> Option<u32> {
        match self.unit {
            Some(TimeUnit::Days) => None,
            Some(TimeUnit::Seconds) | None => Some(9),
            Some(TimeUnit::Millis) => Some(6),
            Some(TimeUnit::Micros) => Some(3),
            Some(TimeUnit::Nanos) => Some(0),
        }
    }

    fn weigh(&mut self, nanos: i128) {
        const ENOUGH_ROWS: u32 = 100;
        let Some(doubt) = &mut self.doubt else { return };
        let is_short = nanos % MILLISECOND == 0;
        doubt.rows = doubt.rows.saturating_add(1);
        doubt.has_long_fraction |= !is_short;
        doubt.has_short_fraction |= is_short && nanos % (SECOND / 8) != 0;
        let is_seconds = doubt.rows >= ENOUGH_ROWS && !self.is_dated && doubt.suggests_seconds();
        if is_seconds || !DAY_NUMBERS.contains(&nanos) {
            self.doubt = None;
        }
    }
}

impl Doubt {
    fn suggests_seconds(&self) -> bool {
        self.has_short_fraction && !self.has_long_fraction
    }
}

/// The unit in `time_ms`, `time (ms)` or `timeMs`.
fn unit_named_in(column: &str) -> Option<TimeUnit> {
    let last = column.rsplit(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty())?;
    let hump = last.rfind(char::is_uppercase).filter(|_| last.ends_with(char::is_lowercase));
    match &*last[hump.unwrap_or(0)..].to_lowercase() {
        "s" | "sec" | "secs" | "seconds" => Some(TimeUnit::Seconds),
        "ms" | "msec" | "millis" | "milliseconds" => Some(TimeUnit::Millis),
        "us" | "µs" | "usec" | "micros" | "microseconds" => Some(TimeUnit::Micros),
        "ns" | "nsec" | "nanos" | "nanoseconds" => Some(TimeUnit::Nanos),
        _ => None,
    }
}

/// A plain decimal such as `-1.5e3`, times ten to the power of `shift`, to the nearest integer.
fn scaled(text: &str, shift: u32) -> Option<i128> {
    let (negative, text) = match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    };
    let (digits, exponent) = match text.split_once(['e', 'E']) {
        Some((digits, exponent)) => (digits, exponent.parse::<i16>().ok()?),
        None => (text, 0),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let Ok(kept) = usize::try_from(whole.len() as i64 + i64::from(exponent) + i64::from(shift))
    else {
        return Some(0);
    };
    let mut padded = digits().map(|digit| i128::from(digit - b'0')).chain(std::iter::repeat(0));
    let size = (&mut padded)
        .take(kept)
        .try_fold(0i128, |size, digit| size.checked_mul(10)?.checked_add(digit))?
        .checked_add((padded.next()? >= 5).into())?;
    Some(if negative { -size } else { size })
}
