use playproof_traces::{Decimal, Options};

use crate::{assert_refused, shown, shown_with};

fn column(cells: &[&str], separator: char) -> String {
    cells
        .iter()
        .fold(format!("k{separator}a\n"), |text, cell| format!("{text}k{separator}{cell}\n"))
}

#[test]
fn a_cell_is_read_as_the_type_that_is_wanted() {
    assert_eq!(shown("k,a\nk,001\n", "a:t a:n a:f a:a"), "\"001\" 1 true 1");
    assert_eq!(
        shown(column(&["TRUE", "x", "1e3", "NA"], ','), "a:a"),
        "true | \"x\" | 1000 | missing"
    );
}

#[test]
fn whole_numbers_are_exact() {
    let cells = ["9007199254740993", "18446744073709551615", "-9223372036854775809"];
    assert_eq!(shown(column(&cells, ','), "a:n"), cells.join(" | "));
    assert_eq!(shown(column(&["0.5", "9007199254740993.0"], ','), "a:n"), "0.5 | 9007199254740993");
    for cell in ["9".repeat(40), "9".repeat(40) + ".0"] {
        assert_refused(shown(column(&[&cell], ','), "a:n"), 2, &["too large"]);
    }
}

#[test]
fn words_for_no_value_are_missing_but_may_be_text() {
    for word in ["", " ", "null", "NaN", "nan", "NULL"] {
        assert_eq!(shown(column(&[word], ','), "a:n a:f a:t"), "missing missing missing");
    }
    for word in ["NA", "None", "#N/A", "n/a", "#DIV/0!"] {
        assert_eq!(shown(column(&[word], ','), "a:n a:f a:t"), format!("missing missing {word:?}"));
    }
}

#[test]
fn a_cell_of_another_type_is_refused_with_line_column_and_value() {
    for (cell, list) in [
        ("12 hp", "a:n"),
        ("true", "a:n"),
        ("1.2.3", "a:n"),
        ("-", "a:n"),
        ("0x10", "a:n"),
        ("50%", "a:n"),
        ("2", "a:f"),
        ("truee", "a:f"),
        ("falsy", "a:f"),
    ] {
        assert_refused(shown(column(&["1", cell], ','), list), 3, &["column `a`", cell]);
    }
}

#[test]
fn the_rest_of_the_file_shows_what_a_comma_or_a_point_means() {
    for (cells, separator, values) in [
        (&["1,234", "2,5"][..], ';', "1.234 | 2.5"),
        (&["2,5", "1.234", "1.234,5", "1\u{a0}234,5"], ';', "2.5 | 1234 | 1234.5 | 1234.5"),
        (&["0,125", "1,5E+2"], ';', "0.125 | 150"),
        (&["1.234", "2.500"], ';', "1.234 | 2.5"),
        (&["\"1,234\"", "2.5", "\"1,234,567\""], ',', "1234 | 2.5 | 1234567"),
    ] {
        assert_eq!(shown(column(cells, separator), "a:n"), values);
    }
    assert_eq!(shown("b;a\n0,5;1,234\n", "a:n"), "1.234");
}

#[test]
fn an_ambiguous_number_is_refused_until_a_flag_settles_it() {
    for text in
        ["k,a\nk,\"1,234\"\n", "k;a\nk;1,234\n", "k;a\nk;1,234\nk;2.5\n", "k;a\n0,5;1.234\n"]
    {
        assert_refused(shown(text, "a:n"), 2, &["ambiguous", "234", "--decimal"]);
    }
    let with = |mark| Options { decimal: Some(mark), ..Options::default() };
    assert_eq!(shown_with("k;a\nk;1,234\n", "a:n", &with(Decimal::Point)), "1234");
    assert_eq!(shown_with("k;a\nk;1,234\n", "a:n", &with(Decimal::Comma)), "1.234");
    assert_refused(shown(column(&["1.5", "2,5"], ';'), "a:n"), 3, &["different decimal marks"]);
}
