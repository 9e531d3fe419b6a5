//! However a log spells a value it is read rightly or refused, and a damaged record is never lost.

use playproof_stories::log::Options;

use crate::{brief, compile, feature, log, read};

/// The verdict of a `Then` that follows the sight of fire, or the first error.
fn judge(then: &str, name: &str, log: &str) -> String {
    let suite = compile(&feature(&format!("When it sees fire; Then {then}"))).unwrap();
    match read(&suite, name, log, &Options::default()) {
        Err(error) => error.to_string(),
        Ok(judged) => (suite.unknown_beliefs(&judged.census).first())
            .map_or_else(|| brief(&judged.outcomes[0]), ToString::to_string),
    }
}

/// The same for a belief `a` with these values in turn, which all three kinds of log agree on.
#[track_caller]
fn assert_judged(then: &str, values: [&str; 2], expected: &str) {
    let [first, second] = values;
    for (name, log) in [
        ("log", log(&format!("1 believes a={first}; 1 saw fire; 2 believes a={second}"))),
        ("log.csv", format!("agent;step;percept;a\n1;1;fire;{first}\n1;2;;{second}\n")),
        (
            "log.jsonl",
            format!(
                "{{\"agent\":1,\"step\":1,\"percept\":\"fire\",\"a\":\"{first}\"}}\n\
                 {{\"agent\":1,\"step\":2,\"a\":\"{second}\"}}\n"
            ),
        ),
    ] {
        let judged = judge(then, name, &log);
        assert!(judged.contains(expected), "{then} on {values:?} in {name}: {judged}");
    }
}

#[test]
fn flags_have_the_spellings_that_they_have_in_traces() {
    for [no, yes] in [["0", "1"], ["no", "Yes"], ["0.0", "1.0"], ["FALSE", "True"]] {
        for then in [
            "never it believes a is true",
            "never it believes a is yes",
            "never it believes a is 1",
            "never it believes that a",
            "always it believes a is not true",
            "always it believes a is false",
        ] {
            assert_judged(then, [no, yes], "violated");
            assert_judged(then, [no, no], "pass");
        }
    }
    assert_judged("never it believes a is true", ["N", "Y"], "never true or false");
    assert_judged("never it believes a is true", ["0", "Y"], "not true or false");
    assert_judged("never it believes a is true", ["false", "tr"], "not true or false");
    assert_judged("never it believes a is true", ["false", "unknown"], "pass");
    assert_judged("never it believes that a", ["0", "-1"], "not true or false");
    assert_judged("always it believes a is not true", ["0", "NA"], "violated");
}

#[test]
fn numbers_have_them_too() {
    for then in ["never it believes a is greater than 0.7", "never it believes that a > 0.7"] {
        for high in ["0,8", "1 234,5", "1.234,5"] {
            assert_judged(then, ["0,5", high], "violated");
        }
        assert_judged(then, ["0", "0,5"], "pass");
        assert_judged(then, ["0", "unknown"], "pass");
        assert_judged(then, ["0", "1,234"], "ambiguous");
        assert_judged(then, ["0", "80%"], "not a number");
        assert_judged(then, ["low", "high"], "never a number");
        assert_judged(then, ["0", &"9".repeat(40)], "hold exactly");
    }
    assert_judged("never it believes a is 0.5", ["0", "0,50"], "violated");
    assert_judged("never it believes a is 0,5", ["0", "0.5"], "violated");
    assert_judged("never it believes a is \"3,4\"", ["0,0", "3,4"], "violated");
}

#[test]
fn whole_numbers_past_64_bits_are_exact() {
    let values = ["0", "18446744073709551617"];
    assert_judged("never it believes a is 18446744073709551616", values, "pass");
    assert_judged("never it believes a is greater than 18446744073709551616.0", values, "violated");
    assert_judged("never it believes that a == 18446744073709551617", values, "violated");
}

#[test]
fn an_accent_is_the_same_however_it_is_stored() {
    for (written, logged) in [("é", "e\u{301}"), ("e\u{301}", "é")] {
        assert_judged(
            &format!("never it believes a is caf{written}"),
            ["x", &format!("caf{logged}")],
            "violated",
        );
        let records = log(&format!("1/Zo{written} saw fire; 2/Zo{logged} believes sant{logged}=0"));
        let judged = judge(&format!("never it believes sant{written} is 0"), "log", &records);
        assert_eq!(judged, "violated@1 x1");
    }
}

