//! `playproof drive`.

use std::io;

use playproof_input::Diagnostic;
use playproof_report::GameAccess;
use playproof_runner::Result;
use playproof_runner::drive::{Options, serve};
use playproof_runner::results::{Document, Record, Status};

use crate::film::Filming;
use crate::games::Games;
use crate::reporting::Reporting;
use crate::run;

#[derive(clap::Args)]
#[command(mut_arg("jobs", |it| it.hide(true)), mut_arg("filter", |it| it.hide(true)))]
#[command(mut_arg("json", |it| it.requires("report")), mut_arg("junit", |it| it.requires("report")))]
pub struct Args {
    /// Play nothing, but read a document of results on standard input and write their report
    #[arg(long = "write-report")]
    report: bool,
    /// Which episodes leave a recording in the output folder
    #[arg(long, value_name = "WHICH", default_value = "failures")]
    record: run::Record,
    #[command(flatten)]
    games: Games,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    filming: Filming,
}

pub fn execute(Args { report, record, games, reporting, filming }: &Args) -> Result<Status> {
    reporting.refuse_filter("the program that drives it chooses the tests")?;
    if *report {
        return write_report(reporting, &filming.access(games, &reporting.out));
    }
    #[cfg(unix)]
    end_with_parent();
    let (out, record) = (&reporting.out, (*record).into());
    let options = Options { catalog: games, overrides: &games.set, out, record };
    Ok(serve(&options, &mut io::stdin().lock(), &mut io::stdout().lock()))
}

fn write_report(reporting: &Reporting, game: &GameAccess<'_>) -> Result<Status> {
    reporting.forget_last_run();
    let document: Document = serde_json::from_reader(io::stdin().lock()).map_err(|why| {
        Diagnostic::error(format!("these are no results: {why}")).in_file("standard input")
    })?;
    let results = document.results.into_iter().map(Record::into_result);
    reporting.finish_with_game(&results.collect::<Result<Vec<_>>>()?, None, &[], game)
}

/// The end of the input is noticed only between goals, and a search may take hours.
#[cfg(unix)]
fn end_with_parent() {
    use std::os::unix::process::parent_id;
    let parent = parent_id();
    _ = std::thread::Builder::new().spawn(move || {
        while parent_id() == parent {
            std::thread::sleep(std::time::Duration::from_millis(200));
        }
        std::process::exit(Status::Inconclusive as i32);
    });
}
