//! Games made with pygame. The shim is `python/src/playproof/pygame`.

use std::path::{self, Path, PathBuf};
use std::{env, fs, io};

use playproof_remote::{Exec, Options};

use crate::{Files, Launch, Scratch, embed};

const SHIM: Files = embed!("python":
    "_forks.py", "_mappings.py",
    "_watches.py", "pygame/__init__.py", "pygame/_blocked.py", "pygame/_census.py",
    "pygame/_clocks.py", "pygame/_code.py", "pygame/_devices.py", "pygame/_display.py",
    "pygame/_entities.py", "pygame/_events.py", "pygame/_facts.py", "pygame/_failures.py",
    "pygame/_file_calls.py", "pygame/_home.py", "pygame/_instrument.py", "pygame/_keys.py",
    "pygame/_labels.py", "pygame/_landlock.py", "pygame/_machine.py", "pygame/_main.py",
    "pygame/_mixer.py", "pygame/_music.py", "pygame/_network.py", "pygame/_observer.py",
    "pygame/_overlay.py", "pygame/_pacing.py", "pygame/_patches.py", "pygame/_program.py",
    "pygame/_programs.py", "pygame/_randomness.py", "pygame/_scopes.py", "pygame/_session.py",
    "pygame/_shapes.py", "pygame/_snapshots.py", "pygame/_sounds.py", "pygame/_sources.py",
    "pygame/_threads.py", "pygame/_values.py", "pygame/_wire.py", "pygame/launch.py",
    "pygame/_namespaces.py", "pygame/_shade.py", "pygame/_walk.py",
);

/// What the file that starts a game is usually called, likeliest first.
const USUAL_STEMS: [&str; 7] = ["main", "run_game", "run", "play", "start", "__main__", "game"];

/// A game, as its `game` line names it.
pub struct Game {
    /// What the other paths start from.
    pub folder: PathBuf,
    /// The file that starts it.
    pub script: String,
    /// The script's own arguments.
    pub args: Vec<String>,
    /// The interpreter, if the user has picked one.
    pub python: Option<String>,
}

impl Game {
    /// Unpacks the shim. It is told the time limits, so that it can say where a game is stuck.
    pub fn launch(self, options: &Options) -> io::Result<Launch> {
        let scratch = Scratch::with(SHIM)?;
        let program = self.python.clone().unwrap_or_else(|| self.usual_python());
        let shim = scratch.path().join("pygame/launch.py").to_string_lossy().into_owned();
        let limits = [options.connect_timeout.max(options.step_timeout), options.step_timeout];
        let mut args = vec!["-B".into(), shim];
        args.extend(limits.map(|limit| limit.as_secs_f64().to_string()));
        args.push(self.script);
        args.extend(self.args);
        Ok(Launch {
            exec: Exec { program, args, folder: self.folder, listen: None, env: Vec::new() },
            scratch,
        })
    }

    /// That of the active virtual environment, or of one beside the game, or the one on `PATH`.
    fn usual_python(&self) -> String {
        let (on_path, inside) = match cfg!(windows) {
            true => ("python", "Scripts/python.exe"),
            false => ("python3", "bin/python"),
        };
        let script = self.folder.join(&self.script);
        let places = [script.parent().unwrap_or(&self.folder), &self.folder];
        let own = (places.iter())
            .flat_map(|place| [".venv", "venv"].map(|name| place.join(name).join(inside)))
            .find(|python| python.is_file() && env::var_os("VIRTUAL_ENV").is_none());
        let own = own.and_then(|python| path::absolute(python).ok());
        own.map_or(on_path.into(), |python| python.to_string_lossy().into_owned())
    }
}

/// The file that seems to start a pygame game in `folder`, as a path from there.
pub fn find_script(folder: &Path) -> Option<String> {
    let mut files = python_files(folder, "");
    let inner = names_in(folder).into_iter().filter(|name| !name.starts_with('.'));
    files.extend(inner.flat_map(|name| python_files(&folder.join(&name), &format!("{name}/"))));
    let uses_pygame = |text: &str| {
        ["import pygame", "from pygame", "import pgzrun"].iter().any(|it| text.contains(it))
            || text.lines().any(|line| line.starts_with("import ") && line.contains(" pygame"))
    };
    let has_window = |text: &str| text.contains("set_mode(") || text.contains("pgzrun.go(");
    if !files.iter().any(|(_, text)| uses_pygame(text) && has_window(text)) {
        return None;
    }
    let candidates = files.into_iter().filter_map(|(name, text)| {
        let stem = Path::new(&name).file_stem()?.to_str()?.to_lowercase();
        let usual = USUAL_STEMS.iter().position(|it| *it == stem);
        let is_program = text.contains("__main__") || text.contains("\nwhile ");
        let rank =
            (name.contains('/'), usual.unwrap_or(usize::MAX), !is_program, !has_window(&text));
        (usual.is_some() || has_window(&text) || is_program && uses_pygame(&text))
            .then_some((rank, name))
    });
    candidates.min().map(|(_, name)| name)
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// Each one's name after `prefix`, and its text.
fn python_files(folder: &Path, prefix: &str) -> Vec<(String, String)> {
    let read = |name: String| {
        let path = Some(folder.join(&name)).filter(|it| name.ends_with(".py") && it.is_file())?;
        let text = String::from_utf8_lossy(&fs::read(path).ok()?).into_owned();
        Some((format!("{prefix}{name}"), text))
    };
    names_in(folder).into_iter().filter_map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_of_the_shim_is_unpacked_and_then_removed() {
        let scratch = Scratch::with(SHIM).unwrap();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("python/pygame");
        let unpacked = scratch.path().join("pygame");
        let [mut ours, mut theirs] = [&source, &unpacked].map(|it| python_files(it, ""));
        ours.sort();
        theirs.sort();
        assert!(ours == theirs, "SHIM doesn't list the files of {}", source.display());
        drop(scratch);
        assert!(!unpacked.exists());
    }

    #[test]
    fn the_file_that_starts_the_game_is_found_among_its_modules() {
        const WINDOW: &[u8] = b"import sys, pygame\npygame.display.set_mode((9, 9))";
        let found = |files| find_script(Scratch::with(files).unwrap().path());
        let launcher: Files = &[("lib/main.py", WINDOW), ("run_game.py", b"import main")];
        assert_eq!(found(launcher).unwrap(), "run_game.py");
        let single: Files = &[("a.py", b"import pygame"), ("snake.py", WINDOW)];
        assert_eq!(found(single).unwrap(), "snake.py");
        assert_eq!(found(&[("main.py", b"print(1)")]), None);
    }
}
