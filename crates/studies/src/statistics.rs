//! Means, rates and correlations, with 95% intervals.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// A value, and its 95% interval if there is one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    fn around(value: f64, margin: Option<f64>) -> Self {
        Self { value, interval: margin.map(|margin| [value - margin, value + margin]) }
    }

    /// The share of `trials` that succeeded, with Wilson's interval.
    pub fn rate(successes: u64, trials: u64) -> Self {
        let (count, value) = (trials as f64, successes as f64 / trials as f64);
        let centre = (value + Z * Z / (2.0 * count)) / (1.0 + Z * Z / count);
        let margin = Z * (value * (1.0 - value) / count + (Z / (2.0 * count)).powi(2)).sqrt()
            / (1.0 + Z * Z / count);
        Self {
            value,
            interval: Some([
                (centre - margin).clamp(0.0, value),
                (centre + margin).clamp(value, 1.0),
            ]),
        }
    }

    /// This less `other`, with the two intervals combined as Newcombe does.
    pub fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        let interval =
            self.interval.zip(other.interval).map(|([low, high], [other_low, other_high])| {
                [
                    value - (self.value - low).hypot(other_high - other.value),
                    value + (high - self.value).hypot(other.value - other_low),
                ]
            });
        Self { value, interval }
    }

    /// Whether the two intervals lie apart, with this one lower.
    pub fn is_clearly_below(self, other: Self) -> bool {
        self.interval.zip(other.interval).is_some_and(|(own, other)| own[1] < other[0])
    }
}

/// A number to three significant digits, or whole if it is large.
pub fn brief(number: f64) -> String {
    let decimals = if number == 0.0 {
        0
    } else {
        (2.0 - number.abs().log10().floor()).clamp(0.0, 9.0) as usize
    };
    let text = format!("{number:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&brief(self.value))?;
        let interval = self.interval.filter(|[low, high]| low < high);
        interval.map_or(Ok(()), |[low, high]| write!(f, " [{}, {}]", brief(low), brief(high)))
    }
}

fn student(freedom: f64) -> Option<StudentsT> {
    // Past this it is the normal distribution, and the library's inverse loses accuracy.
    StudentsT::new(0.0, 1.0, freedom.min(1e5)).ok()
}

/// Numbers taken in one at a time, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// How many there are.
    pub count: u64,
    mean: f64,
    squares: f64,
}

impl Sample {
    /// Takes in one more.
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        let gap = value - self.mean;
        self.mean += gap / self.count as f64;
        self.squares += gap * (value - self.mean);
    }

    /// Their mean.
    pub fn mean(self) -> f64 {
        self.mean
    }

    /// Their variance, if there are two or more.
    pub fn variance(self) -> Option<f64> {
        (self.count > 1).then(|| self.squares / (self.count - 1) as f64)
    }

    fn variance_of_mean(self) -> Option<f64> {
        Some(self.variance()? / self.count as f64)
    }

    /// Their mean, with Student's interval.
    pub fn estimate(self) -> Estimate {
        let margin = || {
            Some(
                student(self.count as f64 - 1.0)?.inverse_cdf(0.975)
                    * self.variance_of_mean()?.sqrt(),
            )
        };
        Estimate::around(self.mean, margin())
    }

    /// Their mean less that of `other`, with Welch's interval.
    pub fn minus(self, other: Self) -> Estimate {
        let margin = || {
            let (own, others) = (self.variance_of_mean()?, other.variance_of_mean()?);
            if own + others == 0.0 {
                return Some(0.0);
            }
            let spread =
                own * own / (self.count - 1) as f64 + others * others / (other.count - 1) as f64;
            Some(
                student((own + others).powi(2) / spread)?.inverse_cdf(0.975)
                    * (own + others).sqrt(),
            )
        };
        Estimate::around(self.mean - other.mean, margin())
    }
}

impl FromIterator<f64> for Sample {
    fn from_iter<T: IntoIterator<Item = f64>>(values: T) -> Self {
        let mut sample = Self::default();
        values.into_iter().for_each(|value| sample.add(value));
        sample
    }
}

/// Pearson's r with Fisher's interval, and its two-sided p. It needs four pairs, and both sides to vary.
pub fn correlation(pairs: &[(f64, f64)]) -> Option<(Estimate, f64)> {
    let (xs, ys): (Sample, Sample) =
        (pairs.iter().map(|it| it.0).collect(), pairs.iter().map(|it| it.1).collect());
    let (count, scale) = (pairs.len() as f64, (xs.squares * ys.squares).sqrt());
    if pairs.len() < 4 || !scale.is_normal() {
        return None;
    }
    let value = (pairs.iter().map(|(x, y)| (x - xs.mean) * (y - ys.mean)).sum::<f64>() / scale)
        .clamp(-1.0, 1.0);
    let interval = [-Z, Z].map(|z| (value.atanh() + z / (count - 3.0).sqrt()).tanh());
    let t = value.abs() * ((count - 2.0) / (1.0 - value * value)).sqrt();
    Some((Estimate { value, interval: Some(interval) }, 2.0 * student(count - 2.0)?.sf(t)))
}

/// Kendall's tau-b between `values` and their places. There is none if all are equal.
pub fn kendall_tau(values: &[f64]) -> Option<f64> {
    let pairs = || {
        values
            .iter()
            .enumerate()
            .flat_map(|(place, a)| values[place + 1..].iter().map(move |b| b - a))
    };
    let untied = || pairs().filter(|rise| *rise != 0.0);
    let scale = (pairs().count() as f64 * untied().count() as f64).sqrt();
    (scale > 0.0).then(|| untied().map(f64::signum).sum::<f64>() / scale)
}
