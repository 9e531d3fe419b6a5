//! Reading an ontology from OWL. Classes are concepts, properties are their fields, and individuals
//! are their instances. Content is judged as it stands: what it leaves out is missing, not unknown.

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::finding::Site;
use playproof_input::{Diagnostic, Source, suggestion};
use regex_lite::Regex;

use super::consistency::contradiction;
use super::triples::{Graph, Node, Triple, local_name};
use super::{Bound, Concept, DEEPEST, Field, Kind, Rule, RuleCompiler, Shape};
use crate::content::TYPE_KEY;
use crate::{Json, Name, Result, error_at};

/// Every other term of these vocabularies would limit content in a way that isn't checked.
const UNDERSTOOD: &str = "rdf:type rdf:first rdf:rest rdfs:label rdfs:comment rdfs:seeAlso \
    rdfs:isDefinedBy rdfs:subClassOf rdfs:domain rdfs:range owl:versionInfo owl:versionIRI \
    owl:deprecated owl:disjointWith owl:members owl:equivalentClass owl:onProperty owl:cardinality \
    owl:minCardinality owl:maxCardinality owl:qualifiedCardinality owl:minQualifiedCardinality \
    owl:maxQualifiedCardinality owl:onClass owl:onDataRange owl:allValuesFrom owl:someValuesFrom \
    owl:hasValue owl:unionOf owl:oneOf owl:onDatatype owl:withRestrictions xsd:minInclusive \
    xsd:maxInclusive xsd:minExclusive xsd:maxExclusive xsd:length xsd:minLength xsd:maxLength \
    xsd:pattern";
/// The same for what a thing can be said to be.
const SORTS: &str = "owl:Class rdfs:Class owl:Ontology owl:Restriction owl:DatatypeProperty \
    owl:ObjectProperty owl:FunctionalProperty owl:AnnotationProperty owl:NamedIndividual \
    owl:AllDisjointClasses owl:Thing rdfs:Datatype rdf:Property rdf:List";
const INF: f64 = f64::INFINITY;
const WHOLE_TYPES: [(&str, f64, f64); 13] = [
    ("integer", -INF, INF),
    ("nonNegativeInteger", 0.0, INF),
    ("positiveInteger", 1.0, INF),
    ("nonPositiveInteger", -INF, 0.0),
    ("negativeInteger", -INF, -1.0),
    ("long", -INF, INF),
    ("int", i32::MIN as f64, i32::MAX as f64),
    ("short", -32768.0, 32767.0),
    ("byte", -128.0, 127.0),
    ("unsignedLong", 0.0, INF),
    ("unsignedInt", 0.0, u32::MAX as f64),
    ("unsignedShort", 0.0, 65535.0),
    ("unsignedByte", 0.0, 255.0),
];

struct Reader<'a> {
    graph: &'a Graph,
    concepts: BTreeMap<&'a Node, Concept>,
}

fn name(node: &Node, site: &Site) -> Name {
    Name { text: node.word().into(), site: site.clone() }
}

fn unsupported(term: &str, known: &str, site: &Site) -> Result<()> {
    let is_standard = ["rdf:", "rdfs:", "owl:", "xsd:"].iter().any(|it| term.starts_with(it));
    let is_rule = term.starts_with("http://www.w3.org/2003/11/swrl#");
    if !(is_standard || is_rule) || known.split_whitespace().any(|it| it == term) {
        return Ok(());
    }
    let error = error_at(site, format!("`{term}` is not supported"));
    Err(match playproof_input::nearest(term, known.split_whitespace()) {
        Some(near) => error.help(format!("did you mean `{near}`?")),
        None => error,
    })
}

pub fn read(source: &Arc<Source>, compile: RuleCompiler<'_>) -> Result<Vec<Concept>> {
    let graph = &Graph::parse(source)?;
    let mut reader = Reader { graph, concepts: BTreeMap::new() };
    for Triple { subject, predicate, object, site } in &graph.triples {
        unsupported(predicate, UNDERSTOOD, site)?;
        if let ("rdf:type", Node::Named(sort)) = (predicate.as_str(), object) {
            unsupported(sort, SORTS, site)?;
        }
        let is_class = predicate == "rdfs:subClassOf"
            || (predicate == "rdf:type" && (object.is("owl:Class") || object.is("rdfs:Class")));
        if is_class && matches!(subject, Node::Named(_)) {
            reader.concepts.entry(subject).or_insert_with(|| Concept::new(name(subject, site)));
        }
    }
    graph.triples.iter().try_for_each(|triple| reader.take(triple, compile))?;
    Ok(reader.concepts.into_values().collect())
}

