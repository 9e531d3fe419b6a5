//! Commands that the game turns down, and what can be learnt from that.

use playproof_protocol::{Command, Frame, Param, Text, Type};

/// Whether the game turned a command down in this step, and nothing else went wrong.
pub fn is_refusal(frame: &Frame) -> bool {
    !frame.refused.is_empty() && frame.errors.is_empty()
}

pub fn is_free_text(param: &Param) -> bool {
    param.ty == Type::Text && param.choices.is_empty()
}

/// Adds what a refusal offers in place of the arguments of `command`.
pub fn learn(frame: &Frame, command: &Command, words: &mut Vec<Text>) {
    const MOST_WORDS: usize = 256;
    for word in frame.refused.iter().flat_map(|refusal| quoted(&refusal.why)) {
        let is_own = command.args.iter().any(|arg| arg.as_str() == Some(word));
        if !is_own && words.len() < MOST_WORDS && words.iter().all(|known| known != word) {
            words.push(word.into());
        }
    }
}

fn quoted(why: &str) -> impl Iterator<Item = &str> {
    why.split('`').skip(1).step_by(2)
}
