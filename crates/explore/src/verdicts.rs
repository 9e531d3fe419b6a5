//! What all the branches say about each check.

use playproof_core::check::gravest;
use playproof_core::episode::ENGINE_CHECK;
use playproof_core::finding::{Finding, Reason, Verdict};
use playproof_core::goal::Attempt;
use playproof_core::interrupt;
use playproof_protocol::Text;
use playproof_search::branch::Route;

use crate::checks::{NO_CRASH, NO_HANG};
use crate::corpus::Find;
use crate::play::{CheckedPlay, Stage};
use crate::{CodeCoverage, Move};

/// How many different crashes or engine errors are kept apart. Further ones join the last.
const MOST_OF_ONE_CHECK: usize = 8;
/// Each of these costs a new process, and a hang its time limit too.
const MOST_CRASHES: u32 = 100;
const MOST_HANGS: u32 = 2;

/// One way in which a check didn't pass, however often that happened.
#[derive(Clone, Debug)]
pub struct Failure {
    /// How it happened on the shortest branch.
    pub finding: Box<Finding>,
    /// That branch, from the reset on.
    pub moves: Vec<Move>,
    /// On how many branches it happened.
    pub count: u64,
}

/// The name of the check that `finding` is about.
pub fn check_name(finding: &Finding) -> Option<Text> {
    match finding.reason {
        Reason::Crash => Some(NO_CRASH.into()),
        Reason::Hang => Some(NO_HANG.into()),
        _ => finding.check.clone(),
    }
}

/// Whether the game itself broke down, whatever was being checked.
pub fn is_breakdown(finding: &Finding) -> bool {
    matches!(finding.reason, Reason::Crash | Reason::Hang)
        || finding.reason.verdict() == Verdict::Error
        || finding.check.as_deref() == Some(ENGINE_CHECK)
}

/// Whether two findings are taken for one fault: they fail the same check in the same way, and what
/// the game said differs at most in its numbers, in what it quotes, and in how it came to one line.
pub fn is_same_fault(a: &Finding, b: &Finding) -> bool {
    let is_from_game =
        |it: &Finding| it.reason == Reason::Crash || it.check.as_deref() == Some(ENGINE_CHECK);
    (a.reason, &a.check) == (b.reason, &b.check)
        && (!is_from_game(a) || wording(&a.message).eq(wording(&b.message)) || is_at_one_line(a, b))
}

/// Whether both begin with the same cause, and the same `(file:line)`.
fn is_at_one_line(a: &Finding, b: &Finding) -> bool {
    fn heading(finding: &Finding) -> Option<(&str, &str)> {
        let (cause, place) =
            finding.message.lines().next()?.strip_suffix(')')?.rsplit_once(" (")?;
        place.rsplit_once(':')?.1.parse::<u32>().ok().map(|_| (cause, place))
    }
    heading(a).zip(heading(b)).is_some_and(|(a, b)| a.1 == b.1 && wording(a.0).eq(wording(b.0)))
}

/// A name that findings of one fault mostly share.
pub fn name_of_fault(finding: &Finding) -> String {
    let cause = finding.message.lines().next().filter(|_| finding.site.is_none());
    let words: Vec<&str> = cause.into_iter().flat_map(wording).collect();
    let place = cause.and_then(|it| it.strip_suffix(')')?.rsplit_once(" (")).map_or("", |it| it.1);
    format!("failed: {} {} {place}", check_name(finding).unwrap_or_default(), words.join(" "))
}

fn wording(message: &str) -> impl Iterator<Item = &str> {
    let is_fixed = |word: &&str| {
        !word.contains(|c: char| c.is_ascii_digit()) && !word.starts_with(['"', '\'', '`'])
    };
    message.split_whitespace().filter(is_fixed)
}

/// Follows exploring as it goes.
pub trait Listener: Send {
    /// Hears of each different failure when it is first found.
    fn failure(&self, finding: &Finding);

    /// Hears now and then how many steps have been spent, and which lines have run.
    fn progress(&self, steps: u64, code: &CodeCoverage);
}

#[derive(Default)]
pub struct Verdicts {
    pub listener: Option<Box<dyn Listener>>,
    failures: Vec<Failure>,
    properties: Vec<Standing>,
    /// The branches on which a property first passed.
    pub firsts: Vec<(Route, Find)>,
    crashes: u32,
    hangs: u32,
    /// What makes further play pointless or too costly.
    pub cause_to_stop: Option<String>,
    /// How the game first failed to repeat itself.
    pub divergence: Option<String>,
}

/// A property's judgements at the ends of branches.
#[derive(Clone, Default)]
struct Standing {
    has_passed: bool,
    untriggered: Option<Box<Finding>>,
    /// The longest branch that was left while the property was still owed something.
    owed: Option<(Box<Finding>, Route, u64)>,
}

