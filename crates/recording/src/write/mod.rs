//! Recording an episode.

mod bytes;
mod ending;
mod file;
mod flusher;
mod step;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playproof_core::episode::{Observer, Step};
use playproof_protocol::Command;

use crate::format::Section;
use crate::{Branching, Commands, Ending, Header, Key};
use bytes::{Bytes, push_number};
use file::Draft;
use step::Previous;

/// How much is held in memory before it goes to disk. Only the fastest games fill it before the
/// flusher comes, so most episodes that pass are never compressed.
const BUFFER_BYTES: usize = 4 << 20;

/// Observes an episode and records it. Unless it is told to [`keep`](Self::keep) the recording, it
/// leaves nothing behind, and a short episode never touches the disk.
pub struct Recorder {
    sink: Arc<Mutex<Sink>>,
    previous: Previous,
    record: Bytes,
    unanswered: Option<Commands>,
}

/// What became of a recording.
#[derive(Debug)]
pub struct Written {
    /// The file, unless none could be made.
    pub path: Option<PathBuf>,
    /// Why it is incomplete or missing, if it is.
    pub error: Option<io::Error>,
}

struct Sink {
    header: Header,
    path: PathBuf,
    key: fn() -> Option<&'static Key>,
    steps: Branching<u8>,
    draft: Option<Draft>,
    error: Option<io::Error>,
    is_closed: bool,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Recorder {
    /// Starts a recording that belongs at `path`. If it is ever written, `key` is asked for its seal.
    pub fn new(header: Header, path: PathBuf, key: fn() -> Option<&'static Key>) -> Self {
        let steps = Branching::default();
        let sink = Sink { header, path, key, steps, draft: None, error: None, is_closed: false };
        let sink = Arc::new(Mutex::new(sink));
        flusher::watch(&sink);
        Self { sink, previous: Previous::default(), record: Bytes::default(), unanswered: None }
    }

    /// Completes the file with the branch that play ended on.
    pub fn keep(mut self, mut ending: Ending) -> Written {
        ending.unanswered = self.unanswered.take();
        let mut sink = locked(&self.sink);
        sink.steps.settle();
        sink.flush();
        sink.attempt(|draft, _| draft.whole(Section::Ending, &ending::write(&ending)));
        sink.is_closed = true;
        let path = sink.draft.take().map(|draft| draft.publish(&sink.path));
        Written { path, error: sink.error.take() }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let mut sink = locked(&self.sink);
        sink.is_closed = true;
        if let Some(draft) = sink.draft.take() {
            draft.discard();
        }
    }
}

impl Sink {
    fn flush(&mut self) {
        self.attempt(|draft, steps| draft.steps(steps));
        self.steps.settled().clear();
    }

    /// Writes to the draft, unless a write has failed: nothing may follow a torn chunk.
    fn attempt(&mut self, write: impl FnOnce(&mut Draft, &[u8]) -> io::Result<()>) {
        if self.is_closed || self.error.is_some() {
            return;
        }
        let attempt = || {
            let draft = match &mut self.draft {
                Some(draft) => draft,
                none => {
                    let draft = none.insert(Draft::create(&self.path)?);
                    if let Err(error) = draft.header(&self.header, (self.key)()) {
                        none.take().into_iter().for_each(Draft::discard);
                        return Err(error);
                    }
                    none.as_mut().expect("the draft was just made")
                }
            };
            write(draft, self.steps.settled())
        };
        self.error = attempt().err();
    }
}

impl Observer for Recorder {
    fn step(&mut self, step: &Step<'_>) {
        self.record.0.clear();
        self.previous.write(step, &mut self.record);
        let mut sink = locked(&self.sink);
        let end = sink.steps.end();
        push_number(end, self.record.0.len() as u64);
        end.extend_from_slice(&self.record.0);
        if sink.steps.settled().len() >= BUFFER_BYTES {
            sink.flush();
        }
    }

    fn unanswered(&mut self, commands: &[Option<Command>]) {
        self.unanswered = Some(commands.to_vec());
    }

    fn saved(&mut self, id: u64) {
        locked(&self.sink).steps.saved(id);
    }

    fn restored(&mut self, id: u64) {
        locked(&self.sink).steps.restored(id);
        self.previous = Previous::default();
    }

    fn forgotten(&mut self, id: u64) {
        locked(&self.sink).steps.forgotten(id);
    }
}
