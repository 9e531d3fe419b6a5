//! Games that run in a browser. The shim is `web/`: a page that plays the game in a frame of its
//! own, and answers the protocol. This side starts Chromium, serves the files and relays messages.

mod browser;
mod devtools;
mod host;
mod interception;
mod line;
mod page;
mod server;
mod site;

use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, io};

pub use host::serve;
use playproof_remote::{Exec, Options};
use serde::{Deserialize, Serialize};
pub use site::{Site, find_page};

use crate::{Files, Launch, Scratch, embed};

const SHIM: Files = embed!("web":
    "animations.js", "audio.js", "buttons.js", "canvas.js", "census.js", "clock.js", "elements.js",
    "entities.js", "episode.js", "facts.js", "failures.js", "flags.txt", "geometry.js", "index.html",
    "input.js", "insight.js", "instrument.js", "keys.js", "loading.js", "main.js", "network.js",
    "observer.js", "patch.js", "phaser.js", "platform.js", "random.js", "scopes.js", "sources.js",
    "storage.js", "three.js", "values.js", "watches.js", "webgl.js", "workers.js",
    "xr/body.js", "xr/comfort.js", "xr/headset.js", "xr/pointers.js", "xr/rays.js", "xr/roles.js",
    "xr/scenery.js", "vendor/iwer.js", "vendor/iwer.LICENSE",
    "vendor/acorn.js", "vendor/acorn.LICENSE",
    "coverage.js", "disguise.js", "files.js", "libraries.js", "origin.js", "stages.js",
    "vendor/sourcemap-codec.js", "vendor/sourcemap-codec.LICENSE",
);

/// The subcommand of this binary that calls [`serve`] with its one argument.
pub const HOST_COMMAND: &str = "web-host";

/// Where a game is.
#[derive(Serialize, Deserialize)]
pub enum Game {
    /// In files, which Playproof serves.
    Local(Site),
    /// At this address, on a server of its own.
    Url(String),
}

/// What the host's process is told.
#[derive(Serialize, Deserialize)]
struct Setup {
    game: Game,
    version: String,
    shim: PathBuf,
    start_seconds: f64,
    step_seconds: f64,
}

/// Whether this names a page on a server, as opposed to a file.
pub fn is_url(page: &str) -> bool {
    page.split_once("://").is_some_and(|(scheme, _)| {
        ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
    })
}

impl Game {
    /// Unpacks the shim. The host is told the time limits, so that it can say where a game is stuck.
    pub fn launch(self, options: &Options) -> io::Result<Launch> {
        let scratch = Scratch::with(SHIM)?;
        let out = options.log_folder.as_deref().and_then(Path::parent);
        let out = out.and_then(|out| path::absolute(out).ok());
        let version = match &self {
            Self::Local(site) => site.version(out.as_deref()),
            Self::Url(_) => String::new(),
        };
        let a_little_less =
            |limit: Duration| limit.as_secs_f64() - (limit.as_secs_f64() / 5.0).min(1.0);
        let setup = Setup {
            game: self,
            version,
            shim: scratch.path().into(),
            start_seconds: a_little_less(options.connect_timeout),
            step_seconds: a_little_less(options.step_timeout),
        };
        let exec = Exec {
            program: env::current_exe()?.to_string_lossy().into_owned(),
            args: vec![HOST_COMMAND.into(), serde_json::to_string(&setup)?],
            folder: PathBuf::new(),
            listen: None,
            env: Vec::new(),
        };
        Ok(Launch { exec, scratch })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_of_the_shim_is_carried() {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
        for entry in walkdir::WalkDir::new(&source).into_iter().flatten() {
            let name = entry.path().strip_prefix(&source).unwrap();
            let is_listed = SHIM.iter().any(|(listed, _)| Path::new(listed) == name);
            assert!(is_listed || entry.path().is_dir(), "SHIM lacks {}", name.display());
        }
    }
}
