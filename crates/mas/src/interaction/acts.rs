//! Telling a misspelt performative from one of a system's own.

use super::Protocol;

/// FIPA's communicative acts.
const ACTS: [&str; 22] = [
    "accept-proposal",
    "agree",
    "cancel",
    "cfp",
    "confirm",
    "disconfirm",
    "failure",
    "inform",
    "inform-if",
    "inform-ref",
    "not-understood",
    "propagate",
    "propose",
    "proxy",
    "query-if",
    "query-ref",
    "refuse",
    "reject-proposal",
    "request",
    "request-when",
    "request-whenever",
    "subscribe",
];

/// The act of FIPA's that `word` is one slip away from, unless a protocol has that word.
pub fn meant_act(word: &str, protocols: &[Protocol]) -> Option<&'static str> {
    let mut moves = protocols.iter().flat_map(|it| &it.states).flat_map(|state| &state.moves);
    let plain = word.to_lowercase().replace('_', "-");
    // `agreed` and `informs` are words of their own, and so is any other way to write an act.
    let is_own = plain.len() < 5 || ACTS.iter().any(|act| plain.starts_with(act));
    let near = ACTS.into_iter().find(|act| strsim::osa_distance(act, &plain) == 1);
    near.filter(|_| !is_own && moves.all(|it| it.performative != word))
}
