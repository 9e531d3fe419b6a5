//! A session that keeps what would otherwise scroll away: messages, and the game's alarms.

use std::time::Duration;

use cpu_time::ThreadTime;

use super::prompt::Prompt;
use crate::nle::{Session, StatusLine, View};

pub struct Console {
    pub session: Session,
    /// Everything that the game has said during this action, a line for each screenful.
    pub heard: String,
    /// The last one shown, since a game that has ended shows none.
    pub status: StatusLine,
    /// The question that was answered last, which may still be on the screen.
    pub answered: String,
    pub has_panicked: bool,
    /// Whether the game has found its own state impossible during this action.
    pub met_impossible: bool,
    /// The CPU time spent in the game, if it is being counted.
    pub spent: Option<Duration>,
    /// How much of the log has been read.
    logged: usize,
}

impl Console {
    pub fn new(session: Session, spent: Option<Duration>) -> Self {
        let (heard, answered, status) = (String::new(), String::new(), session.view().status);
        Self {
            session,
            heard,
            answered,
            status,
            has_panicked: false,
            met_impossible: false,
            logged: 0,
            spent,
        }
    }

    pub fn view(&self) -> &View {
        self.session.view()
    }

    pub fn prompt(&self) -> Prompt {
        let is_echo = |text: &str| !self.answered.is_empty() && text.starts_with(&self.answered);
        match Prompt::of(self.view()) {
            Prompt::Command(text) | Prompt::Position(text) if is_echo(&text) => {
                Prompt::Command(String::new())
            }
            prompt => prompt,
        }
    }

    /// One more key after a panic would abort the process, and lose the frame that reports it.
    pub fn has_stopped(&self) -> bool {
        self.has_panicked || self.session.has_exited()
    }

    pub fn press(&mut self, key: u8) {
        if self.has_stopped() {
            return;
        }
        let start = self.spent.map(|_| ThreadTime::now());
        self.session.press(key);
        self.spent = self.spent.zip(start).map(|(spent, start)| spent + start.elapsed());
        if self.session.is_in_game() {
            self.status = self.view().status;
        }
        self.has_panicked |= self.view().is_panicking();
        self.met_impossible |= self.view().is_in_impossible();
    }

    /// NLE shows the game's flags only while it waits for a key, and it may have lowered them or
    /// exited by then. So this reads what the game has added to its log of troubles.
    pub fn check_log(&mut self) {
        let log = self.session.log("paniclog");
        for entry in log.get(std::mem::replace(&mut self.logged, log.len())..).unwrap_or("").lines()
        {
            // What comes before the colon holds the date.
            let trouble = entry.split_once(": ").map_or(entry, |(_, trouble)| trouble);
            self.has_panicked |= trouble.starts_with("panic ");
            self.met_impossible |= trouble.starts_with("impossible ");
            self.hear(trouble);
        }
    }

    pub fn hear(&mut self, text: &str) {
        if !text.is_empty() {
            self.heard.push_str(if self.heard.is_empty() { "" } else { "\n" });
            self.heard.push_str(text.trim_end());
        }
    }
}
