//! Reading an ontology from JSON Schema. A keyword that would limit content, but isn't understood,
//! is refused: passing over it would let wrong content pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::finding::Site;
use playproof_input::{Source, suggestion};
use playproof_protocol::Text;
use playproof_protocol::wire::Named;
use regex_lite::Regex;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::consistency::contradiction;
use super::{Bound, Concept, DEEPEST, Field, Kind, Rule, RuleCompiler, Shape};
use crate::content::TYPE_KEY;
use crate::{Json, Name, Result, error_at};

const REMARKS: [&str; 14] = [
    "$schema",
    "$id",
    "$comment",
    "$defs",
    "definitions",
    "title",
    "description",
    "default",
    "examples",
    "format",
    "deprecated",
    "readOnly",
    "writeOnly",
    "discriminator",
];
const OF_OBJECTS: [&str; 9] = [
    "type",
    "properties",
    "required",
    "additionalProperties",
    "dependentRequired",
    "allOf",
    "$ref",
    "x-rules",
    "x-action",
];
const OF_VALUES: [&str; 16] = [
    "type",
    "enum",
    "const",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "pattern",
    "items",
    "minItems",
    "maxItems",
    "allOf",
    "anyOf",
    "$ref",
];

/// A part of the file, unparsed, so that its place is known.
type Node<'a> = &'a RawValue;
type Keys<'a> = Vec<(Text, Node<'a>)>;

struct Reader<'a> {
    source: &'a Arc<Source>,
    compile: RuleCompiler<'a>,
    /// Each definition, by the `$ref` that leads to it, with the name of its concept.
    definitions: BTreeMap<String, (Text, Node<'a>)>,
    concepts: Vec<Concept>,
    /// How many more schemas may be read. References can multiply them.
    allowance: usize,
}

fn get<'a>(keys: &Keys<'a>, key: &str) -> Option<Node<'a>> {
    keys.iter().find(|(name, _)| name == key).map(|(_, node)| *node)
}

pub fn read(source: &Arc<Source>, compile: RuleCompiler<'_>) -> Result<Vec<Concept>> {
    let unreadable = |why: serde_json::Error| {
        let cause = why.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        playproof_input::Diagnostic::error(format!("this is not JSON: {cause}"))
            .in_file(&source.name)
            .at_line(why.line().max(1) as u64)
    };
    serde_json::from_str::<Json>(&source.text).map_err(unreadable)?;
    let root: Node<'_> = serde_json::from_str(&source.text).map_err(unreadable)?;
    let (definitions, concepts) = Default::default();
    let mut reader = Reader { source, compile, definitions, concepts, allowance: 200_000 };
    let (keys, mut order) = (reader.keys(root)?, Vec::new());
    for section in ["$defs", "definitions"] {
        for (key, node) in get(&keys, section).map_or(Ok(Vec::new()), |it| reader.keys(it))? {
            order.push((format!("#/{section}/{key}"), (reader.tag(node)?.unwrap_or(key), node)));
        }
    }
    if get(&keys, "properties").is_some() {
        let title = get(&keys, "title").map(|it| reader.parse(it, "text")).transpose()?;
        let untitled =
            || error_at(&reader.site(root), "this schema needs a `title` to name its concept");
        order.push(("#".into(), (reader.tag(root)?.or(title).ok_or_else(untitled)?, root)));
    }
    reader.definitions = order.iter().cloned().collect();
    for (_, (name, node)) in order {
        match reader.is_object(node, 0)? {
            true => reader.concept(name, node, 0)?,
            false => _ = reader.shape(&name, node, 0)?,
        }
    }
    Ok(reader.concepts)
}

impl<'a> Reader<'a> {
    fn site(&self, node: Node<'a>) -> Site {
        let start = node.get().as_ptr().addr() - self.source.text.as_ptr().addr();
        let length = node.get().lines().next().map_or(0, str::len);
        Site { source: Arc::clone(self.source), span: start..start + length }
    }

    fn name(&self, text: impl Into<Text>, node: Node<'a>) -> Name {
        Name { text: text.into(), site: self.site(node) }
    }

    fn parse<T: DeserializeOwned>(&self, node: Node<'a>, wanted: &str) -> Result<T> {
        serde_json::from_str(node.get())
            .map_err(|_| error_at(&self.site(node), format!("expected {wanted}")))
    }

