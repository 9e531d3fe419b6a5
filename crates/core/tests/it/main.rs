//! Tests of the agent core.

mod open;
