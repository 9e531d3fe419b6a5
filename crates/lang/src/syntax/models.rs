//! The `affect` and `load` blocks, and a test's personas.

use playproof_core::finding::Site;

use super::ast::{AffectCause, AffectLine, Grabbing, LoadLine, ModelBlock, Name, Term};
use super::lexer::Kind;
use super::parser::Parser;
use crate::{Result, error_at};

impl Parser<'_> {
    /// The block after the word at `start`.
    pub fn model<T>(
        &mut self,
        start: &Site,
        line: fn(&mut Self) -> Result<T>,
    ) -> Result<ModelBlock<T>> {
        let lines = self.braces(line)?;
        let name = Name { text: start.text().into(), site: start.clone() };
        Ok(ModelBlock { name, site: self.since(start), lines })
    }

    pub fn affect_line(&mut self) -> Result<AffectLine> {
        let mut cause = match () {
            () if self.eat("defaults") => return Ok(AffectLine::Defaults),
            () if self.eat("when") => AffectCause::When(self.term()?, None),
            () if self.eat("for") => {
                self.expect("each")?;
                self.expect("second")?;
                AffectCause::EachSecond(self.eat("while").then(|| self.term()).transpose()?)
            }
            () if self.eat("every") => AffectCause::Every(self.duration()?),
            () if self.eat("idle") => AffectCause::Idle(self.duration()?),
            () => {
                let words = ["when", "for", "every", "idle", "defaults"];
                return Err(self.unexpected(
                    "`when`, `for each second`, `every`, `idle` or `defaults`",
                    &words,
                ));
            }
        };
        self.expect(":")?;
        let changes = self.list(Self::change)?;
        if let AffectCause::When(_, length) = &mut cause
            && self.eat("over")
        {
            *length = Some(self.duration()?);
        }
        Ok(AffectLine::Rule(cause, changes))
    }

    /// `pleasure + 1` or `arousal - 0.4`. A minus is read as the amount's own sign.
    fn change(&mut self) -> Result<(Name, Term)> {
        let dimension = self.name("`pleasure`, `arousal` or `dominance`")?;
        if !matches!(self.peek(), "+" | "-") || self.peek_at(1) == "=" {
            let form = format!("write `{0} + 1` or `{0} - 1`", dimension.text);
            return Err(error_at(&self.here(), "expected `+` or `-`, and an amount").help(form));
        }
        self.eat("+");
        Ok((dimension, self.term()?))
    }

    pub fn load_line(&mut self) -> Result<LoadLine> {
        let start = self.here();
        if self.peek_at(1) != ":" && self.eat("window") {
            return Ok(LoadLine::Window(start, self.duration()?));
        }
        let name = self.name("a name for a kind of event")?;
        self.expect(":")?;
        let grabbing = match () {
            () if self.eat("while") => Grabbing::While(self.term()?),
            () if self.eat("when") => {
                Grabbing::For(self.term()?, self.expect("for").and_then(|()| self.duration())?)
            }
            () if self.eat("from") => {
                Grabbing::Between(self.term()?, self.expect("to").and_then(|()| self.term())?)
            }
            () => {
                return Err(
                    self.unexpected("`while`, `when` or `from`", &["while", "when", "from"])
                );
            }
        };
        Ok(LoadLine::Event(name, grabbing))
    }

    /// `as explorer, novice`, if that follows.
    pub fn personas(&mut self) -> Result<Vec<Name>> {
        if self.eat("as") {
            self.list(|parser| parser.name("a persona's name"))
        } else {
            Ok(Vec::new())
        }
    }

    fn duration(&mut self) -> Result<i64> {
        let Kind::Nanos(nanos) = *self.kind() else {
            return Err(self.unexpected("a time such as `10s` or `200ms`", &[]));
        };
        let nanos = i64::try_from(nanos).ok().filter(|nanos| *nanos > 0);
        let refusal = || error_at(&self.here(), "this time must be above 0, and under 290 years");
        nanos.ok_or_else(refusal).inspect(|_| self.advance())
    }
}
