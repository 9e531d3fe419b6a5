use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;

use playproof_core::belief::AnyNotebook;
use playproof_core::episode::{DEFAULT_BUDGET, DEFAULT_PATIENCE, Observer, Part, Plan, Step};
use playproof_core::expr::Custom;
use playproof_input::{Source, suggestion};
use playproof_lang::{Compiler, Script};
use playproof_mas::post::{PostOffice, needs_office};
use playproof_protocol::{Description, Game};
use playproof_recording::{Setup, TextFile};
use playproof_runner::games::same_as_before;
use playproof_runner::output::Stems;
use playproof_runner::parallel;
use playproof_runner::recordings::capture::{Archive, Policy};
use playproof_runner::results::Record;
use playproof_runner::run::episode::{Episode, Keep, Played};
use playproof_runner::tally::Tally;

use crate::{Belief, Goal, InputError, Notebook, Program, Results, Text, Value, success};

/// A test in Rust: goals for one or more agents, and properties that must hold while they play.
#[derive(Clone, Debug)]
#[must_use = "a test does nothing until it is run"]
pub struct Test {
    name: Text,
    /// Each agent's id (none for the game's first), role and goal.
    parts: Vec<(Option<Text>, Option<Text>, Goal)>,
    properties: Vec<(Text, String)>,
    files: Vec<Arc<Source>>,
    definitions: Vec<(Text, Custom)>,
    measures: Vec<(&'static str, Custom)>,
    notebook: Option<AnyNotebook>,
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
            files: Vec::new(),
            definitions: Vec::new(),
            measures: Vec::new(),
            notebook: None,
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

    /// Adds every property in `text`, the contents of a `.play` file that errors will call `name`.
    /// No file is read, so add the text of each one that it imports in the same way.
    pub fn properties(mut self, name: impl Into<String>, text: &str) -> Self {
        self.files.push(Source::new(name.into(), text));
        self
    }

    /// Gives each agent a copy of `blank`, which guards and actions read as [`Belief::notebook`].
    pub fn notebook(mut self, blank: impl Notebook) -> Self {
        self.notebook = Some(AnyNotebook::new(blank));
        self
    }

    /// Adds the field `name` to each seed's result: a value from the first agent's last belief.
    /// It can't have the name of another field, such as `verdict`.
    pub fn measure<V: Into<Value>>(
        mut self,
        name: &'static str,
        value: impl Fn(&Belief) -> V + Send + Sync + 'static,
    ) -> Self {
        self.measures.push((name, Custom(Arc::new(move |belief| value(belief).into()))));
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
    /// If an agent's id or a property doesn't fit the game's description, an import wasn't given or
    /// a measure's name is taken. Nothing is played then.
    pub fn run(&self, game: &mut dyn Game) -> Result<Results, InputError> {
        if needs_office(game.describe()) {
            return self.run(&mut PostOffice::new(game));
        }
        let plan = self.plan(game.describe())?;
        let archive = self.archive(game.describe(), None);
        let played = self.seeds.clone().map(|seed| self.play(game, &plan, archive.as_ref(), seed));
        Ok(tallied(&plan, played.collect::<Result<_, _>>()?))
    }

    /// Plays the test on `program`, started afresh for each seed, `jobs` at once or else one for
    /// each core. `playproof replay` can start it again from the recordings.
    ///
    /// # Errors
    /// As for [`run`](Self::run), or if a setting isn't one of the game's parameters. A program
    /// that doesn't start gives results with the verdict `error`.
    pub fn run_program(
        &self,
        program: &Program,
        jobs: Option<NonZeroUsize>,
    ) -> Result<Results, InputError> {
        let game = match program.start() {
            Ok(game) => game.describe().clone(),
            Err(error) => {
                program.check_settings_apart()?;
                let unstarted = |seed| self.episode(seed).unstarted(error.clone()).result;
                return Ok(Results(self.seeds.clone().map(unstarted).collect()));
            }
        };
        program.check_settings(&game)?;
        let (plan, archive) = (self.plan(&game)?, self.archive(&game, Some(program)));
        let play =
            |(): &mut (), seed| match program.start().and_then(|it| same_as_before(it, &game)) {
                Ok(mut game) => self.play(&mut *game, &plan, archive.as_ref(), seed),
                Err(error) => Ok(self.episode(seed).unstarted(error)),
            };
        let threads = jobs.map_or_else(parallel::default_threads, usize::from);
        let mut all = Vec::new();
        let stopped = parallel::in_order(threads, self.seeds.clone(), play, |played| {
            played.map_or_else(ControlFlow::Break, |played| {
                all.push(played);
                ControlFlow::Continue(())
            })
        });
        stopped.break_value().map_or_else(|| Ok(tallied(&plan, all)), Err)
    }

    fn episode(&self, seed: u64) -> Episode<'_> {
        Episode { name: &self.name, site: None, seed }
    }

    fn play(
        &self,
        game: &mut dyn Game,
        plan: &Plan,
        archive: Option<&Archive>,
        seed: u64,
    ) -> Result<Played, InputError> {
        let mut last = vec![Value::Missing; self.measures.len()];
        let mut measure = |step: &Step<'_>| {
            for (last, (_, measure)) in last.iter_mut().zip(&self.measures) {
                *last = measure.0(step.agents[0].belief());
            }
        };
        let stem = Stems::default().unique(&self.name);
        let keep = Keep {
            decisions: self.logs_decisions,
            recording: archive.map(|archive| (archive, &*stem)),
            observer: Some(&mut measure as &mut dyn Observer),
            is_empty: self.parts.is_empty() && plan.properties.is_empty(),
            ..Keep::default()
        };
        let mut played = self.episode(seed).play(game, plan, keep)?;
        let names = self.measures.iter().map(|(name, _)| *name);
        for (name, value) in names.zip(&last) {
            played.result.details_mut().measured.insert(name.into(), json_of(value));
        }
        Ok(played)
    }

