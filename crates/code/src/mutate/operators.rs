//! The changes that make mutants.

use std::ops::Range;

use serde::Serialize;

use super::functions::type_arguments_end;
use super::tokens::{Kind, Token};

/// A kind of change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    /// A number becomes -1, 0, 1, its negation, or one more or less.
    Constant,
    /// One of `+ - * / %` becomes another.
    Arithmetic,
    /// One comparison becomes another.
    Relational,
    /// `&&` and `||` swap.
    Logical,
    /// One of `& | ^` becomes another, or shifts swap.
    Bitwise,
    /// The condition of an `if` or `while` is negated.
    Condition,
}

/// Signs that stand in for each other.
const FAMILIES: [(Operator, &[&str]); 9] = [
    (Operator::Arithmetic, &["+", "-", "*", "/", "%"]),
    (Operator::Arithmetic, &["+=", "-=", "*=", "/=", "%="]),
    (Operator::Relational, &["<", "<=", ">", ">=", "==", "!="]),
    (Operator::Relational, &["===", "!=="]),
    (Operator::Logical, &["&&", "||"]),
    (Operator::Bitwise, &["&", "|", "^"]),
    (Operator::Bitwise, &["&=", "|=", "^="]),
    (Operator::Bitwise, &["<<", ">>"]),
    (Operator::Bitwise, &["<<=", ">>="]),
];
/// Words after which a sign is not between two values.
const NO_VALUES: [&str; 22] = [
    "return", "case", "else", "do", "in", "if", "while", "match", "yield", "throw", "sizeof",
    "const", "void", "char", "int", "long", "short", "float", "double", "unsigned", "auto",
    "operator",
];

/// Bytes to put in place of others.
pub struct Edit {
    pub operator: Operator,
    pub span: Range<usize>,
    pub replacement: Vec<u8>,
}

pub struct Parsed<'a> {
    pub source: &'a [u8],
    pub tokens: Vec<Token<'a>>,
    pub closers: Vec<Option<usize>>,
}

