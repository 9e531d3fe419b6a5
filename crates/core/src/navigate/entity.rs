//! `reach(id)`, `interact(id)` and `look(id)`.

use playproof_protocol::{Command, Text};

use super::failure;
use super::navigator::{Closeness, Lazy, Move, Place, Quest, can_block, kind_of};
use crate::belief::{Belief, holds};
use crate::goal::{Choice, Skill, Turn};

/// How many times a target may be seen to move, or be lost and found, before the chase is given up.
const LONGEST_CHASE: u32 = 1000;
const MOST_LOSSES: u32 = 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Reach,
    Interact,
    Look,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Going to where it was last seen.
    Direct,
    /// There is no way there: going to where it was last seen from.
    Vantage,
    /// It can't be seen from there either: trying other places.
    Hidden,
    /// It isn't where it was last seen.
    Lost,
    /// There is no way next to it, but the game's reach may bridge the gap.
    Stretching,
    Operated,
}

#[derive(Clone)]
pub(super) struct Seek {
    purpose: Purpose,
    id: Text,
    stage: Stage,
    navigator: Lazy,
    has_moved: bool,
    chased: u32,
    losses: u32,
}

impl Seek {
    pub fn new(purpose: Purpose, id: Text) -> Self {
        let (stage, navigator) = (Stage::Direct, Lazy::default());
        Self { purpose, id, stage, navigator, has_moved: false, chased: 0, losses: 0 }
    }

    fn place(&self, belief: &Belief, target: usize) -> Place {
        let known = &belief.known[target];
        let kind = kind_of(belief, known);
        let closeness = if self.stage == Stage::Stretching {
            Closeness::InReach
        } else if can_block(kind) || self.purpose == Purpose::Look {
            Closeness::Beside
        } else {
            Closeness::On
        };
        Place { point: known.position(), closeness, entity: Some(target) }
    }

    fn has_arrived(&mut self, belief: &Belief, target: usize) -> bool {
        let (known, place) = (&belief.known[target], self.place(belief, target));
        // Something that is picked up vanishes in the very step that reaches it.
        let was_just_taken = self.has_moved
            && place.closeness == Closeness::On
            && known.last_seen() + 1 >= belief.step()
            && (known.destroyed() || !kind_of(belief, known).moves);
        (known.in_sight() || was_just_taken) && self.navigator.get(belief).is_at(belief, &place)
    }

    /// Whether it is within reach, and only someone standing on it keeps the agent off.
    fn is_crowded_out(belief: &Belief, target: usize) -> bool {
        let known = &belief.known[target];
        known.in_sight()
            && belief.is_near(known)
            && belief.in_sight().any(|other| {
                let kind = kind_of(belief, other);
                kind.moves
                    && other.id() != known.id()
                    && other.position().distance(known.position()) < 0.5
                    && holds(&kind.blocks, kind, other)
            })
    }

    fn pursue(&mut self, turn: &mut Turn<'_>, target: usize) -> Option<Move> {
        let known = &turn.belief.known[target];
        let (vantage, in_sight) = (known.seen_from(), known.in_sight());
        let kind = kind_of(turn.belief, known);
        let (may_have_left, is_solid) = (kind.moves && !in_sight, can_block(kind));
        if self.stage == Stage::Lost && in_sight {
            (self.stage, self.losses) = (Stage::Direct, self.losses + 1);
        }
        loop {
            let place = self.place(turn.belief, target);
            let navigator = self.navigator.get(turn.belief);
            if navigator.is_at(turn.belief, &place) && self.stage != Stage::Stretching {
                self.stage = Stage::Lost;
            }
            let (lure, sweep) = (Some(place.point), Some(self.losses));
            let quest = Quest { wanted: Some(place), lure, sweep };
            let (step, next) = match self.stage {
                Stage::Direct if self.purpose == Purpose::Look => {
                    (navigator.go_to(turn, &place), Some(Stage::Vantage))
                }
                Stage::Direct => {
                    let quest = Quest { sweep: sweep.filter(|_| may_have_left), ..quest };
                    let step =
                        navigator.go_to(turn, &place).or_else(|| navigator.search(turn, &quest));
                    // Any shorter reach spans only the cells next to it.
                    let may_stretch = is_solid && turn.belief.description.reach >= 2.0;
                    (step, may_stretch.then_some(Stage::Stretching))
                }
                Stage::Vantage => {
                    let vantage = navigator.place_at(turn.belief, vantage);
                    let is_there = navigator.is_at(turn.belief, &vantage);
                    let step = if is_there { None } else { navigator.go_to(turn, &vantage) };
                    (step, Some(Stage::Hidden))
                }
                Stage::Hidden => (navigator.search(turn, &quest), None),
                Stage::Lost => (navigator.search(turn, &Quest { wanted: None, ..quest }), None),
                Stage::Stretching if !navigator.is_at(turn.belief, &place) => {
                    (navigator.go_to(turn, &place), None)
                }
                Stage::Stretching | Stage::Operated => (None, None),
            };
            match next {
                Some(stage) if step.is_none() => self.stage = stage,
                _ => return step,
            }
        }
    }

