//! Whether content means something in the ontology.

use playproof_protocol::Text;

use super::schema::ROOT;
use super::{Bound, Concept, Kind, Ontology, Property, Quota, Shape};
use crate::Json;
use crate::content::{TYPE_KEY, concept_of, is_same, quoted};

/// What is wrong: the keys that lead to it, innermost first, and the cause.
pub type Checked = Result<(), (Vec<String>, String)>;

fn wrong(cause: String) -> Checked {
    Err((Vec::new(), cause))
}

pub fn under(key: impl ToString, checked: Checked) -> Checked {
    checked.map_err(|(mut path, cause)| {
        path.push(key.to_string());
        (path, cause)
    })
}

fn worded(root: &str, checked: Checked) -> Result<(), String> {
    under(root, checked).map_err(|(mut path, cause)| {
        path.reverse();
        format!("`{}` {cause}", path.join("."))
    })
}

pub fn rules(concept: &Concept, content: &Json) -> Checked {
    match concept.rules.iter().find(|rule| !rule.is_in_schema && rule.is_broken_by(content)) {
        Some(rule) => wrong(format!("breaks the rule `{}`", rule.text.text)),
        None => Ok(()),
    }
}

impl Ontology {
    /// Says what is wrong with a message's content, if anything is. It may have none.
    pub fn check(&self, content: &Json) -> Result<(), String> {
        match concept_of(content).map(|name| (name, self.concept(name))) {
            None if content.is_null() => Ok(()),
            None => Err(format!("the content names no concept under `{TYPE_KEY}`")),
            Some((_, Some(concept))) if concept.is_named() => {
                self.check_as(concept, content)?;
                let Some(validator) = &self.validator else { return Ok(()) };
                worded(&concept.name.text, validator.check(ROOT, &self.plain(concept, content)))
            }
            Some((name, _)) => Err(format!("the ontology has no concept `{name}`")),
        }
    }

    /// The same, for content that need not name its concept.
    pub fn check_as(&self, concept: &Concept, content: &Json) -> Result<(), String> {
        let checked = match &self.validator {
            Some(validator) => self.validated(validator, concept, content),
            None => self.object(concept, content),
        };
        worded(&concept.name.text, checked)
    }

    /// Whether `shape` takes `value`.
    pub fn admits(&self, shape: &Shape, value: &Json) -> bool {
        self.value(shape, value).is_ok()
    }

