//! Whole agent cycles a second: the game builds a frame, the agent merges it and chooses an action.
//!
//! `cargo bench --profile dist -p playproof --bench cycle`

use cpu_time::ProcessTime;
use playproof::game::{Action, Description, Frame, Game, GameError, Kind, KindId, Type};
use playproof::{Command, Point, Test, Text, achieve, act, first_of};
use playproof_bench::{Target, ratio};

/// Entities of three fields, all in sight, of which every tenth moves.
struct Crowd {
    description: Description,
    kind: KindId,
    ids: Vec<Text>,
}

impl Crowd {
    fn new(entities: usize) -> Self {
        let mut description = Description::new("crowd");
        description.add_agent("agent");
        description.add_action(Action::new("go"));
        let kind = Kind::new("thing").field("health", Type::Int).field("open", Type::Bool);
        let kind = description.add_kind(kind.field("weight", Type::Float).moves());
        Self { description, kind, ids: (0..entities).map(|n| format!("thing{n}").into()).collect() }
    }
}

impl Game for Crowd {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.step(&[], frame)
    }

    fn step(&mut self, _: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        for (index, id) in self.ids.iter().enumerate() {
            let x = if index % 10 == 0 { frame.step as f64 } else { 0.0 };
            let fields = [index.into(), (index % 2 == 0).into(), 0.5.into()];
            frame.observations[0].entities.push(
                id.clone(),
                self.kind,
                Point::new(x, 0.0, index as f64),
                fields,
            );
        }
        Ok(())
    }
}

/// The best of five rounds, in cycles a CPU second.
fn rate(entities: usize, cycles: u64) -> f64 {
    let guarded =
        |turn| act("go", |_| Command::new("go")).when("its turn", move |it| it.step() % 5 == turn);
    let goal =
        achieve("go on", move |belief| belief.step() == cycles, first_of((0..5).map(guarded)));
    let test = Test::new("cycle").goal(goal).budget(cycles);
    let round = |_| {
        let start = ProcessTime::now();
        test.run(&mut Crowd::new(entities)).expect("the test fits the game").assert_passed();
        cycles as f64 / start.elapsed().as_secs_f64()
    };
    (0..5).map(round).fold(0.0, f64::max)
}

fn main() {
    // aplib's rates were measured on the same kind of machine, but not in this run.
    for (work, entities, cycles, aplib, target) in [
        ("100 entities of 3 fields, 10 moving", 100, 200_000, 11_700.0, Target::AtLeast(21.4)),
        ("the first of five guarded actions", 0, 2_000_000, 2_800_000.0, Target::None),
    ] {
        ratio(work, rate(entities, cycles), ("aplib, run apart", aplib), "cycles/s", target);
    }
}