    fn archive(&self, game: &Description, program: Option<&Program>) -> Option<Archive> {
        let (folder, policy) = self.recordings.clone()?;
        let property = |(name, formula): &(Text, String)| {
            format!("property {}: {}\n", Value::from(name.clone()), formula.trim())
        };
        let text = self.properties.iter().map(property).collect();
        let mut sources = vec![TextFile { name: "the test's properties".into(), text }];
        sources.extend(self.files.iter().map(|file| TextFile::from(&**file)));
        let (spec, place) = program.map(|program| program.as_recorded(&folder)).unzip();
        let setup = Setup { sources, game: spec, place, ..Setup::new(game.clone()) };
        Some(Archive { setup: Arc::new(setup), folder, policy })
    }

    fn plan(&self, game: &Description) -> Result<Plan, InputError> {
        self.check_measures()?;
        Script::check_imports(&self.files)?;
        let script = Script::of_sources(self.files.iter().cloned(), PathBuf::new())?;
        let mut compiler = Compiler::for_game(&script, game);
        for (name, value) in &self.definitions {
            compiler.define(name.clone(), value.clone());
        }
        let mut properties = compiler.properties()?;
        let compile = |(name, formula): &(Text, String)| {
            compiler.property(name.clone(), &Source::new(format!("property \"{name}\""), formula))
        };
        properties.extend(self.properties.iter().map(compile).collect::<Result<Vec<_>, _>>()?);
        Ok(Plan {
            properties,
            notebook: self.notebook.clone(),
            trackers: compiler.trackers(),
            wants_truth: compiler.wants_truth(),
            budget: self.budget.unwrap_or(DEFAULT_BUDGET),
            budget_grows: self.budget.is_none(),
            patience: self.patience,
            ..Plan::new(self.cast(game)?)
        })
    }

    fn check_measures(&self) -> Result<(), InputError> {
        let mut taken = BTreeSet::new();
        match self.measures.iter().find(|(name, _)| Record::has_field(name) || !taken.insert(name))
        {
            Some((name, _)) => {
                Err(InputError::error(format!("results already have a field `{name}`"))
                    .help("give the measure another name"))
            }
            None => Ok(()),
        }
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

/// The episodes' results, and then those that are judged across all of them.
fn tallied(plan: &Plan, episodes: Vec<Played>) -> Results {
    let mut tallies: Vec<_> = plan.properties.iter().cloned().map(Tally::new).collect();
    for played in &episodes {
        tallies.iter_mut().zip(&played.properties).for_each(|(tally, it)| tally.add(it));
    }
    let results = episodes.into_iter().map(|played| played.result);
    Results(results.chain(tallies.into_iter().filter_map(Tally::result)).collect())
}

fn json_of(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Text(text) => text.as_str().into(),
        number => number.as_i64().map_or(number.as_f64().into(), Into::into),
    }
}