impl Parsed<'_> {
    /// The edits at the tokens that are wanted, each with its token's line.
    pub fn edits(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<(u64, Edit)> {
        let (mut edits, mut place) = (Vec::new(), 0);
        while let Some(token) = self.tokens.get(place) {
            if let Some(end) = type_arguments_end(&self.tokens, place) {
                place = end;
            } else if is_wanted(place) {
                let own = match token.kind {
                    Kind::Number => self.constants(token),
                    Kind::Sign => self.signs(place),
                    Kind::Word => self.negation(place).into_iter().collect(),
                    Kind::Quoted => Vec::new(),
                };
                edits.extend(own.into_iter().map(|edit| (token.line, edit)));
            }
            place += 1;
        }
        edits
    }

    fn is_space(&self, at: usize) -> bool {
        self.source.get(at).is_some_and(u8::is_ascii_whitespace)
    }

    fn signs(&self, place: usize) -> Vec<Edit> {
        let Token { text, span, .. } = &self.tokens[place];
        let family = FAMILIES.iter().find(|(_, family)| family.contains(text));
        let Some((operator, family)) = family.filter(|_| self.is_between_values(place)) else {
            return Vec::new();
        };
        // Without a space, `a+*p` would become a comment and `a*-b` a decrement.
        let gap =
            if self.source.get(span.end).is_some_and(|it| b"+-*&".contains(it)) { " " } else { "" };
        let edit = |other| Edit {
            operator: *operator,
            span: span.clone(),
            replacement: format!("{other}{gap}").into(),
        };
        family.iter().filter(|other| *other != text).map(edit).collect()
    }

    fn is_between_values(&self, place: usize) -> bool {
        let Some([before, sign, after]) =
            place.checked_sub(1).and_then(|it| self.tokens.get(it..it + 3))
        else {
            return false;
        };
        let follows_value = match before.kind {
            Kind::Word => !NO_VALUES.contains(&before.text),
            Kind::Sign => [")", "]", "++", "--"].contains(&before.text),
            Kind::Number | Kind::Quoted => true,
        };
        // `Item *it` and `Item& it` are told from products by their lopsided spacing.
        let is_lopsided = self.is_space(sign.span.start - 1) != self.is_space(sign.span.end);
        let is_declarator = ["*", "&"].contains(&sign.text) && is_lopsided;
        follows_value && !is_declarator && ![")", ",", ">", ";"].contains(&after.text)
    }

    fn constants(&self, Token { text, span, .. }: &Token<'_>) -> Vec<Edit> {
        let before = span.start.checked_sub(1).map(|at| self.source[at]);
        let is_field = text.starts_with('.')
            && before.is_some_and(|it| it.is_ascii_alphanumeric() || b"_)]".contains(&it));
        let edit = |number: String| {
            let replacement = if number.starts_with('-') { format!("({number})") } else { number };
            Edit {
                operator: Operator::Constant,
                span: span.clone(),
                replacement: replacement.into(),
            }
        };
        let digits = text.replace(['_', '\''], "");
        let others = other_integers(&digits).or_else(|| other_reals(&digits));
        others.filter(|_| !is_field).into_iter().flatten().map(edit).collect()
    }

    fn negation(&self, place: usize) -> Option<Edit> {
        let (keyword, first) = (self.tokens[place].text, self.tokens.get(place + 1)?);
        if !["if", "while"].contains(&keyword) || ["let", "constexpr"].contains(&first.text) {
            return None;
        }
        let goes_on = |close: &usize| {
            let after = self.tokens.get(close + 1).map_or("", |it| it.text);
            ["&&", "||", "==", "!=", "<", "<=", ">", ">=", ".", "as", "/", "%"].contains(&after)
        };
        let inside = match self.closers[place + 1].filter(|it| first.text == "(" && !goes_on(it)) {
            Some(close) => &self.tokens[place + 2..close],
            // Rust, Go and Swift need no brackets.
            None => {
                let rest = &self.tokens[place + 1..];
                let end = rest.iter().position(|it| ["{", ";", "=>", "let"].contains(&it.text))?;
                Some(&rest[..end]).filter(|_| rest[end].text == "{")?
            }
        };
        let span = inside.first()?.span.start..inside.last()?.span.end;
        let replacement = [b"!(", &self.source[span.clone()], b")"].concat();
        Some(Edit { operator: Operator::Condition, span, replacement })
    }
}

fn distinct<T: PartialEq + Copy>(value: T, candidates: [T; 6]) -> impl Iterator<Item = T> {
    let is_new = move |(place, it): &(usize, T)| *it != value && !candidates[..*place].contains(it);
    candidates.into_iter().enumerate().filter(is_new).map(|(_, it)| it)
}

fn other_integers(text: &str) -> Option<Vec<String>> {
    let (radix, rest) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', b'o', ..] => (8, &text[2..]),
        [b'0', b'0'..=b'7', ..] => (8, &text[1..]),
        _ => (10, text),
    };
    let (digits, suffix) =
        rest.split_at(rest.find(|it: char| !it.is_digit(radix)).unwrap_or(rest.len()));
    let value = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let others = distinct(value, [-1, 0, 1, -value, value - 1, value + 1]);
    (!suffix.starts_with(['.', 'e', 'E', 'p', 'P']))
        .then(|| others.map(|it| format!("{it}{suffix}")).collect())
}

fn other_reals(text: &str) -> Option<Vec<String>> {
    let (digits, suffix) = text.split_at(
        text.find(|it: char| it.is_alphabetic() && !"eE".contains(it)).unwrap_or(text.len()),
    );
    let value: f64 = digits.parse().ok().filter(|_| !suffix.starts_with(['x', 'X']))?;
    let tidy = |it: f64| if it.abs() < 1e6 { (it * 1e9).round() / 1e9 } else { it };
    let others = distinct(value, [-1.0, 0.0, 1.0, -value, tidy(value - 1.0), tidy(value + 1.0)]);
    value.is_finite().then(|| others.map(|it| format!("{it:?}{suffix}")).collect())
}
