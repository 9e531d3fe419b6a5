//! The map on the screen as tiles and entities.

use std::collections::BTreeMap;

use playproof::Text;
use playproof::game::{Cell, Direction, Observation};

use super::actions::direction_key;
use super::glyph::{Glyph, Ground};
use super::schema::{BOULDER, FEATURE, ITEM, MONSTER, TRAP};
use super::things::{Thing, Things};
use crate::lore::Lore;
use crate::nle::{CELLS, COLUMNS, ROWS, View};

/// In the order of [`Direction::ALL`].
pub const COMPASS: [&str; 8] =
    ["east", "south", "west", "north", "southeast", "southwest", "northwest", "northeast"];

/// What the game says of ground that items hide.
const UNDERFOOT: [(&str, Ground); 5] = [
    ("There is a staircase down here", Ground::Feature("stairs down")),
    ("There is a staircase up here", Ground::Feature("stairs up")),
    ("There is an altar to", Ground::Feature("altar")),
    ("There is an open door here", Ground::Door { is_open: true }),
    ("diagonally out of an intact doorway", Ground::Door { is_open: true }),
];

/// Stands for the glyph under the hero, so that the cell is read again when the hero leaves.
const HERO: i16 = -1;

#[derive(Default)]
pub struct Scene {
    pub hero: Cell,
    /// What the hero looks like.
    pub form: Text,
    glyphs: Vec<i16>,
    /// The ground of each level that was visited. It stays known while something stands on it.
    levels: BTreeMap<i32, Vec<Ground>>,
    things: Things,
}

pub fn index(cell: Cell) -> Option<usize> {
    let (x, z) = (cell.x as usize, cell.z as usize);
    (x < COLUMNS && z < ROWS).then(|| z * COLUMNS + x)
}

impl Scene {
    pub fn update(
        &mut self,
        view: &View,
        hero: Cell,
        heard: &str,
        lore: &Lore,
        seen: &mut Observation,
    ) {
        let cell_at = |at: usize| Cell::new((at % COLUMNS) as i32, hero.y, (at / COLUMNS) as i32);
        if std::mem::replace(&mut self.hero, hero).y != hero.y {
            self.glyphs = vec![i16::MIN; CELLS];
            self.things.remove(|_| true);
            for (at, ground) in self.level().clone().into_iter().enumerate() {
                self.show_ground(cell_at(at), ground);
            }
        }
        let mut glyphs = view.glyphs;
        if let Some(at) = index(hero)
            && let Glyph::Monster(species) = Glyph::of(std::mem::replace(&mut glyphs[at], HERO))
        {
            self.form = lore.species[species].name.clone();
        }
        for row in (0..CELLS).step_by(COLUMNS).map(|start| start..start + COLUMNS) {
            if glyphs[row.clone()] != self.glyphs[row.clone()] {
                for at in row {
                    if glyphs[at] != self.glyphs[at] {
                        self.read(view, cell_at(at), glyphs[at], lore, seen);
                    }
                }
            }
        }
        self.glyphs.copy_from_slice(&glyphs);
        self.feel_around(view, heard, seen);
    }

    pub fn report(&mut self, seen: &mut Observation) {
        seen.position = self.hero.into();
        self.things.report(seen);
    }

    fn level(&mut self) -> &mut Vec<Ground> {
        self.levels.entry(self.hero.y).or_insert_with(|| vec![Ground::Unknown; CELLS])
    }

    fn ground(&self, cell: Cell) -> Ground {
        self.levels.get(&cell.y).zip(index(cell)).map_or(Ground::Rock, |(level, at)| level[at])
    }

    fn read(&mut self, view: &View, cell: Cell, glyph: i16, lore: &Lore, seen: &mut Observation) {
        let Some(at) = index(cell) else { return };
        if self.glyphs[at] != i16::MIN {
            self.things.remove(|it| it.cell == cell && [MONSTER, ITEM, BOULDER].contains(&it.kind));
        }
        let (kind, name, detail, shows_floor) = match Glyph::of(glyph) {
            Glyph::Ground(ground) => return self.set_ground(cell, ground, seen),
            Glyph::Blank | Glyph::Passing => return,
            Glyph::Monster(species) => {
                let (species, description) = (&lore.species[species], view.description(at));
                let mut attitudes = ["tame", "peaceful"].into_iter();
                let attitude = attitudes.find(|it| description.contains(it)).unwrap_or("hostile");
                (
                    MONSTER,
                    species.name.clone(),
                    Some(attitude.into()),
                    !species.walks_through_walls(),
                )
            }
            Glyph::Unseen => (MONSTER, "unseen".into(), Some("hostile".into()), false),
            Glyph::Boulder => (BOULDER, "boulder".into(), None, true),
            Glyph::Item => {
                let (name, symbol) = (view.description(at), char::from(view.symbols[at]));
                let is_loose = !name.contains(" embedded ") && !name.contains(" in water");
                (ITEM, name.into(), Some(symbol.to_string().into()), is_loose)
            }
        };
        self.things.add(Thing { kind, cell, name, detail });
        match self.ground(cell) {
            Ground::Unknown | Ground::Rock | Ground::Wall if shows_floor => {
                self.set_ground(cell, Ground::Floor, seen);
            }
            Ground::Door { .. } => self.set_ground(cell, Ground::Door { is_open: true }, seen),
            _ => {}
        }
    }

