//! Parsers of the values that several commands' flags take.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use playproof_lang::seed_range;
use playproof_search::pilot::MOST_WORKERS;

pub fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let seed =
        |text: &str| text.trim().parse().map_err(|_| "expected a seed, or a range such as 1..20");
    seed_range(seed(first)?, seed(last)?)
}

pub fn parse_count<T: FromStr>(text: &str) -> Result<T, &'static str> {
    let is_positive = text.parse::<u64>().is_ok_and(|count| count > 0);
    text.parse().ok().filter(|_| is_positive).ok_or("expected a whole number above 0")
}

pub fn parse_workers(text: &str) -> Result<usize, String> {
    let count = text.trim().parse().ok().filter(|it| (1..=MOST_WORKERS).contains(it));
    count.ok_or_else(|| format!("expected a whole number from 1 to {MOST_WORKERS}"))
}

pub fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim().trim_end_matches('%').parse().ok();
    percent.filter(|it| (0.0..=100.0).contains(it)).ok_or("expected a number from 0 to 100")
}

/// A time that may be none.
pub fn parse_allowance(text: &str) -> Result<Duration, &'static str> {
    let duration = text.trim().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    duration.ok_or("expected a number of seconds, such as 2.5")
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = parse_allowance(text).ok().filter(|it| !it.is_zero());
    duration.ok_or("expected a number of seconds above 0, such as 2.5")
}

/// A time with its unit, which is seconds if there is none.
pub fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "" | "s" | "sec" => Some(1),
        "m" | "min" => Some(60),
        "h" => Some(3600),
        _ => None,
    };
    let time = unit.and_then(|unit| parse_seconds(number).ok()?.checked_mul(unit));
    time.ok_or("expected a time above 0, such as 90s, 10m or 1.5h")
}

/// `--junit *.play` must not write over the first test file.
pub fn check_junit(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_xml = || {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"))
            || playproof_runner::output::check_ours(&path, b"<?xml").is_ok()
    };
    let is_other_xml = || {
        let start = playproof_runner::output::start_of(&path);
        start.is_some_and(|it| it.contains("</") && !it.contains("<testsuite"))
    };
    match path.metadata() {
        Ok(it) if it.is_dir() => Err("it is a folder; name the file to write"),
        // Such as /dev/stdout, which may lead to a log.
        _ if path.starts_with("/dev") => Ok(path),
        Ok(it) if it.is_file() && it.len() > 0 && !is_xml() => Err("it exists, and is not XML"),
        _ if is_other_xml() => Err("it exists, and is not a JUnit file"),
        _ => Ok(path),
    }
}
