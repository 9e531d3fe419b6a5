use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

use playproof_protocol::wire::SCRATCH_VARIABLE;
use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, WaitIdStatus, waitid};

use crate::stream::{SLICE, Stream};

/// Reads the game's group, waits for its input to end, and kills the group. The input ends when
/// Playproof does, however that happens: no signal handler could cover SIGKILL. It then removes the
/// game's scratch folder, at a second try if a dying process was still writing there.
const KEEPER: &str = r#"trap '' HUP INT QUIT TERM; read group || exit; read end
kill -s KILL -- "-$group" 2>&-
[ -z "$1" ] || command -p rm -rf -- "$1" 2>&- || command -p rm -rf -- "$1""#;

/// A program and all that it starts. Dropping it kills them.
pub struct Tree {
    game: Box<dyn ChildWrapper>,
    keeper: Child,
}

impl Tree {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let scratch = command.get_envs().find(|(name, _)| *name == SCRATCH_VARIABLE);
        // The keeper shares standard error, so whoever reads that to its end outwaits the kill.
        let mut keeper = Command::new("/bin/sh")
            .args(["-c", KEEPER, "playproof-keeper"])
            .args(scratch.and_then(|(_, folder)| folder))
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(|why| io::Error::other(format!("supervision needs /bin/sh: {why}")))?;
        let game = CommandWrap::from(command).wrap(ProcessGroup::leader()).spawn();
        let mut tree = Self { game: game.inspect_err(|_| _ = keeper.wait())?, keeper };
        if let Some(lifeline) = &mut tree.keeper.stdin {
            lifeline.write_all(format!("{}\n", tree.game.id()).as_bytes())?;
        }
        Ok(tree)
    }

    /// The program is left unreaped, so that its group's id can't pass to a stranger before the
    /// group is killed.
    fn status(&self) -> Option<WaitIdStatus> {
        let pid = Pid::from_raw(self.game.id().try_into().ok()?)?;
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        waitid(WaitId::Pid(pid), options).ok()?
    }

    pub fn has_succeeded(&mut self) -> bool {
        self.status().is_some_and(|status| status.exit_status() == Some(0))
    }

    /// How the program ended, if it has.
    pub fn ending(&mut self) -> Option<String> {
        let status = self.status()?;
        Some(match status.terminating_signal() {
            Some(signal) => format!("was killed by {}", ExitStatus::from_raw(signal)),
            None => format!("exited with status {}", status.exit_status().unwrap_or_default()),
        })
    }

    /// Asks all of it to stop, and lets it if it is suspended.
    pub fn ask_to_stop(&mut self) {
        for signal in [Signal::TERM, Signal::CONT] {
            _ = self.game.signal(signal.as_raw());
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        _ = self.game.start_kill();
        _ = self.keeper.kill();
        _ = self.keeper.wait();
        _ = self.game.wait();
    }
}

pub fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

/// Makes a symbolic link.
pub fn link(target: &Path, at: &Path, _is_folder: bool) -> io::Result<()> {
    std::os::unix::fs::symlink(target, at)
}

/// Whether bytes are known to be waiting in `pipe`.
pub fn has_unread(pipe: &PipeReader) -> bool {
    rustix::io::ioctl_fionread(pipe).is_ok_and(|bytes| bytes > 0)
}

struct Pipes {
    from_game: PipeReader,
    to_game: Option<PipeWriter>,
}

pub fn over_pipes(from_game: PipeReader, to_game: PipeWriter) -> io::Result<Box<dyn Stream>> {
    rustix::io::ioctl_fionbio(&to_game, true)?;
    Ok(Box::new(Pipes { from_game, to_game: Some(to_game) }))
}

fn wait_for(pipe: &impl AsFd, readiness: PollFlags) -> io::Result<()> {
    let slice = Timespec { tv_sec: 0, tv_nsec: SLICE.subsec_nanos().into() };
    match poll(&mut [PollFd::new(pipe, readiness)], Some(&slice))? {
        0 => Err(ErrorKind::WouldBlock.into()),
        _ => Ok(()),
    }
}

impl Read for Pipes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        wait_for(&self.from_game, PollFlags::IN)?;
        self.from_game.read(buffer)
    }
}

impl Write for Pipes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let pipe = self.to_game.as_mut().ok_or(ErrorKind::BrokenPipe)?;
        match pipe.write(bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                wait_for(pipe, PollFlags::OUT)?;
                pipe.write(bytes)
            }
            result => result,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Pipes {
    fn end_input(&mut self) {
        self.to_game = None;
    }
}
