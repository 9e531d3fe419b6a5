//! What a search for softlocks is given, and what it comes to.

use playproof_core::finding::Finding;
use playproof_protocol::Game;
use playproof_search::claim::Gaps;

use crate::Move;

/// Tells whether some moves will do. It may play on the game that it is lent.
pub type Judge<'a> = &'a dyn Fn(&[Move], &mut dyn Game) -> bool;

/// Looks for fewer moves that the judge accepts too.
pub type Shorten<'a> = &'a dyn Fn(&[Move], Judge<'_>) -> Option<Vec<Move>>;

/// How to search for a softlock.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// The steps after which no further state is taken up.
    pub budget: u64,
    /// What shrinks a witness.
    pub shorten: Shorten<'a>,
}

/// What the search came to.
#[derive(Debug)]
pub struct Report {
    /// The answer.
    pub conclusion: Conclusion,
    /// The steps that it took.
    pub steps: u64,
}

/// Whether there is a softlock.
#[derive(Debug)]
pub enum Conclusion {
    /// These moves lead to one, from the reset on.
    Softlock(Vec<Move>, Evidence),
    /// It is proved that there is none among all the states of the game, which are so many.
    NoneAtAll(usize),
    /// The goal could be met from `cleared` states, and `left` more were not tried. Some were
    /// `set_aside`, since the game soon ends there.
    #[allow(missing_docs)]
    NoneFound { cleared: usize, left: usize, set_aside: usize },
    /// The question doesn't arise, as when the goal is never met.
    Undecided(Box<Finding>),
}

/// Why the goal is taken to be out of reach.
#[derive(Debug)]
pub enum Evidence {
    /// Each listed move was played in each of the states that can follow. With no gaps, that is proof.
    #[allow(missing_docs)]
    Enumeration { states: usize, gaps: Gaps },
    /// `solve` proved it.
    Solve,
    /// Searches of `steps` steps each failed, where one from the start took `needed`.
    #[allow(missing_docs)]
    Budget { steps: u64, needed: u64 },
}

impl Evidence {
    /// Whether it leaves no doubt.
    pub fn is_proof(&self) -> bool {
        match self {
            Self::Enumeration { gaps, .. } => gaps.is_empty(),
            Self::Solve => true,
            Self::Budget { .. } => false,
        }
    }
}
