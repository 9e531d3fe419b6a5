//! Errors that only turn down an argument which the explorer made up.

use playproof_core::belief::Belief;
use playproof_protocol::{Command, Param, Text, Type, Value};

/// Whether each of a step's `errors` quotes, in backticks, an argument of `command` that the
/// description doesn't vouch for: free text, or an entity that is out of sight.
pub fn is_refusal(errors: &[String], command: &Command, belief: &Belief) -> bool {
    let is_guess = |(param, value): &(&Param, &Value)| match (param.ty, value.as_str()) {
        (Type::Entity, Some(id)) => belief.entity(id).is_none_or(|known| !known.in_sight()),
        _ => is_free_text(param),
    };
    let params = belief.description().action(&command.action).into_iter().flat_map(|it| &it.params);
    let guesses = params.zip(&command.args).filter(is_guess).filter_map(|(_, it)| it.as_str());
    let guesses: Vec<&str> = guesses.collect();
    let is_about_a_guess = |error: &String| quoted(error).any(|word| guesses.contains(&word));
    !errors.is_empty() && errors.iter().all(is_about_a_guess)
}

pub fn is_free_text(param: &Param) -> bool {
    param.ty == Type::Text && param.choices.is_empty()
}

/// Adds what a refusal offers in place of the arguments of `command`.
pub fn learn(errors: &[String], command: &Command, words: &mut Vec<Text>) {
    const MOST_WORDS: usize = 256;
    for word in errors.iter().flat_map(|error| quoted(error)) {
        let is_own = command.args.iter().any(|arg| arg.as_str() == Some(word));
        if !is_own && words.len() < MOST_WORDS && words.iter().all(|known| known != word) {
            words.push(word.into());
        }
    }
}

fn quoted(error: &str) -> impl Iterator<Item = &str> {
    error.split('`').skip(1).step_by(2)
}
