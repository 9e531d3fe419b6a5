//! A game's replies, with an agent that tries to play by them, and requests to a game.
#![no_main]

use playproof_fuzz::{exploring, play};
use playproof_protocol::wire::{FrameDecoder, Reply};
use playproof_protocol::{Command, Description, Fault, Frame, Game, GameError, serve_streams};

struct Replies<I> {
    description: Description,
    decoder: FrameDecoder,
    replies: I,
}

impl<I: Iterator<Item = Reply> + Send> Game for Replies<I> {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.step(&[], frame)
    }

    fn step(&mut self, _commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let form = self
            .replies
            .next()
            .inspect(|reply| _ = (reply.png(), reply.error()))
            .and_then(|it| it.frame);
        let decoded = form
            .ok_or(String::new())
            .and_then(|it| self.decoder.decode(&self.description, it, frame));
        decoded.map_err(|why| GameError::new(Fault::Protocol, why))
    }
}

fn run(bytes: &[u8]) -> Option<()> {
    _ = serve_streams(bytes, std::io::sink(), |_| {
        let level = playproof_fuzz::source("level.csv", b"w,w,w\nw,f:a^agent1,f:b^b1\n").unwrap();
        Ok(Box::new(playproof_lab::Lab::new(playproof_lab::Level::parse(&level).unwrap())))
    });
    let mut replies =
        bytes.split(|byte| *byte == b'\n').map_while(|it| serde_json::from_slice::<Reply>(it).ok());
    let description = *replies.next()?.description?;
    description.validate().ok()?;
    play(&mut Replies { description, decoder: FrameDecoder::default(), replies }, exploring());
    None
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(bytes);
});
