//! Logical and temporal operators, and the rules that refuse ambiguous mixes of them.

use playproof_core::finding::Site;
use playproof_input::Diagnostic;
use playproof_monitor::Bounds;
use playproof_protocol::Value;

use super::ast::{Infix, Prefix, Term, TermKind};
use super::lexer::Kind;
use super::parser::Parser;
use crate::{Result, error_at};

pub const BINARY_WORDS: [&str; 8] =
    ["and", "or", "implies", "until", "weak_until", "release", "strong_release", "since"];

pub const PREFIXES: [(&str, Prefix); 8] = [
    ("always", Prefix::Always),
    ("eventually", Prefix::Eventually),
    ("next", Prefix::Next),
    ("weak_next", Prefix::WeakNext),
    ("historically", Prefix::Historically),
    ("once", Prefix::Once),
    ("previously", Prefix::Previously),
    ("sometimes", Prefix::Sometimes),
];

fn infix_named(word: &str) -> Option<Infix> {
    Some(match word {
        "until" => Infix::Until,
        "weak_until" => Infix::WeakUntil,
        "release" => Infix::Release,
        "strong_release" => Infix::StrongRelease,
        "since" => Infix::Since,
        _ => return None,
    })
}

/// One end of a pair of bounds.
#[derive(Clone, Copy)]
enum End {
    Steps(u64),
    Nanos(u64),
    Infinity,
}

impl Parser<'_> {
    /// A whole expression or formula.
    pub fn term(&mut self) -> Result<Term> {
        self.nested(|parser| {
            let first = parser.unary()?;
            let start = first.site.clone();
            let term = match parser.binary_word().and_then(infix_named) {
                Some(infix) => {
                    let bounds = parser.operator(matches!(infix, Infix::Until | Infix::Since))?;
                    let second = parser.unary()?;
                    parser.node(&start, TermKind::Infix(infix, bounds, first, second))
                }
                None => parser.implication(first)?,
            };
            let Some(word) = parser.binary_word() else { return Ok(term) };
            let message = format!("`{word}` needs brackets here, to show what its operands are");
            Err(error_at(&parser.here(), message)
                .help("`until`, `since` and `release` don't mix with other binary operators")
                .help(format!("for example `({}) {word} ...`", term.site.text())))
        })
    }

    fn binary_word(&mut self) -> Option<&'static str> {
        self.continue_before(|word| matches!(word, "and" | "or" | "implies"));
        BINARY_WORDS.into_iter().find(|word| *word == self.peek())
    }

    fn eat_binary(&mut self, word: &str) -> bool {
        let is_next = self.binary_word() == Some(word);
        if is_next {
            self.advance();
            self.skip_newline();
        }
        is_next
    }

    fn implication(&mut self, first: Term) -> Result<Term> {
        let premise = self.disjunction(first)?;
        if !self.eat_binary("implies") {
            return Ok(premise);
        }
        let conclusion =
            self.nested(|parser| parser.unary().and_then(|it| parser.implication(it)))?;
        Ok(self.node(&premise.site.clone(), TermKind::Implies(premise, conclusion)))
    }

    fn disjunction(&mut self, first: Term) -> Result<Term> {
        let mut terms = vec![self.conjunction(first)?];
        while self.eat_binary("or") {
            let next = self.unary()?;
            terms.push(self.conjunction(next)?);
        }
        Ok(self.joined(terms, TermKind::Or))
    }

    fn conjunction(&mut self, first: Term) -> Result<Term> {
        let mut terms = vec![first];
        while self.eat_binary("and") {
            terms.push(self.unary()?);
        }
        Ok(self.joined(terms, TermKind::And))
    }

    fn joined(&self, mut terms: Vec<Term>, join: fn(Vec<Term>) -> TermKind) -> Term {
        if terms.len() == 1 {
            terms.remove(0)
        } else {
            self.node(&terms[0].site.clone(), join(terms))
        }
    }

    fn unary(&mut self) -> Result<Term> {
        let start = self.here();
        if self.eat("not") {
            let operand = self.nested(Self::unary)?;
            return Ok(self.node(&start, TermKind::Not(operand)));
        }
        let Some((_, prefix)) = PREFIXES.into_iter().find(|(word, _)| *word == self.peek()) else {
            return self.comparison();
        };
        use Prefix::{Always, Eventually, Historically, Once};
        let bounds = self.operator(matches!(prefix, Always | Eventually | Historically | Once))?;
        let operator = self.since(&start);
        let operand = self.nested(Self::unary)?;
        if !matches!(operand.kind, TermKind::Group(_)) && self.binary_word().is_some() {
            return Err(self.two_readings(&operator, &operand.site));
        }
        Ok(self.node(&start, TermKind::Prefix(prefix, bounds, operand)))
    }

    fn two_readings(&mut self, operator: &Site, operand: &Site) -> Diagnostic {
        let rest = self.here();
        let mut open = 0;
        while !(self.is_at_end_of_statement() || self.peek() == "{") {
            match self.peek() {
                ")" | "," if open == 0 => break,
                "(" | "[" => open += 1,
                ")" | "]" => open -= 1,
                _ => {}
            }
            self.advance();
        }
        let (whole, rest) = (self.since(operator), self.since(&rest));
        let (operator, operand, rest) = (operator.text().trim(), operand.text(), rest.text());
        error_at(&whole, "this has two readings; add brackets to choose one")
            .help(format!("either `{operator} ({operand} {rest})`"))
            .help(format!("or `({operator} {operand}) {rest}`"))
    }

    /// Reads a temporal operator, and its bounds if it has any.
    fn operator(&mut self, takes_bounds: bool) -> Result<Bounds> {
        let word = self.peek();
        self.advance();
        let open = self.here();
        if !self.eat("[") {
            self.skip_newline();
            return Ok(Bounds::NONE);
        }
        if !takes_bounds {
            return Err(error_at(&open, format!("`{word}` takes no bounds")));
        }
        let from = self.end_of_bounds()?;
        self.expect(",")?;
        let to = self.end_of_bounds()?;
        self.close("]", &open)?;
        let refuse = |why| Err(error_at(&self.since(&open), why));
        let bounds = match (from, to) {
            (End::Infinity, _) => return refuse("bounds can't start at `inf`"),
            (End::Steps(from), End::Infinity) => Bounds::Steps { from, to: None },
            (End::Nanos(from), End::Infinity) => Bounds::Nanos { from, to: None },
            (End::Steps(from), End::Steps(to)) => Bounds::Steps { from, to: Some(to) },
            (End::Nanos(from) | End::Steps(from @ 0), End::Nanos(to)) => {
                Bounds::Nanos { from, to: Some(to) }
            }
            _ => return refuse("one bound is in steps and the other in time"),
        };
        let (Bounds::Steps { from, to } | Bounds::Nanos { from, to }) = bounds;
        if to.is_some_and(|to| to < from) {
            return refuse("these bounds end before they start, so they hold no step");
        }
        self.skip_newline();
        Ok(bounds)
    }

    fn end_of_bounds(&mut self) -> Result<End> {
        let end = match self.kind() {
            Kind::Literal(Value::Int(steps)) => u64::try_from(*steps).ok().map(End::Steps),
            Kind::Nanos(nanos) => Some(End::Nanos(*nanos)),
            _ => (self.peek() == "inf").then_some(End::Infinity),
        };
        let wanted = "a whole number of steps below 2^64, a time such as `2.5s`, or `inf`";
        end.ok_or_else(|| self.unexpected(wanted, &["inf"])).inspect(|_| self.advance())
    }
}
