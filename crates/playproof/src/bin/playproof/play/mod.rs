//! `playproof play`.

mod keys;
mod player;
mod screen;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use playproof_core::episode::{Part, Plan};
use playproof_core::finding::{Finding, Reason};
use playproof_core::goal::{Goal, by_skill, success};
use playproof_input::{Diagnostic, printable, suggestion};
use playproof_lang::error_at;
use playproof_protocol::{Description, Movement};
use playproof_runner::Result;
use playproof_runner::console::Group;
use playproof_runner::recordings::capture::Policy;
use playproof_runner::recordings::playback;
use playproof_runner::results::Status;
use playproof_runner::run::episode::{Episode, Keep};
use playproof_runner::run::observers::Observers;
use playproof_runner::shrink::write::{self, Draft};
use playproof_runner::shrink::{Case, Log, in_goals};
use playproof_runner::suite::Suite;
use playproof_runner::tally::Tally;

use crate::games::Games;
use crate::reporting::{Reporting, warn};
use crate::shrink::listing;
use player::Player;
use screen::Screen;

#[derive(clap::Args)]
#[command(mut_arg("filter", |it| it.hide(true)), mut_arg("jobs", |it| it.hide(true)))]
pub struct Args {
    /// A .play file: its game is played, and its properties are checked
    file: PathBuf,
    /// The seed
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// The agent to play [default: the game's first]
    #[arg(long, value_name = "ID")]
    agent: Option<String>,
    /// Save the play as a test in this file, without being asked
    #[arg(long, short = 'o', value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    games: Games,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn execute(args: &Args) -> Result<Status> {
    let Args { games, reporting, seed, .. } = args;
    args.save.iter().try_for_each(|path| write::check_free(path))?;
    reporting.forget_junit();
    reporting.refuse_filter("all of the file's properties are checked")?;
    let suite = games.suite(&args.file)?;
    let episode = Episode { name: &"played by hand".into(), site: None, seed: *seed };
    let mut game = match suite.launcher.launch() {
        Ok(game) => game,
        Err(error) => {
            let results = [episode.unstarted(error).result];
            reporting.say(Group(&results));
            return reporting.finish(&results);
        }
    };
    let description = game.describe().clone();
    let agent = agent(&suite, &description, args.agent.as_deref())?;
    let checks = playback::checks(&suite.script, &description)?;
    let plan = |goal: Goal| Plan {
        parts: vec![Part { agent, role: None, goal }],
        budget: u64::MAX,
        ..checks.clone()
    };

    let (mut screen, mut log) = (Screen::open(agent, checks.properties.len()), Log::default());
    let by_hand = plan(by_skill(Player(screen.clone())));
    let archive = suite.archive(&reporting.out, Policy::All);
    // What a person played can't be played again, so it is never replaced.
    let is_free = |stem: &String| !reporting.out.join(format!("{stem}-seed{seed}.rec")).exists();
    let stem = playproof_runner::output::numbered("played").find(is_free).unwrap_or_default();
    let keep = Keep {
        recording: archive.as_ref().map(|archive| (archive, &*stem)),
        observer: Some(&mut Observers(vec![&mut screen, &mut log])),
        is_empty: checks.properties.is_empty(),
        ..Keep::default()
    };
    let played = episode.play(&mut *game, &by_hand, keep);
    screen.close();
    drop(game);
    let played = played?;

    log.finding.clone_from(&played.result.finding);
    let mut results = vec![played.result];
    if log.commands.is_empty() {
        results[0].finding.get_or_insert(Finding::new(Reason::EmptyTrace, "no step was played"));
    }
    for (property, judgement) in checks.properties.iter().zip(&played.properties) {
        let mut tally = Tally::new(property.clone());
        tally.add(judgement);
        results.extend(tally.result());
    }
    results.chunks(1).for_each(|result| reporting.say(Group(result)));
    if let Some(path) = args.save.clone().or_else(|| ask_where(&log)) {
        let case = Case { launcher: &*suite.launcher, plan: &plan(success()), seed: *seed };
        let text = save(&path, &suite, case, &log, &description, screen.is_won())?;
        reporting.say(format_args!(
            "\nWrote {}:\n\n{}",
            printable(&path.to_string_lossy()),
            listing(&text)
        ));
    }
    reporting.finish(&results)
}

fn agent(suite: &Suite, game: &Description, id: Option<&str>) -> Result<usize> {
    if !matches!(game.movement, Movement::Grid { .. }) {
        return Err(error_at(
            &suite.game.site,
            "only a game on a grid can be played in the terminal",
        ));
    }
    let ids = || game.agents.iter().map(|agent| agent.id.as_str());
    id.map_or(Ok(0), |id| {
        ids().position(|it| it == id).ok_or_else(|| {
            Diagnostic::error(format!("the game has no agent `{id}`")).help(suggestion(id, ids()))
        })
    })
}

fn ask_where(log: &Log) -> Option<PathBuf> {
    while io::stdin().is_terminal() && !log.commands.is_empty() {
        _ = write!(io::stderr(), "\nSave this play as a test? Give a file name, or nothing: ");
        let mut answer = String::new();
        io::stdin().read_line(&mut answer).ok()?;
        let mut path = PathBuf::from(Some(answer.trim()).filter(|it| !it.is_empty())?);
        if path.extension().is_none() {
            path.set_extension("play");
        }
        match write::check_free(&path) {
            Ok(()) => return Some(path),
            Err(error) => warn(error),
        }
    }
    None
}

fn save(
    path: &Path,
    suite: &Suite,
    case: Case<'_>,
    log: &Log,
    game: &Description,
    is_won: bool,
) -> Result<String> {
    let lines = in_goals(case, log).map_err(|error| {
        Diagnostic::error(format!("the game must start again to try the test: {error}"))
    })?;
    let is_cut_off = |it: &Finding| it.reason == Reason::Violated;
    let mut draft = Draft {
        game: write::game_from(path, &suite.game, case.launcher, &suite.script.folder),
        name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
        seed: case.seed,
        agents: vec![case.plan.parts[0].agent],
        ..Draft::default()
    };
    if is_won && !log.finding.as_deref().is_some_and(is_cut_off) {
        draft.closing = "assert game.won".into();
    }
    draft.set_checks(&suite.script.property_texts(|_| true), &suite.script);
    let text = draft.file("play`.", &lines, game);
    write::compile(&text, path, game)?;
    write::save(path, &text).map(|()| text)
}
