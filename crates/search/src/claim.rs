//! What a search may say when it ends.
//!
//! A goal is proved impossible only by a key that lost nothing, with every move tried, in a game
//! that vouches for showing all its state. A search notes each way in which it fell short of that as
//! a [`Gap`], and the claim follows from those alone.

use std::collections::BTreeSet;
use std::fmt;
use std::slice::from_ref;

use playproof_core::belief::{Belief, all_known};
use playproof_core::expr::{EntityPart, Expr, GamePart, Live, Part};
use playproof_core::finding::{Finding, Reason};
use playproof_protocol::{Description, Text};

/// Something that a search left untried, or couldn't tell apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// This many states still had moves to try when the steps ran out.
    UntriedStates(usize),
    /// States were dropped, since no more than this many fit in memory.
    TooManyStates(usize),
    /// No move was held, and no wait lasted, for more than this many steps.
    LongerWaits(u64),
    /// This action has more arguments than were tried.
    UnlistedArguments(Text),
    /// A joystick has more directions and speeds than were tried.
    FreeMovement,
    /// Inputs can be combined and timed in more ways than any search tries.
    OtherTimings,
    /// This other agent stood still.
    OtherAgent(Text),
    /// The key rounds numbers, or leaves something out.
    RoughKey,
    /// The key leaves out this field.
    IgnoredField(Text),
    /// The condition reads something that no key holds, such as the step.
    ReadsHistory,
    /// The condition reads a field or an event of a wired game, whose promise doesn't cover those.
    BeyondWiring,
    /// An interrupt took steps of its own.
    Interrupted,
    /// The game doesn't vouch for showing all its state.
    HiddenState,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UntriedStates(count) => write!(f, "some moves in {count} states, for lack of budget"),
            Self::TooManyStates(most) => write!(f, "states beyond the {most} that fit in memory"),
            Self::LongerWaits(steps) => write!(f, "waits of more than {steps} steps"),
            Self::UnlistedArguments(action) => write!(f, "all the arguments of `{action}`"),
            Self::FreeMovement => f.write_str("other directions and speeds of walking"),
            Self::OtherTimings => f.write_str("other timings and combinations of the inputs"),
            Self::OtherAgent(id) => write!(f, "any move by `{id}`, who stood still"),
            Self::RoughKey => f.write_str("states that differ only a little from those played"),
            Self::IgnoredField(name) => write!(f, "states that differ only in `{name}`"),
            Self::ReadsHistory => f.write_str("other ways to each state, which the condition can tell apart"),
            Self::BeyondWiring => {
                f.write_str("other ways to each state, on which fields and events may depend")
            }
            Self::Interrupted => f.write_str("the moves that an interrupt took the place of"),
            Self::HiddenState => f.write_str(
                "whatever depends on hidden state, since the game doesn't declare `shows_all_state`",
            ),
        }
    }
}

/// All that keeps a search from being a proof.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gaps(BTreeSet<Gap>);

impl Gaps {
    /// Those of any search by this agent alone, however thorough. Call it when the search ends, with
    /// the belief that has seen most.
    pub fn of_game(belief: &Belief) -> Self {
        let (game, mut gaps) = (belief.description(), Self::of_company(belief));
        // Wiring fixes what each switch does, but not how something moves or when it hurts.
        let mut kinds = all_known(belief).iter().map(|known| &game.kinds[known.kind().0]);
        let is_plain = game.wired && kinds.all(|kind| !kind.moves && kind.hazard.is_none());
        if game.real_time || !(game.shows_all_state || is_plain) {
            gaps.add(Gap::HiddenState);
        }
        gaps
    }

    /// The game's other agents, who might have helped.
    pub fn of_company(belief: &Belief) -> Self {
        let others = belief.description().agents.iter().filter(|agent| agent.id != *belief.id());
        Self(others.map(|agent| Gap::OtherAgent(agent.id.clone())).collect())
    }

    /// Those that come of what a condition reads.
    pub fn of_condition(condition: &Expr, game: &Description) -> Self {
        let mut gaps = Self::default();
        gaps.add_reads(condition, game);
        gaps
    }

