use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use playproof_protocol::supervision::{Reuse, SharedFault, Supervisor};
use playproof_protocol::wire::{FrameDecoder, Named, Op, Reply, Request, Rounded, Skipped};
use playproof_protocol::{
    AgentMessage, Command, Description, Fault, Frame, Game, GameError, Settings, Snapshot, Type,
};

use crate::connection::{Connection, TIME_TO_EXIT};
use crate::{Options, Target};

/// The games that have once failed to exit by themselves, and so aren't worth a long wait.
static SLOW_TO_EXIT: Mutex<Vec<Target>> = Mutex::new(Vec::new());

/// A game behind the protocol. Dropping it ends every process that it started.
///
/// A reset starts the game again if it has broken down, or has played and is not
/// [`reusable`](Description::reusable), so that no episode depends on an earlier one.
pub struct RemoteGame {
    target: Target,
    options: Options,
    description: Description,
    connection: Connection,
    has_played: bool,
    /// Whether it has been reset, and not been told of that episode's end.
    is_in_episode: bool,
    /// Whether this process played another episode before the present one.
    is_reused: bool,
    reuse: Reuse,
    linger: Duration,
    shared_fault: SharedFault,
    decoder: FrameDecoder,
    /// The episode's snapshots that have been dropped, which the game has yet to be told.
    dropped: Dropped,
    saves: u64,
    /// The furthest step of this episode.
    furthest: u64,
    /// What goes with the next step.
    arriving: Vec<AgentMessage>,
}

#[derive(Clone, Default)]
struct Dropped(Arc<Mutex<Vec<u64>>>);

impl Dropped {
    fn numbers(&self) -> MutexGuard<'_, Vec<u64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Saved {
    number: u64,
    dropped: Dropped,
}

impl Drop for Saved {
    fn drop(&mut self) {
        self.dropped.numbers().push(self.number);
    }
}

impl RemoteGame {
    /// Starts the game or attaches to it, and reads its description. The caller checks the
    /// settings against that.
    pub fn open(target: Target, options: Options) -> Result<Self, GameError> {
        let (connection, description) = Connection::open(&target, &options)?;
        let (has_played, decoder, dropped, saves, arriving) = Default::default();
        Ok(Self {
            target,
            options,
            description,
            connection,
            has_played,
            is_in_episode: false,
            is_reused: false,
            reuse: Reuse::default(),
            linger: Duration::ZERO,
            shared_fault: SharedFault::default(),
            decoder,
            dropped,
            saves,
            furthest: 0,
            arriving,
        })
    }

    /// Ends the game's processes or the connection now. The next reset starts afresh.
    pub fn close(&mut self) {
        let ended = self.end();
        let closed = self.hear_out();
        ended.and(closed).inspect_err(|error| self.share(error)).ok();
    }

    /// A game that is slow to exit may still fail, so it gets as long as for a step.
    fn hear_out(&mut self) -> Result<(), GameError> {
        let slow = || SLOW_TO_EXIT.lock().unwrap_or_else(PoisonError::into_inner);
        let is_awaited = self.has_played && !slow().contains(&self.target);
        let patience = self.options.step_timeout.max(TIME_TO_EXIT);
        let start = Instant::now();
        let heard =
            self.connection.hear_out(self.linger, if is_awaited { patience } else { TIME_TO_EXIT });
        if is_awaited && start.elapsed() >= patience {
            slow().push(self.target.clone());
        }
        heard
    }

    fn share(&self, error: &GameError) {
        self.shared_fault.get_or_init(|| error.clone());
    }

    fn ask(&mut self, request: &Request, timeout: Duration) -> Result<Reply, GameError> {
        let reply = self.connection.ask(request, timeout);
        reply.inspect_err(|error| self.share_if_reused(error))
    }

    fn share_if_reused(&self, error: &GameError) {
        if self.is_reused {
            self.share(error);
        }
    }

