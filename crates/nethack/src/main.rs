//! Tests NetHack 3.6.7, with nothing but Playproof's public API.

mod adapter;
mod agent;
mod bench;
mod gcov;
mod home;
mod install;
mod lcov;
mod lore;
mod nle;
mod play;

use std::process::ExitCode;

use clap::Parser;
use playproof::InputError;

const BAD_INPUT: u8 = 2;

const ENVIRONMENT: &str = "\
Environment:
  PLAYPROOF_NETHACK_HOME      Where NetHack is installed [default: ~/.cache/playproof/nethack]
  PLAYPROOF_NETHACK_LIBRARY   Another build of libnethack.so to play
  PLAYPROOF_NETHACK_COUNTERS  The folder for that build's gcov counters; {seed} stands for the seed";

/// Tests NetHack 3.6.7 by playing it.
#[derive(Parser)]
#[command(name = "playproof-nethack", version, after_help = ENVIRONMENT)]
enum Cli {
    /// Install NetHack from the Python package nle, and print its folder
    Install(install::Args),
    /// Let the agent play while the invariants are checked
    Play(play::Args),
    /// Speak the protocol, for `game exec("playproof-nethack", "serve")`
    Serve,
    /// Print a folder of gcov counters as LCOV, for `playproof coverage`
    Lcov(lcov::Args),
    /// Measure the tester's CPU time for each turn, beside the game's own
    Bench(play::Games),
}

fn main() -> ExitCode {
    let plain = |done: Result<(), String>| done.map(|()| 0).map_err(InputError::error);
    let status = match Cli::parse() {
        Cli::Install(args) => plain(install::execute(&args)),
        Cli::Play(args) => play::execute(&args),
        Cli::Serve => {
            let served = playproof::game::serve(|it| Ok(Box::new(adapter::NetHack::new(it)?)));
            plain(served.map_err(|why| why.to_string()))
        }
        Cli::Lcov(args) => plain(lcov::execute(&args)),
        Cli::Bench(games) => bench::execute(&games),
    };
    status.inspect_err(|error| eprintln!("{error}")).unwrap_or(BAD_INPUT).into()
}
