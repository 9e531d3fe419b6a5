//! A broken file exits with 2, and gives its line, its cause and a hint.

use playproof_input::Source;
use playproof_lang::{Compiler, Script};

use crate::project::{Project, example};

fn refusal(text: &str) -> String {
    let ran = Project::on("office", text).run(&[]);
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{text:.200}\n{}", ran.stderr);
    assert!(ran.stderr.contains("t.play:"), "{}", ran.stderr);
    ran.stderr
}

#[test]
fn a_slip_gets_its_line_and_the_nearest_name() {
    for (text, meant) in [
        ("tset \"t\" {}", "test"),
        ("test \"t\" (seed = 1) {}", "seeds"),
        ("test \"t\" (agent = \"agnet1\") {}", "agent1"),
        ("test \"t\" { asert true }", "assert"),
        ("test \"t\" { interakt(\"b1\") }", "interact"),
        ("test \"t\" { wait untill true }", "until"),
        ("test \"t\" { do mvoe(1, 0) }", "move"),
        ("test \"t\" { assert me.helth > 0 }", "health"),
        ("test \"t\" { assert health > 0 }", "me.health"),
        ("test \"t\" { assert entity(\"d1\").opne }", "open"),
        ("test \"t\" { assert count(entities(\"dor\")) > 0 }", "door"),
        ("test \"t\" { assert count(entities(dor)) > 0 }", "door"),
        ("test \"t\" { assert naer(\"d1\") }", "near"),
        ("test \"t\" { assert happened(\"presed\") }", "pressed"),
        ("test \"t\" { send \"go\" to all; wait until received(\"og\") }", "go"),
        ("property \"p\": alwys me.health > 0", "always"),
        ("property \"p\": alwys (me.health > 0)", "always"),
        ("property \"p\": always (game.over implys game.won)", "implies"),
        ("property \"p\": always game.wno", "won"),
    ] {
        let said = refusal(text);
        assert!(said.contains("t.play:2:") && said.contains(text), "{said}");
        assert!(said.contains(&format!("did you mean `{meant}`?")), "{said}");
    }
}

#[test]
fn what_could_mislead_is_refused_with_its_cause() {
    for (text, cause) in [
        ("test \"t\" { wait until truth(\"d1\").open }", "only checks"),
        ("test \"t\" { if truth(\"d1\").open { wait } }", "only checks"),
        ("let real = truth(\"d1\").x\ntest \"t\" { reach(real, 0, 0) }", "only checks"),
        ("test \"t\" { assert me.health }", "expected true or false"),
        ("test \"t\" { assert me.health == \"100\" }", "can't compare"),
        ("test \"t\" { assert 0 < me.health < 5 }", "don't chain"),
        ("test \"t\" { assert me.health = 5 }", "`==`"),
        ("test \"t\" { assert eventually game.won }", "temporal"),
        ("test \"t\" { do move(5, 0) }", "-1 to 1"),
        ("test \"t\" { do move(1) }", "2 arguments"),
        ("test \"t\" { reach(b1) }", "quotes"),
        ("test \"t\" { wait\ntest \"u\" { wait }", "not closed"),
        ("test \"t\" { reach(\"b1\" }", "`)`"),
        ("test \"t { wait }", "never closed"),
        ("test \"t\" { wait }\ntest \"t\" { wait }", "twice"),
        ("test \"t\" (seeds = 5..1) { wait }", "no seed"),
        ("goal a { b() }\ngoal b { a() }\ntest \"t\" { a() }", "in terms of itself"),
        ("goal reach(x) { }", "built in"),
        ("game lab(level = \"level.csv\")", "only one game"),
        ("import \"absent.play\"", "absent.play"),
    ] {
        let said = refusal(text);
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn files_past_the_limits_are_refused() {
    let assertion = |expr: String| format!("test \"t\" {{ assert {expr} }}");
    let doubling = |line: fn(usize) -> String| (1..40).map(line).collect::<String>();
    for text in [
        assertion("(".repeat(100_000)),
        assertion("not ".repeat(100_000) + "true"),
        assertion("-".repeat(100_000) + "1 > 0"),
        assertion("1 + ".repeat(100_000) + "1 > 0"),
        assertion("true implies ".repeat(100_000) + "true"),
        assertion("me".to_owned() + &".x".repeat(100_000)),
        format!("test \"t\" {}", "{".repeat(100_000)),
        format!("test \"t\" {{ {} }}", "let a = me.x;".repeat(10_000)),
        doubling(|n| format!("goal g{n} {{ g{0}(); g{0}() }}\n", n - 1))
            + "goal g0 { wait }\ntest \"t\" { g39() }",
        doubling(|n| format!("let a{n} = a{0} + a{0}\n", n - 1))
            + "let a0 = me.x\n"
            + &assertion("a39 > 0".into()),
        "#".repeat(5 << 20),
    ] {
        assert!(refusal(&text).contains("limit"));
    }
}

#[test]
fn no_prefix_or_deletion_of_a_real_file_panics() {
    use playproof::game::Game;
    let lab = playproof::lab::Lab::new(
        playproof::lab::Level::read(&example("levels/two-players.csv")).unwrap(),
    );
    let (mut accepted, mut refused) = (0, 0);
    for file in ["teamwork.play", "tactics.play"] {
        let text = std::fs::read_to_string(example(file)).unwrap();
        let damaged = (0..text.len())
            .flat_map(|at| [text[..at].to_owned(), format!("{}{}", &text[..at], &text[at + 1..])]);
        for text in damaged {
            let script = Script::parse(Source::new("t.play", &text), "t.play".as_ref());
            match script.and_then(|script| Compiler::for_game(&script, lab.describe()).tests()) {
                Ok(_) => accepted += 1,
                Err(error) => {
                    refused += usize::from(error.to_string().starts_with("error: t.play:"))
                }
            }
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} {refused}");
}
