//! Gives every entity an id of its own, and resolves the link table.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use playproof_input::{Diagnostic, Source, composed, nearest};
use playproof_protocol::Text;

use super::Warnings;
use super::layers::{Placed, too_many};
use super::limits::MOST_LINKS;
use super::object::Symbol;
use super::rows::{Entry, Row};
use crate::things::{Colour, Sort, Thing};

/// Looking for a near name among more ids than this would hold up loading.
const MOST_COMPARED: usize = 2000;

/// The things that bear each id in the file. An id that only scenery bears has none.
type Bearers<'a> = HashMap<Cow<'a, str>, Vec<usize>>;

pub(super) fn connect(
    source: &Arc<Source>,
    placed: Vec<Placed>,
    table: &[Row],
    warnings: &mut Warnings,
) -> Result<Vec<Thing>, Diagnostic> {
    let (mut things, bearers) = name(&placed, warnings);
    let mut resolve = |entry: &Entry| -> &[usize] {
        let found = bearers.get(&*composed(entry.text));
        if found.is_none() && !warnings.is_full() {
            let ids = placed.iter().filter_map(|it| it.object.id).take(MOST_COMPARED);
            let help = nearest(entry.text, ids).map(|id| format!("did you mean `{id}`?"));
            let message = format!("the link table names `{}`, but nothing has that id", entry.text);
            warnings.add(entry.span(), message, help);
        }
        found.map_or(&[], Vec::as_slice)
    };
    let mut count = 0;
    for (first, targets) in table.iter().filter_map(|row| row.entries.split_first()) {
        let sources = resolve(first);
        for entry in targets {
            let targets = resolve(entry);
            count += sources.len() * targets.len().max(1);
            if count > MOST_LINKS {
                return Err(too_many(MOST_LINKS, "links").at(source, entry.span()));
            }
            sources.iter().for_each(|from| things[*from].targets.extend(targets));
        }
    }
    for index in 0..things.len() {
        if things[index].sort == Sort::Button {
            wire_button(&mut things, index);
        }
    }
    Ok(things)
}

fn name<'a>(placed: &[Placed<'a>], warnings: &mut Warnings) -> (Vec<Thing>, Bearers<'a>) {
    let (mut things, mut bearers) = (Vec::new(), Bearers::new());
    let mut numbers: HashMap<&str, usize> = HashMap::new();
    // No id in a file holds `#`, so these can't clash with one.
    let mut generate = |stem: &'a str, least: usize| {
        let number = numbers.entry(stem).or_default();
        *number = least.max(*number + 1);
        Text::from(format!("{stem}#{number}"))
    };
    for Placed { object, sort, cell, span } in placed {
        let namesakes = object.id.map(|id| (id, bearers.entry(composed(id)).or_default()));
        let Some(sort) = *sort else { continue };
        let id = match namesakes {
            None => generate(sort.name(), 1),
            Some((id, namesakes)) => {
                namesakes.push(things.len());
                if namesakes.len() == 1 {
                    id.into()
                } else {
                    let new = generate(id, 2);
                    let message =
                        format!("the id `{id}` is already in use, so this one is `{new}`");
                    warnings.add(span.clone(), message, None);
                    new
                }
            }
        };
        things.push(Thing {
            id,
            sort,
            cell: *cell,
            starts_open: object.symbol == Symbol::OpenDoor,
            is_finish: sort == Sort::Flag && object.id == Some("Finish"),
            colour: (object.symbol == Symbol::ColourButton)
                .then(|| object.colour.unwrap_or(Colour::WHITE)),
            targets: Vec::new(),
            inputs: Vec::new(),
        });
    }
    (things, bearers)
}

fn wire_button(things: &mut [Thing], button: usize) {
    let mut targets = std::mem::take(&mut things[button].targets);
    // A door that is listed twice still flips once.
    targets.sort_unstable();
    targets.dedup();
    for target in &targets {
        if things[*target].sort == Sort::Screen {
            things[*target].inputs.push(button);
        }
    }
    things[button].targets = targets;
}
