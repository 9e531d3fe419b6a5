//! The statements of a Turtle file, each with its line.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use oxrdf::Term;
use oxttl::TurtleParser;
use playproof_core::finding::Site;
use playproof_input::{Diagnostic, Source};

use crate::{Result, error_at};

const PREFIXES: [(&str, &str); 4] = [
    ("http://www.w3.org/1999/02/22-rdf-syntax-ns#", "rdf:"),
    ("http://www.w3.org/2000/01/rdf-schema#", "rdfs:"),
    ("http://www.w3.org/2002/07/owl#", "owl:"),
    ("http://www.w3.org/2001/XMLSchema#", "xsd:"),
];
const LONGEST_LIST: usize = 100_000;

/// A subject or an object. The standard vocabularies are spelt with their usual prefixes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    Named(String),
    Blank(String),
    /// Its text and its datatype.
    Literal(String, String),
}

impl Node {
    pub fn is(&self, name: &str) -> bool {
        matches!(self, Self::Named(own) if own == name)
    }

    /// Whether it is a term of RDF, OWL or XML Schema.
    pub fn is_standard(&self) -> bool {
        matches!(self, Self::Named(name) if is_standard(name))
    }

    /// What content calls it: the end of its IRI.
    pub fn word(&self) -> &str {
        match self {
            Self::Named(name) => local_name(name),
            Self::Blank(_) => "[...]",
            Self::Literal(text, _) => text,
        }
    }
}

pub fn is_standard(term: &str) -> bool {
    PREFIXES.iter().any(|(_, short)| term.starts_with(short))
}

pub fn local_name(iri: &str) -> &str {
    iri.rsplit(['#', '/', ':']).next().unwrap_or(iri)
}

pub struct Triple {
    pub subject: Node,
    pub predicate: String,
    pub object: Node,
    pub site: Site,
    /// Whether it has had its effect on the ontology.
    pub is_used: Cell<bool>,
}

impl Triple {
    pub fn used(&self) -> &Self {
        self.is_used.set(true);
        self
    }
}

pub struct Graph {
    /// In the order of the file. Blank nodes get random names, so nothing else may order them.
    pub triples: Vec<Triple>,
    by_subject: BTreeMap<Node, Vec<usize>>,
}

fn shortened(iri: &str) -> String {
    let short = |(long, short): &(&str, &str)| Some(format!("{short}{}", iri.strip_prefix(long)?));
    PREFIXES.iter().find_map(short).unwrap_or_else(|| iri.into())
}

fn node(term: Term) -> Node {
    match term {
        Term::NamedNode(named) => Node::Named(shortened(named.as_str())),
        Term::BlankNode(blank) => Node::Blank(blank.into_string()),
        Term::Literal(it) => Node::Literal(it.value().into(), shortened(it.datatype().as_str())),
    }
}

impl Graph {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let site = |span| Site { source: Arc::clone(source), span };
        if ["<?xml", "<rdf:RDF"].iter().any(|it| source.text.trim_start().starts_with(it)) {
            return Err(error_at(&site(0..0), "this is XML").help("save the ontology as Turtle"));
        }
        let parser = TurtleParser::new().with_base_iri("file:///ontology").unwrap_or_default();
        let (mut parser, mut start) = (parser.low_level(), 0);
        let mut graph = Self { triples: Vec::new(), by_subject: BTreeMap::new() };
        // The parser gives no places, so it is fed a line at a time.
        for line in source.text.split_inclusive('\n').chain([""]) {
            parser.extend_from_slice(line.as_bytes());
            if !line.ends_with('\n') {
                parser.end();
            }
            let first = start + line.len() - line.trim_start().len();
            while let Some(parsed) = parser.parse_next() {
                let triple = parsed.map_err(|why| {
                    Diagnostic::error(format!("this is not Turtle: {}", why.message()))
                        .in_file(&source.name)
                        .at_line(why.location().start.line + 1)
                })?;
                let subject = node(triple.subject.into());
                graph.by_subject.entry(subject.clone()).or_default().push(graph.triples.len());
                graph.triples.push(Triple {
                    subject,
                    predicate: shortened(triple.predicate.as_str()),
                    object: node(triple.object),
                    site: site(first..first + line.trim().len()),
                    is_used: Cell::new(false),
                });
            }
            start += line.len();
        }
        Ok(graph)
    }

    pub fn about(&self, subject: &Node) -> impl Iterator<Item = &Triple> + use<'_> {
        self.by_subject.get(subject).into_iter().flatten().map(|place| &self.triples[*place])
    }

    pub fn all(
        &self,
        subject: &Node,
        predicate: &'static str,
    ) -> impl Iterator<Item = &Triple> + use<'_> {
        self.about(subject).filter(move |triple| triple.predicate == predicate)
    }

    pub fn one(&self, subject: &Node, predicate: &str) -> Option<&Triple> {
        self.about(subject).find(|triple| triple.predicate == predicate)
    }

    pub fn is_a(&self, subject: &Node, class: &str) -> bool {
        self.about(subject).any(|it| it.predicate == "rdf:type" && it.object.is(class))
    }

    /// The items of the list that is the object of `triple`.
    pub fn list<'a>(&'a self, triple: &'a Triple) -> Result<Vec<&'a Node>> {
        let (mut items, mut rest) = (Vec::new(), &triple.used().object);
        while !rest.is("rdf:nil") {
            let cell = self.one(rest, "rdf:first").zip(self.one(rest, "rdf:rest"));
            let (first, next) = cell
                .filter(|_| items.len() < LONGEST_LIST)
                .ok_or_else(|| error_at(&triple.site, "expected a list in round brackets"))?;
            items.push(&first.used().object);
            rest = &next.used().object;
        }
        Ok(items)
    }
}
