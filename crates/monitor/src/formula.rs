//! The syntax of temporal formulas.

/// How far an operator looks from the current step. Both ends are inclusive, and `None` is infinity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bounds {
    /// A distance in steps.
    Steps {
        /// The nearest distance that counts.
        from: u64,
        /// The farthest distance that counts.
        to: Option<u64>,
    },
    /// A distance in nanoseconds of trace time.
    Nanos {
        /// The nearest distance that counts.
        from: u64,
        /// The farthest distance that counts.
        to: Option<u64>,
    },
}

impl Bounds {
    /// No bounds: every step counts.
    pub const NONE: Self = Self::Steps { from: 0, to: None };
}

/// A formula of finite-trace temporal logic over numbered atoms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// The value at this index of the slice given to each step.
    Atom(usize),
    /// Negation.
    Not(Box<Formula>),
    /// Both hold.
    And(Box<Formula>, Box<Formula>),
    /// Either holds.
    Or(Box<Formula>, Box<Formula>),
    /// If the first holds, so does the second.
    Implies(Box<Formula>, Box<Formula>),
    /// Holds at the next step; false at the last.
    Next(Box<Formula>),
    /// Holds at the next step; true at the last.
    WeakNext(Box<Formula>),
    /// Held at the step before; false at the first.
    Previously(Box<Formula>),
    /// Holds at every step within the bounds, from this one on.
    Always(Bounds, Box<Formula>),
    /// Holds at some step within the bounds, from this one on.
    Eventually(Bounds, Box<Formula>),
    /// Held at every step within the bounds, up to this one.
    Historically(Bounds, Box<Formula>),
    /// Held at some step within the bounds, up to this one.
    Once(Bounds, Box<Formula>),
    /// The second holds at some step within the bounds, and the first from this step to the one before that.
    Until(Bounds, Box<Formula>, Box<Formula>),
    /// The second held at some step within the bounds, and the first at every later step up to this one.
    Since(Bounds, Box<Formula>, Box<Formula>),
    /// `p until q`, or `always p`.
    WeakUntil(Box<Formula>, Box<Formula>),
    /// The second holds up to and including the first step at which the first does, if there is one.
    Release(Box<Formula>, Box<Formula>),
    /// `p release q`, and `eventually p`.
    StrongRelease(Box<Formula>, Box<Formula>),
}

impl Formula {
    /// Whether any operator looks forward. Without one, a formula judges the first step alone.
    pub fn has_future(&self) -> bool {
        self.parts().any(|part| {
            matches!(
                part,
                Self::Next(_)
                    | Self::WeakNext(_)
                    | Self::Always(..)
                    | Self::Eventually(..)
                    | Self::Until(..)
                    | Self::WeakUntil(..)
                    | Self::Release(..)
                    | Self::StrongRelease(..)
            )
        })
    }

    /// What must hold at a step for the formula to ask anything there, unless it always does. Of
    /// `a implies b implies c` that is `a and b`, and of `(a implies b) and (c implies d)`, `a or c`.
    pub fn trigger(&self) -> Option<Self> {
        match self {
            Self::Implies(a, b) => Some(match b.trigger() {
                Some(inner) => Self::And(a.clone(), inner.into()),
                None => (**a).clone(),
            }),
            Self::And(a, b) => Some(Self::Or(a.trigger()?.into(), b.trigger()?.into())),
            Self::Always(bounds, body) => Some(Self::Eventually(*bounds, body.trigger()?.into())),
            _ => None,
        }
    }

    /// Whether any bound is in trace time, so that steps need real timestamps.
    pub fn uses_time(&self) -> bool {
        self.parts().any(|part| matches!(part.bounds(), Some(Bounds::Nanos { .. })))
    }

    /// Whether it can't tell a step from several that are alike: it has no bounds, and doesn't look
    /// at the very next or last step.
    pub fn ignores_repeats(&self) -> bool {
        self.parts().all(|part| {
            !matches!(part, Self::Next(_) | Self::WeakNext(_) | Self::Previously(_))
                && part.bounds().is_none_or(|bounds| bounds == Bounds::NONE)
        })
    }

    /// The formula and all its subformulas, each before its operands, left to right.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let part = waiting.pop()?;
            waiting.extend(part.operands().rev());
            Some(part)
        })
    }

    /// The operands of the outermost operator, left to right.
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = &Self> {
        let operands = match self {
            Self::Atom(_) => [None, None],
            Self::Not(p)
            | Self::Next(p)
            | Self::WeakNext(p)
            | Self::Previously(p)
            | Self::Always(_, p)
            | Self::Eventually(_, p)
            | Self::Historically(_, p)
            | Self::Once(_, p) => [Some(&**p), None],
            Self::And(p, q)
            | Self::Or(p, q)
            | Self::Implies(p, q)
            | Self::Until(_, p, q)
            | Self::Since(_, p, q)
            | Self::WeakUntil(p, q)
            | Self::Release(p, q)
            | Self::StrongRelease(p, q) => [Some(&**p), Some(&**q)],
        };
        operands.into_iter().flatten()
    }

    /// The bounds of the outermost operator, if it takes any.
    pub fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Always(bounds, _)
            | Self::Eventually(bounds, _)
            | Self::Historically(bounds, _)
            | Self::Once(bounds, _)
            | Self::Until(bounds, ..)
            | Self::Since(bounds, ..) => Some(*bounds),
            _ => None,
        }
    }
}
