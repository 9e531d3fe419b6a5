//! Tells a trace with an unusual name from the settings and notes that lie in the same folder.

use std::collections::HashSet;
use std::path::Path;

use crate::{Lines, extension, is_trace_name};

const SAMPLED_LINES: usize = 60;
const SAMPLED_BYTES: usize = 1 << 20;

/// Whether a file such as `a.json` or `a.txt` is meant as a trace with some of these `columns`,
/// even if in a form that will be refused.
pub fn holds_trace(path: &Path, columns: &[String]) -> bool {
    let ending = extension(&path.to_string_lossy());
    match &*ending {
        "xz" | "bz2" | "zip" => return is_trace_name(&path.with_extension("")),
        "json" | "txt" | "log" | "dat" | "tab" | "psv" if path.is_file() => {}
        _ => return false,
    }
    let head = first_lines(path);
    let columns: HashSet<String> = columns.iter().map(|column| column.to_lowercase()).collect();
    let is_object = |line: &String| line.starts_with('{') && line.ends_with('}');
    let keys = || head.iter().flat_map(|line| line.split('"')).collect::<HashSet<_>>();
    let found = || {
        let keys = keys();
        let outermost = |name: &&String| name.split('.').next().is_some_and(|it| keys.contains(it));
        columns.iter().filter(|name| keys.contains(name.as_str()) || outermost(name)).count()
    };
    let has_list_of_rows = head.windows(2).any(|it| it[0].ends_with('[') && it[1].starts_with('{'));
    match &head[..] {
        [first, second, ..] if is_object(first) && second.starts_with('{') => {
            ending == "json" || found() > 0
        }
        [first, ..] if is_object(first) || first == "[" || first.starts_with("[{") => found() > 0,
        [first, ..] if first == "{" && head.windows(2).any(|it| it == ["}", "{"]) => found() > 0,
        [first, ..] if first == "{" => has_list_of_rows && found() == columns.len().max(1),
        _ => ending != "json" && head.windows(2).any(|it| is_header(&it[0], &it[1], &columns)),
    }
}

/// In lower case, without the blank ones.
fn first_lines(path: &Path) -> Vec<String> {
    let Ok(mut lines) = Lines::open(path, None) else { return Vec::new() };
    let mut head = Vec::new();
    while head.len() < SAMPLED_LINES && lines.advance().unwrap_or(false) {
        let line = &lines.bytes()[..lines.bytes().len().min(SAMPLED_BYTES)];
        head.push(String::from_utf8_lossy(line).trim().to_lowercase());
    }
    head.retain(|line| !line.is_empty());
    head
}

fn is_header(line: &str, next: &str, columns: &HashSet<String>) -> bool {
    [',', ';', '\t', '|'].into_iter().any(|separator| {
        let cells = || line.split(separator).map(|cell| cell.trim_matches([' ', '"', '#']));
        cells().any(|cell| columns.contains(cell))
            && cells().all(|cell| cell.parse::<f64>().is_err())
            && cells().count() == next.split(separator).count()
    })
}
