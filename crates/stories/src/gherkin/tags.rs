//! Cucumber's tag expressions: `@smoke and not (@slow or @wip)`.

use std::iter::Peekable;
use std::str::{FromStr, SplitWhitespace};

const DEEPEST: usize = 64;

/// A condition on a scenario's tags.
#[derive(Clone, Debug)]
pub struct TagFilter(Node);

#[derive(Clone, Debug)]
enum Node {
    Tag(String),
    Not(Box<Node>),
    All(Vec<Node>),
    Any(Vec<Node>),
}

type Words<'a> = Peekable<SplitWhitespace<'a>>;

impl TagFilter {
    /// Whether a scenario with these tags is chosen.
    pub fn admits(&self, tags: &[String]) -> bool {
        self.0.admits(tags)
    }

    /// The tags that it names.
    pub fn tags(&self) -> Vec<&str> {
        let (mut tags, mut waiting) = (Vec::new(), vec![&self.0]);
        while let Some(node) = waiting.pop() {
            match node {
                Node::Tag(tag) => tags.push(tag.as_str()),
                Node::Not(inner) => waiting.push(inner),
                Node::All(parts) | Node::Any(parts) => waiting.extend(parts.iter().rev()),
            }
        }
        tags
    }
}

impl Node {
    fn admits(&self, tags: &[String]) -> bool {
        match self {
            Self::Tag(tag) => tags.contains(tag),
            Self::Not(inner) => !inner.admits(tags),
            Self::All(parts) => parts.iter().all(|part| part.admits(tags)),
            Self::Any(parts) => parts.iter().any(|part| part.admits(tags)),
        }
    }
}

impl FromStr for TagFilter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let spaced = text.replace('(', " ( ").replace(')', " ) ");
        let mut words = spaced.split_whitespace().peekable();
        let node = alternatives(&mut words, 0)?;
        words.next().map_or(Ok(Self(node)), |word| Err(expected("`and` or `or`", Some(word))))
    }
}

fn alternatives(words: &mut Words, depth: usize) -> Result<Node, String> {
    let mut any = Vec::new();
    while any.is_empty() || words.next_if_eq(&"or").is_some() {
        let mut all = vec![operand(words, depth)?];
        while words.next_if_eq(&"and").is_some() {
            all.push(operand(words, depth)?);
        }
        any.push(Node::All(all));
    }
    Ok(Node::Any(any))
}

fn operand(words: &mut Words, depth: usize) -> Result<Node, String> {
    match words.next() {
        _ if depth > DEEPEST => Err(format!("it nests deeper than the limit of {DEEPEST}")),
        Some("not") => Ok(Node::Not(Box::new(operand(words, depth + 1)?))),
        Some("(") => {
            let inner = alternatives(words, depth + 1)?;
            words.next_if_eq(&")").map(|_| inner).ok_or_else(|| expected("`)`", words.next()))
        }
        found @ (None | Some(")" | "and" | "or")) => Err(expected("a tag", found)),
        Some(tag) if tag.contains(',') => Err("join tags with `or` or `and`".to_owned()),
        Some(tag) => Ok(Node::Tag(format!("@{}", tag.trim_start_matches('@')))),
    }
}

fn expected(what: &str, found: Option<&str>) -> String {
    format!("expected {what}, found {}", found.map_or("the end".into(), |it| format!("`{it}`")))
}
