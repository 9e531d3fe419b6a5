//! The learnt model: every state that play can reach, and where each move leads from it.

use std::collections::VecDeque;

use playproof_core::driver::Bookmark;
use playproof_input::Diagnostic;
use playproof_protocol::{Command, Frame, Point};
use playproof_search::graph::Numbering;
use playproof_search::key::digest;

use super::{Environment, Learnt};
use crate::Progress;

/// The most states that are learnt, unless the user says.
pub const DEFAULT_MOST_STATES: usize = 500_000;
/// The most pairs of a state and a move. Each takes about 16 bytes.
const MOST_PAIRS: usize = 100_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Open,
    Won,
    Lost,
}

/// What a study makes of steps, beyond where they lead.
pub trait Scorer {
    /// What it keeps of a frame, to judge the steps from there.
    type Before;

    fn before(&self, env: &Environment<'_>) -> Self::Before;

    /// The number of what the last step yielded, and the targets reached by now, a bit for each.
    fn judge(&mut self, env: &Environment<'_>, before: &Self::Before, reached: u64) -> (u32, u64);

    fn end(&self, frame: &Frame, _reached: u64) -> End {
        if frame.won {
            End::Won
        } else if frame.over {
            End::Lost
        } else {
            End::Open
        }
    }
}

/// Only winning counts.
impl Scorer for () {
    type Before = ();

    fn before(&self, _: &Environment<'_>) {}

    fn judge(&mut self, _: &Environment<'_>, (): &(), _: u64) -> (u32, u64) {
        (0, 0)
    }
}

pub struct Node {
    pub end: End,
    /// Where each player is, and its own state.
    pub places: [Point; 2],
    pub views: [u64; 2],
    /// The fewest steps from the start.
    pub depth: u32,
}

/// State 0 is the start. States are numbered by their distance from it.
pub struct Graph {
    pub nodes: Vec<Node>,
    /// How many moves one player has, and how many the players have together.
    pub choices: usize,
    pub width: usize,
    /// For each state and joint move: the next state, and the scorer's number for what it yields.
    edges: Vec<(u32, u32)>,
    numbering: Numbering,
}

/// A state whose moves are still to be tried.
struct Untried<T> {
    state: usize,
    reached: u64,
    bookmark: Bookmark,
    frame: Frame,
    /// What each player would send for each move.
    commands: Vec<Vec<Option<Command>>>,
    before: T,
}

impl Graph {
    /// Tries each move once in each state, nearest first.
    pub fn learn<S: Scorer>(
        env: &mut Environment<'_>,
        scorer: &mut S,
        most_states: usize,
        progress: Progress<'_>,
    ) -> Learnt<Self> {
        let choices = env.moves.count();
        let width = choices.pow(env.players.len() as u32);
        let mut graph = Self {
            nodes: Vec::new(),
            choices,
            width,
            edges: Vec::new(),
            numbering: Numbering::default(),
        };
        let (mut untried, most) = (VecDeque::new(), most_states.min(MOST_PAIRS / width));
        env.driver.prefer_snapshots(most);
        env.reset()?;
        graph.meet(env, scorer, 0, 0, &mut untried)?;
        while let Some(from) = untried.pop_front() {
            if from.state % 64 == 0 {
                progress(format_args!(
                    "{} states tried of {} found",
                    from.state,
                    graph.nodes.len()
                ));
            }
            for joint in 0..width {
                graph.edges[from.state * width + joint] =
                    graph.try_move(env, scorer, &from, joint, &mut untried)?;
            }
            if graph.nodes.len() > most {
                let error = Diagnostic::error(format!(
                    "the state space is too large to learn: it has over {most} states"
                ));
                return Err(error.help("leave out counters with `--ignore FIELD`, raise `--cell` or `--states`, or split the level").into());
            }
        }
        env.driver.forget_bookmarks();
        match graph.nodes.iter().position(|node| node.end == End::Won) {
            Some(0) => Err(Diagnostic::error(
                "the level is won before any step, so the task has zero length",
            )
            .into()),
            Some(_) => Ok(graph),
            None => Err(Diagnostic::error(format!(
                "the level can't be won as the learner sees it: its moves were tried in each of {} states",
                graph.nodes.len()
            ))
            .help("that is no proof, since it rounds numbers and samples arguments; `solve game.won` looks further")
            .into()),
        }
    }

    fn try_move<S: Scorer>(
        &mut self,
        env: &mut Environment<'_>,
        scorer: &mut S,
        from: &Untried<S::Before>,
        joint: usize,
        untried: &mut VecDeque<Untried<S::Before>>,
    ) -> Learnt<(u32, u32)> {
        // A move that sends nothing is as good as waiting, which has been tried.
        let choices = self.split(joint);
        let sent =
            |player: usize| from.commands.get(player).and_then(|own| own[choices[player]].as_ref());
        let plain = self.join([0, 1].map(|player| sent(player).map_or(0, |_| choices[player])));
        if plain != joint {
            return Ok(self.edges[from.state * self.width + plain]);
        }
        env.go_back(&from.bookmark, &from.frame)?;
        (0..env.players.len())
            .for_each(|player| env.commands[env.players[player]] = sent(player).cloned());
        env.send()?;
        let (yielded, reached) = scorer.judge(env, &from.before, from.reached);
        Ok((self.meet(env, scorer, reached, self.nodes[from.state].depth + 1, untried)?, yielded))
    }

    /// The number of the state that the game is in, which is added if it is new.
    fn meet<S: Scorer>(
        &mut self,
        env: &mut Environment<'_>,
        scorer: &S,
        reached: u64,
        depth: u32,
        untried: &mut VecDeque<Untried<S::Before>>,
    ) -> Learnt<u32> {
        let views = env.views(reached);
        let (state, is_new) = self.numbering.meet(digest(views));
        let number = state as u32;
        if is_new {
            let place = |player: usize| {
                env.players.get(player).map(|it| env.frame.observations[*it].position)
            };
            let end = scorer.end(&env.frame, reached);
            self.nodes.push(Node {
                end,
                places: [0, 1].map(|it| place(it).unwrap_or_default()),
                views,
                depth,
            });
            self.edges.extend(std::iter::repeat_n((number, 0), self.width));
            if end == End::Open {
                let own =
                    |player| (0..self.choices).map(|choice| env.command(player, choice)).collect();
                let (commands, before) =
                    ((0..env.players.len()).map(own).collect(), scorer.before(env));
                untried.push_back(Untried {
                    state,
                    reached,
                    bookmark: env.driver.bookmark()?,
                    frame: env.frame.clone(),
                    commands,
                    before,
                });
            }
        }
        Ok(number)
    }

    /// Each player's part of a joint move.
    #[inline]
    pub fn split(&self, joint: usize) -> [usize; 2] {
        [joint % self.choices, joint / self.choices]
    }

    #[inline]
    pub fn join(&self, [first, second]: [usize; 2]) -> usize {
        first + second * self.choices
    }

    /// Where a joint move leads, and the number of what it yields.
    #[inline]
    pub fn edge(&self, state: usize, joint: usize) -> (usize, usize) {
        let (next, yielded) = self.edges[state * self.width + joint];
        (next as usize, yielded as usize)
    }

    #[inline]
    pub fn is_open(&self, state: usize) -> bool {
        self.nodes[state].end == End::Open
    }

    /// The state with these views, if it was ever reached.
    pub fn find(&self, views: [u64; 2]) -> Option<usize> {
        self.numbering.find(digest(views))
    }

    /// The fewest steps in which the level can be won.
    pub fn quickest_win(&self) -> usize {
        self.nodes.iter().find(|node| node.end == End::Won).map_or(0, |node| node.depth as usize)
    }
}
