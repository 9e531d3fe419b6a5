//! Telling this user's recordings from anyone else's.
//!
//! A recording can name a program to start. Its header is therefore signed with a secret that stays
//! in the user's own folder: nobody else can make such a seal, and any change to the header breaks it.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::format::SEAL_BYTES;

/// The secret that seals recordings.
#[derive(Clone)]
pub struct Key([u8; 32]);

impl Key {
    /// This user's key, made on first use. There is none if the user has no folder to keep it in.
    pub fn of_user() -> Option<&'static Self> {
        static KEY: OnceLock<Option<Key>> = OnceLock::new();
        KEY.get_or_init(|| Self::kept_in(&state_folder()?).ok()).as_ref()
    }

    /// The key in `folder`, which is made if there is none.
    pub fn kept_in(folder: &Path) -> io::Result<Self> {
        let path = folder.join("recording-key");
        if !path.exists() {
            create(folder, &path)?;
        }
        fs::read(path)?.try_into().map(Self).map_err(|_| io::ErrorKind::InvalidData.into())
    }

    pub(crate) fn seal(&self, header: &[u8]) -> [u8; SEAL_BYTES] {
        hmac_sha256::HMAC::mac(header, self.0)
    }
}

fn state_folder() -> Option<PathBuf> {
    // A relative folder could lie among the files that came with a stranger's recording.
    let folder = |name| std::env::var_os(name).map(PathBuf::from).filter(|it| it.is_absolute());
    let base = folder("XDG_STATE_HOME")
        .or_else(|| folder("LOCALAPPDATA"))
        .or_else(|| Some(folder("HOME")?.join(".local/state")))?;
    Some(base.join("playproof"))
}

/// The key appears whole or not at all, and of two runs that make one at once the first wins.
fn create(folder: &Path, path: &Path) -> io::Result<()> {
    let mut secret = [0; 32];
    getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
    fs::create_dir_all(folder)?;
    let draft = path.with_extension(std::process::id().to_string());
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(&draft)?.write_all(&secret)?;
    if fs::hard_link(&draft, path).is_err() && !path.exists() {
        return fs::rename(&draft, path);
    }
    fs::remove_file(&draft)
}
