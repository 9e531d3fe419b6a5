//! Loads levels, and prints each one's entities and the tiles in sight at the start.

use std::path::PathBuf;
use std::process::ExitCode;

use playproof_lab::{Lab, Level};
use playproof_protocol::{Frame, Game};

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in std::env::args_os().skip(1).map(PathBuf::from) {
        if let Err(error) = Level::read(&path).map_err(Into::into).and_then(survey) {
            eprintln!("{error}");
            status = ExitCode::from(2);
        }
    }
    status
}

fn survey(level: Level) -> Result<(), Box<dyn std::error::Error>> {
    level.warnings().iter().for_each(|warning| eprintln!("{warning}"));
    let mut lab = Lab::new(level);
    let mut frame = Frame::new(lab.describe(), true);
    lab.reset(1, &mut frame)?;
    for entity in frame.truth.iter().flat_map(|truth| truth.iter()) {
        let kind = &lab.describe().kinds[entity.kind.0].name;
        println!("{kind} {:?} at {}", entity.id, entity.position);
    }
    for (agent, observation) in lab.describe().agents.iter().zip(&frame.observations) {
        println!("{:?} sees {} tiles", agent.id, observation.tiles.len());
    }
    Ok(())
}
