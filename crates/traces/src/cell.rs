//! Turns a cell into a value of the wanted type.

use std::borrow::Cow;

use playproof_input::Diagnostic;
use playproof_protocol::Value;

use crate::date::{Dates, SECOND};
use crate::decimal::Marks;
use crate::record::{Cell, Form};
use crate::{Want, json, lines, literal, number};

/// What a file has shown of its ways so far.
pub(crate) struct Cells {
    pub marks: Marks,
    /// Whether an empty cell leaves the last value in place.
    pub hold: bool,
    /// Whether `run` wrote the trace, and so marked some text as literal.
    is_own: bool,
    dates: Dates,
}

/// Reads the usual cells into `value`. False for the rest, which [`Cells::update`] takes.
#[inline(always)]
pub(crate) fn read_quickly(cell: Cell, want: Want, mark: Option<u8>, value: &mut Value) -> bool {
    if want == Want::Flag {
        let Some(flag) = flag(cell) else { return false };
        match value {
            Value::Bool(last) => *last = flag,
            _ => *value = Value::Bool(flag),
        }
        return true;
    }
    let may_be_typed = cell.form != Form::String;
    match (want, cell.bytes) {
        (Want::Any, [b'A'..=b'z', ..]) if may_be_typed && is_flag_word(cell.bytes) => {
            *value = Value::Bool(cell.bytes.len() == 4);
        }
        (Want::Number | Want::Any, [b'0'..=b'9' | b'-', ..]) if may_be_typed => {
            match number::short(cell.bytes, mark) {
                Some(short) if short.scale == 0 => *value = Value::Int(short.digits.into()),
                short => match short.and_then(number::Short::float) {
                    Some(float) => *value = Value::Float(float),
                    None => return mark == Some(b'.') && read_long_float(cell.bytes, value),
                },
            }
        }
        // Text seldom changes from row to row. A JSON escape would make equal bytes another text.
        (Want::Text | Want::Any, bytes) => {
            return value.as_str().is_some_and(|last| last.as_bytes() == bytes)
                && !matches!(bytes, [] | [b'\'', ..])
                && match cell.form {
                    Form::Plain => bytes.trim_ascii().len() == bytes.len(),
                    Form::String => !bytes.contains(&b'\\'),
                    form => form == Form::Quoted,
                };
        }
        _ => return false,
    }
    true
}

#[inline(always)]
fn flag(cell: Cell) -> Option<bool> {
    match (cell.form, cell.bytes) {
        (Form::Flag, word) => Some(word.len() == 4),
        (_, [digit]) => (digit | 1 == b'1').then_some(*digit == b'1'),
        (_, word) => is_flag_word(word).then_some(word.len() == 4),
    }
}

/// Whether the bytes spell a flag, without a branch on which: flags flip at random.
#[inline(always)]
fn is_flag_word(bytes: &[u8]) -> bool {
    const ENDS: [[u8; 4]; 2] = [*b"true", *b"alse"];
    let (Some(end), Some(&tail)) = (ENDS.get(bytes.len().wrapping_sub(4)), bytes.last_chunk())
    else {
        return false;
    };
    u32::from_le_bytes(tail) | 0x2020_2020 == u32::from_le_bytes(*end)
        && bytes[0] | 0x20 == b"tf"[bytes.len() - 4]
}

#[inline(never)]
fn read_long_float(bytes: &[u8], value: &mut Value) -> bool {
    let float = str::from_utf8(bytes).ok().and_then(|text| text.parse::<f64>().ok());
    float.filter(|float| float.abs() < 1e15).map(|float| *value = Value::Float(float)).is_some()
}

impl Cells {
    pub fn new(marks: Marks, hold: bool, is_own: bool) -> Self {
        Self { marks, hold, is_own, dates: Dates::default() }
    }

    /// Reads any cell into `value`. The error doesn't name the column.
    #[inline(never)]
    pub fn update(
        &mut self,
        cell: Cell,
        want: Want,
        is_time: bool,
        line: u64,
        value: &mut Value,
    ) -> Result<(), Diagnostic> {
        if cell.is_empty() {
            if !self.hold {
                *value = Value::Missing;
            }
            return Ok(());
        }
        let is_stamp = is_time && want == Want::Number;
        let stamp = if is_stamp { self.dates.read(lines::text(cell.bytes)?.trim()) } else { None };
        *value = match stamp {
            // So that `time - prev(time)` works however the time is written.
            Some((nanos, _)) => {
                Value::Float((nanos / SECOND) as f64 + (nanos % SECOND) as f64 / 1e9)
            }
            None => self.read(cell, want, line)?,
        };
        Ok(())
    }

