//! The log of what each agent chose at each step, and for which goal.

use playproof_core::episode::{Agent, Observer, Step};
use playproof_recording::Branching;

/// Steps in a row with the same goal and action share a line. Only the final branch is logged.
#[derive(Debug, Default)]
pub struct DecisionLog {
    /// The step, the agent's place among those that play, and its decision.
    pending: Branching<(u64, usize, String)>,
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
        for (place, agent) in step.agents.iter().enumerate() {
            let Some(decision) = agent.decision() else { continue };
            let text =
                format!("{}: {} [{}]", agent.belief().id(), decision.action, goal_path(agent));
            self.pending.end().push((step.frame.step, place, text));
        }
        self.fold();
    }

    fn saved(&mut self, id: u64) {
        self.pending.saved(id);
    }

    fn restored(&mut self, id: u64) {
        self.pending.restored(id);
    }

    fn forgotten(&mut self, id: u64) {
        self.pending.forgotten(id);
    }
}

impl DecisionLog {
    fn fold(&mut self) {
        for (step, place, text) in self.pending.settled().drain(..) {
            match self.latest[place].map(|run| &mut self.runs[run]) {
                Some(run) if run.text == text && run.last + 1 == step => run.last += 1,
                _ => {
                    self.latest[place] = Some(self.runs.len());
                    self.runs.push(Run { first: step, last: step, text });
                }
            }
        }
    }

    /// The lines, as `step 4..9: agent: action [goal > subgoal]`.
    pub fn into_lines(mut self) -> Vec<String> {
        self.pending.settle();
        self.fold();
        let line = |Run { first, last, text }| match last - first {
            0 => format!("step {first}: {text}"),
            _ => format!("step {first}..{last}: {text}"),
        };
        self.runs.into_iter().map(line).collect()
    }
}
