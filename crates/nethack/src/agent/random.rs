//! The baseline: a player who presses keys at random.

use playproof::{Command, Goal, achieve, act, any_of};

/// Control keys that are commands, with Enter and Escape. The last six are wizard mode's.
const CONTROL: [u8; 13] = [4, 13, 15, 18, 20, 24, 27, 5, 6, 7, 9, 22, 23];
/// With the high bit set, these are extended commands. Quitting is left out.
const META: &[u8] = b"aAcCdefijlmnoprRstTuvw";

pub fn play(keys: u64) -> Goal {
    let all = (b' '..=b'~').chain(CONTROL).chain(META.iter().map(|key| key | 0x80));
    let presses = all.map(|key| act("press a key", move |_| Command::new("press").arg(key)));
    achieve("press keys", move |belief| belief.over() || belief.step() >= keys, any_of(presses))
}
