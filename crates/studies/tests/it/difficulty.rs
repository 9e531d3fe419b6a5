use playproof_arcade::Platform;
use playproof_input::Source;
use playproof_protocol::{Action, Command, Description, Frame, Game, GameError, Point, Type};
use playproof_runner::measures::Measured;
use playproof_studies::difficulty::{FAILURE, Noise, Trial, not_rising};
use playproof_studies::learning::{Learnt, Resolution};
use playproof_studies::statistics::{Estimate, kendall_tau};

use crate::{assert_close, refusal, resolution};

fn trial(noise: Noise, plays: u64) -> Trial {
    Trial { noise, plays, most_steps: None, score: None, resolution: resolution() }
}

fn measure(trial: &Trial, mut game: impl Game) -> Learnt<Measured> {
    trial.measure(&mut game, 1, &|_| {})
}

/// Three steps, each of which must be the action that is due. It can't save.
struct Drill(Description, u64);

impl Drill {
    fn new() -> Self {
        let mut game = Description::new("drill");
        game.add_agent("me");
        game.add_agent_field("score", Type::Int);
        game.actions = ["even", "odd"].map(Action::new).into();
        Self(game, 0)
    }
}

impl Game for Drill {
    fn describe(&self) -> &Description {
        &self.0
    }

    fn reset(&mut self, _: u64, frame: &mut Frame) -> Result<(), GameError> {
        self.1 = 0;
        frame.observations[0].fields.push(0.into());
        Ok(())
    }

    fn step(&mut self, commands: &[Option<Command>], frame: &mut Frame) -> Result<(), GameError> {
        let is_right = commands[0]
            .as_ref()
            .is_some_and(|it| it.action == ["even", "odd"][self.1 as usize % 2]);
        self.1 += u64::from(is_right);
        (frame.won, frame.over) = (self.1 == 3, self.1 == 3 || !is_right);
        frame.observations[0].position = Point::new(self.1 as f64, 0.0, 0.0);
        frame.observations[0].fields.push(self.1.into());
        Ok(())
    }
}

/// A step is right if it is neither a slip nor late, or if a slip hits the right one of three moves.
#[test]
fn success_and_loss_of_score_are_what_probability_says() {
    let measured = measure(&trial(Noise { slips: 0.3, lag: 0.25 }, 20_000), Drill::new()).unwrap();
    let right: f64 = 0.7 * 0.8 + 0.3 / 3.0;
    assert_close(measured.values["difficulty.success"], right.powi(3), 0.01);
    assert_close(
        measured.values["difficulty.score_loss"],
        3.0 - right - right.powi(2) - right.powi(3),
        0.03,
    );
    // A newcomer tries one wrong move of two at each stage, on average, and starts again after each.
    assert_close(measured.values["difficulty.effort"], 1.0 + 2.0 + 3.0 + 3.0, 1.5);
    assert_eq!(measured.values["difficulty.steps"], 3.0);
}

#[test]
fn wider_gaps_and_higher_ledges_are_harder() {
    let failure = |gap, rise| {
        measure(&trial(Noise::USUAL, 1000), Platform::obstacle(gap, rise)).unwrap().values[FAILURE]
    };
    assert_eq!(kendall_tau(&[1, 4, 7, 10].map(|gap| failure(gap, 0))), Some(1.0));
    assert_eq!(kendall_tau(&[-3, 0, 3].map(|rise| failure(5, rise))), Some(1.0));
}

#[test]
fn a_steady_hand_always_wins() {
    let measured =
        measure(&trial(Noise { slips: 0.0, lag: 0.0 }, 10), Platform::obstacle(10, 0)).unwrap();
    assert_eq!((measured.values[FAILURE], measured.values["difficulty.score_loss"]), (0.0, 0.0));
}

/// A jump lasts 11 steps at a cell a step, and is 3.75 cells high.
#[test]
fn a_level_that_cannot_be_won_or_learnt_gets_no_number() {
    let usual = trial(Noise::USUAL, 10);
    assert!(refusal(measure(&usual, Platform::obstacle(12, 0))).contains("can't be won"));
    assert!(refusal(measure(&usual, Platform::obstacle(0, 4))).contains("can't be won"));
    let won = Platform::parse(&Source::new("won", "S\nF\n#")).unwrap();
    assert!(refusal(measure(&usual, won)).contains("zero length"));
    let small =
        Trial { resolution: Resolution { most_states: 100, ..resolution() }, ..usual.clone() };
    assert!(refusal(measure(&small, Platform::obstacle(1, 0))).contains("too large"));
    let hurried = Trial { most_steps: Some(5), ..usual };
    assert!(
        refusal(measure(&hurried, Platform::obstacle(1, 0))).contains("can't be won in 5 steps")
    );
}

#[test]
fn a_dip_or_a_flat_run_of_levels_does_not_rise() {
    let verdict = |failures: [u64; 3]| {
        let levels: Vec<_> =
            ["a", "b", "c"].into_iter().zip(failures.map(|it| Estimate::rate(it, 1000))).collect();
        not_rising(&levels).map(|finding| finding.message).unwrap_or_default()
    };
    assert_eq!(verdict([100, 98, 300]), "");
    assert!(verdict([100, 400, 300]).starts_with("c is easier than b"));
    assert!(verdict([100, 101, 102]).starts_with("c is not clearly harder than a"));
}
