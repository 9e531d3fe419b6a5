//! `playproof coverage` and `playproof mutate`.

use serde_json::{Value, json};

use crate::project::{Project, Ran};

fn section(ran: &Ran, key: &str) -> Value {
    serde_json::from_str::<Value>(&ran.stdout).expect(&ran.stderr)[key].clone()
}

/// A record of lines 1 to 10, of which these ran.
fn record(source: &str, ran: &[u32]) -> String {
    let line = |line| format!("DA:{line},{}\n", u32::from(ran.contains(&line)));
    format!("SF:{source}\n{}end_of_record\n", (1..=10).map(line).collect::<String>())
}

#[test]
fn coverage_is_given_by_run_by_folder_by_file_and_merged() {
    let project = Project::empty();
    let library = record("/usr/include/lib.h", &[1]);
    project.write(
        "agent/1.info",
        record("/w/src/a.c", &[1, 2, 3, 4]) + &record("/w/src/b.c", &[1, 2]) + &library,
    );
    project.write("agent/2.info", record("/w/src/a.c", &[4, 5]));
    let named = |test, ran| format!("TN:{test}\n{}", record("/w/src/a.c", ran));
    project.write("random/all.lcov", named("x", &[1]) + &named("y", &[10]) + &named("x", &[1, 2]));
    let ran = project.playproof(&[
        "coverage",
        "agent",
        "random",
        "agent/1.info",
        "--only",
        "src/*.c",
        "--json",
    ]);
    let coverage = section(&ran, "coverage");
    assert_eq!(coverage["merged"]["lines"], json!({"reached": 8, "of": 20, "percent": 40.0}));
    let runs = coverage["runs"].as_array().unwrap();
    let run = |it: &Value| json!([it["name"], it["lines"]["percent"], it["own_lines"]]);
    assert_eq!(
        Value::from_iter(runs.iter().map(run)),
        json!([
            ["1.info", 30.0, 3],
            ["2.info", 10.0, 1],
            ["all.lcov: x", 10.0, 0],
            ["all.lcov: y", 5.0, 1]
        ])
    );
    let agent = &coverage["groups"][0];
    assert_eq!(agent["merged"]["lines"]["reached"], 7);
    assert_eq!(
        agent["per_run"],
        json!({"runs": 2, "mean": 20.0, "deviation": 200_f64.sqrt(), "least": 10.0, "most": 30.0})
    );
    assert_eq!(coverage["files"][0]["missed"], json!([[6, 9]]));
    let status = |least| {
        project.playproof(&["coverage", ".", "--exclude", "*.h", "--at-least", least]).status
    };
    assert_eq!([status("40"), status("40.1")], [0, 1]);
}

#[test]
fn functions_and_branches_are_read_in_every_dialect() {
    let project = Project::empty();
    project.write(
        "a.info",
        "TN:\r\nSF:C:\\g\\a.cpp\r\nVER:1\r\nFN:1,f(int, int)\r\nFN:5,9,g\r\nFNDA:2,f(int, int)\r\nFNDA:0,g\r\n\
         FNL:0,11,12\r\nFNA:0,1,h\r\nBRDA:1,0,0,3\r\nBRDA:1,e0,1,-\r\nBRDA:2,0,jump to 3, or not,0\r\n\
         DA:1,5,checksum\r\nDA:2,-1\r\nDA:3,1e+20\r\nLF:3\r\nend_of_record",
    );
    let merged =
        &section(&project.playproof(&["coverage", "a.info", "--json"]), "coverage")["merged"];
    let share = |measure: &str| json!([merged[measure]["reached"], merged[measure]["of"]]);
    assert_eq!(
        ["lines", "functions", "branches"].map(share),
        [json!([2, 3]), json!([2, 3]), json!([1, 3])]
    );
}

#[test]
fn broken_coverage_is_refused_with_its_line() {
    for (text, cause) in [
        ("", "no coverage"),
        ("SF:a.c\nDA:1,1\n", "a.info:2: it is cut short"),
        ("SF:a.c\nDA:1,x\nend_of_record", "a.info:2: this is malformed"),
        ("SF:a.c\nSF:b.c\nend_of_record", "a.info:2: `end_of_record` is missing"),
        ("DA:1,1", "a.info:1: no `SF:`"),
        ("<coverage/>", "not LCOV"),
        ("SF:a.c\nend_of_record", "no line of source"),
    ] {
        let project = Project::empty();
        project.write("a.info", text);
        let ran = project.playproof(&["coverage", "a.info"]);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{cause}: {}", ran.stderr);
    }
}

#[test]
fn runs_of_different_sources_do_not_add_up() {
    for (source, records, cause) in [
        ("a.c", ["DA:1,1,x\nDA:2,0,y", "DA:1,0,x\nDA:2,1,z"], "the checksums of line 2 differ"),
        ("a.c", ["VER:1\nDA:1,1", "VER:2\nDA:1,1"], "`VER:` lines differ"),
        ("a.c", ["DA:1,1\nDA:2,0", "DA:1,0\nDA:3,1"], "only one of them has code at line 2"),
        ("a.c", ["DA:1,1\nLF:1", "DA:1,0\nDA:2,1\nLF:2"], "only one of them has code at line 2"),
        ("a.c", ["DA:1,1\nLF:9", "DA:1,1"], "has 9 lines of code, but 1 are listed"),
        ("a.c", ["DA:1,1,x\nDA:2,0\nLF:2", "DA:1,0,x\nDA:2,1,y\nLF:2"], ""),
        ("a.hpp", ["DA:1,1\nLF:1", "DA:2,1\nLF:1"], ""),
    ] {
        let project = Project::empty();
        for (name, record) in ["runs/a.info", "runs/coverage.dat"].into_iter().zip(records) {
            project.write(name, format!("SF:{source}\n{record}\nend_of_record\n"));
        }
        let ran = project.playproof(&["coverage", "runs", "--at-least", "100"]);
        let status = if cause.is_empty() { 0 } else { 2 };
        assert!(ran.status == status && ran.stderr.contains(cause), "{records:?}: {}", ran.stderr);
    }
}

