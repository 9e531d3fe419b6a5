use playproof_protocol::*;
use serde_json::json;

struct Counter(Description, i64);

impl Game for Counter {
    fn describe(&self) -> &Description {
        &self.0
    }
    fn reset(&mut self, seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.1 = seed as i64;
        self.step(&[None], frame)
    }
    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        self.1 += i64::from(commands[0].is_some());
        assert!(self.1 < 100, "overflow");
        frame.fields.extend([self.1.into(), frame.step.into()]);
        Ok(())
    }
    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new(self.1))
    }
    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        self.1 = *snapshot.get()?;
        Ok(())
    }
}

/// The replies to `requests`, which follow a `hello`.
fn replies(requests: &[serde_json::Value]) -> Vec<serde_json::Value> {
    let mut game = Description::new("counter");
    game.add_agent("p");
    game.add_game_field("count", Type::Int);
    game.add_game_field("steps", Type::Int);
    game.add_action(Action::new("add"));
    let hello = json!({"id": 0, "op": "hello", "protocol": 7, "from_the_future": true});
    let input: String = [hello].iter().chain(requests).map(|it| format!("{it}\n\n")).collect();
    let mut output = Vec::new();
    serve_streams(input.as_bytes(), &mut output, |_| Ok(Box::new(Counter(game.clone(), 0))))
        .unwrap();
    let lines = str::from_utf8(&output).unwrap().lines();
    lines.skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn add() -> serde_json::Value {
    json!({"id": 9, "op": "step", "commands": {"p": {"action": "add", "args": []}}})
}

#[test]
fn a_restore_takes_back_the_state_and_the_step_until_the_snapshot_is_freed() {
    let restore = json!({"id": 3, "op": "restore", "snapshot": 4});
    let replies = replies(&[
        json!({"id": 1, "op": "reset", "seed": 10}),
        json!({"id": 2, "op": "save", "snapshot": 4}),
        add(),
        add(),
        restore.clone(),
        add(),
        json!({"id": 4, "op": "free", "snapshots": [4]}),
        restore,
    ]);
    assert_eq!(replies[3]["frame"], json!({"changes": true, "fields": {"count": 12, "steps": 2}}));
    assert_eq!(replies[5]["frame"]["fields"], json!({"count": 11, "steps": 1}));
    assert_eq!(replies[5]["frame"].get("changes"), None);
    assert_eq!(replies[7]["fault"], "protocol");
}

#[test]
fn a_panic_is_reported_as_a_crash() {
    let replies = replies(&[json!({"id": 1, "op": "reset", "seed": 99}), add()]);
    assert_eq!(
        replies[1],
        json!({"id": 9, "error": "the game panicked: overflow", "fault": "crash"})
    );
}

#[test]
fn an_unknown_operation_gets_an_error_reply() {
    let replies = replies(&[json!({"id": 1, "op": "dance"})]);
    assert!(replies[0]["error"].as_str().unwrap().contains("dance"));
}
