//! A project's own phrases: lines of `it is {x} scared => it believes fear is greater than {x}`.

use std::sync::Arc;

use playproof_input::{Diagnostic, Source};

use crate::Result;
use crate::template::Template;

const MOST_PHRASES: usize = 2000;

/// The phrases that a feature file may use.
#[derive(Default)]
pub struct Phrases(Vec<Phrase>);

struct Phrase {
    wording: String,
    template: Template,
    meaning: Template,
}

impl Phrases {
    /// Adds those of a `.phrases` file.
    pub fn add(&mut self, source: &Arc<Source>) -> Result<()> {
        const HELP: &str = "write `it is scared => it believes fear is greater than 0.5`";
        let mut start = 0;
        for line in source.text.split('\n') {
            let span = start..start + line.len();
            start = span.end + 1;
            let error = |cause: String| Diagnostic::error(cause).at(source, span.clone());
            if line.trim().is_empty() || line.trim_start().starts_with('#') {
                continue;
            }
            let sides = line.split_once("=>").map(|(left, right)| (tidy(left), right.trim()));
            let Some((wording, meaning)) = sides.filter(|(a, b)| !a.is_empty() && !b.is_empty())
            else {
                return Err(error("expected a phrase, `=>` and its meaning".to_owned()).help(HELP));
            };
            let template = Template::for_matching(&wording).map_err(error)?;
            let meaning = Template::new(meaning).map_err(error)?;
            if let Some(name) = meaning.names().find(|name| template.place(name).is_none()) {
                return Err(error(format!("the phrase has no `{{{name}}}`")));
            }
            if self.0.iter().any(|other| other.wording == wording) {
                return Err(error(format!("`{wording}` is defined twice")));
            }
            if self.0.len() == MOST_PHRASES {
                return Err(error(format!("this is past the limit of {MOST_PHRASES} phrases")));
            }
            self.0.push(Phrase { wording, template, meaning });
        }
        Ok(())
    }

    /// The meaning of the phrase that `text` is. Of several, the one with most fixed text wins.
    pub(crate) fn expand(&self, text: &str) -> Option<String> {
        let text = tidy(text);
        let mut values = Vec::new();
        let fitting = self.0.iter().rev().filter(|it| it.template.split(&text, &mut values));
        let phrase = fitting.max_by_key(|phrase| phrase.template.fixed_length())?;
        phrase.template.split(&text, &mut values);
        Some(phrase.meaning.fill(|name| phrase.template.place(name).map_or("", |at| values[at])))
    }

    /// Whether `text` is the first words of a phrase.
    pub(crate) fn begins(&self, text: &str) -> bool {
        let typed: Vec<&str> = text.split_whitespace().collect();
        self.wordings().any(|wording| {
            let mut words = wording.split(' ');
            typed
                .iter()
                .all(|it| words.next().is_some_and(|word| word == *it || word.contains('{')))
                && words.next().is_some()
        })
    }

    pub(crate) fn wordings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|phrase| phrase.wording.as_str())
    }
}

/// Single spaces, and `It` as the grammar hands it on.
fn tidy(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    text.strip_prefix("It ").map_or_else(|| text.clone(), |rest| format!("it {rest}"))
}
