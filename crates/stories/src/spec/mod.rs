//! From scenarios to what the judge needs: conditions, and who depends on each.

mod compile;
mod grammar;
pub(crate) mod others;
mod phrases;
pub(crate) mod test;
mod vocabulary;

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::expr::{Expr, Tracker};
use playproof_core::finding::Site;
use playproof_lang::Wanted;
use playproof_monitor::Duty;
use playproof_protocol::Text;

use crate::gherkin;
pub use compile::Builder;
use others::Others;
pub use phrases::Phrases;
use test::Test;

/// The slots that every suite has, and their names.
pub(crate) const GOAL: usize = 0;
pub(crate) const PLAN: usize = 1;
pub(crate) const TYPE: usize = 2;
pub(crate) const BUILT_IN: [&str; 3] = ["current_goal", "current_plan", "agent type"];

/// Scenarios that are checked together, in one pass over each log.
pub struct Suite {
    /// In the order in which they are written.
    pub criteria: Vec<Criterion>,
    pub(crate) slots: Vec<Slot>,
    pub(crate) atoms: Vec<Atom>,
    /// How many `Then`s there are in all.
    pub(crate) duties: usize,
    /// The length of the row that expressions read.
    pub(crate) columns: usize,
    pub(crate) trackers: Arc<[Tracker]>,
}

/// A feature's name and description.
#[derive(Debug)]
pub struct Story {
    /// What follows `Feature:`.
    pub name: String,
    /// The prose under it.
    pub description: String,
}

/// A compiled scenario.
pub struct Criterion {
    /// Its feature.
    pub story: Arc<Story>,
    /// The scenario as it is written.
    pub scenario: gherkin::Scenario,
    /// Its heading, or its row of examples.
    pub site: Site,
    /// The atom of each of the first steps.
    pub(crate) givens: Vec<usize>,
    pub(crate) when: When,
    /// The one agent that its `When` names, if it names one.
    pub(crate) only: Option<Text>,
    /// The duty and atom of each of the last steps.
    pub(crate) thens: Vec<(Duty, usize)>,
    /// Those of them that are about other agents, by their place.
    pub(crate) others: BTreeMap<usize, Others>,
    /// The place of its first `Then` among those of all criteria.
    pub(crate) first_duty: usize,
}

impl Criterion {
    /// The place of a `Then` among the steps.
    pub(crate) fn then_place(&self, then: usize) -> usize {
        self.givens.len() + 1 + then
    }

    /// A step with its keyword.
    pub fn step_text(&self, place: usize) -> String {
        let step = &self.scenario.steps[place];
        format!("{}{}", step.keyword, step.text)
    }

    /// Its row of examples, as `column = value, ...`.
    pub(crate) fn example_text(&self) -> Option<String> {
        let cells =
            self.scenario.example.iter().map(|(column, value)| format!("{column} = {value}"));
        cells.reduce(|all, cell| format!("{all}, {cell}"))
    }

    pub(crate) fn step_site(&self, place: usize) -> Site {
        Site { span: self.scenario.steps[place].span.clone(), ..self.site.clone() }
    }
}

pub(crate) enum When {
    Sees(Text),
    /// An atom turns true.
    Believes(usize),
}

/// A belief that some scenario reads.
pub(crate) struct Slot {
    pub name: Text,
    /// The steps that read it.
    pub sites: Vec<Site>,
    pub atoms: Vec<usize>,
    /// Its places in the row that expressions read.
    pub columns: Vec<(usize, Wanted)>,
    pub uses: Uses,
}

/// What steps take a belief's values for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Uses {
    pub flag: bool,
    /// Whether one is compared with a number at all.
    pub number: bool,
    /// Whether its size counts, so that text can't simply be unequal.
    pub size: bool,
}

/// A condition on an agent's beliefs. Scenarios that have the same one share it.
pub(crate) struct Atom {
    pub condition: Condition,
    /// Where it is first written.
    pub site: Site,
    pub slots: Vec<usize>,
    pub criteria: Vec<usize>,
}

pub(crate) enum Condition {
    /// On the atom's only slot.
    Test(Test),
    /// With its text.
    Expression(Expr, String),
}

impl When {
    pub fn is_atom(&self, atom: usize) -> bool {
        matches!(self, Self::Believes(own) if *own == atom)
    }
}
