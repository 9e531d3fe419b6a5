use playproof_traces::{Options, TimeColumn, TimeUnit};

use crate::{assert_refused, drain, open, read_with, shown, shown_with};

fn timed() -> Options {
    Options { needs_time: true, ..Options::default() }
}

#[test]
fn times_become_exact_nanoseconds() {
    // The dates' values are from `date -u -d DATE +%s%N`.
    for (cell, nanos) in [
        ("0.3", 300_000_000),
        ("0.30000000000000004", 300_000_000),
        ("0.7999999999999999", 800_000_000),
        ("-2", -2_000_000_000),
        ("1.5e-3", 1_500_000),
        ("1709287200.123456789", 1_709_287_200_123_456_789),
        ("2,5", 2_500_000_000),
        ("1:02:03.5", 3_723_500_000_000),
        ("2024-03-01T10:00:00Z", 1_709_287_200_000_000_000),
        ("2024-03-01 15:30:00.25+05:30", 1_709_287_200_250_000_000),
        ("20240301T050000-0500", 1_709_287_200_000_000_000),
        ("2000-02-29", 951_782_400_000_000_000),
        ("1969-12-31T23:59", -60_000_000_000),
        ("2024-03-01 10:00:00 UTC", 1_709_287_200_000_000_000),
        ("2024-03-01 11:00:00 +0100", 1_709_287_200_000_000_000),
        ("2024-02-29T24:00:00Z", 1_709_251_200_000_000_000),
        ("2024/03/01 10:00", 1_709_287_200_000_000_000),
        ("01.03.2024 10:00:00,5", 1_709_287_200_500_000_000),
        ("1 Mar 2024 10:00", 1_709_287_200_000_000_000),
        ("March 1, 2024 10:00 AM", 1_709_287_200_000_000_000),
        ("17/05/2026 09:30", 1_779_010_200_000_000_000),
        ("5/17/2026 9:30:00 PM", 1_779_053_400_000_000_000),
        ("12:00:01 AM", 1_000_000_000),
        ("20240301", 1_709_251_200_000_000_000),
        ("20240301100000", 1_709_287_200_000_000_000),
    ] {
        let steps = read_with(format!("Time;a\n{cell};1\n{cell};1\n"), "a:n", &timed()).unwrap();
        assert_eq!([steps[0].time, steps[1].time], [Some(nanos); 2], "{cell}");
    }
}

#[test]
fn flags_name_the_time_column_and_its_unit() {
    let time = TimeColumn::Named("ms".into());
    let options = Options { time, time_unit: Some(TimeUnit::Millis), ..timed() };
    assert_eq!(read_with("t,ms\n9,1.5\n", "", &options).unwrap()[0].time, Some(1_500_000));
    assert_refused(shown_with("t,a\n1709287200123,1\n", "a:n", &timed()), 2, &["--time-unit"]);
}

#[test]
fn time_may_not_run_backwards_even_if_no_bound_reads_it() {
    assert_refused(shown("t,a\n1,1\n1,1\n0.5,1\n", "a:n"), 4, &["backwards", "0.5", "--by"]);
    assert_refused(shown("t,a\n1709287200123,1\n1709287200122,1\n", "a:n"), 3, &["backwards"]);
    assert_refused(shown("{\"a\":1}\n{\"t\":2}\n{\"t\":1}\n", "a:n"), 3, &["backwards"]);
    let untimed = Options { time: TimeColumn::None, ..Options::default() };
    assert_eq!(shown_with("t,a\n1,1\n0,2\n", "a:n", &untimed), "1 | 2");
    let grouped = Options { by: Some("a".into()), ..Options::default() };
    assert_refused(shown_with("t,a\n5,x\n1,y\n4,x\n", "", &grouped), 4, &["backwards"]);
}

