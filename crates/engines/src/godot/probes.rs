//! Rewrites the copy's scripts so that they tell which lines have run. Each line keeps its number.

use std::{fs, io};

use super::ADDON_FOLDER;
use super::copy::Tree;
use super::stand_ins::{self, HOOKS};

/// Also writes `probes.txt` for the addon: for each probe in turn, its line and its file.
pub fn add_to(tree: &Tree) -> io::Result<()> {
    let (mut listing, mut count) = (String::new(), 0);
    let methods = stand_ins::methods_for(tree);
    let scripts = tree.with_extension(&["gd"]).filter(|name| !name.starts_with(ADDON_FOLDER));
    for (script, name) in scripts.enumerate() {
        let path = tree.folder.join(name);
        let source = fs::read(&path)?;
        let is_own = !name.starts_with("addons") && !name.ends_with("playproof_adapter.gd");
        let code = without_texts(&source);
        let mut edits = Vec::new();
        let (mut line, mut counted) = (1, 0);
        for at in if is_own { statements(&code) } else { Vec::new() } {
            line += source[counted..at].iter().filter(|byte| **byte == b'\n').count();
            listing += &format!("{line} {}\n", name.to_string_lossy().replace('\\', "/"));
            edits.push((at, 0, format!("{HOOKS}.ran[{count}] = 1; ")));
            (count, counted) = (count + 1, at);
        }
        edits.extend(stand_ins::edits(&code, &methods));
        edits.extend(stand_ins::xr_edits(&code, script));
        fs::write(path, edited(&source, edits))?;
    }
    fs::write(tree.folder.join(ADDON_FOLDER).join("probes.txt"), listing)
}

/// Where it starts, how many bytes it replaces, and with what.
pub type Edit = (usize, usize, String);

/// Edits at one place are made in the order given.
fn edited(source: &[u8], mut edits: Vec<Edit>) -> Vec<u8> {
    edits.sort_by_key(|(at, length, _)| (*at, *length));
    let (mut result, mut copied) = (Vec::new(), 0);
    for (at, length, text) in edits {
        result.extend([&source[copied..at], text.as_bytes()].concat());
        copied = at + length;
    }
    [&result, &source[copied..]].concat()
}

/// ASCII of the same length. Comments are spaces, and strings are quotes, their line ends included.
fn without_texts(source: &[u8]) -> String {
    let mut code = String::with_capacity(source.len());
    while let Some(&byte) = source.get(code.len()) {
        let rest = &source[code.len()..];
        let (filler, length) = match byte {
            b'#' => (' ', rest.iter().position(|it| *it == b'\n').unwrap_or(rest.len())),
            b'"' | b'\'' => ('"', string_length(rest)),
            b'\r' => (' ', 1),
            _ => (if byte.is_ascii() { byte.into() } else { '_' }, 1),
        };
        code.extend(std::iter::repeat_n(filler, length));
    }
    code
}

fn string_length(text: &[u8]) -> usize {
    let quotes = &text[..if text.starts_with(&[text[0]; 3]) { 3 } else { 1 }];
    let mut at = quotes.len();
    while at < text.len() && !text[at..].starts_with(quotes) {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    (at + quotes.len()).min(text.len())
}

pub fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn first_word(code: &str) -> &str {
    code.split(|it| !is_in_word(it)).next().unwrap_or_default()
}

fn has_word(code: &str, word: &str) -> bool {
    code.split(|it| !is_in_word(it)).any(|it| it == word)
}

/// What the lines of a block are.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Members,
    Accessors,
    Patterns,
    Statements,
}

#[derive(Clone, Copy)]
struct Block<'a> {
    holds: Holds,
    /// The indentation of the line that opened it.
    indent: usize,
    /// How many brackets it is inside, as the body of a lambda may be.
    depth: usize,
    /// The first line of its latest member, pattern or statement.
    latest: &'a str,
}

