//! A game with no movement, whose actions take every type of argument.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use playproof_core::finding::Reason;
use playproof_protocol::{
    Action, Command, Description, Fault, Frame, Game, GameError, Param, Refusal, Type,
};

use crate::{Flags, explore, failed};

const CODE: [i64; 8] = [3, 1, 4, 1, 5, 9, 2, 6];

#[derive(Clone, Default)]
struct Faults {
    crashes: bool,
    /// Takes only one label, and mishandles that.
    is_picky: bool,
    /// Counts the resets of all copies, and shows the count.
    leak: Option<Arc<AtomicU64>>,
}

/// A safe whose code must be dialled without a slip.
#[derive(Clone)]
struct Safe {
    description: Description,
    faults: Faults,
    right: usize,
}

fn safe(faults: Faults) -> Safe {
    let mut game = Description::new("safe");
    game.add_agent("player");
    game.add_agent_field("right", Type::Int);
    game.add_agent_field("resets", Type::Int);
    game.add_action(Action::new("dial").param(Param::new("digit", Type::Int).within(0.0, 9.0)));
    game.add_action(Action::new("label").param(Param::new("text", Type::Text)));
    let (volume, mute) = (Param::new("volume", Type::Float), Param::new("mute", Type::Bool));
    game.add_action(Action::new("sound").param(volume.within(-1.0, 1.0)).param(mute));
    game.reusable = true;
    Safe { description: game, faults, right: 0 }
}

impl Game for Safe {
    fn describe(&self) -> &Description {
        &self.description
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.right = 0;
        self.faults.leak.iter().for_each(|resets| _ = resets.fetch_add(1, Ordering::Relaxed));
        self.step(&[None], frame)
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        if let Some(command) = &commands[0] {
            self.description.check_command(command).unwrap();
            let (first, crashes) = (&command.args[0], self.faults.crashes);
            let crash = |words: String| Err(GameError::new(Fault::Crash, words));
            match command.action.as_str() {
                "dial" if first.as_i64() == Some(CODE[self.right]) => self.right += 1,
                "dial" => self.right = 0,
                "label" if self.faults.is_picky => match first.as_str().unwrap() {
                    "Savings" => frame.errors.push("the font can't show `Savings`".into()),
                    other => {
                        let why = format!("there is no label `{other}`; try `Savings`");
                        frame.refused.push(Refusal::new(0, why));
                    }
                },
                "label" if crashes && first.as_str() == Some("") => {
                    return crash(format!("no glyph at {}", self.right));
                }
                "sound" if crashes && first.as_f64() == Some(0.0) => {
                    return crash("division by zero".into());
                }
                _ => {}
            }
        }
        (frame.over, frame.won) = (self.right == CODE.len(), self.right == CODE.len());
        let resets = self.faults.leak.as_ref().map_or(0, |it| it.load(Ordering::Relaxed));
        frame.observations[0].fields.extend([self.right.into(), resets.into()]);
        Ok(())
    }
}

#[test]
fn returning_to_what_was_new_opens_a_safe_that_chance_would_not() {
    for hint in [None, Some("me.right")] {
        let flags = Flags { budget: 30_000, hint, ..Flags::default() };
        let found = explore(&safe(Faults::default()), flags);
        assert!(found.coverage.has_won && found.failures.is_empty(), "{hint:?}");
        assert_eq!(found.steps, 30_000);
    }
}

#[test]
fn a_game_that_needs_a_process_for_each_reset_gets_few_resets() {
    let resets = Arc::new(AtomicU64::new(0));
    let mut game = safe(Faults { crashes: true, leak: Some(Arc::clone(&resets)), is_picky: false });
    game.description.reusable = false;
    let found = explore(&game, Flags { budget: 5000, ..Flags::default() });
    assert!(resets.load(Ordering::Relaxed) <= 51, "{resets:?}");
    assert!(
        found.notes.iter().any(|note| note.contains("declare `reusable`")),
        "{:?}",
        found.notes
    );
}

#[test]
fn crashes_are_grouped_by_their_words_and_play_goes_on() {
    let game = safe(Faults { crashes: true, leak: None, is_picky: false });
    let found = explore(&game, Flags { budget: 1500, ..Flags::default() });
    assert_eq!(failed(&found), ["no crash", "no crash"]);
    assert!(found.failures.iter().all(|it| it.count > 1));
}

#[test]
fn a_refused_guess_is_no_fault_and_teaches_the_right_word() {
    let game = safe(Faults { is_picky: true, ..Faults::default() });
    let found = explore(&game, Flags { budget: 500, ..Flags::default() });
    let [failure] = &found.failures[..] else { panic!("{:?}", found.failures) };
    let labels = failure.moves.iter().flatten().filter(|it| it.action == "label");
    assert!(labels.eq([&Command::new("label").arg("Savings")]), "{:?}", failure.moves);
}

#[test]
fn properties_are_judged_over_all_branches() {
    let properties = r#"
        property "broken": always me.right < 2
        property "kept": always me.right <= prev(me.right) + 1
        property "untriggered": always (me.right > 99 implies game.won)
        property "never paid": always (eventually me.right == 99)
        property "seen": sometimes me.right == 1"#;
    let flags = Flags { budget: 3000, properties, ..Flags::default() };
    let found = explore(&safe(Faults::default()), flags);
    let reasons = found.properties.iter().map(|it| it.as_ref().err().map(|it| it.reason));
    use Reason::{NoTrigger, Unfinished, Violated};
    assert!(reasons.eq([Some(Violated), None, Some(NoTrigger), Some(Unfinished), None]));
    assert_eq!(failed(&found), ["broken", "never paid"]);
}

#[test]
fn a_game_that_doesnt_repeat_itself_is_explored_but_not_cleared_of_softlocks() {
    let game = safe(Faults { crashes: false, leak: Some(Arc::default()), is_picky: false });
    let found = explore(&game, Flags { budget: 3000, goal: Some("game.won"), ..Flags::default() });
    assert!(found.failures.is_empty() && found.notes[0].contains("an agent's fields"));
    assert!(format!("{:?}", found.softlocks).contains("doesn't repeat itself"));
}
