//! Checks the polygons that a game sends, and cuts them into patches small enough to be seen whole.

use std::fmt;

use playproof_protocol::Point;

use super::geometry::{Border, Division, Flat, NOISE, apart, bounds, edges, turn, without_repeats};

const MAX_CORNERS: usize = 1024;
const MAX_COORDINATE: f64 = 1e8;
pub(super) const MAX_PATCHES: usize = 1_000_000;

/// Why a polygon can't be part of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadPolygon {
    /// A coordinate is not a number, or is huge.
    OutOfRange,
    /// It has a dent, or crosses itself.
    NotConvex,
    /// It has more corners than any real one.
    TooManyCorners,
    /// The mesh would be too large with it.
    TooMuchGround,
}

impl fmt::Display for BadPolygon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange => {
                write!(f, "has a coordinate that is not within ±{MAX_COORDINATE:e}")
            }
            Self::NotConvex => f.write_str("is not convex as seen from above (y is up)"),
            Self::TooManyCorners => write!(f, "has more than {MAX_CORNERS} corners"),
            Self::TooMuchGround => {
                write!(f, "takes the mesh past {MAX_PATCHES} patches, each half of `sight` wide")
            }
        }
    }
}

impl std::error::Error for BadPolygon {}

pub(super) fn in_range(point: Point) -> bool {
    [point.x, point.y, point.z].iter().all(|it| it.abs() <= MAX_COORDINATE)
}

/// The corners with the inside on their left, or `None` if they enclose nothing.
pub(super) fn tidy(corners: &[Point], tolerance: f64) -> Result<Option<Vec<Point>>, BadPolygon> {
    if corners.len() > MAX_CORNERS {
        return Err(BadPolygon::TooManyCorners);
    }
    if !corners.iter().copied().all(in_range) {
        return Err(BadPolygon::OutOfRange);
    }
    let mut corners = without_repeats(corners.to_vec());
    let area: f64 = edges(&corners).map(|[a, b]| turn(corners[0], a, b)).sum();
    if area < 0.0 {
        corners.reverse();
    }
    // Rounding can point a very short edge anywhere, so it says nothing about dents.
    let dented = edges(&corners).filter(|[a, b]| apart(*a, *b) > tolerance).any(|[a, b]| {
        let slack = |corner: Point| 2.0 * tolerance * (apart(a, b) + apart(a, corner));
        corners.iter().any(|corner| turn(a, b, *corner) < -slack(*corner))
    });
    if dented {
        return Err(BadPolygon::NotConvex);
    }
    Ok((area.abs() > NOISE * NOISE).then_some(corners))
}

/// Cuts along a square lattice, into no more than `room` patches.
pub(super) fn into_patches(
    corners: Vec<Point>,
    width: f64,
    tolerance: f64,
    room: usize,
) -> Result<Vec<Vec<Point>>, BadPolygon> {
    let area: f64 = edges(&corners).map(|[a, b]| turn(corners[0], a, b) / 2.0).sum();
    if area / (width * width) > room as f64 {
        return Err(BadPolygon::TooMuchGround);
    }
    let (mut patches, mut uncut) = (Vec::new(), vec![corners]);
    while let Some(corners) = uncut.pop() {
        if patches.len() >= room {
            return Err(BadPolygon::TooMuchGround);
        }
        let [low, high] = bounds(&corners);
        let axis = usize::from(high[1] - low[1] > high[0] - low[0]);
        let outward = [Flat::new(1.0, 0.0), Flat::new(0.0, 1.0)][axis];
        let border =
            Border { outward, offset: ((low[axis] + high[axis]) / 2.0 / width).round() * width };
        // The allowance keeps cuts a fair way from the polygon's own ends.
        match (high[axis] - low[axis] > width * 1.25).then(|| border.divide(&corners, tolerance)) {
            Some(Division::Both { inside, outside, .. }) => uncut.extend([outside, inside]),
            _ => patches.push(corners),
        }
    }
    Ok(patches)
}
