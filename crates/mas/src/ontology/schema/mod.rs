//! Reading an ontology from JSON Schema.
//!
//! A validator judges content by the file itself. The concepts that are read here say where rules
//! apply and how to make content, so their shapes may take more than the schema does.

mod check;
mod document;
mod keywords;
mod validator;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use playproof_input::{Source, suggestion};
use playproof_protocol::Text;
use regex::Regex;

use super::consistency::{contradiction, settle};
use super::{Bound, Concept, DEEPEST, Field, Kind, Ontology, Rule, RuleCompiler, Shape};
use crate::content::TYPE_KEY;
use crate::{Json, Result};
use document::{Document, Node, get};
use keywords::is_limit;
pub use validator::{ROOT, Validator};

/// Keywords that would count the key that names a concept as one of its fields.
const OF_ALL_KEYS: [&str; 5] = [
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "minProperties",
    "maxProperties",
];
/// A text of each common `format`, for making content.
const FORMATS: [(&str, &str); 9] = [
    ("date", "2024-02-29"),
    ("time", "09:30:00Z"),
    ("date-time", "2024-02-29T09:30:00Z"),
    ("duration", "PT5M"),
    ("email", "ann@example.org"),
    ("uri", "urn:example:thing"),
    ("uuid", "00000000-0000-4000-8000-000000000000"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
];

struct Reader<'a> {
    file: &'a Document<'a>,
    draft: u16,
    compile: RuleCompiler<'a>,
    /// Each definition, by the `$ref` that leads to it, with the name of its concept.
    definitions: BTreeMap<String, (Text, Node<'a>)>,
    concepts: Vec<Concept>,
    /// The schema of each concept.
    schemas: Vec<(Text, Node<'a>)>,
    /// The addresses of the schemas that have been searched for rules in vain.
    without_rules: BTreeSet<usize>,
    /// How many more schemas may be read. References can multiply them.
    allowance: usize,
}

pub fn read(source: &Arc<Source>, compile: RuleCompiler<'_>) -> Result<Ontology> {
    let file = &Document::read(source)?;
    let (root, keys) = (file.root, file.keys(file.root)?);
    let (definitions, concepts, schemas, without_rules) = Default::default();
    let (draft, allowance) = (validator::draft(file)?, 200_000);
    let mut reader =
        Reader { file, draft, compile, definitions, concepts, schemas, without_rules, allowance };
    let mut order = Vec::new();
    for section in ["$defs", "definitions"] {
        for (key, node) in file.keys_under(&keys, section)? {
            order.push((format!("#/{section}/{key}"), (reader.tag(node)?.unwrap_or(key), node)));
        }
    }
    if get(&keys, "properties").is_some() {
        let title = get(&keys, "title").map(|it| file.parse(it, "text")).transpose()?;
        let untitled = || file.error(root, "this schema needs a `title` to name its concept");
        order.push(("#".into(), (reader.tag(root)?.or(title).ok_or_else(untitled)?, root)));
    } else if let Some(rules) = get(&keys, "x-rules") {
        return Err(file.error(rules, "only a concept can have rules"));
    } else if keys.iter().any(|(key, _)| is_limit(key)) {
        reader.schemas.push((ROOT.into(), root));
    }
    reader.definitions = order.iter().cloned().collect();
    reader.check_keywords(root)?;
    for (_, (name, node)) in &order {
        match reader.is_object(node, 0)? {
            true => reader.concept(name.clone(), node, 0)?,
            false => _ = reader.shape(name, node, 0)?,
        }
    }
    let mut ontology = settle(std::mem::take(&mut reader.concepts))?;
    reader.check_size(order.iter().map(|it| &it.1).chain(&reader.schemas).map(|it| it.1))?;
    ontology.validator = Some(Validator::new(file, &reader.schemas)?);
    Ok(ontology)
}

impl<'a> Reader<'a> {
    fn spend(&mut self, node: Node<'a>, depth: usize) -> Result<()> {
        self.allowance = self.allowance.saturating_sub(1);
        if depth > DEEPEST || self.allowance == 0 {
            let message = "this schema refers to itself, or is nested too deeply";
            return Err(self.file.error(node, message));
        }
        Ok(())
    }

    fn target(&self, reference: Node<'a>) -> Result<(Text, Node<'a>)> {
        let path: String = self.file.parse(reference, "text")?;
        self.definitions.get(&path).cloned().ok_or_else(|| {
            self.file
                .error(reference, format!("this file has no definition `{path}`"))
                .help(suggestion(&path, self.definitions.keys().map(String::as_str)))
        })
    }

    /// The name that a definition fixes for its content's `type`.
    fn tag(&self, node: Node<'a>) -> Result<Option<Text>> {
        let schema: Json = self.file.parse(node, "a schema")?;
        Ok(schema["properties"][TYPE_KEY]["const"].as_str().map(Text::from))
    }

    /// Whether it is about objects, and takes no other value but `null`.
    fn is_object(&self, node: Node<'a>, depth: usize) -> Result<bool> {
        let keys = self.file.keys(node)?;
        let has_fields = ["properties", "required"].iter().any(|key| get(&keys, key).is_some());
        if let Some(types) = get(&keys, "type") {
            return Ok(has_fields || self.types(types)?.0 == ["object"]);
        }
        let target = get(&keys, "$ref").map(|it| self.target(it)).transpose()?.map(|it| it.1);
        match target.or(self.file.items(get(&keys, "allOf"))?.first().copied()) {
            Some(inner) if !has_fields && depth < DEEPEST => self.is_object(inner, depth + 1),
            _ => Ok(has_fields),
        }
    }

    fn concept(&mut self, name: Text, node: Node<'a>, depth: usize) -> Result<()> {
        let mut concept = Concept::new(self.file.name(name.clone(), node));
        self.describe(&mut concept, node, depth)?;
        self.concepts.push(concept);
        self.schemas.push((name, node));
        Ok(())
    }

    fn describe(&mut self, concept: &mut Concept, node: Node<'a>, depth: usize) -> Result<()> {
        self.spend(node, depth)?;
        let file = self.file;
        let keys = file.keys(node)?;
        let is_closed = get(&keys, "additionalProperties").is_some_and(|it| it.get() == "false");
        concept.is_closed |= is_closed;
        for (key, value) in &keys {
            concept.limits_keys |= OF_ALL_KEYS.contains(&key.as_str());
            self.describe_by(concept, key, value, depth + 1)?;
        }
        let declared = file.keys_under(&keys, "properties")?;
        for node in file.items(get(&keys, "required"))? {
            let name = file.name(file.parse::<Text>(node, "a field's name")?, node);
            let may_match = get(&keys, "patternProperties").is_some();
            if is_closed && !may_match && get(&declared, &name.text).is_none() {
                let cause = format!("`{}` is required, but not allowed", name.text);
                return Err(contradiction(&name.site, cause));
            }
            concept.constrain(Field { name, shape: Shape::default(), is_required: true })?;
        }
        Ok(())
    }

    /// Takes in one keyword of a concept.
    fn describe_by(
        &mut self,
        concept: &mut Concept,
        key: &str,
        node: Node<'a>,
        depth: usize,
    ) -> Result<()> {
        let file = self.file;
        match key {
            "x-action" => concept.is_action |= file.parse::<bool>(node, "true or false")?,
            "type" if !node.get().contains("\"object\"") => {
                let cause = format!("`{}` has fields, but is not an object", concept.name.text);
                return Err(contradiction(&file.site(node), cause));
            }
            "$ref" => match self.target(node)? {
                (name, target) if self.is_object(target, 0)? => {
                    concept.ancestors.push(file.name(name, node));
                }
                (_, target) => self.describe(concept, target, depth)?,
            },
            "properties" => {
                for (key, node) in file.keys(node)? {
                    let shape = self.shape(&format!("{}.{key}", concept.name.text), node, depth)?;
                    let name = file.name(key, node);
                    concept.constrain(Field { name, shape, is_required: false })?;
                }
            }
            "allOf" => {
                for part in file.items(Some(node))? {
                    self.describe(concept, part, depth)?;
                }
            }
            "dependentRequired" => {
                for (key, others) in file.keys(node)? {
                    for other in file.parse::<Vec<Text>>(others, "a list of fields")? {
                        let text = format!("known(`{key}`) implies known(`{other}`)");
                        let rule = Rule::new(file.name(text, others), self.compile)?;
                        concept.rules.push(Rule { is_in_schema: true, ..rule });
                    }
                }
            }
            "x-rules" => {
                for node in file.items(Some(node))? {
                    let text = file.name(file.parse::<Text>(node, "a condition, as text")?, node);
                    concept.rules.push(Rule::new(text, self.compile)?);
                }
            }
            "examples" => {
                for node in file.items(Some(node))? {
                    concept.instances.push((file.parse(node, "an example")?, file.site(node)));
                }
            }
            key if is_limit(key) => self.refuse_rules(key, node)?,
            _ => {}
        }
        Ok(())
    }

    /// `path` names the concept if the value is an object that is described in place.
    fn shape(&mut self, path: &str, node: Node<'a>, depth: usize) -> Result<Shape> {
        self.spend(node, depth)?;
        let keys = self.file.keys(node)?;
        if self.is_object(node, 0)? {
            let mut limits = keys.iter().filter(|(key, _)| is_limit(key) || key == "x-rules");
            let name = match (limits.next(), limits.next()) {
                (Some((key, reference)), None) if key == "$ref" => self.target(reference)?.0,
                _ => {
                    let taken = self.concepts.iter().any(|it| it.name.text == path);
                    let name =
                        if taken { format!("{path}.{}", self.concepts.len()) } else { path.into() };
                    self.concept(name.as_str().into(), node, depth).map(|()| name.into())?
                }
            };
            let is_nullable = self.is_nullable(node, 0)?;
            return Ok(Shape { is_nullable, ..Shape::of(Kind::Concept(name)) });
        }
        let mut shape = Shape::default();
        for (key, value) in keys {
            for limit in self.limits(path, &key, value, depth + 1)? {
                let refuse = |why| contradiction(&self.file.site(value), format!("`{path}` {why}"));
                shape.narrow(&limit).map_err(refuse)?;
            }
        }
        Ok(shape)
    }

    fn is_nullable(&self, node: Node<'a>, depth: usize) -> Result<bool> {
        let keys = self.file.keys(node)?;
        match (get(&keys, "type"), get(&keys, "$ref")) {
            (Some(types), _) => Ok(self.types(types)?.1),
            (_, Some(it)) if depth < DEEPEST => self.is_nullable(self.target(it)?.1, depth + 1),
            _ => Ok(false),
        }
    }

    /// What one keyword demands.
    fn limits(
        &mut self,
        path: &str,
        key: &str,
        node: Node<'a>,
        depth: usize,
    ) -> Result<Vec<Shape>> {
        let (file, mut shape) = (self.file, Shape::default());
        let is_exclusive = key.starts_with("exclusive");
        // Draft 4 has `true` and `false` for the exclusive ones.
        let bound = || file.parse(node, "").ok().map(|at| Bound { at, is_exclusive });
        let length = || file.parse::<f64>(node, "a length").map(|it| it as usize);
        match key {
            "type" => shape = self.typed(node)?,
            "enum" => shape.choices = Some(file.parse(node, "a list")?),
            "const" => shape.choices = Some(vec![file.parse(node, "a value")?]),
            "minimum" | "exclusiveMinimum" => shape.low = bound(),
            "maximum" | "exclusiveMaximum" => shape.high = bound(),
            "minLength" | "minItems" => shape.shortest = length()?,
            "maxLength" | "maxItems" => shape.longest = Some(length()?),
            "pattern" => shape.patterns.extend(Regex::new(&file.parse::<String>(node, "text")?)),
            "format" => {
                let format: String = file.parse(node, "text")?;
                shape.sample = FORMATS.iter().find(|it| it.0 == format).map(|it| it.1);
            }
            "items" if !node.get().starts_with('[') => {
                shape.kind = Kind::List(self.shape(&format!("{path}.item"), node, depth)?.into())
            }
            "$ref" => shape = self.shape(path, self.target(node)?.1, depth)?,
            "allOf" => {
                let parts = file.items(Some(node))?.into_iter();
                return parts.map(|it| self.shape(path, it, depth)).collect();
            }
            "anyOf" | "oneOf" => shape = self.alternatives(path, key, node, depth)?,
            "x-rules" => return Err(file.error(node, "only a concept can have rules")),
            key if is_limit(key) => self.refuse_rules(key, node)?,
            _ => {}
        }
        Ok(vec![shape])
    }

    fn alternatives(
        &mut self,
        path: &str,
        key: &str,
        node: Node<'a>,
        depth: usize,
    ) -> Result<Shape> {
        let mut parts = self.file.items(Some(node))?;
        let is_null = |it: &mut Node<'a>| {
            serde_json::from_str::<Json>(it.get()).is_ok_and(|it| it["type"] == "null")
        };
        let is_nullable = parts.extract_if(.., is_null).count() > 0;
        let [only] = parts[..] else {
            return self.refuse_rules(key, node).map(|()| Shape::default());
        };
        let mut shape = self.shape(path, only, depth)?;
        shape.is_nullable |= is_nullable;
        shape.choices.iter_mut().filter(|_| is_nullable).for_each(|it| it.push(Json::Null));
        Ok(shape)
    }

    /// The types other than `null`, and whether that is one.
    fn types(&self, node: Node<'a>) -> Result<(Vec<String>, bool)> {
        let only = || self.file.parse(node, "a type").map(|only| vec![only]);
        let mut names: Vec<String> = self.file.parse(node, "").or_else(|_| only())?;
        let is_nullable = names.extract_if(.., |name| name == "null").count() > 0;
        Ok((names, is_nullable))
    }

    fn typed(&self, node: Node<'a>) -> Result<Shape> {
        const TYPES: [&str; 6] = ["boolean", "integer", "number", "string", "array", "object"];
        let (names, is_nullable) = self.types(node)?;
        if let Some(other) = names.iter().find(|it| !TYPES.contains(&it.as_str())) {
            let message = format!("the type `{other}` is not supported");
            return Err(self.file.error(node, message).help(suggestion(other, TYPES)));
        }
        let kind = match names.join(" or ").as_str() {
            "" => return Ok(Shape { choices: Some(vec![Json::Null]), ..Shape::default() }),
            "boolean" => Kind::Bool,
            "integer" => Kind::Whole,
            "number" => Kind::Number,
            "string" => Kind::Text,
            "array" => Kind::List(Box::default()),
            _ => Kind::Any,
        };
        Ok(Shape { is_nullable, ..Shape::of(kind) })
    }
}
