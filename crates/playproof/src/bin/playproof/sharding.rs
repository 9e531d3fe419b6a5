//! The flags of the commands whose work can be split and merged.

use std::time::SystemTime;

use clap::builder::NonEmptyStringValueParser;
use playproof_input::printable;
use playproof_runner::results::Status;
use playproof_runner::shard::Shard;
use playproof_runner::{BuildHints, Result};

use crate::reporting::{Reporting, warn};

#[derive(clap::Args)]
pub struct Sharding {
    /// Play only part K of N, for `playproof merge` to join
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// A name for the game's build, such as its commit, to tell builds apart by in place of its files
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    build_id: Option<String>,
}

impl Sharding {
    /// Sets aside what the last run left. Call it before any game starts.
    pub fn begin(&self, reporting: &Reporting) -> Result<BuildHints> {
        reporting.forget_last_run();
        self.shard.map_or(Ok(()), |shard| shard.set_aside_last(&reporting.out))?;
        Ok(BuildHints { id: self.build_id.clone(), started: SystemTime::now() })
    }

    /// A shard doesn't pass while it leaves some properties `open`.
    pub fn conclude(&self, status: Status, open: &[String]) -> Status {
        let Some(shard) = self.shard else { return status };
        warn(format!("This is only shard {shard}. `playproof merge` gives the verdict."));
        for name in open {
            warn(format!("Left to the merge, since nothing here met it: {}", printable(name)));
        }
        if status == Status::Passed && !open.is_empty() { Status::Inconclusive } else { status }
    }
}
