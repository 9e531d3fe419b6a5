//! Writing statements as a test file that needs no other.

use std::fmt::Write as _;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playproof_core::episode::{DEFAULT_BUDGET, Plan};
use playproof_core::finding::{Finding, Reason};
use playproof_input::{Diagnostic, Source, printable};
use playproof_lang::{Compiler, GameLine, Script, Test};
use playproof_protocol::{Description, Text, Value};

use super::{Line, Statement};
use crate::Result;
use crate::games::Launcher;
use crate::output::write_file;
use crate::recordings::capture::game_spec;
use crate::recordings::paths::{portable, relative};
use crate::recordings::spelling;

/// How the files that we write begin.
pub(crate) const MARK: &str = "# Written by `playproof ";

/// All of a test file but the statements that play it.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// What follows `game`.
    pub game: String,
    /// The properties, with the definitions that they use.
    pub checks: String,
    /// The test's name.
    pub name: Text,
    /// Its seed.
    pub seed: u64,
    /// The agents that play, by their places. The first is the one that is checked last.
    pub agents: Vec<usize>,
    /// That agent's last statement, if any.
    pub closing: String,
    /// The ontology that its check needs: the path that it gives, and the file.
    pub ontology: Option<(PathBuf, Arc<Source>)>,
}

/// What follows `game` in a file at `path`, for the game that `line` opened in `folder`.
pub fn game_from(path: &Path, line: &GameLine, launcher: &dyn Launcher, folder: &Path) -> String {
    let home = path.parent().unwrap_or(Path::new(""));
    let mut game = game_spec(line, launcher, home);
    if matches!(game.name.as_str(), "exec" | "pygame" | "godot" | "web") {
        let own = game.settings.extract_if(.., |(key, _)| key == "folder").last();
        let own = own.as_ref().and_then(|(_, value)| value.as_str()).unwrap_or("");
        let way = portable(&relative(&folder.join(own), home));
        game.settings.extend((!way.is_empty()).then(|| ("folder".into(), way.into())));
    }
    spelling::game(&game)
}

impl Draft {
    /// Makes it check what `failure` broke in `script`. It is false if no check broke, as when a
    /// goal can't be met.
    pub fn check_for(&mut self, failure: &Finding, script: &Script, game: &Description) -> bool {
        let blamed = game.agents.iter().position(|it| Some(&it.id) == failure.agent.as_ref());
        self.agents.sort_by_key(|agent| Some(*agent) != blamed);
        let check = failure.check.as_deref().unwrap_or("");
        let mut properties = script.property_texts(|name| name == check);
        if let Some((needs_ontology, items)) = script.system.oracle_items(check) {
            let home = Path::new(&script.sources[0].name).parent().unwrap_or(Path::new(""));
            let ontology = script.system.ontology.clone().filter(|_| needs_ontology);
            self.ontology = ontology.map(|it| (relative(it.name.as_ref(), home), it));
            properties = items;
        }
        let is_assertion = properties.is_empty() && is_assertion(check);
        let checks = match failure.reason {
            Reason::Violated if is_assertion => self.assert(check, failure, script),
            Reason::Violated | Reason::Unfinished if !check.is_empty() => properties,
            Reason::Crash | Reason::Hang => Vec::new(),
            Reason::GameOver => {
                self.closing = "wait".into();
                Vec::new()
            }
            _ => return false,
        };
        self.set_checks(&checks, script);
        true
    }

    /// The statements stop where `failure` came, but a mended game may still owe a response then.
    pub fn let_deadlines_pass(&mut self, failure: &Finding) {
        if let (Reason::Violated, Some(trigger), Some(deadline)) =
            (failure.reason, failure.step, failure.decided_at)
        {
            let steps = deadline.saturating_sub(trigger);
            self.closing = format!(
                "let last_step = game.step + {steps}; wait until game.over or game.step >= last_step"
            );
        }
    }

    /// An assertion inside a goal reads that goal's parameters, so it gets a goal of its own.
    fn assert(&mut self, assertion: &str, failure: &Finding, script: &Script) -> Vec<String> {
        let calls = failure.goals.iter().rev().filter_map(|label| label.split_once('('));
        let mut own = calls.filter_map(|(name, args)| Some((script.goal_parameters(name)?, args)));
        let Some((params, args)) = own.next().filter(|(params, _)| !params.is_empty()) else {
            self.closing = assertion.into();
            return Vec::new();
        };
        self.closing = format!("check({args}");
        let params: Vec<_> = params.iter().map(|param| spelling::name(param)).collect();
        vec![format!("goal check({}) {{ {assertion} }}", params.join(", "))]
    }

    /// Sets its checks to these items, with the definitions of `script` that they use.
    pub fn set_checks(&mut self, items: &[String], script: &Script) {
        let (mut items, mut unused) = (items.to_vec(), script.definition_texts());
        loop {
            let uses = |text: &String, name: &str| {
                text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
                    || text.contains(&format!("`{name}`"))
            };
            let is_used = |(name, _): &mut (Text, String)| {
                items.iter().chain([&self.closing]).any(|item| uses(item, name))
            };
            let used: Vec<_> = unused.extract_if(.., is_used).map(|(_, text)| text).collect();
            if used.is_empty() {
                return self.checks = items.join("\n");
            }
            items.splice(0..0, used);
        }
    }

    /// The plan to shrink with: the checks, and the closing statement as the only goal.
    pub fn plan(&self, game: &Description) -> Result<Plan> {
        let text = self.text("", &[], game, |_| true);
        Ok(compile_with(&text, Path::new("the shrunk test"), game, &self.attached())?.1.plan)
    }

