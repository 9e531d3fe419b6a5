//! A small table that people fill in, read whole. Its columns' names are matched loosely.

use std::collections::BTreeMap;

use playproof_input::{Diagnostic, composed, suggestion};
use playproof_traces::{Fields, Lines, Options};

use crate::Result;

const MOST_CELLS: usize = 20_000_000;

pub struct Sheet {
    pub name: String,
    /// The columns' names, as written.
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: u64,
    cells: Vec<Option<Box<str>>>,
}

/// A name's words in lower case: `Mental_Demand` and `mental demand` are the same.
pub fn words(name: &str) -> Vec<String> {
    composed(name)
        .split(|it: char| !it.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}

impl Row {
    pub fn text(&self, column: usize) -> Option<&str> {
        self.cells.get(column)?.as_deref()
    }
}

impl Sheet {
    /// The header is the first line with one of `keys`, in any usual case.
    pub fn read(lines: Lines, keys: &[&str], options: &Options) -> Result<Self> {
        let cases = |key: &&str| {
            [key.to_lowercase(), key.to_uppercase(), key[..1].to_uppercase() + &key[1..]]
        };
        let keys: Vec<_> = keys.iter().flat_map(cases).chain(options.by.clone()).collect();
        let mut sheet = Self { name: lines.name().into(), columns: Vec::new(), rows: Vec::new() };
        let (mut fields, mut size) = (Fields::new(lines, &keys, options)?, 0);
        while let Some((line, named)) = fields.next_row()? {
            let (mut cells, mut is_taken) = (Vec::new(), Vec::new());
            for (guess, (name, text)) in named.into_iter().enumerate() {
                // A name that comes twice in a row is two columns, for `column` to refuse.
                let is_free = |place: &usize| {
                    sheet.columns[*place] == name && is_taken.get(*place) != Some(&true)
                };
                let place = (guess..sheet.columns.len())
                    .chain(0..guess.min(sheet.columns.len()))
                    .find(is_free);
                let place = place.unwrap_or_else(|| {
                    sheet.columns.push(name.into());
                    sheet.columns.len() - 1
                });
                cells.resize(sheet.columns.len(), None);
                is_taken.resize(sheet.columns.len(), false);
                is_taken[place] = true;
                cells[place] =
                    Some(text.trim()).filter(|it| !matches!(*it, "" | "null")).map(Into::into);
            }
            size += cells.len();
            if size > MOST_CELLS {
                return Err(
                    sheet.error(line, format!("the table passes the limit of {MOST_CELLS} cells"))
                );
            }
            if cells.iter().any(Option::is_some) {
                sheet.rows.push(Row { line, cells });
            }
        }
        if sheet.rows.is_empty() {
            return Err(Diagnostic::error("the table has no rows").in_file(sheet.name));
        }
        if options.hold {
            sheet.fill_down(options.by.as_deref().map(|by| sheet.required(&[by])).transpose()?);
        }
        Ok(sheet)
    }

    /// Gives each empty cell the value above it among the rows that are alike in the column `by`.
    fn fill_down(&mut self, by: Option<usize>) {
        let (mut group, mut last_rows) = (None, BTreeMap::new());
        for row in &mut self.rows {
            row.cells.resize(self.columns.len(), None);
            group = by.and_then(|by| row.cells[by].clone()).or(group);
            let last = last_rows.entry(group.clone()).or_insert_with(|| row.cells.clone());
            for (cell, above) in row.cells.iter_mut().zip(last) {
                *above = cell.take().or(above.take());
                cell.clone_from(above);
            }
        }
    }

    pub fn locate(&self, line: u64, error: Diagnostic) -> Diagnostic {
        error.in_file(&self.name).at_line(line)
    }

    pub fn error(&self, line: u64, message: impl Into<String>) -> Diagnostic {
        self.locate(line, Diagnostic::error(message))
    }

    /// The one column whose words `fits` accepts, if there is any.
    pub fn column(&self, fits: impl Fn(&[String]) -> bool) -> Result<Option<usize>> {
        let mut places =
            (0..self.columns.len()).filter(|place| fits(&words(&self.columns[*place])));
        match (places.next(), places.next()) {
            (Some(a), Some(b)) => {
                let message = format!(
                    "the columns `{}` and `{}` mean the same",
                    self.columns[a], self.columns[b]
                );
                Err(Diagnostic::error(message).in_file(&self.name))
            }
            (only, _) => Ok(only),
        }
    }

    /// The column with the first of `names` that the table has.
    pub fn named(&self, names: &[&str]) -> Result<Option<usize>> {
        names.iter().find_map(|name| self.column(|it| it == words(name)).transpose()).transpose()
    }

    /// The same, for a column that must be there.
    pub fn required(&self, names: &[&str]) -> Result<usize> {
        self.named(names)?.ok_or_else(|| self.lacks(names[0]))
    }

    pub fn lacks(&self, name: &str) -> Diagnostic {
        Diagnostic::error(format!("the table has no column `{name}`"))
            .in_file(&self.name)
            .help(suggestion(name, self.columns.iter().map(String::as_str)))
    }

    pub fn text<'a>(&self, row: &'a Row, column: usize) -> Result<&'a str> {
        row.text(column)
            .ok_or_else(|| self.error(row.line, format!("`{}` is missing", self.columns[column])))
    }

    pub fn number(&self, row: &Row, column: usize) -> Result<f64> {
        let text = self.text(row, column)?;
        let refusal = || {
            self.error(
                row.line,
                format!("`{}` is {text:?}, which is no number", self.columns[column]),
            )
        };
        text.parse().ok().filter(|it: &f64| it.is_finite()).ok_or_else(refusal)
    }
}
