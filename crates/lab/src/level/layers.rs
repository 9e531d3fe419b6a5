//! Turns layers into terrain and the objects placed on it.

use std::sync::Arc;

use playproof_input::{Diagnostic, Source, Span};
use playproof_protocol::Cell;

use super::limits::{LONGEST_SIDE, MOST_AGENTS, MOST_CELLS, MOST_ENTITIES, MOST_LAYERS};
use super::object::{self, Object, Symbol};
use super::rows::{Entry, Row};
use crate::terrain::Terrain;
use crate::things::Sort;

/// An entity, or scenery with an id.
pub(super) struct Placed<'a> {
    pub object: Object<'a>,
    /// Scenery has none.
    pub sort: Option<Sort>,
    pub cell: Cell,
    pub span: Span,
}

pub(super) fn build<'a>(
    source: &Arc<Source>,
    layers: &[&'a [Row<'a>]],
) -> Result<(Terrain, Vec<Placed<'a>>), Diagnostic> {
    let Some((_, first)) = entries(layers).next() else {
        let error =
            Diagnostic::error("the level has no floor: no sheet is made of floors and walls");
        let help = "start a layer with `|`, as in `|w,f:a^agent1,f,w`";
        return Err(error.in_file(&source.name).at_line(1).help(help));
    };
    let mut terrain = Terrain::new(measure(source, layers)?);
    let mut placed = Vec::new();
    for (cell, entry) in entries(layers) {
        for part in object::parts(entry.text) {
            let object = object::parse(part).map_err(|error| error.at(source, entry.span()))?;
            let sort = place(&mut terrain, cell, &object);
            if sort.is_some() || object.id.is_some() {
                if placed.len() == MOST_ENTITIES {
                    return Err(too_many(MOST_ENTITIES, "entities").at(source, entry.span()));
                }
                placed.push(Placed { object, sort, cell, span: entry.span() });
            }
        }
    }
    terrain.finish();
    check_agents(source, &terrain, &placed, first)?;
    Ok((terrain, placed))
}

pub(super) fn entries<'a>(layers: &[&'a [Row<'a>]]) -> impl Iterator<Item = (Cell, &'a Entry<'a>)> {
    layers.iter().zip(0..).flat_map(|(layer, y)| {
        layer.iter().zip(0..).flat_map(move |(row, z)| {
            row.entries.iter().map(move |entry| (Cell::new(entry.column as i32, y, z), entry))
        })
    })
}

/// The size of the box around everything. Empty cells beyond it don't count.
fn measure(source: &Arc<Source>, layers: &[&[Row]]) -> Result<Cell, Diagnostic> {
    let mut size = Cell::default();
    for (cell, entry) in entries(layers) {
        size = Cell::new(size.x.max(cell.x + 1), cell.y + 1, size.z.max(cell.z + 1));
        let [x, y, z] = [size.x, size.y, size.z].map(|length| length as usize);
        for (count, limit, what) in [
            (x, LONGEST_SIDE, "columns"),
            (z, LONGEST_SIDE, "rows in a layer"),
            (y, MOST_LAYERS, "layers"),
            (x.saturating_mul(y).saturating_mul(z), MOST_CELLS, "cells (columns x rows x layers)"),
        ] {
            if count > limit {
                return Err(too_many(limit, what).at(source, entry.span()));
            }
        }
    }
    Ok(size)
}

pub(super) fn too_many(limit: usize, what: &str) -> Diagnostic {
    Diagnostic::error(format!("the level has more than the limit of {limit} {what}"))
}

/// Adds an object to the terrain, and gives its sort if it is an entity.
fn place(terrain: &mut Terrain, cell: Cell, object: &Object) -> Option<Sort> {
    let mut sort = None;
    match object.symbol {
        Symbol::Wall => terrain.add_wall(cell),
        Symbol::Floor => terrain.add_floor(cell),
        Symbol::Ramp => terrain.add_ramp(cell, object.direction),
        Symbol::Decoration => {}
        Symbol::OpenDoor => sort = Some(Sort::Door),
        Symbol::ColourButton => sort = Some(Sort::Button),
        Symbol::Thing(thing) => sort = Some(thing),
    }
    terrain.add_thing(cell, sort? == Sort::Door);
    sort
}

fn check_agents(
    source: &Arc<Source>,
    terrain: &Terrain,
    placed: &[Placed],
    first: &Entry,
) -> Result<(), Diagnostic> {
    let agents: Vec<&Placed> = placed.iter().filter(|it| it.sort == Some(Sort::Agent)).collect();
    if agents.is_empty() {
        let error = Diagnostic::error("the level has no agent").at(source, first.span());
        return Err(error.help("put one on a floor, as in `f:a^agent1`"));
    }
    if let Some(extra) = agents.get(MOST_AGENTS) {
        return Err(too_many(MOST_AGENTS, "agents").at(source, extra.span.clone()));
    }
    let Some(Placed { cell, span, .. }) = agents.iter().find(|it| !terrain.is_ground(it.cell))
    else {
        return Ok(());
    };
    let error = if terrain.is_wall(*cell) {
        Diagnostic::error("this agent is inside a wall")
    } else if terrain.is_wall(Cell { y: cell.y + 1, ..*cell }) {
        Diagnostic::error("this agent has a wall directly above it, in the next layer")
    } else {
        Diagnostic::error("this agent has no floor to stand on")
            .help("a floor is never implied: write `f:a` for an agent on a floor")
    };
    Err(error.at(source, span.clone()))
}
