//! How much each subscale counts for a participant.

use super::{SCALES, mentions};
use crate::Result;
use crate::sheet::{Row, Sheet, words};

/// How a questionnaire gives the weights.
pub(super) enum Weighting {
    None,
    /// A column for each subscale, with how often it was chosen.
    Tallies(Vec<usize>),
    /// A column for each pair of subscales, with the one that was chosen.
    Pairs(Vec<(usize, [usize; 2])>),
}

impl Weighting {
    pub fn of(sheet: &Sheet) -> Result<Self> {
        let (mut tallies, mut pairs, mut absent) = (Vec::new(), Vec::new(), [None, None]);
        for (scale, name) in SCALES.iter().enumerate() {
            let is_tally = |words: &[String]| {
                let (scales, others) = mentions(words);
                scales == [scale]
                    && matches!(others[..], ["weight" | "weights" | "weighting" | "w" | "tally"])
            };
            match sheet.column(is_tally)? {
                Some(column) => tallies.push(column),
                None => absent[0] = Some(format!("{name} weight")),
            }
            for (other, other_name) in SCALES.iter().enumerate().skip(scale + 1) {
                let is_pair = |words: &[String]| {
                    [[scale, other], [other, scale]].iter().any(|it| mentions(words).0 == it)
                };
                match sheet.column(is_pair)? {
                    Some(column) => pairs.push((column, [scale, other])),
                    None => absent[1] = Some(format!("{name} vs {other_name}")),
                }
            }
        }
        match absent {
            [_, None] => Ok(Self::Pairs(pairs)),
            [None, _] => Ok(Self::Tallies(tallies)),
            [_, Some(name)] if !pairs.is_empty() => Err(sheet.lacks(&name)),
            [Some(name), _] if !tallies.is_empty() => Err(sheet.lacks(&name)),
            _ => Ok(Self::None),
        }
    }

    pub fn weights(&self, sheet: &Sheet, row: &Row) -> Result<Option<[u8; 6]>> {
        let mut weights = [0; 6];
        let refuse = |column: usize, wanted: String| {
            let (name, answer) = (&sheet.columns[column], row.text(column).unwrap_or_default());
            Err(sheet.error(row.line, format!("`{name}` is {answer:?}, but must be {wanted}")))
        };
        match self {
            Self::None => return Ok(None),
            Self::Pairs(pairs) => {
                for (column, pair) in pairs {
                    match mentions(&words(sheet.text(row, *column)?)).0[..] {
                        [chosen] if pair.contains(&chosen) => weights[chosen] += 1,
                        _ => {
                            return refuse(
                                *column,
                                format!("`{}` or `{}`", SCALES[pair[0]], SCALES[pair[1]]),
                            );
                        }
                    }
                }
            }
            Self::Tallies(columns) => {
                for (weight, column) in weights.iter_mut().zip(columns) {
                    match sheet.number(row, *column)? {
                        tally if (0.0..=5.0).contains(&tally) && tally.fract() == 0.0 => {
                            *weight = tally as u8
                        }
                        _ => return refuse(*column, "a whole number in the range 0 to 5".into()),
                    }
                }
            }
        }
        match weights.iter().sum::<u8>() {
            15 => Ok(Some(weights)),
            sum => Err(sheet
                .error(row.line, format!("the weights add up to {sum}, but there are 15 pairs"))),
        }
    }
}
