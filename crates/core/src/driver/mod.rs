//! Stepping a game, and taking it back to an earlier moment. It knows nothing of agents or checks.

mod difference;
mod snapshots;
mod trail;
mod unread;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use playproof_protocol::{Command, Description, Fault, Frame, Game, GameError};

use crate::finding::{Finding, Reason};
pub use difference::difference;
use snapshots::Snapshots;
use trail::{Segment, Trail};
pub use unread::Unread;

type Attempt<T = ()> = Result<T, Box<Finding>>;

/// How many of a game's snapshots are kept, unless its description says.
pub const DEFAULT_MOST_SNAPSHOTS: usize = 4096;
/// What a reset is worth in steps, in a game that takes a new process for each.
pub const START_COST: u64 = 250;

/// What a reset of this game is worth in steps.
pub fn reset_cost(game: &Description) -> u64 {
    if game.reusable { 0 } else { START_COST }
}

/// Makes a call to a game. A panic in it is the game's crash, not ours.
pub fn call_game<T>(call: impl FnOnce() -> Result<T, GameError>) -> Attempt<T> {
    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(GameError::new(Fault::Crash, format!("the game panicked: {text}")))
    });
    result.map_err(Finding::of_game)
}

/// Starts the game anew.
pub type Launch<'a> = &'a (dyn Fn() -> Result<Box<dyn Game>, GameError> + Sync);

/// A moment that a [`Driver`] can go back to. It is small, and shares its past with others.
#[derive(Clone)]
pub struct Bookmark(Arc<Segment>);

/// The work that a game has been given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// New steps, on all branches.
    pub played: u64,
    /// Steps that were played again to go back.
    pub replayed: u64,
    /// What its resets are worth in steps.
    pub overhead: u64,
}

impl Cost {
    /// All of it, in steps.
    pub fn total(self) -> u64 {
        self.played + self.replayed + self.overhead
    }
}

enum Source<'a> {
    Lent(&'a mut dyn Game),
    Launched(Launch<'a>, Option<Box<dyn Game>>),
}

impl Source<'_> {
    fn running(&mut self) -> Option<&mut dyn Game> {
        match self {
            Self::Lent(game) => Some(&mut **game),
            Self::Launched(_, Some(game)) => Some(&mut **game),
            Self::Launched(_, None) => None,
        }
    }

    /// A game that breaks down is dropped, if another can be started.
    fn call<T>(&mut self, call: impl FnOnce(&mut dyn Game) -> Result<T, GameError>) -> Attempt<T> {
        let gone = || Finding::new(Reason::Crash, "the game is no longer running");
        let game = self.running().ok_or_else(gone)?;
        call_game(|| call(game)).inspect_err(|_| self.stop())
    }

    fn stop(&mut self) {
        if let Self::Launched(_, game) = self {
            *game = None;
        }
    }
}

/// One game with one seed, which can be taken back to any bookmark.
///
/// It keeps a bounded number of the game's snapshots, and drops the least recently used. Any other
/// bookmark is reached by replay, from the nearest ancestor that has one or else from a reset.
pub struct Driver<'a> {
    source: Source<'a>,
    description: Arc<Description>,
    seed: u64,
    trail: Trail,
    snapshots: Snapshots,
    /// A game that saves and is never restarted needs no commands from before its first snapshot.
    keeps_trail: bool,
    /// Whether the game is where the trail ends.
    is_in_step: bool,
    cost: Cost,
    unread: Unread,
}

impl<'a> Driver<'a> {
    /// Drives a game that is already running. After a crash it can't go on.
    pub fn lent(game: &'a mut dyn Game, description: Arc<Description>, seed: u64) -> Self {
        let keeps_trail = !description.saves;
        Self { keeps_trail, ..Self::new(Source::Lent(game), description, seed) }
    }

    /// Drives a game that `launch` starts, at the first reset and again after each crash.
    pub fn launching(launch: Launch<'a>, description: Arc<Description>, seed: u64) -> Self {
        Self::new(Source::Launched(launch, None), description, seed)
    }

    fn new(source: Source<'a>, description: Arc<Description>, seed: u64) -> Self {
        let snapshots =
            Snapshots::new(description.most_snapshots.unwrap_or(DEFAULT_MOST_SNAPSHOTS));
        let (trail, cost, unread) = Default::default();
        let (keeps_trail, is_in_step) = (true, false);
        Self { source, description, seed, trail, snapshots, keeps_trail, is_in_step, cost, unread }
    }

    /// Keeps this many snapshots, unless the game has a limit of its own.
    pub fn prefer_snapshots(&mut self, most: usize) {
        self.snapshots.most = self.description.most_snapshots.unwrap_or(most);
    }

    /// The game, unless it has broken down or is yet to start. Don't step, reset or restore it.
    pub fn game(&mut self) -> Option<&mut dyn Game> {
        self.source.running()
    }

    /// Ends a game that it started, so that the next reset or return starts another.
    pub fn stop_game(&mut self) {
        self.source.stop();
        self.is_in_step = false;
    }

    /// The work so far.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The watches that have never had a value.
    pub fn unread(&self) -> &Unread {
        &self.unread
    }

    /// Starts from the seed, and fills `frame` as step 0.
    pub fn reset(&mut self, frame: &mut Frame) -> Attempt {
        self.is_in_step = false;
        self.trail.go_to(None);
        // A game drops its snapshots at a reset.
        self.snapshots.clear();
        self.cost.overhead += reset_cost(&self.description);
        if let Source::Launched(launch, game) = &mut self.source
            && !(game.is_some() && self.description.reusable)
        {
            // Some games allow one connection at a time.
            *game = None;
            *game = Some(launch().map_err(Finding::of_game)?);
        }
        frame.begin(0);
        self.source.call(|game| game.reset(self.seed, frame))?;
        self.unread.follow(frame);
        self.is_in_step = true;
        Ok(())
    }

