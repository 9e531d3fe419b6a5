//! In wizard mode a panic aborts the process, before anyone can read the game's log of troubles.

use std::ffi::c_int;
use std::io::Write as _;
use std::path::PathBuf;
use std::sync::Mutex;

const SIGABRT: c_int = 6;

static LOG: Mutex<Option<PathBuf>> = Mutex::new(None);

unsafe extern "C" {
    fn signal(number: c_int, handler: extern "C" fn(c_int)) -> usize;
}

/// Has an abort print this log on standard error, whose end is shown with the crash.
pub fn print_on_abort(log: PathBuf) {
    if let Ok(mut known) = LOG.lock() {
        *known = Some(log);
    }
    // SAFETY: the game calls `abort` itself, so the handler interrupts nothing. When it returns,
    // `abort` still ends the process.
    unsafe { signal(SIGABRT, print_log) };
}

extern "C" fn print_log(_: c_int) {
    let log = LOG.try_lock().ok().and_then(|path| std::fs::read(path.as_ref()?).ok());
    _ = std::io::stderr().write_all(&log.unwrap_or_default());
}
