//! The three generators.

use playproof_core::random::Random;
use playproof_mas::generate::cases::{Cases, Generator};
use playproof_mas::generate::settings::{Domain, Varied};
use playproof_protocol::{AgentMessage, Value};
use serde_json::{Value as Json, json};

use crate::harness::{answering, try_play};
use crate::ontologies::SCHEMA;

/// The content of each request that `generate` sends.
fn generated(options: &str, seed: u64) -> Vec<Json> {
    let text = format!(
        "ontology \"o.json\"\nprotocol \"fipa-request\"\ntest \"t\" {{ generate(from = \"a\", to = \"b\"{options}) }}"
    );
    let refusing = |_, arriving: &[AgentMessage]| {
        arriving.iter().filter(|it| it.receiver == "b").map(|it| it.reply("refuse")).collect()
    };
    let played = try_play(&text, &[("o.json", SCHEMA)], seed, refusing).unwrap();
    played.sent.into_iter().filter(|it| it.fate.is_injected).map(|it| it.content).collect()
}

#[test]
fn the_ontology_gives_both_sides_of_every_limit() {
    let all = generated("", 1);
    let has = |pointer: &str, value: Json| all.iter().any(|it| it.pointer(pointer) == Some(&value));
    assert!([-1, 0, 9, 10].into_iter().all(|floor| has("/room/floor", floor.into())));
    assert!(
        has("/from", json!(-1))
            && has("/from", json!(0))
            && has("/to", json!(24))
            && has("/to", json!(25))
    );
    assert!(
        has("/size", json!("small"))
            && has("/size", json!("large"))
            && has("/size", json!("none of these"))
    );
    assert!(
        (0..=3)
            .filter(|n| all
                .iter()
                .any(|it| it["guests"].as_array().is_some_and(|it| it.len() == *n)))
            .count()
            == 4
    );
    assert!(all.iter().any(|it| it.get("room").is_none()) && has("/to", json!("seven")));
    assert!(all.iter().any(|it| {
        it["from"]
            .as_i64()
            .zip(it["to"].as_i64())
            .is_some_and(|(a, b)| (0..=24).contains(&b) && (b..=24).contains(&a))
    }));
    assert_eq!(all, generated("", 1));
    assert_ne!(all, generated("", 2));
}

#[test]
fn no_instance_is_used_again_before_all_have_been() {
    for seed in 1..=5 {
        let once = generated(", content = \"Room\"", seed).len();
        let thrice =
            generated(&format!(", content = \"Room\", conversations = {}", 3 * once), seed);
        for round in thrice.chunks(once) {
            assert!(
                [2, 7].iter().all(|floor| round.contains(&json!({"type": "Room", "floor": floor})))
            );
        }
    }
}

#[test]
fn random_content_is_valid_and_spread_over_its_range() {
    let all = generated(", by = \"random\", conversations = 300", 1);
    assert!(all.iter().all(
        |it| it["type"] == "Book" && it["from"].as_u64().unwrap() < it["to"].as_u64().unwrap()
    ));
    let floors: std::collections::BTreeSet<_> =
        all.iter().map(|it| it["room"]["floor"].as_u64().unwrap()).collect();
    assert!(floors.into_iter().eq(0..10));
}

#[test]
fn a_value_is_carried_over_where_the_protocol_says_so() {
    let text = r#"ontology "o.json"
        protocol "p" { s: initiator request to t; t: participant agree to u; u: initiator confirm to e; end e
                       content request: Room; content confirm: Room; same floor }
        test "t" { generate(by = "random", from = "a", to = "b") }"#;
    let played = try_play(text, &[("o.json", SCHEMA)], 1, answering("agree")).unwrap();
    assert_eq!((played.ending(), played.sent.len()), ("pass".into(), 60));
    assert!(
        played
            .sent
            .chunks(3)
            .all(|it| it[2].performative == "confirm" && it[2].content == it[0].content)
    );
}

/// The cases tried, where fitness is minus the distance from (70, 20, 45, 90).
fn searched(
    generator: Generator,
    starts: &[Vec<Value>],
    seed: u64,
    fitness: fn(i64) -> f64,
) -> Vec<i64> {
    let varied: Vec<_> = ["a", "b", "c", "d"]
        .map(|key| Varied { key: key.into(), domain: Domain::Whole(0, 100) })
        .into();
    let (mut cases, mut distances) =
        (Cases::new(generator, &varied, starts, 0, Random::new(seed, 0)), Vec::new());
    while let Some(case) = cases.next().filter(|_| distances.len() < 200) {
        let distance = case
            .values
            .iter()
            .zip([70, 20, 45, 90])
            .map(|(it, aim)| (it.as_i64().unwrap() - aim).abs())
            .sum();
        distances.push(distance);
        cases.judge(case, Some(fitness(distance)));
    }
    distances
}

const EVOLUTION: Generator = Generator::Evolutionary { population: 10, stale: 4 };

#[test]
fn evolution_gets_nearer_than_chance_to_an_optimum_inside_the_ranges() {
    let total = |generator| -> i64 {
        (1..=20)
            .map(|seed| searched(generator, &[], seed, |it| -it as f64).into_iter().min().unwrap())
            .sum()
    };
    assert!(2 * total(EVOLUTION) < total(Generator::Random));
}

#[test]
fn evolution_starts_from_existing_cases_and_stops_when_it_no_longer_improves() {
    let tried = searched(EVOLUTION, &[[70, 20, 45, 90].map(Value::from).into()], 1, |_| 0.0);
    assert_eq!((tried[0], tried.len()), (0, 10 + 4 * 10));
}
