//! Episodes that share one process of a reusable game.
//!
//! What such a process does late, or as it exits, may be the work of any episode that it played. So
//! their results are held until it has closed. If it went wrong, they are played again to find the
//! one that does so alone, whose recording then replays.

use std::time::{Duration, Instant};

use playproof_core::episode::ENGINE_CHECK;
use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_protocol::supervision::{AFTER_PLAY, LONGEST_LINGER, Reuse, SharedFault};
use playproof_protocol::{Game, GameError};

use super::episode::Played;
use crate::Result;

/// An interrupted run loses the results that are held, so there is a limit on their number and age.
const MOST_HELD: usize = 1000;
const LONGEST_HOLD: Duration = Duration::from_secs(5);
/// A game that is slow to start gets longer, so that restarts stay a small share of the run.
const STARTS_PER_HOLD: u32 = 20;
/// How many of the latest episodes are tried for a timer that went off after they had ended.
const MOST_LINGERING: usize = 10;

/// What the episodes of a batch share.
#[derive(Default)]
pub struct Warm {
    /// The game that was used last.
    pub game: Option<Box<dyn Game>>,
    /// How long one process of it may be used.
    pub reuse: Reuse,
    /// How long it is left running before it is closed.
    pub linger: Duration,
    /// Where it reports late faults.
    pub fault: SharedFault,
    /// Whether it outlives its episodes.
    pub is_kept_open: bool,
    /// How long it took to start.
    pub start_time: Duration,
}

/// Plays one job, on the warm game if there is one.
pub type Play<'a, J> = &'a dyn Fn(&mut Warm, J) -> Result<Played>;

pub struct Batch<J> {
    warm: Warm,
    held: Vec<(J, Played)>,
    began: Instant,
}

impl<J: Copy> Batch<J> {
    pub fn new() -> Self {
        let warm = Warm { reuse: Reuse::AcrossEpisodes, ..Warm::default() };
        Self { warm, held: Vec::new(), began: Instant::now() }
    }

    /// Plays `job`, and gives the results that are now certain.
    pub fn play(&mut self, job: J, play: Play<'_, J>) -> Result<Vec<(J, Played)>> {
        let played = play(&mut self.warm, job)?;
        if !self.warm.is_kept_open && self.held.is_empty() {
            return Ok(vec![(job, played)]);
        }
        let has_broken_down = is_breakdown(&played);
        self.held.push((job, played));
        let is_due = self.held.len() >= MOST_HELD
            || self.began.elapsed() > LONGEST_HOLD.max(self.warm.start_time * STARTS_PER_HOLD);
        if has_broken_down || is_due || self.fault().is_some() {
            return self.close(play);
        }
        Ok(Vec::new())
    }

    /// Closes the game, and gives all results that were held.
    pub fn close(&mut self, play: Play<'_, J>) -> Result<Vec<(J, Played)>> {
        let linger = LONGEST_LINGER.min(self.began.elapsed());
        let (mut held, fault) = self.take();
        let Some((fault, (last, _))) = fault.zip(held.last()) else { return Ok(held) };
        let earlier: Vec<J> = held[..held.len() - 1].iter().map(|(job, _)| *job).collect();
        let (mut again, is_earlier) = Self::together(&earlier, play)?;
        let (played, is_last) = alone(*last, play)?;
        again.push((*last, played));
        if is_earlier || is_last || find_timer(&mut again, linger, play)? {
            discard_recordings(&held, &again);
            return Ok(again);
        }
        discard_recordings(&again, &held);
        let count = held.len();
        held.last_mut().into_iter().for_each(|(_, played)| blame(played, fault.clone(), count));
        Ok(held)
    }

    fn fault(&self) -> Option<&GameError> {
        self.warm.fault.get()
    }

    fn take(&mut self) -> (Vec<(J, Played)>, Option<GameError>) {
        self.warm.game = None;
        let fault = self.fault().cloned();
        (std::mem::replace(self, Self::new()).held, fault)
    }

