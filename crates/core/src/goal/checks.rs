//! Which of its checks a test has made, so that it can't pass on those that it hasn't.

use std::sync::Arc;

use playproof_monitor::Truth;
use playproof_protocol::Text;

use crate::belief::Belief;
use crate::check::{is_misspelt, likely_id};
use crate::expr::{Context, Expr};
use crate::finding::{Finding, Reason, Site};

/// One agent's account of them.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// Whether the test has assertions written in it, if it must check something to pass.
    has_assertions: Option<bool>,
    checks_made: u64,
    /// How many of those held for want of anything to judge: an entity of a kind, or a trigger.
    absences: u64,
    first_absence: Option<Arc<Finding>>,
    /// What to report of each check that came up, and whether it has been made since.
    due: Vec<(Arc<Finding>, bool)>,
    /// The ids that statements named before the agent had seen them.
    named: Vec<Arc<NamedId>>,
}

/// An entity's id that is written in a test.
#[derive(Clone, Debug)]
pub struct NamedId {
    /// The id.
    pub id: Text,
    /// Where it is written.
    pub site: Site,
    /// Whether the game has had it so far, if a slip would otherwise go unnoticed.
    pub exists: Option<Expr>,
    /// Whether the game may lack it, so that only a near miss counts as a slip.
    pub is_optional: bool,
}

impl Checks {
    /// The test is not to pass unless it checks something.
    pub fn begin(&mut self, has_assertions: bool) {
        self.has_assertions = Some(has_assertions);
    }

    /// Something has been asked of the game that it could have failed.
    pub fn checked(&mut self) {
        self.checks_made += 1;
    }

    /// A check holds only because none of a kind was seen, or its trigger is false. That may be just
    /// what the test is about, so it ends with `unmade` only if it checks nothing else.
    pub fn absence(&mut self, unmade: &Arc<Finding>) {
        self.absences += 1;
        self.first_absence.get_or_insert_with(|| Arc::clone(unmade));
    }

    /// A check has come up. The test ends with `unmade` unless it is made, now or another time.
    pub fn came_up(&mut self, unmade: &Arc<Finding>, is_made: bool) {
        match self.due.iter_mut().find(|(due, _)| Arc::ptr_eq(due, unmade) || due == unmade) {
            Some((_, was_made)) => *was_made |= is_made,
            None => self.due.push((Arc::clone(unmade), is_made)),
        }
    }

    /// A statement that names an entity has begun.
    pub fn names(&mut self, named: &Arc<NamedId>, belief: &Belief) {
        if belief.entity(&named.id).is_none() && !self.named.iter().any(|it| Arc::ptr_eq(it, named))
        {
            self.named.push(Arc::clone(named));
        }
    }

    fn unseen<'a>(&'a self, belief: &'a Belief) -> impl Iterator<Item = &'a NamedId> {
        self.named.iter().map(|it| &**it).filter(|it| belief.entity(&it.id).is_none())
    }

    fn slip(&self, belief: &Belief) -> Option<Box<Finding>> {
        self.unseen(belief).find_map(|NamedId { id, site, exists, is_optional }| {
            let exists = exists.as_ref()?.truth(&Context::of_decision(belief, &[])) == Truth::True;
            (!exists && (!is_optional || is_misspelt(belief, id))).then(|| {
                let hint = likely_id(belief, id);
                let mut finding =
                    Finding::new(Reason::MissingValue, format!("`{id}` was never seen{hint}"));
                finding.site = Some(site.clone());
                finding
            })
        })
    }
}

/// The accounts of all the agents of an episode that has ended.
pub(crate) struct Accounts<'a>(pub Vec<(&'a Checks, &'a Belief)>);

impl Accounts<'_> {
    /// Why the test can't pass, though its goals were met. `has_property` says whether a property
    /// was checked.
    pub fn doubt(&self, steps: u64, has_property: bool) -> Option<Box<Finding>> {
        let all = || self.0.iter().map(|(checks, _)| *checks);
        let due = || all().flat_map(|checks| &checks.due);
        let is_made = |check| due().any(|(other, is_made)| *is_made && other == check);
        let unmade = due().find(|(check, was_made)| !was_made && !is_made(check));
        let slip = self.0.iter().find_map(|(checks, belief)| checks.slip(belief));
        slip.or_else(|| unmade.map(|(check, _)| Box::new((**check).clone()))).or_else(|| {
            let has_assertions = all().filter_map(|it| it.has_assertions).max()?;
            if all().any(|it| it.checks_made > it.absences) {
                return None;
            }
            let counts =
                |it: &&Finding| it.reason != Reason::NoTrigger || !has_property || steps == 0;
            if let Some(absence) = all().find_map(|it| it.first_absence.as_deref().filter(counts)) {
                return Some(absence.clone().into());
            }
            let message = match (has_assertions, steps > 0, has_property) {
                (true, false, _) | (true, _, false) => "none of its assertions was reached",
                (false, false, false) => "it took no step",
                _ => return None,
            };
            let message = format!("this test checked nothing: {message}");
            Some(Finding::new(Reason::NothingChecked, message))
        })
    }

    /// Adds to a finding the likely slip in an id that was named on the way to it.
    pub fn with_hint(&self, mut stop: Box<Finding>) -> Box<Finding> {
        let is_within = |inner: &Site| {
            stop.site.as_ref().is_some_and(|outer| {
                outer.source == inner.source && outer.span.contains(&inner.span.start)
            })
        };
        let hints = self.0.iter().flat_map(|(checks, belief)| {
            checks.unseen(belief).map(|it| (it, likely_id(belief, &it.id)))
        });
        let hint =
            hints.filter(|(_, hint)| !hint.is_empty()).min_by_key(|it| !is_within(&it.0.site));
        let may_be_cause = match stop.reason {
            Reason::MissingValue | Reason::Stalled => true,
            Reason::Crash | Reason::Hang | Reason::Protocol => false,
            _ => hint.as_ref().is_some_and(|it| is_within(&it.0.site)),
        };
        if let Some((NamedId { id, .. }, hint)) = hint
            && may_be_cause
            && !stop.message.contains("did you mean")
        {
            stop.message += &format!("; `{id}` was never seen{hint}");
        }
        stop
    }
}
