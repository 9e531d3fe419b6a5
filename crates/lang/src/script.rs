//! A test file with everything that it imports.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playproof_core::episode::Plan;
use playproof_core::expr::Arithmetic;
use playproof_core::finding::Site;
use playproof_experience::persona::Persona;
use playproof_input::{Source, suggestion};
use playproof_protocol::{Text, Value};

use crate::compile::machine::{STATE, TRANSITION};
use crate::compile::{BUILT_IN_GOALS, EXPERIMENT_OPTIONS};
use crate::syntax::ast::{
    self, AffectLine, Block, Call, Definition, Item, LoadLine, ModelBlock, Name, Statement, Term,
    TermKind,
};
use crate::syntax::system::SystemItem;
use crate::syntax::{STATEMENT_WORDS, machine, parse_file};
use crate::system::{System, is_attachment};
use crate::{Result, error_at, limits, personas};

/// A parsed `.play` file. Names that depend on the game are not yet checked.
#[derive(Debug, Default)]
pub struct Script {
    /// The folder that its paths are relative to.
    pub folder: PathBuf,
    /// Its `game` line.
    pub game: Option<GameLine>,
    /// Its text, then the texts of what it imports, then its ontology and its goal model.
    pub sources: Vec<Arc<Source>>,
    /// What it says about a multi-agent system.
    pub system: System,
    watches: Vec<(Name, Name)>,
    pub(crate) lets: BTreeMap<Text, Definition<Term>>,
    pub(crate) goals: BTreeMap<Text, Definition<Block>>,
    pub(crate) properties: Vec<ast::Property>,
    pub(crate) affect: Option<ModelBlock<AffectLine>>,
    pub(crate) load: Option<ModelBlock<LoadLine>>,
    pub(crate) personas: BTreeMap<Text, Definition<Persona>>,
    pub(crate) prelude: Block,
    pub(crate) tests: Vec<TestSyntax>,
    pub(crate) machine: Option<machine::Machine>,
    /// The variables of its machine, and of those that it imports.
    pub(crate) machine_variables: BTreeSet<Text>,
    pub(crate) is_recorded: bool,
}

/// `game NAME(argument, ..., key = value, ...)`.
#[derive(Clone, Debug)]
pub struct GameLine {
    /// Which game.
    pub name: Text,
    /// Where that name is written.
    pub site: Site,
    /// The arguments without a name.
    pub args: Vec<(Value, Site)>,
    /// The game's parameters.
    pub settings: Vec<Setting>,
}

/// A value for one of a game's parameters.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The parameter.
    pub key: Text,
    /// Its value.
    pub value: Value,
    /// Where it is written, unless it comes from the command line.
    pub site: Option<Site>,
}

/// The options `from = "PATH", at = STEP` of a test that starts where a recording has got to.
#[derive(Clone, Debug)]
pub struct Start {
    /// The recording, relative to the test file.
    pub path: Text,
    /// Where that is written.
    pub site: Site,
    /// The step, unless it is the recording's last.
    pub step: Option<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct TestSyntax {
    pub name: Name,
    pub agent: Option<Name>,
    pub seeds: RangeInclusive<u64>,
    pub budget: Option<u64>,
    pub patience: Option<u64>,
    pub start: Option<Start>,
    pub persona: Option<Name>,
    pub body: Arc<[Statement]>,
    pub whole: Site,
    pub options: Vec<(Name, Term)>,
}

impl TestSyntax {
    /// Gives `plan` the test's budget and patience.
    pub fn limit(&self, plan: &mut Plan) {
        plan.budget = self.budget.unwrap_or(plan.budget);
        plan.budget_grows = self.budget.is_none();
        plan.patience = self.patience.unwrap_or(plan.patience);
    }

    pub fn option(&self, name: &str) -> Option<&Term> {
        self.options.iter().find(|(key, _)| key.text == name).map(|(_, term)| term)
    }
}

/// Reads the file at `path`, which a test file names at `site`.
fn read_named(path: &Path, site: &Site) -> Result<Arc<Source>> {
    Source::read(path, limits::FILE_BYTES).map_err(|error| match error.line() {
        Some(_) => error,
        None => error_at(site, format!("{}: {}", path.display(), error.message())),
    })
}

impl Script {
    /// Reads a file and its imports.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(Source::read(path, limits::FILE_BYTES)?, path)
    }

