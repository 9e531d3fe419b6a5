//! NetHack as a [`Game`]. One step is one action, however many keys and turns it takes.

mod actions;
mod answers;
mod console;
mod dialogue;
mod glyph;
mod prompt;
mod scene;
pub mod schema;
mod status;
mod things;

use std::io::Write;
use std::time::Duration;

use actions::Script;
use answers::Answers;
use console::Console;
use dialogue::Dialogue;
use playproof::game::{Cell, Description, Event, Fault, Frame, Game, GameError, Refusal, Settings};
use playproof::{Command, Value};
use prompt::Prompt;
use scene::Scene;
pub use scene::{COMPASS, index};
use status::Status;

use crate::home::Home;
use crate::lore::Lore;
use crate::nle::{self, Opening, Session, Stat, Truth};

/// The `options` parameter overrides these. A tombstone would show the real year.
const OPTIONS: &str = "autopickup,pickup_types:$,color,disclose:yi ya yv yg yc yo,mention_walls,\
    nobones,nocmdassist,nolegacy,nosparkle,runmode:teleport,showexp,time,pile_limit:0,notombstone";

/// Levels are layers: the first is -1, and each branch of the dungeon has a hundred of its own.
const LAYERS_PER_BRANCH: i64 = 100;

pub struct NetHack {
    description: Description,
    home: Home,
    settings: Settings,
    lore: Lore,
    play: Option<Play>,
    is_timed: bool,
    has_transcript: bool,
}

/// One game in progress.
struct Play {
    console: Console,
    scene: Scene,
    status: Status,
    wishes: Vec<(String, u8)>,
    /// As it was before this step.
    truth: Truth,
}

impl NetHack {
    pub fn new(settings: &Settings) -> Result<Self, GameError> {
        let home = Home::installed().map_err(unstarted)?;
        let lore = nle::read_lore(&home).map_err(unstarted)?;
        let (description, settings) = (schema::describe(), settings.clone());
        let has_transcript = settings.get("transcript") == Some(&true.into());
        Ok(Self { description, home, settings, lore, play: None, is_timed: false, has_transcript })
    }

    /// Makes it count the CPU time that the library takes over keys.
    pub fn timed(mut self) -> Self {
        self.is_timed = true;
        self
    }

    /// That time, for the current game.
    pub fn time_in_library(&self) -> Duration {
        self.play.as_ref().and_then(|play| play.console.spent).unwrap_or_default()
    }

    fn setting(&self, name: &str) -> &Value {
        let default = || Some(&self.description.parameter(name)?.default);
        self.settings.get(name).or_else(default).unwrap_or(&Value::Missing)
    }

    fn opening(&self, seed: u64) -> Opening {
        let role = match self.setting("role").as_str().unwrap_or_default() {
            "by seed" => schema::ROLES[(seed % schema::ROLES.len() as u64) as usize],
            role => role,
        };
        let hero = match role {
            "valkyrie" => "race:dwarf,gender:female,align:lawful",
            _ => "race:human,gender:male,align:random",
        };
        let is_wizard = self.setting("wizard").as_bool() == Some(true);
        let mode = if is_wizard { "debug" } else { "normal" };
        let own = self.setting("options").as_str().unwrap_or_default();
        let comma = if own.is_empty() { "" } else { "," };
        Opening {
            seed,
            layout: self.setting("layout").as_i64().map_or(seed, i64::unsigned_abs),
            options: format!("{own}{comma}name:Agent,role:{role},{hero},playmode:{mode},{OPTIONS}"),
            spawns_monsters: self.setting("spawn").as_bool() == Some(true),
        }
    }
}

impl Drop for NetHack {
    fn drop(&mut self) {
        if let Some(play) = self.play.as_ref().filter(|_| self.has_transcript) {
            _ = writeln!(std::io::stderr(), "{}", play.console.view().screen());
        }
    }
}

fn unstarted(why: String) -> GameError {
    GameError::new(Fault::Start, why)
}

impl Game for NetHack {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.play = None;
        if let Some(folder) = Home::counters(seed) {
            nle::count_into(&folder);
        }
        let session = Session::start(&self.home, &self.opening(seed)).map_err(unstarted)?;
        let console = Console::new(session, self.is_timed.then_some(Duration::ZERO));
        let (scene, status, wishes, truth) = Default::default();
        let play = self.play.insert(Play { console, scene, status, wishes, truth });
        play.converse(&[], Answers::default(), frame)?;
        if !play.console.session.is_in_game() {
            return Err(unstarted(format!("NetHack didn't start: {}", play.console.heard)));
        }
        play.report(&self.lore, frame);
        Ok(())
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let early = || GameError::new(Fault::Protocol, "a step came before any reset");
        let (play, command) = (self.play.as_mut().ok_or_else(early)?, commands[0].as_ref());
        play.console.heard.clear();
        play.console.met_impossible = false;
        match actions::script(command, &play.scene) {
            Ok(Script::Dialogue { keys, answers }) => play.converse(&keys, answers, frame)?,
            Ok(Script::Raw(key)) => play.press(key, frame)?,
            Err(why) => frame.refused.push(Refusal::new(0, why)),
        }
        play.console.check_log();
        play.note_wish(command);
        frame.events.extend(actions::intent(command).map(Event::new));
        play.report(&self.lore, frame);
        if self.has_transcript {
            play.transcribe(command);
        }
        if frame.over && !play.console.has_panicked && fate(&play.console.session).is_none() {
            return Err(GameError::new(Fault::Crash, "NetHack exited in the middle of the game"));
        }
        Ok(())
    }
}

