//! Gherkin, with Cucumber's syntax and spoken languages.
//!
//! It differs in two ways. A step may continue on the next line, and a line that was meant as a
//! step or a heading is an error where Cucumber would read it as description.

mod dialect;
mod line;
mod outline;
mod parser;
mod slips;
mod tags;

use std::sync::Arc;

use playproof_input::{Source, Span};

pub use parser::parse;
pub use tags::TagFilter;

/// What the parser needs to know about the steps that a project can write.
pub trait Vocabulary {
    /// Whether the step `text` goes on with the line `next`.
    fn continues(&self, text: &str, next: &str) -> bool;

    /// Whether `text` reads like a step without its keyword.
    fn resembles_step(&self, text: &str) -> bool;
}

/// A feature file, with its backgrounds and outlines written out.
#[derive(Debug)]
pub struct Feature {
    /// The file.
    pub source: Arc<Source>,
    /// What follows `Feature:`.
    pub name: String,
    /// The story itself: as whom, what and why.
    pub description: String,
    /// One for each plain scenario and each row of examples.
    pub scenarios: Vec<Scenario>,
    /// Outlines and `Examples:` without a row, which stand for no scenario.
    pub unfilled: Vec<Span>,
}

/// One scenario.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    /// Its name, with placeholders filled in.
    pub name: String,
    /// The prose under its heading.
    pub description: String,
    /// The rule that it belongs to.
    pub rule: Option<String>,
    /// Its own tags and those it inherits, each with its `@`.
    pub tags: Vec<String>,
    /// Its heading, or its row of examples.
    pub span: Span,
    /// The line of that.
    pub line: u64,
    /// That row's values by column.
    pub example: Vec<(String, String)>,
    /// The backgrounds' steps, then its own.
    pub steps: Vec<Step>,
}

/// One step.
#[derive(Clone, Debug)]
pub struct Step {
    /// What its keyword means.
    pub role: Role,
    /// The keyword as written, with any space after it.
    pub keyword: &'static str,
    /// What follows the keyword, with wrapped lines joined and placeholders filled in.
    pub text: String,
    /// Where it is written.
    pub span: Span,
    /// The data table under it.
    pub table: Vec<Vec<String>>,
    /// The doc string under it.
    pub doc_string: Option<String>,
}

/// What a step's keyword means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A precondition.
    Given,
    /// The trigger.
    When,
    /// An outcome.
    Then,
    /// `And`, `But` or `*`: the same as the step before.
    And,
}
