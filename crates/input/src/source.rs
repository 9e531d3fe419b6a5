use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::UTF_8;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Diagnostic;

/// A byte range in a [`Source`].
pub type Span = Range<usize>;

/// A decoded text, and the name that messages give it.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// The path as the user gave it, or a label for text that came from elsewhere.
    pub name: String,
    /// The text, with every line ending turned into `\n`.
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// Wraps text that is already in memory.
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Self> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        // `\r\r\n` is what a script writes when it adds `\r\n` to a file opened as text on Windows.
        let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Arc::new(Self { name: name.into(), line_starts: line_starts.collect(), text })
    }

    /// Reads and decodes a file of at most `limit` bytes.
    pub fn read(path: &Path, limit: u64) -> Result<Arc<Self>, Diagnostic> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|error| Diagnostic::error(format!("can't read it: {error}")).in_file(&name))?;
        if bytes.len() as u64 > limit {
            let message = format!("the file is larger than the limit of {} MiB", limit >> 20);
            return Err(Diagnostic::error(message).in_file(&name));
        }
        let text = decode(&bytes).map_err(|error| error.in_file(&name))?;
        Ok(Self::new(name, &text))
    }

    /// The line and column of a byte offset, both counted from 1.
    pub fn position(&self, offset: usize) -> (u64, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|start| *start <= offset);
        (line as u64, self.text[self.line_starts[line - 1]..offset].chars().count() + 1)
    }
}

/// Decodes UTF-8, or the UTF-16 that a byte-order mark declares.
pub fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    let (text, encoding, malformed) = UTF_8.decode(bytes);
    if let Some(at) = text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
        let error = if bytes.starts_with(b"PK\x03\x04") {
            Diagnostic::error("this is a workbook or a zip archive, not text")
                .help("save the sheet as CSV")
        } else {
            Diagnostic::error(format!("this is not {} text", encoding.name()))
                .help("save the file as UTF-8")
        };
        return Err(error.at_line(line_at_end_of(&text[..at])));
    }
    Ok(text.into_owned())
}

/// `text` with each accent as part of its letter. macOS stores it after the letter instead.
#[inline]
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

fn line_at_end_of(text: &str) -> u64 {
    text.bytes().filter(|byte| *byte == b'\n').count() as u64 + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_marked_encoding_gives_the_same_text() {
        let text = "porte,café\n";
        let utf16 = |bom: &[u8], unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            bom.iter().copied().chain(text.encode_utf16().flat_map(unit)).collect()
        };
        for bytes in [
            text.as_bytes().to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            utf16(b"\xff\xfe", u16::to_le_bytes),
            utf16(b"\xfe\xff", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes).unwrap(), text);
        }
    }

    #[test]
    fn binary_and_damaged_files_are_refused_with_their_line() {
        assert_eq!(decode(b"one\ntwo\0three").unwrap_err().line(), Some(2));
        assert_eq!(decode(b"one\ncaf\xe9\n").unwrap_err().line(), Some(2));
        assert_eq!(decode(b"caf\xc3\xa9\n\n\xff").unwrap_err().line(), Some(3));
    }

    #[test]
    fn every_line_ending_is_one_line() {
        assert_eq!(Source::new("f", "a\r\nb\rc\r\r\nd\n").text, "a\nb\nc\nd\n");
    }
}
