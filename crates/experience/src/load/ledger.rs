//! Who held the player's attention, and for how long.

use std::collections::VecDeque;
use std::sync::Arc;

use playproof_protocol::Text;

use crate::seconds;

/// The account of attention over one task. Kinds of event are numbered by priority, highest first,
/// and of those under way only the highest holds attention. Times count from the task's start.
#[derive(Clone, Debug)]
pub struct Ledger {
    names: Arc<[Text]>,
    window: i64,
    now: i64,
    kinds: Vec<Kind>,
    /// The stretches of attention within the window: start, end and kind.
    recent: VecDeque<(i64, i64, usize)>,
    peak_end: i64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Kind {
    open: u64,
    held_until: i64,
    events: u64,
    /// Attention over the task, in the window, and in the window that had the most.
    attention: [i64; 3],
}

/// The stretch of time that a load is taken over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// The task so far.
    Task,
    /// The sliding window that ends now.
    Window,
    /// The window with the highest load so far.
    Peak,
}

impl Ledger {
    /// An empty account, with a sliding window of so many nanoseconds.
    pub fn new(names: Arc<[Text]>, window: i64) -> Self {
        let kinds = vec![Kind::default(); names.len()];
        Self { names, window, now: 0, kinds, recent: VecDeque::new(), peak_end: 0 }
    }

    /// The kinds' names.
    pub fn names(&self) -> &Arc<[Text]> {
        &self.names
    }

    /// The task's length so far.
    pub fn now(&self) -> i64 {
        self.now
    }

    /// The window's length.
    pub fn window(&self) -> i64 {
        self.window
    }

    /// So many events begin now, and last until they are closed.
    pub fn open(&mut self, kind: usize, events: u32) {
        self.kinds[kind].events += u64::from(events);
        self.kinds[kind].open += u64::from(events);
    }

    /// So many events end now.
    pub fn close(&mut self, kind: usize, events: u32) {
        self.kinds[kind].open = self.kinds[kind].open.saturating_sub(events.into());
    }

    /// How many events of this kind wait to be closed.
    pub fn unclosed(&self, kind: usize) -> u64 {
        self.kinds[kind].open
    }

    /// So many events begin now, and end by themselves.
    pub fn hold(&mut self, kind: usize, events: u32, length: i64) {
        let kind = &mut self.kinds[kind];
        kind.events += u64::from(events);
        kind.held_until = kind.held_until.max(self.now.saturating_add(length));
    }

    /// Lets time pass.
    pub fn advance(&mut self, to: i64) {
        while self.now < to {
            let from = self.now;
            let holder = self.kinds.iter().position(|it| it.open > 0 || it.held_until > from);
            self.now = match holder.map(|kind| self.kinds[kind]) {
                Some(Kind { open: 0, held_until, .. }) => held_until.min(to),
                _ => to,
            };
            if let Some(kind) = holder {
                self.attend(kind, from);
            }
            self.slide();
        }
    }

    fn attend(&mut self, kind: usize, from: i64) {
        self.kinds[kind].attention[Span::Task as usize] += self.now - from;
        self.kinds[kind].attention[Span::Window as usize] += self.now - from;
        match self.recent.back_mut() {
            Some((_, end, last)) if (*end, *last) == (from, kind) => *end = self.now,
            _ => self.recent.push_back((from, self.now, kind)),
        }
    }

    /// The busiest window ends where a stretch of attention does, so none is missed between calls.
    fn slide(&mut self) {
        let edge = self.now - self.window;
        while let Some((start, end, kind)) = self.recent.front_mut().filter(|it| it.0 < edge) {
            self.kinds[*kind].attention[Span::Window as usize] -= edge.min(*end) - *start;
            *start = edge;
            if *end <= edge {
                self.recent.pop_front();
            }
        }
        if self.attention(Span::Window) > self.attention(Span::Peak) {
            self.peak_end = self.now;
            for Kind { attention, .. } in &mut self.kinds {
                attention[Span::Peak as usize] = attention[Span::Window as usize];
            }
        }
    }

    /// The time for which any event held attention.
    pub fn attention(&self, span: Span) -> i64 {
        self.kinds.iter().map(|kind| kind.attention[span as usize]).sum()
    }

