use std::fs;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use playproof_core::episode::Observer;
use playproof_protocol::{Frame, Observation};
use playproof_recording::{Key, Recorder, Recording};

use crate::noise::{ending, header, play, read, record, recorder};

#[test]
fn all_that_was_observed_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    let (path, steps) = record(&folder.path().join("a.rec"), 500);
    let (read, end) = read(&path).unwrap();
    assert_eq!(read.len(), 1001);
    read.iter().zip(&steps).for_each(|(read, step)| assert_eq!(read, step));
    assert_eq!(end, Some(ending()));
}

/// A frame's types can grow without this crate failing to build.
#[test]
fn frames_have_no_field_that_the_format_lacks() {
    let fields = |value: String| {
        value
            .lines()
            .filter(|it| it.starts_with("    ") && it.as_bytes()[4].is_ascii_lowercase())
            .count()
    };
    let help = "record the new field, and compare it in replay";
    // They serve a search or a message, and say nothing of play that the other fields don't.
    let left_out = ["wants_insight", "insight", "unread"];
    let frame = format!("{:#?}", Frame::default());
    assert!(left_out.iter().all(|name| frame.contains(&format!("    {name}:"))));
    assert_eq!(fields(frame) - left_out.len(), 11, "{help}");
    assert_eq!(fields(format!("{:#?}", Observation::default())), 8, "{help}");
}

#[test]
fn only_the_branch_that_play_ends_on_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let mut recorder = recorder(&folder.path().join("a.rec"));
    let mut branch = |seed, shown: std::ops::Range<u64>, from: Option<u64>, checkpoint| {
        from.into_iter().for_each(|id| recorder.restored(id));
        let steps = play(seed, 5, &mut |step| {
            if shown.contains(&step.frame.step) {
                recorder.step(step);
            }
        });
        recorder.saved(checkpoint);
        steps[shown.start as usize..shown.end as usize].to_vec()
    };
    let trunk = branch(1, 0..3, None, 1);
    let first = branch(2, 3..6, Some(1), 2);
    branch(3, 3..9, Some(1), 3);
    let last = branch(4, 6..8, Some(2), 4);
    let path = recorder.keep(ending()).path.unwrap();
    assert_eq!(read(&path).unwrap().0, [trunk, first, last].concat());
}

#[test]
fn a_slow_episode_reaches_the_disk_unasked_and_leaves_nothing_if_it_is_not_kept() {
    let folder = tempfile::tempdir().unwrap();
    let mut recorder = recorder(&folder.path().join("a.rec"));
    let steps = play(1, 2, &mut |step| recorder.step(step));
    let (start, draft) = (Instant::now(), folder.path().join("a.partial.rec"));
    while read(&draft).ok() != Some((steps.clone(), None)) {
        assert!(start.elapsed() < Duration::from_secs(30));
        std::thread::sleep(Duration::from_millis(20));
    }
    drop(recorder);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_recording_replaces_an_earlier_one_but_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    ["a.rec", "a.partial.rec"].into_iter().for_each(|name| fs::write(path(name), "mine").unwrap());
    assert_eq!(record(&path("a.rec"), 1).0, path("a-2.rec"));
    assert_eq!(record(&path("a.rec"), 2).0, path("a-2.rec"));
    assert_eq!(fs::read(path("a.rec")).unwrap(), b"mine");
    assert_eq!(fs::read(path("a.partial.rec")).unwrap(), b"mine");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_folder_that_cannot_be_written_gives_the_cause() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let written = recorder(&file.path().join("a.rec")).keep(ending());
    assert!(written.path.is_none() && written.error.is_some());
}

#[test]
fn only_the_key_that_sealed_a_header_fits_it() {
    static KEY: OnceLock<Key> = OnceLock::new();
    let folder = tempfile::tempdir().unwrap();
    let key = |name| Key::kept_in(&folder.path().join(name)).unwrap();
    KEY.get_or_init(|| key("mine"));
    let written = Recorder::new(header(), folder.path().join("a.rec"), || KEY.get()).keep(ending());
    let recording = Recording::open(&written.path.unwrap()).unwrap();
    assert!(recording.is_sealed_by(&key("mine")));
    assert!(!recording.is_sealed_by(&key("yours")));
}
