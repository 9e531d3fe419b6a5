//! What a shard of exploring leaves for `merge`.

use playproof_recording::TextFile;

use super::{Expedition, Options};
use crate::Result;
use crate::journal::{Build, BuildHints, Header, Journal, VERSION};
use crate::run::fingerprint::Hash;
use crate::sample::Store;
use crate::shard::Shard;

/// Ends the journal of a shard that explored all of its seeds.
pub(super) fn close(mut journal: Journal) -> Result<()> {
    journal.note_written().map(|()| journal.mark_reported())
}

impl Expedition<'_> {
    pub(super) fn begin_journal(&self, shard: Shard) -> Result<Journal> {
        let sources = &self.suite.script.sources;
        let fingerprint = Hash::of(|hash| {
            hash.add(concat!("explore ", env!("CARGO_PKG_VERSION")));
            hash.add_suite(self.suite);
            let build = BuildHints { id: None, started: std::time::UNIX_EPOCH };
            let (corpus, sources) = (self.options.corpus.as_ref().map(|_| "".into()), Vec::new());
            let alike = Options {
                build,
                corpus,
                sources,
                shard: None,
                threads: 0,
                out: "".into(),
                ..self.options.clone()
            };
            hash.add(&format!("{alike:?}"));
        });
        let Options { build, out, .. } = self.options;
        let (build, watch) = Build::of(std::slice::from_ref(self.suite), build, out, true)?;
        let mut journal = Journal::open(out, Some(shard), sources.clone(), watch)?;
        journal.restart(&Header {
            playproof_journal: VERSION,
            shard: (shard.number, shard.of),
            fingerprint,
            build: Some(build),
            conditions: String::new(),
            episodes: self.seeds_of_all_shards(),
            sources: sources.iter().map(|source| TextFile::from(&**source)).collect(),
        })?;
        Ok(journal)
    }
}
