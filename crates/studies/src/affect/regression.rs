//! Logistic regression with forward selection: a few rules whose sum tells a rise from no rise.
//!
//! Rises and the other windows weigh the same in all, so a sum above 0 predicts a rise.

/// More are no longer readable.
const MOST_RULES: usize = 12;
/// A rule joins if its score statistic passes the 95% point of chi-squared.
const LEAST_GAIN: f64 = 3.84;
/// The penalty on the square of a standardised weight.
const RIDGE: f64 = 10.0;
/// How often all weights are adjusted after a rule has joined.
const SWEEPS: usize = 8;

/// The chosen candidates with their weights, and what is added each second besides.
pub struct Weights {
    pub rules: Vec<(usize, f64)>,
    pub drift: f64,
}

/// Amounts less their mean rate, over their spread.
struct Standardised {
    candidate: usize,
    rate: f64,
    spread: f64,
    values: Vec<f64>,
}

pub struct Design {
    columns: Vec<Standardised>,
    seconds: Vec<f64>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Design {
    pub fn new(amounts: &[Vec<f64>], seconds: &[f64]) -> Self {
        let standardised = |(candidate, amounts): (usize, &Vec<f64>)| {
            let rate = amounts.iter().sum::<f64>() / seconds.iter().sum::<f64>();
            let centred: Vec<_> =
                amounts.iter().zip(seconds).map(|(it, length)| it - rate * length).collect();
            let spread = (dot(&centred, &centred) / centred.len() as f64).sqrt();
            let values = centred.iter().map(|it| it / spread).collect();
            // What is constant leaves only rounding.
            (spread.is_normal() && spread > 1e-9 * rate.abs()).then_some(Standardised {
                candidate,
                rate,
                spread,
                values,
            })
        };
        Self {
            columns: amounts.iter().enumerate().filter_map(standardised).collect(),
            seconds: seconds.into(),
        }
    }

    /// Learns from the windows that are `included`.
    pub fn learn(&self, rises: &[bool], included: impl Fn(usize) -> bool) -> Weights {
        let count = |class: bool| {
            (0..rises.len()).filter(|it| included(*it) && rises[*it] == class).count() as f64
        };
        let counts = [count(false), count(true)];
        let share = |(window, rise): (usize, &bool)| match included(window) {
            true => (counts[0] + counts[1]) / 2.0 / counts[usize::from(*rise)],
            false => 0.0,
        };
        let shares = rises.iter().enumerate().map(share).collect();
        let mut descent =
            Descent { rises, shares, sums: vec![0.0; rises.len()], errors: vec![0.0; rises.len()] };
        descent.shift(&self.seconds, 0.0);
        let curvatures: Vec<_> =
            self.columns.iter().map(|it| descent.curvature(&it.values) + RIDGE).collect();
        let drift_curvature = descent.curvature(&self.seconds);
        let (mut chosen, mut drift) = (Vec::<(usize, f64)>::new(), 0.0);
        while chosen.len() < MOST_RULES {
            let others =
                (0..self.columns.len()).filter(|place| chosen.iter().all(|it| it.0 != *place));
            let gains = others.map(|it| {
                (it, dot(&self.columns[it].values, &descent.errors).powi(2) / curvatures[it])
            });
            let best = gains.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 > LEAST_GAIN);
            let Some((best, _)) = best else { break };
            chosen.push((best, 0.0));
            for _ in 0..SWEEPS {
                for (place, weight) in chosen.iter_mut().rev() {
                    let values = &self.columns[*place].values;
                    let step =
                        (dot(values, &descent.errors) - RIDGE * *weight) / curvatures[*place];
                    descent.shift(values, step);
                    *weight += step;
                }
                let step = dot(&self.seconds, &descent.errors) / drift_curvature;
                descent.shift(&self.seconds, step);
                drift += step;
            }
        }
        let mut rules = Vec::new();
        for (place, weight) in chosen {
            let Standardised { candidate, rate, spread, .. } = self.columns[place];
            rules.push((candidate, weight / spread));
            drift -= weight / spread * rate;
        }
        Weights { rules, drift }
    }
}

/// The state of coordinate descent, for each window.
struct Descent<'a> {
    rises: &'a [bool],
    /// How much it counts.
    shares: Vec<f64>,
    sums: Vec<f64>,
    /// The outcome less its predicted probability, times the share.
    errors: Vec<f64>,
}

impl Descent<'_> {
    /// A bound on the loss's curvature along `values`. A step by it never overshoots.
    fn curvature(&self, values: &[f64]) -> f64 {
        values.iter().zip(&self.shares).map(|(value, share)| share * value * value).sum::<f64>()
            / 4.0
    }

    fn shift(&mut self, values: &[f64], step: f64) {
        for (window, value) in values.iter().enumerate().filter(|(it, _)| self.shares[*it] > 0.0) {
            self.sums[window] += step * value;
            let probability = 1.0 / (1.0 + (-self.sums[window]).exp());
            self.errors[window] =
                self.shares[window] * (f64::from(self.rises[window]) - probability);
        }
    }
}
