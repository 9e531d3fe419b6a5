//! The skill that runs a search's stages, and says how it ended.

use std::sync::Arc;

use playproof_core::belief::{Belief, Recollection};
use playproof_core::episode::Checkpoint;
use playproof_core::expr::Expr;
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Attempt, Choice, Goal, Skill, Turn, by_skill};
use playproof_protocol::Text;

use crate::condition::Condition;
use crate::guided::Guided;
use crate::stages::{Extent, Search};
use crate::survey::Survey;
use crate::tasks::Pace;

/// How many steps other agents first get after a fruitless search. It doubles each time.
const FIRST_PAUSE: u64 = 32;
/// After how many decisions the model is first written down.
const FIRST_NOTE: u64 = 64;

/// Finds out what to operate to make `condition` true, and does it.
///
/// It fails as `unreachable` only with a proof, and else as `no_way_found`, from where it began.
pub fn solve(condition: Condition) -> Goal {
    crate::piloted::unless_piloted(
        condition.clone(),
        by_skill(Solve::new(condition, Extent::Thorough)),
    )
}

/// The same without the stepwise stage, which goes on for as long as the budget lasts.
pub fn solve_briefly(condition: Condition) -> Goal {
    crate::piloted::unless_piloted(
        condition.clone(),
        by_skill(Solve::new(condition, Extent::Brief)),
    )
}

/// Learns all that can be learnt of what flips what, and goes back to where it began. The
/// [`Model`](crate::model::Model) is in the outcome's notes.
pub fn learn() -> Goal {
    let never = Condition::new("learn".into(), Expr::Constant(false.into()), Arc::default());
    by_skill(Solve::new(never, Extent::Learning)).named("learn")
}

#[derive(Clone)]
struct Solve {
    condition: Condition,
    extent: Extent,
    pace: Pace,
    phase: Phase,
    pause: u64,
    /// Whether the condition held on knowledge that may have been out of date.
    held_unseen: bool,
}

#[derive(Clone)]
enum Phase {
    Unbegun,
    Searching(Box<Search>),
    /// Play has gone back to where the search began, which ended like this.
    Ended(Attempt),
    /// Other agents play for this many more steps.
    Yielding(u64),
}

impl Solve {
    fn new(condition: Condition, extent: Extent) -> Self {
        let (pace, phase) = (Pace::default(), Phase::Unbegun);
        Self { condition, extent, pace, phase, pause: FIRST_PAUSE, held_unseen: false }
    }

    fn check(&mut self, belief: &Belief) -> bool {
        self.pace.catch_up(belief.step());
        if !self.condition.is_believed(belief) {
            return false;
        }
        // In a wired game, what stays put is as it was last seen until something is operated.
        let is_searching = matches!(self.phase, Phase::Searching(_));
        let holds_unseen = is_searching && self.condition.holds(belief, self.pace.acted_at);
        self.held_unseen |= holds_unseen;
        (holds_unseen && belief.description().wired) || self.condition.holds(belief, u64::MAX)
    }

    fn begin(&mut self, turn: &mut Turn<'_>) -> Choice {
        let Some(root) = self.pace.saved.take() else { return Choice::Save };
        // A search within another's interrupt shares its recollection.
        turn.lasting
            .recollection
            .get_or_insert_with(|| Recollection::new(turn.belief))
            .align(turn.belief);
        let survey = Survey::new(self.condition.clone(), root);
        let guided = Guided::new(turn.lasting.notes.get().cloned(), &survey);
        self.phase = Phase::Searching(Box::new(Search::new(survey, guided)));
        (self.pace.acted_at, self.pace.unnoticed) = (turn.belief.step(), None);
        self.decide(turn)
    }
}

impl Skill for Solve {
    fn is_done(&mut self, belief: &Belief) -> bool {
        self.check(belief)
    }

    fn conclude(&mut self, turn: &mut Turn<'_>) {
        if let Phase::Searching(search) = &mut self.phase {
            search.take_notes(turn);
        }
    }

    fn decide(&mut self, turn: &mut Turn<'_>) -> Choice {
        let wait = || Choice::Act("wait for the other agents".into(), None);
        match &mut self.phase {
            Phase::Unbegun if turn.belief.over() => wait(),
            Phase::Unbegun => self.begin(turn),
            Phase::Searching(search) => {
                match search.decide(turn, &mut self.pace, self.extent) {
                    Ok(choice) => {
                        // The test may end at any step, so the model is written down now and then.
                        search.decisions += 1;
                        if search.decisions.is_power_of_two() && search.decisions >= FIRST_NOTE {
                            search.take_notes(turn);
                        }
                        choice
                    }
                    Err(result) => {
                        let root = search.survey.root.clone();
                        (self.phase, self.pace.saved, self.pace.label) =
                            (Phase::Ended(result), None, Text::default());
                        self.pace.restore(root)
                    }
                }
            }
            Phase::Ended(Ok(())) => Choice::Done,
            Phase::Ended(Err(_)) if turn.lasting.has_company => {
                (self.phase, self.pause) =
                    (Phase::Yielding(self.pause), self.pause.saturating_mul(2));
                wait()
            }
            Phase::Ended(Err(finding))
                if self.held_unseen
                    && matches!(finding.reason, Reason::Unreachable | Reason::NoWayFound) =>
            {
                let message = format!(
                    "`{}` held only with something that it reads out of sight, which may have changed",
                    self.condition.text
                );
                Choice::Failed(Finding::new(Reason::Stale, message))
            }
            Phase::Ended(Err(finding)) => Choice::Failed(finding.clone()),
            Phase::Yielding(steps) if *steps > 0 && turn.lasting.has_company => {
                *steps -= 1;
                wait()
            }
            Phase::Yielding(_) => {
                self.phase = Phase::Unbegun;
                self.decide(turn)
            }
        }
    }

    fn saved(&mut self, checkpoint: Checkpoint) {
        self.pace.saved = Some(checkpoint);
    }

    fn subgoal(&self) -> Option<&Text> {
        Some(&self.pace.label)
    }
}
