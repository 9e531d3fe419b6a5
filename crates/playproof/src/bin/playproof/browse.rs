//! `playproof report --serve`: the report, with any agent at any step of its logs.

use std::io::Write;
use std::path::Path;

use playproof_input::{Diagnostic, printable};
use playproof_report::{Server, about_of};
use playproof_runner::Result;
use playproof_runner::results::Status;
use playproof_stories::index::Index;
use playproof_stories::inspect::Target;
use playproof_stories::log::Options;
use serde_json::Value as Json;

use crate::reporting::warn;

/// Serves the report that `check` wrote, with the logs that it checked.
pub fn last_report(path: &Path, options: &Options, port: u16) -> Result<Status> {
    let refuse = |cause: String| {
        Diagnostic::error(cause)
            .in_path(path)
            .help("run `playproof check` first, or name the logs to look at")
    };
    let html =
        std::fs::read_to_string(path).map_err(|it| refuse(format!("can't read it: {it}")))?;
    let about =
        about_of(&html).ok_or_else(|| refuse("this is not one of Playproof's reports".into()))?;
    let options = options.clone().or_saved(&about["stories"]["options"]);
    let mut indexes = Vec::new();
    for log in about["stories"]["logs"].as_array().into_iter().flatten() {
        let path = Path::new(log["subject"].as_str().unwrap_or("-"));
        let warning = |cause: &str| Diagnostic::warning(cause).in_path(path);
        if path == "-" || !path.is_file() {
            let hint = "run this in the folder where `check` ran";
            warn(warning("this log is not a file here, so it can't be browsed").help(hint));
            continue;
        }
        if path.metadata().map(|it| it.len()).ok() != log["bytes"].as_u64() {
            warn(warning("this log has changed since it was checked"));
        }
        indexes.push(index(path, &options)?);
    }
    serve(&html, &indexes, port)
}

pub fn index(path: &Path, options: &Options) -> Result<Index> {
    warn(format!("Indexing {}", printable(&path.to_string_lossy())));
    Index::of(path, options)
}

pub fn serve(html: &str, indexes: &[Index], port: u16) -> Result<Status> {
    let served: Json = indexes.iter().map(Index::to_json).collect();
    let server = Server::bind(port, html, &served).map_err(|error| {
        Diagnostic::error(format!("can't listen on port {port}: {error}"))
            .help("leave out `--port` to get a free one")
    })?;
    _ = writeln!(std::io::stdout(), "Serving {} (Ctrl-C stops it)", server.url());
    server.run(&|query| view(indexes, query));
    Ok(Status::Passed)
}

fn view(indexes: &[Index], query: &[(String, String)]) -> std::result::Result<Json, String> {
    let field =
        |name| query.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value.trim());
    let index = field("log").parse().ok().and_then(|place: usize| indexes.get(place));
    let target = match (field("line").parse(), field("step")) {
        (Ok(line), _) => Target::Line(line),
        (_, "") => Target::Step(i64::MIN),
        (_, step) => Target::Step(step.parse().map_err(|_| "A step is a whole number.")?),
    };
    index.ok_or("There is no such log.")?.view(field("agent"), target)
}