    fn decide_known(&mut self, turn: &mut Turn<'_>, target: usize) -> Choice {
        let (belief, id) = (&*turn.belief, self.id.clone());
        let known = &belief.known[target];
        let kind = kind_of(belief, known);
        if known.destroyed() {
            return failure::unreachable(format!("`{id}` no longer exists"));
        }
        let action = kind.operated_by.clone().filter(|_| self.purpose == Purpose::Interact);
        if self.purpose == Purpose::Interact && action.is_none() {
            return failure::inoperable(belief, known);
        }
        let has_moved = known.previous().is_some_and(|was| was.position() != known.position());
        self.chased += u32::from(has_moved && known.changed_at() == belief.step());
        let is_crowded_out = action.is_some() && Self::is_crowded_out(belief, target);

        if !is_crowded_out && !self.has_arrived(belief, target) {
            if self.chased > LONGEST_CHASE || self.losses > MOST_LOSSES {
                return failure::no_way_found(format!("`{id}` keeps moving away"));
            }
            if let Some(step) = self.pursue(turn, target) {
                self.has_moved = true;
                return step.into();
            }
            // The agent may stand within reach already, now that it settles for that.
            if !self.has_arrived(turn.belief, target) {
                return self.give_up(turn.belief, target);
            }
        }
        let Some(action) = action else { return Choice::Done };
        self.stage = Stage::Operated;
        Move::Send(Command::new(action).arg(id)).into()
    }

    fn give_up(&mut self, belief: &Belief, target: usize) -> Choice {
        let (known, place) = (&belief.known[target], self.place(belief, target));
        if self.stage == Stage::Lost {
            let obstruction = self.navigator.get(belief).obstruction(belief, None);
            return failure::lost(belief, known, &obstruction);
        }
        let obstruction = self.navigator.get(belief).obstruction(belief, Some(&place));
        let subject = format!("`{}`, last seen at {},", self.id, known.position());
        failure::cut_off(belief, &subject, &obstruction)
    }
}

impl Skill for Seek {
    fn is_done(&mut self, belief: &Belief) -> bool {
        // The goal begins now, even if an interrupt takes the first steps.
        self.navigator.get(belief);
        let Some(target) = belief.place_of(&self.id) else { return false };
        match self.purpose {
            Purpose::Reach => self.has_arrived(belief, target),
            Purpose::Interact => self.stage == Stage::Operated,
            Purpose::Look => belief.known[target].in_sight(),
        }
    }

    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        if let Some(target) = turn.belief.place_of(&self.id) {
            return self.decide_known(turn, target);
        }
        if self.id == *turn.belief.id() {
            return failure::unreachable(format!("`{}` is the acting agent itself", self.id));
        }
        let navigator = self.navigator.get(turn.belief);
        match navigator.search(turn, &Quest::default()) {
            Some(step) => step.into(),
            None => {
                let obstruction = navigator.obstruction(turn.belief, None);
                failure::never_seen(turn.belief, &self.id, &obstruction)
            }
        }
    }
}
