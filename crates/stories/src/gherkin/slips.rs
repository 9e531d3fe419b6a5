//! Tells a mistyped heading or step from prose.

use super::dialect::Dialect;
use super::{Role, Vocabulary};

/// Words that are a slip away from a keyword, and also begin honest prose.
const ORDINARY: [&str; 10] =
    ["role", "rules", "future", "features", "sample", "give", "gives", "liven", "riven", "giver"];

/// The keyword that `text` starts with a slip for, if it was clearly meant as a heading or a step.
///
/// Only a `Given` can be lost without a trace, since a scenario without its `When` or `Then` is
/// refused. So where one could stand, a slip for it counts whatever follows.
pub(super) fn meant(
    text: &str,
    dialect: &Dialect,
    vocabulary: &dyn Vocabulary,
    given_could_stand: bool,
) -> Option<String> {
    let heading = text.split_once([':', '：']).and_then(|(word, _)| heading(word, dialect));
    let without_colon = || {
        let starts = |word: &str| text.strip_prefix(word).is_some_and(|rest| rest.starts_with(' '));
        let found =
            dialect.headings.iter().find(|(word, _)| word.starts_with("Scenario") && starts(word));
        found.map(|(word, _)| format!("{word}:"))
    };
    heading.or_else(without_colon).or_else(|| {
        let joined = || {
            let mut each = dialect.steps.iter().map(|&(word, role)| (word.trim_end(), role));
            each.find_map(|(word, role)| Some((word, role, text.strip_prefix(word)?)))
        };
        let joined = || joined().filter(|(.., rest)| vocabulary.resembles_step(rest));
        let (keyword, role, rest) = step(text, dialect).or_else(joined)?;
        let is_clear =
            (given_could_stand && role == Role::Given) || vocabulary.resembles_step(rest);
        is_clear.then(|| keyword.to_owned())
    })
}

/// The keyword that `text` may start with a slip for, where no prose can stand.
pub(super) fn guess(text: &str, dialect: &Dialect) -> Option<String> {
    let first = text.split([':', ' ']).next().unwrap_or(text);
    step(text, dialect).map(|(keyword, ..)| keyword.to_owned()).or_else(|| heading(first, dialect))
}

fn heading(typed: &str, dialect: &Dialect) -> Option<String> {
    let near = dialect.headings.iter().filter_map(|(word, _)| Some((slip(typed, word)?, word)));
    near.min().map(|(_, word)| format!("{word}:"))
}

fn step<'a>(text: &'a str, dialect: &Dialect) -> Option<(&'static str, Role, &'a str)> {
    let near =
        dialect.steps.iter().filter(|(word, _)| *word != "* ").filter_map(|&(word, role)| {
            let word = word.trim_end();
            let spaces = text.match_indices(char::is_whitespace).map(|(at, _)| at);
            let end = spaces.chain([text.len()]).nth(word.matches(' ').count())?;
            let distance = slip(text[..end].trim_end_matches([':', ',']), word)?;
            Some((distance, word, role, text[end..].trim_start()))
        });
    near.min().map(|(_, word, role, rest)| (word, role, rest))
}

/// How many slips of the hand turn `keyword` into `typed`, if they are few for its length.
fn slip(typed: &str, keyword: &str) -> Option<usize> {
    if typed.len() > 2 * keyword.len() + 4 {
        return None;
    }
    let (typed, keyword) = (typed.trim().to_lowercase(), keyword.to_lowercase());
    let allowed = match keyword.chars().count() {
        0..=2 => 0,
        3..=6 => 1,
        _ => 2,
    };
    let distance = strsim::osa_distance(&typed, &keyword);
    (distance == 0 || (distance <= allowed && !ORDINARY.contains(&&*typed))).then_some(distance)
}