    fn add_reads(&mut self, expr: &Expr, game: &Description) {
        let operands: &[Expr] = match expr {
            Expr::Constant(_) | Expr::Column(_) | Expr::Variable(_) => &[],
            Expr::Negate(x) | Expr::Absolute(x) | Expr::Not(x) | Expr::Known(x) => from_ref(x),
            Expr::Arithmetic(_, pair) | Expr::Compare(_, pair) => &**pair,
            Expr::And(terms) | Expr::Or(terms) => terms,
            Expr::Inside(_, position) => &**position,
            Expr::Live(live) => match &**live {
                Live::Game(GamePart::Won | GamePart::Over) | Live::Me(Part::Id | Part::Axis(_)) => {
                    &[]
                }
                Live::Game(GamePart::Field(_)) | Live::Me(_) | Live::Happened(..) => {
                    self.0
                        .extend((game.wired && !game.shows_all_state).then_some(Gap::BeyondWiring));
                    if let Live::Happened(_, Some(id)) = &**live { from_ref(id) } else { &[] }
                }
                Live::Entity(_, EntityPart::LastSeen) => return self.add(Gap::ReadsHistory),
                Live::Entity(x, _) | Live::Near(x) | Live::Distance(x) | Live::Each(.., x) => {
                    from_ref(x)
                }
                _ => return self.add(Gap::ReadsHistory),
            },
            _ => return self.add(Gap::ReadsHistory),
        };
        operands.iter().for_each(|operand| self.add_reads(operand, game));
    }

    /// Whether waiting, or holding a move, might lead somewhere that single steps didn't.
    pub fn may_depend_on_time(&self) -> bool {
        let is_about_time = |gap: &Gap| {
            matches!(
                gap,
                Gap::HiddenState | Gap::ReadsHistory | Gap::IgnoredField(_) | Gap::RoughKey
            )
        };
        self.iter().any(is_about_time)
    }

    /// Adds one, unless it is there.
    pub fn add(&mut self, gap: Gap) {
        self.0.insert(gap);
    }

    /// Adds those of `other`.
    pub fn merge(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each of them, those that a larger budget closes first.
    pub fn iter(&self) -> impl Iterator<Item = &Gap> {
        self.0.iter()
    }
}

/// A line for each.
impl fmt::Display for Gaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 12;
        let mut lines: Vec<_> = self.iter().map(|gap| format!("not tried: {gap}")).collect();
        if lines.len() > MOST_SHOWN {
            let more = format!("and {} more", lines.len() - MOST_SHOWN + 1);
            lines.splice(MOST_SHOWN - 1.., [more]);
        }
        f.write_str(&lines.join("\n"))
    }
}

/// How a search that hasn't met its goal ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// There is no way.
    Impossible,
    /// There may be one, in what was left.
    NotFound(Gaps),
}

impl Claim {
    /// The most that can be claimed with these gaps.
    pub fn with(gaps: Gaps) -> Self {
        if gaps.is_empty() { Self::Impossible } else { Self::NotFound(gaps) }
    }

    /// Says that `condition` wasn't met, and what was left untried. `extent` tells where it was
    /// looked for, as in "in any of the 12 states that were played".
    pub fn finding(&self, condition: &str, extent: &str) -> Box<Finding> {
        match self {
            Self::Impossible => Finding::new(
                Reason::Unreachable,
                format!("`{condition}` can't be made true {extent}"),
            ),
            Self::NotFound(gaps) => Finding::new(
                Reason::NoWayFound,
                format!("no way to `{condition}` was found {extent}\n{gaps}"),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_gap_is_enough_to_make_it_no_proof() {
        let mut gaps = Gaps::default();
        assert_eq!(Claim::with(gaps.clone()).finding("won", "here").reason, Reason::Unreachable);
        gaps.add(Gap::LongerWaits(64));
        let finding = Claim::with(gaps).finding("won", "here");
        assert_eq!(finding.reason, Reason::NoWayFound);
        assert!(finding.message.ends_with("\nnot tried: waits of more than 64 steps"));
    }
}
