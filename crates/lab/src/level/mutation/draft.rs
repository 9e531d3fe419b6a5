//! A level's cells and links as text that can be edited and written again.

use std::sync::Arc;

use playproof_input::{Diagnostic, Source};
use playproof_protocol::Cell;

use crate::level::{Level, Warnings, rows, sheets};

#[derive(Clone)]
pub struct Draft {
    /// The link table's rows: a source, and then its targets.
    pub links: Vec<Vec<String>>,
    /// By y, z and x.
    layers: Vec<Vec<Vec<String>>>,
}

impl Draft {
    pub fn of(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let rows = rows::read(source)?;
        let sheets = sheets::split(&rows, &mut Warnings { source, kept: Vec::new() });
        let link = |row: &rows::Row| row.entries.iter().map(|it| it.text.to_owned()).collect();
        let links = sheets.links.iter().filter(|row| !row.is_empty()).map(link).collect();
        let mut draft = Self { links, layers: vec![Vec::new(); sheets.layers.len()] };
        for (cell, entry) in crate::level::layers::entries(&sheets.layers) {
            draft.put(cell, entry.text.to_owned());
        }
        Ok(draft)
    }

    /// A cell's text. Air has none.
    pub fn at(&self, Cell { x, y, z }: Cell) -> &str {
        let row = self.layers.get(y as usize).and_then(|layer| layer.get(z as usize));
        row.and_then(|row| row.get(x as usize)).map_or("", String::as_str)
    }

    /// Sets a cell's text, if the level has that layer, and gives what it had.
    pub fn put(&mut self, Cell { x, y, z }: Cell, text: String) -> String {
        let (Some(layer), Ok(z), Ok(x)) =
            (self.layers.get_mut(y as usize), usize::try_from(z), usize::try_from(x))
        else {
            return String::new();
        };
        layer.resize_with(layer.len().max(z + 1), Vec::new);
        let row = &mut layer[z];
        row.resize_with(row.len().max(x + 1), String::new);
        std::mem::replace(&mut row[x], text)
    }

    /// The file. Each row ends in a comma, so that a row of air is never a blank line.
    pub fn text(&self) -> String {
        let mut text = String::new();
        let write = |text: &mut String, row: &[String]| {
            for cell in row {
                let quote = if cell.contains([',', ';', '\t']) { "\"" } else { "" };
                text.extend([quote, cell, quote, ","]);
            }
            text.push_str(if row.is_empty() { ",\n" } else { "\n" });
        };
        self.links.iter().for_each(|row| write(&mut text, row));
        for layer in &self.layers {
            text.push('|');
            layer.iter().for_each(|row| write(&mut text, row));
            if layer.is_empty() {
                write(&mut text, &[]);
            }
        }
        text
    }

    /// The level, if it is one.
    pub fn level(&self) -> Option<Level> {
        Level::from_text("mutant", &self.text()).ok()
    }
}
