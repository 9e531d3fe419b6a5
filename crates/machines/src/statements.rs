//! Writing a run as a test.

use std::fmt::Write;

use playproof_core::episode::DEFAULT_BUDGET;
use playproof_protocol::Value;
use playproof_runner::recordings::spelling;

use crate::graph::{Graph, Path};
use crate::machine::Line;

/// The steps that a long run gets for each transition, once the default budget is too little.
const STEPS_EACH: u64 = 1000;

impl Graph<'_> {
    /// The test that takes each transition and checks each state. At its end it also checks the real
    /// values of these variables.
    pub fn test(&self, name: &str, seed: u64, path: &Path, revealed: &[usize]) -> String {
        let machine = self.machine;
        let state = |node: usize| self.lines(&machine.states[self.state(node)].lines, node);
        let mut lines = state(0);
        for edge in path.0.iter().map(|edge| self.edge(*edge)) {
            let transition = &machine.transitions[edge.transition as usize];
            lines.extend(self.lines(&transition.lines, edge.from as usize));
            lines.extend(state(edge.to as usize));
        }
        let last = self.after(path.0.last().copied());
        let truth =
            |it: &usize| Some(self.assertion(machine.variables[*it].truth.as_ref()?, last, *it));
        lines.extend(revealed.iter().filter_map(truth));
        lines.extend(lines.is_empty().then(|| "assert game.step >= 0".to_owned()));
        let mut text = format!("test {} (seeds = {seed}", Value::from(name));
        let budget = path.length() as u64 * STEPS_EACH;
        if budget > DEFAULT_BUDGET {
            _ = write!(text, ", budget = {budget}");
        }
        format!("{text}) {{\n  {}\n}}\n", lines.join("\n  "))
    }

    fn lines(&self, lines: &[Line], node: usize) -> Vec<String> {
        let variables = &self.machine.variables;
        let line = |line: &Line| match line {
            Line::Plain(text) => text.clone(),
            Line::Call(goal) => {
                let values = (0..variables.len()).map(|it| self.value(node, it).to_string());
                format!("{}({})", spelling::name(goal), values.collect::<Vec<_>>().join(", "))
            }
            Line::Look(id, variable) => {
                format!(
                    "look({id}); {}",
                    self.assertion(&variables[*variable].name, node, *variable)
                )
            }
        };
        lines.iter().map(line).collect()
    }

    fn assertion(&self, flag: &str, node: usize, variable: usize) -> String {
        let not = if *self.value(node, variable) == Value::Bool(true) { "" } else { "not " };
        format!("assert {not}{flag}")
    }
}
