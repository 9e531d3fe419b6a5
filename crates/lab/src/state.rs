//! All that play changes. A snapshot is a clone, and the large parts are shared until written.

use std::ops::Range;
use std::sync::Arc;

use playproof_protocol::Cell;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::bits::Bits;
use crate::creatures::Creature;
use crate::level::World;
use crate::things::Sort;

pub(crate) const FULL_HEALTH: u32 = 100;

#[derive(Clone)]
pub(crate) struct State {
    /// Steps since the reset.
    pub now: u64,
    pub won: bool,
    /// The doors that are open, the buttons that are on and the flags that have healed.
    pub switched: Bits,
    /// How often any door has moved, so that routes and views know when they are out of date.
    pub door_moves: u64,
    pub players: Vec<Player>,
    pub crowd: Crowd,
    /// The creatures that act wherever the players are: patrolling walkers and woken monsters.
    pub restless: Arc<Vec<usize>>,
    random: ChaCha8Rng,
}

#[derive(Clone)]
pub(crate) struct Player {
    pub cell: Cell,
    pub health: u32,
    pub score: u32,
    /// The things that it has scored for touching, and for turning on.
    pub touched: Bits,
    pub turned_on: Bits,
    /// The tiles that it has been told of.
    pub shown: Bits,
}

impl Player {
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }
}

impl State {
    /// The start of play, with seed 0.
    pub fn new(world: &World) -> Self {
        let World { terrain, things, .. } = world;
        let (no_things, no_cells) = (Bits::new(things.all.len()), Bits::new(terrain.words() * 64));
        let mut switched = no_things.clone();
        (0..things.all.len())
            .filter(|it| things.all[*it].starts_open)
            .for_each(|it| switched.flip(it));
        let players = things.agents.iter().map(|agent| Player {
            cell: things.all[*agent].cell,
            health: FULL_HEALTH,
            score: 0,
            touched: no_things.clone(),
            turned_on: no_things.clone(),
            shown: no_cells.clone(),
        });
        let patrols = |creature: &usize| {
            let thing = &things.all[things.creatures[*creature]];
            thing.sort == Sort::Npc && !thing.targets.is_empty()
        };
        Self {
            now: 0,
            won: false,
            switched,
            door_moves: 0,
            players: players.collect(),
            crowd: Crowd::new(world),
            restless: Arc::new((0..things.creatures.len()).filter(patrols).collect()),
            random: ChaCha8Rng::seed_from_u64(0),
        }
    }

    pub fn seed(&mut self, seed: u64) {
        self.random = ChaCha8Rng::seed_from_u64(seed);
    }

    pub fn roll(&mut self, range: Range<u64>) -> u64 {
        range.start + self.random.next_u64() % (range.end - range.start)
    }

    pub fn is_over(&self) -> bool {
        self.won || !self.players.iter().any(Player::is_alive)
    }

    #[inline]
    pub fn has_closed_door(&self, world: &World, cell: Cell) -> bool {
        let things = &world.things;
        let is_closed =
            |it: &usize| things.all[*it].sort == Sort::Door && !self.switched.contains(*it);
        things.at(cell, &world.terrain).iter().any(is_closed)
    }

    /// Whether furniture or a closed door fills a cell. Players and creatures pass each other.
    #[inline]
    pub fn is_blocked(&self, world: &World, cell: Cell) -> bool {
        let things = &world.things;
        things.at(cell, &world.terrain).iter().any(|it| things.all[*it].sort.is_solid())
            || self.has_closed_door(world, cell)
    }
}

const PAGE: usize = 16;

/// The creatures, in the order of `Things::creatures`, and a way to find those near a cell.
#[derive(Clone)]
pub(crate) struct Crowd {
    pages: Arc<Vec<Arc<Vec<Creature>>>>,
    /// Sorted pairs of a block and a creature in it.
    by_block: Arc<Vec<(usize, usize)>>,
}

impl Crowd {
    fn new(World { terrain, things, .. }: &World) -> Self {
        let cell = |thing: &usize| things.all[*thing].cell;
        let page = |page: &[usize]| Arc::new(page.iter().map(cell).map(Creature::at).collect());
        let blocks = things.creatures.iter().map(|thing| terrain.block(cell(thing)));
        let mut by_block: Vec<_> = blocks.zip(0..).collect();
        by_block.sort_unstable();
        let pages = Arc::new(things.creatures.chunks(PAGE).map(page).collect());
        Self { pages, by_block: Arc::new(by_block) }
    }

    #[inline]
    pub fn get(&self, creature: usize) -> &Creature {
        &self.pages[creature / PAGE][creature % PAGE]
    }

    pub fn set(&mut self, world: &World, creature: usize, new: Creature) {
        let [from, to] = [self.get(creature).cell, new.cell].map(|cell| world.terrain.block(cell));
        if from != to {
            let pairs = Arc::make_mut(&mut self.by_block);
            pairs.remove(pairs.partition_point(|pair| *pair < (from, creature)));
            pairs.insert(pairs.partition_point(|pair| *pair < (to, creature)), (to, creature));
        }
        Arc::make_mut(&mut Arc::make_mut(&mut self.pages)[creature / PAGE])[creature % PAGE] = new;
    }

    /// All creatures within `reach` columns of a cell, and some a little further.
    #[inline]
    pub fn near(&self, world: &World, cell: Cell, reach: i32) -> impl Iterator<Item = usize> {
        world.terrain.blocks_near(cell, reach).flat_map(|blocks| {
            let from =
                &self.by_block[self.by_block.partition_point(|pair| pair.0 < blocks.start)..];
            from.iter().take_while(move |pair| pair.0 < blocks.end).map(|pair| pair.1)
        })
    }
}
