//! Between a message's JSON content and the values of expressions.

use playproof_protocol::{Text, Value};

use crate::Json;

/// The key under which content names its concept.
pub const TYPE_KEY: &str = "type";

/// The concept that `content` names.
pub fn concept_of(content: &Json) -> Option<&str> {
    content.get(TYPE_KEY)?.as_str()
}

/// The value at `path`. A list also has a `length`, and an object or a list is given as JSON text.
pub fn value_at(content: &Json, path: &[Text]) -> Value {
    match (content, path) {
        (Json::Array(items), [last]) if last == "length" => items.len().into(),
        (Json::Array(items), [place, rest @ ..]) => {
            let item = place.parse().ok().and_then(|place: usize| items.get(place));
            item.map_or(Value::Missing, |item| value_at(item, rest))
        }
        (_, [key, rest @ ..]) => {
            content.get(key.as_str()).map_or(Value::Missing, |inner| value_at(inner, rest))
        }
        (Json::Null, []) => Value::Missing,
        (Json::Bool(flag), []) => (*flag).into(),
        (Json::Number(number), []) => number.as_i128().map_or(number.as_f64().into(), Value::Int),
        (Json::String(text), []) => text.as_str().into(),
        (_, []) => content.to_string().into(),
    }
}

/// The value as content holds it.
pub fn json_of(value: &Value) -> Json {
    serde_json::to_value(value).unwrap_or_default()
}

/// Equality for which `3` and `3.0` are one number.
pub fn is_same(a: &Json, b: &Json) -> bool {
    a == b || (a.is_number() && (a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64())
}

/// About how many bytes of memory it takes.
pub fn weight(content: &Json) -> usize {
    size_of::<Json>()
        + match content {
            Json::String(text) => text.len(),
            Json::Array(items) => items.iter().map(weight).sum(),
            Json::Object(fields) => fields.iter().map(|(key, it)| key.len() + weight(it)).sum(),
            _ => 0,
        }
}

/// The content as a message about it quotes it.
pub fn quoted(content: &Json) -> String {
    const LONGEST: usize = 60;
    let text = content.to_string();
    match text.len() > LONGEST {
        true => format!("{}…", &text[..text.floor_char_boundary(LONGEST)]),
        false => text,
    }
}
