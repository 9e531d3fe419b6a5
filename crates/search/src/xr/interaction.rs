//! Everything that can be selected, grabbed or put somewhere.

use std::fmt;

use playproof_core::belief::{Belief, Known};
use playproof_core::goal::{Goal, choose, seq, success};
use playproof_protocol::Text;

use super::aiming::{pointing_hand, select_with};
use super::carrying::{dropping, placing};
use super::effects::{Appearance, Noise};
use super::falling::{needed, stays_in_the_world};
use super::gestures::{dragging, stretching, stretching_in_place};
use super::habits::learn;
use super::miss::{branch, failure, if_possible, or_else, spelt_call};
use super::rig::{
    FRAMES_TO_NOTICE, HANDS, HEAD, click, open, other_hand, pause, position, range, rest, settle,
    unless_over,
};
use super::things::{Bounds, entity_field, is, is_hidden, is_within, surroundings, with_thing};
use super::travel::bring;

/// Where a game doesn't say what is interactive, so many things up to these sizes are tried.
const GRABBED: (usize, f64) = (30, 1.0);
const SELECTED: (usize, f64) = (30, 2.0);
const FILLED: (usize, f64) = (8, 2.0);

/// One thing that a player can do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Interaction {
    Select(Text),
    Grab(Text),
    Stretch(Text),
    Place(Text, Text),
    /// The gesture of placing, with a thing that stays where it is.
    Drag(Text, Text),
}

/// Why an interaction should be possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Warrant {
    /// The scene says so.
    Marked,
    /// The thing is like one that has been grabbed.
    Alike,
    /// It has the right size.
    Guessed,
}

/// An interaction to try.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Offer {
    pub interaction: Interaction,
    pub warrant: Warrant,
}

impl fmt::Display for Interaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Select(id) => spelt_call("select", &[id]),
            Self::Grab(id) => spelt_call("grab", &[id]),
            Self::Stretch(id) => spelt_call("stretch", &[id]),
            Self::Place(id, target) => spelt_call("place", &[id, target]),
            Self::Drag(id, target) => spelt_call("drag", &[id, target]),
        })
    }
}

impl Interaction {
    /// The statement of a test that does what trying it does.
    pub fn statement(&self) -> String {
        match self {
            Self::Grab(id) => spelt_call("drop", &[id]),
            _ => self.to_string(),
        }
    }

    /// The thing that it takes in a hand.
    pub(super) fn handled(&self) -> Option<&Text> {
        match self {
            Self::Select(_) | Self::Drag(..) => None,
            Self::Grab(id) | Self::Stretch(id) | Self::Place(id, _) => Some(id),
        }
    }
}

impl Offer {
    /// Tries it, leaves both hands empty, and sees that nothing has fallen out of the world.
    pub(super) fn goal(&self, noise: &Noise) -> Goal {
        let is_guessing = self.warrant == Warrant::Guessed;
        let goal = match &self.interaction {
            Interaction::Select(id) => selecting(id, is_guessing, noise),
            Interaction::Grab(id) => dropping(id),
            Interaction::Stretch(id) if is_guessing => stretching_in_place(id),
            Interaction::Stretch(id) => stretching(id),
            Interaction::Drag(id, target) => dragging(id, target),
            Interaction::Place(id, target) => placing(id, target),
        };
        let open = || seq(HANDS.map(open));
        let attempt = or_else(goal, move |miss| seq([open(), miss.fail()]));
        let watched = choose(move |belief| {
            seq([attempt.clone(), open(), stays_in_the_world(needed(belief))])
        });
        let guessing = |is_guessing| learn(move |habits| habits.is_guessing = is_guessing);
        let done =
            branch(watched, guessing(false), move |miss| seq([guessing(false), miss.fail()]));
        seq([guessing(is_guessing), done]).named(self.interaction.statement())
    }
}

/// Selects by a ray. While nothing comes of it, it goes on to the other hand, and to a touch.
fn selecting(id: &Text, is_guessing: bool, noise: &Noise) -> Goal {
    let (id, noise) = (id.clone(), noise.clone());
    choose(move |belief| {
        let (hand, before, noise) =
            (pointing_hand(belief), Appearance::of(belief, None), noise.clone());
        let is_unmoved =
            move |now: &Belief| Appearance::of(now, None).changes(&before, &noise).is_empty();
        let failing_that = |goal: Goal| {
            let is_unmoved = is_unmoved.clone();
            unless_over(choose(move |now| if is_unmoved(now) { goal.clone() } else { success() }))
        };
        let touch = with_thing(&id, move |_, _, thing| {
            let back = unless_over(seq([rest(hand), settle()]));
            seq([bring(hand, thing.centre), pause(FRAMES_TO_NOTICE), click(hand, "trigger"), back])
        });
        let has_rival = range(belief, hand).is_none() || range(belief, other_hand(hand)).is_some();
        let other =
            if has_rival && !is_guessing { select_with(other_hand(hand), &id) } else { success() };
        let further = seq([other, touch.clone()].map(|it| failing_that(if_possible(it))));
        let is_unmoved = is_unmoved.clone();
        // What no ray gets at may still be touched.
        branch(select_with(hand, &id), further, move |miss| {
            let is_unmoved = is_unmoved.clone();
            let judge =
                choose(
                    move |now| {
                        if is_unmoved(now) { failure(miss.message.clone()) } else { success() }
                    },
                );
            seq([if_possible(touch.clone()), judge])
        })
    })
}

