//! XML Schema's datatypes and facets, as OWL uses them.

use oxsdatatypes::{Date, DateTime, Time};
use playproof_core::finding::Site;
use regex::Regex;

use super::triples::{Node, Triple};
use crate::ontology::shape::Form;
use crate::ontology::{Bound, Kind, Shape};
use crate::{Json, Result, error_at};

const INF: f64 = f64::INFINITY;
const WHOLE_TYPES: [(&str, f64, f64); 13] = [
    ("integer", -INF, INF),
    ("nonNegativeInteger", 0.0, INF),
    ("positiveInteger", 1.0, INF),
    ("nonPositiveInteger", -INF, 0.0),
    ("negativeInteger", -INF, -1.0),
    ("long", -INF, INF),
    ("int", i32::MIN as f64, i32::MAX as f64),
    ("short", -32768.0, 32767.0),
    ("byte", -128.0, 127.0),
    ("unsignedLong", 0.0, INF),
    ("unsignedInt", 0.0, u32::MAX as f64),
    ("unsignedShort", 0.0, 65535.0),
    ("unsignedByte", 0.0, 255.0),
];

pub const LITERAL: Form = Form { name: "a literal", takes: |it| !it.is_object() && !it.is_array() };
pub const INDIVIDUAL: Form =
    Form { name: "an object or a name", takes: |it| it.is_object() || it.is_string() };

fn parses<T: std::str::FromStr>(value: &Json) -> bool {
    value.as_str().is_some_and(|it| it.parse::<T>().is_ok())
}

fn is_token(value: &Json) -> bool {
    let is_word = |it: &str| !it.is_empty() && !it.contains(['\t', '\n', '\r']);
    value.as_str().is_some_and(|it| it.is_empty() || it.split(' ').all(is_word))
}

/// A whole number that is written as a float has no exact type, so its size decides.
fn is_float_below(value: &Json, limit: f64) -> bool {
    value.is_f64() && value.as_f64().is_some_and(|it| it.abs() < limit)
}

/// What a datatype demands beyond its kind and range, and a value that has it.
fn form(iri: &str) -> Option<(Form, Option<&'static str>)> {
    let (name, takes, sample): (_, fn(&Json) -> bool, _) = match iri {
        "xsd:date" => ("an `xsd:date`", parses::<Date>, Some("2024-02-29")),
        "xsd:time" => ("an `xsd:time`", parses::<Time>, Some("09:30:00")),
        "xsd:dateTime" => ("an `xsd:dateTime`", parses::<DateTime>, Some("2024-02-29T09:30:00Z")),
        "xsd:token" => ("an `xsd:token`", is_token, None),
        "xsd:long" => {
            ("an `xsd:long`", |it| it.is_i64() || is_float_below(it, i64::MAX as f64), None)
        }
        "xsd:unsignedLong" => {
            ("an `xsd:unsignedLong`", |it| it.is_u64() || is_float_below(it, u64::MAX as f64), None)
        }
        "rdfs:Literal" => return Some((LITERAL, None)),
        _ => return None,
    };
    Some((Form { name, takes }, sample))
}

/// The values of a built-in datatype.
pub fn datatype(iri: &str) -> Option<Shape> {
    let whole = WHOLE_TYPES.iter().find(|it| iri.strip_prefix("xsd:") == Some(it.0));
    let mut shape = Shape::of(match iri {
        _ if whole.is_some() => Kind::Whole,
        "xsd:boolean" => Kind::Bool,
        "xsd:decimal" | "xsd:float" | "xsd:double" | "owl:real" => Kind::Number,
        "xsd:string" | "xsd:token" | "xsd:anyURI" | "xsd:date" | "xsd:time" | "xsd:dateTime"
        | "rdf:langString" | "rdf:PlainLiteral" => Kind::Text,
        "rdfs:Literal" | "owl:Thing" => Kind::Any,
        _ => return None,
    });
    if let Some((_, least, greatest)) = whole {
        [shape.low, shape.high] = [*least, *greatest]
            .map(|at| at.is_finite().then_some(Bound { at, is_exclusive: false }));
    }
    if let Some((form, sample)) = form(iri) {
        (shape.forms, shape.sample) = (vec![form], sample);
    }
    Some(shape)
}

