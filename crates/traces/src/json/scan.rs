//! Finds where a JSON value ends, checking its syntax on the way. Nothing here crosses a line end.

use wide::u8x16;

use crate::record::{Form, Span};

pub(super) const DEEPEST: usize = 128;

/// The string, number or word at `at`, and where it ends.
#[inline(always)]
pub(super) fn scalar(text: &[u8], at: usize) -> Option<(Span, usize)> {
    let rest = text.get(at..)?;
    let end = match rest {
        [b'"', ..] => {
            let end = string(text, at)?;
            return Some((Span::new(at + 1..end - 1, Form::String), end));
        }
        [b't', b'r', b'u', b'e', ..] => return Some((Span::new(at..at + 4, Form::Flag), at + 4)),
        [b'f', b'a', b'l', b's', b'e', ..] => {
            return Some((Span::new(at..at + 5, Form::Flag), at + 5));
        }
        [b'0'..=b'9', ..] => number(text, at)?,
        [b'-', b'0'..=b'9', ..] => number(text, at + 1)?,
        _ => at + word(rest)?,
    };
    Some((Span::new(at..end, Form::Literal), end))
}

/// The length of `true` or `false`, without a branch on which: flags flip at random.
#[inline(always)]
pub(super) fn flag(text: &[u8; 16]) -> Option<usize> {
    let head = u64::from_le_bytes(*text.first_chunk()?);
    let is_false = head << 24 == u64::from_le_bytes(*b"\0\0\0false");
    let is_true = head as u32 == u32::from_le_bytes(*b"true");
    (is_true != is_false).then_some(4 + usize::from(is_false))
}

/// The length of a number such as `12` or `0.5` that ends within `text`.
#[inline(always)]
pub(super) fn short_number(text: &[u8; 16]) -> Option<usize> {
    let others = !digit_bits(*text);
    let mut end = others.trailing_zeros() as usize;
    let zeros = u8x16::from_array(*text).simd_eq(u8x16::splat(b'0')).to_bitmask();
    if end == 0 || (zeros & 1 == 1 && end > 1) {
        return None;
    }
    if *text.get(end)? == b'.' {
        let fraction = (others >> (end + 1)).trailing_zeros() as usize;
        end += 1 + Some(fraction).filter(|length| *length > 0)?;
    }
    (*text.get(end)? | 0x20 != b'e').then_some(end)
}

#[inline(always)]
fn digit_bits(chunk: [u8; 16]) -> u32 {
    let values = u8x16::from_array(chunk) - u8x16::splat(b'0');
    values.min(u8x16::splat(9)).simd_eq(values).to_bitmask()
}

/// Python writes the last three, though JSON has no such words.
fn word(rest: &[u8]) -> Option<usize> {
    let words = ["null", "NaN", "Infinity", "-Infinity"];
    words.iter().find(|word| rest.starts_with(word.as_bytes())).map(|word| word.len())
}

#[inline(always)]
fn number(text: &[u8], at: usize) -> Option<usize> {
    let mut end = if text[at] == b'0' { at + 1 } else { digits(text, at)? };
    if text.get(end) == Some(&b'.') {
        end = digits(text, end + 1)?;
    }
    if let Some(b'e' | b'E') = text.get(end) {
        let signed = matches!(text.get(end + 1), Some(b'+' | b'-'));
        end = digits(text, end + 1 + usize::from(signed))?;
    }
    Some(end)
}

/// The end of one or more digits.
#[inline(always)]
fn digits(text: &[u8], at: usize) -> Option<usize> {
    let mut end = at;
    if let Some(&chunk) = text.get(at..)?.first_chunk() {
        end += digit_bits(chunk).trailing_ones() as usize;
        if end < at + 16 {
            return (end > at).then_some(end);
        }
    }
    while text.get(end).is_some_and(u8::is_ascii_digit) {
        end += 1;
    }
    (end > at).then_some(end)
}

/// The end of the string whose opening quote is at `at`.
#[inline]
pub(super) fn string(text: &[u8], at: usize) -> Option<usize> {
    let mut end = at + 1;
    loop {
        while let Some(&chunk) = text.get(end..)?.first_chunk() {
            let chunk = u8x16::from_array(chunk);
            let find = |byte| chunk.simd_eq(u8x16::splat(byte));
            let controls = chunk.min(u8x16::splat(0x1f)).simd_eq(chunk);
            let stops = (find(b'"') | find(b'\\') | controls).to_bitmask();
            if stops != 0 {
                end += stops.trailing_zeros() as usize;
                break;
            }
            end += 16;
        }
        end += match text.get(end..)? {
            [b'"', ..] => return Some(end + 1),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [b'\\', b'u', code @ ..] if code.get(..4)?.iter().all(u8::is_ascii_hexdigit) => 6,
            [] | [b'\\' | 0..0x20, ..] => return None,
            _ => 1,
        };
    }
}

pub(super) fn spaces(text: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\t') = text.get(at) {
        at += 1;
    }
    at
}

/// The end of the array or object at `at`, whose contents nobody reads.
pub(super) fn nested(text: &[u8], at: usize, depth: usize) -> Option<usize> {
    let close = if text[at] == b'[' { b']' } else { b'}' };
    let mut at = spaces(text, at + 1);
    if *text.get(at)? == close {
        return Some(at + 1);
    }
    loop {
        if close == b'}' {
            (*text.get(at)? == b'"').then_some(())?;
            at = spaces(text, string(text, at)?);
            (*text.get(at)? == b':').then_some(())?;
            at = spaces(text, at + 1);
        }
        let end = match text.get(at)? {
            b'[' | b'{' if depth < DEEPEST => nested(text, at, depth + 1)?,
            _ => scalar(text, at)?.1,
        };
        at = spaces(text, end);
        match *text.get(at)? {
            b',' => at = spaces(text, at + 1),
            byte => return (byte == close).then_some(at + 1),
        }
    }
}

/// The text of a string that [`string`] accepted. Half a surrogate pair becomes U+FFFD.
pub(crate) fn unescape(inside: &str) -> String {
    let mut units = Vec::with_capacity(inside.len());
    let mut rest = inside;
    while let Some((before, escape)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let (unit, length) = match escape.as_bytes()[0] {
            b'u' => (u16::from_str_radix(&escape[1..5], 16).unwrap_or(0xfffd), 5),
            b'b' => (8, 1),
            b'f' => (12, 1),
            b'n' => (10, 1),
            b'r' => (13, 1),
            b't' => (9, 1),
            other => (other.into(), 1),
        };
        units.push(unit);
        rest = &escape[length..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}
