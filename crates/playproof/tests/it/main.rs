//! Tests of the command and the public API.

mod agents;
mod builds;
mod check;
mod code;
mod connecting;
mod dungeon;
#[cfg(unix)]
mod ending;
mod experience;
mod exploring;
mod interrupting;
mod junit;
mod keeping;
mod lab_corpus;
mod language;
mod models;
mod project;
mod recordings;
mod resuming;
mod running;
mod shards;
mod slips;
mod systems;
mod varying;
