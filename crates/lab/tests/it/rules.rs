use playproof_lab::Lab;
use playproof_protocol::{Cell, Frame, Game};

use crate::play::{Play, level};

#[test]
fn useless_commands_are_harmless() {
    let mut play = Play::new("b,d\n|f:a,f:d^d,f:b^b\nf:c,f,f");
    for offset in [(1, 0), (0, 1), (1, 1), (-1, 0), (0, 0)] {
        play.step(offset);
        assert_eq!(play.cell(), Cell::default());
    }
    for id in ["b", "d", "nothing"] {
        play.interact(id);
        assert!(play.events().is_empty() && play.truth("d", "open") == false.into());
    }
    assert_eq!(play.frame.time, Some(4.0));
}

#[test]
fn a_press_flips_doors_and_scores_once_but_never_shuts_a_door_on_someone() {
    let mut play = Play::new("b,d,d\n|f:a,f:b^b,f:d^d");
    play.step((1, 0));
    assert_eq!((play.truth("b", "on"), play.health_and_score().1), (false.into(), 1));
    play.interact("b");
    assert_eq!(play.events(), ["pressed", "scored", "door_opened"]);
    play.step((1, 0));
    play.interact("b");
    assert!(play.events().is_empty() && play.truth("b", "on") == true.into());
    play.step((-1, 0));
    play.interact("b");
    assert_eq!(play.events(), ["pressed", "door_closed"]);
    play.interact("b");
    assert_eq!(play.health_and_score().1, 11);
}

#[test]
fn fire_burns_on_entry_a_flag_heals_once_and_death_ends_the_game() {
    let mut play = Play::new("f:a,f:dhf,f:g^finish");
    play.step((1, 0));
    play.send(None);
    assert_eq!(play.health_and_score(), (95, 0));
    play.step((1, 0));
    assert_eq!((play.health_and_score(), play.frame.over), ((100, 100), false));
    assert_eq!(play.truth("finish", "heals"), false.into());
    [-1, 1].repeat(19).into_iter().for_each(|dx| play.step((dx, 0)));
    assert_eq!(play.health_and_score(), (5, 100));
    play.step((-1, 0));
    assert_eq!(
        (play.events(), play.frame.over, play.frame.won),
        (vec!["hurt", "died"], true, false)
    );
}

#[test]
fn a_monster_rests_two_seconds_after_a_hit_and_ten_after_every_third() {
    let mut play = Play::new("f:a,f:m");
    let hits = (1..=40).filter(|_| {
        play.send(None);
        play.events() == ["hurt"]
    });
    assert_eq!(hits.collect::<Vec<_>>(), [1, 6, 11, 32, 37]);
    assert_eq!(play.health_and_score().0, 50);
}

#[test]
fn a_far_monster_sleeps_until_woken_and_then_comes_at_a_quarter_speed() {
    let mut play = Play::new(&format!("b,m\n|f:a:b^b{},f:m^m", ",f".repeat(59)));
    (0..20).for_each(|_| play.send(None));
    assert_eq!(play.entity("m").position.x, 60.0);
    play.interact("b");
    (0..160).for_each(|_| play.send(None));
    assert!((16.0..=24.0).contains(&play.entity("m").position.x));
}

const PATROL: &str = "n,p,q\n|f:a,f:ng^p,f,f:npc^n,f,f:ng^q,f,f,f,f,f,f,f,f,f";

#[test]
fn a_walker_goes_round_its_patrol() {
    let mut play = Play::new(PATROL);
    let mut stops = Vec::new();
    for _ in 0..60 {
        play.send(None);
        stops.extend(Some(play.entity("n").position.cell().x).filter(|x| [1, 5].contains(x)));
    }
    stops.dedup();
    assert_eq!(stops[..4], [1, 5, 1, 5]);
}

#[test]
fn the_seed_and_a_snapshot_decide_all_later_frames() {
    let onward = |play: &mut Play| -> Vec<Frame> {
        play.frame.step = 0;
        let frames = (0..20).map(|_| {
            play.step((1, 0));
            play.frame.clone()
        });
        frames.collect()
    };
    let start = |seed| Play::start(Lab::new(level(PATROL)), 0, seed);
    let mut play = start(1);
    let snapshot = play.lab.save().unwrap();
    let first = onward(&mut play);
    assert!(!first[0].observations[0].tiles.is_empty());
    for _ in 0..2 {
        play.lab.restore(&snapshot).unwrap();
        assert_eq!(onward(&mut play), first);
    }
    assert_eq!(onward(&mut start(1)), first);
    assert_ne!(onward(&mut start(2)), first);
    // A reset leaves no trace of that play, as `reusable` promises.
    assert!(play.lab.describe().reusable);
    let (mut used, mut fresh) = (Play::start(play.lab, 0, 2), start(2));
    assert_eq!(used.frame, fresh.frame);
    assert_eq!(onward(&mut used), onward(&mut fresh));
}
