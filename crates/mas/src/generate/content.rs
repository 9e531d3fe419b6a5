//! Content from the ontology: at random, or case by case.

use std::collections::BTreeMap;

use playproof_core::random::Random;
use playproof_protocol::Text;
use serde_json::json;

use super::Draws;
use crate::Json;
use crate::content::TYPE_KEY;
use crate::ontology::{Concept, Kind, Ontology, Shape};

/// How far numbers go where a range is open.
const OPEN_SPAN: f64 = 1000.0;
/// How often content is drawn before its rules count as unmet.
const ATTEMPTS: usize = 300;
/// Below this depth, optional fields are left out and get no cases.
const DEEPEST: usize = 3;
/// The most items or characters that are made, in all and for one value.
const MOST_PARTS: usize = 4_000;
const LONGEST: usize = 1_000;

/// One way to make content of a concept.
#[derive(Clone, Debug)]
pub enum Case {
    /// One of the ontology's own instances.
    Instance(Json),
    /// New valid content.
    Valid,
    /// Valid content with this value, or without the field, at the path.
    Boundary(Vec<Text>, Option<Json>),
    /// The same, where that alone makes it invalid.
    Invalid(Vec<Text>, Option<Json>),
    /// Content whose fields are each right, but which breaks the rule at this place.
    RuleBreak(usize),
}

/// Makes content, and remembers which instances it has used.
#[derive(Clone, Debug, Default)]
pub struct Maker {
    uses: BTreeMap<Text, Vec<u32>>,
    /// Whether a concept inside another is one of its instances, where it has any.
    pub prefers_instances: bool,
    /// Whether numbers are often ones at or near their limits, which rules tend to need.
    is_seeking: bool,
    parts: usize,
}

/// Some content that meets the concept's rules, if a thorough search finds any.
pub(crate) fn witness(ontology: &Ontology, concept: &Concept) -> Option<Json> {
    let (mut maker, mut random) = (Maker::default(), Random::new(0, 0));
    (0..20).find_map(|_| maker.make(ontology, concept, &Case::Valid, &mut Draws::new(&mut random)))
}

/// Every case of a concept: its instances, the edges of each field, and what lies just beyond.
pub fn cases(ontology: &Ontology, concept: &Concept) -> Vec<Case> {
    let instances = concept.instances.iter().map(|(it, _)| Case::Instance(it.clone()));
    let mut cases: Vec<_> = instances.chain([Case::Valid]).collect();
    add_fields(ontology, concept, &[], &mut cases);
    cases.extend((0..concept.rules.len()).map(Case::RuleBreak));
    cases
}

fn add_fields(ontology: &Ontology, concept: &Concept, above: &[Text], cases: &mut Vec<Case>) {
    let path = |key: &str| [above, &[key.into()]].concat();
    for field in concept.fields.iter().take(MOST_PARTS.saturating_sub(cases.len())) {
        let (path, shape) = (path(&field.name.text), &field.shape);
        let without = if field.is_required { Case::Invalid } else { Case::Boundary };
        cases.push(without(path.clone(), None));
        let mut values = edges(ontology, shape);
        values.dedup();
        cases.extend(values.into_iter().map(|value| match ontology.admits(shape, &value) {
            true => Case::Boundary(path.clone(), Some(value)),
            false => Case::Invalid(path.clone(), Some(value)),
        }));
        let single = if let Kind::Several(_) = &shape.kind { &usual_item(shape) } else { shape };
        for inner in narrowest(ontology, single).into_iter().filter(|_| path.len() < DEEPEST) {
            add_fields(ontology, inner, &path, cases);
        }
    }
    if concept.is_closed {
        cases.push(Case::Invalid(path("unexpected"), Some(1.into())));
    }
}

/// The shape of a list's first item.
pub(super) fn usual_item(shape: &Shape) -> Shape {
    let needed = shape.quotas.iter().find(|it| it.least > 0).and_then(|it| shape.item_for(it));
    needed.or_else(|| shape.item().cloned()).unwrap_or_default()
}

/// The concepts that an object must be, without those that another of them descends from.
fn narrowest<'a>(ontology: &'a Ontology, shape: &Shape) -> Vec<&'a Concept> {
    let all: Vec<_> = shape.concepts().filter_map(|it| ontology.concept(it)).collect();
    let is_above = |name: &Text| all.iter().any(|it| it.name.text != *name && it.is_a(name));
    all.iter().copied().filter(|it| !is_above(&it.name.text)).collect()
}

/// Adds to an object what another has, at any depth.
fn merge(content: &mut Json, other: Json) {
    if let (Json::Object(own), Json::Object(others)) = (content, other) {
        for (key, value) in others {
            merge(own.entry(key).or_insert_with(|| value.clone()), value);
        }
    }
}