    /// Ends the last episode if the caller hasn't, and tells whether its process can play another.
    fn leave_episode(&mut self) -> Result<bool, GameError> {
        self.end().inspect_err(|error| self.share(error))?;
        let is_usable = self.connection.is_usable();
        if !is_usable {
            self.hear_out().inspect_err(|error| self.share(error))?;
        }
        self.is_reused = self.has_played && is_usable;
        Ok(is_usable)
    }

    fn reopen(&mut self) -> Result<(), GameError> {
        let (connection, description) = Connection::open(&self.target, &self.options)?;
        self.connection = connection;
        if description != self.description {
            return Err(self.connection.refuse(
                "the description differs from the game's first, if only in the order of its keys",
            ));
        }
        Ok(())
    }

    fn play(
        &mut self,
        mut request: Request,
        timeout: Duration,
        frame: &mut Frame,
    ) -> Result<(), GameError> {
        request.truth = frame.truth.is_some();
        self.furthest = if frame.step == 0 { 0 } else { self.furthest.max(frame.step) };
        let reply = self.ask(&request, timeout);
        let form = reply
            .inspect_err(|_| frame.insight = self.connection.last_insight().map(Into::into))?
            .frame;
        form.ok_or_else(|| "it has no `frame`".to_owned())
            .and_then(|form| self.decoder.decode(&self.description, form, frame))
            .and_then(|()| self.check_whole_numbers(frame))
            .map_err(|cause| self.connection.refuse(&cause))?;
        frame.unread.retain(|(name, _)| Some(name) != self.options.own_watch.as_ref());
        if let Some(error) = frame.errors.first() {
            self.share_if_reused(&GameError::new(Fault::Crash, error));
        }
        Ok(())
    }

    /// Where no type is declared, only the reply's text tells a long whole number from a float.
    fn check_whole_numbers(&self, frame: &Frame) -> Result<(), String> {
        let game = &self.description;
        let untyped = || {
            let of_kinds = game.kinds.iter().flat_map(|kind| &kind.fields);
            let fields = game.game_fields.iter().chain(&game.agent_fields).chain(of_kinds);
            fields.filter(|field| field.ty == Type::Any)
        };
        if frame.messages.is_empty() && untyped().next().is_none() {
            return Ok(());
        }
        let lost = Rounded::all_in(self.connection.last_line()).into_iter().find(|number| {
            untyped().any(|field| field.name == number.key)
                || frame.messages.iter().any(|message| number.is_in(&message.content))
        });
        lost.map_or(Ok(()), |number| Err(number.complaint()))
    }

    fn by_agent(&self, commands: &[Option<Command>]) -> Named<Command> {
        let pairs = self.description.agents.iter().zip(commands);
        pairs.filter_map(|(agent, command)| Some((agent.id.clone(), command.clone()?))).collect()
    }

    /// Each step has been played in time before, and hardly any takes a hundredth of its limit.
    fn time_to_replay(&self, steps: u64) -> Duration {
        self.options.step_timeout.mul_f64(1.0 + steps as f64 / 100.0)
    }

    fn about_snapshot(&mut self, op: Op, number: u64) -> Result<(), GameError> {
        let mut request = self.connection.request(op);
        request.snapshot = Some(number);
        self.ask(&request, self.options.step_timeout).map(drop)
    }
}

impl Game for RemoteGame {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        if !self.leave_episode()? {
            self.reopen()?;
        }
        (self.has_played, self.is_in_episode, self.dropped) = (true, true, Dropped::default());
        self.decoder.restart();
        let mut request = self.connection.request(Op::Reset);
        request.seed = Some(seed);
        let timeout = self.options.step_timeout.max(self.options.connect_timeout);
        self.play(request, timeout, frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let mut request = self.connection.request(Op::Step);
        (request.commands, request.insight) = (Some(self.by_agent(commands)), frame.wants_insight);
        request.deliver = self.arriving.drain(..).map(Into::into).collect();
        self.play(request, self.options.step_timeout, frame)
    }

