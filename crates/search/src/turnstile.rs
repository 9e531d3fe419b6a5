//! Threads that share one value, and use it in an order that doesn't depend on their speed.
//!
//! Each worker has a clock of its own. As it leaves, it says how long its next job should take, and
//! the next turn is that of the earliest clock. A wrong guess leaves cores idle, and changes no result
//! from one run to the next.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

struct Turnstile<T> {
    state: Mutex<State<T>>,
    most_at_once: usize,
}

struct State<T> {
    shared: T,
    workers: Vec<Worker>,
    /// How many are at a job.
    busy: usize,
    is_closed: bool,
}

struct Worker {
    /// When its next turn is, unless it has left for good.
    due: Option<u64>,
    is_busy: bool,
    is_asleep: bool,
    bell: Arc<Condvar>,
}

/// One worker's right to turns. Dropping it lets the others go on without it.
pub struct Seat<T> {
    turnstile: Arc<Turnstile<T>>,
    number: usize,
}

/// The sole use of the shared value.
pub struct Turn<'a, T> {
    seat: &'a Seat<T>,
    state: MutexGuard<'a, State<T>>,
}

impl<T> State<T> {
    fn next(&self) -> Option<usize> {
        let clocks = self.workers.iter().zip(0..).filter_map(|(it, place)| Some((it.due?, place)));
        clocks.min().map(|(_, place)| place)
    }

    fn ring(&self) {
        let next = self.next().map(|place| &self.workers[place]);
        next.filter(|it| it.is_asleep).inspect(|it| it.bell.notify_one());
    }

    fn set_busy(&mut self, number: usize, is_busy: bool) {
        let was_busy = std::mem::replace(&mut self.workers[number].is_busy, is_busy);
        self.busy = self.busy + usize::from(is_busy) - usize::from(was_busy);
    }

    fn add(&mut self, due: u64) -> usize {
        let bell = Arc::default();
        self.workers.push(Worker { due: Some(due), is_busy: false, is_asleep: false, bell });
        self.workers.len() - 1
    }
}

impl<T> Seat<T> {
    /// The first seat at a new turnstile, at which no more than `most_at_once` are ever at a job.
    pub fn first(shared: T, most_at_once: usize) -> Self {
        let mut state = State { shared, workers: Vec::new(), busy: 0, is_closed: false };
        let (number, most_at_once) = (state.add(0), most_at_once.max(1));
        Self { turnstile: Arc::new(Turnstile { state: Mutex::new(state), most_at_once }), number }
    }

    /// How many were seated before it.
    pub fn number(&self) -> usize {
        self.number
    }

    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.turnstile.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(
        &self,
        mut state: MutexGuard<'a, State<T>>,
        until: impl Fn(&State<T>) -> bool,
    ) -> MutexGuard<'a, State<T>> {
        if !until(&state) {
            let bell = Arc::clone(&state.workers[self.number].bell);
            state.workers[self.number].is_asleep = true;
            state = bell.wait_while(state, |it| !until(it)).unwrap_or_else(PoisonError::into_inner);
            state.workers[self.number].is_asleep = false;
        }
        state
    }

    /// Ends its job, and waits for its turn.
    pub fn enter(&self) -> Turn<'_, T> {
        let mut state = self.lock();
        let was_full = state.busy >= self.turnstile.most_at_once;
        state.set_busy(self.number, false);
        if was_full {
            state.ring();
        }
        Turn { seat: self, state: self.wait(state, |it| it.next() == Some(self.number)) }
    }

    /// Closes the turnstile at its own turn, and waits until all the others have left for good.
    pub fn gather(&self) -> Turn<'_, T> {
        let mut state = self.enter().state;
        let due = state.workers[self.number].due.replace(u64::MAX);
        state.is_closed = true;
        state.ring();
        state = self.wait(state, |it| it.next() == Some(self.number));
        state.workers[self.number].due = due;
        Turn { seat: self, state }
    }
}

impl<T> Drop for Seat<T> {
    fn drop(&mut self) {
        let mut state = self.lock();
        state.set_busy(self.number, false);
        state.workers[self.number].due = None;
        // After a panic, nobody is left to gather the others.
        state.is_closed |= self.number == 0;
        state.ring();
    }
}

impl<T> Turn<'_, T> {
    /// Whether the others have been told to leave.
    pub fn is_closed(&self) -> bool {
        self.state.is_closed
    }

    /// How many have ever been seated.
    pub fn seated(&self) -> usize {
        self.state.workers.len()
    }

    /// A further seat, whose turn is next.
    pub fn add_seat(&mut self) -> Seat<T> {
        let now = self.state.workers[self.seat.number].due.unwrap_or(0);
        Seat { turnstile: Arc::clone(&self.seat.turnstile), number: self.state.add(now) }
    }

    /// Goes to a job that should take this long, as soon as a core is free for it.
    pub fn leave(self, time: u64) {
        let Self { seat, state } = self;
        let mut state = seat.wait(state, |it| it.busy < seat.turnstile.most_at_once);
        state.set_busy(seat.number, true);
        let due = &mut state.workers[seat.number].due;
        *due = due.map(|now| now + time.max(1));
        state.ring();
    }
}

impl<T> Deref for Turn<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.state.shared
    }
}

impl<T> DerefMut for Turn<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.state.shared
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::thread;
    use std::time::Duration;

    use super::Seat;

    /// Worker `n` says that its jobs take `n + 1`, though the first is the slowest.
    fn turns(most_at_once: usize) -> (Vec<usize>, usize) {
        let (busy, peak) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |seat: &Seat<Vec<usize>>| {
            for _ in 0..6 / (seat.number() + 1) {
                let mut turn = seat.enter();
                turn.push(seat.number());
                turn.leave(seat.number() as u64 + 1);
                peak.fetch_max(busy.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
                thread::sleep(Duration::from_millis(3 - seat.number() as u64));
                busy.fetch_sub(1, Ordering::SeqCst);
            }
        };
        let first = Seat::first(Vec::new(), most_at_once);
        let others = [(); 2].map(|()| first.enter().add_seat());
        let order = thread::scope(|scope| {
            others.into_iter().for_each(|seat| _ = scope.spawn(move || work(&seat)));
            work(&first);
            first.gather().clone()
        });
        (order, peak.into_inner())
    }

    #[test]
    fn turns_go_by_the_times_that_were_told_on_any_number_of_cores() {
        let by_clock = [0, 1, 2, 0, 0, 1, 0, 2, 0, 1, 0];
        for cores in 1..=3 {
            let (order, peak) = turns(cores);
            assert_eq!(order, by_clock);
            assert!(peak <= cores);
        }
    }
}
