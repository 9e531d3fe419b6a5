//! The protocols that are built in: FIPA Request and FIPA Contract Net.

use playproof_input::suggestion;

use super::Role::{self, Initiator, Participant};
use super::Written;
use crate::{Name, Result, error_at};

type Row = (&'static str, Role, &'static str, &'static str);

/// `agree` is optional: a quick participant may give the result at once.
const REQUEST: &[Row] = &[
    ("start", Initiator, "request", "requested"),
    ("requested", Participant, "refuse", "done"),
    ("requested", Participant, "agree", "agreed"),
    ("requested", Participant, "inform", "done"),
    ("requested", Participant, "failure", "done"),
    ("agreed", Participant, "inform", "done"),
    ("agreed", Participant, "failure", "done"),
];

const CONTRACT_NET: &[Row] = &[
    ("start", Initiator, "cfp", "called"),
    ("called", Participant, "refuse", "done"),
    ("called", Participant, "propose", "proposed"),
    ("proposed", Initiator, "reject-proposal", "done"),
    ("proposed", Initiator, "accept-proposal", "accepted"),
    ("accepted", Participant, "inform", "done"),
    ("accepted", Participant, "failure", "done"),
];

/// The state between a `cancel` and its answer.
pub const CANCELLED: &str = "cancelled";
/// The answer that says that a `cancel` has worked. After any other, the conversation may go on.
pub const CONFIRMATION: &str = "inform";

const BUILT_IN: [(&str, &[Row]); 2] =
    [("fipa-request", REQUEST), ("fipa-contract-net", CONTRACT_NET)];

/// Adds the moves of the built-in protocol of that name, and says how many of the last are escapes.
pub fn fill_in(written: &mut Written) -> Result<usize> {
    let Name { text, site } = written.name.clone();
    let Some((_, rows)) = BUILT_IN.iter().find(|(name, _)| *name == text) else {
        return Err(error_at(
            &site,
            format!("the protocol `{text}` has no moves, and is not built in"),
        )
        .help(suggestion(&text, BUILT_IN.iter().map(|it| it.0).chain([super::a2a::NAME]))));
    };
    let mut open: Vec<_> = rows.iter().map(|row| row.0).skip(1).collect();
    open.dedup();
    // At any point, either side may not have understood, and the initiator may cancel.
    let cancels = open.iter().map(|state| (*state, Initiator, "cancel", CANCELLED));
    let puzzles = open.iter().chain(&[CANCELLED, "done"]).flat_map(|state| {
        [Participant, Initiator].map(|role| (*state, role, "not-understood", "misunderstood"))
    });
    let cancelling = [CONFIRMATION, "failure"].map(|it| (CANCELLED, Participant, it, "done"));
    let escapes: Vec<Row> = puzzles.chain(cancels).collect();
    let name = |text: &str| Name { text: text.into(), site: site.clone() };
    let all = rows.iter().chain(&cancelling).chain(&escapes);
    written
        .moves
        .extend(all.map(|(from, role, said, to)| (name(from), *role, (*said).into(), name(to))));
    written.ends.extend(["done", "misunderstood"].map(name));
    Ok(escapes.len())
}