    /// Makes its paths, which start in `folder`, right for a file at `path`.
    pub fn move_to(&mut self, path: &Path, folder: &Path) {
        let home = path.parent().unwrap_or(Path::new(""));
        self.ontology.iter_mut().for_each(|(way, _)| *way = relative(&folder.join(&way), home));
    }

    /// The files that it names.
    pub fn attached(&self) -> Vec<Arc<Source>> {
        self.ontology.iter().map(|(_, source)| Arc::clone(source)).collect()
    }

    /// The file at `path` that has `test` itself, played once, and imports the rest of `original`.
    pub fn file_around(&self, origin: &str, test: &Test, original: &Path, path: &Path) -> String {
        let import =
            Value::from(portable(&relative(original, path.parent().unwrap_or(Path::new("")))));
        let (Self { game, name, seed, .. }, [options, body]) = (self, &test.experiment.one_run);
        let (origin, name) = (printable(origin), Value::from(name.clone()));
        format!(
            "{MARK}{origin}\ngame {game}\nimport {import}\n\ntest {name} (seeds = {seed}{options}) {body}\n"
        )
    }

    /// The file in which agents follow `lines`. `origin` says which command wrote it, and from what.
    pub fn file(&self, origin: &str, lines: &[Line], game: &Description) -> String {
        let plays = |agent| agent == self.agents[0] || lines.iter().any(|it| it.agent == agent);
        self.text(origin, lines, game, plays)
    }

    fn text(
        &self,
        origin: &str,
        lines: &[Line],
        game: &Description,
        plays: impl Fn(usize) -> bool,
    ) -> String {
        let id = |agent: usize| Value::from(game.agents[agent].id.clone());
        let block = |agent: usize, indent: &str| -> String {
            let own: Vec<_> =
                lines.iter().filter(|it| it.agent == agent).map(|it| &it.statement).collect();
            let closing =
                (agent == self.agents[0] && !self.closing.is_empty()).then(|| self.closing.clone());
            let all = own.chunk_by(|a, b| a == b).flat_map(folded).chain(closing);
            all.map(|line| format!("{indent}{line}\n")).collect()
        };
        let mut options = format!("seeds = {}", self.seed);
        if lines.len() as u64 > DEFAULT_BUDGET / 2 {
            _ = write!(options, ", budget = {}", lines.len() as u64 + DEFAULT_BUDGET);
        }
        let agents: Vec<_> = self.agents.iter().copied().filter(|agent| plays(*agent)).collect();
        let body = match agents[..] {
            [0] => block(0, "  "),
            [only] => {
                _ = write!(options, ", agent = {}", id(only));
                block(only, "  ")
            }
            _ => {
                let own =
                    |it: &usize| format!("  agent {} {{\n{}  }}\n", id(*it), block(*it, "    "));
                agents.iter().map(own).collect()
            }
        };
        let Self { game, checks, name, .. } = self;
        let ontology = self
            .ontology
            .iter()
            .map(|(way, _)| format!("ontology {}\n", Value::from(portable(way))));
        let checks = ontology.collect::<String>() + checks;
        let checks = if checks.is_empty() { checks } else { format!("{}\n\n", checks.trim_end()) };
        let (origin, name) = (printable(origin), Value::from(name.clone()));
        format!("{MARK}{origin}\ngame {game}\n\n{checks}test {name} ({options}) {{\n{body}}}\n")
    }
}

/// Whether a check of this name is a statement of the test, rather than a property.
pub fn is_assertion(check: &str) -> bool {
    let word = check.split(|c: char| !c.is_alphanumeric() && c != '_').next();
    matches!(word, Some("assert" | "ensure"))
}

/// A run of one statement, in as few lines as read well.
fn folded(run: &[&Statement]) -> Vec<String> {
    match (run[0], run.len()) {
        (Statement::Wait, count @ 2..) => vec![format!("wait {count}")],
        (statement, count @ 3..) => vec![format!("repeat {count} {{ {statement} }}")],
        _ => run.iter().map(ToString::to_string).collect(),
    }
}

/// The script and the one test of a written file.
pub fn compile(text: &str, path: &Path, game: &Description) -> Result<(Script, Test)> {
    compile_with(text, path, game, &[])
}

/// The same for a file that imports or names `others`.
pub fn compile_with(
    text: &str,
    path: &Path,
    game: &Description,
    others: &[Arc<Source>],
) -> Result<(Script, Test)> {
    let folder = path.parent().unwrap_or(Path::new("")).to_owned();
    let sources = [&[Source::new(path.display().to_string(), text)], others].concat();
    let script = Script::of_sources(sources, folder)?;
    let test = Compiler::for_game(&script, game).tests()?.pop();
    Ok((script, test.ok_or_else(|| Diagnostic::error("no test was written"))?))
}

/// Refuses a path that holds a file which we didn't write.
pub fn check_free(path: &Path) -> Result<()> {
    let is_ours =
        || fs::read(path).is_ok_and(|it| it.is_empty() || it.starts_with(MARK.as_bytes()));
    if path.symlink_metadata().is_err() || (path.is_file() && is_ours()) {
        return Ok(());
    }
    Err(Diagnostic::error("there is a file here that Playproof didn't write")
        .in_path(path)
        .help("choose another name"))
}

/// `folder/STEM.play`, or the same with a number if that is taken.
pub fn unused_path(folder: &Path, stem: &str) -> PathBuf {
    let named = |number| match number {
        1 => folder.join(format!("{stem}.play")),
        _ => folder.join(format!("{stem}-{number}.play")),
    };
    (1..u32::MAX)
        .map(named)
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_else(|| named(1))
}

/// Writes the file, unless someone else's is there.
pub fn save(path: &Path, text: &str) -> Result<()> {
    check_free(path).and_then(|()| write_file(path, |file| file.write_all(text.as_bytes())))
}
