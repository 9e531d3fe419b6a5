//! `playproof serve`.

use std::path::Path;

use playproof_input::Diagnostic;
use playproof_lang::Setting;
use playproof_protocol::{Fault, Game, GameError, Settings};
use playproof_runner::Result;
use playproof_runner::games::{Catalog, overridden};
use playproof_runner::results::Status;

use crate::games::{Games, check_name, parse_game};
use crate::reporting::warn;

#[derive(clap::Args)]
#[command(mut_arg("replacement", |arg| arg.hide(true)))]
pub struct Args {
    /// A built-in game, `lab`, `dungeon`, `platform` or `forage`
    game: String,
    /// Wait here for testers to attach, in place of using the standard streams. Port 0 is any free one
    #[arg(long, value_name = "[HOST:]PORT")]
    listen: Option<String>,
    #[command(flatten)]
    games: Games,
}

pub fn execute(args: &Args) -> Result<Status> {
    let line = overridden(&parse_game(&args.game)?, &args.games.set);
    check_name(&args.games.resolve(line.clone())?)?;
    let make = |settings: &Settings| -> std::result::Result<Box<dyn Game>, GameError> {
        let sent =
            settings.clone().into_iter().map(|(key, value)| Setting { key, value, site: None });
        let launcher =
            (args.games.open(&overridden(&line, &sent.collect::<Vec<_>>()), Path::new("")))
                .map_err(|error| GameError::new(Fault::Start, error.to_string()))?;
        launcher.warnings().iter().for_each(warn);
        launcher.launch()
    };
    let served = match &args.listen {
        None => playproof_protocol::serve(make),
        Some(address) => {
            let access = args.games.supervision.access();
            let address =
                access.admit(address).map_err(|why| Diagnostic::error(why.to_string()))?;
            playproof_protocol::wire::listen(&address, &access, make)
        }
    };
    served.map_err(|why| Diagnostic::error(format!("can't serve `{}`: {why}", args.game)))?;
    Ok(Status::Passed)
}
