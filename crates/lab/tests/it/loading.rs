use playproof_lab::{Lab, Level};
use playproof_protocol::{Cell, Frame};

use crate::play::{Play, level};

const BARS: &str = "b,d,,\n|w,w,w,w\n,,,\nf:a^me,f:b^b,f:d^d,f\n|,,,\nw,,,\n,,,f:g^top\n";
const BLANKS: &str = "7\n\nb,d\n\n,,,\nw,w,w,w\nf:a^me,f:b^b,f:d^d,f\n\n,,,\nw,,,\n,,,f:g^top\n";

/// The frame after pressing `b`, which holds the truth, and the tiles seen until then.
pub fn fingerprint(level: Level) -> (Frame, Vec<Cell>) {
    let mut play = Play::start(Lab::new(level), 0, 1);
    play.interact("b");
    (play.frame, play.tiles.into_keys().collect())
}

pub fn resavings(text: &str) -> Vec<(&'static str, String)> {
    let text = text.trim_start_matches('\u{feff}');
    let lines =
        |change: &dyn Fn(&str) -> String| text.lines().map(|it| change(it) + "\n").collect();
    let cells = |change: &dyn Fn(&str) -> String, separator: &str| -> String {
        lines(&|line| line.split(',').map(change).collect::<Vec<_>>().join(separator))
    };
    let width = text.lines().map(|line| line.matches(',').count()).max().unwrap();
    vec![
        ("trailing cells dropped", lines(&|line| line.trim_end_matches(',').into())),
        ("filled out", lines(&|it| format!("{it}{}", ",".repeat(width - it.matches(',').count())))),
        ("tabs", text.replace(',', "\t")),
        ("quotes and semicolons", cells(&|cell| format!("\"{cell}\""), ";")),
        ("quotes after the bar", cells(&|cell| format!("\"{cell}\""), ",").replace("\"|", "|\"")),
        ("padding", cells(&|cell| format!(" {cell}\t"), ",")),
        ("CRLF and a BOM", format!("\u{feff}{}", cells(&str::to_owned, ",").replace('\n', "\r\n"))),
    ]
}

#[test]
fn both_dialects_play_alike_however_they_are_saved() {
    for clean in [BARS, BLANKS] {
        let mut play = Play::new(clean);
        play.interact("b");
        assert_eq!(play.truth("d", "open"), true.into());
        assert_eq!(play.entity("top").position.cell(), Cell::new(3, 1, 2));
        for (how, text) in resavings(clean) {
            assert_eq!(level(&text).warnings(), [], "{how}");
            assert_eq!(fingerprint(level(&text)), fingerprint(level(clean)), "{how}");
        }
    }
}

#[test]
fn a_level_in_utf16_plays_alike() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("utf16.csv");
    let units = [0xfeff].into_iter().chain(BARS.encode_utf16());
    std::fs::write(&path, units.flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).unwrap();
    assert_eq!(fingerprint(Level::read(&path).unwrap()), fingerprint(level(BARS)));
}

#[test]
fn a_row_of_air_in_a_lone_layer_stays_air_with_a_warning() {
    for text in ["f:a,f\n,\nf,f:g^far", "f:a,f\n\nf,f:g^far", "|f:a,f\n\nf,f:g^far"] {
        assert_eq!(Play::new(text).entity("far").position.cell(), Cell::new(1, 0, 2));
        assert_eq!(level(text).warnings()[0].line(), Some(2));
    }
}

#[test]
fn broken_levels_are_refused_with_line_and_cause() {
    for (text, line, cause) in [
        ("", 1, "empty"),
        (",,\n|\n", 1, "empty"),
        ("b1,d1\n", 1, "no floor"),
        ("b1,d1\n|w,f", 2, "no agent"),
        ("|w,w\nw,a^me", 2, "no floor"),
        ("|f:a\n|w", 1, "wall directly above"),
        ("w,x,w\nf:a", 1, "unknown symbol `x`"),
        ("f:a\nf:d>q", 2, "not a direction"),
        ("f:a\nf:cb#12345G", 2, "not a colour"),
        ("f:a\nf:d^d1>n", 2, "holds `>`"),
        ("f:a\nf:d^", 2, "no id"),
        ("f:a\n\"f,f", 2, "not closed"),
        (&format!("f:a{}", ",f".repeat(4096)), 1, "4096 columns"),
        (&format!("f:a{}", "\n|f".repeat(256)), 257, "256 layers"),
        (&"f:a\n".repeat(257), 257, "256 agents"),
        (&format!("|f:a{}f{}f", ",".repeat(4090), "\n".repeat(4090)), 4091, "cells"),
        (&format!("x,y\n|f:a{}", ",f:b^x:d^y".repeat(1001)), 1, "links"),
    ] {
        let error = Level::from_text("bad.csv", text).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        assert_eq!((error.file(), error.line()), (Some("bad.csv"), Some(line)), "{error}");
    }
}

#[test]
fn duplicate_ids_and_dangling_links_warn_and_a_link_acts_on_every_namesake() {
    let text = "b,door,dor\n|f:a,f:b^b,f:d^door,f:d^door,f:d";
    let lines: Vec<_> = level(text).warnings().iter().map(|it| it.line().unwrap()).collect();
    assert_eq!(lines, [2, 1]);
    let mut play = Play::new(text);
    play.interact("b");
    let open = ["door", "door#2", "door#3"].map(|id| play.truth(id, "open"));
    assert_eq!(open, [true.into(), true.into(), false.into()]);
}

#[test]
fn no_slip_of_one_character_panics() {
    for clean in [BARS, BLANKS] {
        for at in 0..clean.len() {
            for slip in ["", "|", "\"", "\n", "\n\n", ",", ":", "^", "#", ">", "é", "r"] {
                let text = format!("{}{slip}{}", &clean[..at], &clean[at + 1..]);
                match Level::from_text("slip.csv", &text) {
                    Ok(level) => assert!(!fingerprint(level).1.is_empty()),
                    Err(error) => assert!(error.to_string().starts_with("error: slip.csv:")),
                }
            }
        }
    }
}
