//! Finding Chromium, and starting it with a profile of its own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::Receiver;
use std::{env, io};

use serde_json::Value;

use super::devtools::Devtools;

const VARIABLE: &str = "CHROMIUM";
const USUAL_PROGRAMS: [&str; 8] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];
const HOW_TO_INSTALL: &str = "Install Chromium or Chrome, as with `sudo apt install chromium` or \
                              `brew install --cask chromium`, or set CHROMIUM to its program";
/// Chromium speaks on descriptors 3 and 4, which only a shell can set without unsafe code.
const ON_PIPES: &str = r#"exec "$@" 3<&0 4>&1 </dev/null >&2"#;
/// Chromium makes a socket in its temporary folder, and a socket's path has to be short.
const LONGEST_TEMPORARY_PATH: usize = 50;

/// A running browser. It stays in this process's group, so whatever ends the host ends it too.
pub struct Browser {
    process: Child,
    log: PathBuf,
}

/// The browser's program.
pub fn find() -> io::Result<PathBuf> {
    let on_path = |name: &Path| {
        let folders =
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
        let places = folders.into_iter().map(|folder| folder.join(name));
        let given = (name.components().count() > 1).then(|| name.to_owned());
        given.into_iter().chain(places).find(|it| it.is_file())
    };
    let (found, lack) = match env::var_os(VARIABLE).filter(|name| !name.is_empty()) {
        Some(name) => (
            on_path(Path::new(&name)),
            format!("{VARIABLE} is `{}`, and there is no such program", name.display()),
        ),
        None => (
            USUAL_PROGRAMS.iter().find_map(|name| on_path(Path::new(name))),
            "no browser was found".into(),
        ),
    };
    std::path::absolute(found.ok_or_else(|| io::Error::other(format!("{lack}. {HOW_TO_INSTALL}")))?)
}

#[cfg(unix)]
fn is_root(own_file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::uid(&own_file.metadata()?) == 0)
}

#[cfg(not(unix))]
fn is_root(_: &File) -> io::Result<bool> {
    Err(io::Error::other("web games need Linux, macOS or WSL"))
}

impl Browser {
    /// Starts it with `home` for all its files. Also gives the requests that it pauses.
    pub fn start(home: &Path, flags: &[String]) -> io::Result<(Self, Devtools, Receiver<Value>)> {
        let log = home.join("browser.log");
        let printed = File::create(&log)?;
        let ((commands, to_browser), (from_browser, replies)) = (io::pipe()?, io::pipe()?);
        let mut command = Command::new("/bin/sh");
        command.args(["-c", ON_PIPES, "playproof-browser"]).arg(find()?).args(flags);
        command.arg(format!("--user-data-dir={}", home.join("profile").display()));
        // Chromium's own sandbox can't start as root, which is the usual user in a container.
        command.args(is_root(&printed)?.then_some("--no-sandbox")).arg("about:blank");
        for variable in ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"] {
            command.env(variable, home);
        }
        let is_short = home.as_os_str().len() <= LONGEST_TEMPORARY_PATH;
        command.env("TMPDIR", if is_short { home } else { Path::new("/tmp") });
        let process =
            command.stdin(commands).stdout(replies).stderr(Stdio::from(printed)).spawn()?;
        let (devtools, paused) = Devtools::new(from_browser, to_browser);
        Ok((Self { process, log }, devtools, paused))
    }

    /// The last lines that it printed.
    pub fn last_words(&self) -> String {
        let text = String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned();
        let lines: Vec<&str> = text.lines().collect();
        lines[lines.len().saturating_sub(8)..].join("\n")
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
