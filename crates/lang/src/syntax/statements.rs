//! Statements, and the rules of tactics.

use playproof_input::nearest;

use super::ast::{Addressee, Block, Guard, Rule, Statement, StatementKind as S, Term};
use super::lexer::Kind;
use super::parser::Parser;
use super::system::SYSTEM_STATEMENTS;
use crate::{Result, error_at};

/// The words that start a statement. No goal may take one as its name.
pub const STATEMENT_WORDS: [&str; 18] = [
    "do",
    "wait",
    "assert",
    "solve",
    "let",
    "succeed",
    "fail",
    "setup",
    "first_of",
    "repeat",
    "if",
    "while",
    "for",
    "within",
    "interrupt",
    "achieve",
    "send",
    "agent",
];

impl Parser<'_> {
    pub fn block(&mut self) -> Result<Block> {
        self.braces(Self::statement)
    }

    pub fn statement(&mut self) -> Result<Statement> {
        let (start, word) = (self.here(), self.peek());
        let kind = if word == "{" {
            S::Block(self.block()?)
        } else if STATEMENT_WORDS.contains(&word) {
            self.advance();
            self.after_keyword(word)?
        } else if self.is_at_system_statement() {
            S::System(self.system_statement()?)
        } else if matches!(self.kind(), Kind::Word | Kind::QuotedName(_)) && self.peek_at(1) == "("
        {
            S::Call(self.call("a goal")?)
        } else {
            let words = [&STATEMENT_WORDS[..], &SYSTEM_STATEMENTS].concat();
            let error = self.unexpected("a statement", &words);
            return Err(match (self.kind(), nearest(word, words)) {
                (Kind::Word, None) => {
                    error.help(format!("a goal is called with brackets: `{word}(...)`"))
                }
                _ => error,
            });
        };
        let mut site = self.since(&start);
        if site.text().ends_with('}') {
            let head = site.text().split(['{', '\n']).next().unwrap_or_default();
            site.span.end = site.span.start + head.trim_end().len().max(1);
        }
        Ok(Statement { kind, site })
    }

    fn after_keyword(&mut self, word: &str) -> Result<S> {
        Ok(match word {
            "do" => S::Do(self.call("an action's name")?),
            "wait" if self.eat("until") => S::WaitUntil(self.term()?),
            "wait" if nearest(self.peek(), ["until"]).is_some() => {
                return Err(self.unexpected("`until`", &["until"]));
            }
            "wait" => S::Wait((!self.is_at_end_of_statement()).then(|| self.term()).transpose()?),
            "assert" => S::Assert(self.term()?),
            "solve" => S::Solve(self.term()?),
            "let" => {
                let name = self.new_name("a name")?;
                self.expect("=")?;
                self.skip_newline();
                S::Let(name, self.term()?)
            }
            "succeed" => S::Succeed,
            "fail" if self.is_at_end_of_statement() => S::Fail(None),
            "fail" => S::Fail(Some(self.string("a message")?.text)),
            "setup" => S::Setup(self.block()?),
            "first_of" => S::FirstOf(self.block()?),
            "repeat" => {
                self.continue_before(|word| word == "{");
                S::Repeat((self.peek() != "{").then(|| self.term()).transpose()?, self.block()?)
            }
            "if" => self.branches()?,
            "while" => S::While(self.term()?, self.block()?),
            "for" => {
                let (name, entities) = self.each()?;
                S::For(name, entities, self.block()?)
            }
            "within" => S::Within(self.term()?, self.block()?),
            "interrupt" => {
                self.expect("when")?;
                S::Interrupt(self.guard()?, self.block()?)
            }
            "achieve" => S::Achieve(self.term()?, self.braces(Self::rule)?),
            "send" => S::Send(self.string("a topic")?, self.payload()?, self.addressee()?),
            _ => S::Agent(self.string("an agent's id")?, self.options()?, self.block()?),
        })
    }

    fn branches(&mut self) -> Result<S> {
        let mut branches = Vec::new();
        loop {
            branches.push((self.term()?, self.block()?));
            self.continue_before(|word| word == "else");
            if !self.eat("else") {
                return Ok(S::If(branches, Vec::new()));
            }
            if !self.eat("if") {
                return Ok(S::If(branches, self.block()?));
            }
        }
    }

    fn payload(&mut self) -> Result<Option<Term>> {
        (self.peek() == "(").then(|| self.term()).transpose()
    }

    fn addressee(&mut self) -> Result<Addressee> {
        self.expect("to")?;
        if self.eat("all") {
            Ok(Addressee::All)
        } else if self.eat("role") {
            self.string("a role").map(Addressee::Role)
        } else {
            self.string("`all`, `role`, or an agent's id").map(Addressee::Agent)
        }
    }

    fn guard(&mut self) -> Result<Guard> {
        let finds = (self.peek_at(1) == "=").then(|| self.new_name("a name")).transpose()?;
        if finds.is_some() {
            self.advance();
        }
        Ok(Guard { finds, term: self.term()? })
    }

    fn rule(&mut self) -> Result<Rule> {
        let group = match self.peek() {
            "first_of" => Rule::FirstOf,
            "any_of" => Rule::AnyOf,
            "sequence" => Rule::Sequence,
            "once" => Rule::Once,
            _ if self.eat("abort") => return Ok(Rule::Abort),
            _ if self.eat("after") => return self.statement().map(Rule::After),
            _ if self.eat("when") => {
                let guard = self.guard()?;
                if !self.eat(":") {
                    return Ok(Rule::When(guard, self.braces(Self::rule)?));
                }
                self.skip_newline();
                return Ok(Rule::When(guard, vec![self.nested(Self::rule)?]));
            }
            _ => return self.statement().map(Rule::Statement),
        };
        let word = self.here();
        self.advance();
        match self.braces(Self::rule)? {
            rules if rules.is_empty() => Err(error_at(&word, "this block has no rules")),
            rules => Ok(group(rules)),
        }
    }
}
