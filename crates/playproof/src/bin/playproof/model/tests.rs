//! `playproof model tests`.

use std::fmt::Write as _;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use playproof_core::finding::Reason;
use playproof_input::{Diagnostic, Source, printable};
use playproof_lang::{Compiler, Script};
use playproof_machines::{Cover, Criterion, Graph, Machine};
use playproof_runner::Result;
use playproof_runner::console::Group;
use playproof_runner::recordings::capture::Policy;
use playproof_runner::results::Status;
use playproof_runner::shrink::write;

use super::subject::{self, Origin, Subject};
use crate::reporting::warn;

#[derive(clap::Args)]
pub struct Args {
    /// What the tests must cover
    #[arg(long, value_name = "WHAT", default_value = "transitions")]
    cover: Coverage,
    /// The most transitions in one test, unless something can't be reached in so few
    #[arg(long, value_name = "N", default_value = "20", value_parser = crate::values::parse_count::<NonZeroUsize>)]
    length: NonZeroUsize,
    /// Where to write the tests [default: in the output folder]
    #[arg(long, short = 'o', value_name = "FILE")]
    save: Option<PathBuf>,
    /// The folder for everything that is written
    #[arg(long, value_name = "DIR", default_value = "playproof-out")]
    out: PathBuf,
    #[command(flatten)]
    subject: subject::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Coverage {
    States,
    Transitions,
    Pairs,
}

impl Coverage {
    fn parts(self) -> (Criterion, &'static str) {
        match self {
            Self::States => (Criterion::States, "states"),
            Self::Transitions => (Criterion::Transitions, "transitions"),
            Self::Pairs => (Criterion::Pairs, "pairs"),
        }
    }
}

pub fn execute(args: &Args) -> Result<Status> {
    let subject = Subject::open(&args.subject)?;
    let name = format!("{}-{}.play", subject.stem(), args.cover.parts().1);
    let path = args.save.clone().unwrap_or_else(|| args.out.join(name));
    write::check_free(&path)?;
    match subject.origin(&args.out)? {
        Ok(origin) => {
            let is_learnt = matches!(origin, Origin::Learnt(_));
            origin.with_machine(&[], |machine| generate(args, &subject, machine, is_learnt, &path))
        }
        Err(result) => {
            let results = [result];
            warn(Group(&results).to_string().trim_end());
            Ok(Status::of(&results))
        }
    }
}

fn generate(
    args: &Args,
    subject: &Subject<'_>,
    machine: &Machine,
    is_learnt: bool,
    path: &Path,
) -> Result<Status> {
    let (criterion, word) = args.cover.parts();
    let graph = Graph::of(machine)?;
    let mut cover = Cover::of(&graph, criterion, args.length.get());
    if cover.tours.is_empty() || !machine.has_statements() {
        warn(match cover.tours.is_empty() {
            true => format!("No run of the model has any {word}, so no tests were written."),
            false => "The model has nothing to play or check, so no tests were written.".into(),
        });
        return Ok(Status::Inconclusive);
    }
    let save = |cover: &Cover| {
        let test =
            |(number, tour)| graph.test(&format!("{word} {number}"), args.subject.seed, tour, &[]);
        let tests: Vec<String> = (1..).zip(&cover.tours).map(test).collect();
        let text = subject.file_of(&format!("model tests --cover {word}"), path, &tests);
        compile(subject, &text, path)?;
        write::save(path, &text)
    };
    save(&cover)?;
    let (mut length, mut deadly) = (args.length.get(), Vec::new());
    // A learnt model knows nothing of health, so only play shows whether a test outlives its hazards.
    while is_learnt && deadly.is_empty() {
        let played = subject.play(path, args.out.join("trial"), 1, Policy::None)?;
        let mut dies = played.iter().map(|result| result.reason() == Some(Reason::GameOver));
        if !dies.clone().any(|it| it) {
            break;
        } else if length > 1 {
            length /= 2;
            cover = Cover::of(&graph, criterion, length);
        } else {
            deadly.extend(cover.tours.extract_if(.., |_| dies.next() == Some(true)));
        }
        save(&cover)?;
    }

    let Cover { covered, all, uncovered, tours, .. } = &cover;
    let (shown, tests) = (path.to_string_lossy(), tours.len());
    let mut said = match deadly.is_empty() {
        true => format!("Wrote {shown} (tests: {tests}), which covers {covered} of {all} {word}."),
        false => format!("Wrote {shown} (tests: {tests}), which doesn't cover all {word}."),
    };
    if length < args.length.get() {
        _ = write!(said, "\nLonger tests died on their way, so this used `--length {length}`.");
    }
    for tour in &deadly {
        _ = write!(said, "\nLeft out, since the game ends on the way: {}", graph.account(tour));
    }
    if covered < all {
        let why = match graph.is_whole() {
            true => "No run of the model covers".to_owned(),
            false => format!("The search stopped at {} configurations, without", graph.size()),
        };
        let more = if all - covered > uncovered.len() { ", ..." } else { "" };
        _ = write!(said, "\n{why}: {}{more}", uncovered.join(", "));
    }
    if machine.is_partial() {
        said += "\nThe model is partial, so the tests may miss parts of the game or expect the wrong thing.";
    }
    said.lines().for_each(|line| _ = writeln!(std::io::stdout(), "{}", printable(line)));
    let is_all_there_is = graph.is_whole() && !machine.is_partial();
    Ok(if deadly.is_empty() && (covered == all || is_all_there_is) {
        Status::Passed
    } else {
        Status::Inconclusive
    })
}

/// Checks the statements of the machine against the game, so that no file is written that can't run.
fn compile(subject: &Subject<'_>, text: &str, path: &Path) -> Result<()> {
    if text.len() as u64 > playproof_lang::FILE_BYTES {
        return Err(Diagnostic::error("the tests would be too large for one file")
            .help("cover less, or split the machine"));
    }
    let Some(game) = subject.description() else { return Ok(()) };
    let own = Source::new(path.display().to_string(), text);
    let sources = std::iter::once(own).chain(subject.script.sources.iter().cloned());
    Compiler::for_game(&Script::of_sources(sources, PathBuf::new())?, game).tests().map(drop)
}
