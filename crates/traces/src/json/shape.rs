//! The fast way through a line that differs from an earlier one only in its values.
//!
//! All that lies between the values is compared as bytes. So the keys, their nesting and that none
//! is a duplicate are known from the line that the shape was taken from.

use wide::u8x16;

use super::scan;
use super::walk::{Role, Walk};
use crate::record::{Form, Names, Span};

const NO_SLOT: usize = usize::MAX;

#[derive(Default, PartialEq)]
pub(super) struct Shape {
    /// Empty if no line can be matched.
    steps: Vec<Step>,
}

/// Up to 16 fixed bytes, and what follows them.
#[derive(PartialEq)]
struct Step {
    bytes: [u8; 16],
    length: u8,
    /// One bit for each of the bytes.
    mask: u16,
    then: Then,
    slot: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Then {
    Nothing,
    /// Any scalar, as the next two are, which only say what to try first.
    Scalar,
    Flag,
    Number,
    /// An array that nobody looks into, at this depth.
    Array(u8),
    /// The `null` that the next fixed bytes start with.
    Null,
}

impl Step {
    fn null(slot: usize) -> Self {
        Self { bytes: [0; 16], length: 0, mask: 0, then: Then::Null, slot }
    }
}

impl Shape {
    /// The shape of a line that has been walked, and has given these `spans`.
    pub fn of(line: &[u8], walk: &Walk, names: &Names, spans: &[Span]) -> Self {
        // Shapes take twice the memory of their lines.
        const LONGEST: usize = 256 << 10;
        let mut shape = Self::default();
        if line.len() > LONGEST {
            return shape;
        }
        let mut at = 0;
        for field in &walk.fields {
            let then = match field.role {
                // Whether a scalar in place of an object is `null` matters, so it counts as fixed.
                Role::Scalar if names.inside(walk.name(field)).next().is_some() => {
                    if line[field.text.clone()] == *b"null" {
                        let null = Span::new(field.text.clone(), Form::Literal);
                        shape.add(&line[at..field.text.start], Then::Nothing, None);
                        at = field.text.start;
                        let slots = (0..spans.len()).filter(|slot| spans[*slot] == null);
                        shape.steps.extend(slots.map(Step::null));
                    } else if field.slot.is_some() {
                        return Self::default();
                    }
                    continue;
                }
                Role::Parent if field.slot.is_some() => return Self::default(),
                Role::Parent => continue,
                Role::Scalar => match field.span.form {
                    Form::Flag => Then::Flag,
                    Form::Literal if field.text.len() < 16 => Then::Number,
                    _ => Then::Scalar,
                },
                Role::Array { depth } => Then::Array(depth as u8),
            };
            shape.add(&line[at..field.text.start], then, field.slot);
            at = field.text.end;
        }
        shape.add(&line[at..], Then::Nothing, None);
        shape
    }

    /// There is always a bracket, comma or colon in `fixed`.
    fn add(&mut self, fixed: &[u8], then: Then, slot: Option<usize>) {
        for chunk in fixed.chunks(16) {
            let mut bytes = [0; 16];
            bytes[..chunk.len()].copy_from_slice(chunk);
            let length = chunk.len() as u8;
            let mask = u16::MAX >> (16 - length);
            self.steps.push(Step { bytes, length, mask, then: Then::Nothing, slot: NO_SLOT });
        }
        if let Some(last) = self.steps.last_mut() {
            (last.then, last.slot) = (then, slot.unwrap_or(NO_SLOT));
        }
    }

    /// The length of the object that starts `ahead`, if it has this shape. Sets `spans` either way.
    #[inline(never)]
    pub fn matches(&self, ahead: &[u8], spans: &mut [Span]) -> Option<usize> {
        let mut at = 0;
        for step in &self.steps {
            let window: &[u8; 32] = ahead.get(at..at + 32)?.first_chunk()?;
            let fixed = u8x16::from_array(*window.first_chunk()?);
            if !fixed.simd_eq(u8x16::from_array(step.bytes)).to_bitmask() as u16 & step.mask != 0 {
                return None;
            }
            let length = usize::from(step.length).min(16);
            at += length;
            let value = window[length..].first_chunk()?;
            let brief = match step.then {
                Then::Flag => scan::flag(value).map(|length| (length, Form::Flag)),
                Then::Number => scan::short_number(value).map(|length| (length, Form::Literal)),
                Then::Nothing => continue,
                _ => None,
            };
            let (span, end) = match brief {
                Some((length, form)) => (Span::new(at..at + length, form), at + length),
                None => any_value(ahead, at, step.then)?,
            };
            if let Some(slot) = spans.get_mut(step.slot) {
                *slot = span;
            }
            at = end;
        }
        (at > 0).then_some(at)
    }
}

#[inline(never)]
fn any_value(text: &[u8], at: usize, expected: Then) -> Option<(Span, usize)> {
    let depth = match expected {
        Then::Array(depth) => depth,
        Then::Null => return Some((Span::new(at..at + "null".len(), Form::Literal), at)),
        _ => return scan::scalar(text, at),
    };
    (*text.get(at)? == b'[').then_some(())?;
    let end = scan::nested(text, at, depth.into())?;
    Some((Span::new(at..end, Form::Nested), end))
}
