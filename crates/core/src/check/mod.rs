//! Properties, and watching them over live play or a recorded trace.

mod explain;
mod instance;
mod shadow;
mod unseen;
mod watch;

use playproof_monitor::Formula;
use playproof_protocol::{KindId, Text};

use crate::expr::{Context, Expr, Variable};
use crate::finding::{Reading, Site};
use crate::goal::NamedId;
pub(crate) use unseen::likely_id;
pub use unseen::name_unseen;
pub use unseen::{is_misspelt, is_typo};
pub use watch::{Moment, Watch, gravest};

/// A property's last probe, if it has this name and no site, says in words why it broke.
pub const CAUSE: &str = "the cause";

/// A named temporal property with every name resolved.
#[derive(Debug)]
pub struct Property {
    /// Its name in results.
    pub name: Text,
    /// Where its formula is written.
    pub site: Site,
    /// Its temporal structure.
    pub formula: Formula,
    /// The conditions that the formula's atoms stand for.
    pub atoms: Vec<Expr>,
    /// The atoms again, as they would be if the agent saw everything. Empty if that can't matter.
    pub actual_atoms: Vec<Expr>,
    /// What to show when it doesn't hold.
    pub probes: Vec<Probe>,
    /// Conditions that must each hold at some step for the property to have checked anything.
    pub preconditions: Vec<Precondition>,
    /// If it is watched for each entity of a kind: the variable that takes the entity's id.
    pub per_entity: Option<(Variable, KindId)>,
    /// Whether it is a `sometimes`, which needs to hold on only one of all the subjects.
    pub is_sometimes: bool,
}

/// Something without which a property holds whatever the game does.
#[derive(Clone, Debug)]
pub struct Precondition {
    /// The condition.
    pub holds: Expr,
    /// What to say if it never does.
    pub complaint: String,
    /// The id that it is about, which may be a slip for one that was seen.
    pub id: Option<NamedId>,
}

/// A value that a check reads.
#[derive(Clone, Debug)]
pub struct Probe {
    /// What to call it.
    pub name: Text,
    /// Where it is read, if it can be drawn under the source.
    pub site: Option<Site>,
    /// How to read it.
    pub expr: Expr,
}

impl Probe {
    /// Its value now.
    pub fn read(&self, context: &Context<'_>) -> Reading {
        Reading {
            name: self.name.clone(),
            site: self.site.clone(),
            value: self.expr.value(context),
        }
    }
}