#[test]
fn a_bound_in_seconds_needs_one_readable_time_in_every_row() {
    for (text, line, cause) in [
        ("a\n1\n", 2, "--time COLUMN"),
        ("t,a\n0,1\n,1\n", 3, "time is missing"),
        ("t,a\n01/02/2024,1\n", 2, "the day or with the month"),
        ("t,a\n17/05/26,1\n", 2, "not a time"),
        ("t,a\n17/05/2026,1\n05/18/2026,1\n", 3, "not a time"),
        ("t,a\n20260531,1\n20260532,1\n", 3, "--time-unit s"),
        ("t,a\n2023-02-29,1\n", 2, "not a time"),
        ("t,a\ninf,1\n", 2, "not a time"),
        ("t,timestamp,a\n1,2,1\n", 2, "either `timestamp` or `t`"),
        ("t,a\n2024-03-01T10:00Z,1\n2024-03-01T11:00,1\n", 3, "without a time zone"),
    ] {
        assert_refused(shown_with(text, "a:n", &timed()), line, &[cause]);
    }
}

#[test]
fn a_time_column_that_holds_no_times_gets_a_warning_if_nothing_needs_it() {
    let mut reader = open(&b"t,a\nnoon,1\ndusk,2\n"[..], "a:n", &Options::default()).unwrap();
    assert_eq!(drain(&mut reader).unwrap().len(), 2);
    assert!(reader.warnings()[0].message().contains("`noon` is not a time"));
}

#[test]
fn a_date_in_the_time_column_can_be_read_as_seconds() {
    assert_eq!(shown("time\n1970-01-01T00:01:00.5Z\n", "time:n"), "60.5");
}

/// The seconds from a trace's first row to its last.
fn span(text: &str, options: &Options) -> Result<f64, String> {
    let steps = read_with(text, "", options)?;
    Ok((steps.last().unwrap().time.unwrap() - steps[0].time.unwrap()) as f64 / 1e9)
}

#[test]
fn one_date_shows_the_order_of_those_after_it() {
    assert_eq!(span("t\n31/05/2026\n01/06/2026\n", &timed()), Ok(86_400.0));
    assert_eq!(span("t\n05/31/2026\n06/01/2026\n", &timed()), Ok(86_400.0));
}

#[test]
fn a_spreadsheets_day_numbers_are_never_taken_for_seconds() {
    let with = |unit| Options { time_unit: Some(unit), ..timed() };
    let ten_minutes = "t\n46100.5\n46100.5069444444\n";
    for text in [ten_minutes, "t\n46100\n46101\n", "timestamp\n46100.5\n46100.51\n"] {
        assert_refused(span(text, &timed()).unwrap_err(), 2, &["--time-unit days"]);
    }
    assert_refused(shown(ten_minutes, "t:n"), 2, &["--time-unit days"]);
    assert_refused(shown("t\n20260517\n", "t:n"), 2, &["looks like a date"]);
    assert_eq!(span(ten_minutes, &with(TimeUnit::Days)), Ok(600.0));
    assert_eq!(span("t\n46100\n46101\n", &with(TimeUnit::Seconds)), Ok(1.0));
}

#[test]
fn seconds_that_show_themselves_and_times_that_only_give_the_order_need_no_flag() {
    assert_eq!(span("t\n46100\n46100.02\n", &timed()), Ok(0.02));
    assert_eq!(span("t\n0\n46100\n", &timed()), Ok(46_100.0));
    assert_eq!(shown("t,a\n46100.5,1\n", "a:n"), "1");
    assert_eq!(shown("t,a\n20260531,1\n20260532,2\n", "a:n"), "1 | 2");
}

#[test]
fn a_columns_name_may_give_its_unit() {
    for (name, seconds) in [
        ("time_ms", 0.5),
        ("Time (ms)", 0.5),
        ("elapsedMs", 0.5),
        ("t_us", 0.0005),
        ("items", 500.0),
    ] {
        let options = Options { time: TimeColumn::Named(name.into()), ..timed() };
        assert_eq!(span(&format!("{name}\n0\n500\n"), &options), Ok(seconds), "{name}");
    }
}
