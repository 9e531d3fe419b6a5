//! Chromium's debugging protocol over a pipe: JSON messages, each ended by a zero byte.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fmt, thread};

use serde_json::{Value, json};

/// Why a call has no result.
#[derive(Debug)]
pub enum Failure {
    TimedOut,
    /// The browser or its page has died.
    Gone,
    Other(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimedOut => "the browser didn't answer in time",
            Self::Gone => "the browser or its page died, perhaps for lack of memory",
            Self::Other(why) => why,
        })
    }
}

impl From<std::io::Error> for Failure {
    fn from(why: std::io::Error) -> Self {
        Self::Other(why.to_string())
    }
}

pub type Outcome<T = Value> = Result<T, Failure>;

/// Who waits for each call's reply. There is no map once the browser has gone.
type Waiting = Mutex<Option<HashMap<u64, Sender<Value>>>>;

/// A connection on which any thread may call.
pub struct Devtools {
    /// The pipe, and the last id that went down it.
    to_browser: Mutex<(Box<dyn Write + Send>, u64)>,
    waiting: Arc<Waiting>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Devtools {
    /// Also gives the requests that the browser has paused.
    pub fn new(
        from_browser: impl Read + Send + 'static,
        to_browser: impl Write + Send + 'static,
    ) -> (Self, Receiver<Value>) {
        let waiting = Arc::new(Mutex::new(Some(HashMap::<u64, Sender<Value>>::new())));
        let (shared, (pause, paused)) = (Arc::clone(&waiting), mpsc::channel());
        thread::spawn(move || {
            for bytes in BufReader::new(from_browser).split(0).map_while(Result::ok) {
                let mut message: Value = serde_json::from_slice(&bytes).unwrap_or_default();
                if let Some(id) = message["id"].as_u64() {
                    let caller = locked(&shared).as_mut().and_then(|all| all.remove(&id));
                    _ = caller.map(|caller| caller.send(message));
                } else if message["method"] == "Fetch.requestPaused" {
                    _ = pause.send(message["params"].take());
                } else if message["method"] == "Inspector.targetCrashed" {
                    break;
                }
            }
            *locked(&shared) = None;
        });
        (Self { to_browser: Mutex::new((Box::new(to_browser), 0)), waiting }, paused)
    }

    /// Calls a method of the browser, or of the page that has this `session`.
    pub fn call(
        &self,
        session: Option<&str>,
        method: &str,
        params: Value,
        patience: Duration,
    ) -> Outcome {
        let (answer, answered) = mpsc::channel();
        {
            let (pipe, id) = &mut *locked(&self.to_browser);
            *id += 1;
            locked(&self.waiting).as_mut().ok_or(Failure::Gone)?.insert(*id, answer);
            let mut message = json!({"id": *id, "method": method});
            message["params"] = params;
            if let Some(session) = session {
                message["sessionId"] = session.into();
            }
            pipe.write_all(format!("{message}\0").as_bytes()).map_err(|_| Failure::Gone)?;
        }
        match answered.recv_timeout(patience) {
            Ok(mut reply) if reply["error"].is_null() => Ok(reply["result"].take()),
            Ok(reply) => Err(Failure::Other(format!("{method}: {}", reply["error"]["message"]))),
            Err(RecvTimeoutError::Timeout) => Err(Failure::TimedOut),
            Err(RecvTimeoutError::Disconnected) => Err(Failure::Gone),
        }
    }
}
