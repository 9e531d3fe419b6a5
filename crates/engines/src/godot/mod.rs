//! Godot 4 projects and packs. The shim is the addon, `godot/addons/playproof`, which is put into a
//! scratch copy of the project. On Linux, `godot/native` is preloaded too.

mod copy;
mod import;
mod probes;
mod program;
mod screen;
mod stand_ins;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use playproof_remote::Exec;

use self::copy::Tree;
use self::program::Program;
pub use self::screen::Screen;
use crate::{Files, Launch, Scratch};

const ADDON: Files = include!(concat!(env!("OUT_DIR"), "/addon.rs"));
const ADDON_FOLDER: &str = "addons/playproof";
const LIBRARY_NAME: &str = "libplayproof.so";
/// It is empty where the system has no such library.
const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libplayproof.so"));

/// The file that makes a folder a project.
pub const PROJECT_FILE: &str = "project.godot";
const FRAMES_A_SECOND: u32 = 60;

/// What a test needs, whatever the project says. The added lines may not suit its rules for warnings.
const SETTINGS: &str = r#"
[application]
run/disable_stderr=false
run/flush_stdout_on_print=true
[debug]
gdscript/warnings/enable=false
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
[physics]
2d/run_on_separate_thread=false
3d/run_on_separate_thread=false
[rendering]
driver/threads/thread_model=1
shader_compiler/shader_cache/enabled=false
"#;

/// A game, as its `game` line names it.
pub struct Game {
    /// The project's folder, or a pack.
    pub path: PathBuf,
    /// What the game finds in `OS.get_cmdline_user_args()`.
    pub args: Vec<String>,
    /// Godot, if the test file picks one.
    pub program: Option<PathBuf>,
    /// The folder for results. Imported assets are kept there for the next run.
    pub out: Option<PathBuf>,
    /// Where it draws.
    pub screen: Screen,
}

/// What is played, in the scratch folder.
struct Prepared {
    folder: PathBuf,
    args: Vec<String>,
    version: u64,
    frame_rate: u32,
}

/// Whether this is a project's folder or a pack.
pub fn is_game(path: &Path) -> bool {
    path.join(PROJECT_FILE).is_file() || is_pack(path) && path.is_file()
}

/// Whether it is named as a pack is.
pub fn is_pack(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pck"))
}

impl Game {
    /// Makes the copy. An error says why the game can't be started.
    pub fn launch(&self) -> io::Result<Launch> {
        let scratch = Scratch::with(&[])?;
        let preload = unpack_library(&scratch)?;
        let program = Program::find(self.program.as_deref(), &scratch.path().join("home"))?;
        let folder = scratch.path().join("game");
        let Prepared { folder, mut args, version, frame_rate } = match self.path.is_dir() {
            true => self.prepare_project(folder, &program, &preload)?,
            false => self.prepare_pack(folder)?,
        };
        let flags = ["--xr-mode", "off", "--fixed-fps", &frame_rate.to_string()];
        args.extend(flags.map(String::from));
        if !self.args.is_empty() {
            args.extend(["--".into()].into_iter().chain(self.args.iter().cloned()));
        }
        let mut env = [program.env, preload].concat();
        env.push(("PLAYPROOF_GAME_VERSION".into(), format!("{version:016x}").into()));
        env.push(("PLAYPROOF_FRAME_RATE".into(), frame_rate.to_string().into()));
        let (program, listen) = (program.path, Some("127.0.0.1:0".into()));
        let mut exec = Exec { program, args, folder, listen, env };
        self.screen.apply(&mut exec)?;
        Ok(Launch { exec, scratch })
    }

