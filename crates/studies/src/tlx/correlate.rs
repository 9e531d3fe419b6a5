//! Setting what players reported beside what was measured of their play.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use playproof_input::{Diagnostic, composed};
use playproof_traces::{Lines, Options};

use super::{ID_COLUMNS, Workload, id_column, participants};
use crate::sheet::Sheet;
use crate::statistics::{Estimate, correlation};
use crate::{Result, output};

/// The measures of each subject.
#[derive(Debug, Default)]
pub struct Measures {
    source: String,
    subjects: BTreeMap<String, BTreeMap<String, f64>>,
    /// What was odd about its table.
    pub warnings: Vec<Diagnostic>,
}

/// How one measure goes with the workload.
#[derive(Clone, Debug)]
pub struct Correlation {
    /// Its name.
    pub measure: String,
    /// Its value and the workload, for each participant who has both.
    pub pairs: Vec<(f64, f64)>,
    /// Pearson's r and its p, unless there are too few pairs or a side doesn't vary.
    pub strength: Option<(Estimate, f64)>,
}

impl Measures {
    /// Those in a command's output folder.
    pub fn of_output(path: &Path) -> Result<Self> {
        let mut measures = Self { source: path.display().to_string(), ..Self::default() };
        for result in output::read(path)? {
            for (name, value) in
                result.details().measures.iter().filter_map(|it| it.as_object()).flatten()
            {
                let (own, value) = (
                    measures.subjects.entry(composed(&result.subject).into()).or_default(),
                    value.as_f64(),
                );
                if value
                    .and_then(|value| own.insert(name.clone(), value))
                    .is_some_and(|first| Some(first) != value)
                {
                    return Err(
                        measures.error(format!("`{}` has two values of `{name}`", result.subject))
                    );
                }
            }
        }
        Ok(measures)
    }

    /// The columns of numbers in a table with a row for each participant.
    pub fn of_table(lines: Lines, options: &Options) -> Result<Self> {
        let sheet = Sheet::read(lines, &ID_COLUMNS, options)?;
        let id = id_column(&sheet, options)?.ok_or_else(|| sheet.lacks(ID_COLUMNS[0]))?;
        let has_numbers =
            |column: &usize| sheet.rows.iter().any(|row| sheet.number(row, *column).is_ok());
        let columns: Vec<_> =
            (0..sheet.columns.len()).filter(|column| *column != id).filter(has_numbers).collect();
        let mut measures = Self { source: sheet.name.clone(), ..Self::default() };
        for column in (0..sheet.columns.len()).filter(|it| *it != id && !columns.contains(it)) {
            let first = sheet.rows.iter().find_map(|row| row.text(column));
            if let Some(cell) = first.filter(|it| it.starts_with(|it: char| it.is_ascii_digit())) {
                let name = &sheet.columns[column];
                let doubt = format!("`{name}` is left out, since {cell:?} is not a plain number");
                measures.warnings.push(Diagnostic::warning(doubt).in_file(&sheet.name));
            }
        }
        for (row, participant) in sheet.rows.iter().zip(participants(&sheet, Some(id))?) {
            let given = columns.iter().filter(|column| row.text(**column).is_some());
            let values = given
                .map(|column| Ok((sheet.columns[*column].clone(), sheet.number(row, *column)?)));
            measures.subjects.insert(participant, values.collect::<Result<_>>()?);
        }
        Ok(measures)
    }

    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.source)
    }

    /// The measures of the subject with this name, or of the file that is named after it.
    fn of(&self, participant: &str) -> Result<Option<&BTreeMap<String, f64>>> {
        let is_named = |subject: &str| {
            let file = subject.rsplit(['/', '\\']).next().unwrap_or(subject);
            file.strip_prefix(participant).is_some_and(|rest| {
                rest.starts_with('.') && rest[1..].starts_with(char::is_alphabetic)
            })
        };
        let mut files = self.subjects.iter().filter(|(subject, _)| is_named(subject));
        match (self.subjects.get(participant), files.next(), files.next()) {
            (None, Some(a), Some(b)) => {
                Err(self.error(format!("`{participant}` could be `{}` or `{}`", a.0, b.0)))
            }
            (exact, file, _) => Ok(exact.or(file.map(|it| it.1))),
        }
    }
}

/// Each measure against the weighted workload, or else the raw one, and who has no measures.
pub fn correlate<'a>(
    workloads: &'a [Workload],
    measures: &Measures,
) -> Result<(Vec<Correlation>, Vec<&'a str>)> {
    let (mut matched, mut unmatched) = (Vec::new(), Vec::new());
    for workload in workloads {
        match measures.of(&workload.participant)? {
            Some(own) => matched.push((own, workload.weighted.unwrap_or(workload.raw))),
            None => unmatched.push(workload.participant.as_str()),
        }
    }
    if matched.len() < 4 {
        let message = format!(
            "{} of the participants have measures here, and a correlation needs 4",
            matched.len()
        );
        return Err(measures
            .error(message)
            .help("a participant's id must be a subject, or a file's name without its extension"));
    }
    let names: BTreeSet<&String> = matched.iter().flat_map(|(own, _)| own.keys()).collect();
    let each = names.into_iter().map(|name| {
        Correlation::new(
            name,
            matched
                .iter()
                .filter_map(|(own, workload)| Some((*own.get(name)?, *workload)))
                .collect(),
        )
    });
    Ok((each.collect(), unmatched))
}

impl Correlation {
    /// The correlation within these pairs.
    pub fn new(measure: &str, pairs: Vec<(f64, f64)>) -> Self {
        Self { measure: measure.into(), strength: correlation(&pairs), pairs }
    }
}
