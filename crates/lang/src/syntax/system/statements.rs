//! Statements about messages, and those that give a test case its structure.

use super::super::lexer::Kind;
use super::super::parser::Parser;
use super::{Clauses, Pattern, SystemStatement as S};
use crate::{Result, error_at};

pub const SYSTEM_STATEMENTS: [&str; 11] = [
    "tell",
    "reply",
    "expect",
    "mock",
    "require",
    "ensure",
    "teardown",
    "todo",
    "minimize",
    "maximize",
    "challenge",
];

impl Parser<'_> {
    /// Whether one of these statements starts here, rather than a call of a goal of the same name.
    pub fn is_at_system_statement(&self) -> bool {
        let here = self.here();
        SYSTEM_STATEMENTS.contains(&self.peek())
            && !here.source.text[here.span.end..].starts_with('(')
    }

    pub fn system_statement(&mut self) -> Result<S> {
        let (start, word) = (self.here(), self.one_of(&SYSTEM_STATEMENTS)?);
        Ok(match word {
            "tell" | "reply" => {
                let is_reply = word == "reply";
                let words: &[_] =
                    if is_reply { &["after"] } else { &["from", "to", "in", "by", "after"] };
                let performative = self.performative()?.text;
                let has_content = !self.is_at_end_of_statement() && !words.contains(&self.peek());
                let content = has_content.then(|| self.term()).transpose()?;
                let clauses = self.clauses(words)?;
                if !is_reply && (clauses.get("from").is_none() || clauses.get("to").is_none()) {
                    return Err(error_at(&self.since(&start), "`tell` needs `from` and `to`")
                        .help("write `tell request Move(x = 3) from \"boss\" to \"robot1\"`"));
                }
                S::Say { is_reply, performative, content, clauses }
            }
            "expect" => S::Expect(self.pattern(&["from", "to", "in", "where", "within"])?),
            "mock" => {
                let (agents, mut rules) =
                    (self.several(|it| it.string("an agent's name"))?, Vec::new());
                if self.peek() == "{" {
                    self.members(|parser| {
                        parser.expect("on")?;
                        rules.push((parser.pattern(&["from", "in", "where"])?, parser.block()?));
                        Ok(())
                    })?;
                }
                S::Mock(agents, rules)
            }
            "require" => S::Require(self.term()?),
            "ensure" => S::Ensure(self.term()?),
            "teardown" => S::Teardown(self.block()?),
            "todo" => S::Todo(self.string("what is left to do")?.text),
            "challenge" => S::Challenge(self.string("a soft goal's name")?),
            _ => S::Aim(word == "maximize", self.term()?),
        })
    }

    fn pattern(&mut self, words: &[&'static str]) -> Result<Pattern> {
        let start = self.here();
        let name = (self.peek_at(1) == "=").then(|| self.new_name("a name")).transpose()?;
        if name.is_some() {
            self.advance();
        }
        let performatives = self.several(|it| it.performative().map(|name| name.text))?;
        Ok(Pattern { name, performatives, clauses: self.clauses(words)?, site: self.since(&start) })
    }

    fn clauses(&mut self, words: &[&'static str]) -> Result<Clauses> {
        let mut clauses = Clauses(Vec::new());
        while *self.kind() == Kind::Word {
            let (site, word) = (self.here(), self.one_of(words)?);
            if clauses.get(word).is_some() {
                return Err(error_at(&site, format!("`{word}` is given twice")));
            }
            clauses.0.push((word, self.term()?));
        }
        Ok(clauses)
    }
}
