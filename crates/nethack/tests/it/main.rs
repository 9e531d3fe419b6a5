//! The command line, on a machine without NetHack. `.ci/nethack` plays the real game.

use std::process::{Command, Output};

fn without_nethack(args: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_playproof-nethack"));
    command.args(args).current_dir(&folder).env("PLAYPROOF_NETHACK_HOME", folder.path());
    command.output().unwrap()
}

#[test]
fn without_the_game_each_seed_is_an_error_that_names_the_install_command() {
    let output = without_nethack(&["play", "--seeds", "3..4", "--json"]);
    assert_eq!(output.status.code(), Some(3));
    let document: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let results = document["results"].as_array().unwrap();
    assert_eq!((results.len(), &results[1]["subject"]), (2, &"seed 4".into()));
    assert_eq!(results[0]["verdict"], "error");
    assert!(results[0]["message"].as_str().unwrap().contains("playproof-nethack install"));
}

#[test]
fn bad_usage_is_refused_before_any_play() {
    for flags in [["--seeds", "5..1"], ["--seeds", "x"], ["--turns", "0"], ["--set", "wizard"]] {
        let output = without_nethack(&["play", flags[0], flags[1]]);
        assert_eq!(output.status.code(), Some(2), "{flags:?}");
    }
    assert_eq!(without_nethack(&["lcov", "."]).status.code(), Some(2));
}
