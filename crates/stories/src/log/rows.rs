//! CSV and JSON Lines with an agent column. A row is a record, and other columns are beliefs.

use playproof_input::{Diagnostic, suggestion};
use playproof_traces::{Fields, Lines, TimeColumn, extension};

use super::layout::split_pipes;
use super::{Event, Options, Reading, Record, Sink, damage, details, step_number};
use crate::Result;
use crate::spec::test::is_unset;

/// What a column can be for, with its usual names, likeliest first.
struct Role<'a> {
    names: Vec<&'a str>,
    /// The flag that named it, if one did.
    flag: Option<&'static str>,
}

const AGENT_NAMES: [&str; 4] = ["agent", "agent_id", "agentid", "id"];

impl<'a> Role<'a> {
    fn new(given: Option<&'a String>, flag: &'static str, usual: &[&'a str]) -> Self {
        match given {
            Some(name) => Self { names: vec![name], flag: Some(flag) },
            None => Self::usual(usual),
        }
    }

    fn usual(names: &[&'a str]) -> Self {
        Self { names: names.to_vec(), flag: None }
    }

    fn place(&self, row: &[(&str, &str)]) -> Option<usize> {
        let place =
            |name: &&str| row.iter().position(|(other, _)| other.eq_ignore_ascii_case(name));
        self.names.iter().find_map(place)
    }

    fn value<'r>(&self, row: &[(&str, &'r str)]) -> Option<&'r str> {
        self.place(row).map(|place| row[place].1)
    }
}

struct Roles<'a> {
    agent: Role<'a>,
    step: Role<'a>,
    kind: Role<'a>,
    details: Role<'a>,
    time: Role<'a>,
    percept: Role<'a>,
    goal: Role<'a>,
    plan: Role<'a>,
    belief: Role<'a>,
    value: Role<'a>,
    /// Whether an empty cell leaves a belief as it is.
    hold: bool,
}

/// Judges by the name and the first line, which it leaves unread.
pub(super) fn is_table(lines: &mut Lines, options: &Options) -> Result<bool> {
    while lines.advance()? {
        let first = lines.text()?.trim().to_lowercase();
        if first.is_empty() {
            continue;
        }
        lines.put_back();
        let is_agent = |cell: &str| match &options.table.by {
            Some(name) => name.to_lowercase() == cell,
            None => AGENT_NAMES.contains(&cell),
        };
        let is_header = first.contains([',', ';', '\t'])
            && first.split([',', ';', '\t']).any(|cell| is_agent(cell.trim().trim_matches('"')));
        let is_named = matches!(&*extension(lines.name()), "csv" | "tsv" | "jsonl" | "ndjson");
        let is_object = first.strip_prefix('{').is_some_and(|it| it.trim_start().starts_with('"'));
        return Ok(split_pipes(&first).is_none() && (is_object || is_header || is_named));
    }
    Ok(false)
}

pub(super) fn read(lines: Lines, options: &Options, sink: &mut impl Sink) -> Result<Reading> {
    let name = lines.name().to_owned();
    let roles = Roles::new(options);
    let spellings = |name: &&str| {
        let capital = name.get(..1).map(|first| first.to_uppercase() + &name[1..]);
        [Some((*name).to_owned()), Some(name.to_uppercase()), capital].into_iter().flatten()
    };
    let mut keys: Vec<String> = roles.agent.names.iter().flat_map(spellings).collect();
    if roles.agent.flag.is_none() {
        // As Mesa and other frameworks spell it.
        keys.extend(["AgentID", "AgentId", "agentId", "agentID", "Agent_ID"].map(String::from));
    }
    let mut fields = Fields::new(lines, &keys, &options.table)?;
    let mut reading = Reading::default();
    let mut unseen: Vec<_> = [&roles.kind, &roles.details, &roles.time].into();
    unseen.retain(|role| role.flag.is_some());
    while let Some((line, row)) = fields.next_row()? {
        reading.records += 1;
        unseen.retain(|role| role.place(&row).is_none());
        let locate = |error: Diagnostic| error.in_file(&name).at_line(line);
        let record = roles.record(&row).map_err(locate)?;
        if sink.wants(record.agent) {
            if details::event(record.text).is_none() {
                damage::refuse_broken_belief(record.text, sink).map_err(locate)?;
            }
            let events = roles.events(&row, record.text);
            if sink.record(&Record { line, events: &events, ..record }).map_err(locate)?.is_break()
            {
                return Ok(reading);
            }
        }
    }
    if let Some(Role { names, flag: Some(flag) }) = unseen.first().filter(|_| reading.records > 0) {
        let cause = format!("the log has no column `{}`, which `{flag}` names", names[0]);
        return Err(Diagnostic::error(cause).in_file(name).at_line(1));
    }
    Ok(reading)
}

