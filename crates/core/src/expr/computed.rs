//! Values that another crate works out.

use std::fmt;
use std::sync::Arc;

use playproof_protocol::Value;

use super::Context;

/// A value that Rust code computes from one step, with the variables in scope.
#[derive(Clone)]
pub struct Computed(pub Arc<dyn Fn(&Context<'_>) -> Value + Send + Sync>);

impl fmt::Debug for Computed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Computed")
    }
}
