//! One game at a time, with whatever settings the next run needs.

use std::path::Path;
use std::sync::Arc;

use playproof_core::finding::Reason;
use playproof_lang::{Compiler, GameLine, Script, Setting, Test};
use playproof_protocol::supervision::{Reuse, SharedFault, set_reuse};
use playproof_protocol::{Description, Fault, Game, GameError};

use crate::Result;
use crate::games::{Catalog, Launcher, overridden};
use crate::recordings::capture::Archive;
use crate::run::episode::Played;

/// Why a run can't be played.
pub enum Unstaged {
    /// The game says that the settings don't go together.
    Refused(String),
    /// It didn't start with them.
    Broken(GameError),
}

/// A test, and the game that it is played on.
pub struct Stage<'a> {
    /// The test's file.
    pub script: &'a Script,
    /// The test, compiled for `description`.
    pub test: &'a Test,
    description: &'a Description,
    line: &'a GameLine,
    folder: &'a Path,
    catalog: &'a dyn Catalog,
    /// The settings beyond those of `line`, and what the game was last opened with.
    settings: Vec<Setting>,
    launcher: Arc<dyn Launcher>,
    game: Option<Box<dyn Game>>,
    /// The test again, where the settings change the description.
    recompiled: Option<(Description, Test)>,
    /// How long the games that it starts are used, and where they report late faults.
    pub reuse: (Reuse, SharedFault),
}

impl<'a> Stage<'a> {
    /// The stage on which `game` is what `launcher` gave for `line`, whose paths start in `folder`.
    pub fn new(
        (script, test, description): (&'a Script, &'a Test, &'a Description),
        (catalog, line, folder): (&'a dyn Catalog, &'a GameLine, &'a Path),
        launcher: Arc<dyn Launcher>,
        game: Box<dyn Game>,
    ) -> Self {
        let (settings, game, recompiled) = (Vec::new(), Some(game), None);
        Self {
            script,
            test,
            description,
            line,
            folder,
            catalog,
            settings,
            launcher,
            game,
            recompiled,
            reuse: Default::default(),
        }
    }

    /// The setting of `key` that the command line gave, which no test may change.
    pub fn pinned(&self, key: &str) -> Option<&'a Setting> {
        self.line.settings.iter().find(|it| it.key == key && it.site.is_none())
    }

    /// The `game` line as it is now.
    pub fn line(&self) -> GameLine {
        overridden(self.line, &self.settings)
    }

    /// Gets the game ready for a run with these settings besides those of its line.
    pub fn set(&mut self, settings: &[Setting]) -> std::result::Result<(), Unstaged> {
        if self.game.is_none() || !self.has(settings) {
            self.settings = settings.into();
            if !self.reconfigure().map_err(Unstaged::Broken)? {
                // A game that is attached to serves one tester at a time.
                self.game = None;
                let opened = self.catalog.open(&self.line(), self.folder);
                self.launcher = opened.map_err(|why| Unstaged::Refused(why.message().into()))?;
                let game = self.game.insert(self.launcher.launch().map_err(Unstaged::Broken)?);
                set_reuse(&mut **game, self.reuse.0, &self.reuse.1);
            }
            self.recompile().inspect_err(|_| self.game = None)?;
        }
        Ok(())
    }

    fn has(&self, settings: &[Setting]) -> bool {
        let [own, other] =
            [&self.settings, settings].map(|all| all.iter().map(|it| (&it.key, &it.value)));
        own.eq(other)
    }

    fn reconfigure(&mut self) -> std::result::Result<bool, GameError> {
        let Some(mut game) = self.game.take() else { return Ok(false) };
        let is_declared = |it: &Setting| game.describe().parameter(&it.key).is_some();
        let settings = self
            .line()
            .settings
            .into_iter()
            .filter(is_declared)
            .map(|it| (it.key, it.value))
            .collect();
        let is_done = game.supervisor().map_or(Ok(false), |it| it.configure(&settings))?;
        self.game = is_done.then_some(game);
        Ok(is_done)
    }

    fn recompile(&mut self) -> std::result::Result<(), Unstaged> {
        let Some(now) = self.game.as_ref().map(|game| game.describe()) else { return Ok(()) };
        if now == self.description {
            self.recompiled = None;
        } else if self.recompiled.as_ref().is_none_or(|(last, _)| last != now) {
            let unfit = |why: &str| {
                Unstaged::Broken(GameError::new(
                    Fault::Start,
                    format!("with these settings the file doesn't fit the game: {why}"),
                ))
            };
            let tests =
                Compiler::for_game(self.script, now).tests().map_err(|why| unfit(why.message()))?;
            let test = tests.into_iter().find(|it| it.name == self.test.name);
            self.recompiled = Some((now.clone(), test.ok_or_else(|| unfit("the test is gone"))?));
        }
        Ok(())
    }

    /// Lends the game that [`set`](Self::set) has made ready. One that breaks down is not used again.
    pub fn with_game(
        &mut self,
        play: impl FnOnce(&mut dyn Game, &Test) -> Result<Played>,
    ) -> Result<Played> {
        let mut game = self.game.take().expect("`set` has made a game ready");
        let played =
            play(&mut *game, self.recompiled.as_ref().map_or(self.test, |(_, test)| test))?;
        use Reason::{Crash, Hang, NoStart, Protocol};
        let is_broken = matches!(played.result.reason(), Some(Crash | Hang | NoStart | Protocol));
        self.game = (game.describe().reusable && !is_broken).then_some(game);
        Ok(played)
    }

    /// An archive like `usual`, for the game as it is now.
    pub fn archive(&self, usual: &Archive) -> Archive {
        let description = self.recompiled.as_ref().map_or(self.description, |(it, _)| it);
        Archive::of_script(
            self.script,
            &self.line(),
            &*self.launcher,
            description,
            &usual.folder,
            usual.policy,
        )
    }

    /// The game, if it can play another test of the file.
    pub fn into_game(mut self) -> Option<Box<dyn Game>> {
        if !std::mem::take(&mut self.settings).is_empty() {
            self.reconfigure().ok()?;
            self.game.take_if(|game| game.describe() != self.description);
        }
        self.game.filter(|game| game.describe().reusable)
    }
}
