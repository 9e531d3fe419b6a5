//! The interleaved agents of one trace.

use std::borrow::Cow;
use std::collections::HashMap;

use playproof_input::{Diagnostic, composed};
use playproof_protocol::{Text, Value};

use crate::refuse_total;

const MOST_GROUPS: usize = 100_000;

pub(crate) struct Group {
    pub name: Text,
    /// Its latest time in nanoseconds.
    pub time: i128,
    /// Its latest values, which is all that holding them takes.
    pub values: Vec<Value>,
}

impl Group {
    pub const NO_TIME: i128 = i128::MIN;
}

/// Groups are numbered in the order of their first rows.
pub(crate) struct Groups {
    pub all: Vec<Group>,
    numbers: HashMap<Text, usize>,
    width: usize,
}

impl Groups {
    pub fn new(width: usize) -> Self {
        Self { all: Vec::new(), numbers: HashMap::new(), width }
    }

    pub fn number(&mut self, name: &str) -> Result<usize, Diagnostic> {
        if let Some(number) = self.numbers.get(name) {
            return Ok(*number);
        }
        if let Cow::Owned(name) = composed(name) {
            return self.number(&name);
        }
        refuse_total(name)?;
        if self.all.len() == MOST_GROUPS {
            let message = format!("it has more different values than the limit of {MOST_GROUPS}");
            return Err(Diagnostic::error(message).help("`--by` takes a column that names agents"));
        }
        self.numbers.insert(name.into(), self.all.len());
        let values = vec![Value::Missing; self.width];
        self.all.push(Group { name: name.into(), time: Group::NO_TIME, values });
        Ok(self.all.len() - 1)
    }
}
