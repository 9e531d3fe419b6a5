//! One request and its reply at a time, and the verdict on every way that can go wrong.

use std::time::{Duration, Instant};

use playproof_protocol::supervision::AFTER_PLAY;
use playproof_protocol::wire::{self, Op, Reply, Request};
use playproof_protocol::{Description, Fault, GameError, Insight};

use crate::launch::{self, Process};
use crate::lines::{Lines, Progress};
use crate::stream::is_lull;
use crate::turn::Turn;
use crate::{Options, Target, quote};

/// A dying process closes its streams a moment before its end can be seen.
const TIME_TO_DIE: Duration = Duration::from_secs(1);
/// Time for a game to write its logs and coverage counts once its input has ended.
pub const TIME_TO_EXIT: Duration = Duration::from_secs(2);
/// The same for a game at fault, whose error has to come quickly.
const TIME_TO_EXIT_AT_FAULT: Duration = Duration::from_millis(300);
const ERROR_LINES: usize = 60;

pub struct Connection {
    lines: Lines,
    process: Option<Process>,
    turn: Option<Turn>,
    sent: Vec<u8>,
    id: u64,
    op: Op,
    /// Why nothing more can be asked.
    broken: Option<GameError>,
}

impl Connection {
    /// Reaches the game and greets it. An error's message ends with what the game printed.
    pub fn open(target: &Target, options: &Options) -> Result<(Self, Description), GameError> {
        let turn = Turn::wait_for(target, &options.access);
        let (start, mut process) = (Instant::now(), None);
        let stream = match target {
            Target::Exec(exec) => launch::exec(exec, options, &mut process),
            Target::Attach(address) => launch::attach(address, options),
        };
        let lines = Lines::new(stream.map_err(|why| {
            with_output(GameError::new(Fault::Start, quote::line(&why)), &mut process)
        })?);
        let mut connection =
            Self { lines, process, turn, sent: Vec::new(), id: 0, op: Op::Hello, broken: None };
        match connection.greet(target, options, start) {
            Ok(description) => Ok((connection, description)),
            Err(error) => Err(with_output(error, &mut connection.process)),
        }
    }

    fn greet(
        &mut self,
        target: &Target,
        options: &Options,
        start: Instant,
    ) -> Result<Description, GameError> {
        let mut hello = self.request(Op::Hello);
        (hello.protocol, hello.parameters) = (Some(wire::VERSION), Some(options.settings.clone()));
        hello.watch = wire::Named(options.watch.clone());
        if let Target::Attach(_) = target {
            hello.token.clone_from(&options.access.token);
        }
        let reply =
            self.exchange(&hello, start, options.connect_timeout).map_err(|e| self.fail(e))?;
        if matches!(target, Target::Exec(exec) if exec.listen.is_some())
            && !options.access.accepts(reply.token.as_deref())
        {
            let why = format!("the game that connected didn't present {}", wire::TOKEN_VARIABLE);
            return Err(self.fail(GameError::new(Fault::Start, why)));
        }
        match (reply.protocol, reply.description) {
            (Some(wire::VERSION), Some(description)) => Ok(*description),
            (Some(wire::VERSION), None) => Err(self.refuse("it has no `description`")),
            (Some(other), _) => Err(self.refuse(&wrong_version(other))),
            (None, _) => Err(self.refuse(&format!("it needs `\"protocol\": {}`", wire::VERSION))),
        }
    }

    /// The next request, to be filled in.
    pub fn request(&mut self, op: Op) -> Request {
        (self.id, self.op) = (self.id + 1, op);
        Request::new(self.id, op)
    }

    /// Sends `request` and waits for its reply. Any error stops the game.
    pub fn ask(&mut self, request: &Request, timeout: Duration) -> Result<Reply, GameError> {
        match &self.broken {
            Some(error) => Err(error.clone()),
            None => self.exchange(request, Instant::now(), timeout).map_err(|e| self.fail(e)),
        }
    }

    /// Stops the game because of what is wrong with its last reply.
    pub fn refuse(&mut self, cause: &str) -> GameError {
        self.fail(self.bad_reply(cause, 0))
    }

    /// Whether the game is still there to be asked.
    pub fn is_usable(&mut self) -> bool {
        let has_ended = |process: &mut Process| process.ending(Duration::ZERO).is_some();
        self.broken.is_none() && !self.process.as_mut().is_some_and(has_ended)
    }

    pub fn output_tail(&self) -> String {
        self.process.as_ref().map(|process| process.output.tail()).unwrap_or_default()
    }

    /// Ends the connection and the game's processes, and keeps their output.
    pub fn close(&mut self) {
        self.lines.stream().end_input();
        if let Some(process) = &mut self.process {
            process.stop(if self.broken.is_none() { TIME_TO_EXIT } else { TIME_TO_EXIT_AT_FAULT });
        }
        self.turn = None;
        self.broken.get_or_insert_with(|| GameError::new(Fault::Start, "the game has been closed"));
    }

