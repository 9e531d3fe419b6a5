//! Streaming readers for recorded traces: CSV and JSON Lines, plain or compressed.
//!
//! [`find`] turns arguments into files, [`Lines`] turns a file into lines, and [`Reader`] turns
//! lines into rows that hold just the columns asked for.
//!
//! ```
//! use playproof_traces::{Column, Lines, Options, Reader, Want};
//!
//! let lines = Lines::new("run.csv", &b"time;hp\n0,5;90\n"[..], None)?;
//! let mut reader = Reader::new(lines, &[Column::new("hp", Want::Number)], &Options::default())?;
//! let row = reader.next_row()?.unwrap();
//! assert_eq!((row.line, row.time, row.values), (2, Some(500_000_000), &[90.into()][..]));
//! assert!(reader.next_row()?.is_none());
//! # Ok::<(), playproof_input::Diagnostic>(())
//! ```
//!
//! Internal to Playproof: use the `playproof` crate.

mod cell;
mod clock;
mod csv;
mod date;
mod decimal;
mod fields;
mod files;
mod groups;
mod json;
mod likely;
mod lines;
mod literal;
mod number;
mod options;
mod places;
mod reader;
mod record;
mod stream;
mod summary;
mod time;

pub use cell::means_no_value;
pub use clock::USUAL_NAMES as USUAL_TIME_NAMES;
pub use decimal::Marks;
pub use fields::{FieldRow, Fields};
pub use files::{extension, find, find_some, is_trace_name};
pub use likely::holds_trace;
pub use lines::{LONGEST_LINE, Lines};
pub use literal::text_cell;
pub use number::plain_number;
pub use options::{BlankRows, Column, Decimal, Options, Quotes, TimeColumn, TimeUnit, Want};
pub use places::first_places;
pub use reader::{Reader, Row};
pub use record::is_about_absent;
pub use stream::Encoding;
pub use summary::refuse_total;
pub use time::{TimeUse, Times};
