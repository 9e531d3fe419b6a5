use std::io;
use std::os::windows::fs::{symlink_dir, symlink_file};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Command;

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};
use win32job::{ExtendedLimitInfo, Job};

/// A program and all that it starts. Dropping it kills them.
pub struct Tree {
    game: Box<dyn ChildWrapper>,
    /// The system closes this job when Playproof ends, however that happens, which kills the game.
    lifeline: Job,
}

impl Tree {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut limits = ExtendedLimitInfo::new();
        limits.limit_kill_on_job_close();
        let lifeline = Job::create_with_limit_info(&limits).map_err(io::Error::other)?;
        let tree = Self { game: CommandWrap::from(command).wrap(JobObject).spawn()?, lifeline };
        if let Some(child) = tree.game.try_inner_child() {
            // This fails for a program that has ended already, which `ending` then reports.
            _ = tree.lifeline.assign_process(child.as_raw_handle() as isize);
        }
        Ok(tree)
    }

    pub fn has_succeeded(&mut self) -> bool {
        self.game.inner_mut().try_wait().is_ok_and(|it| it.is_some_and(|it| it.success()))
    }

    /// How the program ended, if it has.
    pub fn ending(&mut self) -> Option<String> {
        let status = self.game.inner_mut().try_wait().ok()??;
        Some(format!("ended with {status}"))
    }

    /// Windows has no gentle way to stop a job.
    pub fn ask_to_stop(&mut self) {
        _ = self.game.start_kill();
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        _ = self.game.start_kill();
        _ = self.game.wait();
    }
}

pub fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    // With /S, cmd takes all between the outer quotes as it is.
    command.raw_arg(format!("/S /C \"{line}\""));
    command
}

/// Makes a symbolic link.
pub fn link(target: &Path, at: &Path, is_folder: bool) -> io::Result<()> {
    if is_folder { symlink_dir(target, at) } else { symlink_file(target, at) }
}

/// Whether bytes are known to be waiting in `pipe`.
pub fn has_unread(_pipe: &io::PipeReader) -> bool {
    false
}
