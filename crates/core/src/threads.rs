//! What every thread of Playproof needs.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The stack of each thread that compiles or evaluates, with room for the language's deepest nesting.
pub const STACK_BYTES: usize = 64 << 20;

/// Locks a value. A panic that poisoned it is on its way up already.
pub fn locked<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}
