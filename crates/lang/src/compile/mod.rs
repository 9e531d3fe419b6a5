//! From syntax to goals, expressions and properties, checking every name and type on the way.

mod areas;
mod checks;
mod fields;
mod functions;
mod history;
mod ids;
mod logic;
pub mod machine;
mod meaning;
mod models;
mod moves;
mod piecemeal;
mod plans;
mod properties;
mod runtime;
mod scope;
mod statements;
mod system;
mod tactics;
mod terms;
mod times;
mod triggers;
mod unscripted;
mod unused;
mod vacuity;
mod waiting;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playproof_core::check::{Probe, Property};
use playproof_core::expr::{Custom, Expr, Tracker, Variable};
use playproof_core::finding::Site;
use playproof_experience::persona::Persona;
use playproof_input::Source;
use playproof_protocol::{Description, Text};

use crate::syntax::ast::{self, Name};
use crate::syntax::parse_term;
use crate::{Result, Script, error_at, limits};
use meaning::Ty;
pub(crate) use moves::BUILT_IN_GOALS;
pub use piecemeal::{Piecemeal, Query};
pub use plans::Test;
use scope::Scope;
pub(crate) use system::EXPERIMENT_OPTIONS;
pub use system::{Concern, Element, Experiment, LogOracle, Objective};

const ADD_A_HEADSET: &str = "add `xr = true` to a `game web` or `game godot` line";

/// Compiles against one game or against traces, gathering what the results need at run time.
#[derive(Clone)]
pub struct Compiler<'a> {
    script: &'a Script,
    /// With no game, names are a trace's columns.
    game: Option<&'a Description>,
    customs: BTreeMap<Text, Custom>,
    /// The places in `columns` of each name.
    column_places: BTreeMap<Text, Vec<usize>>,
    time_columns: Vec<Text>,
    trackers: Vec<Tracker>,
    columns: Vec<Column>,
    /// Whether a check reads truth by name.
    needs_truth: bool,
    /// Whether truth would tell a slip or a stale value from a sound one.
    gains_by_truth: bool,
    /// What the check being compiled reads.
    probes: Vec<Probe>,
    /// The type of each variable, by its number.
    variables: Vec<Ty>,
    /// Every use of a variable so far, to find those that a tracker depends on.
    uses: Vec<Variable>,
    /// Aggregates that have no value until their condition first holds.
    late_starters: Vec<usize>,
    /// Whether the expression steers an agent, and so may read only its belief.
    is_deciding: bool,
    /// The definitions being written out, innermost last.
    expanding: Vec<Text>,
    depth: usize,
    size: usize,
    cast: plans::Cast,
    /// Each model compiled so far: the script that declares it, its name and its tracker's place.
    models: Vec<(&'a Script, Text, usize)>,
    /// Who plays the test being compiled.
    persona: Option<Persona>,
    noted: system::Noted,
    tracking: checks::Tracking,
    /// The goals and `let`s that have been written out.
    used: BTreeSet<Text>,
    /// While a definition that nothing uses is checked: where it reads values that no caller gave.
    unknowns: Option<Vec<Site>>,
    /// Against a model: whether the last property was `always_possible(...)`.
    possibility: Option<bool>,
}

/// A column that properties read from a trace.
#[derive(Clone, Debug)]
pub struct Column {
    /// Its name, with nested fields joined by dots.
    pub name: Text,
    /// How its cells are used. A column that is used in two ways is listed twice.
    pub wanted: Wanted,
    /// Where it is first read.
    pub site: Site,
    /// A hint for when a trace doesn't have it.
    pub help: Option<&'static str>,
}

/// What a column's cells must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Wanted {
    Bool,
    Number,
    Text,
    Any,
}

impl<'a> Compiler<'a> {
    /// A compiler for play, with the definitions of `script`.
    pub fn for_game(script: &'a Script, game: &'a Description) -> Self {
        Self { game: Some(game), ..Self::for_traces(script) }
    }

    /// A compiler for traces, with the definitions of `script`.
    pub fn for_traces(script: &'a Script) -> Self {
        Self {
            script,
            game: None,
            customs: BTreeMap::new(),
            column_places: BTreeMap::new(),
            time_columns: Vec::new(),
            trackers: Vec::new(),
            columns: Vec::new(),
            needs_truth: false,
            gains_by_truth: false,
            probes: Vec::new(),
            variables: Vec::new(),
            uses: Vec::new(),
            late_starters: Vec::new(),
            is_deciding: false,
            expanding: Vec::new(),
            depth: 0,
            size: 0,
            cast: plans::Cast::default(),
            models: Vec::new(),
            persona: None,
            noted: system::Noted::default(),
            tracking: checks::Tracking::default(),
            used: BTreeSet::new(),
            unknowns: None,
            possibility: None,
        }
    }

    /// A compiler for properties of a model, with the definitions of `script`.
    pub fn for_models(script: &'a Script) -> Self {
        Self { possibility: Some(false), ..Self::for_traces(script) }
    }

    /// Whether the last property asks only that every run can go on so as to meet it.
    pub fn asks_possibility(&self) -> bool {
        self.possibility == Some(true)
    }

