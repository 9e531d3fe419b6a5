//! The `.play` language, through the command.

mod names;
mod refusals;
mod statements;
mod unchecked;
