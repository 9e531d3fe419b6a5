//! JUnit files, as Jenkins and GitLab need them.

use crate::project::Project;

const STORY: &str = "Feature: f
Scenario Outline: row
When it sees fire
Then immediately it believes fear is at least <n>
Examples:
| n |
| 1 |
| 9 |
| 9 |
Rule: by day
Scenario: calm
When it sees fire
Then immediately it believes fear is at least 1
Rule: by night
Scenario: calm
When it sees fire
Then immediately it believes fear is at least 9
";

fn case_names(project: &Project) -> Vec<String> {
    let xml = project.read("j.xml");
    let cases = xml.split("<testcase name=\"").skip(1);
    cases.map(|case| case.split('"').next().unwrap().to_owned()).collect()
}

#[test]
fn rows_and_rules_name_their_cases() {
    let project = Project::empty();
    project.write("a.feature", STORY);
    project.write("a.csv", "step,agent,percept,fear\n1,a,fire,5\n");
    assert_eq!(project.playproof(&["check", "a.feature", "a.csv", "--junit=j.xml"]).status, 1);
    let expected = [
        "row [n = 1] (a.csv)",
        "row [n = 9] (a.csv)",
        "row [n = 9] (a.csv) #2",
        "by day: calm (a.csv)",
        "by night: calm (a.csv)",
    ];
    assert_eq!(case_names(&project), expected);
}

/// junit-10.xsd allows `name`, `time`, `tests`, `failures` and `errors` there.
#[test]
fn the_root_has_only_what_the_schema_of_jenkins_allows() {
    let project = Project::on("office", "test 't' { wait }");
    project.run(&["--junit=j.xml"]);
    let root = r#"<testsuites name="playproof" tests="1" errors="0" failures="0">"#;
    assert_eq!(project.read("j.xml").lines().nth(1), Some(root));
}

#[test]
fn no_other_file_is_written_over() {
    let project = Project::on("office", "test 't' { wait }");
    project.write("pom.xml", "<?xml version=\"1.0\"?><project></project>");
    assert_eq!(project.run(&["--junit=pom.xml"]).status, 2);
    project.write("j.xml", "mine");
    for _ in 0..3 {
        assert_eq!(project.run(&["--junit=j.xml"]).status, 0);
    }
    assert!(project.read("pom.xml").contains("<project>") && project.read("j.xml.old") == "mine");
}
