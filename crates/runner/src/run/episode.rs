//! Playing one test with one seed.

use std::path::PathBuf;
use std::sync::Arc;

use playproof_core::check::Probe;
use playproof_core::episode::{self, Director, Observer, Outcome, Plan};
use playproof_core::finding::{Finding, Reason, Site, Verdict};
use playproof_core::goal::{Attempt, Notes};
use playproof_protocol::supervision::output_tail;
use playproof_protocol::{Game, GameError, Text};
use playproof_search::pilot::{Learnt, Scouts, Staffing};

use super::decisions::DecisionLog;
use super::observers::Observers;
use super::trace::Trace;
use crate::Result;
use crate::games::Launcher;
use crate::measures::{Detail, Measuring};
use crate::recordings::capture::Archive;
use crate::results::TestResult;

/// One test and one seed.
#[derive(Clone, Copy)]
pub struct Episode<'a> {
    /// The test's name.
    pub name: &'a Text,
    /// Where it is written.
    pub site: Option<&'a Site>,
    /// The seed.
    pub seed: u64,
}

/// What to keep of an episode besides its verdict.
#[derive(Default)]
pub struct Keep<'a> {
    /// The file and the columns of a trace.
    pub trace: Option<(PathBuf, &'a [Probe])>,
    /// Whether to log decisions.
    pub decisions: bool,
    /// Where to record it, and the stem of the file's name.
    pub recording: Option<(&'a Archive, &'a str)>,
    /// Something else that follows it.
    pub observer: Option<&'a mut dyn Observer>,
    /// Where to write the model, if a search learns one.
    pub model: Option<PathBuf>,
    /// The file of the pilot's routes, to start from and to write.
    pub routes: Option<PathBuf>,
    /// What starts further copies of the game for a long search by the pilot, and how many.
    pub workers: Option<(Arc<dyn Launcher>, Staffing)>,
    /// How much to measure.
    pub detail: Detail,
    /// Whether the test has nothing in it, and so can't pass.
    pub is_empty: bool,
}

/// An episode's result, and its judgement of each property.
pub struct Played {
    /// The result.
    pub result: TestResult,
    /// The judgements, or none if the game never started.
    pub properties: Vec<Attempt>,
    /// What its searches learnt.
    pub notes: Notes,
}

impl Episode<'_> {
    /// Plays `plan`. An error is about the files that it writes.
    pub fn play(self, game: &mut dyn Game, plan: &Plan, keep: Keep<'_>) -> Result<Played> {
        self.play_directed(game, plan, keep, None)
    }

    /// The same, with further goals from a `director`.
    pub(crate) fn play_directed(
        self,
        game: &mut dyn Game,
        plan: &Plan,
        keep: Keep<'_>,
        director: Option<&mut dyn Director>,
    ) -> Result<Played> {
        let routes = keep.routes.filter(|_| game.describe().controls.is_some());
        let recalled = routes.as_deref().map(crate::routes::recall);
        let can_share = routes.is_some() && plan.parts.len() == 1 && !game.describe().real_time;
        let scouts = keep.workers.filter(|_| can_share).map(|(launcher, staffing)| {
            Scouts::new(Box::new(move || launcher.launch()), plan, self.seed, staffing)
        });
        let piloted = recalled.clone().map(|stored| {
            let (stored, scouts) = (stored.unwrap_or_default(), scouts.clone().map(Notes::new));
            let learnt = Learnt { stored, scouts: scouts.unwrap_or_default(), ..Learnt::default() };
            Plan { notes: Notes::new(learnt), ..plan.clone() }
        });
        let plan = piloted.as_ref().unwrap_or(plan);
        let mut follower = scouts.as_ref().map(|it| it.observer());
        let mut trace =
            keep.trace.map(|(path, columns)| Trace::create(path, columns)).transpose()?;
        let mut log = keep.decisions.then(DecisionLog::default);
        let mut capture = keep
            .recording
            .and_then(|(archive, stem)| archive.capture(stem, self.name, self.seed, plan));
        let mut measuring = Measuring::of(plan, keep.detail);
        let mut observers = Observers(Vec::new());
        observers.0.extend(measuring.as_mut().map(|it| it as &mut dyn Observer));
        observers.0.extend(trace.as_mut().map(|it| it as &mut dyn Observer));
        observers.0.extend(log.as_mut().map(|it| it as &mut dyn Observer));
        observers.0.extend(capture.as_mut().map(|it| &mut it.recorder as &mut dyn Observer));
        observers.0.extend(keep.observer.map(|it| it as &mut dyn Observer));
        observers.0.extend(follower.as_mut().map(|it| it as &mut dyn Observer));
        let outcome = episode::play_directed(game, plan, self.seed, &mut observers, director);
        let mut played = self.ended(outcome);
        scouts.iter().for_each(|scouts| played.take_in(scouts));
        if let Some((model, path)) = played.notes.get().zip(keep.model) {
            crate::models::keep(model, plan.notes.get(), &path, &mut played.result);
        }
        played.result.notes.extend(recalled.as_ref().and_then(|it| it.as_ref().err()).cloned());
        if let Some((learnt, path)) = played.notes.get().zip(routes) {
            crate::routes::keep(learnt, &path, &mut played.result);
        }
        if let Some(learnt) = played.notes.get() {
            crate::routes::attach_extent(learnt, &mut played.result);
        }
        if keep.is_empty {
            played.checked_nothing();
        }
        if let Some(measuring) = measuring {
            measuring.finish().attach(&mut played.result);
        }
        if let Some(capture) = capture {
            capture.finish(game, &mut played.result);
        }
        if played.result.finding.is_some() {
            played.result.output = output_tail(game);
        }
        played.result.trace = trace.map(Trace::finish).transpose()?;
        played.result.decisions = log.map(DecisionLog::into_lines).unwrap_or_default();
        Ok(played)
    }

    /// The result of an episode whose game didn't start.
    pub fn unstarted(self, error: GameError) -> Played {
        self.ended(Outcome::unplayed(Finding::of_game(error)))
    }

    /// The result of an episode that ended with `outcome`.
    pub fn ended(self, Outcome { finding, steps, properties, notes, .. }: Outcome) -> Played {
        let subject = format!("seed {}", self.seed);
        let mut result = TestResult::new(self.name.clone(), self.site.cloned(), subject, finding);
        result.steps = Some(steps);
        Played { result, properties, notes }
    }
}

impl Played {
    /// Counts the steps of the further workers, and a failure of theirs that didn't come again.
    fn take_in(&mut self, scouts: &Scouts) {
        let (failure, result) = (scouts.finish(), &mut self.result);
        result.steps = result.steps.map(|steps| steps + scouts.steps());
        let has_failed = result.reason().is_some_and(|it| it.verdict() >= Verdict::Fail);
        if let Some(failure) = failure.filter(|_| !has_failed) {
            result.finding = Some(failure);
            let note = "this came in another copy of the game, and not when the same inputs were \
                        played again; the recording won't show it";
            result.notes.push(note.into());
        }
    }

    /// Takes the pass away from a test that has nothing in it.
    fn checked_nothing(&mut self) {
        let message = "this test has no goals and no properties, so it checks nothing";
        self.result.finding.get_or_insert_with(|| Finding::new(Reason::EmptyTrace, message));
    }
}
