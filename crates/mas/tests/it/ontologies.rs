//! Reading ontologies, and judging content by them.

use playproof_protocol::AgentMessage;
use serde_json::{Value, json};

use crate::harness::{answering, headline, message, script, try_play};

pub const SCHEMA: &str = r##"{"$defs": {
  "Room": {"type": "object", "required": ["floor"], "examples": [{"floor": 2}, {"floor": 7}],
           "properties": {"floor": {"type": "integer", "minimum": 0, "exclusiveMaximum": 10}}},
  "Timed": {"type": "object", "required": ["from", "to"], "x-rules": ["from < to"],
            "properties": {"from": {"$ref": "#/$defs/Hour"}, "to": {"$ref": "#/$defs/Hour"}}},
  "Hour": {"type": "integer", "minimum": 0, "maximum": 24},
  "Book": {"allOf": [{"$ref": "#/$defs/Timed"}], "x-action": true, "required": ["room"],
           "properties": {"room": {"$ref": "#/$defs/Room"}, "size": {"enum": ["small", "large"]},
                          "guests": {"type": "array", "maxItems": 2, "items": {"type": "string", "maxLength": 3}}}}
}}"##;

pub const PREFIXES: &str = "@prefix : <urn:x#> . @prefix owl: <http://www.w3.org/2002/07/owl#> . \
    @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .";

const TURTLE: &str = r#"
:AgentAction a owl:Class .
:Room a owl:Class ; rdfs:subClassOf [ owl:onProperty :floor ; owl:cardinality 1 ] .
:Timed a owl:Class ; :rule "from < to" ;
  rdfs:subClassOf [ owl:onProperty :from ; owl:cardinality 1 ], [ owl:onProperty :to ; owl:cardinality 1 ] .
:Book rdfs:subClassOf :Timed, :AgentAction, [ owl:onProperty :room ; owl:someValuesFrom :Room ],
  [ owl:onProperty :guests ; owl:maxCardinality 2 ] .
:Hour owl:onDatatype xsd:nonNegativeInteger ; owl:withRestrictions ( [ xsd:maxInclusive 24 ] ) .
:from rdfs:range :Hour . :to rdfs:range :Hour .
:room a owl:FunctionalProperty .
:floor rdfs:range [ owl:onDatatype xsd:int ; owl:withRestrictions ( [ xsd:minInclusive 0 ] [ xsd:maxExclusive 10 ] ) ] .
:size a owl:FunctionalProperty ; rdfs:domain :Book ; rdfs:range [ owl:oneOf ( "small" :large ) ] .
:guests rdfs:range [ owl:onDatatype xsd:string ; owl:withRestrictions ( [ xsd:maxLength 3 ] ) ] .
:attic a :Room ; :floor 9 .
"#;

pub fn complaint(name: &str, ontology: &str, content: Value) -> String {
    let text = format!("ontology \"{name}\"\ntest \"t\" {{ }}");
    let say = |_, _: &[AgentMessage]| vec![message("a b inform").saying(content.clone())];
    try_play(&text, &[(name, ontology)], 1, say)
        .unwrap()
        .ending()
        .rsplit(": ")
        .next()
        .unwrap()
        .into()
}

#[test]
fn both_formats_judge_content_alike() {
    for (change, expected) in [
        (json!({}), "pass"),
        (
            json!({"from": 0.0, "to": 24, "size": "large", "guests": ["ann", "bob"], "room": {"floor": 9}}),
            "pass",
        ),
        (json!({"to": 25}), "`Book.to` is 25, but must be at most 24"),
        (json!({"from": 8.5}), "`Book.from` is 8.5, but must be a whole number"),
        (json!({"from": "8"}), "`Book.from` is \"8\", but must be a whole number"),
        (json!({"from": 9}), "`Book` breaks the rule `from < to`"),
        (json!({"room": {}}), "`Book.room.floor` is missing"),
        (json!({"room": {"floor": 10}}), "`Book.room.floor` is 10, but must be below 10"),
        (json!({"room": 3}), "`Book.room` is 3, but must be an object"),
        (
            json!({"size": "huge"}),
            "`Book.size` is \"huge\", but must be one of [\"small\",\"large\"]",
        ),
        (
            json!({"guests": ["anna"]}),
            "`Book.guests.0` is \"anna\", but must have a length of at most 3",
        ),
        (
            json!({"guests": ["a", "b", "c"]}),
            "`Book.guests` is [\"a\",\"b\",\"c\"], but must have a length of at most 2",
        ),
        (json!({"type": "Buy"}), "the ontology has no concept `Buy`"),
    ] {
        let mut content = json!({"type": "Book", "from": 8, "to": 9, "room": {"floor": 1}});
        content.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        assert_eq!(complaint("o.json", SCHEMA, content.clone()), expected);
        let expected = expected.replace("an object", "a `Room`");
        assert_eq!(complaint("o.ttl", &format!("{PREFIXES}{TURTLE}"), content), expected);
    }
}

