use playproof_traces::{BlankRows, Options, Quotes};

use crate::{assert_refused, drain, open, read_with, shown, shown_with};

#[test]
fn tables_as_people_save_them_read_like_the_clean_one() {
    for text in [
        "time,hp,ok\n0,1.5,true\n1,2,false\n",
        "time,hp,ok\n0,1.5,1\n1,2,0",
        "\u{feff}time,hp,ok\r\n0,1.5,True\r\n1,2,FALSE\r\n",
        "time,hp,ok\r0,1.5,true\r1,2,false\r",
        "time,hp,ok\r\r\n0,1.5,true\r\r\n1,2,false\r\r\n",
        "time;hp;ok\n0;1,5;true\n1;2;false\n",
        "time\thp\tok\n0\t1.5\ttrue\n1\t2\tfalse\n",
        "time|hp|ok\n0|1.5|true\n1|2|false\n",
        "sep=:\ntime:hp:ok\n0:1.5:true\n1:2:false\n",
        "time,hp,ok\n0,\"1,5\",true\n1,2,false\n",
        "\"time\",\"hp\",\"ok\"\n\"0\",\"1.5\",\"true\"\n\"1\",\"2\",\"false\"\n",
        " time , hp\u{a0}, ok \n0, 1.5 , true\n1, \"2\" , false\n",
        "Run 7, \"hard\" mode, by Ann\n\ntime,hp,ok\n0,1.5,true\n1,2,false\n",
        "Export;;\nRows;2;\n;;\n;Stats;\ntime;hp;ok\n0;1.5;true\n1;2;false\n",
        "# time,hp,ok\n0,1.5,true\n1,2,false\n",
        "\n\ntime,hp,ok\n\n0,1.5,true\n  \n,,\n1,2,false\n,,\n\n",
        "time,hp,ok,\n0,1.5,true,\n1,2,false,\n",
        "time,hp,ok\n0,1.5,true,\n1,2,false,\n",
        "time,hp,ok,\n0,1.5,true\n1,2,false\n",
        ",time,hp,ok\n0,0,1.5,true\n1,1,2,false\n",
        "time,\"a\nnote\",hp,ok\n0,\"two\nlines\",1.5,true\n1,5\" nail,2,false\n",
    ] {
        assert_eq!(shown(text, "hp:n ok:f"), "1.5 true | 2 false", "{text:?}");
    }
}

#[test]
fn a_row_has_the_number_of_its_first_line() {
    let text = "title\r\r\n\r\nt,a\r0,\"x\ny\"\n\n1,z\n";
    let steps = read_with(text, "a:t", &Options::default()).unwrap();
    assert_eq!(steps.iter().map(|step| step.line).collect::<Vec<_>>(), [4, 7]);
}

#[test]
fn a_misspelt_column_is_refused_with_the_nearest_name() {
    for (text, line) in [("t,health\n0,1\n", 1), ("t,health\n", 1), ("Run\n\nt;health\n0;1\n", 3)] {
        assert_refused(shown(text, "helth:n"), line, &["no column `helth`", "mean `health`"]);
    }
}

#[test]
fn a_value_is_never_taken_for_a_column_name() {
    for text in ["t,state\n0,idle\n1,run\n", "who,state\nann,idle\nbob,run\n", "state\nidle\nrun\n"]
    {
        assert_refused(shown(text, "idle:t"), 1, &["no column `idle`"]);
    }
}

#[test]
fn a_damaged_table_is_refused_with_line_and_cause() {
    for (text, line, cause) in [
        ("t,a,b,b\n0,1,2,3\n", 1, "duplicate column `b`"),
        ("t,a,b\n0,1,2\n1,1", 3, "too few cells"),
        ("t,a,b\n0,1\n1,1,2\n", 2, "too few cells"),
        ("t,a,b\n0,1,2\n1,1,5,2\n", 3, "too many cells"),
        ("t,a,b\n0,1,2\n1,1,5,\n", 3, "too many cells"),
        ("t,a,b\n0,1,\"x\n", 2, "never closed"),
        ("t,a,b\n0,1,\"x\"y\n", 2, "stray quote"),
        ("t,a,b\n0,1,\"\n1,-1,\"\n2,1,x\n", 2, "swallow the row on line 3"),
        ("t,a\n0,1\nt,a\n1,1\n", 3, "`a` is not a number"),
        ("0,1\n1,1\n", 1, "needs a header"),
    ] {
        assert_refused(shown(text, "a:n"), line, &[cause]);
    }
}

#[test]
fn flags_settle_what_quotes_mean() {
    let text = "t,a,b\n0,1,\"\n1,-1,\"\n";
    let with = |quotes| Options { quotes: Some(quotes), ..Options::default() };
    assert_eq!(shown_with(text, "a:n", &with(Quotes::Text)), "1 | -1");
    assert_eq!(shown_with(text, "a:n", &with(Quotes::Csv)), "1");
}

#[test]
fn flags_name_the_header_and_the_separator() {
    let options = Options { header_line: Some(2), separator: Some(b' '), ..Options::default() };
    assert_eq!(shown_with("a b\nb a\n1 2\n", "a:n", &options), "2");
}

#[test]
fn an_empty_row_that_could_be_a_step_is_not_dropped_in_silence() {
    let text = "a,b\n1,2\n,\n3,4\n";
    let with = |rule| Options { blank_rows: Some(rule), ..Options::default() };
    assert_refused(shown(text, "a:n b:n"), 3, &["ambiguous", "--blank-rows"]);
    assert_eq!(shown_with(text, "a:n b:n", &with(BlankRows::Skip)), "1 2 | 3 4");
    assert_eq!(shown_with(text, "a:n b:n", &with(BlankRows::Keep)), "1 2 | missing missing | 3 4");
    assert_eq!(shown("a\n1\n\"\"\n3\n", "a:n"), "1 | missing | 3");
    let mut reader = open(&b"a\n1\n\n3\n"[..], "a:n", &Options::default()).unwrap();
    assert_eq!(drain(&mut reader).unwrap().len(), 2);
    assert_eq!(reader.warnings()[0].line(), Some(3));
}

#[test]
fn a_file_without_rows_has_no_steps() {
    for text in ["", "\n \n", "\u{feff}", "t,a\n", ",,\n"] {
        assert_eq!(shown(text, "a:n"), "", "{text:?}");
    }
}

#[test]
fn values_are_held_for_each_group_on_its_own() {
    let options = Options { by: Some("who".into()), hold: true, ..Options::default() };
    let text = "t,who,hp\n0,ann,9\n0,bob,\n5,ann,\n1,bob,4\n6,ann,null\n2,bob,\n";
    assert_eq!(shown_with(text, "hp:n", &options), "9 | missing | 9 | 4 | missing | 4");
    let mut reader = open(text.as_bytes(), "hp:n", &options).unwrap();
    let groups: Vec<_> = drain(&mut reader).unwrap().iter().map(|step| step.group).collect();
    assert_eq!((groups, reader.group_name(1)), (vec![0, 1, 0, 1, 0, 1], "bob"));
    assert_refused(shown_with("who,hp\n,1\n", "hp:n", &options), 2, &["`who`", "no value"]);
}
