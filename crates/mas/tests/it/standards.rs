//! Ontologies mean what their standards say, or are refused.

use serde_json::{Value, json};

use crate::harness::{answering, script, try_play};
use crate::ontologies::{PREFIXES, complaint, refusal};

/// The content is an `A` with these fields.
fn takes(name: &str, ontology: &str, mut fields: Value) -> bool {
    fields.as_object_mut().unwrap().entry("type").or_insert("A".into());
    complaint(name, ontology, fields) == "pass"
}

fn check(name: &str, ontology: &str, valid: &Value, invalid: &Value) {
    for (all, is_valid) in [(valid, true), (invalid, false)] {
        for fields in all.as_array().unwrap() {
            assert_eq!(takes(name, ontology, fields.clone()), is_valid, "{fields} in {ontology}");
        }
    }
}

/// Each is the definitions, some valid fields of an `A`, and some invalid ones.
#[test]
fn content_is_judged_as_json_schema_says() {
    let cases = json!([
        [
            {"P": {"properties": {"at": {"required": ["x"]}}},
             "A": {"allOf": [{"$ref": "#/$defs/P"}, {"properties": {"at": {"required": ["y"]}}}]}},
            [{"at": {"x": 1, "y": 1}}, {"at": 3}],
            [{"at": {"x": 1}}, {"at": {"y": 1}}]
        ],
        [
            {"Item": {"properties": {"type": {"enum": ["sword"]}}, "required": ["type"]},
             "A": {"properties": {"item": {"$ref": "#/$defs/Item"}}}},
            [{"item": {"type": "sword"}}],
            [{"item": {"type": "Item"}}, {"item": {}}]
        ],
        [
            {"Open": {"type": "object"}, "Shut": {"type": "object", "additionalProperties": false},
             "A": {"properties": {"o": {"$ref": "#/$defs/Open"}, "s": {"$ref": "#/$defs/Shut"}},
                   "additionalProperties": false}},
            [{"o": {"type": "any"}}, {"s": {"type": "Shut"}}],
            [{"s": {"type": "any"}}, {"other": 1}]
        ],
        [
            {"P": {"properties": {"x": {}}, "additionalProperties": false},
             "A": {"allOf": [{"$ref": "#/$defs/P"}], "properties": {"y": {}}}},
            [{"x": 1}],
            [{"y": 1}]
        ],
        [
            {"A": {"properties": {"a": {}, "b": {}}, "dependentRequired": {"a": ["b"]}}},
            [{"a": 1, "b": null}],
            [{"a": null}]
        ],
        [
            {"A": {"properties": {"n": {"minItems": 2}, "t": {"type": ["string", "integer"]},
                                  "u": {"uniqueItems": true}, "f": false,
                                  "o": {"oneOf": [{"multipleOf": 2}, {"multipleOf": 3}]}}}},
            [{"n": "a"}, {"t": 1}, {"u": [1, 2]}, {"o": 4}],
            [{"n": [1]}, {"t": 1.5}, {"u": [1, 1.0]}, {"f": 0}, {"o": 6}]
        ],
        [
            {"Span": {"required": ["a", "b"], "x-rules": ["a < b"]}, "Named": {"required": ["name"]},
             "P": {"properties": {"s": {"items": {"$ref": "#/$defs/Span"}}}},
             "A": {"$ref": "#/$defs/P", "properties": {"s": {"items": {"$ref": "#/$defs/Named"}}}}},
            [{"s": [{"a": 1, "b": 2, "name": ""}]}],
            [{"s": [{"a": 2, "b": 1, "name": ""}]}, {"s": [{"a": 1, "b": 2}]}]
        ],
        [
            {"A": {"properties": {"a b/c%": {"required": ["x"], "examples": [{"x": 1}]}}}},
            [{"a b/c%": {"x": 1}}],
            [{"a b/c%": {}}]
        ]
    ]);
    for case in cases.as_array().unwrap() {
        check("o.json", &json!({"$defs": case[0]}).to_string(), &case[1], &case[2]);
    }
}

#[test]
fn a_root_that_is_no_concept_limits_all_content() {
    let schema = json!({"required": ["id"], "$defs": {"A": {"type": "object"}}}).to_string();
    check("o.json", &schema, &json!([{"id": 1}]), &json!([{}]));
}

