//! Judging content by JSON Schema, and by what we add to it: rules, and the key that names a concept.

use playproof_protocol::Text;

use super::Validator;
use crate::Json;
use crate::content::{TYPE_KEY, concept_of};
use crate::ontology::check::{Checked, rules, under};
use crate::ontology::{Concept, Ontology, Shape};

impl Ontology {
    /// The concepts that an object in a field of JSON Schema must be. There, a `type` that names
    /// no narrower concept is a key like any other.
    fn concepts_in(&self, shape: &Shape, value: &Json) -> Vec<&Concept> {
        let narrowest = |wanted: &Text| {
            let claimed = self.claimed(wanted, value).and_then(|it| self.concept(it));
            claimed.filter(|it| it.is_a(wanted)).or(self.concept(wanted))
        };
        let mut concepts: Vec<_> = shape.concepts().filter_map(narrowest).collect();
        concepts.dedup_by_key(|it| it.name.text.clone());
        concepts
    }

    /// The content as its schema expects it, with or without the keys that name concepts.
    pub(in crate::ontology) fn plain(&self, concept: &Concept, content: &Json) -> Json {
        let mut plain = content.clone();
        if let Some(given) = plain.as_object_mut().filter(|_| concept.declares_tag) {
            given.entry(TYPE_KEY).or_insert(concept.name.text.as_str().into());
        }
        self.remove_tags(concept, &mut plain);
        plain
    }

    fn remove_tags(&self, concept: &Concept, content: &mut Json) {
        let is_declared = concept.declares_tag || concept.field(TYPE_KEY).is_some();
        let is_tagged = concept_of(content).is_some_and(|it| concept.is_a(it));
        let Some(given) = content.as_object_mut() else { return };
        if is_tagged && concept.limits_keys && !is_declared {
            given.remove(TYPE_KEY);
        }
        for field in &concept.fields {
            let mut open =
                Vec::from_iter(given.get_mut(&*field.name.text).map(|it| (&field.shape, it)));
            while let Some((shape, value)) = open.pop() {
                match (shape.item(), value) {
                    (Some(item), Json::Array(items)) => {
                        open.extend(items.iter_mut().map(|it| (item, it)))
                    }
                    (_, value) => self
                        .concepts_in(shape, value)
                        .iter()
                        .for_each(|it| self.remove_tags(it, value)),
                }
            }
        }
    }

    /// Judges by JSON Schema, and then by the rules.
    pub(in crate::ontology) fn validated(
        &self,
        validator: &Validator,
        concept: &Concept,
        content: &Json,
    ) -> Checked {
        validator.check(&concept.name.text, &self.plain(concept, content))?;
        self.rules_within(validator, concept, content)
    }

    fn rules_within(&self, validator: &Validator, concept: &Concept, content: &Json) -> Checked {
        for field in &concept.fields {
            if let Some(value) = content.get(field.name.text.as_str()) {
                under(&field.name.text, self.rules_of_value(validator, &field.shape, value))?;
            }
        }
        rules(concept, content)
    }

    fn rules_of_value(&self, validator: &Validator, shape: &Shape, value: &Json) -> Checked {
        match (shape.item(), value) {
            (Some(item), Json::Array(items)) => (0..)
                .zip(items)
                .try_for_each(|(place, it)| under(place, self.rules_of_value(validator, item, it))),
            (_, Json::Object(_)) => self.concepts_in(shape, value).into_iter().try_for_each(|it| {
                match shape.concepts().any(|wanted| *wanted == it.name.text) {
                    true => self.rules_within(validator, it, value),
                    false => self.validated(validator, it, value),
                }
            }),
            _ => Ok(()),
        }
    }
}
