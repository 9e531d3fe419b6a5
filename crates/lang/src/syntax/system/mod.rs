//! The syntax for multi-agent systems. Its words aren't reserved: `tell(...)` still calls a goal.

mod goal_model;
mod items;
mod statements;

use playproof_core::finding::Site;
use playproof_mas::goals::coverage::ManualCase;
use playproof_mas::interaction::Written;
use playproof_protocol::Text;

use super::ast::{Block, Call, Name, Property, Term};
use super::lexer::Kind;
use super::parser::Parser;
use crate::Result;
pub use goal_model::{ModelSyntax, parse_goal_model};
pub use items::SYSTEM_ITEMS;
pub use statements::SYSTEM_STATEMENTS;

#[derive(Debug)]
pub enum SystemItem {
    Ontology(Name),
    Goals(Name),
    /// With the whole item's place.
    Protocol(Written, Site),
    Forbid(Call),
    /// The property of each clause, with a constraint of that clause alone.
    Constraint(Vec<(Property, String)>),
    /// With its goal, if it names one.
    Manual(ManualCase, Option<Name>),
}

#[derive(Debug)]
pub enum SystemStatement {
    /// `tell`, or else `reply`.
    Say {
        is_reply: bool,
        performative: Text,
        content: Option<Term>,
        clauses: Clauses,
    },
    Expect(Pattern),
    Mock(Vec<Name>, Vec<(Pattern, Block)>),
    Require(Term),
    Ensure(Term),
    Teardown(Block),
    Todo(Text),
    /// `maximize`, or else `minimize`.
    Aim(bool, Term),
    Challenge(Name),
}

/// Words such as `from`, each with what follows it.
#[derive(Debug)]
pub struct Clauses(Vec<(&'static str, Term)>);

impl Clauses {
    pub fn get(&self, word: &str) -> Option<&Term> {
        self.0.iter().find(|(own, _)| *own == word).map(|(_, term)| term)
    }
}

/// Which message is meant.
#[derive(Debug)]
pub struct Pattern {
    pub name: Option<Name>,
    pub performatives: Vec<Text>,
    pub clauses: Clauses,
    pub site: Site,
}

impl Parser<'_> {
    /// `{ ... }`, where `member` reads each line, even one that starts with `goal`.
    fn members(&mut self, mut member: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.continue_before(|word| word == "{");
        let open = self.here();
        self.expect("{")?;
        self.skip_separators();
        while self.peek() != "}" && *self.kind() != Kind::End {
            member(self)?;
            self.end_statement()?;
            self.skip_separators();
        }
        self.close("}", &open)
    }

    /// One or more, between commas.
    fn several<T>(&mut self, mut one: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut all = vec![one(self)?];
        while self.eat(",") {
            self.skip_newline();
            all.push(one(self)?);
        }
        Ok(all)
    }

    /// The next word, which must be one of `words`.
    fn one_of(&mut self, words: &[&'static str]) -> Result<&'static str> {
        let Some(word) = words.iter().find(|word| self.peek() == **word) else {
            let listed: Vec<_> = words.iter().map(|word| format!("`{word}`")).collect();
            return Err(self.unexpected(&format!("one of {}", listed.join(", ")), words));
        };
        self.advance();
        Ok(word)
    }

    /// A word, in which `_` stands for `-`, or any text in quotes.
    fn performative(&mut self) -> Result<Name> {
        if *self.kind() != Kind::Word {
            return self.string("a performative, as a word or");
        }
        let name = self.name("a performative")?;
        if self.peek() == "-" {
            return Err(crate::error_at(&self.here(), "a word can't hold a `-`")
                .help("write `accept_proposal`, or \"accept-proposal\" in quotes"));
        }
        Ok(Name { text: name.text.replace('_', "-").into(), ..name })
    }
}
