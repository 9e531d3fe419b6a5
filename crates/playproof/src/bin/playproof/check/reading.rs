//! The options that say how to read a trace.

use clap::{Args, ValueEnum};
use playproof_report::Traces;
use playproof_traces::{BlankRows, Decimal, Encoding, Options, Quotes, TimeColumn, TimeUnit};

#[derive(Args, Debug)]
#[command(next_help_heading = "Reading traces")]
pub struct ReadingArgs {
    /// Take each value of this column for a trace of its own
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// What to put in empty cells and absent fields
    #[arg(long, value_name = "HOW")]
    fill: Option<Fill>,
    /// The time column [default: time, timestamp or t]
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// No column is the time
    #[arg(long, conflicts_with = "time")]
    no_time: bool,
    /// What numbers in the time column count [default: s, or what its name says, as in time_ms]
    #[arg(long, value_name = "UNIT", value_parser = one_of(&[
        ("s", TimeUnit::Seconds), ("ms", TimeUnit::Millis),
        ("us", TimeUnit::Micros), ("ns", TimeUnit::Nanos), ("days", TimeUnit::Days),
    ]))]
    time_unit: Option<TimeUnit>,
    /// The character between cells, or `tab`
    #[arg(long, value_name = "CHAR", value_parser = separator)]
    separator: Option<u8>,
    /// The decimal mark
    #[arg(long, value_name = "MARK", value_parser = one_of(&[
        ("point", Decimal::Point), ("comma", Decimal::Comma),
    ]))]
    decimal: Option<Decimal>,
    /// Whether `"` encloses cells, or is ordinary text
    #[arg(long, value_name = "HOW", value_parser = one_of(&[
        ("csv", Quotes::Csv), ("text", Quotes::Text),
    ]))]
    quotes: Option<Quotes>,
    /// Whether a row of empty cells is skipped, or kept as a step
    #[arg(long, value_name = "HOW", value_parser = one_of(&[
        ("skip", BlankRows::Skip), ("keep", BlankRows::Keep),
    ]))]
    blank_rows: Option<BlankRows>,
    /// The line that names the columns
    #[arg(long, value_name = "N", value_parser = crate::values::parse_count::<u64>)]
    header_line: Option<u64>,
    /// The text encoding, such as windows-1252 [default: UTF-8, or what a byte-order mark says]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Fill {
    /// The last value, for logs that record only changes
    Hold,
}

impl ReadingArgs {
    pub fn for_report(&self, columns: Vec<String>) -> Traces {
        Traces { options: self.options(), encoding: self.encoding, columns }
    }

    pub fn options(&self) -> Options {
        let unnamed = if self.no_time { TimeColumn::None } else { TimeColumn::Usual };
        Options {
            time: self.time.clone().map_or(unnamed, TimeColumn::Named),
            time_unit: self.time_unit,
            needs_time: false,
            by: self.by.clone(),
            splits_own_traces: false,
            hold: self.fill == Some(Fill::Hold),
            separator: self.separator,
            decimal: self.decimal,
            quotes: self.quotes,
            blank_rows: self.blank_rows,
            header_line: self.header_line,
        }
    }
}

/// Parses a word into a type that knows nothing of the command line.
fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T)],
) -> impl clap::builder::TypedValueParser<Value = T> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(choices.iter().map(|(word, _)| *word)).try_map(|typed| {
        choices
            .iter()
            .find(|(word, _)| *word == typed)
            .map(|(_, value)| *value)
            .ok_or("no such choice")
    })
}

fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        [byte] if !b"\"\r\n".contains(byte) => Ok(*byte),
        _ => Err("expected one ASCII character, such as `;`, or `tab`"),
    }
}
