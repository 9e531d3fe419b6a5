//! Several observers of one episode.

use playproof_core::episode::{Observer, Step};
use playproof_protocol::Command;

/// Tells each of them everything.
pub struct Observers<'a>(pub Vec<&'a mut dyn Observer>);

impl Observer for Observers<'_> {
    fn step(&mut self, step: &Step<'_>) {
        self.0.iter_mut().for_each(|observer| observer.step(step));
    }

    fn unanswered(&mut self, commands: &[Option<Command>]) {
        self.0.iter_mut().for_each(|observer| observer.unanswered(commands));
    }

    fn saved(&mut self, id: u64) {
        self.0.iter_mut().for_each(|observer| observer.saved(id));
    }

    fn restored(&mut self, id: u64) {
        self.0.iter_mut().for_each(|observer| observer.restored(id));
    }

    fn forgotten(&mut self, id: u64) {
        self.0.iter_mut().for_each(|observer| observer.forgotten(id));
    }
}