/// The values on both sides of each limit, and one of another type.
fn edges(ontology: &Ontology, shape: &Shape) -> Vec<Json> {
    let lengths = [
        shape.shortest.checked_sub(1),
        Some(shape.shortest),
        shape.longest,
        shape.longest.map(|it| it.saturating_add(1)),
    ];
    let lengths = lengths.into_iter().flatten().filter(|length| *length <= LONGEST);
    let lists = |item: &Shape| {
        let one = Maker::default().value(
            ontology,
            item,
            DEEPEST,
            &mut Draws::new(&mut Random::new(0, 0)),
        );
        lengths.clone().map(|length| Json::from(vec![one.clone(); length])).collect::<Vec<_>>()
    };
    let mut values = match (&shape.choices, &shape.kind) {
        (Some(choices), _) => choices.iter().cloned().chain([json!("none of these")]).collect(),
        (_, Kind::Bool) => vec![json!(false), json!(true)],
        (_, Kind::Whole | Kind::Number) => {
            let is_whole = matches!(shape.kind, Kind::Whole);
            let [least, greatest] = shape.ends();
            let beyond = |end: f64, sign: f64| {
                end + sign * if is_whole { 1.0 } else { end.abs().max(1.0) * 1e-6 }
            };
            let [low, high] = span(shape);
            let numbers = [
                least.map(|it| beyond(it, -1.0)),
                Some(low),
                (low < 0.0 && high > 0.0).then_some(0.0),
                Some(high),
                greatest.map(|it| beyond(it, 1.0)),
            ];
            let fraction = is_whole.then(|| json!(low + 0.5));
            numbers.into_iter().flatten().map(|it| number(it, is_whole)).chain(fraction).collect()
        }
        (_, Kind::Text) => lengths.clone().map(|length| "a".repeat(length).into()).collect(),
        (_, Kind::List(item)) => lists(item),
        (_, Kind::Several(_)) if shape.longest == Some(1) => {
            return edges(ontology, &usual_item(shape));
        }
        (_, Kind::Several(_)) => {
            let item = usual_item(shape);
            [edges(ontology, &item), lists(&item)].concat()
        }
        (_, Kind::Any | Kind::Concept(_)) => Vec::new(),
    };
    values.push(if matches!(shape.kind, Kind::Text) { json!(7) } else { json!("seven") });
    values.extend(shape.is_nullable.then_some(Json::Null));
    values
}

fn span(shape: &Shape) -> [f64; 2] {
    match shape.ends() {
        [Some(least), Some(greatest)] => [least, greatest],
        [Some(least), None] => [least, least + OPEN_SPAN],
        [None, Some(greatest)] => [greatest - OPEN_SPAN, greatest],
        [None, None] => [-OPEN_SPAN, OPEN_SPAN],
    }
}

fn number(number: f64, is_whole: bool) -> Json {
    if is_whole { (number as i64).into() } else { number.into() }
}

/// Sets or removes the value at `path`, unless something on the way isn't there.
fn put(content: &mut Json, path: &[Text], value: &Option<Json>) -> Option<()> {
    let (last, above) = path.split_last()?;
    let owner =
        above.iter().try_fold(content, |it, key| it.get_mut(key.as_str()))?.as_object_mut()?;
    match value {
        Some(value) => owner.insert(last.to_string(), value.clone()),
        None => owner.remove(last.as_str()),
    };
    Some(())
}

impl Maker {
    /// Content for the case, unless the concept's rules leave none.
    pub fn make(
        &mut self,
        ontology: &Ontology,
        concept: &Concept,
        case: &Case,
        draws: &mut Draws<'_>,
    ) -> Option<Json> {
        let is_valid = |content: &Json| ontology.check_as(concept, content).is_ok();
        let attempt = |attempt: usize| {
            (self.is_seeking, self.parts) = (attempt >= ATTEMPTS / 3, 0);
            let mut content = match case {
                Case::Instance(instance) => instance.clone(),
                // Only an instance can be sure to match a pattern.
                _ if attempt % 50 == 49 => self
                    .instance(concept, draws)
                    .unwrap_or_else(|| self.object(ontology, concept, 0, draws)),
                _ => self.object(ontology, concept, 0, draws),
            };
            let is_wanted = match case {
                Case::Instance(_) | Case::Valid => is_valid(&content),
                Case::Boundary(path, value) => {
                    put(&mut content, path, value).is_some() && is_valid(&content)
                }
                Case::Invalid(path, value) => {
                    is_valid(&content)
                        && put(&mut content, path, value).is_some()
                        && !is_valid(&content)
                }
                Case::RuleBreak(rule) => concept.rules[*rule].is_broken_by(&content),
            };
            if concept.is_named() {
                content
                    .as_object_mut()?
                    .entry(TYPE_KEY)
                    .or_insert(concept.name.text.as_str().into());
            }
            is_wanted.then_some(content)
        };
        (0..ATTEMPTS).find_map(attempt)
    }

