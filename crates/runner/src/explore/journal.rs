//! What a shard of exploring leaves for `merge`.

use playproof_recording::TextFile;

use super::{Expedition, Options};
use crate::Result;
use crate::journal::{Header, Journal, VERSION};
use crate::run::fingerprint::Hash;
use crate::shard::Shard;

impl Expedition<'_> {
    pub(super) fn begin_journal(&self, shard: Shard) -> Result<Journal> {
        let sources = &self.suite.script.sources;
        let fingerprint = Hash::of(|hash| {
            hash.add(concat!("explore ", env!("CARGO_PKG_VERSION")));
            hash.add_suite(self.suite);
            let alike = Options { shard: None, threads: 0, out: "".into(), ..self.options.clone() };
            hash.add(&format!("{alike:?}"));
        });
        let mut journal = Journal::open(&self.options.out, Some(shard), sources.clone())?;
        journal.restart(&Header {
            playproof_journal: VERSION,
            shard: (shard.number, shard.of),
            fingerprint,
            conditions: String::new(),
            episodes: self.seeds_of_all_shards(),
            sources: sources.iter().map(|source| TextFile::from(&**source)).collect(),
        })?;
        Ok(journal)
    }
}
