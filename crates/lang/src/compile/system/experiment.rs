//! What a test says besides how to play: its settings, its runs, its aim, and what it covers.

use std::ops::Range;
use std::sync::Arc;

use playproof_core::check::Probe;
use playproof_core::episode::Plan;
use playproof_core::finding::Site;
use playproof_input::suggestion;
use playproof_mas::content::value_at;
use playproof_mas::generate::cases::Generator;
use playproof_mas::generate::settings::{Domain, Varied};
use playproof_mas::goals::LEVELS;
use playproof_mas::goals::coverage::{Covers, Outline};
use playproof_mas::statistics::{Claim, MOST_RUNS};
use playproof_protocol::{Description, Param, Text, Type, Value};

use super::super::Compiler;
use super::super::meaning::Ty;
use super::super::scope::Scope;
use super::saying::alternatives;
use crate::script::{TestSyntax, text_literal};
use crate::syntax::ast::{Call, Name, Statement, StatementKind, Term, TermKind};
use crate::syntax::parse_term_at;
use crate::syntax::system::SystemStatement;
use crate::{Result, Setting, error_at};

/// The options of a test that are read here.
pub const EXPERIMENT_OPTIONS: [&str; 12] = [
    "succeeds",
    "confidence",
    "runs",
    "generator",
    "repeats",
    "population",
    "stale",
    "level",
    "goal",
    "plan",
    "negative",
    "posture",
];
/// The calls that are about the whole test.
pub(super) const CLAUSES: [&str; 4] = ["set", "vary", "start_from", "mutants"];
const MOST_MUTANTS: i128 = 1_000;

/// How one test turns a seed into runs, and what it is about. By default, the seed is one run.
#[derive(Clone, Debug, Default)]
pub struct Experiment {
    /// Its own values for the game's parameters.
    pub settings: Vec<Setting>,
    /// The parameters that it generates values for.
    pub varied: Vec<Varied>,
    /// The existing cases, each with a value, or a missing one, for every varied parameter.
    pub starts: Vec<Vec<Value>>,
    /// How cases are chosen, if it draws runs of its own from each seed.
    pub generator: Option<Generator>,
    /// The most runs, not counting those of mutants.
    pub runs: u64,
    /// How many runs each case gets.
    pub repeats: u64,
    /// The rate of success that it claims. Without one, every run must pass.
    pub claim: Option<Claim>,
    /// What makes a case fit.
    pub objective: Option<Objective>,
    /// The settings that each make a faulty game, which a fit case tells from the sound one.
    pub mutants: Vec<Setting>,
    /// How many conversations a run generates.
    pub conversations: usize,
    /// Its place in the goal model, if its file has one.
    pub covers: Option<Covers>,
    /// What shows that play has exercised each part of the model.
    pub signs: Vec<(Element, Probe)>,
    /// The options that one run needs, each after a comma, and then its braces and statements
    /// without the clauses that are read here.
    pub one_run: [String; 2],
}

/// A number that is read at the end of a run.
#[derive(Clone, Debug)]
pub struct Objective {
    /// The number.
    pub probe: Probe,
    /// Whether the search wants it high.
    pub is_maximized: bool,
}

/// A kind of thing in a goal model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Element {
    Plan,
    Event,
    Belief,
}

fn parameter<'a>(game: &'a Description, key: &Name) -> Result<&'a Param> {
    game.parameter(&key.text).map(|it| &it.param).ok_or_else(|| {
        error_at(
            &key.site,
            format!("the game `{}` declares no parameter `{}`", game.name, key.text),
        )
        .help(suggestion(&key.text, game.parameters.iter().map(|it| it.param.name.as_str())))
    })
}