/// What there is to try now, in the order in which to. `grabbed` are the things that have followed a hand.
pub(super) fn offers(belief: &Belief, grabbed: &[Text], ignored: &[Text]) -> Vec<Offer> {
    let head = position(belief, HEAD);
    let is_there =
        |it: &&Known| !is_hidden(belief, it.id()) && Bounds::around(it).longest_side() > 1e-3;
    let things: Vec<_> = surroundings(belief).filter(is_there).collect();
    let families: Vec<_> = grabbed.iter().filter_map(|id| family(belief, id)).collect();
    let is_loose = |id: &Text| is(belief, id, "grabbable") || grabbed.contains(id);
    let loose: Vec<_> = things.iter().map(|it| it.id()).filter(|it| is_loose(it)).collect();
    let candidates = |mark: &str, (most, largest): (usize, f64)| -> Vec<(Text, Warrant)> {
        let (marked, others): (Vec<&Known>, _) =
            things.iter().partition(|it| is(belief, it.id(), mark));
        let is_worth = |it: &&Known| {
            let (id, is_grab) = (it.id(), mark == "grabbable");
            let is_taken = loose
                .iter()
                .any(|whole| is_within(belief, id, whole) && !(is_grab && id == *whole));
            let is_other = ["selectable", "receives"].iter().any(|role| is(belief, id, role));
            Bounds::around(it).longest_side() <= largest
                && !is_taken
                && !is_other
                && !ignored.contains(id)
        };
        let mut guesses: Vec<_> = others.into_iter().filter(is_worth).collect();
        guesses.sort_by(|a, b| Bounds::around(a).gap(head).total_cmp(&Bounds::around(b).gap(head)));
        let guess = |it: &Known| match mark == "grabbable"
            && family(belief, it.id()).is_some_and(|it| families.contains(&it))
        {
            true => (it.id().clone(), Warrant::Alike),
            false => (it.id().clone(), Warrant::Guessed),
        };
        let marked = marked.into_iter().map(|it| (it.id().clone(), Warrant::Marked));
        marked.chain(guesses.into_iter().take(most).map(guess)).collect()
    };
    let mut all = Vec::new();
    let mut add = |interaction, warrant| all.push(Offer { interaction, warrant });
    for (id, warrant) in candidates("selectable", SELECTED) {
        add(Interaction::Select(id), warrant);
    }
    for (id, warrant) in candidates("grabbable", GRABBED) {
        add(Interaction::Grab(id), warrant);
    }
    let targets = candidates("receives", FILLED);
    for id in grabbed.iter().filter(|id| Bounds::of(belief, id).is_some()) {
        if is(belief, id, "stretchable") {
            add(Interaction::Stretch(id.clone()), Warrant::Marked);
        }
        for (target, warrant) in targets.iter().filter(|it| !is_within(belief, &it.0, id)) {
            add(Interaction::Place(id.clone(), target.clone()), *warrant);
        }
    }
    for id in things.iter().map(|it| it.id()).filter(|it| !grabbed.contains(it)) {
        if is(belief, id, "stretchable") {
            add(Interaction::Stretch(id.clone()), Warrant::Guessed);
        }
        let marked = targets.iter().filter(|it| it.1 == Warrant::Marked && it.0 != *id);
        for (target, _) in marked.filter(|_| is(belief, id, "draggable")) {
            add(Interaction::Drag(id.clone(), target.clone()), Warrant::Guessed);
        }
    }
    // There are many more places than things, so those come last.
    all.sort_by_key(|it| {
        (matches!(it.interaction, Interaction::Place(..) | Interaction::Drag(..)), it.warrant)
    });
    all
}

/// What the engine says that a thing has in common with others of its sort.
fn family<'a>(belief: &'a Belief, id: &str) -> Option<&'a str> {
    entity_field(belief, belief.entity(id)?, "family")?.as_str().filter(|it| !it.is_empty())
}
