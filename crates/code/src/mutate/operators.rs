//! The changes that make mutants.

use std::ops::Range;

use serde::Serialize;
use tree_sitter::Node;

use super::language::Language;
use super::syntax::Place;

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
    /// `&&` and `||` swap, as do `and` and `or`, or a `not` goes.
    Logical,
    /// One of `& | ^` becomes another, or shifts swap.
    Bitwise,
    /// The condition of an `if` or `while` is negated.
    Condition,
}

type Family = (Operator, &'static [&'static str]);

/// Signs that stand in for each other.
const FAMILIES: [Family; 10] = [
    (Operator::Arithmetic, &["+", "-", "*", "/", "%"]),
    (Operator::Arithmetic, &["+=", "-=", "*=", "/=", "%="]),
    (Operator::Relational, &["<", "<=", ">", ">=", "==", "!="]),
    (Operator::Relational, &["===", "!=="]),
    (Operator::Logical, &["&&", "||"]),
    (Operator::Logical, &["and", "or"]),
    (Operator::Bitwise, &["&", "|", "^"]),
    (Operator::Bitwise, &["&=", "|=", "^="]),
    (Operator::Bitwise, &["<<", ">>"]),
    (Operator::Bitwise, &["<<=", ">>="]),
];
/// Python's, which come first there.
const OF_PYTHON: [Family; 4] = [
    (Operator::Arithmetic, &["+", "-", "*", "/", "//", "%"]),
    (Operator::Arithmetic, &["+=", "-=", "*=", "/=", "//=", "%="]),
    (Operator::Relational, &["is", "is not"]),
    (Operator::Relational, &["in", "not in"]),
];
/// What the grammars call two values with a sign between them.
const OPERATIONS: [&str; 8] = [
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "assignment_expression",
    "augmented_assignment",
    "augmented_assignment_expression",
    "compound_assignment_expr",
];
/// And numbers.
const NUMBERS: [&str; 12] = [
    "number",
    "number_literal",
    "integer",
    "integer_literal",
    "decimal_integer_literal",
    "hex_integer_literal",
    "octal_integer_literal",
    "binary_integer_literal",
    "float",
    "float_literal",
    "real_literal",
    "decimal_floating_point_literal",
];

/// Bytes to put in place of others.
pub struct Edit {
    pub operator: Operator,
    pub span: Range<usize>,
    pub replacement: Vec<u8>,
}

pub struct Editor<'a> {
    pub source: &'a [u8],
    pub language: Language,
}

