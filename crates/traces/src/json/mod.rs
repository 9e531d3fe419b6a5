//! JSON Lines: one object on each line, with nested fields named `a.b`.

mod scan;
mod shape;
mod walk;

use std::collections::BTreeSet;

use playproof_input::Diagnostic;

use crate::Lines;
use crate::lines::line_end;
use crate::record::{Form, Names, Record, Span};
pub(crate) use scan::unescape;
use shape::Shape;
pub(crate) use walk::Walk;

/// Programs write few kinds of line, each with its keys in a fixed order.
const MOST_SHAPES: usize = 8;
/// Other names are kept only to suggest one.
const MOST_NAME_BYTES: usize = 256 << 10;

pub(crate) struct Objects {
    /// The shapes of recent lines, latest first.
    shapes: Vec<Shape>,
    walk: Walk,
    /// Whether some line had the field, by slot.
    found: Vec<bool>,
    other_names: BTreeSet<Vec<u8>>,
    name_bytes: usize,
}

impl Objects {
    pub fn new(names: &Names) -> Self {
        Self {
            shapes: Vec::new(),
            walk: Walk::default(),
            found: vec![false; names.all.len()],
            other_names: BTreeSet::new(),
            name_bytes: 0,
        }
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        lines: &mut Lines,
        names: &Names,
        record: &mut Record,
    ) -> Result<bool, Diagnostic> {
        // The last line had the first shape, so the slots that it lacks are already absent.
        if self.shapes.first().is_some_and(|shape| take(shape, lines, record)) {
            return Ok(true);
        }
        self.next_slowly(lines, names, record)
    }

    pub fn has_all(&self, names: &Names) -> bool {
        self.found[..names.required].iter().all(|found| *found)
    }

    /// Fails if no line had a required field.
    pub fn finish(&self, names: &Names) -> Result<(), Diagnostic> {
        names.check("field", &self.present(names))
    }

    /// The fields that some line so far had.
    pub fn present<'a>(&'a self, names: &'a Names) -> Vec<&'a str> {
        let found = names.all.iter().zip(&self.found).filter(|(_, found)| **found);
        let others = self.other_names.iter().filter_map(|name| str::from_utf8(name).ok());
        found.map(|(name, _)| name.as_str()).chain(others).collect()
    }

    #[inline(never)]
    fn next_slowly(
        &mut self,
        lines: &mut Lines,
        names: &Names,
        record: &mut Record,
    ) -> Result<bool, Diagnostic> {
        for index in 1..self.shapes.len() {
            record.spans.fill(Span::default());
            if take(&self.shapes[index], lines, record) {
                self.shapes[..=index].rotate_right(1);
                return Ok(true);
            }
        }
        loop {
            if !lines.advance()? {
                return Ok(false);
            }
            if !lines.bytes().trim_ascii().is_empty() {
                break;
            }
        }
        record.line = lines.number();
        record.spans.fill(Span::default());
        self.walk.line(lines.bytes(), names)?;
        for field in &self.walk.fields {
            let name = self.walk.name(field);
            // What is inside a `null` is missing, and not left out.
            if lines.bytes()[field.text.clone()] == *b"null" {
                for slot in names.inside(name) {
                    if record.spans[slot].form == Form::Absent {
                        record.spans[slot] = Span::new(field.text.clone(), Form::Literal);
                    }
                }
            }
            if let Some(slot) = field.slot {
                record.spans[slot] = field.span;
                self.found[slot] = true;
            } else if self.name_bytes < MOST_NAME_BYTES && !self.other_names.contains(name) {
                self.name_bytes += name.len() + 1;
                self.other_names.insert(name.to_owned());
            }
        }
        let shape = Shape::of(lines.bytes(), &self.walk, names, &record.spans);
        self.shapes.retain(|known| *known != shape);
        self.shapes.truncate(MOST_SHAPES - 1);
        self.shapes.insert(0, shape);
        Ok(true)
    }
}

/// Takes the next line if it has this shape.
#[inline(always)]
fn take(shape: &Shape, lines: &mut Lines, record: &mut Record) -> bool {
    let ahead = lines.ahead();
    let Some(length) = shape.matches(ahead, &mut record.spans) else { return false };
    let Some(ending) = line_end(&ahead[length..]) else { return false };
    lines.take(length, ending);
    record.line = lines.number();
    true
}