    /// The concept that an object in a field of the concept `wanted` says it is, if it says.
    pub(super) fn claimed<'a>(&self, wanted: &str, value: &'a Json) -> Option<&'a str> {
        let has_own_type = self.concept(wanted).is_some_and(|it| it.field(TYPE_KEY).is_some());
        concept_of(value).filter(|_| !wanted.contains('.') && !has_own_type)
    }

    /// Judges by a concept's fields and rules, as OWL is judged.
    fn object(&self, concept: &Concept, content: &Json) -> Checked {
        let Some(given) = content.as_object() else {
            return wrong(format!("is {}, but must be an object", quoted(content)));
        };
        for field in &concept.fields {
            let checked = match given.get(field.name.text.as_str()) {
                Some(value)
                    if !(value.is_null() && field.is_required && self.validator.is_none()) =>
                {
                    self.value(&field.shape, value)
                }
                _ if field.is_required => wrong("is missing".into()),
                _ => Ok(()),
            };
            under(&field.name.text, checked)?;
        }
        self.other_keys(Some(concept), content)?;
        rules(concept, content)
    }

    /// Judges the keys that are no fields of the concept by the properties of their names.
    fn other_keys(&self, concept: Option<&Concept>, content: &Json) -> Checked {
        let is_other =
            |key: &str| key != TYPE_KEY && concept.is_none_or(|it| it.field(key).is_none());
        for (key, value) in content.as_object().into_iter().flatten().filter(|it| is_other(it.0)) {
            // Properties of several vocabularies may share a name, and then any of them will do.
            let named = self.properties.iter().filter(|it| it.field.name.text == key);
            let judged = named.map(|it| self.property(it, concept, value));
            under(key, judged.reduce(Result::or).unwrap_or(Ok(())))?;
        }
        Ok(())
    }

    fn property(&self, property: &Property, owner: Option<&Concept>, value: &Json) -> Checked {
        let own = owner.map_or("", |it| it.name.text.as_str());
        let is_barred = |class: &Text| self.disjoint_pair([own, class.as_str()]).is_some();
        match property.domains.iter().find(|union| union.iter().all(is_barred)) {
            Some(union) => {
                wrong(format!("belongs to a `{}`, which no `{own}` is", union.join("` or `")))
            }
            None => self.value(&property.field.shape, value),
        }
    }

    /// Judges an object or the name of an individual, which must be of all concepts of `shape`.
    fn individual(&self, shape: &Shape, value: &Json) -> Checked {
        let mut judged = Vec::new();
        for wanted in shape.concepts() {
            let refuse = || {
                wrong(format!(
                    "is {}, but must be {}",
                    quoted(value),
                    Kind::Concept(wanted.clone())
                ))
            };
            if let Some(name) = value.as_str() {
                let mut classes = self.individuals.get(name).into_iter().flatten();
                match classes.any(|it| self.concept(it).is_some_and(|it| it.is_a(wanted))) {
                    true => continue,
                    false => return refuse(),
                }
            }
            let named = self.claimed(wanted, value).unwrap_or(wanted);
            match self.concept(named).filter(|it| it.is_a(wanted)) {
                Some(_) if judged.contains(&named) => {}
                Some(concept) => self.object(concept, value).map(|()| judged.push(named))?,
                None => return refuse(),
            }
        }
        Ok(())
    }

    /// Judges how many of `items`, which are each right for `shape`, count toward the quota.
    fn quota(&self, shape: &Shape, quota: &Quota, items: &[Json]) -> Checked {
        let judged: Vec<_> = items.iter().map(|it| self.value(&quota.item, it)).collect();
        let fitting = || items.iter().zip(&judged).filter(|it| it.1.is_ok()).map(|it| it.0);
        // An object that names no concept may be of the class, but is only known to be by its range.
        let ranges =
            || shape.item().into_iter().flat_map(Shape::concepts).filter_map(|it| self.concept(it));
        let is_implied = quota.item.concepts().all(|class| ranges().any(|it| it.is_a(class)));
        let is_sure = |it: &&Json| is_implied || !it.is_object() || concept_of(it).is_some();
        let (possible, sure) = (fitting().count(), fitting().filter(is_sure).count());
        let what = match (&quota.item.choices, &quota.item.kind) {
            (Some(choices), _) => format!("one of {}", quoted(&choices.clone().into())),
            (_, kind @ Kind::Concept(_)) => kind.to_string(),
            _ => "in the restricted range".into(),
        };
        match (quota.most, &judged[..]) {
            (_, [Err(why)]) if quota.least > 0 => Err(why.clone()),
            _ if possible < quota.least => {
                wrong(format!("has {possible} values that are {what}, but needs {}", quota.least))
            }
            (Some(most), _) if sure > most => {
                wrong(format!("has {sure} values that are {what}, but may have {most}"))
            }
            _ => Ok(()),
        }
    }

    fn value(&self, shape: &Shape, value: &Json) -> Checked {
        let must = |be: String| wrong(format!("is {}, but must {be}", quoted(value)));
        if let Some(choices) = &shape.choices
            && !choices.iter().any(|choice| is_same(choice, value))
        {
            return must(format!("be one of {}", quoted(&choices.clone().into())));
        }
        let length = match (&shape.kind, value) {
            (_, Json::Null) if shape.is_nullable => return Ok(()),
            (Kind::Concept(_), Json::Object(_) | Json::String(_)) => {
                self.individual(shape, value).map(|()| None)?
            }
            (Kind::Any, Json::Object(_)) if self.validator.is_none() => {
                match concept_of(value).and_then(|it| self.concept(it)) {
                    Some(concept) => self.object(concept, value).map(|()| None)?,
                    None => self.other_keys(None, value).map(|()| None)?,
                }
            }
            (Kind::List(item) | Kind::Several(item), Json::Array(items)) => {
                (0..).zip(items).try_for_each(|(place, it)| under(place, self.value(item, it)))?;
                Some(items.len())
            }
            (Kind::Several(item), _) => self.value(item, value).map(|()| Some(1))?,
            (Kind::Any, Json::Array(items)) => Some(items.len()),
            (Kind::Text | Kind::Any, Json::String(text)) => {
                if let Some(pattern) = shape.patterns.iter().find(|it| !it.is_match(text)) {
                    return must(format!("match `{pattern}`"));
                }
                Some(text.chars().count())
            }
            (Kind::Whole, _) if value.as_f64().is_some_and(|it| it.fract() == 0.0) => None,
            (Kind::Any, _) | (Kind::Bool, Json::Bool(_)) | (Kind::Number, Json::Number(_)) => None,
            (kind, _) => return must(format!("be {kind}")),
        };
        if let Some(form) = shape.forms.iter().find(|it| !value.is_null() && !(it.takes)(value)) {
            return must(format!("be {}", form.name));
        }
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        shape.quotas.iter().try_for_each(|it| self.quota(shape, it, items))?;
        match (length, shape.longest) {
            (Some(length), _) if length < shape.shortest => {
                return must(format!("have a length of at least {}", shape.shortest));
            }
            (Some(length), Some(longest)) if length > longest => {
                return must(format!("have a length of at most {longest}"));
            }
            _ => {}
        }
        let ends =
            [(shape.low, 1.0, ["at least", "above"]), (shape.high, -1.0, ["at most", "below"])];
        for (bound, sign, words) in ends {
            if let (Some(Bound { at, is_exclusive }), Some(number)) = (bound, value.as_f64())
                && (number * sign < at * sign || (is_exclusive && number == at))
            {
                return must(format!("be {} {at}", words[usize::from(is_exclusive)]));
            }
        }
        Ok(())
    }
}
