//! The sentences that a step can be.

use playproof_core::expr::Comparison;
use playproof_monitor::Duty;

use super::others::{Who, split_subject};
use super::phrases::Phrases;
use super::test::{Test, number};

const MOST_NESTED_PHRASES: usize = 16;
const LONGEST_SENTENCE: usize = 1 << 16;

/// What a step says, apart from when.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Claim {
    Type(String),
    Sees(String),
    Believes(String, Test),
    /// An expression of the `.play` language.
    Holds(String),
}

#[derive(Debug)]
pub(crate) struct Sentence {
    pub duty: Option<Duty>,
    pub claim: Claim,
    /// Whom it is about, if not `it`.
    pub who: Option<Who<String>>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Problem {
    /// It stops where more must follow.
    Incomplete,
    Undefined,
    /// A cause and a hint.
    Wrong(String, &'static str),
}

pub(super) type Parsed<T> = Result<T, Problem>;

pub(crate) fn parse(text: &str, phrases: &Phrases) -> Parsed<Sentence> {
    sentence(text.trim(), phrases, 0)
}

fn sentence(text: &str, phrases: &Phrases, depth: usize) -> Parsed<Sentence> {
    match sentence_about_it(text, phrases, depth) {
        Err(Problem::Undefined) => {
            let (who, rest) = split_subject(text)?;
            let inner = sentence_about_it(rest.trim_end(), phrases, depth)?;
            let is_about_it = inner.who.is_none() && !matches!(inner.claim, Claim::Type(_));
            is_about_it.then_some(Sentence { who: Some(who), ..inner }).ok_or(Problem::Undefined)
        }
        parsed => parsed,
    }
}

fn sentence_about_it(text: &str, phrases: &Phrases, depth: usize) -> Parsed<Sentence> {
    if depth > MOST_NESTED_PHRASES || text.len() > LONGEST_SENTENCE {
        let cause = "the step is too long, or a phrase is defined in terms of itself".to_owned();
        return Err(Problem::Wrong(cause, "a step may have 64 KiB, and phrases 16 levels"));
    }
    let timed = timing(text);
    let bare = timed.as_ref().ok().and_then(|(duty, body)| Some((*duty, phrases.expand(body)?)));
    if let Some((duty, meaning)) = bare.or_else(|| Some((None, phrases.expand(text)?))) {
        let inner = sentence(&meaning, phrases, depth + 1)?;
        return Ok(Sentence { duty: both(duty, inner.duty)?, ..inner });
    }
    let (duty, body) = timed?;
    match claim(&body) {
        Err(Problem::Undefined) if phrases.begins(&body) => Err(Problem::Incomplete),
        claim => Ok(Sentence { duty, claim: claim?, who: None }),
    }
}

/// Takes the words that say when from the start, from after `it`, and from the end.
pub(crate) fn timing(text: &str) -> Parsed<(Option<Duty>, String)> {
    let (mut words, mut duty) = (Words(text), None);
    let mut body = String::new();
    loop {
        match words.duty()? {
            Some(found) => duty = both(duty, Some(found))?,
            None if body.is_empty() && words.eat("it") => body.push_str("it "),
            None => break,
        }
    }
    let mut rest = words.0;
    if let Some(at) = rest.to_ascii_lowercase().rfind(" within ") {
        let mut tail = Words(&rest[at + 1..]);
        let is_like_bound = rest.ends_with("steps")
            || (tail.0.contains(|c: char| c.is_ascii_digit()) && !rest.ends_with(['"', '\'', ')']));
        match tail.duty() {
            Ok(found) if tail.0.is_empty() => (duty, rest) = (both(duty, found)?, &rest[..at]),
            // Otherwise a bound with a slip in it would pass as part of the value.
            Err(problem) if is_like_bound => return Err(problem),
            Ok(_) if is_like_bound => return Err(Problem::Undefined),
            _ => {}
        }
    }
    Ok((duty, body + rest.trim_end()))
}

fn both(a: Option<Duty>, b: Option<Duty>) -> Parsed<Option<Duty>> {
    match (a, b) {
        (None, duty) | (duty, None) => Ok(duty),
        (Some(Duty::Eventually), bound @ Some(Duty::Within(_)))
        | (bound @ Some(Duty::Within(_)), Some(Duty::Eventually)) => Ok(bound),
        _ => Err(Problem::Wrong(
            "the step says when in two ways".to_owned(),
            "`within N steps` goes alone or with `eventually`",
        )),
    }
}

fn claim(text: &str) -> Parsed<Claim> {
    let mut words = Words(text);
    if words.eat("agent") {
        words.expect("is")?;
        words.expect("type")?;
        return Ok(Claim::Type(literal(words.rest()?)?.to_owned()));
    }
    words.expect("it")?;
    if words.eat("sees") {
        return Ok(Claim::Sees(literal(words.rest()?)?.to_owned()));
    }
    words.expect("believes")?;
    let mut after_that = words;
    if !after_that.eat("that") {
        return belief(words);
    }
    [words, after_that]
        .into_iter()
        .map(belief)
        .find(|it| *it != Err(Problem::Undefined))
        .map_or_else(
            || Ok(Claim::Holds(after_that.0.to_owned())),
            |found| match found {
                // A flag's name alone is a whole expression.
                Err(Problem::Incomplete) if after_that.0.split_whitespace().count() == 1 => {
                    Ok(Claim::Holds(after_that.0.to_owned()))
                }
                found => found,
            },
        )
}

fn belief(mut words: Words) -> Parsed<Claim> {
    let name = words.name()?;
    words.expect("is")?;
    let is_negated = words.0.contains(char::is_whitespace) && words.eat("not");
    let test = test(words)?;
    Ok(Claim::Believes(name.to_owned(), if is_negated { Test::Not(Box::new(test)) } else { test }))
}

fn test(words: Words) -> Parsed<Test> {
    const ORDERS: [([&str; 2], Comparison); 4] = [
        (["less", "than"], Comparison::Less),
        (["greater", "than"], Comparison::Greater),
        (["at", "most"], Comparison::LessOrEqual),
        (["at", "least"], Comparison::GreaterOrEqual),
    ];
    const HELP: &str = "write `is less than N`, `greater than`, `at least` or `at most`";
    let text = words.rest()?;
    for (spelling, comparison) in ORDERS {
        let mut words = words;
        if spelling.iter().all(|word| words.eat(word)) {
            let limit = words.rest()?;
            let wrong = || Problem::Wrong(format!("`{limit}` is not a number"), HELP);
            return Ok(Test::Order(comparison, number(limit).ok_or_else(wrong)?));
        }
    }
    if let Some(inside) = quoted(text) {
        return Ok(Test::text(inside));
    }
    if is_like_comparison(text) {
        return Err(Problem::Wrong(format!("`{text}` is not a known comparison"), HELP));
    }
    literal(text).map(Test::equal_to)
}

/// Read as plain text, `more than 5` would never match, and a `never` would pass.
fn is_like_comparison(text: &str) -> bool {
    const SIGNS: [&str; 12] = [
        "than", "then", "less", "greater", "more", "above", "below", "over", "under", "equal",
        "between", "exactly",
    ];
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.split_whitespace().collect();
    let ends_in_number = words.last().is_some_and(|last| number(last).is_some());
    let after_sign = text.trim_start_matches(['<', '>', '=', '!', '≤', '≥']);
    (after_sign.len() < text.len() && number(after_sign.trim()).is_some())
        || (ends_in_number && words.iter().any(|word| SIGNS.contains(word)))
}

/// A value, a percept or a type: the inside of quotes, or else the text as it stands.
fn literal(text: &str) -> Parsed<&str> {
    const HELP: &str = "give each condition and each comment a line of its own, or quote the value";
    if let Some(inside) = quoted(text) {
        return Ok(inside);
    }
    let mut words = text.split_whitespace().map(str::to_ascii_lowercase);
    let has_clause = words.any(|word| matches!(&*word, "and" | "or" | "but"))
        && words.any(|word| matches!(&*word, "is" | "believes" | "sees"));
    if has_clause || text.contains(" #") {
        return Err(Problem::Wrong(format!("`{text}` is more than one value"), HELP));
    }
    Ok(text)
}

pub(super) fn quoted(text: &str) -> Option<&str> {
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].into_iter().find_map(|(open, close)| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains(close))
    })
}

