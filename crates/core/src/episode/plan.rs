use std::sync::Arc;

use super::agent::Part;
use super::inspector::Inspector;
use crate::belief::AnyNotebook;
use crate::check::Property;
use crate::expr::Tracker;
use crate::goal::{Goal, Notes};

/// The steps that a test may take unless it says otherwise.
pub const DEFAULT_BUDGET: u64 = 100_000;
/// The same for a test that searches, whose budget counts the steps of all branches.
pub const DEFAULT_SEARCH_BUDGET: u64 = 2_000_000;
/// How many steps in a row may pass with no action enabled, unless a test says otherwise.
pub const DEFAULT_PATIENCE: u64 = 100;

/// A test that is ready to play on one game, with any seed.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Who plays. Agents that aren't listed stand still.
    pub parts: Vec<Part>,
    /// What must stay true, for each agent that plays.
    pub properties: Vec<Arc<Property>>,
    /// A further check on each step.
    pub inspector: Option<Box<dyn Inspector>>,
    /// What its expressions need to keep of earlier steps.
    pub trackers: Arc<[Tracker]>,
    /// The most steps that it may take.
    pub budget: u64,
    /// Whether that grows to [`DEFAULT_SEARCH_BUDGET`] once a search begins, since the test gave none.
    pub budget_grows: bool,
    /// Whether replays and resets count toward it too.
    pub counts_going_back: bool,
    /// How many steps in a row may pass with no action enabled.
    pub patience: u64,
    /// Whether a check reads truth.
    pub wants_truth: bool,
    /// What earlier searches learnt.
    pub notes: Notes,
    /// The blank notebook that each agent starts with.
    pub notebook: Option<AnyNotebook>,
}

impl Plan {
    /// A plan with no checks and the default limits.
    pub fn new(parts: Vec<Part>) -> Self {
        Self {
            parts,
            properties: Vec::new(),
            inspector: None,
            trackers: Arc::default(),
            budget: DEFAULT_BUDGET,
            budget_grows: false,
            counts_going_back: false,
            notes: Notes::default(),
            notebook: None,
            patience: DEFAULT_PATIENCE,
            wants_truth: false,
        }
    }

    pub(super) fn needs_time(&self) -> bool {
        self.properties.iter().any(|property| property.formula.uses_time())
    }

    /// A plan in which the agent at place `agent` plays alone.
    pub fn solo(agent: usize, goal: Goal) -> Self {
        Self::new(vec![Part { agent, role: None, goal }])
    }
}
