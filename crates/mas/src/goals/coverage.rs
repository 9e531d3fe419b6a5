//! How much of a goal model a run has tested.
//!
//! It is worked out from results alone, so that it is the same after a merge: each result says what
//! it [`Covers`], and one of each suite holds the model's [`Outline`].

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use playproof_core::finding::Verdict;
use playproof_input::{Source, printable};
use playproof_protocol::Text;
use serde::{Deserialize, Serialize};

use super::{GoalModel, LEVELS};
use crate::Name;

/// What one test is about, and what its play has exercised.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Covers {
    /// Which model, as [`Outline::id`] has it.
    pub model: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Text>,
    pub negative: bool,
    pub plans: BTreeSet<Text>,
    pub events: BTreeSet<Text>,
    pub beliefs: BTreeSet<Text>,
}

/// The names in a model, and how its goals are split.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outline {
    /// What tells it from other models.
    pub id: String,
    file: String,
    goals: Vec<GoalOutline>,
    /// Each plan, and whether play can show that it ran.
    plans: Vec<(Text, bool)>,
    events: Vec<Text>,
    beliefs: Vec<Text>,
    /// The suite's cases that wait for a person.
    pub manual: Vec<ManualCase>,
}

/// A case in plain text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct ManualCase {
    pub name: Text,
    pub goal: Option<Text>,
    pub steps: Vec<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct GoalOutline {
    name: Text,
    actor: Text,
    soft: bool,
    any_of: bool,
    parts: Vec<Text>,
}

impl Outline {
    /// The outline of the model in `source`.
    pub fn new(model: &GoalModel, source: &Source) -> Self {
        let text = |name: &Name| name.text.clone();
        let goals = model.goals.iter().map(|goal| GoalOutline {
            name: text(&goal.name),
            actor: text(&model.actors[goal.actor].name),
            soft: goal.is_soft,
            any_of: goal.is_any,
            parts: goal.parts.iter().map(text).collect(),
        });
        Self {
            id: super::update::checksum(&source.text),
            file: source.name.clone(),
            goals: goals.collect(),
            plans: model.plans.iter().map(|it| (text(&it.name), it.active.is_some())).collect(),
            events: model.events.iter().map(|it| text(&it.0)).collect(),
            beliefs: model.beliefs.iter().map(|it| text(&it.0)).collect(),
            manual: Vec::new(),
        }
    }
}

/// What is known of a goal, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Failed,
    Untested,
    /// It has tests, but they haven't shown it to be met.
    Open,
    Met,
}

/// The worst verdict of one test over its seeds.
#[derive(Clone, Debug, Serialize)]
struct Tested {
    name: Text,
    level: Option<Text>,
    negative: bool,
    verdict: &'static str,
    #[serde(skip)]
    worst: Verdict,
    #[serde(skip)]
    subjects: [Option<Text>; 2],
}

/// One model's results so far.
#[derive(Debug, Default)]
pub struct Gathered {
    outline: Outline,
    seen: Covers,
    /// By file and name.
    tests: BTreeMap<(Text, Text), Tested>,
}

/// The coverage of one model, as results and the report give it.
#[derive(Debug, Serialize)]
pub struct Coverage {
    file: String,
    goals: Vec<GoalCoverage>,
    plans: Vec<Exercised>,
    events: Vec<Exercised>,
    beliefs: Vec<Exercised>,
    /// How many tests each level has, and how many of them pass.
    levels: Vec<(&'static str, usize, usize)>,
    manual: Vec<ManualCase>,
}

#[derive(Debug, Serialize)]
struct GoalCoverage {
    #[serde(flatten)]
    outline: GoalOutline,
    status: Status,
    covered: bool,
    tests: Vec<Tested>,
}

#[derive(Debug, Serialize)]
struct Exercised {
    name: Text,
    covered: bool,
}

impl Gathered {
    /// Adds the outline that one suite holds.
    pub fn outline(&mut self, mut outline: Outline) {
        outline.manual.splice(0..0, std::mem::take(&mut self.outline.manual));
        self.outline = outline;
    }

    /// Adds one result.
    pub fn add(&mut self, file: &str, name: &Text, verdict: Verdict, covers: Covers) {
        let Covers { level, goal, plan, negative, plans, events, beliefs, .. } = covers;
        self.seen.plans.extend(plans);
        self.seen.events.extend(events);
        self.seen.beliefs.extend(beliefs);
        let first = Tested {
            name: name.clone(),
            level,
            negative,
            verdict: "",
            worst: verdict,
            subjects: [goal, plan],
        };
        let test = self.tests.entry((file.into(), name.clone())).or_insert(first);
        test.worst = test.worst.max(verdict);
        test.verdict = test.worst.as_str();
    }

