//! Judging properties on a recorded trace.

use std::sync::Arc;

use playproof_core::check::{Moment, Property, Watch, gravest};
use playproof_core::expr::{Context, Memory, World};
use playproof_core::finding::Finding;
use playproof_core::goal::Attempt;
use playproof_experience::diary::{Diary, Entry};
use playproof_input::{Diagnostic, Source, nearest};
use playproof_lang::{Compiler, Script, Wanted, error_at};
use playproof_protocol::Value;
use playproof_traces::{
    Column, Lines, Options, Reader, Row, TimeColumn, USUAL_TIME_NAMES, Want, is_about_absent,
};

use crate::Result;
use crate::measures::{MOST_PICTURED, Measured};

/// Properties that are checked together, in one pass over each trace.
pub struct Rules {
    /// The files' properties in order, then the inline ones.
    pub properties: Vec<Arc<Property>>,
    columns: Vec<playproof_lang::Column>,
    /// The columns that only `let`s which nothing uses would read.
    unread: Vec<playproof_lang::Column>,
    options: Options,
    /// The state before the first step.
    start: Progress,
}

/// What one trace showed.
pub struct Judged {
    /// One for each property.
    pub judgements: Vec<Attempt>,
    /// How many rows were read.
    pub steps: u64,
    /// What the models that the properties read made of it.
    pub measured: Measured,
    /// What was odd about the trace.
    pub warnings: Vec<Diagnostic>,
}

/// How to follow a trace that is still being written.
pub struct Live<'a> {
    /// Gets each property's first violation as soon as it is certain.
    pub report: &'a dyn Fn(&Finding),
    /// Whether to stop reading once every property is violated.
    pub may_stop: bool,
}

/// The checks on one trace, or on one of its groups.
#[derive(Clone)]
struct Progress {
    memory: Memory,
    watches: Vec<Watch>,
    steps: u64,
    diary: Option<Diary>,
}

/// The scripts' properties, then the formulas, whose names contain `filter`.
pub(crate) fn compile_all<'a>(
    compiler: &mut Compiler<'a>,
    scripts: &'a [Script],
    formulas: &[String],
    filter: &str,
) -> Result<Vec<Arc<Property>>> {
    let mut properties = Vec::new();
    for script in scripts {
        compiler.switch_to(script);
        properties.extend(compiler.properties_named(|name| name.contains(filter))?);
    }
    scripts.first().into_iter().for_each(|first| compiler.switch_to(first));
    for formula in formulas.iter().filter(|formula| formula.contains(filter)) {
        properties.push(compiler.property(formula.as_str(), &Source::new("-e", formula))?);
    }
    Ok(properties)
}

impl Rules {
    /// Compiles the properties whose names contain `filter`. Formulas are named by their text, and
    /// may use the first script's definitions.
    pub fn compile(
        scripts: &[Script],
        formulas: &[String],
        filter: &str,
        mut options: Options,
    ) -> Result<Self> {
        let none = Script::default();
        let mut compiler = Compiler::for_traces(&none);
        match &options.time {
            TimeColumn::Named(name) => compiler.expect_time_in([name.as_str()]),
            TimeColumn::Usual => compiler.expect_time_in(USUAL_TIME_NAMES),
            TimeColumn::None => {}
        }
        let properties = compile_all(&mut compiler, scripts, formulas, filter)?;
        let mut unread = Vec::new();
        // The `let`s of a file with a game may be for its tests, and `run` checks those.
        for script in scripts.iter().filter(|script| script.game.is_none()) {
            unread.extend(compiler.columns_of_unused_lets(script)?);
        }
        options.needs_time = properties.iter().any(|property| property.formula.uses_time())
            || (compiler.has_models() && options.time != TimeColumn::None);
        // Live, each agent is judged on its own. A formula that reads `agent` means to see them all.
        options.splits_own_traces = compiler.columns().iter().all(|it| it.name != "agent");
        let watch = |property: &Arc<Property>| {
            Watch::new(Arc::clone(property)).map_err(|it| error_at(&property.site, it.to_string()))
        };
        let watches = properties.iter().map(watch).collect::<Result<_>>()?;
        let memory = Memory::new(compiler.trackers());
        let start = Progress {
            memory,
            watches,
            steps: 0,
            diary: compiler.has_models().then(Diary::default),
        };
        Ok(Self { properties, columns: compiler.columns().to_vec(), unread, options, start })
    }

