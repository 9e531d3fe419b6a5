//! Sharing the grid with entities that move. They count only while they are in sight.

use playproof_nav::grid::{Cost, Obstacles, Path, Tiles, moves_from};
use playproof_protocol::{Cell, Kind, Point};

use super::view::View;
use crate::belief::terrain::{bars_entry, each_endangered};
use crate::belief::{Belief, Known, holds};
use crate::navigate::navigator::{Place, kind_of};
use crate::random::Random;

/// The extra steps worth walking round a blocker that may yet move on, one that is in the way now,
/// and one that the agent has lost patience with.
const PASSING: u16 = 4;
const IN_THE_WAY: u16 = 10;
const STUBBORN: u16 = 1000;
/// The longest way back to a passing place, in steps.
const LONGEST_RETREAT: Cost = Cost::of_steps(200);
/// How long to stand aside for a blocker that doesn't come.
const LONGEST_STILLNESS: u32 = 7;

#[derive(Clone, Default)]
pub(super) struct Traffic {
    pub jam: Option<Jam>,
    pub retreat: Option<Retreat>,
}

/// Being held up at one cell.
#[derive(Clone, Copy)]
pub(super) struct Jam {
    pub at: Cell,
    pub waited: u32,
    /// How long to wait before taking a long way round or giving way.
    pub patience: u32,
    /// Whether to stand still at first, and let the other step aside.
    pub has_right_of_way: bool,
}

impl Jam {
    /// Two agents that did the same would mirror each other for ever. So the one declared first
    /// has the right of way, and with strangers chance decides.
    pub fn new(belief: &Belief, blocker: usize, random: &mut Random) -> Self {
        let blocker = &belief.known[blocker];
        let rank = belief.description.agents.iter().position(|agent| agent.id == *blocker.id());
        let (patience, has_right_of_way) = match rank {
            _ if kind_of(belief, blocker).hazard.is_some() => (0, false),
            Some(rank) if belief.agent < rank => (7, true),
            Some(_) => (2, false),
            None => (2 + random.below(5) as u32, random.below(2) == 0),
        };
        Self { at: belief.position().cell(), waited: 0, patience, has_right_of_way }
    }

    pub fn is_impatient(&self) -> bool {
        self.waited > self.patience
    }
}

impl Traffic {
    /// The jam that the agent is in, which starts now if it wasn't in one.
    pub fn jam(&mut self, belief: &Belief, blocker: usize, random: &mut Random) -> Jam {
        *self.jam.get_or_insert_with(|| Jam::new(belief, blocker, random))
    }

    /// Whether `path` starts through a blocker that the agent has lost patience with.
    pub fn is_stuck_on(&self, belief: &Belief, path: &Path) -> bool {
        self.jam.is_some_and(|jam| jam.is_impatient())
            && path
                .cells
                .get(1)
                .is_some_and(|next| blocker_near(belief, *next, 0.0, None).is_some())
    }

    /// Adds the moving entities in sight to `obstacles`.
    pub fn mark(&self, belief: &Belief, place: Option<&Place>, obstacles: &mut Obstacles) {
        let here = belief.position();
        let jam = self.jam.filter(|jam| jam.at == here.cell());
        for (index, known, kind) in movers(belief) {
            let cell = known.position().cell();
            let is_target = place.is_some_and(|it| it.entity == Some(index));
            if !is_target {
                each_endangered(cell, kind.hazard, |cell, cost| obstacles.add_cost(cell, cost));
            }
            if !is_target && holds(&kind.ends_game, kind, known) {
                obstacles.block(cell);
            } else if holds(&kind.blocks, kind, known) {
                let cost = match jam.filter(|_| here.distance(cell.into()) < 2.0) {
                    Some(jam) if jam.is_impatient() => STUBBORN,
                    Some(_) => IN_THE_WAY,
                    None => PASSING,
                };
                obstacles.add_cost(cell, cost);
            }
        }
    }
}

/// The moving entities in sight, with their places in the belief.
fn movers(belief: &Belief) -> impl Iterator<Item = (usize, &Known, &Kind)> {
    let visible = belief.visible.iter().map(|place| (*place, &belief.known[*place]));
    let with_kinds = visible.map(|(place, known)| (place, known, kind_of(belief, known)));
    with_kinds.filter(|(_, known, kind)| kind.moves && known.in_sight())
}

