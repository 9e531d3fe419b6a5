use std::cmp::Ordering;

use playproof_monitor::Truth;
use playproof_protocol::Value;
use unicode_normalization::UnicodeNormalization;

/// An operation on two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Arithmetic {
    Add,
    Subtract,
    /// `+` and `-` where one side is a trace's time.
    AddTimes,
    SubtractTimes,
    Multiply,
    /// `7 / 2` is 3.5.
    Divide,
    /// The result has the sign of the divisor, as in spreadsheets and Python.
    Remainder,
    Least,
    Greatest,
}

/// A comparison of two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Contains,
}

impl Arithmetic {
    /// The result: exact for whole numbers, and missing for a missing operand or a zero divisor.
    pub fn apply(self, a: &Value, b: &Value) -> Value {
        if let (Value::Int(a), Value::Int(b)) = (a, b)
            && let Some(exact) = self.on_whole_numbers(*a, *b)
        {
            return Value::Int(exact);
        }
        let (Some(x), Some(y)) = (a.as_f64(), b.as_f64()) else { return Value::Missing };
        match self {
            Self::Add => (x + y).into(),
            Self::Subtract => (x - y).into(),
            Self::AddTimes => as_timestamps(x + y, x, y).into(),
            Self::SubtractTimes => as_timestamps(x - y, x, y).into(),
            Self::Multiply => (x * y).into(),
            Self::Divide | Self::Remainder if y == 0.0 => Value::Missing,
            Self::Divide => (x / y).into(),
            Self::Remainder => {
                let rest = x % y;
                if rest != 0.0 && (rest < 0.0) != (y < 0.0) { rest + y } else { rest }.into()
            }
            Self::Least => if order(a, b) == Some(Ordering::Greater) { b } else { a }.clone(),
            Self::Greatest => if order(a, b) == Some(Ordering::Less) { b } else { a }.clone(),
        }
    }

    fn on_whole_numbers(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Self::Add | Self::AddTimes => a.checked_add(b),
            Self::Subtract | Self::SubtractTimes => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => (a.checked_rem(b)? == 0).then(|| a / b),
            Self::Remainder => {
                let rest = a.checked_rem(b)?;
                Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
            }
            Self::Least => Some(a.min(b)),
            Self::Greatest => Some(a.max(b)),
        }
    }
}

/// A float holds the seconds since 1970 to the microsecond, and its further digits are noise. Left
/// in, they make two times that are 100 ms apart differ by 0.10000014.
#[inline]
fn as_timestamps(result: f64, x: f64, y: f64) -> f64 {
    if (1e9..4e9).contains(&x.abs().max(y.abs())) { (result * 1e6).round() / 1e6 } else { result }
}

impl Comparison {
    /// The result, which is unknown if either side is missing.
    #[inline]
    pub fn apply(self, a: &Value, b: &Value) -> Truth {
        match (order(a, b), self) {
            (_, Self::Contains) => contains(a, b),
            (Some(order), Self::Equal) => order.is_eq().into(),
            (Some(order), Self::NotEqual) => order.is_ne().into(),
            (Some(order), Self::Less) => order.is_lt().into(),
            (Some(order), Self::LessOrEqual) => order.is_le().into(),
            (Some(order), Self::Greater) => order.is_gt().into(),
            (Some(order), Self::GreaterOrEqual) => order.is_ge().into(),
            (None, _) if a.is_missing() || b.is_missing() => Truth::Unknown,
            (None, Self::Equal) => Truth::False,
            (None, Self::NotEqual) => Truth::True,
            (None, _) => Truth::Unknown,
        }
    }
}

#[inline]
fn order(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        (Value::Int(whole), Value::Float(real)) => order_exactly(*whole, a.as_f64()?, *real),
        (Value::Float(real), Value::Int(whole)) => {
            order_exactly(*whole, b.as_f64()?, *real).map(Ordering::reverse)
        }
        (Value::Bool(a), Value::Bool(b)) => Some(a.cmp(b)),
        (Value::Text(a), Value::Text(b)) => Some(order_text(a, b)),
        // Columns of no stated type may write flags as 0 and 1.
        (Value::Bool(flag), _) => b.as_f64().and_then(|b| f64::from(*flag).partial_cmp(&b)),
        (_, Value::Bool(flag)) => a.as_f64().and_then(|a| a.partial_cmp(&f64::from(*flag))),
        _ => None,
    }
}

fn contains(text: &Value, part: &Value) -> Truth {
    let (Some(text), Some(part)) = (text.as_str(), part.as_str()) else { return Truth::Unknown };
    if text.is_ascii() && part.is_ascii() {
        return text.contains(part).into();
    }
    text.nfc().collect::<String>().contains(&part.nfc().collect::<String>()).into()
}

/// An accent is the same whether it is part of its letter or, as macOS stores it, follows it.
fn order_text(a: &str, b: &str) -> Ordering {
    if a.is_ascii() && b.is_ascii() { a.cmp(b) } else { a.nfc().cmp(b.nfc()) }
}

/// Rounding a large whole number can make it equal to a real number that it is not equal to.
#[inline]
fn order_exactly(whole: i128, rounded: f64, real: f64) -> Option<Ordering> {
    match rounded.partial_cmp(&real)? {
        Ordering::Equal if real >= i128::MAX as f64 => Some(Ordering::Less),
        Ordering::Equal if real.abs() >= (1u64 << 53) as f64 => Some(whole.cmp(&(real as i128))),
        order => Some(order),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_past_two_to_the_53_compare_exactly() {
        let (odd, even) = (Value::Int((1 << 53) + 1), Value::Int(1 << 53));
        assert_eq!(Comparison::Equal.apply(&odd, &even), Truth::False);
        assert_eq!(Comparison::Greater.apply(&odd, &Value::Float(2f64.powi(53))), Truth::True);
        assert_eq!(Comparison::Equal.apply(&Value::Float(2f64.powi(53)), &even), Truth::True);
    }

    /// The expected values are Python's.
    #[test]
    fn division_and_remainder_work_as_testers_expect() {
        let apply = |op: Arithmetic, a: i32, b: i32| op.apply(&a.into(), &b.into());
        assert_eq!(apply(Arithmetic::Divide, 7, 2), Value::Float(3.5));
        assert_eq!(apply(Arithmetic::Divide, 8, 2), Value::Int(4));
        assert_eq!(apply(Arithmetic::Remainder, -7, 3), Value::Int(2));
        assert_eq!(apply(Arithmetic::Remainder, 7, -3), Value::Int(-2));
        assert_eq!(Arithmetic::Remainder.apply(&(-7.5).into(), &2.into()), Value::Float(0.5));
    }

    #[test]
    fn a_zero_divisor_gives_a_missing_value_and_overflow_does_not_wrap() {
        assert_eq!(Arithmetic::Divide.apply(&1.into(), &0.into()), Value::Missing);
        assert_eq!(Arithmetic::Remainder.apply(&1.into(), &0.into()), Value::Missing);
        let sum = Arithmetic::Add.apply(&Value::Int(i128::MAX), &Value::Int(i128::MAX));
        assert_eq!(sum, Value::Float(2f64.powi(128)));
    }
}
