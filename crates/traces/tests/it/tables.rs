use playproof_protocol::Value;
use playproof_traces::{BlankRows, Options, Quotes, text_cell};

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

#[test]
fn rows_above_the_header_are_not_titles() {
    for (text, line) in [
        ("t,hp\n0,-5\nt,hp,mana\n0,5,1\n", 2),
        ("t,health\n0,-5\n\nt,hp,mana\n0,5,1\n", 2),
        ("who,hp,state\nann,,dead\nwho,hp,state,mana\nann,5,ok,1\n", 2),
        ("hp\n-5\nhp,mana\n5,1\n", 2),
        ("0,-5\n1,-5\nt,hp,mana\n0,5,1\n", 1),
        ("ann,-5,1\nwho,hp,mana\nann,5,1\n", 1),
    ] {
        assert_refused(shown(text, "hp:n mana:n"), line, &["above the header", "--header-line"]);
    }
    let preamble = "who,Ann\nseed,3\nlevel,7\n2026-05-17\nwho,hp,mana\nann,5,1\n";
    assert_eq!(shown(preamble, "hp:n mana:n"), "5 1");
}

#[test]
fn a_second_header_is_not_a_row_of_text() {
    assert_refused(shown("who,state\nann,ok\nstate,who\ndead,bob\n", "state:t"), 3, &["second"]);
    assert_eq!(shown("who,state\nann,who\n", "state:t"), "\"who\"");
}

#[test]
fn a_last_cell_that_is_unlike_those_above_may_be_cut_off() {
    let table = |above: &[&str], last: &str| {
        above.iter().fold("k,a\n".to_owned(), |text, cell| format!("{text}7,{cell}\n"))
            + "7,"
            + last
    };
    for (above, last) in [
        (&["100", "100"][..], "10"),
        (&["dead", "ok"], "de"),
        (&["0.25"; 12], "7.1"),
        (&["5"; 12], ""),
    ] {
        let (text, line) = (table(above, last), above.len() as u64 + 2);
        assert_refused(shown(&text, "a:a"), line, &["cut off", "line end"]);
        assert!(read_with(&text, "k:n", &Options::default()).is_ok());
        assert!(read_with(text + "\n", "a:a", &Options::default()).is_ok());
    }
    for (above, last) in [(&["100", "90"][..], "5"), (&["1", "10"], "1"), (&["ok", "ok"], "dead")] {
        assert!(read_with(table(above, last), "a:a", &Options::default()).is_ok(), "{last}");
    }
}

#[test]
fn a_spreadsheets_total_is_no_step_and_no_group() {
    for (rows, line) in [("Total,12\n", 4), ("\nAverage:,6\n\n", 5), ("Mean,6\nSD,1", 5)] {
        assert_refused(shown(format!("who,hp\nann,5\nbob,7\n{rows}"), "hp:n"), line, &["summary"]);
    }
    let grouped = Options { by: Some("who".into()), ..Options::default() };
    let subtotals = "who,hp\nann,5\nann Total,5\nbob,7\n";
    assert_refused(shown_with(subtotals, "hp:n", &grouped), 3, &["summary"]);
    assert_eq!(shown_with("who,hp\naverage,1\nmax,2\naverage,3\n", "hp:n", &grouped), "1 | 2 | 3");
    assert_eq!(shown("kind,hp\nhit,1\ntotal,2\n", "kind:t"), "\"hit\" | \"total\"");
}

#[test]
fn a_name_is_the_same_however_its_accent_is_stored() {
    assert_eq!(shown("sante\u{301}\n1\n", "santé:n"), "1");
    assert_eq!(shown("{\"santé\":1}\n{\"sante\u{301}\":2}\n", "sante\u{301}:n"), "1 | 2");
}

#[test]
fn any_text_comes_back_from_a_trace_that_we_write() {
    let texts = [
        "=1+2",
        "'=1+2",
        "'tis",
        "'",
        " pad ",
        "",
        "null",
        "NA",
        "007",
        "1,234",
        "True",
        "-3",
        "a\r\n1,2,3,4,5",
        "a\nb\0",
        "\"x\"",
        "door",
    ];
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["step", "agent", "s", "goal", "action"]).unwrap();
    for cell in texts.iter().flat_map(|text| [text_cell(text), text_cell(text), String::new()]) {
        assert!(!cell.starts_with(['=', '-']));
        writer.write_record(["0", "p", &cell, "", ""]).unwrap();
    }
    let steps = read_with(writer.into_inner().unwrap(), "s:t s:a", &Options::default()).unwrap();
    let expected = texts.iter().flat_map(|text| [(*text).into(), (*text).into(), Value::Missing]);
    for (step, value) in steps.iter().zip(expected) {
        assert_eq!(step.values, [value.clone(), value]);
    }
    assert_eq!(steps.len(), 3 * texts.len());
    assert_eq!(shown("s\n'=1\n", "s:t"), "\"'=1\"");
}
