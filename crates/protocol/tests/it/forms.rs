use playproof_protocol::wire::{FrameDecoder, FrameEncoder, Reply, Request};
use playproof_protocol::*;
use serde_json::json;

fn world() -> Description {
    let mut game = Description::new("world");
    game.add_agent("a");
    game.add_agent("b");
    game.add_agent_field("health", Type::Float);
    game.add_game_field("score", Type::Int);
    let step = |name| Param::new(name, Type::Int).within(-1.0, f64::INFINITY);
    game.add_action(Action::new("move").param(step("dx")).param(step("dz")));
    game.add_action(Action::new("use").param(Param::new("target", Type::Entity)));
    let door = Kind::new("door").field("open", Type::Bool).operated_by("use");
    game.add_kind(door.blocks(When::Unless("open".into())).ends_game(When::If("open".into())));
    game.add_kind(Kind::new("rat").field("name", Type::Text).hurts(3.0, 1.0).moves());
    game.add_parameter(Param::new("mode", Type::Text).one_of(["easy", "hard"]), "easy");
    game.events.push("squeak".into());
    game.movement = Movement::Grid { action: "move".into(), diagonals: Diagonals::NoCornerCutting };
    (game.reveals_truth, game.saves, game.reusable) = (true, true, true);
    game
}

fn decode(frames: &[serde_json::Value]) -> Result<Frame, String> {
    let (game, mut decoder) = (world(), FrameDecoder::default());
    let mut frame = Frame::new(&game, false);
    for json in frames {
        let form = serde_json::from_str(&json.to_string()).map_err(|why| why.to_string())?;
        decoder.decode(&game, form, &mut frame)?;
    }
    Ok(frame)
}

fn seeing(observation: serde_json::Value) -> serde_json::Value {
    json!({"agents": {"a": observation, "b": {"at": [0, 0]}}})
}

#[test]
fn a_description_survives_the_wire() {
    let action = Text::from("move");
    let (speed, radius) = (0.25, 0.5);
    for movement in [
        Movement::None,
        world().movement,
        Movement::Mesh { action: action.clone(), speed, radius, shrunk: true, sight: Some(9.0) },
        Movement::Free { action, speed, radius, sight: 4.0 },
    ] {
        let mut game = world();
        game.movement = movement;
        let text = serde_json::to_string(&game).unwrap();
        assert_eq!(serde_json::from_str::<Description>(&text).unwrap(), game);
    }
}

#[test]
fn random_frames_survive_the_wire_with_their_entities_in_order() {
    let mut state = 1_u64;
    let mut roll = |sides: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % sides
    };
    let (game, mut encoder, mut decoder) =
        (world(), FrameEncoder::default(), FrameDecoder::default());
    let mut patches = 0;
    for step in 0..3000 {
        let mut frame = Frame::new(&game, roll(4) > 0);
        (frame.time, frame.over) = (Some(f64::from(step) * 0.1), roll(9) == 0);
        frame.fields.push([Value::Missing, u64::MAX.into(), (-3).into()][roll(3) as usize].clone());
        for observation in &mut frame.observations {
            observation.position = Point::new(roll(2) as f64 / 3.0, 0.0, -1.0);
            observation
                .fields
                .push([f64::INFINITY, f64::NAN, 0.1 + 0.2, 2.0][roll(4) as usize].into());
            let first = roll(20) / 19;
            for index in (first..4).chain(0..first) {
                let (id, at) = (format!("e{index}"), Cell::new(roll(2) as i32, 1, 0));
                let size = Point::new((roll(8) / 7) as f64, 0.0, 0.0);
                match roll(30) {
                    0 | 1 => {}
                    2 => observation.destroyed.push(id.into()),
                    3 => observation.entities.push(id, KindId(1), at, ["inf".into()]),
                    _ => observation.entities.push_sized(
                        id,
                        KindId(0),
                        at,
                        size,
                        [(roll(2) == 0).into()],
                    ),
                }
            }
            if roll(5) == 0 {
                let tile = Tile::WALL.with_cost(7).closed_to(Direction::NorthWest);
                observation.tiles.push((Cell::new(-1, 2, 3), tile));
                observation.new_map = true;
                observation.polygons.push(Polygon::new([observation.position; 3]));
                let link = Link::new(observation.position, Cell::new(1, 1, 1));
                observation.links.push(link.by(Command::new("use").arg("e1")));
                frame.events.push(Event::new("squeak").to(1).with("e2"));
                frame.errors.push("line\nbreak".into());
                frame.refused.push(playproof_protocol::Refusal::new(0, "not now"));
            }
        }
        if let Some(truth) = &mut frame.truth {
            truth.push("e0", KindId(0), Point::default(), [(roll(5) == 0).into()]);
        }
        let text = serde_json::to_string(&encoder.encode(&game, &frame).unwrap()).unwrap();
        patches += usize::from(text.contains("\"changes\""));
        let mut read = Frame::new(&game, frame.truth.is_some());
        decoder.decode(&game, serde_json::from_str(&text).unwrap(), &mut read).unwrap();
        assert_eq!(read, frame, "{text}");
    }
    assert!(
        (500..2500).contains(&patches),
        "both kinds of frame must occur, but {patches} were changes"
    );
}

