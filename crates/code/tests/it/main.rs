//! Which mutants a source has.

use std::path::Path;

use playproof_code::mutate::{Operator, Subject};

fn subject(name: &str, source: impl AsRef<[u8]>) -> Subject {
    Subject::new(Path::new(name), source.as_ref().to_vec()).unwrap()
}

/// The whole text of each mutant of a C file.
fn mutated(source: &str) -> Vec<String> {
    let subject = subject("a.c", source);
    let mutants = subject.mutants(&[], &[]).unwrap();
    mutants.iter().map(|it| String::from_utf8(subject.mutated(it)).unwrap()).collect()
}

fn lines_of(function: &str, name: &str, source: &str) -> Vec<u64> {
    let mutants = subject(name, source).mutants(&[function.into()], &[]).unwrap();
    let mut lines: Vec<_> = mutants.iter().map(|mutant| mutant.line).collect();
    lines.dedup();
    lines
}

/// Table A.1 of the NetHack thesis lists what its tool makes of 0, 1, 2, `<=`, `&&` and a condition.
#[test]
fn the_operators_are_those_of_the_thesis() {
    assert_eq!(mutated("0"), ["(-1)", "1"]);
    assert_eq!(mutated("1"), ["(-1)", "0", "2"]);
    assert_eq!(mutated("2"), ["(-1)", "0", "1", "(-2)", "3"]);
    assert_eq!(mutated("a <= b"), ["a < b", "a > b", "a >= b", "a == b", "a != b"]);
    assert_eq!(mutated("while (a && b) f();"), ["while (!(a && b)) f();", "while (a || b) f();"]);
    assert_eq!(mutated("a % b"), ["a + b", "a - b", "a * b", "a / b"]);
    assert_eq!(mutated("a & b; c << d"), ["a | b; c << d", "a ^ b; c << d", "a & b; c >> d"]);
}

#[test]
fn numbers_keep_their_type() {
    assert_eq!(mutated("0x10UL")[4..], ["15UL", "17UL"]);
    assert_eq!(mutated("010")[4..], ["7", "9"]);
    assert_eq!(mutated("2.5f"), ["(-1.0f)", "0.0f", "1.0f", "(-2.5f)", "1.5f", "3.5f"]);
    assert_eq!(mutated("1e-3")[5], "1.001");
}

#[test]
fn only_code_is_mutated() {
    for source in [
        "// a + 1\n/* b < 2 */ f(\"3 + \\\" 4\", '5', '\\'');",
        "#define TWO \\\n  (1 + 1)\n#include <a/b.h>",
        "struct item *it = &all, **more; char* name; return -x; p->q = *r; f((char *) s);",
        "std::map<int, vector<Item*>> all; s = R\"x(1 \" + 2)x\"; pair.0;",
    ] {
        assert_eq!(mutated(source), [""; 0], "{source}");
    }
}

#[test]
fn a_regular_expression_is_not_code_but_what_follows_it_is() {
    let source = r#"ok = /^a+[/"]\/$/.test(s) && (n) / m;"#;
    let mutants = subject("a.js", source).mutants(&[], &[]).unwrap();
    assert_eq!(mutants.iter().map(|it| &*it.from).collect::<Vec<_>>(), ["&&", "/", "/", "/", "/"]);
    for (source, count) in
        [("a! / b + c", 4), ("o.return / b + c", 4), ("return !/a+b/.test(s)", 0)]
    {
        assert_eq!(subject("a.ts", source).mutants(&[], &[]).unwrap().len(), count, "{source}");
    }
}

#[test]
fn a_changed_sign_never_joins_its_neighbour() {
    assert!(mutated("a+*p").contains(&"a/ *p".to_owned()));
    assert!(mutated("a-0").contains(&"a-(-1)".to_owned()));
}

#[test]
fn a_function_is_told_from_its_prototype_and_its_calls() {
    let c = "int heal(int) PURE;\nint other(x)\nint x;\n{ if (heal(x)) { return 4; } }\n\
             int\nheal(amount, who)\nint amount; struct m *who;\n{\n#ifdef A\nif (a) {\n#else\nif (b) {\n#endif\n\
             }\nreturn 15;\n}\nint after = 17;";
    assert_eq!(lines_of("heal", "a.c", c), [10, 12, 15]);
    let rust = "fn a() { if heal(1) { 1 } }\nfn heal<'a, T>(x: &'a T) -> u8 {\nif x.is_low() { 'x' }\n}\nconst B: u8 = 5;";
    assert_eq!(lines_of("heal", "a.rs", rust), [3]);
    let overloads = "int A::heal() const { return 1; }\nint b = 2;\nvoid heal(int n) { f(3); }";
    assert_eq!(lines_of("heal", "a.cpp", overloads), [1, 3]);
    let refusal = subject("a.c", c).mutants(&["hael".into()], &[]).unwrap_err().to_string();
    assert!(refusal.contains("`heal`"), "{refusal}");
}

#[test]
fn a_mutant_keeps_the_encoding_and_the_line_ends() {
    let subject = subject("a.c", b"/* caf\xe9 */\r\n\r\nif (a) b;\r\n");
    let mutants = subject.mutants(&[], &[3..=3]).unwrap();
    assert_eq!((mutants.len(), mutants[0].operator), (1, Operator::Condition));
    assert_eq!(subject.mutated(&mutants[0]), b"/* caf\xe9 */\r\n\r\nif (!(a)) b;\r\n");
}
