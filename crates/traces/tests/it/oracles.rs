//! Seeded files, read here and by the `csv` and `serde_json` crates.

use playproof_protocol::Value;
use playproof_traces::{Options, Quotes};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::Value as Json;

use crate::read_with;

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn number(&mut self) -> String {
        let (sign, whole) = (self.pick(&["", "", "-"]), self.0.next_u64() >> (1 + self.below(63)));
        match self.below(4) {
            0 => format!("{sign}{whole}"),
            1 => format!("{sign}{}.{:03}1", whole % 100_000, self.below(1000)),
            2 => format!("{sign}0.{whole}"),
            _ => format!("{sign}{}.5e{}", whole % 1000, self.pick(&["-7", "+2", "11"])),
        }
    }

    fn text(&mut self, odd: &[&str]) -> String {
        let odd = if self.below(6) == 0 { odd } else { &["x"] };
        (0..self.below(20)).map(|_| self.pick(odd).to_owned() + self.pick(&["a", "é"])).collect()
    }
}

fn number(text: &str) -> Value {
    text.parse().map_or_else(|_| Value::Float(text.parse().unwrap()), Value::Int)
}

#[test]
fn tables_read_as_the_csv_crate_reads_them() {
    for seed in 0..150 {
        let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
        let (separator, ending) = (dice.pick(&[",", ";", "\t"]), dice.pick(&["\n", "\r\n"]));
        let mut text = ["k", "s", "n", "u"].join(separator) + ending;
        for _ in 0..40 {
            let mut cell = || match dice.below(8) {
                0 => format!("\"{}\"", dice.text(&["\"\"", separator, "\n", " "])),
                _ => dice.text(&["q\"", "q "]),
            };
            let (first, second) = (cell(), cell());
            text += &(["k", &first, &dice.number(), &second].join(separator) + ending);
        }
        let as_text = |cell: &str| Value::from(Some(cell).filter(|cell| !cell.is_empty()));
        let expected: Vec<_> = (csv::ReaderBuilder::new().delimiter(separator.as_bytes()[0]))
            .from_reader(text.as_bytes())
            .records()
            .map(Result::unwrap)
            .map(|row| vec![as_text(&row[3]), number(&row[2]), as_text(&row[1])])
            .collect();
        let options = Options { quotes: Some(Quotes::Csv), ..Options::default() };
        let steps = read_with(&text, "u:t n:n s:t", &options).unwrap();
        assert_eq!(steps.into_iter().map(|step| step.values).collect::<Vec<_>>(), expected);
    }
}

fn json_line(dice: &mut Dice, space: &str) -> String {
    let scalar = |dice: &mut Dice| match dice.below(4) {
        0 => dice.pick(&["true", "false", "null"]).to_owned(),
        1 => format!("\"{}\"", dice.text(&["\\\"", "\\\\", "\\n", "\\u00e9", "}", ",", " "])),
        _ => dice.number(),
    };
    let mut members = vec![
        format!("\"a\":{space}{}", scalar(dice)),
        format!("\"a_rather_long_name_for_a_key\":{space}{}", scalar(dice)),
        format!("\"in\":{space}{{\"x\":{},\"yy\":[{}]}}", scalar(dice), scalar(dice)),
        format!("\"list\":[{}]", ["[1, {\"k\": \"]\"}]"; 2][..dice.below(3)].join(",")),
    ];
    match dice.below(12) {
        0 => members.swap(0, dice.below(4)),
        1 => drop(members.remove(dice.below(4))),
        _ => {}
    }
    format!("{{{}}}", members.join(&format!(",{space}")))
}

const FIELDS: &str = "a:a in.x:a in.yy.0:a";

fn expected(line: &Json) -> [Value; 3] {
    ["/a", "/in/x", "/in/yy/0"].map(|pointer| match line.pointer(pointer) {
        Some(Json::Bool(flag)) => (*flag).into(),
        Some(Json::String(text)) => text.as_str().into(),
        Some(Json::Number(json)) => json.as_i64().map_or_else(|| json.as_f64().into(), Value::from),
        _ => Value::Missing,
    })
}

/// `serde_json` rounds floats loosely by default, so they are compared to 15 digits here. The
/// table test holds the same code to the last bit.
fn agree(ours: &Value, theirs: &Value) -> bool {
    match (ours.as_f64(), theirs) {
        (Some(ours), Value::Float(theirs)) => (ours - theirs).abs() <= theirs.abs() * 1e-15,
        _ => ours == theirs,
    }
}

#[test]
fn json_lines_read_as_serde_json_reads_them() {
    for seed in 0..100 {
        let mut dice = Dice(ChaCha8Rng::seed_from_u64(seed));
        let (space, ending) = (dice.pick(&["", " "]), dice.pick(&["\n", "\r\n"]));
        let lines: Vec<_> = (0..40).map(|_| json_line(&mut dice, space)).collect();
        let steps = read_with(lines.join(ending), FIELDS, &Options::default()).unwrap();
        assert_eq!(steps.len(), lines.len());
        for (step, line) in steps.iter().zip(&lines) {
            let theirs = expected(&serde_json::from_str(line).unwrap());
            assert!(step.values.iter().zip(&theirs).all(|(a, b)| agree(a, b)), "{line} {step:?}");
        }
    }
}

#[test]
fn a_line_with_one_byte_changed_is_refused_just_when_serde_json_refuses_it() {
    let mut dice = Dice(ChaCha8Rng::seed_from_u64(1));
    for _ in 0..2000 {
        let sound = json_line(&mut dice, "");
        let mut line = sound.clone();
        let at = line.floor_char_boundary(dice.below(line.len()));
        line.remove(at);
        line.insert_str(
            at,
            dice.pick(&["", "\"", "\\", ",", ":", "{", "}", "]", "0", ".", "-", "\t"]),
        );
        let ours = read_with(format!("{sound}\n{line}\n{sound}\n"), "", &Options::default());
        let theirs = serde_json::from_str::<Json>(&line);
        if !theirs.as_ref().is_err_and(|error| error.to_string().contains("out of range")) {
            assert_eq!(ours.is_ok(), theirs.is_ok(), "{line} {ours:?}");
        }
    }
}
