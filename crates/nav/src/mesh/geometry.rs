//! Geometry as seen from above. Heights ride along, but only x and z decide anything.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::{Add, Mul, Sub};

use playproof_protocol::Point;

/// Distances below this are arithmetic noise.
pub(super) const NOISE: f64 = 1e-6;

/// A horizontal vector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flat {
    /// East.
    pub x: f64,
    /// South.
    pub z: f64,
}

impl Flat {
    /// The vector with these parts.
    pub const fn new(x: f64, z: f64) -> Self {
        Self { x, z }
    }

    /// The way from one point to another.
    pub fn between(from: Point, to: Point) -> Self {
        Self::new(to.x - from.x, to.z - from.z)
    }

    /// The scalar product.
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.z * other.z
    }

    /// Positive if `other` points to the left. Left is the side to which x turns to become z.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.z - self.z * other.x
    }

    /// Its length.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction with length 1, or zero if it has none.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { self * (1.0 / length) } else { Self::default() }
    }

    /// The same direction, no longer than `limit`.
    pub fn at_most(self, limit: f64) -> Self {
        if self.length() > limit { self.unit() * limit } else { self }
    }

    /// A quarter turn to the left.
    pub fn left(self) -> Self {
        Self::new(-self.z, self.x)
    }

    /// Where this vector leads from `point`.
    pub fn from(self, point: Point) -> Point {
        Point::new(point.x + self.x, point.y, point.z + self.z)
    }

    fn of(point: Point) -> Self {
        Self::new(point.x, point.z)
    }
}

impl Add for Flat {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl Sub for Flat {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

impl Mul<f64> for Flat {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.z * factor)
    }
}

/// The distance between two points, ignoring height.
pub fn apart(a: Point, b: Point) -> f64 {
    Flat::between(a, b).length()
}

/// The distance from a point to an axis-aligned box, ignoring height.
pub fn gap(point: Point, centre: Point, size: Point) -> f64 {
    let beyond =
        |at: f64, middle: f64, size: f64| ((at - middle).abs() - size.abs() / 2.0).max(0.0);
    Flat::new(beyond(point.x, centre.x, size.x), beyond(point.z, centre.z, size.z)).length()
}

pub(super) fn lerp(a: Point, b: Point, share: f64) -> Point {
    Point::new(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share)
}

/// Positive if `point` is to the left of the line from `a` to `b`.
pub(super) fn turn(a: Point, b: Point, point: Point) -> f64 {
    Flat::between(a, b).cross(Flat::between(a, point))
}

/// How far along the line from `a` (0) to `b` (1) is nearest to `point`.
pub(super) fn share_along(a: Point, b: Point, point: Point) -> f64 {
    let way = Flat::between(a, b);
    let square = way.dot(way);
    if square > 0.0 { way.dot(Flat::between(a, point)) / square } else { 0.0 }
}

pub(super) fn nearest_on_segment(a: Point, b: Point, point: Point) -> Point {
    lerp(a, b, share_along(a, b, point).clamp(0.0, 1.0))
}

/// Whether two segments come within `slack` of each other.
pub(super) fn segments_meet([a, b]: [Point; 2], [c, d]: [Point; 2], slack: f64) -> bool {
    let near = |from, to, point| {
        let gap = Flat::between(nearest_on_segment(from, to, point), point);
        gap.dot(gap) <= slack * slack
    };
    let straddles = |from, to, p, q| {
        let (p, q) = (turn(from, to, p), turn(from, to, q));
        // Without a floor, noise makes distant segments of one line seem to cross.
        p * q < 0.0 && (p - q).abs() > NOISE * NOISE * 1e3
    };
    (straddles(a, b, c, d) && straddles(c, d, a, b))
        || near(a, b, c)
        || near(a, b, d)
        || near(c, d, a)
        || near(c, d, b)
}

pub(super) fn edges(corners: &[Point]) -> impl Iterator<Item = [Point; 2]> + '_ {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}

pub(super) fn centre(corners: &[Point]) -> Point {
    let share = 1.0 / corners.len() as f64;
    let mean = |part: fn(&Point) -> f64| corners.iter().map(part).sum::<f64>() * share;
    Point::new(mean(|it| it.x), mean(|it| it.y), mean(|it| it.z))
}

/// The least and the greatest x and z.
pub(super) fn bounds(corners: &[Point]) -> [[f64; 2]; 2] {
    corners.iter().fold([[f64::MAX; 2], [f64::MIN; 2]], |[low, high], it| {
        [[low[0].min(it.x), low[1].min(it.z)], [high[0].max(it.x), high[1].max(it.z)]]
    })
}

