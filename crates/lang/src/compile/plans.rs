//! Whole tests.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use playproof_core::episode::{Part, Plan};
use playproof_core::finding::Site;
use playproof_core::goal;
use playproof_input::suggestion;
use playproof_protocol::{Description, Text};

use super::Compiler;
use super::runtime::Recipe;
use super::scope::Scope;
use super::system::{Experiment, hoist_teardowns, is_teardown};
use crate::script::{Start, TestSyntax, text_literal};
use crate::syntax::ast::{Block, Name, Statement, StatementKind};
use crate::{Result, error_at};

/// A test that is ready to play.
#[derive(Clone, Debug)]
pub struct Test {
    /// Its name in results.
    pub name: Text,
    /// Where that name is written.
    pub site: Site,
    /// The seeds that the file gives it.
    pub seeds: RangeInclusive<u64>,
    /// The recording that it starts from. Those steps are not yet in the plan.
    pub start: Option<Start>,
    /// What to play and check.
    pub plan: Plan,
    /// Whether it is played as a persona.
    pub has_persona: bool,
    /// Whether it has no statements, set-up or properties, and so can show nothing.
    pub is_empty: bool,
    /// Its own settings and runs, and its place in the goal model.
    pub experiment: Experiment,
}

/// Who plays in the test being compiled, and what they tell each other.
#[derive(Clone, Default)]
pub(super) struct Cast {
    agents: Vec<Text>,
    roles: Vec<Text>,
    /// The `agent` block of the one whose part is being compiled.
    block: Option<Site>,
    pub sent: Vec<Text>,
    pub awaited: Vec<Name>,
}

impl Cast {
    pub fn agent(&self, id: &Name) -> Result<Text> {
        among(id, &self.agents, "no agent of this test is called")
    }

    pub fn role(&self, role: &Name) -> Result<Text> {
        among(role, &self.roles, "no agent of this test has the role")
    }
}

fn among(name: &Name, names: &[Text], complaint: &str) -> Result<Text> {
    if names.contains(&name.text) {
        return Ok(name.text.clone());
    }
    Err(error_at(&name.site, format!("{complaint} `{}`", name.text))
        .help(suggestion(&name.text, names.iter().map(Text::as_str))))
}

pub(super) fn agent_named(game: &Description, id: &Name) -> Result<usize> {
    game.agents.iter().position(|agent| agent.id == id.text).ok_or_else(|| {
        error_at(&id.site, format!("the game has no agent `{}`", id.text))
            .help(suggestion(&id.text, game.agents.iter().map(|agent| agent.id.as_str())))
    })
}

/// One agent's place in the description, its role, and its `agent` block with the statements in it.
struct Actor<'a>(usize, Option<Text>, Option<(&'a Statement, &'a Block)>);

