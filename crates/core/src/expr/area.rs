use std::sync::Arc;

/// A region of space, as (x, y, z) with y up. Flat shapes reach over all heights.
#[derive(Clone, Debug, PartialEq)]
pub enum Area {
    /// From the first corner up to, but not including, the second.
    Box([f64; 3], [f64; 3]),
    /// Within a radius of (x, z), the edge included.
    Circle([f64; 2], f64),
    /// In either.
    Union(Arc<Area>, Arc<Area>),
    /// In both.
    Intersection(Arc<Area>, Arc<Area>),
    /// In the first but not the second.
    Difference(Arc<Area>, Arc<Area>),
}

impl Area {
    /// The flat rectangle between two (x, z) corners.
    pub fn rectangle(from: [f64; 2], to: [f64; 2]) -> Self {
        Self::Box([from[0], f64::NEG_INFINITY, from[1]], [to[0], f64::INFINITY, to[1]])
    }

    /// Whether `point` is in it.
    pub fn contains(&self, point: [f64; 3]) -> bool {
        match self {
            Self::Box(from, to) => (0..3).all(|axis| (from[axis]..to[axis]).contains(&point[axis])),
            Self::Circle([x, z], radius) => {
                (point[0] - x).powi(2) + (point[2] - z).powi(2) <= radius * radius
            }
            Self::Union(a, b) => a.contains(point) || b.contains(point),
            Self::Intersection(a, b) => a.contains(point) && b.contains(point),
            Self::Difference(a, b) => a.contains(point) && !b.contains(point),
        }
    }

    /// Whether height makes no difference to it.
    pub fn is_flat(&self) -> bool {
        match self {
            Self::Box(from, _) => from[1].is_infinite(),
            Self::Circle(..) => true,
            Self::Union(a, b) | Self::Intersection(a, b) | Self::Difference(a, b) => {
                a.is_flat() && b.is_flat()
            }
        }
    }

    fn shapes(&self) -> usize {
        match self {
            Self::Box(..) | Self::Circle(..) => 1,
            Self::Union(a, b) | Self::Intersection(a, b) | Self::Difference(a, b) => {
                a.shapes() + b.shapes()
            }
        }
    }

    fn bounds(&self) -> ([f64; 3], [f64; 3]) {
        let merge = |a: &Self, b: &Self, low: fn(f64, f64) -> f64, high: fn(f64, f64) -> f64| {
            let (a, b) = (a.bounds(), b.bounds());
            ([0, 1, 2].map(|i| low(a.0[i], b.0[i])), [0, 1, 2].map(|i| high(a.1[i], b.1[i])))
        };
        match self {
            Self::Box(from, to) => (*from, *to),
            Self::Circle([x, z], r) => Self::rectangle([x - r, z - r], [x + r, z + r]).bounds(),
            Self::Union(a, b) => merge(a, b, f64::min, f64::max),
            Self::Intersection(a, b) => merge(a, b, f64::max, f64::min),
            Self::Difference(a, _) => a.bounds(),
        }
    }
}

/// An area cut into square or cubic cells, to measure how much of it was visited.
///
/// Cells start at the area's least corner. One belongs to the area if its centre does.
#[derive(Debug)]
pub struct Lattice {
    area: Arc<Area>,
    origin: [f64; 3],
    counts: [usize; 3],
    size: f64,
    members: usize,
}

impl Lattice {
    /// The most cells times shapes that one area may have.
    const MOST_WORK: f64 = 20e6;

    /// Cuts `area` into cells `size` wide, or says why it can't be done.
    pub fn new(area: Arc<Area>, size: f64) -> Result<Self, String> {
        let (mut origin, mut end) = area.bounds();
        if area.is_flat() {
            (origin[1], end[1]) = (0.0, size);
        } else if origin[1].is_infinite() {
            return Err("this area joins a flat shape to a box, so it has no volume".into());
        }
        let counts = [0, 1, 2].map(|axis| ((end[axis] - origin[axis]) / size).ceil().max(0.0));
        let work = counts.iter().product::<f64>() * area.shapes() as f64;
        if work.is_nan() || work > Self::MOST_WORK {
            return Err("this area has more than 20 million cells; give a larger `cell`".into());
        }
        let counts = counts.map(|count| count as usize);
        let mut lattice = Self { area, origin, counts, size, members: 0 };
        lattice.members = (0..lattice.len()).filter(|cell| lattice.is_member(*cell)).count();
        if lattice.members == 0 {
            return Err("this area holds no whole cell; give a smaller `cell`".into());
        }
        Ok(lattice)
    }

    pub(super) fn len(&self) -> usize {
        self.counts.iter().product()
    }

    pub(super) fn share(&self, visited: usize) -> f64 {
        visited as f64 / self.members as f64
    }

    /// The cell of the area that `point` is in.
    pub(super) fn cell_of(&self, point: [f64; 3]) -> Option<usize> {
        let along = |axis: usize| {
            let index = ((point[axis] - self.origin[axis]) / self.size) as usize;
            index.min(self.counts[axis] - 1)
        };
        let cell = (along(1) * self.counts[2] + along(2)) * self.counts[0] + along(0);
        (self.area.contains(point) && self.is_member(cell)).then_some(cell)
    }

    fn is_member(&self, cell: usize) -> bool {
        let [columns, _, rows] = self.counts;
        let index = [cell % columns, cell / columns / rows, cell / columns % rows];
        self.area.contains([0, 1, 2].map(|i| self.origin[i] + (index[i] as f64 + 0.5) * self.size))
    }
}
