//! Undoes compression and text encodings, as a stream's first bytes or the user declare them.

use std::io::{self, Cursor, ErrorKind, Read};
use std::str::FromStr;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

pub(crate) type Stream = Box<dyn Read>;

/// A text encoding, parsed from a label such as `shift_jis` or `windows-1251`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or("not a known encoding; try utf-8, utf-16, windows-1251, shift_jis or gbk")
    }
}

/// The text inside `raw`, as UTF-8. What is UTF-8 already is checked only where it is read.
pub(crate) fn text_of(raw: Stream, encoding: Option<Encoding>) -> io::Result<Stream> {
    // A download may compress a file that already was.
    const MOST_LAYERS: usize = 3;
    let mut stream = raw;
    for _ in 0..=MOST_LAYERS {
        let head = first_bytes(&mut stream)?;
        let whole = Cursor::new(head.clone()).chain(stream);
        stream = match head[..] {
            [0x1f, 0x8b, ..] => Box::new(Archive("gzip", flate2::read::MultiGzDecoder::new(whole))),
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
                Box::new(Archive("zstd", zstd::Decoder::new(whole)?))
            }
            _ => return decoded(&head, whole, encoding),
        };
    }
    Err(io::Error::other(format!("it is compressed more than {MOST_LAYERS} times over")))
}

/// No row is shorter than this together with its header, so a live pipe is never kept waiting.
fn first_bytes(stream: &mut Stream) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    stream.take(4).read_to_end(&mut head)?;
    Ok(head)
}

fn decoded(
    head: &[u8],
    mut whole: impl Read + 'static,
    given: Option<Encoding>,
) -> io::Result<Stream> {
    let refuse = |what: &str| Err(io::Error::other(what));
    let (encoding, mark) = match head {
        b"PK\x03\x04" => return refuse("it is a workbook or a zip archive; save it as CSV"),
        b"\xd0\xcf\x11\xe0" => return refuse("it is a workbook; save the sheet as CSV"),
        b"\xfd7zX" | [b'B', b'Z', b'h', b'1'..=b'9'] => {
            return refuse("it is compressed with xz or bzip2; use gzip or zstd, or a pipe");
        }
        b"\xff\xfe\0\0" | b"\0\0\xfe\xff" => return refuse("it is UTF-32; save it as UTF-8"),
        _ => encoding_rs::Encoding::for_bom(head).unwrap_or((given.map_or(UTF_8, |it| it.0), 0)),
    };
    whole.read_exact(&mut [0; 4][..mark])?;
    if encoding == UTF_8 {
        return Ok(Box::new(whole));
    }
    Ok(Box::new(Transcoder {
        source: whole,
        decoder: encoding.new_decoder_without_bom_handling(),
        pending: Cursor::default(),
        state: State::Open,
    }))
}

/// Says in a decompressor's errors what they mean for the user.
struct Archive<R>(&'static str, R);

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.1.read(into).map_err(|error| match error.kind() {
            ErrorKind::Interrupted => error,
            ErrorKind::UnexpectedEof => {
                io::Error::other(format!("the {} archive is cut off (truncated)", self.0))
            }
            _ => io::Error::other(format!("the {} archive is damaged: {error}", self.0)),
        })
    }
}

enum State {
    Open,
    Ended,
    Malformed,
}

struct Transcoder<R> {
    source: R,
    decoder: Decoder,
    pending: Cursor<Vec<u8>>,
    state: State,
}

impl<R: Read> Transcoder<R> {
    fn decode_more(&mut self) -> io::Result<()> {
        let mut raw = [0; 16 << 10];
        let count = self.source.read(&mut raw)?;
        let room = self.decoder.max_utf8_buffer_length_without_replacement(count);
        let text = self.pending.get_mut();
        text.resize(room.expect("one chunk's length can't overflow"), 0);
        let (result, _, written) =
            self.decoder.decode_to_utf8_without_replacement(&raw[..count], text, count == 0);
        text.truncate(written);
        self.pending.set_position(0);
        if result != DecoderResult::InputEmpty {
            self.state = State::Malformed;
        } else if count == 0 {
            self.state = State::Ended;
        }
        Ok(())
    }
}

impl<R: Read> Read for Transcoder<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        loop {
            // The text before a fault goes out first, so that the error gets the right line.
            match (self.pending.read(into)?, &self.state) {
                (0, State::Open) if !into.is_empty() => self.decode_more()?,
                (0, State::Malformed) => {
                    let name = self.decoder.encoding().name();
                    return Err(io::Error::other(format!("the {name} text is damaged or cut off")));
                }
                (count, _) => return Ok(count),
            }
        }
    }
}
