use playproof_lab::{Lab, Level};

use crate::loading::{fingerprint, resavings};
use crate::play::{Play, corpus, level, levels_in};

pub const FOLDERS: [(&str, usize); 5] = [
    ("lab-levels", 72),
    ("lab-levels-old", 17),
    ("lab-levels-old/Small", 11),
    ("affect-maps", 4),
    ("collaboration-levels", 3),
];

/// Where each entity is, by a literal reading of a file as its author saved it.
fn literal_places(text: &str) -> Vec<[usize; 3]> {
    let text = text.trim_start_matches('\u{feff}').replace('\r', "");
    let sheets = text.split(if text.contains('|') { "|" } else { "\n\n" });
    let mut places = Vec::new();
    for (y, sheet) in sheets.skip_while(|it| !it.contains("w,w") && !it.contains("f,f")).enumerate()
    {
        for (z, row) in sheet.lines().enumerate() {
            for (x, cell) in row.split(',').enumerate() {
                let symbols =
                    cell.split(':').map(|it| it.split(['>', '#', '^']).next().unwrap().trim());
                let scenery = ["", "w", "wf", "ce", "cl", "f", "r", "p", "p3", "dhn"];
                places.extend(symbols.filter(|it| !scenery.contains(it)).map(|_| [x, y, z]));
            }
        }
    }
    places.sort_unstable();
    places
}

#[test]
fn every_level_but_the_broken_one_loads_correctly_however_it_is_saved() {
    let Some(corpus) = corpus() else { return };
    for (folder, count) in FOLDERS {
        let paths = levels_in(&corpus.join(folder));
        assert_eq!(paths.len(), count);
        for path in paths {
            println!("{}", path.display());
            if path.ends_with("ErrorMessageTest.csv") {
                let error = Level::read(&path).unwrap_err();
                assert_eq!((error.line(), error.message()), (Some(6), "unknown symbol `7`"));
                continue;
            }
            let (clean, text) =
                (Level::read(&path).unwrap(), std::fs::read_to_string(&path).unwrap());
            let truth = Play::start(Lab::new(clean.clone()), 0, 1).frame.truth.unwrap();
            let cells = truth.iter().map(|it| it.position.cell());
            let mut places: Vec<_> =
                cells.map(|it| [it.x, it.y, it.z].map(|n| n as usize)).collect();
            places.sort_unstable();
            assert!(places == literal_places(&text));
            let expected = fingerprint(clean);
            for (how, text) in
                resavings(&text).into_iter().take(if text.len() < 20_000 { 99 } else { 2 })
            {
                assert!(fingerprint(level(&text)) == expected, "{how}");
            }
        }
    }
}