    /// Tells the game that its episode is over. One that has quit cleanly needn't answer.
    pub fn end(&mut self, timeout: Duration) -> Result<(), GameError> {
        if self.broken.is_some() {
            return Ok(());
        }
        let request = self.request(Op::End);
        match self.exchange(&request, Instant::now(), timeout) {
            Err(error) => Err(self.fail(error)),
            Ok(_) => Ok(()),
        }
    }

    /// Closes a game that is well after `linger`, and judges what it reports and how it exits. One
    /// that is still there after `patience` more is stopped.
    pub fn hear_out(&mut self, linger: Duration, patience: Duration) -> Result<(), GameError> {
        if self.broken.is_some() {
            return Ok(());
        }
        let early = self.last_error(linger);
        self.lines.stream().end_input();
        let reported = early.or(self.last_error(patience));
        let bad_exit = self.process.as_mut().and_then(|process| {
            let ending = process.ending(Duration::ZERO).filter(|_| !process.has_succeeded());
            process.stop(Duration::ZERO);
            ending
        });
        self.close();
        reported.or(bad_exit.map(|ending| bad_ending(&ending))).map_or(Ok(()), Err)
    }

    /// Reads on until the game has gone or has had its time, so that a full pipe can't hold it up.
    fn last_error(&mut self, patience: Duration) -> Option<GameError> {
        let (start, mut error, mut is_dead) = (Instant::now(), None, false);
        self.lines.start_line();
        while start.elapsed() < patience {
            match self.lines.advance() {
                Ok(Progress::More) => continue,
                Ok(Progress::Line) => error = error.or_else(|| late_error(self.lines.line())),
                Ok(Progress::Garbage | Progress::TooLong) => {}
                // A process that the game started may hold the stream open after the game's death.
                Err(why) if is_lull(&why) && !is_dead => {
                    is_dead = !self.is_usable();
                    continue;
                }
                Ok(Progress::End) | Err(_) => break,
            }
            self.lines.start_line();
        }
        if let Some(process) = &mut self.process {
            process.ending(patience.saturating_sub(start.elapsed()));
        }
        error.or_else(|| late_error(self.lines.line()))
    }

    fn fail(&mut self, mut error: GameError) -> GameError {
        if matches!(self.op, Op::Hello | Op::Configure) && error.fault != Fault::Protocol {
            error.fault = Fault::Start;
        }
        self.broken = Some(error.clone());
        self.close();
        error
    }

    fn exchange(
        &mut self,
        request: &Request,
        start: Instant,
        timeout: Duration,
    ) -> Result<Reply, GameError> {
        self.sent.clear();
        serde_json::to_writer(&mut self.sent, request)
            .map_err(|why| GameError::new(Fault::Protocol, why.to_string()))?;
        self.sent.push(b'\n');
        self.lines.start_line();
        let (mut written, mut is_deaf, mut is_dead) = (0, false, false);
        while written < self.sent.len() && !is_deaf {
            match self.lines.stream().write(&self.sent[written..]) {
                Ok(length @ 1..) => written += length,
                Err(error) if is_lull(&error) && start.elapsed() >= timeout => {
                    return Err(self.timed_out(timeout));
                }
                Err(error) if is_lull(&error) => {}
                // Read on: the game may have said why before it went.
                _ => is_deaf = true,
            }
        }
        loop {
            match self.lines.advance() {
                Ok(Progress::Line) => return self.read_reply(),
                Ok(Progress::More) => {}
                Ok(Progress::Garbage) => return Err(self.bad_reply(GARBAGE, 0)),
                Ok(Progress::TooLong) => {
                    let cause = format!("the line is longer than {} MiB", wire::LONGEST_LINE >> 20);
                    return Err(self.bad_reply(&cause, 0));
                }
                // A process that the game started may hold the stream open after the game's death.
                Err(error) if is_lull(&error) && !is_deaf && !is_dead => {
                    is_dead = !self.is_usable()
                }
                Ok(Progress::End) | Err(_) => {
                    let error = self.lost();
                    let has_quit = self.op == Op::End
                        && self.process.as_mut().is_some_and(Process::has_succeeded);
                    return if has_quit { Ok(Reply::default()) } else { Err(error) };
                }
            }
            if start.elapsed() >= timeout && !is_dead {
                return Err(self.timed_out(timeout));
            }
        }
    }

    /// The last reply, as the game wrote it.
    pub fn last_line(&self) -> &[u8] {
        self.lines.line()
    }

    /// The insight in the reply that reported an error, if there was any.
    pub fn last_insight(&self) -> Option<Insight> {
        serde_json::from_slice::<Reply>(self.lines.line()).ok()?.last_insight()
    }

