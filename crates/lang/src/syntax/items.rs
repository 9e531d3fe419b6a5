//! What stands at the top level of a file.

use std::sync::Arc;

use playproof_core::finding::Site;
use playproof_input::Source;

use super::ast::{Block, Definition, Item, Name, Property, Term, Test};
use super::formulas::BINARY_WORDS;
use super::lexer::Kind;
use super::parser::Parser;
use super::system::SYSTEM_ITEMS;
use crate::{Result, error_at};

const ITEM_WORDS: &[&str] = &[
    "game",
    "watch",
    "test",
    "property",
    "goal",
    "let",
    "import",
    "setup",
    "interrupt",
    "machine",
    "affect",
    "load",
    "persona",
];

/// Parses a whole file.
pub fn parse_file(source: &Arc<Source>) -> Result<Vec<Item>> {
    parse_all(source, Parser::item)
}

/// Parses a text that is the inside of a block.
pub fn parse_statements(source: &Arc<Source>) -> Result<Block> {
    parse_all(source, Parser::statement)
}

fn parse_all<'a, T>(
    source: &'a Arc<Source>,
    item: fn(&mut Parser<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut parser = Parser::new(source)?;
    let mut items = Vec::new();
    parser.skip_separators();
    while *parser.kind() != Kind::End {
        items.push(item(&mut parser)?);
        parser.end_statement()?;
        parser.skip_separators();
    }
    Ok(items)
}

/// Parses a text that is one expression or formula.
pub fn parse_term(source: &Arc<Source>) -> Result<Term> {
    let mut parser = Parser::new(source)?;
    parser.skip_newline();
    let term = parser.term()?;
    parser.skip_separators();
    match parser.kind() {
        Kind::End => Ok(term),
        _ => Err(parser.unexpected("an operator or the end", &BINARY_WORDS)),
    }
}

/// Parses once more the expression that starts at `site`.
pub fn parse_term_at(site: &Site) -> Result<Term> {
    Parser::within(site)?.term()
}

impl Parser<'_> {
    fn item(&mut self) -> Result<Item> {
        let word = self.peek();
        if matches!(word, "setup" | "interrupt" | "mock" | "teardown") {
            return self.statement().map(Item::Prelude);
        }
        if SYSTEM_ITEMS.contains(&word) {
            return self.system_item();
        }
        if !ITEM_WORDS.contains(&word) {
            return Err(self.unexpected(
                "`game`, `test`, `property`, `goal`, `let` or `import`",
                &[ITEM_WORDS, &SYSTEM_ITEMS].concat(),
            ));
        }
        let site = self.here();
        self.advance();
        Ok(match word {
            "affect" => Item::Affect(self.model(&site, Self::affect_line)?),
            "load" => Item::Load(self.model(&site, Self::load_line)?),
            "persona" => Item::Persona(self.call("the persona's name")?),
            "game" => Item::Game(self.call("a game's name")?),
            "watch" => {
                let name = self.name("the watch's name")?;
                self.expect("=")?;
                Item::Watch(name, self.string("an expression in the game's language")?)
            }
            "import" => Item::Import(self.string("a path")?),
            "let" => {
                let (name, params) = self.signature()?;
                self.expect("=")?;
                self.skip_newline();
                Item::Let(Definition { name, params, body: self.term()? })
            }
            "goal" => {
                let (name, params) = self.signature()?;
                Item::Goal(Definition { name, params, body: self.block()? })
            }
            "property" => Item::Property(self.property()?),
            "machine" => Item::Machine(self.machine(site)?),
            _ => {
                let name = self.string("the test's name")?;
                let (options, personas, body) = (self.options()?, self.personas()?, self.block()?);
                Item::Test(Test { whole: self.since(&name.site), name, options, personas, body })
            }
        })
    }

    /// What follows `property`.
    pub fn property(&mut self) -> Result<Property> {
        let name = self.string("the property's name")?;
        let each = self.eat("for").then(|| self.each()).transpose()?;
        self.expect(":")?;
        self.skip_newline();
        Ok(Property { name, each, formula: self.term()? })
    }

    fn signature(&mut self) -> Result<(Name, Vec<Name>)> {
        let name = self.new_name("a name")?;
        let (mut params, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
        let open = self.here();
        if self.eat("(") {
            while self.peek() != ")" {
                let param = self.new_name("a parameter's name")?;
                if !seen.insert(param.text.clone()) {
                    return Err(error_at(&param.site, format!("`{}` is given twice", param.text)));
                }
                params.push(param);
                if !self.eat(",") {
                    break;
                }
            }
            self.close(")", &open)?;
        }
        Ok((name, params))
    }
}
