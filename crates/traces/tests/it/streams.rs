use std::io::{self, Cursor, Read, Write};

use playproof_traces::{LONGEST_LINE, Lines, Options};

use crate::{assert_refused, drain, open, shown};

const TABLE: &str = "t,a\n0,café\n1,𝄞\n";
const VALUES: &str = "\"café\" | \"𝄞\"";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn compression_and_encoding_are_known_by_content() {
    let (marked, (head, tail)) = (format!("\u{feff}{TABLE}"), TABLE.as_bytes().split_at(7));
    for bytes in [
        gzip(TABLE.as_bytes()),
        zstd(TABLE.as_bytes()),
        [gzip(head), gzip(tail)].concat(),
        [zstd(head), zstd(tail)].concat(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        gzip(&utf16(&marked, u16::to_le_bytes)),
    ] {
        assert_eq!(shown(bytes, "a:t"), VALUES);
    }
}

#[test]
fn an_archive_cut_anywhere_is_an_error() {
    for archive in [gzip(TABLE.as_bytes()), zstd(TABLE.as_bytes())] {
        for length in 1..archive.len() {
            let stream = Cursor::new(archive[..length].to_vec());
            let error = open(stream, "a:t", &Options::default()).and_then(|mut r| drain(&mut r));
            assert!(error.unwrap_err().message().contains("cut off") || length < 4, "{length}");
        }
    }
}

#[test]
fn what_is_not_text_is_refused_by_name() {
    assert_refused(shown(b"PK\x03\x04....", "a:t"), 1, &["workbook"]);
    assert_refused(shown(b"t,a\n0,x\0\n", "a:t"), 2, &["NUL"]);
    let whole = utf16(&format!("\u{feff}{TABLE}"), u16::to_le_bytes);
    assert_refused(shown(&whole[..whole.len() - 1], "a:t"), 3, &["UTF-16LE", "cut off"]);
}

#[test]
fn an_unmarked_encoding_is_never_guessed() {
    assert_refused(shown(b"t,a\n0,caf\xe9\n", "a:t"), 2, &["not UTF-8", "--encoding"]);
    assert_refused(shown(utf16(TABLE, u16::to_le_bytes), "a:t"), 1, &["--encoding utf-16le"]);
    assert_eq!(shown(b"t,a,b\n0,caf\xe9,1\n", "b:n"), "1");
    let mut lines = Lines::new("f", &b"\xec\xe8\xf0\n"[..], "windows-1251".parse().ok()).unwrap();
    assert!(lines.advance().unwrap());
    assert_eq!(lines.text().unwrap(), "мир");
}

/// A pipe with nothing more in it yet.
struct Silence;

impl Read for Silence {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("the reader waited for more than the row's own line")
    }
}

#[test]
fn a_row_is_handed_on_as_soon_as_its_line_arrives() {
    for bytes in [
        b"a\n1\n".to_vec(),
        b"Title\r\n\r\nt;a\r\n0;1\r".to_vec(),
        b"{\"a\":1}\n".to_vec(),
        utf16("\u{feff}a\n1\n", u16::to_le_bytes),
    ] {
        let pipe = Cursor::new(bytes).chain(Silence);
        let mut reader = open(pipe, "a:n", &Options::default()).unwrap();
        assert_eq!(reader.next_row().unwrap().unwrap().values, [1.into()]);
    }
}

#[test]
fn an_endless_line_is_refused_at_the_limit() {
    let mut lines = Lines::new("f", b"a\n".chain(io::repeat(b'1')), None).unwrap();
    assert!(lines.advance().unwrap());
    let limit = format!("limit of {} MiB", LONGEST_LINE >> 20);
    assert_refused(lines.advance().unwrap_err().to_string(), 2, &[&limit]);
}