impl Editor<'_> {
    /// The edits that one node gives rise to.
    pub fn edits(&self, place: Place<'_>) -> Vec<Edit> {
        match (place.node.is_named(), place.node.kind()) {
            (true, kind) if NUMBERS.contains(&kind) => self.constants(place),
            (true, _) => Vec::new(),
            (_, "if" | "elif" | "while") => self.negation(place).into_iter().collect(),
            (_, "not" | "!") if self.language.has_logic_in_words() => {
                self.affirmation(place).into_iter().collect()
            }
            _ => self.signs(place),
        }
    }

    fn signs(&self, Place { node, parent, before, after }: Place<'_>) -> Vec<Edit> {
        let is_space = |at: usize| self.source.get(at).is_some_and(u8::is_ascii_whitespace);
        let spaces = [node.start_byte().saturating_sub(1), node.end_byte()].map(is_space);
        let is_operation = match (parent.kind(), node.kind()) {
            // The arguments of a macro, and code that doesn't parse, are only tokens.
            ("token_tree" | "ERROR", _) => {
                before.is_some_and(|it| it.is_named() || it.kind() == ")")
                    && after.is_some()
                    && spaces == [true, true]
            }
            // Only a compiler knows that `(name) *p` is a cast, so the spacing must tell.
            (_, "*" | "&") if matches!(self.language, Language::C | Language::Cpp) => {
                let is_cast = before.is_some_and(|it| it.kind() == "parenthesized_expression");
                OPERATIONS.contains(&parent.kind()) && !(is_cast && spaces == [true, false])
            }
            (kind, _) => OPERATIONS.contains(&kind),
        };
        let (mut sign, mut span) = (node.kind(), node.byte_range());
        if self.language == Language::GdScript {
            // Its grammar has two nodes for each of these.
            match (
                before.filter(|it| it.kind() == "not"),
                sign,
                after.filter(|it| it.kind() == "not"),
            ) {
                (Some(not), "in", _) => (sign, span.start) = ("not in", not.start_byte()),
                (_, "is", Some(not)) => (sign, span.end) = ("is not", not.end_byte()),
                _ => {}
            }
        }
        let own = match self.language {
            Language::Python => &OF_PYTHON[..],
            Language::GdScript => &OF_PYTHON[2..],
            _ => &[],
        };
        // A power becomes what a product would, or a product.
        let kin = if sign.starts_with("**") { &sign[1..] } else { sign };
        let family = own.iter().chain(&FAMILIES).find(|(_, family)| family.contains(&kin));
        let Some((operator, family)) = family.filter(|_| is_operation) else { return Vec::new() };
        // Without a space, `a+*p` would become a comment and `a*-b` a decrement.
        let gap = if self.source.get(span.end).is_some_and(|it| b"+-*/&".contains(it)) {
            " "
        } else {
            ""
        };
        let edit = |other| Edit {
            operator: *operator,
            span: span.clone(),
            replacement: format!("{other}{gap}").into(),
        };
        family.iter().filter(|other| **other != sign).map(edit).collect()
    }

    fn constants(&self, Place { node, before, .. }: Place<'_>) -> Vec<Edit> {
        let is_field = before.is_some_and(|it| it.kind() == ".");
        // The grammars of C and C++ take a sign for a part of the number.
        let start = self.source[node.byte_range()].iter().take_while(|it| b"+-".contains(it));
        let span = node.start_byte() + start.count()..node.end_byte();
        let edit = |number: String| {
            let replacement = if number.starts_with('-') { format!("({number})") } else { number };
            Edit {
                operator: Operator::Constant,
                span: span.clone(),
                replacement: replacement.into(),
            }
        };
        let digits = String::from_utf8_lossy(&self.source[span.clone()]).replace(['_', '\''], "");
        let others = other_integers(&digits).or_else(|| other_reals(&digits));
        others.filter(|_| !is_field).into_iter().flatten().map(edit).collect()
    }

    fn negation(&self, Place { parent, after, .. }: Place<'_>) -> Option<Edit> {
        let mut condition = parent.child_by_field_name("condition").or(after)?;
        let needs_brackets = !self.language.has_logic_in_words()
            && !matches!(self.language, Language::Rust | Language::CSharp);
        if needs_brackets {
            condition = inside_brackets(condition)?;
        }
        if !condition.is_named()
            || ["let_condition", "let_chain", "declaration"].contains(&condition.kind())
        {
            return None;
        }
        let span = condition.byte_range();
        let not: &[u8] = match self.language.has_logic_in_words() {
            true if self.source[span.start - 1].is_ascii_alphabetic() => b" not (",
            true => b"not (",
            false => b"!(",
        };
        let replacement = [not, &self.source[span.clone()], b")"].concat();
        Some(Edit { operator: Operator::Condition, span, replacement })
    }

    /// Takes away a `not`.
    fn affirmation(&self, Place { node, before, after, .. }: Place<'_>) -> Option<Edit> {
        let operand = after.filter(|it| it.is_named() && before.is_none())?;
        let replacement =
            self.source[node.end_byte()..operand.end_byte()].trim_ascii_start().into();
        let span = node.start_byte()..operand.end_byte();
        Some(Edit { operator: Operator::Logical, span, replacement })
    }
}

fn inside_brackets(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "condition_clause" => node.child_by_field_name("value"),
        "parenthesized_expression" => {
            node.named_children(&mut node.walk()).find(|it| !it.is_extra())
        }
        _ => None,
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
        [b'0', b'o' | b'O', ..] => (8, &text[2..]),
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
