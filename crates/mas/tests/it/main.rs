//! Multi-agent testing, on small systems that are played in this process.

mod crossing;
mod generating;
mod goal_models;
mod harness;
mod messages;
mod ontologies;
mod oracles;
mod standards;
mod statistics;
