use super::{assert_refused, command, measure};
use crate::project::Project;

const RATINGS: &str =
    "Participant,Mental Demand,Physical Demand,Temporal Demand,Performance,Effort,Frustration";
const WEIGHTS: &str = "mental_weight,physical_weight,temporal_weight,performance_weight,effort_weight,frustration_weight";

fn with_answers(text: &str) -> Project {
    let project = Project::empty();
    project.write("q.csv", text);
    project
}

/// The first row has the paper's adjusted rating, 4 × 50, among its terms: (400 + 0 + 200 + 60 + 120 + 10) / 15.
#[test]
fn weights_and_pairs_give_the_same_workload() {
    let tallied = with_answers(&format!("{RATINGS},{WEIGHTS}\np1,80,30,50,20,60,10,5,0,4,3,2,1\n"));
    let order = ["Mental", "Temporal", "Performance", "Effort", "Frustration", "Physical"];
    let pairs = || (0..6).flat_map(|a| (a + 1..6).map(move |b| (order[a], order[b])));
    let header: String = pairs().map(|(a, b)| format!(",{b} vs {a}")).collect();
    let chosen: String = pairs().map(|(a, _)| format!(",{a}")).collect();
    let paired = with_answers(&format!("{RATINGS}{header}\np1,8,3,5,2,6,1{chosen}\n"));
    for ran in
        [command(&tallied, "tlx q.csv --json"), command(&paired, "tlx q.csv --json --scale 10")]
    {
        assert_eq!(
            [measure(&ran, "tlx.weighted"), measure(&ran, "tlx.raw")],
            [[790.0 / 15.0], [250.0 / 6.0]]
        );
    }
}

#[test]
fn a_missing_or_impossible_answer_is_refused() {
    for (row, cause) in [
        ("p2,80,,50,20,60,10,5,0,4,3,2,1", "`Physical Demand` is missing"),
        ("p2,80,30,101,20,60,10,5,0,4,3,2,1", "`Temporal Demand` is 101"),
        ("p2,80,30,50,-1,60,10,5,0,4,3,2,1", "`Performance` is -1"),
        ("p2,80,30,50,20,high,10,5,0,4,3,2,1", "no number"),
        ("p2,80,30,50,20,60,10,6,0,3,3,2,1", "range 0 to 5"),
        ("p2,80,30,50,20,60,10,5,0,4,3,2,2", "add up to 16"),
        ("Mean,80,30,50,20,60,10,5,0,4,3,2,1", "summary"),
        ("p1,80,30,50,20,60,10,5,0,4,3,2,1", "on line 2 too"),
    ] {
        let project = with_answers(&format!(
            "{RATINGS},{WEIGHTS}\np1,80,30,50,20,60,10,5,0,4,3,2,1\n{row}\n"
        ));
        assert_refused(&command(&project, "tlx q.csv --json"), &["q.csv:3", cause]);
    }
    assert_refused(
        &command(&with_answers(&format!("{RATINGS}\np1,8,3,5,2,6,1\n")), "tlx q.csv"),
        &["--scale"],
    );
    let partial = with_answers(&format!("{RATINGS},mental_weight\np1,80,30,50,20,60,10,5\n"));
    assert_refused(&command(&partial, "tlx q.csv"), &["no column", "weight"]);
}

/// Attention is 1, 2, 3 and 4 s, and workload 30, 50, 40 and 60, so r is 40 / √(5 × 500).
#[test]
fn workload_is_correlated_with_measured_load() {
    let project = Project::empty();
    let mut answers = format!("{RATINGS}\n");
    for (player, rating) in (1..).zip([30, 50, 40, 60]) {
        answers += &format!("p{player}{}\n", format!(",{rating}").repeat(6));
        project.write(
            &format!("plays/p{player}.csv"),
            format!("event,start,end\ntask,0,10\nmenu,0,{player}\n"),
        );
    }
    project.write("q.csv", answers);
    assert_eq!(command(&project, "load plays --out loads").status, 0);
    let document: serde_json::Value =
        serde_json::from_str(&command(&project, "tlx q.csv --with loads --json").stdout).unwrap();
    let r = |name| {
        document["correlations"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["measure"] == name)
            .unwrap()["r"]
            .as_f64()
    };
    assert!((r("load.attention").unwrap() - 0.8).abs() < 1e-12);
    assert_eq!(r("load.time"), None);
}
