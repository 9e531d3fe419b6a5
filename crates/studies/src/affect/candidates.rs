//! The rules that a playtest's columns allow, and what each would add in each window.
//!
//! They go by how far a column moved or how long it stayed, and never count rows, so the logging
//! rate doesn't enter.

use playproof_experience::affect::{LIMIT, RESOLUTION};
use playproof_experience::seconds;
use playproof_protocol::Value;

use super::engine::spelling;
use super::plays::{Play, Playtest};
use super::regression::Weights;
use crate::statistics::brief;

/// The share of the scale that the widest swing in the playtest gets.
const SWING: f64 = 0.8;

/// A rule without its weight.
struct Candidate {
    cause: String,
    /// What follows the weight.
    factor: String,
    /// What ends the line.
    ending: String,
}

pub struct Candidates {
    all: Vec<Candidate>,
    /// For each candidate, what it adds in each window at a weight of 1.
    pub amounts: Vec<Vec<f64>>,
    /// Each window's length.
    pub seconds: Vec<f64>,
    /// How many windows each play has.
    counts: Vec<usize>,
}

/// A flag counts as 0 or 1.
fn number(value: &Value) -> Option<f64> {
    let flag = if let Value::Bool(flag) = value { Some(f64::from(*flag)) } else { None };
    flag.or(value.as_f64()).filter(|it| !it.is_nan())
}

/// The values that a column is at or below for a quarter, half and three quarters of the time.
fn quartiles(playtest: &Playtest, column: usize) -> Vec<f64> {
    let mut spells = Vec::new();
    for play in &playtest.plays {
        let rows = play.rows.iter().zip(play.times.windows(2));
        spells.extend(
            rows.filter_map(|(row, pair)| {
                Some((number(&row[column])?, seconds(pair[1] - pair[0])))
            }),
        );
    }
    spells.sort_by(|a, b| a.0.total_cmp(&b.0));
    let total: f64 = spells.iter().map(|it| it.1).sum();
    let at = |share: f64| {
        let mut passed = 0.0;
        let found = spells.iter().find(|(_, length)| {
            passed += length;
            passed >= share * total
        });
        brief(found?.0).parse().ok().filter(|it: &f64| it.is_finite())
    };
    [0.25, 0.5, 0.75].into_iter().filter_map(at).collect()
}

impl Candidates {
    pub fn of(playtest: &Playtest) -> Self {
        let lengths = |play: &Play| {
            play.windows()
                .map(|(before, last)| seconds(play.times[last] - play.times[before]))
                .collect::<Vec<_>>()
        };
        let mut candidates = Self {
            all: Vec::new(),
            amounts: Vec::new(),
            seconds: playtest.plays.iter().flat_map(lengths).collect(),
            counts: playtest.plays.iter().map(|play| play.windows().count()).collect(),
        };
        for &column in &playtest.usable {
            if let Some(name) = spelling(&playtest.columns[column]) {
                candidates.add_column(playtest, column, &name);
            }
        }
        candidates
    }

    fn add_column(&mut self, playtest: &Playtest, column: usize, name: &str) {
        let has_gaps = playtest.values(column).any(Value::is_missing);
        let guard = |text: String| if has_gaps { text } else { String::new() };
        let (known, both_known) = (
            guard(format!("known({name}) and ")),
            guard(format!("known({name}) and known(prev({name})) and ")),
        );
        let is_flag = playtest.values(column).any(|it| matches!(it, Value::Bool(_)));
        let before = format!("prev({name})");
        for (sign, high, low) in [(1.0, name, before.as_str()), (-1.0, before.as_str(), name)] {
            let (condition, factor) = match is_flag {
                true => (format!("{high} and not {low}"), String::new()),
                false => (
                    format!("{name} {} {before}", if sign > 0.0 { '>' } else { '<' }),
                    format!(" * ({high} - {low})"),
                ),
            };
            self.add_moves(
                playtest,
                (column, sign),
                &format!("when {both_known}{condition}"),
                &factor,
            );
        }
        let mut add_state = |condition: String, factor: String, rate: &dyn Fn(f64) -> f64| {
            let cause = if condition.is_empty() {
                "for each second".into()
            } else {
                format!("for each second while {condition}")
            };
            self.add(playtest, Candidate { cause, factor, ending: String::new() }, |play| {
                let rows = play.rows.iter().zip(play.times.windows(2));
                let added = rows.map(|(row, pair)| {
                    number(&row[column]).map_or(0.0, rate) * seconds(pair[1] - pair[0])
                });
                std::iter::once(0.0).chain(added).collect()
            });
        };
        if has_gaps {
            add_state(format!("known({name})"), String::new(), &|_| 1.0);
        }
        if is_flag {
            return add_state(format!("{known}{name}"), String::new(), &|it| it);
        }
        let mut limits = quartiles(playtest, column);
        let Some(&median) = limits.get(1) else { return };
        limits.dedup();
        for limit in limits {
            add_state(format!("{known}{name} > {limit}"), String::new(), &|it| {
                f64::from(it > limit)
            });
        }
        let factor = match median == 0.0 {
            true => format!(" * {name}"),
            false => {
                format!(" * ({name} {} {})", if median < 0.0 { '+' } else { '-' }, median.abs())
            }
        };
        add_state(guard(format!("known({name})")), factor, &|it| it - median);
    }

