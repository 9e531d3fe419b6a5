use std::fmt;

/// A string that is cheap to clone: names, ids and text values.
pub type Text = smol_str::SmolStr;

/// One field's value at one step.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No value: an empty cell, `null`, NaN, or something never seen.
    #[default]
    Missing,
    /// True or false.
    Bool(bool),
    /// A whole number, wide enough to hold signed and unsigned 64-bit ids exactly.
    Int(i128),
    /// Any other number. Build it with `Value::from`, which turns NaN into `Missing`.
    Float(f64),
    /// Text, or an entity's id.
    Text(Text),
}

impl Value {
    /// Whether there is no value.
    #[inline]
    pub fn is_missing(&self) -> bool {
        match self {
            Self::Missing => true,
            Self::Float(number) => number.is_nan(),
            _ => false,
        }
    }

    /// The value, if it is true or false.
    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => None,
        }
    }

    /// The value, if it is a whole number that fits.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Self::Int(number) => i64::try_from(*number).ok(),
            Self::Float(number) if number.fract() == 0.0 => i64::try_from(*number as i128).ok(),
            _ => None,
        }
    }

    /// The value, if it is a number.
    #[inline]
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            // The narrow conversion is one instruction; the wide one is a library call.
            Self::Int(number) => {
                Some(i64::try_from(*number).map_or_else(|_| *number as f64, |small| small as f64))
            }
            Self::Float(number) if !number.is_nan() => Some(*number),
            _ => None,
        }
    }

    /// The value, if it is text.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// Shows the value as a `.play` file would write it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("missing"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Float(number) if (1e-6..1e16).contains(&number.abs()) || *number == 0.0 => {
                number.fmt(f)
            }
            Self::Float(number) => write!(f, "{number:e}"),
            Self::Text(text) => write!(f, "{:?}", text.as_str()),
        }
    }
}

macro_rules! value_from {
    ($($source:ty),+ => |$it:ident| $value:expr) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from($it: $source) -> Self {
                $value
            }
        }
    )+};
}

value_from!(bool => |flag| Self::Bool(flag));
value_from!(i8, i16, i32, i64, u8, u16, u32, u64 => |number| Self::Int(number.into()));
value_from!(usize => |number| Self::Int(number as i128));
value_from!(f64 => |number| if number.is_nan() { Self::Missing } else { Self::Float(number) });
value_from!(f32 => |number| f64::from(number).into());
value_from!(&str, String => |text| Self::Text(text.into()));
value_from!(Text => |text| Self::Text(text));

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

/// What a field or an argument holds. Any field may also be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// True or false.
    Bool,
    /// A whole number.
    Int,
    /// Any number.
    Float,
    /// Text.
    Text,
    /// An entity's id, as text.
    Entity,
    /// Whatever a watch gives.
    Any,
}

impl Type {
    /// Whether a field of this type may hold `value`.
    #[inline]
    pub fn admits(self, value: &Value) -> bool {
        match value {
            _ if self == Self::Any => true,
            Value::Missing => true,
            Value::Bool(_) => self == Self::Bool,
            Value::Int(_) => matches!(self, Self::Int | Self::Float),
            Value::Float(number) => {
                self == Self::Float || (self == Self::Int && number.fract() == 0.0)
            }
            Value::Text(_) => matches!(self, Self::Text | Self::Entity),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "true or false",
            Self::Int => "a whole number",
            Self::Float => "a number",
            Self::Text => "text",
            Self::Entity => "an entity's id",
            Self::Any => "any value",
        })
    }
}

/// A declared field. Frames give values in the order of declaration.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The name that tests use.
    pub name: Text,
    /// What it holds.
    pub ty: Type,
}

impl Field {
    /// Declares a field.
    pub fn new(name: impl Into<Text>, ty: Type) -> Self {
        Self { name: name.into(), ty }
    }
}
