//! The small pieces that messages are made of.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Command, Point, Text, Type, Value};

/// A JSON object, with its keys in their order and none of them twice.
#[derive(Clone, Debug, PartialEq)]
pub struct Named<T>(pub Vec<(Text, T)>);

impl<T> Named<T> {
    /// Whether it has no keys.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<(Text, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (Text, T)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, item)| (name, item)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Pairs<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Pairs<T> {
            type Value = Named<T>;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object, by name")
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Named<T>, A::Error> {
                let mut pairs = Vec::new();
                while let Some(pair) = map.next_entry()? {
                    if pairs.len() == MOST_KEYS {
                        return Err(de::Error::custom(format!("more than {MOST_KEYS} names")));
                    }
                    pairs.push(pair);
                }
                match repeated(&pairs) {
                    Some(name) => Err(de::Error::custom(format!("`{name}` is given twice"))),
                    None => Ok(Named(pairs)),
                }
            }
        }
        deserializer.deserialize_map(Pairs(PhantomData))
    }
}

const MOST_KEYS: usize = 100_000;

fn repeated<T>(pairs: &[(Text, T)]) -> Option<&Text> {
    if pairs.len() <= 16 {
        let is_repeat = |index: &usize| pairs[..*index].iter().any(|it| it.0 == pairs[*index].0);
        return (1..pairs.len()).find(is_repeat).map(|index| &pairs[index].0);
    }
    let mut seen = std::collections::HashSet::new();
    pairs.iter().map(|(name, _)| name).find(|name| !seen.insert(*name))
}

/// Writes an infinity as text, since JSON has no such number. The decoder reads it back.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Missing => serializer.serialize_unit(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Int(number) => match i64::try_from(*number) {
                Ok(small) => serializer.serialize_i64(small),
                Err(_) => serializer.serialize_i128(*number),
            },
            Self::Float(f64::INFINITY) => serializer.serialize_str("inf"),
            Self::Float(f64::NEG_INFINITY) => serializer.serialize_str("-inf"),
            Self::Float(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Scalar;
        impl Visitor<'_> for Scalar {
            type Value = Value;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number, text, true, false or null")
            }
            fn visit_unit<E>(self) -> Result<Value, E> {
                Ok(Value::Missing)
            }
            fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
                Ok(flag.into())
            }
            fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
                Ok(number.into())
            }
            fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
                Ok(number.into())
            }
            fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
                Ok(number.into())
            }
            fn visit_str<E>(self, text: &str) -> Result<Value, E> {
                Ok(text.into())
            }
        }
        deserializer.deserialize_any(Scalar)
    }
}

/// What `value` means in a place that holds `ty`.
pub(crate) fn typed(value: Value, ty: Type) -> Value {
    match (ty, value.as_str()) {
        (Type::Float | Type::Any, Some("inf")) => Value::Float(f64::INFINITY),
        (Type::Float | Type::Any, Some("-inf")) => Value::Float(f64::NEG_INFINITY),
        _ => value,
    }
}

/// Reads an optional whole number, which engines without integers write as `3.0`.
pub(super) fn whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    let value = Value::deserialize(deserializer)?;
    match value.as_i64().and_then(|number| u64::try_from(number).ok()) {
        None if !value.is_missing() => {
            Err(de::Error::custom(format!("expected a whole number from 0, not {value}")))
        }
        number => Ok(number),
    }
}

/// A position: `[x, y, z]`, or `[x, z]` where y is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct At(pub Point);

impl Serialize for At {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Whole coordinates are the rule on grids, and are shorter and faster without `.0`.
        let short = |number: f64| match number as i32 {
            whole if f64::from(whole).to_bits() == number.to_bits() => Value::from(whole),
            _ => Value::Float(number),
        };
        let Point { x, y, z } = self.0;
        if !(x.is_finite() && y.is_finite() && z.is_finite()) {
            return Err(serde::ser::Error::custom(format!("{} is not a position", self.0)));
        }
        [x, y, z].map(short).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for At {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Coordinates;
        impl<'de> Visitor<'de> for Coordinates {
            type Value = At;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a position, [x, y, z] or [x, z]")
            }
            fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<At, A::Error> {
                let (mut numbers, mut count) = ([0.0; 3], 0);
                while let Some(number) = seq.next_element::<f64>()? {
                    if let Some(slot) = numbers.get_mut(count) {
                        *slot = number;
                    }
                    count += 1;
                }
                match (count, numbers) {
                    (2, [x, z, _]) => Ok(At(Point::new(x, 0.0, z))),
                    (3, [x, y, z]) => Ok(At(Point::new(x, y, z))),
                    _ => Err(de::Error::invalid_length(count, &self)),
                }
            }
        }
        deserializer.deserialize_seq(Coordinates)
    }
}

/// What one agent does in one step.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Command"))]
#[serde(deny_unknown_fields, expecting = "a command")]
pub(super) struct CommandForm {
    action: Text,
    #[serde(default)]
    args: Vec<Value>,
}

impl Serialize for Command {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        CommandForm { action: self.action.clone(), args: self.args.clone() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let CommandForm { action, args } = CommandForm::deserialize(deserializer)?;
        Ok(Self { action, args })
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
