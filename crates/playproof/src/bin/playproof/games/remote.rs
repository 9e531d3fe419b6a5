//! `game exec("program", "argument", key = value)` and `game attach("PORT")`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use playproof_engines::Scratch;
use playproof_input::suggestion;
use playproof_lang::{GameLine, Setting, WATCH_PREFIX, error_at};
use playproof_protocol::wire::Access;
use playproof_protocol::{Description, Game, GameError, Type, Value};
use playproof_remote::{Exec, Options, RemoteGame, Target};
use playproof_runner::Result;
use playproof_runner::games::{Launcher, setting_error};

use super::player;
use crate::values::parse_seconds;

/// Settings that say how to reach the game, which it never sees.
pub const OWN_KEYS: [&str; 3] = ["transport", "listen", "folder"];

/// The longest time limit, in seconds, that is taken from a recording.
const LONGEST_RECORDED_WAIT: f64 = 3600.0;

/// The flags for games outside the process.
#[derive(clap::Args, Clone)]
pub struct Supervision {
    /// How long a game may take to start and answer [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    connect_timeout: Option<Duration>,
    /// How long a game may take over one step before it counts as hung [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    step_timeout: Option<Duration>,
    /// Allow addresses beyond loopback. They also need a token in PLAYPROOF_TOKEN
    #[arg(long)]
    allow_remote: bool,
    #[command(flatten)]
    out: OutputFolder,
    /// Where a game draws that would otherwise have no picture.
    #[arg(skip)]
    pub screen: playproof_engines::godot::Screen,
}

/// The value of `--out` if the command has that flag, so that no command can forget to pass it on.
#[derive(Clone)]
struct OutputFolder(Option<PathBuf>);

impl clap::FromArgMatches for OutputFolder {
    fn from_arg_matches(matches: &clap::ArgMatches) -> std::result::Result<Self, clap::Error> {
        Ok(Self(matches.try_get_one("out").ok().flatten().cloned()))
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &clap::ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|folder| *self = folder)
    }
}

impl clap::Args for OutputFolder {
    fn augment_args(command: clap::Command) -> clap::Command {
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        command
    }
}

impl Supervision {
    pub fn access(&self) -> Access {
        let mut access = Access::from_environment();
        access.allow_remote = self.allow_remote;
        access
    }

    /// The folder for results, if the command has one.
    pub fn out(&self) -> Option<&Path> {
        self.out.0.as_deref()
    }

    pub fn with_timeouts(&self, timeouts: &BTreeMap<String, f64>) -> Self {
        let given =
            |name| parse_seconds(&timeouts.get(name)?.min(LONGEST_RECORDED_WAIT).to_string()).ok();
        Self {
            connect_timeout: self.connect_timeout.or_else(|| given("connect")),
            step_timeout: self.step_timeout.or_else(|| given("step")),
            ..self.clone()
        }
    }

    pub fn open(&self, line: &GameLine, folder: &Path) -> Result<Arc<dyn Launcher>> {
        self.open_target(line, |options| match line.name.as_str() {
            "attach" => Ok((attach(line, &options.access)?, None)),
            _ => {
                let mut exec = exec(line, folder, &options.access)?;
                let scratch = playproof_engines::godot::assist(&mut exec);
                Ok((Target::Exec(exec), scratch))
            }
        })
    }

    /// Starts the game at once, since only its description can tell a misspelt parameter. `find`
    /// says where it is, and may give a folder that has to last as long as it can be started.
    pub fn open_target(
        &self,
        line: &GameLine,
        find: impl FnOnce(&Options) -> Result<(Target, Option<Scratch>)>,
    ) -> Result<Arc<dyn Launcher>> {
        let is_own = |key: &str| OWN_KEYS.contains(&key) || key.starts_with(WATCH_PREFIX);
        let settings = || line.settings.iter().filter(|it| !is_own(&it.key));
        let watch =
            |it: &Setting| Some((it.key.strip_prefix(WATCH_PREFIX)?.into(), word(&it.value)));
        let defaults = Options::default();
        let options = Options {
            own_watch: None,
            watch: line.settings.iter().filter_map(watch).collect(),
            settings: settings().map(|it| (it.key.clone(), it.value.clone())).collect(),
            connect_timeout: self.connect_timeout.unwrap_or(defaults.connect_timeout),
            step_timeout: self.step_timeout.unwrap_or(defaults.step_timeout),
            access: self.access(),
            log_folder: self.out.0.as_ref().map(|out| out.join("game-output")),
        };
        let (target, _scratch) = find(&options)?;
        let args: Vec<_> = line.args.iter().map(|(value, _)| value).collect();
        let launch = format!("{} {args:?} {:?}", line.name, options.settings);
        let memory = player::Memory::new(&launch, self.out.0.as_deref());
        let is_named = options.watch.iter().any(|it| it.0 == player::WATCH);
        let with_player = |watch: Option<String>| {
            let mut options = options.clone();
            options.watch.extend(watch.map(|watch| (player::WATCH.into(), watch)));
            Options { own_watch: Some(player::WATCH.into()), ..options }
        };
        // The game is seldom another than last time, and then one start is enough.
        let recalled = memory.recall().filter(|_| !is_named).and_then(|(version, watch)| {
            let options = with_player(watch);
            let game = RemoteGame::open(target.clone(), options.clone()).ok()?;
            (game.describe().version == version).then_some((Ok(game), options))
        });
        let is_settled = is_named || recalled.is_some();
        let (mut first, mut used) = recalled.unwrap_or_else(|| {
            (RemoteGame::open(target.clone(), options.clone()), options.clone())
        });
        if let Ok(game) = &mut first {
            settings().try_for_each(|setting| check(game.describe(), setting))?;
            line.settings.iter().try_for_each(|setting| check_watch(game.describe(), setting))?;
            if !is_settled && player::is_open(game.describe()) {
                used = with_player(memory.find(game));
                game.close();
                first = RemoteGame::open(target.clone(), used.clone());
            }
        }
        let is_online = |it: &Setting| it.key == "allow_network" && it.value == Value::Bool(true);
        Ok(Arc::new(RemoteLauncher {
            target,
            options: used,
            first: Mutex::new(Some(first)),
            is_isolated: line.name != "exec" && !settings().any(is_online),
            _scratch,
        }))
    }
}

