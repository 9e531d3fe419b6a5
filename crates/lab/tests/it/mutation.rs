//! Mutants of levels.

use std::collections::BTreeSet;
use std::path::Path;

use playproof_lab::Level;
use playproof_lab::mutation::{Change, mutants};

use crate::corpus::FOLDERS;
use crate::play::{corpus, levels_in};

const LAYOUT: [Change; 2] = [Change::Move, Change::Walls];

fn parsed(text: &str) -> Level {
    Level::from_text("level.csv", text).unwrap()
}

fn office() -> Level {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/levels/office.csv");
    Level::read(&path).unwrap()
}

/// The ids in each room of the ground floor, with those of the doors that border on it.
fn rooms(text: &str) -> BTreeSet<BTreeSet<&str>> {
    let cells: Vec<Vec<&str>> =
        text.split('|').nth(1).unwrap().lines().map(|row| row.split(',').collect()).collect();
    let is_floor = |cell: &str| {
        cell == "f" || ["f:a", "f:b^", "f:g", "f:dhf"].iter().any(|it| cell.starts_with(it))
    };
    let room = |first: (usize, usize)| {
        let (mut seen, mut stack, mut ids) = (BTreeSet::new(), vec![first], BTreeSet::new());
        while let Some((x, z)) = stack.pop() {
            ids.extend(cells[z][x].split_once('^').map(|it| it.1));
            if is_floor(cells[z][x]) && seen.insert((x, z)) {
                stack.extend([(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)]);
            }
        }
        ids
    };
    let all = (0..cells.len()).flat_map(|z| (0..cells[z].len()).map(move |x| (x, z)));
    all.filter(|&(x, z)| is_floor(cells[z][x])).map(room).filter(|it| !it.is_empty()).collect()
}

fn links(text: &str) -> BTreeSet<(&str, &str)> {
    let rows = text.split('|').next().unwrap().lines().filter_map(|row| row.split_once(','));
    rows.flat_map(|(from, rest)| {
        rest.split(',').filter(|it| !it.is_empty()).map(move |it| (from, it))
    })
    .collect()
}

#[test]
fn a_changed_layout_keeps_each_object_in_its_room_and_each_door_between_its_own() {
    let level = office();
    let (original, made) = (&level.source().text, mutants(&level, &LAYOUT, 20, 1).unwrap());
    assert_eq!(made.iter().map(|it| &it.text).collect::<BTreeSet<_>>().len(), 20);
    assert_eq!(rooms(original).len(), 4);
    for mutant in &made {
        assert_eq!((rooms(&mutant.text), links(&mutant.text)), (rooms(original), links(original)));
    }
    for words in ["`b1` moves", "`d1` moves", "`agent1` moves", "a wall stands"] {
        assert!(made.iter().flat_map(|it| &it.changes).any(|it| it.starts_with(words)), "{words}");
    }
}

#[test]
fn each_change_of_logic_touches_one_link() {
    let level = office();
    let original = links(&level.source().text);
    // Each of three links can be cut, go to two other doors, or come from two other buttons.
    for (change, count, added) in [(Change::Cut, 3, 0), (Change::Rewire, 12, 1)] {
        let made = mutants(&level, &[change], 50, 1).unwrap();
        let tables: BTreeSet<_> = made.iter().map(|it| links(&it.text)).collect();
        assert_eq!((made.len(), tables.len()), (count, count));
        for table in tables {
            assert_eq!(
                (original.difference(&table).count(), table.difference(&original).count()),
                (1, added)
            );
        }
    }
}

#[test]
fn the_seed_alone_picks_the_mutants() {
    let text = |seed| mutants(&office(), &LAYOUT, 1, seed).unwrap().remove(0).text;
    assert_eq!(text(1), text(1));
    assert_ne!(text(1), text(2));
}

#[test]
fn a_level_with_no_room_and_no_links_has_no_mutants() {
    for changes in [LAYOUT, [Change::Cut, Change::Rewire]] {
        assert!(mutants(&parsed("f:a^me,f:g^Finish"), &changes, 5, 1).unwrap().is_empty());
    }
}

#[test]
fn an_id_with_a_comma_survives() {
    let level = parsed("\"b,1\",d,e\n|f:a^me,\"f:b^b,1\",f:d^d,f:d^e");
    let made = mutants(&level, &[Change::Cut], 5, 1).unwrap();
    assert_eq!(made.len(), 2);
    assert!(made.iter().all(|it| parsed(&it.text).warnings().is_empty()));
}

#[test]
fn every_published_level_can_be_written_again() {
    let Some(corpus) = corpus() else { return };
    for path in FOLDERS.iter().flat_map(|(folder, _)| levels_in(&corpus.join(folder))) {
        let Ok(level) = Level::read(&path) else { continue };
        for mutant in mutants(&level, &[Change::Cut], 1, 1).unwrap() {
            assert!(parsed(&mutant.text).warnings().len() <= level.warnings().len(), "{path:?}");
        }
    }
}