    fn skip(&mut self, steps: &[(&[Option<Command>], usize)]) -> Result<(), GameError> {
        let mut request = self.connection.request(Op::Skip);
        let skipped = |&(commands, repeat)| Skipped { commands: self.by_agent(commands), repeat };
        request.steps = steps.iter().map(skipped).collect();
        self.decoder.restart();
        let count: usize = steps.iter().map(|(_, repeat)| repeat).sum();
        self.ask(&request, self.time_to_replay(count as u64)).map(drop)
    }

    fn deliver(&mut self, messages: Vec<AgentMessage>) -> Result<(), GameError> {
        self.arriving = messages;
        Ok(())
    }

    fn end(&mut self) -> Result<(), GameError> {
        if !std::mem::take(&mut self.is_in_episode) {
            return Ok(());
        }
        let mut ended = Ok(());
        if self.description.ends {
            // Like a reset, it may unload a level.
            ended =
                self.connection.end(self.options.step_timeout.max(self.options.connect_timeout));
        }
        if !self.description.reusable || self.reuse == Reuse::Never {
            ended = ended.and_then(|()| self.hear_out());
        }
        ended.inspect_err(|error| self.share_if_reused(error))
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        let dropped = std::mem::take(&mut *self.dropped.numbers());
        if !dropped.is_empty() {
            let mut request = self.connection.request(Op::Free);
            request.snapshots = Some(dropped);
            self.ask(&request, self.options.step_timeout)?;
        }
        self.saves += 1;
        self.about_snapshot(Op::Save, self.saves)?;
        Ok(Snapshot::new(Saved { number: self.saves, dropped: self.dropped.clone() }))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        let saved: &Saved = snapshot.get()?;
        if !Arc::ptr_eq(&saved.dropped.0, &self.dropped.0) {
            return Err(GameError::new(Fault::Protocol, "the snapshot is from another episode"));
        }
        self.decoder.restart();
        self.about_snapshot(Op::Restore, saved.number)
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, GameError> {
        if !self.description.screenshots {
            return Ok(None);
        }
        let request = self.connection.request(Op::Screenshot);
        // A game that has left out its drawing plays the episode again.
        let reply = self.ask(&request, self.time_to_replay(self.furthest))?;
        reply.png().map_err(|cause| self.connection.refuse(&cause))
    }

    fn supervisor(&mut self) -> Option<&mut dyn Supervisor> {
        Some(self)
    }
}

impl Supervisor for RemoteGame {
    fn configure(&mut self, settings: &Settings) -> Result<bool, GameError> {
        let Description { configurable, reusable, .. } = self.description;
        if !(configurable && reusable && self.leave_episode()?) {
            return Ok(false);
        }
        let mut request = self.connection.request(Op::Configure);
        request.parameters = Some(settings.clone());
        let described = self.ask(&request, self.options.connect_timeout)?.description;
        self.description =
            *described.ok_or_else(|| self.connection.refuse("it has no `description`"))?;
        self.options.settings = settings.clone();
        Ok(true)
    }

    fn set_reuse(&mut self, reuse: Reuse, fault: &SharedFault) -> bool {
        self.reuse = if self.description.reusable { reuse } else { Reuse::Never };
        self.shared_fault = fault.clone();
        self.reuse == Reuse::AcrossEpisodes
    }

    fn linger(&mut self, time: Duration) {
        self.linger = time;
    }

    fn finish(&mut self) -> Result<(), GameError> {
        if self.reuse == Reuse::AcrossEpisodes { Ok(()) } else { self.hear_out() }
    }

    fn output_tail(&mut self) -> String {
        self.connection.output_tail()
    }
}

impl Drop for RemoteGame {
    fn drop(&mut self) {
        self.close();
    }
}
