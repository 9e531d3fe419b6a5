//! Trying the goal from one state after another.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use playproof_core::check::Probe;
use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_core::goal::{Goal, seq, success, wait};
use playproof_protocol::Game;
use playproof_search::claim::{Claim, Gap};
use playproof_search::key::Keys;
use playproof_solve::{Condition, solve, solve_briefly};

use super::enumeration::{self, Count};
use super::report::{Conclusion, Evidence, Report, Search};
use super::trial::{Trial, attempt, keys_along};
use crate::explorer::{seek, suspect_more};
use crate::suspects::Suspects;
use crate::verdicts::{Verdicts, is_breakdown};
use crate::{Move, Stage};

/// A search from a suspect gets this many times the steps that one from the start took, or at least
/// this many steps.
const MARGIN: u64 = 10;
const LEAST_ALLOWANCE: u64 = 10_000;
/// How long the agent waits, at least, for what time alone may set right.
const LONG_WAIT: u64 = 300;
/// Short of a proof, it waits again for this part of the budget.
const LONGEST_WAIT_SHARE: u64 = 16;
/// A game that ends within this many waits, or twice the way to the goal, is lost and not locked.
const LEAST_LIFE: u64 = 30;

/// How the goal was met from the start.
#[derive(Clone, Copy, Default)]
struct Baseline {
    /// Whether `solve` met it. Otherwise exploring did.
    by_solve: bool,
    /// Whether that took its stepwise stage, which is costly where there is no way.
    is_stepwise: bool,
    /// The steps of the search, and of the way that it found.
    needed: u64,
    length: u64,
}

impl Baseline {
    fn allowance(self) -> u64 {
        self.needed.saturating_mul(MARGIN).max(LEAST_ALLOWANCE)
    }
}

/// What became of a state that the usual search failed from.
enum Ruling {
    /// Another search met the goal.
    Open,
    /// The game soon ends there, or nothing could tell.
    SetAside,
    /// Time alone leads on from it, so it is too early to tell.
    Unsettled,
    Locked(Evidence),
}

/// Some games allow one connection at a time, so `warm` is dropped before another game starts.
struct Searcher<'a, 'b> {
    stage: Stage<'a>,
    goal: &'a Probe,
    search: Search<'a>,
    verdicts: &'b mut Verdicts,
    warm: Option<Box<dyn Game>>,
    spent: u64,
    /// There is none if only an enumeration has met the goal, and then only a proof counts.
    baseline: Option<Baseline>,
    /// Moves that meet the goal, from the reset on, if any are known.
    winning: Vec<Move>,
    /// How long a wait has led back onto that way, and the keys that showed it.
    cooldown: Option<(u64, Keys)>,
}

/// Looks for a softlock of `goal`. Checks that fail on the way go to `verdicts`.
pub fn investigate(
    stage: Stage<'_>,
    goal: &Probe,
    search: Search<'_>,
    suspects: Suspects,
    verdicts: &mut Verdicts,
) -> Report {
    let mut searcher = Searcher {
        stage,
        goal,
        search,
        verdicts,
        warm: None,
        spent: 0,
        baseline: None,
        winning: Vec::new(),
        cooldown: None,
    };
    let conclusion = searcher.conclude(suspects);
    Report { conclusion, steps: searcher.spent }
}

