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
    ] {
        let steps = read_with(format!("Time;a\n{cell};1\n{cell};1\n"), "a:n", &timed()).unwrap();
        assert_eq!([steps[0].time, steps[1].time], [Some(nanos); 2], "{cell}");
    }
}

#[test]
fn flags_name_the_time_column_and_its_unit() {
    let time = TimeColumn::Named("ms".into());
    let options = Options { time, time_unit: TimeUnit::Millis, ..timed() };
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
        ("t,a\n01/02/2024,1\n", 2, "not a time"),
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