pub fn literal(text: &str, kind: &str, site: &Site) -> Result<Json> {
    let value = match datatype(kind).map(|shape| shape.kind) {
        Some(Kind::Whole) => text.parse::<i64>().ok().map(Json::from),
        Some(Kind::Number) => text.parse::<f64>().ok().filter(|it| it.is_finite()).map(Json::from),
        Some(Kind::Bool) => ["false", "true", "0", "1"]
            .iter()
            .position(|it| *it == text)
            .map(|it| (it % 2 == 1).into()),
        _ => Some(text.into()),
    };
    value.ok_or_else(|| error_at(site, format!("`{text}` is not an `{kind}`")))
}

pub fn count(node: &Node, site: &Site) -> Result<usize> {
    node.word().parse().map_err(|_| error_at(site, "expected a whole number that is not negative"))
}

/// What a facet demands of a datatype of this kind.
pub fn facet(triple: &Triple, kind: &Kind) -> Result<Shape> {
    let Triple { predicate, object, site, .. } = triple.used();
    let mut shape = Shape::default();
    let at = object.word().parse().ok().filter(|it: &f64| it.is_finite());
    let bound = at.map(|at| Bound { at, is_exclusive: predicate.ends_with("Exclusive") });
    let bound = bound.ok_or_else(|| error_at(site, "expected a number"));
    match (predicate.as_str(), kind) {
        ("xsd:minInclusive" | "xsd:minExclusive", Kind::Whole | Kind::Number) => {
            shape.low = Some(bound?)
        }
        ("xsd:maxInclusive" | "xsd:maxExclusive", Kind::Whole | Kind::Number) => {
            shape.high = Some(bound?)
        }
        ("xsd:length", Kind::Text) => {
            (shape.shortest, shape.longest) = count(object, site).map(|it| (it, Some(it)))?
        }
        ("xsd:minLength", Kind::Text) => shape.shortest = count(object, site)?,
        ("xsd:maxLength", Kind::Text) => shape.longest = Some(count(object, site)?),
        ("xsd:pattern", Kind::Text) => {
            let refuse = |why| error_at(site, format!("this pattern can't be used: {why}"));
            shape.patterns.push(pattern(object.word()).map_err(refuse)?);
        }
        (other, _) if other.starts_with("xsd:") => {
            return Err(error_at(site, format!("`{other}` is not supported for {kind}")));
        }
        (other, _) => return Err(error_at(site, format!("`{other}` is not a facet"))),
    }
    Ok(shape)
}

/// XML Schema's patterns match the whole text, and differ from the usual ones in a few signs.
fn pattern(written: &str) -> std::result::Result<Regex, String> {
    let (mut usual, mut signs, mut is_in_class) = (String::new(), written.chars(), false);
    while let Some(sign) = signs.next() {
        match (sign, is_in_class) {
            ('\\', _) => match signs.next() {
                Some('w') => usual += r"[^\p{P}\p{Z}\p{C}]",
                Some('W') => usual += r"[\p{P}\p{Z}\p{C}]",
                Some('s') => usual += r"[ \t\n\r]",
                Some('S') => usual += r"[^ \t\n\r]",
                escaped => usual.extend(Some('\\').into_iter().chain(escaped)),
            },
            ('^' | '$', false) => {
                return Err(format!(
                    "`{sign}` is no anchor in XML Schema; leave it out, or write `\\{sign}` for the sign"
                ));
            }
            ('[', true) => return Err("a class inside a class is not supported".into()),
            ('&' | '~', true) => usual.extend(['\\', sign]),
            ('.', false) => usual += r"[^\n\r]",
            _ => {
                is_in_class = sign == '[' || (is_in_class && sign != ']');
                usual.push(sign);
            }
        }
    }
    Regex::new(&format!("^(?:{usual})$")).map_err(|why| why.to_string())
}