impl<'a> Roles<'a> {
    fn new(options: &'a Options) -> Self {
        let time = match &options.table.time {
            TimeColumn::Named(name) => Some(name),
            _ => None,
        };
        let (step, kind, details) =
            (&options.step_column, &options.type_column, &options.details_column);
        Self {
            agent: Role::new(options.table.by.as_ref(), "--by", &AGENT_NAMES),
            step: Role::new(step.as_ref(), "--step-column", &["step", "tick", "frame", "turn"]),
            kind: Role::new(kind.as_ref(), "--type-column", &["agent_type", "type"]),
            details: Role::new(
                details.as_ref(),
                "--details-column",
                &["details", "detail", "message", "event"],
            ),
            time: Role::new(time, "--time", &["time", "timestamp", "t"]),
            percept: Role::usual(&["percept", "saw"]),
            goal: Role::usual(&["current_goal", "goal"]),
            plan: Role::usual(&["current_plan", "plan"]),
            belief: Role::usual(&["belief"]),
            value: Role::usual(&["value"]),
            hold: options.table.hold,
        }
    }

    fn record<'r>(&self, row: &[(&str, &'r str)]) -> Result<Record<'r>> {
        let needed = |role: &Role, what: &str, flag: &str| match role.value(row) {
            Some(value) if !is_unset(value) => Ok(value),
            Some(_) => Err(Diagnostic::error(format!("this row names no {what}"))),
            None => {
                Err(Diagnostic::error(format!("there is no {what} column `{}`", role.names[0]))
                    .help(suggestion(role.names[0], row.iter().map(|(name, _)| *name)))
                    .help(format!("name it with `{flag} COLUMN`")))
            }
        };
        let agent = needed(&self.agent, "agent", "--by")?;
        let step = needed(&self.step, "step", "--step-column")?;
        let not_whole = || Diagnostic::error(format!("the step `{step}` is not a whole number"));
        let [time, kind, text] =
            [&self.time, &self.kind, &self.details].map(|role| role.value(row).unwrap_or(""));
        let (step, text) = (step_number(step).ok_or_else(not_whole)?, details::bare(text));
        Ok(Record { step, time, kind, agent, text, has_plain_numbers: true, ..Record::default() })
    }

    fn events<'r>(&self, row: &[(&'r str, &'r str)], text: &'r str) -> Vec<Event<'r>> {
        let said = details::event(text);
        let pair = self.belief.place(row).zip(self.value.place(row));
        let details =
            self.details.place(row).filter(|at| said.is_some() || row[*at].0.starts_with("detail"));
        let keys = [&self.agent, &self.step, &self.kind, &self.time, &self.percept]
            .map(|it| it.place(row));
        let is_belief = |place: usize| {
            !keys.contains(&Some(place))
                && details != Some(place)
                && pair.is_none_or(|(name, value)| place != name && place != value)
        };
        let mut events: Vec<_> = (row.iter().enumerate())
            .filter(|(place, (_, value))| is_belief(*place) && !(self.hold && value.is_empty()))
            .map(|(_, (name, value))| Event::Believes(name, value))
            .collect();
        let pair = pair.map(|(name, value)| (row[name].1, row[value].1));
        events.extend(
            pair.filter(|(name, _)| !is_unset(name))
                .map(|(name, value)| Event::Believes(name, value)),
        );
        events.extend(self.percept.value(row).filter(|it| !is_unset(it)).map(Event::Saw));
        let chosen = |role: &Role| role.value(row).filter(|it| !(self.hold && it.is_empty()));
        match (chosen(&self.goal), chosen(&self.plan)) {
            (Some(goal), Some(plan)) => events.push(Event::Will(goal, plan)),
            (Some(goal), None) => events.push(Event::Believes("current_goal", goal)),
            (None, Some(plan)) => events.push(Event::Believes("current_plan", plan)),
            (None, None) => {}
        }
        events.extend(said);
        events
    }
}