    fn prepare_project(
        &self,
        folder: PathBuf,
        program: &Program,
        preload: &[(String, OsString)],
    ) -> io::Result<Prepared> {
        let settings = read_text(&self.path.join(PROJECT_FILE))?;
        if number_in(&settings, "config_version").is_some_and(|version| version < 5) {
            return Err(io::Error::other(
                "this project is for Godot 3, and Playproof needs Godot 4.5 or later",
            ));
        }
        let tree = Tree::copy(&self.path, &folder, self.out.as_deref())?;
        import::ensure(&tree, program, preload, self.out.as_deref())?;
        unpack_addon(&folder)?;
        let uses_pool = tree.mentions(&["gd"], "WorkerThreadPool");
        probes::add_to(&tree)?;
        // Autoloads start in the order of the file, and the last value of any other setting holds.
        // The project's own `config_version` falls into a section where it does no harm.
        let entry = autoload(&format!("res://{ADDON_FOLDER}"));
        let entry = format!("config_version=5\n[autoload]\n{entry}[playproof]\n");
        let own = settings.trim_start_matches('\u{feff}');
        // Handing work to more threads costs more than it saves, but a game's tasks may wait for each other.
        let pool = pool_setting(if uses_pool { 4 } else { 1 });
        fs::write(folder.join(PROJECT_FILE), format!("{entry}{own}\n{SETTINGS}{pool}"))?;
        // A key that is down for one frame has to be down for a physics tick.
        let ticks = number_in(&settings, "common/physics_ticks_per_second");
        let frame_rate = ticks.unwrap_or(FRAMES_A_SECOND).clamp(1, FRAMES_A_SECOND);
        Ok(Prepared { folder, args: Vec::new(), version: tree.version, frame_rate })
    }

    fn prepare_pack(&self, folder: PathBuf) -> io::Result<Prepared> {
        unpack_addon(&folder)?;
        let pack = folder.join("game.pck");
        let version = copy::pack(&self.path, &pack)?;
        let addon = folder.join(ADDON_FOLDER).to_string_lossy().replace('\\', "/");
        let (entry, pool) = (autoload(&addon), pool_setting(4));
        let settings = format!("[autoload_prepend]\n{entry}{SETTINGS}{pool}");
        fs::write(folder.join("override.cfg"), settings)?;
        let args = vec!["--main-pack".into(), pack.to_string_lossy().into_owned()];
        Ok(Prepared { folder, args, version, frame_rate: FRAMES_A_SECOND })
    }
}

/// Gives virtual time to a Godot that `game exec` starts with the addon. The folder has to last.
pub fn assist(exec: &mut Exec) -> Option<Scratch> {
    let has = |flag: &str| exec.args.iter().any(|arg| arg == flag);
    if !(has("--headless") && has("--fixed-fps")) {
        return None;
    }
    let scratch = Scratch::with(&[]).ok()?;
    exec.env.extend(unpack_library(&scratch).ok()?);
    Some(scratch)
}

/// The environment that preloads the library.
fn unpack_library(scratch: &Scratch) -> io::Result<Vec<(String, OsString)>> {
    if LIBRARY.is_empty() {
        return Ok(Vec::new());
    }
    let path = scratch.path().join(LIBRARY_NAME);
    fs::write(&path, LIBRARY)?;
    let mut list = path.into_os_string();
    list.extend(env::var_os("LD_PRELOAD").into_iter().flat_map(|own| [":".into(), own]));
    Ok(vec![("LD_PRELOAD".into(), list)])
}

fn unpack_addon(project: &Path) -> io::Result<()> {
    let folder = project.join(ADDON_FOLDER);
    fs::create_dir_all(&folder)?;
    ADDON.iter().try_for_each(|(name, content)| fs::write(folder.join(name), content))
}

fn autoload(addon: &str) -> String {
    format!("PlayproofEntry=\"{addon}/playproof.gd\"\n")
}

fn pool_setting(threads: u32) -> String {
    format!("[threading]\nworker_pool/max_threads={threads}\n")
}

fn read_text(path: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(path).map_err(about(path))?).into_owned())
}

fn about(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |why| io::Error::new(why.kind(), format!("{}: {why}", path.display()))
}

fn number_in(settings: &str, key: &str) -> Option<u32> {
    let value = |line: &str| line.strip_prefix(key)?.trim().strip_prefix('=')?.trim().parse().ok();
    settings.lines().find_map(value)
}