impl Play {
    fn converse(
        &mut self,
        keys: &[u8],
        answers: Answers,
        frame: &mut Frame,
    ) -> Result<(), GameError> {
        // Raw keys may have left a question open.
        if !keys.is_empty() && !matches!(self.console.prompt(), Prompt::Command(_)) {
            self.converse(&[], Answers::default(), frame)?;
        }
        self.console.answered.clear();
        keys.iter().for_each(|key| self.console.press(*key));
        let Self { console, scene, wishes, .. } = self;
        if (Dialogue { console, scene, answers, wishes, errors: &mut frame.errors }).finish() {
            return Ok(());
        }
        let prompt = self.console.prompt().text();
        Err(GameError::new(Fault::Hang, format!("the game never stops asking: {prompt}")))
    }

    fn press(&mut self, key: u8, frame: &mut Frame) -> Result<(), GameError> {
        self.console.answered.clear();
        self.console.press(key);
        if self.console.view().is_game_over() {
            return self.converse(&[], Answers::default(), frame);
        }
        self.console.hear(&self.console.prompt().text());
        Ok(())
    }

    /// Prints the step on standard error, whose end is shown with a failure.
    fn transcribe(&self, command: Option<&Command>) {
        let (status, heard) = (self.console.status, self.console.heard.replace('\n', " / "));
        let (turn, hp) = (status.get(Stat::Turn), status.get(Stat::Hp));
        let command = command.map_or("wait".into(), Command::to_string);
        let line = format!("T:{turn} HP:{hp} {command} {heard}\n");
        _ = std::io::stderr().write_all(line.as_bytes());
    }

    fn note_wish(&mut self, command: Option<&Command>) {
        let wish = command.filter(|it| it.action == "wish").and_then(|it| it.args[0].as_str());
        let Some(wish) = wish else { return };
        let mut sentences = self.console.heard.lines().flat_map(|line| line.split("  "));
        let granted = sentences.find(|it| it.get(1..4) == Some(" - "));
        self.wishes.push((wish.into(), granted.map_or(0, |it| it.as_bytes()[0])));
    }

    /// The status line lags behind a step up or down, but the cursor rests on the hero.
    fn hero(&self) -> Cell {
        let view = self.console.view();
        let layer = -(view.stat(Stat::Branch) * LAYERS_PER_BRANCH + view.stat(Stat::LevelInBranch));
        let (x, z) = match (self.console.prompt(), view.cursor()) {
            (Prompt::Command(_), (row @ 1..=nle::ROWS, column)) => (column as i64, row as i64 - 1),
            _ => (view.stat(Stat::X), view.stat(Stat::Y)),
        };
        Cell::new(x as i32, layer as i32, z as i32)
    }

    fn report(&mut self, lore: &Lore, frame: &mut Frame) {
        let (hero, seen) = (self.hero(), &mut frame.observations[0]);
        let Console { session, heard, has_panicked, met_impossible, .. } = &self.console;
        if session.is_in_game() && !has_panicked {
            self.scene.update(session.view(), hero, heard, lore, seen);
            if self.status.update(session.view()) {
                frame.events.push(Event::new("repacked"));
            }
        }
        self.scene.report(seen);
        self.status.report(&self.console.status, &self.scene.form, &mut seen.fields);
        let fate = fate(session);
        frame.over = self.console.has_stopped();
        frame.won = fate.as_deref() == Some("ascended");
        seen.fields.extend([heard.as_str().into(), fate.unwrap_or_default().into()]);
        frame.fields.extend([*has_panicked, *met_impossible].map(Value::from));

        let told =
            schema::TOLD.iter().filter(|(_, words)| words.iter().any(|it| heard.contains(it)));
        frame.events.extend(told.map(|(event, _)| Event::new(*event)));
        let now = session.truth().unwrap_or_default();
        let before = std::mem::replace(&mut self.truth, now);
        if let Some(truth) = &mut frame.truth {
            let may_teleport = before.may_teleport || now.may_teleport;
            let flags = [now.is_in_rock, may_teleport, before.may_leave_level];
            truth.push("hero", schema::HERO, Cell::default(), flags.map(Value::from));
        }
    }
}

/// How the game ended, from its line in the `xlogfile`.
fn fate(session: &Session) -> Option<String> {
    let log = session.has_exited().then(|| session.log("xlogfile"))?;
    log.split('\t').find_map(|field| field.strip_prefix("death=")).map(Into::into)
}
