//! A temporary folder that is gone however Playproof ends.

use std::path::Path;
use std::process::Child;
use std::{fs, io};

use tempfile::TempDir;

/// Files that the binary carries: each one's path, with `/` between its parts, and its content.
pub type Files = &'static [(&'static str, &'static [u8])];

/// A private folder. It is removed when this is dropped, or when the process is killed.
pub struct Scratch {
    folder: TempDir,
    remover: Option<Child>,
}

impl Scratch {
    /// A new folder that holds these files.
    pub fn with(files: Files) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("playproof-").tempdir()?;
        let scratch = Self { remover: start_remover(folder.path())?, folder };
        for (name, content) in files {
            let path = scratch.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(scratch.path()))?;
            fs::write(path, content)?;
        }
        Ok(scratch)
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Waiting closes its input first.
        _ = self.remover.as_mut().map(Child::wait);
    }
}

/// Removes the folder when its input ends, as it does with this process, even after SIGKILL.
#[cfg(unix)]
fn start_remover(folder: &Path) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    const REMOVER: &str = r#"trap '' HUP INT QUIT TERM; read end; command -p rm -rf -- "$1""#;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", REMOVER, "playproof-remover"]).arg(folder).env_clear().process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().map(Some)
}

#[cfg(not(unix))]
fn start_remover(_: &Path) -> io::Result<Option<Child>> {
    Ok(None)
}
