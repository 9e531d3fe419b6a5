//! Finding, checking and expanding a file's chunks.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use crate::format::{CHUNK_BYTES, Head, MAGIC, VERSION, checksum};

/// Why a file can't be read.
pub type Checked<T> = Result<T, String>;

const FIRST_CHUNK: u64 = MAGIC.len() as u64 + 4;

pub struct Chunks {
    file: BufReader<File>,
    /// Where the next chunk starts.
    pub offset: u64,
    /// The compressed bytes of the last chunk.
    packed: Vec<u8>,
    decompressor: zstd::bulk::Decompressor<'static>,
}

fn unreadable(error: io::Error) -> String {
    format!("can't read it: {error}")
}

impl Chunks {
    pub fn open(path: &Path) -> Checked<Self> {
        if !path.metadata().map_err(unreadable)?.is_file() {
            return Err("this is not a recording, or even a file".into());
        }
        let mut chunks = Self {
            file: BufReader::new(File::open(path).map_err(unreadable)?),
            offset: FIRST_CHUNK,
            packed: Vec::new(),
            decompressor: zstd::bulk::Decompressor::new().map_err(unreadable)?,
        };
        chunks.fill(FIRST_CHUNK as usize)?;
        let version = match chunks.packed.strip_prefix(MAGIC).map(<[u8; 4]>::try_from) {
            Some(Ok(version)) => u32::from_le_bytes(version),
            _ if chunks.packed.is_empty() => return Err("the file is empty".into()),
            _ => return Err("this is not a Playproof recording".into()),
        };
        match version {
            0 => Err("the recording is corrupt: it has no version".into()),
            1..=VERSION => Ok(chunks),
            _ => Err(format!(
                "the recording is of format version {version}, from a newer Playproof; this one \
                 reads up to version {VERSION}"
            )),
        }
    }

    pub fn seek(&mut self, offset: u64) -> Checked<()> {
        self.offset = self.file.seek(SeekFrom::Start(offset)).map_err(unreadable)?;
        Ok(())
    }

    /// Reads `count` bytes, and tells whether there were that many.
    fn fill(&mut self, count: usize) -> Checked<bool> {
        self.packed.clear();
        let read = self.file.by_ref().take(count as u64).read_to_end(&mut self.packed);
        Ok(read.map_err(unreadable)? == count)
    }

    pub fn corrupt(&self, cause: &str) -> String {
        format!("the recording is corrupt near byte {}: {cause}", self.offset)
    }

    /// The next chunk, unless the file ends before it does.
    pub fn advance(&mut self) -> Checked<Option<Head>> {
        self.fill(Head::BYTES)?;
        let Some(bytes) = self.packed.first_chunk() else { return Ok(None) };
        let head = Head::from_bytes(bytes).ok_or_else(|| self.corrupt("a checksum is wrong"))?;
        if head.raw as usize > CHUNK_BYTES || head.packed as usize > 2 * CHUNK_BYTES {
            return Err(self.corrupt("a chunk expands beyond the limit of 128 KiB"));
        }
        if !self.fill(head.packed as usize)? {
            return Ok(None);
        }
        if checksum(&self.packed) != head.checksum {
            return Err(self.corrupt("a checksum is wrong"));
        }
        self.offset += Head::BYTES as u64 + u64::from(head.packed);
        Ok(Some(head))
    }

    /// Adds the bytes of the chunk just read to `out`.
    pub fn expand(&mut self, head: Head, out: &mut Vec<u8>) -> Checked<()> {
        let start = out.len();
        out.resize(start + head.raw as usize, 0);
        match self.decompressor.decompress_to_buffer(&self.packed, &mut out[start..]) {
            Ok(size) if size == head.raw as usize => Ok(()),
            _ => Err(self.corrupt("a chunk doesn't expand to the size that it declares")),
        }
    }
}
