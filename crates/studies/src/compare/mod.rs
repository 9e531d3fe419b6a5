//! Two runs side by side.

mod markdown;

use std::collections::{BTreeMap, BTreeSet};

use playproof_core::finding::Verdict;
use playproof_runner::results::{ALL_SUBJECTS, Record};
use serde_json::{Value, json};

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
    fn add(&mut self, result: Record) {
        self.counts[result.verdict as usize] += 1;
        let details = result.details();
        self.spreads.add(details.measures.as_ref(), details.intervals.as_ref());
        if result.verdict == Verdict::Pass {
            self.passing.insert(result.subject);
        } else {
            let cause = format!("{}: {}", result.reason.unwrap_or_default(), result.message);
            let worst =
                self.failing.entry(result.subject).or_insert((Verdict::Pass, cause.clone()));
            if result.verdict > worst.0 {
                *worst = (result.verdict, cause);
            }
        }
    }

    fn verdict_on(&self, subject: &str) -> Option<Verdict> {
        self.failing
            .get(subject)
            .map(|it| it.0)
            .or(self.passing.contains(subject).then_some(Verdict::Pass))
    }

    fn subjects(&self) -> impl Iterator<Item = &String> {
        self.passing.iter().chain(self.failing.keys())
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

    /// The subjects that didn't pass and were dropped.
    fn dropped(&self) -> impl Iterator<Item = &String> {
        // A property has a result for all only until something triggers it.
        let is_lack_of_trigger =
            |subject: &str, cause: &str| subject == ALL_SUBJECTS && cause.starts_with("no_trigger");
        let failing = self.old.failing.iter().filter(move |it| !is_lack_of_trigger(it.0, &it.1.1));
        failing.map(|(subject, _)| subject).filter(|it| self.new.verdict_on(it).is_none())
    }

    /// Takes a trace that only the old run has for the new run's only other one of that file name.
    fn follow_moves(&mut self) {
        let only_in = |side: &Side, other: &Side| {
            let mut by_name = BTreeMap::<String, Vec<String>>::new();
            for subject in side.subjects().filter(|it| other.verdict_on(it).is_none()) {
                let name = subject.rsplit(['/', '\\']).next().unwrap_or(subject);
                by_name.entry(name.into()).or_default().push(subject.clone());
            }
            by_name
        };
        let come = only_in(&self.new, &self.old);
        for (name, gone) in only_in(&self.old, &self.new) {
            let ([from], Some([to])) = (&gone[..], come.get(&name).map(Vec::as_slice)) else {
                continue;
            };
            match self.old.failing.remove(from) {
                Some(failure) => _ = self.old.failing.insert(to.clone(), failure),
                None => _ = self.old.passing.insert(to.clone()),
            }
        }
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
    pub fn new(mut old: Vec<Record>, mut new: Vec<Record>) -> Self {
        for result in old.iter_mut().chain(&mut new) {
            result.name = result.details().title(&result.name);
        }
        add_implied_passes(&mut new, &old);
        add_implied_passes(&mut old, &new);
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
        pairs.iter_mut().for_each(Pair::follow_moves);
        pairs.sort_by_cached_key(Pair::trend);
        Self(pairs)
    }

    /// Whether neither run has a result.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the new run has no result.
    pub fn checks_nothing(&self) -> bool {
        self.0.iter().all(|pair| pair.new.is_absent())
    }

    /// Whether any verdict got worse, or something that didn't pass is gone.
    pub fn has_setback(&self) -> bool {
        self.0.iter().any(|pair| pair.trend() == Trend::Worse || pair.dropped().next().is_some())
    }

    /// Whether any test is gone, even one that passed.
    pub fn has_removal(&self) -> bool {
        self.0.iter().any(|pair| pair.trend() == Trend::Removed)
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

/// Exploring gives a check a result only where it doesn't pass, and a seed one only where all do.
/// This adds to `run` the passes of what `other` has results for.
fn add_implied_passes(run: &mut Vec<Record>, other: &[Record]) {
    let key = |it: &Record| (it.name.clone(), it.subject.clone());
    let was_checked =
        |seed: &Record, name: &String| seed.details().checks.iter().any(|all| all.contains(name));
    let mut known: BTreeSet<_> = run.iter().map(key).collect();
    let (mut seeds, mut cut_short) = (BTreeMap::new(), BTreeSet::new());
    for result in run.iter().filter(|result| result.details().checks.is_some()) {
        seeds.insert(&result.subject, result);
        // A result that no check has for its own speaks of the whole seed.
        if result.verdict != Verdict::Pass && !was_checked(result, &result.name) {
            cut_short.insert(&result.subject);
        }
    }
    let pass = |theirs: &Record| {
        let seed = seeds.get(&theirs.subject).filter(|_| !cut_short.contains(&theirs.subject))?;
        (was_checked(seed, &theirs.name) && known.insert(key(theirs))).then(|| {
            let mut pass = (*seed).clone();
            (pass.name, pass.verdict) = (theirs.name.clone(), Verdict::Pass);
            pass
        })
    };
    let passes: Vec<_> = other.iter().filter_map(pass).collect();
    run.extend(passes);
}

/// The length of the folder that all of a run's files are in.
fn shared_folder(run: &[Record]) -> usize {
    let files: BTreeSet<&str> = run.iter().filter_map(|result| result.file.as_deref()).collect();
    let (first, last) = (files.first().unwrap_or(&""), files.last().unwrap_or(&""));
    let shared = first.bytes().zip(last.bytes()).take_while(|(a, b)| a == b).count();
    first.as_bytes()[..shared]
        .iter()
        .rposition(|byte| b"/\\".contains(byte))
        .map_or(0, |slash| slash + 1)
}
