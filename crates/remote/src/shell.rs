//! Running a user's shell command under a game's supervision: none of it outlives the call.

use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::launch::Process;
use crate::platform;

/// How a command ended.
pub struct Ran {
    /// Whether it succeeded. None if it ran out of time.
    pub succeeded: Option<bool>,
    /// How long it took.
    pub took: Duration,
    /// The last lines that it printed, safe to print.
    pub output: String,
    /// The last 64 KiB of it, as they are.
    pub long_output: String,
}

/// Runs `line` in the system's shell, in `folder`, with more variables in its environment.
pub fn run(
    line: &str,
    folder: &Path,
    variables: &[(&str, &Path)],
    limit: Duration,
) -> io::Result<Ran> {
    let (printed, printing) = io::pipe()?;
    let mut command = platform::shell(line);
    command.current_dir(folder).envs(variables.iter().copied()).stdin(Stdio::null());
    command.stderr(printing.try_clone()?).stdout(printing);
    let start = Instant::now();
    let mut process = Process::start(command, printed, None)?;
    let succeeded = process.ending(limit).map(|_| process.has_succeeded());
    let took = start.elapsed();
    process.stop(Duration::ZERO);
    Ok(Ran {
        succeeded,
        took,
        output: process.output.tail(),
        long_output: process.output.long_tail(),
    })
}
