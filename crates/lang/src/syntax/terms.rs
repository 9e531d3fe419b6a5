//! Comparisons, arithmetic, names and calls.

use std::sync::Arc;

use playproof_core::expr::{Arithmetic, Comparison};
use playproof_core::finding::Site;
use playproof_input::nearest;

use super::ast::{Call, Name, Term, TermKind, TermNode};
use super::formulas::{BINARY_WORDS, PREFIXES};
use super::lexer::Kind;
use super::parser::Parser;
use crate::{Result, error_at};

fn comparison_named(symbol: &str) -> Option<Comparison> {
    Some(match symbol {
        "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        _ => return None,
    })
}

fn prefix_words() -> impl Iterator<Item = &'static str> {
    PREFIXES.iter().map(|(word, _)| *word).chain(["not"])
}

fn is_reserved(word: &str) -> bool {
    prefix_words().chain(BINARY_WORDS).chain(["true", "false"]).any(|it| it == word)
}

impl Parser<'_> {
    pub fn node(&self, start: &Site, kind: TermKind) -> Term {
        Arc::new(TermNode { kind, site: self.since(start) })
    }

    pub fn comparison(&mut self) -> Result<Term> {
        let left = self.sum()?;
        let Some(comparison) = comparison_named(self.peek()) else { return Ok(left) };
        self.advance();
        self.skip_newline();
        let right = self.sum()?;
        if comparison_named(self.peek()).is_some() {
            return Err(error_at(&self.here(), "comparisons don't chain")
                .help("write `a < b and b < c` for `a < b < c`"));
        }
        Ok(self.node(&left.site.clone(), TermKind::Compare(comparison, left, right)))
    }

    fn sum(&mut self) -> Result<Term> {
        // Chains in brackets stay counted: each may be the deepest operand of the next.
        let outermost = self.chained == 0;
        self.chained += usize::from(outermost);
        let sum = self.chain(&[("+", Arithmetic::Add), ("-", Arithmetic::Subtract)], |parser| {
            use Arithmetic::{Divide, Multiply, Remainder};
            parser.chain(&[("*", Multiply), ("/", Divide), ("%", Remainder)], Self::signed)
        });
        if outermost {
            self.chained = 0;
        }
        sum
    }

    fn chain(
        &mut self,
        operators: &[(&str, Arithmetic)],
        operand: fn(&mut Self) -> Result<Term>,
    ) -> Result<Term> {
        let mut left = operand(self)?;
        while let Some((_, operation)) = operators.iter().find(|(symbol, _)| self.eat(symbol)) {
            self.lengthen_chain()?;
            self.skip_newline();
            let right = operand(self)?;
            left = self.node(&left.site.clone(), TermKind::Arithmetic(*operation, left, right));
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<Term> {
        let start = self.here();
        if self.eat("-") {
            let operand = self.nested(Self::signed)?;
            return Ok(self.node(&start, TermKind::Negate(operand)));
        }
        let mut term = self.primary()?;
        while self.eat(".") {
            self.lengthen_chain()?;
            let field = self.name("a field's name")?;
            term = self.node(&start, TermKind::Field(term, field));
        }
        Ok(term)
    }

    fn primary(&mut self) -> Result<Term> {
        let start = self.here();
        let kind = match (self.kind().clone(), self.peek()) {
            (Kind::Literal(value), _) => self.then(TermKind::Literal(value)),
            (_, word @ ("true" | "false")) => self.then(TermKind::Literal((word == "true").into())),
            (Kind::Nanos(_), _) => {
                return Err(error_at(&start, "a time with a unit can only be a bound")
                    .help("elsewhere time is a plain number of seconds"));
            }
            (_, "(") => {
                self.advance();
                let inner = self.term()?;
                if self.peek() != ")" && *self.kind() == Kind::Word {
                    self.refuse_misspelt_operator(&start)?;
                }
                self.close(")", &start)?;
                TermKind::Group(inner)
            }
            (Kind::Word, word) if is_reserved(word) => {
                let help = format!("if that is a column's name, put it in backticks: `{word}`");
                return Err(self.unexpected("a value", &[]).help(help));
            }
            (Kind::Word, _) if self.peek_at(1) == "(" => TermKind::Call(self.call("a name")?),
            (Kind::Word | Kind::QuotedName(_), _) => TermKind::Name(self.operand_name()?.text),
            _ => return Err(self.unexpected("a value", &[])),
        };
        Ok(self.node(&start, kind))
    }

    fn then(&mut self, kind: TermKind) -> TermKind {
        self.advance();
        kind
    }

    fn refuse_misspelt_operator(&self, open: &Site) -> Result<()> {
        let is_on_same_line = !self.since(open).text().contains('\n');
        match nearest(self.peek(), BINARY_WORDS) {
            Some(_) if is_on_same_line => Err(self.unexpected("an operator or `)`", &BINARY_WORDS)),
            _ => Ok(()),
        }
    }

    /// A name with another operand straight after it is most likely a misspelt prefix.
    fn operand_name(&mut self) -> Result<Name> {
        let name = self.name("a name")?;
        let is_operator =
            |word| BINARY_WORDS.contains(&word) || matches!(word, "where" | "to" | "for");
        let runs_on = match self.kind() {
            Kind::Word => !is_operator(self.peek()),
            Kind::Literal(_) | Kind::QuotedName(_) => true,
            _ => self.peek() == "[",
        };
        match nearest(&name.text, prefix_words()) {
            Some(word) if runs_on => {
                Err(error_at(&name.site, format!("`{}` is not an operator", name.text))
                    .help(format!("did you mean `{word}`?")))
            }
            _ => Ok(name),
        }
    }

    /// A name that is being defined.
    pub fn new_name(&mut self, wanted: &str) -> Result<Name> {
        if is_reserved(self.peek()) || matches!(self.peek(), "me" | "game") {
            return Err(error_at(&self.here(), format!("`{}` is a reserved word", self.peek())));
        }
        self.name(wanted)
    }

    /// A name, and its arguments if brackets follow.
    pub fn call(&mut self, wanted: &str) -> Result<Call> {
        let name = self.name(wanted)?;
        let (args, options) = self.arguments()?;
        Ok(Call { site: self.since(&name.site), name, args, options })
    }

    /// `(key = value, ...)`, if brackets follow.
    pub fn options(&mut self) -> Result<Vec<(Name, Term)>> {
        match self.arguments()? {
            (args, _) if !args.is_empty() => {
                Err(error_at(&args[0].site, "expected `name = value`"))
            }
            (_, options) => Ok(options),
        }
    }

    #[allow(clippy::type_complexity)]
    fn arguments(&mut self) -> Result<(Vec<Term>, Vec<(Name, Term)>)> {
        let (mut args, mut options) = (Vec::new(), Vec::new());
        let mut keys = std::collections::BTreeSet::new();
        let open = self.here();
        if !self.eat("(") {
            return Ok((args, options));
        }
        while self.peek() != ")" && *self.kind() != Kind::End {
            if self.peek_at(1) == "=" {
                let key = self.name("an option's name")?;
                if !keys.insert(key.text.clone()) {
                    return Err(error_at(&key.site, format!("`{}` is given twice", key.text)));
                }
                self.advance();
                options.push((key, self.argument()?));
            } else {
                args.push(self.argument()?);
            }
            if !self.eat(",") {
                break;
            }
        }
        self.close(")", &open).map(|()| (args, options))
    }

    fn argument(&mut self) -> Result<Term> {
        let start = self.here();
        if self.peek_at(1) == "in" {
            let (name, entities) = self.each()?;
            self.expect(":")?;
            let condition = self.term()?;
            return Ok(self.node(&start, TermKind::Each(name, entities, condition)));
        }
        let first = self.term()?;
        let pair = match self.peek() {
            "where" => TermKind::Where,
            ".." => TermKind::Range,
            _ => return Ok(first),
        };
        self.advance();
        let second = self.term()?;
        Ok(self.node(&start, pair(first, second)))
    }

    /// `name in entities(kind)`.
    pub fn each(&mut self) -> Result<(Name, Term)> {
        let name = self.new_name("a name for each entity")?;
        self.expect("in")?;
        Ok((name, self.term()?))
    }
}
