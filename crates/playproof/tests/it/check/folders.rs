//! Which files a folder stands for.

use super::Folder;

const GOOD: (&str, &str) = ("runs/a.csv", "hp\n5\n");

#[test]
fn a_trace_is_found_whatever_its_name_ends_in() {
    for file in [
        ("runs/b.json", "{\"hp\": 5}\n{\"hp\": -5}\n"),
        ("runs/b.json", "{\"hp\": -5}"),
        ("runs/b.txt", "t\thp\n0\t-5\n"),
        ("runs/b.log", "{\"hp\": 5}\n{\"hp\": -5}\n"),
    ] {
        let ran = Folder::with(&[GOOD, file]).check(&["-e", "always hp > 0", "runs"]);
        assert_eq!((ran.status, ran.results().len()), (1, 2), "{file:?}");
        assert_eq!(Folder::with(&[file]).check(&["-e", "always hp > 0", "runs"]).status, 1);
    }
}

#[test]
fn one_that_cannot_be_read_is_refused() {
    for text in [
        "[{\"hp\": -5}]",
        "[\n  {\n    \"hp\": -5\n  }\n]",
        "{\n\"rows\": [\n{\"hp\": -5}\n]}",
        "{\n  \"hp\": -5\n}\n{\n  \"hp\": 5\n}\n",
    ] {
        let folder = Folder::with(&[GOOD, ("runs/b.json", text)]);
        folder.check(&["-e", "always hp > 0", "runs"]).assert_refused(&["b.json", "jq -c"]);
    }
}

#[test]
fn settings_notes_and_earlier_results_are_left_alone() {
    let folder = Folder::with(&[
        GOOD,
        ("runs/meta.json", "{\"seed\": 3}"),
        ("runs/settings.json", "{\n  \"hp\": -5\n}"),
        ("runs/notes.txt", "The hp ran low.\nTry again.\n"),
    ]);
    for out in ["runs/old", "new"] {
        assert_eq!(folder.check(&["-e", "always hp > 9", "runs", "--out", out]).results().len(), 1);
    }
}
