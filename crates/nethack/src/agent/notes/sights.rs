//! The entities on the screen, sorted by what they mean to the agent.

use playproof::game::Cell;
use playproof::{Belief, Text};

use super::hero::Fields;
use crate::adapter::index;
use crate::adapter::schema::{BOULDER, ITEM, MONSTER, TRAP};
use crate::lore::Lore;
use crate::nle::CELLS;

#[derive(Clone, Copy, PartialEq)]
pub enum Attitude {
    Tame,
    Peaceful,
    Hostile,
    /// Hostile, but best left alone: it only hurts those who hit it.
    Prickly,
}

#[derive(Clone)]
pub struct Monster {
    pub cell: Cell,
    pub name: Text,
    pub attitude: Attitude,
}

#[derive(Clone, Default)]
pub struct Sights {
    pub monsters: Vec<Monster>,
    /// The top of each pile: its place, its name and its symbol.
    pub piles: Vec<(Cell, Text, char)>,
    pub features: Vec<(Cell, Text)>,
    pub traps: Vec<(Cell, Text)>,
    pub boulders: Vec<Cell>,
}

impl Sights {
    pub fn of(belief: &Belief, fields: &Fields, lore: &Lore) -> Self {
        let mut sights = Self::default();
        for known in belief.in_sight() {
            let cell = known.position().cell();
            let Some(playproof::Value::Text(name)) = known.state().fields().first().cloned() else {
                continue;
            };
            match known.kind() {
                MONSTER => {
                    let is_prickly =
                        lore.species_named(&name).is_some_and(|it| it.punishes_blows());
                    let attitude = match known.get(fields.attitude).as_deref() {
                        Some("tame") => Attitude::Tame,
                        Some("peaceful") => Attitude::Peaceful,
                        _ if is_prickly => Attitude::Prickly,
                        _ => Attitude::Hostile,
                    };
                    sights.monsters.push(Monster { cell, name, attitude });
                }
                ITEM => {
                    let symbol = known.get(fields.symbol).and_then(|it| it.chars().next());
                    sights.piles.push((cell, name, symbol.unwrap_or(' ')));
                }
                BOULDER => sights.boulders.push(cell),
                TRAP => sights.traps.push((cell, name)),
                _ => sights.features.push((cell, name)),
            }
        }
        sights
    }

    pub fn monster_at(&self, cell: Cell) -> Option<&Monster> {
        self.monsters.iter().find(|it| it.cell == cell)
    }

    pub fn with_attitude(&self, attitude: Attitude) -> impl Iterator<Item = &Monster> {
        self.monsters.iter().filter(move |it| it.attitude == attitude)
    }

    pub fn features_named(&self, name: &str) -> impl Iterator<Item = Cell> {
        self.features.iter().filter(move |(_, own)| own == name).map(|(cell, _)| *cell)
    }

    /// How many steps it is worth to walk round each cell.
    pub fn tolls(&self, minds_monsters: bool) -> [u8; CELLS] {
        let monsters =
            self.monsters.iter().filter(|_| minds_monsters).map(|it| match it.attitude {
                Attitude::Tame | Attitude::Prickly => (it.cell, 0),
                Attitude::Peaceful | Attitude::Hostile => (it.cell, 4),
            });
        let traps = self.traps.iter().map(|(cell, name)| match name.as_str() {
            "squeaky board" | "arrow trap" | "dart trap" | "anti-magic field" => (*cell, 15),
            "polymorph trap" | "magic portal" | "fire trap" | "level teleporter" => (*cell, 200),
            _ => (*cell, 60),
        });
        let mut tolls = [0u8; CELLS];
        for (cell, toll) in monsters.chain(traps).chain(self.boulders.iter().map(|it| (*it, 8))) {
            index(cell).inspect(|at| tolls[*at] = tolls[*at].saturating_add(toll));
        }
        tolls
    }
}
