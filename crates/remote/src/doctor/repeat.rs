//! Whether the same seed and commands give the same frames, whatever happens in between.

use std::ops::Range;

use playproof_core::finding::{Finding, Reason};
use playproof_core::random::Random;
use playproof_protocol::{Frame, Game, GameError};

use super::play::{self, Run};
use super::{Checked, Health, Outcome, Start, difference};
use crate::quote;

/// A check on one game that can be relied on to repeat `runs` when it is left alone.
pub type Check = fn(&mut dyn Game, &[Run]) -> Outcome;

/// How far play goes on between a save and its restore.
const DETOUR: usize = 25;

pub fn across_runs(start: Start<'_>, runs: &[Run]) -> Outcome {
    let hint = "two runs of one seed differ. Take all randomness from the seed of `reset`, advance \
                by a fixed time in each step, and don't loop over a hash set";
    for run in runs {
        let mut game = start().map_err(Finding::of_game)?;
        Replay { game: &mut *game, run, hint }.whole()?;
        play::finish(&mut *game, run)?;
    }
    Ok((Health::Ok, "a second run gave the same frames".into()))
}

pub fn across_resets(game: &mut dyn Game, runs: &[Run]) -> Outcome {
    let hint = "a run differs when another came before it. Make `reset` clear all state, or don't \
                declare `reusable`";
    for run in runs.iter().chain(runs.first()) {
        Replay { game, run, hint }.whole()?;
    }
    Ok((Health::Ok, "earlier episodes left no trace".into()))
}

pub fn across_restores(game: &mut dyn Game, runs: &[Run]) -> Outcome {
    let hint = "play differs after a restore. `save` has to copy all state, including random \
                generators and what agents have been shown, and `restore` has to leave that copy \
                unchanged";
    let mut restores = 0;
    for run in runs {
        let (mut replay, mut random) = (Replay { game, run, hint }, Random::new(run.seed, 1));
        replay.reset()?;
        for saved_at in (0..run.commands.len()).step_by(DETOUR) {
            let stretch = saved_at..run.commands.len().min(saved_at + DETOUR);
            let snapshot = replay.ask(saved_at, |game| game.save())?;
            replay.wander(saved_at, &mut random)?;
            // The second time shows whether the first spoilt the snapshot.
            for _ in 0..2 {
                replay.ask(saved_at, |game| game.restore(&snapshot))?;
                replay.steps(stretch.clone()).map_err(|mut finding| {
                    finding
                        .message
                        .insert_str(0, &format!("after going back to step {saved_at}: "));
                    finding
                })?;
                restores += 1;
            }
        }
    }
    Ok((Health::Ok, format!("play went on the same after each of {restores} restores")))
}

pub fn across_screenshots(game: &mut dyn Game, runs: &[Run]) -> Outcome {
    let hint = "play differs after a screenshot. Taking one must not change the game";
    let mut size = None;
    if let Some(run) = runs.first() {
        let mut replay = Replay { game, run, hint };
        replay.reset()?;
        size = replay.ask(0, |game| game.screenshot())?.map(|png| png.len());
        replay.steps(0..run.commands.len())?;
    }
    Ok(match size {
        Some(size) => (Health::Ok, format!("a PNG file of {size} bytes")),
        None => (Health::Warning, "the game declares `screenshots`, but gave none".into()),
    })
}

struct Replay<'a> {
    game: &'a mut dyn Game,
    run: &'a Run,
    /// What a difference would mean, and how to fix it.
    hint: &'a str,
}

impl Replay<'_> {
    fn whole(&mut self) -> Checked<()> {
        self.reset()?;
        self.steps(0..self.run.commands.len())
    }

    fn reset(&mut self) -> Checked<()> {
        let frame = play::reset(self.game, self.run.seed)?;
        self.compare(0, &frame)
    }

    fn steps(&mut self, mut from: Range<usize>) -> Checked<()> {
        from.try_for_each(|from| {
            let frame =
                play::step(self.game, self.run.seed, from as u64 + 1, &self.run.commands[from])?;
            self.compare(from + 1, &frame)
        })
    }

    /// Plays other commands than the run's, to change what a restore has to put back.
    fn wander(&mut self, from: usize, random: &mut Random) -> Checked<()> {
        let mut frame = self.run.frames[from].clone();
        for _ in 0..DETOUR {
            if !frame.over {
                let commands = play::choose(self.game.describe(), &frame, random);
                frame = play::step(self.game, self.run.seed, frame.step + 1, &commands)?;
            }
        }
        Ok(())
    }

    fn ask<T>(
        &mut self,
        step: usize,
        request: impl FnOnce(&mut dyn Game) -> Result<T, GameError>,
    ) -> Checked<T> {
        let (seed, step) = (self.run.seed, step as u64);
        request(self.game).map_err(|error| {
            play::broke_down(self.game, Finding::of_game(error), seed, step, "between steps")
        })
    }

    fn compare(&self, step: usize, frame: &Frame) -> Checked<()> {
        let expected = &self.run.frames[step];
        let Some(what) = difference::between(self.game.describe(), expected, frame) else {
            return Ok(());
        };
        let message =
            format!("seed {}, step {step}: {}\n{}", self.run.seed, quote::line(&what), self.hint);
        let mut finding = Finding::new(Reason::Diverged, message);
        finding.step = Some(step as u64);
        Err(finding)
    }
}
