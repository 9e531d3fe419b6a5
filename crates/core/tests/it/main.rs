//! Tests of the agent core.

mod navigate;
mod open;
