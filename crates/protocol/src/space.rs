use std::fmt;

use crate::Command;

/// A position. y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// East.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// South.
    pub z: f64,
}

impl Point {
    /// The point at these coordinates.
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// The length of the straight line to `other`.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        let (dx, dy, dz) = (self.x - other.x, self.y - other.y, self.z - other.z);
        (dx * dx + dy * dy + dz * dz).sqrt()
    }

    /// The grid cell whose centre is nearest.
    #[inline]
    pub fn cell(self) -> Cell {
        Cell::new(self.x.round() as i32, self.y.round() as i32, self.z.round() as i32)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x, self.y, self.z)
    }
}

/// A grid cell, one unit wide and centred on its coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The layer.
    pub y: i32,
    /// The row.
    pub z: i32,
}

impl Cell {
    /// The cell at these coordinates.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The neighbour on the same layer.
    #[inline]
    pub const fn toward(self, direction: Direction) -> Self {
        let (dx, dz) = direction.offset();
        Self::new(self.x.saturating_add(dx), self.y, self.z.saturating_add(dz))
    }
}

impl From<Cell> for Point {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self::new(cell.x.into(), cell.y.into(), cell.z.into())
    }
}

/// A compass direction on a grid. East is +x and south is +z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Direction {
    East,
    South,
    West,
    North,
    SouthEast,
    SouthWest,
    NorthWest,
    NorthEast,
}

impl Direction {
    /// The four straight directions, then the four diagonal ones.
    pub const ALL: [Self; 8] = [
        Self::East,
        Self::South,
        Self::West,
        Self::North,
        Self::SouthEast,
        Self::SouthWest,
        Self::NorthWest,
        Self::NorthEast,
    ];

    /// The change in x and z.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)][self as usize]
    }

    /// The way back.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }
}

/// The ground in one grid cell. What stands on it is an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// Whether an agent can stand here.
    pub walkable: bool,
    /// Whether a cell that isn't walkable is filled, so that standing next to it counts as reaching it.
    pub solid: bool,
    /// How many extra steps an agent should walk to avoid entering it.
    pub cost: u16,
    /// Sides that can't be crossed either way, as bit `direction as u8`: thin walls, the flanks of
    /// a ramp, a doorway that forbids diagonal moves.
    pub closed_sides: u8,
}

impl Tile {
    /// Plain walkable ground.
    pub const FLOOR: Self = Self { walkable: true, solid: false, cost: 0, closed_sides: 0 };
    /// Anywhere an agent can't stand: a wall, a pit, thin air.
    pub const BLOCKED: Self = Self { walkable: false, ..Self::FLOOR };
    /// A blocked cell that is known to be filled: an agent reaches it by standing next to it.
    pub const WALL: Self = Self { solid: true, ..Self::BLOCKED };

    /// The same tile, worth `cost` extra steps to avoid.
    pub const fn with_cost(mut self, cost: u16) -> Self {
        self.cost = cost;
        self
    }

    /// The same tile, with one more side closed.
    pub const fn closed_to(mut self, side: Direction) -> Self {
        self.closed_sides |= 1 << side as u8;
        self
    }

    /// Whether this side can be crossed.
    #[inline]
    pub const fn is_open_to(self, side: Direction) -> bool {
        self.closed_sides & (1 << side as u8) == 0
    }
}

/// A one-way connection that plain walking doesn't give: a ramp, stairs, a jump, a teleport.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// Where it starts.
    pub from: Point,
    /// Where it ends.
    pub to: Point,
    /// What to send at `from`. With none, the agent moves toward `to`.
    pub command: Option<Command>,
}

impl Link {
    /// A link that is taken by moving toward its end.
    pub fn new(from: impl Into<Point>, to: impl Into<Point>) -> Self {
        Self { from: from.into(), to: to.into(), command: None }
    }

    /// The same link, taken by sending `command`.
    pub fn by(mut self, command: Command) -> Self {
        self.command = Some(command);
        self
    }
}

/// A convex piece of walkable ground. Polygons that share an edge are joined.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Polygon {
    /// Its corners in order, either way round.
    pub corners: Vec<Point>,
}

impl Polygon {
    /// The polygon with these corners.
    pub fn new(corners: impl IntoIterator<Item = Point>) -> Self {
        Self { corners: corners.into_iter().collect() }
    }
}
