//! The layout of the file, which the writer and the reader share.
//!
//! [`MAGIC`] and a little-endian `u32` version are followed by chunks. Each is a [`Head`] and one
//! zstd frame, so a file that stops anywhere is whole up to its last chunk. The chunks of one
//! [`Section`] join to one run of bytes, and the sections come in order:
//!
//! - the header is a 32-byte seal, then JSON;
//! - each step is its length, then what differs from the step before. From version 2 on, the
//!   agents' messages follow if there are any. From version 3 on, refused commands follow if there
//!   are any, and then the list of messages is there even if it is empty;
//! - the ending is missing if the recording was cut short.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// What the names of recordings end in.
pub const EXTENSION: &str = "rec";
/// The version of the format that is written. Every earlier one can be read.
pub const VERSION: u32 = 3;

pub const MAGIC: &[u8; 12] = b"\x89PLAYPROOF\r\n";
pub const SEAL_BYTES: usize = 32;

/// The most that one chunk may expand to.
pub const CHUNK_BYTES: usize = 128 << 10;
/// The most that the header, one step or the ending may expand to.
pub const RECORD_BYTES: usize = 256 << 20;
/// The most that a whole recording may expand to.
pub const TOTAL_BYTES: u64 = 8 << 30;
/// The most steps in a recording.
pub const MOST_STEPS: u64 = 100_000_000;
/// The most entities, values, tiles and so on in one step.
pub const MOST_ITEMS: usize = 8_000_000;

/// Whether the file starts as a recording does.
pub fn is_recording(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    // Reading from a pipe would take its data away.
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *MAGIC
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Header,
    Steps,
    Ending,
}

/// What comes before a chunk's compressed bytes.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    pub section: Section,
    /// Whether it completes the header or the ending.
    pub is_last: bool,
    pub packed: u32,
    pub raw: u32,
    pub checksum: u32,
}

impl Head {
    pub const BYTES: usize = 17;

    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = vec![(self.section as u8) << 1 | u8::from(self.is_last)];
        bytes.extend([self.packed, self.raw, self.checksum].into_iter().flat_map(u32::to_le_bytes));
        // Without a checksum of its own, a damaged length would pass for a file that was cut short.
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Option<Self> {
        let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[at + byte]));
        let sections = [Section::Header, Section::Steps, Section::Ending];
        (checksum(&bytes[..13]) == word(13)).then_some(Self {
            section: *sections.get(usize::from(bytes[0] >> 1))?,
            is_last: bytes[0] & 1 == 1,
            packed: word(1),
            raw: word(5),
            checksum: word(9),
        })
    }
}

pub fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// The bits of a step's first byte.
pub mod step {
    /// It is written as if no step came before it.
    pub const FRESH: u8 = 1;
    pub const OVER: u8 = 2;
    pub const WON: u8 = 4;
    /// Time moved on by as much as it last did.
    pub const TIME_TICKED: u8 = 8;
    pub const TIME_GIVEN: u8 = 16;
    pub const FIELDS: u8 = 32;
    pub const NEWS: u8 = 64;
    pub const TRUTH: u8 = 128;
}

/// The bits of an observation's first byte.
pub mod observation {
    pub const POSITION: u8 = 1;
    pub const FIELDS: u8 = 2;
    pub const ENTITIES: u8 = 4;
    pub const DESTROYED: u8 = 8;
    pub const TILES: u8 = 16;
    pub const POLYGONS: u8 = 32;
    pub const LINKS: u8 = 64;
    pub const NEW_MAP: u8 = 128;
}

/// The bits of a choice's first byte.
pub mod choice {
    pub const ACTS: u8 = 1;
    pub const NEW_ACTION: u8 = 2;
    pub const NEW_GOALS: u8 = 4;
}

/// The edits that turn one list of entities into the next. Each is the low bits of a number whose
/// high bits are a count, or for `CHANGE` and `ADD` the bits of what follows.
pub mod edit {
    pub const BITS: u32 = 3;
    pub const END: u64 = 0;
    pub const KEEP: u64 = 1;
    pub const DROP: u64 = 2;
    pub const CHANGE: u64 = 3;
    pub const ADD: u64 = 4;

    pub const POSITION: u64 = 1;
    pub const SIZE: u64 = 2;
    pub const FIELDS: u64 = 4;
}

/// The bits of a message's first byte.
pub mod message {
    pub const INJECTED: u8 = 1;
    pub const FOR_MOCK: u8 = 2;
    pub const REORDERED: u8 = 4;
}

/// The byte that starts a value.
pub mod tag {
    pub const MISSING: u8 = 0;
    pub const FALSE: u8 = 1;
    pub const TRUE: u8 = 2;
    pub const INT: u8 = 3;
    pub const WIDE_INT: u8 = 4;
    pub const FLOAT: u8 = 5;
    pub const TEXT: u8 = 6;
}

/// The bits of a tile's first byte.
pub mod tile {
    pub const WALKABLE: u8 = 1;
    pub const SOLID: u8 = 2;
    pub const DETAILED: u8 = 4;
}

/// Game time, which most games advance by the same amount at every step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    now: f64,
    tick: f64,
}

impl Clock {
    pub fn expected(self) -> f64 {
        self.now + self.tick
    }

    pub fn set(&mut self, now: f64) {
        *self = Self { now, tick: now - self.now };
    }
}