#[test]
fn invalid_content_must_be_turned_down() {
    let text =
        "ontology \"o.json\"\ntest \"t\" { tell request Room(floor = -1) from \"a\" to \"b\" }";
    let ending =
        |answer| try_play(text, &[("o.json", SCHEMA)], 1, answering(answer)).unwrap().ending();
    assert_eq!(ending("not-understood"), "pass");
    assert!(ending("agree").ends_with("though `Room.floor` is -1, but must be at least 0"));
}

pub fn refusal(name: &str, ontology: &str) -> String {
    let error = headline(script(&format!("ontology \"{name}\""), &[(name, ontology)]).unwrap_err());
    error.replace("the ontology contradicts itself: ", "! ")
}

#[test]
fn a_schema_that_is_contradictory_or_not_understood_is_refused_with_its_line() {
    for (concept, error) in [
        (
            r#""properties": {"n": {"type": "integer", "minimum": 1.2, "maximum": 1.8}}"#,
            "! `A.n` has no value between its lower limit 1.2 and its upper limit 1.8",
        ),
        (
            r#""properties": {"n": {"type": "string", "enum": [1]}}"#,
            "! `A.n` has no listed value that meets all its limits",
        ),
        (
            r#""properties": {"n": {"allOf": [{"type": "string"}, {"type": "integer"}]}}"#,
            "! `A.n` must be both text and a whole number",
        ),
        (
            r##""properties": {"a": {"$ref": "#/$defs/A"}}, "required": ["a"]"##,
            "! `A.a` is required, and requires more without end",
        ),
        (r##""type": "object", "allOf": [{"$ref": "#/$defs/A"}]"##, "! `A` descends from itself"),
        (
            r#""additionalProperties": false, "required": ["n"]"#,
            "! `n` is required, but not allowed",
        ),
        (r#""required": ["n"], "examples": [{}]"#, "! in this instance, `A.n` is missing"),
        (
            r#""required": ["a", "b"], "x-rules": ["a < b", "b < a"]"#,
            "! no `A` was found that meets its limits and rules",
        ),
        (r#""required": ["a"], "x-rules": ["b > 0"]"#, "`A` has no field `b`"),
        (r#""properties": {"n": {"maximun": 3}}"#, "the keyword `maximun` is not supported here"),
        (
            r##""properties": {"n": {"$ref": "#/$defs/B"}}"##,
            "this file has no definition `#/$defs/B`",
        ),
        (r#""properties": {"n": {"minimum": 1, "minimum": 2}}"#, "`minimum` is given twice"),
        (r#""properties": {,}"#, "this is not JSON: key must be a string"),
    ] {
        assert_eq!(
            refusal("o.json", &format!("{{\"$defs\": {{\"A\": {{\n{concept}\n}}}}}}")),
            format!("o.json:2: {error}")
        );
    }
}

#[test]
fn so_is_owl() {
    for (statement, error) in [
        (
            ":C rdfs:subClassOf :A, :B . :A owl:disjointWith :B .",
            "! `C` is both `A` and `B`, which are disjoint",
        ),
        (":i a :A, :B . :A owl:disjointWith :B .", "! `i` is both `A` and `B`, which are disjoint"),
        (":A rdfs:subClassOf :B . :B rdfs:subClassOf :A .", "! `A` descends from itself"),
        (
            ":p a owl:FunctionalProperty . :A rdfs:subClassOf [ owl:onProperty :p ; owl:minCardinality 2 ] .",
            "! `A.p` must have a length of at least 2 and at most 1",
        ),
        (
            ":p rdfs:domain :A ; rdfs:range xsd:positiveInteger, xsd:negativeInteger .",
            "! `A.p` has no value between its lower limit 1 and its upper limit -1",
        ),
        (
            ":p rdfs:domain :A ; rdfs:range xsd:integer . :i a :A ; :p \"x\" .",
            "! in this instance, `A.p` is \"x\", but must be a whole number",
        ),
        (":A rdfs:subClassOf :Z .", "there is no concept `Z`"),
        (":p rdfs:domain :A ; rdfs:range :Z .", "there is no class `Z`"),
        (":A owl:complementOf :B .", "`owl:complementOf` is not supported"),
        (":i a :A ; :p :i .", "this individual contains itself, so no message can hold it"),
    ] {
        let text = format!(
            "{PREFIXES}\n:A a owl:Class . :B a owl:Class .\n{statement}\n:Last a owl:Class .\n"
        );
        assert_eq!(refusal("o.ttl", &text), format!("o.ttl:3: {error}"));
    }
    assert!(
        refusal("o.ttl", &format!("{PREFIXES}\n\n:A a nope:Class ."))
            .starts_with("o.ttl:3: this is not Turtle")
    );
}
