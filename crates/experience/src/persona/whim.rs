//! What draws a player away from a goal for a few steps.

use playproof_core::belief::{Belief, Known, holds, place_of};
use playproof_core::goal::{Choice, Goal, Skill, Turn, by_skill, command, wait};
use playproof_core::navigate::{Aim, Errand, Stride};
use playproof_core::random::Random;
use playproof_core::tactic::{Effect, act_on};
use playproof_protocol::{Command, Movement, Text};

use super::Persona;
use crate::noticing::{finds, kind_of};

/// The chances at each step, for the most extreme weight. They are low enough that what a whim
/// undoes is less than what the steps between whims achieve, so every goal still ends.
const WANDER_CHANCE: f64 = 0.03;
const LAPSE_CHANCE: f64 = 0.03;
const SLIP_CHANCE: f64 = 0.3;
const STRIKE_CHANCE: f64 = 0.9;
/// The most steps of a walk to something, of an aimless walk, and of a hesitation.
const LONGEST_DETOUR: u32 = 30;
const LONGEST_WANDER: u32 = 10;
const HESITATION: u64 = 4;

pub(super) fn distracted(persona: Persona, goal: Goal) -> Goal {
    by_skill(Distracted { persona, goal: Some(goal) })
}

#[derive(Clone)]
struct Distracted {
    persona: Persona,
    goal: Option<Goal>,
}

impl Skill for Distracted {
    fn is_done(&mut self, _: &Belief) -> bool {
        self.goal.is_none()
    }

    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        // A guard has no random stream, so it gets one for each step from a seed drawn here.
        let (persona, seed) = (self.persona, turn.random.below(u32::MAX as usize) as u64);
        let whim =
            move |belief: &Belief| whim(persona, belief, &mut Random::new(seed, belief.step()));
        let whims = act_on("persona", whim, |_, goal| Effect::Before(goal));
        self.goal.take().map_or(Choice::Done, |goal| Choice::Before(goal.interrupted_by(whims)))
    }
}

/// Every whim takes a step, or the same one would come again at once.
fn whim(persona: Persona, belief: &Belief, random: &mut Random) -> Option<Goal> {
    let Persona { curiosity, aggression, caution, memory, skill } = persona;
    // All are drawn every time, so that a change to one weight leaves the others' luck alone.
    let [strike, charge, freeze, inspect, wander, lapse, slip] =
        [(); 7].map(|()| random.fraction());
    let is_hazard = |known: &&Known| kind_of(belief, known).hazard.is_some();
    let is_foe = |known: &&Known| is_hazard(known) && kind_of(belief, known).operated_by.is_some();
    let is_curious = |known: &&Known| {
        !is_hazard(known) && !kind_of(belief, known).moves && !is_ending(belief, known)
    };
    let toward = |known: &Known| Some(Aim::Entity(place_of(belief, known.id())?));
    let can_walk = belief.description().movement != Movement::None;

    if strike < aggression * STRIKE_CHANCE
        && let Some(foe) = belief.in_sight().filter(is_foe).find(|foe| belief.is_near(foe))
    {
        let action = kind_of(belief, foe).operated_by.clone()?;
        return Some(command(Command::new(action).arg(foe.id().clone())).named("attack"));
    }
    if can_walk
        && charge < aggression
        && let Some(foe) = finds(belief).find(is_foe)
    {
        return Some(detour("charge", toward(foe)?, LONGEST_DETOUR));
    }
    if freeze < 2.0 * caution - 1.0 && finds(belief).any(|known| is_hazard(&known)) {
        return Some(wait(HESITATION).named("hesitate"));
    }
    if can_walk
        && inspect < curiosity
        && let Some(find) = finds(belief).find(is_curious)
    {
        return Some(detour("have a look", toward(find)?, LONGEST_DETOUR));
    }
    if can_walk && wander < curiosity * WANDER_CHANCE {
        return Some(detour("wander", Aim::SafeFrontier, LONGEST_WANDER));
    }
    if can_walk && lapse < (1.0 - memory) * LAPSE_CHANCE {
        let unseen = belief.entities().filter(|known| !known.in_sight());
        if let Some(forgotten) = unseen.max_by_key(|known| known.last_seen()) {
            return Some(detour(
                "go back to check",
                Aim::Spot(forgotten.seen_from()),
                LONGEST_WANDER,
            ));
        }
    }
    (slip < (1.0 - skill) * SLIP_CHANCE).then(|| fumble(belief, random).named("fumble"))
}

fn is_ending(belief: &Belief, known: &Known) -> bool {
    let kind = kind_of(belief, known);
    holds(&kind.ends_game, kind, known)
}

/// A late step, or one the wrong way. It never ends the game by touching the exit.
fn fumble(belief: &Belief, random: &mut Random) -> Goal {
    let is_by_exit =
        belief.in_sight().any(|it| is_ending(belief, it) && belief.distance_to(it) <= 2.0);
    let way = [(1, 0), (0, 1), (-1, 0), (0, -1)].get(random.below(8)).filter(|_| !is_by_exit);
    let stray = way.zip(belief.description().movement.action());
    stray.map_or(wait(1), |((dx, dz), action)| {
        command(Command::new(action.clone()).arg(*dx).arg(*dz))
    })
}

fn detour(name: &str, aim: Aim, steps: u32) -> Goal {
    by_skill(Detour { aim, errand: None, steps }).named(name)
}

#[derive(Clone)]
struct Detour {
    aim: Aim,
    errand: Option<Errand>,
    steps: u32,
}

impl Skill for Detour {
    fn is_done(&mut self, belief: &Belief) -> bool {
        self.steps == 0 || belief.over()
    }

    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        self.steps -= 1;
        let errand = self.errand.get_or_insert_with(|| Errand::new(self.aim, turn.belief));
        match errand.stride(turn.belief, turn.random) {
            Stride::Take(step) => step,
            Stride::Arrived | Stride::Blocked => {
                self.steps = 0;
                Choice::Act(Text::new_static("look around"), None)
            }
        }
    }
}
