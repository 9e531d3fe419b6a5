//! The lines of a file or a pipe, whatever its compression, encoding and line ends.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::path::Path;

use playproof_input::{Diagnostic, composed};

use crate::first_places;
use crate::stream::{Encoding, Stream, text_of};

/// The most bytes in one line, or in one row that spans lines.
pub const LONGEST_LINE: usize = 16 << 20;
const FIRST_BUFFER: usize = 128 << 10;
/// Enough of the lines before the last to tell whether that one is like them.
const KEPT_BEHIND: usize = 8 << 10;

/// Reads one line at a time, and hands each on as soon as its end arrives.
///
/// A line ends at `\n`, `\r\n`, `\r\r\n`, `\r` or the end of the stream.
pub struct Lines {
    name: String,
    stream: Stream,
    buffer: Vec<u8>,
    /// The start of the buffer, as far as it is UTF-8 text. One check serves all its lines.
    checked: OnceCell<String>,
    /// Whether the buffer is ASCII, also checked once.
    is_ascii: OnceCell<bool>,
    /// The last bytes that have left the buffer.
    behind: Vec<u8>,
    line: Range<usize>,
    unread: Range<usize>,
    number: u64,
    /// The last line ended at a `\r`, and the rest of its line end may be still to come.
    after_return: bool,
    put_back: bool,
    ended: bool,
    is_unended: bool,
}

