//! Trackers whose state is defined outside the core.

use std::any::Any;
use std::fmt::Debug;

use playproof_protocol::Value;

use super::Context;

/// Something with a state of its own that follows play, such as a model of the player. It lives in a
/// [`Memory`](super::Memory), and so goes back when play does.
pub trait Model: Any + Debug + Send + Sync {
    /// Takes in one step.
    fn advance(&mut self, context: &Context<'_>);

    /// One of its values now. The model decides how they are numbered.
    fn value(&self, part: usize) -> Value;

    /// Why its values would mean nothing if play ended here.
    fn fault(&self) -> Option<ModelFault>;

    /// Whether it gives measures of play, as opposed to only serving a check.
    fn is_measure(&self) -> bool {
        true
    }

    /// A copy.
    fn boxed(&self) -> Box<dyn Model>;
}

impl Clone for Box<dyn Model> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}

/// Why a model has no values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelFault {
    /// The cause.
    pub message: String,
    /// The step concerned.
    pub step: u64,
    /// That step's line, in a trace.
    pub line: Option<u64>,
    /// Whether its input makes no sense, as opposed to lacking a value.
    pub is_damage: bool,
}