    fn read_reply(&self) -> Result<Reply, GameError> {
        if self.op == Op::End
            && let Some(error) = late_error(self.lines.line())
        {
            return Err(error);
        }
        let reply: Reply = match str::from_utf8(self.lines.line()) {
            Ok(text) => serde_json::from_str(text).map_err(|why| self.unreadable(&why))?,
            Err(why) => return Err(self.bad_reply("it is not UTF-8", why.valid_up_to())),
        };
        let cause = match (reply.id, reply.error(), reply.stray_key(self.op)) {
            (Some(id), ..) if id != self.id => format!("it is out of turn: its `id` is {id}"),
            (_, Some(error), _) => {
                let cause = quote::last_lines(&error.message, ERROR_LINES);
                let message = format!("the game failed at `{}`: {cause}", self.op.name());
                return Err(GameError::new(error.fault, message));
            }
            (None, ..) => format!("it needs `\"id\": {}`", self.id),
            (.., Some(key)) => format!("it is out of turn: `{key}` doesn't belong in it"),
            _ => return Ok(reply),
        };
        Err(self.bad_reply(&cause, 0))
    }

    fn unreadable(&self, why: &serde_json::Error) -> GameError {
        // Another version's keys are bound to be unknown, so its number is the real cause.
        type Keys<'a> = std::collections::BTreeMap<&'a str, &'a serde_json::value::RawValue>;
        if self.op == Op::Hello
            && let Ok(keys) = serde_json::from_slice::<Keys>(self.lines.line())
            && let Some(version) = keys.get("protocol")
            && version.get().parse() != Ok(wire::VERSION as f64)
        {
            return self.bad_reply(&wrong_version(version), 0);
        }
        let place = format!(" at line {} column {}", why.line(), why.column());
        let cause = why.to_string();
        // Tracking the path slows reading, so only a bad line is read that way.
        let mut line = serde_json::Deserializer::from_slice(self.lines.line());
        let key = (serde_path_to_error::deserialize::<_, Reply>(&mut line).err())
            .filter(|again| again.path().iter().next().is_some())
            .map_or(String::new(), |again| format!("in `{}`: ", again.path()));
        self.bad_reply(&(key + cause.trim_end_matches(&place)), why.column())
    }

    fn asked(&self) -> String {
        format!("request {} (`{}`)", self.id, self.op.name())
    }

    fn bad_reply(&self, cause: &str, offset: usize) -> GameError {
        let (asked, cause) = (self.asked(), quote::line(cause));
        let sent = quote::excerpt(self.lines.line(), offset);
        let message =
            format!("the reply to {asked} breaks the protocol: {cause}\nthe game sent: {sent}");
        GameError::new(Fault::Protocol, message)
    }

    fn timed_out(&self, timeout: Duration) -> GameError {
        let (asked, seconds) = (self.asked(), timeout.as_secs_f64());
        if !self.lines.line().is_empty() {
            return self.bad_reply(&format!("the line had no end after {seconds} s"), usize::MAX);
        }
        let hint = match (self.op, &self.process) {
            (Op::Hello, Some(_)) => {
                ". It has to read a line, write one and flush; if it is only slow, raise \
                 --connect-timeout. A game that connects by TCP needs `transport = \"tcp\"`"
            }
            (Op::Hello, None) => ". It may be serving another tester",
            _ => "",
        };
        GameError::new(
            Fault::Hang,
            format!("the game didn't answer {asked} within {seconds} s{hint}"),
        )
    }

    fn lost(&mut self) -> GameError {
        let ending = match &mut self.process {
            Some(process) => process.ending(TIME_TO_DIE),
            None => (!self.lines.stream().is_half_closed()).then(|| "closed the connection".into()),
        };
        let (fault, ending) = match ending {
            Some(ending) if self.op == Op::End => return bad_ending(&ending),
            Some(ending) => (Fault::Crash, ending),
            None => (Fault::Protocol, "is still there, but closed its side of the stream".into()),
        };
        let mut message = format!("the game {ending} before it answered {}", self.asked());
        if !self.lines.line().is_empty() {
            message += &format!("\nthe game sent: {}", quote::excerpt(self.lines.line(), 0));
        }
        GameError::new(fault, message)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.close();
    }
}

const GARBAGE: &str = "it is not a JSON object. A game that prints has to use standard error, or \
                       connect by TCP (`transport = \"tcp\"`)";

/// The error that a line reports after the episode's last frame, if it reports one.
fn late_error(line: &[u8]) -> Option<GameError> {
    let error = serde_json::from_slice::<Reply>(line).ok()?.error()?;
    let cause = quote::last_lines(&error.message, ERROR_LINES);
    Some(GameError::new(error.fault, format!("the game failed {AFTER_PLAY}: {cause}")))
}

fn bad_ending(ending: &str) -> GameError {
    GameError::new(Fault::Crash, format!("the game {ending} {AFTER_PLAY}"))
}

fn wrong_version(version: impl std::fmt::Display) -> String {
    format!(
        "the game speaks version {version}, but this Playproof speaks version {}",
        wire::VERSION
    )
}

fn with_output(mut error: GameError, process: &mut Option<Process>) -> GameError {
    if let Some(process) = process {
        process.stop(Duration::ZERO);
        error.message = quote::with_output(error.message, &process.output.tail());
    }
    error
}
