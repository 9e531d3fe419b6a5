//! `playproof merge`.

use std::path::PathBuf;

use playproof_runner::Result;
use playproof_runner::results::Status;
use playproof_runner::shard::merge;

use crate::reporting::Reporting;

#[derive(clap::Args)]
#[command(mut_arg("jobs", |it| it.hide(true)), mut_arg("filter", |it| it.hide(true)))]
pub struct Args {
    /// The output folders of `run` or `explore` with `--shard K/N`, for every K
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn execute(Args { folders, reporting }: &Args) -> Result<Status> {
    reporting.forget_last_run();
    reporting.refuse_filter("a merge takes all that its shards played: give it to each shard")?;
    let run = merge(folders, &mut |account| reporting.say(account))?;
    reporting.finish_run(run, &Default::default())
}