    /// Parses text that stands for the file at `path`, and reads its imports.
    pub fn parse(source: Arc<Source>, path: &Path) -> Result<Self> {
        let folder_of = |path: &Path| path.parent().unwrap_or(Path::new("")).to_owned();
        let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut script = Self { folder: folder_of(path), ..Self::default() };
        let mut seen = BTreeSet::from([identity(path)]);
        let mut unread = VecDeque::from([(source, folder_of(path))]);
        let mut folders = Vec::new();
        while let Some((source, folder)) = unread.pop_front() {
            for import in script.add(parse_file(&source)?)? {
                let path = folder.join(import.text.as_str());
                if !seen.insert(identity(&path)) {
                    continue;
                }
                if seen.len() > limits::IMPORTS {
                    let message = format!("this is past the limit of {} imports", limits::IMPORTS);
                    return Err(error_at(&import.site, message));
                }
                unread.push_back((read_named(&path, &import.site)?, folder_of(&path)));
            }
            folders.push(folder);
            script.sources.push(source);
        }
        let attached = script.system.attach(|Name { text, site }| {
            let place = script.sources.iter().position(|it| Arc::ptr_eq(it, &site.source));
            read_named(&folders[place.unwrap_or(0)].join(text.as_str()), site)
        })?;
        script.sources.extend(attached);
        script.checked()
    }

    /// Parses the [`sources`](Self::sources) of an earlier script. No file is read.
    pub fn of_sources(
        sources: impl IntoIterator<Item = Arc<Source>>,
        folder: PathBuf,
    ) -> Result<Self> {
        let mut script = Self { folder, ..Self::default() };
        let mut attachments = Vec::new();
        for source in sources {
            if !script.sources.is_empty() && is_attachment(&source) {
                attachments.push(source);
                continue;
            }
            script.add(parse_file(&source)?)?;
            script.sources.push(source);
        }
        let attached = script.system.attach(|Name { text, site }| {
            let is_it = |it: &&Arc<Source>| {
                Path::new(&it.name).extension() == Path::new(text.as_str()).extension()
            };
            attachments
                .iter()
                .find(is_it)
                .cloned()
                .ok_or_else(|| error_at(site, "this file wasn't kept"))
        })?;
        script.sources.extend(attached);
        script.checked()
    }

    /// Takes it as a recording's copy. Nobody can mend that, so likely slips in it aren't refused.
    pub fn recorded(self) -> Self {
        Self { is_recorded: true, ..self }
    }

    /// Refuses an import whose file is not among `sources`, since its properties would go unchecked.
    pub fn check_imports(sources: &[Arc<Source>]) -> Result<()> {
        let is_given = |import: &Name| {
            let name = Path::new(import.text.as_str()).file_name();
            sources.iter().any(|source| Path::new(&source.name).file_name() == name)
        };
        for source in sources {
            let imports = Self::default().add(parse_file(source)?)?;
            if let Some(import) = imports.iter().find(|import| !is_given(import)) {
                return Err(error_at(&import.site, "the text of this file wasn't given"));
            }
        }
        Ok(())
    }

    fn checked(mut self) -> Result<Self> {
        crate::watches::attach(&self.watches, self.game.as_mut())?;
        let oracles = self.system.oracles();
        let properties = self.properties.iter().map(|property| &property.name);
        distinct("property", oracles.iter().map(|(name, _)| name).chain(properties))?;
        distinct("test", self.tests.iter().map(|test| &test.name))?;
        Ok(self)
    }

    /// Whether it has nothing but space and comments.
    pub fn is_blank(&self) -> bool {
        self.sources.iter().all(|source| parse_file(source).is_ok_and(|items| items.is_empty()))
    }

    /// The name, place and seeds of each test, which are known without the game.
    pub fn tests(&self) -> impl Iterator<Item = (&Text, &Site, RangeInclusive<u64>)> {
        self.tests.iter().map(|test| (&test.name.text, &test.name.site, test.seeds.clone()))
    }

    /// The names of the tests and manual cases in a text, without reading what it refers to.
    pub fn case_names(source: &Arc<Source>) -> Result<Vec<Text>> {
        let name = |item| match item {
            Item::Test(test) => Some(test.name.text),
            Item::System(SystemItem::Manual(case, _)) => Some(case.name),
            _ => None,
        };
        Ok(parse_file(source)?.into_iter().filter_map(name).collect())
    }