impl<'a> Reader<'a> {
    fn no_class(&self, node: &Node, site: &Site) -> Diagnostic {
        error_at(site, format!("there is no class `{}`", node.word()))
            .help(suggestion(node.word(), self.concepts.keys().map(|it| it.word())))
    }

    fn class(&mut self, node: &'a Node, site: &Site) -> Result<&mut Concept> {
        if !self.concepts.contains_key(node) {
            return Err(self.no_class(node, site));
        }
        Ok(self.concepts.entry(node).or_insert_with(|| Concept::new(name(node, site))))
    }

    fn take(&mut self, triple: &'a Triple, compile: RuleCompiler<'_>) -> Result<()> {
        let (Triple { subject, predicate, object, site }, graph) = (triple, self.graph);
        match (predicate.as_str(), object) {
            ("rdfs:subClassOf", _) if object.is("owl:Thing") => {}
            ("rdfs:subClassOf", Node::Named(_)) => {
                self.class(subject, site)?.ancestors.push(name(object, site));
            }
            ("rdfs:subClassOf", _) => {
                let field = self.restriction(triple)?;
                self.class(subject, site)?.constrain(field)?;
            }
            ("owl:equivalentClass" | "owl:oneOf" | "owl:unionOf", _)
                if self.concepts.contains_key(subject) =>
            {
                return Err(error_at(site, format!("`{predicate}` is not supported for a class"))
                    .help("use `rdfs:subClassOf`, or list values as the range of a property"));
            }
            ("owl:disjointWith", _) => {
                self.class(object, site)?;
                self.class(subject, site)?.disjoint.push(name(object, site));
            }
            ("owl:members", _) => {
                let members = graph.list(triple)?;
                for (place, member) in members.iter().enumerate() {
                    let others = members[..place].iter().map(|other| name(other, site));
                    self.class(member, site)?.disjoint.extend(others);
                }
            }
            ("rdfs:domain", _) if !graph.is_a(subject, "owl:AnnotationProperty") => {
                let field = self.property(subject, site)?;
                let union =
                    graph.one(object, "owl:unionOf").map(|it| graph.list(it)).transpose()?;
                for class in union.unwrap_or(vec![object]) {
                    self.class(class, site)?.constrain(field.clone())?;
                }
            }
            ("rdf:type", Node::Named(class)) if unsupported(class, "", site).is_ok() => {
                let instance = self.value(subject, site, 0, &mut 100_000)?;
                self.check_sorts(subject, site)?;
                self.class(object, site)?.instances.push((instance, site.clone()));
            }
            (_, Node::Literal(text, _))
                if local_name(predicate) == "rule" && self.concepts.contains_key(subject) =>
            {
                let rule = Rule::new(Name { text: text.into(), site: site.clone() }, compile)?;
                self.class(subject, site)?.rules.push(rule);
            }
            _ => {}
        }
        Ok(())
    }

