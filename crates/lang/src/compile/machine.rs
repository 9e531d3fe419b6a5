//! A file's `machine`. Its expressions read its variables as if they were a trace's columns.

use std::sync::Arc;

use playproof_core::check::{Probe, Property};
use playproof_core::finding::Site;
use playproof_input::suggestion;
use playproof_protocol::{Text, Value};

use super::Compiler;
use super::meaning::Ty;
use super::scope::Scope;
use crate::script::{distinct, literal};
use crate::syntax::ast::{Name, Term};
use crate::syntax::machine as syntax;
use crate::{Result, error_at};

/// The name under which expressions read the current state's name.
pub const STATE: &str = "state";
/// The name under which they read the last transition's.
pub const TRANSITION: &str = "transition";

/// A machine as it is written.
pub struct Written {
    /// Where it starts.
    pub site: Site,
    /// Each variable, with its first value.
    pub variables: Vec<(Text, Value)>,
    /// Its states. It starts in the first.
    pub states: Vec<Part>,
    /// Its transitions.
    pub transitions: Vec<Transition>,
}

/// The name of a state or a transition, and what to play for it.
pub struct Part {
    /// Its name.
    pub name: Text,
    /// The goal that plays its statements. It takes the value of each variable.
    pub goal: Option<Text>,
}

/// A transition. States and variables are given by their places.
pub struct Transition {
    /// Its name and its statements.
    pub part: Part,
    /// The states that it leaves.
    pub from: Vec<usize>,
    /// The state that it enters, unless it stays.
    pub to: Option<usize>,
    /// When it is enabled.
    pub guard: Option<Probe>,
    /// The new values, all worked out from the old ones.
    pub updates: Vec<(usize, Probe)>,
}

fn place_of<'a>(
    name: &Name,
    what: &str,
    names: impl Iterator<Item = &'a Name> + Clone,
) -> Result<usize> {
    names.clone().position(|it| it.text == name.text).ok_or_else(|| {
        error_at(&name.site, format!("the machine has no {what} `{}`", name.text))
            .help(suggestion(&name.text, names.map(|it| it.text.as_str())))
    })
}

fn part(syntax: &syntax::Part) -> Part {
    Part { name: syntax.name.text.clone(), goal: syntax.goal.clone() }
}

impl Compiler<'_> {
    /// The script's machine, unless it has none, or one with nothing but properties.
    pub fn machine(&mut self) -> Result<Option<Written>> {
        let Some(machine) = &self.script.machine else { return Ok(None) };
        let syntax::Machine { variables, states, transitions, .. } = machine;
        if states.is_empty() {
            return match variables.is_empty() && transitions.is_empty() {
                true => Ok(None),
                false => Err(error_at(&machine.site, "this machine has no `state`")),
            };
        }
        distinct("variable", variables.iter().map(|it| &it.0))?;
        distinct("state", states.iter().map(|it| &it.name))?;
        distinct("transition", transitions.iter().map(|it| &it.part.name))?;
        let variable = |(name, first): &(Name, Term)| {
            let is_taken = [STATE, TRANSITION].contains(&&*name.text)
                || self.script.lets.contains_key(&name.text);
            match is_taken {
                true => Err(error_at(&name.site, format!("`{}` means something else", name.text))),
                false => Ok((name.text.clone(), literal(first)?)),
            }
        };
        let variables: Vec<_> = variables.iter().map(variable).collect::<Result<_>>()?;
        let transitions = transitions.iter().map(|it| self.transition(it, machine, &variables));
        Ok(Some(Written {
            site: machine.site.clone(),
            states: states.iter().map(part).collect(),
            transitions: transitions.collect::<Result<_>>()?,
            variables,
        }))
    }

    /// The properties inside the script's machine that have a `chosen` name.
    pub fn machine_properties(
        &mut self,
        chosen: impl Fn(&str) -> bool,
    ) -> Result<Vec<Arc<Property>>> {
        let all = self.script.machine.iter().flat_map(|machine| &machine.properties);
        all.filter(|it| chosen(&it.name.text)).map(|it| self.compile_property(it)).collect()
    }

    fn transition(
        &mut self,
        syntax: &syntax::Transition,
        machine: &syntax::Machine,
        variables: &[(Text, Value)],
    ) -> Result<Transition> {
        let state = |name| place_of(name, "state", machine.states.iter().map(|it| &it.name));
        distinct("the state", syntax.from.iter())?;
        distinct("the new value of", syntax.updates.iter().map(|it| &it.0))?;
        let guard = syntax.guard.as_ref().map(|it| self.of_variables(it, Ty::Bool)).transpose()?;
        let update = |(name, term): &(Name, Term)| {
            let place = place_of(name, "variable", machine.variables.iter().map(|it| &it.0))?;
            Ok((place, self.of_variables(term, Ty::of(&variables[place].1))?))
        };
        Ok(Transition {
            part: part(&syntax.part),
            from: syntax.from.iter().map(state).collect::<Result<_>>()?,
            to: syntax.to.as_ref().map(state).transpose()?,
            guard,
            updates: syntax.updates.iter().map(update).collect::<Result<_>>()?,
        })
    }

    fn of_variables(&mut self, term: &Term, want: Ty) -> Result<Probe> {
        self.size = 0;
        let (expr, _) = self.unprobed(|this| this.value(term, &Scope::default(), want))?;
        if !self.trackers.is_empty() {
            return Err(error_at(&term.site, "a transition can't read earlier steps")
                .help("keep the value in a `var`"));
        }
        Ok(Probe { name: term.site.text().into(), site: Some(term.site.clone()), expr })
    }
}
