//! The Graphviz form of a written machine.

use playproof_solve::model::quoted;

use crate::machine::{Machine, Transition};

impl Machine {
    /// The machine in Graphviz's DOT language, with guards in brackets and updates after a slash.
    pub fn to_dot(&self) -> String {
        let state = |place: usize| quoted(&self.states[place].name);
        let mut lines =
            vec!["rankdir=LR".to_owned(), format!("{} [peripheries=2]", state(self.start))];
        lines.extend((0..self.states.len()).filter(|it| *it != self.start).map(state));
        for Transition { name, from, to, guard, updates, .. } in &self.transitions {
            let mut words = vec![name.to_string()];
            words.extend(guard.iter().map(|it| format!("[{}]", it.name)));
            words.extend(
                updates.iter().map(|it| format!("/ {} = {}", self.variables[it.0].name, it.1.name)),
            );
            lines.push(format!(
                "{} -> {} [label={}]",
                state(*from),
                state(*to),
                quoted(&words.join(" "))
            ));
        }
        format!("digraph machine {{\n  {}\n}}\n", lines.join("\n  "))
    }
}
