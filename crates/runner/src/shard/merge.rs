//! Joining shards into the results that a single run would have given.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use playproof_input::Diagnostic;
use playproof_recording::TextFile;

use super::Shard;
use crate::Result;
use crate::console::{Digest, Group};
use crate::journal::{self, Differences, Entry, Header, Packer, Reader, Reopening, error_in};
use crate::results::TestResult;
use crate::sample::{Concluded, Sampler, Store, Visitor};
use crate::tally::Standings;

struct Found {
    path: PathBuf,
    shard: Shard,
    file: Header,
    /// How its build differs from that of the shard that was read first.
    differences: Option<Differences>,
}

/// Every shard of one run, in order.
struct Shards(Vec<Found>);

/// The results of the run whose shards wrote `folders`. It is an error unless each is there once,
/// and whole. Only then does `say` get the account of each test and property.
pub fn merge(folders: &[PathBuf], say: &mut dyn FnMut(&dyn Display)) -> Result<Concluded> {
    let shards = Shards::find(folders)?;
    let (mut sampler, mut standings) = (Sampler::default(), Standings::default());
    let mut groups: Vec<(TestResult, Digest)> = Vec::new();
    let mut place = 0;
    for entry in shards.entries()? {
        let Entry { result, others, standings: own, .. } = entry?;
        for result in std::iter::once(result).chain(others) {
            if groups.last().is_none_or(|(first, _)| first.identity() != result.identity()) {
                groups.push((result.clone(), Digest::default()));
            }
            groups.last_mut().into_iter().for_each(|(_, digest)| digest.add(place, &result));
            sampler.add(place, result);
            place += 1;
        }
        own.into_iter().for_each(|standing| standings.add(standing));
    }
    let for_all = standings.results();
    groups.iter().for_each(|(_, digest)| say(digest));
    for_all.chunks(1).for_each(|result| say(&Group(result)));
    Ok(sampler.conclude(Box::new(shards), for_all))
}

impl Shards {
    fn find(folders: &[PathBuf]) -> Result<Self> {
        let mut shards: BTreeMap<u64, Found> = BTreeMap::new();
        let mut first_build = None;
        for folder in folders {
            for path in shard_files(folder)? {
                let (mut file, shard) =
                    journal::read_header(&mut Reopening::buffered(&path), &path)?;
                if shard.number > 1 {
                    file.sources = Vec::new();
                }
                let differences = file.build.take().map(|build| {
                    build.differences(
                        &first_build.get_or_insert_with(|| (path.clone(), build.clone())).1,
                    )
                });
                let found = Found { path, shard, file, differences };
                if let Some(other) = shards.values().next() {
                    check_same_run(&found, other)?;
                }
                if let Some(other) = shards.get(&shard.number) {
                    let message =
                        format!("shard {shard} is there twice, also as {}", other.path.display());
                    return Err(error_in(&found.path, message));
                }
                shards.insert(shard.number, found);
            }
        }
        first_build.map_or(Ok(()), |(first, _)| check_same_build(&shards, &first))?;
        check_none_missing(&shards)?;
        Ok(Self(shards.into_values().collect()))
    }

    /// Every episode in the order of a single run.
    fn entries(&self) -> Result<impl Iterator<Item = Result<Entry>>> {
        // Shards may have had the same files under different paths, so the first names them for all.
        let first = self.0.first().map(|found| &found.file);
        let sources: Vec<_> =
            first.iter().flat_map(|it| &it.sources).map(TextFile::source).collect();
        let open = |Found { path, .. }: &Found| {
            let folder = path.parent().unwrap_or(Path::new("")).to_owned();
            Reader::new(
                Reopening::buffered(path),
                path,
                Packer { sources: sources.clone(), folder },
            )
        };
        let mut readers = self.0.iter().map(open).collect::<Result<Vec<_>>>()?;
        let turns = (0..readers.len()).cycle();
        let episodes = 0..first.map_or(0, |header| header.episodes);
        Ok(episodes.zip(turns).map(move |(episode, turn)| readers[turn].take(episode)))
    }
}

impl Store for Shards {
    fn try_each(&self, visit: Visitor<'_>) -> io::Result<()> {
        let mut entries = self.entries().map_err(io::Error::other)?;
        entries.try_for_each(|entry| {
            let Entry { result, others, .. } = entry.map_err(io::Error::other)?;
            std::iter::once(&result).chain(&others).try_for_each(&mut *visit)
        })
    }
}

fn shard_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|it| it.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.map_err(|error| error_in(folder, format!("can't list it: {error}")))?;
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("shard-")
            && name.contains("-of-")
            && name.ends_with(".jsonl")
            && path.is_file()
    });
    paths.sort();
    if paths.is_empty() {
        return Err(error_in(folder, "there is no shard in this folder")
            .help("`playproof run --shard K/N --out DIR` leaves one"));
    }
    Ok(paths)
}

fn check_same_run(found: &Found, other: &Found) -> Result<()> {
    let cause = if found.shard.of != other.shard.of {
        format!("it is shard {}, and that is shard {}", found.shard, other.shard)
    } else if (&found.file.fingerprint, found.file.episodes)
        != (&other.file.fingerprint, other.file.episodes)
    {
        "their tests, games, levels, parameters, seeds, models or versions of Playproof differ"
            .to_owned()
    } else {
        return Ok(());
    };
    Err(error_in(
        &found.path,
        format!("this is not from the same run as {}: {cause}", other.path.display()),
    ))
}

fn check_same_build(shards: &BTreeMap<u64, Found>, first: &Path) -> Result<()> {
    let written = OnceCell::new();
    let read = || {
        shards.values().flat_map(|it| journal::written_in(Reopening::buffered(&it.path))).collect()
    };
    for Found { path, differences, .. } in shards.values() {
        if let Some(part) =
            differences.as_ref().and_then(|it| it.first(|| written.get_or_init(read)))
        {
            let cause = format!("they played other builds of the game: {part} differs");
            let message = format!("this is not from the same run as {}: {cause}", first.display());
            return Err(error_in(path, message).help(
                "play all shards on one build. If they are one, give each the same --build-id",
            ));
        }
    }
    Ok(())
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
