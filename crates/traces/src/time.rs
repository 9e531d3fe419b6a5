//! Times as whole nanoseconds. No float is involved, so `0.1 + 0.2` is `0.3`.

const SECOND: i128 = 1_000_000_000;

/// A plain decimal such as `-1.5e3`, times ten to the power of `shift`, to the nearest integer.
pub(crate) fn scaled(text: &str, shift: u32) -> Option<i128> {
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

/// The ways to write a time. Two times can be compared only if they are written the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Number,
    /// `12:30:05.25`
    Clock,
    /// An ISO 8601 date and time without an offset.
    Local,
    /// An ISO 8601 date and time with `Z` or an offset.
    Zoned,
}

impl Style {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Clock => "a time of day",
            Self::Local => "a date without a time zone",
            Self::Zoned => "a date with a time zone",
        }
    }
}

/// Reads ISO 8601 as nanoseconds since 1970, or `H:MM:SS` as nanoseconds since midnight.
#[inline(never)]
pub(crate) fn stamp(text: &[u8]) -> Option<(i128, Style)> {
    date_and_time(&mut Cursor(text)).or_else(|| Some((clock(&mut Cursor(text))?, Style::Clock)))
}

fn date_and_time(text: &mut Cursor) -> Option<(i128, Style)> {
    let year = text.digits(4)?;
    let dashed = text.skip(b"-");
    let month = text.digits(2)?;
    (text.skip(b"-") == dashed).then_some(())?;
    let mut seconds = days_since_1970(year, month, text.digits(2)?)? * 86_400;
    if text.0.is_empty() {
        return dashed.then_some((i128::from(seconds) * SECOND, Style::Local));
    }
    text.skip(b"Tt ").then_some(())?;
    let hour = text.digits(2).filter(|hour| *hour <= 24)?;
    text.skip(b":");
    seconds += hour * 3600 + text.digits(2).filter(|minute| *minute < 60)? * 60;
    let has_seconds = text.skip(b":") || text.0.first().is_some_and(u8::is_ascii_digit);
    let nanos = if has_seconds { text.seconds()? } else { 0 };
    text.skip(b" ");
    let style = if text.0.is_empty() { Style::Local } else { Style::Zoned };
    if !matches!(text.0, b"" | b"Z" | b"z" | b"UTC") {
        seconds -= offset(text)?;
    }
    Some((i128::from(seconds) * SECOND + i128::from(nanos), style))
}

fn offset(text: &mut Cursor) -> Option<i64> {
    let sign = if text.skip(b"-") { -1 } else { text.skip(b"+").then_some(1)? };
    let hours = text.digits(2)?;
    let minutes = if text.skip(b":") || !text.0.is_empty() { text.digits(2)? } else { 0 };
    (text.0.is_empty() && hours < 24 && minutes < 60).then_some(sign * (hours * 60 + minutes) * 60)
}

fn clock(text: &mut Cursor) -> Option<i128> {
    let width = text.0.iter().position(|byte| *byte == b':').filter(|at| (1..=4).contains(at))?;
    let hours = text.digits(width)?;
    text.skip(b":");
    let minutes = text.digits(2).filter(|minute| *minute < 60)?;
    text.skip(b":").then_some(())?;
    let nanos = text.seconds()?;
    text.0.is_empty().then(|| i128::from(hours * 60 + minutes) * 60 * SECOND + i128::from(nanos))
}

fn days_since_1970(year: i64, month: i64, day: i64) -> Option<i64> {
    const DAYS_BEFORE: [i64; 13] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
    let leap_years_to = |year: i64| year / 4 - year / 100 + year / 400;
    let leap_day = leap_years_to(year) - leap_years_to(year - 1);
    let start = |month: i64| {
        let before = DAYS_BEFORE.get(usize::try_from(month - 1).ok()?)?;
        Some(before + if month > 2 { leap_day } else { 0 })
    };
    let in_year = start(month)? + day - 1;
    (day >= 1 && in_year < start(month + 1)?)
        .then(|| (year - 1970) * 365 + leap_years_to(year - 1) - leap_years_to(1969) + in_year)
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

    /// Two digits and any fraction, in nanoseconds. A leap second is 60.
    fn seconds(&mut self) -> Option<i64> {
        let mut nanos = self.digits(2).filter(|second| *second <= 60)? * SECOND as i64;
        if self.skip(b".,") {
            let count = self.0.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let kept = count.clamp(1, 9);
            nanos += self.digits(kept)? * crate::number::POWERS_OF_TEN[9 - kept];
            nanos += i64::from(count > kept && self.0[0] >= b'5');
            self.0 = &self.0[count - kept..];
        }
        Some(nanos)
    }
}
