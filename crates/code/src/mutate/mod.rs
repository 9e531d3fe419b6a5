//! Mutation testing of a game's source.

mod functions;
mod language;
mod operators;
mod syntax;
mod workshop;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use playproof_input::{Diagnostic, decode, printable, suggestion};
use serde::Serialize;
use tree_sitter::Tree;

use crate::Result;
use language::Language;
pub use operators::Operator;
use operators::{Edit, Editor};
pub use workshop::{Commands, Fate, Workshop};

const LARGEST_SOURCE: u64 = 4 << 20;
/// How much of the line on each side of a change is shown.
const CONTEXT_BYTES: usize = 100;

/// A source file.
pub struct Subject {
    /// Its path, as the user gave it.
    pub path: PathBuf,
    bytes: Vec<u8>,
    language: Language,
}

/// One change to it.
#[derive(Clone, Debug, Serialize)]
pub struct Mutant {
    /// The line of the change.
    pub line: u64,
    /// Its kind.
    pub operator: Operator,
    /// The text that goes.
    pub from: String,
    /// The text that takes its place.
    pub to: String,
    /// The rest of its line, before and after.
    pub context: [String; 2],
    #[serde(skip)]
    span: Range<usize>,
    #[serde(skip)]
    replacement: Vec<u8>,
}

impl fmt::Display for Mutant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, from, to, context: [before, after], .. } = self;
        write!(f, "{line}: {}", printable(&format!("{before}[{from} => {to}]{after}")))
    }
}

impl Subject {
    /// Reads the file.
    pub fn read(path: &Path) -> Result<Self> {
        let refusal = |cause: String| Diagnostic::error(cause).in_path(path);
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return Err(refusal("this is not a file".into()));
        }
        if path.metadata().is_ok_and(|it| it.len() > LARGEST_SOURCE) {
            return Err(refusal(format!(
                "it is larger than the limit of {} MiB",
                LARGEST_SOURCE >> 20
            )));
        }
        let bytes =
            std::fs::read(path).map_err(|error| refusal(format!("can't read it: {error}")))?;
        Self::new(path, bytes)
    }

    /// Takes a file's content. UTF-16 becomes UTF-8 with a mark, which the same compilers read.
    pub fn new(path: &Path, mut bytes: Vec<u8>) -> Result<Self> {
        if bytes.contains(&0) {
            let text = decode(&bytes).map_err(|error| error.in_path(path))?;
            bytes = format!("\u{feff}{text}").into();
        }
        let language = Language::of(path).ok_or_else(|| {
            Diagnostic::error("its name doesn't end as that of a language that can be mutated")
                .in_path(path)
                .help(format!("these are {}", language::NAMES))
        })?;
        Ok(Self { path: path.into(), bytes, language })
    }

    /// The mutants of these functions and lines, or of all the file if there are none.
    pub fn mutants(
        &self,
        functions: &[String],
        lines: &[RangeInclusive<u64>],
    ) -> Result<Vec<Mutant>> {
        let text = syntax::plain(&self.bytes);
        let trees = syntax::trees(&text, self.language);
        let bodies = self.bodies(functions, &trees, &text)?;
        let last_line = text.trim_ascii_end().split(|it| *it == b'\n').count() as u64;
        if let Some(range) = lines.iter().find(|range| *range.start() > last_line) {
            return Err(self.error(format!(
                "its code ends at line {last_line}, before line {}",
                range.start()
            )));
        }
        let editor = Editor { source: &self.bytes, language: self.language };
        let mut edits = BTreeMap::new();
        for tree in &trees {
            syntax::walk(tree, |place| {
                let (at, line) =
                    (place.node.start_byte(), place.node.start_position().row as u64 + 1);
                let is_wanted = (bodies.is_empty() && lines.is_empty())
                    || bodies.iter().any(|body| body.contains(&at))
                    || lines.iter().any(|range| range.contains(&line));
                let own = if is_wanted { editor.edits(place) } else { Vec::new() };
                if let Some(first) = own.first() {
                    // Trees may differ on whether a sign is part of a number.
                    let is_constant = first.operator == Operator::Constant;
                    edits
                        .entry(if is_constant { first.span.start } else { at })
                        .or_insert((line, own));
                }
            });
        }
        let all =
            edits.into_values().flat_map(|(line, own)| own.into_iter().map(move |it| (line, it)));
        Ok(all.map(|(line, edit)| self.mutant(line, edit)).collect())
    }

    fn bodies(
        &self,
        functions: &[String],
        trees: &[Tree],
        text: &[u8],
    ) -> Result<Vec<Range<usize>>> {
        let mut definitions = BTreeMap::new();
        for tree in trees.iter().filter(|_| !functions.is_empty()) {
            for (name, body) in functions::definitions(tree, text) {
                definitions.entry(body.start).or_insert((name, body));
            }
        }
        let mut bodies = Vec::new();
        for function in functions {
            let named = definitions.values().filter(|(name, _)| name == function);
            if named.clone().next().is_none() {
                return Err(self
                    .error(format!("no function `{function}` is defined here"))
                    .help(suggestion(function, definitions.values().map(|(name, _)| name.as_str())))
                    .help("--lines selects code of any form"));
            }
            bodies.extend(named.map(|(_, body)| body.clone()));
        }
        Ok(bodies)
    }

    /// Whether this content of the file has no error of syntax.
    fn parses(&self, source: &[u8]) -> bool {
        let tree = syntax::parse(&syntax::plain(source), self.language);
        tree.is_some_and(|it| !it.root_node().has_error())
    }

    /// The file's content with the change.
    pub fn mutated(&self, Mutant { span, replacement, .. }: &Mutant) -> Vec<u8> {
        [&self.bytes[..span.start], replacement, &self.bytes[span.end..]].concat()
    }

    fn mutant(&self, line: u64, Edit { operator, span, replacement }: Edit) -> Mutant {
        let on_line = |bytes: &mut dyn Iterator<Item = &u8>| {
            bytes.take(CONTEXT_BYTES).take_while(|byte| !b"\r\n".contains(byte)).count()
        };
        let start = span.start - on_line(&mut self.bytes[..span.start].iter().rev());
        let end = span.end + on_line(&mut self.bytes[span.end..].iter());
        let text = |bytes| decode(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
        let one_line = |bytes| text(bytes).split_whitespace().collect::<Vec<_>>().join(" ");
        let (before, after) =
            (text(&self.bytes[start..span.start]), text(&self.bytes[span.end..end]));
        Mutant {
            line,
            operator,
            from: one_line(&self.bytes[span.clone()]),
            to: one_line(&replacement),
            context: [before.trim_start(), after.trim_end()].map(|it| it.replace('\t', " ")),
            span,
            replacement,
        }
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_path(&self.path)
    }
}
