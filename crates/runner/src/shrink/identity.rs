//! Telling one failure from another, so that shrinking doesn't slip to a fault that comes sooner.

use playproof_core::finding::{Finding, Reason};

/// What marks a line of a game's output as part of its account of a crash.
const ALARMS: [&str; 7] =
    ["error", "exception", "panic", "assert", "fatal", "abort", "segmentation"];
/// How many lines a game may print after that account.
const MOST_LAST_WORDS: usize = 6;

/// Whether two findings are of one fault. Where no check of the tester's names it, its words do.
pub fn is_same(a: &Finding, b: &Finding) -> bool {
    (a.reason, &a.check) == (b.reason, &b.check)
        && (!is_in_the_games_words(a) || wording(&a.message, false) == wording(&b.message, false))
}

fn is_in_the_games_words(finding: &Finding) -> bool {
    finding.reason == Reason::Crash
        || (finding.reason == Reason::Violated && finding.site.is_none())
}

/// What two plays of one build share if they fail in the same place: the words, the lines of
/// source, and the account of the crash in `output`, which is all that a game gives if it just dies.
pub fn fingerprint(finding: &Finding, output: &str) -> Vec<String> {
    if !is_in_the_games_words(finding) {
        return Vec::new();
    }
    let is_account = |line: &&str| {
        let lower = line.to_lowercase();
        let names_source = wording(line, true) != wording(line, false);
        !line.starts_with("(kept in ")
            && (names_source || ALARMS.iter().any(|it| lower.contains(it)))
    };
    // The account comes last. What went before it belongs to the way there.
    let skipped = output.lines().rev().take(MOST_LAST_WORDS).position(|line| is_account(&line));
    let has_only_died = !finding.message.starts_with("the game failed");
    let lines = output.lines().rev().skip(skipped.filter(|_| has_only_died).unwrap_or(usize::MAX));
    let account = lines.take_while(|line| is_account(line) || line.starts_with(' '));
    [&*finding.message].into_iter().chain(account).map(|text| wording(text, true)).collect()
}

/// `text` without the words that have digits, which count steps or name things in one play.
fn wording(text: &str, with_lines: bool) -> String {
    let (mut kept, mut read) = (String::new(), 0);
    for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let before = &text[..read];
        let is_exit = before.ends_with("status ") || before.ends_with("signal: ");
        let is_line =
            before.ends_with("line ") || before.strip_suffix(':').is_some_and(ends_in_file_name);
        read += piece.len();
        if is_exit || (is_line && with_lines) || !piece.contains(|c: char| c.is_ascii_digit()) {
            kept += piece;
        } else {
            kept.extend(piece.chars().filter(|c| !c.is_alphanumeric()));
        }
    }
    kept.replace('-', "")
}

fn ends_in_file_name(text: &str) -> bool {
    let stem = text.trim_end_matches(char::is_alphabetic);
    stem.len() < text.len() && stem.ends_with('.')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crash(message: &str) -> Box<Finding> {
        Finding::new(Reason::Crash, message)
    }

    #[test]
    fn counts_and_addresses_may_differ_but_not_how_the_game_exited() {
        let same = |a, b| is_same(&crash(a), &crash(b));
        assert!(same("no item -7 in <Bag at 0x7fa0>", "no item 12 in <Bag at 0x55bc>"));
        assert!(!same("KeyError: 'bonus'", "KeyError: 'malus'"));
        assert!(!same("exited with status 3 at request 9", "exited with status 4 at request 9"));
    }

    #[test]
    fn the_line_of_source_and_the_last_words_tell_crashes_apart() {
        let of = |message, output| fingerprint(&crash(message), output);
        assert_ne!(of("null (res://a.gd:12)", ""), of("null (res://a.gd:30)", ""));
        assert_ne!(of("died", "KeyError: 'a'\nbye"), of("died", "IndexError: pop\nbye"));
        assert_eq!(of("died", "turn 1\nturn 2\nKeyError: 'a'"), of("died", "KeyError: 'a'"));
    }
}
