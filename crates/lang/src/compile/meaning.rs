//! What a term can stand for, and making a value of it.

use std::fmt;
use std::sync::Arc;

use playproof_core::expr::{Area, EntityPart, Expr, Live};
use playproof_core::finding::Site;
use playproof_protocol::{KindId, Type, Value};

use super::logic::Logic;
use super::scope::Scope;
use super::{Column, Compiler, Wanted};
use crate::syntax::ast::Term;
use crate::{Result, error_at};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Bool,
    Number,
    Text,
    /// An entity's id, and its kind where that is known before play.
    Entity(Option<KindId>),
    /// The number of one of the system's messages.
    Message,
    /// Not known before play.
    Any,
}

pub enum Meaning {
    Value(Expr, Ty),
    Logic(Logic),
    /// A trace's column, or the start of a nested one's name. Its use decides how it is read.
    Path(String),
    Area(Arc<Area>),
    Entities(KindId),
    Me,
    Game,
    Agent(usize),
    /// `entity(id)`.
    Entity(Expr, Option<KindId>),
    /// `truth(id)`.
    Truth(Expr, Option<KindId>),
}

impl Ty {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Bool,
            Value::Int(_) | Value::Float(_) => Self::Number,
            Value::Text(_) => Self::Text,
            _ => Self::Any,
        }
    }

    fn wanted(self) -> Wanted {
        match self {
            Self::Bool => Wanted::Bool,
            Self::Number => Wanted::Number,
            Self::Text | Self::Entity(_) => Wanted::Text,
            Self::Message | Self::Any => Wanted::Any,
        }
    }

    pub fn fits(self, other: Self) -> bool {
        self == Self::Any || other == Self::Any || self.wanted() == other.wanted()
    }
}

impl From<Type> for Ty {
    fn from(declared: Type) -> Self {
        match declared {
            Type::Bool => Self::Bool,
            Type::Int | Type::Float => Self::Number,
            Type::Text => Self::Text,
            Type::Entity => Self::Entity(None),
            _ => Self::Any,
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::Text => "text",
            Self::Entity(_) => "an entity's id",
            Self::Message => "a message",
            Self::Any => "a value",
        })
    }
}

impl Meaning {
    pub fn ty(&self) -> Ty {
        match self {
            Self::Value(_, ty) => *ty,
            Self::Logic(_) => Ty::Bool,
            Self::Entity(_, kind) => Ty::Entity(*kind),
            _ => Ty::Any,
        }
    }
}

impl Compiler<'_> {
    /// Compiles `term` as a value of the wanted type, and gives the type it really has.
    pub(super) fn value(&mut self, term: &Term, scope: &Scope, want: Ty) -> Result<(Expr, Ty)> {
        let meaning = self.meaning(term, scope, want)?;
        self.as_value(meaning, &term.site, want)
    }

    pub(super) fn number(&mut self, term: &Term, scope: &Scope) -> Result<Expr> {
        Ok(self.value(term, scope, Ty::Number)?.0)
    }

    /// Compiles `term` as an entity's id, which need not be that of a known entity.
    pub(super) fn id(&mut self, term: &Term, scope: &Scope) -> Result<(Expr, Option<KindId>)> {
        match self.meaning(term, scope, Ty::Entity(None))? {
            Meaning::Entity(id, kind) => Ok((id, kind)),
            meaning => match self.as_value(meaning, &term.site, Ty::Entity(None))? {
                (id, Ty::Entity(kind)) => Ok((id, kind)),
                (id, _) => Ok((id, None)),
            },
        }
    }

    pub(super) fn as_value(
        &mut self,
        meaning: Meaning,
        site: &Site,
        want: Ty,
    ) -> Result<(Expr, Ty)> {
        let refuse = |what: &str, help: String| {
            Err(error_at(site, format!("expected {want}, but this is {what}")).help(help))
        };
        let (expr, ty) = match meaning {
            Meaning::Value(expr, ty) => (expr, ty),
            Meaning::Logic(logic) => match logic.into_expr() {
                Some(expr) => (expr, Ty::Bool),
                None => {
                    return Err(error_at(site, "a temporal operator can't be used here")
                        .help("it belongs in a `property`; use `wait until`, `prev(...)` or an aggregate here"));
                }
            },
            Meaning::Path(name) => {
                let column = self.column(&name, want, site, None);
                self.reads(name, Some(site), &column);
                (column, want)
            }
            Meaning::Entity(id, kind) => {
                (Live::Entity(id, EntityPart::Id).into(), Ty::Entity(kind))
            }
            Meaning::Truth(id, kind) => (Live::Truth(id, EntityPart::Id).into(), Ty::Entity(kind)),
            Meaning::Area(_) => {
                return refuse("an area", "use `inside(...)` or `covered(...)`".into());
            }
            Meaning::Entities(_) => {
                return refuse(
                    "a list of entities",
                    "use `count(...)`, `any(...)` or `all(...)`".into(),
                );
            }
            Meaning::Me | Meaning::Game | Meaning::Agent(_) => {
                return refuse("a whole state", format!("name a field: `{}.FIELD`", site.text()));
            }
        };
        if !ty.fits(want) {
            return Err(error_at(site, format!("expected {want}, but this is {ty}")));
        }
        Ok((expr, ty))
    }

    pub(super) fn column(
        &mut self,
        name: &str,
        want: Ty,
        site: &Site,
        help: Option<&'static str>,
    ) -> Expr {
        let wanted = want.wanted();
        let places = self.column_places.entry(name.into()).or_default();
        let listed = places.iter().copied().find(|place| self.columns[*place].wanted == wanted);
        Expr::Column(listed.unwrap_or_else(|| {
            places.push(self.columns.len());
            self.columns.push(Column { name: name.into(), wanted, site: site.clone(), help });
            self.columns.len() - 1
        }))
    }
}
