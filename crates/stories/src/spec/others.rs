//! Steps about another agent than the one that a scenario is judged for.

use playproof_protocol::Text;

use super::grammar::{Parsed, Problem, Words, quoted};

/// Whom a step is about. `B` is how a belief is named.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Who<B> {
    Named(Text),
    /// The one whose id the triggered agent holds in this belief.
    Its(B),
    /// At least one other agent, of this type or of any.
    Some(Option<Text>),
    Every(Option<Text>),
}

/// Something that the triggered agent has at its trigger.
#[derive(Clone, Copy)]
pub(crate) enum Own {
    Id,
    Slot(usize),
}

/// What sets apart a `Then` about others.
pub(crate) struct Others {
    pub who: Who<usize>,
    /// What their belief must equal, if the step ends in `is its NAME`.
    pub equals: Option<Own>,
}

/// Whom `text` is about, and the same sentence with `it` in their place.
pub(super) fn split_subject(text: &str) -> Parsed<(Who<String>, String)> {
    let mut words = Words(text);
    while words.duty()?.is_some() {}
    let timing = &text[..text.len() - words.0.len()];
    let word = words.next()?.to_ascii_lowercase();
    let kind = |name: &str| (!name.eq_ignore_ascii_case("agent")).then(|| name.into());
    let who = match &*word {
        "agent" if !words.clone().eat("is") => Who::Named(name(&mut words)?.into()),
        "its" => Who::Its(words.name()?.to_owned()),
        "some" => Who::Some(kind(name(&mut words)?)),
        "every" => Who::Every(kind(name(&mut words)?)),
        _ => return Err(Problem::Undefined),
    };
    Ok((who, format!("{timing}it {}", words.0)))
}

/// One word, or several in quotes.
fn name<'a>(words: &mut Words<'a>) -> Parsed<&'a str> {
    let text = words.0;
    let ends = text.match_indices(char::is_whitespace).map(|(at, _)| at);
    let Some((inside, end)) = ends.into_iter().find_map(|end| Some((quoted(&text[..end])?, end)))
    else {
        return words.name();
    };
    words.0 = text[end..].trim_start();
    Ok(inside)
}

/// The `NAME` of a value `its NAME`.
pub(super) fn own_name(value: &str) -> Option<&str> {
    let mut words = Words(value);
    words.eat("its").then(|| words.name().ok()).flatten().filter(|_| words.0.is_empty())
}