    /// The properties whose names are `wanted`, each as it is written.
    pub fn property_texts(&self, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let properties = self.properties.iter().filter(|it| wanted(&it.name.text));
        let text = |it: &ast::Property| {
            let clause = self.system.clauses.get(&it.name.text).cloned();
            clause.unwrap_or_else(|| written("property", &it.name, &it.formula))
        };
        properties.map(text).collect()
    }

    /// The name of each `let` and model, and the whole of it as it is written.
    pub fn definition_texts(&self) -> Vec<(Text, String)> {
        let affect = self.affect.iter().map(|it| (&it.name, &it.site));
        let models = affect.chain(self.load.iter().map(|it| (&it.name, &it.site)));
        self.lets
            .iter()
            .map(|(name, it)| (name.clone(), written("let", &it.name, &it.body)))
            .chain(models.map(|(name, site)| (name.text.clone(), site.text().to_owned())))
            .collect()
    }

    /// The parameters of one of the tester's goals.
    pub fn goal_parameters(&self, name: &str) -> Option<Vec<Text>> {
        Some(self.goals.get(name)?.params.iter().map(|param| param.text.clone()).collect())
    }

    /// Adds one file's items, and gives its imports. An import's game and tests stay its own.
    fn add(&mut self, items: Vec<Item>) -> Result<Vec<Name>> {
        let is_import = !self.sources.is_empty();
        let (mut imports, mut prelude) = (Vec::new(), Vec::new());
        for item in items {
            match item {
                Item::Game(_) | Item::Test(_) if is_import => {}
                Item::Game(call) if self.game.is_some() => {
                    return Err(error_at(&call.site, "a file can name only one game"));
                }
                Item::Game(call) => self.game = Some(game_line(&call)?),
                Item::Machine(machine) if !is_import && self.machine.is_some() => {
                    return Err(error_at(&machine.site, "a file can have only one machine"));
                }
                Item::Machine(mut machine) => {
                    machine
                        .take_goals()
                        .into_iter()
                        .try_for_each(|it| define(&mut self.goals, it))?;
                    distinct("property", machine.properties.iter().map(|it| &it.name))?;
                    let variables = machine.variables.iter().map(|(name, _)| name.text.clone());
                    self.machine_variables
                        .extend(variables.chain([STATE.into(), TRANSITION.into()]));
                    if !is_import {
                        self.machine = Some(machine);
                    }
                }
                Item::Test(mut test) => {
                    let cast = std::mem::take(&mut test.personas);
                    self.tests.extend(personas::played_as(test_syntax(test)?, cast));
                }
                Item::Affect(block) => declare(&mut self.affect, block)?,
                Item::Load(block) => declare(&mut self.load, block)?,
                Item::Persona(call) => define(&mut self.personas, personas::declared(call)?)?,
                Item::Watch(name, expression) => self.watches.push((name, expression)),
                Item::Import(path) => imports.push(path),
                Item::Let(definition) => define(&mut self.lets, definition)?,
                Item::Goal(Definition { name, .. })
                    if BUILT_IN_GOALS.iter().chain(&STATEMENT_WORDS).any(|it| name.text == *it) =>
                {
                    return Err(error_at(&name.site, format!("`{}` is built in", name.text)));
                }
                Item::Goal(definition) => define(&mut self.goals, definition)?,
                Item::Property(property) => self.properties.push(property),
                Item::System(item) => self.properties.extend(self.system.add(item, is_import)?),
                Item::Prelude(statement) => prelude.push(statement),
            }
        }
        // What a file imports is set up before the file's own set-up.
        self.prelude.splice(0..0, prelude);
        Ok(imports)
    }
}

fn written(word: &str, name: &Name, last: &Term) -> String {
    format!("{word} {}", &name.site.source.text[name.site.span.start..last.site.span.end])
}

/// The seeds `first..=last`, or why they aren't a range of seeds.
pub fn seed_range(first: u64, last: u64) -> std::result::Result<RangeInclusive<u64>, String> {
    match last.checked_sub(first) {
        None => Err(format!("{first}..{last} holds no seed")),
        Some(span) if span >= limits::SEEDS => Err(format!("the limit is {} seeds", limits::SEEDS)),
        Some(_) => Ok(first..=last),
    }
}

fn twice(what: &str, name: &Name, first: &Name) -> playproof_input::Diagnostic {
    let (source, start) = (&first.site.source, first.site.span.start);
    error_at(&name.site, format!("{what} `{}` is defined twice", name.text)).help(format!(
        "the other is at {}:{}",
        source.name,
        source.position(start).0
    ))
}

