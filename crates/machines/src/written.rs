//! The machine that a tester has written.

use playproof_lang::machine::{Part, TRANSITION};
use playproof_lang::{Compiler, Script, error_at};

use crate::Result;
use crate::machine::{Line, Machine, Slot, State, Transition, Variable};

fn lines(part: &Part) -> Vec<Line> {
    part.goal.iter().cloned().map(Line::Call).collect()
}

impl Machine {
    /// The machine in a `.play` file, if it has one with states.
    pub fn written_in(script: &Script) -> Result<Option<Self>> {
        let mut compiler = Compiler::for_traces(script);
        let Some(written) = compiler.machine()? else { return Ok(None) };
        let variable = |(name, first)| Variable { name, first, truth: None, is_guess: false };
        let state = |part: &Part| State { name: part.name.clone(), lines: lines(part) };
        let mut machine = Self {
            variables: written.variables.into_iter().map(variable).collect(),
            states: written.states.iter().map(state).collect(),
            ..Self::default()
        };
        for it in &written.transitions {
            machine.transitions.extend(it.from.iter().map(|&from| Transition {
                name: it.part.name.clone(),
                from,
                to: it.to.unwrap_or(from),
                guard: it.guard.clone(),
                updates: it.updates.clone(),
                lines: lines(&it.part),
            }));
        }
        machine.slots = machine.resolve(compiler.columns())?;
        if let Some(column) = machine.slots.iter().position(|slot| *slot == Slot::Transition) {
            let site = &compiler.columns()[column].site;
            return Err(error_at(site, format!("only a property can read `{TRANSITION}`")));
        }
        for it in &written.transitions {
            for probe in it.guard.iter().chain(it.updates.iter().map(|update| &update.1)) {
                let site = probe.site.as_ref().unwrap_or(&written.site);
                machine.check_comparisons(&probe.expr, &machine.slots, site)?;
            }
        }
        Ok(Some(machine))
    }
}
