use playproof_lab::{Lab, Level};
use playproof_protocol::{Point, Value};

use crate::play::{Play, corpus, root};

fn start(name: &str, agent: &str) -> Option<Play> {
    Some(Play::file(&corpus()?.join("lab-levels").join(name), agent))
}

fn act_out(play: &mut Play, scenario: &str) {
    for step in scenario.split("; ") {
        let (verb, id) = step.split_once(' ').unwrap();
        match (verb, &id.split(',').filter_map(|it| it.parse().ok()).collect::<Vec<f64>>()[..]) {
            ("press", _) => play.press(id),
            ("reach", &[x, y, z]) => assert!(play.go(Point::new(x, y, z), 0.0), "{step}"),
            ("reach", _) => assert!(play.reach(id), "{step}"),
            _ => assert_eq!(play.truth(id, "open"), (verb == "open").into(), "{step}"),
        }
    }
}

#[test]
fn every_scenario_plays_out_with_the_scores_of_the_original() {
    let Some(corpus) = corpus() else { return };
    let table = std::fs::read_to_string(corpus.join("lab-levels/scenarios.tsv")).unwrap();
    for row in table.lines().skip(1) {
        println!("{row}");
        let row: Vec<&str> = row.split('\t').collect();
        let mut play = start(row[0], row[1]).unwrap();
        act_out(&mut play, row[2]);
        let (health, score) = play.health_and_score();
        println!("health {health}, score {score}");
        match (row[0], row[1]) {
            ("visibilitytest.csv", "agent0") => assert_eq!(score, 122),
            ("visibilitytest.csv", "BOSS") => assert!(score >= 100),
            ("R8_fire3.csv", _) => assert!(health == 100 && score >= 533),
            ("square_withEnemies.csv", _) => assert!(play.frame.over && score >= 500),
            _ => assert!(health > 0),
        }
    }
}

#[test]
fn players_see_what_they_see_in_the_original() {
    let Some(mut play) = start("visibilitytest.csv", "agent0") else { return };
    let kinds = ["button", "door", "bookcase", "chair", "table", "desk", "fire", "npc", "agent"];
    assert_eq!(kinds.map(|kind| play.in_sight(kind)), [1, 1, 1, 1, 2, 1, 0, 0, 0]);
    act_out(&mut play, "press button0; press button1; reach FLAG");
    assert_eq!(["fire", "npc", "agent", "flag"].map(|kind| play.in_sight(kind)), [2, 1, 1, 1]);
    assert_eq!(start("firetest.csv", "agent0").unwrap().in_sight("fire"), 6);

    let square = Level::read(&corpus().unwrap().join("lab-levels/square2.csv")).unwrap();
    for (sight, expected) in [(10.0, [3, 1, 1]), (5.0, [3, 0, 0])] {
        let play = Play::start(Lab::new(square.clone()).with_sight(sight), 1, 1);
        assert_eq!(["button", "door", "screen"].map(|kind| play.in_sight(kind)), expected);
    }
}

#[test]
fn screens_mix_colours_as_in_the_original() {
    let Some(mut play) = start("CLRSWTCH.csv", "0") else { return };
    assert_eq!(play.truth("SCS1", "colour"), "#000000".into());
    for (button, mix) in
        [("CB3", [1, 0, 0]), ("CB1", [1, 0, 1]), ("CB2", [1, 1, 1]), ("CB2", [1, 0, 1])]
    {
        play.press(button);
        let screen = play.frame.observations[0].entities.get("SCS1").unwrap();
        assert_eq!(screen.fields[1..], mix.map(|it| Value::from(f64::from(it))));
    }
    let play = start("square_withColorButton.csv", "agent0").unwrap();
    assert_eq!(play.truth("CB2", "colour"), "#D9D9D9".into());
}

#[test]
fn waiting_near_the_finish_draws_the_monsters() {
    let Some(mut play) = start("square_withEnemies.csv", "agent0") else { return };
    assert!(play.go(play.entity("Finish").position, 1.5));
    (0..30).for_each(|_| play.send(None));
    assert!(play.health_and_score().0 <= 90);
}

#[test]
fn the_example_levels_need_their_buttons_and_can_be_finished() {
    let example = |name| Play::file(&root().join("examples/levels").join(name), "agent1");
    let mut office = example("office.csv");
    assert!(!office.reach("exit"));
    act_out(&mut office, "press b1; open d1; press b2; press b3; reach exit");
    assert_eq!(office.health_and_score(), (100, 133));

    let mut storeys = example("two-storeys.csv");
    act_out(&mut storeys, "closed d1; press b1; reach Finish");
    assert!(storeys.frame.won && storeys.cell().y == 2);

    let mut pair = example("two-players.csv");
    pair.press("b1");
    assert!(!pair.reach("b3") && !pair.reach("Finish"));
    pair.me = 1;
    pair.step((0, 1));
    pair.interact("b2");
    pair.me = 0;
    pair.learn();
    pair.press("b3");
    pair.me = 1;
    [(1, 0); 9].into_iter().chain([(0, -1); 2]).for_each(|offset| pair.step(offset));
    assert!(pair.frame.won);
}