    /// The coverage, unless no result held the model's outline.
    pub fn coverage(&self) -> Option<Coverage> {
        let Outline { id, file, goals, plans, events, beliefs, manual } = &self.outline;
        let mut judged = BTreeMap::new();
        let goals = goals.iter().map(|goal| {
            let (status, covered) = self.judge(&goal.name, &mut judged);
            GoalCoverage {
                outline: goal.clone(),
                status,
                covered,
                tests: self.about(0, &goal.name).cloned().collect(),
            }
        });
        let plans = plans.iter().map(|(name, is_watched)| {
            let is_tested =
                self.about(1, name).any(|it| matches!(it.worst, Verdict::Pass | Verdict::Fail));
            Exercised {
                name: name.clone(),
                covered: if *is_watched { self.seen.plans.contains(name) } else { is_tested },
            }
        });
        let among = |names: &[Text], seen: &BTreeSet<Text>| {
            names
                .iter()
                .map(|name| Exercised { name: name.clone(), covered: seen.contains(name) })
                .collect()
        };
        let levels = LEVELS.map(|level| {
            let own = self.tests.values().filter(|it| it.level.as_deref() == Some(level));
            (level, own.clone().count(), own.filter(|it| it.worst == Verdict::Pass).count())
        });
        (!id.is_empty()).then(|| Coverage {
            file: file.clone(),
            goals: goals.collect(),
            plans: plans.collect(),
            events: among(events, &self.seen.events),
            beliefs: among(beliefs, &self.seen.beliefs),
            levels: levels.into(),
            manual: manual.clone(),
        })
    }

    /// The tests of a goal (0) or of a plan (1).
    fn about<'a>(&'a self, kind: usize, name: &'a Text) -> impl Iterator<Item = &'a Tested> {
        self.tests.values().filter(move |test| test.subjects[kind].as_ref() == Some(name))
    }

    /// A goal's status, and whether it is covered: by a verdict of its own, or through all its parts.
    fn judge(&self, name: &Text, judged: &mut BTreeMap<Text, (Status, bool)>) -> (Status, bool) {
        if let Some(known) = judged.get(name) {
            return *known;
        }
        // An outline may come from a damaged file, and so have a cycle.
        judged.insert(name.clone(), (Status::Untested, false));
        let goal = self.outline.goals.iter().find(|goal| goal.name == *name);
        let parts: Vec<_> =
            goal.iter().flat_map(|it| &it.parts).map(|part| self.judge(part, judged)).collect();
        let statuses = parts.iter().map(|(status, _)| *status);
        let inferred =
            if goal.is_some_and(|it| it.any_of) { statuses.max() } else { statuses.min() };
        let own = self.about(0, name).map(|test| test.worst).max().map(|worst| match worst {
            Verdict::Fail => Status::Failed,
            // That a goal is given up properly doesn't show that it can be met.
            Verdict::Pass if inferred.is_some() || self.about(0, name).any(|it| !it.negative) => {
                Status::Met
            }
            _ => Status::Open,
        });
        let status = match (own, inferred) {
            (Some(Status::Met | Status::Open), Some(Status::Untested)) => Status::Open,
            _ => own.into_iter().chain(inferred).min().unwrap_or(Status::Untested),
        };
        let covered = match parts.is_empty() {
            true => matches!(status, Status::Met | Status::Failed),
            false => parts.iter().all(|(_, covered)| *covered),
        };
        judged.insert(name.clone(), (status, covered));
        (status, covered)
    }
}

/// A line of counts, and then what is wanting.
impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_NAMED: usize = 8;
        let goals: Vec<_> = self.goals.iter().map(|it| (&it.outline.name, it.covered)).collect();
        let [plans, events, beliefs] = [&self.plans, &self.events, &self.beliefs]
            .map(|all| all.iter().map(|it| (&it.name, it.covered)).collect());
        let kinds: [(_, Vec<_>); 4] =
            [("goals", goals), ("plans", plans), ("events", events), ("beliefs", beliefs)];
        let counts = kinds.iter().filter(|(_, all)| !all.is_empty()).map(|(kind, all)| {
            format!("{} of {} {kind}", all.iter().filter(|it| it.1).count(), all.len())
        });
        writeln!(
            f,
            "\nCoverage of {}: {}",
            printable(&self.file),
            counts.collect::<Vec<_>>().join(", ")
        )?;
        let failed =
            self.goals.iter().filter(|it| it.status == Status::Failed).map(|it| &it.outline.name);
        let lacking = kinds.iter().map(|(kind, all)| {
            (format!("uncovered {kind}"), all.iter().filter(|it| !it.1).map(|it| it.0).collect())
        });
        for (label, names) in
            [("failed goals".to_owned(), failed.collect::<Vec<_>>())].into_iter().chain(lacking)
        {
            let shown: Vec<_> = names.iter().take(MOST_NAMED).map(|it| it.as_str()).collect();
            let more = if names.len() > MOST_NAMED { ", ..." } else { "" };
            if !shown.is_empty() {
                writeln!(f, "  {label}: {}{more}", printable(&shown.join(", ")))?;
            }
        }
        Ok(())
    }
}
