//! Collaboration: how well a two-player level tells a wanted behaviour from an unwanted one.

mod policy;
mod rewards;
pub mod vote;

use std::collections::BTreeSet;

use playproof_input::Diagnostic;
use playproof_protocol::Game;
use playproof_recording::Recording;
use playproof_runner::measures::Measured;

use crate::learning::{Dice, End, Environment, Graph, Learnt, Resolution};
use crate::{Progress, Result};
use policy::Policy;
use rewards::Earnings;
pub use rewards::Rewards;

/// The measure that levels are ranked by.
pub const SCORE: &str = "collaboration.score";
/// Every measure.
pub const MEASURES: [&str; 6] = [
    SCORE,
    "collaboration.wanted_to_unwanted",
    "collaboration.unwanted_to_wanted",
    "collaboration.wanted_steps",
    "collaboration.unwanted_steps",
    "collaboration.states",
];
/// The two behaviours, in the order of every pair here.
pub const SIDES: [&str; 2] = ["wanted", "unwanted"];
/// A play whose two similarities are closer than this is in neither class.
const UNDECIDED: f64 = 0.01;
/// What a step costs a policy that imitates: one that was shown, and any other.
const SHOWN_COST: f32 = 0.01;
const UNSHOWN_COST: f32 = 1.0;

/// States and joint moves.
type Play = Vec<(usize, usize)>;

/// A way of playing.
pub enum Behaviour {
    /// That which earns these rewards.
    Rewarded(Rewards),
    /// That of these plays.
    Shown(Vec<Recording>),
}

/// A way of learning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Learner {
    /// From real steps alone.
    Q,
    /// From remembered steps too.
    DynaQ,
}

/// How rewards become a policy.
#[derive(Clone, Copy, Debug)]
pub struct Training {
    /// The method.
    pub learner: Learner,
    /// How many episodes are played.
    pub episodes: u64,
    /// What a reward is worth a step earlier.
    pub discount: f32,
}

/// What to measure.
pub struct Scoring {
    /// The wanted behaviour, and the unwanted one.
    pub behaviours: [Behaviour; 2],
    /// Ids, kinds or `field=value`s of what must be reached. With none, the game must be won.
    pub targets: Vec<String>,
    /// Recorded plays to class.
    pub plays: Vec<Recording>,
    /// How to learn.
    pub training: Training,
    /// How states are told apart.
    pub resolution: Resolution,
}

/// What one level showed.
#[derive(Clone, Debug)]
pub struct Collaboration {
    /// For each policy, the similarity to it of each behaviour's best play.
    pub table: [[f64; 2]; 2],
    /// Whether each behaviour's best play reaches every target.
    pub finishes: [bool; 2],
    /// For each recorded play, its similarity to each policy.
    pub plays: Vec<[f64; 2]>,
    /// All measures, and the picture.
    pub measured: Measured,
}

/// The behaviour that a play with these similarities is closer to, unless it is too close to call.
pub fn class([wanted, unwanted]: [f64; 2]) -> Option<&'static str> {
    ((wanted - unwanted).abs() >= UNDECIDED).then_some(SIDES[usize::from(unwanted > wanted)])
}

