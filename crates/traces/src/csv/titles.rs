//! Tells the titles above a header from the rows of an earlier table, which mustn't be dropped.

use std::collections::HashSet;

use playproof_input::Diagnostic;

use super::header::is_number;

const MOST_CELLS: usize = 10_000;
const LONGEST_CELL: usize = 200;

/// The lines above the header that aren't blank.
#[derive(Default)]
pub(super) struct Titles(Vec<Title>);

struct Title {
    line: u64,
    /// In lower case, without the empty ones at the end.
    cells: Vec<String>,
}

impl Titles {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, line: u64, cells: &[String]) {
        self.0.push(Title::new(line, cells));
    }

    pub fn refuse_rows(&self, header: &[String], line: u64) -> Result<(), Diagnostic> {
        let Some(last) = self.0.last() else { return Ok(()) };
        let header = Title::new(line, header);
        let names: HashSet<&str> = header.cells.iter().map(String::as_str).collect();
        let under_a_header = self.0.windows(2).find(|pair| pair[0].heads(&pair[1], &names));
        let alike = || self.0.windows(2).find(|pair| pair.iter().all(Title::is_like_a_row));
        let fits = last.line + 1 == line
            && last.cells.len() == header.cells.len()
            && (last.is_like_a_row() || last.cells[0].parse::<f64>().is_ok());
        let row = under_a_header.map(|it| &it[1]).or_else(|| alike().map(|it| &it[0]));
        let Some(row) = row.or(fits.then_some(last)) else { return Ok(()) };
        let cause = format!("this row stands above the header on line {line}, and would be lost");
        Err(Diagnostic::error(cause)
            .at_line(row.line)
            .help("if the file holds two tables, give each a file of its own")
            .help(format!("if the lines above it are only titles, pass `--header-line {line}`")))
    }
}

impl Title {
    fn new(line: u64, cells: &[String]) -> Self {
        let width = cells.iter().rposition(|cell| !cell.is_empty()).map_or(1, |last| last + 1);
        let short = |cell: &String| cell[..cell.floor_char_boundary(LONGEST_CELL)].to_lowercase();
        Self { line, cells: cells.iter().take(width.min(MOST_CELLS)).map(short).collect() }
    }

    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_number(cell.as_bytes())).count()
    }

    fn is_comment(&self) -> bool {
        self.cells[0].starts_with('#')
    }

    /// `0,5` and `ann,0,5` are, and `Seed,5` is not.
    fn is_like_a_row(&self) -> bool {
        let has_numbers =
            is_number(self.cells[0].as_bytes()) || 2 * self.numbers() > self.cells.len();
        self.cells.len() > 1 && has_numbers && !self.is_comment()
    }

    /// Whether this is a header with some of the same `names`, and `next` a row under it.
    fn heads(&self, next: &Self, names: &HashSet<&str>) -> bool {
        let is_shared = |column: &usize| {
            let name = self.cells[*column].trim_start_matches(['#', ' ']);
            !name.is_empty() && names.contains(name)
        };
        let shared: Vec<usize> = (0..self.cells.len()).filter(is_shared).collect();
        let has_number =
            |column: &usize| next.cells.get(*column).is_some_and(|it| is_number(it.as_bytes()));
        self.numbers() == 0
            && !next.is_comment()
            && next.cells.len() <= self.cells.len()
            && (shared.len() > 1 || shared.iter().any(has_number))
    }
}
