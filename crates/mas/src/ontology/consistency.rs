//! Passing fields down to the concepts that inherit them, and refusing what nothing can satisfy.

use std::collections::{BTreeMap, BTreeSet};

use playproof_core::finding::Site;
use playproof_input::{Diagnostic, suggestion};
use playproof_protocol::Text;

use super::{ACTION, Concept, DEEPEST, Kind, Ontology, Property, Shape};
use crate::content::TYPE_KEY;
use crate::generate::content::witness;
use crate::{Result, error_at};

/// The most concepts, and the most fields and rules of one with all that it inherits.
const MOST_CONCEPTS: usize = 5_000;
const MOST_PARTS: usize = 1_000;

pub fn contradiction(site: &Site, cause: String) -> Diagnostic {
    error_at(site, format!("the ontology contradicts itself: {cause}"))
}

/// The ontology of these concepts, whose `ancestors` are so far only their parents.
pub fn settle(concepts: Vec<Concept>) -> Result<Ontology> {
    let mut written = BTreeMap::new();
    for concept in concepts {
        let name = concept.name.clone();
        if written.len() == MOST_CONCEPTS {
            return Err(error_at(
                &name.site,
                format!("this passes the limit of {MOST_CONCEPTS} concepts"),
            ));
        }
        if written.insert(name.text.clone(), concept).is_some() {
            return Err(error_at(&name.site, format!("two concepts are called `{}`", name.text)));
        }
    }
    let mut ontology = Ontology::default();
    for name in written.keys() {
        inherit(name, &written, &mut Vec::new(), &mut ontology)?;
    }
    let tagged = ontology.concepts().filter(|concept| {
        let name = concept.name.text.as_str().into();
        concept.field(TYPE_KEY).is_some_and(|it| ontology.admits(&it.shape, &name))
    });
    let tagged: BTreeSet<_> = tagged.map(|it| it.name.text.clone()).collect();
    for concept in ontology.concepts.values_mut().filter(|it| tagged.contains(&it.name.text)) {
        concept.declares_tag = true;
        concept.fields.retain(|it| it.name.text != TYPE_KEY);
    }
    Ok(ontology)
}

fn inherit(
    name: &Text,
    written: &BTreeMap<Text, Concept>,
    below: &mut Vec<Text>,
    ontology: &mut Ontology,
) -> Result<()> {
    if ontology.concepts.contains_key(name) {
        return Ok(());
    }
    let mut concept = written[name].clone();
    below.push(name.clone());
    for parent in &written[name].ancestors {
        if !written.contains_key(&parent.text) {
            return Err(error_at(&parent.site, format!("there is no concept `{}`", parent.text))
                .help(suggestion(&parent.text, written.keys().map(Text::as_str))));
        }
        if below.contains(&parent.text) {
            let cause = format!("`{}` descends from itself", parent.text);
            return Err(contradiction(&parent.site, cause));
        }
        if below.len() > DEEPEST {
            return Err(error_at(
                &parent.site,
                format!("this passes the limit of {DEEPEST} levels"),
            ));
        }
        inherit(&parent.text, written, below, ontology)?;
        let parent = &ontology.concepts[&parent.text];
        concept.is_action |= parent.is_action || parent.name.text == ACTION;
        concept.limits_keys |= parent.limits_keys;
        parent.fields.iter().try_for_each(|field| concept.constrain(field.clone()))?;
        let ancestors = parent.ancestors.iter().filter(|it| !concept.is_a(&it.text)).cloned();
        concept.ancestors.extend(ancestors.collect::<Vec<_>>());
        let is_new =
            |rule: &&super::Rule| concept.rules.iter().all(|it| it.text.text != rule.text.text);
        concept.rules.extend(parent.rules.iter().filter(is_new).cloned().collect::<Vec<_>>());
    }
    below.pop();
    if concept.fields.len() + concept.rules.len() + concept.ancestors.len() > MOST_PARTS {
        let message =
            format!("`{name}` passes the limit of {MOST_PARTS} fields, rules and ancestors");
        return Err(error_at(&concept.name.site, message));
    }
    for kin in [&concept.name].into_iter().chain(&concept.ancestors) {
        if let Some(other) = written[&kin.text].disjoint.iter().find(|it| concept.is_a(&it.text)) {
            let cause =
                format!("`{name}` is both `{}` and `{}`, which are disjoint", kin.text, other.text);
            return Err(contradiction(&concept.name.site, cause));
        }
    }
    ontology.concepts.insert(name.clone(), concept);
    Ok(())
}

