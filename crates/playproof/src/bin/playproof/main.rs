//! The `playproof` command.

mod browse;
mod check;
mod coverage;
mod derive;
mod doctor;
mod drive;
mod explore;
mod film;
mod games;
mod init;
mod merge;
mod model;
mod mutate;
mod play;
mod recorded;
mod replay;
mod report;
mod reporting;
mod run;
mod serve;
mod sharding;
mod shrink;
mod signals;
mod smaller;
mod studies;
mod values;
mod vary;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use playproof_runner::Result;
use playproof_runner::parallel::STACK_BYTES;
use playproof_runner::results::Status;

const EXIT_STATUS: &str = "\
Exit status:
  0  everything passed
  1  something failed
  2  bad usage or input
  3  a game never started or broke the protocol
  4  nothing was checked, or something is inconclusive";

/// Tests games, XR worlds and multi-agent simulations by playing them.
#[derive(Parser)]
#[command(name = "playproof", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a working starter: a test file and its level
    Init(init::Args),
    /// Play the tests in .play files or folders
    #[command(after_help = EXIT_STATUS)]
    Run(run::Args),
    /// Play a file's game with no script, under default checks and the file's properties
    #[command(after_help = EXIT_STATUS)]
    Explore(explore::Args),
    /// Join the output folders of shards into one result
    #[command(after_help = EXIT_STATUS)]
    Merge(merge::Args),
    /// Show recordings and traces in a report: maps, graphs and heat maps. Or browse agent logs
    Report(Box<report::Args>),
    /// Check recorded traces, or a pipe, against properties
    #[command(after_help = EXIT_STATUS)]
    Check(Box<check::Args>),
    /// Send a recording's commands to the game again, and give its verdict
    #[command(after_help = EXIT_STATUS)]
    Replay(replay::Args),
    /// Find a short way to a recording's failure, and write it as a test
    #[command(after_help = EXIT_STATUS)]
    Shrink(shrink::Args),
    /// Learn a model of a level, and draw it, check it or write tests from it
    #[command(subcommand)]
    Model(Box<model::Command>),
    /// Play a file's tests on changed copies of its `lab` level: robustness and mutation score
    #[command(after_help = EXIT_STATUS)]
    Vary(vary::Args),
    /// Play a grid game by hand while its properties are checked
    #[command(after_help = EXIT_STATUS)]
    Play(play::Args),
    /// Check a game's adapter stage by stage, and say what to fix
    #[command(after_help = EXIT_STATUS)]
    Doctor(doctor::Args),
    /// Sum up the code coverage of tests, from LCOV files
    #[command(after_help = EXIT_STATUS)]
    Coverage(coverage::Args),
    /// Change a game's source bit by bit, and list the changes that no test notices
    #[command(after_help = EXIT_STATUS)]
    Mutate(mutate::Args),
    /// Write the test suites that a goal model calls for, keeping your edits
    #[command(after_help = derive::EXIT_STATUS)]
    Derive(derive::Args),
    /// Play one test whose statements another program sends, as JSON lines on standard input
    #[command(after_help = EXIT_STATUS)]
    Drive(drive::Args),
    /// Offer a built-in game over the protocol
    Serve(serve::Args),
    /// Print the script that completes commands and flags in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Speak the protocol for a web game. Playproof starts this itself
    #[command(name = playproof_engines::web::HOST_COMMAND, hide = true)]
    WebHost { setup: String },
    #[command(flatten)]
    Study(Box<studies::Command>),
}

impl Command {
    fn execute(self) -> Result<Status> {
        match self {
            Self::Init(args) => init::execute(&args),
            Self::Merge(args) => merge::execute(&args),
            Self::Report(args) => report::execute(&args),
            Self::Run(args) => run::execute(&args),
            Self::Explore(args) => explore::execute(&args),
            Self::Check(args) => check::execute(&args),
            Self::Replay(args) => replay::execute(&args),
            Self::Shrink(args) => shrink::execute(&args),
            Self::Model(command) => command.execute(),
            Self::Vary(args) => vary::execute(&args),
            Self::Play(args) => play::execute(&args),
            Self::Doctor(args) => doctor::execute(&args),
            Self::Coverage(args) => coverage::execute(&args),
            Self::Mutate(args) => mutate::execute(&args),
            Self::Derive(args) => derive::execute(&args),
            Self::Drive(args) => drive::execute(&args),
            Self::Serve(args) => serve::execute(&args),
            Self::Completions { shell } => Ok(complete(shell)),
            Self::WebHost { setup } => playproof_engines::web::serve(&setup)
                .map(|()| Status::Passed)
                .map_err(|why| playproof_input::Diagnostic::error(why.to_string())),
            Self::Study(command) => command.execute(),
        }
    }
}

fn complete(shell: clap_complete::Shell) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "playproof", &mut script);
    _ = std::io::stdout().write_all(&script);
    Status::Passed
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| command.execute());
    match thread.map(std::thread::JoinHandle::join) {
        Ok(Ok(Ok(status))) => status.into(),
        Ok(Ok(Err(error))) => {
            let status = complain(&error);
            reporting::undo_after_slip(&error);
            status
        }
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => complain(format!("error: can't start a thread: {error}")),
    }
}

fn complain(error: impl std::fmt::Display) -> ExitCode {
    _ = writeln!(std::io::stderr(), "{error}");
    Status::BadInput.into()
}
