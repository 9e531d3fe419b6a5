//! Random worlds, judged by a Dijkstra that shares no code with the crate.

use std::collections::BTreeMap;

use playproof_nav::grid::{Area, KnownMap, Path, Router, Search};
use playproof_protocol::{Cell, Diagonals, Direction, Link, Tile};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const RULES: [Diagonals; 3] = [Diagonals::Never, Diagonals::NoCornerCutting, Diagonals::Always];

struct World {
    random: ChaCha8Rng,
    rule: Diagonals,
    tiles: BTreeMap<Cell, Tile>,
    links: Vec<(Cell, Cell)>,
    map: KnownMap,
}

impl World {
    /// Four layers that straddle the origin, and so four pages each.
    fn new(seed: u64) -> Self {
        let rule = RULES[seed as usize % 3];
        let (random, map) = (ChaCha8Rng::seed_from_u64(seed), KnownMap::new(rule));
        let mut world = Self { random, rule, tiles: BTreeMap::new(), links: Vec::new(), map };
        for index in 0..400 {
            world.redraw(Cell::new(index % 10 - 5, index / 100 - 1, index / 10 % 10 - 5));
        }
        for _ in 0..seed % 16 {
            world.add_link();
        }
        world
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.random.next_u32() % limit
    }

    fn cell(&mut self) -> Cell {
        Cell::new(self.below(10) as i32 - 5, self.below(4) as i32 - 1, self.below(10) as i32 - 5)
    }

    fn redraw(&mut self, cell: Cell) {
        let tile = match self.below(10) {
            0 | 1 => Tile::BLOCKED,
            2 => Tile::FLOOR.with_cost(self.below(9) as u16),
            3 => Tile::FLOOR.closed_to(Direction::ALL[self.below(8) as usize]),
            _ => Tile::FLOOR,
        };
        self.tiles.insert(cell, tile);
        self.map.set_tile(cell, tile);
    }

    fn add_link(&mut self) {
        let (from, to) = (self.cell(), self.cell());
        self.links.push((from, to));
        self.map.add_link(&Link::new(from, to));
    }

    fn is_free(&self, cell: Cell) -> bool {
        self.tiles.get(&cell).is_some_and(|tile| tile.walkable)
    }

    fn can_cross(&self, from: Cell, to: Cell) -> bool {
        let is_open = |a: Cell, b: Cell| {
            let side = Direction::ALL.into_iter().find(|&side| a.toward(side) == b);
            side.is_some_and(|side| self.tiles[&a].is_open_to(side))
        };
        self.is_free(to) && is_open(from, to) && is_open(to, from)
    }

    fn price(&self, from: Cell, to: Cell) -> Option<f64> {
        let is_diagonal = (from.x - to.x).abs() == 1 && (from.z - to.z).abs() == 1;
        let round = |via| self.can_cross(from, via) && self.can_cross(via, to);
        let corner_is_fine = || match self.rule {
            Diagonals::Never => false,
            Diagonals::Always => true,
            _ => round(Cell { x: to.x, ..from }) && round(Cell { z: to.z, ..from }),
        };
        let walks = self.can_cross(from, to) && (!is_diagonal || corner_is_fine());
        let jumps = self.is_free(to) && self.links.contains(&(from, to));
        let length = if is_diagonal { 2f64.sqrt() } else { 1.0 };
        (walks || jumps).then(|| length + f64::from(self.tiles[&to].cost))
    }

    fn distances(&self, from: Cell) -> BTreeMap<Cell, f64> {
        let (mut done, mut open) = (BTreeMap::new(), vec![(from, 0.0f64)]);
        while let Some(best) = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)) {
            let (cell, cost) = open.swap_remove(best);
            if done.contains_key(&cell) {
                continue;
            }
            done.insert(cell, cost);
            let linked = self.links.iter().filter(|link| link.0 == cell).map(|link| link.1);
            for to in Direction::ALL.map(|side| cell.toward(side)).into_iter().chain(linked) {
                if !done.contains_key(&to) {
                    open.extend(self.price(cell, to).map(|price| (to, cost + price)));
                }
            }
        }
        done
    }

    fn judge(&self, path: Option<Path>, from: Cell, best: Option<f64>) {
        assert_eq!(path.is_some(), best.is_some(), "{path:?}");
        let (Some(path), Some(best)) = (path, best) else { return };
        let hop = |pair: &[Cell]| self.price(pair[0], pair[1]).expect("an illegal move");
        let walked: f64 = path.cells.windows(2).map(hop).sum();
        assert_eq!(path.cells[0], from);
        assert!((walked - best).abs() < 1e-3, "walked {walked}, best {best}");
        assert!((path.cost.steps() - best).abs() < 1e-3);
    }
}

#[test]
fn flat_and_layered_searches_match_dijkstra_while_the_map_changes() {
    let (mut search, mut router, mut found) = (Search::default(), Router::default(), 0);
    for seed in 0..48 {
        let mut world = World::new(seed);
        for round in 0..5 {
            let from = world.cell();
            let distances = world.distances(from);
            for _ in 0..8 {
                let to = world.cell();
                let best = distances.get(&to).copied();
                let route = router.path(&world.map, from, to);
                assert_eq!(route, Router::default().path(&world.map, from, to));
                assert!(route.as_ref().is_none_or(|route| route.end() == to));
                world.judge(route, from, best);
                world.judge(search.path(&world.map, from, to), from, best);
                found += usize::from(best.is_some() && from.y != to.y);
            }
            for _ in 0..10 {
                let cell = world.cell();
                world.redraw(cell);
            }
            if round % 2 == 0 {
                world.add_link();
            }
        }
    }
    assert!(found > 300, "only {found} paths changed layer");
}

#[test]
fn a_path_into_an_area_ends_on_its_cheapest_accepted_cell() {
    let (mut search, mut router) = (Search::default(), Router::default());
    for seed in 0..48 {
        let mut world = World::new(seed);
        let from = world.cell();
        let distances = world.distances(from);
        for radius in [1.0, 1.5, 2.0, 3.2] {
            let area = Area { centre: world.cell(), radius };
            let accepts = |cell: Cell| {
                playproof_protocol::Point::from(cell).distance(area.centre.into()) <= radius
            };
            let inside = distances.iter().filter(|(cell, _)| accepts(**cell));
            let best = inside.map(|(_, cost)| *cost).min_by(f64::total_cmp);
            world.judge(search.path_into(&world.map, from, area, accepts), from, best);
            world.judge(router.path_into(&world.map, from, area, accepts), from, best);
        }
    }
}
