//! Which mutants a source has.

use std::path::Path;

use playproof_code::mutate::{Operator, Subject};

fn subject(name: &str, source: impl AsRef<[u8]>) -> Subject {
    Subject::new(Path::new(name), source.as_ref().to_vec()).unwrap()
}

/// The whole text of each mutant.
fn mutated_as(name: &str, source: &str) -> Vec<String> {
    let subject = subject(name, source);
    let mutants = subject.mutants(&[], &[]).unwrap();
    mutants.iter().map(|it| String::from_utf8(subject.mutated(it)).unwrap()).collect()
}

/// The same, for a statement of C without its last `;`.
fn mutated(statement: &str) -> Vec<String> {
    let all = mutated_as("a.c", &format!("void f() {{ {statement}; }}"));
    all.iter().map(|it| it["void f() { ".len()..it.len() - "; }".len()].into()).collect()
}

/// What each mutant takes out, without repeats.
fn changed(name: &str, source: &str) -> Vec<String> {
    let mutants = subject(name, source).mutants(&[], &[]).unwrap();
    let mut all: Vec<_> = mutants.into_iter().map(|it| it.from).collect();
    all.dedup();
    all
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
        "struct item *it = &all, **more; char* name; return -x; p->q = *r; f((char *) s, (uchar) *s);",
        "std::map<int, vector<Item*>> all; s = R\"x(1 \" + 2)x\";",
        "#if A > 1 && B\n#elif C < 2\n#endif\n",
    ] {
        assert_eq!(mutated_as("a.cpp", source), [""; 0], "{source}");
    }
}

#[test]
fn a_regular_expression_is_not_code_but_what_follows_it_is() {
    let source = r#"ok = /^a+[/"]\/$/.test(s) && (n) / m;"#;
    let mutants = subject("a.js", source).mutants(&[], &[]).unwrap();
    assert_eq!(mutants.iter().map(|it| &*it.from).collect::<Vec<_>>(), ["&&", "/", "/", "/", "/"]);
    for (source, count) in
        [("a! / b + c", 8), ("o.return / b + c", 8), ("return !/a+b/.test(s)", 0)]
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

#[test]
fn python_has_its_own_operators() {
    assert_eq!(mutated_as("a.py", "a // b"), ["a + b", "a - b", "a * b", "a / b", "a % b"]);
    assert_eq!(mutated_as("a.py", "a and not b"), ["a or not b", "a and b"]);
    assert_eq!(mutated_as("a.py", "a is not b in c"), ["a is b in c", "a is not b not in c"]);
    assert_eq!(
        mutated_as("a.py", "if a: b\nelif(c): d"),
        ["if not (a): b\nelif(c): d", "if a: b\nelif not ((c)): d"]
    );
    assert_eq!(
        changed("a.py", "x //= a ** b  # it's 1 + 2\ny = f'{p - q} + 3'"),
        ["//=", "**", "-"]
    );
    assert_eq!(changed("a.py", "y = [p if q else r for p in s if t]"), ["q", "t"]);
    let no_code =
        "from a import *\ndef f(*a, b: int | None, **c) -> None:\n    \'\'\'1 + 2\'\'\'\n";
    assert_eq!(changed("a.py", no_code), [""; 0]);
    let source =
        "class A:\n    def heal(self):\n        return 1\n\n    def b(self):\n        return 2\n";
    assert_eq!(lines_of("heal", "a.py", source), [3]);
}

#[test]
fn so_has_gdscript() {
    let source = "extends Node\nfunc _init():\n\tx = 5 # it's 1 + 2\nfunc heal(a: int) -> void:\n\
                  \tif a or not b:\n\t\t$Hud/Bar.show(%Label, a not in c, !d && e)\n";
    assert_eq!(changed("a.gd", source), ["5", "a or not b", "or", "not b", "not in", "!d", "&&"]);
    assert_eq!(
        [lines_of("heal", "a.gd", source), lines_of("_init", "a.gd", source)],
        [vec![5, 6], vec![3]]
    );
    assert_eq!(
        mutated_as("a.gd", "func f():\n\twhile a:\n\t\tpass\n")[0],
        "func f():\n\twhile not (a):\n\t\tpass\n"
    );
}

#[test]
fn each_language_has_its_functions_conditions_signs_and_numbers() {
    let body = "{\nif (a) { b -= c < 7; }\n}";
    for (name, source) in [
        ("a.c", format!("static int *heal(void) {body}")),
        ("a.cpp", format!("template <class T> T& A<T>::heal() {body}")),
        ("a.cs", format!("class A {{ public List<int> heal() {body} }}")),
        ("a.java", format!("class A {{ List<int[]> heal() throws E {body} }}")),
        ("a.js", format!("const heal = () => {body}")),
        ("a.ts", format!("class A {{ heal<T>(x: 1 | 2): T {body} }}")),
        ("a.rs", format!("fn heal() {}", body.replace("(a)", "a"))),
    ] {
        assert_eq!(changed(name, &source), ["a", "-=", "<", "7"], "{source}");
        assert_eq!(lines_of("heal", name, &source), [2], "{source}");
    }
    let rust = "fn f() { if let A = pair.0 { assert!(a < b, &c, d.1); } }";
    assert_eq!(changed("a.rs", rust), ["<"]);
}

#[test]
fn another_language_is_refused() {
    let refusal = Subject::new(Path::new("a.lua"), b"a = 1".into()).err().unwrap().to_string();
    assert!(refusal.contains("GDScript"), "{refusal}");
}
