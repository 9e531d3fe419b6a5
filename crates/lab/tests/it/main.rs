//! `lab` through its public API.

mod corpus;
mod loading;
mod map;
mod mutation;
mod play;
mod rules;
mod scenarios;
