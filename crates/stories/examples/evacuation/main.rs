//! A town flees a bushfire, and everyone logs their reasoning. The stories are in `examples/evacuation`.
//!
//! `cargo run --example evacuation -- --agents 5000 --careless 0.002 > town.log`

mod person;
mod town;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use town::Town;

const USAGE: &str = "\
usage: evacuation [--agents N] [--seed N] [--fire-at STEP] [--until STEP] [--careless SHARE]

A step is a second. --until cuts the log off. --careless is the share of people who forget a duty.";

fn town_from(mut arguments: impl Iterator<Item = String>) -> Option<Town> {
    let mut town = Town::default();
    while let Some(flag) = arguments.next() {
        let value = arguments.next()?;
        match &*flag {
            "--agents" => town.agents = value.parse().ok()?,
            "--seed" => town.seed = value.parse().ok()?,
            "--fire-at" => town.fire_at = value.parse::<u32>().ok()?.into(),
            "--until" => town.until = value.parse().ok()?,
            "--careless" => town.careless = value.parse().ok()?,
            _ => return None,
        }
    }
    Some(town)
}

fn main() -> ExitCode {
    let Some(town) = town_from(std::env::args().skip(1)) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match town.simulate(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: can't write the log: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
