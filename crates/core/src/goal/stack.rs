//! The goals that an agent is in the middle of, outermost first.

use playproof_protocol::Text;

use super::leaves::finished;
use super::{Goal, Node, Skill, success};
use crate::finding::{Finding, Site};
use crate::tactic::Cursor;

#[derive(Clone)]
pub(super) enum Level {
    /// A sequence, a first-of or a loop.
    Composite {
        goal: Goal,
        /// How many parts or rounds have begun.
        begun: u64,
        /// How many steps had been spent when the last one began.
        began_at: u64,
        is_pausing: bool,
    },
    Named(Goal),
    Budget {
        steps: u64,
        ends_at: u64,
    },
    Interrupts {
        cursor: Cursor,
        after: Vec<Goal>,
    },
    /// The interrupt at this level has taken over. The levels from it up to here are on hold.
    Handling(usize),
    Skill {
        skill: Box<dyn Skill>,
        after: Vec<Goal>,
    },
}

#[derive(Clone, Default)]
pub(super) struct Stack {
    pub levels: Vec<Level>,
}

impl Stack {
    /// The levels that aren't on hold, with their places, innermost first.
    pub fn active(&self) -> impl Iterator<Item = (usize, &Level)> {
        let top = self.levels.len().checked_sub(1);
        let below = |place: &usize| match self.levels[*place] {
            Level::Handling(interrupt) => interrupt.checked_sub(1),
            _ => place.checked_sub(1),
        };
        std::iter::successors(top, below).map(|place| (place, &self.levels[place]))
    }

    /// Leaves nothing more to do in the goals up to the one that `succeed` ends, but for what was
    /// to follow them.
    pub fn cut_short(&mut self) {
        for level in self.levels.iter_mut().rev() {
            match level {
                Level::Handling(_) => return,
                Level::Named(goal) | Level::Composite { goal, .. } => match &*goal.0 {
                    Node::Scope(_) | Node::FirstOf(_) | Node::UntilSuccess(_) => return,
                    Node::Named(..) | Node::Followed(_) => {}
                    _ => *level = Level::Named(success()),
                },
                Level::Skill { skill, .. } if !skill.is_teardown() => *skill = finished(),
                _ => {}
            }
        }
    }

    fn labels(&self) -> impl Iterator<Item = (&Text, Option<&Site>)> {
        self.levels.iter().filter_map(|level| match level {
            Level::Named(goal) => match &*goal.0 {
                Node::Named(name, site, _) => Some((name, site.as_ref())),
                _ => None,
            },
            _ => None,
        })
    }

    /// The names of the goals in progress, outermost first.
    pub fn path(&self) -> impl Iterator<Item = &Text> {
        let subgoal = match self.levels.last() {
            Some(Level::Skill { skill, .. }) => skill.subgoal(),
            _ => None,
        };
        self.labels().map(|(name, _)| name).chain(subgoal).filter(|name| !name.is_empty())
    }

    /// Adds to a finding where in the goals it arose, unless it says so already.
    pub fn locate(&self, mut finding: Box<Finding>) -> Box<Finding> {
        if finding.goals.is_empty() {
            finding.goals = self.path().cloned().collect();
        }
        if finding.site.is_none() && finding.check.is_none() {
            finding.site = self.labels().filter_map(|(_, site)| site).last().cloned();
        }
        finding
    }
}
