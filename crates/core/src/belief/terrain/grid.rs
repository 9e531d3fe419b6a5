use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playproof_nav::grid::{KnownMap, Router};
use playproof_protocol::{Cell, Diagonals, Hazard, Kind, Observation, Point, Text, When};
use rustc_hash::FxHashMap;

use crate::belief::{Belief, Known, holds};

/// How far from an entity its hazard is counted, whatever the game declares.
const WIDEST_HAZARD: f64 = 32.0;

/// The grid that an agent has seen, with the entities that stay put drawn into it.
#[derive(Clone, Debug)]
pub(crate) struct Chart {
    pub(crate) action: Text,
    pub(crate) map: KnownMap,
    marks: Arc<Marks>,
    /// Working memory and caches. Checkpoints share it, since no route depends on what it holds.
    router: Arc<Mutex<Router>>,
}

/// Both tables are only looked up, so hash order reaches no decision.
#[derive(Clone, Debug, Default)]
struct Marks {
    by_entity: FxHashMap<usize, Mark>,
    by_cell: FxHashMap<Cell, Vec<usize>>,
}

/// What one entity adds to the map.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Mark {
    cell: Cell,
    bars_entry: bool,
}

impl Chart {
    pub fn new(action: &Text, diagonals: Diagonals) -> Self {
        let (action, map) = (action.clone(), KnownMap::new(diagonals));
        Self { action, map, marks: Arc::default(), router: Arc::default() }
    }

    pub(crate) fn of(belief: &Belief) -> &Self {
        belief.terrain.grid().expect("a grid navigator is made only for a grid")
    }

    pub fn observe(
        &mut self,
        seen: &Observation,
        kinds: &[Kind],
        known: &[Known],
        changed: &[usize],
    ) {
        self.map.observe(seen);
        for &place in changed {
            let (known, kind) = (&known[place], &kinds[known[place].kind().0]);
            let is_inert = kind.blocks == When::Never
                && kind.ends_game == When::Never
                && kind.hazard.is_none();
            if kind.moves || is_inert {
                continue;
            }
            let mark = Mark { cell: known.position().cell(), bars_entry: bars_entry(kind, known) };
            self.redraw(place, (!known.destroyed()).then_some(mark), kind.hazard);
        }
    }

    /// The fixed entities at `cell` that can block, hurt or end the game, by their places.
    pub(crate) fn fixtures_at(&self, cell: Cell) -> &[usize] {
        self.marks.by_cell.get(&cell).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn router(&self) -> MutexGuard<'_, Router> {
        self.router.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn redraw(&mut self, place: usize, new: Option<Mark>, hazard: Option<Hazard>) {
        if self.marks.by_entity.get(&place) == new.as_ref() {
            return;
        }
        let (marks, map) = (Arc::make_mut(&mut self.marks), &mut self.map);
        if let Some(old) = marks.by_entity.remove(&place) {
            marks.by_cell.entry(old.cell).or_default().retain(|other| *other != place);
            if old.bars_entry {
                map.unblock(old.cell);
            }
            each_endangered(old.cell, hazard, |cell, cost| map.remove_hazard(cell, cost));
        }
        if let Some(new) = new {
            marks.by_entity.insert(place, new);
            marks.by_cell.entry(new.cell).or_default().push(place);
            if new.bars_entry {
                map.block(new.cell);
            }
            each_endangered(new.cell, hazard, |cell, cost| map.add_hazard(cell, cost));
        }
    }
}

/// Whether an agent can't, or mustn't in passing, step on `known`.
pub(crate) fn bars_entry(kind: &Kind, known: &Known) -> bool {
    holds(&kind.blocks, kind, known) || holds(&kind.ends_game, kind, known)
}

/// Calls `each` with the cells on its layer that a hazard at `centre` makes costly.
pub(crate) fn each_endangered(
    centre: Cell,
    hazard: Option<Hazard>,
    mut each: impl FnMut(Cell, u16),
) {
    let Some(Hazard { cost, radius, .. }) = hazard else { return };
    let radius = if radius > 0.0 { radius.min(WIDEST_HAZARD) } else { 0.0 };
    let span = |at: i32| at.saturating_sub(radius as i32)..=at.saturating_add(radius as i32);
    for z in span(centre.z) {
        for cell in span(centre.x).map(|x| Cell::new(x, centre.y, z)) {
            if Point::from(cell).distance(centre.into()) <= radius {
                each(cell, cost.ceil() as u16);
            }
        }
    }
}
