//! Tells a damaged record, whose loss could hide a violation, from a program's other output.

use playproof_input::Diagnostic;
use playproof_traces::Lines;

use super::layout::{Layout, split};
use super::{Event, Record, Sink, details};
use crate::Result;

const LONGEST_QUOTED: usize = 120;
const BELIEVES: &str = "believes";

pub(super) fn quoted(line: &str) -> &str {
    &line[..line.floor_char_boundary(LONGEST_QUOTED)]
}

fn refusal(cause: &str, text: &str) -> Diagnostic {
    Diagnostic::error(format!("{cause}: {}", quoted(text))).help("mend or remove the line")
}

/// For a line that is no record: fails if it starts or ends as one does.
pub(super) fn refuse_remains(line: &str, is_unended: bool, layout: Option<&Layout>) -> Result<()> {
    let is_step = |it: &str| it.trim().parse::<f64>().is_ok();
    let starts_so = layout.is_none() && line.split_once('|').is_some_and(|it| is_step(it.0));
    let is_cut = is_unended && line.trim_start_matches(['[', ' ']).starts_with(char::is_numeric);
    let has_lost_its_start = line.split_once(' ').is_some_and(|(word, rest)| {
        word.len() > 2 && BELIEVES.ends_with(word) && rest.contains('=')
    });
    if starts_so
        || is_cut
        || has_lost_its_start
        || line.trim_end().ends_with(" @@")
        || ends_in_event(line)
    {
        return Err(refusal("this line is a damaged record", line));
    }
    Ok(())
}

fn ends_in_event(line: &str) -> bool {
    const MOST_TRIES: usize = 8;
    let line = details::bare(line);
    let verbs = ["believes ", "saw ", "will ", "thinks "];
    let mut starts = verbs.into_iter().flat_map(|verb| line.rmatch_indices(verb).take(MOST_TRIES));
    starts.any(|(start, _)| match details::event(&line[start..]) {
        // "The server saw 3 players join" is prose.
        Some(Event::Saw(name)) => !name.contains(' ') || line[..start].ends_with('|'),
        Some(Event::Believes(name, _)) => !name.contains(' '),
        event => event.is_some(),
    })
}

/// Fails if a lost line end has put a second record into the details of the first.
#[inline]
pub(super) fn refuse_joined(details: &str) -> Result<()> {
    let is_joined = memchr::memchr(b'|', details.as_bytes()).is_some()
        && details.splitn(5, '|').nth(4).and_then(details::event).is_some();
    if is_joined { Err(refusal("this line holds two records", details)) } else { Ok(()) }
}

/// For details that are no event: fails if they speak of a belief that a scenario reads.
pub(super) fn refuse_broken_belief(details: &str, sink: &impl Sink) -> Result<()> {
    if details.len() > 2 && BELIEVES.starts_with(details) {
        return Err(refusal("this line is a damaged record", details));
    }
    let is_like =
        |it: &(&str, &str)| it.0.len().abs_diff(BELIEVES.len()) <= 2 && it.0.starts_with('b');
    let Some((verb, rest)) = details.split_once(' ').filter(is_like) else { return Ok(()) };
    if rest.trim_start().split([' ', ':', '=']).next().is_some_and(|name| sink.reads(name))
        && strsim::osa_distance(verb, BELIEVES) <= 2
    {
        return Err(refusal("this doesn't read `believes NAME=VALUE`", details));
    }
    Ok(())
}

/// For a last record without a line end: fails if it is unlike those above, as a cut one is.
#[cold]
pub(super) fn refuse_cut(record: &Record, lines: &Lines, layout: Option<&Layout>) -> Result<()> {
    let mut last_lines = lines.last_lines().filter_map(|line| str::from_utf8(line).ok());
    let is_closed = |line: &str| line.trim_end().ends_with(" @@");
    if last_lines.next().is_none_or(is_closed) {
        return Ok(());
    }
    let above: Vec<_> =
        last_lines.filter_map(|line| Some((split(line, layout)?.text, is_closed(line)))).collect();
    let beliefs = || above.iter().filter(|(text, _)| text.starts_with("believes "));
    let has_lost_its_end = record.text.starts_with("believes ")
        && beliefs().count() > 1
        && beliefs().all(|(_, is_closed)| *is_closed);
    let is_a_start = above.iter().filter(|(text, _)| text.starts_with(record.text)).count() > 1
        && above.iter().all(|(text, _)| *text != record.text);
    if has_lost_its_end || is_a_start {
        let cause = format!("the log ends in `{}`, which looks cut off", quoted(record.text));
        return Err(
            Diagnostic::error(cause).help("if the record is whole, add a line end after it")
        );
    }
    Ok(())
}
