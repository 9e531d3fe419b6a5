//! Difficulty: learn to win a level, then see how often that still works with an unsteady hand.

mod policy;

use playproof_core::finding::{Finding, Reason};
use playproof_experience::persona::Persona;
use playproof_input::{Diagnostic, suggestion};
use playproof_protocol::{Game, Point};
use playproof_runner::measures::Measured;

use crate::Progress;
use crate::learning::{Dice, Environment, Graph, Learnt, Resolution};
use crate::statistics::{Estimate, Sample};

/// The measure that levels are ranked by.
pub const FAILURE: &str = "difficulty.failure";
/// Every measure.
pub const MEASURES: [&str; 6] = [
    "difficulty.success",
    FAILURE,
    "difficulty.score_loss",
    "difficulty.effort",
    "difficulty.steps",
    "difficulty.states",
];
/// The field that holds the score, unless the user names another.
const SCORE: &str = "score";
/// How many newcomers the effort is the mean of.
const NEWCOMERS: u64 = 30;
const MOST_MARKS: usize = 100;

/// How unsteady a player's hand is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// The chance at each step that a random move is made.
    pub slips: f64,
    /// The mean number of steps by which a change of move comes late.
    pub lag: f64,
}

impl Noise {
    /// That of a player whose skill is 0.75.
    pub const USUAL: Self = Self { slips: 0.05, lag: 2.0 };

    /// That of a persona, which only its skill decides.
    pub fn of(persona: Persona) -> Self {
        let clumsiness = 4.0 * (1.0 - persona.skill);
        Self { slips: Self::USUAL.slips * clumsiness, lag: Self::USUAL.lag * clumsiness }
    }

    /// The chance at each step that the last move is held.
    fn lateness(self) -> f64 {
        self.lag / (1.0 + self.lag)
    }
}

/// How to measure.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The player's noise.
    pub noise: Noise,
    /// How many noisy plays there are.
    pub plays: u64,
    /// The steps after which a play is lost. By default, ten times the clean play's and 100 more.
    pub most_steps: Option<u64>,
    /// The field of the agent or the game that holds the score.
    pub score: Option<String>,
    /// How states are told apart.
    pub resolution: Resolution,
}

#[derive(Clone, Copy)]
enum Score {
    Own(usize),
    Shared(usize),
}

struct Player<'a, 'b> {
    env: Environment<'b>,
    graph: &'a Graph,
    policy: Vec<usize>,
    dice: Dice,
}

impl Player<'_, '_> {
    /// Plays on the real game, and gives the path. In a state it has never met, it holds its move.
    fn play(&mut self, noise: Noise, most_steps: u64) -> Learnt<Vec<Point>> {
        self.env.reset()?;
        let (mut held, mut path) = (0, Vec::new());
        loop {
            let frame = &self.env.frame;
            path.push(frame.observations[self.env.players[0]].position);
            if frame.over || frame.won || frame.step == most_steps {
                return Ok(path);
            }
            if self.dice.chance(noise.slips) {
                held = self.dice.below(self.graph.width);
            } else if !self.dice.chance(noise.lateness()) {
                held = self.graph.find(self.env.views(0)).map_or(held, |state| self.policy[state]);
            }
            self.env.play([held, 0])?;
        }
    }

    fn score(&self, score: Option<Score>) -> Option<f64> {
        match score? {
            Score::Own(field) => self.env.frame.observations[self.env.players[0]].fields.get(field),
            Score::Shared(field) => self.env.frame.fields.get(field),
        }?
        .as_f64()
    }
}

