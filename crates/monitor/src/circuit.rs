//! Truth values that wait on later steps.
//!
//! A value that isn't known yet is a gate over *promises*, which later steps keep. There is no
//! negation, so a gate is known exactly when its promises can no longer change it. Each gate
//! becomes known once and tells its readers then, which makes the work per gate constant.

/// A truth value, or the gate that will give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Wire(u32);

impl Wire {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    #[inline]
    pub fn of(value: bool) -> Self {
        Self(value.into())
    }

    #[inline]
    pub fn is_constant(self) -> bool {
        self.0 < 2
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Disjunction or conjunction. Each temporal operator and its dual differ only in this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Junction {
    Any,
    All,
}

impl Junction {
    /// The operand that decides the result alone.
    #[inline]
    pub fn decisive(self) -> Wire {
        Wire::of(self == Self::Any)
    }

    /// The operand that changes nothing.
    #[inline]
    pub fn neutral(self) -> Wire {
        Wire::of(self == Self::All)
    }

    #[inline]
    pub fn dual(self) -> Self {
        match self {
            Self::Any => Self::All,
            Self::All => Self::Any,
        }
    }
}

/// What a gate is waiting for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum State {
    Known(bool),
    Promised { at_end: bool },
    Copying(Wire),
    Joining(Junction, [Wire; 2]),
}

/// One input of one gate: twice the gate's index, plus the side. Constants read nothing, so 0 is free to end a list.
type Edge = u32;
const NO_EDGE: Edge = 0;

#[derive(Clone, Copy, Debug)]
struct Gate {
    state: State,
    first_reader: Edge,
    /// For each input, the next edge that reads the same wire.
    next_reader: [Edge; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    gates: Vec<Gate>,
    /// Gates that became known and have not yet told their readers.
    news: Vec<Wire>,
}

impl Circuit {
    pub fn new() -> Self {
        let mut circuit = Self { gates: Vec::new(), news: Vec::new() };
        circuit.add(State::Known(false));
        circuit.add(State::Known(true));
        circuit
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.gates.len()
    }

    #[inline]
    pub fn state(&self, wire: Wire) -> State {
        self.gates[wire.index()].state
    }

    /// The wire's value as a constant if it is known by now, and otherwise the wire.
    #[inline]
    pub fn read(&self, wire: Wire) -> Wire {
        if wire.is_constant() {
            return wire;
        }
        match self.state(wire) {
            State::Known(value) => Wire::of(value),
            _ => wire,
        }
    }

    /// A value that [`keep`](Self::keep) will supply, or that is `at_end` if the trace ends first.
    #[inline]
    pub fn promise(&mut self, at_end: Wire) -> Wire {
        self.add(State::Promised { at_end: at_end == Wire::TRUE })
    }

    #[inline]
    pub fn join(&mut self, junction: Junction, a: Wire, b: Wire) -> Wire {
        if (a.0 | b.0) < 2 {
            return Wire(if junction == Junction::Any { a.0 | b.0 } else { a.0 & b.0 });
        }
        self.join_gates(junction, a, b)
    }

    fn join_gates(&mut self, junction: Junction, a: Wire, b: Wire) -> Wire {
        let (a, b) = (self.read(a), self.read(b));
        if a == b || a == junction.decisive() || b == junction.neutral() {
            return a;
        }
        if b == junction.decisive() || a == junction.neutral() {
            return b;
        }
        let gate = self.add(State::Joining(junction, [a, b]));
        self.connect(a, gate, 0);
        self.connect(b, gate, 1);
        gate
    }

    /// Gives a promise its value.
    pub fn keep(&mut self, promise: Wire, value: Wire) {
        debug_assert!(matches!(self.state(promise), State::Promised { .. }));
        let value = self.read(value);
        if value.is_constant() {
            self.announce(promise, value == Wire::TRUE);
        } else {
            self.gates[promise.index()].state = State::Copying(value);
            self.connect(value, promise, 0);
        }
    }

    /// Ends the trace, after which every wire is known.
    pub fn end(&mut self) {
        for index in 0..self.gates.len() {
            if let State::Promised { at_end } = self.gates[index].state {
                self.announce(Wire(index as u32), at_end);
            }
        }
    }

    #[inline]
    fn add(&mut self, state: State) -> Wire {
        assert!(self.gates.len() < 1 << 31, "a monitor has more open values than it can number");
        self.gates.push(Gate { state, first_reader: NO_EDGE, next_reader: [NO_EDGE; 2] });
        Wire(self.gates.len() as u32 - 1)
    }

    #[inline]
    fn connect(&mut self, source: Wire, reader: Wire, side: usize) {
        let edge = reader.0 * 2 + side as u32;
        let next = std::mem::replace(&mut self.gates[source.index()].first_reader, edge);
        self.gates[reader.index()].next_reader[side] = next;
    }

    fn announce(&mut self, wire: Wire, value: bool) {
        // Without negation, a value can only cause the same value in its readers.
        self.gates[wire.index()].state = State::Known(value);
        let mut source = Some(wire);
        while let Some(known) = source {
            let mut edge = self.gates[known.index()].first_reader;
            while edge != NO_EDGE {
                let (reader, side) = (Wire(edge / 2), edge as usize % 2);
                let gate = &mut self.gates[reader.index()];
                edge = gate.next_reader[side];
                match gate.state {
                    State::Known(_) => {}
                    State::Joining(junction, inputs) if Wire::of(value) == junction.neutral() => {
                        gate.state = State::Copying(inputs[1 - side]);
                    }
                    _ => {
                        gate.state = State::Known(value);
                        self.news.push(reader);
                    }
                }
            }
            source = self.news.pop();
        }
    }
}
