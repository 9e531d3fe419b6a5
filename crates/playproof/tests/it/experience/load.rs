use super::{assert_refused, command, corridor, measure};
use crate::project::{Project, example};

fn with_events(text: &str) -> Project {
    let project = Project::empty();
    project.write("e.csv", text);
    project
}

/// Ten letters of 200 ms each, in 4 s and then in 8 s.
#[test]
fn the_papers_loads_come_out() {
    let letters: String = (0..10).map(|it| format!("letter,{},200\n", it * 400)).collect();
    let project = with_events(&format!("event,start,duration\n{letters}"));
    for (length, load) in [(4000, 0.5), (8000, 0.25)] {
        let ran =
            command(&project, &format!("load e.csv --time-unit ms --task 0..{length} --json"));
        assert_eq!(measure(&ran, "load.task"), [load]);
        let file = format!(
            "load {{ letter: when game.step < 5 for 0.2s; echo: when game.step < 5 for 0.4s }}
             test \"t\" {{ wait {}; assert load.task == {load} and load.events == 10 }}",
            length / 500
        );
        assert_eq!(corridor("@bd", "", &file).run(&[]).outcomes(), ["pass"]);
    }
}

#[test]
fn priority_settles_overlaps_and_a_failed_range_names_the_events() {
    let project = with_events(&std::fs::read_to_string(example("experience/events.csv")).unwrap());
    let ran = command(
        &project,
        "load e.csv --priority interface,interaction --window 10 --range 0.2..0.5 --json",
    );
    let values = [
        "interface.attention",
        "interaction.attention",
        "notification.attention",
        "notification.events",
        "peak",
    ];
    assert_eq!(values.map(|it| measure(&ran, &format!("load.{it}"))[0]), [8.0, 6.5, 2.0, 2.0, 1.0]);
    assert_eq!(ran.status, 1);
    assert!(
        ran.stderr.contains(
            "0.55, outside 0.2..0.5: interface 8 s (1 event), interaction 6.5 s (3 events)"
        ),
        "{}",
        ran.stderr
    );
    assert!(command(&project, "load e.csv --peak 0..0.9").stdout.contains("from 12 s to 22 s"));
}

#[test]
fn a_table_as_a_spreadsheet_saves_it_gives_the_same_load() {
    let project = with_events(
        "\u{feff}Session 3\r\nEvent;Start;End\r\nTask;0;10\r\nMenu;1;2,5\r\n;;\r\nmenu;4;5\r\n",
    );
    assert_eq!(
        measure(&command(&project, "load e.csv --priority MENU --json"), "load.menu.attention"),
        [2.5]
    );
}

#[test]
fn a_property_on_the_window_names_the_events_in_it() {
    let file = r#"
        load { window 2s; burn: while me.x == 1; press: when happened("pressed") for 1s }
        property "p": always load.window <= 0.5
        test "t" { do move(1, 0); do move(1, 0); wait 10; do interact("b"); do interact("b"); wait 5 }"#;
    let result = &corridor("@*.bd", "", file).run(&[]).results()[0];
    assert_eq!((&result["step"], &result["values"]["load.window"]), (&16.into(), &0.75.into()));
    assert_eq!(result["values"]["events behind load.window"], "press 1.5 s, from 6 s to 8 s");
}

