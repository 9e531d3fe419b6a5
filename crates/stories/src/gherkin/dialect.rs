//! The keywords of one spoken language.

use super::Role;

const LANGUAGES: &str = include_str!("languages.tsv");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Feature,
    Rule,
    Background,
    Scenario,
    Examples,
}

pub(super) struct Dialect {
    pub headings: Vec<(&'static str, Heading)>,
    /// Longest first, as one keyword may begin another.
    pub steps: Vec<(&'static str, Role)>,
}

impl Dialect {
    pub fn english() -> Self {
        Self::of("en").expect("the table has English")
    }

    pub fn of(code: &str) -> Option<Self> {
        use Heading::{Background, Examples, Feature, Rule, Scenario};
        let row = rows().find(|row| row.split('\t').next() == Some(code))?;
        let mut columns = row.split('\t').skip(1).map(|column| column.split_terminator('|'));
        let headings = ([Feature, Rule, Background, Scenario, Examples].into_iter())
            .zip(&mut columns)
            .flat_map(|(heading, words)| words.map(move |word| (word, heading)))
            .collect();
        let mut steps: Vec<_> = ([Role::Given, Role::When, Role::Then, Role::And].into_iter())
            .zip(columns)
            .flat_map(|(role, words)| words.map(move |word| (word, role)))
            .chain([("* ", Role::And)])
            .collect();
        steps.sort_by_key(|(word, _)| std::cmp::Reverse(word.len()));
        Some(Self { headings, steps })
    }

    pub fn codes() -> impl Iterator<Item = &'static str> {
        rows().filter_map(|row| row.split('\t').next())
    }
}

fn rows() -> impl Iterator<Item = &'static str> {
    LANGUAGES.lines().filter(|line| !line.starts_with('#'))
}