    /// The time for which one kind did over the task, and its number of events.
    pub fn share(&self, kind: usize) -> (i64, u64) {
        (self.kinds[kind].attention[Span::Task as usize], self.kinds[kind].events)
    }

    /// The number of events of all kinds.
    pub fn events(&self) -> u64 {
        self.kinds.iter().map(|kind| kind.events).sum()
    }

    /// The share of the time that attention was held. A task of no length has none.
    pub fn load(&self, span: Span) -> Option<f64> {
        let length = if span == Span::Task { self.now } else { self.window };
        (length > 0).then(|| self.attention(span) as f64 / length as f64)
    }

    /// The events behind a load, in words, the most demanding first.
    pub fn culprits(&self, span: Span) -> String {
        let time = |kind: &Kind| kind.attention[span as usize];
        let mut kinds: Vec<_> = self.names.iter().zip(&self.kinds).collect();
        kinds.retain(|(_, kind)| span == Span::Task || time(kind) > 0);
        kinds.sort_by_key(|(_, kind)| std::cmp::Reverse(time(kind)));
        let words = |(name, kind): &(&Text, &Kind)| match (span, kind.events) {
            (Span::Task, 1) => format!("{name} {} s (1 event)", seconds(time(kind))),
            (Span::Task, events) => format!("{name} {} s ({events} events)", seconds(time(kind))),
            _ => format!("{name} {} s", seconds(time(kind))),
        };
        let list = kinds.iter().map(words).reduce(|a, b| format!("{a}, {b}"));
        let end = if span == Span::Peak { self.peak_end } else { self.now };
        let start = if span == Span::Task { 0 } else { (end - self.window).max(0) };
        let list = list.unwrap_or_else(|| "no event".into());
        format!("{list}, from {} s to {} s", seconds(start), seconds(end))
    }

    /// Every value that stands for the whole task, by its name in results.
    pub fn measures(&self) -> Vec<(String, f64)> {
        let Some((task, peak)) = self.load(Span::Task).zip(self.load(Span::Peak)) else {
            return Vec::new();
        };
        let mut all = vec![
            ("load.task".into(), task),
            ("load.peak".into(), peak),
            ("load.time".into(), seconds(self.now)),
            ("load.attention".into(), seconds(self.attention(Span::Task))),
            ("load.events".into(), self.events() as f64),
        ];
        for (kind, name) in self.names.iter().enumerate() {
            let (attention, events) = self.share(kind);
            all.push((format!("load.{name}.attention"), seconds(attention)));
            all.push((format!("load.{name}.events"), events as f64));
        }
        all
    }

    /// The same account without the window's contents. It can be read, but not advanced.
    pub(crate) fn statement(&self) -> Self {
        Self {
            names: Arc::clone(&self.names),
            kinds: self.kinds.clone(),
            recent: VecDeque::new(),
            ..*self
        }
    }
}

#[cfg(test)]
mod tests {
    use playproof_core::random::Random;

    use super::*;

    /// The oracle paints each unit of time with the first kind that covers it.
    #[test]
    fn it_agrees_with_painting_the_timeline() {
        const LENGTH: usize = 60;
        for seed in 0..300 {
            let mut random = Random::new(seed, 0);
            let window = 1 + random.below(20);
            let mut ledger =
                Ledger::new(["a".into(), "b".into(), "c".into()].into(), window as i64);
            let (mut painted, mut now) = ([usize::MAX; LENGTH], 0);
            while now < LENGTH {
                let (kind, length) = (random.below(3), random.below(9));
                ledger.advance(now as i64);
                ledger.hold(kind, 1, length as i64);
                painted.iter_mut().skip(now).take(length).for_each(|it| *it = kind.min(*it));
                now += random.below(12);
            }
            ledger.advance(LENGTH as i64);
            for kind in 0..3 {
                let time = painted.iter().filter(|it| **it == kind).count();
                assert_eq!(ledger.share(kind).0, time as i64);
            }
            let busy = |part: &[usize]| part.iter().filter(|it| **it < 3).count() as i64;
            assert_eq!(ledger.attention(Span::Window), busy(&painted[LENGTH - window..]));
            assert_eq!(Some(ledger.attention(Span::Peak)), painted.windows(window).map(busy).max());
        }
    }
}