impl Compiler<'_> {
    /// Whether it is about the whole test, and so no part of what agents do.
    pub(in crate::compile) fn is_clause(&self, statement: &Statement) -> bool {
        match &statement.kind {
            StatementKind::Call(Call { name, .. }) => {
                CLAUSES.contains(&name.text.as_str()) && !self.script.goals.contains_key(&name.text)
            }
            kind => matches!(
                kind,
                StatementKind::System(SystemStatement::Aim(..) | SystemStatement::Challenge(_))
            ),
        }
    }

    /// The experiment of a test whose statements have been compiled to `plan`.
    pub(in crate::compile) fn experiment(
        &mut self,
        game: &Description,
        test: &TestSyntax,
        plan: &mut Plan,
    ) -> Result<Experiment> {
        self.is_deciding = false;
        let option = |key| Some(format!(", {key} = {}", test.option(key)?.site.text()));
        let options =
            ["agent", "budget", "patience", "posture"].into_iter().filter_map(option).collect();
        let one_run = [options, self.body_of(test)];
        let mut experiment = Experiment {
            conversations: self.noted.conversations,
            one_run,
            ..Experiment::default()
        };
        self.place_in_model(test, &mut experiment)?;
        let is_bare =
            experiment.covers.is_some() && test.body.iter().all(|it| self.says_nothing(it));
        if is_bare {
            self.todo(&test.name.site, "it has no statement of its own");
        }
        if self.stop_if_unwritten(plan) {
            return Ok(Experiment { covers: experiment.covers, ..Experiment::default() });
        }
        if let Some((key, term)) = test.options.iter().find(|(key, _)| key.text == "posture") {
            if !game.is_xr() {
                return Err(error_at(&key.site, "`posture` needs a headset")
                    .help(crate::compile::ADD_A_HEADSET));
            }
            experiment.settings.push(self.setting(game, key, term)?);
        }
        let clauses: Vec<_> = test.body.iter().filter(|it| self.is_clause(it)).collect();
        let is_start = |it: &&Statement| matches!(&it.kind, StatementKind::Call(call) if call.name.text == "start_from");
        for statement in clauses
            .iter()
            .filter(|it| !is_start(it))
            .chain(clauses.iter().filter(|it| is_start(it)))
        {
            self.clause(game, statement, &mut experiment)?;
        }
        self.choose_runs(test, &mut experiment)?;
        if let Some(start) = test
            .start
            .as_ref()
            .filter(|_| experiment.generator.is_some() || !experiment.settings.is_empty())
        {
            return Err(error_at(
                &start.site,
                "a test that starts from a recording has its seed and its settings",
            ));
        }
        Ok(experiment)
    }

    fn body_of(&self, test: &TestSyntax) -> String {
        let (text, whole) = (&test.whole.source.text, &test.whole.span);
        let Some(first) = test.body.first().map(|it| it.site.span.start) else {
            return "{}".into();
        };
        let mut start =
            text[whole.start..first].rfind('{').map_or(first, |place| whole.start + place);
        let mut body = String::new();
        for Range { start: from, end } in
            test.body.iter().filter(|it| self.is_clause(it)).map(|it| it.site.span.clone())
        {
            body += text[start..from].trim_end();
            start = end;
        }
        body + &text[start..whole.end]
    }

    fn clause(
        &mut self,
        game: &Description,
        statement: &Statement,
        experiment: &mut Experiment,
    ) -> Result<()> {
        let (site, is_maximized) = match &statement.kind {
            StatementKind::Call(call) => return self.settings_clause(game, call, experiment),
            StatementKind::System(SystemStatement::Aim(is_maximized, term)) => {
                (term.site.clone(), *is_maximized)
            }
            StatementKind::System(SystemStatement::Challenge(name)) => {
                let model = self.script.system.model_for(name)?;
                model.check_goal(name)?;
                let quality = model.goal(&name.text).and_then(|goal| goal.quality.clone());
                let (site, is_more_better) = quality.ok_or_else(|| {
                    error_at(&name.site, "the model gives this goal no `minimize` or `maximize`")
                })?;
                (site, !is_more_better)
            }
            _ => return Ok(()),
        };
        let probe = self.probe_at(site.text().into(), &site, Ty::Number)?;
        match experiment.objective.replace(Objective { probe, is_maximized }) {
            Some(_) => Err(error_at(&statement.site, "a test can have only one aim")),
            None => Ok(()),
        }
    }

    fn probe_at(&mut self, name: Text, site: &Site, want: Ty) -> Result<Probe> {
        let term = parse_term_at(site)?;
        let (expr, _) = self.unprobed(|this| this.value(&term, &Scope::default(), want))?;
        Ok(Probe { name, site: Some(site.clone()), expr })
    }

    fn setting(&mut self, game: &Description, key: &Name, term: &Term) -> Result<Setting> {
        let value = self.fixed(term, &Scope::default(), Ty::Any)?;
        parameter(game, key)?.check(&value).map_err(|why| error_at(&term.site, why))?;
        Ok(Setting { key: key.text.clone(), value, site: Some(key.site.clone()) })
    }

    fn settings_clause(
        &mut self,
        game: &Description,
        call: &Call,
        experiment: &mut Experiment,
    ) -> Result<()> {
        let word = call.name.text.as_str();
        if let Some(term) = call.args.first().filter(|_| word != "vary") {
            return Err(error_at(&term.site, "expected `parameter = value`"));
        }
        if word == "start_from" {
            experiment.starts.push(vec![Value::Missing; experiment.varied.len()]);
        }
        for term in &call.args {
            match &term.kind {
                TermKind::Name(text) => {
                    let key = Name { text: text.clone(), site: term.site.clone() };
                    add_varied(game, &key, Domain::declared(parameter(game, &key)?), experiment)?;
                }
                _ => self.vary_concept(
                    game,
                    &text_literal(term, "a parameter's name, or a concept's")?,
                    experiment,
                )?,
            }
        }
        for (key, term) in &call.options {
            match word {
                "vary" => add_varied(game, key, self.domain(game, key, term)?, experiment)?,
                "set" => {
                    refuse_repeat(key, experiment)?;
                    experiment.settings.push(self.setting(game, key, term)?);
                }
                "mutants" => {
                    let values = match self.domain(game, key, term)? {
                        Some(Domain::Listed(values)) => values,
                        Some(Domain::Whole(first, last))
                            if i128::from(last) - i128::from(first) < MOST_MUTANTS =>
                        {
                            (first..=last).map(Value::from).collect()
                        }
                        _ => {
                            return Err(error_at(
                                &term.site,
                                format!("expected up to {MOST_MUTANTS} values"),
                            ));
                        }
                    };
                    let setting = |value| Setting {
                        key: key.text.clone(),
                        value,
                        site: Some(key.site.clone()),
                    };
                    experiment.mutants.extend(values.into_iter().map(setting));
                }
                _ => {
                    let Setting { value, .. } = self.setting(game, key, term)?;
                    let place = experiment.varied.iter().position(|it| {
                        it.key == key.text && it.domain.fraction_of(&value).is_some()
                    });
                    let place = place.ok_or_else(|| {
                        error_at(&term.site, "this is not among the values that the test varies")
                    })?;
                    experiment
                        .starts
                        .last_mut()
                        .into_iter()
                        .for_each(|start| start[place] = value.clone());
                }
            }
        }
        Ok(())
    }

    fn domain(&mut self, game: &Description, key: &Name, term: &Term) -> Result<Option<Domain>> {
        let TermKind::Range(first, last) = &term.kind else {
            let values = alternatives(term).iter().map(|it| Ok(self.setting(game, key, it)?.value));
            return Ok(Some(Domain::Listed(values.collect::<Result<_>>()?)));
        };
        let ends = self
            .setting(game, key, first)?
            .value
            .as_f64()
            .zip(self.setting(game, key, last)?.value.as_f64());
        let param = parameter(game, key)?;
        let domain = ends.and_then(|(least, greatest)| match param.choices.is_empty() {
            true => Domain::between(least, greatest, param.ty == Type::Int),
            false => {
                let inside = param
                    .choices
                    .iter()
                    .filter(|it| it.as_f64().is_some_and(|it| (least..=greatest).contains(&it)));
                (least <= greatest).then(|| Domain::Listed(inside.cloned().collect()))
            }
        });
        domain.map(Some).ok_or_else(|| error_at(&term.site, "this range holds no number"))
    }

    /// Whether some test has `vary("Concept")`.
    pub(super) fn varies_a_concept(&self) -> bool {
        self.script.tests.iter().flat_map(|test| test.body.iter()).any(|it| match &it.kind {
            StatementKind::Call(call) if call.name.text == "vary" => {
                call.args.iter().any(|arg| matches!(arg.kind, TermKind::Literal(_)))
            }
            _ => false,
        })
    }

    /// Varies the parameter that each field of a concept names, starting from its instances.
    fn vary_concept(
        &mut self,
        game: &Description,
        name: &Name,
        experiment: &mut Experiment,
    ) -> Result<()> {
        let conventions = Arc::clone(&self.script.system.conventions);
        let ontology = conventions.ontology.as_ref().ok_or_else(|| {
            error_at(&name.site, "there is no `ontology` to find this concept in")
        })?;
        let concept = ontology.named(name)?;
        if let Some(rule) = concept.rules.first() {
            return Err(error_at(
                &rule.text.site,
                "settings are varied one by one, so they can't keep a rule",
            ));
        }
        for field in &concept.fields {
            add_varied(game, &field.name, Domain::of_shape(&field.shape), experiment)?;
        }
        for (instance, _) in &concept.instances {
            experiment.starts.push(
                experiment
                    .varied
                    .iter()
                    .map(|it| value_at(instance, std::slice::from_ref(&it.key)))
                    .collect(),
            );
        }
        Ok(())
    }

    fn choose_runs(&mut self, test: &TestSyntax, experiment: &mut Experiment) -> Result<()> {
        let (scope, option) = (&Scope::default(), |name| test.option(name));
        let mut count = |name, least, greatest| {
            option(name).map(|it| self.count_in(it, scope, least, greatest)).transpose()
        };
        let (runs, repeats) = (count("runs", 1, MOST_RUNS)?, count("repeats", 1, MOST_RUNS)?);
        let (population, stale) = (count("population", 2, 10_000)?, count("stale", 1, MOST_RUNS)?);
        let mut share = |name| -> Result<Option<f64>> {
            let Some(term) = option(name) else { return Ok(None) };
            let share =
                self.fixed(term, scope, Ty::Number)?.as_f64().filter(|it| *it > 0.0 && *it < 1.0);
            share.map(Some).ok_or_else(|| {
                error_at(&term.site, "expected a share above 0 and below 1, such as 0.95")
            })
        };
        let (rate, confidence) = (share("succeeds")?, share("confidence")?);
        let refuse = |why: &str| Err(error_at(&test.name.site, why));
        let has_aim = experiment.objective.is_some() || !experiment.mutants.is_empty();
        let evolutionary = Generator::Evolutionary {
            population: population.unwrap_or(10) as usize,
            stale: stale.unwrap_or(4) as usize,
        };
        let generator = match option("generator")
            .map(|it| text_literal(it, "a generator's name"))
            .transpose()?
        {
            Some(name) => {
                let all = [Generator::Random, Generator::Ontology, evolutionary];
                let unknown = || {
                    error_at(&name.site, format!("there is no generator `{}`", name.text))
                        .help(suggestion(&name.text, all.map(Generator::name)))
                };
                Some(all.into_iter().find(|it| it.name() == name.text).ok_or_else(unknown)?)
            }
            None if has_aim => Some(evolutionary),
            None => (rate.is_some() || runs.or(repeats).is_some() || !experiment.varied.is_empty())
                .then_some(Generator::Random),
        };
        let is_evolving = generator == Some(evolutionary);
        if is_evolving && !has_aim {
            return refuse(
                "evolution needs an aim: `minimize`, `maximize`, `challenge` or `mutants`",
            );
        } else if is_evolving && experiment.varied.is_empty() && experiment.conversations == 0 {
            return refuse("there is nothing to evolve: add `vary(...)` or `generate(...)`");
        } else if !is_evolving && population.or(stale).is_some() {
            return refuse("`population` and `stale` are for the evolutionary generator");
        } else if experiment.objective.is_some() && !experiment.mutants.is_empty() {
            return refuse("a test can have only one aim");
        } else if rate.is_some()
            && (has_aim
                || repeats.is_some()
                || generator != Some(Generator::Random)
                || !experiment.starts.is_empty())
        {
            return refuse(
                "`succeeds` needs independent random runs, so it goes with no aim, repeats, first cases or other generator",
            );
        } else if rate.is_none() && confidence.is_some() {
            return refuse("`confidence` goes with `succeeds`");
        }
        let confidence = confidence.unwrap_or(0.95);
        if confidence <= 0.5 {
            return refuse("the confidence must be above 0.5");
        }
        experiment.claim = rate
            .map(|rate| Claim::new(rate, confidence, runs))
            .transpose()
            .map_err(|why| error_at(&test.name.site, why))?;
        experiment
            .starts
            .iter_mut()
            .for_each(|start| start.resize(experiment.varied.len(), Value::Missing));
        experiment.repeats = repeats.unwrap_or(1);
        let usual = experiment.repeats * if is_evolving { 200 } else { 20 };
        experiment.runs =
            experiment.claim.map(|claim| claim.runs).or(runs).unwrap_or(usual.min(MOST_RUNS));
        experiment.generator = generator;
        if experiment.runs < experiment.repeats {
            refuse("there are fewer `runs` than one case's `repeats`")
        } else {
            Ok(())
        }
    }

    fn place_in_model(&mut self, test: &TestSyntax, experiment: &mut Experiment) -> Result<()> {
        let name = |key| test.option(key).map(|it| text_literal(it, "a name")).transpose();
        let (system, level, goal, plan) =
            (&self.script.system, name("level")?, name("goal")?, name("plan")?);
        goal.iter().try_for_each(|it| system.model_for(it)?.check_goal(it))?;
        plan.iter().try_for_each(|it| system.model_for(it)?.check_plan(it))?;
        if let Some(level) = level.as_ref().filter(|it| !LEVELS.contains(&it.text.as_str())) {
            return Err(error_at(&level.site, format!("there is no level `{}`", level.text))
                .help(suggestion(&level.text, LEVELS)));
        }
        let negative = test
            .option("negative")
            .map(|it| self.fixed(it, &Scope::default(), Ty::Bool))
            .transpose()?;
        let Some((model, source)) = &system.model else { return Ok(()) };
        let [level, goal, plan] = [level, goal, plan].map(|it| it.map(|name| name.text));
        let (id, negative) = (Outline::new(model, source).id, negative == Some(true.into()));
        experiment.covers =
            Some(Covers { model: id, level, goal, plan, negative, ..Covers::default() });
        let plans = model
            .plans
            .iter()
            .filter_map(|it| Some((Element::Plan, &it.name, it.active.as_ref()?)));
        let events = model.events.iter().map(|(name, site)| (Element::Event, name, site));
        let beliefs = model.beliefs.iter().map(|(name, site)| (Element::Belief, name, site));
        for (element, name, site) in plans.chain(events).chain(beliefs) {
            let want = if element == Element::Belief { Ty::Any } else { Ty::Bool };
            experiment.signs.push((element, self.probe_at(name.text.clone(), site, want)?));
        }
        Ok(())
    }
}

fn refuse_repeat(key: &Name, experiment: &Experiment) -> Result<()> {
    let mut keys = experiment
        .settings
        .iter()
        .map(|it| &it.key)
        .chain(experiment.varied.iter().map(|it| &it.key));
    if keys.any(|it| *it == key.text) {
        Err(error_at(&key.site, format!("`{}` is given twice", key.text)))
    } else {
        Ok(())
    }
}

fn add_varied(
    game: &Description,
    key: &Name,
    domain: Option<Domain>,
    experiment: &mut Experiment,
) -> Result<()> {
    refuse_repeat(key, experiment)?;
    let param = parameter(game, key)?;
    let domain = domain.ok_or_else(|| {
        error_at(&key.site, format!("`{}` has no bounded range to vary it in", key.text))
            .help(format!("give one: `vary({0} = 1..10)` or `vary({0} = one_of(...))`", key.text))
    })?;
    domain
        .edges()
        .iter()
        .try_for_each(|value| param.check(value))
        .map_err(|why| error_at(&key.site, why))?;
    experiment.varied.push(Varied { key: key.text.clone(), domain });
    Ok(())
}
