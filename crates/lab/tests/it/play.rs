//! A breadth-first player that knows only what frames tell it.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use playproof_lab::{Lab, Level};
use playproof_protocol::{Cell, Command, Direction, Entity, Frame, Game, Point, Tile, Value, When};

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn corpus() -> Option<PathBuf> {
    let folder = root().join("../shared/corpus");
    if !folder.is_dir() {
        println!("skipped: the corpus is absent");
    }
    folder.is_dir().then_some(folder)
}

pub fn levels_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|p| p.extension().is_some_and(|it| it == "csv")).collect();
    paths.sort();
    paths
}

pub fn level(text: &str) -> Level {
    Level::from_text("test.csv", text).unwrap_or_else(|error| panic!("{error}"))
}

pub fn sides() -> impl Iterator<Item = Direction> {
    Direction::ALL.into_iter().take(4)
}

pub struct Play {
    pub lab: Lab,
    pub frame: Frame,
    pub me: usize,
    pub tiles: BTreeMap<Cell, Tile>,
    links: HashMap<Cell, Vec<Cell>>,
    /// Each entity's kind and cell, and whether it blocks, as last seen.
    pub seen: BTreeMap<String, (String, Cell, bool)>,
}

impl Play {
    pub fn new(text: &str) -> Self {
        Self::start(Lab::new(level(text)), 0, 1)
    }

    pub fn file(path: &Path, agent: &str) -> Self {
        let lab = Lab::new(Level::read(path).unwrap());
        let me = lab.describe().agents.iter().position(|it| it.id == agent).unwrap();
        Self::start(lab, me, 1)
    }

    pub fn start(mut lab: Lab, me: usize, seed: u64) -> Self {
        lab.describe().validate().unwrap();
        let mut frame = Frame::new(lab.describe(), true);
        lab.reset(seed, &mut frame).unwrap();
        let (tiles, links, seen) = Default::default();
        let mut play = Self { lab, frame, me, tiles, links, seen };
        play.learn();
        play
    }

    pub fn learn(&mut self) {
        let observation = &self.frame.observations[self.me];
        self.tiles.extend(observation.tiles.iter().copied());
        for link in &observation.links {
            self.links.entry(link.from.cell()).or_default().push(link.to.cell());
        }
        for entity in observation.entities.iter() {
            let known = (self.kind(entity).to_owned(), entity.position.cell(), self.blocks(entity));
            self.seen.insert(entity.id.to_string(), known);
        }
    }

    pub fn kind(&self, entity: Entity) -> &str {
        &self.lab.describe().kinds[entity.kind.0].name
    }

    pub fn blocks(&self, entity: Entity) -> bool {
        match self.lab.describe().kinds[entity.kind.0].blocks {
            When::Unless(_) => entity.fields[0] != true.into(),
            ref when => *when == When::Always,
        }
    }

    pub fn send(&mut self, command: Option<Command>) {
        let mut commands = vec![None; self.frame.observations.len()];
        commands[self.me] = command;
        self.frame.begin(self.frame.step + 1);
        self.lab.step(&commands, &mut self.frame).unwrap();
        self.learn();
    }

    pub fn step(&mut self, (dx, dz): (i32, i32)) {
        self.send(Some(Command::new("move").arg(dx).arg(dz)));
    }

    pub fn interact(&mut self, id: &str) {
        self.send(Some(Command::new("interact").arg(id)));
    }

    pub fn cell(&self) -> Cell {
        self.frame.observations[self.me].position.cell()
    }

    pub fn health_and_score(&self) -> (i64, i64) {
        let fields = &self.frame.observations[self.me].fields;
        (fields[0].as_i64().unwrap(), fields[1].as_i64().unwrap())
    }

    pub fn entity(&self, id: &str) -> Entity<'_> {
        self.frame.truth.as_ref().unwrap().get(id).unwrap_or_else(|| panic!("no entity {id}"))
    }

    pub fn truth(&self, id: &str, field: &str) -> Value {
        let entity = self.entity(id);
        let fields = &self.lab.describe().kinds[entity.kind.0].fields;
        entity.fields[fields.iter().position(|it| it.name == field).unwrap()].clone()
    }

    pub fn in_sight(&self, kind: &str) -> usize {
        self.frame.observations[self.me].entities.iter().filter(|it| self.kind(*it) == kind).count()
    }

    pub fn events(&self) -> Vec<&str> {
        self.frame.events.iter().map(|event| event.name.as_str()).collect()
    }

    /// Where the map says that a move leads.
    pub fn leads(&self, from: Cell, side: Direction) -> Option<Cell> {
        let beside = from.toward(side);
        let mut links = self.links.get(&from).into_iter().flatten();
        let linked = links.find(|to| (to.x, to.z) == (beside.x, beside.z));
        let is_open =
            |cell, side| self.tiles.get(&cell).is_some_and(|it| it.walkable && it.is_open_to(side));
        let walks = is_open(from, side) && is_open(beside, side.opposite());
        assert!(!(walks && linked.is_some()), "two ways {side:?} from {from:?}");
        linked.copied().or(walks.then_some(beside))
    }

    /// Goes as near as `within` to a place, and says whether it could.
    pub fn go(&mut self, place: Point, within: f64) -> bool {
        let arrived = |cell: Cell| place.distance(cell.into()) <= within;
        while !arrived(self.cell()) && !self.frame.over {
            let is_frontier = |cell: Cell| {
                !self.tiles.contains_key(&cell)
                    || sides().any(|side| !self.tiles.contains_key(&cell.toward(side)))
            };
            let Some(route) = self.route(arrived).or_else(|| self.route(is_frontier)) else {
                return false;
            };
            for (side, cell) in route {
                self.step(side.offset());
                if self.cell() != cell {
                    break;
                }
            }
        }
        arrived(self.cell())
    }

    /// Breadth first, going through fire only when all else is tried. What it remembers of doors
    /// may be out of date, so it takes them from the truth.
    fn route(&self, goal: impl Fn(Cell) -> bool) -> Option<Vec<(Direction, Cell)>> {
        let truth = self.frame.truth.as_ref().unwrap().iter();
        let fires: HashSet<Cell> = truth
            .clone()
            .filter(|it| self.kind(*it) == "fire")
            .map(|it| it.position.cell())
            .collect();
        let mut came: HashMap<Cell, Option<(Direction, Cell)>> =
            truth.filter(|it| self.blocks(*it)).map(|it| (it.position.cell(), None)).collect();
        came.insert(self.cell(), None);
        let (mut open, mut burning) = (VecDeque::from([self.cell()]), VecDeque::new());
        while let Some(mut cell) = open.pop_front().or_else(|| burning.pop_front()) {
            if goal(cell) {
                let mut route = Vec::new();
                while let Some((side, from)) = came[&cell] {
                    route.insert(0, (side, cell));
                    cell = from;
                }
                assert!(!route.is_empty(), "standing on {cell:?} left a neighbour unknown");
                return Some(route);
            }
            for (side, next) in sides().filter_map(|side| Some((side, self.leads(cell, side)?))) {
                came.entry(next).or_insert_with(|| {
                    if fires.contains(&next) { &mut burning } else { &mut open }.push_back(next);
                    Some((side, cell))
                });
            }
        }
        None
    }

    pub fn reach(&mut self, id: &str) -> bool {
        let entity = self.entity(id);
        let within = if self.kind(entity) == "door" { 1.0 } else { 0.0 };
        self.go(entity.position, within)
    }

    pub fn press(&mut self, id: &str) {
        assert!(self.reach(id) && !self.frame.over, "can't reach {id}");
        self.interact(id);
    }
}
