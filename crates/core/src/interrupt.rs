//! The request, by Ctrl-C or a time limit, that long searches stop and give what they have.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The flag for a signal handler to set. Like a signal, it concerns the whole process.
pub fn flag() -> Arc<AtomicBool> {
    Arc::clone(&REQUESTED)
}

/// Whether to stop. A search that did has not run out of anything, so it may claim nothing.
pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