    /// Refuses an individual that is of two disjoint classes.
    fn check_sorts(&self, individual: &Node, site: &Site) -> Result<()> {
        let objects = |node: &Node, predicate: &'static str| {
            self.graph.about(node).filter(move |it| it.predicate == predicate).map(|it| &it.object)
        };
        let mut classes: Vec<&Node> = objects(individual, "rdf:type").collect();
        let mut next = 0;
        while let Some(class) = classes.get(next) {
            let new: Vec<_> =
                objects(class, "rdfs:subClassOf").filter(|it| !classes.contains(it)).collect();
            classes.extend(new);
            next += 1;
        }
        for class in &classes {
            if let Some(other) = objects(class, "owl:disjointWith").find(|it| classes.contains(it))
            {
                let [it, a, b] = [individual, class, other].map(Node::word);
                return Err(contradiction(
                    site,
                    format!("`{it}` is both `{a}` and `{b}`, which are disjoint"),
                ));
            }
        }
        Ok(())
    }

    /// The field that a property is, before any class restricts it.
    fn property(&self, property: &Node, site: &Site) -> Result<Field> {
        if self.graph.about(property).next().is_none() {
            return Err(error_at(site, format!("there is no property `{}`", property.word())));
        }
        let mut item = Shape::default();
        for range in self.graph.about(property).filter(|it| it.predicate == "rdfs:range") {
            self.narrow(&mut item, &range.object, &range.site, 0)?;
        }
        let longest = self.graph.is_a(property, "owl:FunctionalProperty").then_some(1);
        let shape = Shape { longest, ..Shape::of(Kind::Several(item.into())) };
        Ok(Field { name: name(property, site), shape, is_required: false })
    }

    fn restriction(&self, Triple { object, site, .. }: &Triple) -> Result<Field> {
        let on = self.graph.one(object, "owl:onProperty");
        let on = on.ok_or_else(|| {
            error_at(site, "expected a class, or a restriction with `owl:onProperty`")
        })?;
        let mut field = self.property(&on.object, &on.site)?;
        let (mut item, mut shortest, mut longest) = (Shape::default(), 0, None);
        for Triple { predicate, object, site, .. } in self.graph.about(object) {
            let word = predicate
                .trim_start_matches("owl:")
                .replace("Qualified", "")
                .replace("qualifiedC", "c");
            match word.as_str() {
                "cardinality" => {
                    (shortest, longest) = count(object, site).map(|it| (it, Some(it)))?
                }
                "minCardinality" => shortest = count(object, site)?,
                "maxCardinality" => longest = Some(count(object, site)?),
                "allValuesFrom" | "someValuesFrom" | "onClass" | "onDataRange" => {
                    self.narrow(&mut item, object, site, 0)?;
                }
                "hasValue" => {
                    item.choices = Some(vec![self.value(object, site, 0, &mut 100_000)?])
                }
                _ => {}
            }
            shortest = shortest.max(usize::from(matches!(&*word, "someValuesFrom" | "hasValue")));
        }
        let mut shape = Shape { shortest, longest, ..Shape::of(Kind::Several(item.into())) };
        let refuse = |why| contradiction(site, format!("`{}` {why}", on.object.word()));
        shape.narrow(&field.shape).map_err(refuse)?;
        (field.shape, field.is_required) = (shape, shortest > 0);
        Ok(field)
    }

    /// Keeps only the values that `range` takes.
    fn narrow(&self, shape: &mut Shape, range: &Node, site: &Site, depth: usize) -> Result<()> {
        if depth > DEEPEST {
            return Err(error_at(site, "this datatype is defined in terms of itself"));
        }
        let mut limits = Vec::new();
        match range {
            _ if self.concepts.contains_key(range) => {
                limits.push(Shape::of(Kind::Concept(range.word().into())))
            }
            Node::Named(iri) if self.graph.about(range).next().is_none() => {
                limits.push(datatype(iri).ok_or_else(|| match iri.starts_with("xsd:") {
                    true => error_at(site, format!("the datatype `{iri}` is not supported")),
                    false => self.no_class(range, site),
                })?);
            }
            _ => {}
        }
        for triple in self.graph.about(range).filter(|_| !self.concepts.contains_key(range)) {
            let site = &triple.site;
            match triple.predicate.as_str() {
                "owl:onDatatype" | "owl:equivalentClass" => {
                    self.narrow(shape, &triple.object, site, depth + 1)?
                }
                "owl:oneOf" => {
                    let values = self
                        .graph
                        .list(triple)?
                        .into_iter()
                        .map(|it| self.value(it, site, 0, &mut 100_000));
                    limits.push(Shape {
                        choices: Some(values.collect::<Result<_>>()?),
                        ..Shape::default()
                    });
                }
                "owl:withRestrictions" => {
                    let facets =
                        self.graph.list(triple)?.into_iter().flat_map(|it| self.graph.about(it));
                    limits.extend(facets.map(facet).collect::<Result<Vec<_>>>()?);
                }
                "owl:unionOf" | "owl:onProperty" => {
                    return Err(error_at(
                        site,
                        format!("`{}` is not supported in a range", triple.predicate),
                    ));
                }
                _ => {}
            }
        }
        let refuse = |why| contradiction(site, format!("a value {why}"));
        limits.iter().try_for_each(|limit| shape.narrow(limit).map_err(refuse))
    }

    /// A literal or an individual, as content has it. One of which nothing is said is its name.
    fn value(&self, node: &Node, site: &Site, depth: usize, allowance: &mut usize) -> Result<Json> {
        *allowance = allowance.saturating_sub(1);
        if depth > DEEPEST || *allowance == 0 {
            return Err(error_at(
                site,
                "this individual contains itself, so no message can hold it",
            ));
        }
        if let Node::Literal(text, kind) = node {
            return literal(text, kind, site);
        }
        let mut fields: BTreeMap<&str, Vec<Json>> = BTreeMap::new();
        for Triple { predicate, object, site, .. } in self.graph.about(node) {
            let is_remark = unsupported(predicate, "", site).is_err()
                || self.graph.is_a(&Node::Named(predicate.clone()), "owl:AnnotationProperty");
            if predicate == "rdf:type" && self.concepts.contains_key(object) {
                fields.insert(TYPE_KEY, vec![object.word().into()]);
            } else if !is_remark {
                let value = self.value(object, site, depth + 1, allowance)?;
                fields.entry(local_name(predicate)).or_default().push(value);
            }
        }
        let field = |(key, mut all): (&str, Vec<Json>)| {
            (key.to_owned(), if all.len() == 1 { all.remove(0) } else { all.into() })
        };
        Ok(if fields.is_empty() {
            node.word().into()
        } else {
            fields.into_iter().map(field).collect()
        })
    }
}

