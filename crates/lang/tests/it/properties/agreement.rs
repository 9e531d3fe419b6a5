//! Seeded formulas, as text, against the naive evaluator.

use playproof_core::finding::Reason;
use playproof_core::goal::Attempt;
use playproof_monitor::{Bounds, Formula, Truth, Verdict};
use playproof_protocol::{Description, Type, Value};

use super::harness::{check_file, gist, play_file};
use super::oracle::naive::{self, Step};
use super::oracle::random::Random;

const NAMES: [&str; 3] = ["me.a", "me.b", "me.c"];
const ATOMS: [&str; 3] = ["me.a", "me.b + 1 >= - 2", "me.c == \"yes\""];

/// Values that give each of [`ATOMS`] its truth.
fn cells(step: &Step) -> Vec<Value> {
    let pairs: [[Value; 2]; 3] =
        [[false.into(), true.into()], [(-4).into(), (-3).into()], ["no".into(), "yes".into()]];
    let cell = |(truth, [no, yes]): (&Truth, [Value; 2])| match truth {
        Truth::False => no,
        Truth::Unknown => Value::Missing,
        Truth::True => yes,
    };
    step.atoms.iter().zip(pairs).map(cell).collect()
}

/// The oracle's nanoseconds are written as milliseconds.
const TICK: i64 = 1_000_000;

fn bounds(formula: &Formula) -> String {
    let (from, to, unit) = match formula.bounds() {
        None | Some(Bounds::NONE) => return String::new(),
        Some(Bounds::Steps { from, to }) => (from, to, ""),
        Some(Bounds::Nanos { from, to }) => (from, to, "ms"),
    };
    format!("[{from}{unit}, {}]", to.map_or("inf".into(), |to| format!("{to}{unit}")))
}

/// The operator's word, and how tightly the contract says that it binds.
fn operator(formula: &Formula) -> (&'static str, u8) {
    match formula {
        Formula::Atom(atom) => (ATOMS[*atom], 6),
        Formula::Not(_) => ("not", 5),
        Formula::And(..) => ("and", 4),
        Formula::Or(..) => ("or", 3),
        Formula::Implies(..) => ("implies", 2),
        Formula::Next(_) => ("next", 1),
        Formula::WeakNext(_) => ("weak_next", 1),
        Formula::Previously(_) => ("previously", 1),
        Formula::Always(..) => ("always", 1),
        Formula::Eventually(..) => ("eventually", 1),
        Formula::Historically(..) => ("historically", 1),
        Formula::Once(..) => ("once", 1),
        Formula::Until(..) => ("until", 0),
        Formula::Since(..) => ("since", 0),
        Formula::WeakUntil(..) => ("weak_until", 0),
        Formula::Release(..) => ("release", 0),
        Formula::StrongRelease(..) => ("strong_release", 0),
    }
}

/// Writes a formula with few brackets. Given `namer`, it moves some parts into `lets`.
struct Writer {
    namer: Option<Random>,
    lets: Vec<String>,
}

impl Writer {
    fn file(formula: &Formula, namer: Option<Random>) -> String {
        let mut writer = Self { namer, lets: vec!["let same(it) = it".into()] };
        let text = writer.write(formula, true);
        format!("{}\nproperty \"p\": {text}", writer.lets.join("\n"))
    }

    /// `is_last` says that no binary operator follows before the next closing bracket.
    fn write(&mut self, formula: &Formula, is_last: bool) -> String {
        let (word, tightness) = operator(formula);
        let word = format!("{word}{}", bounds(formula));
        match formula.operands().collect::<Vec<_>>()[..] {
            [p] => format!("{word} {}", self.operand(p, 5, is_last)),
            [p, q] => {
                let (left, right) = match tightness {
                    0 => (5, 5),
                    2 => (3, 2),
                    _ => (tightness, tightness),
                };
                format!(
                    "{} {word} {}",
                    self.operand(p, left, false),
                    self.operand(q, right, is_last)
                )
            }
            _ => word,
        }
    }

