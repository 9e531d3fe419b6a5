//! Joining shards into the results that a single run would have given.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use playproof_input::Diagnostic;
use serde::Deserialize;

use super::stored::{ShardFile, VERSION};
use super::{Shard, Standing};
use crate::Result;
use crate::results::TestResult;

struct Found {
    path: PathBuf,
    shard: Shard,
    file: ShardFile,
}

/// The results of the run whose shards wrote `folders`. It is an error unless each is there once.
pub fn merge(folders: &[PathBuf]) -> Result<Vec<TestResult>> {
    let mut shards: BTreeMap<u64, Found> = BTreeMap::new();
    for folder in folders {
        for path in shard_files(folder)? {
            let found = read(path)?;
            if let Some(other) = shards.values().next() {
                check_same_run(&found, other)?;
            }
            if let Some(other) = shards.get(&found.shard.number) {
                let message = format!(
                    "shard {} is there twice, also as {}",
                    found.shard,
                    other.path.display()
                );
                return Err(error_in(&found.path, message));
            }
            shards.insert(found.shard.number, found);
        }
    }
    check_none_missing(&shards)?;
    let (mut results, mut standings) = (Vec::new(), Vec::new());
    for Found { path, shard, file } in shards.into_values() {
        let due = shard.share(file.episodes);
        let damaged = |why| error_in(&path, format!("it is damaged: {why}"));
        let (own, tallies) =
            file.unpack(path.parent().unwrap_or(Path::new(""))).map_err(damaged)?;
        if own.len() as u64 != due {
            return Err(damaged(format!("it has {} results, and should have {due}", own.len())));
        }
        results.extend((0..due).map(|index| shard.episode(index)).zip(own));
        standings.extend(tallies);
    }
    results.sort_by_key(|(episode, _)| *episode);
    standings.sort_by_key(|it: &Standing| (it.place, Reverse(it.tally.weight()), it.episode));
    standings.dedup_by_key(|standing| standing.place);
    let for_all = standings.into_iter().filter_map(|standing| standing.tally.result());
    Ok(results.into_iter().map(|(_, result)| result).chain(for_all).collect())
}

fn error_in(path: &Path, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).in_file(path.display().to_string())
}

fn shard_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|it| it.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.map_err(|error| error_in(folder, format!("can't list it: {error}")))?;
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("shard-")
            && name.contains("-of-")
            && name.ends_with(".json")
            && path.is_file()
    });
    paths.sort();
    if paths.is_empty() {
        return Err(error_in(folder, "there is no finished shard in this folder")
            .help("`playproof run --shard K/N --out DIR` leaves one when it ends"));
    }
    Ok(paths)
}

fn read(path: PathBuf) -> Result<Found> {
    #[derive(Deserialize)]
    struct Version {
        playproof_shard: u32,
    }
    let bytes =
        fs::read(&path).map_err(|error| error_in(&path, format!("can't read it: {error}")))?;
    let damaged =
        |error: serde_json::Error| error_in(&path, format!("it is damaged or cut short: {error}"));
    let Version { playproof_shard } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if playproof_shard != VERSION {
        let message =
            format!("its format is version {playproof_shard}, and this Playproof reads {VERSION}");
        return Err(error_in(&path, message));
    }
    let file: ShardFile = serde_json::from_slice(&bytes).map_err(damaged)?;
    let shard = Shard::new(file.shard.0, file.shard.1)
        .ok_or_else(|| error_in(&path, "it names no shard"))?;
    Ok(Found { path, shard, file })
}

fn check_same_run(found: &Found, other: &Found) -> Result<()> {
    let cause = if found.shard.of != other.shard.of {
        format!("it is shard {}, and that is shard {}", found.shard, other.shard)
    } else if (&found.file.fingerprint, found.file.episodes)
        != (&other.file.fingerprint, other.file.episodes)
    {
        "their tests, levels, parameters, seeds or versions of Playproof differ".to_owned()
    } else {
        return Ok(());
    };
    Err(error_in(
        &found.path,
        format!("this is not from the same run as {}: {cause}", other.path.display()),
    ))
}

fn check_none_missing(shards: &BTreeMap<u64, Found>) -> Result<()> {
    const MOST_NAMED: usize = 10;
    let of = shards.values().next().map_or(1, |found| found.shard.of);
    let missing = (1..=of).filter(|number| !shards.contains_key(number)).take(MOST_NAMED);
    let named: Vec<_> = missing.map(|number| format!("{number}/{of}")).collect();
    match of - shards.len() as u64 {
        0 => Ok(()),
        1 => Err(Diagnostic::error(format!("shard {} is missing", named[0]))),
        count => Err(Diagnostic::error(format!(
            "{count} shards are missing, among them {}",
            named.join(", ")
        ))),
    }
}
