//! The LCOV tracefile format, as lcov 1 and 2, gcovr, llvm-cov, coverage.py and Istanbul write it.
//! The `lcov` crate refuses what lcov 2 added.

use playproof_input::{Diagnostic, printable};
use playproof_traces::Lines;
use smol_str::SmolStr;

use crate::Result;

/// Something in a source file that a test may reach.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// A line with code.
    Line(u32),
    /// A function, by name.
    Function(SmolStr),
    /// A branch, by its line, block and number.
    Branch(SmolStr),
}

/// One source file under one test.
pub struct Record {
    /// The test's name, which may be empty.
    pub test: String,
    /// The source file's path, with `/` between its parts.
    pub source: String,
    /// Its items, and whether each was reached.
    pub items: Vec<(Item, bool)>,
    /// How many lines with code it says that the file has.
    pub total: Option<usize>,
    /// The checksums of its lines. That of line 0 is the version of the whole file.
    pub checksums: Vec<(u32, SmolStr)>,
}

impl Record {
    /// The lines with code that it lists.
    pub fn lines(&self) -> impl Iterator<Item = u32> {
        self.items
            .iter()
            .filter_map(|it| if let Item::Line(line) = it.0 { Some(line) } else { None })
    }

    /// Lost lines would change the share. llvm-cov's total is no proof of any: it counts a line
    /// once for each function that it is in.
    fn check_total(&self) -> Result<()> {
        let has_functions = self.items.iter().any(|it| matches!(it.0, Item::Function(_)));
        let listed = self.lines().count();
        match self.total.filter(|total| *total > listed && !has_functions) {
            Some(total) => Err(Diagnostic::error(format!(
                "`LF:` says that `{}` has {total} lines of code, but {listed} are listed",
                printable(&self.source)
            ))),
            None => Ok(()),
        }
    }
}

/// Records that only add up others, or that no measure here uses.
const UNUSED: [&str; 10] = ["LH", "FNF", "FNH", "BRF", "BRH", "FNL", "MCDC", "MCF", "MCH", "KF"];

/// Hands each record to `take`. A file with none, or one that is cut short, is an error.
pub fn read(lines: &mut Lines, mut take: impl FnMut(Record)) -> Result<()> {
    let (mut test, mut open, mut has_records) = (String::new(), None::<Record>, false);
    while lines.advance()? {
        let text = lines.text()?;
        let refusal = |cause: &str| {
            let start: String = text.chars().take(60).collect();
            lines.locate(Diagnostic::error(format!("{cause}: `{}`", printable(&start))))
        };
        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        match (kind.trim(), &mut open) {
            ("", _) if rest.is_empty() => {}
            (kind, _) if kind.starts_with('#') || UNUSED.contains(&kind) => {}
            ("TN", None) => test = rest.trim().into(),
            ("SF", None) if !rest.trim().is_empty() => {
                let source = rest.trim().replace('\\', "/").trim_start_matches("./").into();
                let (items, total, checksums) = Default::default();
                open = Some(Record { test: test.clone(), source, items, total, checksums });
            }
            ("TN" | "SF", Some(_)) => {
                return Err(refusal("`end_of_record` is missing before this"));
            }
            ("LF", Some(record)) => {
                record.total = Some(rest.trim().parse().map_err(|_| refusal("this is malformed"))?);
            }
            ("VER", Some(record)) => record.checksums.push((0, rest.trim().into())),
            ("end_of_record", Some(record)) => {
                record.check_total().map_err(|it| lines.locate(it))?;
                open.take().into_iter().for_each(&mut take);
                has_records = true;
            }
            (kind @ ("DA" | "FN" | "FNDA" | "FNA" | "BRDA"), Some(record)) => {
                let item = item(kind, rest).ok_or_else(|| refusal("this is malformed"))?;
                if let (Item::Line(line), Some(checksum)) = (&item.0, rest.split(',').nth(2)) {
                    record.checksums.push((*line, checksum.trim().into()));
                }
                record.items.push(item);
            }
            ("DA" | "FN" | "FNDA" | "FNA" | "BRDA" | "LF" | "VER" | "end_of_record", None) => {
                return Err(refusal("no `SF:` line says which source file this is about"));
            }
            _ => return Err(refusal("this is not LCOV")),
        }
    }
    match open {
        Some(_) => {
            Err(lines.locate(Diagnostic::error("it is cut short: `end_of_record` is missing")))
        }
        None if has_records => Ok(()),
        None => Err(Diagnostic::error("there is no coverage in it").in_file(lines.name())),
    }
}

fn item(kind: &str, fields: &str) -> Option<(Item, bool)> {
    let (first, rest) = fields.split_once(',')?;
    let function = |name: &str| Item::Function(name.trim().into());
    Some(match kind {
        "DA" => (Item::Line(first.trim().parse().ok()?), is_reached(rest.split(',').next()?)?),
        "FN" => {
            let after_last_line =
                rest.split_once(',').filter(|it| it.0.trim().parse::<u32>().is_ok());
            (function(after_last_line.map_or(rest, |it| it.1)), false)
        }
        "FNDA" => (function(rest), is_reached(first)?),
        "FNA" => rest
            .split_once(',')
            .and_then(|(count, name)| Some((function(name), is_reached(count)?)))?,
        _ => {
            let (branch, count) = fields.rsplit_once(',')?;
            (Item::Branch(branch.trim().into()), count.trim() != "-" && is_reached(count)?)
        }
    })
}

/// Threads that race on gcov's counters can leave one below zero. lcov takes that for zero too.
fn is_reached(count: &str) -> Option<bool> {
    let count = count.trim();
    let whole = count.parse::<i64>().map(|count| count > 0);
    whole.ok().or_else(|| count.parse::<f64>().ok().filter(|it| it.is_finite()).map(|it| it > 0.0))
}
