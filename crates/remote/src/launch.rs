//! Gets a stream to a game, starting the game if need be.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener, TcpStream, ToSocketAddrs};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use playproof_protocol::wire;
use tempfile::TempDir;

use crate::output::Output;
use crate::platform::{Tree, over_pipes};
use crate::stream::{SLICE, Stream, is_lull, over_tcp};
use crate::{Exec, Options};

/// Time for a game to say where it was stuck once it has been told to stop.
const TIME_TO_STOP: Duration = Duration::from_millis(500);

const HASH_SEED: &str = "PYTHONHASHSEED";

/// A game's processes, and what they have printed.
pub struct Process {
    tree: Option<Tree>,
    pub output: Output,
    /// A folder for its files, which goes when it does.
    scratch: Option<TempDir>,
}

impl Process {
    /// Starts a command that writes what it prints to the other end of `printed`.
    pub fn start(
        command: Command,
        printed: io::PipeReader,
        log_folder: Option<PathBuf>,
    ) -> io::Result<Self> {
        let output = Output::capture(printed, log_folder)?;
        Ok(Self { tree: Some(Tree::spawn(command)?), output, scratch: None })
    }

    /// Whether it has ended, and with success.
    pub fn has_succeeded(&mut self) -> bool {
        self.tree.as_mut().is_some_and(Tree::has_succeeded)
    }

    /// How the game ended, if it has or does within `patience`.
    pub fn ending(&mut self, patience: Duration) -> Option<String> {
        let (tree, start) = (self.tree.as_mut()?, Instant::now());
        loop {
            let ending = tree.ending();
            if ending.is_some() || start.elapsed() >= patience {
                return ending;
            }
            sleep((start.elapsed() / 8).clamp(Duration::from_micros(200), SLICE));
        }
    }

    /// Ends all of it, once it has had `patience` to exit by itself.
    pub fn stop(&mut self, patience: Duration) {
        if self.ending(patience).is_none()
            && let Some(tree) = &mut self.tree
        {
            tree.ask_to_stop();
            self.ending(TIME_TO_STOP);
        }
        if self.tree.take().is_some() {
            self.output.wait_for_end();
        }
        self.scratch = None;
    }
}

/// Starts the program. `process` is set as soon as there is one, so its output outlives a failure.
pub fn exec(
    exec: &Exec,
    options: &Options,
    process: &mut Option<Process>,
) -> Result<Box<dyn Stream>, String> {
    let listener = exec.listen.as_ref().map(|address| {
        let address = options.access.admit(address).map_err(|why| why.to_string())?;
        TcpListener::bind(&address).map_err(|why| format!("can't listen on {address}: {why}"))
    });
    let listener = listener.transpose()?;
    let (started, pipes) = spawn(exec, options, listener.as_ref()).map_err(|why| {
        let program = &exec.program;
        match why.kind() {
            ErrorKind::NotFound if is_path(program) || exec.folder.join(program).is_file() => format!(
                "can't start `{program}`: {why}. A program in the test file's folder is written \
                 `./NAME`, and a script needs its interpreter"
            ),
            ErrorKind::NotFound => format!("can't start `{program}`: it is not on PATH"),
            _ => format!("can't start `{program}`: {why}"),
        }
    })?;
    let process = process.insert(started);
    match (pipes, listener) {
        (Some(pipes), _) => Ok(pipes),
        (None, Some(listener)) => accept(&listener, process, options.connect_timeout),
        (None, None) => unreachable!("a game without a listener has pipes"),
    }
}

fn is_path(program: &str) -> bool {
    Path::new(program).components().count() > 1
}