#[test]
fn a_ban_on_a_value_that_the_log_spells_otherwise_is_refused() {
    assert_judged("never it believes a is dead", ["Well", "Dead"], "did you mean `Dead`?");
    assert_judged("always it believes a is not dead", ["Well", "Dead"], "did you mean `Dead`?");
    assert_judged("never it believes a is 1,000", ["0", "1000"], "did you mean `1000`?");
    assert_judged("never it believes a is \"dead\"", ["Well", "Dead"], "pass");
}

#[test]
fn a_damaged_record_is_refused_with_its_line() {
    let start = log("1 believes dead=false; 1 believes x=1; 1 saw fire");
    for (line, cause) in [
        ("2|0|Resident|1believes dead=true\n", "damaged"),
        ("2x|0|Resident|1|believes dead=true\n", "damaged"),
        ("2|0|Resident||believes dead=true\n", "damaged"),
        ("2", "damaged"),
        ("lieves dead=true\n", "damaged"),
        ("2|0|Resident|1|belie\n", "damaged"),
        ("2|0|Resident|1|belives dead=true\n", "NAME=VALUE"),
        ("2|0|Resi\n", "damaged"),
        ("dent|1|saw smoke\n", "damaged"),
        ("2|0|Resident|1|believes dead true\n", "NAME=VALUE"),
        ("2|0|Resident|1|believes x=12|0|Resident|1|believes dead=true\n", "two records"),
        ("2|0|Resident|1|believes dead=tr", "cut off"),
        ("0|0|Resident|1|believes dead=true\n", "goes backwards"),
        ("2|0|Resident|Total|believes dead=true\n", "summary"),
    ] {
        let judged = judge("never it believes dead is true", "log", &format!("{start}{line}"));
        assert!(judged.starts_with("error: log:4: ") && judged.contains(cause), "{judged}");
    }
}

#[test]
fn two_agents_with_one_id_are_refused_and_one_may_change_its_type() {
    let judged = |types: &[&str]| {
        let line = |(at, kind): (usize, &&str)| format!("{}|0|{kind}|1|saw fire\n", at / 2);
        let log: String = types.iter().enumerate().map(line).collect();
        judge("never it believes current_plan is Stay", "log", &log)
    };
    assert!(judged(&["Wolf", "Sheep", "Wolf", "Sheep"]).contains("an id of its own"));
    assert_eq!(judged(&["Well", "Ill", "Ill", "Well"]), "pass x4");
}

#[test]
fn a_percept_with_two_spellings_is_refused_unless_quoted() {
    let log = log("1 believes a=0; 1 saw fire; 1/2 saw Fire");
    let errors = |percept| {
        let story = format!("When it sees {percept}; Then never it believes a is 1");
        let suite = compile(&feature(&story)).unwrap();
        suite.unknown_beliefs(&read(&suite, "log", &log, &Options::default()).unwrap().census)
    };
    assert!(errors("fire")[0].message().contains("`Fire`") && errors("fire")[0].line() == Some(3));
    assert!(errors("\"fire\"").is_empty());
}

#[test]
fn a_belief_in_two_cases_is_refused_unless_both_are_read() {
    let log = log("1 believes dead=false; 1 saw fire; 2 believes Dead=true");
    let ban = "never it believes dead is true";
    assert!(judge(ban, "log", &log).contains("also have the belief `Dead`"));
    let both = format!("{ban}; Then eventually it believes Dead is true");
    assert_eq!(judge(&both, "log", &log), "pass x1");
}

#[test]
fn another_word_among_flags_is_refused_unless_a_step_names_it() {
    let ban = "never it believes a is true";
    assert_judged(ban, ["false", "wahr"], "`wahr`, which is not true or false");
    assert_judged("never it believes that a", ["0", "oui"], "not true or false");
    let both = format!("{ban}; Then eventually it believes a is pending");
    assert_judged(&both, ["false", "pending"], "pass");
    assert_judged("never it believes a is \"true\"", ["false", "pending"], "pass");
}