#[test]
fn what_a_validator_would_pass_over_is_refused() {
    let old = "http://json-schema.org/draft-07/schema#";
    let ruled = json!({"required": ["n"], "x-rules": ["n > 0"]});
    for (draft, field, cause) in [
        (old, json!({"prefixItems": [{}]}), "`prefixItems` means nothing in the draft"),
        (old, json!({"$ref": "#/$defs/R", "required": ["m"]}), "means nothing beside `$ref`"),
        ("", json!({"not": {"maximun": 1}}), "`maximun` is not supported"),
        ("", json!({"then": {}}), "without `if`"),
        ("", json!({"multipleOf": 0.01}), "decimal fraction"),
        ("", json!({"oneOf": [{"$ref": "#/$defs/R"}, {}]}), "a rule under `oneOf`"),
        ("", json!({"not": {"$ref": "file:///other.json"}}), "no definition"),
        ("", json!({"minLength": -1}), "not valid JSON Schema"),
        ("", json!({"pattern": "(?<=a"}), "not valid JSON Schema"),
        ("urn:example:mine", json!({}), "this draft is not supported"),
    ] {
        let mut schema = json!({"$defs": {"R": ruled, "A": {"properties": {"f": field}}}});
        if !draft.is_empty() {
            schema["$schema"] = draft.into();
        }
        let refusal = refusal("o.json", &schema.to_string());
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_schema_that_doubles_at_each_level_is_refused_at_once() {
    let level = |n: u32| {
        let below = json!({"$ref": format!("#/$defs/L{}", n + 1)});
        (format!("L{n}"), json!({"type": "object", "anyOf": [below, below]}))
    };
    let mut levels: Value = (0..40).map(level).collect();
    levels["L40"] = json!({"type": "object"});
    assert!(refusal("o.json", &json!({"$defs": levels}).to_string()).contains("too deeply"));
}

fn owl(statements: &str) -> String {
    format!(
        "{PREFIXES} :A a owl:Class . :Item a owl:Class . :Shield rdfs:subClassOf :Item .
         :Sword rdfs:subClassOf :Item, [ owl:onProperty :edge ; owl:cardinality 1 ] .
         :edge rdfs:range xsd:integer . {statements}"
    )
}

fn restricted(range: &str, limit: &str) -> String {
    format!(":p rdfs:range {range} . :A rdfs:subClassOf [ owl:onProperty :p ; {limit} ] .")
}

fn owl_cases() -> Vec<(String, Value, Value)> {
    let (sword, shield) = (json!({"type": "Sword", "edge": 1}), json!({"type": "Shield"}));
    let ranged = |range| format!(":p rdfs:domain :A ; rdfs:range {range} .");
    let pattern =
        r#"[ owl:onDatatype xsd:string ; owl:withRestrictions ( [ xsd:pattern "\\w*" ] ) ]"#;
    vec![
        (":p rdfs:range xsd:nonNegativeInteger .".into(), json!([0]), json!([-5, [1, -1]])),
        (":p rdfs:domain :Item ; rdfs:range xsd:integer .".into(), json!([1]), json!(["x"])),
        (":p a owl:FunctionalProperty .".into(), json!([1]), json!([[1, 2], {"edge": "x"}])),
        (":p a owl:DatatypeProperty .".into(), json!([1]), json!([{}])),
        (":p a owl:ObjectProperty .".into(), json!([sword]), json!([1, {"type": "Sword"}])),
        (":p rdfs:domain :Item . :A owl:disjointWith :Item .".into(), json!([]), json!([1])),
        (
            ranged("xsd:date") + "xsd:date a rdfs:Datatype .",
            json!(["2024-02-29"]),
            json!([false, "2023-02-29", "soon"]),
        ),
        (ranged("xsd:long"), json!([i64::MAX]), json!([u64::MAX, 1e30])),
        (ranged(pattern), json!(["Zoë"]), json!(["a_b"])),
        (
            restricted(":Item", "owl:allValuesFrom :Sword") + ":p rdfs:domain :A .",
            json!([sword, {"edge": 1}]),
            json!([shield, {}]),
        ),
        (
            ranged(":Item") + &restricted(":Item", "owl:allValuesFrom :Sword"),
            json!([sword]),
            json!([shield, {}]),
        ),
        (
            restricted(":Item", "owl:maxQualifiedCardinality 1 ; owl:onClass :Sword"),
            json!([[sword, shield, shield]]),
            json!([[sword, sword]]),
        ),
        (
            restricted(":Item", "owl:qualifiedCardinality 2 ; owl:onClass :Sword"),
            json!([[sword, shield, sword]]),
            json!([[sword, shield], [sword, sword, sword]]),
        ),
        (
            restricted(":Item", "owl:someValuesFrom :Sword"),
            json!([[shield, sword]]),
            json!([shield, []]),
        ),
        (restricted("xsd:integer", "owl:hasValue 7"), json!([7, [1, 7]]), json!([1, [1, 2]])),
        (
            restricted(":Item", "owl:hasValue :aegis") + ":aegis a :Shield . :targe a :Shield .",
            json!(["aegis"]),
            json!(["targe"]),
        ),
    ]
}

#[test]
fn content_is_judged_as_owl_says() {
    let fields = |all: &Value| all.as_array().unwrap().iter().map(|it| json!({"p": it})).collect();
    for (statements, valid, invalid) in owl_cases() {
        check("o.ttl", &owl(&statements), &fields(&valid), &fields(&invalid));
    }
}

#[test]
fn valid_content_is_generated_for_each_construct() {
    let text = "ontology 'o.ttl'\nprotocol 'fipa-request' { content request: A }
        test 't' { generate(from = 'a', to = 'b', by = 'random', conversations = 8) }";
    for (statements, ..) in owl_cases() {
        let played =
            try_play(text, &[("o.ttl", &owl(&statements))], 1, answering("inform")).unwrap();
        assert_eq!((played.ending(), played.got.len() >= 8), ("pass".into(), true), "{statements}");
    }
}

#[test]
fn owl_that_would_have_no_effect_is_refused() {
    let facet = |on, facet| {
        format!(":p rdfs:range [ owl:onDatatype {on} ; owl:withRestrictions ( [ {facet} ] ) ] .")
    };
    for (statements, cause) in [
        (":T a rdfs:Datatype . :p rdfs:range :T .".into(), "has no definition"),
        (":T rdfs:label 't' . :p rdfs:range :T .".into(), "there is no class `T`"),
        (":p rdfs:range xsd:gYear . xsd:gYear a rdfs:Datatype .".into(), "is not supported"),
        (facet("xsd:integer", "xsd:pattern '1'"), "not supported for a whole number"),
        (facet("xsd:string", "xsd:minInclusive 1"), "not supported for text"),
        (facet("xsd:string", "xsd:pattern '^a$'"), "is no anchor"),
        (facet("xsd:string", "xsd:pattern '[a-z-[e]]'"), "a class inside a class"),
        (restricted(":Item", "owl:maxCardinality 1 ; owl:onClass :Sword"), "`owl:onClass` is not"),
        (restricted(":Item", "owl:maxQualifiedCardinality 1"), "needs `owl:onClass`"),
        (restricted("xsd:string", "owl:someValuesFrom :Sword"), "outside its range"),
        (
            restricted(":Sword", "owl:allValuesFrom :Shield") + ":Sword owl:disjointWith :Shield .",
            "disjoint",
        ),
        (":A owl:onProperty :edge ; owl:cardinality 1 .".into(), "is not supported here"),
        ("[ owl:onProperty :edge ; owl:cardinality 1 ] owl:equivalentClass :A .".into(), "here"),
        ("owl:Thing rdfs:subClassOf [ owl:onProperty :edge ; owl:cardinality 1 ] .".into(), "here"),
        (":i a [ owl:onProperty :edge ; owl:cardinality 1 ] .".into(), "is not supported here"),
        (":Swrod :rule 'edge > 0' .".into(), "there is no class `Swrod`"),
        (
            "[ a owl:AllDisjointClasses ; owl:members ( :A :Item ) ] . :i a :A, :Shield .".into(),
            "disjoint",
        ),
    ] {
        let refusal = refusal("o.ttl", &owl(&statements));
        assert!(refusal.contains(cause), "{statements}: {refusal}");
    }
    let remarks = "owl:Thing a owl:Class . xsd:gYear a rdfs:Datatype . <urn:x> a owl:Ontology .
        :note a owl:AnnotationProperty ; rdfs:range xsd:gYear ; rdfs:domain :Nothing .
        :Unused a rdfs:Datatype ; owl:equivalentClass [ a rdfs:Datatype ; owl:oneOf ( 1 2 ) ] .";
    script("ontology 'o.ttl'", &[("o.ttl", &owl(remarks))]).unwrap();
}
