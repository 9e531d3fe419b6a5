//! What OWL demands of a property's values: everywhere, and in one class.

use playproof_core::finding::Site;

use super::datatypes::{INDIVIDUAL, LITERAL, count, datatype, facet};
use super::triples::{Node, Triple};
use super::{Reader, name};
use crate::ontology::consistency::contradiction;
use crate::ontology::shape::Quota;
use crate::ontology::{DEEPEST, Field, Kind, Property, Shape};
use crate::{Json, Result, error_at};

const SORTS: [&str; 3] = ["owl:DatatypeProperty", "owl:ObjectProperty", "owl:FunctionalProperty"];

impl<'a> Reader<'a> {
    /// Every property that limits its values, or what may have it.
    pub(super) fn properties(&self) -> Result<Vec<Property>> {
        let (mut seen, mut properties) = (std::collections::BTreeSet::new(), Vec::new());
        for Triple { subject, predicate, object, site, .. } in &self.graph.triples {
            let is_limit = matches!(predicate.as_str(), "rdfs:range" | "rdfs:domain")
                || (predicate == "rdf:type" && SORTS.iter().any(|it| object.is(it)));
            let is_own = matches!(subject, Node::Named(_)) && !subject.is_standard();
            if !(is_limit && is_own && seen.insert(subject))
                || self.graph.is_a(subject, "owl:AnnotationProperty")
            {
                continue;
            }
            let mut domains = Vec::new();
            for domain in self.graph.all(subject, "rdfs:domain") {
                domains.push(self.domain(domain)?.iter().map(|it| it.word().into()).collect());
            }
            properties.push(Property { field: self.property(subject, site)?, domains });
        }
        Ok(properties)
    }

