//! A record's details: `saw P`, `believes N=V`, `will ... G~>P` and `thinks G~>P is applicable`.

use playproof_traces::first_places;

use super::Event;

/// The details without the ` @@` that the simulator ends them with.
#[inline]
pub(super) fn bare(details: &str) -> &str {
    let details = details.trim_ascii();
    details.strip_suffix(" @@").map_or(details, str::trim_ascii_end)
}

/// What [`bare`] details say, unless they are prose.
#[inline]
pub(crate) fn event(details: &str) -> Option<Event<'_>> {
    let after = |verb: &str| {
        let (start, rest) = details.split_at_checked(verb.len())?;
        (start == verb || start.eq_ignore_ascii_case(verb)).then_some(rest)
    };
    match details.as_bytes().first()?.to_ascii_lowercase() {
        b'b' => belief(after("believes ")?),
        b's' => Some(Event::Saw(after("saw ")?.trim_ascii_start())),
        b'w' => choice(after("will ")?).map(|(goal, plan, _)| Event::Will(goal, plan)),
        b't' => match choice(after("thinks ")?)? {
            (goal, plan, " is applicable") => Some(Event::Thinks(goal, plan, true)),
            (goal, plan, " is not applicable") => Some(Event::Thinks(goal, plan, false)),
            _ => None,
        },
        _ => None,
    }
}

/// `NAME=VALUE`, perhaps with ` #alias` after it.
#[inline]
fn belief(text: &str) -> Option<Event<'_>> {
    let [equals] = first_places(*b"=", text.as_bytes())?;
    let (name, value) = (text[..equals].trim_ascii(), &text[equals + 1..]);
    let value = match value.bytes().rposition(|byte| byte == b' ') {
        Some(space) if matches!(value.as_bytes()[space + 1..], [b'#', _, ..]) => &value[..space],
        _ => value,
    };
    Some(Event::Believes(name, value.trim_ascii()))
}

/// The names around the last `~>`, and what follows them.
#[inline]
fn choice(text: &str) -> Option<(&str, &str, &str)> {
    let bytes = text.as_bytes();
    let arrow = memchr::memrchr_iter(b'~', bytes).find(|at| bytes.get(at + 1) == Some(&b'>'))?;
    let (before, after) = (text[..arrow].trim_ascii_end(), text[arrow + 2..].trim_ascii_start());
    let start = memchr::memrchr2(b' ', b'#', before.as_bytes()).map_or(0, |at| at + 1);
    let (plan, rest) =
        after.split_at(memchr::memchr(b' ', after.as_bytes()).unwrap_or(after.len()));
    (start < before.len() && !plan.is_empty()).then_some((&before[start..], plan, rest))
}
