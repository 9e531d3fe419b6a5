//! The switches and flags that a search has seen, kept up to date step by step.

use std::ops::Range;

use playproof_core::belief::Known;
use playproof_core::navigate::is_gate;
use playproof_protocol::{Type, Value};

use super::wiring::{FIRST_VALUE, Flag};
use crate::bits::Bits;
use crate::model::Model;
use crate::survey::{Scene, latch};

#[derive(Clone)]
pub struct Switch {
    pub entity: usize,
    /// Its own fields, as the search last left them.
    pub fields: Vec<Value>,
}

#[derive(Clone)]
pub struct Knowledge {
    pub switches: Vec<Switch>,
    /// What opens each gate, and the fields that the condition reads.
    pub flags: Vec<Flag>,
    /// For each entity, its flags.
    pub flags_of: Vec<Range<usize>>,
    /// The unknowns that count now: the first value, and each switch operated an odd number of times.
    pub parity: Bits,
    /// The flags that have been looked at since the parity last changed.
    looked_at: Bits,
    latest: usize,
    /// The switches operated on this branch, in order.
    pub history: Vec<usize>,
    /// An earlier model. It only shapes guesses.
    pub prior: Option<Model>,
}

impl Knowledge {
    pub fn new(prior: Option<Model>) -> Self {
        let (parity, looked_at) = (Bits::only(FIRST_VALUE), Bits::default());
        Self {
            switches: Vec::new(),
            flags: Vec::new(),
            flags_of: Vec::new(),
            parity,
            looked_at,
            latest: 0,
            history: Vec::new(),
            prior,
        }
    }

    /// Lists the entities that are new.
    pub fn enrol(&mut self, scene: &Scene<'_>) {
        for (entity, known) in scene.recalled.known().iter().enumerate().skip(self.flags_of.len()) {
            let (kind, first) = (scene.kind(entity), self.flags.len());
            let latch =
                latch(kind).filter(|_| is_gate(&scene.recalled.belief, known)).map(|it| it.0);
            let mut fields: Vec<usize> = scene.survey.subjects.fields(known).chain(latch).collect();
            fields.retain(|field| kind.fields[*field].ty == Type::Bool && !kind.moves);
            fields.sort_unstable();
            fields.dedup();
            for field in fields {
                let mut flag = Flag::new(entity, field, Bits::default());
                if value_of(known, field) {
                    flag.suspect(FIRST_VALUE);
                }
                self.flags.push(flag);
            }
            self.flags_of.push(first..self.flags.len());
            if kind.operated_by.is_some() {
                self.switches.push(Switch { entity, fields: known.state().fields().to_vec() });
                self.recall(scene, self.switches.len() - 1..self.switches.len(), 0..first);
            }
            self.recall(scene, 0..self.switches.len(), first..self.flags.len());
        }
    }

    /// Expects of these switches and flags what the earlier model says.
    fn recall(&mut self, scene: &Scene<'_>, switches: Range<usize>, flags: Range<usize>) {
        let Some(prior) = self.prior.as_ref().filter(|_| !flags.is_empty()) else { return };
        for switch in switches {
            let id = scene.id(self.switches[switch].entity);
            let Some(old) = prior.switches.iter().find(|old| old.id == *id) else { continue };
            for flag in &mut self.flags[flags.clone()] {
                let is_latch = latch(scene.kind(flag.entity)).is_some_and(|it| it.0 == flag.field);
                if is_latch && old.flips.iter().any(|id| id == scene.id(flag.entity)) {
                    flag.suspect(switch + 1);
                }
            }
        }
    }

    /// Takes in the flags in sight, and tells whether any wasn't as guessed.
    pub fn look(&mut self, scene: &Scene<'_>) -> bool {
        let mut is_surprised = false;
        for &entity in scene.recalled.visible() {
            let known = &scene.recalled.known()[entity];
            for place in self.flags_of[entity].clone().filter(|_| known.in_sight()) {
                let (flag, is_new) = (&mut self.flags[place], self.looked_at.set(place, true));
                let value = value_of(known, flag.field);
                let differs = flag.guess.dot(&self.parity) != value;
                if (is_new || differs) && !flag.is_erratic {
                    flag.observe(&self.parity, value, self.latest);
                    is_surprised |= differs;
                }
            }
        }
        is_surprised
    }

    pub fn flip(&mut self, switch: usize) {
        self.parity.flip(switch + 1);
        self.history.push(switch);
        (self.looked_at, self.latest) = (Bits::default(), switch + 1);
    }

    /// Notes a switch's own fields, and tells whether they have changed.
    pub fn refresh(&mut self, scene: &Scene<'_>, switch: usize) -> bool {
        let Switch { entity, fields } = &mut self.switches[switch];
        let now = scene.recalled.known()[*entity].state().fields();
        let differs = fields != now;
        now.clone_into(fields);
        differs
    }

    /// Goes back to where the search began.
    pub fn rewind(&mut self, scene: &Scene<'_>) {
        (self.parity, self.looked_at) = (Bits::only(FIRST_VALUE), Bits::default());
        self.history.clear();
        (0..self.switches.len()).for_each(|switch| _ = self.refresh(scene, switch));
    }

    /// The flag that opens a gate, and its value when the gate is open.
    pub fn latch_of(&self, scene: &Scene<'_>, gate: usize) -> Option<(usize, bool)> {
        let (field, open) = latch(scene.kind(gate))?;
        Some((self.flag_of(gate, field)?, open))
    }

    pub fn flag_of(&self, entity: usize, field: usize) -> Option<usize> {
        self.flags_of[entity].clone().find(|flag| self.flags[*flag].field == field)
    }

    /// Puts the guesses into the recollection, so that routes rely on them.
    pub fn predict(&self, scene: &mut Scene<'_>) {
        let guess = |flag: &Flag| (flag.entity, flag.field, flag.guess.dot(&self.parity));
        scene.recalled.suppose(self.flags.iter().map(guess));
    }
}

fn value_of(known: &Known, field: usize) -> bool {
    known.state().fields()[field] == Value::Bool(true)
}
