//! NLE's `libnethack.so`, driven key by key. All unsafe code of this program is in this module.
#![allow(unsafe_code)]

mod abi;
mod abort;
mod tables;
mod truth;
mod view;

use std::ffi::c_void;
use std::fs;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};

pub use abi::{CELLS, COLUMNS, ROWS};
use libloading::Library;
pub use tables::read_lore;
use tempfile::TempDir;
pub use truth::Truth;
pub use view::{Stat, StatusLine, View};

use crate::home::Home;

/// The library keeps its state in globals, so a process holds one game at a time.
static IS_PLAYING: AtomicBool = AtomicBool::new(false);

/// Shop prices and shopkeepers' names depend on when the game began. This stands in for the clock.
const BIRTHDAY: u64 = 1_600_000_000;

/// What decides a game, besides the keys.
pub struct Opening {
    pub seed: u64,
    /// The seed of the levels and of the hero's starting kit.
    pub layout: u64,
    /// NetHack's own options.
    pub options: String,
    pub spawns_monsters: bool,
}

/// One game, from the first screen until it is dropped.
pub struct Session {
    // The library keeps both pointers, and writes through them only while it is being called.
    request: *mut abi::Request,
    view: *mut View,
    context: *mut c_void,
    step: abi::Step,
    end: abi::End,
    inside: truth::Inside,
    _library: Library,
    playground: TempDir,
    _turn: Turn,
}

struct Turn;

impl Drop for Turn {
    fn drop(&mut self) {
        IS_PLAYING.store(false, Ordering::SeqCst);
    }
}

impl Session {
    pub fn start(home: &Home, opening: &Opening) -> Result<Self, String> {
        if IS_PLAYING.swap(true, Ordering::SeqCst) {
            return Err("a process can hold only one game of NetHack at a time".into());
        }
        let turn = Turn;
        let playground =
            playground(home).map_err(|why| format!("can't make a folder to play in: {why}"))?;
        let mut settings = settings(playground.path(), opening)?;
        let library = load(&home.library())?;
        abort::print_on_abort(playground.path().join("paniclog"));
        // SAFETY: the types are those of NLE 1.3.0's headers, and the buffers have its sizes.
        unsafe {
            let start: abi::Start = symbol(&library, "nle_start")?;
            let (step, end) = (symbol(&library, "nle_step")?, symbol(&library, "nle_end")?);
            let birthday: *mut u64 = symbol(&library, "ubirthday")?;
            let inside = truth::Inside::of(&library)?;
            let view = Box::into_raw(Box::<View>::new_zeroed().assume_init());
            let request = Box::into_raw(Box::new(request(view)));
            let context = start(request, null_mut(), &raw mut *settings);
            *birthday = BIRTHDAY + opening.layout % 100_000;
            let (_library, _turn) = (library, turn);
            Ok(Self { request, view, context, step, end, inside, _library, playground, _turn })
        }
    }

    /// Presses a key, and returns when the game wants the next. A game that has exited takes none.
    pub fn press(&mut self, key: u8) {
        if !self.has_exited() {
            // SAFETY: the game is waiting for a key, and `&mut self` shuts out readers of the view.
            unsafe {
                (*self.request).key = key.into();
                (self.step)(self.context, self.request);
            }
        }
    }

    pub fn view(&self) -> &View {
        // SAFETY: it lives as long as `self`, and changes only in `press`.
        unsafe { &*self.view }
    }

    pub fn has_exited(&self) -> bool {
        // SAFETY: as for the view.
        unsafe { (*self.request).is_done != 0 }
    }

    /// Whether the view holds a map and a status line.
    pub fn is_in_game(&self) -> bool {
        // SAFETY: as for the view.
        !self.has_exited() && unsafe { (*self.request).is_in_game != 0 }
    }

    /// What checks may know and players can't see. There is none once the game has freed it.
    pub fn truth(&self) -> Option<Truth> {
        // SAFETY: the library is loaded, and a level exists while the game is on.
        (self.is_in_game() && !self.view().is_game_over()).then(|| unsafe { self.inside.read() })
    }

