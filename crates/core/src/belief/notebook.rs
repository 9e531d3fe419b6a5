use std::any::Any;
use std::fmt;

use playproof_protocol::{Command, Observation};

use super::Belief;

/// What an agent notes down beyond its belief, in a form of your own: where it has searched, when
/// it last prayed, which doors were locked.
///
/// Each agent starts each episode with a copy of the blank one, and it goes back when a search
/// does. Like a guard, it must depend on nothing but its arguments.
pub trait Notebook: Clone + Send + Sync + 'static {
    /// Takes in a step that `belief` already holds. `sent` is the agent's command that led to it.
    fn note(&mut self, belief: &Belief, seen: &Observation, sent: Option<&Command>);
}

/// A notebook of any type.
pub struct AnyNotebook(Box<dyn Erased>);

trait Erased: Any + Send + Sync {
    fn note(&mut self, belief: &Belief, seen: &Observation, sent: Option<&Command>);
    fn copy(&self) -> AnyNotebook;
}

impl<N: Notebook> Erased for N {
    fn note(&mut self, belief: &Belief, seen: &Observation, sent: Option<&Command>) {
        Notebook::note(self, belief, seen, sent);
    }

    fn copy(&self) -> AnyNotebook {
        AnyNotebook::new(self.clone())
    }
}

impl AnyNotebook {
    /// Wraps one.
    pub fn new(notebook: impl Notebook) -> Self {
        Self(Box::new(notebook))
    }
}

impl Clone for AnyNotebook {
    fn clone(&self) -> Self {
        self.0.copy()
    }
}

impl fmt::Debug for AnyNotebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Notebook")
    }
}

impl Belief {
    /// The agent's notebook, if the test gave it one of this type.
    pub fn notebook<N: Notebook>(&self) -> Option<&N> {
        (&*self.notebook.as_ref()?.0 as &dyn Any).downcast_ref()
    }

    pub(crate) fn take_notes(&mut self, seen: &Observation, sent: Option<&Command>) {
        if let Some(mut notebook) = self.notebook.take() {
            notebook.0.note(self, seen, sent);
            self.notebook = Some(notebook);
        }
    }
}
