//! A game's replies, with an agent that tries to play by them, and requests to a game.
#![no_main]

use playproof_fuzz::{exploring, play, replying};
use playproof_protocol::serve_streams;

fn run(bytes: &[u8]) -> Option<()> {
    _ = serve_streams(bytes, std::io::sink(), |_| {
        let level =
            playproof_lab::Level::from_text("level.csv", "w,w,w\nw,f:a^agent1,f:b^b1\n").unwrap();
        Ok(Box::new(playproof_lab::Lab::new(level)))
    });
    play(&mut *replying(bytes)?, exploring());
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
