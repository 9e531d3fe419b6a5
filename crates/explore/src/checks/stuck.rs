//! Getting stuck: nothing that the agent can do moves it, though the game goes on.

use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::navigate::{known_grid, known_mesh};
use playproof_protocol::{Command, Movement, Point, Value};

use super::{Since, Stride, rounded};
use playproof_search::key::{Detail, digest};
use playproof_search::moves::{all_commands, is_aimed_at, other_actions, strides};

/// How long nothing new may happen, in steps and seconds. A stun or a cut scene is taken to be shorter.
const LONGEST: (u64, f64) = (120, 20.0);
/// How many different moves must fail before it is worth finding out.
const SUSPECT_AFTER: usize = 4;
const MOST_REMEMBERED: usize = 1024;

#[derive(Clone, Default)]
pub struct Stand {
    /// Where it stands, and since when nothing new has been seen there.
    spot: Option<(Point, Since)>,
    /// The flags and text seen there. A menu that responds keeps showing new ones.
    shown: Vec<u64>,
    /// What has been tried since the last of those.
    tried: Vec<Command>,
    failed_moves: usize,
    has_moved: bool,
    first_fields: Option<Arc<[Value]>>,
}

impl Stand {
    pub fn step(&mut self, stride: &Stride<'_>, is_grounded: bool) -> Option<String> {
        let Stride { belief, to, command, push, .. } = *stride;
        let game = belief.description();
        self.first_fields.get_or_insert_with(|| belief.me().fields().into());
        let leeway = match game.movement {
            Movement::Mesh { speed, .. } | Movement::Free { speed, .. } => speed / 20.0,
            _ => 0.0,
        };
        let flags = |fields| Detail::Discrete.of_all(fields);
        let shown = digest((flags(belief.me().fields()), flags(belief.game().fields())));
        if self.spot.is_none_or(|(spot, _)| spot.distance(to) > leeway) {
            self.has_moved |= self.spot.is_some();
            self.shown.clear();
        }
        if !self.shown.contains(&shown) {
            self.shown.truncate(MOST_REMEMBERED);
            self.shown.push(shown);
            self.tried.clear();
            (self.spot, self.failed_moves) = (Some((to, Since::now(belief))), 0);
            return None;
        }
        let is_new = |command: &&Command| !self.tried.contains(command);
        if let Some(command) = command.filter(is_new).filter(|_| self.tried.len() < MOST_REMEMBERED)
        {
            self.tried.push(command.clone());
            self.failed_moves += usize::from(push.is_some());
        }
        if self.failed_moves >= SUSPECT_AFTER && !self.should_be_free(belief, is_grounded) {
            self.failed_moves = 0;
        }
        let (_, since) = self.spot?;
        let is_stuck = self.is_suspect()
            && !belief.over()
            && since.has_lasted(belief, LONGEST.0, LONGEST.1)
            && self.has_tried_everything(belief);
        is_stuck.then(|| {
            let (at, step) = (rounded(to), since.0);
            format!("has been stuck at {at} since step {step}: no move or action freed it")
        })
    }

    pub fn is_suspect(&self) -> bool {
        self.failed_moves >= SUSPECT_AFTER
    }

    fn should_be_free(&self, belief: &Belief, is_grounded: bool) -> bool {
        let has_map = known_grid(belief).is_some() || known_mesh(belief).is_some();
        let is_in_play = if has_map { is_grounded } else { self.has_moved };
        if belief.description().agents.len() == 1 {
            return is_in_play && (self.has_moved || has_way_out(belief));
        }
        // A game goes on without one of several players who is dead, or shut in until another helps.
        let first = self.first_fields.iter().flat_map(|fields| fields.iter());
        let may_be_out = first
            .zip(belief.me().fields())
            .any(|(first, now)| first != now && now.as_f64().is_none_or(|number| number <= 0.0));
        is_in_play && !may_be_out && has_way_out(belief)
    }

    fn has_tried_everything(&self, belief: &Belief) -> bool {
        let game = belief.description();
        let all_tried = |commands: Vec<Command>| commands.iter().all(|it| self.tried.contains(it));
        all_tried(strides(game))
            && other_actions(game).all(|action| {
                let near = belief.in_sight().filter(|known| belief.is_near(known));
                let near = near.filter(|known| is_aimed_at(action, belief, known));
                let ids: Vec<Value> = near.map(|known| known.id().clone().into()).collect();
                all_commands(action, &ids).is_none_or(all_tried)
            })
    }
}

/// Whether the map shows somewhere to go. Only a grid can show that there is nowhere.
fn has_way_out(belief: &Belief) -> bool {
    let Some(grid) = known_grid(belief) else { return true };
    let mut has_way = false;
    playproof_nav::grid::moves_from(grid, belief.position().cell(), |cell, _| {
        has_way |= belief.in_sight().all(|known| known.position().cell() != cell);
    });
    has_way
}
