//! A condition in the terms that a learnt model has.

use playproof_core::expr::{EntityPart, Expr, GamePart, Live};
use playproof_protocol::{Text, Value};

use super::Condition;

/// Its parts must all hold.
#[derive(Default)]
pub struct Outline {
    /// The entities to get near.
    pub near: Vec<Text>,
    /// The entities of which a true-or-false field must have this value.
    pub flags: Vec<(Text, bool)>,
    pub ends_game: bool,
}

impl Condition {
    /// Its outline, if it is a conjunction of such parts.
    pub(crate) fn outline(&self) -> Option<Outline> {
        let mut outline = Outline::default();
        self.add_to(&mut outline, &self.expr, true).map(|()| outline)
    }

    fn add_to(&self, outline: &mut Outline, expr: &Expr, value: bool) -> Option<()> {
        match expr {
            Expr::Not(inner) => return self.add_to(outline, inner, !value),
            Expr::And(terms) if value => {
                return terms.iter().try_for_each(|term| self.add_to(outline, term, true));
            }
            Expr::Live(live) => match &**live {
                Live::Near(id) if value => outline.near.push(self.id(id)?),
                Live::Entity(id, EntityPart::Field(_)) => outline.flags.push((self.id(id)?, value)),
                Live::Game(GamePart::Won | GamePart::Over) if value => outline.ends_game = true,
                _ => return None,
            },
            _ => return None,
        }
        Some(())
    }

    fn id(&self, expr: &Expr) -> Option<Text> {
        let value = match expr {
            Expr::Constant(value) => value,
            Expr::Variable(it) => &self.bindings.iter().rfind(|(bound, _)| bound == it)?.1,
            _ => return None,
        };
        if let Value::Text(id) = value { Some(id.clone()) } else { None }
    }
}
