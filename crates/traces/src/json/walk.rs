//! Parses any line into its fields, or says what is wrong with it.

use std::ops::Range;

use playproof_input::{Diagnostic, composed};

use super::scan::{self, DEEPEST, spaces};
use crate::record::{Form, Names, Span};
use crate::{LONGEST_LINE, lines};

const LINE_END: &str = "the end of the line";

pub(super) enum Role {
    Scalar,
    /// An array that nobody looks into.
    Array {
        depth: usize,
    },
    /// An object or array whose members are fields too.
    Parent,
}

pub(super) struct Field {
    name: Range<usize>,
    pub slot: Option<usize>,
    pub span: Span,
    /// The value with its quotes.
    pub text: Range<usize>,
    pub role: Role,
}

#[derive(Default)]
pub(crate) struct Walk {
    /// In the order in which they end.
    pub(super) fields: Vec<Field>,
    /// The full names of all the fields, end to end.
    names: Vec<u8>,
    /// The full name of the value at hand.
    path: Vec<u8>,
}

impl Walk {
    /// The fields that hold no others, with their names.
    pub fn leaves(&self) -> impl Iterator<Item = (&[u8], Span)> {
        let leaves = self.fields.iter().filter(|field| !matches!(field.role, Role::Parent));
        leaves.map(|field| (self.name(field), field.span))
    }

    pub(super) fn name(&self, field: &Field) -> &[u8] {
        &self.names[field.name.clone()]
    }

    pub fn line(&mut self, line: &[u8], wanted: &Names) -> Result<(), Diagnostic> {
        const ONE_A_LINE: &str = "write one object on each line, as `jq -c` does";
        self.fields.clear();
        self.names.clear();
        self.path.clear();
        // Joining files that each have a byte-order mark leaves one at the start of a line.
        let start = spaces(line, if line.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 });
        match line[start..].trim_ascii() {
            [b'['] | [b'[', b'{', ..] => {
                return Err(Diagnostic::error("this is a JSON array, not JSON Lines")
                    .help("write one object on each line, as `jq -c '.[]'` does"));
            }
            [b'{'] => return Err(syntax(line, line.len(), "").help(ONE_A_LINE)),
            _ if line.get(start) == Some(&b'{') => {}
            _ => return Err(Diagnostic::error("this line is not a JSON object").help(ONE_A_LINE)),
        }
        let end = spaces(line, self.members(line, start, 1, wanted)?);
        if end < line.len() {
            return Err(syntax(line, end, LINE_END).help(ONE_A_LINE));
        }
        let mut sorted: Vec<&[u8]> = self.fields.iter().map(|field| self.name(field)).collect();
        sorted.sort_unstable();
        match sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            None => Ok(()),
            Some(pair) => {
                let name = String::from_utf8_lossy(pair[0]);
                Err(Diagnostic::error(format!("duplicate key `{name}`: the line has it twice")))
            }
        }
    }

    /// Walks the object or array at `at`, and gives its end.
    fn members(
        &mut self,
        line: &[u8],
        at: usize,
        depth: usize,
        wanted: &Names,
    ) -> Result<usize, Diagnostic> {
        if depth > DEEPEST {
            return Err(Diagnostic::error(format!("it nests deeper than the limit of {DEEPEST}")));
        }
        let (close, expected) =
            if line[at] == b'[' { (b']', "`,` or `]`") } else { (b'}', "`,` or `}`") };
        let mut at = spaces(line, at + 1);
        if line.get(at) == Some(&close) {
            return Ok(at + 1);
        }
        let (parent, mut index) = (self.path.len(), 0);
        loop {
            if depth > 1 {
                self.path.push(b'.');
            }
            if close == b'}' {
                at = self.key(line, at)?;
            } else {
                self.path.extend(index.to_string().bytes());
                index += 1;
            }
            at = spaces(line, self.value(line, at, depth, wanted)?);
            self.path.truncate(parent);
            match line.get(at) {
                Some(b',') => at = spaces(line, at + 1),
                Some(byte) if *byte == close => return Ok(at + 1),
                _ => return Err(syntax(line, at, expected)),
            }
        }
    }

    /// Adds the key at `at` to the path, and gives where its value starts.
    fn key(&mut self, line: &[u8], at: usize) -> Result<usize, Diagnostic> {
        let end = (line.get(at) == Some(&b'"')).then(|| scan::string(line, at)).flatten();
        let end = end.ok_or_else(|| syntax(line, at, "a key in double quotes"))?;
        let key = line[at + 1..end - 1].trim_ascii();
        if key.is_ascii() && !key.contains(&b'\\') {
            self.path.extend_from_slice(key);
        } else {
            self.path.extend(composed(&scan::unescape(lines::text(key)?)).bytes());
        }
        let colon = spaces(line, end);
        match line.get(colon) {
            Some(b':') => Ok(spaces(line, colon + 1)),
            _ => Err(syntax(line, colon, "`:`")),
        }
    }

    fn value(
        &mut self,
        line: &[u8],
        at: usize,
        depth: usize,
        wanted: &Names,
    ) -> Result<usize, Diagnostic> {
        let (span, end, role) = if let Some(b'{' | b'[') = line.get(at) {
            let is_inside = |name: &String| {
                name.as_bytes()
                    .strip_prefix(&self.path[..])
                    .is_some_and(|rest| rest.starts_with(b"."))
            };
            let skips = line[at] == b'[' && depth < DEEPEST && !wanted.all.iter().any(is_inside);
            // An array that can't be skipped is walked to find its fault.
            let (end, role) = match skips.then(|| scan::nested(line, at, depth + 1)).flatten() {
                Some(end) => (end, Role::Array { depth: depth + 1 }),
                None => (self.members(line, at, depth + 1, wanted)?, Role::Parent),
            };
            (Span::new(at..end, Form::Nested), end, role)
        } else {
            let (span, end) = scan::scalar(line, at).ok_or_else(|| syntax(line, at, "a value"))?;
            (span, end, Role::Scalar)
        };
        // A long key above many short ones is repeated in each of their names.
        if self.names.len() > 2 * LONGEST_LINE {
            let limit = LONGEST_LINE >> 19;
            return Err(Diagnostic::error(format!(
                "its fields' names pass the limit of {limit} MiB"
            )));
        }
        let name = self.names.len()..self.names.len() + self.path.len();
        self.names.extend_from_slice(&self.path);
        self.fields.push(Field { name, slot: wanted.slot(&self.path), span, text: at..end, role });
        Ok(end)
    }
}

fn syntax(line: &[u8], at: usize, expected: &str) -> Diagnostic {
    let rest = line[at..].trim_ascii_end();
    if rest.is_empty() || (expected != LINE_END && !rest.contains(&b'}')) {
        return Diagnostic::error("the line is cut off: its JSON object is never closed");
    }
    let column = String::from_utf8_lossy(&line[..at]).chars().count() + 1;
    let found = String::from_utf8_lossy(&rest[..rest.len().min(24)]);
    Diagnostic::error(format!("bad JSON at column {column}: expected {expected}, found `{found}`"))
}
