//! Working through a goal tree until the agent needs a game step.

use playproof_protocol::{Command, Frame, Text};

use super::checkpoint::Checkpoint;
use super::leaves::pause;
use super::stack::{Level, Stack};
use super::{Attempt, Choice, Goal, Node, Turn, seq};
use crate::finding::{Finding, Reason, Verdict};
use crate::message::Outgoing;
use crate::tactic::Cursor;

/// How many goals may start and end between two game steps before the agent counts as stalled.
const MOST_MOVES_PER_STEP: u32 = 2_000_000;
/// How deep goals that add goals may nest.
const DEEPEST: usize = 10_000;

/// What an agent does in the next step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The name of the chosen action.
    pub action: Text,
    /// Its command, or `None` for a wait.
    pub command: Option<Command>,
    /// If no action was enabled, the guards that were off.
    pub guards_off: Option<Vec<Text>>,
}

/// What an agent needs of the episode to go on.
pub(crate) enum Need {
    /// Its goal is achieved.
    Nothing,
    Step(Decision),
    Save,
    Restore(Checkpoint),
}

/// What the episode lends an agent while it decides.
pub(crate) struct Surroundings<'a> {
    pub turn: Turn<'a>,
    /// For assertions only.
    pub frame: &'a Frame,
    /// The steps spent so far, on all branches.
    pub spent: u64,
    pub outbox: &'a mut Vec<Outgoing>,
    /// The first inconclusive assertion.
    pub doubt: &'a mut Option<Box<Finding>>,
}

/// How far an agent has got with its goal.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    unstarted: Option<Goal>,
    stack: Stack,
}

enum Move {
    Enter(Goal),
    /// Tell the top level how the goal above it ended.
    Return(Attempt),
    /// Ask the skill on top.
    Ask,
    Yield(Need),
}

impl Progress {
    pub fn new(goal: Goal) -> Self {
        Self { unstarted: Some(goal), stack: Stack::default() }
    }

    pub fn path(&self) -> impl Iterator<Item = &Text> {
        self.stack.path()
    }

    pub fn locate(&self, finding: Box<Finding>) -> Box<Finding> {
        self.stack.locate(finding)
    }

    pub fn is_finished(&self) -> bool {
        self.unstarted.is_none() && self.stack.levels.is_empty()
    }

    /// Hands a checkpoint to the skill that asked for it.
    pub fn receive(&mut self, checkpoint: Checkpoint) {
        if let Some(Level::Skill { skill, .. }) = self.stack.levels.last_mut() {
            skill.saved(checkpoint);
        }
    }

    /// Works through the goals until they need something of the episode.
    pub fn decide(&mut self, around: &mut Surroundings<'_>) -> Attempt<Need> {
        let mut next = match self.unstarted.take() {
            Some(goal) => Move::Enter(goal),
            None if self.stack.levels.is_empty() => return Ok(Need::Nothing),
            None => Move::Ask,
        };
        for _ in 0..MOST_MOVES_PER_STEP {
            let moved = match next {
                Move::Return(result) if self.stack.levels.is_empty() => {
                    return result.map(|()| Need::Nothing);
                }
                Move::Return(result) => self.take_result(result, around),
                Move::Enter(_) if self.stack.levels.len() > DEEPEST => break,
                Move::Enter(goal) => self.enter(goal, around),
                Move::Ask => Ok(self.ask(around)),
                Move::Yield(need) => return Ok(need),
            };
            next = moved.map_err(|finding| self.locate(finding))?;
        }
        let message = "the goals go round and round without taking a game step";
        Err(self.locate(Finding::new(Reason::Stalled, message)))
    }

