//! Each rule of the semantics, on a log short enough to judge by eye.

use playproof_input::Source;
use playproof_stories::gherkin::TagFilter;
use playproof_stories::log::Options;
use playproof_stories::spec::Phrases;
use serde_json::json;

use crate::{brief, compile, compile_with, feature, judged, log, read, verdict};

fn after_fire(then: &str, records: &str) -> String {
    verdict(&format!("When it sees fire; Then {then}"), records)
}

#[test]
fn immediately_looks_from_the_trigger_to_the_end_of_its_step() {
    let then = "immediately it believes a is 1";
    assert_eq!(after_fire(then, "3 saw fire; 3 believes a=1; 3 believes a=0"), "pass x1");
    assert_eq!(after_fire(then, "3 believes a=1; 3 believes a=0; 3 saw fire"), "violated@3 x1");
    assert_eq!(after_fire(then, "-1 saw fire; 4 believes a=1"), "violated@-1 x1");
}

#[test]
fn always_starts_at_the_last_record_of_the_step() {
    let then = "it always believes a is 1";
    assert_eq!(after_fire(then, "3 saw fire; 3 believes a=1; 4 rests"), "pass x1");
    assert_eq!(
        after_fire(then, "3 saw fire; 3 believes a=1; 4 believes a=0; 4 believes a=1"),
        "violated@3 x1"
    );
}

#[test]
fn a_violation_outranks_an_earlier_unfinished_instance() {
    let then = "eventually it believes a is 1; But never it believes b is 1";
    assert_eq!(after_fire(then, "1/x saw fire; 2/y saw fire"), "unfinished@1 x2");
    assert_eq!(after_fire(then, "1/x saw fire; 2/y saw fire; 3/y believes b=1"), "violated@2 x2");
}

#[test]
fn within_counts_the_logs_step_numbers_wherever_it_is_written() {
    for then in
        ["within 5 steps it believes a is 1", "it eventually believes a is 1 within 5 steps"]
    {
        assert_eq!(after_fire(then, "10 saw fire; 15 believes a=1"), "pass x1");
        assert_eq!(after_fire(then, "10 saw fire; 16 believes a=1"), "violated@10 x1");
        assert_eq!(after_fire(then, "10 saw fire; 14 believes a=0"), "unfinished@10 x1");
    }
}

#[test]
fn a_goal_that_passes_within_one_step_still_triggers() {
    let steps = "Given it believes current_plan is P; When it believes current_goal is G; \
                 Then immediately it believes current_goal is H";
    assert_eq!(verdict(steps, "1 will do #G~>P; 1 will go on #G~>P; 1 will H~>Q"), "pass x1");
}

#[test]
fn values_compare_as_what_they_look_like() {
    for (test, value, holds) in [
        ("0.5", "0.50", true),
        ("\"0.5\"", "0.50", false),
        ("true", "True", true),
        ("9007199254740993", "9007199254740992", false),
        ("(Far, coords=1.0,0.0)", "(Far, coords=1.0,0.0) #Place", true),
        ("\"#fff\"", "#fff", true),
        ("within range", "within range", true),
        ("not home", "work", true),
        ("not home", "null", false),
        ("at least 2", "2.0", true),
        ("less than 1", "", false),
        ("less than 1", "NaN", false),
    ] {
        let found = after_fire(
            &format!("immediately it believes a is {test}"),
            &format!("1 believes a={value}; 1 saw fire"),
        );
        assert_eq!(found == "pass x1", holds, "{value} is {test}");
    }
}

#[test]
fn an_expression_reads_beliefs_and_is_false_while_unknown() {
    let steps = "When it believes that fear > limit + 1 and;known(home); Then never it believes that fear < prev(fear)";
    let start = "1 believes fear=5; 2 believes home=x; 3 believes limit=1; 4 believes fear=6";
    assert_eq!(verdict(steps, start), "pass x1");
    assert_eq!(verdict(steps, &format!("{start}; 5 believes fear=4")), "violated@3 x1");
    assert_eq!(verdict(steps, "1 believes fear=5; 2 believes home=x"), "no_trigger x0");
}

#[test]
fn a_step_may_wrap_anywhere_it_is_incomplete() {
    let steps = "When it;sees;fire; Then;eventually it believes a;is greater;than;2;within 3 steps";
    assert_eq!(verdict(steps, "1 saw fire; 5 believes a=3"), "violated@1 x1");
}

#[test]
fn blocked_instances_are_kept_when_the_scenario_passes() {
    let steps = "Given agent is type Resident; And it believes a is 1; When it sees fire; Then never it believes a is 2";
    let judged = judged(steps, "1/x saw fire; 2/x saw fire; 2/y believes a=1; 3/y saw fire");
    let outcome = &judged.outcomes[0];
    assert_eq!((brief(outcome), &outcome.blocked_by[..]), ("pass x1".into(), &[0, 2][..]));
    assert_eq!((&*outcome.blocked[0].first.agent, outcome.blocked[0].instances), ("x", 2));
}

#[test]
fn a_phrase_stands_for_a_step_and_takes_its_timing() {
    let mut phrases = Phrases::default();
    let text = "# fear\nit is {level} scared => it believes fear is greater than {level}\nit panics => it is 0.9 scared\n";
    phrases.add(&Source::new("a.phrases", text)).unwrap();
    let suite =
        compile_with(&[&feature("When it is 0.2;scared; Then it never panics")], &phrases).unwrap();
    let log = log("1 believes fear=0.3; 2 believes fear=1");
    assert_eq!(
        brief(&read(&suite, "log", &log, &Options::default()).unwrap().outcomes[0]),
        "violated@1 x1"
    );
    phrases.add(&Source::new("b.phrases", "it loops => it loops")).unwrap();
    let errors =
        compile_with(&[&feature("When it loops; Then it never panics")], &phrases).err().unwrap();
    assert!(errors[0].message().contains("in terms of itself"));
}

#[test]
fn what_no_scenario_names_is_ranked_by_frequency() {
    let suite =
        compile(&feature("When it sees fire; Then eventually it believes current_goal is G"))
            .unwrap();
    let log = log("1 saw ash; 1 saw fire; 2 saw smoke; 3 saw smoke; 4 will #G~>P; 5 will #H~>P");
    let judged = read(&suite, "log", &log, &Options::default()).unwrap();
    let expected = json!({
        "percepts": [{"name": "smoke", "count": 2}, {"name": "ash", "count": 1}],
        "goals": [{"name": "H", "count": 1}],
        "plans": [{"name": "P", "count": 2}],
    });
    assert_eq!(suite.uncovered(&judged.census).to_json(), expected);
}

#[test]
fn in_a_tag_filter_not_binds_tightest_and_or_loosest() {
    let admits = |filter: &str| filter.parse::<TagFilter>().map(|it| it.admits(&["@a".into()]));
    assert_eq!(admits("@a or @b and @c"), Ok(true));
    assert_eq!(admits("not @b and @c"), Ok(false));
    assert_eq!(admits("(@a or @b) and not (@c)"), Ok(true));
    assert!(["@a and", "(@a", "@a @b", ""].iter().all(|filter| admits(filter).is_err()));
}