impl Searcher<'_, '_> {
    fn conclude(&mut self, mut suspects: Suspects) -> Conclusion {
        let (opening, goal) = (self.stage.opening, &self.goal.name);
        let count = self.enumerate(opening, self.search.budget / 3);
        let is_exact = count.has_played_all();
        if is_exact && count.to_goal.is_some() && count.to_lock.is_none() {
            return match count.gaps.is_empty() {
                true => Conclusion::NoneAtAll(count.states),
                false => Conclusion::NoneFound { cleared: count.states, left: 0, set_aside: 0 },
            };
        }
        if let Some(way) = &count.to_goal {
            self.winning = [opening, way].concat();
        }
        let to_lock = count.to_lock.filter(|_| count.to_goal.is_some());
        let mut lock = to_lock.map(|way| [opening, &way].concat());
        let mut cleared = 0;
        // The way through a whole graph is already the shortest.
        if let Some(moves) = lock.clone().filter(|_| is_exact) {
            match self.judge(&moves) {
                Ruling::Locked(evidence) => return Conclusion::Softlock(moves, evidence),
                Ruling::Open => (lock, cleared) = (None, 1),
                Ruling::SetAside | Ruling::Unsettled => {}
            }
        }
        let is_hopeless = is_exact && count.to_goal.is_none();
        let is_settled = is_hopeless && !count.gaps.may_depend_on_time();
        let limit = if is_settled { LEAST_ALLOWANCE } else { self.search.budget.div_ceil(3) };
        let unsolved = self.measure(limit).err();
        if let Some(moves) = lock
            && let Ruling::Locked(evidence) = self.judge(&moves)
        {
            return self.shrunk(moves, evidence);
        }
        if let Some(mut finding) = unsolved {
            if is_hopeless && finding.reason == Reason::Budget {
                let extent = format!("in any of the {} states that were played", count.states);
                finding = Claim::with(count.gaps).finding(goal, &extent);
            }
            finding.message.insert_str(0, "softlocks can't be told, since even from the start ");
            return Conclusion::Undecided(finding);
        }
        if suspects.is_thinned {
            self.warm = None;
            let budget = (self.search.budget / 10).clamp(LONG_WAIT, LEAST_ALLOWANCE);
            self.spent += suspect_more(self.stage, budget, &mut suspects, self.verdicts);
        }
        let on_the_way = suspects.cleared();
        let (mut left, mut set_aside) = (0, 0);
        for route in suspects.in_order() {
            if route.leads_to_goal() {
                cleared += 1;
            } else if self.spent >= self.search.budget || self.verdicts.has_had_enough() {
                left += 1;
            } else {
                let moves = route.moves();
                match if self.can_meet(&moves) { Ruling::Open } else { self.judge(&moves) } {
                    Ruling::Locked(evidence) => return self.shrunk(moves, evidence),
                    Ruling::SetAside => set_aside += 1,
                    Ruling::Unsettled => left += 1,
                    Ruling::Open => {
                        route.mark_as_leading_to_goal();
                        cleared += 1;
                    }
                }
            }
        }
        if cleared == 0 && (left + set_aside > 0 || on_the_way == 0) {
            let message = "softlocks can't be told, since the goal was met from no state but the \
                           start: try a larger --goal-budget";
            return Conclusion::Undecided(Finding::new(Reason::Budget, message));
        }
        Conclusion::NoneFound { cleared: cleared + on_the_way, left, set_aside }
    }

    /// Sets the baseline, or says why there is none.
    fn measure(&mut self, limit: u64) -> Result<(), Box<Finding>> {
        let opening = self.stage.opening;
        let mut trial = self.attempt(opening, solve_briefly(self.condition()), limit);
        let is_proved = |it: &Trial| it.reason() == Some(Reason::Unreachable);
        let is_stepwise = trial.met_at.is_none() && !is_proved(&trial);
        if is_stepwise {
            trial = self.attempt(opening, solve(self.condition()), limit);
        }
        let by_solve = trial.met_at.is_some();
        if by_solve && self.winning.is_empty() {
            self.winning = trial.route.moves();
        }
        let (needed, met_at) =
            if by_solve { (trial.steps, trial.met_at) } else { self.seek(opening, limit) };
        let is_stepwise = is_stepwise && by_solve;
        self.baseline = met_at.map(|length| Baseline { by_solve, is_stepwise, needed, length });
        match trial.finding {
            _ if met_at.is_some() => Ok(()),
            Some(it)
                if matches!(it.reason, Reason::Unreachable | Reason::NoWayFound)
                    || it.reason.verdict() == Verdict::Error =>
            {
                Err(Finding::new(it.reason, it.message))
            }
            _ => {
                let message = format!("no search met `{}` within {limit} steps", self.goal.name);
                Err(Finding::new(Reason::Budget, message))
            }
        }
    }

    /// Whether the search that met the goal from the start does so after `moves` too.
    fn can_meet(&mut self, moves: &[Move]) -> bool {
        if let Some((pause, mut keys)) = self.cooldown.clone()
            && self.wait_for_known_way(moves, pause, &mut keys).is_ok()
        {
            return true;
        }
        match self.baseline {
            Some(it) if it.by_solve => {
                self.attempt(moves, self.solving(), it.allowance()).met_at.is_some()
            }
            Some(it) => self.seek(moves, it.allowance()).1.is_some(),
            None => self.enumerate(moves, self.search.budget / 3).to_goal.is_some(),
        }
    }

