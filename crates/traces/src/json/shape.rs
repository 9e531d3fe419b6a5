//! The fast way through a line that differs from an earlier one only in its values.
//!
//! All that lies between the values is compared as bytes. So the keys, their nesting and that none
//! is a duplicate are known from the line that the shape was taken from.

use wide::u8x16;

use super::scan;
use super::walk::{Field, Role};
use crate::record::{Form, Span};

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
    then: Then,
    slot: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Then {
    Nothing,
    Scalar,
    /// An array that nobody looks into, at this depth.
    Array(u8),
}

impl Shape {
    pub fn of(line: &[u8], fields: &[Field]) -> Self {
        // Shapes take twice the memory of their lines.
        const LONGEST: usize = 256 << 10;
        let mut shape = Self::default();
        if line.len() > LONGEST {
            return shape;
        }
        let mut at = 0;
        for field in fields {
            let then = match field.role {
                Role::Parent if field.slot.is_some() => return Self::default(),
                Role::Parent => continue,
                Role::Scalar => Then::Scalar,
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
            self.steps.push(Step { bytes, length, then: Then::Nothing, slot: None });
        }
        if let Some(last) = self.steps.last_mut() {
            (last.then, last.slot) = (then, slot.map(|slot| slot as u32));
        }
    }

    /// The length of the object that starts `ahead`, if it has this shape. Sets `spans` either way.
    #[inline(always)]
    pub fn matches(&self, ahead: &[u8], spans: &mut [Span]) -> Option<usize> {
        let mut at = 0;
        for step in &self.steps {
            let chunk = u8x16::from_array(*ahead.get(at..)?.first_chunk()?);
            let same = chunk.simd_eq(u8x16::from_array(step.bytes)).to_bitmask();
            if same.trailing_ones() < step.length.into() {
                return None;
            }
            at += usize::from(step.length);
            let (span, end) = match step.then {
                Then::Nothing => continue,
                Then::Scalar => scan::scalar(ahead, at)?,
                Then::Array(depth) => {
                    (*ahead.get(at)? == b'[').then_some(())?;
                    let end = scan::nested(ahead, at, depth.into())?;
                    (Span::new(at..end, Form::Nested), end)
                }
            };
            if let Some(slot) = step.slot {
                spans[slot as usize] = span;
            }
            at = end;
        }
        (at > 0).then_some(at)
    }
}