    fn keys(&self, node: Node<'a>) -> Result<Keys<'a>> {
        let read = serde_json::from_str::<Named<Node<'a>>>(node.get());
        read.map(|named| named.0).map_err(|why| {
            let cause = why.to_string();
            let twice =
                cause.split_once(" at line ").map(|it| it.0).filter(|it| it.ends_with("twice"));
            error_at(&self.site(node), twice.unwrap_or("expected an object"))
        })
    }

    fn items(&self, node: Option<Node<'a>>) -> Result<Vec<Node<'a>>> {
        let Some(node) = node else { return Ok(Vec::new()) };
        serde_json::from_str(node.get()).map_err(|_| error_at(&self.site(node), "expected a list"))
    }

    /// The keys of a schema that may have only `known` keywords.
    fn schema(&mut self, node: Node<'a>, known: &[&str], depth: usize) -> Result<Keys<'a>> {
        self.allowance = self.allowance.saturating_sub(1);
        if depth > DEEPEST || self.allowance == 0 {
            return Err(error_at(
                &self.site(node),
                "this schema refers to itself, or is nested too deeply",
            ));
        }
        let keys = self.keys(node)?;
        for (key, node) in &keys {
            let near = playproof_input::nearest(key, ["x-rules", "x-action"]);
            let is_extension = key.starts_with("x-") && near.is_none();
            if !(is_extension || known.iter().chain(&REMARKS).any(|it| key == it)) {
                let message = format!("the keyword `{key}` is not supported here");
                return Err(error_at(&self.site(node), message)
                    .help(suggestion(key, known.iter().copied())));
            }
        }
        Ok(keys)
    }

    fn target(&self, reference: Node<'a>) -> Result<(Text, Node<'a>)> {
        let path: String = self.parse(reference, "text")?;
        self.definitions.get(&path).cloned().ok_or_else(|| {
            error_at(&self.site(reference), format!("this file has no definition `{path}`"))
                .help(suggestion(&path, self.definitions.keys().map(String::as_str)))
        })
    }

    /// The name that a definition fixes for its content's `type`.
    fn tag(&self, node: Node<'a>) -> Result<Option<Text>> {
        let schema: Json = self.parse(node, "a schema")?;
        Ok(schema["properties"][TYPE_KEY]["const"].as_str().map(Text::from))
    }

    fn is_object(&self, node: Node<'a>, depth: usize) -> Result<bool> {
        let keys = self.keys(node)?;
        let is_typed = get(&keys, "type").is_some_and(|it| it.get().contains("\"object\""));
        if is_typed || ["properties", "required"].iter().any(|key| get(&keys, key).is_some()) {
            return Ok(true);
        }
        let target = get(&keys, "$ref").map(|it| self.target(it)).transpose()?.map(|it| it.1);
        match target.or(self.items(get(&keys, "allOf"))?.first().copied()) {
            Some(inner) if depth < DEEPEST => self.is_object(inner, depth + 1),
            _ => Ok(false),
        }
    }

    fn concept(&mut self, name: Text, node: Node<'a>, depth: usize) -> Result<()> {
        let mut concept = Concept::new(self.name(name, node));
        self.describe(&mut concept, node, depth)?;
        self.concepts.push(concept);
        Ok(())
    }

    fn describe(&mut self, concept: &mut Concept, node: Node<'a>, depth: usize) -> Result<()> {
        let keys = self.schema(node, &OF_OBJECTS, depth)?;
        let flag =
            |key| get(&keys, key).map(|it| self.parse::<bool>(it, "true or false")).transpose();
        concept.is_closed |= flag("additionalProperties")? == Some(false);
        concept.is_action |= flag("x-action")? == Some(true);
        if let Some(kind) = get(&keys, "type").filter(|it| !it.get().contains("\"object\"")) {
            let cause = format!("`{}` has fields, but is not an object", concept.name.text);
            return Err(contradiction(&self.site(kind), cause));
        }
        if let Some(reference) = get(&keys, "$ref") {
            concept.ancestors.push(self.name(self.target(reference)?.0, reference));
        }
        for (key, node) in get(&keys, "properties").map_or(Ok(Vec::new()), |it| self.keys(it))? {
            if key != TYPE_KEY || !concept.is_named() {
                let shape = self.shape(&format!("{}.{key}", concept.name.text), node, depth + 1)?;
                concept.constrain(Field {
                    name: self.name(key, node),
                    shape,
                    is_required: false,
                })?;
            }
        }
        for part in self.items(get(&keys, "allOf"))? {
            self.describe(concept, part, depth + 1)?;
        }
        for node in self.items(get(&keys, "required"))? {
            let name = self.name(self.parse::<Text>(node, "a field's name")?, node);
            if name.text == TYPE_KEY && concept.is_named() {
                continue;
            }
            if concept.is_closed
                && concept.ancestors.is_empty()
                && concept.field(&name.text).is_none()
            {
                let cause = format!("`{}` is required, but not allowed", name.text);
                return Err(contradiction(&name.site, cause));
            }
            concept.constrain(Field { name, shape: Shape::default(), is_required: true })?;
        }
        for (key, others) in
            get(&keys, "dependentRequired").map_or(Ok(Vec::new()), |it| self.keys(it))?
        {
            for other in self.parse::<Vec<Text>>(others, "a list of fields")? {
                let text = format!("known(`{key}`) implies known(`{other}`)");
                concept.rules.push(Rule::new(self.name(text, others), self.compile)?);
            }
        }
        for node in self.items(get(&keys, "x-rules"))? {
            let text = self.name(self.parse::<Text>(node, "a condition, as text")?, node);
            concept.rules.push(Rule::new(text, self.compile)?);
        }
        for node in self.items(get(&keys, "examples"))? {
            concept.instances.push((self.parse(node, "an example")?, self.site(node)));
        }
        Ok(())
    }

    /// `path` names the concept if the value is an object that is described in place.
    fn shape(&mut self, path: &str, node: Node<'a>, depth: usize) -> Result<Shape> {
        if node.get() == "true" {
            return Ok(Shape::default());
        }
        let keys = self.keys(node)?;
        if self.is_object(node, 0)? {
            let mut limits = keys.iter().filter(|(key, _)| !REMARKS.contains(&key.as_str()));
            let name = match (limits.next(), limits.next()) {
                (Some((key, reference)), None) if key == "$ref" => self.target(reference)?.0,
                _ => {
                    let taken = self.concepts.iter().any(|it| it.name.text == path);
                    let name =
                        if taken { format!("{path}.{}", self.concepts.len()) } else { path.into() };
                    self.concept(name.as_str().into(), node, depth).map(|()| name.into())?
                }
            };
            let is_nullable = get(&keys, "type").is_some_and(|it| it.get().contains("\"null\""));
            return Ok(Shape { is_nullable, ..Shape::of(Kind::Concept(name)) });
        }
        let mut shape = Shape::default();
        for (key, value) in self.schema(node, &OF_VALUES, depth)? {
            for limit in self.limits(path, &key, value, depth + 1)? {
                let refuse = |why| contradiction(&self.site(value), format!("`{path}` {why}"));
                shape.narrow(&limit).map_err(refuse)?;
            }
        }
        Ok(shape)
    }

    /// What one keyword demands.
    fn limits(
        &mut self,
        path: &str,
        key: &str,
        node: Node<'a>,
        depth: usize,
    ) -> Result<Vec<Shape>> {
        let mut shape = Shape::default();
        let is_exclusive = key.starts_with("exclusive");
        let bound = || self.parse(node, "a number").map(|at| Some(Bound { at, is_exclusive }));
        match key {
            "type" => shape = self.typed(node)?,
            "enum" => shape.choices = Some(self.parse(node, "a list")?),
            "const" => shape.choices = Some(vec![self.parse(node, "a value")?]),
            "minimum" | "exclusiveMinimum" => shape.low = bound()?,
            "maximum" | "exclusiveMaximum" => shape.high = bound()?,
            "minLength" | "minItems" => shape.shortest = self.parse(node, "a length")?,
            "maxLength" | "maxItems" => shape.longest = Some(self.parse(node, "a length")?),
            "pattern" => {
                let refuse =
                    |why| error_at(&self.site(node), format!("this pattern can't be used: {why}"));
                shape
                    .patterns
                    .push(Regex::new(&self.parse::<String>(node, "text")?).map_err(refuse)?);
            }
            "items" => {
                shape.kind = Kind::List(self.shape(&format!("{path}.item"), node, depth)?.into())
            }
            "$ref" => shape = self.shape(path, self.target(node)?.1, depth)?,
            "allOf" => {
                return self
                    .items(Some(node))?
                    .into_iter()
                    .map(|it| self.shape(path, it, depth))
                    .collect();
            }
            "anyOf" => {
                let mut parts = self.items(Some(node))?;
                let null = serde_json::json!({"type": "null"});
                parts
                    .retain(|it| serde_json::from_str::<Json>(it.get()).is_ok_and(|it| it != null));
                let [only] = parts[..] else {
                    return Err(error_at(
                        &self.site(node),
                        "`anyOf` can only join one schema and `null`",
                    ));
                };
                shape = Shape {
                    is_nullable: self.items(Some(node))?.len() > 1,
                    ..self.shape(path, only, depth)?
                };
                shape
                    .choices
                    .iter_mut()
                    .filter(|_| shape.is_nullable)
                    .for_each(|it| it.push(Json::Null));
            }
            _ => {}
        }
        Ok(vec![shape])
    }

    fn typed(&self, node: Node<'a>) -> Result<Shape> {
        const TYPES: [&str; 6] = ["boolean", "integer", "number", "string", "array", "object"];
        let mut names: Vec<String> =
            self.parse(node, "").or_else(|_| self.parse(node, "a type").map(|only| vec![only]))?;
        let is_nullable = names.extract_if(.., |name| name == "null").count() > 0;
        let kind = match names.join(" or ").as_str() {
            "" => return Ok(Shape { choices: Some(vec![Json::Null]), ..Shape::default() }),
            "boolean" => Kind::Bool,
            "integer" => Kind::Whole,
            "number" => Kind::Number,
            "string" => Kind::Text,
            "array" => Kind::List(Box::default()),
            other => {
                let message = format!("the type `{other}` is not supported");
                return Err(error_at(&self.site(node), message).help(suggestion(other, TYPES)));
            }
        };
        Ok(Shape { is_nullable, ..Shape::of(kind) })
    }
}