fn datatype(iri: &str) -> Option<Shape> {
    let whole = WHOLE_TYPES.iter().find(|it| iri.strip_prefix("xsd:") == Some(it.0));
    if let Some((_, least, greatest)) = whole {
        let [low, high] = [*least, *greatest]
            .map(|at| at.is_finite().then_some(Bound { at, is_exclusive: false }));
        return Some(Shape { low, high, ..Shape::of(Kind::Whole) });
    }
    Some(Shape::of(match iri {
        "xsd:boolean" => Kind::Bool,
        "xsd:decimal" | "xsd:float" | "xsd:double" | "owl:real" => Kind::Number,
        "xsd:string" | "xsd:token" | "xsd:anyURI" | "xsd:date" | "xsd:time" | "xsd:dateTime"
        | "rdf:langString" | "rdf:PlainLiteral" => Kind::Text,
        "rdfs:Literal" | "owl:Thing" => Kind::Any,
        _ => return None,
    }))
}

fn literal(text: &str, kind: &str, site: &Site) -> Result<Json> {
    let value = match datatype(kind).map(|shape| shape.kind) {
        Some(Kind::Whole) => text.parse::<i64>().ok().map(Json::from),
        Some(Kind::Number) => text.parse::<f64>().ok().filter(|it| it.is_finite()).map(Json::from),
        Some(Kind::Bool) => ["false", "true", "0", "1"]
            .iter()
            .position(|it| *it == text)
            .map(|it| (it % 2 == 1).into()),
        _ => Some(text.into()),
    };
    value.ok_or_else(|| error_at(site, format!("`{text}` is not an `{kind}`")))
}

fn count(node: &Node, site: &Site) -> Result<usize> {
    node.word().parse().map_err(|_| error_at(site, "expected a whole number that is not negative"))
}

fn facet(Triple { predicate, object, site, .. }: &Triple) -> Result<Shape> {
    let mut shape = Shape::default();
    let at = object.word().parse().ok().filter(|it: &f64| it.is_finite());
    let bound = at.map(|at| Bound { at, is_exclusive: predicate.ends_with("Exclusive") });
    let bound = bound.ok_or_else(|| error_at(site, "expected a number"));
    match predicate.as_str() {
        "xsd:minInclusive" | "xsd:minExclusive" => shape.low = Some(bound?),
        "xsd:maxInclusive" | "xsd:maxExclusive" => shape.high = Some(bound?),
        "xsd:length" => {
            (shape.shortest, shape.longest) = count(object, site).map(|it| (it, Some(it)))?
        }
        "xsd:minLength" => shape.shortest = count(object, site)?,
        "xsd:maxLength" => shape.longest = Some(count(object, site)?),
        "xsd:pattern" => {
            let refuse = |why| error_at(site, format!("this pattern can't be used: {why}"));
            shape.patterns.push(Regex::new(&format!("^(?:{})$", object.word())).map_err(refuse)?);
        }
        other => return Err(error_at(site, format!("`{other}` is not a facet"))),
    }
    Ok(shape)
}
