//! Bounds in the form that the operators use.

use crate::Bounds;

/// No trace has this many steps.
const ENDLESS: u64 = 1 << 62;

/// Where a step lies, on both scales.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    pub step: u64,
    /// Since the first step.
    pub nanos: u64,
}

/// An inclusive range of distances, in steps or in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub timed: bool,
    pub from: u64,
    /// `u64::MAX` if there is no end.
    pub to: u64,
}

impl Span {
    pub const ALL: Self = Self { timed: false, from: 0, to: u64::MAX };
    pub const FIRST_STEP: Self = Self { timed: false, from: 0, to: 0 };

    pub fn new(bounds: Bounds) -> Self {
        match bounds {
            Bounds::Steps { from, to } => Self::between(false, from, to.unwrap_or(u64::MAX)),
            Bounds::Nanos { from, to } => Self::between(true, from, to.unwrap_or(u64::MAX)),
        }
    }

    fn between(timed: bool, from: u64, to: u64) -> Self {
        let to = if !timed && to >= ENDLESS && to >= from { u64::MAX } else { to };
        if (from, to) == (0, u64::MAX) { Self::ALL } else { Self { timed, from, to } }
    }

    /// The distances before this span starts, if there are any.
    pub fn lead_in(self) -> Option<Self> {
        self.from.checked_sub(1).map(|to| Self::between(self.timed, 0, to))
    }

    pub fn is_empty(self) -> bool {
        self.from > self.to
    }

    #[inline]
    pub fn is_endless(self) -> bool {
        self.to == u64::MAX
    }

    pub fn is_out_of_reach(self) -> bool {
        !self.timed && self.from > ENDLESS
    }

    /// The moment's position on this span's scale.
    #[inline]
    pub fn place(self, moment: Moment) -> u64 {
        if self.timed { moment.nanos } else { moment.step }
    }

    #[inline]
    pub fn contains(self, distance: u64) -> bool {
        self.from <= distance && distance <= self.to
    }

    /// Whether no step after one at this distance can lie within. Timestamps may repeat; steps can't.
    #[inline]
    pub fn is_over_after(self, distance: u64) -> bool {
        distance + u64::from(!self.timed) > self.to
    }
}