    fn operand(&mut self, formula: &Formula, needed: u8, is_last: bool) -> String {
        let tightness = operator(formula).1;
        match self.namer.as_mut().map(|random| random.below(4)) {
            Some(0) => {
                let text = self.write(formula, true);
                let name = format!("part{}", self.lets.len());
                self.lets.push(format!("let {name} = {text}"));
                name
            }
            Some(1) => format!("same({})", self.write(formula, true)),
            _ if tightness >= needed || (tightness == 1 && is_last) => self.write(formula, is_last),
            _ => format!("({})", self.write(formula, true)),
        }
    }
}

fn cases(count: u64) -> impl Iterator<Item = (Formula, Vec<Step>, Random)> {
    let case = |mut random: Random| (random.property(3, 4), random.trace(12), random);
    (0..count)
        .map(Random)
        .map(case)
        .filter(|(formula, ..)| formula.has_future() && !lacks_always(formula))
}

/// The language has rules of its own for an `implies` that is read at the first step only.
fn lacks_always(formula: &Formula) -> bool {
    match formula {
        Formula::And(p, q) => lacks_always(p) || lacks_always(q),
        Formula::Implies(p, q) => !p.has_future() && q.has_future(),
        Formula::Or(..) => formula.has_future() && has_first_step_negation(formula),
        _ => false,
    }
}

fn has_first_step_negation(formula: &Formula) -> bool {
    match formula {
        Formula::Or(p, q) => has_first_step_negation(p) || has_first_step_negation(q),
        Formula::Not(p) => !p.has_future(),
        _ => false,
    }
}

fn offline(text: &str, trace: &[Step]) -> Attempt {
    let rows: Vec<_> = trace.iter().map(|step| (step.nanos * TICK, cells(step))).collect();
    check_file(text, &NAMES, &rows).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

#[test]
fn a_formula_s_text_gets_the_naive_verdict_and_step() {
    for (formula, trace, _) in cases(3000) {
        let (text, expected) = (Writer::file(&formula, None), naive::judge(&formula, &trace));
        let result = offline(&text, &trace);
        let step = gist(&result).and_then(|(_, step)| step);
        let expected = match expected.verdict {
            Verdict::Pass => None,
            Verdict::Violated => Some((Reason::Violated, expected.at)),
            Verdict::Unfinished => Some((Reason::Unfinished, expected.at)),
            Verdict::NoTrigger => Some((Reason::NoTrigger, None)),
            Verdict::MissingValue => Some((Reason::MissingValue, step)),
            Verdict::EmptyTrace => unreachable!(),
        };
        assert_eq!(gist(&result), expected, "{text}\n{trace:?}");
        assert_eq!(result.err().and_then(|it| it.line), step.map(|step| step + 2), "{text}");
    }
}

#[test]
fn naming_a_subformula_changes_nothing() {
    for (formula, trace, random) in cases(1000) {
        let (plain, named) = (Writer::file(&formula, None), Writer::file(&formula, Some(random)));
        assert_eq!(gist(&offline(&named, &trace)), gist(&offline(&plain, &trace)), "{named}");
    }
}

#[test]
fn live_play_gets_the_verdict_of_its_trace() {
    let mut game = Description::new("puppet");
    for (name, ty) in [("a", Type::Bool), ("b", Type::Int), ("c", Type::Text)] {
        game.add_agent_field(name, ty);
    }
    for (formula, trace, _) in cases(800) {
        let text = Writer::file(&formula, None);
        let outcome = play_file(&text, game.clone(), trace.len(), |frame| {
            let step = &trace[frame.step as usize];
            frame.time = Some(step.nanos as f64 / 1000.0);
            frame.observations[0].fields = cells(step);
        });
        let (live, played) = (gist(&outcome.properties[0]), &trace[..=outcome.steps as usize]);
        assert_eq!(live, gist(&offline(&text, played)), "{text}");
        assert_eq!(live.map(|it| it.0), gist(&offline(&text, &trace)).map(|it| it.0), "{text}");
    }
}
