//! The values that a field takes.

use std::fmt;
use std::sync::Arc;

use playproof_protocol::Text;
use regex::Regex;

use crate::Json;
use crate::content::is_same;

/// A type, and the limits within it.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    /// The type.
    pub kind: Kind,
    /// Whether `null` will do too.
    pub is_nullable: bool,
    /// The only values, if they are listed.
    pub choices: Option<Vec<Json>>,
    /// The least number.
    pub low: Option<Bound>,
    /// The greatest number.
    pub high: Option<Bound>,
    /// The least length of a text or a list.
    pub shortest: usize,
    /// The greatest.
    pub longest: Option<usize>,
    /// What a text must match.
    pub patterns: Vec<Regex>,
    /// What else a value must be.
    pub forms: Vec<Form>,
    /// A text to use in content, where letters at random won't do.
    pub sample: Option<&'static str>,
    /// The concepts that an object must be besides that of its `kind`.
    pub also: Vec<Text>,
    /// How many items of a list must be of a narrower shape.
    pub quotas: Vec<Arc<Quota>>,
}

/// A demand on a value that has a name.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// What the value must be, in words.
    pub name: &'static str,
    /// Whether it is.
    pub takes: fn(&Json) -> bool,
}

/// OWL's qualified cardinality. The other items of the list may be anything.
#[derive(Clone, Debug)]
pub struct Quota {
    /// The items that count.
    pub item: Shape,
    /// How many there must be.
    pub least: usize,
    /// How many there may be.
    pub most: Option<usize>,
}

/// A type of value.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub enum Kind {
    #[default]
    Any,
    Bool,
    Whole,
    Number,
    Text,
    Concept(Text),
    List(Box<Shape>),
    /// A list, or a single item without brackets, as for an OWL property with no upper cardinality.
    Several(Box<Shape>),
}

/// One end of a range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    /// Where it is.
    pub at: f64,
    /// Whether that number itself is outside.
    pub is_exclusive: bool,
}

impl Shape {
    pub(super) fn of(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// The least and the greatest number that it takes, where it has them.
    pub fn ends(&self) -> [Option<f64>; 2] {
        let is_whole = matches!(self.kind, Kind::Whole);
        let least = |Bound { at, is_exclusive }| match (is_whole, is_exclusive) {
            (true, true) => at.floor() + 1.0,
            (true, false) => at.ceil(),
            (false, true) => at.next_up(),
            (false, false) => at,
        };
        [self.low.map(least), self.high.map(|high| 0.0 - least(Bound { at: -high.at, ..high }))]
    }

    /// The shape of its items, if it is a list.
    pub fn item(&self) -> Option<&Shape> {
        match &self.kind {
            Kind::List(item) | Kind::Several(item) => Some(item),
            _ => None,
        }
    }

    /// The concepts that it must be, if it is an object.
    pub fn concepts(&self) -> impl Iterator<Item = &Text> + Clone {
        let first = if let Kind::Concept(name) = &self.kind { Some(name) } else { None };
        first.into_iter().chain(&self.also)
    }

    /// The shape of those of its items that count toward `quota`, unless there can be none.
    pub fn item_for(&self, quota: &Quota) -> Option<Shape> {
        let mut item = self.item()?.clone();
        item.narrow(&quota.item).ok().map(|()| item)
    }

    /// Keeps only the values that `other` takes too, or says why the types have none in common.
    pub(super) fn narrow(&mut self, other: &Self) -> Result<(), String> {
        let takes_null = |it: &Self| it.is_nullable || matches!(it.kind, Kind::Any);
        self.is_nullable =
            (self.is_nullable || other.is_nullable) && takes_null(self) && takes_null(other);
        match (&mut self.kind, &other.kind) {
            (Kind::Any, kind) | (Kind::Number, kind @ Kind::Whole) => self.kind = kind.clone(),
            (Kind::List(own), Kind::List(item)) | (Kind::Several(own), Kind::Several(item)) => {
                own.narrow(item)?;
            }
            (Kind::Concept(own), Kind::Concept(name)) if own != name => {
                self.also.push(name.clone())
            }
            (_, Kind::Any) | (Kind::Whole, Kind::Number) => {}
            (own, kind) if std::mem::discriminant(own) == std::mem::discriminant(kind) => {}
            (own, kind) => return Err(format!("must be both {own} and {kind}")),
        }
        self.choices = match (self.choices.take(), &other.choices) {
            (Some(own), Some(others)) => {
                Some(own.into_iter().filter(|a| others.iter().any(|b| is_same(a, b))).collect())
            }
            (own, others) => own.or_else(|| others.clone()),
        };
        let tighter = |a: Option<Bound>, b: Option<Bound>, sign: f64| {
            let rank = |it: &Bound| (it.at * sign, it.is_exclusive);
            a.into_iter().chain(b).reduce(|a, b| if rank(&b) > rank(&a) { b } else { a })
        };
        self.low = tighter(self.low, other.low, 1.0);
        self.high = tighter(self.high, other.high, -1.0);
        self.shortest = self.shortest.max(other.shortest);
        self.longest = self.longest.into_iter().chain(other.longest).min();
        self.patterns.extend(other.patterns.iter().cloned());
        self.forms.extend(&other.forms);
        self.sample = self.sample.or(other.sample);
        self.also.extend(other.also.iter().cloned());
        // A field that is inherited along many paths would otherwise double at each.
        self.also.sort();
        self.also.dedup();
        self.patterns.sort_by(|a, b| a.as_str().cmp(b.as_str()));
        self.patterns.dedup_by(|a, b| a.as_str() == b.as_str());
        self.forms.sort_by_key(|it| it.name);
        self.forms.dedup_by_key(|it| it.name);
        let is_new = |it: &&Arc<Quota>| !self.quotas.iter().any(|own| Arc::ptr_eq(own, it));
        self.quotas.extend(other.quotas.iter().filter(is_new).cloned().collect::<Vec<_>>());
        Ok(())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Any => "any value",
            Self::Bool => "true or false",
            Self::Whole => "a whole number",
            Self::Number => "a number",
            Self::Text => "text",
            Self::List(_) | Self::Several(_) => "a list",
            Self::Concept(name) if name.contains('.') => "an object",
            Self::Concept(name) => return write!(f, "a `{name}`"),
        })
    }
}
