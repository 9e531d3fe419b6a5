//! Exploring an XR world: trying everything that can be selected, grabbed or put somewhere.

use std::collections::BTreeMap;

use playproof_core::belief::Belief;
use playproof_core::episode::Pursuit;
use playproof_core::finding::{Finding, Reason};
use playproof_core::random::Random;
use playproof_protocol::{Text, Value};
use playproof_search::xr::{Interaction, interactions};

use crate::harness::Harness;

const STEPS_BETWEEN_INSIGHTS: u64 = 15;

/// What came of each interaction that is known to be on offer: nothing, or why it wasn't done.
pub type Interactions = BTreeMap<Interaction, Option<String>>;

/// Tries each in turn, and then those that failed again, from the start. It gives the finding that
/// the world never answered, if it didn't.
pub fn run(harness: &mut Harness<'_>) -> Option<Box<Finding>> {
    let mut tour = Tour { harness, grabbed: Vec::new(), has_answered: false };
    tour.harness.restart(|_, _| {});
    let mut tried = Vec::new();
    while let Some((next, is_marked)) = tour.untried(&tried) {
        tried.push(next.clone());
        tour.attempt(next, is_marked);
    }
    // An earlier interaction may have moved a thing, or may have been needed first.
    for is_fresh in [false, true] {
        let all = tour.harness.ledger.surveyor.coverage.interactions.iter();
        let undone: Vec<_> = all.filter(|(_, why)| why.is_some()).map(|it| it.0.clone()).collect();
        for next in undone {
            if is_fresh && !tour.harness.is_finished() {
                tour.start_again();
            }
            tour.attempt(next, true);
        }
    }
    tour.harness.end_branch();
    let message = "nothing answered to being selected or grabbed, so only idling was checked";
    (!tour.has_answered).then(|| Finding::new(Reason::NoResponse, message))
}

struct Tour<'a, 'b> {
    harness: &'a mut Harness<'b>,
    grabbed: Vec<Text>,
    has_answered: bool,
}

/// What a world shows, apart from where things are.
fn appearance(belief: &Belief) -> Vec<Value> {
    let things = belief.in_sight().flat_map(|known| known.state().fields());
    belief.game().fields().iter().chain(things).cloned().collect()
}

impl Tour<'_, '_> {
    fn untried(&mut self, tried: &[Interaction]) -> Option<(Interaction, bool)> {
        if !self.harness.play.can_step() && !self.harness.is_finished() {
            self.start_again();
        }
        let all = interactions(self.harness.play.belief(), &self.grabbed);
        all.into_iter().find(|(it, _)| !tried.contains(it))
    }

    fn start_again(&mut self) {
        self.harness.end_branch();
        self.harness.restart(|_, _| {});
    }

    /// One that the game doesn't mark counts only if something comes of it.
    fn attempt(&mut self, interaction: Interaction, is_marked: bool) {
        let before = appearance(self.harness.play.belief());
        let failure = self.pursue(&interaction).err();
        let is_grab = failure.is_none() && matches!(interaction, Interaction::Grab(_));
        let has_effect = is_grab || before != appearance(self.harness.play.belief());
        self.has_answered |= failure.is_none() && (has_effect || is_marked);
        if let Interaction::Grab(id) = &interaction
            && is_grab
            && !self.grabbed.contains(id)
        {
            self.grabbed.push(id.clone());
        }
        if is_marked || (failure.is_none() && has_effect) {
            let known = self.harness.ledger.surveyor.coverage.interactions.entry(interaction);
            // The first reason is the one that later play hasn't disturbed.
            let why = known.or_insert_with(|| failure.clone());
            why.take_if(|_| failure.is_none());
        }
    }

    fn pursue(&mut self, interaction: &Interaction) -> Result<(), String> {
        let (mut goal, mut random) = (Pursuit::new(interaction.goal()), Random::new(0, 0));
        while self.harness.may_step() {
            let session = &mut self.harness.play.now.session;
            let Some(next) = session.pursue(&mut goal, &mut random).map_err(|it| it.message)?
            else {
                return Ok(());
            };
            session.ask_for_insight(session.frame().step.is_multiple_of(STEPS_BETWEEN_INSIGHTS));
            self.harness.step(next);
        }
        match self.harness.play.belief().over() {
            true => Ok(()),
            false if self.harness.is_finished() => Err("exploring ended first".into()),
            false => Err("the game broke down".into()),
        }
    }
}
