//! Opening a recording, and going through its steps.

mod bytes;
mod chunks;
mod ending;
mod step;

use std::path::{Path, PathBuf};

use playproof_core::finding::Finding;
use playproof_input::Diagnostic;

use crate::format::{MOST_STEPS, RECORD_BYTES, SEAL_BYTES, Section, TOTAL_BYTES};
use crate::{Ending, Header, Key, RecordedStep};
use bytes::Cursor;
use chunks::{Checked, Chunks};
use step::Decoder;

/// A recording whose checksums are right. Its steps stay on disk until they are asked for.
#[derive(Debug)]
pub struct Recording {
    /// Where it is.
    pub path: PathBuf,
    /// What was known before play started.
    pub header: Header,
    /// How play ended, unless a kill or a full disk cut the recording short.
    pub ending: Option<Ending>,
    /// The seal, then the header as it was sealed.
    sealed: Vec<u8>,
    first_step_at: u64,
}

fn refusal(path: &Path, cause: impl Into<String>) -> Diagnostic {
    Diagnostic::error(cause).in_path(path)
}

impl Recording {
    /// Opens the file, or says why it can't be used.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        Self::scan(path).map_err(|cause| refusal(path, cause))
    }

    fn scan(path: &Path) -> Checked<Self> {
        let mut chunks = Chunks::open(path)?;
        let (mut sealed, mut ending, mut total) = (Vec::new(), Vec::new(), 0);
        let (mut first_step_at, mut is_complete) = (None, false);
        while let Some(head) = chunks.advance()? {
            let is_in_order = match head.section {
                Section::Header => first_step_at.is_none(),
                Section::Steps => first_step_at.is_some() && ending.is_empty(),
                Section::Ending => first_step_at.is_some(),
            };
            if !is_in_order || is_complete {
                return Err(chunks.corrupt("its parts are out of order"));
            }
            total += u64::from(head.raw);
            if total > TOTAL_BYTES || sealed.len().max(ending.len()) > RECORD_BYTES {
                return Err("the recording expands beyond the limits: 256 MiB for its header or \
                            its ending, and 8 GiB in all"
                    .into());
            }
            match head.section {
                Section::Header => {
                    chunks.expand(head, &mut sealed)?;
                    first_step_at = head.is_last.then_some(chunks.offset);
                }
                Section::Steps => {}
                Section::Ending => {
                    chunks.expand(head, &mut ending)?;
                    is_complete = head.is_last;
                }
            }
        }
        let first_step_at =
            first_step_at.ok_or("the recording was cut short before its first step")?;
        let header = parse_header(sealed.get(SEAL_BYTES..).unwrap_or_default())
            .map_err(|why| format!("the recording's header is corrupt: {why}"))?;
        let ending = is_complete
            .then(|| ending::read(&ending, header.setup.description.agents.len()))
            .transpose()
            .map_err(|why| format!("the recording's ending is corrupt: {why}"))?;
        Ok(Self { path: path.into(), header, ending, sealed, first_step_at })
    }

    /// Why the episode didn't pass, if the recording is whole and it didn't.
    pub fn finding(&self) -> Option<&Finding> {
        self.ending.as_ref()?.finding.as_deref()
    }

    /// Whether the owner of `key` recorded this header, just as it is.
    pub fn is_sealed_by(&self, key: &Key) -> bool {
        let (seal, header) = self.sealed.split_at(SEAL_BYTES);
        key.seal(header) == seal
    }

    /// An error about this recording.
    pub fn error(&self, cause: impl Into<String>) -> Diagnostic {
        refusal(&self.path, cause)
    }

    /// Starts at step 0.
    pub fn steps(&self) -> Result<Steps<'_>, Diagnostic> {
        let mut chunks = Chunks::open(&self.path).map_err(|cause| self.error(cause))?;
        chunks.seek(self.first_step_at).map_err(|cause| self.error(cause))?;
        let decoder = Decoder::new(&self.header);
        Ok(Steps { recording: self, chunks, decoder, bytes: Vec::new(), used: 0, count: 0 })
    }

    /// Reads every step, and gives the number of the last if there is any.
    pub fn last_step(&self) -> Result<Option<u64>, Diagnostic> {
        let mut steps = self.steps()?;
        while steps.advance()?.is_some() {}
        Ok(steps.count.checked_sub(1))
    }
}

fn parse_header(json: &[u8]) -> Checked<Header> {
    let header: Header = serde_json::from_slice(json).map_err(|error| error.to_string())?;
    let game = &header.setup.description;
    game.validate()?;
    let mut is_taken = vec![false; game.agents.len()];
    let mut is_new =
        |agent: &usize| is_taken.get_mut(*agent).is_some_and(|it| !std::mem::replace(it, true));
    if header.agents.is_empty() || !header.agents.iter().all(&mut is_new) {
        return Err("the agents that play are not the game's".into());
    }
    Ok(header)
}

/// The steps of a recording, one at a time.
pub struct Steps<'a> {
    recording: &'a Recording,
    chunks: Chunks,
    decoder: Decoder,
    bytes: Vec<u8>,
    used: usize,
    count: u64,
}

impl Steps<'_> {
    /// The next whole step, if there is one.
    pub fn advance(&mut self) -> Result<Option<&RecordedStep>, Diagnostic> {
        let is_read = self.read().map_err(|cause| self.recording.error(cause))?;
        Ok(is_read.then_some(&self.decoder.step))
    }

    fn read(&mut self) -> Checked<bool> {
        let step = self.count;
        let corrupt = |why: &str| format!("the recording is corrupt at step {step}: {why}");
        loop {
            let mut unread = Cursor::new(&self.bytes[self.used..]);
            let length = match unread.narrow::<usize>() {
                Err(bytes::SHORT) => None,
                length => Some(length.map_err(corrupt)?),
            };
            if length > Some(RECORD_BYTES) {
                return Err(corrupt("it expands beyond the limit of 256 MiB"));
            }
            if let Some(record) = length.and_then(|length| unread.rest.split_off(..length)) {
                if step >= MOST_STEPS {
                    return Err(format!("the recording passes the limit of {MOST_STEPS} steps"));
                }
                self.decoder.read(step, record, &self.recording.header).map_err(corrupt)?;
                (self.used, self.count) = (self.bytes.len() - unread.rest.len(), step + 1);
                return Ok(true);
            }
            self.bytes.drain(..std::mem::take(&mut self.used));
            match self.chunks.advance()?.filter(|head| head.section == Section::Steps) {
                Some(head) => self.chunks.expand(head, &mut self.bytes)?,
                None if self.bytes.is_empty() || self.recording.ending.is_none() => {
                    return Ok(false);
                }
                None => return Err(corrupt(bytes::SHORT)),
            }
        }
    }
}
