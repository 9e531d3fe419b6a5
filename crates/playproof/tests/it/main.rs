//! Tests of the command and the public API.

mod agents;
mod check;
mod connecting;
mod language;
mod project;
mod running;
