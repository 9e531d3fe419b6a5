//! Changes of layout. Each is tried, and taken back unless the level keeps its [`Rooms`].

use playproof_protocol::Cell;

use super::draft::Draft;
use super::rooms::{Rooms, room};
use super::{Change, Dice, Mutant};
use crate::level::object::{self, Symbol};
use crate::level::{Level, World};
use crate::terrain::{SIDES, raised};
use crate::things::{Sort, Thing};

/// One mutant moves at most this many objects, and tries each in this many places.
const MOST_MOVED: usize = 24;
const TRIES_EACH: usize = 4;
/// How many walls it tries to add, and as many to remove.
const WALL_TRIES: usize = 10;
const LONGEST_WALL: usize = 4;
/// How far a door slides.
const LONGEST_SLIDE: usize = 4;

/// New texts for cells, and a phrase for that.
type Edit = (Vec<(Cell, String)>, String);

struct Editor<'a> {
    draft: Draft,
    /// The level that the draft now gives.
    level: Level,
    rooms: &'a Rooms,
    dice: &'a mut Dice,
    done: Vec<String>,
}

pub fn mutant(
    draft: &Draft,
    level: &Level,
    rooms: &Rooms,
    changes: &[Change],
    dice: &mut Dice,
) -> Mutant {
    let mut editor =
        Editor { draft: draft.clone(), level: level.clone(), rooms, dice, done: Vec::new() };
    if changes.contains(&Change::Move) {
        let mut movable: Vec<&Thing> =
            level.0.things.all.iter().filter(|it| is_movable(it)).collect();
        editor.dice.shuffle(&mut movable);
        for thing in movable.into_iter().take(MOST_MOVED) {
            let how = if thing.sort == Sort::Door { Editor::slide } else { Editor::carry };
            _ = (0..TRIES_EACH).any(|_| how(&mut editor, thing).is_some_and(|it| editor.apply(it)));
        }
    }
    for _ in (0..WALL_TRIES).filter(|_| changes.contains(&Change::Walls)) {
        for how in [Editor::build, Editor::demolish] {
            how(&mut editor).map(|edit| editor.apply(edit));
        }
    }
    Mutant { text: editor.draft.text(), changes: editor.done }
}

/// An id with `#` comes from the order of the file, so moving its bearer would rename others.
/// Hazards and walkers stay, since their places decide how hard the level is.
fn is_movable(thing: &Thing) -> bool {
    !thing.id.contains('#')
        && !thing.sort.is_creature()
        && !matches!(thing.sort, Sort::Fire | Sort::Waypoint)
}

fn spelt(Cell { x, y, z }: Cell) -> String {
    format!("({x}, {y}, {z})")
}

impl Editor<'_> {
    fn world(&self) -> &World {
        &self.level.0
    }

    fn apply(&mut self, (cells, phrase): Edit) -> bool {
        let old: Vec<_> =
            cells.into_iter().map(|(cell, text)| (cell, self.draft.put(cell, text))).collect();
        let Some(level) = self.draft.level().filter(|it| Rooms::of(it) == *self.rooms) else {
            old.into_iter().rev().for_each(|(cell, text)| _ = self.draft.put(cell, text));
            return false;
        };
        self.level = level;
        self.done.push(phrase);
        true
    }

    fn is_only(&self, cell: Cell, symbol: Symbol) -> bool {
        let mut parts = object::parts(self.draft.at(cell));
        parts.next().is_some_and(|it| object::symbol(it) == Some(symbol) && !it.contains('^'))
            && parts.next().is_none()
    }

    /// Moves a thing to bare floor in its room.
    fn carry(&mut self, thing: &Thing) -> Option<Edit> {
        let mut free = room(self.world(), thing.cell);
        free.retain(|cell| self.is_only(*cell, Symbol::Floor));
        let to = self.dice.pick(&free)?;
        let is_it = |part: &&str| object::parse(part).is_ok_and(|it| it.id == Some(&thing.id));
        let (own, rest): (Vec<_>, Vec<_>) =
            object::parts(self.draft.at(thing.cell)).partition(is_it);
        let [own] = own[..] else { return None };
        let cells =
            vec![(thing.cell, rest.join(":")), (to, format!("{}:{own}", self.draft.at(to)))];
        Some((cells, format!("`{}` moves to {}", thing.id, spelt(to))))
    }

    /// Swaps a door, and what is above it, with a piece of its wall.
    fn slide(&mut self, door: &Thing) -> Option<Edit> {
        let wall = |side| {
            let line = std::iter::successors(Some(door.cell), move |it| Some(it.toward(side)));
            line.skip(1).take(LONGEST_SLIDE).take_while(|it| self.is_only(*it, Symbol::Wall))
        };
        let places: Vec<Cell> = SIDES.into_iter().flat_map(wall).collect();
        let to = self.dice.pick(&places)?;
        let swap = |layers| {
            let (a, b) = (raised(door.cell, layers), raised(to, layers));
            [(a, self.draft.at(b).to_owned()), (b, self.draft.at(a).to_owned())]
        };
        Some(([swap(0), swap(1)].concat(), format!("`{}` moves to {}", door.id, spelt(to))))
    }

    /// A cell of a room that has something in it.
    fn somewhere(&mut self) -> Option<Cell> {
        let things = &self.level.0.things.all;
        let cells = room(&self.level.0, things[self.dice.below(things.len())].cell);
        self.dice.pick(&cells)
    }

    fn build(&mut self) -> Option<Edit> {
        let (first, side) = (self.somewhere()?, self.dice.pick(&SIDES)?);
        let line = std::iter::successors(Some(first), |it| Some(it.toward(side)));
        let line = line.take(1 + self.dice.below(LONGEST_WALL));
        let line: Vec<Cell> = line.take_while(|it| self.is_only(*it, Symbol::Floor)).collect();
        let phrase = format!("a wall stands from {} to {}", spelt(first), spelt(*line.last()?));
        let tops = line.iter().map(|it| raised(*it, 1)).filter(|it| self.draft.at(*it).is_empty());
        Some((tops.chain(line.iter().copied()).map(|it| (it, "w".into())).collect(), phrase))
    }

    /// Turns the first wall in some direction to floor, unless it is an outer one.
    fn demolish(&mut self) -> Option<Edit> {
        let (first, side) = (self.somewhere()?, self.dice.pick(&SIDES)?);
        let mut line = std::iter::successors(Some(first), |it| Some(it.toward(side)));
        let wall = line.find(|it| !self.world().terrain.is_ground(*it))?;
        let is_inner = SIDES.into_iter().all(|side| !self.draft.at(wall.toward(side)).is_empty());
        let mut cells = vec![(wall, "f".to_owned())];
        let above = (1..).map(|layers| raised(wall, layers));
        cells.extend(
            above.take_while(|it| self.is_only(*it, Symbol::Wall)).map(|it| (it, String::new())),
        );
        (is_inner && self.is_only(wall, Symbol::Wall))
            .then(|| (cells, format!("the wall at {} goes", spelt(wall))))
    }
}
