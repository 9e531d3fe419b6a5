//! Dates as nanoseconds since 1970, and times of day as nanoseconds since midnight.

use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use crate::number::POWERS_OF_TEN;

pub(crate) const SECOND: i128 = 1_000_000_000;
const HOUR: i128 = 3600 * SECOND;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// The ways to write a time. Two times can be compared only if they are written the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Number,
    /// `12:30:05.25`
    Clock,
    /// `20260517` or `20260517093000`
    Digits,
    /// A date and time without an offset.
    Local,
    /// A date and time with `Z` or an offset.
    Zoned,
}

impl Style {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Clock => "a time of day",
            Self::Digits => "a date in digits",
            Self::Local => "a date without a time zone",
            Self::Zoned => "a date with a time zone",
        }
    }
}

type Stamp = (i128, Style);

/// Reads the dates of one column.
#[derive(Default)]
pub(crate) struct Dates {
    /// Whether the day comes before the month, once a date has shown that.
    is_day_first: Option<bool>,
}

impl Dates {
    /// Any date whose order is certain, or a time of day. A plain number is neither.
    pub fn read(&mut self, text: &str) -> Option<Stamp> {
        if text.parse::<f64>().is_ok() {
            return None;
        }
        let of_day = || match time_of_day(text, true)? {
            (nanos, "") => Some((nanos, Style::Clock)),
            _ => None,
        };
        of_day().or_else(|| iso(text.as_bytes())).or_else(|| self.spelt_otherwise(text))
    }

    fn spelt_otherwise(&mut self, text: &str) -> Option<Stamp> {
        let (date, rest) = self.date(text)?;
        let (time, zone) = match rest.trim_start_matches([' ', ',', 'T', 't', '_']) {
            "" => (0, ""),
            rest => time_of_day(rest, false)?,
        };
        let offset = match zone {
            "" => None,
            "Z" | "z" | "UTC" | "GMT" => Some(Offset::UTC),
            _ => Some(offset(zone)?),
        };
        let (midnight, style) = stamp(date.into(), offset);
        Some((midnight + time, style))
    }

    /// The date that `text` starts with, and the rest.
    fn date<'a>(&mut self, text: &'a str) -> Option<(Date, &'a str)> {
        const UNMISTAKABLE: [&str; 8] = [
            "%Y/%m/%d",
            "%Y-%m-%d",
            "%Y.%m.%d",
            "%d %b %Y",
            "%d-%b-%Y",
            "%d %B %Y",
            "%b %d, %Y",
            "%B %d, %Y",
        ];
        match (year_last(text), self.is_day_first) {
            ([None, None], _) => UNMISTAKABLE.iter().find_map(|format| date_as(format, text)),
            ([day_first, _], Some(true)) => day_first,
            ([_, month_first], Some(false)) => month_first,
            ([day_first, month_first], None) if day_first == month_first => day_first,
            // Nobody who writes dates with points puts the month first.
            ([Some(_), Some(_)], None) if separator(text) != Some('.') => None,
            ([day_first, month_first], None) => {
                self.is_day_first = Some(day_first.is_some());
                day_first.or(month_first)
            }
        }
    }
}

/// Whether `text` is one date if the day comes first, and another if the month does.
pub(crate) fn has_two_readings(text: &str) -> bool {
    matches!(year_last(text), [Some(one), Some(other)] if one != other)
}

/// ISO 8601.
#[inline(never)]
pub(crate) fn iso(text: &[u8]) -> Option<Stamp> {
    // It would take the number 20260517 for a date.
    text.get(4).is_some_and(|it| *it == b'-' || text.get(8) == Some(&b'T')).then_some(())?;
    let pieces = Pieces::parse(text).ok()?;
    let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    Some(stamp(local, pieces.to_numeric_offset()))
}

/// A date of these decades, perhaps with a time, that is nothing but digits.
pub(crate) fn digits(text: &str) -> Option<Stamp> {
    let is_like =
        matches!(text.len(), 8 | 12 | 14) && text.bytes().all(|byte| byte.is_ascii_digit());
    let (date, time) = is_like.then(|| text.split_at(8))?;
    let local: DateTime = format!("{date}T{time:0<6}").parse().ok()?;
    (1970..2100).contains(&local.year()).then(|| (stamp(local, None).0, Style::Digits))
}