    /// The columns that the properties read.
    pub fn column_names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.to_string()).collect()
    }

    /// Reads a trace to its end, since damage anywhere outranks a verdict.
    pub fn judge(&self, lines: Lines, live: Option<&Live>) -> Result<Judged> {
        self.read(lines, live).map_err(|error| self.with_reader_of_absent_column(error))
    }

    fn read(&self, lines: Lines, live: Option<&Live>) -> Result<Judged> {
        let name = lines.name().to_owned();
        let columns: Vec<_> = self.columns.iter().map(column).collect();
        let mut reader = Reader::new(lines, &columns, &self.options)?;
        let mut groups = vec![self.start.clone()];
        let (mut reported, mut is_cut_short) = (vec![false; self.properties.len()], false);
        while let Some(row) = reader.next_row()? {
            let group = row.group;
            if group == groups.len() {
                groups.push(self.start.clone());
            }
            groups[group].step(row);
            let Some(live) = live.filter(|_| !reader.is_guessing()) else { continue };
            let progress = &groups[group];
            if live.may_stop
                && self.options.by.is_none()
                && reader.has_all_names()
                && progress.is_lost()
            {
                is_cut_short = true;
                break;
            }
            for (watch, reported) in progress.watches.iter().zip(&mut reported) {
                if watch.is_violated()
                    && !watch.property().is_sometimes
                    && !std::mem::replace(reported, true)
                    && let Err(finding) = judgement(watch, &name, self.label(&reader, group))
                {
                    (live.report)(&finding);
                }
            }
        }
        self.refuse_misspelt_unread(&reader.names(), &name)?;
        let mut warnings = reader.warnings();
        let models = groups.iter().filter(|_| !is_cut_short).flat_map(|it| it.memory.models());
        for fault in models.filter_map(|model| model.fault()) {
            let told = if fault.is_damage {
                Diagnostic::error(fault.message)
            } else {
                Diagnostic::warning(fault.message)
            };
            let told = fault.line.into_iter().fold(told.in_file(&name), Diagnostic::at_line);
            if fault.is_damage {
                return Err(told);
            }
            warnings.push(told);
        }
        let diarys = || groups.iter().filter_map(|progress| progress.diary.as_ref());
        let mut measured = Measured::mean_of(diarys().map(Diary::measures));
        for (group, diary) in
            diarys().enumerate().take(MOST_PICTURED).filter(|it| groups[it.0].steps > 0)
        {
            measured.pictures.extend(diary.pictures(reader.group_name(group), None));
        }
        let judge = |place: usize| {
            let each = groups.iter().enumerate().map(|(group, progress)| {
                let label = (progress.steps > 0).then(|| self.label(&reader, group)).flatten();
                judgement(&progress.watches[place], &name, label)
            });
            each.reduce(gravest).expect("there is always a first group")
        };
        Ok(Judged {
            judgements: (0..self.properties.len()).map(judge).collect(),
            steps: groups.iter().map(|progress| progress.steps).sum(),
            measured,
            warnings,
        })
    }

    /// A `let` that nothing uses may be meant for other traces, so only a near miss is a slip.
    fn refuse_misspelt_unread(&self, names: &[&str], trace: &str) -> Result<()> {
        let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
        for playproof_lang::Column { name, site, .. } in &self.unread {
            // Any short name is a near miss of any other.
            if name.len() > 2
                && names.iter().all(|it| letters(it) != letters(name))
                && let Some(near) = nearest(name, names.iter().copied())
            {
                let error = error_at(site, format!("`{trace}` has no column `{name}`"));
                return Err(error.help(format!("did you mean `{near}`?")));
            }
        }
        Ok(())
    }

    /// The column that splits the trace, and its value in this group.
    fn label<'a>(&'a self, reader: &'a Reader, group: usize) -> Option<(&'a str, &'a str)> {
        let by = reader.by().filter(|_| self.options.by.is_some() || reader.groups() > 1)?;
        Some((by, reader.group_name(group)))
    }

    fn with_reader_of_absent_column(&self, error: Diagnostic) -> Diagnostic {
        let Some(column) = self.columns.iter().find(|it| is_about_absent(&error, &it.name)) else {
            return error;
        };
        let (source, start) = (&column.site.source, column.site.span.start);
        let error =
            error.help(format!("it is read at {}:{}", source.name, source.position(start).0));
        column.help.into_iter().fold(error, Diagnostic::help)
    }
}

impl Progress {
    #[inline]
    fn step(&mut self, row: Row) {
        let world =
            World { row: row.values, row_stamp: (row.time, Some(row.line)), ..World::default() };
        self.memory.advance(world);
        if let Some(diary) = &mut self.diary {
            diary.add(Entry::of(&self.memory, self.steps, None));
        }
        let context = Context::new(world, &self.memory);
        let moment = Moment { nanos: row.time.unwrap_or(0), line: Some(row.line) };
        for watch in &mut self.watches {
            watch.step(moment, &context);
        }
        self.steps += 1;
    }

    /// Whether every property is violated, at a step that no later row can change.
    fn is_lost(&self) -> bool {
        self.watches.iter().all(|watch| watch.is_violated() && watch.is_settled())
    }
}

/// The judgement if the trace ended here, saying where in the trace it applies.
fn judgement(watch: &Watch, trace: &str, group: Option<(&str, &str)>) -> Attempt {
    watch.clone().finish().map_err(|mut finding| {
        if let Some((column, name)) = group {
            finding.message += &format!(", where {column} is {}", Value::from(name));
            finding.agent = Some(name.into());
        }
        if let Some(line) = finding.line {
            finding.message += &format!(" ({trace}:{line})");
        }
        finding
    })
}

fn column(column: &playproof_lang::Column) -> Column {
    let want = match column.wanted {
        Wanted::Bool => Want::Flag,
        Wanted::Number => Want::Number,
        Wanted::Text => Want::Text,
        Wanted::Any => Want::Any,
    };
    Column::new(column.name.as_str(), want)
}