/// What is left of a sentence. The grammar's own words may be in any letter case.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a>(pub &'a str);

impl<'a> Words<'a> {
    pub fn next(&mut self) -> Parsed<&'a str> {
        let (word, rest) = self.rest()?.split_once(char::is_whitespace).unwrap_or((self.0, ""));
        self.0 = rest.trim_start();
        Ok(word)
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let is_next = ahead.next().is_ok_and(|next| next.eq_ignore_ascii_case(word));
        if is_next {
            *self = ahead;
        }
        is_next
    }

    fn expect(&mut self, word: &str) -> Parsed<()> {
        self.rest()?;
        if self.eat(word) { Ok(()) } else { Err(Problem::Undefined) }
    }

    fn rest(self) -> Parsed<&'a str> {
        if self.0.is_empty() { Err(Problem::Incomplete) } else { Ok(self.0) }
    }

    /// One word, or several in backquotes.
    pub fn name(&mut self) -> Parsed<&'a str> {
        let Some((name, rest)) = self.0.strip_prefix('`').and_then(|it| it.split_once('`')) else {
            return self.next().map(|word| quoted(word).unwrap_or(word));
        };
        self.0 = rest.trim_start();
        Ok(name)
    }

    pub fn duty(&mut self) -> Parsed<Option<Duty>> {
        const WORDS: [(&str, Duty); 4] = [
            ("immediately", Duty::Immediately),
            ("eventually", Duty::Eventually),
            ("never", Duty::Never),
            ("always", Duty::Always),
        ];
        if !self.eat("within") {
            return Ok(WORDS.into_iter().find(|(word, _)| self.eat(word)).map(|(_, duty)| duty));
        }
        let wrong = || {
            let help = "write `within 10 steps`, or quote a value that holds the word";
            Problem::Wrong("`within` takes a whole number of steps".to_owned(), help)
        };
        let steps = self.next()?.parse().map_err(|_| wrong())?;
        self.rest()?;
        if self.eat("steps") || self.eat("step") {
            Ok(Some(Duty::Within(steps)))
        } else {
            Err(wrong())
        }
    }
}
