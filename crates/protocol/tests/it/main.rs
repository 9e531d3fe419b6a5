//! The wire format and the game's side of it.

mod access;
mod forms;
mod serving;
mod threads;
