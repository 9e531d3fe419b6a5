//! A truth table in place of the machine, for a response that reads a few atoms of one step.

use crate::Truth;
use crate::circuit::{Junction, Wire};
use crate::program::{Op, Program, Slot};

const MAX_ATOMS: usize = 6;

/// One bit for each combination of atoms.
type Column = u64;

#[derive(Clone, Debug)]
pub(crate) struct Table {
    atoms: Vec<usize>,
    /// Excused, answered, triggered.
    columns: [Column; 3],
}

impl Table {
    /// `None` if the slots need a temporal operator or too many atoms.
    pub fn of(program: &Program, slots: [Slot; 3]) -> Option<Self> {
        let needed = program.needed_by(slots);
        let mut atoms = Vec::new();
        let mut columns: Vec<Column> = vec![0; needed.len()];
        for (slot, op) in program.ops.iter().enumerate().filter(|(slot, _)| needed[*slot]) {
            columns[slot] = match *op {
                Op::Constant(value) => rows_where(|_| value == Wire::TRUE),
                Op::Literal { atom, positive } => {
                    if !atoms.contains(&atom) {
                        atoms.push(atom);
                    }
                    let bit = atoms.iter().take(MAX_ATOMS).position(|other| *other == atom)?;
                    rows_where(|row| (row >> bit & 1 == 1) == positive)
                }
                Op::Join(Junction::Any, a, b) => columns[a] | columns[b],
                Op::Join(Junction::All, a, b) => columns[a] & columns[b],
                _ => return None,
            };
        }
        atoms.reverse();
        Some(Self { atoms, columns: slots.map(|slot| columns[slot]) })
    }

    /// The slots' values, unless an atom is missing.
    #[inline(always)]
    pub fn look_up(&self, atoms: &[Truth]) -> Option<[bool; 3]> {
        let mut row = 0;
        for &atom in &self.atoms {
            let truth = *atoms.get(atom).filter(|truth| **truth != Truth::Unknown)?;
            row = 2 * row + (truth as u32 & 1);
        }
        Some(self.columns.map(|column| column.wrapping_shr(row) & 1 == 1))
    }
}

fn rows_where(holds: impl Fn(u32) -> bool) -> Column {
    (0..Column::BITS).filter(|&row| holds(row)).map(|row| 1 << row).sum()
}
