//! Each test's measures over its seeds or traces.

use std::collections::BTreeMap;
use std::{fmt, io};

use playproof_input::printable;
use playproof_runner::sample::Results;
use serde_json::{Value, json};

use crate::statistics::{Estimate, Sample, brief};

/// One measure over some subjects.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spread {
    /// Its values.
    pub sample: Sample,
    /// The interval that came with the last of them, if one did.
    own_interval: Option<[f64; 2]>,
}

impl Spread {
    /// Its mean. The interval is over the subjects, or with only one, that subject's own.
    pub fn estimate(self) -> Estimate {
        let estimate = self.sample.estimate();
        Estimate { interval: estimate.interval.or(self.own_interval), ..estimate }
    }

    /// How much its mean has risen since `old`.
    pub fn change_from(self, old: Self) -> Estimate {
        let over_subjects = self.sample.minus(old.sample);
        if over_subjects.interval.is_some() {
            over_subjects
        } else {
            self.estimate().minus(old.estimate())
        }
    }
}

/// Measures by name.
#[derive(Clone, Debug, Default)]
pub struct Spreads(pub BTreeMap<String, Spread>);

impl Spreads {
    /// Takes in one result's `measures` and `intervals`.
    pub fn add(&mut self, measures: Option<&Value>, intervals: Option<&Value>) {
        for (name, value) in measures.and_then(Value::as_object).into_iter().flatten() {
            let Some(value) = value.as_f64() else { continue };
            let end = |end: usize| intervals?.get(name)?.get(end)?.as_f64();
            let spread = self.0.entry(name.clone()).or_default();
            spread.sample.add(value);
            spread.own_interval = end(0).zip(end(1)).map(Into::into);
        }
    }
}

/// The measures of each test that has any, in the order of the results.
#[derive(Default)]
pub struct Overview(Vec<(String, Option<String>, Spreads)>);

impl Overview {
    /// Gathers them.
    pub fn of(results: Results<'_>) -> io::Result<Self> {
        let (mut tests, mut places) = (Vec::new(), BTreeMap::new());
        if results.sample.iter().any(|result| result.details().measures.is_some()) {
            results.try_each(&mut |result| {
                if let Some(measures) = &result.details().measures {
                    let key = (result.name.to_string(), result.file().map(str::to_owned));
                    let place = *places.entry(key).or_insert_with_key(|(name, file)| {
                        tests.push((name.clone(), file.clone(), Spreads::default()));
                        tests.len() - 1
                    });
                    tests[place].2.add(Some(measures), result.details().intervals.as_ref());
                }
                Ok(())
            })?;
        }
        Ok(Self(tests))
    }

    /// Its form in the JSON document, unless it is empty.
    pub fn json(&self) -> Option<Value> {
        let rows = self.0.iter().flat_map(|(name, file, spreads)| {
            spreads.0.iter().map(move |(measure, spread)| {
                json!({
                    "name": name,
                    "file": file,
                    "measure": measure,
                    "count": spread.sample.count,
                    "mean": spread.sample.mean(),
                    "deviation": spread.sample.variance().map(f64::sqrt),
                    "interval": spread.estimate().interval,
                })
            })
        });
        (!self.0.is_empty()).then(|| rows.collect())
    }
}

impl fmt::Display for Overview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, _, Spreads(spreads)) in &self.0 {
            let count = spreads.values().map(|spread| spread.sample.count).max().unwrap_or(0);
            let over = if count > 1 {
                format!(" (mean [95% interval] of {count})")
            } else {
                String::new()
            };
            writeln!(f, "\nMeasures of {}{over}", printable(name))?;
            let width = spreads.keys().map(|name| name.chars().count()).max().unwrap_or(0);
            for (measure, spread) in spreads {
                let deviation = spread.sample.variance().filter(|it| *it > 0.0);
                let deviation = deviation.map(|it| format!(", deviation {}", brief(it.sqrt())));
                let (measure, estimate) = (printable(measure), spread.estimate());
                writeln!(f, "  {measure:width$}  {estimate}{}", deviation.unwrap_or_default())?;
            }
        }
        Ok(())
    }
}
