use std::collections::HashSet;

use playproof_lab::{Lab, Level};
use playproof_protocol::{Cell, Game};

use crate::play::{Play, corpus, level, levels_in, root, sides};

/// Tries every move from every cell that the first agent can get to, and gives their number.
fn walk_everywhere(lab: Lab) -> usize {
    let mut play = Play::start(lab, 0, 1);
    let truth = play.frame.truth.take().unwrap();
    let blocked: HashSet<Cell> =
        truth.iter().filter(|it| play.blocks(*it)).map(|it| it.position.cell()).collect();
    let mut visited = HashSet::from([play.cell()]);
    let mut open = vec![(play.cell(), play.lab.save().unwrap())];
    while let Some((cell, snapshot)) = open.pop() {
        for side in sides() {
            assert!(play.tiles.contains_key(&cell.toward(side)), "{side:?} of {cell:?} is unknown");
            let promised = play.leads(cell, side).filter(|next| !blocked.contains(next));
            play.lab.restore(&snapshot).unwrap();
            play.step(side.offset());
            assert_eq!(play.cell(), promised.unwrap_or(cell), "{side:?} from {cell:?}");
            if !play.frame.over && visited.insert(play.cell()) {
                open.push((play.cell(), play.lab.save().unwrap()));
            }
        }
    }
    for entity in truth.iter().filter(|it| !play.lab.describe().kinds[it.kind.0].moves) {
        let is_on_map = play.tiles.get(&entity.position.cell()).is_some_and(|tile| tile.walkable);
        assert!(!is_on_map || play.seen.contains_key(entity.id.as_str()), "{} unseen", entity.id);
    }
    visited.len()
}

#[test]
fn tiles_and_links_give_exactly_the_moves_of_every_level() {
    let mut paths = levels_in(&root().join("examples/levels"));
    for folder in
        corpus().iter().flat_map(|it| crate::corpus::FOLDERS.map(|(name, _)| it.join(name)))
    {
        paths.extend(levels_in(&folder));
    }
    for path in paths.iter().filter(|path| !path.ends_with("ErrorMessageTest.csv")) {
        println!("{}", path.display());
        assert!(walk_everywhere(Lab::new(Level::read(path).unwrap()).with_sight(3.0)) > 1);
        // Without doors and dangers the walk gets into every room.
        let mut text = std::fs::read_to_string(path).unwrap();
        for (from, to) in [(":d>", ":p>"), (":d^", ":p^"), ("dhf", "p"), (":m^", ":p^")] {
            text = text.replace(from, to);
        }
        walk_everywhere(Lab::new(level(&text)).with_sight(0.0));
    }
}

#[test]
fn a_ramp_is_entered_at_its_ends_or_from_a_parallel_ramp() {
    let mut play = Play::new("f:a,r>e,w\nf,r>e,w\nf,f,f\n|");
    let moves =
        [((1, 0), (1, 0, 0)), ((0, 1), (1, 0, 1)), ((0, 1), (1, 0, 1)), ((1, 0), (2, 1, 1))];
    for (offset, (x, y, z)) in moves.into_iter().chain([((0, 1), (2, 1, 1)), ((-1, 0), (1, 0, 1))])
    {
        play.step(offset);
        assert_eq!(play.cell(), Cell::new(x, y, z));
    }
}

#[test]
fn each_tile_is_reported_once() {
    let mut play = Play::new(&format!("f:a{}", ",f".repeat(29)));
    let mut reported = play.frame.observations[0].tiles.len();
    for dx in [1; 29].into_iter().chain([-1; 29]) {
        play.step((dx, 0));
        reported += play.frame.observations[0].tiles.len();
    }
    assert_eq!((reported, play.tiles.len()), (30 * 3 + 2, 30 * 3 + 2));
}

#[test]
fn walls_closed_doors_floors_and_distance_hide_things() {
    let row = |gap| format!("f:a{},f:b", ",f".repeat(gap));
    for (text, is_seen) in [
        ("f:a,w,f:b", false),
        ("f:a,f:d,f:b", false),
        ("f:a,f:od,f:b", true),
        ("f:a,f:bc,f:b", true),
        // It can be pressed from there. One cell further on, it can't.
        ("f:a,w\nw,f:b", true),
        ("f:a,w\nw,f,f\n,f,f:b", false),
        ("f:a,f\nw,f:b", true),
        ("f:a,f,f\n|\n|f,f,f:b", false),
        ("f:a,f,f\n|\n|,,f:b", true),
        (&row(9), true),
        (&row(10), false),
    ] {
        assert_eq!(Play::new(text).in_sight("button") == 1, is_seen, "{text}");
    }
}
