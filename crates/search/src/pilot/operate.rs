//! Finding the key that operates the thing that the player is at, and pressing it once.

use std::collections::BTreeSet;

use playproof_core::episode::Checkpoint;
use playproof_core::goal::{Choice, Skill, Turn};
use playproof_protocol::{Command, KEYS_ACTION, Text};

use super::names;
use super::seek::step;
use super::trials::{Trial, Trials};
use crate::moves::{Hold, Move};

const MOST_KEYS: usize = 16;
const FRAMES_HELD: u64 = 3;
const FRAMES_TO_ACT: u64 = 12;

/// A key operates the thing if it changes something there that it doesn't change a little way off.
/// If none does, the thing is taken to work by touch.
#[derive(Clone)]
pub struct Operate {
    id: Text,
    has_looked: bool,
    keys: Vec<Text>,
    trials: Option<Trials>,
    is_leaving: bool,
}

fn hold(key: Option<&Text>, steps: u64) -> Hold {
    let command: Move = key.map(|key| Command::new(KEYS_ACTION).arg(key.clone()));
    Hold { command, steps }
}

impl Operate {
    pub fn new(id: Text) -> Self {
        Self { id, has_looked: false, keys: Vec::new(), trials: None, is_leaving: false }
    }

    /// For no key and then for each: pressing it here, and pressing it after walking off.
    fn plan(&self, is_flat: bool) -> Vec<Vec<Hold>> {
        let level = |key: &&Text| names::direction(key, is_flat).level().length() > 0.0;
        let away =
            self.keys.iter().filter(level).min_by_key(|key| names::direction(key, is_flat).x > 0.0);
        let press = |key| [hold(key, FRAMES_HELD), hold(None, FRAMES_TO_ACT)];
        let walk = [hold(away, 24), hold(None, 8)];
        let keys = self.keys.iter().filter(|key| !level(key)).map(Some);
        let both = |key| [press(key).to_vec(), [&walk[..], &press(key)].concat()];
        std::iter::once(None).chain(keys).flat_map(both).collect()
    }

    /// Whether the latest key had an effect of its own here.
    fn has_found(done: &[Trial]) -> bool {
        let [here_idle, away_idle, .., here, away] = done else { return false };
        let effects = |trial: &Trial, idle: &Trial| -> BTreeSet<Text> {
            let pair = trial.last().zip(idle.last());
            pair.into_iter().flat_map(|(a, b)| a.differences(b)).cloned().collect()
        };
        let ends = |trial: &Trial| trial.last().is_some_and(|it| it.is_over);
        let ends_here = ends(here) && !ends(here_idle) && !ends(away);
        done.len().is_multiple_of(2)
            && (ends_here || !effects(here, here_idle).is_subset(&effects(away, away_idle)))
    }
}

impl Skill for Operate {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        let Some(trials) = &mut self.trials else {
            let belief = &*turn.belief;
            let is_there = belief.entity(&self.id).is_some_and(|known| known.in_sight());
            if belief.over() || !is_there || belief.description().action(KEYS_ACTION).is_none() {
                return Choice::Done;
            }
            if !std::mem::replace(&mut self.has_looked, true) {
                return step(None, true, turn);
            }
            self.keys = belief.insight().map(|insight| insight.keys.clone()).unwrap_or_default();
            self.keys.retain(|key| !names::interrupts(key));
            self.keys.sort_by_key(|key| {
                (!names::operates(key), names::direction(key, true).length() > 0.0)
            });
            self.keys.truncate(MOST_KEYS);
            return Choice::Save;
        };
        loop {
            if let Some(choice) = trials.next(turn) {
                return choice;
            }
            if self.is_leaving {
                return Choice::Done;
            }
            let has_found = Self::has_found(&trials.done);
            if has_found || trials.is_finished() {
                let chosen = if has_found { trials.done.len() - 2 } else { 0 };
                let moves = trials.done[chosen].moves.clone();
                (*trials, self.is_leaving) = (Trials::new(trials.from.clone(), [moves]), true);
            }
        }
    }

    fn saved(&mut self, checkpoint: Checkpoint) {
        let is_flat = super::vector::is_flat(checkpoint.belief().description());
        self.trials = Some(Trials::new(checkpoint, self.plan(is_flat)));
    }
}
