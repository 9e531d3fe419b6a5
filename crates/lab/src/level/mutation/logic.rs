//! Changes of logic: one link of a button is cut, or gets another end.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::{Change, Dice, Mutant};
use crate::level::Level;
use crate::things::Sort;

/// A button and its target, by their ids in the file.
type Link<'a> = (&'a str, &'a str);

/// Past this many ways to rewire, each link gets only a few, chosen at random.
const MOST_REWIRINGS: usize = 200_000;

/// The ids in the file that things of these sorts bear.
fn ids<'a>(level: &'a Level, sorts: &[Sort]) -> Vec<&'a str> {
    let things = level.0.things.all.iter().filter(|it| sorts.contains(&it.sort));
    things.map(|it| it.id.as_str()).filter(|id| !id.contains('#')).collect()
}

/// Cuts and rewirings take turns, so that the few cuts aren't lost among the many rewirings.
pub fn mutants(
    draft: &Draft,
    level: &Level,
    changes: &[Change],
    count: usize,
    dice: &mut Dice,
) -> Vec<Mutant> {
    let (mut buttons, mut doors) = (ids(level, &[Sort::Button]), ids(level, &[Sort::Door]));
    let [sources, gates, targets] =
        [&buttons, &doors, &ids(level, &[Sort::Door, Sort::Screen, Sort::Monster])]
            .map(|ids| ids.iter().copied().collect::<BTreeSet<_>>());
    let rows = draft.links.iter().filter_map(|row| row.split_first());
    let links: BTreeSet<Link> = rows
        .flat_map(|(source, targets)| targets.iter().map(move |target| (&**source, &**target)))
        .filter(|(source, target)| sources.contains(source) && targets.contains(target))
        .collect();

    let mut cuts: Vec<(Link, Option<Link>)> = Vec::new();
    let mut rewirings = cuts.clone();
    let most = (MOST_REWIRINGS / (2 * links.len().max(1))).max(1);
    dice.shuffle(&mut buttons);
    dice.shuffle(&mut doors);
    for &(button, target) in &links {
        cuts.extend(changes.contains(&Change::Cut).then_some(((button, target), None)));
        if changes.contains(&Change::Rewire) && gates.contains(target) {
            let others = doors.iter().take(most).map(|door| (button, *door));
            let others = others.chain(buttons.iter().take(most).map(|other| (*other, target)));
            let fresh = others.filter(|link| !links.contains(link));
            rewirings.extend(fresh.map(|link| ((button, target), Some(link))));
        }
    }
    dice.shuffle(&mut cuts);
    dice.shuffle(&mut rewirings);
    let turns = 0..cuts.len().max(rewirings.len());
    let edits = turns.flat_map(|turn| [rewirings.get(turn), cuts.get(turn)]).flatten();
    edits.take(count).map(|&(old, new)| mutant(draft, old, new)).collect()
}

fn mutant(draft: &Draft, (button, target): Link, new: Option<Link>) -> Mutant {
    let mut draft = draft.clone();
    for row in draft.links.iter_mut().filter(|row| row[0] == button) {
        row.extract_if(1.., |it| it == target).for_each(drop);
    }
    draft.links.extend(new.map(|(button, target)| vec![button.into(), target.into()]));
    let phrase = match new {
        None => format!("`{button}` no longer acts on `{target}`"),
        Some((same, door)) if same == button => {
            format!("`{button}` flips `{door}` in place of `{target}`")
        }
        Some((other, _)) => format!("`{other}` flips `{target}` in place of `{button}`"),
    };
    Mutant { text: draft.text(), changes: vec![phrase] }
}