impl Block<'_> {
    /// What is in the block that its latest line opens.
    fn inner(&self, last_line: &str) -> Holds {
        let is_function = has_word(self.latest, "func") || has_word(last_line, "func");
        match self.holds {
            Holds::Members if has_word(self.latest, "class") => Holds::Members,
            Holds::Members if !is_function => Holds::Accessors,
            Holds::Statements if first_word(self.latest.trim_start()) == "match" => Holds::Patterns,
            _ => Holds::Statements,
        }
    }

    /// Where in its latest line a statement starts.
    fn statement(&self) -> Option<usize> {
        let (line, indent) = (self.latest, indent_of(self.latest));
        let word = first_word(&line[indent..]);
        let at = match self.holds {
            Holds::Statements if !["else", "elif"].contains(&word) => indent,
            Holds::Members if word != "func" && !line[indent..].starts_with("static func") => None?,
            _ => {
                let (colon, ..) = depths(line, 0).find(|it| (it.1, it.2) == (':', 0))?;
                colon + 1 + indent_of(&line[colon + 1..])
            }
        };
        let starts_well = line[at..].starts_with(|it| is_in_word(it) || "$%(".contains(it));
        (starts_well && first_word(&line[at..]) != "pass").then_some(at)
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Each letter with its place, and the number of brackets that are open after it.
fn depths(line: &str, before: usize) -> impl Iterator<Item = (usize, char, usize)> {
    line.char_indices().scan(before, |depth, (at, letter)| {
        *depth += usize::from("([{".contains(letter));
        *depth = depth.saturating_sub(usize::from(")]}".contains(letter)));
        Some((at, letter, *depth))
    })
}

/// Where the first statement of each line starts. Another may be put there, with a `;` after it.
fn statements(code: &str) -> Vec<usize> {
    let mut blocks = vec![Block { holds: Holds::Members, indent: 0, depth: 0, latest: "" }];
    let (mut found, mut end, mut depth, mut is_continued) = (Vec::new(), 0, 0, false);
    for line in code.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let (line, indent) = (line.trim_end(), indent_of(line));
        if line.is_empty() {
            continue;
        }
        let has_ended = |it: &Block<'_>| !is_continued && it.depth == depth && indent <= it.indent;
        while blocks.len() > 1 && blocks.last().is_some_and(has_ended) {
            blocks.pop();
        }
        if let Some(block) = blocks.last_mut().filter(|it| it.depth == depth && !is_continued) {
            block.latest = line;
            found.extend(block.statement().map(|at| start + at));
        }
        for (_, letter, after) in depths(line, depth) {
            // A lambda ends with the brackets round it, or with the argument that it is.
            let ends_argument = letter == ','
                && after > 0
                && blocks.last().is_some_and(|it| it.holds != Holds::Patterns);
            blocks.retain(|it| it.depth < after || it.depth == after && !ends_argument);
            depth = after;
        }
        is_continued = line.ends_with('\\');
        let Some(outer) = blocks.last().copied().filter(|_| line.ends_with(':')) else { continue };
        if outer.depth == depth {
            let (holds, indent) = (outer.inner(line), indent_of(outer.latest));
            blocks.push(Block { holds, indent, depth, latest: "" });
        } else if has_word(line, "func") {
            blocks.push(Block { holds: Holds::Statements, indent, depth, latest: "" });
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each `¤` marks where a probe belongs.
    const MARKED: &str = "extends Node # it's (a) test
var speed := 3:
\tget: ¤return speed
\tset(value):
\t\t¤speed = value
var table = {
\t\"a\":
\t\t1,
}
class Inner:
\tvar x: int
\tstatic func twice(n: int) -> int: ¤return n * 2
func run(
\tfirst: int, second := {\"a\": 1}
) -> void:
\t\"\"\"A text
\tof two lines\"\"\"
\t¤if first > 0 \\
\t\tand first < 9:
\t\tpass
\telif first == 9: ¤return
\telse:
\t\t¤match first:
\t\t\t1, 2: ¤$Door.open()
\t\t\tOTHER:
\t\t\t\t¤print('#', 1,
\t\t\t\t\tfirst)
\t¤call_twice(func():
\t\t¤first += 1
\t\t¤print(first, 2),
\t\tsecond)
\t¤return
";

    #[test]
    fn probes_go_before_statements_and_nowhere_else() {
        for line_end in ["\n", "\r\n"] {
            let marked = MARKED.replace('\n', line_end);
            let source = marked.replace('¤', "");
            let places = statements(&without_texts(source.as_bytes()));
            let edits = places.into_iter().map(|at| (at, 0, "¤".into())).collect();
            assert_eq!(String::from_utf8(edited(source.as_bytes(), edits)).unwrap(), marked);
        }
    }
}
