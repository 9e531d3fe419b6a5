//! A goal model: who wants what, by which plans, and on whom they depend.

mod check;
pub mod coverage;
pub mod derive;
pub mod update;

use playproof_core::finding::Site;

use crate::Name;

/// The levels of testing, from the smallest.
pub const LEVELS: [&str; 5] = ["unit", "agent", "integration", "system", "acceptance"];

/// A whole `.goals` file. Each [`Site`] in it is an expression of the test language.
#[derive(Clone, Debug, Default)]
pub struct GoalModel {
    /// Its actors.
    pub actors: Vec<Actor>,
    /// All actors' hard and soft goals.
    pub goals: Vec<Goal>,
    /// All actors' plans.
    pub plans: Vec<Plan>,
    /// What actors react to: each is a condition that holds when it occurs.
    pub events: Vec<(Name, Site)>,
    /// What actors believe: each is a value.
    pub beliefs: Vec<(Name, Site)>,
    /// The things in the environment.
    pub resources: Vec<Name>,
    /// What actors need of each other.
    pub dependencies: Vec<Dependency>,
}

/// Someone or something with goals.
#[derive(Clone, Debug)]
pub struct Actor {
    /// Its name.
    pub name: Name,
    /// What it is.
    pub sort: Sort,
    /// What it does with each resource.
    pub uses: Vec<(Use, Name)>,
}

/// What an actor is, which decides the level at which its goals are tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Sort {
    Stakeholder,
    System,
    Agent,
}

/// How an actor deals with a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Use {
    Perceives,
    Changes,
    Shares,
}

/// What must hold before and after.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Conditions {
    pub pre: Option<Site>,
    pub post: Option<Site>,
}

/// A hard or a soft goal.
#[derive(Clone, Debug)]
pub struct Goal {
    /// Its name, which no other goal has.
    pub name: Name,
    /// Its actor's place.
    pub actor: usize,
    /// Whether it is met by degrees.
    pub is_soft: bool,
    /// The goals that it is split into.
    pub parts: Vec<Name>,
    /// Whether one of them is enough.
    pub is_any: bool,
    /// When it applies, and when it is met.
    pub conditions: Conditions,
    /// The number that measures it, and whether more is better.
    pub quality: Option<(Site, bool)>,
    /// The goals that must give way to it.
    pub outranks: Vec<Name>,
    /// The goals that may not start while it is pursued.
    pub inhibits: Vec<Name>,
}

/// A way to achieve goals.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Its name, which no other plan has.
    pub name: Name,
    /// Its actor's place.
    pub actor: usize,
    /// The hard goals that it is a means to.
    pub achieves: Vec<Name>,
    /// The soft goals that it bears on, and whether it helps them.
    pub contributions: Vec<(Name, bool)>,
    /// The events that trigger it.
    pub triggers: Vec<Name>,
    /// The condition that holds while it runs.
    pub active: Option<Site>,
    /// When it applies, and what it brings about.
    pub conditions: Conditions,
}

/// One actor relying on another.
#[derive(Clone, Debug)]
pub struct Dependency {
    /// The place of the one that depends.
    pub depender: usize,
    /// The other.
    pub dependee: Name,
    /// The goal, plan or resource that it is for.
    pub dependum: Name,
    /// The interaction protocol between them.
    pub protocol: Option<Name>,
}

impl GoalModel {
    /// The goal of this name.
    pub fn goal(&self, name: &str) -> Option<&Goal> {
        self.goals.iter().find(|goal| goal.name.text == name)
    }

    /// The plan of this name.
    pub fn plan(&self, name: &str) -> Option<&Plan> {
        self.plans.iter().find(|plan| plan.name.text == name)
    }
}