    /// The classes of which whatever has the property is one.
    pub(super) fn domain(&self, triple: &'a Triple) -> Result<Vec<&'a Node>> {
        match self.graph.one(&triple.object, "owl:unionOf") {
            Some(union) => self.graph.list(union),
            None => Ok(vec![&triple.object]),
        }
    }

    /// The field that a property is, before any class restricts it.
    pub(super) fn property(&self, property: &Node, site: &Site) -> Result<Field> {
        if self.graph.about(property).next().is_none() {
            return Err(error_at(site, format!("there is no property `{}`", property.word())));
        }
        let mut item = Shape::default();
        for range in self.graph.all(property, "rdfs:range") {
            self.narrow(&mut item, &range.used().object, &range.site, 0)?;
        }
        if matches!(item.kind, Kind::Any) && item.choices.is_none() {
            if self.graph.is_a(property, "owl:DatatypeProperty") {
                item.forms.push(LITERAL);
            } else if self.graph.is_a(property, "owl:ObjectProperty") {
                (item.forms, item.sample) = (vec![INDIVIDUAL], Some("thing"));
            }
        }
        let longest = self.graph.is_a(property, "owl:FunctionalProperty").then_some(1);
        let shape = Shape { longest, ..Shape::of(Kind::Several(item.into())) };
        Ok(Field { name: name(property, site), shape, is_required: false })
    }

    pub(super) fn restriction(&self, Triple { object, site, .. }: &Triple) -> Result<Field> {
        let on = self.graph.one(object, "owl:onProperty").ok_or_else(|| {
            error_at(site, "expected a class, or a restriction with `owl:onProperty`")
        })?;
        let mut field = self.property(&on.used().object, &on.site)?;
        let limits = self.graph.about(object).map(|it| self.limit(it));
        let limits: Vec<_> = limits.filter_map(Result::transpose).collect::<Result<_>>()?;
        if limits.is_empty() {
            return Err(error_at(&on.site, "this restriction limits nothing"));
        }
        let refuse = |why| contradiction(site, format!("`{}` {why}", on.object.word()));
        limits.iter().try_for_each(|limit| field.shape.narrow(limit).map_err(refuse))?;
        field.is_required = field.shape.shortest > 0;
        Ok(field)
    }

    /// What one statement of a restriction demands, if it demands something.
    fn limit(&self, triple: &Triple) -> Result<Option<Shape>> {
        let Triple { subject, predicate, object, site, .. } = triple;
        let (mut shape, mut item) = (Shape::of(Kind::Several(Box::default())), Shape::default());
        let counts = || {
            let count = count(object, site)?;
            let [is_least, is_most] = ["owl:min", "owl:max"].map(|it| predicate.starts_with(it));
            Result::Ok((if is_most { 0 } else { count }, (!is_least).then_some(count)))
        };
        match predicate.as_str() {
            "owl:cardinality" | "owl:minCardinality" | "owl:maxCardinality" => {
                (shape.shortest, shape.longest) = counts()?;
            }
            "owl:qualifiedCardinality"
            | "owl:minQualifiedCardinality"
            | "owl:maxQualifiedCardinality" => {
                let mut qualifiers = ["owl:onClass", "owl:onDataRange"].into_iter();
                let on =
                    qualifiers.find_map(|it| self.graph.one(subject, it)).ok_or_else(|| {
                        error_at(site, "this needs `owl:onClass` or `owl:onDataRange`")
                    })?;
                self.narrow(&mut item, &on.used().object, &on.site, 0)?;
                let (least, most) = counts()?;
                shape.quotas.push(Quota { item, least, most }.into());
            }
            "owl:allValuesFrom" => {
                self.narrow(&mut item, object, site, 0)?;
                shape.kind = Kind::Several(item.into());
            }
            "owl:someValuesFrom" => {
                self.narrow(&mut item, object, site, 0)?;
                shape.quotas.push(Quota { item, least: 1, most: None }.into());
            }
            "owl:hasValue" => {
                item.choices = Some(self.spellings(object, site)?);
                shape.quotas.push(Quota { item, least: 1, most: None }.into());
            }
            _ => return Ok(None),
        }
        triple.used();
        shape.shortest = shape.quotas.first().map_or(shape.shortest, |it| it.least);
        Ok(Some(shape))
    }

    /// The ways in which content can give a value: an individual is an object, or its name.
    fn spellings(&self, node: &Node, site: &Site) -> Result<Vec<Json>> {
        let mut all = vec![self.value(node, site, 0, &mut 100_000)?];
        all.extend(
            (all[0].is_object() && matches!(node, Node::Named(_))).then(|| node.word().into()),
        );
        Ok(all)
    }

    /// Keeps only the values that `range` takes.
    pub(super) fn narrow(
        &self,
        shape: &mut Shape,
        range: &Node,
        site: &Site,
        depth: usize,
    ) -> Result<()> {
        if depth > DEEPEST {
            return Err(error_at(site, "this datatype is defined in terms of itself"));
        }
        let limit = match range {
            _ if self.concepts.contains_key(range) => Shape::of(Kind::Concept(range.word().into())),
            Node::Named(iri) if range.is_standard() => datatype(iri)
                .ok_or_else(|| error_at(site, format!("the datatype `{iri}` is not supported")))?,
            _ => self.defined(range, site, depth)?,
        };
        shape.narrow(&limit).map_err(|why| contradiction(site, format!("a value {why}")))
    }

    /// The values of a range that the file defines.
    fn defined(&self, range: &Node, site: &Site, depth: usize) -> Result<Shape> {
        let (mut shape, mut is_defined) = (Shape::default(), false);
        let refuse = |why| contradiction(site, format!("a value {why}"));
        for triple in self.graph.about(range) {
            let Triple { predicate, object, site, .. } = triple;
            match predicate.as_str() {
                "owl:onDatatype" | "owl:equivalentClass" => {
                    self.narrow(&mut shape, object, site, depth + 1)?
                }
                "owl:oneOf" => {
                    let listed = self.graph.list(triple)?.into_iter();
                    let values = listed.map(|it| self.spellings(it, site));
                    let choices = Some(values.collect::<Result<Vec<_>>>()?.concat());
                    shape.narrow(&Shape { choices, ..Shape::default() }).map_err(refuse)?;
                }
                "owl:unionOf" | "owl:onProperty" => {
                    return Err(error_at(
                        site,
                        format!("`{predicate}` is not supported in a range"),
                    ));
                }
                _ => continue,
            }
            triple.used();
            is_defined = true;
        }
        if !is_defined {
            return Err(match self.graph.is_a(range, "rdfs:Datatype") {
                true => {
                    error_at(site, format!("the datatype `{}` has no definition", range.word()))
                        .help("give it `owl:onDatatype`, `owl:equivalentClass` or `owl:oneOf`")
                }
                false => self.no_class(range, site),
            });
        }
        for facets in self.graph.all(range, "owl:withRestrictions") {
            for triple in self.graph.list(facets)?.into_iter().flat_map(|it| self.graph.about(it)) {
                let limit = facet(triple, &shape.kind)?;
                shape.narrow(&limit).map_err(refuse)?;
            }
        }
        Ok(shape)
    }
}
