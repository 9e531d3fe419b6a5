//! Tests of the command and the public API.

mod check;
mod connecting;
