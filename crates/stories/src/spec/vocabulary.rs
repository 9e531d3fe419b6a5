//! Judgement calls about sentences that the grammar doesn't accept as they stand.

use super::grammar::{self, Claim, Problem, Sentence, Words};
use super::phrases::Phrases;
use crate::gherkin::{Role, Vocabulary};

const TIMINGS: [&str; 5] = ["immediately", "eventually", "never", "always", "within"];
const WORDS: [&str; 6] = ["it", "believes", "sees", "agent", "is", "type"];

impl Vocabulary for Phrases {
    fn continues(&self, text: &str, next: &str) -> bool {
        // In an outline, a placeholder may stand for the word that says when.
        let is_placeholder = |word: &&str| word.starts_with('<') && word.ends_with('>');
        let words = text.split_whitespace().enumerate();
        let kept = words.filter(|(place, word)| *place > 1 || !is_placeholder(word));
        let plain = kept.map(|(_, word)| word).collect::<Vec<_>>().join(" ");
        let last = text.split_whitespace().next_back().unwrap_or("").to_ascii_lowercase();
        let completes_comparison = match &*last {
            "less" | "greater" => Words(next).eat("than"),
            "at" => Words(next).eat("least") || Words(next).eat("most"),
            "not" | "within" => true,
            _ => false,
        };
        completes_comparison
            || Words(next).eat("within")
            || [text, &plain].into_iter().any(|text| match grammar::parse(text, self) {
                Err(problem) => problem == Problem::Incomplete,
                Ok(Sentence { claim: Claim::Holds(it), .. }) => is_open_expression(&it, next),
                Ok(_) => false,
            })
    }

    fn resembles_step(&self, text: &str) -> bool {
        let Ok((_, body)) = grammar::timing(text.trim()) else { return false };
        let mut words = Words(&body);
        match grammar::parse(text, self) {
            Ok(Sentence { who: Some(_), duty: None, .. }) => false,
            // "it sees the fire and runs" is prose.
            Ok(Sentence { claim: Claim::Sees(percept), .. }) => percept.split(' ').count() <= 2,
            Ok(_) | Err(Problem::Wrong(..)) => true,
            Err(Problem::Incomplete) => {
                words.eat("agent") || (words.eat("it") && !words.0.is_empty())
            }
            Err(Problem::Undefined) => grammar::parse(&respelt(text), self)
                .is_ok_and(|it| !matches!(it.claim, Claim::Sees(_))),
        }
    }
}

fn is_open_expression(text: &str, next: &str) -> bool {
    const JOINS: [&str; 4] = ["and", "or", "implies", "not"];
    let joins = |word: Option<&str>| word.is_some_and(|word| JOINS.contains(&word));
    text.ends_with(['+', '-', '*', '/', '%', '=', '<', '>', ','])
        || text.matches('(').count() > text.matches(')').count()
        || joins(text.split_whitespace().next_back())
        || Words(next).eat("is")
}

/// A hint for a step that is undefined or stops short.
pub(crate) fn hint(text: &str, role: Role, phrases: &Phrases) -> String {
    const LONGEST_COMPARED: usize = 400;
    let repaired = respelt(text);
    if grammar::parse(&repaired, phrases).is_ok() {
        return format!("did you mean `{repaired}`?");
    }
    let body = grammar::timing(text).map_or_else(|_| text.to_owned(), |(_, body)| body);
    let near = (phrases.wordings())
        .filter(|wording| wording.len().max(body.len()) <= LONGEST_COMPARED)
        .map(|wording| (strsim::osa_distance(&body, wording), wording))
        .filter(|(distance, wording)| *distance <= wording.len() / 3);
    match near.min() {
        Some((_, wording)) => format!("did you mean `{wording}`?"),
        None => forms(role).to_owned(),
    }
}

pub(crate) fn forms(role: Role) -> &'static str {
    match role {
        Role::When => "a `When` is `it sees PERCEPT` or `it believes NAME is VALUE`",
        Role::Then => {
            "a `Then` is `eventually it believes NAME is VALUE`, or that with `immediately`, \
             `never`, `always` or `within N steps`; for `it` there is also `agent ID`, \
             `its BELIEF`, `some TYPE` and `every TYPE`"
        }
        _ => "a `Given` is `agent is type TYPE` or `it believes NAME is VALUE`",
    }
}

/// `text` with the words before its first name or value put right.
fn respelt(text: &str) -> String {
    const LONGEST_WORD: usize = 16;
    let mut is_past_verb = false;
    let words = text.split_whitespace().filter_map(|word| {
        let lower = word.to_lowercase();
        if is_past_verb || word.len() > LONGEST_WORD {
            return Some(if matches!(word, "=" | "==" | "equals" | "are") { "is" } else { word });
        }
        if matches!(&*lower, "the" | "of") {
            return None;
        }
        let near = (WORDS.iter().chain(&TIMINGS))
            .map(|known| (strsim::osa_distance(&lower, known), *known))
            .filter(|(distance, known)| *distance <= known.len().div_ceil(4).min(2));
        let word = near.min_by_key(|(distance, _)| *distance).map_or(word, |(_, known)| known);
        is_past_verb = matches!(word, "believes" | "sees" | "type");
        Some(word)
    });
    words.collect::<Vec<_>>().join(" ")
}
