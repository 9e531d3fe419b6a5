//! Checking the names that expressions read against a machine.

use playproof_core::expr::Expr;
use playproof_core::finding::Site;
use playproof_input::suggestion;
use playproof_lang::machine::{STATE, TRANSITION};
use playproof_lang::{Column, Wanted, error_at};
use playproof_protocol::Value;

use crate::Result;
use crate::machine::{Machine, Slot};

/// What a message calls the sort of a value.
pub(crate) fn sort_of(value: &Value) -> &'static str {
    match value {
        Value::Missing => "missing",
        Value::Bool(_) => "true or false",
        Value::Text(_) => "text",
        _ => "a number",
    }
}

impl Machine {
    /// What each column stands for.
    pub(crate) fn resolve(&self, columns: &[Column]) -> Result<Vec<Slot>> {
        columns.iter().map(|column| self.slot(column)).collect()
    }

    fn slot(&self, Column { name, wanted, site, .. }: &Column) -> Result<Slot> {
        let mut variables = self.variables.iter();
        let slot =
            match variables.position(|it| it.name == *name || it.truth.as_ref() == Some(name)) {
                Some(place) => Slot::Variable(place),
                None if name == STATE => Slot::State,
                None if name == TRANSITION => Slot::Transition,
                None => {
                    let names = self.variables.iter().map(|it| it.name.as_str());
                    return Err(error_at(site, format!("the model has no `{name}`"))
                        .help(suggestion(name, names.chain([STATE, TRANSITION]))));
                }
            };
        let needed = match wanted {
            Wanted::Bool => Value::Bool(true),
            Wanted::Number => Value::Int(0),
            Wanted::Text => Value::from(""),
            Wanted::Any => return Ok(slot),
        };
        match (self.sort_in(slot), sort_of(&needed)) {
            (is, needed) if is == needed => Ok(slot),
            (is, needed) => Err(error_at(site, format!("`{name}` is {is}, not {needed}"))),
        }
    }

    fn sort_in(&self, slot: Slot) -> &'static str {
        match slot {
            Slot::Variable(place) => sort_of(&self.variables[place].first),
            Slot::State | Slot::Transition => "text",
        }
    }

    /// Refuses a comparison that has one answer whatever happens: `always state != "mneu"`.
    pub(crate) fn check_comparisons(&self, expr: &Expr, slots: &[Slot], site: &Site) -> Result<()> {
        match expr {
            Expr::Not(inner) => self.check_comparisons(inner, slots, site),
            Expr::And(terms) | Expr::Or(terms) => {
                terms.iter().try_for_each(|term| self.check_comparisons(term, slots, site))
            }
            Expr::Compare(_, pair) => match &**pair {
                [Expr::Column(column), Expr::Constant(Value::Text(name))]
                | [Expr::Constant(Value::Text(name)), Expr::Column(column)] => {
                    self.check_name(slots[*column], name, site)
                }
                [Expr::Column(a), Expr::Column(b)] => {
                    match [a, b].map(|it| self.sort_in(slots[*it])) {
                        [a, b] if a == b => Ok(()),
                        [a, b] => {
                            Err(error_at(site, format!("can't compare: one is {a}, the other {b}")))
                        }
                    }
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn check_name(&self, slot: Slot, name: &str, site: &Site) -> Result<()> {
        let (what, names): (_, Vec<&str>) = match slot {
            Slot::Variable(_) => return Ok(()),
            Slot::Transition if name.is_empty() => return Ok(()),
            Slot::Transition => (TRANSITION, self.transitions.iter().map(|it| &*it.name).collect()),
            Slot::State => (STATE, self.states.iter().map(|it| &*it.name).collect()),
        };
        if names.contains(&name) {
            return Ok(());
        }
        Err(error_at(site, format!("the model has no {what} `{name}`"))
            .help(suggestion(name, names)))
    }
}