    /// Plays `jobs` in one process, or each in its own if that goes wrong. It tells whether one of
    /// them breaks the game by itself.
    fn together(jobs: &[J], play: Play<'_, J>) -> Result<(Vec<(J, Played)>, bool)> {
        let mut batch = Self::new();
        for job in jobs {
            if batch.fault().is_none() {
                let played = play(&mut batch.warm, *job)?;
                batch.held.push((*job, played));
            }
        }
        let (shared, fault) = batch.take();
        if fault.is_none() {
            return Ok((shared, false));
        }
        let (mut apart, mut is_found) = (Vec::new(), false);
        for job in jobs {
            let (played, is_cause) = alone(*job, play)?;
            apart.push((*job, played));
            is_found |= is_cause;
        }
        discard_recordings(&shared, &apart);
        Ok((apart, is_found))
    }
}

/// Plays `job` with no other, and tells whether the game broke down.
fn alone<J: Copy>(job: J, play: Play<'_, J>) -> Result<(Played, bool)> {
    let with = |reuse| -> Result<(Played, Option<GameError>)> {
        let mut warm = Warm { reuse, ..Warm::default() };
        let played = play(&mut warm, job)?;
        warm.game = None;
        Ok((played, warm.fault.get().cloned()))
    };
    let (mut played, fault) = with(Reuse::WithinEpisode)?;
    // If a search reset the game, an earlier branch may be the cause, and should be the recording.
    let is_late = played.result.finding.as_ref().is_some_and(|it| it.message.contains(AFTER_PLAY));
    if is_breakdown(&played) && (is_late || fault.is_some()) {
        let (strict, _) = with(Reuse::Never)?;
        if is_breakdown(&strict) {
            discard_recording(&played, &strict);
            played = strict;
        }
    }
    let Some(fault) = fault.filter(|_| !is_breakdown(&played)) else {
        let has_broken_down = is_breakdown(&played);
        return Ok((played, has_broken_down));
    };
    match played.result.verdict() {
        Verdict::Fail => played.result.notes.push(format!("besides, {fault}")),
        _ => played.result.finding = Some(Finding::of_game(fault)),
    }
    Ok((played, true))
}

/// Gives the latest episodes `linger` to break down once they are over, and tells whether one does.
fn find_timer<J: Copy>(
    plays: &mut [(J, Played)],
    linger: Duration,
    play: Play<'_, J>,
) -> Result<bool> {
    for (job, played) in plays.iter_mut().rev().take(MOST_LINGERING) {
        let mut warm = Warm { linger, ..Warm::default() };
        let again = play(&mut warm, *job)?;
        warm.game = None;
        discard_recording(played, &again);
        *played = again;
        if is_breakdown(played) || warm.fault.get().is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_breakdown(played: &Played) -> bool {
    played.result.finding.as_ref().is_some_and(|it| {
        matches!(it.reason, Reason::Crash | Reason::Hang)
            || it.reason.verdict() == Verdict::Error
            || it.check.as_deref() == Some(ENGINE_CHECK)
    })
}

fn discard_recordings<J>(old: &[(J, Played)], new: &[(J, Played)]) {
    old.iter().zip(new).for_each(|((_, old), (_, new))| discard_recording(old, new));
}

/// Removes the recording of a play that another has replaced.
fn discard_recording(old: &Played, new: &Played) {
    let (old, new) = (old.result.recording.as_ref(), new.result.recording.as_ref());
    if let Some(path) = old.filter(|_| old != new) {
        _ = std::fs::remove_file(path);
    }
}

/// Lays a fault that no episode causes alone on the last of the `count` that its process played.
fn blame(played: &mut Played, fault: GameError, count: usize) {
    if !is_breakdown(played) {
        played.result.finding = Some(Finding::of_game(fault));
    }
    played.result.notes.push(format!(
        "one process had played {count} episode(s) when this came, and none does it alone: it \
         comes by chance, or `reset` leaves traces of earlier play although the game is `reusable`"
    ));
}
