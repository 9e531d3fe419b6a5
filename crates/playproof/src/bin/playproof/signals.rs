//! Turning Ctrl-C and SIGTERM into a request to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use playproof_core::interrupt;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::reporting::warn;

const POLL: Duration = Duration::from_millis(50);
/// `timeout` and shells send one signal twice, to the process and to its group.
const ECHO: Duration = Duration::from_secs(1);

/// From now on the first signal asks the work to stop, and a later one ends the process.
pub fn stop_gently() {
    let is_fatal = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        _ = flag::register_conditional_default(signal, Arc::clone(&is_fatal))
            .and_then(|_| flag::register(signal, interrupt::flag()));
    }
    _ = thread::Builder::new().spawn(move || {
        while !interrupt::is_requested() {
            thread::sleep(POLL);
        }
        thread::sleep(ECHO);
        is_fatal.store(true, Ordering::Relaxed);
        warn("Stopping, to report what was found. Another Ctrl-C ends it at once.");
    });
}
