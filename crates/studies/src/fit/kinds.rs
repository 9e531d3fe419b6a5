//! Grouping players by their habits.
//!
//! A group is cut in two at the habit that parts it most cleanly, if that is cleaner than chance
//! makes a cut of evenly spread values. Of all spreads with one peak, those are the easiest to cut.

use playproof_core::random::Random;

/// Fewer players are a few odd plays, and no kind.
const LEAST_OF_A_KIND: usize = 5;
/// A cut must beat all of these draws. With ten habits, it does by chance once in a hundred times.
const DRAWS: usize = 999;

/// The players of one group up to a value of a habit, and those above it.
struct Cut {
    habit: usize,
    limit: f64,
    /// The share of the habit's spread that lies between the two halves.
    cleanness: f64,
}

/// The places of each kind's players, largest kind first. Without `count`, there are as many as show.
///
/// `grains` are the steps in which each habit comes. Players one step apart don't differ in kind.
pub fn group(players: &[Vec<f64>], grains: &[f64], count: Option<usize>) -> Vec<Vec<usize>> {
    let assess = |members: Vec<usize>| {
        let least = match count {
            Some(count) => (members.len() / (2 * count)).clamp(1, LEAST_OF_A_KIND),
            None => LEAST_OF_A_KIND,
        };
        let cut = |habit: usize| {
            let values = members.iter().map(|it| players[*it][habit]).collect();
            let (limit, cleanness) = best_cut(values, grains[habit], least)?;
            Some(Cut { habit, limit, cleanness })
        };
        let best =
            (0..grains.len()).filter_map(cut).max_by(|a, b| a.cleanness.total_cmp(&b.cleanness));
        let best = best.filter(|it| count.is_some() || beats_chance(it.cleanness, members.len()));
        (members, best)
    };
    let mut groups = vec![assess((0..players.len()).collect())];
    while groups.len() < count.unwrap_or(usize::MAX) {
        let worth = |place: usize| {
            let (members, cut) = &groups[place];
            Some((cut.as_ref()?.cleanness * members.len() as f64, place))
        };
        let best = (0..groups.len()).filter_map(worth).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((members, Some(cut))) = best.map(|it| groups.remove(it.1)) else { break };
        let (low, high) = members.iter().partition(|it| players[**it][cut.habit] <= cut.limit);
        groups.extend([assess(low), assess(high)]);
    }
    let mut kinds: Vec<_> = groups.into_iter().map(|it| it.0).collect();
    kinds.sort_by_key(|it| (std::cmp::Reverse(it.len()), it[0]));
    kinds
}

/// The greatest value of the lower half, and the cut's cleanness.
fn best_cut(mut values: Vec<f64>, grain: f64, least: usize) -> Option<(f64, f64)> {
    values.sort_by(f64::total_cmp);
    let (count, mut below) = (values.len() as f64, 0.0);
    let mean = values.iter().sum::<f64>() / count;
    let spread: f64 = values.iter().map(|it| (it - mean).powi(2) + grain * grain / 4.0).sum();
    let cuts = values.windows(2).zip(1..).filter_map(|(pair, lower): (_, usize)| {
        below += pair[0] - mean;
        let between = below * below * count / (lower as f64 * (count - lower as f64));
        let is_allowed = pair[0] < pair[1] && lower.min(values.len() - lower) >= least;
        is_allowed.then_some((pair[0], between / spread))
    });
    cuts.max_by(|a, b| a.1.total_cmp(&b.1))
}

fn beats_chance(cleanness: f64, players: usize) -> bool {
    let mut random = Random::new(0, 0);
    (0..DRAWS).all(|_| {
        let even = (0..players).map(|_| random.fraction()).collect();
        best_cut(even, 0.0, LEAST_OF_A_KIND).is_none_or(|it| it.1 < cleanness)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRAINS: [f64; 3] = [0.0, 0.0, 1.0];

    /// Twenty players round each centre, with a habit that is noise and one that is a coin's toss.
    fn players(centres: &[f64], seed: u64) -> Vec<Vec<f64>> {
        let random = &mut Random::new(seed, 1);
        let around = |centre: f64| {
            let bell = random.fraction() + random.fraction() + random.fraction();
            vec![centre + bell, 100.0 * random.fraction(), random.below(2) as f64]
        };
        centres.iter().flat_map(|it| [*it; 20]).map(around).collect()
    }

    #[test]
    fn players_who_differ_only_by_degree_are_one_kind() {
        let is_cut = |seed: &u64| group(&players(&[0.0, 1.0], *seed), &GRAINS, None).len() > 1;
        assert!((0..100).filter(is_cut).count() <= 1);
    }

    #[test]
    fn kinds_that_lie_apart_are_found_with_or_without_their_number() {
        let habits = players(&[0.0, 6.0, 40.0], 1);
        let planted = [0..20, 20..40, 40..60].map(Vec::from_iter);
        assert_eq!(group(&habits, &GRAINS, None), planted);
        assert_eq!(group(&habits, &GRAINS, Some(3)), planted);
    }

    #[test]
    fn players_who_are_all_alike_are_one_kind() {
        assert_eq!(group(&vec![vec![1.0; 3]; 12], &GRAINS, Some(3)).len(), 1);
    }
}
