//! Finding Godot, and checking its version.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// The first version that lets a script hear of errors.
const OLDEST: (u32, u32) = (4, 5);
const HOW_TO_NAME: &str = "put Godot 4.5 or later on PATH as `godot`, or set GODOT to its path";

pub struct Program {
    pub path: String,
    pub version: String,
    /// What keeps it out of the user's own folders.
    pub env: Vec<(String, OsString)>,
}

impl Program {
    pub fn find(chosen: Option<&Path>, home: &Path) -> io::Result<Self> {
        let named = env::var_os("GODOT").filter(|it| !it.is_empty()).map(PathBuf::from);
        let path = chosen.map(PathBuf::from).or(named).unwrap_or("godot".into());
        let path = if path.components().count() > 1 { path::absolute(path)? } else { path };
        fs::create_dir_all(home)?;
        let variables: &[&str] = match env::consts::OS {
            "windows" => &["APPDATA", "LOCALAPPDATA"],
            "macos" => &["HOME"],
            _ => &["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"],
        };
        let env = variables.iter().map(|name| (name.to_string(), home.into())).collect();
        let mut program = Self { path: path.to_string_lossy().into(), version: String::new(), env };
        program.version = program
            .ask_version(home)
            .map_err(|why| io::Error::other(format!("`{}` {why}: {HOW_TO_NAME}", program.path)))?;
        Ok(program)
    }

    pub fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.path);
        command.envs(self.env.iter().cloned()).current_dir(folder).stdin(Stdio::null());
        command
    }

    fn ask_version(&self, folder: &Path) -> Result<String, String> {
        let output =
            self.command(folder).arg("--version").output().map_err(|why| match why.kind() {
                ErrorKind::NotFound => "was not found".into(),
                _ => format!("can't be started ({why})"),
            })?;
        let numbers = |line: &str| {
            let mut parts = line.split('.').map(|part| part.parse::<u32>().ok());
            parts.next()?.zip(parts.next()?)
        };
        let printed = String::from_utf8_lossy(&output.stdout);
        match printed.lines().find_map(|line| Some((numbers(line.trim())?, line.trim()))) {
            Some((version, line)) if version >= OLDEST => Ok(line.into()),
            Some(((major, minor), _)) => Err(format!("is Godot {major}.{minor}, which is too old")),
            None => {
                let complaint = String::from_utf8_lossy(&output.stderr);
                let said = complaint.lines().chain(printed.lines()).next().unwrap_or("nothing");
                Err(format!("gives no version of Godot (it says {said})"))
            }
        }
    }
}
