//! Refusing a model with a repeated name, a dangling reference or a cycle.

use std::collections::BTreeMap;

use playproof_input::suggestion;

use super::{Goal, GoalModel};
use crate::{Name, Result, error_at};

/// The most goals and plans together.
const MOST_ELEMENTS: usize = 5_000;
/// How deep goals may be split.
const DEEPEST: usize = 100;

type Names<'a> = BTreeMap<&'a str, &'a Name>;

fn distinct<'a>(what: &str, names: impl Iterator<Item = &'a Name>) -> Result<Names<'a>> {
    let mut all = Names::new();
    for name in names {
        if all.len() == MOST_ELEMENTS {
            return Err(error_at(
                &name.site,
                format!("this passes the limit of {MOST_ELEMENTS} {what}s"),
            ));
        }
        if name.text.trim().is_empty() || name.text.contains(char::is_control) {
            return Err(error_at(
                &name.site,
                "a name can't be empty, or hold a line break or a tab",
            ));
        }
        if let Some(Name { site, .. }) = all.insert(&name.text, name) {
            let line = site.source.position(site.span.start).0;
            return Err(error_at(
                &name.site,
                format!("the {what} `{}` is defined twice", name.text),
            )
            .help(format!("the other is on line {line}")));
        }
    }
    Ok(all)
}

/// Refuses a name that is none of `known`.
pub fn among<'a>(
    what: &str,
    name: &Name,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<()> {
    if known.clone().any(|it| it == name.text) {
        return Ok(());
    }
    Err(error_at(&name.site, format!("the model has no {what} `{}`", name.text))
        .help(suggestion(&name.text, known)))
}

impl GoalModel {
    /// Says what is wrong with it, if anything is.
    pub fn check(&self) -> Result<()> {
        let actors = distinct("actor", self.actors.iter().map(|it| &it.name))?;
        let goals = distinct("goal", self.goals.iter().map(|it| &it.name))?;
        let plans = distinct("plan", self.plans.iter().map(|it| &it.name))?;
        let events = distinct("event", self.events.iter().map(|it| &it.0))?;
        let resources = distinct("resource", self.resources.iter())?;
        distinct("belief", self.beliefs.iter().map(|it| &it.0))?;
        let of_sort = |is_soft| {
            self.goals
                .iter()
                .filter(move |it| it.is_soft == is_soft)
                .map(|it| it.name.text.as_str())
        };
        for goal in &self.goals {
            let mut others = goal.parts.iter().chain(&goal.outranks).chain(&goal.inhibits);
            others.try_for_each(|it| among("goal", it, goals.keys().copied()))?;
        }
        for plan in &self.plans {
            plan.achieves.iter().try_for_each(|it| among("hard goal", it, of_sort(false)))?;
            plan.contributions
                .iter()
                .try_for_each(|(it, _)| among("soft goal", it, of_sort(true)))?;
            plan.triggers.iter().try_for_each(|it| among("event", it, events.keys().copied()))?;
        }
        for (_, resource) in self.actors.iter().flat_map(|actor| &actor.uses) {
            among("resource", resource, resources.keys().copied())?;
        }
        for it in &self.dependencies {
            among("actor", &it.dependee, actors.keys().copied())?;
            let all = goals.keys().chain(plans.keys()).chain(resources.keys());
            among("goal, plan or resource", &it.dependum, all.copied())?;
            if self.actors[it.depender].name.text == it.dependee.text {
                return Err(error_at(
                    &it.dependee.site,
                    format!("`{}` depends on itself", it.dependee.text),
                ));
            }
        }
        self.refuse_cycle("is part of", |goal| &goal.parts)?;
        self.refuse_cycle("outranks", |goal| &goal.outranks)
    }

    /// Refuses a name that is not one of its goals.
    pub fn check_goal(&self, name: &Name) -> Result<()> {
        among("goal", name, self.goals.iter().map(|it| it.name.text.as_str()))
    }

    /// Refuses a name that is not one of its plans.
    pub fn check_plan(&self, name: &Name) -> Result<()> {
        among("plan", name, self.plans.iter().map(|it| it.name.text.as_str()))
    }

    fn refuse_cycle(&self, relation: &str, links: fn(&Goal) -> &Vec<Name>) -> Result<()> {
        let links = self.goals.iter().map(|goal| (goal.name.text.as_str(), links(goal))).collect();
        let mut walk = Walk { links, relation, path: Vec::new(), heights: BTreeMap::new() };
        self.goals.iter().try_for_each(|goal| walk.height(&goal.name).map(drop))
    }
}

struct Walk<'a> {
    links: BTreeMap<&'a str, &'a Vec<Name>>,
    relation: &'a str,
    path: Vec<&'a str>,
    heights: BTreeMap<&'a str, usize>,
}

impl<'a> Walk<'a> {
    fn height(&mut self, name: &'a Name) -> Result<usize> {
        let goal = name.text.as_str();
        if let Some(start) = self.path.iter().position(|it| *it == goal) {
            let ring = [&self.path[start..], &[goal]].concat().join("` > `");
            return Err(error_at(
                &name.site,
                format!("there is a cycle: `{goal}` {} itself", self.relation),
            )
            .help(format!("`{ring}`")));
        }
        let known = self.heights.get(goal).copied();
        if self.path.len() + known.unwrap_or(0) > DEEPEST {
            return Err(error_at(&name.site, format!("this passes the limit of {DEEPEST} levels")));
        }
        if let Some(height) = known {
            return Ok(height);
        }
        self.path.push(goal);
        let height = self.links[goal]
            .iter()
            .try_fold(0, |most, it| self.height(it).map(|it| most.max(it + 1)))?;
        self.path.pop();
        self.heights.insert(goal, height);
        Ok(height)
    }
}
