use std::ops::{Add, Mul, Sub};

use playproof_protocol::{Description, Point, View};

/// A place or a direction with y up, whichever way the game's own y points.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

pub fn is_flat(game: &Description) -> bool {
    game.controls.is_some_and(|controls| controls.view == View::Flat)
}

impl Vector {
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
    pub const RIGHT: Self = Self::new(1.0, 0.0, 0.0);
    pub const UP: Self = Self::new(0.0, 1.0, 0.0);
    pub const BACK: Self = Self::new(0.0, 0.0, 1.0);

    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    pub fn of(point: Point, game: &Description) -> Self {
        match (is_flat(game), game.movement.action()) {
            (false, _) => Self::new(point.x, point.y, point.z),
            (true, None) => Self::new(point.x, -point.y, point.z),
            // A flat game that says how to walk lies on the ground.
            (true, Some(_)) => Self::new(point.x, -point.z, point.y),
        }
    }

    pub fn in_game(self, game: &Description) -> Point {
        match (is_flat(game), game.movement.action()) {
            (false, _) => Point::new(self.x, self.y, self.z),
            (true, None) => Point::new(self.x, 0.0 - self.y, self.z),
            (true, Some(_)) => Point::new(self.x, self.z, 0.0 - self.y),
        }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// Its direction, or zero if it has none.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 1e-9 { self * length.recip() } else { Self::ZERO }
    }

    pub fn level(self) -> Self {
        Self { y: 0.0, ..self }
    }

    pub fn cube(self, side: f64) -> [i64; 3] {
        crate::key::cube(Point::new(self.x, self.y, self.z), side)
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}
