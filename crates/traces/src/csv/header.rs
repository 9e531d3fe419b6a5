//! Finds the header and the separator.
//!
//! The header is the first line that has every wanted name. That skips titles without reading
//! ahead, which a live pipe wouldn't allow. Lines above it that are rows of a table are refused.

use std::collections::{BTreeMap, BTreeSet};

use playproof_input::{Diagnostic, composed};

use super::split::Splitter;
use super::titles::Titles;
use crate::record::Names;
use crate::{Lines, Options, lines};

const SEPARATORS: [u8; 4] = *b",;\t|";
const MOST_TITLE_LINES: usize = 50;

#[derive(Clone)]
pub(super) struct Header {
    pub names: Vec<String>,
    pub separator: u8,
    line: u64,
    /// How many of its names are required, and how many are either that or a time's.
    required: usize,
    recognised: usize,
    filled: usize,
    has_numbers: bool,
}

pub(super) fn find(
    lines: &mut Lines,
    names: &Names,
    time_slots: &[usize],
    options: &Options,
) -> Result<Option<Header>, Diagnostic> {
    let mut separator = options.separator;
    let mut best: Option<Header> = None;
    // The fullest line since the last blank one.
    let mut fullest_above = 0;
    let mut titles = Titles::default();
    // The first line that has the names, but may as well be data.
    let mut passed_over = None;
    while titles.count() <= MOST_TITLE_LINES && lines.advance()? {
        if let Some(declared) = declared_separator(lines.bytes()) {
            separator = separator.or(Some(declared));
            continue;
        }
        if options.header_line.is_some_and(|line| lines.number() < line) {
            continue;
        }
        if options.header_line.is_none() && lines.bytes().starts_with(b"{\"") {
            let line = best.map_or(1, |title| title.line);
            let cause = "this line is not a JSON object, though later ones are";
            return Err(Diagnostic::error(cause).at_line(line));
        }
        let is_comment = lines.bytes().starts_with(b"#");
        let header = read(lines, separator, names, time_slots, options)?;
        if header.filled == 0 {
            fullest_above = 0;
            continue;
        }
        // A row of data may hold a wanted name as a value, and mustn't be taken for the header.
        let could_be_data = best.is_some()
            && header.recognised < 2
            && (header.has_numbers || header.filled <= fullest_above);
        let has_names =
            header.required == names.required && (!names.needs_any || header.recognised > 0);
        if options.header_line.is_some() || (has_names && !could_be_data) {
            titles.refuse_rows(&header.names, header.line)?;
            return checked(header, names).map(Some);
        }
        titles.add(header.line, &header.names);
        passed_over = passed_over.or(has_names.then_some(header.line));
        fullest_above = fullest_above.max(if is_comment { 0 } else { header.filled });
        let rank = |header: &Header| (!header.has_numbers, header.recognised, header.filled);
        if !could_be_data && best.as_ref().is_none_or(|best| rank(&header) > rank(best)) {
            best = Some(header);
        }
    }
    match (best, options.header_line) {
        (None, Some(line)) => Err(Diagnostic::error(format!("there is no header on line {line}"))),
        (None, None) => Ok(None),
        (Some(header), _) => checked(header, names).map(Some).map_err(|error| match passed_over {
            Some(line) => {
                error.help(format!("if line {line} is the header, pass `--header-line {line}`"))
            }
            None => error,
        }),
    }
}

/// Reads the current line as a header, with the separator that suits it best.
fn read(
    lines: &mut Lines,
    separator: Option<u8>,
    names: &Names,
    time_slots: &[usize],
    options: &Options,
) -> Result<Header, Diagnostic> {
    const MOST_WRAPS: usize = 100;
    let line = lines.number();
    let mut text = composed(lines.text()?).into_owned();
    // A name in quotes may be wrapped over lines.
    let ends_in_quotes = |text: &str| {
        let splitter = |separator| Splitter::new(separator, options.quotes);
        (SEPARATORS.into_iter()).any(|separator| {
            splitter(separator).feed(text.as_bytes(), &mut Vec::new()) == Ok(false)
        }) && text.matches('"').count() % 2 == 1
    };
    for _ in 0..MOST_WRAPS {
        if text.len() > lines::LONGEST_LINE || !ends_in_quotes(&text) || !lines.advance()? {
            break;
        }
        text = format!("{text} {}", composed(lines.text()?));
    }
    let candidates = separator.as_ref().map_or(&SEPARATORS[..], std::slice::from_ref);
    let headers = candidates.iter().rev().map(|&separator| {
        let found = split(&text, separator, names, options);
        let slots: BTreeSet<_> = found.iter().filter_map(|it| names.slot(it.as_bytes())).collect();
        let required = slots.range(..names.required).count();
        let has_time = slots.range(names.required..).any(|slot| time_slots.contains(slot));
        Header {
            separator,
            line,
            required,
            recognised: required + usize::from(has_time),
            filled: found.iter().filter(|name| !name.is_empty()).count(),
            has_numbers: found.iter().any(|name| is_number(name.as_bytes())),
            names: found,
        }
    });
    let best = headers.max_by_key(|header| (header.recognised, header.names.len()));
    Ok(best.expect("there is always a separator to try"))
}

fn split(text: &str, separator: u8, wanted: &Names, options: &Options) -> Vec<String> {
    let (mut splitter, mut cells) = (Splitter::new(separator, options.quotes), Vec::new());
    if splitter.feed(text.as_bytes(), &mut cells) != Ok(true) {
        return vec![text.to_owned()];
    }
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
    let mut names: Vec<String> = (splitter.spans.iter())
        .map(|span| String::from_utf8_lossy(span.of(&cells).bytes).trim_matches(is_padding).into())
        .collect();
    // NumPy and gnuplot write the header as a comment.
    if let Some(bare) = names[0].strip_prefix('#').map(str::trim_start)
        && wanted.slot(bare.as_bytes()).is_some()
        && names.len() > 1
    {
        names[0] = bare.to_owned();
    }
    names
}

fn checked(header: Header, wanted: &Names) -> Result<Header, Diagnostic> {
    let named = header.names.iter().enumerate().filter(|(_, name)| !name.is_empty());
    let present: Vec<&str> = named.clone().map(|(_, name)| name.as_str()).collect();
    wanted.check("column", &present).map_err(|error| {
        let error = error.at_line(header.line);
        match (header.has_numbers, header.filled) {
            (true, _) => error.help("the table needs a header: a line that names its columns"),
            (_, 1) => {
                error.help("if this is misread, pass `--separator CHAR` or `--header-line N`")
            }
            _ => error,
        }
    })?;
    let mut columns = BTreeMap::new();
    for (column, name) in named {
        if let Some(first) = columns.insert(name, column + 1) {
            let cause =
                format!("duplicate column `{name}`: it is column {first} and {}", column + 1);
            return Err(Diagnostic::error(cause).at_line(header.line).help("rename one of them"));
        }
    }
    Ok(header)
}

/// Excel reads a first line of `sep=;` as naming the separator.
fn declared_separator(line: &[u8]) -> Option<u8> {
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let (key, [separator, rest @ ..]) = line.split_at_checked(4)? else { return None };
    let only_padding = rest.iter().all(|byte| byte == separator || b"\" ".contains(byte));
    (key.eq_ignore_ascii_case(b"sep=") && separator.is_ascii() && only_padding)
        .then_some(*separator)
}

pub(super) fn is_number(cell: &[u8]) -> bool {
    cell.iter().any(u8::is_ascii_digit)
        && cell.iter().all(|byte| b"0123456789+-.,: ".contains(byte))
}
