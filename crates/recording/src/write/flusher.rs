//! The thread that puts slow episodes on disk as they go.
//!
//! The episode's own thread can't: it may be waiting for a frozen game when the run is killed.

use std::sync::{Arc, Mutex, Once, Weak};
use std::thread;
use std::time::Duration;

use super::{Sink, locked};

const INTERVAL: Duration = Duration::from_millis(250);

/// Each recording, and whether it has been seen before.
static WATCHED: Mutex<Vec<(Weak<Mutex<Sink>>, bool)>> = Mutex::new(Vec::new());

pub fn watch(sink: &Arc<Mutex<Sink>>) {
    static START: Once = Once::new();
    // Without the thread, recordings are still written when they grow large and when they end.
    START.call_once(|| _ = thread::Builder::new().name("recordings".into()).spawn(run));
    let mut watched = locked(&WATCHED);
    watched.retain(|(sink, _)| sink.strong_count() > 0);
    watched.push((Arc::downgrade(sink), false));
}

fn run() {
    loop {
        thread::sleep(INTERVAL);
        let due = |(sink, is_old): &mut (Weak<_>, bool)| {
            std::mem::replace(is_old, true).then(|| sink.upgrade()).flatten()
        };
        let due: Vec<_> = locked(&WATCHED).iter_mut().filter_map(due).collect();
        due.iter().for_each(|sink| locked(sink).flush());
    }
}
