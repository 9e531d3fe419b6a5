//! Cuts a stream into messages, in bounded memory.

use std::io::{self, BufRead, BufReader};

use playproof_protocol::wire::LONGEST_LINE;

use crate::stream::Stream;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub struct Lines {
    reader: BufReader<Box<dyn Stream>>,
    line: Vec<u8>,
}

/// What one read has brought.
pub enum Progress {
    /// Part of a line, or blank lines.
    More,
    /// A whole line.
    Line,
    /// Something that can't be the start of a message.
    Garbage,
    /// More than a line may hold.
    TooLong,
    /// The end of the stream.
    End,
}

impl Lines {
    pub fn new(stream: Box<dyn Stream>) -> Self {
        Self { reader: BufReader::with_capacity(1 << 16, stream), line: Vec::new() }
    }

    pub fn stream(&mut self) -> &mut dyn Stream {
        &mut **self.reader.get_mut()
    }

    /// The line so far.
    pub fn line(&self) -> &[u8] {
        self.line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.line).trim_ascii_start()
    }

    pub fn start_line(&mut self) {
        self.line.clear();
    }

    /// Reads once, so that the caller can look at the clock between reads.
    pub fn advance(&mut self) -> io::Result<Progress> {
        let mut bytes = self.reader.fill_buf()?;
        if bytes.is_empty() {
            return Ok(Progress::End);
        }
        let before = bytes.len();
        if self.line.is_empty() {
            bytes = bytes.trim_ascii_start();
        }
        bytes.read_until(b'\n', &mut self.line)?;
        let used = before - bytes.len();
        self.reader.consume(used);
        let is_whole = self.line.ends_with(b"\n");
        Ok(match self.line().first() {
            _ if self.line.len() > LONGEST_LINE + 1 => Progress::TooLong,
            Some(b'{') if is_whole => Progress::Line,
            Some(b'{') => Progress::More,
            Some(_) if BYTE_ORDER_MARK.starts_with(&self.line) => Progress::More,
            Some(_) => Progress::Garbage,
            None => {
                self.line.clear();
                Progress::More
            }
        })
    }
}
