//! Copying the part of a circuit that is still needed, which keeps memory from growing.

use crate::circuit::{Circuit, State, Wire};
use crate::merge::Merger;

pub(crate) struct Sweep<'a> {
    old: &'a Circuit,
    new: Circuit,
    moved: Vec<Option<Wire>>,
    stack: Vec<Wire>,
    merger: Option<Merger>,
    visits: usize,
}

impl<'a> Sweep<'a> {
    /// With `merge`, gates that compute the same function become one, at a higher cost.
    pub fn new(old: &'a Circuit, merge: bool) -> Self {
        Self {
            old,
            new: Circuit::new(),
            moved: vec![None; old.len()],
            stack: Vec::new(),
            merger: merge.then(Merger::default),
            visits: 0,
        }
    }

    /// Copies a wire and all that it waits on, and points it at the copy.
    pub fn carry(&mut self, wire: &mut Wire) {
        self.visits += 1;
        self.stack.push(*wire);
        while let Some(&next) = self.stack.last() {
            if self.moved[next.index()].is_none() {
                match self.copy(next) {
                    Ok(copy) => self.moved[next.index()] = Some(copy),
                    Err(input) => {
                        self.stack.push(input);
                        continue;
                    }
                }
            }
            self.stack.pop();
        }
        self.follow(wire);
    }

    /// Points a promise at its copy. False if nothing carried so far waits on it.
    pub fn follow(&self, wire: &mut Wire) -> bool {
        self.moved[wire.index()].map(|copy| *wire = copy).is_some()
    }

    /// The new circuit, and how many wires were carried to it.
    pub fn finish(self) -> (Circuit, usize) {
        (self.new, self.visits)
    }

    /// The gate's copy, or an input that has to be copied first.
    fn copy(&mut self, wire: Wire) -> Result<Wire, Wire> {
        let moved = |input: Wire| self.moved[input.index()].ok_or(input);
        Ok(match self.old.state(wire) {
            State::Known(value) => Wire::of(value),
            State::Promised { at_end } => self.new.promise(Wire::of(at_end)),
            State::Copying(input) => moved(input)?,
            State::Joining(junction, [a, b]) => {
                let (a, b) = (moved(a)?, moved(b)?);
                match &mut self.merger {
                    Some(merger) => merger.join(&mut self.new, junction, a, b),
                    None => self.new.join(junction, a, b),
                }
            }
        })
    }
}
