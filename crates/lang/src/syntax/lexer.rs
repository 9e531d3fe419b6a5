use std::sync::Arc;

use playproof_input::{Diagnostic, Source, Span};
use playproof_protocol::{Text, Value};

use crate::Result;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A name or a keyword; its text is in the source.
    Word,
    /// A name in backticks, which is never a keyword.
    QuotedName(Text),
    Literal(Value),
    Nanos(u64),
    /// Punctuation or an operator; its text is in the source.
    Symbol,
    Newline,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

const SYMBOLS: [&str; 23] = [
    "==", "!=", "<=", ">=", "..", "<", ">", "=", "+", "-", "*", "/", "%", "(", ")", "[", "]", "{",
    "}", ",", ":", ";", ".",
];

/// What other languages write, and what to write here.
const FOREIGN: [(&str, &str); 12] = [
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("->", "write `implies`"),
    ("=>", "write `implies`, or `>=`"),
    ("<>", "write `!=`"),
    ("===", "write `==`"),
    ("//", "a comment starts with `#`"),
    ("&", "write `and`"),
    ("|", "write `or`"),
    ("“", "write straight quotes: \""),
    ("”", "write straight quotes: \""),
    ("‘", "write straight quotes: \""),
];

pub fn tokens(source: &Arc<Source>) -> Result<Vec<Token>> {
    let mut lexer = Lexer { source, at: 0 };
    let (mut tokens, mut open_brackets) = (Vec::new(), 0usize);
    while let Some(token) = lexer.next()? {
        match (&token.kind, &source.text[token.span.clone()]) {
            (Kind::Symbol, "(" | "[") => open_brackets += 1,
            (Kind::Symbol, ")" | "]") => open_brackets = open_brackets.saturating_sub(1),
            (Kind::Newline, _) if open_brackets > 0 => continue,
            (Kind::Newline, _)
                if matches!(tokens.last(), Some(Token { kind: Kind::Newline, .. })) =>
            {
                continue;
            }
            _ => {}
        }
        tokens.push(token);
    }
    let end = source.text.trim_end().len();
    tokens.push(Token { kind: Kind::End, span: end..end });
    Ok(tokens)
}

struct Lexer<'a> {
    source: &'a Arc<Source>,
    at: usize,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text[self.at..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn error(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source, start..self.at)
    }

    fn next(&mut self) -> Result<Option<Token>> {
        self.take_while(|c| c.is_whitespace() && c != '\n');
        if self.rest().starts_with('#') {
            self.take_while(|c| c != '\n');
        }
        let start = self.at;
        let kind = match self.rest().chars().next() {
            None => return Ok(None),
            Some('\n') => {
                self.at += 1;
                return Ok(Some(Token { kind: Kind::Newline, span: start..start }));
            }
            Some('0'..='9') => self.number()?,
            Some(quote @ ('"' | '\'')) => Kind::Literal(self.quoted(quote)?.into()),
            Some('`') => Kind::QuotedName(self.quoted('`')?.into()),
            Some(first) if first.is_alphabetic() || first == '_' => {
                self.take_while(|c| c.is_alphanumeric() || c == '_');
                Kind::Word
            }
            Some(first) => self.symbol(first)?,
        };
        Ok(Some(Token { kind, span: start..self.at }))
    }

    fn symbol(&mut self, first: char) -> Result<Kind> {
        let (start, rest) = (self.at, self.rest());
        if let Some((foreign, hint)) = FOREIGN.iter().find(|(it, _)| rest.starts_with(it)) {
            self.at += foreign.len();
            return Err(self.error(start, format!("`{foreign}` means nothing here")).help(*hint));
        }
        if let Some(symbol) = SYMBOLS.iter().find(|it| rest.starts_with(**it)) {
            self.at += symbol.len();
            return Ok(Kind::Symbol);
        }
        self.at += first.len_utf8();
        let hint = match first {
            '!' => "write `not`",
            _ => "text goes in \"quotes\", and a name with odd characters in `backticks`",
        };
        Err(self.error(start, format!("unexpected character {first:?}")).help(hint))
    }

    fn number(&mut self) -> Result<Kind> {
        let start = self.at;
        let is_digit = |c: char| c.is_ascii_digit();
        self.take_while(|c| is_digit(c) || c == '_');
        for leads in [&["."][..], &["e", "E", "e-", "E-", "e+", "E+"]] {
            let rest = self.rest();
            let starts_part =
                |lead: &&&str| rest.strip_prefix(**lead).is_some_and(|it| it.starts_with(is_digit));
            if let Some(lead) = leads.iter().find(starts_part) {
                self.at += lead.len();
                self.take_while(is_digit);
            }
        }
        let digits = self.source.text[start..self.at].replace('_', "");
        let real = digits.parse::<f64>().ok().filter(|real| real.is_finite());
        let unit = self.take_while(char::is_alphanumeric);
        let kind = match unit {
            "" if digits.chars().all(is_digit) => {
                digits.parse().ok().map(|it| Kind::Literal(Value::Int(it)))
            }
            "" => real.map(|real| Kind::Literal(real.into())),
            "ms" => real.and_then(|real| nanos(&digits, real, 1_000_000)),
            "s" => real.and_then(|real| nanos(&digits, real, 1_000_000_000)),
            "min" => real.and_then(|real| nanos(&digits, real, 60_000_000_000)),
            _ => {
                return Err(self.error(start, format!("`{unit}` is not a unit")).help(
                    "time is in `ms`, `s` or `min`; a name that starts with a digit goes in `backticks`",
                ));
            }
        };
        kind.ok_or_else(|| self.error(start, "this number is too large"))
    }

    fn quoted(&mut self, quote: char) -> Result<String> {
        let start = self.at;
        self.at += 1;
        let mut text = String::new();
        loop {
            text += self.take_while(|c| c != quote && c != '\n' && (c != '\\' || quote == '`'));
            match self.rest().chars().next() {
                Some('\\') => text.push(self.escape()?),
                Some(c) if c == quote => break,
                _ => return Err(self.error(start, format!("this {quote} is never closed"))),
            }
        }
        self.at += 1;
        Ok(text)
    }

    fn escape(&mut self) -> Result<char> {
        let start = self.at;
        let letter = self.rest()[1..].chars().next().filter(|letter| *letter != '\n');
        self.at += 1 + letter.map_or(0, char::len_utf8);
        let escaped = match letter {
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('0') => Some('\0'),
            Some('\\' | '"' | '\'') => letter,
            Some('u') if self.rest().starts_with('{') => {
                self.at += 1;
                let code = u32::from_str_radix(self.take_while(|c| c.is_ascii_hexdigit()), 16);
                let is_closed = self.rest().starts_with('}');
                self.at += usize::from(is_closed);
                code.ok().filter(|_| is_closed).and_then(char::from_u32)
            }
            _ => None,
        };
        escaped.ok_or_else(|| {
            self.error(start, "unknown escape")
                .help("in a path, write `/` or `\\\\` for a backslash")
        })
    }
}

/// The whole part is scaled exactly, since a float can't hold years in nanoseconds.
fn nanos(digits: &str, real: f64, unit: u64) -> Option<Kind> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let exact = || {
        let fraction = format!("0.{fraction}").parse::<f64>().ok()? * unit as f64;
        whole.parse::<u64>().ok()?.checked_mul(unit)?.checked_add(fraction.round() as u64)
    };
    let rounded = Some((real * unit as f64).round()).filter(|it| *it < u64::MAX as f64);
    if digits.contains(['e', 'E']) { rounded.map(|it| it as u64) } else { exact() }.map(Kind::Nanos)
}
