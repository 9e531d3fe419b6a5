//! Writing names, commands and `game` lines as a `.play` file has them.

use playproof_core::goal::needs_release;
use playproof_protocol::{Command, Description, Value};
use playproof_recording::GameSpec;

/// A name, in backticks unless it is a plain word. Nothing in it can end the backticks.
pub fn name(text: &str) -> String {
    let is_word = text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_unwritable = |c: char| c == '`' || c.is_control();
    if is_word { text.into() } else { format!("`{}`", text.replace(is_unwritable, "\u{fffd}")) }
}

/// What follows `do`.
pub fn command(command: &Command) -> String {
    let args: Vec<_> = command.args.iter().map(Value::to_string).collect();
    format!("{}({})", name(&command.action), args.join(", "))
}

/// The moves that statements must spell: `do` itself waits the step in which a click is released.
pub fn without_releases(moves: &[Option<Command>], game: &Description) -> Vec<Option<Command>> {
    let is_pressed = |place: usize| moves[place].as_ref().is_some_and(|it| needs_release(it, game));
    let is_release = |place: usize| place > 0 && moves[place].is_none() && is_pressed(place - 1);
    (0..moves.len()).filter(|place| !is_release(*place)).map(|place| moves[place].clone()).collect()
}

/// What follows `game`.
pub fn game(game: &GameSpec) -> String {
    let settings = game.settings.iter().map(|(key, value)| format!("{} = {value}", name(key)));
    let args: Vec<_> = game.args.iter().map(Value::to_string).chain(settings).collect();
    format!("{}({})", name(&game.name), args.join(", "))
}
