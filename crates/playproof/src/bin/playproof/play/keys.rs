//! What the player presses. Without a terminal, each character of standard input is a key.

use std::io::{self, IsTerminal, Read, Write};

use console::{Key, Term};

pub const HELP: &str =
    "arrows or wasd: move   e, 1-9: operate   space: wait   \":\": command   q: stop";

pub enum KeyCommand {
    Move(i32, i32),
    /// Operate one of the things in reach, by its place in their list.
    Operate(usize),
    Wait,
    /// Send a command, written as it would be after `do`.
    Type(String),
    Stop,
    Nothing,
}

pub fn next() -> KeyCommand {
    let Some(key) = read() else { return KeyCommand::Stop };
    match key {
        Key::ArrowUp | Key::Char('w' | 'k') => KeyCommand::Move(0, -1),
        Key::ArrowDown | Key::Char('s' | 'j') => KeyCommand::Move(0, 1),
        Key::ArrowLeft | Key::Char('a' | 'h') => KeyCommand::Move(-1, 0),
        Key::ArrowRight | Key::Char('d' | 'l') => KeyCommand::Move(1, 0),
        Key::Char('y') => KeyCommand::Move(-1, -1),
        Key::Char('u') => KeyCommand::Move(1, -1),
        Key::Char('b') => KeyCommand::Move(-1, 1),
        Key::Char('n') => KeyCommand::Move(1, 1),
        Key::Char('e') => KeyCommand::Operate(0),
        Key::Char(digit @ '1'..='9') => KeyCommand::Operate(digit as usize - '1' as usize),
        Key::Char(' ' | '.') => KeyCommand::Wait,
        Key::Char(':') => typed(),
        Key::Char('q' | '\x04') | Key::CtrlC => KeyCommand::Stop,
        _ => KeyCommand::Nothing,
    }
}

pub fn is_by_hand() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

fn read() -> Option<Key> {
    if is_by_hand() {
        return Term::stderr().read_key_raw().ok();
    }
    let mut byte = [0];
    io::stdin().read_exact(&mut byte).ok().map(|()| Key::Char(byte[0].into()))
}

fn typed() -> KeyCommand {
    if is_by_hand() {
        _ = write!(io::stderr(), "do ");
    }
    let mut line = String::new();
    _ = io::stdin().read_line(&mut line);
    if line.trim().is_empty() { KeyCommand::Nothing } else { KeyCommand::Type(line.trim().into()) }
}