    /// Goes on with another script's definitions, keeping the columns and trackers so far.
    pub fn switch_to(&mut self, script: &'a Script) {
        self.script = script;
    }

    /// Makes a value that Rust code computes available under `name`.
    pub fn define(&mut self, name: Text, value: Custom) {
        self.customs.insert(name, value);
    }

    /// Has every test played as `persona`, whatever the script says.
    pub fn play_as(&mut self, persona: Persona) {
        self.persona = Some(persona);
    }

    /// The script's properties. The models that it declares are followed too, read or not.
    pub fn properties(&mut self) -> Result<Vec<Arc<Property>>> {
        self.declared_models()?;
        self.properties_named(|_| true)
    }

    /// The script's properties with a `chosen` name. The others add no columns.
    pub fn properties_named(
        &mut self,
        chosen: impl Fn(&str) -> bool,
    ) -> Result<Vec<Arc<Property>>> {
        let properties = self.script.properties.iter().filter(|it| chosen(&it.name.text));
        let written: Vec<_> =
            properties.map(|it| self.compile_property(it)).collect::<Result<_>>()?;
        Ok([written, self.oracles(chosen)?].concat())
    }

    /// The property whose formula is the whole of `source`.
    pub fn property(
        &mut self,
        name: impl Into<Text>,
        source: &Arc<Source>,
    ) -> Result<Arc<Property>> {
        let formula = parse_term(source)?;
        let name = Name { text: name.into(), site: formula.site.clone() };
        self.compile_property(&ast::Property { name, each: None, formula })
    }

    /// The expression that is the whole of `source`, named as a trace's column for it would be.
    pub fn probe(&mut self, source: &Arc<Source>) -> Result<Probe> {
        self.whole_text(source, Ty::Any)
    }

    /// Like [`probe`](Self::probe), for an expression that must be true or false.
    pub fn condition(&mut self, source: &Arc<Source>) -> Result<Probe> {
        self.whole_text(source, Ty::Bool)
    }

    fn whole_text(&mut self, source: &Arc<Source>, want: Ty) -> Result<Probe> {
        let (term, scope) = (parse_term(source)?, Scope::default());
        self.size = 0;
        let (expr, _) = self.unprobed(|this| this.value(&term, &scope, want))?;
        Ok(Probe { name: self.spelling(&term, &scope).into(), site: Some(term.site.clone()), expr })
    }

    /// What everything compiled so far needs to keep of earlier steps.
    pub fn trackers(&self) -> Arc<[Tracker]> {
        self.trackers.as_slice().into()
    }

    /// The columns that everything compiled so far reads, in the order of a row.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Whether anything compiled so far can't be judged without truth.
    pub fn needs_truth(&self) -> bool {
        self.needs_truth
    }

    /// Whether to ask the game for truth, for anything compiled so far.
    pub fn wants_truth(&self) -> bool {
        self.needs_truth || (self.gains_by_truth && self.game.is_some_and(|it| it.reveals_truth))
    }

    /// Whether anything compiled so far reads what agents tell each other.
    pub fn reads_messages(&self) -> bool {
        !self.cast.awaited.is_empty()
    }

    /// Compiles one more term or statement, within the limits.
    fn deeper<T>(
        &mut self,
        site: &Site,
        compile: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.size += 1;
        let past = |limit: usize, what: &str| {
            let message = format!(
                "with definitions and goals written out, this passes the limit of {limit} {what}"
            );
            Err(error_at(site, message))
        };
        if self.size > limits::EXPANDED_SIZE {
            return past(limits::EXPANDED_SIZE, "terms");
        }
        if self.depth >= limits::EXPANDED_DEPTH {
            return past(limits::EXPANDED_DEPTH, "levels");
        }
        self.depth += 1;
        let compiled = compile(self);
        self.depth -= 1;
        compiled
    }

    /// Writes out the definition called `name`, unless it is part of itself.
    fn expand<T>(
        &mut self,
        name: &Name,
        compile: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.expanding.contains(&name.text) {
            return Err(error_at(
                &name.site,
                format!("`{}` is defined in terms of itself", name.text),
            ));
        }
        self.expanding.push(name.text.clone());
        self.used.insert(name.text.clone());
        let compiled = compile(self);
        self.expanding.pop();
        compiled
    }

    /// Compiles something whose inner reads would mean nothing in a report.
    fn unprobed<T>(&mut self, compile: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::take(&mut self.probes);
        let compiled = compile(self);
        self.probes = outer;
        compiled
    }

    /// Notes that the current check reads `expr`.
    fn reads(&mut self, name: impl Into<Text>, site: Option<&Site>, expr: &Expr) {
        const MOST_SHOWN: usize = 24;
        let name = name.into();
        if self.probes.len() < MOST_SHOWN && self.probes.iter().all(|probe| probe.name != name) {
            self.probes.push(Probe { name, site: site.cloned(), expr: expr.clone() });
        }
    }

    fn new_variable(&mut self, ty: Ty) -> Variable {
        self.variables.push(ty);
        self.variables.len() - 1
    }
}
