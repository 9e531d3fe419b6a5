//! Cognitive load from a table with one row for each attention-grabbing event.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use playproof_core::finding::{Finding, Reason};
use playproof_experience::diary::{Diary, Entry};
use playproof_experience::load::{Ledger, MOST_KINDS, Span};
use playproof_experience::seconds;
use playproof_input::{Diagnostic, composed};
use playproof_protocol::Text;
use playproof_runner::measures::Measured;
use playproof_traces::{Lines, Options, TimeColumn, TimeUse, Times, refuse_total};

use crate::Result;
use crate::sheet::{Row, Sheet};
use crate::statistics::brief;

/// The event whose row gives the task's own start and end.
const TASK: &str = "task";
const NAME_COLUMNS: [&str; 4] = ["event", "name", "type", "kind"];
/// How many moments a picture shows.
const PICTURED_MOMENTS: i64 = 400;
/// Times stay this far from 0, so that differences fit: about 140 years.
const LATEST: i64 = 4_600_000_000_000_000_000;

/// One player's events.
#[derive(Debug, Default)]
pub struct Task {
    /// The file, or under `--by` the value in that column.
    pub subject: String,
    /// Each event's kind, start and end, in nanoseconds.
    events: Vec<(Text, i64, i64)>,
    bounds: Option<(i64, i64)>,
}

/// The column that says when each event starts.
pub fn start_column(options: &Options) -> Result<&str> {
    match &options.time {
        TimeColumn::Usual => Ok("start"),
        TimeColumn::Named(name) => Ok(name),
        TimeColumn::None => Err(Diagnostic::error("events need their times: leave out --no-time")),
    }
}

/// The tasks in a table, and what was odd about it. `bounds` is every task's start and end, in the
/// table's unit.
pub fn read(
    lines: Lines,
    options: &Options,
    bounds: Option<(f64, f64)>,
) -> Result<(Vec<Task>, Vec<Diagnostic>)> {
    let sheet = Sheet::read(lines, &["event", "start", "end", "duration"], options)?;
    let fitting =
        |nanos: i128| i64::try_from(nanos).ok().filter(|it| (-LATEST..LATEST).contains(it));
    let time = |times: &mut Times, row: &Row, column: usize| {
        let (name, text) = (&sheet.columns[column], sheet.text(row, column)?);
        let nanos = times.read(text, row.line).map_err(|error| sheet.locate(row.line, error))?;
        let nanos = nanos.ok_or_else(|| {
            sheet.error(row.line, format!("`{name}` is no number: {}", Times::refusal(text)))
        })?;
        fitting(nanos).ok_or_else(|| {
            sheet.error(row.line, "this time is too large").help("check `--time-unit`")
        })
    };
    let (name, start) =
        (sheet.required(&NAME_COLUMNS)?, sheet.required(&[start_column(options)?])?);
    let mut times = Times::new(&sheet.columns[start], options.time_unit, TimeUse::Lengths);
    // A length is never a date, whatever its digits.
    let mut lengths = Times::new("duration", times.unit(), TimeUse::Order);
    let (ending, is_length) = match sheet.named(&["end"])? {
        Some(end) => (end, false),
        None => (sheet.named(&["duration"])?.ok_or_else(|| sheet.lacks("end"))?, true),
    };
    let by = options.by.as_deref().map(|by| sheet.required(&[by])).transpose()?;
    let (mut tasks, mut places) = (Vec::<Task>::new(), BTreeMap::new());
    for row in &sheet.rows {
        let (kind, from) = (sheet.text(row, name)?, time(&mut times, row, start)?);
        if row.text(ending).is_none() {
            return Err(sheet.error(
                row.line,
                format!("`{kind}` never ends: `{}` is missing", sheet.columns[ending]),
            ));
        }
        let to = match is_length {
            true => (from + time(&mut lengths, row, ending)?).min(LATEST),
            false => time(&mut times, row, ending)?,
        };
        if to < from {
            let message = format!(
                "`{kind}` ends at {} s, before it starts at {} s",
                seconds(to),
                seconds(from)
            );
            return Err(sheet.error(row.line, message));
        }
        let subject = by.map_or(Ok(&*sheet.name), |by| sheet.text(row, by))?;
        let mut names = [kind].into_iter().chain(by.map(|_| subject));
        names.try_for_each(refuse_total).map_err(|it| sheet.locate(row.line, it))?;
        let place = *places.entry(subject).or_insert_with(|| {
            tasks.push(Task { subject: subject.into(), ..Task::default() });
            tasks.len() - 1
        });
        let task = &mut tasks[place];
        match kind.eq_ignore_ascii_case(TASK) {
            false => task.events.push((kind_named(kind), from, to)),
            true if to == from => return Err(sheet.error(row.line, "the task has zero length")),
            true if task.bounds.replace((from, to)).is_some() => {
                return Err(sheet
                    .error(row.line, "this is a second `task` row")
                    .help("for several players, add `--by COLUMN`"));
            }
            true => {}
        }
    }
    times.finish().map_err(|error| error.in_file(&sheet.name))?;
    let nanos = |time: f64| fitting(times.length(&time.to_string())?);
    let unfit = || Diagnostic::error("`--task` is too long, or has zero length");
    let bounds = bounds
        .map(|(from, to)| nanos(from).zip(nanos(to)).filter(|it| it.0 < it.1).ok_or_else(unfit))
        .transpose()?;
    let mut warnings = Vec::new();
    for task in &mut tasks {
        let whose = by.map(|_| format!(" of `{}`", task.subject)).unwrap_or_default();
        let Some((from, to)) = bounds.or(task.bounds) else {
            return Err(Diagnostic::error(format!(
                "nothing says when the task{whose} starts and ends"
            ))
            .in_file(&sheet.name)
            .help("add a row for the event `task`, or `--task START..END`"));
        };
        let all = task.events.len();
        task.bounds = Some((from, to));
        task.events
            .retain(|(_, start, end)| (from..to).contains(start) || (*start < from && *end > from));
        let message =
            format!("{} of {all} events lie outside the task{whose}", all - task.events.len());
        match task.events.len() {
            kept if kept == all => {}
            0 => {
                return Err(Diagnostic::error(message)
                    .in_file(&sheet.name)
                    .help("check its start and end, and `--time-unit`"));
            }
            _ => warnings
                .push(Diagnostic::warning(message + ", and don't count").in_file(&sheet.name)),
        }
    }
    Ok((tasks, warnings))
}