    /// An error ends the test; a goal that merely fails gives `Move::Return`.
    fn enter(&mut self, goal: Goal, around: &mut Surroundings<'_>) -> Attempt<Move> {
        let (level, next) = match &*goal.0 {
            Node::Fail(finding) => return Ok(Move::Return(Err(self.locate(finding.clone())))),
            Node::Chosen(build) => return build(around.turn.belief).map(Move::Enter),
            Node::Noted(note, inner) => {
                note(&mut around.turn.lasting.checks, around.turn.belief);
                return Ok(Move::Enter(inner.clone()));
            }
            Node::Succeed => {
                self.stack.cut_short();
                return Ok(Move::Return(Ok(())));
            }
            Node::Assert(check) => {
                around.turn.lasting.checks.checked();
                match check(around.turn.belief, around.frame).map_err(|it| self.locate(it)) {
                    Err(finding) if finding.reason.verdict() != Verdict::Inconclusive => {
                        return Err(finding);
                    }
                    Err(idle) if idle.reason == Reason::NoTrigger => {
                        around.turn.lasting.checks.absence(&idle.into());
                    }
                    Err(doubt) => _ = around.doubt.get_or_insert(doubt),
                    Ok(()) => {}
                }
                return Ok(Move::Return(Ok(())));
            }
            Node::Send(message) => {
                around.outbox.push(message.clone());
                return Ok(Move::Return(Ok(())));
            }
            Node::Skill(skill) => {
                (Level::Skill { skill: skill.clone(), after: Vec::new() }, Move::Ask)
            }
            Node::Named(_, _, inner) | Node::Scope(inner) => {
                (Level::Named(goal.clone()), Move::Enter(inner.clone()))
            }
            Node::Budget(steps, inner) => {
                let ends_at = around.spent.saturating_add(*steps);
                (Level::Budget { steps: *steps, ends_at }, Move::Enter(inner.clone()))
            }
            Node::Interrupted(tactic, inner) => {
                let level = Level::Interrupts { cursor: Cursor::new(tactic), after: Vec::new() };
                (level, Move::Enter(inner.clone()))
            }
            // A composite starts as if a part before its first had ended in the way that makes it go on.
            composite => {
                let start = match composite {
                    Node::FirstOf(_) | Node::UntilSuccess(_) => {
                        Err(Finding::new(Reason::Unreachable, "there is no alternative to try"))
                    }
                    _ => Ok(()),
                };
                let level = Level::Composite { goal, begun: 0, began_at: 0, is_pausing: false };
                (level, Move::Return(start))
            }
        };
        self.stack.levels.push(level);
        Ok(next)
    }

    fn take_result(&mut self, result: Attempt, around: &mut Surroundings<'_>) -> Attempt<Move> {
        match self.stack.levels.last_mut() {
            Some(Level::Skill { skill, .. }) => Ok(match skill.resume(result) {
                Ok(()) => Move::Ask,
                failure => self.leave(failure),
            }),
            Some(&mut Level::Handling(interrupt)) => {
                // An interrupt that fails takes down the whole goal it guards.
                let keep = if result.is_ok() { self.stack.levels.len() - 1 } else { interrupt };
                self.stack.levels.truncate(keep);
                Ok(if result.is_ok() { Move::Ask } else { Move::Return(result) })
            }
            Some(Level::Composite { goal, begun, began_at, is_pausing }) => {
                let was_pausing = std::mem::take(is_pausing);
                let part = |parts: &[Goal]| parts.get(*begun as usize).cloned();
                let (next, is_endless) = match (&*goal.0, &result) {
                    (_, Err(_)) if was_pausing => (None, false),
                    (Node::Sequence(parts) | Node::Followed(parts), Ok(()))
                    | (Node::FirstOf(parts), Err(_)) => (part(parts), false),
                    (Node::Times(count, body), Ok(())) => {
                        ((*begun < *count).then(|| body.clone()), false)
                    }
                    (Node::UntilSuccess(body), _) if result.is_err() || was_pausing => {
                        (Some(body.clone()), true)
                    }
                    (Node::While(condition, body), Ok(())) => {
                        (condition(around.turn.belief)?.then(|| body.clone()), true)
                    }
                    _ => (None, false),
                };
                let Some(next) = next else { return Ok(self.leave(result)) };
                if is_endless && *begun > 0 && *began_at == around.spent {
                    *is_pausing = true;
                    self.stack.levels.push(Level::Skill { skill: pause(), after: Vec::new() });
                    return Ok(Move::Ask);
                }
                (*begun, *began_at) = (*begun + 1, around.spent);
                Ok(Move::Enter(next))
            }
            _ => Ok(self.leave(result)),
        }
    }