    /// Tries everything to meet the goal after `moves`.
    fn judge(&mut self, moves: &[Move]) -> Ruling {
        let baseline = self.baseline.unwrap_or_default();
        let (allowance, life) = (baseline.allowance(), LEAST_LIFE.max(2 * baseline.length));
        self.warm = None;
        let at_once = self.attempt(moves, self.solving(), allowance);
        let is_unplayable = at_once.reason().is_some_and(|it| it.verdict() == Verdict::Error);
        let has_ended = at_once.over_at.is_some_and(|step| step <= moves.len() as u64);
        if at_once.met_at.is_some() {
            return Ruling::Open;
        } else if has_ended || is_unplayable {
            return Ruling::SetAside;
        }
        let pause = LONG_WAIT.max(life);
        let later = self.attempt(moves, seq([wait(pause), self.solving()]), pause + allowance);
        if later.met_at.is_some() || self.seek(moves, allowance).1.is_some() {
            return Ruling::Open;
        }
        // A game may have many states that are nearly over, and they mustn't use up the budget.
        let is_dying = later.over_at.is_some_and(|step| step <= moves.len() as u64 + life);
        let is_thrifty = is_dying && self.baseline.is_some();
        let count =
            self.enumerate(moves, if is_thrifty { allowance } else { self.search.budget / 3 });
        let evidence = match count {
            Count { to_goal: Some(_), .. } => return Ruling::Open,
            Count { to_lock: None, .. } if count.has_played_all() => return Ruling::SetAside,
            _ if count.has_played_all() => {
                Evidence::Enumeration { states: count.states, gaps: count.gaps.clone() }
            }
            _ if is_dying || self.baseline.is_none() => return Ruling::SetAside,
            _ => match self.last_word(moves, at_once, baseline) {
                Some(evidence) => evidence,
                None => return Ruling::Open,
            },
        };
        self.wait_longer(moves, evidence, count)
    }

    /// With no enumeration to go by, `solve` gets a whole budget. There is no evidence if it wins.
    fn last_word(
        &mut self,
        moves: &[Move],
        first_try: Trial,
        baseline: Baseline,
    ) -> Option<Evidence> {
        let mut trial = match first_try.finding {
            None if first_try.steps < self.search.budget => {
                self.attempt(moves, self.solving(), self.search.budget)
            }
            _ => first_try,
        };
        let (steps, needed) = (trial.steps.max(baseline.allowance()), baseline.needed);
        if trial.reason() == Some(Reason::NoWayFound) {
            let limit = (4 * baseline.allowance()).min(self.search.budget);
            trial = self.attempt(moves, solve(self.condition()), limit);
        }
        match trial.reason() {
            _ if trial.met_at.is_some() => None,
            Some(Reason::Unreachable) => Some(Evidence::Solve),
            _ => Some(Evidence::Budget { steps, needed }),
        }
    }

    /// Short of a proof, a cooldown that nothing shows may yet end.
    fn wait_longer(&mut self, moves: &[Move], mut evidence: Evidence, mut count: Count) -> Ruling {
        let is_timeless = match &evidence {
            Evidence::Enumeration { gaps, .. } => !gaps.may_depend_on_time(),
            other => other.is_proof(),
        };
        if is_timeless {
            return Ruling::Locked(evidence);
        }
        let allowance = self.baseline.unwrap_or_default().allowance();
        let mut pause = (self.search.budget / LONGEST_WAIT_SHARE).max(LONG_WAIT);
        let key = match self.wait_for_known_way(moves, pause, &mut count.keys) {
            Ok(needed) => {
                self.cooldown = Some((needed, count.keys));
                return Ruling::Open;
            }
            Err(key) => key,
        };
        let mut later = self.attempt(moves, seq([wait(pause), self.solving()]), pause + allowance);
        // If the game ends first, the agent waits for most of the time that it has.
        let lifetime = later.over_at.map(|step| step.saturating_sub(moves.len() as u64));
        if let Some(lifetime) = lifetime.filter(|it| *it <= pause && later.met_at.is_none()) {
            pause = lifetime - lifetime.div_ceil(8);
            later = self.attempt(moves, seq([wait(pause), self.solving()]), pause + allowance);
        }
        let waited = [moves, &vec![None; pause as usize]].concat();
        if later.met_at.is_some() || self.seek(&waited, allowance).1.is_some() {
            return Ruling::Open;
        } else if count.has_played_all() && key.is_some_and(|key| !count.graph.has(key)) {
            return Ruling::Unsettled;
        }
        if let Evidence::Enumeration { gaps, .. } = &mut evidence {
            gaps.add(Gap::LongerWaits(pause));
        }
        Ruling::Locked(evidence)
    }

    /// Going back over a long wait is costly in a game that can't save, so no search gets far after
    /// one. But it may lead to a state from which the way is known. This gives the steps of waiting
    /// that won, or else the key of the state after `pause`, unless the game was over by then.
    fn wait_for_known_way(
        &mut self,
        moves: &[Move],
        pause: u64,
        keys: &mut Keys,
    ) -> Result<u64, Option<u64>> {
        let waited = [moves, &vec![None; pause as usize]].concat();
        let passed = self.keys_along(&waited, moves.len(), keys);
        let key = passed.get(pause as usize).copied().ok_or(None)?;
        let winning = self.winning.clone();
        let on_the_way = self.keys_along(&winning, 0, keys);
        let place = on_the_way.iter().rposition(|it| *it == key).ok_or(Some(key))?;
        let last_change = passed.iter().rposition(|it| *it != key).map(|step| step + 1);
        for needed in last_change.into_iter().chain([pause as usize]) {
            let whole = [&waited[..moves.len() + needed], &winning[place..]].concat();
            if self.attempt(&whole, success(), LEAST_ALLOWANCE).met_at.is_some() {
                return Ok(needed as u64);
            }
        }
        Err(Some(key))
    }

