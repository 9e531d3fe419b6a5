use std::ops::{Add, Sub};

use playproof_protocol::{Cell, Diagonals};

/// The price of a path. It is fixed-point, so that sums and ties are the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cost(pub(super) u64);

impl Cost {
    /// No cost.
    pub const ZERO: Self = Self(0);
    /// One straight step.
    pub const STEP: Self = Self(1 << 16);
    /// One diagonal step: the square root of two, to one part in a million.
    pub const DIAGONAL: Self = Self(92_682);
    /// More than any path costs, with room left to add to it.
    pub(super) const ENDLESS: Self = Self(u64::MAX / 4);

    /// The cost of this many straight steps.
    #[inline]
    pub const fn of_steps(steps: u32) -> Self {
        Self(steps as u64 * Self::STEP.0)
    }

    /// The cost in straight steps.
    pub fn steps(self) -> f64 {
        self.0 as f64 / Self::STEP.0 as f64
    }

    /// The cost of walking between two cells over open ground, whatever their layers.
    #[inline]
    pub fn between(from: Cell, to: Cell, diagonals: Diagonals) -> Self {
        Self::across(from.x.abs_diff(to.x), from.z.abs_diff(to.z), diagonals)
    }

    #[inline]
    pub(super) fn across(dx: u32, dz: u32, diagonals: Diagonals) -> Self {
        let slant = if diagonals == Diagonals::Never { 2 * Self::STEP.0 } else { Self::DIAGONAL.0 };
        let (short, long) = (u64::from(dx.min(dz)), u64::from(dx.max(dz)));
        Self(short * slant + (long - short) * Self::STEP.0)
    }
}

impl Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

/// Stops at zero.
impl Sub for Cost {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}
