//! The game's side of the protocol.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::time::Duration;

use crate::wire::{self, Access, FrameEncoder, Op, Reply, Request};
use crate::{Command, Fault, Frame, Game, GameError, Settings, Snapshot};

/// A listening game serves one peer at a time, so a silent one must not keep the others out.
const HELLO_TIMEOUT: Duration = Duration::from_secs(10);

/// The first panic of another thread that has yet to be reported.
static UNREPORTED: Mutex<Option<String>> = Mutex::new(None);

/// Lets Playproof play the game that `make` builds from the parameters that were set.
///
/// It uses TCP if `PLAYPROOF_CONNECT` or `PLAYPROOF_LISTEN` holds an address, and else the standard
/// streams. On Unix, whatever the game prints then goes to standard error. A panic in the game, on
/// any thread, is reported as a crash.
///
/// ```no_run
/// use playproof_protocol::*;
///
/// struct Counter(Description, i64);
///
/// impl Game for Counter {
///     fn describe(&self) -> &Description {
///         &self.0
///     }
///     fn reset(&mut self, _seed: u64, frame: &mut Frame) -> Result<(), GameError> {
///         self.1 = 0;
///         self.step(&[None], frame)
///     }
///     fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
///         self.1 += i64::from(commands[0].is_some());
///         frame.observations[0].fields.push(self.1.into());
///         Ok(())
///     }
/// }
///
/// let mut description = Description::new("counter");
/// description.add_agent("player");
/// description.add_agent_field("count", Type::Int);
/// description.add_action(Action::new("add"));
/// serve(|_settings| Ok(Box::new(Counter(description.clone(), 0))))?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve(
    mut make: impl FnMut(&Settings) -> Result<Box<dyn Game>, GameError>,
) -> io::Result<()> {
    note_panics_of_other_threads();
    let access = Access::from_environment();
    let address = |name| match std::env::var(name).ok().filter(|address| !address.is_empty()) {
        Some(address) => access.admit(&address).map(Some).map_err(io::Error::other),
        None => Ok(None),
    };
    if let Some(address) = address(wire::CONNECT_VARIABLE)? {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        let session = Session::new(&mut make, Access::default(), access.token.clone());
        session.run(BufReader::new(&stream), &stream, || Ok(()))
    } else if let Some(address) = address(wire::LISTEN_VARIABLE)? {
        listen(&address, &access, make)
    } else {
        serve_streams(io::stdin().lock(), take_standard_output()?, make)
    }
}

/// Serves each peer that connects to `address`, in turn. It returns only if that fails.
pub fn listen(
    address: &str,
    access: &Access,
    mut make: impl FnMut(&Settings) -> Result<Box<dyn Game>, GameError>,
) -> io::Result<()> {
    let listener = TcpListener::bind(address)?;
    eprintln!("playproof: listening on {}", listener.local_addr()?);
    loop {
        let (stream, peer) = listener.accept()?;
        let session = Session::new(&mut make, access.clone(), None);
        let served = (stream.set_nodelay(true))
            .and_then(|()| stream.set_read_timeout(Some(HELLO_TIMEOUT)))
            .and_then(|()| {
                session.run(BufReader::new(&stream), &stream, || stream.set_read_timeout(None))
            });
        if let Err(error) = served {
            eprintln!("playproof: lost the connection to {peer}: {error}");
        }
    }
}

/// Like [`serve`], over streams of your own. It returns when `input` ends.
pub fn serve_streams(
    input: impl BufRead,
    output: impl Write,
    mut make: impl FnMut(&Settings) -> Result<Box<dyn Game>, GameError>,
) -> io::Result<()> {
    Session::new(&mut make, Access::default(), None).run(input, output, || Ok(()))
}

/// Rust only prints the panic of a thread that nobody joins, and the test would pass.
fn note_panics_of_other_threads() {
    let (print, serving) = (std::panic::take_hook(), std::thread::current().id());
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().id() != serving
            && let Ok(mut unreported) = UNREPORTED.lock()
        {
            unreported.get_or_insert_with(|| format!("a thread of the game {panic}"));
        }
        print(panic);
    }));
}

fn check_other_threads() -> Result<(), GameError> {
    let panic = UNREPORTED.lock().ok().and_then(|mut unreported| unreported.take());
    panic.map_or(Ok(()), |message| Err(GameError::new(Fault::Crash, message)))
}

fn hello(game: &dyn Game) -> Reply {
    let mut description = game.describe().clone();
    description.ends = true;
    Reply::hello(&description)
}

/// Keeps standard output for the protocol, and sends the game's own printing to standard error.
#[cfg(unix)]
fn take_standard_output() -> io::Result<impl Write> {
    use std::os::fd::AsFd;
    let private = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(std::fs::File::from(private))
}

#[cfg(not(unix))]
fn take_standard_output() -> io::Result<impl Write> {
    Ok(io::stdout())
}

type Make<'a> = &'a mut dyn FnMut(&Settings) -> Result<Box<dyn Game>, GameError>;

struct Session<'a> {
    make: Make<'a>,
    /// What the peer has to present.
    access: Access,
    /// What to present to the peer.
    token: Option<String>,
    game: Option<Box<dyn Game>>,
    frame: Frame,
    encoder: FrameEncoder,
    commands: Vec<Option<Command>>,
    snapshots: BTreeMap<u64, (u64, Snapshot)>,
}

impl<'a> Session<'a> {
    fn new(make: Make<'a>, access: Access, token: Option<String>) -> Self {
        let (frame, encoder, commands, snapshots) = Default::default();
        Self { make, access, token, game: None, frame, encoder, commands, snapshots }
    }