    /// Cuts `moves` at the point of no return, and drops what plays no part in it.
    fn shrunk(&mut self, moves: Vec<Move>, evidence: Evidence) -> Conclusion {
        let (mut open, mut shut) = (self.stage.opening.len(), moves.len());
        while open + 1 < shut {
            let middle = open.midpoint(shut);
            *if self.can_meet(&moves[..middle]) { &mut open } else { &mut shut } = middle;
        }
        let cut = moves[..shut].to_vec();
        // One search alone chose these, and may have drifted to what is merely hard for it.
        for shorter in [self.shorten(&cut), Some(cut)].into_iter().flatten() {
            if shorter != moves
                && let Ruling::Locked(evidence) = self.judge(&shorter)
            {
                return Conclusion::Softlock(shorter, evidence);
            }
        }
        Conclusion::Softlock(moves, evidence)
    }

    /// First by other ways to the same state, which is cheap, and then by any that `solve` fails after.
    fn shorten(&mut self, moves: &[Move]) -> Option<Vec<Move>> {
        self.warm = None;
        let (stage, keys) = (&self.stage, RefCell::new(Keys::default()));
        let name = |moves: &[Move], game: &mut dyn Game| {
            // Without its set-up, a game may be out of reach of the goal from the start.
            let is_set_up = moves.starts_with(stage.opening);
            is_set_up
                .then(|| keys_along(stage, game, moves, moves.len(), &mut keys.borrow_mut()).pop())
                .flatten()
        };
        let wanted = name(moves, &mut *(stage.launch)().ok()?)?;
        let direct =
            (self.search.shorten)(moves, &|moves, game| name(moves, game) == Some(wanted))?;
        let Some(baseline) = self.baseline.filter(|it| it.by_solve) else { return Some(direct) };
        let spent = Cell::new(0);
        let is_locked = |moves: &[Move], game: &mut dyn Game| {
            moves.starts_with(stage.opening) && spent.get() < self.search.budget && {
                let trial = attempt(stage, game, moves, self.solving(), baseline.allowance());
                spent.set(spent.get() + trial.steps);
                let has_ended = trial.over_at.is_some_and(|step| step <= moves.len() as u64);
                trial.met_at.is_none() && !has_ended
            }
        };
        (self.search.shorten)(&direct, &is_locked).or(Some(direct))
    }

    fn condition(&self) -> Condition {
        Condition::new(self.goal.name.clone(), self.goal.expr.clone(), Arc::default())
    }

    /// `solve`, with the stages that it took to meet the goal from the start.
    fn solving(&self) -> Goal {
        match self.baseline.is_some_and(|it| it.is_stepwise) {
            true => solve(self.condition()),
            false => solve_briefly(self.condition()),
        }
    }

    fn attempt(&mut self, moves: &[Move], rest: Goal, limit: u64) -> Trial {
        let trial = match self.warm.take().map_or_else(self.stage.launch, Ok) {
            Ok(game) => attempt(&self.stage, &mut **self.warm.insert(game), moves, rest, limit),
            Err(error) => Trial { finding: Some(Finding::of_game(error)), ..Trial::default() },
        };
        self.spent += trial.steps.max(1);
        if let Some(finding) = trial.finding.as_ref().filter(|it| is_breakdown(it)) {
            self.warm = None;
            self.verdicts.add(finding.clone(), &trial.route, finding.step.unwrap_or(0));
        }
        trial
    }

    fn keys_along(&mut self, moves: &[Move], first: usize, keys: &mut Keys) -> Vec<u64> {
        self.spent += moves.len() as u64;
        let Ok(game) = self.warm.take().map_or_else(self.stage.launch, Ok) else {
            return Vec::new();
        };
        keys_along(&self.stage, &mut **self.warm.insert(game), moves, first, keys)
    }

    /// The steps that exploring took, and the step at which it met the goal.
    fn seek(&mut self, moves: &[Move], limit: u64) -> (u64, Option<u64>) {
        self.warm = None;
        let (steps, met_at) = seek(Stage { opening: moves, ..self.stage }, limit, self.verdicts);
        self.spent += steps;
        (steps, met_at)
    }

    fn enumerate(&mut self, moves: &[Move], limit: u64) -> Count {
        self.warm = None;
        let count = enumeration::take(Stage { opening: moves, ..self.stage }, limit, self.verdicts);
        self.spent += count.steps;
        count
    }
}
