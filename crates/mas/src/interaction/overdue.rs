//! Who has waited too long for whom, without a look at every open conversation in every step.

use std::collections::{BTreeMap, BTreeSet};

use playproof_protocol::Text;

/// The step at which a wait is overdue, and a number of its own.
pub type Ticket = (u64, u64);

#[derive(Clone, Default)]
pub struct Overdue {
    /// Each wait's waiter and debtor.
    coming: BTreeMap<Ticket, [Text; 2]>,
    passed: BTreeMap<Ticket, [Text; 2]>,
    /// How many overdue answers each waiter is owed by each debtor.
    debts: BTreeMap<Text, BTreeMap<Text, usize>>,
    /// The pairs that came into `debts` at the latest step.
    fresh: Vec<[Text; 2]>,
    issued: u64,
}

impl Overdue {
    pub fn add(&mut self, step: u64, agents: [Text; 2]) -> Ticket {
        self.issued += 1;
        self.coming.insert((step, self.issued), agents);
        (step, self.issued)
    }

    pub fn remove(&mut self, ticket: Ticket) {
        self.coming.remove(&ticket);
        let Some([waiter, debtor]) = self.passed.remove(&ticket) else { return };
        let owed = self.debts.get_mut(&waiter).expect("it was counted");
        if owed.get_mut(&debtor).is_some_and(|count| std::mem::replace(count, *count - 1) == 1) {
            owed.remove(&debtor);
        }
        if owed.is_empty() {
            self.debts.remove(&waiter);
        }
    }

    pub fn pass_to(&mut self, step: u64) {
        self.fresh.clear();
        while let Some(first) = self.coming.first_entry().filter(|it| it.key().0 <= step) {
            let (ticket, agents) = first.remove_entry();
            let owed = self.debts.entry(agents[0].clone()).or_default();
            let count = owed.entry(agents[1].clone()).or_default();
            *count += 1;
            if *count == 1 {
                self.fresh.push(agents.clone());
            }
            self.passed.insert(ticket, agents);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.passed.is_empty()
    }

    /// Whether a wait that has just become overdue closes a ring.
    pub fn has_new_ring(&self) -> bool {
        self.fresh.iter().any(|[waiter, debtor]| {
            let (mut seen, mut ahead) = (BTreeSet::new(), vec![debtor]);
            while let Some(agent) = ahead.pop() {
                if agent == waiter {
                    return true;
                }
                let next = self.debts.get(agent).into_iter().flat_map(BTreeMap::keys);
                ahead.extend(next.filter(|it| seen.insert(*it)));
            }
            false
        })
    }
}