    /// Plays the step after `frame`, and fills it anew.
    #[inline]
    pub fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Attempt {
        self.cost.played += 1;
        self.trail.extend(self.keeps_trail.then_some(commands));
        frame.begin(frame.step + 1);
        let stepped = self.source.call(|game| game.step(commands, frame));
        stepped.inspect(|()| self.unread.follow(frame)).inspect_err(|_| self.is_in_step = false)
    }

    /// Marks this moment.
    pub fn bookmark(&mut self) -> Attempt<Bookmark> {
        let segment = self.trail.cut();
        self.keeps_trail = true;
        self.keep_snapshot(&segment)?;
        Ok(Bookmark(segment))
    }

    /// Says that no bookmark so far will be gone back to, so that what they hold can be freed.
    pub fn forget_bookmarks(&mut self) {
        if self.description.saves && matches!(self.source, Source::Lent(_)) {
            self.snapshots.clear();
            self.trail.forget_past();
            self.keeps_trail = false;
        }
    }

    /// Ends the game's episode, if going back to `bookmark` will take a reset. How it ends belongs to
    /// the branch that is left.
    pub fn leave_for(&mut self, Bookmark(target): &Bookmark) -> Attempt {
        let has_snapshot = target.lineage().any(|it| it.snapshot().is_some());
        if !self.is_in_step || has_snapshot || self.trail.is_at(target) {
            return Ok(());
        }
        self.is_in_step = false;
        self.source.call(|game| game.end())
    }

    /// Takes the game back to `bookmark`, whose frame was `frame`. A replay that ends on another
    /// frame has diverged.
    pub fn go_back(&mut self, Bookmark(target): &Bookmark, frame: &Frame) -> Attempt {
        if self.is_in_step && self.trail.is_at(target) {
            return Ok(());
        }
        if self.source.running().is_none() {
            self.snapshots.clear();
        }
        self.is_in_step = false;
        let kept = target.lineage().find_map(|it| Some((it, self.snapshots.get(it)?)));
        if let Some((_, snapshot)) = &kept {
            self.source.call(|game| game.restore(snapshot))?;
        }
        let ancestor = kept.map(|(ancestor, _)| ancestor);
        if ancestor.is_none_or(|it| !Arc::ptr_eq(it, target)) {
            self.replay(ancestor, target, frame).inspect_err(|_| self.is_in_step = false)?;
        }
        self.trail.go_to(Some(target));
        self.is_in_step = true;
        Ok(())
    }

    fn replay(&mut self, from: Option<&Arc<Segment>>, to: &Arc<Segment>, first: &Frame) -> Attempt {
        let is_ahead = |it: &&Arc<Segment>| from.is_none_or(|from| !Arc::ptr_eq(from, it));
        let mut ahead: Vec<_> = to.lineage().take_while(is_ahead).collect();
        let mut frame = Frame::new(&self.description, first.truth.is_some());
        match from {
            Some(ancestor) => frame.step = ancestor.step,
            None => self.reset(&mut frame)?,
        }
        // With a snapshot of the first bookmark, no other needs a reset.
        if let Some(first) = ahead.pop_if(|it| it.is_first() && self.description.saves) {
            self.play_again(first.runs().collect(), &mut frame)?;
            if !frame.over {
                self.keep_snapshot(first)?;
            }
        }
        self.play_again(ahead.iter().rev().flat_map(|it| it.runs()).collect(), &mut frame)?;
        let Some(part) = difference(&frame, first) else { return self.keep_snapshot(to) };
        let how = if from.is_some() { "restore" } else { "reset" };
        let message = format!(
            "going back to step {} by {how} and replay ended with a difference in {part}; the game \
             must play alike from one seed, or else save and restore",
            first.step
        );
        Err(Finding::new(Reason::Diverged, message))
    }

    /// Plays each list of commands so many times. Only the last step's frame is needed.
    fn play_again(
        &mut self,
        mut runs: Vec<(&[Option<Command>], usize)>,
        frame: &mut Frame,
    ) -> Attempt {
        if self.description.skips
            && let Some((last, count)) = runs.pop()
        {
            runs.extend((count > 1).then_some((last, count - 1)));
            let skipped = runs.iter().map(|(_, count)| *count as u64).sum::<u64>();
            if skipped > 0 {
                self.source.call(|game| game.skip(&runs))?;
            }
            (self.cost.replayed, frame.step) = (self.cost.replayed + skipped, frame.step + skipped);
            runs = vec![(last, 1)];
        }
        for commands in runs.into_iter().flat_map(|(it, count)| std::iter::repeat_n(it, count)) {
            if frame.over {
                break;
            }
            self.cost.replayed += 1;
            frame.begin(frame.step + 1);
            self.source.call(|game| game.step(commands, frame))?;
        }
        Ok(())
    }

    fn keep_snapshot(&mut self, segment: &Arc<Segment>) -> Attempt {
        if self.description.saves && self.snapshots.get(segment).is_none() {
            self.snapshots.make_room();
            let snapshot = self.source.call(|game| game.save());
            self.snapshots.insert(segment, snapshot.inspect_err(|_| self.is_in_step = false)?);
        }
        Ok(())
    }
}
