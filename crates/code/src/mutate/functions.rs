//! Finding the bodies of functions, without knowing the language.

use std::ops::Range;

use super::tokens::{Kind, Token};

/// What may stand before a call, and never before the name in a definition.
const BEFORE_A_CALL: [&str; 18] = [
    "if", "else", "while", "for", "match", "switch", "return", "in", "new", "case", "do", ".", "=",
    "!", "(", ",", "||", "==",
];
const NO_NAMES: [&str; 9] =
    ["if", "while", "for", "foreach", "switch", "catch", "return", "using", "lock"];
/// How many tokens may lie between the parameters and the body.
const LONGEST_PREAMBLE: usize = 400;

/// Each definition's name, and the places of its body's tokens.
pub fn definitions<'a>(
    tokens: &[Token<'a>],
    closers: &[Option<usize>],
) -> Vec<(&'a str, Range<usize>)> {
    let definition = |place: usize| {
        let Token { kind: Kind::Word, text: name, .. } = tokens[place] else { return None };
        let before = place.checked_sub(1).map_or("", |before| tokens[before].text);
        if NO_NAMES.contains(&name) || BEFORE_A_CALL.contains(&before) {
            return None;
        }
        let open = type_arguments_end(tokens, place + 1).unwrap_or(place) + 1;
        let close = closers.get(open).copied().flatten().filter(|_| tokens[open].text == "(")?;
        let body = close + 1 + preamble_length(&tokens[open + 1..close], &tokens[close + 1..])?;
        Some((name, body..closers[body]?))
    };
    (0..tokens.len()).filter_map(definition).collect()
}

/// How many of `after` come before the body, if there is one.
fn preamble_length(parameters: &[Token<'_>], after: &[Token<'_>]) -> Option<usize> {
    let length = after.iter().take(LONGEST_PREAMBLE).position(|token| token.text == "{")?;
    let preamble = &after[..length];
    let starts_well = |it: &Token<'_>| it.kind == Kind::Word || ["->", ":", "("].contains(&it.text);
    if !preamble.first().is_none_or(starts_well) || preamble.iter().any(|it| it.text == "}") {
        return None;
    }
    let Some(first_end) = preamble.iter().position(|token| token.text == ";") else {
        return Some(length);
    };
    // Old-style C declares its parameters there.
    let is_parameter = |it: &Token<'_>| parameters.iter().any(|name| name.text == it.text);
    let are_names =
        parameters.iter().step_by(2).all(|it| it.kind == Kind::Word && it.text != "void")
            && parameters.iter().skip(1).step_by(2).all(|it| it.text == ",");
    let declares_one =
        preamble[..first_end].iter().any(|it| it.kind == Kind::Word && is_parameter(it));
    (are_names && declares_one && preamble[length - 1].text == ";").then_some(length)
}

/// If the token at `place` opens type arguments, as in `Map<int, List<Item>>`, where they end.
pub fn type_arguments_end(tokens: &[Token<'_>], place: usize) -> Option<usize> {
    let (name, open) = (tokens.get(place.checked_sub(1)?)?, tokens.get(place)?);
    if open.text != "<" || name.span.end != open.span.start {
        return None;
    }
    let mut depth = 0_usize;
    for (place, token) in tokens.iter().enumerate().skip(place).take(100) {
        match (token.kind, token.text) {
            (_, "<") => depth += 1,
            (_, closing @ (">" | ">>" | ">>>")) => depth = depth.checked_sub(closing.len())?,
            (Kind::Word | Kind::Number, _) => {}
            (_, "," | "::" | ":" | "." | "*" | "&" | "[" | "]" | "?") => {}
            _ => return None,
        }
        if depth == 0 {
            return Some(place);
        }
    }
    None
}
