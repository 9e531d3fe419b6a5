//! Splitting C-like source into tokens. It works on bytes, so a mutant keeps the file's encoding.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Quoted,
    Sign,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// Empty unless it is UTF-8.
    pub text: &'a str,
    pub span: Range<usize>,
    pub line: u64,
    /// Whether it is under an `#else` or `#elif`, whose brackets only repeat those of the `#if`.
    pub is_alternative: bool,
}

/// Longest first.
const SIGNS: [&str; 32] = [
    ">>>=", "<<=", ">>=", ">>>", "===", "!==", "<=>", "...", "..=", "<<", ">>", "<=", ">=", "==",
    "!=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->", "=>", "::",
    "..", ":=",
];

/// The tokens of `source`, without comments and preprocessor lines. `extension` is its file's.
pub fn tokens<'a>(source: &'a [u8], extension: &str) -> Vec<Token<'a>> {
    let has_lifetimes = extension == "rs";
    let has_patterns = matches!(extension, "js" | "mjs" | "cjs" | "ts" | "mts" | "cts");
    let (mut tokens, mut conditionals) = (Vec::<Token>::new(), Vec::new());
    let (mut at, mut line) = (if source.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 }, 1);
    while at < source.len() {
        let rest = &source[at..];
        let starts_line = tokens.last().is_none_or(|last| last.line < line);
        let (kind, length) = match rest {
            [b'#', directive @ ..] if starts_line => {
                match directive.trim_ascii_start() {
                    [b'i', b'f', ..] => conditionals.push(conditionals.last() == Some(&true)),
                    [b'e', b'l', ..] => {
                        conditionals.last_mut().into_iter().for_each(|it| *it = true)
                    }
                    [b'e', b'n', b'd', b'i', b'f', ..] => _ = conditionals.pop(),
                    _ => {}
                }
                (None, directive_length(rest))
            }
            [b'/', after, ..]
                if has_patterns && !b"/*".contains(after) && awaits_value(&tokens) =>
            {
                (Some(Kind::Quoted), pattern_length(rest))
            }
            _ => next(rest, has_lifetimes),
        };
        let span = at..at + length.min(rest.len());
        if let Some(kind) = kind {
            let text = str::from_utf8(&source[span.clone()]).unwrap_or_default();
            let is_alternative = conditionals.last() == Some(&true);
            tokens.push(Token { kind, text, span: span.clone(), line, is_alternative });
        }
        let ends_line = |at: &usize| matches!(source[*at..], [b'\n', ..] | [b'\r', ..] if !source[*at..].starts_with(b"\r\n"));
        line += span.clone().filter(ends_line).count() as u64;
        at = span.end;
    }
    tokens
}

fn next(rest: &[u8], has_lifetimes: bool) -> (Option<Kind>, usize) {
    let quoted = |length| (Some(Kind::Quoted), length);
    match rest {
        [space, ..] if space.is_ascii_whitespace() => (None, 1),
        [b'/', b'/', ..] => (None, count(rest, |byte| !is_line_end(byte))),
        [b'/', b'*', ..] => (None, through(rest, 2, b"*/")),
        [b'"', b'"', b'"', ..] => quoted(through(rest, 3, b"\"\"\"")),
        [b'@', b'"', ..] => quoted(through(rest, 2, b"\"")),
        [b'R', b'"', tail @ ..] => {
            let tag = &tail[..count(tail, |byte| byte != b'(').min(16)];
            quoted(through(rest, 2, &[b")", tag, b"\""].concat()))
        }
        [b'r', tail @ ..] if tail.get(count(tail, |byte| byte == b'#')) == Some(&b'"') => {
            let hashes = &tail[..count(tail, |byte| byte == b'#')];
            quoted(through(rest, hashes.len() + 2, &[b"\"", hashes].concat()))
        }
        [b'\'', tail @ ..] if has_lifetimes && is_lifetime(tail) => {
            (None, 1 + count(tail, is_in_word))
        }
        [b'"' | b'\'' | b'`', ..] => quoted(quoted_length(rest, has_lifetimes)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Some(Kind::Number), number_length(rest)),
        [first, ..] if is_in_word(*first) => (Some(Kind::Word), count(rest, is_in_word)),
        _ => {
            let sign = SIGNS.iter().find(|sign| rest.starts_with(sign.as_bytes()));
            (Some(Kind::Sign), sign.map_or(1, |sign| sign.len()))
        }
    }
}

pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn is_lifetime(after_quote: &[u8]) -> bool {
    let name = count(after_quote, is_in_word);
    name > 0 && after_quote.get(name) != Some(&b'\'')
}

fn count(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| is_wanted(**byte)).count()
}

/// The length up to and with the first `end` from `start` on, or all.
fn through(bytes: &[u8], start: usize, end: &[u8]) -> usize {
    let found = bytes[start..].windows(end.len()).position(|window| window == end);
    found.map_or(bytes.len(), |at| start + at + end.len())
}

/// A stray quote, as in the prose of an `#if 0`, reaches no further than its line.
fn quoted_length(bytes: &[u8], spans_lines: bool) -> usize {
    let mut at = 1;
    while let Some(byte) = bytes.get(at) {
        match *byte {
            b'\\' => at += 1 + usize::from(bytes[at..].starts_with(b"\\\r\n")),
            byte if byte == bytes[0] => return at + 1,
            byte if is_line_end(byte) && bytes[0] != b'`' && !spans_lines => return at,
            _ => {}
        }
        at += 1;
    }
    at
}

/// Whether a slash after these tokens starts a regular expression, and doesn't divide.
fn awaits_value(mut tokens: &[Token<'_>]) -> bool {
    // `!` changes nothing: it negates what follows, or in TypeScript asserts what came before.
    while let [before @ .., Token { text: "!", .. }] = tokens {
        tokens = before;
    }
    match tokens {
        [] => true,
        [.., Token { kind: Kind::Sign, text, .. }] => {
            !matches!(*text, ")" | "]" | "}" | "++" | "--")
        }
        [.., Token { text: ".", .. }, _] => false,
        [.., last] => {
            matches!(last.text, "return" | "case" | "typeof" | "yield" | "await" | "else")
        }
    }
}

fn pattern_length(bytes: &[u8]) -> usize {
    let (mut at, mut is_in_class) = (1, false);
    while let Some(byte) = bytes.get(at).filter(|byte| !is_line_end(**byte)) {
        match byte {
            b'\\' => at += 1,
            b'[' | b']' => is_in_class = *byte == b'[',
            b'/' if !is_in_class => return at + 1,
            _ => {}
        }
        at += 1;
    }
    at
}

fn number_length(bytes: &[u8]) -> usize {
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let goes_on = |at: &usize| match bytes[at - 1..] {
        // Not a range, and not a method of the number.
        [_, b'.', after, ..] => {
            after != b'.' && (!after.is_ascii_alphabetic() || after == b'f' || after == b'e')
        }
        [b'e' | b'E', b'+' | b'-', ..] => !is_hex,
        [_, b'\'', after, ..] => after.is_ascii_hexdigit(),
        [_, byte, ..] => is_in_word(byte),
        _ => false,
    };
    1 + (1..bytes.len()).take_while(goes_on).count()
}

fn directive_length(bytes: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match bytes[at..] {
            [] | [b'\n' | b'\r', ..] => return at,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            [b'/', b'*' | b'/', ..] | [b'"', ..] => {
                next(&bytes[at..], false).1.min(bytes.len() - at)
            }
            _ => 1,
        };
    }
}

/// For each opening bracket, the place of the one that closes it.
pub fn closers(tokens: &[Token<'_>]) -> Vec<Option<usize>> {
    let mut closers = vec![None; tokens.len()];
    // Alternatives pair among themselves, and so leave the others balanced.
    let mut open: [[Vec<usize>; 3]; 2] = Default::default();
    for (place, token) in tokens.iter().enumerate() {
        let open = &mut open[usize::from(token.is_alternative)];
        if let Some(shape) = ["(", "[", "{"].iter().position(|it| *it == token.text) {
            open[shape].push(place);
        } else if let Some(shape) = [")", "]", "}"].iter().position(|it| *it == token.text) {
            open[shape].pop().into_iter().for_each(|opener| closers[opener] = Some(place));
        }
    }
    closers
}