/// An argument as a command line has it.
pub fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn attach(line: &GameLine, access: &Access) -> Result<Target> {
    let [(address, site)] = &line.args[..] else {
        return Err(error_at(&line.site, "`attach` takes one address")
            .help("write `game attach(\"127.0.0.1:7777\")`"));
    };
    access.admit(&word(address)).map(Target::Attach).map_err(|why| error_at(site, why.to_string()))
}

fn exec(line: &GameLine, folder: &Path, access: &Access) -> Result<Exec> {
    let mut words = line.args.iter().map(|(value, _)| word(value));
    let program = words.next().filter(|program| !program.is_empty()).ok_or_else(|| {
        error_at(&line.site, "`exec` needs a program")
            .help("write `game exec(\"python3\", \"game.py\")`")
    })?;
    let own = |key| line.settings.iter().find(|setting| setting.key == key);
    let address = own("listen").map(|setting| {
        access.admit(&word(&setting.value)).map_err(|why| setting_error(setting, why.to_string()))
    });
    let listen = match (own("transport").map(|it| (it, it.value.as_str())), address.transpose()?) {
        (None, address) | (Some((_, Some("stdio"))), address @ None) => address,
        (Some((_, Some("tcp"))), address) => address.or(Some("127.0.0.1:0".into())),
        (Some((setting, _)), _) => {
            return Err(setting_error(
                setting,
                "`transport` is \"tcp\", or \"stdio\" without `listen`",
            ));
        }
    };
    let folder = own("folder").map_or(folder.into(), |setting| folder.join(word(&setting.value)));
    Ok(Exec { program, args: words.collect(), folder, listen, env: Vec::new() })
}

fn check(game: &Description, setting: &Setting) -> Result<()> {
    let Some(parameter) = game.parameter(&setting.key) else {
        let declared = game.parameters.iter().map(|it| it.param.name.as_str());
        let message = format!("the game `{}` declares no parameter `{}`", game.name, setting.key);
        return Err(setting_error(setting, message).help(suggestion(&setting.key, declared)));
    };
    parameter.param.check(&setting.value).map_err(|why| setting_error(setting, why))
}

/// A game that doesn't know watches would ignore them, and `watch won` would then do nothing.
fn check_watch(game: &Description, setting: &Setting) -> Result<()> {
    let Some(name) = setting.key.strip_prefix(WATCH_PREFIX) else { return Ok(()) };
    let is_special = ["won", "over", player::WATCH].contains(&name);
    let takes_watches =
        game.controls.is_some() || game.game_fields.iter().any(|it| it.ty == Type::Any);
    match game.game_fields.iter().any(|field| field.name == name && field.ty == Type::Any) {
        false if !(is_special && takes_watches) => {
            Err(setting_error(setting, format!("the game `{}` doesn't take this watch", game.name)))
        }
        _ => Ok(()),
    }
}

struct RemoteLauncher {
    target: Target,
    options: Options,
    /// The game that was started to check the settings, for the first launch to take.
    first: Mutex<Option<std::result::Result<RemoteGame, GameError>>>,
    /// Whether copies of it can't get in each other's way, by a file or a port.
    is_isolated: bool,
    _scratch: Option<Scratch>,
}

impl Launcher for RemoteLauncher {
    fn launch(&self) -> std::result::Result<Box<dyn Game>, GameError> {
        let first = playproof_runner::parallel::locked(&self.first).take();
        let game =
            first.unwrap_or_else(|| RemoteGame::open(self.target.clone(), self.options.clone()));
        Ok(playproof_mas::post::connect(Box::new(game?)))
    }

    fn workers(&self, wanted: Option<usize>, usual: usize) -> usize {
        let has_room = matches!(&self.target, Target::Exec(exec)
            if exec.listen.as_ref().is_none_or(|address| address.ends_with(":0")));
        wanted.or(self.is_isolated.then_some(usual)).filter(|_| has_room).unwrap_or(1)
    }

    fn timeouts(&self) -> BTreeMap<String, f64> {
        let timeouts =
            [("connect", self.options.connect_timeout), ("step", self.options.step_timeout)];
        timeouts.map(|(name, limit)| (name.into(), limit.as_secs_f64())).into()
    }
}
