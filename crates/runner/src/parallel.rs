//! Doing jobs on several threads, with results in the order of the jobs.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

/// The stack of each thread that compiles or evaluates, with room for the language's deepest nesting.
pub const STACK_BYTES: usize = 64 << 20;
/// More threads than this would only exhaust the system.
const MOST_THREADS: usize = 256;

/// The number of threads to use when the user names none.
pub fn default_threads() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` on each job and hands the results to `take` in the jobs' order, until it breaks.
///
/// Each thread keeps one `S` from job to job.
pub fn in_order<J: Send, S: Default, R: Send, B>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut S, J) -> R + Sync,
    mut take: impl FnMut(R) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let threads = threads.min(jobs.size_hint().1.unwrap_or(usize::MAX)).min(MOST_THREADS);
    let jobs = Mutex::new(jobs.enumerate());
    let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        let spawn = |_: &usize| {
            let (sender, work) = (sender.clone(), &work);
            let thread =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    let mut state = S::default();
                    while let Some((index, job)) = next_job()
                        && sender.send((index, work(&mut state, job))).is_ok()
                    {}
                });
            thread.is_ok()
        };
        if threads <= 1 || (0..threads).take_while(spawn).count() == 0 {
            let mut state = S::default();
            return std::iter::from_fn(next_job)
                .try_for_each(|(_, job)| take(work(&mut state, job)));
        }
        drop(sender);
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in finished {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                take(result)?;
                due += 1;
            }
        }
        ControlFlow::Continue(())
    })
}