impl Ontology {
    pub(super) fn check_consistency(&self) -> Result<()> {
        self.concepts.values().try_for_each(|concept| self.check_fields(concept))?;
        for Property { field, .. } in &self.properties {
            if let Some(why) = self.why_empty(&field.shape) {
                return Err(contradiction(
                    &field.name.site,
                    format!("`{}` {why}", field.name.text),
                ));
            }
        }
        self.check_finite()?;
        self.concepts.values().try_for_each(|concept| self.check_rules(concept))
    }

    fn check_fields(&self, concept: &Concept) -> Result<()> {
        for field in &concept.fields {
            if let Some(why) = self.why_empty(&field.shape) {
                let cause = format!("`{}.{}` {why}", concept.name.text, field.name.text);
                return Err(contradiction(&field.name.site, cause));
            }
        }
        for rule in &concept.rules {
            let mut keys = rule.paths.iter().filter_map(|path| path.first());
            if let Some(key) = keys.find(|key| concept.field(key).is_none()) {
                let keys = concept.fields.iter().map(|field| field.name.text.as_str());
                let message = format!("`{}` has no field `{key}`", concept.name.text);
                return Err(error_at(&rule.text.site, message).help(suggestion(key, keys)));
            }
        }
        concept.instances.iter().try_for_each(|(instance, site)| {
            let refuse = |why| contradiction(site, format!("in this instance, {why}"));
            self.check_as(concept, instance).map_err(refuse)
        })
    }

    fn why_empty(&self, shape: &Shape) -> Option<String> {
        if let Some([a, b]) = self.disjoint_pair(shape.concepts().map(Text::as_str)) {
            return Some(format!("must be both `{a}` and `{b}`, which are disjoint"));
        }
        for quota in shape.quotas.iter().filter(|it| it.least > 0) {
            match shape.item_for(quota).map(|it| self.why_empty(&it)) {
                None => {
                    return Some(format!("needs {}, which is outside its range", quota.item.kind));
                }
                Some(None) => {}
                Some(why) => return why,
            }
        }
        match (shape.ends(), shape.longest, &shape.choices, &shape.kind) {
            ([Some(least), Some(greatest)], ..) if least > greatest => {
                let [low, high] = [shape.low?.at, shape.high?.at];
                Some(format!(
                    "has no value between its lower limit {low} and its upper limit {high}"
                ))
            }
            (_, Some(longest), ..) if shape.shortest > longest => Some(format!(
                "must have a length of at least {} and at most {longest}",
                shape.shortest
            )),
            (_, _, Some(choices), _) if !choices.iter().any(|it| self.admits(shape, it)) => {
                Some("has no listed value that meets all its limits".into())
            }
            (.., Kind::Concept(name)) if self.concept(name).is_none() => {
                Some(format!("is a `{name}`, but there is no such concept"))
            }
            _ => self.why_empty(shape.item()?),
        }
    }

    /// No content is finite if a concept must contain itself.
    fn check_finite(&self) -> Result<()> {
        fn needed(shape: &Shape) -> Option<&Text> {
            match &shape.kind {
                _ if shape.is_nullable => None,
                Kind::Concept(name) => Some(name),
                Kind::List(item) if shape.shortest > 0 => needed(item),
                Kind::Several(item) if shape.shortest > 0 => needed(item).or_else(|| {
                    shape.quotas.iter().filter(|it| it.least > 0).find_map(|it| needed(&it.item))
                }),
                _ => None,
            }
        }
        let mut open: Vec<&Concept> = self.concepts.values().collect();
        let mut finite = BTreeSet::new();
        let blocker = |concept: &'_ Concept, finite: &BTreeSet<Text>| {
            let mut required = concept.fields.iter().filter(|field| field.is_required);
            required.find(|it| needed(&it.shape).is_some_and(|it| !finite.contains(it))).cloned()
        };
        for _ in 0..DEEPEST {
            let met: Vec<_> = open.extract_if(.., |it| blocker(it, &finite).is_none()).collect();
            finite.extend(met.iter().map(|concept| concept.name.text.clone()));
        }
        let Some((concept, field)) = open.iter().find_map(|it| Some((it, blocker(it, &finite)?)))
        else {
            return Ok(());
        };
        let (concept, key) = (&concept.name.text, &field.name.text);
        let cause = format!("`{concept}.{key}` is required, and requires more without end");
        Err(contradiction(&field.name.site, cause))
    }

    fn check_rules(&self, concept: &Concept) -> Result<()> {
        match concept.rules.last() {
            Some(rule) if concept.instances.is_empty() && witness(self, concept).is_none() => {
                let cause =
                    format!("no `{}` was found that meets its limits and rules", concept.name.text);
                Err(contradiction(&rule.text.site, cause)
                    .help("if there is one, give it as an instance"))
            }
            _ => Ok(()),
        }
    }
}
