//! Trying each interaction in turn, and again whenever another may have enabled it.

use std::collections::VecDeque;
use std::sync::Arc;

use playproof_core::belief::Belief;
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Attempt, Choice, Goal, Skill, Turn, by_skill};
use playproof_protocol::Text;

use super::effects::{Appearance, Noise};
use super::falling::{has_player_fallen, opening};
use super::habits::Memory;
use super::interaction::{Interaction, Offer, Warrant, offers};
use super::miss::if_possible;
use super::rig::{HANDS, HEAD, floor, play_area, position, scene};
use super::things::{Bounds, surroundings};
use crate::pilot::Condition;
use crate::pilot::vector::Vector;

/// How often `solve` tries everything.
const ROUNDS: usize = 3;
/// How often one interaction is tried again in a round.
const MOST_REPEATS: usize = 4;
/// What is this near to a hand or the head at the start is taken to be the player's.
const ON_THE_PLAYER: f64 = 0.15;

/// Picks the next interaction, and learns from each.
#[derive(Clone, Default)]
pub struct Tour {
    tried: Vec<Interaction>,
    /// What comes before anything new.
    queue: VecDeque<Offer>,
    /// What should have worked, and didn't.
    failed: Vec<Offer>,
    /// The places of which something came.
    rewarding: Vec<Offer>,
    has_encore: bool,
    grabbed: Vec<Text>,
    /// Each thing that was left at a target.
    lying: Vec<(Text, Text)>,
    ignored: Vec<Text>,
    noise: Noise,
    /// The world, and the middle of the play area, before the last interaction.
    before: (Appearance, Vector),
    ground: f64,
    scene: String,
}

impl Tour {
    /// Takes in a world that has just begun. [`opening`] comes next, and then [`settled`](Self::settled).
    pub fn begin(&mut self, belief: &Belief) {
        self.lying.clear();
        self.scene = scene(belief).into();
        (self.before, self.ground) =
            ((Appearance::of(belief, None), play_area(belief).0), floor(belief));
        let parts = [HEAD, HANDS[0], HANDS[1]].map(|it| position(belief, it));
        let is_close =
            |it: Bounds| parts.iter().any(|at| (it.centre - *at).length() < ON_THE_PLAYER);
        let close = surroundings(belief).filter(|it| is_close(Bounds::around(it)));
        self.ignored = close.map(|it| it.id().clone()).collect();
    }

    /// Takes in what has changed with no input.
    pub fn settled(&mut self, belief: &Belief) {
        self.noise = Appearance::of(belief, None).changes(&self.before.0, &Noise::default());
    }

    /// Whether the player has walked off the world.
    pub fn is_lost(&self, belief: &Belief) -> bool {
        has_player_fallen(belief, self.ground)
    }

    /// Whether play has gone on to another scene, where the same ids may mean other things.
    pub fn has_left(&self, belief: &Belief) -> bool {
        scene(belief) != self.scene
    }

    /// All that is on offer now.
    pub fn offers(&self, belief: &Belief) -> Vec<Offer> {
        offers(belief, &self.grabbed, &self.ignored)
    }

    /// What to try now, if anything is left.
    pub fn next(&mut self, belief: &Belief) -> Option<Offer> {
        if self.queue.is_empty() {
            let all = self.offers(belief);
            let is_new = |it: &&Offer| !self.tried.contains(&it.interaction);
            self.queue.extend(all.iter().find(is_new).cloned());
            // A puzzle may want several things in their places at once.
            if self.queue.is_empty() && !std::mem::replace(&mut self.has_encore, true) {
                let is_undone = |it: &&Offer| {
                    !self.lying.iter().any(|(id, at)| {
                        it.interaction == Interaction::Place(id.clone(), at.clone())
                    })
                };
                if self.rewarding.iter().any(|it| is_undone(&it)) {
                    self.queue.extend(
                        self.rewarding
                            .iter()
                            .chain(all.iter().filter(|it| is_marked_select(it)))
                            .cloned(),
                    );
                }
                self.queue.extend(
                    self.failed
                        .iter()
                        .filter(|it| matches!(it.interaction, Interaction::Grab(_)))
                        .cloned(),
                );
            }
        }
        // What was left at a target is in the way of the next thing.
        if let Interaction::Place(id, target) = &self.queue.front()?.interaction
            && let Some(at) = self
                .lying
                .iter()
                .position(|(it, at)| it != id && (at == target || at == id || it == target))
        {
            let interaction = Interaction::Grab(self.lying.remove(at).0);
            return Some(Offer { interaction, warrant: Warrant::Guessed });
        }
        self.queue.pop_front()
    }

    /// The goal of trying this now.
    pub fn goal(&mut self, belief: &Belief, offer: &Offer) -> Goal {
        self.tried.push(offer.interaction.clone());
        self.before = (Appearance::of(belief, offer.interaction.handled()), play_area(belief).0);
        offer.goal(&self.noise)
    }

