//! Recording an episode.

mod bytes;
mod ending;
mod entities;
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
}

/// The steps that a [`holding`](Recorder::holding) recorder has seen.
pub struct HeldSteps(Arc<Mutex<Sink>>);

impl HeldSteps {
    /// Gives them to a recorder that has seen none. No search may be under way.
    pub fn copy_to(&self, recorder: &mut Recorder) {
        let (mut from, mut to) = (locked(&self.0), locked(&recorder.sink));
        from.steps.settle();
        to.steps.settled().clone_from(from.steps.settled());
        to.unanswered.clone_from(&from.unanswered);
    }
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
    unanswered: Option<Commands>,
    draft: Option<Draft>,
    error: Option<io::Error>,
    is_closed: bool,
    /// Whether the steps stay in memory.
    is_held: bool,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Recorder {
    /// Starts a recording that belongs at `path`. If it is ever written, `key` is asked for its seal.
    pub fn new(header: Header, path: PathBuf, key: fn() -> Option<&'static Key>) -> Self {
        let (steps, unanswered, draft, error, is_closed, is_held) = Default::default();
        let sink = Sink { header, path, key, steps, unanswered, draft, error, is_closed, is_held };
        let sink = Arc::new(Mutex::new(sink));
        flusher::watch(&sink);
        Self { sink, previous: Previous::default(), record: Bytes::default() }
    }

    /// A recorder that writes no file, for an episode whose test is known only once it is played.
    pub fn holding(header: Header) -> (Self, HeldSteps) {
        let recorder = Self::new(header, PathBuf::new(), || None);
        locked(&recorder.sink).is_held = true;
        let steps = HeldSteps(Arc::clone(&recorder.sink));
        (recorder, steps)
    }

    /// Completes the file with the branch that play ended on.
    pub fn keep(self, mut ending: Ending) -> Written {
        let mut sink = locked(&self.sink);
        ending.unanswered = sink.unanswered.take();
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
        if self.is_held {
            return;
        }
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
        locked(&self.sink).unanswered = Some(commands.to_vec());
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
