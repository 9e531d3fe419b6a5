//! The values that a test tries for one of the game's parameters.

use playproof_protocol::{Param, Text, Type, Value};

use super::place_at;
use crate::content::value_at;
use crate::ontology::{Kind, Shape};

/// A parameter that a test varies.
#[derive(Clone, Debug)]
pub struct Varied {
    /// The parameter.
    pub key: Text,
    /// Its values.
    pub domain: Domain,
}

/// Some values, in an order from the simplest on.
#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    /// Whole numbers, with both ends.
    Whole(i64, i64),
    /// Any numbers between two.
    Real(f64, f64),
    /// These values, of which there is at least one.
    Listed(Vec<Value>),
}

impl Domain {
    /// The numbers from `least` to `greatest`, if there are some and not endlessly many.
    pub fn between(least: f64, greatest: f64, is_whole: bool) -> Option<Self> {
        let (least, greatest) =
            if is_whole { (least.ceil(), greatest.floor()) } else { (least, greatest) };
        ((greatest - least).is_finite() && least <= greatest).then_some(match is_whole {
            true => Self::Whole(least as i64, greatest as i64),
            false => Self::Real(least, greatest),
        })
    }

    /// All that a game declares, if that is bounded.
    pub fn declared(param: &Param) -> Option<Self> {
        match (param.ty, param.range) {
            _ if !param.choices.is_empty() => Some(Self::Listed(param.choices.clone())),
            (Type::Bool, _) => Some(Self::Listed(vec![false.into(), true.into()])),
            (Type::Int | Type::Float, Some((least, greatest))) => {
                Self::between(least, greatest, param.ty == Type::Int)
            }
            _ => None,
        }
    }

    /// All that a field of the ontology takes, if that is bounded.
    pub fn of_shape(shape: &Shape) -> Option<Self> {
        match (&shape.choices, &shape.kind, shape.ends()) {
            (Some(choices), ..) => {
                Some(Self::Listed(choices.iter().map(|it| value_at(it, &[])).collect()))
            }
            (_, Kind::Several(_), _) => Self::of_shape(&super::content::usual_item(shape)),
            (_, Kind::Bool, _) => Some(Self::Listed(vec![false.into(), true.into()])),
            (_, kind, [Some(least), Some(greatest)]) => {
                Self::between(least, greatest, matches!(kind, Kind::Whole))
            }
            _ => None,
        }
    }

    /// The value that a fraction from 0 to 1 stands for. Each has an equal share.
    pub fn at(&self, fraction: f64) -> Value {
        match self {
            Self::Whole(least, greatest) => {
                let (least, greatest) = (i128::from(*least), i128::from(*greatest));
                let offset = (fraction * (greatest - least + 1) as f64) as i128;
                Value::Int(if fraction >= 1.0 { greatest } else { (least + offset).min(greatest) })
            }
            Self::Real(least, greatest) => {
                (least * (1.0 - fraction) + greatest * fraction).clamp(*least, *greatest).into()
            }
            Self::Listed(values) => values[place_at(fraction, values.len())].clone(),
        }
    }

    /// A fraction that stands for `value`, if it is one of these.
    pub fn fraction_of(&self, value: &Value) -> Option<f64> {
        let fraction = match self {
            Self::Whole(least, greatest) => {
                (value.as_i64()? as f64 - *least as f64 + 0.5)
                    / (*greatest as f64 - *least as f64 + 1.0)
            }
            Self::Real(least, greatest) if least == greatest => {
                (value.as_f64()? == *least).then_some(0.0)?
            }
            Self::Real(least, greatest) => (value.as_f64()? - least) / (greatest - least),
            Self::Listed(values) => {
                let is_it = |it: &Value| {
                    it == value || (it.as_f64().is_some() && it.as_f64() == value.as_f64())
                };
                (values.iter().position(is_it)? as f64 + 0.5) / values.len() as f64
            }
        };
        (0.0..=1.0).contains(&fraction).then_some(fraction)
    }

    /// The values at and next to its ends and in its middle, or all that are listed.
    pub fn edges(&self) -> Vec<Value> {
        let mut values: Vec<Value> = match self {
            Self::Listed(values) => values.clone(),
            Self::Real(..) => [0.0, 0.5, 1.0].map(|fraction| self.at(fraction)).into(),
            Self::Whole(least, greatest) => {
                let near = [
                    *least,
                    least.saturating_add(1),
                    least.midpoint(*greatest),
                    greatest.saturating_sub(1),
                    *greatest,
                ];
                let mut near = near.map(|it| it.clamp(*least, *greatest));
                near.sort_unstable();
                near.map(Value::from).into()
            }
        };
        values.dedup();
        values
    }

    /// Values that are simpler than `value`, the simplest first.
    pub fn simpler_than(&self, value: &Value) -> Vec<Value> {
        let Some(own) = self.fraction_of(value) else { return Vec::new() };
        let mut values: Vec<Value> = match (self, value.as_i64()) {
            (Self::Listed(values), _) => values[..place_at(own, values.len())].into(),
            (Self::Whole(least, _), Some(whole)) => {
                let gaps =
                    std::iter::successors(Some(i128::from(whole) - i128::from(*least)), |gap| {
                        Some(gap / 2)
                    });
                gaps.take_while(|gap| *gap > 0)
                    .map(|gap| Value::Int(i128::from(whole) - gap))
                    .collect()
            }
            _ => [0.0, 0.5, 0.75, 0.9].map(|share| self.at(own * share)).into(),
        };
        values.retain(|it| it != value);
        values.dedup();
        values
    }
}
