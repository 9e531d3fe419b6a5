use std::fs;
use std::path::Path;

use playproof_nav::grid::{Search, Tiles};
use playproof_protocol::{Cell, Diagonals, Tile};

use super::at;

/// Searched where it lies, as a game's own map would be.
struct MapText<'a>(Vec<&'a [u8]>);

impl Tiles for MapText<'_> {
    fn tile(&self, cell: Cell) -> Option<Tile> {
        let symbol = self.0.get(cell.z as usize)?.get(cell.x as usize)?;
        Some(if b".GS".contains(symbol) { Tile::FLOOR } else { Tile::BLOCKED })
    }

    fn diagonals(&self) -> Diagonals {
        Diagonals::NoCornerCutting
    }
}

#[test]
fn every_moving_ai_scenario_has_its_published_length() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/navigation");
    let Ok(files) = fs::read_dir(folder) else {
        return eprintln!("skipped: the corpus is absent");
    };
    let mut search = Search::default();
    let mut checked = 0;
    for file in files.map(|file| file.unwrap().path()) {
        if file.extension().is_none_or(|extension| extension != "map") {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let map = MapText(text.lines().skip(4).map(str::as_bytes).collect());
        let scenarios = fs::read_to_string(file.with_extension("map.scen")).unwrap();
        for line in scenarios.lines().skip(1).filter(|line| !line.trim().is_empty()) {
            let row: Vec<f64> = line.split('\t').skip(4).map(|n| n.parse().unwrap()).collect();
            let (from, to) = (at(row[0] as i32, row[1] as i32), at(row[2] as i32, row[3] as i32));
            let path = search.path(&map, from, to).expect(line);
            let hop = |pair: &[Cell]| {
                f64::from(pair[0].x - pair[1].x).hypot((pair[0].z - pair[1].z).into())
            };
            let walked: f64 = path.cells.windows(2).map(hop).sum();
            assert!((walked - row[4]).abs() < 1e-3, "{line}: walked {walked}");
            assert!((path.cost.steps() - row[4]).abs() < 1e-3, "{line}: {:?}", path.cost);
            checked += 1;
        }
    }
    assert!(checked > 400, "only {checked} scenarios");
}
