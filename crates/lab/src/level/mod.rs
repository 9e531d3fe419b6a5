//! Reading a level: text to rows, rows to sheets, sheets to terrain and things, then their links.

mod layers;
mod limits;
pub mod mutation;
mod object;
mod rows;
mod sheets;
mod wiring;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use playproof_input::{Diagnostic, Source, Span};

use crate::terrain::Terrain;
use crate::things::Things;
use limits::{MOST_BYTES, MOST_WARNINGS};

/// A Lab Recruits level. Clones are cheap and share one copy, also between threads.
#[derive(Clone)]
pub struct Level(pub(crate) Arc<World>);

/// All that play never changes.
pub(crate) struct World {
    pub terrain: Terrain,
    pub things: Things,
    source: Arc<Source>,
    warnings: Vec<Diagnostic>,
}

impl Level {
    /// Reads a level file.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::of(&Source::read(path, MOST_BYTES)?)
    }

    /// Reads a level from text, which errors will call `name`.
    pub fn from_text(name: &str, text: &str) -> Result<Self, Diagnostic> {
        Self::of(&Source::new(name, text))
    }

    fn of(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let refuse = |cause: &str| Diagnostic::error(cause).in_file(&source.name).at_line(1);
        if source.text.len() as u64 > MOST_BYTES {
            let limit = MOST_BYTES >> 20;
            return Err(refuse(&format!("the level is larger than the limit of {limit} MiB")));
        }
        let rows = rows::read(source)?;
        if rows.iter().all(rows::Row::is_empty) {
            return Err(refuse("the level is empty"));
        }
        let mut warnings = Warnings { source, kept: Vec::new() };
        let sheets = sheets::split(&rows, &mut warnings);
        let (terrain, placed) = layers::build(source, &sheets.layers)?;
        let things = wiring::connect(source, placed, sheets.links, &mut warnings)?;
        let things = Things::new(things, &terrain);
        let (source, warnings) = (Arc::clone(source), warnings.kept);
        Ok(Self(Arc::new(World { terrain, things, source, warnings })))
    }

    /// The text that it was read from.
    #[doc(hidden)]
    pub fn source(&self) -> &Arc<Source> {
        &self.0.source
    }

    /// What is odd about the level, though it can be played.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Level").field(&self.0.source.name).finish()
    }
}

struct Warnings<'a> {
    source: &'a Arc<Source>,
    kept: Vec<Diagnostic>,
}

impl Warnings<'_> {
    fn is_full(&self) -> bool {
        self.kept.len() > MOST_WARNINGS
    }

    fn add(&mut self, span: Span, message: String, help: Option<String>) {
        let warning = match self.kept.len() {
            ..MOST_WARNINGS => {
                help.into_iter().fold(Diagnostic::warning(message), Diagnostic::help)
            }
            MOST_WARNINGS => {
                Diagnostic::warning("further warnings, from this one on, are left out")
            }
            _ => return,
        };
        self.kept.push(warning.at(self.source, span));
    }
}
