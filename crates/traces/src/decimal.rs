//! Decimal commas and thousands marks.
//!
//! `1,234` can be read two ways. It is read the way its file's separator suggests, and the rest of
//! the file must bear that out, so that no number is misread in silence and no row has to wait.

use std::borrow::Cow;

use playproof_input::Diagnostic;

use crate::Decimal;

const HELP: &str = "say which mark is the decimal one: `--decimal point` or `--decimal comma`";

struct Example {
    mark: Decimal,
    text: String,
    line: u64,
}

/// What a file has shown of how it writes numbers.
pub struct Marks {
    /// The decimal mark, once it is known.
    known: Option<Decimal>,
    /// The number that showed it, unless a flag did.
    shown_by: Option<Example>,
    /// The first number that was read before the mark was known.
    guess: Option<(Example, Doubt)>,
    commas_separate: bool,
}

#[derive(PartialEq)]
enum Doubt {
    /// `1.234` stands unless the file contradicts it.
    Slight,
    /// `1,234` falls unless the file confirms it.
    Real,
}

impl Marks {
    /// `known` is what the user said, and `separator` what stands between a table's cells.
    pub fn new(known: Option<Decimal>, separator: Option<u8>) -> Self {
        Self { known, shown_by: None, guess: None, commas_separate: separator == Some(b',') }
    }

    /// The decimal mark, once it is known.
    #[inline]
    pub fn byte(&self) -> Option<u8> {
        self.known.map(|mark| if mark == Decimal::Point { b'.' } else { b',' })
    }

    /// Whether a number was read that may yet be refused.
    pub fn in_doubt(&self) -> bool {
        matches!(self.guess, Some((_, Doubt::Real)))
    }

    /// Whether the other cells of the row at `line` are worth showing to [`Self::observe`].
    #[inline]
    pub fn wants_evidence(&self, line: u64) -> bool {
        const PATIENCE: u64 = 1000;
        self.guess
            .as_ref()
            .is_some_and(|(guess, doubt)| *doubt == Doubt::Real || line < guess.line + PATIENCE)
    }

    /// Learns from a cell that nobody reads.
    pub fn observe(&mut self, text: &str, line: u64) -> Result<(), Diagnostic> {
        match (self.known, rewrite(text, Decimal::Point), rewrite(text, Decimal::Comma)) {
            // Only a fraction counts: `10.100.200.250` is an address.
            (None, Some(plain), None) if plain.contains('.') => {
                self.settle(Decimal::Point, text, line)
            }
            (None, None, Some(plain)) if plain.contains('.') => {
                self.settle(Decimal::Comma, text, line)
            }
            _ => Ok(()),
        }
    }

    /// `text` with a decimal point and no grouping, or as it is if it isn't a number.
    pub fn plain<'a>(&mut self, text: &'a str, line: u64) -> Result<Cow<'a, str>, Diagnostic> {
        if self.known == Some(Decimal::Point) && text.parse::<f64>().is_ok() {
            return Ok(text.into());
        }
        let (point, comma) = (rewrite(text, Decimal::Point), rewrite(text, Decimal::Comma));
        let mark = match (&point, &comma) {
            _ if point == comma => Decimal::Point,
            (Some(_), Some(_)) => self.choose(text, line)?,
            _ => {
                let mark = if point.is_some() { Decimal::Point } else { Decimal::Comma };
                self.settle(mark, text, line)?;
                mark
            }
        };
        Ok(if mark == Decimal::Point { point } else { comma }.map_or(text.into(), Cow::Owned))
    }

    /// Fails if the file ended without confirming a guess.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        match &self.guess {
            Some((guess, Doubt::Real)) => Err(ambiguous(guess)),
            _ => Ok(()),
        }
    }

    fn choose(&mut self, text: &str, line: u64) -> Result<Decimal, Diagnostic> {
        if let Some(known) = self.known {
            return Ok(known);
        }
        let (mark, doubt) = match (text.contains(','), self.commas_separate) {
            (false, _) => (Decimal::Point, Doubt::Slight),
            (true, true) => (Decimal::Point, Doubt::Real),
            (true, false) => (Decimal::Comma, Doubt::Real),
        };
        match &self.guess {
            Some((guess, _)) if guess.mark != mark => return Err(ambiguous(guess)),
            _ if doubt == Doubt::Slight && self.commas_separate => self.settle(mark, text, line)?,
            Some(_) => {}
            None => self.guess = Some((Example { mark, text: text.to_owned(), line }, doubt)),
        }
        Ok(mark)
    }

    fn settle(&mut self, mark: Decimal, text: &str, line: u64) -> Result<(), Diagnostic> {
        match (self.known, &self.shown_by) {
            (Some(known), _) if known == mark => Ok(()),
            (Some(_), None) => {
                Err(Diagnostic::error(format!("`{text}` doesn't have the expected decimal mark")))
            }
            (Some(_), Some(first)) => Err(Diagnostic::error(format!(
                "`{text}` and `{}` on line {} have different decimal marks",
                first.text, first.line
            ))
            .help("write all numbers with a decimal point, or all with a decimal comma")),
            (None, _) => match self.guess.take() {
                Some((guess, _)) if guess.mark != mark => Err(ambiguous(&guess)),
                _ => {
                    self.known = Some(mark);
                    self.shown_by = Some(Example { mark, text: text.to_owned(), line });
                    Ok(())
                }
            },
        }
    }
}

fn ambiguous(Example { text, line, .. }: &Example) -> Diagnostic {
    let mark = if text.contains(',') { "comma" } else { "point" };
    Diagnostic::error(format!(
        "`{text}` is ambiguous: its {mark} may be a decimal {mark} or a thousands separator"
    ))
    .at_line(*line)
    .help(HELP)
}

/// `text` in the plain form, if it is a number when `mark` is the decimal mark.
fn rewrite(text: &str, mark: Decimal) -> Option<String> {
    let (decimal, thousands) = if mark == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (sign, text) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (whole, tail) = text.split_at(text.find([decimal, 'e', 'E']).unwrap_or(text.len()));
    let grouping = [thousands, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'];
    let mut groups = whole.split(grouping);
    let first = groups.next()?;
    let grouped = first.len() < whole.len();
    let well_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3)
        && !tail.contains(['e', 'E']);
    let digits = whole.replace(grouping, "");
    if (grouped && !well_grouped)
        || tail.contains(thousands)
        || !digits.bytes().all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    let plain = format!("{sign}{digits}{}", tail.replace(decimal, "."));
    plain.parse::<f64>().is_ok().then_some(plain)
}
