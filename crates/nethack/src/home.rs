//! Where NetHack is installed.

use std::env::var_os;
use std::path::PathBuf;

/// The folder that `install` fills.
#[derive(Clone)]
pub struct Home(pub PathBuf);

fn variable(name: &str) -> Option<PathBuf> {
    var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

impl Home {
    /// The folder, whether or not anything is in it.
    pub fn locate() -> Result<Self, String> {
        let cache =
            || variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        let folder = variable("PLAYPROOF_NETHACK_HOME")
            .or_else(|| Some(cache()?.join("playproof/nethack")))
            .ok_or("set PLAYPROOF_NETHACK_HOME to a folder for NetHack")?;
        std::path::absolute(folder).map(Self).map_err(|why| why.to_string())
    }

    pub fn installed() -> Result<Self, String> {
        let home = Self::locate()?;
        if !home.wheel_library().is_file() {
            let folder = home.0.display();
            return Err(format!("NetHack is not in {folder}; run `playproof-nethack install`"));
        }
        Ok(home)
    }

    pub fn wheel(&self) -> PathBuf {
        self.0.join("wheel")
    }

    /// The sources, and their build with gcov's counters.
    pub fn instrumented(&self) -> PathBuf {
        self.0.join("instrumented")
    }

    pub fn wheel_library(&self) -> PathBuf {
        self.wheel().join("nle/libnethack.so")
    }

    /// The build to play.
    pub fn library(&self) -> PathBuf {
        variable("PLAYPROOF_NETHACK_LIBRARY").unwrap_or_else(|| self.wheel_library())
    }

    pub fn data(&self) -> PathBuf {
        self.wheel().join("nle/nethackdir/nhdat")
    }

    /// Where a build with counters is to write those of the game with this seed, if anywhere.
    pub fn counters(seed: u64) -> Option<PathBuf> {
        let pattern = variable("PLAYPROOF_NETHACK_COUNTERS")?;
        Some(pattern.to_string_lossy().replace("{seed}", &seed.to_string()).into())
    }
}