    fn instance(&mut self, concept: &Concept, draws: &mut Draws<'_>) -> Option<Json> {
        let uses = self
            .uses
            .entry(concept.name.text.clone())
            .or_insert_with(|| vec![0; concept.instances.len()]);
        draws.least_used(uses).map(|place| concept.instances[place].0.clone())
    }

    fn object(
        &mut self,
        ontology: &Ontology,
        concept: &Concept,
        depth: usize,
        draws: &mut Draws<'_>,
    ) -> Json {
        let mut object = serde_json::Map::new();
        for field in &concept.fields {
            if field.is_required || (depth < DEEPEST && draws.fraction() >= 0.25) {
                object.insert(
                    field.name.text.to_string(),
                    self.value(ontology, &field.shape, depth + 1, draws),
                );
            }
        }
        if concept.declares_tag {
            object.insert(TYPE_KEY.into(), concept.name.text.as_str().into());
        }
        object.into()
    }

    fn value(
        &mut self,
        ontology: &Ontology,
        shape: &Shape,
        depth: usize,
        draws: &mut Draws<'_>,
    ) -> Json {
        self.parts += 1;
        if self.parts > MOST_PARTS || (shape.is_nullable && depth > DEEPEST) {
            return Json::Null;
        }
        if let Some(choices) = &shape.choices {
            return draws.pick(choices).cloned().unwrap_or_default();
        }
        if let Some(sample) = shape.sample.filter(|it| ontology.admits(shape, &(*it).into())) {
            return sample.into();
        }
        let mut length = |usual: usize| {
            let longest =
                shape.longest.unwrap_or(shape.shortest.saturating_add(usual)).min(LONGEST);
            shape.shortest.min(LONGEST) + draws.below(longest.saturating_sub(shape.shortest) + 1)
        };
        match &shape.kind {
            Kind::Bool => (draws.fraction() < 0.5).into(),
            Kind::Any | Kind::Whole | Kind::Number => {
                let ([low, high], is_whole) = (span(shape), !matches!(shape.kind, Kind::Number));
                let (fraction, top) = (draws.fraction(), high + f64::from(is_whole));
                let mut drawn = low * (1.0 - fraction) + top * fraction;
                if self.is_seeking {
                    let near = [drawn, low, low + 1.0, low + 2.0, 0.0, 1.0, high - 1.0, high];
                    drawn = near[draws.below(near.len())];
                }
                number(if is_whole { drawn.floor() } else { drawn }.min(high).max(low), is_whole)
            }
            Kind::Text => {
                let letters = 0..length(8);
                letters.map(|_| char::from(b'a' + draws.below(26) as u8)).collect::<String>().into()
            }
            Kind::Concept(_) => {
                let made = narrowest(ontology, shape).into_iter().map(|concept| {
                    let known = self.prefers_instances && !self.is_seeking;
                    let instance = known.then(|| self.instance(concept, draws)).flatten();
                    instance.unwrap_or_else(|| self.object(ontology, concept, depth, draws))
                });
                let merged = made.reduce(|mut all, other| {
                    merge(&mut all, other);
                    all
                });
                merged.unwrap_or_default()
            }
            Kind::Several(item) if shape.quotas.iter().any(|it| it.least > 0) => {
                let mut items = Vec::new();
                for quota in &shape.quotas {
                    let Some(own) = shape.item_for(quota) else { continue };
                    let had = items.iter().filter(|it| ontology.admits(&own, it)).count();
                    for _ in had..quota.least.min(LONGEST) {
                        let mut value = self.value(ontology, &own, depth, draws);
                        if let (Some(given), [only]) =
                            (value.as_object_mut(), &narrowest(ontology, &own)[..])
                        {
                            given.entry(TYPE_KEY).or_insert(only.name.text.as_str().into());
                        }
                        items.push(value);
                    }
                }
                while items.len() < shape.shortest.min(LONGEST) {
                    items.push(self.value(ontology, item, depth, draws));
                }
                if items.len() == 1 { items.remove(0) } else { items.into() }
            }
            Kind::Several(item) if shape.shortest <= 1 => self.value(ontology, item, depth, draws),
            Kind::List(item) | Kind::Several(item) => {
                let length = if depth > DEEPEST {
                    shape.shortest.min(LONGEST)
                } else {
                    length(3).min(shape.shortest + 20)
                };
                (0..length).map(|_| self.value(ontology, item, depth + 1, draws)).collect()
            }
        }
    }
}
