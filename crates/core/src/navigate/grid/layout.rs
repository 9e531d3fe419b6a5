//! Cutting a grid into areas.

use playproof_nav::grid::{Links, Tiles, moves_from};
use playproof_protocol::{Cell, Diagonals, Point, Tile};

use crate::belief::terrain::Chart;
use crate::belief::{Belief, holds};
use crate::navigate::aim::Aim;
use crate::navigate::areas::{Access, Area, Layout, is_gate};
use crate::navigate::navigator::kind_of;

/// How far from an entity a place to stand is looked for, whatever the game's reach.
const FURTHEST_ACCESS: f64 = 6.0;

pub(in crate::navigate) fn danger_at(belief: &Belief, cell: Cell) -> u32 {
    let Some(chart) = belief.terrain.grid() else { return 0 };
    let cost = |tile: Option<Tile>| tile.map_or(0, |tile| u32::from(tile.cost));
    cost(chart.map.tile(cell)) - cost(chart.map.ground(cell))
}

/// The grid with every gate open.
struct Unbarred<'a>(&'a Belief, &'a Chart);

impl Tiles for Unbarred<'_> {
    fn tile(&self, cell: Cell) -> Option<Tile> {
        let Self(belief, chart) = self;
        let mut tile = chart.map.ground(cell)?;
        let mut fixtures = chart.fixtures_at(cell).iter().map(|place| &belief.known[*place]);
        tile.walkable &= fixtures.all(|known| {
            let kind = kind_of(belief, known);
            is_gate(belief, known) || !holds(&kind.blocks, kind, known)
        });
        Some(tile)
    }

    /// A diagonal that cuts no corner joins nothing new, and would hide the gates in its corners.
    fn diagonals(&self) -> Diagonals {
        match self.1.map.diagonals() {
            Diagonals::Always => Diagonals::Always,
            _ => Diagonals::Never,
        }
    }

    fn links(&self) -> &Links {
        self.1.map.links()
    }
}

impl Unbarred<'_> {
    /// The area that starts at `cell`, with no spots yet.
    fn area_at(&self, cell: Cell) -> Area {
        let Self(belief, chart) = self;
        let fixtures = || chart.fixtures_at(cell).iter().copied();
        let ends = |place: &usize| {
            let kind = kind_of(belief, &belief.known[*place]);
            holds(&kind.ends_game, kind, &belief.known[*place])
        };
        Area {
            gates: fixtures().filter(|place| is_gate(belief, &belief.known[*place])).collect(),
            ending: fixtures().find(ends),
            danger: danger_at(belief, cell),
            ..Area::default()
        }
    }

    fn is_plain(&self, cell: Cell) -> bool {
        let area = self.area_at(cell);
        area.gates.is_empty() && area.ending.is_none() && area.danger == 0
    }
}

pub(in crate::navigate) fn layout(belief: &Belief, starts: &[Point]) -> Layout {
    let tiles = Unbarred(belief, Chart::of(belief));
    let (map, mut layout) = (&tiles.1.map, Layout::default());
    layout.is_exact = !map.overflowed();
    let mut seeds: Vec<Cell> = starts.iter().rev().map(|start| start.cell()).collect();
    let mut borders = Vec::new();
    while let Some(seed) = seeds.pop() {
        if layout.by_cell.contains_key(&seed) {
            continue;
        }
        let (place, mut area) = (layout.areas.len(), tiles.area_at(seed));
        let (is_zone, mut stack) = (tiles.is_plain(seed), vec![seed]);
        layout.by_cell.insert(seed, place);
        while let Some(cell) = stack.pop() {
            area.spots.push(cell.into());
            if area.ending.is_some() {
                break;
            }
            if area.frontier.is_none() && map.is_worth_a_visit(cell) {
                area.frontier = Some(cell.into());
            }
            moves_from(&tiles, cell, |to, _| {
                let links = map.links();
                let is_one_way = || links.get(cell, to).is_some() && links.get(to, cell).is_none();
                match layout.by_cell.get(&to) {
                    Some(other) if *other == place => {}
                    None if is_zone && tiles.is_plain(to) && !is_one_way() => {
                        layout.by_cell.insert(to, place);
                        stack.push(to);
                    }
                    _ => {
                        borders.push((place, cell, to));
                        seeds.push(to);
                    }
                }
            });
        }
        layout.areas.push(area);
    }
    for (from, spot, to) in borders {
        let (to, exits) = (layout.by_cell[&to], &mut layout.areas[from].exits);
        if to != from && exits.iter().all(|(other, _)| *other != to) {
            exits.push((to, spot.into()));
        }
    }
    let fixed = belief.known.iter().map(|it| (!it.destroyed()).then(|| it.position()));
    layout.access =
        fixed.map(|at| at.map_or(Vec::new(), |at| access(&layout, belief, at))).collect();
    layout
}

/// The nearest cell of each area that has one within reach of `point`.
fn access(layout: &Layout, belief: &Belief, point: Point) -> Vec<Access> {
    let (reach, centre) = (belief.description.reach.clamp(1.0, FURTHEST_ACCESS), point.cell());
    let span = |at: i32| at.saturating_sub(reach as i32)..=at.saturating_add(reach as i32);
    let mut cells = Vec::new();
    for (y, z) in span(centre.y).flat_map(|y| span(centre.z).map(move |z| (y, z))) {
        for cell in span(centre.x).map(|x| Cell::new(x, y, z)) {
            let distance = point.distance(cell.into());
            if distance <= reach
                && let Some(area) = layout.by_cell.get(&cell)
            {
                cells.push((distance, *area, cell));
            }
        }
    }
    cells.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut access: Vec<Access> = Vec::new();
    for (_, area, cell) in cells {
        if access.iter().all(|other| other.area != area) {
            access.push(Access { area, aim: Aim::Spot(cell.into()), touches: cell == centre });
        }
    }
    access
}