impl Verdicts {
    /// Takes over what has failed on the play.
    pub fn collect(&mut self, play: &mut CheckedPlay<'_>) {
        for (finding, route) in std::mem::take(&mut play.failures) {
            if finding.reason == Reason::Diverged {
                self.divergence.get_or_insert(finding.message);
                continue;
            }
            if finding.reason == Reason::MissingValue {
                self.cause_to_stop = Some("a game that gives no time".into());
            }
            self.add(finding, &route, play.now.session.frame().step);
        }
    }

    pub fn has_had_enough(&self) -> bool {
        self.cause_to_stop.is_some() || interrupt::is_requested()
    }

    /// Counts a failure at the end of `route`, which has `length` moves.
    pub fn add(&mut self, finding: Box<Finding>, route: &Route, length: u64) {
        // The signal may have hit the game too, and what is still owed might yet have come.
        if interrupt::is_requested() {
            return;
        }
        self.crashes += u32::from(finding.reason == Reason::Crash);
        self.hangs += u32::from(finding.reason == Reason::Hang);
        let cause = match finding.reason {
            _ if self.crashes >= MOST_CRASHES => Some(format!("{MOST_CRASHES} crashes")),
            _ if self.hangs >= MOST_HANGS => Some(format!("{MOST_HANGS} hangs")),
            reason => (reason.verdict() == Verdict::Error).then(|| "an error".into()),
        };
        self.cause_to_stop = self.cause_to_stop.take().or(cause);
        let of_check = |it: &Failure| {
            (it.finding.reason, &it.finding.check) == (finding.reason, &finding.check)
        };
        let same = self.failures.iter().position(|it| is_same_fault(&it.finding, &finding));
        let is_full = self.failures.iter().filter(|it| of_check(it)).count() >= MOST_OF_ONE_CHECK;
        let Some(place) = same.or(self.failures.iter().rposition(of_check).filter(|_| is_full))
        else {
            self.listener.iter().for_each(|listener| listener.failure(&finding));
            return self.failures.push(Failure { finding, moves: route.moves(), count: 1 });
        };
        let known = &mut self.failures[place];
        known.count += 1;
        if length < known.moves.len() as u64 {
            (known.finding, known.moves) = (finding, route.moves());
        }
    }

    /// Judges the properties on a branch that play is about to leave.
    pub fn end_branch(&mut self, play: &CheckedPlay<'_>) {
        let (session, route) = (&play.now.session, &play.now.route);
        let length = session.frame().step;
        self.properties.resize_with(session.watches().len(), Standing::default);
        for (place, watch) in session.watches().iter().enumerate() {
            let (is_sometimes, standing) =
                (watch.property().is_sometimes, &mut self.properties[place]);
            if play.now.broken.contains(&place) || (is_sometimes && standing.has_passed) {
                continue;
            }
            let Err(finding) = watch.clone().finish().map_err(|it| session.sign(it)) else {
                if !std::mem::replace(&mut standing.has_passed, true) {
                    let find = Find::named(format!("met: {}", watch.property().name));
                    self.firsts.push((route.clone(), find));
                }
                continue;
            };
            // Only a game that is over has really ended. Elsewhere, what is owed could still come.
            let is_final = session.belief().over()
                || matches!(finding.reason, Reason::MissingValue | Reason::Stale);
            match finding.reason {
                Reason::EmptyTrace => {}
                Reason::NoTrigger => standing.untriggered = watch.clone().finish().err(),
                _ if is_final && !is_sometimes => self.add(finding, route, length),
                _ if standing.owed.as_ref().is_some_and(|it| it.2 >= length) => {}
                _ => standing.owed = Some((finding, route.clone(), length)),
            }
        }
    }

    /// The failures, and each property's judgement over all branches.
    pub fn finish(mut self, stage: &Stage<'_>) -> (Vec<Failure>, Vec<Attempt>) {
        self.listener = None;
        let mut judgements = Vec::new();
        let standings = std::mem::take(&mut self.properties);
        for (standing, property) in standings.into_iter().zip(&stage.plan.properties) {
            let is_own = |it: &Failure| it.finding.site.as_ref() == Some(&property.site);
            let failed = self.failures.iter().filter(|it| is_own(it));
            let failed = failed.map(|it| Err(it.finding.clone())).reduce(gravest);
            judgements.push(match (failed, standing) {
                (Some(worst), _) => {
                    let reason = worst.as_ref().err().map(|it| it.reason);
                    self.failures.retain(|it| !is_own(it) || Some(it.finding.reason) == reason);
                    worst
                }
                (None, Standing { has_passed: true, .. }) => Ok(()),
                (None, Standing { owed: Some((finding, route, length)), .. }) => {
                    if !property.is_sometimes {
                        self.add(finding.clone(), &route, length);
                    }
                    Err(finding)
                }
                (None, Standing { untriggered, .. }) => {
                    Err(untriggered.unwrap_or_else(|| Finding::new(Reason::EmptyTrace, "")))
                }
            });
        }
        (self.failures, judgements)
    }
}
