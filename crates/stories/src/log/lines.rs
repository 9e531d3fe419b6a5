//! Logs with a record on each line, and other output in between.

use playproof_input::{Diagnostic, composed};
use playproof_traces::Lines;

use super::layout::{Layout, split};
use super::{Reading, Record, Sink, damage, details};
use crate::Result;

pub(super) fn read(
    mut lines: Lines,
    layout: Option<&Layout>,
    sink: &mut impl Sink,
) -> Result<Reading> {
    let mut reading = Reading::default();
    let (mut first_skipped, mut damaged) = (None, None);
    while lines.advance()? {
        let (text, line) = (lines.composed_text()?, lines.number());
        let Some(record) = split(&text, layout) else {
            if !text.trim().is_empty() {
                reading.skipped += 1;
                first_skipped.get_or_insert_with(|| (line, damage::quoted(&text).to_owned()));
                let refusal = || damage::refuse_remains(&text, lines.is_unended(), layout).err();
                damaged = damaged.or_else(|| Some(lines.locate(refusal()?)));
            }
            continue;
        };
        reading.records += 1;
        if lines.is_unended() {
            damage::refuse_cut(&record, &lines, layout).map_err(|error| lines.locate(error))?;
        }
        let flow = if record.text.is_empty() || record.text.ends_with("~>") {
            let whole = unwrapped(text.into_owned(), &mut lines, layout)?;
            let record = split(&whole, layout);
            record.map_or(Ok(false), |record| hand_on(Record { line, ..record }, sink))
        } else {
            hand_on(Record { line, ..record }, sink)
        };
        if flow.map_err(|error| lines.locate(error))? {
            break;
        }
    }
    // A log of which no line fits has another layout, and gets a message about that.
    if let Some(error) = damaged.filter(|_| reading.records > 0) {
        return Err(error);
    }
    if let Some((line, text)) = first_skipped {
        let count = match reading.skipped {
            1 => "1 line is not a record, and was skipped".to_owned(),
            count => format!("{count} lines are not records, and were skipped; this is the first"),
        };
        reading
            .warnings
            .push(lines.locate(Diagnostic::warning(format!("{count}: {text}")).at_line(line)));
    }
    Ok(reading)
}

/// Says whether the sink has had enough.
#[inline]
fn hand_on(record: Record, sink: &mut impl Sink) -> Result<bool> {
    if !sink.wants(record.agent) {
        return Ok(false);
    }
    damage::refuse_joined(record.text)?;
    let event = details::event(record.text);
    if event.is_none() {
        damage::refuse_broken_belief(record.text, sink)?;
    }
    Ok(sink.record(&Record { events: event.as_slice(), ..record })?.is_break())
}

/// A record that stops short goes on in the next line, if that is indented and no record itself.
#[cold]
fn unwrapped(start: String, lines: &mut Lines, layout: Option<&Layout>) -> Result<String> {
    if lines.advance()? {
        let next = lines.text()?;
        let whole = format!("{start}{}", composed(next.trim_start()));
        if next.starts_with([' ', '\t'])
            && split(next, layout).is_none()
            && split(&whole, layout).is_some()
        {
            return Ok(whole);
        }
        lines.put_back();
    }
    Ok(start)
}
