//! Groups rows into a link table and layers, in either dialect.

use std::collections::HashSet;
use std::ops::Range;

use super::Warnings;
use super::object::{self, Symbol};
use super::rows::Row;

type Sheet<'a> = &'a [Row<'a>];

pub(super) struct Sheets<'a> {
    pub links: Sheet<'a>,
    pub layers: Vec<Sheet<'a>>,
}

pub(super) fn split<'a>(rows: Sheet<'a>, warnings: &mut Warnings) -> Sheets<'a> {
    let judge = Judge::new(rows);
    if rows.iter().any(|row| row.opens_sheet) {
        let mut sheets: Vec<Sheet> = rows.chunk_by(|_, next| !next.opens_sheet).collect();
        if rows[0].opens_sheet {
            sheets.insert(0, &[]);
        }
        let sheets = judge.take_links(sheets);
        sheets.layers.first().into_iter().for_each(|ground| warn_of_gaps(ground, warnings));
        return sheets;
    }
    let rows = &rows[..rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1)];
    // Only a file that has both blank lines and padding can tell a sheet's end from a row of air.
    if rows.iter().any(Row::is_blank) && rows.iter().any(|row| row.is_padded) {
        return judge.take_links(rows.split(Row::is_blank).filter(|s| !s.is_empty()).collect());
    }
    let blocks = blocks(rows);
    let heading =
        blocks.iter().take_while(|block| !judge.is_layer(&rows[(*block).clone()])).count();
    let Some(last) = blocks[..heading].last() else {
        return Sheets { links: &[], layers: infer_layers(rows, false, warnings) };
    };
    let first = if is_number(&rows[blocks[0].clone()]) { blocks[0].end } else { 0 };
    let body = rows.get(last.end + 1..).unwrap_or_default();
    Sheets { links: &rows[first..last.end], layers: infer_layers(body, true, warnings) }
}

/// An empty row is air, which nobody crosses, and it is easily typed by mistake.
fn warn_of_gaps(ground: Sheet, warnings: &mut Warnings) {
    for rows in ground.windows(3).filter(|rows| rows[1].is_empty()) {
        if holds(&rows[..1], Symbol::Floor) && holds(&rows[2..], Symbol::Floor) {
            let message = "this empty row is a row of air, which cuts the floor in two".to_owned();
            let help = "remove it if the rows around it are meant to touch".to_owned();
            warnings.add(rows[1].start..rows[1].start, message, Some(help));
        }
    }
}

/// Tells link tables from layers.
struct Judge<'a> {
    /// Ids such as `f` or `w`, which could pass for ground.
    symbol_ids: HashSet<&'a str>,
}

impl<'a> Judge<'a> {
    fn new(rows: Sheet<'a>) -> Self {
        let ids = objects(rows).filter_map(|part| part.split_once('^')).map(|(_, id)| id.trim());
        Self { symbol_ids: ids.filter(|id| object::symbol(id).is_some()).collect() }
    }

    fn take_links(&self, mut sheets: Vec<Sheet<'a>>) -> Sheets<'a> {
        if sheets.first().is_some_and(|first| is_number(first)) {
            sheets.remove(0);
        }
        let has_links = sheets.first().is_some_and(|first| !self.is_layer(first));
        Sheets { links: if has_links { sheets.remove(0) } else { &[] }, layers: sheets }
    }

    /// All cells vote, so neither a button named `b` nor a slip in a layer decides alone.
    fn is_layer(&self, sheet: Sheet) -> bool {
        let (mut cells, mut votes) = (0, 0);
        for entry in sheet.iter().flat_map(|row| &row.entries) {
            if entry.text.contains('^') {
                return true;
            }
            let is_ground = matches!(
                object::symbol(entry.text),
                Some(Symbol::Wall | Symbol::Floor | Symbol::Ramp)
            );
            cells += 1;
            votes += usize::from(
                entry.text.contains([':', '>'])
                    || is_ground && !self.symbol_ids.contains(entry.text),
            );
        }
        votes > 0 && 2 * votes >= cells
    }
}

/// The older dialect may open with a number, which has no effect on play.
fn is_number(sheet: Sheet) -> bool {
    let mut entries = sheet.iter().flat_map(|row| &row.entries);
    entries.next().is_some_and(|entry| entry.text.parse::<i64>().is_ok())
        && entries.next().is_none()
}

fn objects<'a>(sheet: Sheet<'a>) -> impl Iterator<Item = &'a str> {
    sheet.iter().flat_map(|row| &row.entries).flat_map(|entry| object::parts(entry.text))
}

fn holds(sheet: Sheet, symbol: Symbol) -> bool {
    objects(sheet).any(|part| object::symbol(part) == Some(symbol))
}

/// The runs of rows that hold something.
fn blocks(rows: Sheet) -> Vec<Range<usize>> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    for index in (0..rows.len()).filter(|index| !rows[*index].is_empty()) {
        match blocks.last_mut() {
            Some(block) if block.end == index => block.end += 1,
            _ => blocks.push(index..index + 1),
        }
    }
    blocks
}

/// Splits rows in which the end of a sheet and a row of air look the same. Where the shapes of the
/// layers leave any doubt, a warning says how they were read.
fn infer_layers<'a>(rows: Sheet<'a>, has_links: bool, warnings: &mut Warnings) -> Vec<Sheet<'a>> {
    let blocks = blocks(rows);
    if blocks.len() < 2 {
        return vec![rows];
    }
    // The plain reading: the first empty row after a block ends the sheet.
    let starts = std::iter::once(0).chain(blocks.iter().map(|block| block.end + 1));
    let plain: Vec<Sheet> = starts.zip(&blocks).map(|(start, b)| &rows[start..b.end]).collect();
    let margin = |sheet: &Sheet| sheet.iter().take_while(|row| row.is_empty()).count();
    let same_depth = plain.iter().all(|sheet| sheet.len() == plain[0].len());
    let same_margin = plain.iter().all(|sheet| margin(sheet) == blocks[0].start.max(1));

    let gap = &rows[blocks[0].end];
    // A floor one unit above another, with no ramp to it, is more likely a room further south.
    let lies_beside = holds(plain[1], Symbol::Floor) && !holds(rows, Symbol::Ramp);
    let layers = if !has_links && (lies_beside || gap.is_padded && !same_depth && !same_margin) {
        vec![rows]
    } else if same_depth || same_margin {
        return plain;
    } else {
        layers_of_one_depth(rows, blocks[0].end).unwrap_or(plain)
    };
    let message = format!(
        "empty rows here could be air or the ends of sheets; read as {} layer(s), the first of {} rows",
        layers.len(),
        layers[0].len()
    );
    warnings.add(gap.start..gap.start, message, Some("start each layer with `|`".into()));
    layers
}

/// The split at the least depth, from `least`, at which every sheet is followed by an empty row.
fn layers_of_one_depth(rows: Sheet<'_>, least: usize) -> Option<Vec<Sheet<'_>>> {
    let fits = |depth: &usize| rows[*depth..].iter().step_by(depth + 1).all(Row::is_empty);
    let depth = (least..rows.len()).find(fits)?;
    Some(rows.chunks(depth + 1).map(|sheet| &sheet[..sheet.len().min(depth)]).collect())
}