#[cfg(unix)]
mod mutation {
    use super::*;

    const GAME: &str = "int is_dead(int health) {\n  return health <= 0;\n}\n\
                        int main(void) { return !(is_dead(0) && !is_dead(1)); }\n";

    fn mutate(project: &Project, flags: &[&str]) -> Ran {
        project.write("src/game.c", GAME);
        let ran = project.playproof(
            &[&["mutate", "src/game.c", "--function", "is_dead", "--json"], flags].concat(),
        );
        assert_eq!(project.read("src/game.c"), GAME);
        ran
    }

    fn with_fate(ran: &Ran, fate: &str) -> Vec<Value> {
        let mutants = section(ran, "mutation")["mutants"].as_array().unwrap().clone();
        mutants.iter().filter(|it| it["fate"] == fate).map(|it| it["to"].clone()).collect()
    }

    #[test]
    fn the_survivor_is_the_case_that_no_test_tries() {
        let flags = ["--build", "cc -o game src/game.c", "--test", "./game"];
        let ran = mutate(&Project::empty(), &[&flags[..], &["--jobs", "2"]].concat());
        assert_eq!(
            (ran.status, with_fate(&ran, "survived"), with_fate(&ran, "killed").len()),
            (1, vec![json!("==")], 6)
        );
        assert!(
            ran.stderr.contains("SURVIVED  src/game.c:2: return health [<= => ==] 0;"),
            "{}",
            ran.stderr
        );
    }

    #[test]
    fn a_mutant_that_hangs_is_killed_and_one_that_does_not_build_counts_for_nothing() {
        let (build, test) =
            ("! grep -qE '!=|playproof' src/game.c", "! grep -q '>=' src/game.c || sleep 600");
        let ran = mutate(
            &Project::empty(),
            &["--build", build, "--test", test, "--timeout", "2", "--at-least", "16"],
        );
        assert_eq!([with_fate(&ran, "timed_out"), with_fate(&ran, "unviable")], [[">="], ["!="]]);
        assert_eq!((ran.status, &section(&ran, "mutation")["viable"]), (0, &json!(6)));
    }

    #[test]
    fn a_mutant_that_the_tests_cannot_compile_is_not_killed() {
        let project = Project::empty();
        project
            .write("a.c", "double sum(double a) { return a + a; }\nint main(void) { return 0; }\n");
        let test = "cc -fdiagnostics-color=always a.c && ./a.out";
        for build in [&[][..], &["--build", "true"]] {
            let args = ["mutate", "a.c", "--function", "sum", "--json", "--test", test];
            let ran = project.playproof(&[&args, build].concat());
            assert_eq!(with_fate(&ran, "unviable"), ["%"]);
            assert_eq!(section(&ran, "mutation")["killed"], 0);
        }
    }

    /// Python takes a file of the same size and second for the one that it has compiled.
    #[test]
    fn no_mutant_runs_the_bytecode_of_another() {
        let project = Project::empty();
        project.write("game.py", "def double(a):\n    return a + a\n");
        let test =
            "env -u PYTHONDONTWRITEBYTECODE python3 -c 'import game; assert game.double(2) == 4'";
        let ran = project.playproof(&["mutate", "game.py", "--json", "--test", test]);
        assert_eq!(with_fate(&ran, "survived"), ["*"]);
        assert_eq!(with_fate(&ran, "killed"), ["-", "/", "//", "%"]);
    }

    #[test]
    fn a_script_that_does_not_parse_is_not_killed_and_stays_executable() {
        use std::os::unix::fs::PermissionsExt;
        let project = Project::empty();
        project.write("a.js", "#!/bin/sh\nx = {1: y}\n");
        std::fs::set_permissions(project.path("a.js"), PermissionsExt::from_mode(0o755)).unwrap();
        let test = "test -x a.js && ! grep -qE 'playproof|-' a.js";
        let ran = project.playproof(&["mutate", "a.js", "--json", "--test", test]);
        assert_eq!(with_fate(&ran, "unviable"), ["(-1)"]);
    }

    #[test]
    fn no_score_comes_of_tests_that_fail_anyway_or_never_see_the_mutant() {
        for (test, cause) in [
            ("echo broken; false", "broken\nerror: the tests fail before any mutation"),
            ("true", "they don't use it"),
            ("cc src/game.c && mkdir once", "no score can be trusted"),
            ("cc src/game.c 2> /dev/null && ./a.out", "can't be told from one that a test kills"),
        ] {
            let ran = mutate(&Project::empty(), &["--test", test]);
            assert!(ran.status == 2 && ran.stderr.contains(cause), "{cause}: {}", ran.stderr);
        }
    }

    #[test]
    fn the_source_is_intact_after_a_kill_even_behind_a_link() {
        let project = Project::empty();
        project.write("src/game.c", GAME);
        std::os::unix::fs::symlink(project.path("src"), project.path("link")).unwrap();
        let test = "cc link/game.c || exit 1; grep -q '<= 0' link/game.c || kill -KILL $PPID";
        let mut command = project.command(&["mutate", "link/game.c", "--test", test]);
        let scratch = Project::empty();
        assert_eq!(command.env("TMPDIR", scratch.path("")).output().unwrap().status.code(), None);
        assert_eq!(project.read("src/game.c"), GAME);
    }
}