    /// A column's moves in one direction: felt at once, and felt over the length of a window, since
    /// reports lag behind events.
    fn add_moves(
        &mut self,
        playtest: &Playtest,
        (column, sign): (usize, f64),
        cause: &str,
        factor: &str,
    ) {
        let moves = |play: &Play| -> Vec<f64> {
            let size = |pair: &[Vec<Value>]| {
                Some(sign * (number(&pair[1][column])? - number(&pair[0][column])?))
            };
            let sizes = play.rows.windows(2).map(|pair| size(pair).unwrap_or(0.0).max(0.0));
            std::iter::once(0.0).chain(sizes).collect()
        };
        let candidate = |ending| Candidate { cause: cause.into(), factor: factor.into(), ending };
        self.add(playtest, candidate(String::new()), moves);
        let length = playtest.window;
        self.add(playtest, candidate(format!(" over {}s", seconds(length))), |play| {
            let mut added = vec![0.0; play.rows.len()];
            for (row, size) in moves(play).into_iter().enumerate().filter(|it| it.1 != 0.0) {
                let end = play.times[row].saturating_add(length);
                let later = added[row + 1..].iter_mut().zip(play.times[row..].windows(2));
                for (added, pair) in later.take_while(|(_, pair)| pair[0] < end) {
                    *added += size * (pair[1].min(end) - pair[0]) as f64 / length as f64;
                }
            }
            added
        });
    }

    /// `added` gives what the rule adds up to each row from the one before.
    fn add(
        &mut self,
        playtest: &Playtest,
        candidate: Candidate,
        added: impl Fn(&Play) -> Vec<f64>,
    ) {
        let mut amounts: Vec<f64> = Vec::new();
        for play in &playtest.plays {
            let added = added(play);
            amounts.extend(
                play.windows().map(|(before, last)| added[before + 1..=last].iter().sum::<f64>()),
            );
        }
        if amounts.iter().all(|it| it.is_finite()) && !self.amounts.contains(&amounts) {
            self.all.push(candidate);
            self.amounts.push(amounts);
        }
    }

    /// What the weighted rules add in a window.
    pub fn change(&self, weights: &Weights, window: usize) -> f64 {
        let rules = weights.rules.iter().map(|(rule, weight)| weight * self.amounts[*rule][window]);
        rules.sum::<f64>() + weights.drift * self.seconds[window]
    }

    /// The lines of the rules, and the factor that keeps the playtest within the scale.
    pub fn written(&self, weights: &Weights, dimension: &str) -> (Vec<String>, f64) {
        let (mut windows, mut widest) = (0.., 1.0_f64);
        for count in &self.counts {
            let mut level = 0.0;
            for window in windows.by_ref().take(*count) {
                level += self.change(weights, window);
                widest = widest.max(f64::abs(level));
            }
        }
        let scale = SWING * LIMIT / widest;
        let line = |Candidate { cause, factor, ending }: &Candidate, weight: f64| {
            let size = (weight * scale).abs();
            let size =
                if factor.is_empty() { size.clamp(RESOLUTION.recip(), 2.0 * LIMIT) } else { size };
            let sign = if weight < 0.0 { '-' } else { '+' };
            format!("{cause}: {dimension} {sign} {}{factor}{ending}", brief(size))
        };
        let drift = Candidate {
            cause: "for each second".into(),
            factor: String::new(),
            ending: String::new(),
        };
        let rules = weights.rules.iter().map(|(rule, weight)| line(&self.all[*rule], *weight));
        (rules.chain([line(&drift, weights.drift)]).collect(), scale)
    }
}
