//! Grid A* against the `pathfinding` crate, and layered routes against flat search.

use cpu_time::ThreadTime;
use pathfinding::prelude::astar;
use playproof_bench::{Target, ratio};
use playproof_nav::grid::{KnownMap, Router, Search, Tiles};
use playproof_protocol::{Cell, Diagonals, Direction, Link, Tile};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const SIDE: i32 = 256;
const QUERIES: usize = 400;

struct Field {
    free: Vec<bool>,
    diagonals: Diagonals,
}

impl Field {
    fn is_free(&self, x: i32, z: i32) -> bool {
        (0..SIDE).contains(&x) && (0..SIDE).contains(&z) && self.free[(z * SIDE + x) as usize]
    }

    /// The baseline at its best: small nodes, integer costs and no allocation for neighbours.
    fn baseline<const SIDES: usize>(&self, from: Cell, to: Cell) -> Option<f64> {
        const STEP: u32 = 1 << 16;
        const DIAGONAL: u32 = 92_682;
        let neighbours = |&(x, z): &(i32, i32)| {
            Direction::ALL[..SIDES].iter().filter_map(move |side| {
                let (dx, dz) = side.offset();
                let is_straight = dx == 0 || dz == 0;
                let fits = self.is_free(x + dx, z + dz)
                    && (is_straight || (self.is_free(x + dx, z) && self.is_free(x, z + dz)));
                fits.then_some(((x + dx, z + dz), if is_straight { STEP } else { DIAGONAL }))
            })
        };
        let estimate = |&(x, z): &(i32, i32)| {
            let (dx, dz) = (x.abs_diff(to.x), z.abs_diff(to.z));
            (dx + dz) * STEP - if SIDES == 8 { dx.min(dz) * (2 * STEP - DIAGONAL) } else { 0 }
        };
        let (_, cost) = astar(&(from.x, from.z), neighbours, estimate, |&at| at == (to.x, to.z))?;
        Some(f64::from(cost) / f64::from(STEP))
    }
}

impl Tiles for Field {
    #[inline]
    fn tile(&self, cell: Cell) -> Option<Tile> {
        Some(if self.is_free(cell.x, cell.z) { Tile::FLOOR } else { Tile::BLOCKED })
    }

    fn diagonals(&self) -> Diagonals {
        self.diagonals
    }
}

/// Queries per second of CPU time, at the best of five rounds, and the costs found.
fn measure(
    pairs: &[(Cell, Cell)],
    mut query: impl FnMut(Cell, Cell) -> Option<f64>,
) -> (f64, Vec<Option<f64>>) {
    let (mut rate, mut costs) = (0f64, Vec::new());
    for _ in 0..5 {
        let start = ThreadTime::now();
        costs = pairs.iter().map(|&(from, to)| query(from, to)).collect();
        rate = rate.max(pairs.len() as f64 / start.elapsed().as_secs_f64());
    }
    (rate, costs)
}

fn one_layer(name: &str, diagonals: Diagonals) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let free = (0..SIDE * SIDE).map(|_| random.next_u32() % 5 != 0).collect();
    let field = Field { free, diagonals };
    let mut coordinate = || (random.next_u32() % SIDE as u32) as i32;
    let mut ends = std::iter::repeat_with(|| Cell::new(coordinate(), 0, coordinate()))
        .filter(|cell| field.is_free(cell.x, cell.z));
    let pairs: Vec<_> = (0..QUERIES).filter_map(|_| ends.next().zip(ends.next())).collect();
    let mut known = KnownMap::new(diagonals);
    for cell in (0..SIDE * SIDE).map(|index| Cell::new(index % SIDE, 0, index / SIDE)) {
        known.set_tile(cell, field.tile(cell).unwrap_or(Tile::BLOCKED));
    }

    let (baseline, expected) = measure(&pairs, |from, to| match diagonals {
        Diagonals::Never => field.baseline::<4>(from, to),
        _ => field.baseline::<8>(from, to),
    });
    let report = |map: &str, (rate, costs): (f64, Vec<_>)| {
        assert_eq!(costs, expected);
        let what = format!("A* in {name}, on the {map}");
        ratio(&what, rate, ("`pathfinding`", baseline), "queries/s", Target::AtLeast(2.0));
    };
    let mut search = Search::default();
    report("game's map", measure(&pairs, |a, b| Some(search.path(&field, a, b)?.cost.steps())));
    report("agent's map", measure(&pairs, |a, b| Some(search.path(&known, a, b)?.cost.steps())));
}

fn tower() {
    const FLOORS: i32 = 30;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut map = KnownMap::new(Diagonals::Never);
    for y in 0..FLOORS {
        for (x, z) in (0..64 * 64).map(|index| (index % 64, index / 64)) {
            let is_wall = z != 0 && z != 63 && random.next_u32() % 5 == 0;
            map.set_tile(Cell::new(x, y, z), if is_wall { Tile::BLOCKED } else { Tile::FLOOR });
        }
        let stairs = Cell::new(y % 2 * 63, y, y % 2 * 63);
        map.add_link(&Link::new(stairs, Cell { y: y + 1, ..stairs }));
    }
    let pairs: Vec<_> =
        (0..20).map(|x| (Cell::new(x, 0, 63), Cell::new(x, FLOORS - 1, 0))).collect();
    let (mut search, mut router) = (Search::default(), Router::default());
    let (flat, expected) = measure(&pairs, |a, b| Some(search.path(&map, a, b)?.cost.steps()));
    let (layered, costs) = measure(&pairs, |a, b| Some(router.path(&map, a, b)?.cost.steps()));
    assert!(costs == expected && costs.iter().all(Option::is_some));
    let what = format!("layered routes over {FLOORS} floors");
    ratio(&what, layered, ("flat search", flat), "routes/s", Target::None);
}

fn main() {
    one_layer("4 directions", Diagonals::Never);
    one_layer("8 directions", Diagonals::NoCornerCutting);
    tower();
}
