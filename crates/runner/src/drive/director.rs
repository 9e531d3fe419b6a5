//! Answering the tester's requests while the episode pauses.

use std::collections::BTreeMap;
use std::rc::Rc;

use playproof_core::episode::{Cue, Director, Pause};
use playproof_core::finding::{Attempt, Finding, Reason, reason_named};
use playproof_core::goal::Goal;
use playproof_input::{Diagnostic, Source};
use playproof_lang::Piecemeal;
use playproof_protocol::Game;
use serde_json::{Value, json};

use super::keeper::Keeper;
use super::transcript::{Statements, Transcript};
use super::views::{self, Reader};
use super::wire::{self, Ending, Line, Request};
use crate::Result;
use crate::results::{Record, TestResult};

/// The director that does what the tester's program says.
pub struct Remote<'a, 'b> {
    line: &'a mut Line<'b>,
    request: String,
    reader: Reader<'a>,
    keeper: Keeper<'a>,
    /// The reply to the first request, until it is sent.
    greeting: Option<Value>,
    players: usize,
    /// By the request's text, so that an action that comes again costs no parsing.
    compiled: BTreeMap<String, (Statements, Vec<Goal>)>,
    transcript: Transcript,
    setbacks: Vec<Finding>,
    /// The setback that the tester ended with.
    uncaught: Option<usize>,
    is_abandoned: bool,
}

impl Director for Remote<'_, '_> {
    fn direct(&mut self, pause: &mut Pause<'_>) -> Attempt<Cue> {
        match (self.greeting.take(), pause.setback.take()) {
            (Some(_), Some(failed_setup)) => return Err(failed_setup),
            (Some(greeting), None) => self.line.send(&json!({"ok": greeting})),
            (None, Some(setback)) => self.report(setback, pause),
            (None, None) => self.line.acknowledge(),
        }
        while self.line.receive(&mut self.request) {
            match self.serve(pause) {
                Ok(Some(cue)) => return cue,
                Ok(None) => {}
                Err(refusal) => {
                    // A test that goes on has expected the refusal, and so has checked for it.
                    pause.count_check();
                    self.line.refuse(&refusal);
                }
            }
        }
        self.is_abandoned = true;
        Err(Finding::new(Reason::Stalled, "the tester has gone"))
    }
}

impl<'a, 'b> Remote<'a, 'b> {
    pub fn new(
        line: &'a mut Line<'b>,
        compiler: Piecemeal<'a>,
        keeper: Keeper<'a>,
        greeting: Value,
        players: usize,
    ) -> Self {
        let (request, compiled, transcript, setbacks, uncaught) = Default::default();
        let (reader, greeting) = (Reader::new(compiler), Some(greeting));
        Self {
            line,
            request,
            reader,
            keeper,
            greeting,
            players,
            compiled,
            transcript,
            setbacks,
            uncaught,
            is_abandoned: false,
        }
    }

    /// The episode's result with its recording, if anybody waits for it.
    pub fn conclude(self, game: &mut dyn Game, mut result: TestResult) -> Option<TestResult> {
        if self.is_abandoned {
            return None;
        }
        let number = self.uncaught.unwrap_or(self.setbacks.len());
        self.keeper.keep(&self.transcript, number, game, &mut result);
        Some(result)
    }

    /// A setback is recorded at once, since the tester may catch it and play on.
    fn report(&mut self, setback: Box<Finding>, pause: &mut Pause<'_>) {
        let number = self.setbacks.len();
        self.setbacks.push((*setback).clone());
        self.transcript.note_setback(number);
        let mut result = self.keeper.result(setback, pause.steps);
        if let Some(game) = &mut pause.game {
            self.keeper.keep(&self.transcript, number, &mut **game, &mut result);
        }
        pause.count_check();
        self.line.send(&json!({"setback": Record::from(&result), "number": number}));
    }

    /// Serves the request, and gives how play goes on if that ends the pause.
    fn serve(&mut self, pause: &mut Pause<'_>) -> Result<Option<Attempt<Cue>>> {
        if let Some((statements, goals)) = self.compiled.get(&self.request) {
            for ((part, _), goal) in statements.iter().zip(goals) {
                pause.assign(*part, goal.clone());
            }
            self.transcript.add(pause.frame().step, Rc::clone(statements));
            return Ok(Some(Ok(Cue::Play)));
        }
        let answer = match wire::parse::<Request>(&self.request)? {
            Request::Play(statements) => {
                let goals = self.compile(&statements, pause)?;
                self.compiled.insert(self.request.clone(), (statements.into(), goals));
                return self.serve(pause);
            }
            Request::End(ending) => return self.end(ending, pause).map(Some),
            Request::Read(part, subject) => {
                pause.count_check();
                let part = self.player(part)?;
                self.reader.read(part, &subject, pause)?
            }
            Request::View(part) => {
                let part = self.player(part)?;
                self.reader.view(part, pause)
            }
            Request::Screenshot {} => match views::screenshot(pause) {
                Ok(picture) => picture,
                Err(breakdown) => return Ok(Some(Err(breakdown))),
            },
        };
        self.line.send(&json!({"ok": answer}));
        Ok(None)
    }

    fn compile(
        &mut self,
        statements: &[(usize, String)],
        pause: &mut Pause<'_>,
    ) -> Result<Vec<Goal>> {
        let mut goals = Vec::new();
        for (place, (part, text)) in statements.iter().enumerate() {
            self.player(*part)?;
            if statements[..place].iter().any(|(other, _)| other == part) {
                return Err(Diagnostic::error(format!("agent {part} is listed twice")));
            }
            goals.push(self.reader.compiler.goal(&Source::new("the statement", text))?);
            pause.follow(&self.reader.compiler.trackers());
        }
        Ok(goals)
    }

    fn end(&mut self, ending: Ending, pause: &Pause<'_>) -> Result<Attempt<Cue>> {
        let unknown = |what: String| Diagnostic::error(format!("there is no {what}"));
        Ok(match ending {
            Ending::Done => Ok(Cue::End),
            Ending::Setback(number) => {
                let setback = self.setbacks.get(number);
                let setback = setback.ok_or_else(|| unknown(format!("setback {number}")))?;
                self.uncaught = Some(number);
                Err(Box::new(setback.clone()))
            }
            Ending::Own { agent, reason, message, statement } => {
                let (part, step) = (self.player(agent)?, pause.frame().step);
                let reason =
                    reason_named(&reason).ok_or_else(|| unknown(format!("reason `{reason}`")))?;
                let mut finding = Finding::new(reason, message);
                finding.check = Some(statement.as_str().into());
                finding.agent = Some(pause.belief(part).id().clone());
                self.transcript.add(step, Rc::new([(part, statement)]));
                Err(finding)
            }
        })
    }

    fn player(&self, part: usize) -> Result<usize> {
        match part < self.players {
            true => Ok(part),
            false => Err(Diagnostic::error(format!("this test has no agent {part}"))),
        }
    }
}
