//! `playproof init`.

use std::io::Write;
use std::path::PathBuf;

use playproof_input::{Diagnostic, printable};
use playproof_runner::Result;
use playproof_runner::output::write_file;
use playproof_runner::recordings::paths::shell_word;
use playproof_runner::results::Status;

use crate::games::game_line;

const STARTER: [(&str, &str); 2] = [
    ("starter.play", include_str!("starter/starter.play")),
    ("levels/starter.csv", include_str!("starter/levels/starter.csv")),
];

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write it in. Files that are already there are never replaced
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

pub fn execute(Args { folder }: &Args) -> Result<Status> {
    let is_godot = playproof_engines::godot::is_game(folder);
    let script = playproof_engines::pygame::find_script(folder).filter(|_| !is_godot);
    let page = playproof_engines::web::find_page(folder).filter(|_| !is_godot);
    let pygame = script.map(|script| ("pygame", script, include_str!("starter/pygame.play")));
    let game = pygame.or(page.map(|page| ("web", page, include_str!("starter/web.play"))));
    let files = match &game {
        None if is_godot => {
            vec![(folder.join("game.play"), include_str!("starter/godot.play").into())]
        }
        Some((engine, start, rest)) => {
            let text = format!("{}\n{rest}", game_line(engine, start));
            vec![(folder.join("game.play"), text)]
        }
        None => STARTER.map(|(name, text)| (folder.join(name), text.to_owned())).into(),
    };
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Diagnostic::error("it already exists, so nothing was written")
            .in_path(path)
            .help("name another folder: `playproof init DIR`"));
    }
    let mut out = std::io::stdout();
    for (path, text) in &files {
        write_file(path, |file| file.write_all(text.as_bytes()))?;
        _ = writeln!(out, "wrote {}", printable(&path.to_string_lossy()));
    }
    let file = printable(&shell_word(&files[0].0)).into_owned();
    _ = writeln!(out, "Now play it: playproof run {file}");
    if let Some(script) = game.map(|it| it.1).or(is_godot.then(|| "the project".into())) {
        _ = writeln!(out, "Look for crashes in {}: playproof explore {file}", printable(&script));
    }
    Ok(Status::Passed)
}