#[test]
fn a_field_left_out_of_a_whole_frame_is_missing_rather_than_stale() {
    let first = seeing(json!({"at": [0, 0], "fields": {"health": 5}}));
    let whole = decode(&[first.clone(), seeing(json!({"at": [0, 0]}))]).unwrap();
    assert_eq!(whole.observations[0].fields, [Value::Missing]);
    let patched = decode(&[first, json!({"changes": true})]).unwrap();
    assert_eq!(patched.observations[0].fields, [Value::Int(5)]);
}

#[test]
fn a_slip_in_a_frame_is_refused_by_name() {
    let entities = |list| seeing(json!({"at": [0, 0], "entities": list}));
    let door = json!({"id": "d", "kind": "door", "at": [0, 0]});
    for (frame, cause) in [
        (json!({"erors": ["boom"]}), "unknown field `erors`"),
        (json!({"changes": true}), "first frame"),
        (json!({"agents": {"c": {}}}), "agent `c` is not declared"),
        (json!({"fields": {"score": 1.5}}), "`score` holds a whole number, not 1.5"),
        (json!({"fields": {"score": [1]}}), "expected a number, text"),
        (seeing(json!({})), "agent `a` has no `at`"),
        (seeing(json!({"at": [0]})), "[x, y, z] or [x, z]"),
        (
            seeing(json!({"fields": {"helth": 1}})),
            "`helth` is not declared (the description has `health`)",
        ),
        (seeing(json!({"hidden": ["d"]})), "not in sight"),
        (seeing(json!({"tiles": [{"at": [0.5, 0]}]})), "whole 32-bit"),
        (seeing(json!({"polygons": [[[0, 0], [1, 1]]]})), "2 corner(s)"),
        (entities(json!([door, door])), "entity `d`: it is listed twice"),
        (entities(json!([{"id": "d", "kind": "dor"}])), "kind `dor` is not declared"),
        (entities(json!([{"id": "d", "kind": "door"}])), "it has no `at`"),
        (entities(json!([{"id": "d"}])), "it has no `kind`"),
    ] {
        let message = decode(&[frame]).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn time_may_not_go_back_or_stop_being_given() {
    let first = json!({"time": 2, "agents": {"a": {"at": [0, 0]}, "b": {"at": [0, 0]}}});
    let after = |second| decode(&[first.clone(), second]).unwrap_err();
    assert!(after(json!({"changes": true, "time": 1})).contains("went back from 2 to 1"));
    assert!(after(json!({"changes": true})).contains("left out"));
}

#[test]
fn a_slip_in_a_reply_is_refused_by_name() {
    let hello = |rest: &str| format!(r#"{{"description":{{"name":"g","agents":["a"],{rest}}}}}"#);
    for (line, cause) in [
        (r#"{"frame":{"fields":{"a":1,"a":2}}}"#.to_owned(), "`a` is given twice"),
        (r#"{"id":1.5}"#.to_owned(), "whole number"),
        (hello(r#""agent_fields":{"x":"int"}"#), "`x` is built in"),
        (hello(r#""agent_fields":{"hp":"integer"}"#), "unknown variant `integer`"),
        (hello(r#""kinds":{"door":{"blocks":{"unles":"open"}}}"#), "`unless`"),
        (hello(r#""parameters":[{"name":"n","type":"int","default":"x"}]"#), "default doesn't fit"),
    ] {
        let message = serde_json::from_str::<Reply>(&line).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_exchanges_on_the_protocol_page_are_valid() {
    let (mut game, mut decoder, mut frames) = (world(), FrameDecoder::default(), 0);
    for line in include_str!("../../../../docs/reference/protocol.md").lines() {
        if let Some(text) = line.strip_prefix("> ") {
            let request: Request = serde_json::from_str(text).unwrap();
            assert_eq!(serde_json::to_string(&request).unwrap(), text);
        } else if let Some(text) = line.strip_prefix("< ") {
            let reply: Reply = serde_json::from_str(text).unwrap();
            game = reply.description.map_or(game, |description| *description);
            if let Some(form) = reply.frame {
                decoder.decode(&game, form, &mut Frame::new(&game, false)).unwrap();
                frames += 1;
            }
        }
    }
    assert_eq!(frames, 8);
}
