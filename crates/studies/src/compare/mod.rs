//! Two runs side by side.

mod markdown;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::output::{Stored, Verdict};
use crate::spread::{Spread, Spreads};
use crate::statistics::Estimate;
pub use markdown::Markdown;

/// How one test or check went in one run.
#[derive(Debug, Default)]
struct Side {
    /// By verdict.
    counts: [u64; 4],
    /// The subjects that didn't pass, and those that did.
    failing: BTreeMap<String, (Verdict, String)>,
    passing: BTreeSet<String>,
    spreads: Spreads,
}

impl Side {
    fn add(&mut self, result: Stored) {
        self.counts[result.verdict as usize] += 1;
        self.spreads.add(result.measures.as_ref(), result.intervals.as_ref());
        if result.verdict == Verdict::Pass {
            self.passing.insert(result.subject);
        } else {
            let cause = format!("{}: {}", result.reason.unwrap_or_default(), result.message);
            self.failing.insert(result.subject, (result.verdict, cause));
        }
    }

    fn verdict_on(&self, subject: &str) -> Option<Verdict> {
        self.failing
            .get(subject)
            .map(|it| it.0)
            .or(self.passing.contains(subject).then_some(Verdict::Pass))
    }

    fn worst(&self) -> Verdict {
        self.failing.values().map(|it| it.0).max().unwrap_or(Verdict::Pass)
    }

    fn is_absent(&self) -> bool {
        self.counts == [0; 4]
    }
}

/// What became of a test, the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Trend {
    Worse,
    Removed,
    Better,
    Added,
    Same,
}

impl Trend {
    fn word(self) -> &'static str {
        ["worse", "removed", "better", "added", "same"][self as usize]
    }
}

#[derive(Debug)]
struct Pair {
    name: String,
    old: Side,
    new: Side,
}

/// One measure of one test in both runs.
struct Shift<'a> {
    measure: &'a str,
    sides: [Option<Spread>; 2],
    change: Option<Estimate>,
}

impl Shift<'_> {
    /// Whether the interval of the change leaves out zero.
    fn is_clear(&self) -> bool {
        self.change.and_then(|it| it.interval).is_some_and(|[low, high]| low > 0.0 || high < 0.0)
    }

    fn is_unchanged(&self) -> bool {
        self.change.is_some_and(|change| change.value == 0.0)
    }
}

impl Pair {
    /// The subjects on which `to` went worse than `from`. One that `from` lacks is held to its worst.
    fn setbacks<'a>(
        from: &'a Side,
        to: &'a Side,
    ) -> impl Iterator<Item = (&'a String, &'a String)> {
        let worst = from.worst();
        let worse = to
            .failing
            .iter()
            .filter(move |(subject, it)| it.0 > from.verdict_on(subject).unwrap_or(worst));
        worse.map(|(subject, (_, cause))| (subject, cause))
    }

    /// The subjects that didn't pass and were dropped. Where others came, they may be renamed.
    fn dropped(&self) -> impl Iterator<Item = &String> {
        let Self { old, new, .. } = self;
        let mut subjects = new.passing.iter().chain(new.failing.keys());
        let has_no_other = subjects.all(|subject| old.verdict_on(subject).is_some());
        old.failing.keys().filter(move |it| has_no_other && new.verdict_on(it).is_none())
    }

    fn trend(&self) -> Trend {
        let Self { old, new, .. } = self;
        let is_mended = |(subject, was): (&String, &(Verdict, _))| {
            new.verdict_on(subject).is_some_and(|it| it < was.0)
        };
        match () {
            () if new.is_absent() => Trend::Removed,
            () if Self::setbacks(old, new).next().is_some() => Trend::Worse,
            () if self.dropped().next().is_some() => Trend::Removed,
            () if old.is_absent() => Trend::Added,
            () if old.failing.iter().any(is_mended) => Trend::Better,
            () => Trend::Same,
        }
    }

    fn shifts(&self) -> impl Iterator<Item = Shift<'_>> {
        let both = [&self.old.spreads.0, &self.new.spreads.0];
        let measures: BTreeSet<_> = both.into_iter().flat_map(BTreeMap::keys).collect();
        measures.into_iter().map(move |measure| {
            let sides = both.map(|spreads| spreads.get(measure).copied());
            let change = sides[0].zip(sides[1]).map(|(old, new)| new.change_from(old));
            Shift { measure, sides, change }
        })
    }
}

/// Every test and check of two runs.
#[derive(Debug)]
pub struct Comparison(Vec<Pair>);

impl Comparison {
    /// Matches tests by name, since two checkouts have different paths. Files only part namesakes.
    pub fn new(old: Vec<Stored>, new: Vec<Stored>) -> Self {
        let mut namesakes = BTreeSet::new();
        for run in [&old, &new] {
            let mut files = BTreeMap::new();
            let others =
                run.iter().filter(|it| *files.entry(&it.name).or_insert(&it.file) != &it.file);
            namesakes.extend(others.map(|result| result.name.clone()));
        }
        let roots = [&old, &new].map(|run| shared_folder(run));
        let (mut pairs, mut places) = (Vec::new(), BTreeMap::new());
        for (side, run) in [old, new].into_iter().enumerate() {
            for result in run {
                let name = match result.file.as_ref().filter(|_| namesakes.contains(&result.name)) {
                    Some(file) => format!("{} ({})", result.name, &file[roots[side]..]),
                    None => result.name.clone(),
                };
                let place = *places.entry(name).or_insert_with_key(|name| {
                    pairs.push(Pair {
                        name: name.clone(),
                        old: Side::default(),
                        new: Side::default(),
                    });
                    pairs.len() - 1
                });
                let Pair { old, new, .. } = &mut pairs[place];
                [old, new][side].add(result);
            }
        }
        pairs.sort_by_cached_key(Pair::trend);
        Self(pairs)
    }

    /// Whether neither run has a result.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any verdict got worse, or any test is gone.
    pub fn has_setback(&self) -> bool {
        self.0.iter().any(|pair| pair.trend() <= Trend::Removed)
    }

    /// Its JSON form.
    pub fn json(&self) -> Value {
        let estimate = |it: Estimate| json!({"value": it.value, "interval": it.interval});
        let counts = |side: &Side| {
            let [pass, inconclusive, fail, error] = side.counts;
            json!({"pass": pass, "inconclusive": inconclusive, "fail": fail, "error": error})
        };
        let shift = |shift: Shift<'_>| {
            let [old, new] = shift.sides.map(|side| side.map(|it| estimate(it.estimate())));
            let change = shift.change.map(estimate);
            json!({"measure": shift.measure, "old": old, "new": new, "change": change, "clear": shift.is_clear()})
        };
        let test = |pair: &Pair| {
            json!({
                "name": pair.name,
                "trend": pair.trend().word(),
                "old": counts(&pair.old),
                "new": counts(&pair.new),
                "measures": pair.shifts().map(shift).collect::<Value>(),
            })
        };
        json!({"version": 1, "tests": self.0.iter().map(test).collect::<Value>()})
    }
}

/// The length of the folder that all of a run's files are in.
fn shared_folder(run: &[Stored]) -> usize {
    let files: BTreeSet<&str> = run.iter().filter_map(|result| result.file.as_deref()).collect();
    let (first, last) = (files.first().unwrap_or(&""), files.last().unwrap_or(&""));
    let shared = first.bytes().zip(last.bytes()).take_while(|(a, b)| a == b).count();
    first.as_bytes()[..shared]
        .iter()
        .rposition(|byte| b"/\\".contains(byte))
        .map_or(0, |slash| slash + 1)
}
