//! The sequence of cases that one test tries on one seed.

use playproof_core::random::Random;
use playproof_protocol::Value;

use super::evolution::Population;
use super::settings::Varied;
use super::{Draws, GENES_PER_CONVERSATION, Tape};

/// Conversations after this many are drawn at random even under evolution.
const MOST_EVOLVED_CONVERSATIONS: usize = 200;

/// How cases are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generator {
    /// Each value uniformly from its domain.
    Random,
    /// The edges of each domain, the least used first.
    Ontology,
    /// From the fittest so far.
    Evolutionary {
        /// How many are kept, and how many are bred in one generation.
        population: usize,
        /// After this many generations without a fitter one, it stops.
        stale: usize,
    },
}

impl Generator {
    /// Its name in tests and results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Ontology => "ontology",
            Self::Evolutionary { .. } => "evolutionary",
        }
    }
}

/// One input to the system.
#[derive(Clone, Debug, Default)]
pub struct Case {
    /// A value for each varied parameter.
    pub values: Vec<Value>,
    /// The choices of generated conversations. Where it is empty, they come from the run's seed.
    pub tape: Tape,
}

/// Gives one case after another.
pub struct Cases<'a> {
    varied: &'a [Varied],
    /// The existing cases that are still to be tried, last first. A missing value is drawn.
    starts: Vec<&'a Vec<Value>>,
    tape_length: usize,
    random: Random,
    method: Method,
}

enum Method {
    Random,
    /// Each parameter's edges, and how often each has been used.
    Edges(Vec<(Vec<Value>, Vec<u32>)>),
    Evolving(Population),
}

impl<'a> Cases<'a> {
    /// Starts with `starts`, for a test that holds `conversations` generated conversations.
    pub fn new(
        generator: Generator,
        varied: &'a [Varied],
        starts: &'a [Vec<Value>],
        conversations: usize,
        random: Random,
    ) -> Self {
        let edges = |it: &Varied| (it.domain.edges(), vec![0; it.domain.edges().len()]);
        let (method, conversations) = match generator {
            Generator::Random => (Method::Random, 0),
            Generator::Ontology => (Method::Edges(varied.iter().map(edges).collect()), 0),
            Generator::Evolutionary { population, stale } => (
                Method::Evolving(Population::new(population, stale)),
                conversations.min(MOST_EVOLVED_CONVERSATIONS),
            ),
        };
        let tape_length = conversations * GENES_PER_CONVERSATION;
        Self { varied, starts: starts.iter().rev().collect(), tape_length, random, method }
    }

    /// Tells how the last case did. Greater is fitter, and one that couldn't be played has none.
    pub fn judge(&mut self, case: Case, fitness: Option<f64>) {
        if let Method::Evolving(population) = &mut self.method {
            population.add(case, fitness);
        }
    }

    /// How many generations have been bred.
    pub fn generations(&self) -> usize {
        if let Method::Evolving(population) = &self.method { population.generations } else { 0 }
    }
}

/// It ends when evolution no longer improves.
impl Iterator for Cases<'_> {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        let Self { varied, starts, tape_length, random, method } = self;
        let start = starts.pop();
        if let (Method::Evolving(population), None) = (&mut *method, start)
            && population.is_founded()
        {
            return population.breed(varied, random);
        }
        let value = |(place, it): (usize, &Varied)| match (start.map(|it| &it[place]), &mut *method)
        {
            (Some(given), _) if !given.is_missing() => given.clone(),
            (_, Method::Edges(edges)) => {
                let (values, uses) = &mut edges[place];
                values[Draws::new(random).least_used(uses).unwrap_or(0)].clone()
            }
            _ => it.domain.at(random.fraction()),
        };
        let values = varied.iter().enumerate().map(value).collect();
        Some(Case { values, tape: Tape((0..*tape_length).map(|_| random.fraction()).collect()) })
    }
}
