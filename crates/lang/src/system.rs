//! What a test file says about a multi-agent system, with the files that it names.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use playproof_core::finding::Site;
use playproof_input::{Source, suggestion};
use playproof_mas::goals::GoalModel;
use playproof_mas::goals::coverage::{ManualCase, Outline};
use playproof_mas::interaction::Protocol;
use playproof_mas::interaction::dialogues::Conventions;
use playproof_mas::ontology::Ontology;
use playproof_protocol::Text;

use crate::script::game_line;
use crate::syntax::ast::{Call, Name, Property};
use crate::syntax::system::{ModelSyntax, SystemItem, parse_goal_model};
use crate::{Compiler, GameLine, Result, Script, error_at, limits};

/// What the name of a goal model's file ends in.
pub const GOALS_EXTENSION: &str = "goals";

/// A goal model, with the game and the imports that its suites get.
pub struct GoalFile {
    /// Its text.
    pub source: Arc<Source>,
    /// The model.
    pub model: GoalModel,
    /// Its `game` line, and that line's text after `game`.
    pub game: Option<(GameLine, String)>,
    /// What it imports, relative to it.
    pub imports: Vec<Text>,
}

impl GoalFile {
    /// Reads and checks a file.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(Source::read(path, limits::FILE_BYTES)?)
    }

    /// Checks a text.
    pub fn parse(source: Arc<Source>) -> Result<Self> {
        let ModelSyntax { model, game, imports } = parse_goal_model(&source)?;
        let game = game
            .map(|call| game_line(&call).map(|line| (line, call.site.text().into())))
            .transpose()?;
        Ok(Self { source, model, game, imports: imports.into_iter().map(|it| it.text).collect() })
    }
}

/// One judge of the system's talk or progress.
#[derive(Debug)]
pub(crate) enum Oracle<'a> {
    Meaning,
    /// With the protocol's place.
    Order(usize),
    Answers(usize),
    Forbidden(&'a Call),
}

/// A script's oracles, goal model and manual cases.
#[derive(Debug, Default)]
pub struct System {
    pub(crate) conventions: Arc<Conventions>,
    pub(crate) model: Option<(GoalModel, Arc<Source>)>,
    /// The ontology's file.
    pub ontology: Option<Arc<Source>>,
    /// The cases that wait for a person.
    pub manual: Vec<ManualCase>,
    ontology_path: Option<Name>,
    model_path: Option<Name>,
    protocols: Vec<(Protocol, Site)>,
    forbidden: Vec<Call>,
    manual_goals: Vec<Name>,
    /// For each property that is a constraint's clause, a constraint of that clause alone.
    pub(crate) clauses: BTreeMap<Text, String>,
}

fn is_goal_model(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case(GOALS_EXTENSION))
}

/// Whether a source after a script's first is a file that it names, rather than one that it imports.
pub(crate) fn is_attachment(source: &Source) -> bool {
    Ontology::is_file_name(&source.name) || is_goal_model(&source.name)
}

impl System {
    /// Takes in an item, and gives the properties that it stands for.
    pub(crate) fn add(&mut self, item: SystemItem, is_import: bool) -> Result<Vec<Property>> {
        let only = |slot: &mut Option<Name>, path: Name, what| match slot {
            Some(_) => Err(error_at(
                &path.site,
                format!("with its imports, a file can name only one {what}"),
            )),
            None => Ok(_ = slot.insert(path)),
        };
        match item {
            SystemItem::Ontology(path) if !Ontology::is_file_name(&path.text) => {
                return Err(error_at(
                    &path.site,
                    "an ontology is a `.json` schema, or Turtle in a `.ttl` or `.owl` file",
                ));
            }
            SystemItem::Goals(path) if !is_goal_model(&path.text) => {
                return Err(error_at(&path.site, "the name of a goal model ends in `.goals`"));
            }
            SystemItem::Ontology(path) => only(&mut self.ontology_path, path, "ontology")?,
            SystemItem::Goals(path) => only(&mut self.model_path, path, "goal model")?,
            SystemItem::Protocol(written, site) => {
                self.protocols.push((Protocol::new(written)?, site))
            }
            SystemItem::Forbid(call) => self.forbidden.push(call),
            SystemItem::Manual(..) if is_import => {}
            SystemItem::Manual(case, goal) => {
                self.manual.push(case);
                self.manual_goals.extend(goal);
            }
            SystemItem::Constraint(clauses) => {
                self.clauses
                    .extend(clauses.iter().map(|(it, text)| (it.name.text.clone(), text.clone())));
                return Ok(clauses.into_iter().map(|(property, _)| property).collect());
            }
        }
        Ok(Vec::new())
    }