impl Lines {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, encoding: Option<Encoding>) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        if name == "-" {
            return Self::new("standard input", io::stdin(), encoding);
        }
        let file = File::open(path).map_err(|error| unreadable(&error).in_file(&name))?;
        Self::new(name, file, encoding)
    }

    /// Reads any stream, which messages will call `name`.
    pub fn new(
        name: impl Into<String>,
        stream: impl Read + 'static,
        encoding: Option<Encoding>,
    ) -> Result<Self, Diagnostic> {
        let name = name.into();
        let stream = text_of(Box::new(stream), encoding)
            .map_err(|error| unreadable(&error).in_file(&name).at_line(1))?;
        Ok(Self {
            name,
            stream,
            buffer: vec![0; FIRST_BUFFER],
            checked: OnceCell::new(),
            is_ascii: OnceCell::new(),
            behind: Vec::new(),
            line: 0..0,
            unread: 0..0,
            number: 0,
            after_return: false,
            put_back: false,
            ended: false,
            is_unended: false,
        })
    }

    /// Moves to the next line. False at the end.
    pub fn advance(&mut self) -> Result<bool, Diagnostic> {
        if std::mem::take(&mut self.put_back) {
            return Ok(true);
        }
        while self.after_return && !self.finish_line_end() {
            self.fill()?;
        }
        let mut searched = 0;
        loop {
            let unread = &self.buffer[self.unread.clone()];
            if let Some([at]) = first_places(*b"\n\r", &unread[searched..]) {
                self.after_return = unread[searched + at] == b'\r';
                self.take(searched + at, 1);
                if self.after_return {
                    self.finish_line_end();
                }
                return Ok(true);
            }
            searched = unread.len();
            if self.ended {
                if searched > 0 {
                    self.take(searched, 0);
                    self.is_unended = true;
                }
                return Ok(searched > 0);
            }
            self.fill()?;
        }
    }

    /// Makes the next [`advance`](Self::advance) stay on this line.
    pub fn put_back(&mut self) {
        self.put_back = true;
    }

    /// The line without its end. It has not been checked to be UTF-8.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.line.clone()]
    }

    /// The line as text.
    #[inline]
    pub fn text(&self) -> Result<&str, Diagnostic> {
        let checked = self.checked.get_or_init(|| leading_text(&self.buffer[..self.unread.end]));
        match checked.get(self.line.clone()) {
            Some(line) => Ok(line),
            None => text(self.bytes()).map_err(|error| self.locate(error)),
        }
    }

    /// The same with its accents [`composed`].
    #[inline]
    pub fn composed_text(&self) -> Result<Cow<'_, str>, Diagnostic> {
        let is_ascii = self.is_ascii.get_or_init(|| self.buffer[..self.unread.end].is_ascii());
        self.text().map(|text| if *is_ascii { text.into() } else { composed(text) })
    }

    /// Whether the stream ended in this line, before any line end.
    #[inline]
    pub fn is_unended(&self) -> bool {
        self.is_unended
    }

    /// Once the stream has ended: its last few lines that aren't blank, the very last first.
    pub fn last_lines(&self) -> impl Iterator<Item = &[u8]> {
        let mut behind = self.behind.split(|byte| matches!(byte, b'\n' | b'\r'));
        if self.behind.len() == KEPT_BEHIND {
            behind.next();
        }
        let unended = self.is_unended.then(|| self.bytes());
        unended.into_iter().chain(behind.rev()).filter(|line| !line.trim_ascii().is_empty())
    }

    /// The line's number, counted from 1.
    #[inline]
    pub fn number(&self) -> u64 {
        self.number
    }

    /// What messages call the stream.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Gives `error` this file, and this line unless it has one.
    pub fn locate(&self, error: Diagnostic) -> Diagnostic {
        let line = error.line().unwrap_or(self.number);
        error.in_file(&self.name).at_line(line)
    }

    /// What has arrived after this line, for a reader that finds the line's end by itself.
    #[inline]
    pub(crate) fn ahead(&self) -> &[u8] {
        if self.after_return | self.put_back { &[] } else { &self.buffer[self.unread.clone()] }
    }

    /// Moves to the next line, which has `length` bytes and then `ending` bytes of line end.
    #[inline]
    pub(crate) fn take(&mut self, length: usize, ending: usize) {
        self.line = self.unread.start..self.unread.start + length;
        self.unread.start = self.line.end + ending;
        self.number += 1;
    }

    /// Skips what follows a `\r` in the same line end. False if it is too early to tell.
    fn finish_line_end(&mut self) -> bool {
        self.unread.start += match self.buffer[self.unread.clone()] {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            [] | [b'\r'] if !self.ended => return false,
            _ => 0,
        };
        self.after_return = false;
        true
    }

    fn fill(&mut self) -> Result<(), Diagnostic> {
        self.checked.take();
        self.is_ascii.take();
        let kept = self.unread.len();
        if self.unread.start > 0 {
            let done = self.unread.start.saturating_sub(KEPT_BEHIND)..self.unread.start;
            self.behind.drain(..(self.behind.len() + done.len()).saturating_sub(KEPT_BEHIND));
            self.behind.extend_from_slice(&self.buffer[done]);
            self.buffer.copy_within(self.unread.clone(), 0);
        }
        (self.line, self.unread) = (0..0, 0..kept);
        if kept > LONGEST_LINE {
            let message =
                format!("the line is longer than the limit of {} MiB", LONGEST_LINE >> 20);
            return Err(self.locate(Diagnostic::error(message).at_line(self.number + 1)));
        }
        if kept == self.buffer.len() {
            self.buffer.resize((kept * 2).min(LONGEST_LINE + 1), 0);
        }
        let count = loop {
            match self.stream.read(&mut self.buffer[kept..]) {
                Ok(count) => break count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(self.locate(unreadable(&error).at_line(self.number + 1))),
            }
        };
        self.unread.end += count;
        self.ended = count == 0;
        Ok(())
    }
}

fn unreadable(error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("can't read it: {error}"))
}

fn leading_text(bytes: &[u8]) -> String {
    let bytes = &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())];
    let text = str::from_utf8(bytes).or_else(|error| str::from_utf8(&bytes[..error.valid_up_to()]));
    text.unwrap_or_default().to_owned()
}

pub(crate) fn text(bytes: &[u8]) -> Result<&str, Diagnostic> {
    if bytes.contains(&0) {
        return Err(Diagnostic::error("this is not UTF-8 text: it holds a NUL byte")
            .help("if it is UTF-16 without a byte-order mark, pass `--encoding utf-16le`"));
    }
    str::from_utf8(bytes).map_err(|_| {
        Diagnostic::error("this is not UTF-8 text")
            .help("save it as UTF-8, or name its encoding, as in `--encoding windows-1252`")
    })
}

/// The length of the `\n` or `\r\n` that `bytes` starts with.
#[inline]
pub(crate) fn line_end(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    }
}
