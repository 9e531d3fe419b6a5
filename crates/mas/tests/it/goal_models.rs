//! Reading goal models, deriving again, and inferring goals from their leaves.

use std::collections::BTreeSet;

use playproof_core::finding::Verdict::{self, Fail, Inconclusive, Pass};
use playproof_input::{Diagnostic, Source};
use playproof_lang::GoalFile;
use playproof_mas::goals::coverage::{Covers, Gathered, Outline};
use playproof_mas::goals::derive::skeletons;
use playproof_mas::goals::update::{Changes, marked, update};

use crate::harness::headline;

fn model(members: &str) -> Result<GoalFile, Diagnostic> {
    GoalFile::parse(Source::new("m.goals", &format!("actor \"R\" {{\n{members}\n}}")))
}

#[test]
fn a_cycle_or_a_dangling_reference_is_refused_with_its_line() {
    for (members, error) in [
        (
            "goal \"A\" { all_of \"B\" }\ngoal \"B\" { any_of \"A\" }",
            "3: there is a cycle: `A` is part of itself",
        ),
        ("goal \"A\" { outranks \"A\" }", "2: there is a cycle: `A` outranks itself"),
        ("goal \"A\"\ngoal \"B\" { all_of \"A\", \"C\" }", "3: the model has no goal `C`"),
        ("goal \"A\"\nplan \"P\" { helps \"A\" }", "3: the model has no soft goal `A`"),
        ("goal \"A\"\nplan \"P\" { on \"E\" }", "3: the model has no event `E`"),
        ("goal \"A\"\nshares \"X\"", "3: the model has no resource `X`"),
        ("goal \"A\"\ndepends on \"S\" for \"A\"", "3: the model has no actor `S`"),
        ("goal \"A\"\nsoftgoal \"A\"", "3: the goal `A` is defined twice"),
        ("", "3: this model has no goal"),
    ] {
        assert_eq!(headline(model(members).err().unwrap()), format!("m.goals:{error}"));
    }
}

fn derived(members: &str, text: &str) -> (String, Changes) {
    let all = skeletons(&model(members).unwrap().model);
    let taken: BTreeSet<_> = marked(text).map(String::from).collect();
    update(text, &all.iter().collect::<Vec<_>>(), &taken)
}

#[test]
fn deriving_again_rewrites_only_what_nobody_has_touched() {
    let (first, _) = derived("goal \"A\"\ngoal \"B\"", "# mine\n");
    assert_eq!(derived("goal \"A\"\ngoal \"B\"", &first), (first.clone(), Changes::default()));

    let filled = first.replacen("todo \"let the agents work until B is met\"", "wait 3", 1)
        + "\ntest \"own\" { wait }\n";
    for ending in ["\n", "\r\n"] {
        let (second, changes) =
            derived("goal \"A\" { pre true }\ngoal \"C\"", &filled.replace('\n', ending));
        let orphans = vec!["goal B is met".to_owned()];
        let outdated = Vec::new();
        assert_eq!(
            changes,
            Changes { added: 2, refreshed: 1, removed: 1, kept: 1, orphans, outdated }
        );
        let kept =
            ["# mine", "wait 3", "test \"own\" { wait }", "require true", "goal C can't be met"];
        assert!(
            kept.iter().all(|it| second.contains(it)) && !second.contains("goal B can't be met")
        );
        assert_eq!(second.matches('\n').count(), second.matches(ending).count());
    }
}

#[test]
fn a_deleted_case_stays_deleted_while_its_comment_is_there() {
    let (first, _) = derived("goal \"A\"", "");
    let (start, end) = (first.find("test ").unwrap(), first.find("\n}\n").unwrap() + 3);
    let without = [&first[..start], &first[end..]].concat();
    assert_eq!(derived("goal \"A\"", &without).0, without);
}

#[test]
fn goals_with_parts_follow_from_their_leaves() {
    let file = model("goal \"All\" { all_of \"X\", \"Y\" }\ngoal \"Any\" { any_of \"X\", \"Y\" }\ngoal \"X\"\ngoal \"Y\"").unwrap();
    let states = |tests: &[(&str, Verdict, bool)]| {
        let mut gathered = Gathered::default();
        gathered.outline(Outline::new(&file.model, &file.source));
        for (goal, verdict, negative) in tests {
            let covers =
                Covers { goal: Some((*goal).into()), negative: *negative, ..Covers::default() };
            gathered.add("t.play", &(*goal).into(), *verdict, covers);
        }
        let json = serde_json::to_value(gathered.coverage()).unwrap();
        [0, 1].map(|it| {
            format!(
                "{} {}",
                json["goals"][it]["status"].as_str().unwrap(),
                json["goals"][it]["covered"]
            )
        })
    };
    assert_eq!(states(&[("X", Pass, false), ("Y", Pass, false)]), ["met true", "met true"]);
    assert_eq!(states(&[("X", Pass, false), ("Y", Fail, false)]), ["failed true", "met true"]);
    assert_eq!(
        states(&[("X", Pass, false), ("X", Fail, false), ("Y", Fail, true)]),
        ["failed true", "failed true"]
    );
    assert_eq!(states(&[("X", Pass, false)]), ["untested false", "met false"]);
    assert_eq!(
        states(&[("X", Pass, true), ("Y", Inconclusive, false)]),
        ["open false", "open false"]
    );
    assert_eq!(
        states(&[("X", Pass, false), ("Y", Pass, false), ("All", Fail, false)])[0],
        "failed true"
    );
}
