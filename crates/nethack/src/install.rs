//! `playproof-nethack install`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::home::Home;

const VERSION: &str = "1.3.0";

const BUILD_FILES: [(&str, &str); 4] = [
    ("Makefile", include_str!("../instrumented/Makefile")),
    ("bzlib.h", include_str!("../instrumented/bzlib.h")),
    ("fcontext/fcontext.h", include_str!("../instrumented/fcontext/fcontext.h")),
    ("fcontext/fcontext.c", include_str!("../instrumented/fcontext/fcontext.c")),
];

#[derive(clap::Args)]
pub struct Args {
    /// Also build NetHack from its sources with gcov's counters. It needs gcc, g++ and make
    #[arg(long)]
    coverage: bool,
}

/// Installs what is missing, and prints the folder.
pub fn execute(args: &Args) -> Result<(), String> {
    let home = Home::locate()?;
    fs::create_dir_all(&home.0).map_err(about(&home.0))?;
    if !home.wheel_library().is_file() {
        let staging = tempfile::tempdir_in(&home.0).map_err(about(&home.0))?;
        let wheel = staging.path().join("wheel");
        // No Python code of it ever runs, so the interpreter's own version doesn't matter.
        let flags = ["--only-binary=:all:", "--python-version=3.11", "--no-compile", "--target"];
        run(pip("install").args(flags).arg(&wheel))?;
        fs::rename(&wheel, home.wheel()).map_err(about(&home.wheel()))?;
    }
    if args.coverage {
        build(&home.instrumented())?;
    }
    println!("{}", home.0.display());
    Ok(())
}

fn build(folder: &Path) -> Result<(), String> {
    fs::create_dir_all(folder.join("fcontext")).map_err(about(folder))?;
    for (name, text) in BUILD_FILES {
        let path = folder.join(name);
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::write(&path, text).map_err(about(&path))?;
        }
    }
    if !folder.join("nle").is_dir() {
        let staging = tempfile::tempdir_in(folder).map_err(about(folder))?;
        run(pip("download").args(["--no-binary=nle", "--dest"]).arg(staging.path()))?;
        let archive = format!("nle-{VERSION}.tar.gz");
        run(Command::new("tar").arg("xzf").arg(archive).current_dir(staging.path()))?;
        let sources = staging.path().join(format!("nle-{VERSION}"));
        fs::rename(sources, folder.join("nle")).map_err(about(folder))?;
    }
    let jobs = std::thread::available_parallelism().map_or(1, usize::from);
    run(Command::new("make").args(["--silent", &format!("--jobs={jobs}")]).current_dir(folder))
}

fn pip(verb: &str) -> Command {
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", verb, "--quiet", "--disable-pip-version-check", "--no-deps"]);
    pip.arg(format!("nle=={VERSION}"));
    pip
}

fn run(command: &mut Command) -> Result<(), String> {
    let status = command.stdin(Stdio::null()).stdout(std::io::stderr()).status();
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{command:?} failed ({status})")),
        Err(why) => Err(format!("can't start {}: {why}", command.get_program().display())),
    }
}

pub fn about(path: &Path) -> impl Fn(std::io::Error) -> String + use<> {
    let path = path.to_owned();
    move |why| format!("{}: {why}", path.display())
}
