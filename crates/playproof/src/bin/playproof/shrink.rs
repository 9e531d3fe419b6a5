//! `playproof shrink`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use playproof_core::finding::{Finding, Verdict};
use playproof_input::printable;
use playproof_lang::{Script, Test};
use playproof_protocol::Description;
use playproof_recording::Recording;
use playproof_runner::Result;
use playproof_runner::console::Group;
use playproof_runner::output::Stems;
use playproof_runner::recordings::capture::{Archive, Policy};
use playproof_runner::recordings::compare::Comparison;
use playproof_runner::recordings::sending::recorded_commands;
use playproof_runner::recordings::{origin, replay};
use playproof_runner::results::{Status, TestResult};
use playproof_runner::run::episode::{Episode, Keep};
use playproof_runner::shrink::write::{self, Draft};
use playproof_runner::shrink::{
    Case, Options, Rate, Shrunk, Unshrunk, depends_on_all_play, shrink,
};

use crate::recorded::{Opened, RecordedGame};
use crate::reporting::{Reporting, warn};
use crate::smaller;
use crate::values::parse_allowance;

/// How many lines of the written test are shown.
const MOST_SHOWN: usize = 40;

/// How often the written test is played to see it fail, if the game isn't deterministic.
const MOST_TRIES: usize = 30;

#[derive(clap::Args)]
#[command(mut_arg("filter", |it| it.hide(true)), mut_arg("jobs", |it| it.hide(true)))]
pub struct Args {
    /// The recording of a failure
    recording: PathBuf,
    /// Where to write the test [default: in the output folder]
    #[arg(long, short = 'o', value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write the game's own commands, not goals
    #[arg(long)]
    commands: bool,
    /// Settle for the shortest found in this time
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = parse_allowance)]
    time_limit: Duration,
    #[command(flatten)]
    game: RecordedGame,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn execute(args: &Args) -> Result<Status> {
    let Args { reporting, .. } = args;
    reporting.forget_junit();
    reporting.refuse_filter("the recording holds one failure")?;
    let recording = Recording::open(&args.recording)?;
    let script = origin::script(&recording)?;
    let own_test = smaller::own_test(&recording, &script);
    let (mut draft, failure, keeps_test) = draft(&recording, &script, own_test.as_ref())?;
    let mut commands = recorded_commands(&recording)?;
    let stem = args.recording.file_stem().unwrap_or_default().to_string_lossy();
    let stem = format!("{}-shrunk", Stems::default().unique(&stem));
    let path = args.save.clone().unwrap_or_else(|| write::unused_path(&reporting.out, &stem));
    write::check_free(&path)?;

    let mut opened = args.game.open(&recording, &reporting.out)?;
    let unstarted = |error| {
        let result = [replay::result(&recording, Some(Finding::of_game(error)), 0)];
        reporting.say(Group(&result));
        reporting.finish(&result)
    };
    let mut game = match opened.launcher.launch() {
        Ok(game) => game.describe().clone(),
        Err(error) => return unstarted(error),
    };
    if let Some(difference) =
        Comparison::new(&recording.header.setup.description, &game, 0).agents()
    {
        return Err(recording.error(format!("it is of another game: {difference}")));
    }
    let options = Options { time_limit: args.time_limit, in_goals: !args.commands };
    let (before, mut world) = (commands.len(), None);
    if own_test.as_ref().is_some_and(|test| keeps_test || !test.experiment.varied.is_empty()) {
        let (test, games) =
            ((&script, &*recording.header.name, &game), args.game.catalog(&recording));
        world = smaller::shrink_world(
            test,
            (draft.seed, failure),
            (&games, &mut opened),
            options.time_limit / 2,
        )?;
    }
    if let Some(world) = world.as_ref().filter(|it| !it.changes.is_empty()) {
        commands.clone_from(&world.log.commands);
        game = opened.launcher.launch().map_or(game, |it| it.describe().clone());
    }
    let Opened { line, folder, launcher } = &opened;
    draft.game = write::game_from(&path, line, &**launcher, folder);
    draft.move_to(&path, folder);
    let shrunk = match (keeps_test, &world) {
        (true, Some(world)) => Ok(world.as_shrunk()),
        (true, None) => Err(Unshrunk::NotReproduced(1)),
        (false, _) => {
            let case = Case { launcher: &**launcher, plan: &draft.plan(&game)?, seed: draft.seed };
            shrink(case, &commands, failure, options)
        }
    };
    let shrunk = match shrunk {
        Ok(shrunk) => shrunk,
        Err(Unshrunk::NoGame(error)) => return unstarted(error),
        Err(Unshrunk::NotReproduced(plays)) => {
            warn(format!(
                "The recorded commands led to the failure in 0 of {plays} plays, so there is \
                 nothing to shrink. `playproof replay` tells whether the game has changed."
            ));
            return reporting.finish(&[]);
        }
    };
    let origin = format!("shrink` from {}.", args.recording.display());
    let (text, others) = match own_test.filter(|_| keeps_test) {
        Some(test) => {
            let name = &script.sources[0].name;
            let beside_game = folder.join(name.rsplit(['/', '\\']).next().unwrap_or_default());
            // What `drive` writes lies in the output folder instead.
            let is_elsewhere = !beside_game.is_file() && Path::new(name).is_file();
            let original = if is_elsewhere { name.into() } else { beside_game };
            (draft.file_around(&origin, &test, &original, &path), script.sources.clone())
        }
        None => {
            draft.let_deadlines_pass(failure);
            (draft.file(&origin, &shrunk.lines, &game), draft.attached())
        }
    };
    let written = write::compile_with(&text, &path, &game, &others)?;
    let tries = if shrunk.is_deterministic { 1 } else { MOST_TRIES };
    let is_uncut = depends_on_all_play(failure, &written.1.plan);
    let mut result = play_written(written, &opened, &game, &reporting.out, tries)?;
    write::save(&path, &text)?;
    annotate(&mut result, &shrunk, before, &path, is_uncut);
    if let Some((note, settings)) = world.as_ref().and_then(smaller::account) {
        result.notes.push(note);
        result.details_mut().shrunk_settings = Some(settings);
    }
    reporting.say(format_args!(
        "Shrunk {} steps to {} in {} plays, and wrote {}:\n\n{}\n",
        before,
        shrunk.commands.len(),
        shrunk.plays,
        printable(&path.to_string_lossy()),
        listing(&text)
    ));
    let results = [result];
    reporting.say(Group(&results));
    // A test that passed by chance doesn't make the failure go away.
    reporting
        .finish(&results)
        .map(|status| if status == Status::Passed { Status::Failed } else { status })
}

