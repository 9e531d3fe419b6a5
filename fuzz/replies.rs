//! A game that is nothing but its replies.

use playproof_protocol::wire::{FrameDecoder, Reply};
use playproof_protocol::{Command, Description, Fault, Frame, Game, GameError};

/// The game whose replies are the lines of `bytes`, if the first one describes a game.
pub fn replying(bytes: &[u8]) -> Option<Box<dyn Game>> {
    let lines = bytes.split(|byte| *byte == b'\n');
    let replies: Vec<Reply> = lines.map_while(|it| serde_json::from_slice(it).ok()).collect();
    let mut replies = replies.into_iter();
    let description = *replies.next()?.description?;
    description.validate().ok()?;
    let game = Replies { description, decoder: FrameDecoder::default(), replies };
    Some(playproof_mas::post::connect(Box::new(game)))
}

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