#[test]
fn events_and_tasks_that_make_no_sense_get_a_cause_and_no_number() {
    for (rows, words) in [
        ("task,0,9\nmenu,1,\n", ["e.csv:3", "never ends"]),
        ("task,0,9\nmenu,5,4\n", ["e.csv:3", "before it starts"]),
        ("task,2,2\nmenu,1,4\n", ["e.csv:2", "zero length"]),
        ("task,0,9\nmenu,soon,4\n", ["e.csv:3", "no number"]),
        ("task,0,9\nmenu,1000,4000\n", ["e.csv", "outside the task"]),
        ("menu,1,4\n", ["e.csv", "--task"]),
    ] {
        assert_refused(
            &command(&with_events(&format!("event,start,end\n{rows}")), "load e.csv --json"),
            &words,
        );
    }
    for (rows, words) in [
        ("0,0,0\n1,1,0\n2,0,0\n", ["e.csv:3", "never ends"]),
        ("0,0,0\n1,0,1\n2,1,0\n", ["e.csv:3", "before it has started"]),
        ("5,1,1\n", ["e.csv:2", "zero length"]),
    ] {
        let project = with_events(&format!("time,shown,hidden\n{rows}"));
        project.write(
            "r.play",
            "load { toast: from shown to hidden }\nproperty \"p\": always load.task <= 1",
        );
        assert_refused(&command(&project, "check r.play e.csv --json"), &words);
    }
}

#[test]
fn in_play_they_are_inconclusive() {
    for (body, cause) in
        [("interact(\"b\"); wait", "never ends"), ("assert load.events == 0", "zero length")]
    {
        let file = format!(
            "load {{ door: from happened(\"door_opened\") to happened(\"door_closed\") }}\ntest \"t\" {{ {body} }}"
        );
        let ran = corridor("@bd", "", &file).run(&[]);
        assert_eq!((ran.status, measure(&ran, "load.task")), (4, vec![]));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn the_hard_lever_puzzle_takes_more_attention() {
    let (project, file) = (Project::empty(), example("experience/levers.play"));
    let [easy, hard] = ["easy", "hard"].map(|name| {
        let level = format!("level=levels/levers-{name}.csv");
        project.playproof(&[
            "run",
            file.to_str().unwrap(),
            "--json",
            "--seeds",
            "1",
            "--set",
            &level,
        ])
    });
    assert_eq!((easy.status, hard.status), (0, 1));
    assert_eq!(measure(&easy, "load.lever.events"), [6.0]);
    assert!(measure(&hard, "load.attention")[0] > 2.0 * measure(&easy, "load.attention")[0]);
}

#[test]
fn a_table_gives_the_same_load_however_it_writes_times_and_accents() {
    for (text, flags) in [
        ("event,start,end\ntask,0,600\nmenú,0,60\nmenu\u{301},60,120\n", "--priority menu\u{301}"),
        ("event,start,at,duration\ntask,0,0,600\nmenú,0,0,60\nmenú,0,60,60\n", "--time at"),
        ("event,start,end\ntask,9:30:00,9:40:00\nmenú,9:31:00,9:33:00\n", "--window 5"),
        (
            "event,start,duration\ntask,17.05.2026 09:30,600\nmenú,17.05.2026 09:31,120\n",
            "--window 5",
        ),
        (
            "event,start,end\ntask,46100.5,46100.5069444444\nmenú,46100.5,46100.5013888889\n",
            "--time-unit days",
        ),
        ("who,event,start,end\nann,task,0,600\n,menú,0,60\n,,60,120\n", "--by who --fill hold"),
    ] {
        let ran = command(&with_events(text), &format!("load e.csv --json {flags}"));
        assert_eq!(measure(&ran, "load.menú.attention"), [120.0], "{text}");
        assert_eq!(measure(&ran, "load.task"), [0.2], "{text}");
    }
}

#[test]
fn what_would_be_misread_in_a_table_is_refused() {
    for (rows, flags, words) in [
        ("task,46100.5,46100.51\nmenu,46100.5,46100.50139\n", "--json", ["e.csv:2", "--time-unit"]),
        ("task,0,9\nTotal,1,4\nmenu,1,4\n", "--json", ["e.csv:3", "summary"]),
        ("task,0,9\nmenu,1,4\n", "--json --time at", ["e.csv", "no column `at`"]),
    ] {
        let project = with_events(&format!("event,start,end\n{rows}"));
        assert_refused(&command(&project, &format!("load e.csv {flags}")), &words);
    }
}