/// The point of a convex polygon, whose inside is on the left, that is under or nearest `point`.
pub(super) fn nearest_in(corners: &[Point], point: Point) -> Point {
    if edges(corners).all(|[a, b]| turn(a, b, point) >= 0.0) {
        let first = corners[0];
        for pair in corners[1..].windows(2) {
            let area = turn(first, pair[0], pair[1]);
            if area > NOISE * NOISE && turn(first, pair[1], point) <= 0.0 {
                let (u, v) =
                    (turn(pair[1], first, point) / area, turn(first, pair[0], point) / area);
                let y = first.y + (pair[0].y - first.y) * u + (pair[1].y - first.y) * v;
                return Point { y, ..point };
            }
        }
    }
    edges(corners)
        .map(|[a, b]| nearest_on_segment(a, b, point))
        .min_by(|a, b| apart(*a, point).total_cmp(&apart(*b, point)))
        .unwrap_or(point)
}

/// A line with an inside and an outside.
#[derive(Clone, Copy, Debug)]
pub(super) struct Border {
    pub outward: Flat,
    pub offset: f64,
}

/// How a border divides a convex polygon.
pub(super) enum Division {
    Inside,
    Outside,
    Both { inside: Vec<Point>, outside: Vec<Point>, seam: [Point; 2] },
}

impl Border {
    /// How far outside `point` is.
    pub fn beyond(self, point: Point) -> f64 {
        self.outward.dot(Flat::of(point)) - self.offset
    }

    /// Cuts a polygon, unless one part would be thinner than `least`. The seam runs as an edge of
    /// the inside part.
    pub fn divide(self, corners: &[Point], least: f64) -> Division {
        if corners.iter().all(|it| self.beyond(*it) >= -least) {
            return Division::Outside;
        }
        if corners.iter().all(|it| self.beyond(*it) <= least) {
            return Division::Inside;
        }
        let (mut inside, mut outside, mut seam) = (Vec::new(), Vec::new(), [corners[0]; 2]);
        for [a, b] in edges(corners) {
            let (from, to) = (self.beyond(a), self.beyond(b));
            let (own, other) =
                if from > 0.0 { (&mut outside, &mut inside) } else { (&mut inside, &mut outside) };
            own.push(a);
            if (from > 0.0) != (to > 0.0) {
                let crossing = lerp(a, b, from / (from - to));
                seam[usize::from(from > 0.0)] = crossing;
                own.push(crossing);
                other.push(crossing);
            }
        }
        Division::Both { inside: without_repeats(inside), outside: without_repeats(outside), seam }
    }
}

pub(super) fn without_repeats(mut corners: Vec<Point>) -> Vec<Point> {
    let same = |a: Point, b: Point| apart(a, b) < NOISE * 0.01;
    corners.dedup_by(|a, b| same(*a, *b));
    if corners.len() > 1 && same(corners[0], corners[corners.len() - 1]) {
        corners.pop();
    }
    corners
}

/// An octagon that holds everything within a margin of some points.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outline(pub [Border; 8]);

impl Outline {
    /// Two of its sides run along `axis`, which has length 1.
    pub fn around(points: &[Point], axis: Flat, margin: f64) -> Self {
        let (side, slant) = (axis.left(), (axis + axis.left()) * FRAC_1_SQRT_2);
        let ways = [side, axis, slant, slant.left()];
        Self(std::array::from_fn(|index| {
            let outward = ways[index / 2] * if index % 2 == 0 { 1.0 } else { -1.0 };
            let farthest =
                points.iter().map(|it| outward.dot(Flat::of(*it))).fold(f64::MIN, f64::max);
            Border { outward, offset: farthest + margin }
        }))
    }

    /// The middle of what it covers of a convex polygon, if it covers any.
    pub fn overlap(&self, corners: &[Point]) -> Option<Point> {
        if self.0.iter().any(|border| corners.iter().all(|it| border.beyond(*it) >= -NOISE)) {
            return None;
        }
        let mut rest = corners.to_vec();
        for border in self.0 {
            match border.divide(&rest, NOISE) {
                Division::Outside => return None,
                Division::Inside => {}
                Division::Both { inside, .. } => rest = inside,
            }
        }
        Some(centre(&rest))
    }

    /// Where the segment from `a` to `b` enters it, if it does.
    pub fn entry(&self, a: Point, b: Point) -> Option<Point> {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for border in self.0 {
            match (border.beyond(a), border.beyond(b)) {
                (from, to) if from > 0.0 && to > 0.0 => return None,
                (from, to) if from > 0.0 => enters = enters.max(from / (from - to)),
                (from, to) if to > 0.0 => leaves = leaves.min(from / (from - to)),
                _ => {}
            }
        }
        (enters <= leaves).then(|| lerp(a, b, enters))
    }
}
