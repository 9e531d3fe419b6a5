//! `persona NAME(weight = value, ...)`, and the tests that are played as one.

use playproof_experience::persona::{BUILT_IN, Persona, WEIGHTS};
use playproof_input::{Diagnostic, suggestion};
use playproof_protocol::Text;

use crate::script::{TestSyntax, literal};
use crate::syntax::ast::{Call, Definition, Name};
use crate::{Result, Script, error_at};

pub(crate) fn declared(call: Call) -> Result<Definition<Persona>> {
    if let Some(arg) = call.args.first() {
        return Err(error_at(&arg.site, "expected a weight, such as `curiosity = 0.8`"));
    }
    let mut weights = Persona::EXPERT.weights();
    for (key, term) in &call.options {
        let Some(place) = WEIGHTS.iter().position(|name| key.text == *name) else {
            return Err(error_at(&key.site, format!("a persona has no weight `{}`", key.text))
                .help(suggestion(&key.text, WEIGHTS)));
        };
        let weight = literal(term)?.as_f64().filter(|it| (0.0..=1.0).contains(it));
        weights[place] = weight.ok_or_else(|| error_at(&term.site, "a weight is from 0 to 1"))?;
    }
    Ok(Definition { name: call.name, params: Vec::new(), body: Persona::of(weights) })
}

/// One test for each persona, or with none, the test itself.
pub(crate) fn played_as(test: TestSyntax, personas: Vec<Name>) -> Vec<TestSyntax> {
    if personas.is_empty() {
        return vec![test];
    }
    let version = |persona: Name| {
        let text = format!("{} [{}]", test.name.text, persona.text).into();
        TestSyntax {
            name: Name { text, ..test.name.clone() },
            persona: Some(persona),
            ..test.clone()
        }
    };
    personas.into_iter().map(version).collect()
}

impl Script {
    /// The persona that the script declares under this name, or else the built-in one.
    pub fn persona(&self, name: &str) -> Result<Persona> {
        let built_in = BUILT_IN.iter().find(|it| it.0 == name).map(|it| it.1);
        self.personas.get(name).map(|it| it.body).or(built_in).ok_or_else(|| {
            let names = self.personas.keys().map(Text::as_str).chain(BUILT_IN.map(|it| it.0));
            Diagnostic::error(format!("there is no persona `{name}`")).help(suggestion(name, names))
        })
    }
}
