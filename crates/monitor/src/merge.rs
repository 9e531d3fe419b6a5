//! Recognising gates that compute the same function.
//!
//! While `eventually (q and eventually r)` waits for `r`, every `q` adds a gate, yet all of them
//! are among a handful of functions of two promises. A monotone function has exactly one minimal
//! disjunctive normal form, so that form identifies it.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::circuit::{Circuit, Junction, Wire};

/// A conjunction, as a set of positions in [`Form::leaves`].
type Term = u32;
const MAX_LEAVES: usize = Term::BITS as usize;
const MAX_TERMS: usize = 32;

/// Most forms are short, and making one must not cost several allocations.
type List<T> = SmallVec<[T; 8]>;

#[derive(Debug, PartialEq, Eq, Hash)]
struct Form {
    /// Sorted. Leaves that absorption removed stay listed: swapping a gate for one that reads
    /// other promises could close a loop once those promises are kept.
    leaves: List<Wire>,
    /// Sorted, and none contains another.
    terms: List<Term>,
}

impl Form {
    fn leaf(wire: Wire) -> Self {
        Self { leaves: smallvec![wire], terms: smallvec![1] }
    }

    /// `None` if the result is too large to be worth comparing.
    fn join(junction: Junction, a: &Self, b: &Self) -> Option<Self> {
        let mut leaves: List<Wire> = a.leaves.iter().chain(&b.leaves).copied().collect();
        leaves.sort_unstable();
        leaves.dedup();
        if leaves.len() > MAX_LEAVES {
            return None;
        }
        let (a, b) = (a.terms_over(&leaves), b.terms_over(&leaves));
        let mut candidates: List<Term> = match junction {
            Junction::Any => a.into_iter().chain(b).collect(),
            Junction::All => a.iter().flat_map(|x| b.iter().map(move |y| x | y)).collect(),
        };
        // A subset is never numerically greater, so each term meets those that absorb it first.
        candidates.sort_unstable();
        let mut terms: List<Term> = List::new();
        for candidate in candidates {
            if terms.iter().all(|term| term & !candidate != 0) {
                if terms.len() == MAX_TERMS {
                    return None;
                }
                terms.push(candidate);
            }
        }
        Some(Self { leaves, terms })
    }

    fn terms_over(&self, leaves: &[Wire]) -> List<Term> {
        // Both lists are sorted, so each leaf comes after the one before.
        let (mut places, mut place) = ([0; MAX_LEAVES], 0);
        for (own, leaf) in places.iter_mut().zip(&self.leaves) {
            place += leaves[place..].iter().take_while(|other| *other < leaf).count();
            *own = place as u8;
        }
        let renumber = |&term: &Term| {
            let (mut rest, mut moved) = (term, 0);
            while rest != 0 {
                moved |= 1 << places[rest.trailing_zeros() as usize];
                rest &= rest - 1;
            }
            moved
        };
        self.terms.iter().map(renumber).collect()
    }
}

/// Builds gates, reusing an earlier one wherever it is equivalent. The maps are never iterated.
#[derive(Default)]
pub(crate) struct Merger {
    joined: FxHashMap<(Junction, Wire, Wire), Wire>,
    /// A wire that is absent here is a leaf.
    forms: FxHashMap<Wire, Rc<Form>>,
    gates: FxHashMap<Rc<Form>, Wire>,
}

impl Merger {
    pub fn join(&mut self, circuit: &mut Circuit, junction: Junction, a: Wire, b: Wire) -> Wire {
        if a == b {
            return a;
        }
        let key = (junction, a.min(b), a.max(b));
        if let Some(&gate) = self.joined.get(&key) {
            return gate;
        }
        let form = Rc::new(self.form_of_join(junction, a, b));
        let gate = *self.gates.entry(Rc::clone(&form)).or_insert_with(|| {
            let gate = circuit.join(junction, a, b);
            self.forms.insert(gate, form);
            gate
        });
        self.joined.insert(key, gate);
        gate
    }

    fn form_of_join(&mut self, junction: Junction, a: Wire, b: Wire) -> Form {
        loop {
            let form = |wire, leaf| self.forms.get(&wire).map_or(leaf, |form| &**form);
            let leaves = [a, b].map(Form::leaf);
            if let Some(joined) = Form::join(junction, form(a, &leaves[0]), form(b, &leaves[1])) {
                return joined;
            }
            // Large operands are opaque from here on, so a chain that repeats one still collapses.
            self.forms.remove(&a);
            self.forms.remove(&b);
        }
    }
}
