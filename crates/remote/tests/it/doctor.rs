//! The doctor against one small game with a choice of flaws.

use std::sync::atomic::{AtomicI64, Ordering};

use playproof_protocol::*;
use playproof_remote::doctor::{Health, examine};

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    UnseededFromStep7,
    ResetKeepsLuck,
    SaveForgetsLuck,
    ScreenshotTicks,
    WalksBackwards,
    NoTiles,
    NeverGivesLuck,
    LiesInTruth,
    LogsAnErrorAtStep7,
}

struct Walker {
    description: Description,
    flaw: Flaw,
    at: Cell,
    luck: i64,
}

impl Walker {
    fn new(flaw: Flaw) -> Self {
        let mut game = Description::new("walker");
        game.add_agent("p");
        game.add_kind(Kind::new("die").field("luck", Type::Int));
        let offset = |name| Param::new(name, Type::Int);
        game.add_action(Action::new("move").param(offset("dx")).param(offset("dz")));
        game.movement = Movement::Grid { action: "move".into(), diagonals: Diagonals::Never };
        (game.saves, game.reusable, game.screenshots, game.reveals_truth) =
            (true, true, true, true);
        Self { description: game, flaw, at: Cell::default(), luck: 0 }
    }
}

impl Game for Walker {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _seed: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.at = Cell::default();
        self.luck *= i64::from(self.flaw == Flaw::ResetKeepsLuck);
        self.step(&[None], frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        static OUTSIDE: AtomicI64 = AtomicI64::new(0);
        self.luck += 1;
        match (self.flaw, frame.step) {
            (Flaw::UnseededFromStep7, 7) => self.luck += OUTSIDE.fetch_add(1, Ordering::Relaxed),
            (Flaw::LogsAnErrorAtStep7, 7) => frame.errors.push("null instance".into()),
            _ => {}
        }
        if let Some(Command { args, .. }) = &commands[0] {
            let sign = if self.flaw == Flaw::WalksBackwards { -1 } else { 1 };
            self.at.x += args[0].as_i64().unwrap() as i32;
            self.at.z += args[1].as_i64().unwrap() as i32 * sign;
        }
        let me = &mut frame.observations[0];
        me.position = self.at.into();
        me.tiles.extend((self.flaw != Flaw::NoTiles).then_some((self.at, Tile::FLOOR)));
        let luck = Value::from((self.flaw != Flaw::NeverGivesLuck).then_some(self.luck));
        me.entities.push("d", KindId(0), Cell::default(), [luck]);
        frame.truth = Some(if self.flaw == Flaw::LiesInTruth {
            Entities::default()
        } else {
            me.entities.clone()
        });
        Ok(())
    }

    fn save(&mut self) -> Result<Snapshot, GameError> {
        Ok(Snapshot::new((self.at, self.luck)))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), GameError> {
        let &(at, luck) = snapshot.get::<(Cell, i64)>()?;
        self.at = at;
        self.luck = if self.flaw == Flaw::SaveForgetsLuck { self.luck } else { luck };
        Ok(())
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, GameError> {
        self.luck += i64::from(self.flaw == Flaw::ScreenshotTicks);
        Ok(Some(vec![0]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Found {
    Nothing,
    Warning,
    Failed,
}

fn stages(flaw: Flaw) -> Vec<(&'static str, Found, String)> {
    let mut stages = Vec::new();
    examine(
        &mut || Ok(Box::new(Walker::new(flaw))),
        1..=1,
        100,
        &mut |name, outcome| match outcome {
            Ok((Health::Ok, message)) => stages.push((name, Found::Nothing, message)),
            Ok((Health::Warning, message)) => stages.push((name, Found::Warning, message)),
            Ok((Health::Skipped, _)) => {}
            Err(finding) => stages.push((name, Found::Failed, finding.message)),
        },
    );
    stages
}

#[test]
fn a_sound_game_passes_every_stage() {
    let found: Vec<Found> = stages(Flaw::None).iter().map(|stage| stage.1).collect();
    assert_eq!(found, [Found::Nothing; 8]);
}

#[test]
fn each_flaw_is_found_by_its_own_stage_with_the_first_step_and_field() {
    use Found::{Failed, Warning};
    for (flaw, name, health, message) in [
        (
            Flaw::UnseededFromStep7,
            "determinism",
            Failed,
            r#"step 7: `entity("d").luck` was 8, and then 9"#,
        ),
        (
            Flaw::ResetKeepsLuck,
            "reuse",
            Failed,
            r#"step 0: `entity("d").luck` was 1, and then 102"#,
        ),
        (
            Flaw::SaveForgetsLuck,
            "save and restore",
            Failed,
            r#"step 1: `entity("d").luck` was 2, and then 27"#,
        ),
        (Flaw::ScreenshotTicks, "screenshots", Failed, "step 1:"),
        (Flaw::WalksBackwards, "movement", Warning, "dz has to raise z"),
        (Flaw::NoTiles, "movement", Warning, "walkable tile"),
        (Flaw::NeverGivesLuck, "fields", Warning, "`die.luck`"),
        (Flaw::LiesInTruth, "truth", Warning, "`d` is in sight"),
        (Flaw::LogsAnErrorAtStep7, "play", Failed, "null instance"),
    ] {
        let mut found = stages(flaw);
        found.retain(|stage| stage.1 != Found::Nothing);
        assert_eq!(found.len(), 1, "{name}: {found:?}");
        assert_eq!((found[0].0, found[0].1), (name, health));
        assert!(found[0].2.contains(message), "{found:?}");
    }
}
