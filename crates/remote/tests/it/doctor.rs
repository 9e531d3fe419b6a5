//! The doctor against one small game with a choice of flaws.

use std::sync::atomic::{AtomicI64, Ordering};

use playproof_protocol::*;
use playproof_remote::doctor::{Health, Stage, examine};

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

fn stages(flaw: Flaw) -> Vec<Stage> {
    let mut stages = Vec::new();
    examine(&mut || Ok(Box::new(Walker::new(flaw))), &[1], 100, &mut |stage| stages.push(stage));
    stages
}

#[test]
fn a_sound_game_passes_every_stage() {
    let healths: Vec<Health> = stages(Flaw::None).iter().map(|stage| stage.health).collect();
    assert_eq!(healths, [Health::Ok; 8]);
}

#[test]
fn each_flaw_is_found_by_its_own_stage_with_the_first_step_and_field() {
    use Health::{Failed, Warning};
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
        found.retain(|stage| matches!(stage.health, Failed | Warning));
        assert_eq!(found.len(), 1, "{name}: {found:?}");
        assert_eq!((found[0].name, found[0].health), (name, health));
        assert!(found[0].message.contains(message), "{found:?}");
    }
}
