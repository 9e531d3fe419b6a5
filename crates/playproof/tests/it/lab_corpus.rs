//! The Lab Recruits levels, played through the command line as their own tests describe them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// What upstream states of the end of a row, by level and agent. Health depends on the route, so
/// only its bounds that any survivable route meets are here.
const ENDINGS: [(&str, &str, &str); 8] = [
    ("R8_fire3.csv", "Elono", "me.score >= 533 and me.health == 100"),
    ("visibilitytest.csv", "agent0", "me.score == 122"),
    ("visibilitytest.csv", "BOSS", "me.score >= 100"),
    ("square_withEnemies.csv", "agent0", "game.over and me.score >= 500"),
    ("HZRDDirect.csv", "0", "me.health >= 50"),
    ("button1_opens_door1.csv", "agent1", "truth(\"button1\").on"),
    ("button1_opens_door1_v2.csv", "agent1", "truth(\"button1\").on"),
    ("minimal.csv", "agent0", "truth(\"button0\").on"),
];

fn levels() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus/lab-levels");
    folder.canonicalize().inspect_err(|_| eprintln!("skipped: the corpus is absent")).ok()
}

struct Row {
    level: PathBuf,
    agent: String,
    statements: Vec<String>,
}

fn rows(folder: &Path) -> Vec<Row> {
    let statement = |step: &str| match step.split_once(' ').unwrap() {
        ("press", id) => format!("interact({id:?})"),
        ("open", id) => format!("assert truth({id:?}).open"),
        ("closed", id) => format!("assert not truth({id:?}).open"),
        ("reach", point) if point.contains(',') => format!("reach({point})"),
        ("reach", id) => format!("reach({id:?})"),
        _ => panic!("unknown step {step}"),
    };
    let row = |line: &str| {
        let cells: Vec<&str> = line.split('\t').collect();
        let statements = cells[2].split("; ").map(statement).collect();
        Row { level: folder.join(cells[0]), agent: cells[1].into(), statements }
    };
    fs::read_to_string(folder.join("scenarios.tsv")).unwrap().lines().skip(1).map(row).collect()
}

impl Row {
    fn file(&self, statements: &[String]) -> String {
        let (level, agent, body) = (&self.level, &self.agent, statements.join("\n"));
        let name = level.file_name().unwrap();
        format!("game lab(level = {level:?})\ntest {name:?} (agent = {agent:?}) {{\n{body}\n}}\n")
    }
}

/// Runs the files, expects one result for each file and seed, and gives the exit status with them.
fn run(files: &[String], seeds: usize) -> (Option<i32>, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    for (number, text) in files.iter().enumerate() {
        fs::write(folder.path().join(format!("{number:03}.play")), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_playproof"));
    command.current_dir(&folder).args(["run", ".", "--json", "--seeds", &format!("1..{seeds}")]);
    let output = command.output().unwrap();
    let document: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let results = document["results"].as_array().unwrap().clone();
    assert_eq!(results.len(), files.len() * seeds);
    (output.status.code(), results)
}

#[track_caller]
fn all_pass(files: &[String], seeds: usize) {
    let (status, mut results) = run(files, seeds);
    results.retain(|result| result["verdict"] != "pass");
    assert_eq!((status, results), (Some(0), Vec::new()));
}

#[test]
fn every_scenario_passes_alive_and_with_its_stated_score() {
    let Some(folder) = levels() else { return };
    let file = |row: &Row| {
        let endings = ENDINGS.iter().filter(|it| row.level.ends_with(it.0) && row.agent == it.1);
        let mut statements = row.statements.clone();
        statements.extend(endings.map(|(.., condition)| format!("assert {condition}")));
        row.file(&statements) + "property \"alive\": always me.health > 0\n"
    };
    let files: Vec<String> = rows(&folder).iter().map(file).collect();
    assert_eq!(files.len(), 23);
    assert!(ENDINGS.iter().all(|it| files.iter().any(|file| file.contains(it.2))));
    all_pass(&files, 3);
}

#[test]
fn every_door_check_fails_when_it_is_inverted() {
    let Some(folder) = levels() else { return };
    let mut files = Vec::new();
    for row in rows(&folder) {
        for (index, statement) in row.statements.iter().enumerate() {
            let Some(condition) = statement.strip_prefix("assert ") else { continue };
            let mut statements = row.statements.clone();
            statements[index] = format!("assert not ({condition})");
            files.push(row.file(&statements));
        }
    }
    let (status, results) = run(&files, 1);
    assert!(status == Some(1) && files.len() > 15, "{status:?} for {} files", files.len());
    for result in results {
        assert_eq!(result["reason"], "violated", "{result}");
    }
}

#[test]
fn the_levels_with_monsters_are_survived_on_many_seeds() {
    let Some(folder) = levels() else { return };
    let has_monsters = |row: &&Row| row.level.to_string_lossy().ends_with("Enemies.csv");
    let file = |row: &Row| row.file(&row.statements) + "property \"alive\": always me.health > 0\n";
    let files: Vec<String> = rows(&folder).iter().filter(has_monsters).map(file).collect();
    assert_eq!(files.len(), 2);
    all_pass(&files, 100);
}

#[test]
fn an_interrupt_that_heals_detours_by_a_flag() {
    let Some(folder) = levels() else { return };
    let level = folder.join("simple_withFireAnd Flag.csv");
    let statements = [
        "interrupt when me.health <= 90 and count(entities(\"flag\")) > 0 and me.score < 100 {",
        "for found in entities(\"flag\") { reach(found) } }",
        "reach(\"b0\")",
        "assert me.score >= 100",
    ];
    let row = Row { level, agent: "agent0".into(), statements: statements.map(Into::into).into() };
    all_pass(&[row.file(&row.statements)], 1);
}

#[test]
fn explore_passes_on_every_level() {
    let Some(folder) = levels() else { return };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<String> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "csv"))
        .map(|level| {
            let name = level.file_name().unwrap();
            format!("game lab(level = {level:?})\ntest {name:?} {{ explore() }}\n")
        })
        .collect();
    assert_eq!(files.len(), 72);
    all_pass(&files, 1);
}
