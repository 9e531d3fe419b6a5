//! What NetHack's glyphs stand for.

use playproof::game::{Direction, Tile};

const SPECIES: i16 = 381;
const TRAPS: [&str; 23] = [
    "arrow trap",
    "dart trap",
    "falling rock trap",
    "squeaky board",
    "bear trap",
    "land mine",
    "rolling boulder trap",
    "sleeping gas trap",
    "rust trap",
    "fire trap",
    "pit",
    "spiked pit",
    "hole",
    "trap door",
    "teleportation trap",
    "level teleporter",
    "magic portal",
    "web",
    "statue trap",
    "magic trap",
    "anti-magic field",
    "polymorph trap",
    "vibrating square",
];

pub enum Glyph {
    /// A monster, by its place in the table of species.
    Monster(usize),
    /// A monster that is only felt or remembered.
    Unseen,
    Item,
    Boulder,
    Ground(Ground),
    /// Rock, or a place that is unlit or unseen.
    Blank,
    /// A beam, an explosion, or a stomach from inside.
    Passing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ground {
    #[default]
    Unknown,
    Rock,
    Wall,
    /// Water, lava, iron bars or a tree.
    Obstacle(&'static str),
    Floor,
    Door {
        is_open: bool,
    },
    Feature(&'static str),
    Trap(&'static str),
}

impl Glyph {
    pub fn of(glyph: i16) -> Self {
        let monster = |first: i16| Self::Monster(((glyph - first) % SPECIES) as usize);
        match glyph {
            0..762 => monster(0),
            762 | 5589..5595 => Self::Unseen,
            763..1144 => monster(763),
            1525..1906 => monster(1525),
            2353 => Self::Boulder,
            1144..1525 | 1906..2359 | 5595..5976 => Self::Item,
            2359 => Self::Blank,
            2360..2424 => Self::Ground(Ground::of_symbol(glyph - 2359)),
            _ => Self::Passing,
        }
    }
}

impl Ground {
    /// By NetHack's `S_*` numbers.
    fn of_symbol(symbol: i16) -> Self {
        match symbol {
            1..=11 => Self::Wall,
            13..=16 => Self::Door { is_open: symbol < 15 },
            17 => Self::Obstacle("iron bars"),
            18 => Self::Obstacle("tree"),
            23 | 25 => Self::Feature("stairs up"),
            24 | 26 => Self::Feature("stairs down"),
            27..=31 => Self::Feature(
                ["altar", "grave", "throne", "sink", "fountain"][symbol as usize - 27],
            ),
            32 | 41 => Self::Obstacle("water"),
            34 => Self::Obstacle("lava"),
            35 | 36 => Self::Feature("lowered drawbridge"),
            37 | 38 => Self::Obstacle("raised drawbridge"),
            42..=64 => Self::Trap(TRAPS[symbol as usize - 42]),
            _ => Self::Floor,
        }
    }

    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Door { is_open } => Some(if is_open { "open door" } else { "closed door" }),
            Self::Obstacle(name) | Self::Feature(name) | Self::Trap(name) => Some(name),
            _ => None,
        }
    }

    pub fn tile(self) -> Tile {
        match self {
            Self::Wall => Tile::WALL,
            Self::Unknown | Self::Rock | Self::Obstacle(_) => Tile::BLOCKED,
            // Nobody passes a door diagonally.
            Self::Door { .. } => {
                Direction::ALL[4..].iter().copied().fold(Tile::FLOOR, Tile::closed_to)
            }
            Self::Floor | Self::Feature(_) | Self::Trap(_) => Tile::FLOOR,
        }
    }
}
