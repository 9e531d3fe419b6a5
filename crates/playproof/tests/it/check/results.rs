use super::{Folder, check, judged};

const RESPONSE: &str = "always (hit implies eventually[0, 1] hp > 5)";

#[test]
fn a_failure_gives_name_step_line_values_and_trigger() {
    let ran = check(RESPONSE, "Run 1\n\nhit,hp\n0,9\n1,2\n0,3\n0,9\n");
    let result = &ran.results()[0];
    assert_eq!((ran.status, &result["name"]), (1, &RESPONSE.into()));
    assert_eq!(
        (&result["subject"], &result["step"], &result["line"]),
        (&"trace".into(), &1.into(), &5.into())
    );
    let message = result["message"].as_str().unwrap();
    assert!(message.contains("triggered at step 1 and broke at step 2"), "{message}");
    assert!(message.contains("hp = 2"), "{message}");
    assert!(ran.err.contains("trace:5"), "{}", ran.err);
}

#[test]
fn a_trigger_must_fire_in_at_least_one_trace() {
    let folder = Folder::with(&[("calm.csv", "hit,hp\n0,1\n"), ("hit.csv", "hit,hp\n1,9\n")]);
    let alone = folder.check(&["-e", RESPONSE, "calm.csv"]);
    assert_eq!((alone.status, alone.outcomes()), (4, vec!["no_trigger".into()]));
    let both = folder.check(&["-e", RESPONSE, "calm.csv", "hit.csv"]);
    assert_eq!((both.status, both.outcomes().join(" ")), (0, "no_trigger pass".into()));
}

#[test]
fn sometimes_has_one_result_for_all_the_traces() {
    let folder = Folder::with(&[("a.csv", "x\n1\n"), ("b.csv", "x\n2\n")]);
    for (formula, status) in [("sometimes x == 2", 0), ("sometimes x == 3", 1)] {
        let ran = folder.check(&["-e", formula, "*.csv"]);
        assert_eq!((ran.status, ran.results().len()), (status, 1), "{}", ran.err);
        assert_eq!(ran.results()[0]["subject"], "all");
    }
}

#[test]
fn an_empty_trace_is_inconclusive_even_beside_a_pass() {
    assert_eq!(judged("always x > 0", "x\n"), "empty_trace");
    let folder = Folder::with(&[("a.csv", "x\n1\n"), ("b.jsonl", "")]);
    let ran = folder.check(&["-e", "always x > 0", "."]);
    assert_eq!((ran.status, ran.outcomes().join(" ")), (4, "pass empty_trace".into()));
}

#[test]
fn a_damaged_trace_is_refused_though_its_verdict_came_early() {
    for formula in ["eventually x == 1", "always x == 0"] {
        check(formula, "t,x\n0,1\n1,1\n2").assert_refused(&["trace:4", "cut off"]);
        check(formula, "{\"x\":1}\n{\"x\":").assert_refused(&["trace:2", "cut off"]);
        check(formula, "t,x\n0,1\n2,1\n1,1\n").assert_refused(&["trace:4", "backwards"]);
    }
}

#[test]
fn interleaved_agents_are_judged_apart() {
    let folder =
        Folder::with(&[("a.csv", "t,who,n\n0,ann,5\n0,bob,1\n1,ann,6\n1,bob,2\n2,bob,0\n")]);
    let ran = folder.check(&["--by", "who", "-e", "always n >= prev(n)", "a.csv"]);
    assert_eq!(ran.outcomes(), ["violated@2"]);
    assert_eq!(ran.results()[0]["line"], 6);
    assert!(ran.results()[0]["message"].as_str().unwrap().contains("bob"));
}

#[test]
fn the_output_is_the_same_for_any_number_of_jobs() {
    let files: Vec<_> = (0..12)
        .map(|n| (format!("runs/{n}.csv"), format!("x\n{}", format!("{n}\n").repeat(2000 >> n))))
        .collect();
    let folder = Folder::with(&files.iter().map(|(a, b)| (&**a, &**b)).collect::<Vec<_>>());
    let [one, many] =
        ["1", "8"].map(|jobs| folder.check(&["--jobs", jobs, "-e", "always x % 2 == 0", "runs"]));
    assert_eq!((&one.out, &one.err), (&many.out, &many.err));
    assert_eq!(one.outcomes()[..3], ["pass", "violated@0", "pass"]);
}

#[test]
fn a_filter_leaves_out_properties_and_their_columns() {
    let spec = "property \"kept\": always x > 0\nproperty \"other\": always y > 0\n";
    let folder = Folder::with(&[("a.play", spec), ("a.csv", "x\n1\n")]);
    assert_eq!(folder.check(&["a.play", "a.csv", "--filter", "kep"]).outcomes(), ["pass"]);
    assert_eq!(folder.check(&["a.play", "a.csv", "--filter", "nothing"]).status, 4);
}

#[test]
fn checking_nothing_is_never_a_pass() {
    let folder =
        Folder::with(&[("none.play", "let a = 1\n"), ("a.csv", "x\n1\n"), ("d/x.txt", "")]);
    folder.check(&["a.csv"]).assert_refused(&["-e"]);
    folder.check(&["-e", "always x > 0"]).assert_refused(&["trace"]);
    folder.check(&["-e", "always x > 0", "a.csv", "d"]).assert_refused(&["no trace"]);
    folder.check(&["-e", "always x > 0", "*.tsv"]).assert_refused(&["no file matches"]);
    assert_eq!(folder.check(&["none.play", "a.csv"]).status, 4);
}

#[test]
fn junit_has_a_case_for_each_result() {
    let folder = Folder::with(&[("a.csv", "x\n1\n"), ("b.csv", "x\n0\n")]);
    folder.check(&["--junit", "j.xml", "-e", "always x > 0", "a.csv", "b.csv"]);
    let xml = std::fs::read_to_string(folder.0.path().join("j.xml")).unwrap();
    assert_eq!((xml.matches("<testcase ").count(), xml.matches("<failure").count()), (2, 1));
}

#[test]
fn a_list_names_the_traces_that_satisfy_the_formula() {
    let folder =
        Folder::with(&[("a.csv", "t,x\n0,1\n"), ("b.csv", "t,x\n0,2\n"), ("c.tsv", "t,x\n0,\n")]);
    let list = |formula, traces| {
        let ran = folder.run(&["check", "--list", "-e", formula, traces]);
        (ran.status, ran.out)
    };
    assert_eq!(list("eventually x == 2", "*.csv"), (0, "b.csv\n".into()));
    assert_eq!(list("sometimes x == 1", "*.csv"), (0, "a.csv\n".into()));
    assert_eq!(list("eventually x == 3", "*.csv"), (1, String::new()));
    assert_eq!(list("eventually x == 2", "*sv"), (4, "b.csv\n".into()));
}

#[test]
fn an_accent_is_the_same_however_it_is_stored() {
    assert_eq!(judged("always room != \"caf\u{e9}\"", "room\ncafe\u{301}\n"), "violated@0");
    let folder = Folder::with(&[("a.csv", "who,n\nzo\u{eb},2\nzoe\u{308},1\n")]);
    assert_eq!(folder.check(&["--by=who", "-e", "always n >= prev(n)", "a.csv"]).status, 1);
}