    fn read(&mut self, cell: Cell, want: Want, line: u64) -> Result<Value, Diagnostic> {
        if let (Want::Text | Want::Any, Some(text)) = (want, self.literal(cell)) {
            return Ok(text.into());
        }
        let text = self.text(cell)?;
        let word = text.trim();
        match (cell.form, want) {
            (Form::String | Form::Nested, Want::Any) | (Form::String, Want::Text) => {
                return Ok(text.as_ref().into());
            }
            (Form::Nested, _) => return Err(wrong_type(word, want).help(NESTED_HELP)),
            _ if is_missing(word) || (want != Want::Text && means_no_value(word)) => {
                return Ok(Value::Missing);
            }
            (Form::Literal | Form::Flag, Want::Text) => return Err(wrong_type(word, want)),
            (_, Want::Text) => return Ok(text.as_ref().into()),
            _ => {}
        }
        let is = |other: &str| word.eq_ignore_ascii_case(other);
        match want {
            Want::Flag | Want::Any if is("true") || is("false") => return Ok(is("true").into()),
            Want::Flag if is("yes") || is("no") => return Ok(is("yes").into()),
            _ => {}
        }
        let plain = match (self.marks.plain(word, line), want) {
            // Where any type will do, `3,4` among decimal points is text.
            (Err(error), Want::Any) if error.line().is_none() => word.into(),
            (plain, _) => plain?,
        };
        match (number::parse(&plain), want) {
            (Some(Ok(number)), Want::Flag) => match number.as_i64() {
                Some(bit @ (0 | 1)) => Ok(Value::Bool(bit == 1)),
                _ => Err(wrong_type(word, want)),
            },
            (Some(Ok(number)), _) => Ok(number),
            (Some(Err(())), Want::Number) => {
                Err(Diagnostic::error(format!("`{word}` is too large a number to hold exactly")))
            }
            (_, Want::Any) => Ok(text.as_ref().into()),
            _ => Err(wrong_type(word, want)),
        }
    }

    /// The cell's text, without the padding around a plain cell.
    pub fn text<'a>(&self, cell: Cell<'a>) -> Result<Cow<'a, str>, Diagnostic> {
        if let Some(text) = self.literal(cell) {
            return Ok(text.into());
        }
        let text = lines::text(cell.bytes)?;
        Ok(match cell.form {
            Form::Plain => text.trim().into(),
            Form::String if text.contains('\\') => json::unescape(text).into(),
            _ => text.into(),
        })
    }

    fn literal(&self, cell: Cell) -> Option<String> {
        literal::marked_text(self.is_own.then(|| str::from_utf8(cell.bytes))?.ok()?)
    }
}

const NESTED_HELP: &str = "name a value inside it, as in pos.x or `items.0`";

fn wrong_type(word: &str, want: Want) -> Diagnostic {
    let wanted = match want {
        Want::Number => "a number",
        Want::Flag => "true or false",
        Want::Text | Want::Any => "text",
    };
    Diagnostic::error(format!("`{word}` is not {wanted}"))
}

/// The spellings that are missing even where text is wanted. `Nan` may be somebody's name.
pub(crate) fn is_missing(word: &str) -> bool {
    matches!(word, "" | "null" | "NULL" | "Null" | "NaN" | "nan" | "NAN")
}

/// Whether `word` is how some language or spreadsheet writes that there is no value.
pub fn means_no_value(word: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: [&str; 24] = [
        "", "null", "nan", "-nan", "+nan", "nan(ind)", "-nan(ind)", "na", "n/a", "<na>", "nat",
        "none", "nil", "<null>", "undefined", "\\n", "#n/a", "#na", "#div/0!", "#value!", "#num!",
        "#null!", "#ref!", "#name?",
    ];
    !word.starts_with(|c: char| c.is_ascii_digit())
        && WORDS.iter().any(|other| word.eq_ignore_ascii_case(other))
}
