use std::path::Path;

use playproof_arcade::Forage;
use playproof_input::Source;
use playproof_lab::{Lab, Level};
use playproof_protocol::Game;
use playproof_studies::collaboration::vote::{distinction, rank, similarity, vote};
use playproof_studies::collaboration::{
    Behaviour, Collaboration, Learner, SCORE, Scoring, Training,
};
use playproof_studies::learning::Learnt;

use crate::{assert_close, refusal, resolution};

const GREEN: &str = "colour=#00FF00";

fn measure(
    mut game: impl Game,
    target: &str,
    behaviours: [&str; 2],
    learner: Learner,
) -> Learnt<Collaboration> {
    let scoring = Scoring {
        behaviours: behaviours.map(|it| Behaviour::Rewarded(it.parse().unwrap())),
        targets: vec![target.into()],
        plays: Vec::new(),
        training: Training { learner, episodes: 10_000, discount: 0.99 },
        resolution: resolution(),
    };
    scoring.measure(&mut game, 1, &|_| {})
}

fn example(name: &str) -> Lab {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/experience/levels").join(name);
    Lab::new(Level::read(&path).unwrap()).with_sight(0.0)
}

fn forage(level: &str) -> Forage {
    Forage::parse(&Source::new("level", level)).unwrap()
}

#[test]
fn the_papers_vote_comes_out() {
    assert_close(vote(&[1, 2], 4), 0.88, 0.005);
}

/// Its figures 12 to 17, and its equations 5 to 10.
#[test]
fn the_papers_scores_come_out_of_its_tables() {
    for (individual_play, centralised_play, score) in [
        (0.72, 0.91, 0.185),
        (0.76, 0.95, 0.145),
        (0.62, 0.78, 0.3),
        (0.59, 0.92, 0.245),
        (0.83, 0.91, 0.13),
        (0.47, 0.93, 0.3),
    ] {
        assert_close(distinction([[1.0, individual_play], [centralised_play, 1.0]]), score, 1e-12);
    }
}

#[test]
fn ties_share_the_better_rank_and_similarity_spans_zero_to_one() {
    let values = [5.0, 9.0, 8.9, 1.0];
    assert_eq!([0, 1, 2, 3].map(|place| rank(&values, place, 0.25)), [3, 1, 1, 4]);
    let (best, worst) = (vote(&[1, 1], 4), vote(&[4, 4], 4));
    assert_eq!(
        [[best; 2], [best, worst], [worst; 2]].map(|it| similarity(&it, best)),
        [1.0, 0.5, 0.0]
    );
}

/// In `shortcut`, one player takes 3 steps to the switch and presses it, and the other then takes 4
/// and presses the target. The way round takes 15 and the press.
#[test]
fn a_level_that_rewards_teamwork_scores_above_one_that_does_not() {
    for learner in [Learner::DynaQ, Learner::Q] {
        let [shortcut, apart] = ["shortcut.csv", "apart.csv"]
            .map(|it| measure(example(it), GREEN, ["team", "solo"], learner).unwrap());
        let values = &shortcut.measured.values;
        assert_eq!(
            [values["collaboration.wanted_steps"], values["collaboration.unwanted_steps"]],
            [9.0, 16.0]
        );
        assert_eq!([shortcut.table[0][0], shortcut.table[1][1]], [1.0; 2]);
        assert!(
            values[SCORE] > 0.08 && apart.measured.values[SCORE] < 0.01,
            "{learner:?}: {values:?}"
        );
    }
}

/// Together they take 5 steps and 7 moves. The first player alone takes 6 of each.
#[test]
fn users_rewards_make_other_behaviours() {
    let behaviours = ["team:action=0,step=-5", "team:action=-10"];
    let values =
        measure(forage("2.3.2....4"), "food", behaviours, Learner::DynaQ).unwrap().measured.values;
    assert_eq!(
        [values["collaboration.wanted_steps"], values["collaboration.unwanted_steps"]],
        [5.0, 6.0]
    );
    let by_event = measure(
        forage("3.2\n111\n4.2\n"),
        "food",
        ["team:target=0,ate=50", "solo:target=0,score=1"],
        Learner::DynaQ,
    );
    assert_eq!(by_event.unwrap().finishes, [true; 2]);
}

#[test]
fn unfit_levels_and_rewards_get_no_number() {
    let refused = |level, target, wanted| {
        refusal(measure(forage(level), target, [wanted, "solo"], Learner::DynaQ))
    };
    assert!(refused("3412", "food", "team").contains("can't be won"));
    assert!(refused("3.2", "food", "team").contains("needs two players"));
    assert!(refused("342", "fod", "team").contains("no target"));
    assert!(refused("342", "food", "team:eaten=1").contains("no event or field `eaten`"));
    assert!(refused("34.2", "food", "team:target=1").contains("didn't learn to finish"));
}
