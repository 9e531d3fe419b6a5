//! What a caller asks of a trace, and the settings that settle an ambiguous file.

/// The type that a column is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// A whole or decimal number.
    Number,
    /// True or false; 0 and 1 serve too.
    Flag,
    /// Text, even if it looks like a number.
    Text,
    /// Whatever each cell looks like.
    Any,
}

/// A column, or a JSON field such as `pos.x`, that the caller reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// Its name in the trace.
    pub name: String,
    /// The type to read it as.
    pub want: Want,
}

impl Column {
    /// Asks for a column. One name may be asked for several times, as different types.
    pub fn new(name: impl Into<String>, want: Want) -> Self {
        Self { name: name.into(), want }
    }
}

/// Which column holds the time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TimeColumn {
    /// `time`, `t` or `timestamp`, if there is one.
    #[default]
    Usual,
    /// This one.
    Named(String),
    /// None does.
    None,
}

/// What a plain number in the time column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    /// Days, as a spreadsheet counts its dates.
    Days,
    /// Seconds.
    Seconds,
    /// Milliseconds.
    Millis,
    /// Microseconds.
    Micros,
    /// Nanoseconds.
    Nanos,
}

/// The mark before a number's fraction. The other one may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// What `"` means in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    /// It encloses a cell, however many lines that takes.
    Csv,
    /// It is a character like any other.
    Text,
}

/// What a table's row of empty cells means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlankRows {
    /// Nothing.
    Skip,
    /// A step whose values are all missing.
    Keep,
}

/// How to read a trace. What is `None` is worked out from the file, or refused if ambiguous.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Which column holds the time.
    pub time: TimeColumn,
    /// What its numbers count.
    pub time_unit: Option<TimeUnit>,
    /// Whether every row must have a time, as bounds in seconds require.
    pub needs_time: bool,
    /// The column that splits interleaved agents into groups.
    pub by: Option<String>,
    /// Whether a trace that `run` wrote is split by its `agent` column when `by` names none.
    pub splits_own_traces: bool,
    /// Whether an empty cell or an absent field keeps its group's last value.
    pub hold: bool,
    /// The byte between cells.
    pub separator: Option<u8>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// What `"` means.
    pub quotes: Option<Quotes>,
    /// What a row of empty cells means.
    pub blank_rows: Option<BlankRows>,
    /// The line that names the columns, counted from 1.
    pub header_line: Option<u64>,
}
