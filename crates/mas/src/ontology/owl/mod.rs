//! Reading an ontology from OWL. Classes are concepts, properties are their fields, and individuals
//! are their instances. Content is judged as it stands: what it leaves out is missing, not unknown.

mod datatypes;
mod properties;
mod triples;

use std::collections::BTreeMap;
use std::sync::Arc;

use playproof_core::finding::Site;
use playproof_input::{Diagnostic, Source, suggestion};
use playproof_protocol::Text;

use super::consistency::{contradiction, settle};
use super::{Concept, DEEPEST, Ontology, Rule, RuleCompiler, Shape};
use crate::content::TYPE_KEY;
use crate::{Json, Name, Result, error_at};
use datatypes::literal;
use triples::{Graph, Node, Triple, is_standard, local_name};

/// Statements that limit nothing.
const REMARKS: &str = "rdfs:label rdfs:comment rdfs:seeAlso rdfs:isDefinedBy owl:versionInfo \
    owl:versionIRI owl:deprecated";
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

struct Reader<'a> {
    graph: &'a Graph,
    concepts: BTreeMap<&'a Node, Concept>,
}

fn name(node: &Node, site: &Site) -> Name {
    Name { text: node.word().into(), site: site.clone() }
}

fn unsupported(term: &str, known: &str, site: &Site) -> Result<()> {
    let is_rule = term.starts_with("http://www.w3.org/2003/11/swrl#");
    if !(is_standard(term) || is_rule) || known.split_whitespace().any(|it| it == term) {
        return Ok(());
    }
    let error = error_at(site, format!("`{term}` is not supported"));
    Err(match playproof_input::nearest(term, known.split_whitespace()) {
        Some(near) => error.help(format!("did you mean `{near}`?")),
        None => error,
    })
}

pub fn read(source: &Arc<Source>, compile: RuleCompiler<'_>) -> Result<Ontology> {
    let graph = &Graph::parse(source)?;
    let mut reader = Reader { graph, concepts: BTreeMap::new() };
    for Triple { subject, predicate, object, site, .. } in &graph.triples {
        unsupported(predicate, UNDERSTOOD, site)?;
        if let ("rdf:type", Node::Named(sort)) = (predicate.as_str(), object) {
            unsupported(sort, SORTS, site)?;
        }
        let is_class = predicate == "rdfs:subClassOf"
            || (predicate == "rdf:type" && (object.is("owl:Class") || object.is("rdfs:Class")));
        if is_class && matches!(subject, Node::Named(_)) && !subject.is_standard() {
            reader.concepts.entry(subject).or_insert_with(|| Concept::new(name(subject, site)));
        }
    }
    graph.triples.iter().try_for_each(|triple| reader.take(triple, compile))?;
    let properties = reader.properties()?;
    let individuals = reader.individuals();
    graph.triples.iter().try_for_each(check_used)?;
    let mut ontology = settle(reader.concepts.into_values().collect())?;
    ontology.properties = properties;
    for (individual, classes) in individuals {
        if let Some([a, b]) = ontology.disjoint_pair(classes.iter().map(|it| it.as_str())) {
            let cause =
                format!("`{}` is both `{a}` and `{b}`, which are disjoint", individual.text);
            return Err(contradiction(&individual.site, cause));
        }
        ontology.individuals.entry(individual.text).or_default().extend(classes);
    }
    Ok(ontology)
}

/// Refuses a statement that would limit content, but stands where nothing has read it.
fn check_used(Triple { predicate, object, site, is_used, .. }: &Triple) -> Result<()> {
    let is_declaration = predicate == "rdf:type" && object.is_standard();
    let is_remark = !is_standard(predicate) || REMARKS.split_whitespace().any(|it| it == predicate);
    match is_used.get() || is_declaration || is_remark {
        true => Ok(()),
        false => Err(error_at(site, format!("`{predicate}` is not supported here"))),
    }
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
        let (Triple { subject, predicate, object, site, .. }, graph) = (triple, self.graph);
        match (predicate.as_str(), object) {
            ("rdfs:subClassOf", _) if object.is("owl:Thing") => {}
            ("rdfs:subClassOf", _) if subject.is_standard() => return Ok(()),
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
            ("owl:equivalentClass" | "owl:onDatatype" | "owl:oneOf", _)
                if matches!(subject, Node::Named(_)) && !subject.is_standard() =>
            {
                return self.narrow(&mut Shape::default(), subject, site, 0);
            }
            ("rdfs:domain" | "rdfs:range", _) if graph.is_a(subject, "owl:AnnotationProperty") => {}
            ("rdfs:domain", _) if object.is("owl:Thing") => {}
            ("rdfs:domain", _) => {
                let field = self.property(subject, site)?;
                for class in self.domain(triple)? {
                    self.class(class, site)?.constrain(field.clone())?;
                }
            }
            ("rdf:type", Node::Named(class)) if unsupported(class, "", site).is_ok() => {
                let instance = self.value(subject, site, 0, &mut 100_000)?;
                self.class(object, site)?.instances.push((instance, site.clone()));
            }
            (_, Node::Literal(text, _))
                if local_name(predicate) == "rule" && !self.is_individual(subject) =>
            {
                let rule = Rule::new(Name { text: text.into(), site: site.clone() }, compile)?;
                self.class(subject, site)?.rules.push(rule);
            }
            _ => return Ok(()),
        }
        triple.used();
        Ok(())
    }

    fn classes_of(&self, node: &Node) -> impl Iterator<Item = &'a Triple> {
        self.graph.all(node, "rdf:type").filter(|it| self.concepts.contains_key(&it.object))
    }

    fn is_individual(&self, node: &Node) -> bool {
        !self.concepts.contains_key(node) && self.classes_of(node).next().is_some()
    }

    /// Each named individual, with its classes.
    fn individuals(&self) -> Vec<(Name, Vec<Text>)> {
        let mut all: BTreeMap<&Node, (Name, Vec<Text>)> = BTreeMap::new();
        for Triple { subject, predicate, object, site, .. } in &self.graph.triples {
            if let ("rdf:type", Node::Named(_)) = (predicate.as_str(), subject)
                && self.concepts.contains_key(object)
            {
                let own = all.entry(subject).or_insert_with(|| (name(subject, site), Vec::new()));
                own.1.push(object.word().into());
            }
        }
        all.into_values().collect()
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
