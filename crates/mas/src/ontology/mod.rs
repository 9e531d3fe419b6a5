//! What agents can say to one another: concepts and actions, with their types, ranges and rules.

mod check;
mod consistency;
mod owl;
mod schema;
mod shape;

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::expr::{Context, Expr, Memory, World};
use playproof_core::finding::Site;
use playproof_input::{Diagnostic, Source, suggestion};
use playproof_protocol::Text;

use crate::content::value_at;
use crate::{Json, Name, Result, error_at};
pub use shape::{Bound, Form, Kind, Quota, Shape};

/// The concept that actions descend from.
const ACTION: &str = "AgentAction";
/// How deep concepts may descend from, and be written inside, one another.
const DEEPEST: usize = 64;

/// Compiles a rule, which is a condition on a concept's fields, and names the fields that it reads.
pub type RuleCompiler<'a> = &'a dyn Fn(&Arc<Source>) -> Result<(Expr, Vec<Text>)>;

/// An ontology without contradictions.
#[derive(Debug, Default)]
pub struct Ontology {
    concepts: BTreeMap<Text, Concept>,
    /// What judges content, if the ontology is JSON Schema.
    validator: Option<schema::Validator>,
    /// OWL's properties, which keep their limits in content of any concept.
    properties: Vec<Property>,
    /// The classes of each of OWL's individuals, by its name.
    individuals: BTreeMap<Text, Vec<Text>>,
}

#[derive(Debug)]
struct Property {
    field: Field,
    /// Whatever has it is of some class of each of these lists.
    domains: Vec<Vec<Text>>,
}

/// One kind of content, with all that it inherits.
#[derive(Clone, Debug)]
pub struct Concept {
    /// What content calls it. One that is written inside another has a dot in its name.
    pub name: Name,
    /// Whether an agent can be asked to do it.
    pub is_action: bool,
    /// Every concept that it is also.
    pub ancestors: Vec<Name>,
    /// Its fields.
    pub fields: Vec<Field>,
    /// Whether it may have no others.
    pub is_closed: bool,
    /// What must hold between them.
    pub rules: Vec<Rule>,
    /// Its examples, or its individuals.
    pub instances: Vec<(Json, Site)>,
    /// Whether its schema expects the key that names it, which is then not among the fields.
    pub declares_tag: bool,
    /// Whether its schema would take that key for a stray field.
    limits_keys: bool,
    /// The concepts that it can't also be.
    disjoint: Vec<Name>,
}

/// One field of a concept.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its key.
    pub name: Name,
    /// Its values.
    pub shape: Shape,
    /// Whether it must be given.
    pub is_required: bool,
}

/// A condition on a concept's fields.
#[derive(Clone, Debug)]
pub struct Rule {
    /// How it is written.
    pub text: Name,
    condition: Expr,
    paths: Vec<Vec<Text>>,
    /// Whether it only repeats a keyword of the schema, so that content can be made to break it.
    is_in_schema: bool,
}

impl Rule {
    fn new(text: Name, compile: RuleCompiler<'_>) -> Result<Self> {
        let refuse =
            |it: Diagnostic| error_at(&text.site, format!("in this rule: {}", it.message()));
        let (condition, names) = compile(&Source::new("a rule", &text.text)).map_err(refuse)?;
        let paths = names.iter().map(|name| name.split('.').map(Text::from).collect()).collect();
        Ok(Self { text, condition, paths, is_in_schema: false })
    }

    /// A rule about a field that is left out isn't broken.
    pub fn is_broken_by(&self, content: &Json) -> bool {
        let row: Vec<_> = self.paths.iter().map(|path| value_at(content, path)).collect();
        let (world, memory) = (World { row: &row, ..World::default() }, Memory::default());
        self.condition.value(&Context::new(world, &memory)).as_bool() == Some(false)
    }
}

impl Concept {
    fn new(name: Name) -> Self {
        let (ancestors, fields, rules, instances, disjoint) = Default::default();
        let (is_action, is_closed, declares_tag, limits_keys) = Default::default();
        Self {
            name,
            is_action,
            ancestors,
            fields,
            is_closed,
            rules,
            instances,
            declares_tag,
            limits_keys,
            disjoint,
        }
    }

    /// The field with this key.
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name.text == key)
    }

    /// Whether it is `other`, or descends from it.
    pub fn is_a(&self, other: &str) -> bool {
        self.name.text == other || self.ancestors.iter().any(|it| it.text == other)
    }

    /// Whether content can name it.
    pub fn is_named(&self) -> bool {
        !self.name.text.contains('.')
    }

    /// Adds a field, or demands of one that it has what `field` demands too.
    fn constrain(&mut self, field: Field) -> Result<()> {
        let Some(own) = self.fields.iter_mut().find(|it| it.name.text == field.name.text) else {
            self.fields.push(field);
            return Ok(());
        };
        own.is_required |= field.is_required;
        own.shape.narrow(&field.shape).map_err(|why| {
            let subject = format!("{}.{}", self.name.text, field.name.text);
            consistency::contradiction(&own.name.site, format!("`{subject}` {why}"))
        })
    }
}

impl Ontology {
    /// Whether a file of this name is read as an ontology.
    pub fn is_file_name(name: &str) -> bool {
        [".json", ".ttl", ".owl"].iter().any(|ending| name.to_lowercase().ends_with(ending))
    }

    /// Reads JSON Schema, or OWL in Turtle, by the file's name.
    pub fn parse(source: &Arc<Source>, compile: RuleCompiler<'_>) -> Result<Self> {
        let ontology = match source.name.to_lowercase().ends_with(".json") {
            true => schema::read(source, compile)?,
            false => owl::read(source, compile)?,
        };
        if ontology.concepts.is_empty() {
            let start = Site { source: Arc::clone(source), span: 0..0 };
            return Err(error_at(&start, "this ontology has no concept")
                .help("list object schemas under `$defs`, or declare an `owl:Class`"));
        }
        ontology.check_consistency().map(|()| ontology)
    }

    /// The concept of this name.
    pub fn concept(&self, name: &str) -> Option<&Concept> {
        self.concepts.get(name)
    }

    /// The same, or an error at the name.
    pub fn named(&self, name: &Name) -> Result<&Concept> {
        self.concept(&name.text).ok_or_else(|| {
            error_at(&name.site, format!("the ontology has no concept `{}`", name.text))
                .help(suggestion(&name.text, self.concepts().map(|it| it.name.text.as_str())))
        })
    }

    /// The concepts that content can name, in the order of their names.
    pub fn concepts(&self) -> impl Iterator<Item = &Concept> {
        self.concepts.values().filter(|concept| concept.is_named())
    }

    /// Two disjoint concepts that whatever is all of these would be, if there are any.
    fn disjoint_pair<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Option<[&Text; 2]> {
        let concepts: Vec<_> = names.into_iter().filter_map(|it| self.concept(it)).collect();
        let kin = concepts.iter().flat_map(|&it| [&it.name].into_iter().chain(&it.ancestors));
        kin.filter_map(|it| self.concept(&it.text)).find_map(|kin| {
            let is_had = |other: &&Name| concepts.iter().any(|it| it.is_a(&other.text));
            Some([&kin.name.text, &kin.disjoint.iter().find(is_had)?.text])
        })
    }

    /// The keys of all fields of all concepts.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let fields = self.concepts.values().flat_map(|it| &it.fields);
        fields.chain(self.properties.iter().map(|it| &it.field)).map(|it| it.name.text.as_str())
    }
}