/// People who type a table don't mean `Menu` and `menu` to differ.
fn kind_named(name: &str) -> Text {
    composed(name.trim()).to_lowercase().into()
}

/// Every kind of event: those in `priority` first, then the others as they first appear.
pub fn kinds(tasks: &[Task], priority: &[String]) -> Result<Arc<[Text]>> {
    let mut kinds: Vec<Text> = Vec::new();
    for (kind, ..) in tasks.iter().flat_map(|task| &task.events) {
        if !kinds.contains(kind) {
            kinds.push(kind.clone());
        }
        if kinds.len() > MOST_KINDS {
            return Err(Diagnostic::error(format!(
                "`{kind}` passes the limit of {MOST_KINDS} kinds of event"
            )));
        }
    }
    let priority: Vec<_> = priority.iter().map(|name| kind_named(name)).collect();
    if let Some(unknown) = priority.iter().find(|name| !kinds.contains(name)) {
        return Err(Diagnostic::error(format!("--priority: there is no event `{unknown}`"))
            .help(playproof_input::suggestion(unknown, kinds.iter().map(Text::as_str))));
    }
    kinds.sort_by_key(|kind| priority.iter().position(|name| name == kind).unwrap_or(usize::MAX));
    Ok(kinds.into())
}

impl Task {
    /// The account of attention at the task's end, and its measures and picture.
    pub fn account(&self, kinds: &Arc<[Text]>, window: i64) -> (Ledger, Measured) {
        let (from, to) = self.bounds.unwrap_or_default();
        let kind = |name: &Text| kinds.iter().position(|kind| kind == name);
        let events =
            self.events.iter().map(|(name, start, end)| (from.max(*start), kind(name), *end));
        let moment = |it: i64| {
            from + (i128::from(to - from) * i128::from(it) / i128::from(PICTURED_MOMENTS)) as i64
        };
        let mut moments: Vec<_> =
            events.chain((0..=PICTURED_MOMENTS).map(|it| (moment(it), None, 0))).collect();
        moments.sort_by_key(|it| it.0);
        let (mut ledger, mut diary) = (Ledger::new(Arc::clone(kinds), window), Diary::default());
        for (time, kind, end) in moments {
            ledger.advance(time - from);
            match kind {
                Some(kind) => ledger.hold(kind, 1, end - time),
                None => diary.add(Entry::of_ledger(&ledger)),
            }
        }
        let measured = Measured {
            pictures: diary.pictures("", None),
            ..Measured::mean_of([ledger.measures()])
        };
        (ledger, measured)
    }
}

/// Why a load is out of its range, if it is.
pub fn out_of_range(
    ledger: &Ledger,
    span: Span,
    range: &RangeInclusive<f64>,
) -> Option<Box<Finding>> {
    let load = ledger.load(span).filter(|load| !range.contains(load))?;
    let name = if span == Span::Task { "load.task" } else { "load.peak" };
    let (load, low, high, culprits) =
        (brief(load), range.start(), range.end(), ledger.culprits(span));
    let mut finding = Finding::new(
        Reason::Violated,
        format!("{name} is {load}, outside {low}..{high}: {culprits}"),
    );
    finding.check = Some(format!("{name} within {low}..{high}").into());
    Some(finding)
}
