//! A level that is drawn as text, one character for each cell.

use playproof_input::{Diagnostic, Source};

/// The largest level file.
pub const MOST_BYTES: u64 = 1 << 20;
/// The most cells of a level, with short rows filled out.
const MOST_CELLS: usize = 100_000;

/// A symbol's column and row, and its line in the file.
#[derive(Clone, Copy)]
pub struct Mark {
    pub symbol: char,
    pub column: i32,
    pub row: i32,
    pub line: u64,
}

pub struct Drawing<'a> {
    source: &'a Source,
    pub marks: Vec<Mark>,
    pub width: i32,
    pub height: i32,
}

/// How many empty cells a spreadsheet's row starts with, unless it has no other.
fn margin(row: &str, gaps: &str) -> Option<usize> {
    let first = row.find(|it| !gaps.contains(it))?;
    Some(row[..first].matches(|it| it != ' ').count())
}

/// Skipping an empty cell between two others would shift those after it.
fn has_hole(row: &str, gaps: &str) -> bool {
    let row = row.trim_matches(|it| gaps.contains(it));
    let mut delimiters = gaps.chars().filter(|it| *it != ' ' && row.contains(*it));
    delimiters.any(|it| row.split(it).any(|cell| cell.trim().is_empty()))
}

impl<'a> Drawing<'a> {
    /// Reads rows of `symbols`. `gaps` stand between cells. Blank lines around the level are skipped,
    /// and so are those inside it unless a space is a symbol.
    pub fn read(source: &'a Source, symbols: &str, gaps: &str) -> Result<Self, Diagnostic> {
        let mut drawing = Self { source, marks: Vec::new(), width: 0, height: 0 };
        // A spreadsheet may put each cell in quotes.
        let whole =
            if gaps.is_empty() { source.text.clone() } else { source.text.replace('"', "") };
        let least_margin = whole.lines().filter_map(|row| margin(row, gaps)).min();
        let lines = (1..).zip(whole.trim_end().lines());
        for (line, text) in lines.skip_while(|(_, text)| text.trim().is_empty()) {
            if !symbols.contains(' ')
                && text.chars().all(|it| gaps.contains(it) || it.is_whitespace())
            {
                continue;
            }
            if has_hole(text, gaps) || margin(text, gaps) > least_margin {
                return Err(drawing.error(line, "a cell of this row is empty".into()));
            }
            let cells = text.trim_end().chars().filter(|symbol| !gaps.contains(*symbol));
            for (column, symbol) in (0..).zip(cells) {
                if !symbols.contains(symbol) {
                    let listed: Vec<_> =
                        symbols.trim().chars().map(|it| format!("`{it}`")).collect();
                    let error =
                        drawing.error(line, format!("{symbol:?} is no symbol of this game"));
                    return Err(error.help(format!("the symbols are {}", listed.join(", "))));
                }
                drawing.marks.push(Mark { symbol, column, row: drawing.height, line });
                drawing.width = drawing.width.max(column + 1);
            }
            drawing.height += 1;
            if drawing.width as usize * drawing.height as usize > MOST_CELLS {
                return Err(drawing
                    .error(line, format!("the level passes the limit of {MOST_CELLS} cells")));
            }
        }
        Ok(drawing)
    }

    fn error(&self, line: u64, message: String) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.source.name).at_line(line)
    }

    pub fn all(&self, symbol: char) -> impl Iterator<Item = Mark> {
        self.marks.iter().copied().filter(move |mark| mark.symbol == symbol)
    }

    /// The first mark with `symbol`, which stands for `what`.
    pub fn first(&self, symbol: char, what: &str) -> Result<Mark, Diagnostic> {
        self.all(symbol)
            .next()
            .ok_or_else(|| self.error(1, format!("the level has no {what}, `{symbol}`")))
    }

    /// Refuses more than `most` marks with `symbol`.
    pub fn at_most(&self, most: usize, symbol: char) -> Result<(), Diagnostic> {
        self.all(symbol).nth(most).map_or(Ok(()), |extra| {
            Err(self.error(extra.line, format!("a level may have at most {most} of `{symbol}`")))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blank_row_is_a_row_only_where_a_space_is_a_symbol() {
        let height = |text, symbols, gaps| {
            Drawing::read(&Source::new("level", text), symbols, gaps).unwrap().height
        };
        assert_eq!(height(",,\n3,.\n\n,,\n.,2\n", ".23", " ,"), 2);
        assert_eq!(height("S\n\n#\n", "S# ", ""), 3);
    }
}
