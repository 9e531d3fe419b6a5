//! The `.play` language, through the command.

mod refusals;
mod statements;
