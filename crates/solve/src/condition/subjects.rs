//! What a condition reads.

use std::collections::BTreeSet;

use playproof_core::belief::Known;
use playproof_core::expr::{EntityPart, Expr, Live, Part, Variable};
use playproof_protocol::{KindId, Text, Value};

use super::Condition;

/// The entities that a mention stands for.
#[derive(Clone, Debug, PartialEq)]
enum Whom {
    Id(Text),
    Kind(KindId),
    Anyone,
}

#[derive(Clone, Debug)]
enum Reading {
    /// Only that it exists, or something that isn't one of its fields.
    Presence,
    Nearness,
    Field(std::sync::Arc<[Option<usize>]>),
}

/// What a condition reads.
#[derive(Clone, Debug, Default)]
pub struct Subjects {
    mentions: Vec<(Whom, Reading)>,
    /// Whether it reads anything but entities: the agent, the game, or something computed.
    pub reads_beyond_entities: bool,
    /// Whether it may depend on exactly where the agent stands.
    pub reads_position: bool,
}

impl Subjects {
    pub fn of(condition: &Condition) -> Self {
        let ids = condition.bindings.iter().filter_map(|(variable, value)| match value {
            Value::Text(id) => Some((*variable, Whom::Id(id.clone()))),
            _ => None,
        });
        let mut subjects = Self::default();
        subjects.gather(&condition.expr, &mut ids.collect());
        subjects
    }

    /// The ids that it spells out.
    pub fn ids(&self) -> BTreeSet<&Text> {
        let whoms = self.mentions.iter().map(|(whom, _)| whom);
        whoms.filter_map(|whom| if let Whom::Id(id) = whom { Some(id) } else { None }).collect()
    }

    pub fn names(&self, known: &Known) -> bool {
        self.readings(known).next().is_some()
    }

    /// Whether seeing `known` may not be enough.
    pub fn wants_near(&self, known: &Known) -> bool {
        self.readings(known).any(|reading| matches!(reading, Reading::Nearness))
    }

    /// The fields of `known` that it reads by name.
    pub fn fields(&self, known: &Known) -> impl Iterator<Item = usize> {
        self.readings(known).filter_map(|reading| match reading {
            Reading::Field(places) => *places.get(known.kind().0)?,
            _ => None,
        })
    }

    fn readings(&self, known: &Known) -> impl Iterator<Item = &Reading> {
        let mentions = self.mentions.iter().filter(|(whom, _)| match whom {
            Whom::Id(id) => id == known.id(),
            Whom::Kind(kind) => known.is_a(*kind),
            Whom::Anyone => true,
        });
        mentions.map(|(_, reading)| reading)
    }

    fn gather(&mut self, expr: &Expr, scope: &mut Vec<(Variable, Whom)>) {
        let operands: &[Expr] = match expr {
            Expr::Constant(_) | Expr::Column(_) | Expr::Variable(_) => &[],
            Expr::Live(live) => return self.gather_live(live, scope),
            Expr::Negate(x) | Expr::Absolute(x) | Expr::Not(x) | Expr::Known(x) => {
                std::slice::from_ref(x)
            }
            Expr::Arithmetic(_, pair) | Expr::Compare(_, pair) => &**pair,
            Expr::And(terms) | Expr::Or(terms) => terms,
            Expr::Inside(_, position) => &**position,
            Expr::Tracked(_) | Expr::Started(_) => return self.read_anything(),
        };
        operands.iter().for_each(|operand| self.gather(operand, scope));
    }

    fn gather_live(&mut self, live: &Live, scope: &mut Vec<(Variable, Whom)>) {
        let (id, reading) = match live {
            Live::Entity(id, EntityPart::Field(places)) => (id, Reading::Field(places.clone())),
            Live::Entity(id, EntityPart::Destroyed) | Live::Near(id) => (id, Reading::Nearness),
            Live::Entity(id, _) => (id, Reading::Presence),
            Live::Distance(id) => {
                self.reads_position = true;
                (id, Reading::Nearness)
            }
            Live::Each(_, variable, kind, condition) => {
                self.mentions.push((Whom::Kind(*kind), Reading::Presence));
                scope.push((*variable, Whom::Kind(*kind)));
                self.gather(condition, scope);
                scope.pop();
                return;
            }
            Live::Custom(_) | Live::Computed(_) | Live::Actual(_) => return self.read_anything(),
            _ => {
                self.reads_position |= matches!(live, Live::Me(Part::Axis(_)));
                return self.reads_beyond_entities = true;
            }
        };
        let whom = match id {
            Expr::Constant(Value::Text(id)) => Some(Whom::Id(id.clone())),
            Expr::Variable(it) => {
                scope.iter().rfind(|(bound, _)| bound == it).map(|it| it.1.clone())
            }
            _ => None,
        };
        self.gather(id, scope);
        self.mentions.push((whom.unwrap_or(Whom::Anyone), reading));
    }

    fn read_anything(&mut self) {
        (self.reads_beyond_entities, self.reads_position) = (true, true);
        self.mentions.push((Whom::Anyone, Reading::Nearness));
    }
}
