//! One seed's exploring, from the first reset to what it found.

use std::time::Instant;

use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::Attempt;

use crate::corpus::{Corpus, Find, Renewal, each_move};
use crate::coverage::Coverage;
use crate::explorer::{self, Strategy};
use crate::harness::{Harness, Start};
use crate::ledger::Ledger;
use crate::piloted::{self, Summary};
use crate::play::Stage;
use crate::softlock::{Conclusion, Report, Search, investigate};
use crate::suspects::Suspects;
use crate::touring;
use crate::tree::Tree;
use crate::verdicts::{Failure, Listener, Verdicts, is_breakdown, name_of_fault};
use crate::workers::Crew;

/// What exploring found.
#[derive(Debug, Default)]
pub struct Exploration {
    /// Each different failure or doubt, in the order found.
    pub failures: Vec<Failure>,
    /// Each property's judgement over all branches.
    pub properties: Vec<Attempt>,
    /// What play touched.
    pub coverage: Coverage,
    /// The steps played, on all branches and in going back.
    pub steps: u64,
    /// How many cells the archive met.
    pub states: usize,
    /// What the search for softlocks came to, if there is a goal.
    pub softlocks: Option<Report>,
    /// What kept it from playing as usual, a line each.
    pub notes: Vec<String>,
    /// What keeps it from passing even if nothing failed.
    pub doubt: Option<Box<Finding>>,
    /// What came of the corpus, if it was given one.
    pub corpus: Option<Renewal>,
}

/// When exploring stops.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// After this many steps.
    pub steps: u64,
    /// Or at this time, which has no say in what is played.
    pub deadline: Option<Instant>,
    /// Or once a game that isn't piloted has long shown nothing new.
    pub may_end_early: bool,
}

/// Plays within `budget`, going on after each failure, and then makes the `search` if the stage
/// has a goal. An error is why it couldn't begin.
pub fn explore(
    (stage, crew): (Stage<'_>, Crew<'_>),
    strategy: Strategy<'_>,
    budget: Budget,
    corpus: Option<&Corpus<'_>>,
    search: Search<'_>,
    listener: Option<Box<dyn Listener>>,
) -> Attempt<Exploration> {
    let mut verdicts = Verdicts::default();
    verdicts.listener = listener;
    let (mut harness, mut suspects) =
        (Harness::new(stage, budget.steps, &mut verdicts)?, Suspects::default());
    harness.ledger.deadline = budget.deadline;
    harness.may_end_early = budget.may_end_early;
    let schedule = corpus.map(|it| it.schedule(stage.description, budget.steps));
    let Summary { states, doubt, replayed_at, furthest, unread } =
        match piloted::is_piloted(stage.description) {
            true if stage.description.is_xr() && !matches!(strategy, Strategy::Random) => {
                Summary { doubt: touring::run(&mut harness), ..Summary::default() }
            }
            true => piloted::run(
                &mut harness,
                strategy,
                (schedule.unwrap_or_default(), crew),
                &mut suspects,
            ),
            false => Summary {
                states: explorer::run(&mut harness, strategy, &mut suspects),
                ..Summary::default()
            },
        };
    let mut never_read = harness.play.unread().clone();
    unread.iter().for_each(|other| never_read.join(other));
    let doubt = never_read.weigh(doubt);
    let repeats_itself = harness.can_go_back();
    let Harness { play, ledger, start, stale_for, .. } = harness;
    let stale = stale_for.map(|steps| {
        format!(
            "exploring stopped after {steps} steps with nothing new; with a --budget it goes on"
        )
    });
    let thrift = ledger.has_started_too_often(&play).then(|| {
        let starts = ledger.starts(&play);
        format!("exploring stopped at {starts} starts; declare `reusable` or `saves` to avoid them")
    });
    let steps = ledger.spent(&play);
    let Ledger { mut surveyor, .. } = ledger;
    let (mut firsts, covered_at) = (std::mem::take(&mut surveyor.firsts), surveyor.covered_at);
    let coverage = surveyor.finish(stage.description);
    // The pilot presses buttons that may have just gone, which says nothing of the game.
    let refusals = (play.refusals > 0 && !piloted::is_piloted(stage.description))
        .then(|| format!("the game refused {} commands", play.refusals));
    drop(play);
    let softlocks = stage.goal.map(|goal| {
        let obstacle = match start {
            Start::Unplayable => "play couldn't begin".into(),
            Start::AtTheGoal => format!("`{}` holds from the start", goal.name),
            _ if !repeats_itself => "the game doesn't repeat itself".into(),
            _ if verdicts.has_had_enough() => "exploring had to stop".into(),
            Start::Fair => return investigate(stage, goal, search, suspects, &mut verdicts),
        };
        let message = format!("softlocks weren't looked for, since {obstacle}");
        Report {
            conclusion: Conclusion::Undecided(Finding::new(Reason::EmptyTrace, message)),
            steps: 0,
        }
    });
    let stop = verdicts.cause_to_stop.take().map(|cause| format!("play stopped early, at {cause}"));
    let divergence = verdicts.divergence.take();
    let divergence =
        divergence.map(|how| format!("later branches began at the start, since {how}"));
    let notes =
        divergence.into_iter().chain(refusals).chain(thrift).chain(stale).chain(stop).collect();
    firsts.append(&mut verdicts.firsts);
    let (failures, properties) = verdicts.finish(&stage);
    let corpus = corpus.map(|_| {
        let mut tree = Tree::default();
        tree.add_branches(&firsts, stage.opening.len());
        let is_sudden =
            |it: &&Failure| is_breakdown(&it.finding) || it.finding.reason == Reason::Violated;
        for failure in failures.iter().filter(is_sudden) {
            let find = Find::named(name_of_fault(&failure.finding));
            tree.add(failure.moves.iter().skip(stage.opening.len()), find);
        }
        tree.add(each_move(&furthest), Find::named("furthest"));
        Renewal { routes: tree.routes(), replayed_at, covered_at }
    });
    Ok(Exploration {
        failures,
        properties,
        coverage,
        steps,
        states,
        softlocks,
        notes,
        doubt,
        corpus,
    })
}
