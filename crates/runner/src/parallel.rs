//! Doing jobs on several threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

pub use playproof_core::threads::{STACK_BYTES, locked};
use playproof_search::pilot::Staffing;

/// More threads than this would only exhaust the system.
const MOST_THREADS: usize = 256;

/// The number of threads to use when the user names none.
pub fn default_threads() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The copies of a game that one search gets, when `searches` of them share `threads`.
pub fn staffing((workers, after): (usize, u64), threads: usize, searches: usize) -> Staffing {
    // With every core allowed, the system shares them out better than a limit would.
    let at_once = if threads >= default_threads() { workers } else { threads / searches.max(1) };
    Staffing { workers, at_once, after }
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
    let threads = threads_for(threads, &jobs);
    let jobs = Mutex::new(jobs.enumerate());
    let next_job = || locked(&jobs).next();
    thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        let worker = |_: &usize| {
            let (sender, work) = (sender.clone(), &work);
            spawn(scope, move || {
                let mut state = S::default();
                while let Some((index, job)) = next_job()
                    && sender.send((index, work(&mut state, job))).is_ok()
                {}
            })
        };
        if threads <= 1 || (0..threads).take_while(worker).count() == 0 {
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

/// Runs `work` on each job, on this thread and others, until one fails. No result waits for
/// another, so none is lost with a slow job. Each thread keeps one `S` from job to job.
pub fn in_any_order<J: Send, S: Default, E: Send>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut S, J) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let threads = threads_for(threads, &jobs);
    let jobs = Mutex::new(Ok(jobs));
    let next_job = || locked(&jobs).as_mut().ok()?.next();
    let worker = || {
        let mut state = S::default();
        if let Err(error) = std::iter::from_fn(next_job).try_for_each(|job| work(&mut state, job)) {
            *locked(&jobs) = Err(error);
        }
    };
    thread::scope(|scope| {
        _ = (1..threads).all(|_| spawn(scope, worker));
        worker();
    });
    jobs.into_inner().unwrap_or_else(PoisonError::into_inner).map(drop)
}

fn threads_for(wanted: usize, jobs: &impl Iterator) -> usize {
    wanted.min(jobs.size_hint().1.unwrap_or(usize::MAX)).min(MOST_THREADS)
}

fn spawn<'s>(scope: &'s thread::Scope<'s, '_>, work: impl FnOnce() + Send + 's) -> bool {
    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).is_ok()
}
