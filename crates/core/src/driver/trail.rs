//! The commands of every branch that is still held, as a tree.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playproof_protocol::{Command, Snapshot};

/// Steps repeat, so the commands of this many different ones are kept at hand to be shared.
const RECENT: usize = 8;

type Commands = Arc<[Option<Command>]>;

/// The steps from one bookmark to the next.
pub(super) struct Segment {
    before: Option<Arc<Segment>>,
    /// Each step's commands, and how often in a row they were sent.
    runs: Box<[(Commands, usize)]>,
    /// The step that it ends on.
    pub step: u64,
    /// The game's state there, if that is kept, and when it was last used.
    snapshot: Mutex<Option<(Snapshot, u64)>>,
}

impl Segment {
    /// Itself, and then its ancestors.
    pub fn lineage(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        std::iter::successors(Some(self), |segment| segment.before.as_ref())
    }

    pub fn is_first(&self) -> bool {
        self.before.is_none()
    }

    /// Each list of commands, and for how many steps in a row it was sent.
    pub fn runs(&self) -> impl Iterator<Item = (&[Option<Command>], usize)> {
        self.runs.iter().map(|(commands, count)| (&**commands, *count))
    }

    pub fn snapshot(&self) -> MutexGuard<'_, Option<(Snapshot, u64)>> {
        self.snapshot.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Dropping a long branch piece by piece keeps it off the stack.
impl Drop for Segment {
    fn drop(&mut self) {
        while let Some(mut before) = self.before.take().and_then(Arc::into_inner) {
            self.before = before.before.take();
        }
    }
}

/// The branch being played.
#[derive(Default)]
pub(super) struct Trail {
    last: Option<Arc<Segment>>,
    since: Vec<(Commands, usize)>,
    step: u64,
    recent: Vec<Commands>,
}

impl Trail {
    /// Counts a step, and keeps its commands if there are any to keep.
    #[inline]
    pub fn extend(&mut self, commands: Option<&[Option<Command>]>) {
        self.step += 1;
        let Some(commands) = commands else { return };
        if let Some((_, count)) = self.since.last_mut().filter(|(last, _)| **last == *commands) {
            return *count += 1;
        }
        let known = self.recent.iter().find(|recent| ***recent == *commands).cloned();
        let commands = known.unwrap_or_else(|| {
            self.recent.truncate(RECENT - 1);
            self.recent.insert(0, commands.into());
            Arc::clone(&self.recent[0])
        });
        self.since.push((commands, 1));
    }

    /// The segment that ends here.
    pub fn cut(&mut self) -> Arc<Segment> {
        if let Some(last) = self.last.as_ref().filter(|last| last.step == self.step) {
            return Arc::clone(last);
        }
        let (before, runs) = (self.last.take(), self.since.drain(..).collect());
        let segment = Segment { before, runs, step: self.step, snapshot: Mutex::default() };
        Arc::clone(self.last.insert(Arc::new(segment)))
    }

    pub fn is_at(&self, segment: &Arc<Segment>) -> bool {
        self.step == segment.step && self.last.as_ref().is_some_and(|it| Arc::ptr_eq(it, segment))
    }

    /// Goes on from the end of `segment`, or from a reset.
    pub fn go_to(&mut self, segment: Option<&Arc<Segment>>) {
        (self.last, self.step) = (segment.cloned(), segment.map_or(0, |it| it.step));
        self.since.clear();
    }

    pub fn forget_past(&mut self) {
        self.last = None;
        self.since.clear();
    }
}
