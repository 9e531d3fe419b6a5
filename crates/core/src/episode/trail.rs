//! The commands of every branch, for going back in a game that can't save.

use std::sync::Arc;

use playproof_protocol::Command;

/// Steps repeat, so the commands of this many different ones are kept at hand to be shared.
const RECENT: usize = 8;

type Commands = Arc<[Option<Command>]>;

/// A tree of steps.
#[derive(Default)]
pub(super) struct Trail {
    /// Each step's predecessor and commands.
    steps: Vec<(Option<usize>, Commands)>,
    recent: Vec<Commands>,
    /// The last step of the branch being played.
    pub tip: Option<usize>,
}

impl Trail {
    pub fn extend(&mut self, commands: &[Option<Command>]) {
        let known = self.recent.iter().find(|recent| ***recent == *commands).cloned();
        let commands = known.unwrap_or_else(|| {
            self.recent.truncate(RECENT - 1);
            self.recent.insert(0, commands.into());
            Arc::clone(&self.recent[0])
        });
        self.steps.push((self.tip.replace(self.steps.len()), commands));
    }

    /// The commands from the reset to the tip.
    pub fn branch(&self) -> Vec<&[Option<Command>]> {
        let backward = std::iter::successors(self.tip, |step| self.steps[*step].0);
        let mut branch: Vec<_> = backward.map(|step| &*self.steps[step].1).collect();
        branch.reverse();
        branch
    }
}