impl Compiler<'_> {
    /// The script's tests, each with the script's properties. Against traces there are none.
    ///
    /// Whatever was compiled before can be evaluated during each of them.
    pub fn tests(&mut self) -> Result<Vec<Test>> {
        let Some(game) = self.game else { return Ok(Vec::new()) };
        let properties = self.properties()?;
        let mut used = BTreeSet::new();
        let test = |syntax: &TestSyntax| {
            let mut compiler = Self { cast: Cast::default(), size: 0, ..self.clone() };
            if let (None, Some(Name { text, site })) = (self.persona, &syntax.persona) {
                let persona = self.script.persona(text);
                compiler.persona =
                    Some(persona.map_err(|it| it.at(&site.source, site.span.clone()))?);
            }
            compiler.tracking.may_be_absent.clear();
            let mut plan = Plan::new(compiler.parts(game, syntax)?);
            let is_empty = syntax.body.iter().all(|it| self.says_nothing(it))
                && self.script.prelude.is_empty()
                && properties.is_empty();
            let has_assertions = compiler.tracking.assertions > 0 && !syntax.body.is_empty();
            for Part { goal, .. } in plan.parts.iter_mut().filter(|_| !is_empty) {
                *goal = goal::noted(move |checks, _| checks.begin(has_assertions), goal.clone());
            }
            let experiment = compiler.experiment(game, syntax, &mut plan)?;
            (plan.properties, plan.trackers) = (properties.clone(), compiler.trackers());
            plan.wants_truth = compiler.wants_truth();
            used.append(&mut compiler.used);
            syntax.limit(&mut plan);
            Ok(Test {
                name: syntax.name.text.clone(),
                site: syntax.name.site.clone(),
                seeds: syntax.seeds.clone(),
                start: syntax.start.clone(),
                has_persona: compiler.persona.is_some(),
                is_empty,
                experiment,
                plan,
            })
        };
        let tests = self.script.tests.iter().map(test).collect();
        self.used.append(&mut used);
        tests
    }

    /// The topics that the script's tests can send.
    pub(super) fn topics_sent(&self) -> Vec<Text> {
        let Some(game) = self.game else { return Vec::new() };
        let sent = |test| {
            let mut compiler = Self { cast: Cast::default(), size: 0, ..self.clone() };
            // An error comes up again when the test itself is compiled.
            _ = compiler.parts(game, test);
            compiler.cast.sent
        };
        self.script.tests.iter().flat_map(sent).collect()
    }

    /// An agent's block is a block of its own, so that `succeed` ends it alone.
    pub(super) fn agent_block(
        &mut self,
        site: &Site,
        block: &Block,
        scope: &Scope,
    ) -> Result<Recipe> {
        if self.cast.block.as_ref() != Some(site) {
            return Err(error_at(site, "an `agent` block goes directly in a test"));
        }
        let own: Vec<_> = block.iter().filter(|it| !is_teardown(it)).collect();
        self.ended_by_succeed(|this| this.statements(&own, scope))
    }

    /// Each agent follows the file's set-up, the statements before the `agent` blocks, its own
    /// block, and then the statements after them.
    pub(super) fn parts(&mut self, game: &Description, test: &TestSyntax) -> Result<Vec<Part>> {
        let is_actor = |it: &Statement| matches!(it.kind, StatementKind::Agent(..));
        let (before, rest) = test.body.split_at(test.body.iter().position(is_actor).unwrap_or(0));
        let (blocks, after) =
            rest.split_at(rest.iter().rposition(is_actor).map_or(0, |last| last + 1));
        let actors = match (&test.agent, blocks) {
            (None, []) => vec![Actor(0, None, None)],
            (Some(id), []) => vec![Actor(agent_named(game, id)?, None, None)],
            (Some(id), _) => {
                return Err(error_at(
                    &id.site,
                    "a test with `agent` blocks takes no `agent` option",
                ));
            }
            (None, _) => actors(game, blocks)?,
        };
        self.cast.agents = actors.iter().map(|actor| game.agents[actor.0].id.clone()).collect();
        self.cast.roles = actors.iter().filter_map(|actor| actor.1.clone()).collect();
        // A recording has been through the file's set-up already.
        let is_due =
            |it: &&Statement| test.start.is_none() || !matches!(it.kind, StatementKind::Setup(_));
        let prelude = self.script.prelude.iter().filter(is_due);
        let part = |Actor(agent, role, own): Actor<'_>| {
            let shared = |part| <[Statement]>::iter(part).filter(|it| !self.is_clause(it));
            let teardowns = own.iter().flat_map(|it| it.1).filter(|it| is_teardown(it));
            let block = own.map(|it| it.0);
            let own = teardowns.chain(block);
            let mut statements: Vec<_> =
                prelude.clone().chain(shared(before)).chain(own).chain(shared(after)).collect();
            hoist_teardowns(&mut statements);
            self.cast.block = block.map(|it| it.site.clone());
            let goal =
                self.ended_by_succeed(|this| this.statements(&statements, &Scope::default()));
            let goal = goal?(&Arc::default());
            Ok(Part {
                agent,
                role,
                goal: self.persona.into_iter().fold(goal, |goal, it| it.begin(goal)),
            })
        };
        let parts = actors.into_iter().map(part).collect::<Result<_>>()?;
        for topic in &self.cast.awaited {
            among(topic, &self.cast.sent, "nothing in this test sends")?;
        }
        Ok(parts)
    }
}

fn actors<'a>(game: &Description, blocks: &'a [Statement]) -> Result<Vec<Actor<'a>>> {
    let mut actors: Vec<Actor<'_>> = Vec::new();
    for statement in blocks {
        let StatementKind::Agent(id, options, block) = &statement.kind else {
            return Err(error_at(
                &statement.site,
                "this stands between `agent` blocks, which run at the same time",
            )
            .help("move it into one, or before or after them all"));
        };
        let agent = agent_named(game, id)?;
        if actors.iter().any(|actor| actor.0 == agent) {
            return Err(error_at(&id.site, format!("`{}` has two blocks", id.text)));
        }
        if let Some((key, _)) = options.iter().find(|(key, _)| key.text != "role") {
            return Err(error_at(&key.site, "the only option of an agent is `role`"));
        }
        let role = options.first().map(|(_, role)| text_literal(role, "a role")).transpose()?;
        actors.push(Actor(agent, role.map(|role| role.text), Some((statement, block))));
    }
    Ok(actors)
}