    /// What the hero learns by standing here: blank neighbours are rock, unless it is too dark to tell.
    fn feel_around(&mut self, view: &View, heard: &str, seen: &mut Observation) {
        let told = UNDERFOOT.iter().find(|(words, _)| heard.contains(words));
        match (told, self.ground(self.hero)) {
            (Some((_, ground)), _) => self.set_ground(self.hero, *ground, seen),
            (_, Ground::Unknown | Ground::Rock) => self.set_ground(self.hero, Ground::Floor, seen),
            _ => {}
        }
        for cell in Direction::ALL.map(|direction| self.hero.toward(direction)) {
            let is_blank =
                index(cell).is_some_and(|at| matches!(Glyph::of(view.glyphs[at]), Glyph::Blank));
            if is_blank && !super::status::is_blind(view) {
                self.set_ground(cell, Ground::Rock, seen);
            }
        }
    }

    fn set_ground(&mut self, cell: Cell, ground: Ground, seen: &mut Observation) {
        let Some(at) = index(cell) else { return };
        let old = std::mem::replace(&mut self.level()[at], ground);
        if old == ground {
            return;
        }
        if old == Ground::Unknown || old.tile() != ground.tile() {
            seen.tiles.push((cell, ground.tile()));
        }
        if old.name().is_some() {
            self.things.remove(|it| it.cell == cell && [TRAP, FEATURE].contains(&it.kind));
        }
        self.show_ground(cell, ground);
    }

    fn show_ground(&mut self, cell: Cell, ground: Ground) {
        // Seas of water and lava would swamp every frame, and their tiles already say "keep out".
        if let Some(name) = ground.name().filter(|name| !["water", "lava"].contains(name)) {
            let kind = if matches!(ground, Ground::Trap(_)) { TRAP } else { FEATURE };
            self.things.add(Thing { kind, cell, name: name.into(), detail: None });
        }
    }

    /// The key that points at `target`, which is `up`, `down` or a [place](Self::place).
    pub fn direction_key(&self, target: &str) -> Result<u8, String> {
        match target {
            "up" => Ok(b'<'),
            "down" => Ok(b'>'),
            _ => self.place(target).map(|(x, z)| {
                direction_key(x - i64::from(self.hero.x), z - i64::from(self.hero.z))
            }),
        }
    }

    /// The column and row of `self`, `east`, `3 east`, `15,4`, `space` (the free cell that has most room
    /// behind it), or the nearest `monster`, `foe`, `item`, `trap` or thing with that name.
    pub fn place(&self, target: &str) -> Result<(i64, i64), String> {
        let counted =
            target.split_once(' ').and_then(|(n, way)| Some((n.parse::<u8>().ok()?, way)));
        let (steps, way) = counted.unwrap_or((1, target));
        let direction = match way {
            "space" => Direction::ALL.into_iter().rev().max_by_key(|way| self.room_toward(*way)),
            _ => COMPASS.iter().position(|it| *it == way).map(|at| Direction::ALL[at]),
        };
        let cell = match direction {
            Some(way) => Some((0..steps).fold(self.hero, |cell, _| cell.toward(way))),
            None if target == "self" => Some(self.hero),
            None => self.at_coordinates(target).or_else(|| self.nearest(target)),
        };
        let cell = cell.ok_or_else(|| format!("nothing on the map is called {target:?}"))?;
        Ok((cell.x.into(), cell.z.into()))
    }

    fn at_coordinates(&self, target: &str) -> Option<Cell> {
        let (x, z) = target.split_once(',')?;
        let cell = Cell::new(x.trim().parse().ok()?, self.hero.y, z.trim().parse().ok()?);
        index(cell).map(|_| cell)
    }

    fn room_toward(&self, way: Direction) -> usize {
        let line =
            std::iter::successors(Some(self.hero.toward(way)), |cell| Some(cell.toward(way)));
        let is_empty =
            |cell: &Cell| self.things.iter().all(|(_, it)| it.cell != *cell || it.kind == ITEM);
        line.take_while(|cell| self.ground(*cell) == Ground::Floor && is_empty(cell)).count()
    }

    fn nearest(&self, target: &str) -> Option<Cell> {
        let is_meant = |(id, thing): &(&Text, &Thing)| match target {
            "foe" => thing.is_foe(),
            "monster" => thing.kind == MONSTER,
            "item" => thing.kind == ITEM,
            "trap" => thing.kind == TRAP,
            _ => *id == target || thing.name.contains(target),
        };
        let things = self.things.iter().filter(is_meant).map(|(_, thing)| thing.cell);
        let level = self.levels.get(&self.hero.y).into_iter().flatten().enumerate();
        let liquids =
            level.filter(|(_, ground)| matches!(ground, Ground::Obstacle(it) if *it == target));
        let liquids = liquids
            .map(|(at, _)| Cell::new((at % COLUMNS) as i32, self.hero.y, (at / COLUMNS) as i32));
        things
            .chain(liquids)
            .min_by_key(|it| (it.x - self.hero.x).pow(2) + (it.z - self.hero.z).pow(2))
    }
}