fn spawn(
    exec: &Exec,
    options: &Options,
    listener: Option<&TcpListener>,
) -> io::Result<(Process, Option<Box<dyn Stream>>)> {
    // Systems disagree on whether a relative program starts from the old folder or the new one.
    let folder = path::absolute(Path::new(".").join(&exec.folder))?;
    let program = &exec.program;
    let mut command =
        Command::new(if is_path(program) { folder.join(program) } else { program.into() });
    // Python orders a set of strings anew in each process, so no run would repeat.
    if std::env::var_os(HASH_SEED).is_none_or(|seed| seed.is_empty() || seed == "random") {
        command.env(HASH_SEED, "0");
    }
    // A game that needs no such folder still runs where none can be made.
    let scratch = tempfile::Builder::new().prefix("playproof-").tempdir().ok();
    command.env_remove(wire::SCRATCH_VARIABLE);
    if let Some(scratch) = &scratch {
        command.env(wire::SCRATCH_VARIABLE, scratch.path());
        // Godot writes its log under `user://` before any script can move that.
        if program.to_lowercase().contains("godot") {
            command.env(if cfg!(windows) { "APPDATA" } else { "XDG_DATA_HOME" }, scratch.path());
        }
    }
    command.args(&exec.args).current_dir(folder).envs(exec.env.iter().cloned());
    command.env_remove(wire::CONNECT_VARIABLE).env_remove(wire::LISTEN_VARIABLE);
    command.env_remove(wire::TOKEN_VARIABLE).env_remove(wire::STDIO_VARIABLE);
    let (printed, printing) = io::pipe()?;
    command.stderr(printing.try_clone()?);
    let mut pipes = None;
    if let Some(listener) = listener {
        let mut address = listener.local_addr()?;
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                std::net::Ipv6Addr::LOCALHOST.into()
            });
        }
        command.env(wire::CONNECT_VARIABLE, address.to_string());
        command.envs(options.access.token.iter().map(|token| (wire::TOKEN_VARIABLE, token)));
        command.envs(options.access.allow_remote.then_some((wire::ALLOW_REMOTE_VARIABLE, "1")));
        // With no input, a debugger's prompt ends at once instead of waiting for ever.
        command.stdin(Stdio::null()).stdout(printing);
    } else {
        let ((requests, to_game), (from_game, replies)) = (io::pipe()?, io::pipe()?);
        command.stdin(requests).stdout(replies).env(wire::STDIO_VARIABLE, "1");
        pipes = Some(over_pipes(from_game, to_game)?);
    }
    let mut process = Process::start(command, printed, options.log_folder.clone())?;
    process.scratch = scratch;
    Ok((process, pipes))
}

fn accept(
    listener: &TcpListener,
    process: &mut Process,
    timeout: Duration,
) -> Result<Box<dyn Stream>, String> {
    let failed = |why| format!("can't accept the game's connection: {why}");
    listener.set_nonblocking(true).map_err(failed)?;
    let (start, mut ending) = (Instant::now(), None);
    loop {
        match listener.accept() {
            Ok((socket, _)) => return over_tcp(socket).map_err(failed),
            Err(error) if is_lull(&error) => {}
            Err(error) => return Err(failed(error)),
        }
        if let Some(ending) = ending {
            return Err(format!("the game {ending} before it connected"));
        }
        if start.elapsed() >= timeout {
            return Err(format!(
                "the game is running, but didn't connect within {} s. It has to connect to the \
                 address in {}; if it is only slow, raise --connect-timeout",
                timeout.as_secs_f64(),
                wire::CONNECT_VARIABLE,
            ));
        }
        ending = process.ending(Duration::from_millis(3));
    }
}

/// Connects to a running game, which may still be starting.
pub fn attach(address: &str, options: &Options) -> Result<Box<dyn Stream>, String> {
    let address = options.access.admit(address).map_err(|why| why.to_string())?;
    let found = address.to_socket_addrs().map_err(|why| format!("can't find {address}: {why}"))?;
    let (start, timeout) = (Instant::now(), options.connect_timeout);
    let mut cause = "it has no address".to_owned();
    for candidate in found.collect::<Vec<_>>().iter().cycle() {
        let left = timeout.saturating_sub(start.elapsed()).max(SLICE);
        match TcpStream::connect_timeout(candidate, left).and_then(over_tcp) {
            Ok(stream) => return Ok(stream),
            Err(why) => cause = why.to_string(),
        }
        if start.elapsed() >= timeout {
            break;
        }
        sleep(SLICE);
    }
    Err(format!(
        "no game answered at {address} within {} s: {cause}. Start it with {}={address}",
        timeout.as_secs_f64(),
        wire::LISTEN_VARIABLE,
    ))
}
