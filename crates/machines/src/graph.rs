//! Every configuration of a machine: a state, with a value for each variable.

use std::ops::Range;

use playproof_core::check::Probe;
use playproof_core::expr::{Context, Memory, World};
use playproof_input::Diagnostic;
use playproof_lang::error_at;
use playproof_protocol::Value;

use crate::machine::{Machine, Slot};
use crate::names::sort_of;
use crate::{Numbered, Result};

/// A graph stops growing at this many configurations, values in them, or edges.
const MOST_NODES: usize = 500_000;
const MOST_VALUES: usize = 20_000_000;
const MOST_EDGES: usize = 10_000_000;

/// The configurations that can be reached, numbered from 0 at the start, the nearest first.
pub struct Graph<'a> {
    pub(crate) machine: &'a Machine,
    /// Each one's values by their numbers, and then its state.
    nodes: Numbered<Box<[u32]>>,
    values: Vec<Value>,
    spellings: Numbered<String>,
    edges: Vec<Edge>,
    /// Where each node's edges start. The nodes past its end have not been followed.
    starts: Vec<usize>,
    /// The edge by which each node but the first was found.
    parents: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub from: u32,
    pub transition: u32,
    pub to: u32,
}

/// A run of a machine from its start, as edges of its graph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(pub(crate) Vec<usize>);

impl Path {
    /// How many transitions it takes.
    pub fn length(&self) -> usize {
        self.0.len()
    }
}

impl<'a> Graph<'a> {
    /// Follows every transition, up to the limits. An error is an expression with no proper value.
    pub fn of(machine: &'a Machine) -> Result<Self> {
        let values = vec![Value::Bool(false), Value::Bool(true)];
        let spellings = values.iter().map(Value::to_string).collect();
        let (nodes, edges, parents) = Default::default();
        let mut graph = Self { machine, nodes, values, spellings, edges, starts: vec![0], parents };
        let first = machine.variables.iter().map(|it| graph.number(&it.first));
        let first = first.chain([machine.start as u32]).collect();
        graph.nodes.insert(first);
        let mut leaving = vec![Vec::new(); machine.states.len()];
        machine.transitions.iter().enumerate().for_each(|(place, it)| leaving[it.from].push(place));
        let most = MOST_NODES.min(MOST_VALUES / (machine.variables.len() + 1));
        while !graph.is_whole() && graph.size() < most && graph.edges.len() < MOST_EDGES {
            let node = graph.starts.len() - 1;
            graph.follow(node, &leaving[graph.state(node)])?;
        }
        Ok(graph)
    }

    fn follow(&mut self, node: usize, transitions: &[usize]) -> Result<()> {
        let (machine, memory) = (self.machine, Memory::default());
        let row = self.row(&machine.slots, node, None);
        let context = Context::new(World { row: &row, ..World::default() }, &memory);
        let mut next = Vec::new();
        for &place in transitions {
            let transition = &machine.transitions[place];
            if let Some(guard) = &transition.guard
                && self.evaluate(guard, &context, &Value::Bool(true), node)? != Value::Bool(true)
            {
                continue;
            }
            next.clear();
            next.extend_from_slice(&self.nodes[node]);
            next[machine.variables.len()] = transition.to as u32;
            for (variable, update) in &transition.updates {
                let value =
                    self.evaluate(update, &context, &machine.variables[*variable].first, node)?;
                next[*variable] = self.number(&value);
            }
            let to = self.nodes.get_index_of(&next[..]).unwrap_or_else(|| {
                self.parents.push(self.edges.len());
                self.nodes.insert_full(next[..].into()).0
            });
            self.edges.push(Edge { from: node as u32, transition: place as u32, to: to as u32 });
        }
        self.starts.push(self.edges.len());
        Ok(())
    }

    fn evaluate(
        &self,
        probe: &Probe,
        context: &Context<'_>,
        like: &Value,
        node: usize,
    ) -> Result<Value> {
        let value = probe.expr.value(context);
        if sort_of(&value) == sort_of(like) {
            return Ok(value);
        }
        let (is, needed, run) = (sort_of(&value), sort_of(like), self.account(&self.path_to(node)));
        let message = format!("this is {is}, not {needed}, after {run}");
        Err(probe
            .site
            .as_ref()
            .map_or(Diagnostic::error(&message), |site| error_at(site, &message)))
    }

    fn number(&mut self, value: &Value) -> u32 {
        if let Value::Bool(flag) = value {
            return u32::from(*flag);
        }
        let (number, is_new) = self.spellings.insert_full(value.to_string());
        self.values.extend(is_new.then(|| value.clone()));
        number as u32
    }

    /// How many configurations it holds.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Whether those are all that can be reached.
    pub fn is_whole(&self) -> bool {
        self.is_followed(self.size() - 1)
    }

    pub(crate) fn is_followed(&self, node: usize) -> bool {
        node + 1 < self.starts.len()
    }

    pub(crate) fn state(&self, node: usize) -> usize {
        self.nodes[node][self.machine.variables.len()] as usize
    }

    pub(crate) fn value(&self, node: usize, variable: usize) -> &Value {
        &self.values[self.nodes[node][variable] as usize]
    }

    pub(crate) fn edge(&self, edge: usize) -> Edge {
        self.edges[edge]
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub(crate) fn edges_from(&self, node: usize) -> Range<usize> {
        if self.is_followed(node) { self.starts[node]..self.starts[node + 1] } else { 0..0 }
    }

    /// The node that an edge leads to, or with no edge the first.
    pub(crate) fn after(&self, edge: Option<usize>) -> usize {
        edge.map_or(0, |edge| self.edges[edge].to as usize)
    }

    /// What expressions read at `node`, which was entered by this edge.
    pub(crate) fn row(&self, slots: &[Slot], node: usize, edge: Option<usize>) -> Vec<Value> {
        let name =
            |edge: usize| &self.machine.transitions[self.edges[edge].transition as usize].name;
        let value = |slot: &Slot| match slot {
            Slot::Variable(variable) => self.value(node, *variable).clone(),
            Slot::State => self.machine.states[self.state(node)].name.clone().into(),
            Slot::Transition => edge.map(name).cloned().unwrap_or_default().into(),
        };
        slots.iter().map(value).collect()
    }

    /// A shortest run to `node`.
    pub(crate) fn path_to(&self, node: usize) -> Path {
        let parent = |node: usize| Some(self.parents[node.checked_sub(1)?]);
        let back =
            std::iter::successors(parent(node), |edge| parent(self.edges[*edge].from as usize));
        let mut edges: Vec<usize> = back.collect();
        edges.reverse();
        Path(edges)
    }

    /// The names of a run's transitions.
    pub fn names(&self, path: &Path) -> Vec<&'a str> {
        let transitions = path.0.iter().map(|edge| self.edges[*edge].transition as usize);
        transitions.map(|it| self.machine.transitions[it].name.as_str()).collect()
    }

    /// A run, for a message. The middle of a long one is left out.
    pub fn account(&self, path: &Path) -> String {
        const AT_EACH_END: usize = 20;
        let mut names = self.names(path);
        if names.len() > 2 * AT_EACH_END {
            names.splice(AT_EACH_END..names.len() - AT_EACH_END, ["..."]);
        }
        if names.is_empty() { "no transition".into() } else { names.join(" > ") }
    }
}
