use playproof_traces::Options;

use crate::{assert_refused, open, shown, shown_with};

#[test]
fn nested_fields_have_dotted_names() {
    let text = r#"{"pos": {"x": 1, "on": true}, "bag": [5, {"id": "k\u00e9y \ud83d\ude00"}]}
        {"bag": [], "pos.x": -2.5e1}

        {"pos": null}"#;
    assert_eq!(
        shown(text, "pos.x:n pos.on:f bag.1.id:t"),
        "1 true \"kéy 😀\" | -25 missing missing | missing missing missing"
    );
}

#[test]
fn the_words_that_python_writes_are_read() {
    assert_eq!(shown("{\"a\": NaN}\n{\"a\": -Infinity}\n", "a:n"), "missing | -inf");
}

#[test]
fn a_string_is_text_whatever_it_says() {
    let text = "{\"a\":\"null\"}\n{\"a\":\"\"}\n{\"a\":\"7\"}\n{\"a\":null}\n";
    assert_eq!(shown(text, "a:t"), "\"null\" | \"\" | \"7\" | missing");
    assert_eq!(shown(text, "a:a"), shown(text, "a:t"));
    assert_eq!(shown(text, "a:n"), "missing | missing | 7 | missing");
}

#[test]
fn a_field_may_first_appear_late_but_must_appear() {
    let text = "{\"t\":0}\n{\"t\":1,\"me\":{\"health\":3}}\n";
    assert_eq!(shown(text, "me.health:n"), "missing | 3");
    let error = shown(text, "me.helth:n");
    assert!(error.contains("no field `me.helth`") && error.contains("mean `me.health`"), "{error}");
    let mut reader = open(text.as_bytes(), "me.health:n", &Options::default()).unwrap();
    for has_all in [false, true] {
        reader.next_row().unwrap();
        assert_eq!(reader.has_all_names(), has_all);
    }
}

#[test]
fn an_absent_field_is_held_and_a_null_is_not() {
    let options = Options { hold: true, ..Options::default() };
    assert_eq!(shown_with("{\"a\":1}\n{}\n{\"a\":null}\n", "a:n", &options), "1 | 1 | missing");
}

#[test]
fn a_null_ends_the_hold_on_what_is_inside_it_however_often_the_line_recurs() {
    let options = Options { hold: true, ..Options::default() };
    let lines = ["{\"a\":1,\"b\":2}", "0", "null", "0"].map(|o| format!("{{\"o\":{o},\"n\":7}}\n"));
    let round = "1 2 7 | 1 2 7 | missing missing 7 | missing missing 7";
    assert_eq!(
        shown_with(lines.concat().repeat(9), "o.a:n o.b:n n:n", &options),
        [round; 9].join(" | ")
    );
}

#[test]
fn a_damaged_line_is_refused_with_its_number_and_cause() {
    let deep = format!("{{\"b\":{}{}}}", "[".repeat(5000), "]".repeat(5000));
    for (line, cause) in [
        (r#"{"a":1"#, "cut off"),
        (r#"{"a":1,"b":"x"#, "cut off"),
        (r#"{"a":1,"b":{"c":2}"#, "cut off"),
        (r#"{"a":1,"b":2,"b":3}"#, "duplicate key `b`"),
        (r#"{"a":1,"\u0061":2}"#, "duplicate key `a`"),
        (r#"{"b":{"c":1},"b.c":2}"#, "duplicate key `b.c`"),
        (r#"{"a":1}{"a":2}"#, "column 8"),
        (r#"{"a":1,}"#, "column 8"),
        (r#"{'a':1}"#, "double quotes"),
        (r#"{"a":"x"}"#, "field `a`: `x` is not a number"),
        (r#"{"a":[1]}"#, "`[1]` is not a number"),
        ("Game over", "not a JSON object"),
        (&deep, "limit of 128"),
    ] {
        assert_refused(shown(format!("{{\"a\":1}}\n{line}"), "a:n"), 2, &[cause]);
    }
    assert_refused(shown("{\"a\":7}\n", "a:t"), 1, &["`7` is not text"]);
    assert_refused(shown("[{\"a\":1}]\n", "a:n"), 1, &["JSON array"]);
    assert_refused(shown("Engine v4\n{\"a\":1}\n", "a:n"), 1, &["not a JSON object"]);
}
