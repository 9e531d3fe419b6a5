use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use playproof_core::episode::{DEFAULT_BUDGET, DEFAULT_PATIENCE, Part, Plan};
use playproof_core::expr::Custom;
use playproof_input::{Source, suggestion};
use playproof_lang::{Compiler, Script};
use playproof_protocol::{Description, Game};
use playproof_recording::{Setup, TextFile};
use playproof_runner::output::Stems;
use playproof_runner::recordings::capture::{Archive, Policy};
use playproof_runner::run::episode::{Episode, Keep};
use playproof_runner::tally::Tally;

use crate::{Belief, Goal, InputError, Results, Text, Value, success};

/// A test in Rust: goals for one or more agents, and properties that must hold while they play.
#[derive(Clone, Debug)]
#[must_use = "a test does nothing until it is run"]
pub struct Test {
    name: Text,
    /// Each agent's id (none for the game's first), role and goal.
    parts: Vec<(Option<Text>, Option<Text>, Goal)>,
    properties: Vec<(Text, String)>,
    definitions: Vec<(Text, Custom)>,
    seeds: RangeInclusive<u64>,
    budget: Option<u64>,
    patience: u64,
    logs_decisions: bool,
    recordings: Option<(PathBuf, Policy)>,
}

impl Test {
    /// A test with nothing in it yet, for seed 1.
    pub fn new(name: impl Into<Text>) -> Self {
        Self {
            name: name.into(),
            parts: Vec::new(),
            properties: Vec::new(),
            definitions: Vec::new(),
            seeds: 1..=1,
            budget: None,
            patience: DEFAULT_PATIENCE,
            logs_decisions: false,
            recordings: None,
        }
    }

    /// Gives the game's first agent its goal.
    pub fn goal(mut self, goal: Goal) -> Self {
        self.parts.push((None, None, goal));
        self
    }

    /// Gives the agent `id` its goal. Agents play at the same time, until all are done.
    pub fn agent(mut self, id: impl Into<Text>, goal: Goal) -> Self {
        self.parts.push((Some(id.into()), None, goal));
        self
    }

    /// Like [`agent`](Self::agent), with a role that messages can address.
    pub fn agent_in_role(mut self, id: impl Into<Text>, role: impl Into<Text>, goal: Goal) -> Self {
        self.parts.push((Some(id.into()), Some(role.into()), goal));
        self
    }

    /// Adds a property, written as in a `.play` file. It is checked for each agent that plays.
    pub fn property(mut self, name: impl Into<Text>, formula: impl Into<String>) -> Self {
        self.properties.push((name.into(), formula.into()));
        self
    }

    /// Lets properties read, as `name`, a value computed from the agent's belief.
    pub fn define<V: Into<Value>>(
        mut self,
        name: impl Into<Text>,
        value: impl Fn(&Belief) -> V + Send + Sync + 'static,
    ) -> Self {
        self.definitions.push((name.into(), Custom(Arc::new(move |belief| value(belief).into()))));
        self
    }

    /// Plays once for each of these seeds.
    pub fn seeds(mut self, seeds: RangeInclusive<u64>) -> Self {
        self.seeds = seeds;
        self
    }

    /// Sets the most steps that one seed may take.
    pub fn budget(mut self, steps: u64) -> Self {
        self.budget = Some(steps);
        self
    }

    /// Sets how many steps in a row may pass with no action enabled before the test is `stalled`.
    pub fn patience(mut self, steps: u64) -> Self {
        self.patience = steps;
        self
    }

    /// Keeps each decision, with its goal path, in the results.
    pub fn log_decisions(mut self) -> Self {
        self.logs_decisions = true;
        self
    }

    /// Keeps a recording in `folder` of each seed that doesn't pass, for [`replay`](crate::replay).
    pub fn record_failures(mut self, folder: impl Into<PathBuf>) -> Self {
        self.recordings = Some((folder.into(), Policy::Failures));
        self
    }

    /// Keeps a recording in `folder` of every seed.
    pub fn record_all(mut self, folder: impl Into<PathBuf>) -> Self {
        self.recordings = Some((folder.into(), Policy::All));
        self
    }

    /// Plays the test on `game`, resetting it for each seed.
    ///
    /// # Errors
    /// If an agent's id or a property doesn't fit the game's description. Nothing is played then.
    pub fn run(&self, game: &mut dyn Game) -> Result<Results, InputError> {
        let plan = self.plan(game.describe())?;
        let mut tallies: Vec<_> = plan.properties.iter().cloned().map(Tally::new).collect();
        let mut results = Vec::new();
        let (archive, stem) = (self.archive(game.describe()), Stems::default().unique(&self.name));
        for seed in self.seeds.clone() {
            let keep = Keep {
                decisions: self.logs_decisions,
                recording: archive.as_ref().map(|archive| (archive, &*stem)),
                is_empty: self.parts.is_empty() && self.properties.is_empty(),
                ..Keep::default()
            };
            let played = Episode { name: &self.name, site: None, seed }.play(game, &plan, keep)?;
            tallies.iter_mut().zip(&played.properties).for_each(|(tally, it)| tally.add(it));
            results.push(played.result);
        }
        results.extend(tallies.into_iter().filter_map(Tally::result));
        Ok(Results(results))
    }

    fn archive(&self, game: &Description) -> Option<Archive> {
        let (folder, policy) = self.recordings.clone()?;
        let property = |(name, formula): &(Text, String)| {
            format!("property {}: {}\n", Value::from(name.clone()), formula.trim())
        };
        let text = self.properties.iter().map(property).collect();
        let sources = vec![TextFile { name: "the test's properties".into(), text }];
        Some(Archive {
            setup: Arc::new(Setup { sources, ..Setup::new(game.clone()) }),
            folder,
            policy,
        })
    }

    fn plan(&self, game: &Description) -> Result<Plan, InputError> {
        let script = Script::default();
        let mut compiler = Compiler::for_game(&script, game);
        for (name, value) in &self.definitions {
            compiler.define(name.clone(), value.clone());
        }
        let compile = |(name, formula): &(Text, String)| {
            compiler.property(name.clone(), &Source::new(format!("property \"{name}\""), formula))
        };
        Ok(Plan {
            properties: self.properties.iter().map(compile).collect::<Result<_, _>>()?,
            trackers: compiler.trackers(),
            wants_truth: compiler.wants_truth(),
            budget: self.budget.unwrap_or(DEFAULT_BUDGET),
            budget_grows: self.budget.is_none(),
            patience: self.patience,
            ..Plan::new(self.cast(game)?)
        })
    }

    fn cast(&self, game: &Description) -> Result<Vec<Part>, InputError> {
        let ids = || game.agents.iter().map(|agent| agent.id.as_str());
        let mut parts: Vec<Part> = Vec::new();
        for (id, role, goal) in &self.parts {
            let agent = match id {
                None => 0,
                Some(id) => ids().position(|it| it == id).ok_or_else(|| {
                    InputError::error(format!("the game has no agent `{id}`"))
                        .help(suggestion(id, ids()))
                })?,
            };
            if parts.iter().any(|part| part.agent == agent) {
                return Err(
                    InputError::error("an agent is given two goals").help("join them with `seq`")
                );
            }
            parts.push(Part { agent, role: role.clone(), goal: goal.clone() });
        }
        if parts.is_empty() {
            parts.push(Part { agent: 0, role: None, goal: success() });
        }
        Ok(parts)
    }
}
