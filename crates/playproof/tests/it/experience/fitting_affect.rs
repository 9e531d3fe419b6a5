//! `fit affect` on made-up players, whose reports follow rules that the tests plant.

use std::fmt::Write;

use playproof_core::random::Random;

use super::{assert_refused, command, corridor, measure};
use crate::project::Project;

const FIT: &str = "fit affect plays --report arousal=felt --by player";

/// Eight players, each with a unit of their own. A hit of 10 adds 1, and each safe second takes 0.1
/// away. The report is turned round by `shift` half seconds, and each row is logged `copies` times.
fn playtest(shift: usize, copies: usize) -> Project {
    let project = Project::empty();
    for player in 1..=8_u8 {
        let mut random = Random::new(player.into(), 0);
        let (mut health, mut is_safe) = (1000, true);
        let (mut states, mut changes) = (Vec::new(), Vec::new());
        for row in 0..=180 {
            let is_hit = row > 0 && random.below(12) == 0;
            changes.push(f64::from(is_hit) - 0.05 * f64::from(is_safe));
            health -= 10 * i32::from(is_hit);
            is_safe ^= random.below(10) == 0;
            states.push(format!("{health},{is_safe},{}", random.below(5)));
        }
        changes.rotate_left(shift);
        let (mut text, mut felt) = ("time,player,me.health,safe,odd noise,felt\n".to_owned(), 0.0);
        for (row, (state, change)) in states.iter().zip(changes).enumerate() {
            felt += change * f64::from(player);
            for copy in 0..if row < 180 { copies } else { 1 } {
                let time = (row as f64 + copy as f64 / copies as f64) / 2.0;
                writeln!(text, "{time},p{player},{state},{felt:.3}").unwrap();
            }
        }
        project.write(&format!("plays/{player}.csv"), text);
    }
    project
}

#[test]
fn a_planted_rule_is_found_and_check_takes_what_is_printed() {
    let project = playtest(0, 1);
    let result = &command(&project, &format!("{FIT} --json")).results()[0];
    assert_eq!((&result["name"], &result["verdict"]), (&"arousal".into(), &"pass".into()));
    assert_eq!((&result["players"], &result["windows"]), (&8.into(), &240.into()));
    // The report rises in just the windows with a hit, and the default rules never rise here.
    assert!(result["score"].as_f64() > Some(0.95), "{result}");
    assert!((0.45..0.58).contains(&result["chance"].as_f64().unwrap()), "{result}");
    assert_eq!(result["baseline"], 0.5);
    let printed = command(&project, FIT);
    assert_eq!(result["rules"], printed.stdout);
    let first = printed.stdout.lines().nth(2).unwrap();
    assert!(first.starts_with("  when me.health < prev(me.health): arousal + "), "{first}");
    project.write("fitted.play", printed.stdout);
    let checked = project.playproof(&[
        "check",
        "fitted.play",
        "plays",
        "-e",
        "always abs(affect.arousal) < 5",
    ]);
    assert_eq!(checked.status, 0, "{}{}", checked.stdout, checked.stderr);
}

#[test]
fn shifted_reports_are_no_better_than_chance_and_give_no_rules() {
    for shift in [45, 90, 135] {
        let project = playtest(shift, 1);
        let ran = command(&project, FIT);
        assert_eq!((ran.status, ran.stdout.as_str()), (4, ""), "{}", ran.stderr);
        assert!(ran.stderr.contains("not clearly better than chance"));
    }
}

#[test]
fn the_logging_rate_does_not_change_the_rules() {
    let [slow, fast] = [1, 4].map(|copies| command(&playtest(0, copies), FIT).stdout);
    assert!(slow.starts_with("affect {"));
    assert_eq!(slow, fast);
}

#[test]
fn rules_of_ones_own_can_be_the_baseline() {
    let project = playtest(0, 1);
    project.write("own.play", "affect { when me.health < prev(me.health): arousal + 0.01 }");
    let ran = command(&project, &format!("{FIT} --baseline own.play --json"));
    assert_eq!(ran.results()[0]["baseline"], 1.0);
}

#[test]
fn a_players_second_trace_is_no_new_player() {
    let project = playtest(0, 1);
    project.write("plays/again.csv", project.read("plays/1.csv"));
    let result = &command(&project, "fit affect plays --report arousal=felt --json").results()[0];
    assert_eq!((&result["players"], &result["windows"]), (&8.into(), &270.into()));
}

#[test]
fn slips_are_refused_and_two_players_are_too_few() {
    let project = playtest(0, 1);
    assert_refused(&command(&project, "fit affect plays --report arousal=fellt"), &["`felt`"]);
    assert_refused(&command(&project, "fit affect plays --report arousel=felt"), &["`arousal`"]);
    assert_refused(&command(&project, &format!("{FIT} --ignore saef")), &["`saef`"]);
    let ran = command(
        &project,
        "fit affect plays/1.csv plays/2.csv ./plays/2.csv --report arousal=felt --json",
    );
    assert_eq!((ran.status, ran.outcomes()), (4, vec!["nothing_checked".into()]));
}

fn final_and_mean(rules: &str, rows: &str) -> [f64; 2] {
    let project = Project::empty();
    project.write("t.csv", format!("time,foes\n{rows}"));
    project.write(
        "r.play",
        format!("affect {{ {rules} }}\nproperty \"p\": always affect.arousal < 9"),
    );
    let ran = command(&project, "check r.play t.csv --json");
    ["final", "mean"].map(|it| measure(&ran, &format!("affect.arousal.{it}"))[0])
}

#[test]
fn a_rate_counts_time_and_not_rows() {
    let rules = "for each second while foes > 0: arousal + 0.25 * foes";
    // It climbs to 2 in four seconds, and stays for two more and for the last row's one.
    assert_eq!(final_and_mean(rules, "0,2\n4,0\n5,0\n6,0\n"), [2.0, (4.0 + 6.0) / 7.0]);
    assert_eq!(final_and_mean(rules, "0,2\n1,2\n2,2\n4,0\n6,0\n"), [2.0, (4.0 + 6.0) / 7.0]);
    // It meets the end of the scale after five seconds.
    assert_eq!(final_and_mean("for each second: arousal + 1", "0,0\n1,0\n9,0\n"), [5.0, 3.75]);
}

#[test]
fn an_amount_can_come_over_a_time() {
    let rules = "when foes > prev(foes): arousal + 0.5 * (foes - prev(foes)) over 4s";
    assert_eq!(final_and_mean(rules, "0,0\n1,4\n2,4\n")[0], 0.5);
    assert_eq!(final_and_mean(rules, "0,0\n1,4\n9,4\n"), [2.0, (4.0 + 10.0) / 10.0]);
}

#[test]
fn rates_and_computed_amounts_work_in_play() {
    let file = r#"
        affect { for each second while me.health > 0: arousal + me.health / 1000 }
        test "t" { wait 10; assert affect.arousal == 0.5 }"#;
    assert_eq!(corridor("@.F", "", file).run(&[]).outcomes(), ["pass"]);
    let file = "affect { every 1s: arousal + me.health }";
    assert_refused(&corridor("@.F", "", file).run(&[]), &["t.play:2", "known before play"]);
}
