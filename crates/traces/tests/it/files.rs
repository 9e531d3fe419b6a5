use std::fs;

use playproof_traces::{find, is_trace_name};

#[test]
fn folders_and_patterns_give_their_files_in_natural_order() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("sub")).unwrap();
    for name in ["r10.csv", "r2.csv", "r[1].CSV", "csv", "notes.txt", ".r.csv", "sub/a.jsonl.gz"] {
        fs::write(root.path().join(name), "").unwrap();
    }
    let found = |argument: &str| {
        find(&root.path().join(argument), &is_trace_name).map(|paths| {
            let names = paths.iter().map(|path| path.file_name().unwrap().to_str().unwrap());
            names.collect::<Vec<_>>().join(" ")
        })
    };
    assert_eq!(found("").unwrap(), "r2.csv r10.csv r[1].CSV a.jsonl.gz");
    assert_eq!(found("r?*.csv").unwrap(), "r2.csv r10.csv");
    assert_eq!(found("**/*.gz").unwrap(), "a.jsonl.gz");
    assert_eq!(found("r[1].CSV").unwrap(), "r[1].CSV");
    assert_eq!(found("notes.txt").unwrap(), "notes.txt");
    assert!(found("*.tsv").unwrap_err().message().contains("no file matches"));
    assert!(found("gone.csv").unwrap_err().message().contains("can't read"));
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_a_broken_one_matters_if_it_is_wanted() {
    let root = tempfile::tempdir().unwrap();
    let link =
        |to: &str, name: &str| std::os::unix::fs::symlink(to, root.path().join(name)).unwrap();
    fs::create_dir(root.path().join("a")).unwrap();
    fs::write(root.path().join("a/r.csv"), "").unwrap();
    [("a", "b"), ("..", "a/up"), ("gone", "notes")]
        .into_iter()
        .for_each(|(to, name)| link(to, name));
    assert_eq!(find(root.path(), &is_trace_name).unwrap(), [root.path().join("a/r.csv")]);
    link("gone", "s.csv");
    assert!(find(root.path(), &is_trace_name).unwrap_err().to_string().contains("s.csv"));
}
