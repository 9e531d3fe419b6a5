//! The file on disk. It is a draft until play ends, so that a passing run never harms the recording
//! of an earlier failure.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::format::{
    CHUNK_BYTES, EXTENSION, Head, MAGIC, RECORD_BYTES, SEAL_BYTES, Section, TOTAL_BYTES, VERSION,
    checksum,
};
use crate::{Header, Key, Recording};

const COMPRESSION_LEVEL: i32 = 1;
const SMALLEST_CHUNK: usize = 256;

pub struct Draft {
    pub path: PathBuf,
    file: File,
    compressor: zstd::bulk::Compressor<'static>,
    step_bytes: u64,
    header: Option<Header>,
}

/// `path`, then the same with `-2`, `-3` and so on before `ending`.
fn numbered(path: &Path, ending: &str) -> impl Iterator<Item = PathBuf> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    (1..10_000).map(move |number| match number {
        1 => path.with_file_name(format!("{stem}.{ending}")),
        _ => path.with_file_name(format!("{stem}-{number}.{ending}")),
    })
}

/// Whether two episodes are of one test in one file, with the same game and parameters.
fn is_same_test(a: &Header, b: &Header) -> bool {
    fn identity(Header { name, setup, .. }: &Header) -> impl PartialEq + '_ {
        let folder = setup.place.as_ref().map(|place| &place.from_recording);
        let file = setup.sources.first().and_then(|file| Path::new(&file.name).file_name());
        (name, folder, file, setup.game.as_ref().map(|it| (&it.name, &it.args, &it.settings)))
    }
    identity(a) == identity(b)
}

impl Draft {
    /// Creates a draft of the recording at `path`.
    pub fn create(path: &Path) -> io::Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        for path in numbered(path, &format!("partial.{EXTENSION}")) {
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => {
                    let compressor = zstd::bulk::Compressor::new(COMPRESSION_LEVEL)?;
                    return Ok(Self { path, file: file?, compressor, step_bytes: 0, header: None });
                }
            }
        }
        Err(io::ErrorKind::AlreadyExists.into())
    }

    pub fn header(&mut self, header: &Header, key: Option<&Key>) -> io::Result<()> {
        self.header = Some(header.clone());
        let json = serde_json::to_vec(header)?;
        let seal = key.map_or([0; SEAL_BYTES], |key| key.seal(&json));
        self.file.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        self.whole(Section::Header, &[&seal[..], &json].concat())
    }

    /// Chunks grow with the file, so that a cut costs only a small share of it.
    pub fn steps(&mut self, mut steps: &[u8]) -> io::Result<()> {
        if self.step_bytes + steps.len() as u64 > TOTAL_BYTES - 2 * RECORD_BYTES as u64 {
            return Err(io::Error::other("it has reached the limit on a recording's size"));
        }
        let mut chunks = Vec::new();
        while !steps.is_empty() {
            let size = ((self.step_bytes / 2).min(CHUNK_BYTES as u64) as usize).max(SMALLEST_CHUNK);
            let (chunk, rest) = steps.split_at(size.min(steps.len()));
            self.pack(Section::Steps, false, chunk, &mut chunks)?;
            (steps, self.step_bytes) = (rest, self.step_bytes + chunk.len() as u64);
        }
        self.file.write_all(&chunks)
    }

    pub fn whole(&mut self, section: Section, record: &[u8]) -> io::Result<()> {
        if record.len() > RECORD_BYTES {
            return Err(io::Error::other("a part of it passes the limit on a recording's size"));
        }
        let (mut chunks, count) = (Vec::new(), record.len().div_ceil(CHUNK_BYTES));
        for (place, chunk) in record.chunks(CHUNK_BYTES).enumerate() {
            self.pack(section, place + 1 == count, chunk, &mut chunks)?;
        }
        self.file.write_all(&chunks)
    }

    fn pack(
        &mut self,
        section: Section,
        is_last: bool,
        raw: &[u8],
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        let bytes = self.compressor.compress(raw)?;
        let (packed, raw) = (bytes.len() as u32, raw.len() as u32);
        out.extend(Head { section, is_last, packed, raw, checksum: checksum(&bytes) }.to_bytes());
        out.extend(bytes);
        Ok(())
    }

    /// Gives the draft its name. It replaces an earlier recording of the same test, and no other file.
    pub fn publish(self, path: &Path) -> PathBuf {
        drop(self.file);
        let is_free = |path: &PathBuf| {
            // Creating it keeps a run that shares the folder from taking the same name.
            File::create_new(path).is_ok()
                || (fs::symlink_metadata(path).is_ok_and(|it| it.is_file())
                    && (Recording::open(path).ok().zip(self.header.as_ref()))
                        .is_some_and(|(earlier, own)| is_same_test(&earlier.header, own)))
        };
        let free = numbered(path, EXTENSION).find(is_free);
        free.filter(|path| fs::rename(&self.path, path).is_ok()).unwrap_or(self.path)
    }

    pub fn discard(self) {
        drop(self.file);
        _ = fs::remove_file(self.path);
    }
}
