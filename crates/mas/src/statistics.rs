//! The exact binomial test behind "succeeds in at least 95% of runs".

/// The most runs of one test on one seed.
pub const MOST_RUNS: u64 = 100_000;
/// Unless a test says how many runs to play, there are enough to pass with this many failures.
const USUAL_FAILURES: u64 = 2;

/// A claim about a rate of success, and the runs that decide it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Claim {
    /// The least rate.
    pub rate: f64,
    /// A wrong pass and a wrong failure each have a chance of at most 1 less this.
    pub confidence: f64,
    /// The most runs.
    pub runs: u64,
    /// With up to this many failures among them, the claim is shown to hold.
    pub tolerated: u64,
    /// With this many, it is shown to be false. It may be more than `runs`.
    pub damning: u64,
}

/// What the runs show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Showing {
    /// The rate is at least the claimed one.
    Holds,
    /// It is lower.
    False,
    /// It is too near to tell.
    Neither,
}

/// The chances of at most 0, 1, 2 and so on failures, if runs succeed at `rate`.
fn cumulative(runs: u64, rate: f64) -> impl Iterator<Item = f64> {
    let odds = ((1.0 - rate) / rate).ln();
    (0..=runs).scan((runs as f64 * rate.ln(), 0.0), move |(log_chance, sum), failures| {
        *sum += log_chance.exp();
        *log_chance += ((runs - failures) as f64 / (failures + 1) as f64).ln() + odds;
        Some(*sum)
    })
}

impl Claim {
    /// The test of this claim, or why there can be none. Both numbers lie strictly between 0 and 1.
    pub fn new(rate: f64, confidence: f64, runs: Option<u64>) -> Result<Self, String> {
        let risk = 1.0 - confidence;
        let least_for = |failures: u64| {
            let is_enough = |runs: &u64| {
                cumulative(*runs, rate).nth(failures as usize).is_some_and(|it| it <= risk)
            };
            (1..=MOST_RUNS).find(is_enough).ok_or(format!("this needs more than {MOST_RUNS} runs"))
        };
        let (least, runs) = (least_for(0)?, runs.map_or_else(|| least_for(USUAL_FAILURES), Ok)?);
        if runs < least {
            return Err(format!("even without a failure, this takes {least} runs to show"));
        }
        let count =
            |limit: f64| cumulative(runs, rate).take_while(|it| *it <= limit).count() as u64;
        let tolerated = count(risk) - 1;
        let damning = (count(confidence) + 1).max(tolerated + 1);
        Ok(Self { rate, confidence, runs, tolerated, damning })
    }

    /// What all the runs would show, as soon as the rest can't change it.
    pub fn showing(&self, successes: u64, failures: u64) -> Option<Showing> {
        let at_worst = self.runs - successes;
        if at_worst <= self.tolerated {
            Some(Showing::Holds)
        } else if failures >= self.damning {
            Some(Showing::False)
        } else {
            (failures > self.tolerated && at_worst < self.damning).then_some(Showing::Neither)
        }
    }
}
