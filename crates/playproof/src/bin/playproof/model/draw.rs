//! `playproof model draw`.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use playproof_input::Diagnostic;
use playproof_lang::Script;
use playproof_machines::Machine;
use playproof_runner::Result;
use playproof_runner::output::unwritable;
use playproof_runner::results::Status;
use playproof_solve::model::Model;

#[derive(clap::Args)]
pub struct Args {
    /// A learnt model's JSON file, or a .play file with a `machine`
    file: PathBuf,
}

pub fn execute(Args { file }: &Args) -> Result<Status> {
    let dot = if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("play")) {
        let lacking = || {
            Diagnostic::error("this file has no `machine` with states")
                .in_path(file)
                .help("`playproof model learn` writes a model of its game, which can be drawn")
        };
        Machine::written_in(&Script::read(file)?)?.ok_or_else(lacking)?.to_dot()
    } else {
        Model::read(file)?.to_dot()
    };
    match std::io::stdout().write_all(dot.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(unwritable(Path::new("standard output"), error))
        }
        _ => Ok(Status::Passed),
    }
}
