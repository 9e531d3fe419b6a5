//! Paths that stay right when they are read from somewhere else.

use std::path::{Component, Path, PathBuf};

/// The path from the root, through no links. It need not exist yet.
pub fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let real = |base: &Path| {
        let mut real = base.canonicalize().ok()?;
        for part in path.strip_prefix(base).ok()?.components() {
            if part == Component::ParentDir { _ = real.pop() } else { real.push(part) }
        }
        Some(real)
    };
    path.ancestors().find_map(real).unwrap_or(path)
}

/// The way to `path` from `folder`. It is absolute if they have only the root in common.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    let (path, folder) = (absolute(path), absolute(folder));
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if !path.components().take(shared).any(|part| matches!(part, Component::Normal(_))) {
        return path;
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}

/// The path as text that any system reads.
pub fn portable(path: &Path) -> String {
    let text = path.to_string_lossy();
    if path.is_absolute() { text.into() } else { text.replace(std::path::MAIN_SEPARATOR, "/") }
}

/// The path as one word of a command, which no shell expands and no program takes for a flag.
pub fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into() };
    let is_plain =
        |c: char| c.is_alphanumeric() || "/._-:".contains(c) || std::path::is_separator(c);
    match text.chars().all(is_plain) {
        true => text,
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_climbs_to_what_two_paths_share() {
        let way = relative("/no/such/tests/a.csv".as_ref(), "/no/such/out/x/../y".as_ref());
        assert_eq!(way, Path::new("../../tests/a.csv"));
    }

    #[test]
    fn a_path_stays_one_word_in_a_shell() {
        assert_eq!(shell_word("out/a-1.rec".as_ref()), "out/a-1.rec");
        assert_eq!(shell_word("it's $(x).rec".as_ref()), r"'it'\''s $(x).rec'");
        assert_eq!(shell_word("-o/a.rec".as_ref()), "./-o/a.rec");
    }
}
