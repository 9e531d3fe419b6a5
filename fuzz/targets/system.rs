//! A test file and, after `~~~`, the replies of its game: messages, mocks and oracles among them.
#![no_main]

use playproof_fuzz::{accepted, play, replying, self_contained};
use playproof_lang::{Compiler, Script};

fn run(bytes: &[u8]) -> Option<()> {
    let (tests, replies) = bytes.split_at(bytes.windows(3).position(|it| it == b"~~~")?);
    let mut game = replying(&replies[3..])?;
    let script = accepted(Script::parse(self_contained(tests)?, "".as_ref()))?;
    let test = accepted(Compiler::for_game(&script, &game.describe().clone()).tests())?.pop()?;
    play(&mut *game, test.plan);
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
