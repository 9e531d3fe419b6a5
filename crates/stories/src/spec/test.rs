//! What a story can say about one belief's value. Logs hold only text, so types are read off it.

use playproof_core::expr::Comparison;
use playproof_input::composed;
use playproof_lang::Wanted;
use playproof_monitor::Truth;
use playproof_protocol::Value;
use playproof_traces::means_no_value;
pub(crate) use playproof_traces::plain_number as number;

/// A condition on a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    /// The text is exactly this.
    Text(String),
    /// It is the same flag, or the same number however that is written.
    Equal(Value),
    /// It is this text, or the flag or number that the text may stand for: `yes` or `0,5`.
    Either(String, Value),
    /// It is a number that lies on this side of the limit.
    Order(Comparison, Value),
    Not(Box<Test>),
    /// It is any value at all, which a step about others goes on to use.
    Known,
}

impl Test {
    /// The test for `is WORD`.
    pub fn equal_to(word: &str) -> Self {
        match (true_or_false(word).or_else(|| number(word)), flag_word(word)) {
            (Some(value), _) => Self::Equal(value),
            (None, Some(flag)) => Self::Either(word.to_owned(), flag),
            (None, None) => Self::text(word),
        }
    }

    /// The test for `is "TEXT"`. A table's `3,4` reaches it as `3.4`.
    pub fn text(text: &str) -> Self {
        let is_decimal = text.split_once(',').is_some_and(|(_, fraction)| fraction.len() != 3);
        match is_decimal.then(|| number(&text.replace(',', "."))).flatten() {
            Some(value) => Self::Either(text.to_owned(), value),
            None => Self::Text(composed(text).into_owned()),
        }
    }

    /// No test holds of a belief without a value.
    pub fn holds(&self, text: &str) -> bool {
        let is = |comparison: Comparison, value: Option<Value>, other| {
            value.is_some_and(|value| comparison.apply(&value, other) == Truth::True)
        };
        let scalar = |text: &str| flag_word(text).or_else(|| number(text));
        !is_unset(text)
            && match self {
                Self::Known => true,
                Self::Text(wanted) => text == wanted,
                Self::Equal(wanted) => is(Comparison::Equal, scalar(text), wanted),
                Self::Either(word, wanted) => {
                    text == word || is(Comparison::Equal, scalar(&text.replace(',', ".")), wanted)
                }
                Self::Order(comparison, limit) => is(*comparison, number(text), limit),
                Self::Not(test) if matches!(**test, Self::Text(_)) => !test.holds(text),
                Self::Not(test) => !means_no_value(text) && !test.holds(text),
            }
    }

    /// The test without any `not`.
    pub fn positive(&self) -> &Self {
        if let Self::Not(test) = self { test } else { self }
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
        Wanted::Any => true_or_false(text).or_else(|| number(text)).or_else(|| Some(text.into())),
    };
    value.unwrap_or_default()
}

/// A flag in any of the spellings that traces have.
pub(crate) fn flag(text: &str) -> Option<Value> {
    let bit = || number(text)?.as_i64().filter(|it| matches!(it, 0 | 1));
    flag_word(text).or_else(|| Some((bit()? == 1).into()))
}

fn flag_word(text: &str) -> Option<Value> {
    true_or_false(text).or_else(|| one_of(text, "yes", "no"))
}

fn true_or_false(text: &str) -> Option<Value> {
    one_of(text, "true", "false")
}

fn one_of(text: &str, yes: &str, no: &str) -> Option<Value> {
    let is = |word| text.eq_ignore_ascii_case(word);
    (is(yes) || is(no)).then(|| is(yes).into())
}