    /// One of the logs that the game writes, such as `xlogfile` or `paniclog`.
    pub fn log(&self, name: &str) -> String {
        let bytes = fs::read(self.playground.path().join(name)).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: nothing uses the context or the buffers afterwards.
        unsafe {
            (self.end)(self.context);
            drop((Box::from_raw(self.request), Box::from_raw(self.view)));
        }
    }
}

/// Makes a build with gcov's counters write them straight into `folder`. Call it before any thread
/// is started.
pub fn count_into(folder: &Path) {
    // SAFETY: the process has one thread.
    unsafe {
        std::env::set_var("GCOV_PREFIX", folder);
        std::env::set_var("GCOV_PREFIX_STRIP", "999");
    }
}

fn load(path: &Path) -> Result<Library, String> {
    // SAFETY: loading it runs only C++ constructors of empty containers.
    unsafe { Library::new(path) }.map_err(|why| format!("can't load NetHack: {why}"))
}

/// # Safety
/// `T` must be the type of a pointer to the symbol, and not be used once the library is dropped.
unsafe fn symbol<T: Copy>(library: &Library, name: &str) -> Result<T, String> {
    let found = unsafe { library.get::<T>(name.as_bytes()) };
    found.map(|it| *it).map_err(|why| format!("this is not the library of NLE 1.3.0: {why}"))
}

fn playground(home: &Home) -> std::io::Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("playproof-nethack-").tempdir()?;
    let (data, copy) = (home.data(), folder.path().join("nhdat"));
    fs::hard_link(&data, &copy).or_else(|_| fs::copy(&data, &copy).map(drop))?;
    fs::create_dir(folder.path().join("save"))?;
    for name in ["perm", "record", "logfile", "xlogfile"] {
        fs::write(folder.path().join(name), "")?;
    }
    Ok(folder)
}

fn settings(playground: &Path, opening: &Opening) -> Result<Box<abi::Settings>, String> {
    fn text<const N: usize>(bytes: &[u8]) -> Result<[u8; N], String> {
        let mut field = [0; N];
        // The game adds a slash to the folder, after which a zero must remain.
        let room = field[..N - 2].get_mut(..bytes.len());
        room.ok_or("the options, or the temporary folder's path, are too long")?
            .copy_from_slice(bytes);
        Ok(field)
    }
    Ok(Box::new(abi::Settings {
        folder: text(playground.as_os_str().as_encoded_bytes())?,
        score_folder: text(b"")?,
        options: text(opening.options.as_bytes())?,
        wizard_kit: text(b"")?,
        spawns_monsters: opening.spawns_monsters.into(),
        terminal_recording: text(b"")?,
        seeds: abi::Seeds {
            core_and_display: [opening.seed, !opening.seed],
            reseeds: false,
            is_seeded: true,
            layout: opening.layout,
            has_layout: true,
        },
        fixes_moon: true,
        time_seed: opening.layout,
        has_time_seed: true,
    }))
}

/// # Safety
/// `view` must point to a view.
unsafe fn request(view: *mut View) -> abi::Request {
    macro_rules! into {
        ($field:ident) => {
            unsafe { &raw mut (*view).$field }.cast()
        };
    }
    abi::Request {
        key: 0,
        is_done: 0,
        is_in_game: 0,
        how_done: 0,
        glyphs: into!(glyphs),
        symbols: into!(symbols),
        colours: null_mut(),
        specials: null_mut(),
        status: into!(status),
        message: into!(message),
        program_state: into!(program_state),
        internal: null_mut(),
        pack_glyphs: null_mut(),
        pack_names: into!(pack_names),
        pack_letters: into!(pack_letters),
        pack_classes: into!(pack_classes),
        descriptions: into!(descriptions),
        terminal: into!(terminal),
        terminal_colours: null_mut(),
        cursor: into!(cursor),
        waits_for: into!(waits_for),
    }
}
