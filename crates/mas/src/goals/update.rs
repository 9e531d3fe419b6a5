//! Bringing a suite file up to date without touching what someone has written.
//!
//! A comment above each derived test gives its name and a checksum of its text. A test that still
//! has that checksum is ours to rewrite or remove. Any other is the user's, and so is its absence
//! under a comment that is still there.

use std::collections::BTreeSet;

use super::derive::Skeleton;

const MARK: &str = "# derived ";

/// What an update did.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// New skeletons.
    pub added: usize,
    /// Untouched skeletons that the model has changed.
    pub refreshed: usize,
    /// Untouched skeletons that the model no longer calls for.
    pub removed: usize,
    /// Tests that someone has edited.
    pub kept: usize,
    /// The names of those of them that the model no longer calls for.
    pub orphans: Vec<String>,
    /// Those whose skeleton the model has changed since: each name, with the skeleton's checksum.
    pub outdated: Vec<(String, String)>,
}

/// FNV-1a, which is the same in every release. Line endings don't count.
pub(super) fn checksum(text: &str) -> String {
    let bytes = text.trim_end().bytes().filter(|byte| *byte != b'\r');
    format!(
        "{:08x}",
        bytes
            .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    )
}

/// The checksum and the name in a comment of ours.
fn mark(line: &str) -> Option<(&str, &str)> {
    line.trim_end().strip_prefix(MARK)?.split_once(": ").filter(|(sum, _)| sum.len() == 8)
}

/// The names of the cases that `text` has been given.
pub fn marked(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(mark).map(|(_, name)| name)
}

/// `text` with the cases that it should have. Those whose names are `taken` aren't added.
pub fn update(text: &str, wanted: &[&Skeleton], taken: &BTreeSet<String>) -> (String, Changes) {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let block = |it: &Skeleton| {
        format!("{MARK}{}: {}\n{}", checksum(&it.text()), it.name, it.text()).replace('\n', ending)
    };
    let (mut new, mut changes) = (String::new(), Changes::default());
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut rest = &lines[..];
    while let Some(line) = rest.split_off_first() {
        let Some((sum, name)) = mark(line) else {
            new += line;
            continue;
        };
        let length = rest.iter().position(|it| it.trim_end() == "}").map_or(0, |last| last + 1);
        let own = wanted.iter().find(|it| it.name.trim_end() == name);
        if checksum(&rest[..length].concat()) != sum {
            changes.kept += 1;
            changes.orphans.extend(own.is_none().then(|| name.to_owned()));
            let now = own.map(|it| checksum(&it.text())).filter(|now| now != sum);
            changes.outdated.extend(now.map(|now| (name.to_owned(), now)));
            new += line;
            continue;
        }
        rest = &rest[length..];
        match own {
            Some(skeleton) => {
                changes.refreshed += usize::from(checksum(&skeleton.text()) != sum);
                new += &block(skeleton);
            }
            None => {
                changes.removed += 1;
                rest = &rest[usize::from(rest.first().is_some_and(|it| it.trim().is_empty()))..];
            }
        }
    }
    for skeleton in wanted.iter().filter(|it| !taken.contains(it.name.trim_end())) {
        changes.added += 1;
        let gap =
            [ending.repeat(2), ending.into()].iter().position(|it| new.ends_with(it)).unwrap_or(2);
        new = new + &ending.repeat(gap) + &block(skeleton);
    }
    (new, changes)
}