/// A moving entity that bars `cell`, or any cell within `distance` of it. `target` may be stepped
/// on even if that ends the game.
pub(super) fn blocker_near(
    belief: &Belief,
    cell: Cell,
    distance: f64,
    target: Option<usize>,
) -> Option<usize> {
    let mut blockers = movers(belief).filter(|(place, known, kind)| {
        Point::from(known.position().cell()).distance(cell.into()) <= distance
            && if target == Some(*place) {
                holds(&kind.blocks, kind, known)
            } else {
                bars_entry(kind, known)
            }
    });
    blockers.next().map(|(place, ..)| place)
}

/// Whether a moving hazard other than `target` threatens any of `cells`.
pub(super) fn is_threatened(
    belief: &Belief,
    cells: impl Iterator<Item = Cell> + Clone,
    target: Option<usize>,
) -> bool {
    movers(belief).filter(|(place, ..)| target != Some(*place)).any(|(_, known, kind)| {
        let distance = |cell: Cell| known.position().distance(cell.into());
        kind.hazard.is_some_and(|hazard| cells.clone().any(|cell| distance(cell) <= hazard.radius))
    })
}

/// Backing out of a corridor, and standing aside until the blocker has passed.
#[derive(Clone)]
pub(super) struct Retreat {
    blocker: usize,
    /// From the blocker's cell to the refuge.
    trail: Vec<Cell>,
    at: usize,
    stillness: u32,
    steps_left: usize,
}

pub(super) enum Retreating {
    To(Cell),
    Aside,
}

impl Retreat {
    pub fn plan(
        view: &View<'_>,
        mut obstacles: Obstacles,
        blocker: usize,
        random: &mut Random,
    ) -> Option<Self> {
        let belief = view.belief;
        for (_, known, _) in movers(belief).filter(|(_, known, kind)| bars_entry(kind, known)) {
            obstacles.block(known.position().cell());
        }
        let tiles = obstacles.over(view);
        let here = belief.position().cell();
        let is_junction = |cell| exits(view, cell).len() > 2;
        let stops = |cell, cost| cost > LONGEST_RETREAT || is_junction(cell);
        let path = view.chart.router().search().nearest(&tiles, here, stops)?;
        let mut sides = exits(&tiles, Some(path.end()).filter(|end| is_junction(*end))?);
        sides.retain(|side| !path.cells.contains(side));
        // A dead end is the least likely to be where the blocker is going.
        random.shuffle(&mut sides);
        let refuge = sides.into_iter().min_by_key(|side| exits(view, *side).len())?;

        let mut trail = vec![belief.known[blocker].position().cell()];
        trail.extend(path.cells.into_iter().chain([refuge]));
        // Enough for a blocker that walks at a fifth of the agent's pace.
        let steps_left = 5 * trail.len() + LONGEST_STILLNESS as usize;
        Some(Self { blocker, trail, at: 1, stillness: 0, steps_left })
    }

    /// What to do now, or `None` once it is over.
    pub fn next(&mut self, view: &View<'_>) -> Option<Retreating> {
        let (belief, here) = (view.belief, view.belief.position().cell());
        let blocker = &belief.known[self.blocker];
        self.steps_left = self.steps_left.checked_sub(1)?;
        self.at += usize::from(self.trail.get(self.at + 1) == Some(&here));
        let has_passed = blocker.destroyed() || !self.trail.contains(&blocker.position().cell());
        if has_passed || self.trail[self.at] != here {
            return None;
        }
        if let Some(&next) = self.trail.get(self.at + 1) {
            let is_free =
                view.tile(next)?.walkable && blocker_near(belief, next, 0.0, None).is_none();
            return is_free.then_some(Retreating::To(next));
        }
        self.stillness = if blocker.changed_at() == belief.step() { 0 } else { self.stillness + 1 };
        let is_exposed = is_threatened(belief, std::iter::once(here), None);
        (self.stillness <= LONGEST_STILLNESS && !is_exposed).then_some(Retreating::Aside)
    }
}

fn exits(tiles: &impl Tiles, cell: Cell) -> Vec<Cell> {
    let mut exits = Vec::new();
    moves_from(tiles, cell, |to, _| exits.push(to));
    exits
}
