//! Turns a cell into a value of the wanted type.

use std::borrow::Cow;

use playproof_input::Diagnostic;
use playproof_protocol::Value;

use crate::decimal::Marks;
use crate::record::{Cell, Form};
use crate::{Want, json, lines, number};

/// What a file has shown of its ways so far.
pub(crate) struct Cells {
    pub marks: Marks,
    /// The first line with text that was read as Windows-1252, and that text.
    pub legacy_text: Option<(u64, String)>,
}

/// Reads the usual cells into `value`. False for the rest, which [`Cells::read`] takes.
#[inline(always)]
pub(crate) fn read_quickly(cell: Cell, want: Want, mark: Option<u8>, value: &mut Value) -> bool {
    let may_be_typed = cell.form != Form::String;
    match (want, cell.bytes) {
        (Want::Flag, [digit @ (b'0' | b'1')]) => *value = Value::Bool(*digit == b'1'),
        (Want::Flag | Want::Any, [_, _, _, _, ..]) if may_be_typed && is_flag_word(cell.bytes) => {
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

/// Whether four or more bytes spell a flag, without a branch on which: flags flip at random.
#[inline(always)]
fn is_flag_word(bytes: &[u8]) -> bool {
    let Some(&head) = bytes.first_chunk() else { return false };
    let head = u32::from_le_bytes(head) | 0x2020_2020;
    let is = |word: &[u8; 4], length| (head == u32::from_le_bytes(*word)) & (bytes.len() == length);
    (is(b"true", 4) | is(b"fals", 5)) & (bytes[bytes.len() - 1] | 0x20 == b'e')
}

fn read_long_float(bytes: &[u8], value: &mut Value) -> bool {
    let float = str::from_utf8(bytes).ok().and_then(|text| text.parse::<f64>().ok());
    float.filter(|float| float.abs() < 1e15).map(|float| *value = Value::Float(float)).is_some()
}

impl Cells {
    /// Reads any cell. The error doesn't name the column.
    pub fn read(&mut self, cell: Cell, want: Want, line: u64) -> Result<Value, Diagnostic> {
        let text = self.text(cell, line)?;
        let word = text.trim();
        match (cell.form, want) {
            (Form::Absent, _) => return Ok(Value::Missing),
            (Form::String | Form::Nested, Want::Any) | (Form::String, Want::Text) => {
                return Ok(text.as_ref().into());
            }
            (Form::Nested, _) => return Err(wrong_type(word, want).help(NESTED_HELP)),
            _ if is_missing(word) || (want != Want::Text && means_no_value(word)) => {
                return Ok(Value::Missing);
            }
            (Form::Literal, Want::Text) => return Err(wrong_type(word, want)),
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
    pub fn text<'a>(&mut self, cell: Cell<'a>, line: u64) -> Result<Cow<'a, str>, Diagnostic> {
        let text = lines::text(cell.bytes)?;
        if let (Cow::Owned(text), None) = (&text, &self.legacy_text) {
            self.legacy_text = Some((line, text.clone()));
        }
        Ok(match (cell.form, text) {
            (Form::Plain, Cow::Borrowed(text)) => text.trim().into(),
            (Form::Plain, Cow::Owned(text)) => text.trim().to_owned().into(),
            (Form::String, text) if text.contains('\\') => json::unescape(&text).into(),
            (_, text) => text,
        })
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
fn is_missing(word: &str) -> bool {
    matches!(word, "" | "null" | "NULL" | "Null" | "NaN" | "nan" | "NAN")
}

/// Whether `word` is how some language or spreadsheet writes that there is no value.
pub(crate) fn means_no_value(word: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: [&str; 24] = [
        "", "null", "nan", "-nan", "+nan", "nan(ind)", "-nan(ind)", "na", "n/a", "<na>", "nat",
        "none", "nil", "<null>", "undefined", "\\n", "#n/a", "#na", "#div/0!", "#value!", "#num!",
        "#null!", "#ref!", "#name?",
    ];
    !word.starts_with(|c: char| c.is_ascii_digit())
        && WORDS.iter().any(|other| word.eq_ignore_ascii_case(other))
}
