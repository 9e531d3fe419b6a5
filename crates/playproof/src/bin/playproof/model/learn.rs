//! `playproof model learn`.

use std::path::{Path, PathBuf};

use playproof_input::{Diagnostic, printable};
use playproof_runner::console::Group;
use playproof_runner::earlier::make_way;
use playproof_runner::results::Status;
use playproof_runner::{Result, models};
use playproof_solve::model::Model;

use super::subject::{self, Subject};
use crate::reporting::Reporting;

#[derive(clap::Args)]
#[command(mut_arg("filter", |it| it.hide(true)), mut_arg("jobs", |it| it.hide(true)))]
pub struct Args {
    /// Where to write the model [default: in the output folder]
    #[arg(long, short = 'o', value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    subject: subject::Args,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn execute(args: &Args) -> Result<Status> {
    args.reporting.forget_last_run();
    args.reporting.refuse_filter("all that can be reached is learnt")?;
    let (subject, reporting) = (Subject::open(&args.subject)?, &args.reporting);
    let path = args.save.clone();
    let path = path.unwrap_or_else(|| reporting.out.join(subject.stem() + "-model.json"));
    check_free(&path)?;
    let (mut result, model) = subject.learn(&reporting.out)?;
    match model {
        // Half a model mustn't replace a whole one.
        Some(_) if result.finding.is_some() && path.exists() => {
            result.notes.push("the model that was there has been left as it is".into());
        }
        Some(model) => {
            if args.save.is_none() {
                make_way(&reporting.out, &path, model.to_json().as_bytes())?;
            }
            models::save(&model, subject.given(), &path, &mut result)?;
            result.notes.push(summary(&model, &path));
            result.notes.extend((!model.complete).then(|| {
                "it is partial: it may lack parts of the level, and some flips are guesses".into()
            }));
        }
        None => {}
    }
    let results = [result];
    reporting.say(Group(&results));
    reporting.finish_with_report(&results, None)
}

fn check_free(path: &Path) -> Result<()> {
    let is_empty = path.metadata().is_ok_and(|it| it.is_file() && it.len() == 0);
    if path.symlink_metadata().is_err() || is_empty || (path.is_file() && Model::read(path).is_ok())
    {
        return Ok(());
    }
    Err(Diagnostic::error("there is a file here that is not a model")
        .in_path(path)
        .help("choose another name"))
}

fn summary(Model { zones, blockers, switches, .. }: &Model, path: &Path) -> String {
    format!(
        "wrote {} (zones: {}, blockers: {}, switches: {})",
        printable(&path.to_string_lossy()),
        zones.len(),
        blockers.len(),
        switches.len()
    )
}
