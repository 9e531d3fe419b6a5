//! Tests of the agent core.

mod going_back;
mod navigate;
mod open;
