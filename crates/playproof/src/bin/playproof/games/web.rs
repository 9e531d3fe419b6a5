//! `game web("dist/index.html")`, or the same with a URL.

use std::path::Path;
use std::sync::Arc;

use playproof_engines::web::{Game, Site, is_url};
use playproof_input::Source;
use playproof_lang::{GameLine, Script, error_at};
use playproof_runner::Result;
use playproof_runner::games::Launcher;

use super::engine::{folder_of, game_line, open_launched, script_of};
use super::remote::{Supervision, word};

pub fn open(line: &GameLine, folder: &Path, flags: &Supervision) -> Result<Arc<dyn Launcher>> {
    let [(page, site)] = &line.args[..] else {
        return Err(error_at(&line.site, "`web` takes one page, as a file or a URL")
            .help("write `game web(\"index.html\")`"));
    };
    let own = |key| line.settings.iter().find(|setting| setting.key == key);
    let folder = folder_of(line, folder)?;
    let root = own("root").map(|setting| folder.join(word(&setting.value)));
    let page = word(page);
    let game = match is_url(&page) {
        true => Game::Url(page),
        false => Game::Local(
            Site::new(&folder, &page, root.as_deref())
                .map_err(|why| error_at(site, why.to_string()))?,
        ),
    };
    open_launched(line, "root", flags, |options| game.launch(options))
}

/// A test file of one `game` line, which stands for `file` if that is a page.
pub fn script_for(file: &Path) -> Option<Result<Script>> {
    let given = file.to_string_lossy();
    if is_url(&given) {
        let source = Source::new(given.to_string(), &game_line("web", &given));
        return Some(Script::parse(source, Path::new("page")));
    }
    let extension = file.extension()?.to_ascii_lowercase();
    let name = file.file_name().filter(|_| extension == "html" || extension == "htm")?;
    Some(script_of("web", &name.to_string_lossy(), file))
}