/// The written test without its game and its statements, and the failure that it must show. It
/// also tells whether that failure needs the statements of the recording's own test.
fn draft<'a>(
    recording: &'a Recording,
    script: &Script,
    own_test: Option<&Test>,
) -> Result<(Draft, &'a Finding, bool)> {
    let header = &recording.header;
    let failure = recording.finding().filter(|it| it.reason.verdict() == Verdict::Fail);
    let failure = failure.ok_or_else(|| match recording.ending {
        Some(_) => recording.error("this episode didn't fail, so there is nothing to shrink"),
        None => recording.error("the recording was cut short, and holds no failure to shrink"),
    })?;
    if playproof_runner::explore::is_own_check(failure) {
        return Err(recording
            .error("only `explore` makes this check, and it has shrunk the recording already")
            .help("its result has the moves as statements, in the field `witness` of --json"));
    }
    let name = format!("{}, shrunk", header.name).into();
    let mut draft =
        Draft { name, seed: header.seed, agents: header.agents.clone(), ..Draft::default() };
    let is_check = draft.check_for(failure, script, &header.setup.description);
    let game = &header.setup.description;
    let is_special = own_test.is_some_and(|test| smaller::is_special(test, game));
    if (is_special && !(is_check && draft.closing.is_empty()))
        || (is_check && own_test.is_some_and(|test| depends_on_all_play(failure, &test.plan)))
    {
        return Ok((Draft { closing: String::new(), ..draft }, failure, true));
    }
    if !is_check {
        let reason = failure.reason.as_str();
        return Err(recording
            .error(format!(
                "no check broke here: a goal failed ({reason}), whatever the commands were"
            ))
            .help("a broken property, an engine error, a crash and a hang can be shrunk"));
    }
    Ok((draft, failure, false))
}

/// The file's lines, indented.
pub fn listing(text: &str) -> String {
    let shown = |line| format!("    {}", printable(line)).trim_end().to_owned() + "\n";
    let rest = if text.lines().count() > MOST_SHOWN + 1 { "    ...\n" } else { "" };
    text.lines().skip(1).take(MOST_SHOWN).map(shown).collect::<String>() + rest
}

/// Plays the text that will be written, so that what is reported is what the file does.
fn play_written(
    (mut script, test): (Script, Test),
    opened: &Opened,
    game: &Description,
    out: &Path,
    tries: usize,
) -> Result<TestResult> {
    script.folder.clone_from(&opened.folder);
    let archive =
        Archive::of_script(&script, &opened.line, &*opened.launcher, game, out, Policy::Failures);
    let stem = Stems::default().unique(&test.name);
    let episode = Episode { name: &test.name, site: Some(&test.site), seed: *test.seeds.start() };
    let play = || -> Result<TestResult> {
        let keep = Keep { recording: Some((&archive, &stem)), ..Keep::default() };
        Ok(match opened.launcher.launch() {
            Ok(mut game) => episode.play(&mut *game, &test.plan, keep)?.result,
            Err(error) => episode.unstarted(error).result,
        })
    };
    for _ in 1..tries {
        let result = play()?;
        if result.finding.is_some() {
            return Ok(result);
        }
    }
    play()
}

fn annotate(result: &mut TestResult, shrunk: &Shrunk, before: usize, path: &Path, is_uncut: bool) {
    let Rate { hits, plays } = shrunk.rate;
    let details = result.details_mut();
    details.test = Some(path.to_string_lossy().into());
    (details.original_steps, details.shrunk_steps) = (Some(before), Some(shrunk.commands.len()));
    details.deterministic = Some(shrunk.is_deterministic);
    details.reproduction_rate = Some(f64::from(hits) / f64::from(plays));
    if !shrunk.is_deterministic {
        result.notes.push(format!(
            "the game isn't deterministic: the reproduction rate is {hits} of {plays} plays ({}%)",
            100 * hits / plays
        ));
    }
    if shrunk.ran_out_of_time {
        result.notes.push("time ran out; a longer `--time-limit` may find a shorter test".into());
    }
    if is_uncut {
        let why = "no step was cut, since a correct game could fail this check if less were \
                   played; a property that must always hold can be shrunk";
        result.notes.push(why.into());
    }
}
