use playproof::game::Observation;
use playproof::{Notebook, assert_that, seq, wait};

use super::*;

/// For each step, the number that was sent and the count that followed.
#[derive(Clone, Default)]
struct Ledger(Vec<(Option<i64>, i64)>);

impl Notebook for Ledger {
    fn note(&mut self, belief: &Belief, _: &Observation, sent: Option<&Command>) {
        self.0.push((sent.and_then(|command| command.args[0].as_i64()), count(belief)));
    }
}

#[test]
fn a_notebook_sees_each_step_with_its_command_and_starts_blank_for_each_seed() {
    let noted = assert_that("noted", |belief| {
        belief.notebook::<Ledger>().unwrap().0 == [(None, 0), (Some(2), 2), (None, 2), (Some(5), 7)]
    });
    let test = Test::new("t").notebook(Ledger::default()).seeds(1..=2);
    let results = test.goal(seq([add(2), wait(1), add(5), noted])).run(&mut Counter::new());
    results.unwrap().assert_passed();
}

#[test]
fn a_measure_has_the_value_of_the_step_that_broke_a_files_property() {
    let test = Test::new("t").goal(seq([add(2), add(5), add(1)])).measure("count", count);
    let file = "let small = me.count < 5\nproperty \"small\": always small";
    let results = test.properties("rules.play", file).run(&mut Counter::new()).unwrap();
    let result = results.iter().next().unwrap();
    assert_eq!((result.check(), result.measured("count")), (Some("small"), 7.into()));
    assert!(results.to_json().replace(' ', "").contains("\"count\":7}"));
}

#[test]
fn a_measure_cannot_replace_the_verdict_or_another_measure() {
    let test = Test::new("t").goal(add(1)).measure("count", count);
    for name in ["verdict", "count"] {
        let refusal = test.clone().measure(name, |_| "pass").run(&mut Counter::new()).unwrap_err();
        assert_eq!(refusal.message(), format!("results already have a field `{name}`"));
    }
}

#[test]
fn the_properties_of_an_import_are_never_left_out() {
    let test = Test::new("t").goal(add(9)).properties("all.play", "\nimport \"more/small.play\"");
    let refusal = test.run(&mut Counter::new()).unwrap_err();
    assert_eq!((refusal.file(), refusal.line()), (Some("all.play"), Some(2)));
    let whole = test.properties("small.play", "property \"small\": always me.count < 5");
    assert_eq!(reason(&whole.run(&mut Counter::new()).unwrap()), Some(Reason::Violated));
}