    /// Reads the files that the items name through `open`, and gives them.
    pub(crate) fn attach(
        &mut self,
        open: impl Fn(&Name) -> Result<Arc<Source>>,
    ) -> Result<Vec<Arc<Source>>> {
        self.ontology = self.ontology_path.as_ref().map(&open).transpose()?;
        let rule = |text: &Arc<Source>| {
            let nothing = Script::default();
            let mut compiler = Compiler::for_traces(&nothing);
            let condition = compiler.condition(text)?;
            if !compiler.trackers().is_empty() {
                return Err(playproof_input::Diagnostic::error(
                    "there are no earlier steps to read",
                ));
            }
            Ok((condition.expr, compiler.columns().iter().map(|it| it.name.clone()).collect()))
        };
        let ontology = self.ontology.as_ref().map(|it| Ontology::parse(it, &rule)).transpose()?;
        for (protocol, _) in &self.protocols {
            let Some(ontology) = &ontology else { break };
            let mut concepts = protocol.written.contents.iter().flat_map(|(_, concepts)| concepts);
            concepts.try_for_each(|name| ontology.named(name).map(drop))?;
            protocol.written.same.iter().try_for_each(|key| check_key(ontology, key))?;
        }
        let protocols = self.protocols.iter().map(|(it, _)| it.clone()).collect();
        self.conventions = Arc::new(Conventions { ontology, protocols });
        let file = self.model_path.as_ref().map(|it| GoalFile::parse(open(it)?)).transpose()?;
        self.model = file.map(|file| (file.model, file.source));
        self.manual_goals.iter().try_for_each(|goal| self.model_for(goal)?.check_goal(goal))?;
        Ok(self.ontology.iter().chain(self.model.iter().map(|(_, it)| it)).cloned().collect())
    }

    /// The model, which `name` refers to.
    pub(crate) fn model_for(&self, name: &Name) -> Result<&GoalModel> {
        self.model.as_ref().map(|(model, _)| model).ok_or_else(|| {
            error_at(&name.site, format!("there is no goal model to find `{}` in", name.text))
                .help("name one with `goals \"FILE.goals\"`")
        })
    }

    /// The model's outline, with the manual cases.
    pub fn outline(&self) -> Option<Outline> {
        let mut outline = self.model.as_ref().map(|(model, source)| Outline::new(model, source))?;
        outline.manual.clone_from(&self.manual);
        Some(outline)
    }

    /// Whether it has an ontology, a protocol or a `forbid`.
    pub fn has_oracles(&self) -> bool {
        !self.oracles().is_empty()
    }

    /// Leaves the oracles out of the script's properties, for a caller that judges them itself.
    pub fn drop_oracles(&mut self) {
        (self.ontology_path, self.protocols, self.forbidden) = Default::default();
    }

    /// What may be said in its protocols.
    pub fn performatives(&self) -> impl Iterator<Item = &Text> {
        self.protocols.iter().flat_map(|(it, _)| &it.written.moves).map(|(_, _, said, _)| said)
    }

    /// Each oracle, with the name of its property.
    pub(crate) fn oracles(&self) -> Vec<(Name, Oracle<'_>)> {
        let named = |text: String, at: &Name| Name { text: text.into(), site: at.site.clone() };
        let meaning = self
            .ontology_path
            .iter()
            .map(|path| (named("messages follow the ontology".into(), path), Oracle::Meaning));
        let conduct = self.protocols.iter().enumerate().flat_map(|(place, (protocol, _))| {
            let it = &protocol.written.name;
            [
                (named(format!("{} is followed", it.text), it), Oracle::Order(place)),
                (named(format!("{} is answered in time", it.text), it), Oracle::Answers(place)),
            ]
            .into_iter()
            .take(if protocol.is_task() { 1 } else { 2 })
        });
        let forbidden = self.forbidden.iter().map(|call| {
            (named(format!("no {}", call.name.text), &call.name), Oracle::Forbidden(call))
        });
        meaning.chain(conduct).chain(forbidden).collect()
    }

    /// If `check` is an oracle's property: whether it needs the ontology, and its other items.
    pub fn oracle_items(&self, check: &str) -> Option<(bool, Vec<String>)> {
        let (_, oracle) = self.oracles().into_iter().find(|(name, _)| name.text == check)?;
        let text = |(_, site): &(Protocol, Site)| site.text().to_owned();
        Some(match oracle {
            Oracle::Meaning => (true, Vec::new()),
            Oracle::Order(place) | Oracle::Answers(place) => {
                let own = &self.protocols[place];
                (!own.0.written.contents.is_empty(), vec![text(own)])
            }
            Oracle::Forbidden(call) => {
                let protocols = self.protocols.iter().filter(|_| call.name.text == "deadlock");
                let needs_ontology =
                    protocols.clone().any(|(it, _)| !it.written.contents.is_empty());
                (
                    needs_ontology,
                    protocols.map(text).chain([format!("forbid {}", call.site.text())]).collect(),
                )
            }
        })
    }
}

/// Refuses the name of a field that no concept has.
pub(crate) fn check_key(ontology: &Ontology, key: &Name) -> Result<()> {
    let keys = || ontology.keys().chain([playproof_mas::content::TYPE_KEY, "length"]);
    if keys().any(|it| it == key.text) || key.text.parse::<usize>().is_ok() {
        return Ok(());
    }
    Err(error_at(&key.site, format!("no concept of the ontology has a field `{}`", key.text))
        .help(suggestion(&key.text, keys())))
}
