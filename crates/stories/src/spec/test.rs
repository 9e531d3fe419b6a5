//! What a story can say about one belief's value. Logs hold only text, so types are read off it.

use std::cmp::Ordering;

use playproof_core::expr::Comparison;
use playproof_lang::Wanted;
use playproof_protocol::Value;

/// A condition on a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    /// The text is exactly this.
    Text(String),
    /// It is the same flag, or the same number however that is written.
    Equal(Value),
    /// It is a number that lies on this side of the limit.
    Order(Comparison, Value),
    Not(Box<Test>),
}

impl Test {
    /// The test for `is WORD`.
    pub fn equal_to(word: &str) -> Self {
        flag(word).or_else(|| number(word)).map_or_else(|| Self::Text(word.to_owned()), Self::Equal)
    }

    /// No test holds of a belief without a value.
    pub fn holds(&self, text: &str) -> bool {
        !is_unset(text)
            && match self {
                Self::Text(wanted) => text == wanted,
                Self::Equal(wanted @ Value::Bool(_)) => flag(text).as_ref() == Some(wanted),
                Self::Equal(wanted) => order(text, wanted) == Some(Ordering::Equal),
                Self::Order(comparison, limit) => {
                    order(text, limit).is_some_and(|order| match comparison {
                        Comparison::Less => order.is_lt(),
                        Comparison::Greater => order.is_gt(),
                        Comparison::LessOrEqual => order.is_le(),
                        _ => order.is_ge(),
                    })
                }
                Self::Not(test) => !test.holds(text),
            }
    }
}

pub(crate) fn is_unset(text: &str) -> bool {
    matches!(text, "" | "null")
}

/// The value that an expression reads. Text of another type is missing.
pub(crate) fn typed(text: &str, wanted: Wanted) -> Value {
    let value = match wanted {
        _ if is_unset(text) => None,
        Wanted::Bool => flag(text),
        Wanted::Number => number(text),
        Wanted::Text => Some(text.into()),
        Wanted::Any => flag(text).or_else(|| number(text)).or_else(|| Some(text.into())),
    };
    value.unwrap_or_default()
}

pub(crate) fn flag(text: &str) -> Option<Value> {
    let is = |word| text.eq_ignore_ascii_case(word);
    (is("true") || is("false")).then(|| is("true").into())
}

pub(crate) fn number(text: &str) -> Option<Value> {
    let float = || text.parse().ok().filter(|float: &f64| !float.is_nan()).map(Value::Float);
    text.parse().ok().map(Value::Int).or_else(float)
}

fn order(text: &str, other: &Value) -> Option<Ordering> {
    match (number(text)?, other) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (a, b) => a.as_f64()?.partial_cmp(&b.as_f64()?),
    }
}
