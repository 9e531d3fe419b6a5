//! The NASA Task Load Index: scoring a questionnaire, and correlating it with measures.

mod correlate;
mod weights;

use std::collections::BTreeMap;

use playproof_input::Diagnostic;
use playproof_traces::{Lines, Options, refuse_total};

use crate::Result;
use crate::sheet::{Row, Sheet};
pub use correlate::{Correlation, Measures, correlate};
use weights::Weighting;

/// The six subscales.
pub const SCALES: [&str; 6] =
    ["mental", "physical", "temporal", "performance", "effort", "frustration"];
const SUMMARY_ROWS: [&str; 4] = ["mean", "average", "median", "sum"];
const ID_COLUMNS: [&str; 8] =
    ["participant", "participant id", "player", "player id", "subject", "respondent", "id", "code"];

/// One participant's workload, from 0 to 100.
#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    /// Who answered.
    pub participant: String,
    /// The rating of each of the [`SCALES`].
    pub ratings: [f64; 6],
    /// Their mean.
    pub raw: f64,
    /// Their mean by the participant's weights, if the questionnaire has those.
    pub weighted: Option<f64>,
}

/// The subscales that a name mentions, and its other words.
fn mentions(words: &[String]) -> (Vec<usize>, Vec<&str>) {
    let scale = |word: &String| SCALES.iter().position(|scale| scale == word);
    let is_filler =
        |word: &str| matches!(word, "demand" | "demands" | "level" | "rating" | "tlx" | "own");
    let others = words.iter().filter(|word| scale(word).is_none() && !is_filler(word));
    (words.iter().filter_map(scale).collect(), others.map(String::as_str).collect())
}

fn id_column(sheet: &Sheet, options: &Options) -> Result<Option<usize>> {
    options
        .by
        .as_deref()
        .map_or_else(|| sheet.named(&ID_COLUMNS), |by| sheet.required(&[by]).map(Some))
}

/// Who each row is about: its id, or with no such column, its line.
fn participants(sheet: &Sheet, id: Option<usize>) -> Result<Vec<String>> {
    let mut lines = BTreeMap::new();
    let participant = |row: &Row| {
        let name = id.map_or(Ok(format!("line {}", row.line)), |id| {
            sheet.text(row, id).map(str::to_owned)
        })?;
        refuse_total(&name).map_err(|error| sheet.locate(row.line, error))?;
        match lines.insert(name.clone(), row.line) {
            _ if SUMMARY_ROWS.iter().any(|word| name.eq_ignore_ascii_case(word)) => Err(sheet
                .error(
                    row.line,
                    format!("`{name}` is a summary, not a participant: remove the row"),
                )),
            Some(first) => Err(sheet.error(row.line, format!("`{name}` is on line {first} too"))),
            None => Ok(name),
        }
    };
    sheet.rows.iter().map(participant).collect()
}

/// Scores a questionnaire whose ratings go from 0 to `top`. With no `top` they go to 100.
pub fn score(lines: Lines, options: &Options, top: Option<f64>) -> Result<Vec<Workload>> {
    let sheet =
        Sheet::read(lines, &["participant", "effort", "frustration", "performance"], options)?;
    let column = |scale: usize| {
        sheet
            .column(|words| mentions(words) == (vec![scale], Vec::new()))?
            .ok_or_else(|| sheet.lacks(SCALES[scale]))
    };
    let columns = (0..SCALES.len()).map(column).collect::<Result<Vec<_>>>()?;
    let (weighting, highest) = (Weighting::of(&sheet)?, top.unwrap_or(100.0));
    let mut workloads = Vec::new();
    for (row, participant) in
        sheet.rows.iter().zip(participants(&sheet, id_column(&sheet, options)?)?)
    {
        let mut ratings = [0.0; 6];
        for (rating, column) in ratings.iter_mut().zip(&columns) {
            let (answer, name) = (sheet.number(row, *column)?, &sheet.columns[*column]);
            if !(0.0..=highest).contains(&answer) {
                return Err(sheet.error(
                    row.line,
                    format!("`{name}` is {answer}, outside the range 0 to {highest}"),
                ));
            }
            *rating = answer * 100.0 / highest;
        }
        let adjusted = |weights: [u8; 6]| {
            weights.iter().zip(ratings).map(|(weight, it)| f64::from(*weight) * it).sum::<f64>()
        };
        let weighted = weighting.weights(&sheet, row)?.map(|weights| adjusted(weights) / 15.0);
        workloads.push(Workload {
            participant,
            ratings,
            raw: ratings.iter().sum::<f64>() / 6.0,
            weighted,
        });
    }
    if top.is_none() && workloads.iter().flat_map(|it| it.ratings).all(|rating| rating <= 21.0) {
        return Err(Diagnostic::error("no rating is above 21, so the scale may not go to 100")
            .in_file(sheet.name)
            .help("say where it ends: `--scale 10`, `--scale 20` or `--scale 100`"));
    }
    Ok(workloads)
}
