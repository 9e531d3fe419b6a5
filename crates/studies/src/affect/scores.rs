//! How well predicted changes tell the windows in which a report rose.

use crate::statistics::{Estimate, Sample};

/// How many windows there are, by whether the report rose and whether the prediction did.
type Counts = [[f64; 2]; 2];

fn counted<'a>(pairs: impl Iterator<Item = (&'a f64, &'a bool)>) -> Counts {
    let mut counts = Counts::default();
    pairs.for_each(|(change, rise)| counts[usize::from(*rise)][usize::from(*change > 0.0)] += 1.0);
    counts
}

fn accuracy([others, rises]: Counts) -> f64 {
    (others[0] / (others[0] + others[1]) + rises[1] / (rises[0] + rises[1])) / 2.0
}

/// The mean of the shares of rises, and of other windows, that are predicted rightly.
pub fn balanced_accuracy(changes: &[f64], rises: &[bool]) -> f64 {
    accuracy(counted(changes.iter().zip(rises)))
}

/// The same with the jackknife's interval. It leaves out whole players, whose windows are alike.
pub fn with_interval(changes: &[f64], rises: &[bool], players: &[usize]) -> Estimate {
    let value = balanced_accuracy(changes, rises);
    let count = players.iter().max().map_or(0, |last| last + 1);
    let pseudovalue = |player: usize| {
        let others = changes.iter().zip(rises).zip(players).filter(|(_, it)| **it != player);
        value + (count - 1) as f64 * (value - accuracy(counted(others.map(|(pair, _)| pair))))
    };
    let interval = (0..count).map(pseudovalue).collect::<Sample>().estimate().interval;
    let margin = interval.map(|[low, high]| (high - low) / 2.0).filter(|it| it.is_finite());
    Estimate { value, interval: margin.map(|it| [(value - it).max(0.0), (value + it).min(1.0)]) }
}