impl Scoring {
    /// Measures the level that `game` plays with `seed`.
    pub fn measure(
        &self,
        game: &mut dyn Game,
        seed: u64,
        progress: Progress<'_>,
    ) -> Learnt<Collaboration> {
        let players = game.describe().agents.len();
        if players != 2 {
            return Err(Diagnostic::error(format!(
                "collaboration needs two players, and the level has {players}"
            ))
            .into());
        }
        let mut env = Environment::new(game, vec![0, 1], seed, &self.resolution)?;
        let rewards = self
            .behaviours
            .iter()
            .filter_map(|it| if let Behaviour::Rewarded(it) = it { Some(it) } else { None });
        let mut earnings = Earnings::new(&env, &self.targets, rewards)?;
        let resolution =
            self.resolution.without(Some("score").filter(|name| !earnings.pays_for(name)));
        env.read_states(
            &resolution,
            earnings.targets.iter().map(|target| target.id.clone()).collect(),
        );
        let graph = Graph::learn(&mut env, &mut earnings, resolution.most_states, progress)?;
        let follow = |recording| self.follow(recording, &graph, &env);
        let recorded = self.plays.iter().map(follow).collect::<Result<Vec<_>>>()?;

        let learn = |side: usize| -> Result<Policy> {
            let Training { learner, discount, .. } = self.training;
            Ok(match &self.behaviours[side] {
                Behaviour::Shown(recordings) => {
                    let shown: BTreeSet<_> = recordings
                        .iter()
                        .map(follow)
                        .collect::<Result<Vec<_>>>()?
                        .into_iter()
                        .flatten()
                        .collect();
                    let reward = |state, joint| {
                        if shown.contains(&(state, joint)) { -SHOWN_COST } else { -UNSHOWN_COST }
                    };
                    Policy::planned(&graph, reward, discount, UNSHOWN_COST / 4.0, progress)
                }
                Behaviour::Rewarded(rewards) => {
                    let (wages, tie) = (earnings.wages(rewards, &graph), rewards.tie());
                    let reward =
                        |state, joint| wages.of(joint, graph.edge(state, joint).1).iter().sum();
                    if rewards.is_team && learner == Learner::DynaQ {
                        Policy::planned(&graph, reward, discount, tie, progress)
                    } else {
                        Policy::trained(
                            &graph,
                            &wages,
                            (rewards.is_team, tie),
                            &self.training,
                            &mut Dice::new(seed, 0),
                            progress,
                        )
                    }
                }
            })
        };
        let policies = [learn(0)?, learn(1)?];
        let best = [0, 1].map(|side| policies[side].best_play(&graph, &policies[1 - side]));
        let end =
            |play: &Play| play.last().map_or(0, |(state, joint)| graph.edge(*state, *joint).0);
        let finishes = [0, 1].map(|side| graph.nodes[end(&best[side])].end == End::Won);
        if !finishes[0] {
            let steps = graph.quickest_win();
            return Err(Diagnostic::error(format!("the wanted behaviour didn't learn to finish, which takes {steps} steps at best"))
                .help("raise `--episodes`, `--discount` or the reward for a target, or use `--learner dyna-q`")
                .into());
        }
        let similarity = |policy: &Policy, play: &Play| {
            let votes: Vec<_> =
                play.iter().map(|(state, joint)| policy.vote(&graph, *state, *joint)).collect();
            vote::similarity(&votes, policy.best_vote())
        };
        let similarities =
            [0, 1].map(|policy| [0, 1].map(|play| similarity(&policies[policy], &best[play])));

        let steps = |side: usize| finishes[side].then_some(best[side].len() as f64);
        let [score, wanted, unwanted] =
            [vote::distinction(similarities), similarities[1][0], similarities[0][1]].map(Some);
        let values = [score, wanted, unwanted, steps(0), steps(1), Some(graph.nodes.len() as f64)];
        let values = MEASURES
            .iter()
            .zip(values)
            .filter_map(|(name, value)| Some((name.to_string(), value?)));
        let (mut measured, mut paths) = (Measured::mean_of([values.collect()]), Vec::new());
        for (side, name) in SIDES.iter().enumerate() {
            let states = || best[side].iter().map(|step| step.0).chain([end(&best[side])]);
            let path =
                |player: usize| states().map(|state| graph.nodes[state].places[player]).collect();
            paths.extend([0, 1].map(|player| {
                (format!("{name}: {}", env.description.agents[player].id), path(player))
            }));
        }
        let marks: Vec<_> = earnings.targets.iter().map(|target| ("target", target.at)).collect();
        measured.pictures.extend(paths.chunks(2).map(|paths| graph.sketch(2, paths, &marks)));
        let plays = recorded
            .iter()
            .map(|play| [0, 1].map(|side| similarity(&policies[side], play)))
            .collect();
        Ok(Collaboration { table: similarities, finishes, plays, measured })
    }

    /// A recording's moves through the learnt states, as far as the last target.
    fn follow(&self, recording: &Recording, graph: &Graph, env: &Environment<'_>) -> Result<Play> {
        let (mut steps, mut play, mut state) = (recording.steps()?, Vec::new(), 0);
        let astray = |step| {
            recording.error(format!(
                "at step {step}, the players aren't where they would be in this level"
            ))
        };
        while let Some(step) = steps.advance()?.filter(|_| graph.is_open(state)) {
            let number = step.frame.step;
            if step.frame.observations.len() != 2 {
                return Err(recording.error("it is not a play of two players"));
            }
            if number > 0 {
                let choice = |player: usize| {
                    let command = step.commands.get(player).and_then(Option::as_ref);
                    let sent = command.map(ToString::to_string).unwrap_or_default();
                    let unknown = || {
                        recording.error(format!(
                            "at step {number}, `{sent}` is none of a learner's moves"
                        ))
                    };
                    env.moves.recognise(command).ok_or_else(unknown)
                };
                let joint = graph.join([choice(0)?, choice(1)?]);
                play.push((state, joint));
                state = graph.edge(state, joint).0;
            }
            let mut pairs = step.frame.observations.iter().zip(graph.nodes[state].places);
            if pairs.any(|(seen, place)| seen.position.distance(place) > 2.0 * self.resolution.cell)
            {
                return Err(astray(number));
            }
        }
        if play.is_empty() {
            Err(recording.error("no step was played in it, so the task has zero length"))
        } else {
            Ok(play)
        }
    }
}
