//! Reading and editing a play as keys that are held.

use std::collections::BTreeSet;
use std::ops::Range;

use playproof_protocol::{Command, KEYS_ACTION};
use playproof_recording::Commands;

fn keys_of(command: &Command) -> Option<impl Iterator<Item = &str>> {
    let names = command.args.first().filter(|_| command.action == KEYS_ACTION)?.as_str()?;
    Some(names.split_whitespace())
}

/// Each key that is held at some step.
pub fn keys(play: &[Commands]) -> BTreeSet<String> {
    play.iter().flatten().flatten().filter_map(keys_of).flatten().map(str::to_owned).collect()
}

/// The same play, with one key never held.
pub fn without_key(play: &[Commands], key: &str) -> Vec<Commands> {
    let released = |given: &Option<Command>| match given.as_ref().and_then(keys_of) {
        None => given.clone(),
        Some(keys) => {
            let rest: Vec<&str> = keys.filter(|it| *it != key).collect();
            (!rest.is_empty()).then(|| Command::new(KEYS_ACTION).arg(rest.join(" ")))
        }
    };
    play.iter().map(|step| step.iter().map(released).collect()).collect()
}

/// The stretches in which the commands stay the same.
pub fn holds(play: &[Commands]) -> Vec<Range<usize>> {
    let lengths = play.chunk_by(|a, b| a == b).map(<[_]>::len);
    lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end)).collect()
}

/// How many keys a script of this play would name.
pub fn presses(play: &[Commands]) -> usize {
    let firsts = play.chunk_by(|a, b| a == b).flat_map(|hold| hold[0].iter().flatten());
    firsts.filter_map(keys_of).flatten().count()
}
