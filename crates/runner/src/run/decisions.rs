//! The log of what each agent chose at each step, and for which goal.

use playproof_core::episode::{Agent, Observer, Step};

/// Steps in a row with the same goal and action share a line.
#[derive(Debug, Default)]
pub struct DecisionLog {
    runs: Vec<Run>,
    /// For each agent that plays, its latest run.
    latest: Vec<Option<usize>>,
}

#[derive(Debug)]
struct Run {
    first: u64,
    last: u64,
    text: String,
}

/// The goals that `agent` is working on, outermost first.
pub fn goal_path(agent: &Agent) -> String {
    agent.goals().map(|goal| goal.as_str()).collect::<Vec<_>>().join(" > ")
}

impl Observer for DecisionLog {
    fn step(&mut self, step: &Step<'_>) {
        self.latest.resize(step.agents.len(), None);
        for (agent, latest) in step.agents.iter().zip(&mut self.latest) {
            let Some(decision) = agent.decision() else { continue };
            let text =
                format!("{}: {} [{}]", agent.belief().id(), decision.action, goal_path(agent));
            match latest.map(|run| &mut self.runs[run]) {
                Some(run) if run.text == text && run.last + 1 == step.frame.step => run.last += 1,
                _ => {
                    *latest = Some(self.runs.len());
                    self.runs.push(Run { first: step.frame.step, last: step.frame.step, text });
                }
            }
        }
    }
}

impl DecisionLog {
    /// The lines, as `step 4..9: agent: action [goal > subgoal]`.
    pub fn into_lines(self) -> Vec<String> {
        let line = |Run { first, last, text }| match last - first {
            0 => format!("step {first}: {text}"),
            _ => format!("step {first}..{last}: {text}"),
        };
        self.runs.into_iter().map(line).collect()
    }
}
