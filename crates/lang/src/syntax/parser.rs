//! The cursor over tokens that each part of the grammar extends.

use std::sync::Arc;

use playproof_core::finding::Site;
use playproof_input::{Diagnostic, Source, nearest};
use playproof_protocol::Value;

use super::ast::Name;
use super::lexer::{Kind, Token, tokens};
use crate::{Result, error_at, limits};

pub struct Parser<'a> {
    source: &'a Arc<Source>,
    tokens: Vec<Token>,
    at: usize,
    nesting: usize,
    /// Operators in the chains now being read, each of which deepens the tree.
    pub chained: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Arc<Source>) -> Result<Self> {
        Ok(Self { source, tokens: tokens(source)?, at: 0, nesting: 0, chained: 0 })
    }

    /// A parser of one part of a file.
    pub fn within(Site { source, span }: &'a Site) -> Result<Self> {
        let mut tokens = tokens(&Source::new(&source.name, &source.text[span.clone()]))?;
        for token in &mut tokens {
            token.span = token.span.start + span.start..token.span.end + span.start;
        }
        Ok(Self { source, tokens, at: 0, nesting: 0, chained: 0 })
    }

    fn token(&self, ahead: usize) -> &Token {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    pub fn kind(&self) -> &Kind {
        &self.token(0).kind
    }

    /// The word or symbol that is `ahead` tokens on, or "" for anything else.
    pub fn peek_at(&self, ahead: usize) -> &'a str {
        match self.token(ahead) {
            Token { kind: Kind::Word | Kind::Symbol, span } => &self.source.text[span.clone()],
            _ => "",
        }
    }

    pub fn peek(&self) -> &'a str {
        self.peek_at(0)
    }

    pub fn advance(&mut self) {
        self.at = (self.at + 1).min(self.tokens.len() - 1);
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        if is_next {
            self.advance();
        }
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"), &[text])) }
    }

    /// Closes the bracket that opened at `open`.
    pub fn close(&mut self, bracket: &str, open: &Site) -> Result<()> {
        let line = |site: &Site| site.source.position(site.span.start).0;
        match self.expect(bracket) {
            Err(error) if *self.kind() == Kind::End || line(open) != line(&self.here()) => {
                let unclosed = error_at(open, format!("this `{}` is not closed", open.text()));
                Err(unclosed.help(format!("on line {}: {}", line(&self.here()), error.message())))
            }
            result => result,
        }
    }

    pub fn skip_newline(&mut self) {
        if *self.kind() == Kind::Newline {
            self.advance();
        }
    }

    /// Skips a line break if the next line starts with a word that can't start a statement.
    pub fn continue_before(&mut self, continues: impl Fn(&str) -> bool) {
        if *self.kind() == Kind::Newline && continues(self.peek_at(1)) {
            self.advance();
        }
    }

    pub fn skip_separators(&mut self) {
        while *self.kind() == Kind::Newline || self.peek() == ";" {
            self.advance();
        }
    }

    pub fn is_at_end_of_statement(&self) -> bool {
        matches!(self.kind(), Kind::Newline | Kind::End) || matches!(self.peek(), ";" | "}")
    }

    /// Checks that a statement has ended. One that ends in a block needs no separator.
    pub fn end_statement(&mut self) -> Result<()> {
        let previous = &self.source.text[self.tokens[self.at.saturating_sub(1)].span.clone()];
        if self.is_at_end_of_statement() || previous == "}" {
            return Ok(());
        }
        Err(self.unexpected("the end of the line", &super::formulas::BINARY_WORDS))
    }

    /// Where the next token is.
    pub fn here(&self) -> Site {
        Site { source: Arc::clone(self.source), span: self.token(0).span.clone() }
    }

    /// From the start of `first` to the end of the last token read.
    pub fn since(&self, first: &Site) -> Site {
        let end = self.tokens[self.at.saturating_sub(1)].span.end.max(first.span.start);
        Site { source: Arc::clone(self.source), span: first.span.start..end }
    }

    pub fn unexpected(&self, wanted: &str, words: &[&str]) -> Diagnostic {
        let here = self.here();
        let found = match self.kind() {
            Kind::Newline => "the end of the line".to_owned(),
            Kind::End => "the end of the text".to_owned(),
            _ => format!("`{}`", here.text()),
        };
        let error = error_at(&here, format!("expected {wanted}, but found {found}"));
        match (self.kind(), nearest(self.peek(), words.iter().copied())) {
            (Kind::Word, Some(word)) => error.help(format!("did you mean `{word}`?")),
            _ if self.peek() == "=" => error.help("compare with `==`"),
            _ => error,
        }
    }

    pub fn name(&mut self, wanted: &str) -> Result<Name> {
        let text = match self.kind() {
            Kind::Word => self.peek().into(),
            Kind::QuotedName(text) => text.clone(),
            _ => return Err(self.unexpected(wanted, &[])),
        };
        let site = self.here();
        self.advance();
        Ok(Name { text, site })
    }

    pub fn string(&mut self, wanted: &str) -> Result<Name> {
        let Kind::Literal(Value::Text(text)) = self.kind().clone() else {
            return Err(self.unexpected(&format!("{wanted} in quotes"), &[]));
        };
        let site = self.here();
        self.advance();
        Ok(Name { text, site })
    }

    /// Parses something that may contain its own kind.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == limits::NESTING {
            let message = format!("this is nested deeper than the limit of {}", limits::NESTING);
            return Err(error_at(&self.here(), message));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// Counts one more operator of a chain.
    pub fn lengthen_chain(&mut self) -> Result<()> {
        self.chained += 1;
        if self.chained <= limits::EXPANDED_DEPTH {
            return Ok(());
        }
        let message = format!(
            "this has more than the limit of {} operators in a row",
            limits::EXPANDED_DEPTH
        );
        Err(error_at(&self.here(), message))
    }

    /// `{ item; item }`.
    pub fn braces<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.continue_before(|word| word == "{");
        let open = self.here();
        if !self.eat("{") {
            return Err(self.unexpected("`{`", &super::formulas::BINARY_WORDS));
        }
        self.nested(|parser| {
            let mut items = Vec::new();
            parser.skip_separators();
            while parser.peek() != "}" && *parser.kind() != Kind::End && !parser.is_at_item() {
                items.push(item(parser)?);
                parser.end_statement()?;
                parser.skip_separators();
            }
            parser.close("}", &open).map(|()| items)
        })
    }

    /// Whether a test or the like starts here, which inside a block means that a `}` is missing.
    fn is_at_item(&self) -> bool {
        matches!(self.peek(), "test" | "property" | "goal" | "import") && self.peek_at(1) != "("
    }
}
