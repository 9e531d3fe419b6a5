//! What `dungeon` promises to testers. Its rules are tested by the agents in `examples/dungeon`.

use std::collections::BTreeSet;

use playproof_dungeon::Dungeon;
use playproof_protocol::{Cell, Command, Direction, Frame, Game, Settings};

fn dungeon(settings: &[(&str, i64)]) -> Result<Dungeon, String> {
    let settings = settings.iter().map(|(name, value)| ((*name).into(), (*value).into()));
    Dungeon::new(&settings.collect::<Settings>())
}

fn reset(game: &mut Dungeon, seed: u64) -> Frame {
    let mut frame = Frame::new(game.describe(), true);
    game.reset(seed, &mut frame).unwrap();
    frame
}

/// Walks east, then south.
fn onward(game: &mut Dungeon) -> Vec<Frame> {
    let mut step = |(dx, dz): (i32, i32)| {
        let mut frame = Frame::new(game.describe(), true);
        game.step(&[Some(Command::new("move").arg(dx).arg(dz))], &mut frame).unwrap();
        frame
    };
    [(1, 0); 17].into_iter().chain([(0, 1); 8]).map(&mut step).collect()
}

#[test]
fn the_seed_and_a_snapshot_decide_all_later_frames() {
    let mut game = dungeon(&[]).unwrap();
    let start = reset(&mut game, 1);
    let snapshot = game.save().unwrap();
    let first = onward(&mut game);
    assert!(!first[0].observations[0].tiles.is_empty());
    for _ in 0..2 {
        game.restore(&snapshot).unwrap();
        assert_eq!(onward(&mut game), first);
    }
    assert_ne!(reset(&mut game, 2), start);
    assert_eq!((reset(&mut game, 1), onward(&mut game)), (start, first));
    assert!(dungeon(&[("size", 30)]).unwrap().restore(&snapshot).is_err());
}

#[test]
fn parameters_that_make_no_game_are_refused() {
    for (settings, cause) in [
        (&[("size", 7)][..], "`size` takes 8 to 200"),
        (&[("scrolls", 0)], "`scrolls` takes 1 to"),
        (&[("fault", 15)], "`fault` takes 0 to 14"),
        (&[("monster", 1)], "no parameter `monster`"),
        (&[("corridors", 5)], "5 corridors don't fit"),
        (&[("monsters", 100)], "107 monsters, potions and scrolls don't fit"),
    ] {
        let said = dungeon(settings).unwrap_err();
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn a_player_sees_neither_past_its_radius_nor_through_a_wall() {
    let mut game = dungeon(&[("sight", 6)]).unwrap();
    let seen = reset(&mut game, 1).observations.remove(0);
    let cells: BTreeSet<_> = seen.tiles.iter().map(|(cell, _)| (cell.x, cell.z)).collect();
    // It stands at (2, 1), and the first divider runs along row 4.
    let within = |&(x, z): &(i32, i32)| (x - 2).pow(2) + (z - 1).pow(2) <= 36;
    let expected = (0..20).flat_map(|x| (0..=4).map(move |z| (x, z))).filter(within);
    assert_eq!(cells, expected.collect());
    assert!(
        seen.entities
            .iter()
            .all(|it| cells.contains(&(it.position.x as i32, it.position.z as i32)))
    );
}

/// Floods what the player is shown of a hall that holds all the items it can.
#[test]
fn no_item_is_walled_in_however_full_the_maze() {
    for size in 8..=25 {
        let with = |scrolls| {
            let none = [("monsters", 0), ("heal_potions", 0), ("rage_potions", 0), ("mazes", 1)];
            let shape = [("size", size), ("corridors", 1), ("sight", 50), ("scrolls", scrolls)];
            dungeon(&[none, shape].concat()).ok()
        };
        let mut game = (1..=250).rev().find_map(with).unwrap();
        let seen = reset(&mut game, 1).observations.remove(0);
        let things: BTreeSet<Cell> = seen.entities.iter().map(|it| it.position.cell()).collect();
        let floor = seen.tiles.iter().filter(|(_, tile)| tile.walkable).map(|(cell, _)| *cell);
        let mut unreached: BTreeSet<Cell> = floor.collect();
        let mut edge = vec![seen.position.cell()];
        while let Some(cell) = edge.pop() {
            if unreached.remove(&cell) && !things.contains(&cell) {
                edge.extend(Direction::ALL[..4].iter().map(|side| cell.toward(*side)));
            }
        }
        assert_eq!(unreached, BTreeSet::new(), "size {size}");
    }
}
