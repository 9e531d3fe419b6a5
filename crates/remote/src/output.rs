//! What a game prints, kept in bounded memory and bounded disk.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, PipeReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::platform::has_unread;
use crate::quote;

const TAIL_BYTES: usize = 64 << 10;
const TAIL_LINES: usize = 30;
/// Past this, the file gets only the end of the output.
const LOG_BYTES: usize = 16 << 20;

pub struct Output {
    kept: Arc<Mutex<Kept>>,
    drained: Receiver<()>,
    pipe: PipeReader,
}

#[derive(Default)]
struct Kept {
    tail: VecDeque<u8>,
    total: usize,
    log: Option<io::Result<(PathBuf, File)>>,
}

impl Output {
    /// Drains `pipe` all the time, since a game would block on a full one.
    pub fn capture(pipe: PipeReader, log_folder: Option<PathBuf>) -> io::Result<Self> {
        let kept = Arc::new(Mutex::new(Kept::default()));
        let (done, drained) = mpsc::channel();
        let (shared, mut reader) = (Arc::clone(&kept), pipe.try_clone()?);
        std::thread::Builder::new().name("game output".into()).spawn(move || {
            let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
            let mut chunk = vec![0; TAIL_BYTES];
            loop {
                match reader.read(&mut chunk) {
                    Ok(length @ 1..) => lock().add(&chunk[..length], log_folder.as_deref()),
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    _ => break,
                }
            }
            lock().finish();
            drop(done);
        })?;
        Ok(Self { kept, drained, pipe })
    }

    /// Waits for the last words of a game that has been stopped.
    pub fn wait_for_end(&self) {
        _ = self.drained.recv_timeout(Duration::from_millis(500));
    }

    /// All that is kept in memory, as it is.
    pub fn long_tail(&self) -> String {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(kept.tail.make_contiguous()).into()
    }

    /// The last lines, safe to print, and where the rest is.
    pub fn tail(&self) -> String {
        // What a live game printed just before its last reply may still be on its way.
        for _ in 0..100 {
            let is_behind = has_unread(&self.pipe);
            std::thread::sleep(Duration::from_millis(2));
            if !is_behind {
                break;
            }
        }
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(kept.tail.make_contiguous());
        let tail = quote::last_lines(&text, TAIL_LINES);
        match &kept.log {
            Some(Ok((path, _))) => format!("{tail}\n(kept in {})", path.display()),
            Some(Err(why)) => format!("{tail}\n(the output could not be kept: {why})"),
            None => tail,
        }
    }
}

impl Kept {
    fn add(&mut self, bytes: &[u8], log_folder: Option<&Path>) {
        if self.total == 0 {
            self.log = log_folder.map(create_log);
        }
        self.log(&bytes[..bytes.len().min(LOG_BYTES.saturating_sub(self.total))]);
        self.total = self.total.saturating_add(bytes.len());
        self.tail.extend(bytes);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    fn finish(&mut self) {
        let unlogged = self.total.saturating_sub(LOG_BYTES);
        if unlogged > TAIL_BYTES {
            self.log(format!("\n[{} bytes left out]\n", unlogged - TAIL_BYTES).as_bytes());
        }
        let skipped = self.tail.len().saturating_sub(unlogged);
        let end: Vec<u8> = self.tail.iter().skip(skipped).copied().collect();
        self.log(&end);
    }

    fn log(&mut self, bytes: &[u8]) {
        if let Some(Ok((_, file))) = &mut self.log
            && let Err(why) = file.write_all(bytes)
        {
            self.log = Some(Err(why));
        }
    }
}

/// Takes a name that is free, since an earlier run or another shard may share the folder.
fn create_log(folder: &Path) -> io::Result<(PathBuf, File)> {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    fs::create_dir_all(folder)?;
    loop {
        let path = folder.join(format!("game-{}.log", NEXT.fetch_add(1, Ordering::Relaxed)));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            file => return Ok((path, file?)),
        }
    }
}
