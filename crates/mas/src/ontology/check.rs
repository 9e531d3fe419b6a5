//! Whether content means something in the ontology.

use super::{Bound, Concept, Kind, Ontology, Shape};
use crate::Json;
use crate::content::{TYPE_KEY, concept_of, is_same, quoted};

/// What is wrong: the keys that lead to it, innermost first, and the cause.
type Checked = Result<(), (Vec<String>, String)>;

fn wrong(cause: String) -> Checked {
    Err((Vec::new(), cause))
}

fn under(key: impl ToString, checked: Checked) -> Checked {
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

impl Ontology {
    /// Says what is wrong with a message's content, if anything is. It may have none.
    pub fn check(&self, content: &Json) -> Result<(), String> {
        match concept_of(content).map(|name| (name, self.concept(name))) {
            None if content.is_null() => Ok(()),
            None => Err(format!("the content names no concept under `{TYPE_KEY}`")),
            Some((_, Some(concept))) if concept.is_named() => self.check_as(concept, content),
            Some((name, _)) => Err(format!("the ontology has no concept `{name}`")),
        }
    }

    /// The same, for content that need not name its concept.
    pub fn check_as(&self, concept: &Concept, content: &Json) -> Result<(), String> {
        worded(&concept.name.text, self.object(concept, content))
    }

    /// Whether `shape` takes `value`.
    pub fn admits(&self, shape: &Shape, value: &Json) -> bool {
        self.value(shape, value).is_ok()
    }

    fn object(&self, concept: &Concept, content: &Json) -> Checked {
        let Some(given) = content.as_object() else {
            return wrong(format!("is {}, but must be an object", quoted(content)));
        };
        for field in &concept.fields {
            let checked = match given.get(field.name.text.as_str()) {
                Some(value) => self.value(&field.shape, value),
                None if field.is_required => wrong("is missing".into()),
                None => Ok(()),
            };
            under(&field.name.text, checked)?;
        }
        let is_stray = |key: &&String| *key != TYPE_KEY && concept.field(key).is_none();
        if let Some(key) = given.keys().filter(|_| concept.is_closed).find(is_stray) {
            return wrong(format!("has no field `{key}`"));
        }
        match concept.rules.iter().find(|rule| rule.is_broken_by(content)) {
            Some(rule) => wrong(format!("breaks the rule `{}`", rule.text.text)),
            None => Ok(()),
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
            (Kind::Concept(name), Json::Object(_)) => {
                let named = concept_of(value).filter(|_| !name.contains('.')).unwrap_or(name);
                return match self.concept(named).filter(|concept| concept.is_a(name)) {
                    Some(concept) => self.object(concept, value),
                    None => must(format!("be a `{name}`")),
                };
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