impl Trial {
    /// Measures the level that `game` plays with `seed`, for its first agent.
    pub fn measure(
        &self,
        game: &mut dyn Game,
        seed: u64,
        progress: Progress<'_>,
    ) -> Learnt<Measured> {
        let mut env = Environment::new(game, vec![0], seed, &self.resolution)?;
        let score = self.score_field(&env)?;
        env.read_states(
            &self.resolution.without(Some(self.score.as_deref().unwrap_or(SCORE))),
            Vec::new(),
        );
        let graph = Graph::learn(&mut env, &mut (), self.resolution.most_states, progress)?;
        let policy = policy::best_moves(&graph, self.noise, progress);
        let mut player = Player { env, graph: &graph, policy, dice: Dice::new(seed, 0) };
        let clean = player.play(Noise { slips: 0.0, lag: 0.0 }, graph.nodes.len() as u64)?;
        if !player.env.frame.won {
            return Err(Diagnostic::error("what was learnt doesn't win on the real game, even with no noise")
                .help("the game's fields must show all that decides a step: report timers and speeds, or lower `--cell`")
                .into());
        }
        let (clean_score, steps) = (player.score(score), clean.len() as u64 - 1);
        let most_steps = self.most_steps.unwrap_or(10 * steps + 100);
        if most_steps < graph.quickest_win() as u64 {
            let message = format!(
                "the level can't be won in {most_steps} steps: it takes {}",
                graph.quickest_win()
            );
            return Err(Diagnostic::error(message).into());
        }
        let (mut wins, mut loss, mut marks) = (0, Sample::default(), Vec::new());
        for play in 0..self.plays {
            progress(format_args!("noisy play {play} of {}", self.plays));
            let path = player.play(self.noise, most_steps)?;
            wins += u64::from(player.env.frame.won);
            marks.extend(
                path.last()
                    .filter(|_| !player.env.frame.won && marks.len() < MOST_MARKS)
                    .map(|at| ("lost", *at)),
            );
            clean_score.zip(player.score(score)).inspect(|(clean, noisy)| loss.add(clean - noisy));
        }
        let effort = |newcomer| {
            progress(format_args!("newcomer {newcomer} of {NEWCOMERS}"));
            policy::effort(&graph, 10 * steps + 100, &mut Dice::new(seed, newcomer))
                .map(|steps| steps as f64)
        };
        let effort: Option<Sample> = (1..=NEWCOMERS).map(effort).collect();

        let exactly = |value: f64| Some(Estimate { value, interval: Some([value; 2]) });
        let mut measured = Measured::default();
        let estimates = [
            Some(Estimate::rate(wins, self.plays)),
            Some(Estimate::rate(self.plays - wins, self.plays)),
            (loss.count > 0).then(|| loss.estimate()),
            effort.map(Sample::estimate),
            exactly(steps as f64),
            exactly(graph.nodes.len() as f64),
        ];
        for (name, estimate) in MEASURES.into_iter().zip(estimates) {
            measured.values.extend(estimate.map(|it| (name.to_owned(), it.value)));
            measured
                .intervals
                .extend(estimate.and_then(|it| Some((name.to_owned(), it.interval?))));
        }
        measured.pictures.push(graph.sketch(1, &[("with no noise".into(), clean)], &marks));
        Ok(measured)
    }

    fn score_field(&self, env: &Environment<'_>) -> crate::Result<Option<Score>> {
        let (game, name) = (&env.description, self.score.as_deref().unwrap_or(SCORE));
        let place = |fields: &[playproof_protocol::Field]| {
            fields.iter().position(|field| field.name == name)
        };
        let score = place(&game.agent_fields)
            .map(Score::Own)
            .or(place(&game.game_fields).map(Score::Shared));
        if score.is_none() && self.score.is_some() {
            let names =
                game.agent_fields.iter().chain(&game.game_fields).map(|field| field.name.as_str());
            return Err(Diagnostic::error(format!("the game has no field `{name}`"))
                .help(suggestion(name, names)));
        }
        Ok(score)
    }
}

/// Why these levels don't get harder, if they don't. Each comes with its share of failures.
pub fn not_rising(levels: &[(&str, Estimate)]) -> Option<Box<Finding>> {
    let dips = levels.iter().enumerate().flat_map(|(place, later)| {
        levels[..place]
            .iter()
            .rev()
            .filter(|earlier| later.1.is_clearly_below(earlier.1))
            .map(move |it| (later, it))
    });
    let (first, last) = levels.first().zip(levels.last())?;
    let ((later, earlier), verb) = match dips.into_iter().next() {
        Some(dip) => (dip, "is easier than"),
        None if first.1.is_clearly_below(last.1) => return None,
        None => ((last, first), "is not clearly harder than"),
    };
    let message = format!(
        "{} {verb} {}: a share of {} of plays fail, against {}",
        later.0, earlier.0, later.1, earlier.1
    );
    Some(Finding::new(Reason::Violated, message))
}
