//! `watch NAME = "EXPRESSION"`.

use crate::script::distinct;
use crate::syntax::ast::Name;
use crate::{GameLine, Result, Setting, error_at};

/// Begins the key of a setting that holds a watch. As settings, watches go wherever the game does:
/// into recordings, fingerprints and `--set`.
pub const WATCH_PREFIX: &str = "watch.";

pub fn attach(watches: &[(Name, Name)], game: Option<&mut GameLine>) -> Result<()> {
    distinct("the watch", watches.iter().map(|(name, _)| name))?;
    let mut settings = Vec::new();
    for (name, expression) in watches {
        if ["step", "time"].contains(&name.text.as_str()) {
            let message = format!("`game.{}` is built in: give the watch another name", name.text);
            return Err(error_at(&name.site, message));
        }
        if expression.text.trim().is_empty() {
            return Err(error_at(&expression.site, "this watch has no expression"));
        }
        let (key, value) = (format!("{WATCH_PREFIX}{}", name.text), expression.text.clone().into());
        settings.push(Setting { key: key.into(), value, site: Some(name.site.clone()) });
    }
    if let Some(game) = game {
        game.settings.extend(settings);
    }
    Ok(())
}
