//! Writes a scenario out once for each row of its examples.

use playproof_input::Span;

use super::{Scenario, Step};

/// An `Examples:` block.
#[derive(Default)]
pub(super) struct Examples {
    pub span: Span,
    pub tags: Vec<String>,
    pub columns: Option<Vec<String>>,
    /// Each with its place and line.
    pub rows: Vec<(Vec<String>, Span, u64)>,
}

impl Examples {
    /// `None` if a text would grow past `room` bytes.
    pub fn scenario(&self, outline: &Scenario, row: usize, room: usize) -> Option<Scenario> {
        let (cells, span, line) = &self.rows[row];
        let columns = self.columns.iter().flatten().cloned();
        let example: Vec<_> = columns.zip(cells.iter().cloned()).collect();
        let room = std::cell::Cell::new(room);
        let fill = |text: &String| {
            let text = filled(text, &example, room.get())?;
            room.set(room.get().checked_sub(text.len())?);
            Some(text)
        };
        let step = |step: &Step| {
            let table = step.table.iter().map(|row| row.iter().map(fill).collect());
            Some(Step {
                text: fill(&step.text)?,
                table: table.collect::<Option<_>>()?,
                doc_string: step.doc_string.as_ref().map_or(Some(None), |it| fill(it).map(Some))?,
                span: step.span.clone(),
                ..*step
            })
        };
        Some(Scenario {
            name: fill(&outline.name)?,
            description: outline.description.clone(),
            rule: outline.rule.clone(),
            tags: [&outline.tags[..], &self.tags].concat(),
            span: span.clone(),
            line: *line,
            steps: outline.steps.iter().map(step).collect::<Option<_>>()?,
            example,
        })
    }
}

fn filled(text: &str, example: &[(String, String)], room: usize) -> Option<String> {
    let mut pieces = text.split('<');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let column = example.iter().find_map(|(column, value)| {
            Some([value, piece.strip_prefix(column.as_str())?.strip_prefix('>')?])
        });
        filled.extend(column.unwrap_or(["<", piece]));
        if filled.len() > room {
            return None;
        }
    }
    Some(filled)
}

/// Roughly the bytes that a scenario takes.
pub(super) fn size(scenario: &Scenario) -> usize {
    const OVERHEAD: usize = 32;
    let steps = scenario.steps.iter().flat_map(|step| {
        [&step.text].into_iter().chain(&step.doc_string).chain(step.table.iter().flatten())
    });
    let example = scenario.example.iter().flat_map(|(column, value)| [column, value]);
    let texts = [&scenario.name, &scenario.description].into_iter().chain(&scenario.rule);
    texts.chain(&scenario.tags).chain(example).chain(steps).map(|it| it.len() + OVERHEAD).sum()
}
