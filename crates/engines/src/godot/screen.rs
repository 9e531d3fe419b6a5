//! Giving Godot somewhere to draw. Headless, it has no picture to give.

use std::ffi::OsString;
use std::{env, io};

use playproof_remote::Exec;

const XVFB: &str = "xvfb-run";

/// Where the game draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Screen {
    /// Nowhere, which is quickest.
    #[default]
    None,
    /// On a virtual screen that nobody sees.
    Hidden,
    /// The same if there is one, and else in a window.
    Any,
}

impl Screen {
    /// Makes `exec`, which starts Godot, draw here.
    pub(super) fn apply(self, exec: &mut Exec) -> io::Result<()> {
        let paths = env::var_os("PATH").unwrap_or_default();
        let has_xvfb = || env::split_paths(&paths).any(|folder| folder.join(XVFB).is_file());
        let mut prepend = |words: &[&str]| {
            exec.args.splice(..0, words.iter().map(|word| word.to_string()));
        };
        match self {
            Self::None => prepend(&["--headless"]),
            _ if has_xvfb() => {
                // Software draws OpenGL on any machine.
                prepend(&["--audio-driver", "Dummy", "--display-driver", "x11"]);
                prepend(&["--rendering-method", "gl_compatibility"]);
                inside_xvfb(exec);
            }
            Self::Any => prepend(&["--audio-driver", "Dummy"]),
            Self::Hidden => {
                let why = "Godot needs a screen to draw on; install `xvfb-run`, or let \
                           `playproof report --film RECORDING` open a window";
                return Err(io::Error::other(why));
            }
        }
        Ok(())
    }
}

/// The variables are for Godot alone: the library that one preloads would hem in the X server too.
fn inside_xvfb(exec: &mut Exec) {
    let assignment = |(name, value): (String, OsString)| format!("{name}={}", value.display());
    let mut words = ["-a", "-s", "-screen 0 1920x1200x24", "env"].map(String::from).to_vec();
    words.extend(exec.env.drain(..).map(assignment));
    words.push(std::mem::replace(&mut exec.program, XVFB.into()));
    exec.args.splice(..0, words);
}