/// `H:MM:SS.fff`, where the hours may pass 24.
#[inline(never)]
pub(crate) fn clock(text: &[u8]) -> Option<Stamp> {
    let mut cursor = Cursor(text);
    let nanos = cursor.clock(true)?;
    cursor.0.is_empty().then_some((nanos, Style::Clock))
}

fn stamp(local: DateTime, offset: Option<Offset>) -> Stamp {
    let nanos = local.duration_since(EPOCH).as_nanos();
    offset.map_or((nanos, Style::Local), |it| {
        (nanos - i128::from(it.seconds()) * SECOND, Style::Zoned)
    })
}

fn separator(text: &str) -> Option<char> {
    text.chars().find(|c| !c.is_ascii_digit())
}

/// The readings with the day first and with the month first.
fn year_last(text: &str) -> [Option<(Date, &str)>; 2] {
    let formats = match separator(text) {
        Some('/') => ["%d/%m/%Y", "%m/%d/%Y"],
        Some('-') => ["%d-%m-%Y", "%m-%d-%Y"],
        Some('.') => ["%d.%m.%Y", "%m.%d.%Y"],
        _ => return [None; 2],
    };
    formats.map(|format| date_as(format, text))
}

/// A year of two digits could stand at either end, so it makes no date.
fn date_as<'a>(format: &str, text: &'a str) -> Option<(Date, &'a str)> {
    let (parts, length) = BrokenDownTime::parse_prefix(format, text).ok()?;
    Some((parts.to_date().ok().filter(|date| date.year() >= 1000)?, text.get(length..)?))
}

fn offset(text: &str) -> Option<Offset> {
    let read = |format: &str| BrokenDownTime::parse(format, text).ok()?.offset();
    read("%:z").or_else(|| read("%z")).or_else(|| read("%:::z"))
}

/// The time that `text` starts with, with any `AM` or `PM`, and the rest.
fn time_of_day(text: &str, needs_seconds: bool) -> Option<(i128, &str)> {
    let mut cursor = Cursor(text.as_bytes());
    let nanos = cursor.clock(needs_seconds)?;
    let rest = text[text.len() - cursor.0.len()..].trim_start();
    let (noon, rest) = match rest.split_at_checked(2) {
        Some(("AM" | "am", rest)) => (0, rest),
        Some(("PM" | "pm", rest)) => (12 * HOUR, rest),
        _ => return Some((nanos, rest)),
    };
    (nanos < 13 * HOUR).then(|| (nanos % (12 * HOUR) + noon, rest.trim_start()))
}

struct Cursor<'a>(&'a [u8]);

impl Cursor<'_> {
    fn skip(&mut self, any_of: &[u8]) -> bool {
        let found = self.0.first().is_some_and(|byte| any_of.contains(byte));
        self.0 = &self.0[usize::from(found)..];
        found
    }

    fn digits(&mut self, count: usize) -> Option<i64> {
        let (digits, rest) = self.0.split_at_checked(count)?;
        let value = digits.iter().try_fold(0, |value, digit| {
            digit.is_ascii_digit().then(|| value * 10 + i64::from(digit - b'0'))
        })?;
        self.0 = rest;
        Some(value)
    }

    fn clock(&mut self, needs_seconds: bool) -> Option<i128> {
        let width = self.0.iter().take(5).position(|byte| *byte == b':').filter(|at| *at > 0)?;
        let hours = self.digits(width)?;
        self.skip(b":");
        let minutes = self.digits(2).filter(|minute| *minute < 60)?;
        let nanos =
            if self.skip(b":") { self.seconds()? } else { (!needs_seconds).then_some(0)? };
        Some(i128::from(hours * 60 + minutes) * 60 * SECOND + i128::from(nanos))
    }

    /// Two digits and any fraction, in nanoseconds. A leap second is 60.
    fn seconds(&mut self) -> Option<i64> {
        let mut nanos = self.digits(2).filter(|second| *second <= 60)? * SECOND as i64;
        if self.skip(b".,") {
            let count = self.0.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let kept = count.clamp(1, 9);
            nanos += self.digits(kept)? * POWERS_OF_TEN[9 - kept];
            nanos += i64::from(count > kept && self.0[0] >= b'5');
            self.0 = &self.0[count - kept..];
        }
        Some(nanos)
    }
}