    /// Takes in how that ended, and tells whether anything came of it.
    pub fn note(&mut self, belief: &Belief, memory: &Memory, offer: &Offer, is_done: bool) -> bool {
        let Offer { interaction, warrant } = offer;
        let now = Appearance::of(belief, interaction.handled());
        let has_effect = !now.changes(&self.before.0, &self.noise).is_empty();
        if matches!(interaction, Interaction::Select(_)) {
            memory.lock().has_travelled |= (play_area(belief).0 - self.before.1).length() > 1.0;
        }
        self.failed.retain(|it| it.interaction != *interaction);
        if !is_done {
            self.failed.extend((*warrant != Warrant::Guessed).then(|| offer.clone()));
            return false;
        }
        let was_lying = self.lying.iter().any(|it| Some(&it.0) == interaction.handled());
        self.lying.retain(|it| Some(&it.0) != interaction.handled());
        match interaction {
            Interaction::Grab(id) if !self.grabbed.contains(id) => self.grabbed.push(id.clone()),
            Interaction::Place(id, target) => {
                self.lying.push((id.clone(), target.clone()));
                let is_own = |it: &Offer| it.interaction.handled() == Some(id);
                // Taking a thing from its right place has an effect too.
                if has_effect
                    && !(was_lying && self.rewarding.iter().any(is_own))
                    && !self.has_encore
                {
                    self.rewarding.push(offer.clone());
                }
                if has_effect || (*warrant == Warrant::Marked && !was_lying) {
                    self.repeat(self.offers(belief).into_iter().filter(is_marked_select));
                }
            }
            _ => {}
        }
        if has_effect && !matches!(interaction, Interaction::Grab(_) | Interaction::Stretch(_)) {
            let failed = self.failed.clone().into_iter();
            self.repeat(failed.filter(|it| matches!(it.interaction, Interaction::Grab(_))));
        }
        has_effect || matches!(interaction, Interaction::Grab(_) | Interaction::Stretch(_))
    }

    fn repeat(&mut self, offers: impl Iterator<Item = Offer>) {
        for offer in offers {
            let tries = self.tried.iter().filter(|it| **it == offer.interaction).count();
            if tries <= MOST_REPEATS && !self.queue.contains(&offer) {
                self.queue.push_back(offer);
            }
        }
    }
}

fn is_marked_select(offer: &Offer) -> bool {
    offer.warrant == Warrant::Marked && matches!(offer.interaction, Interaction::Select(_))
}

/// Tries each interaction once or, given a condition, round after round until that holds.
pub fn tour(condition: Option<(Text, Arc<dyn Condition>)>) -> Goal {
    let (tour, elsewhere) = Default::default();
    by_skill(Touring { condition, tour, elsewhere, stage: Stage::Unbegun, round: 1 })
}

#[derive(Clone)]
struct Touring {
    condition: Option<(Text, Arc<dyn Condition>)>,
    tour: Tour,
    /// The tours of the scenes that play has left.
    elsewhere: Vec<Tour>,
    stage: Stage,
    round: usize,
}

#[derive(Clone)]
enum Stage {
    Unbegun,
    Opening,
    /// It also says whether that has gone well.
    Trying(Offer, bool),
}

impl Skill for Touring {
    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        let (memory, belief) = (Memory::of(turn), &*turn.belief);
        if self.condition.as_ref().is_some_and(|(_, it)| it.holds(belief)) {
            return Choice::Done;
        }
        if self.tour.has_left(belief) {
            let known = self.elsewhere.iter().position(|it| !it.has_left(belief));
            let tour = known.map(|it| self.elsewhere.remove(it)).unwrap_or_default();
            self.elsewhere.push(std::mem::replace(&mut self.tour, tour));
            self.stage = Stage::Unbegun;
        }
        match std::mem::replace(&mut self.stage, Stage::Opening) {
            Stage::Unbegun => {
                self.tour.begin(belief);
                return Choice::Before(if_possible(opening()));
            }
            Stage::Opening => self.tour.settled(belief),
            Stage::Trying(offer, is_done) => _ = self.tour.note(belief, &memory, &offer, is_done),
        }
        loop {
            if let Some(offer) = self.tour.next(belief) {
                let goal = self.tour.goal(belief, &offer);
                self.stage = Stage::Trying(offer, true);
                return Choice::Before(goal);
            }
            let Some((text, _)) = &self.condition else { return Choice::Done };
            if self.round == ROUNDS {
                let account = format!(
                    "`{text}` found no way in {ROUNDS} rounds of all {} interactions; other orders were not tried",
                    self.tour.offers(belief).len()
                );
                return Choice::Failed(Finding::new(Reason::NoWayFound, account));
            }
            self.round += 1;
            for tour in self.elsewhere.iter_mut().chain([&mut self.tour]) {
                (tour.tried, tour.has_encore) = (Vec::new(), false);
            }
        }
    }

    fn resume(&mut self, result: Attempt) -> Attempt {
        if let Stage::Trying(_, is_done) = &mut self.stage {
            *is_done = result.is_ok();
        }
        result.or_else(
            |finding| if finding.reason == Reason::NoWayFound { Ok(()) } else { Err(finding) },
        )
    }
}