    /// Ends the top level. If it succeeded, the goals that were added after it come next.
    fn leave(&mut self, result: Attempt) -> Move {
        let result = result.map_err(|finding| self.locate(finding));
        match self.stack.levels.pop() {
            Some(Level::Skill { after, .. } | Level::Interrupts { after, .. })
                if result.is_ok() && !after.is_empty() =>
            {
                Move::Enter(seq(after))
            }
            _ => Move::Return(result),
        }
    }

    fn ask(&mut self, around: &mut Surroundings<'_>) -> Move {
        let top = self.stack.levels.len() - 1;
        if let Level::Skill { skill, .. } = &mut self.stack.levels[top]
            && skill.is_done(around.turn.belief)
        {
            skill.conclude(&mut around.turn);
            return self.leave(Ok(()));
        }
        let (place, choice) = match (self.interruption(around), &mut self.stack.levels[top]) {
            (Some(interruption), _) => interruption,
            (None, Level::Skill { skill, .. }) => (top, skill.decide(&mut around.turn)),
            (None, _) => (top, Choice::Done),
        };
        match choice {
            Choice::Act(action, command) => {
                self.step(Decision { action, command, guards_off: None }, around)
            }
            Choice::Idle(off) => self.step(
                Decision { action: "idle".into(), command: None, guards_off: Some(off) },
                around,
            ),
            Choice::Before(goal) => {
                if place != top {
                    self.stack.levels.push(Level::Handling(place));
                }
                Move::Enter(goal)
            }
            Choice::After(goal) => {
                if let Level::Skill { after, .. } | Level::Interrupts { after, .. } =
                    &mut self.stack.levels[place]
                {
                    after.push(goal);
                }
                Move::Ask
            }
            Choice::Send(to, topic, value) => {
                around.outbox.push(Outgoing { to, topic, value, staleness: None });
                Move::Ask
            }
            Choice::Save => Move::Yield(Need::Save),
            Choice::Restore(checkpoint) => Move::Yield(Need::Restore(checkpoint)),
            Choice::Done => self.leave(Ok(())),
            Choice::Failed(finding) => self.fail_from(place, finding),
        }
    }

    /// The choice of the outermost interrupt that is enabled, and its level.
    fn interruption(&mut self, around: &mut Surroundings<'_>) -> Option<(usize, Choice)> {
        if around.turn.belief.over() {
            return None;
        }
        let mut tried = None;
        loop {
            let is_next = |(place, level): &(usize, &Level)| {
                matches!(level, Level::Interrupts { .. }) && Some(*place) > tried
            };
            let (place, _) = self.stack.active().filter(is_next).last()?;
            if let Level::Interrupts { cursor, .. } = &mut self.stack.levels[place]
                && let Some(chosen) = cursor.choose(around.turn.belief, around.turn.random)
            {
                return Some((place, chosen.into()));
            }
            tried = Some(place);
        }
    }

    /// Takes the step, unless the game or a budget has run out.
    fn step(&mut self, decision: Decision, around: &Surroundings<'_>) -> Move {
        if around.turn.belief.over() {
            let ending = if around.turn.belief.won() { "won" } else { "over" };
            let message = format!("the game is {ending}, but the test needs another step");
            return self.leave(Err(Finding::new(Reason::GameOver, message)));
        }
        let spent_budget = |(place, level): (usize, &Level)| match level {
            Level::Budget { steps, ends_at } if *ends_at <= around.spent => Some((place, *steps)),
            _ => None,
        };
        match self.stack.active().filter_map(spent_budget).last() {
            Some((place, steps)) => {
                let message = format!("this goal's budget of {steps} steps ran out");
                self.fail_from(place, Finding::new(Reason::Budget, message))
            }
            None => Move::Yield(Need::Step(decision)),
        }
    }

    fn fail_from(&mut self, place: usize, finding: Box<Finding>) -> Move {
        let finding = self.locate(finding);
        self.stack.levels.truncate(place);
        Move::Return(Err(finding))
    }
}
