//! All that play changes. A snapshot is a clone, and the lists are shared until written.

use std::sync::Arc;

use playproof_protocol::Cell;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::options::Options;
use crate::things::{Sort, Thing, scattered};

/// What sets the two players apart.
pub(crate) struct Build {
    pub id: &'static str,
    pub health: u32,
    pub attack: u32,
    pub bag_size: usize,
}

pub(crate) const BUILDS: [Build; 2] = [
    Build { id: "player1", health: 20, attack: 1, bag_size: 2 },
    Build { id: "player2", health: 30, attack: 2, bag_size: 1 },
];

#[derive(Clone)]
pub(crate) struct State {
    pub players: Vec<Player>,
    /// The things of each maze.
    pub mazes: Vec<Arc<Vec<Thing>>>,
    pub cleansed: usize,
    pub dice: Dice,
}

#[derive(Clone)]
pub(crate) struct Player {
    pub build: &'static Build,
    pub cell: Cell,
    pub is_alive: bool,
    pub health: u32,
    pub attack: u32,
    /// The turns of rage that are left.
    pub rage: u32,
    pub score: u32,
    pub kills: u32,
    /// What it carries, oldest first.
    pub bag: Vec<Thing>,
}

#[derive(Clone)]
pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> 32) as usize
    }
}

impl State {
    pub fn new(options: &Options, seed: u64) -> Self {
        let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
        let mazes = (0..options.mazes as i32).map(|y| furnish(options, y, &mut dice)).collect();
        let entrance = options.maze.entrance(0);
        let starts = BUILDS.iter().zip([entrance.landing, entrance.flank]).take(options.players);
        let players = starts.map(|(build, cell)| Player::new(build, cell)).collect();
        Self { players, mazes, cleansed: 0, dice }
    }

    pub fn is_won(&self) -> bool {
        self.cleansed == self.mazes.len()
    }

    pub fn is_over(&self) -> bool {
        self.is_won() || self.players.iter().all(|player| !player.is_alive)
    }

    pub fn things(&self, y: i32) -> &[Thing] {
        &self.mazes[y as usize]
    }

    pub fn thing_mut(&mut self, y: i32, index: usize) -> &mut Thing {
        &mut Arc::make_mut(&mut self.mazes[y as usize])[index]
    }

    pub fn thing_at(&self, cell: Cell) -> Option<usize> {
        self.things(cell.y).iter().position(|thing| thing.cell == cell && thing.is_present)
    }

    pub fn player_at(&self, cell: Cell) -> Option<usize> {
        self.players.iter().position(|player| player.cell == cell && player.is_alive)
    }
}

impl Player {
    fn new(build: &'static Build, cell: Cell) -> Self {
        let (health, attack, bag) = (build.health, build.attack, Vec::new());
        Self { build, cell, is_alive: true, health, attack, rage: 0, score: 0, kills: 0, bag }
    }

    pub fn carried(&self, sort: Sort) -> usize {
        self.bag.iter().filter(|item| item.sort == sort).count()
    }

    /// Takes the oldest item of a sort out of the bag.
    pub fn take(&mut self, sort: Sort) -> Option<Thing> {
        self.bag.iter().position(|item| item.sort == sort).map(|place| self.bag.remove(place))
    }
}

fn furnish(options: &Options, y: i32, dice: &mut Dice) -> Arc<Vec<Thing>> {
    let maze = &options.maze;
    let back = Thing::new(Sort::Shrine, maze.entrance(y).shrine);
    let mut things = vec![
        Thing::new(Sort::Shrine, maze.far_end(y).shrine),
        Thing { is_present: y > 0, is_holy: true, ..back },
    ];
    let holy_scroll = things.len() + dice.below(options.scrolls);
    let mut spots: Vec<_> = maze.spots().collect();
    for (sort, _, count) in scattered(options) {
        for _ in 0..count {
            let (x, z) = spots.swap_remove(dice.below(spots.len()));
            things.push(Thing::new(sort, Cell::new(x, y, z)));
        }
    }
    things[holy_scroll].is_holy = true;
    Arc::new(things)
}
