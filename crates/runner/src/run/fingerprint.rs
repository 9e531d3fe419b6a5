//! Telling whether two journals belong to the same run.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use playproof_input::Source;
use playproof_lang::GameLine;
use playproof_protocol::Value;
use playproof_recording::TextFile;

use super::Run;
use crate::journal::{Build, Header, VERSION};
use crate::shard::Shard;
use crate::suite::Suite;

pub struct Hash(hmac_sha256::Hash);

impl Hash {
    pub fn of(fill: impl FnOnce(&mut Self)) -> String {
        let mut hash = Self(hmac_sha256::Hash::new());
        fill(&mut hash);
        hash.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn of_file(path: &Path) -> Option<String> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path).ok()?);
        Some(Self::of(|hash| {
            while let Ok(bytes @ [_, ..]) = file.fill_buf() {
                let length = bytes.len();
                hash.0.update(bytes);
                file.consume(length);
            }
        }))
    }

    pub fn add_suite(&mut self, Suite { script, game, launcher, .. }: &Suite) {
        let files = launcher.files();
        let sources = script.sources.iter().chain(files.iter().map(|(_, source)| source));
        sources.for_each(|source| self.add(&source.text));
        // What `--game` names counts, but not where it is or listens, which may differ by machine.
        let program = |line: &GameLine| {
            let words = line.args.iter().filter(|_| line.name != "attach").map(|(word, _)| word);
            let last_part = |word: &Value| match word.as_str() {
                Some(path) => path.rsplit(['/', '\\']).next().unwrap_or(path).to_owned(),
                None => word.to_string(),
            };
            format!("{} {:?}", line.name, words.map(last_part).collect::<Vec<_>>())
        };
        if script.game.as_ref().map(program) != Some(program(game)) {
            self.add(&program(game));
        }
        let settings =
            game.settings.iter().filter(|it| files.iter().all(|(key, _)| *key != it.key));
        let settings: BTreeMap<_, _> = settings.map(|it| (&it.key, &it.value)).collect();
        settings.iter().for_each(|(key, value)| self.add(&format!("{key}={value}")));
    }

    pub fn add(&mut self, text: &str) {
        self.0.update(format!("{}:{text}", text.len()));
    }
}

impl Run<'_> {
    pub(super) fn sources(&self) -> Vec<Arc<Source>> {
        self.suites.iter().flat_map(|suite| suite.script.sources.iter().cloned()).collect()
    }

    pub(super) fn header(&self, build: Option<Build>) -> Header {
        let Shard { number, of } = self.shard.unwrap_or(Shard::WHOLE);
        Header {
            playproof_journal: VERSION,
            shard: (number, of),
            fingerprint: Hash::of(|hash| self.add_what_decides(hash)),
            build,
            conditions: Hash::of(|hash| self.add_conditions(hash)),
            episodes: self.episodes_of_all_shards(),
            sources: self.sources().iter().map(|source| TextFile::from(&**source)).collect(),
        }
    }

    /// All that decides the results. It leaves out where the files are.
    fn add_what_decides(&self, hash: &mut Hash) {
        hash.add(env!("CARGO_PKG_VERSION"));
        self.suites.iter().for_each(|suite| hash.add_suite(suite));
        self.priors.identity(&self.options.out).iter().for_each(|models| hash.add(models));
        self.workers.iter().for_each(|workers| hash.add(&format!("{workers} workers")));
        for test in &self.tests {
            hash.add(&format!("{} {} {:?}", test.suite, test.place, test.seeds));
        }
    }

    /// What is kept of each episode, and which build of a game's program plays it.
    fn add_conditions(&self, hash: &mut Hash) {
        hash.add(&format!("{:?} {}", self.options.record, self.options.decisions));
        for Suite { script, game, launcher, compiled, .. } in self.suites {
            hash.add(&format!("{} {:?} {}", game.name, launcher.timeouts(), compiled.is_ok()));
            compiled.iter().flat_map(|it| &it.traced).for_each(|column| hash.add(&column.name));
            let setting = game.settings.iter().find(|it| it.key == "folder");
            let folder = script.folder.join(setting.and_then(|it| it.value.as_str()).unwrap_or(""));
            for word in game.args.iter().map(|(value, _)| value) {
                let file = word.as_str().and_then(|word| folder.join(word).metadata().ok());
                let stamp = file.filter(|it| it.is_file()).map(|it| (it.len(), it.modified().ok()));
                hash.add(&format!("{word} {stamp:?}"));
            }
        }
    }
}