fn define<T>(all: &mut BTreeMap<Text, Definition<T>>, definition: Definition<T>) -> Result<()> {
    let name = definition.name.clone();
    match all.insert(name.text.clone(), definition) {
        Some(first) => Err(twice("the name", &name, &first.name)),
        None => Ok(()),
    }
}

fn declare<T>(slot: &mut Option<ModelBlock<T>>, block: ModelBlock<T>) -> Result<()> {
    let name = block.name.clone();
    slot.replace(block).map_or(Ok(()), |first| Err(twice("the block", &name, &first.name)))
}

pub(crate) fn distinct<'a>(what: &str, mut names: impl Iterator<Item = &'a Name>) -> Result<()> {
    let mut seen = BTreeMap::new();
    names.try_for_each(|name| {
        seen.insert(&name.text, name).map_or(Ok(()), |it| Err(twice(what, name, it)))
    })
}

pub(crate) fn literal(term: &Term) -> Result<Value> {
    match &term.kind {
        TermKind::Literal(value) => Ok(value.clone()),
        TermKind::Negate(number) if literal(number)?.as_f64().is_some() => {
            Ok(Arithmetic::Subtract.apply(&Value::Int(0), &literal(number)?))
        }
        _ => Err(error_at(&term.site, "expected a number, text in quotes, `true` or `false`")),
    }
}

pub(crate) fn text_literal(term: &Term, what: &str) -> Result<Name> {
    match &term.kind {
        TermKind::Literal(Value::Text(text)) => {
            Ok(Name { text: text.clone(), site: term.site.clone() })
        }
        _ => Err(error_at(&term.site, format!("expected {what} in quotes"))),
    }
}

pub(crate) fn count(term: &Term) -> Result<u64> {
    match &term.kind {
        TermKind::Literal(Value::Int(count)) => u64::try_from(*count).ok(),
        _ => None,
    }
    .ok_or_else(|| error_at(&term.site, "expected a whole number from 0 to 2^64 - 1"))
}

pub(crate) fn game_line(call: &Call) -> Result<GameLine> {
    let argument = |term: &Term| Ok((literal(term)?, term.site.clone()));
    let setting = |(key, term): &(Name, Term)| {
        let site = Site { span: key.site.span.start..term.site.span.end, ..key.site.clone() };
        Ok(Setting { key: key.text.clone(), value: literal(term)?, site: Some(site) })
    };
    Ok(GameLine {
        name: call.name.text.clone(),
        site: call.name.site.clone(),
        args: call.args.iter().map(argument).collect::<Result<_>>()?,
        settings: call.options.iter().map(setting).collect::<Result<_>>()?,
    })
}

fn test_syntax(ast::Test { name, options, body, whole, .. }: ast::Test) -> Result<TestSyntax> {
    let mut test = TestSyntax {
        name,
        agent: None,
        seeds: 1..=1,
        budget: None,
        patience: None,
        start: None,
        persona: None,
        body: body.into(),
        whole,
        options: options.clone(),
    };
    let option = |name| options.iter().find(|(key, _)| key.text == name).map(|(_, term)| term);
    for (key, term) in &options {
        match key.text.as_str() {
            "agent" => test.agent = Some(text_literal(term, "an agent's id")?),
            "budget" => test.budget = Some(count(term)?),
            "patience" => test.patience = Some(count(term)?),
            "from" => {
                let Name { text: path, site } = text_literal(term, "a recording's path")?;
                let step = option("at").map(count).transpose()?;
                test.start = Some(Start { path, site, step });
            }
            "at" if option("from").is_some() => {}
            "at" => return Err(error_at(&key.site, "`at` is a step of the recording in `from`")),
            "seeds" if option("from").is_some() => {
                return Err(error_at(
                    &key.site,
                    "a test that starts from a recording has its seed",
                ));
            }
            "seeds" => {
                let (first, last) = match &term.kind {
                    TermKind::Range(first, last) => (count(first)?, count(last)?),
                    _ => (count(term)?, count(term)?),
                };
                test.seeds = seed_range(first, last).map_err(|why| error_at(&term.site, why))?;
            }
            other if EXPERIMENT_OPTIONS.contains(&other) => {}
            other => {
                return Err(error_at(&key.site, format!("a test has no option `{other}`")).help(
                    suggestion(
                        other,
                        ["agent", "seeds", "budget", "patience", "from", "at"]
                            .into_iter()
                            .chain(EXPERIMENT_OPTIONS),
                    ),
                ));
            }
        }
    }
    Ok(test)
}