    fn run(
        mut self,
        mut input: impl BufRead,
        mut output: impl Write,
        greeted: impl Fn() -> io::Result<()>,
    ) -> io::Result<()> {
        let mut line = Vec::new();
        loop {
            line.clear();
            if (&mut input).take(wire::LONGEST_LINE as u64).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
            if line.trim_ascii().is_empty() {
                continue;
            }
            let was_greeted = self.game.is_some();
            let request = serde_json::from_slice::<Request>(&line)
                .map_err(|why| misuse(format!("the request can't be read: {why}")));
            let id = request.as_ref().ok().map(|request| request.id);
            let answer = request.and_then(|request| {
                catch_unwind(AssertUnwindSafe(|| self.answer(request))).unwrap_or_else(panicked)
            });
            let mut write = |mut reply: Reply| {
                reply.id = id;
                line.clear();
                serde_json::to_writer(&mut line, &reply)
            };
            if let Err(why) = write(answer.unwrap_or_else(Reply::failure)) {
                write(Reply::failure(misuse(why.to_string())))?;
            }
            line.push(b'\n');
            output.write_all(&line)?;
            output.flush()?;
            match (was_greeted, &self.game) {
                (_, None) => return Ok(()),
                (false, Some(_)) => greeted()?,
                (true, Some(_)) => {}
            }
        }
    }

    fn greet(&mut self, request: Request) -> Result<Reply, GameError> {
        if !self.access.accepts(request.token.as_deref()) {
            return Err(GameError::new(Fault::Start, "the token is wrong or missing"));
        }
        let game = self.game.insert((self.make)(&request.parameters.unwrap_or_default())?);
        self.frame = Frame::new(game.describe(), false);
        let mut reply = hello(&**game);
        reply.token = self.token.as_deref().map(Into::into);
        Ok(reply)
    }

    fn answer(&mut self, request: Request) -> Result<Reply, GameError> {
        let Some(game) = &mut self.game else {
            return match request.op {
                Op::Hello => self.greet(request),
                _ => Err(misuse("the first request has to be `hello`")),
            };
        };
        let needs = |key| misuse(format!("`{}` needs `{key}`", request.op.name()));
        let snapshot = || request.snapshot.ok_or_else(|| needs("snapshot"));
        if request.truth != self.frame.truth.is_some() {
            self.frame.truth = request.truth.then(Default::default);
        }
        self.frame.wants_insight = request.insight;
        match request.op {
            Op::Hello => return Err(misuse("`hello` came twice")),
            Op::Configure => {
                *game = (self.make)(&request.parameters.unwrap_or_default())?;
                self.frame = Frame::new(game.describe(), false);
                return Ok(hello(&**game));
            }
            Op::Reset => {
                self.snapshots.clear();
                self.encoder.restart();
                self.frame.begin(0);
                game.reset(request.seed.ok_or_else(|| needs("seed"))?, &mut self.frame)?;
            }
            Op::Step => {
                read_commands(&**game, request.commands.unwrap_or_default(), &mut self.commands)?;
                if !request.deliver.is_empty() {
                    game.deliver(request.deliver.into_iter().map(Into::into).collect())?;
                }
                self.frame.begin(self.frame.step + 1);
                game.step(&self.commands, &mut self.frame)?;
            }
            Op::Save => _ = self.snapshots.insert(snapshot()?, (self.frame.step, game.save()?)),
            Op::Restore => {
                let saved = self.snapshots.get(&snapshot()?);
                let (step, state) = saved.ok_or_else(|| misuse("there is no such snapshot"))?;
                game.restore(state)?;
                self.frame.step = *step;
                self.encoder.restart();
            }
            Op::Free => {
                for number in request.snapshots.iter().flatten() {
                    self.snapshots.remove(number);
                }
            }
            Op::End => game.end()?,
            Op::Skip => {
                self.encoder.restart();
                for wire::Skipped { commands, repeat } in request.steps {
                    read_commands(&**game, commands, &mut self.commands)?;
                    game.skip(&[(&self.commands, repeat)])?;
                    self.frame.step += repeat as u64;
                }
            }
            Op::Screenshot => return Ok(Reply::screenshot(game.screenshot()?.as_deref())),
        }
        check_other_threads()?;
        match request.op {
            Op::Reset | Op::Step => {
                self.encoder.encode(game.describe(), &self.frame).map(Reply::frame).map_err(misuse)
            }
            _ => Ok(Reply::default()),
        }
    }
}

fn read_commands(
    game: &dyn Game,
    given: wire::Named<Command>,
    commands: &mut Vec<Option<Command>>,
) -> Result<(), GameError> {
    let description = game.describe();
    commands.clear();
    commands.resize(description.agents.len(), None);
    for (id, mut command) in given.0 {
        let index = description.agents.iter().position(|agent| agent.id == id);
        let index = index.ok_or_else(|| misuse(format!("the game has no agent `{id}`")))?;
        let params = description.action(&command.action).map_or(&[][..], |action| &action.params);
        for (arg, param) in command.args.iter_mut().zip(params) {
            *arg = wire::typed(std::mem::take(arg), param.ty);
        }
        description.check_command(&command).map_err(misuse)?;
        commands[index] = Some(command);
    }
    Ok(())
}

fn misuse(message: impl Into<String>) -> GameError {
    GameError::new(Fault::Protocol, message)
}

fn panicked(payload: Box<dyn std::any::Any + Send>) -> Result<Reply, GameError> {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
    Err(GameError::new(Fault::Crash, format!("the game panicked: {cause}")))
}
